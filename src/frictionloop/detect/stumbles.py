"""A command misused, and the variant that worked next."""

from msgspec import Struct

from frictionloop.detect.findings import ACTION_CHARS, REPLY_CHARS, Findings
from frictionloop.detect.misuse import diagnose, head
from frictionloop.kernel.shell import Command, parse
from frictionloop.model import Action, Event, Result
from frictionloop.phrasing import clipped

# A variant that comes later than this many commands is no longer the retry.
_RETRIES = 4
_HAS_VARIANTS = ("unknown flag", "unknown command", "missing program", "missing module", "system Python")
_LOOKS_AROUND = ("cd", "ls", "which", "type", "command", "echo", "cat", "grep", "rg", "find", "head", "tail", "man")


class Unfixed(Struct):
    event: Event
    head: list[str]
    argv: list[str]
    tries_left: int = _RETRIES


def notice(action: Action, result: Result, unfixed: list[Unfixed], findings: Findings, start_folder: str) -> None:
    failed = result.outcome == "failed"
    if not failed and result.outcome != "ok":
        return
    may_hide_failure = result.output and ("|" in action.command or ";" in action.command)
    if (failed or may_hide_failure) and (misuse := diagnose(action, result.output, failed, start_folder)):
        event = findings.event(
            f"{action.id}#stumble",
            action.time,
            kind="mistake",
            source="tool",
            confidence="high",
            quote=clipped(action.command, ACTION_CHARS),
            reply=clipped(misuse.error, REPLY_CHARS),
            signature=misuse.signature,
            cause=misuse.cause,
        )
        findings.add(event)
        if misuse.cause in _HAS_VARIANTS:
            unfixed.append(Unfixed(event, head(misuse.command), misuse.command.argv[:12]))
            del unfixed[:-_RETRIES]
    elif unfixed:
        commands = [] if failed else [command for command in parse(action.command) if command.argv]
        for stumble in unfixed:
            stumble.tries_left -= 1
            if fix := next(filter(None, (_variant(stumble, command) for command in commands)), ""):
                stumble.event.fix, stumble.tries_left = fix, 0
                findings.add(stumble.event)
        unfixed[:] = [stumble for stumble in unfixed if stumble.tries_left > 0]


def _variant(stumble: Unfixed, command: Command) -> str:
    """How this command says what the failed one tried to, without its arguments; "" when it is another task."""
    event, argv = stumble.event, command.argv
    if {"--help", "-h", "--version"} & set(argv):
        return ""
    if event.cause == "unknown flag":
        wrong = event.signature.rpartition(" ")[2]
        flags = command.arguments.flags
        if head(command) != stumble.head or wrong in flags:
            return ""
        return " ".join([*stumble.head, *(flag for flag in flags if flag not in stumble.argv)][:6])
    if command.program in _LOOKS_AROUND:
        return ""
    written = [*(word for wrapper in command.wrappers for word in wrapper), *argv]
    wrong_words = event.signature.split()
    if event.cause == "missing module":
        wrong_words = wrong_words[:1]
    rest = [word for word in stumble.argv if word not in wrong_words]
    # The same work under another name: what stands before the shared arguments is the way that works.
    shared = next((at for at, word in enumerate(written) if at and word in rest[:1]), 0)
    if shared and sum(word in written for word in rest) * 2 > len(rest):
        way = written[:shared]
    elif event.cause == "unknown command" and command.program == stumble.argv[0] and not rest:
        way = head(command)
    else:
        way = written if not rest and wrong_words[-1] in written[-1] else []
    return " ".join(way) if len(way) <= 5 and way != stumble.argv[: len(way)] else ""
