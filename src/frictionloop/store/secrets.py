def without_secrets(text: str) -> str:
    return text
