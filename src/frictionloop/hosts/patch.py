"""The `*** Begin Patch` format that OpenAI's models edit files with, whichever agent runs them. Hooks import this."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

    Kind = Literal["write", "edit", "delete"]

_HEADERS: "dict[str, Kind]" = {"*** Add File": "write", "*** Update File": "edit", "*** Delete File": "delete"}


def file_changes(patch: str) -> "list[tuple[Kind, str, str, str]]":
    """The (kind, path, old text, new text) of each file. A move deletes one path and edits the other."""
    files: list[tuple[Kind, str, list[str]]] = []
    for line in patch.split("\n"):
        header, _, path = line.strip().partition(": ")
        if header in _HEADERS:
            files.append((_HEADERS[header], path.strip(), []))
        elif files and header == "*** Move to":
            files[-1:] = [("delete", files[-1][1], []), ("edit", path.strip(), [])]
        elif files:
            files[-1][2].append(line)
    return [(kind, path, *sides(lines)) for kind, path, lines in files]


def sides(hunks: list[str]) -> tuple[str, str]:
    """The text that the lines of a diff take out, and the text that they put in."""
    removed = "\n".join(line[1:] for line in hunks if line.startswith("-"))
    added = "\n".join(line[1:] for line in hunks if line.startswith("+"))
    return removed, added
