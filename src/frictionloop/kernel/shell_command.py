"""One simple command of a shell line."""

from frictionloop.kernel.shell_words import Arguments, program_name

_SHELLS = ("bash", "sh", "zsh", "dash", "ksh")
_WRITING = (">", ">>", ">|", "&>", "&>>")


class Command:
    """One simple command. Quotes are removed; an expansion that cannot be known, such as `$HOME`, stays as written."""

    __slots__ = ("after", "argv", "assignments", "decisive", "folder", "redirects", "stdin", "wrappers")

    def __init__(self, argv: list[str], folder: str = "", after: "tuple[Command, ...]" = ()) -> None:
        self.argv = argv  # what really runs; empty for a line such as `A=1` or `> file`
        self.assignments: dict[str, str] = {}
        self.wrappers: list[list[str]] = []  # outermost first, such as [["sudo", "-u", "x"], ["bash", "-c"]]
        self.redirects: list[tuple[str, str]] = []  # operator and target
        self.stdin = ""  # a here-document, a here-string or what `echo` pipes to it
        self.folder = folder  # where earlier `cd`s have led, from the starting folder
        self.after = after  # it runs only if these have succeeded
        self.decisive = False  # the whole line succeeds only if this does

    @property
    def program(self) -> str:
        return program_name(self.argv[0]) if self.argv else ""

    @property
    def arguments(self) -> Arguments:
        return Arguments(self.argv)

    @property
    def outputs(self) -> list[str]:
        """The files that its redirections write."""
        return [target for sign, target in self.redirects if sign in _WRITING and not target.startswith("/dev/")]

    @property
    def printed(self) -> str:
        """What it prints, where the line itself shows that."""
        if self.program in ("echo", "printf"):
            return " ".join(self.argv[1:])
        return self.stdin if self.program in ("cat", "tee") else ""

    @property
    def script(self) -> str:
        """The text that `eval`, `bash -c` or a shell fed by a here-document would run."""
        if self.program == "eval":
            return " ".join(self.argv[1:])
        if self.program not in _SHELLS:
            return ""
        for at, word in enumerate(self.argv):
            if word.startswith("-") and word[1:].isalpha() and "c" in word:
                return next((later for later in self.argv[at + 1 :] if not later.startswith("-")), "")
        return "" if self.arguments.words else self.stdin

    def __repr__(self) -> str:
        return f"Command({self.argv})"


def within(folder: str, path: str) -> str:
    """The path as seen from outside a `cd folder`."""
    return path if not folder or path.startswith(("/", "~", "$")) or path[1:2] == ":" else f"{folder}/{path}"
