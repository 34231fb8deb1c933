"""The title and the draft rule of a stumble."""

from collections import Counter

from frictionloop.model import Event


def commonest_fix(events: list[Event]) -> str:
    fixes = Counter(event.fix for event in events if event.fix)
    return min(fixes, key=lambda fix: (-fixes[fix], len(fix), fix), default="")


def worded(events: list[Event]) -> tuple[str, str]:
    signature, fix = events[0].signature, commonest_fix(events)
    command, _, last = signature.rpartition(" ")
    instead = f" Use `{fix}` instead." if fix else ""
    match events[0].cause:
        case "unknown flag":
            return signature, f"`{command}` has no `{last}` flag.{instead}"
        case "unknown command":
            return signature, f"`{signature}` does not exist here.{instead}"
        case "missing program":
            return signature, f"`{signature}` is not on the PATH here.{instead}"
        case "missing module":
            return f"{command}: {last}", f"Plain `{command}` cannot load `{last}` here.{instead}"
        case "unknown field":
            return signature, f"`{command}` has no `{last}` field."
        case "unknown column":
            return (
                f"{signature} queries",
                f"Read the schema before you write a `{signature}` query; do not guess names.",
            )
        case "wrong folder":
            rule = "The shell stays where the last `cd` left it. Use absolute paths, or `cd` inside a subshell."
            return "paths after a cd", rule
        case "ignored path":
            path = Counter(event.reply.rpartition(" ")[2] for event in events).most_common(1)[0][0]
            return f"git add {path}", f"`{path}` is ignored by git on purpose. Leave it out of commits."
        case "system Python":
            return (
                signature,
                f"The system Python takes no packages. Use {f'`{fix}`' if fix else 'a virtual environment'}.",
            )
        case "GNU syntax":
            return signature, "This `sed` is BSD's: write `sed -i ''` to edit in place."
        case "unquoted pattern":
            return "unquoted ?, * or [ in zsh", "The shell is zsh: quote any argument that holds `?`, `*` or `[`."
    return signature, f"Do not run `{signature}`.{instead}"
