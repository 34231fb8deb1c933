"""What git's and the forges' commands mean to a check."""

from frictionloop.kernel.shell import Command, within

# The commands that are a moment.
MOMENTS = {
    "commit": ("git commit",),
    "pr": ("gh pr create", "gh pr new", "glab mr create", "hub pull-request", "gt submit"),
}


def working_folder(command: Command) -> str:
    """Where a command works. Only a `-C` before the subcommand is git's own."""
    folder = command.folder
    if command.program == "git" and "-C" in command.argv and (words := command.arguments.words):
        own = command.argv[: command.argv.index(words[0])]
        for option, value in zip(own, own[1:], strict=False):  # noqa: RUF007 (itertools is not loaded)
            folder = within(folder, value) if option == "-C" else folder
    return folder


def moment_in(command: Command) -> str:
    arguments = command.arguments
    if "--help" in arguments.flags or "--dry-run" in arguments.flags:
        return ""
    said = " ".join([command.program, *arguments.words, ""])
    return next((name for name, starts in MOMENTS.items() if any(said.startswith(f"{s} ") for s in starts)), "")


def new_worktree(command: Command) -> str:
    """The folder in which a command starts a worktree or a repository; "" if it starts none."""
    words = command.arguments.words if command.program == "git" else []
    if words[:1] == ["init"]:
        return words[1] if words[1:] else "."
    if words[:2] == ["worktree", "add"] and words[2:]:
        return words[2]
    if words[:1] == ["clone"] and words[1:]:
        return words[2] if words[2:] else words[1].rstrip("/").removesuffix(".git").rpartition("/")[2]
    return ""
