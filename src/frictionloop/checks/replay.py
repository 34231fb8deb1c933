"""History through the engine. Worktrees are rebuilt from what agents did in them, so other edits are unseen."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable
from copy import deepcopy
from functools import partial
from typing import TYPE_CHECKING, Literal, NamedTuple

from frictionloop.checks.compile import compile_check, triggers
from frictionloop.checks.history import ANY, History, Step
from frictionloop.checks.sieve import sift
from frictionloop.folders import could_exist, project_around
from frictionloop.kernel import shell_files
from frictionloop.kernel.check_engine import Judge, bans, touches
from frictionloop.kernel.check_triggers import concerned
from frictionloop.kernel.check_work import Work
from frictionloop.kernel.hook_call import Change
from frictionloop.kernel.shell import parse
from frictionloop.model import Check
from frictionloop.scan.places import Atlas

if TYPE_CHECKING:
    from collections.abc import Callable

    from frictionloop.kernel.check_engine import Guard
    from frictionloop.kernel.shell import Command

_NEVER_RAN = ("blocked", "refused")
# Lines that move a worktree along, whether or not the check is concerned with them.
_MOVES = [
    (0, ((" git ",), tuple(f" {word} " for word in ("add", "commit", "reset", "restore", "checkout", "switch")))),
    (0, ((" sed -i", " cat >", *(f" {word} " for word in (*shell_files.REMOVERS, "tee", "cp"))),)),
]


class Fired(NamedTuple):
    step: Step
    subject: str


class Replayed(NamedTuple):
    firings: list[Fired]
    chances: set[str]  # the conversations in which the check's moment came


class _PastWork(Work):
    def __init__(self, ignores: "Callable[[str], bool]") -> None:
        super().__init__("")
        self._ignores = ignores
        self.proven = False
        self.session = ""
        self.seen: set[str] = set()
        # People often commit by themselves, so a file counts as new only in the conversation that made it.
        self.made_in: dict[str, str] = {}
        self._on_branches: dict[str, set[str]] = {}

    def enter(self, branch: str) -> None:
        self.branch = branch
        self.files.on_branch = self._on_branches.setdefault(branch, set())

    def switch(self, command: "Command") -> None:
        super().switch(command)
        self.enter(self.branch)

    def stage(self, command: "Command", locate: "Callable[[str], str | None]") -> set[str]:
        committed = super().stage(command, locate)
        for path in committed:
            self.made_in.pop(path, None)
        return committed

    def is_committed(self, path: str) -> bool:
        return self.made_in.get(path) != self.session

    def is_ignored(self, path: str) -> bool:
        return self._ignores(path)

    def is_proven(self, guard: "Guard") -> bool:
        return self.proven and not touches(guard, self.edits)

    def forced(self, path: str, force: bool) -> list[str]:
        """A path that is named had something to add, even if we did not see it change."""
        return [path if "." in path.rpartition("/")[2][1:] else f"{path}/"] if path else []


class _PastJudge(Judge):
    step: Step

    def in_another_project(self, folder: str, work: Work | None) -> bool:
        """As far as this disk shows today."""
        found = project_around(posixpath.normpath(posixpath.expanduser(folder))) if could_exist(folder) else None
        if not found or found[0] == self.step.project:
            return False
        return not work or found[0].startswith(self.step.project)  # not a repository around a deleted project

    def change(self, work: Work, path: str, change: Change) -> None:
        assert isinstance(work, _PastWork)
        if self.step.created or (self.step.kind == "shell" and change.kind == "write" and path not in work.seen):
            work.made_in[path] = self.step.session
        work.seen.add(path)
        super().change(work, path, change)


class _Replay:
    def __init__(self, history: History, check: Check, document: str) -> None:
        self.result = Replayed([], set())
        self._history = history
        self._guard = guard = compile_check(check, document=document, everywhere=not history.project)
        self._keeps_state = Judge([guard], lambda _: None, "").follows_files or check.tracked is not None
        self._triggers = [(0, trigger) for moment, trigger in triggers(check) if moment in ("shell", "success")]
        self._triggers += _MOVES if self._keeps_state else []
        self._edit_triggers = [(0, trigger) for moment, trigger in triggers(check) if moment == "edit"]
        self._works: dict[str, _PastWork] = {}
        self._atlas = Atlas(history.store)
        self._edited: defaultdict[str, set[str]] = defaultdict(set)  # in each conversation's current turn

    def outline(self) -> list[Step]:
        """The stored steps that could matter. Any step may be the one that ends a turn."""
        # So many words could move a worktree along that searching for them costs more than reading every step.
        if self._guard["on"] == "finish" or self._keeps_state:
            return self._history.steps(ANY, ANY)
        commands, paths = ([trigger for _, trigger in each] for each in (self._triggers, self._edit_triggers))
        if self._guard["kind"] == "command" and not self._guard["branches"]:
            # No step depends on an earlier one, and a line's words alone rule most out.
            return self._history.commands(commands, partial(sift, self._guard["commands"]), self._is_banned)
        return self._history.steps(commands, paths, with_cwd=bool(paths))

    def run(self, steps: Iterable[Step]) -> Replayed:
        in_turns: list[Step] = []
        if self._guard["on"] == "finish":
            steps = in_turns = list(steps)
        turn_ends = set(map(id, {(step.session, self._history.turn_of(step)): step for step in in_turns}.values()))
        for step in steps:
            if step.kind == "shell":
                if concerned(self._triggers, f"{step.command} {step.cwd if self._edit_triggers else ''} "):
                    self._judge(step)
            elif self._keeps_state or (self._edit_triggers and concerned(self._edit_triggers, step.path + step.new)):
                self._judge(step)
            if id(step) in turn_ends:
                self._finish(step, self._edited.pop(step.session, set()))
        return self.result

    def _is_banned(self, line: str) -> bool:
        return any(bans(self._guard, command) for command in parse(line))

    def _judge(self, step: Step) -> None:
        has_effect = step.outcome not in _NEVER_RAN and (step.kind == "shell" or step.outcome != "failed")
        visited: dict[str, _PastWork] = {}
        judge = self._judge_at(step, visited, has_effect)
        if step.kind == "shell":
            judge.shell(step.command)
        else:
            kind: Literal["delete", "write", "edit"]
            kind = "delete" if step.kind == "delete" else "write" if step.kind == "write" else "edit"
            judge.changes([Change(kind, step.path, step.new, step.old)])
        proven = [work for _, work in judge.proofs()] if step.outcome == "ok" else []
        for work in visited.values():
            work.proven = work in proven or work.is_proven(self._guard)
            if has_effect:
                self._edited[step.session].update(work.edits)
            work.edits.clear()
        if not step.by_person:
            self._note(step, judge)

    def _finish(self, last: Step, edited: set[str]) -> None:
        visited: dict[str, _PastWork] = {}
        if edited and (place := self._locate(last, self._checkout(last), visited, True)):
            judge = self._judge_at(last, visited, True)
            judge.moment(place[0], "finish", edited)
            self._note(last._replace(outcome="ok"), judge)

    def _note(self, step: Step, judge: Judge) -> None:
        self.result.firings.extend(Fired(step, firing.subject) for firing in judge.firings)
        if judge.chances:
            self.result.chances.add(step.session)

    def _judge_at(self, step: Step, visited: dict[str, _PastWork], has_effect: bool) -> _PastJudge:
        cwd = step.cwd or self._checkout(step)
        judge = _PastJudge([self._guard], lambda path: self._locate(step, path, visited, has_effect), cwd)
        judge.step, judge.follows_files = step, self._keeps_state
        return judge

    def _locate(
        self, step: Step, path: str, visited: dict[str, _PastWork], has_effect: bool
    ) -> tuple[Work, str] | None:
        path = _normal(path)
        if not (root := self._root(step, path)):
            return None
        if root not in visited:
            if root not in self._works:
                self._works[root] = _PastWork(lambda name: (step.project, name) in self._history.ignored)
            work = visited[root] = self._works[root] if has_effect else deepcopy(self._works[root])
            work.session = step.session
            # Hosts record the branch of the folder where the conversation started.
            work.enter(step.branch if root == self._checkout(step) else work.branch)
        return visited[root], path[len(root) + 1 :]

    def _root(self, step: Step, path: str) -> str:
        roots = [self._checkout(step), _normal(step.project)]
        if "worktree" in path and (place := self._atlas.place(path)).project == step.project:
            roots.insert(0, _normal(place.checkout))
        return next((root for root in roots if f"{path}/".startswith(f"{root}/")), "")

    def _checkout(self, step: Step) -> str:
        span = self._history.conversations.get(step.session)
        return _normal(span.checkout if span else step.project)


def replay(history: History, check: Check, steps: Iterable[Step] | None = None, document: str = "") -> Replayed:
    """Through these steps, or else through the stored outline."""
    replaying = _Replay(history, check, document)
    return replaying.run(replaying.outline() if steps is None else steps)


def _normal(path: str) -> str:
    return posixpath.normpath(path.replace("\\", "/"))
