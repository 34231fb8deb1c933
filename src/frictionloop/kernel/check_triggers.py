"""Which checks a tool call might concern, by plain text search. Most calls end here, before any parser is loaded."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    # A trigger holds when the text has something from each of its groups.
    Trigger = tuple[tuple[str, ...], ...]

_FLATTENED = bytes.maketrans(b";&|(){}`/=\t\r\n", b" " * 13)


def searchable(text: str) -> str:
    """The text without quotes, and with a space wherever a program's name could begin."""
    if "\\" in text:  # an escape, or a Windows path
        text = text.replace("\\\n", "").replace("\\", "") + " " + text.replace("\\", " ")
    # Bytes are translated many times as fast as text.
    return " " + text.encode("utf-8", "surrogatepass").translate(_FLATTENED, b"'\"").decode("utf-8", "surrogatepass")


def concerned(triggers: "Iterable[tuple[int, Trigger]]", text: str) -> list[int]:
    """The numbers of the triggers that hold for a text, each once."""
    text = searchable(text)
    found: dict[int, None] = {}
    for number, groups in triggers:
        for group in groups:
            for needle in group:
                if needle in text:
                    break
            else:
                break
        else:
            found[number] = None
    return list(found)
