"""Everything that commands print goes through here, so that a quote's escape codes stay text."""

import os
import sys
from collections.abc import Sequence
from typing import Any

import click
import msgspec

from frictionloop.phrasing import UNSAFE, inert

Piece = str | tuple[str, str]  # text, or text and one of the styles below

_STYLES: dict[str, dict[str, Any]] = {
    "bold": {"bold": True},
    "dim": {"dim": True},
    "good": {"fg": "green"},
    "warn": {"fg": "yellow"},
    "bad": {"fg": "red"},
    "code": {"fg": "cyan"},
}
_DIFF_STYLES = {"+++": "bold", "---": "bold", "+": "good", "-": "bad", "@@": "dim"}


def say(*pieces: Piece, err: bool = False) -> None:
    """Print one line. Styles are dropped for pipes and under NO_COLOR."""
    plain = bool(os.environ.get("NO_COLOR"))
    line = ""
    for piece in pieces:
        text, style = (piece, "") if isinstance(piece, str) else piece
        line += click.style(inert(text), **_STYLES[style]) if style and not plain else inert(text)
    click.echo(line, err=err)


def say_next(*steps: tuple[str, str]) -> None:
    """The last line of a command: what to run next, and what for."""
    pieces: list[Piece] = [piece for command, why in steps for piece in (" " * 8, (command, "code"), f"   {why}")]
    say("Next:  ", *pieces[1:])


def warn(message: str) -> None:
    say(message, err=True)


def print_json(data: object) -> None:
    print_encoded_json(msgspec.json.format(msgspec.json.encode(data)) + b"\n")


def print_encoded_json(piece: bytes) -> None:
    click.echo(UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", piece.decode()), nl=False)


def screen_width() -> int:
    import shutil

    return shutil.get_terminal_size((120, 24)).columns


def fit(text: str, width: int) -> str:
    """The text on one line, cut to that many terminal cells."""
    line = inert(" ".join(text.split()))
    if _cells(line) <= width:
        return line
    from rich.cells import set_cell_size

    return set_cell_size(line, max(width - 1, 1)).rstrip() + "…"


def table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    """Aligned columns. The last takes what is left of the line."""
    cells = [list(header), *([fit(cell, 40) for cell in row[:-1]] + [row[-1]] for row in rows)]
    widths = [max(_cells(row[column]) for row in cells) for column in range(len(header) - 1)]
    room = max(screen_width() - sum(widths) - 2 * len(widths), 30)
    for number, row in enumerate(cells):
        padded = [cell + " " * (width - _cells(cell)) for cell, width in zip(row, widths, strict=False)]
        say(("  ".join([*padded, fit(row[-1], room)]).rstrip(), "" if number else "dim"))


def show_diff(diff: str) -> None:
    for line in diff.split("\n")[:-1]:
        say((line, next((style for start, style in _DIFF_STYLES.items() if line.startswith(start)), "")))


def has_terminal() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()


def agree(question: str, yes: bool, default: bool = False) -> bool:
    """Ask, unless --yes has answered. Without a terminal the answer is no."""
    return yes or (has_terminal() and click.confirm(inert(question), default=default))


def _cells(text: str) -> int:
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)
