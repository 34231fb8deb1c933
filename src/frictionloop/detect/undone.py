"""Work undone, when the person asked for that or did it. The agent changing its own mind is ordinary work."""

import posixpath
import re
from typing import TYPE_CHECKING

from msgspec import Struct

from frictionloop.detect.findings import Findings, described
from frictionloop.kernel import shell
from frictionloop.model import Action, Result

if TYPE_CHECKING:
    from frictionloop.detect.words import Exchange

_REMEMBERED_CHANGES = 40
# "At once": later than this many actions, it is no longer the answer to the turn.
_PROMPT_ACTIONS = 5

_ASKS = re.compile(
    r"\b(?:revert|undo|roll ?back|restore|(?:put|change|move|take|roll) (?:\w+ ){1,3}back|rename"
    r"|(?:remove|delete|drop|scrap|discard|get rid of) (?:that|it|this|those|these|the (?:\w+ )?file|\S+\.\w+)"
    r"|terug|ongedaan|verwijder|hernoem)"
    r"|撤销|撤銷|回滚|还原|還原|改回|删掉|刪掉|删除|重命名|戻して|取り消|消して|削除して|リネーム|되돌|원복|롤백|삭제|지워"
)
# Without a leading \b, with which `re` is several times slower to find a word.
_MAY_UNDO = re.compile(r"(?:r(?<!\wr)(?:estore|evert|eset|m)|checkout|m(?<!\wm)v|unlink|trash)\b")


class Change(Struct, array_like=True, gc=False):
    path: str
    old: str
    new: str
    created: bool
    turn: int


class Work(Struct):
    """The agent's latest changes to files."""

    changes: list[Change] = []
    committed: bool = False
    turn: int = 0
    actions_this_turn: int = 0


def asks_for_undo(text: str) -> bool:
    return _ASKS.search(text.lower()) is not None


def notice(action: Action, result: Result, work: Work, exchange: "Exchange", findings: Findings) -> None:
    if work.turn != exchange.count:
        work.turn, work.actions_this_turn = exchange.count, 0
    if action.by_person:
        if _undoes(action, work.changes, work):
            fields = {"kind": "undo", "source": "person", "confidence": "high", "quote": action.command}
            findings.add(findings.event(action.id, action.time, **fields))
        return
    if action.kind == "other":
        return
    work.actions_this_turn += 1
    if work.actions_this_turn <= _PROMPT_ACTIONS and _undoes(action, work.changes, work):
        exchange.judge_open_turn(findings)
        request = exchange.request
        if request and ((explicit := asks_for_undo(request.quote)) or exchange.corrected):
            certain = explicit or request.confidence == "high"
            request.kind, request.action = "undo", described(action)
            request.confidence = "high" if certain else "medium"
            findings.add(request)
    if action.kind == "shell":
        work.committed = work.committed or "git commit" in action.command
    elif action.kind != "delete":
        work.changes.append(
            Change(shell.within(action.cwd, action.path), action.old, action.new, result.created, work.turn)
        )
        del work.changes[:-_REMEMBERED_CHANGES]


def _undoes(action: Action, changes: list[Change], work: Work) -> bool:
    if action.kind == "write" or (action.kind == "shell" and not _MAY_UNDO.search(action.command)):
        return False
    # The agent's own action must undo what it did before the person spoke; the person's may undo anything.
    latest = work.turn if action.by_person else work.turn - 1
    if action.kind == "edit":
        path = shell.within(action.cwd, action.path)
        reversals = (c for c in changes if c.new == action.old and c.old == action.new and c.path == path)
        return action.old != action.new and any(change.turn <= latest for change in reversals)
    new_files = {_normal(change.path, "") for change in changes if change.created and change.turn == latest}
    if action.kind == "delete":
        return _normal(action.path, action.cwd) in new_files
    touched = {_normal(change.path, "") for change in changes if change.turn <= latest}
    commands = shell.parse(action.command) if touched or work.committed else []
    return any(_command_undoes(each, action.cwd, touched, new_files, work.committed) for each in commands)


def _command_undoes(command: shell.Command, cwd: str, touched: set[str], new_files: set[str], committed: bool) -> bool:
    arguments, program = command.arguments, command.program
    words = arguments.words
    if program == "git" and words:
        program, *words = words
    elif program not in ("rm", "mv", "unlink", "trash"):
        return False
    paths = [_normal(shell.within(command.folder, word), cwd) for word in words]
    match program:
        case "rm" | "unlink" | "trash":
            return "--cached" not in arguments.flags and not new_files.isdisjoint(paths)
        case "mv":
            return not new_files.isdisjoint(paths[:-1])
        case "restore" | "checkout":
            only_unstages = "--staged" in arguments.flags and "--worktree" not in arguments.flags
            resolves = not {"-b", "-B", "--ours", "--theirs"}.isdisjoint(arguments.flags)
            restored = any(file == path or file.startswith(f"{path}/") for path in paths for file in touched)
            return restored and not only_unstages and not resolves
        case "revert":
            return not {"--continue", "--abort"} & set(arguments.flags)
        case "reset":
            uncommits = committed and any(word.startswith(("HEAD~", "HEAD^")) for word in words)
            return uncommits or ("--hard" in arguments.flags and words in ([], ["HEAD"]))
    return False


def _normal(path: str, cwd: str) -> str:
    return posixpath.normpath(shell.within(cwd, path).replace("\\", "/"))
