"""What to do about a rule, given what became of it."""

import os
import time
from typing import TYPE_CHECKING, Literal

from frictionloop.checks.compile import globs, usable
from frictionloop.git import try_git
from frictionloop.kernel.check_engine import selects
from frictionloop.model import QUIET_DAYS, Check, Rule
from frictionloop.phrasing import DAY

if TYPE_CHECKING:
    from frictionloop.checks.effect import Effect

Step = Literal["", "add-check", "reword", "tighten", "relax", "retire", "review"]


def next_step(rule: Rule, check: Check | None, result: "Effect", stale: str) -> tuple[Step, str]:
    """`stale` is lint's sentence on something that the rule names and that is gone, if there is one."""
    if gone := stale or _gone_path(rule):
        return "retire", f"{gone.rstrip('.')}. If its subject is gone, retire it: fl rule retire {rule.id}"
    gave_way = result.overridden + result.unmet
    if gave_way >= 3 and gave_way * 2 >= result.blocked:
        return "relax", f"Its check often has to give way. Narrow it, or relax it: fl rule mode {rule.id} warn"
    if result.verdict != "helped" and max(result.after.mistakes, result.said_again) >= 2:
        if not rule.check and check:
            return "add-check", f"It is still being broken, and it can be checked. See how: fl rule test {rule.id}"
        if rule.check and rule.mode != "block":
            stricter = "warn" if rule.mode == "watch" else "block"
            return "tighten", f"It is still being broken. Enforce it: fl rule mode {rule.id} {stricter}"
        if not rule.check or result.said_again >= 2:
            return "reword", f"It is still being broken. Reword it in {rule.document}: name the action to take instead."
    if rule.adopted and time.time() - (result.last_seen or rule.adopted) > QUIET_DAYS * DAY:
        return "review", f"Quiet for {QUIET_DAYS} days. It may well be working; keep it if it still applies."
    return "", ""


def _gone_path(rule: Rule) -> str:
    """Says so if the repository once had the files of the rule's check, and has them no longer."""
    project, check = rule.project, rule.check
    if not check or not usable(check) or not os.path.isdir(project):
        return ""
    # The files of a "do not commit" rule are meant to be missing.
    paths = check.when_changed or ([] if check.on == "commit" or check.kind == "before" else check.paths)
    present = try_git(project, "ls-files", "-z", "--cached", "--others", "--directory") if paths else None
    wanted = globs(paths)
    if present is None or any(selects(wanted, path) for path in present.split("\0")):
        return ""
    deleted = try_git(project, "log", "-z", "-500", "--diff-filter=D", "--no-renames", "--name-only", "--format=")
    was_there = any(selects(wanted, path) for path in (deleted or "").split("\0") if path)
    return f"{paths[0]} is no longer in the repository" if was_there else ""
