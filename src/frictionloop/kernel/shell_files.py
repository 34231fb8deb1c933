"""The files that a shell command changes, as far as its words show."""

from frictionloop.kernel.hook_call import Change

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from frictionloop.kernel.shell import Command

REMOVERS = ("rm", "unlink", "mv")
WRITERS = ("sed", "gsed", "perl", "tee", "cp", "touch", "truncate", "dd")


def changes(command: "Command", is_folder: "Callable[[str], bool]" = lambda _: False) -> list[Change]:
    """Paths are as written, so relative to `command.folder`. A deleted one may be a folder."""
    program, arguments = command.program, command.arguments
    words = arguments.words
    text = command.printed
    appended = [target for sign, target in command.redirects if sign.endswith(">>")]
    found = [Change("edit" if path in appended else "write", path, text) for path in command.outputs]
    if program == "git" and words[:1] in (["rm"], ["mv"]) and "--cached" not in arguments.flags:
        program, *words = words
    if program in ("rm", "unlink"):
        found += [Change("delete", path) for path in words]
    elif program in ("mv", "cp") and words:
        folder = arguments.values.get("-t") or arguments.values.get("--target-directory")
        sources, target = (words, f"{folder}/") if folder else (words[:-1], words[-1])
        into = target.endswith("/") or len(sources) > 1 or is_folder(target)
        for source in sources:
            found += [Change("delete", source)] if program == "mv" else []
            found.append(
                Change("write", f"{target.rstrip('/')}/{source.rstrip('/').rpartition('/')[2]}" if into else target)
            )
    elif program in ("tee", "touch", "truncate"):
        found += [Change("edit", path, text) for path in words]
    elif program == "dd":
        found += [Change("write", word[3:]) for word in words if word.startswith("of=")]
    elif program in ("sed", "gsed", "perl") and any(_is_in_place(flag) for flag in arguments.flags):
        # BSD sed takes its backup suffix, usually empty, as a word.
        script, *paths = [*list(arguments.values.values())[-1:], *filter(None, words)] or [""]
        found += [Change("edit", path, *_substitution(script)) for path in paths]
    return [change for change in found if change.path not in ("", "-", "{}", "/dev/null")]


def _is_in_place(flag: str) -> bool:
    letters = flag[1:].partition(".")[0]
    return flag == "--in-place" or (letters.isalnum() and letters.islower() and "i" in letters) or letters == "Ei"


def _substitution(script: str) -> tuple[str, str]:
    """The new and the old text of `s/old/new/`."""
    parts = script.split(script[1]) if len(script) > 3 and script[0] == "s" else []
    return (parts[2], parts[1].replace("\\", "")) if len(parts) > 3 else ("", "")
