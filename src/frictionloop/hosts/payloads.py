"""Reading JSON that a host or a model wrote, any field of which may be missing or mistyped. Hooks import this."""


def text_at(value: object, *keys: str) -> str:
    """The text under the first of these keys that has any."""
    if isinstance(value, dict):
        for key in keys:
            text = value.get(key)
            if text and isinstance(text, str):
                return text
    return ""


def without_command(text: str) -> str:
    """Of a slash command, only its arguments. Other text, a path included, is left as it is."""
    if not text.startswith("/"):
        return text
    name, *arguments = text.split(None, 1)
    return text if "/" in name[1:] else "".join(arguments)
