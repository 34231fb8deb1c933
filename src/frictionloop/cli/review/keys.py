"""Single keypresses, and a line to edit in place."""

import sys
from collections.abc import Mapping, Sequence

import click

from frictionloop.cli.output import fit, say, screen_width
from frictionloop.phrasing import inert


def press(*rows: Mapping[str, str]) -> str:
    """Show rows of keys with their meanings, and wait for one of them."""
    for row in rows:
        say(*(piece for key, meaning in row.items() for piece in ("  ", (key, "code"), f" {meaning} ")))
    while True:
        key = click.getchar()
        if any(key in row for row in rows):
            return key


def pick(question: str, options: Sequence[str]) -> int | None:
    """The index of the chosen option, or None for none of them."""
    say()
    for number, option in enumerate(options, 1):
        say((f"{number:>4}", "code"), "  ", fit(option, screen_width() - 7))
    chosen: int = click.prompt(
        f"{question} (Enter for none)", type=click.IntRange(0, len(options)), default=0, show_default=False
    )
    return chosen - 1 if chosen else None


def edit_line(text: str) -> str:
    """The text as the person leaves it."""
    if sys.platform == "win32":
        return str(click.prompt("  Wording", default=inert(text)))
    import readline

    if "libedit" in (readline.__doc__ or ""):  # macOS's stand-in cannot fill a line, but the up arrow recalls one
        readline.add_history(inert(text))
        say(("  Press the up arrow to edit the draft, or type new words.", "dim"))
    readline.set_startup_hook(lambda: readline.insert_text(inert(text)))
    try:
        return input("  > ").strip() or text
    finally:
        readline.set_startup_hook(None)
