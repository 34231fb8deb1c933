"""Secrets out of text."""


def redact(text: str) -> str:
    from frictionloop.store.secrets import without_secrets

    return without_secrets(text)
