"""What may follow a wrap: a commit, a push and a decision. Each is asked for first, and noted on the page."""

import os
from collections import Counter
from collections.abc import Collection
from difflib import SequenceMatcher
from pathlib import Path, PurePosixPath
from urllib.parse import quote

from frictionloop.errors import FrictionError
from frictionloop.git import git, try_git
from frictionloop.phrasing import counted
from frictionloop.projects import Place
from frictionloop.trail import decisions, friction, likely_secrets, repository, saved
from frictionloop.trail.logs import Record
from frictionloop.trail.markdown import code, plain
from frictionloop.trail.repository import Change
from frictionloop.trail.wrap import Wrap, uncommitted

_HOOK_SECONDS = 900  # a repository's own hooks may run its tests
_NEVER_OFFERED = ("nested repository", "conflicted")


def committable(changes: list[Change]) -> list[Change]:
    return [change for change in changes if change.state not in _NEVER_OFFERED]


def gate_state(wrap: Wrap, place: Place, page: Path | None) -> Record:
    """Which questions apply, for an agent that asks them on our behalf."""
    files = committable(wrap.changes)
    current = wrap.current
    try:
        decision_log = decisions.log_file(place)
    except FrictionError:  # the wrap has warned of it
        decision_log = None
    return {
        "page": page and str(page),
        "blocked": wrap.obstacle or None,
        "commit": {
            "applies": bool(files) and not wrap.obstacle,
            "files": len(files),
            "likely_secrets": [change.path for change in files if change.secret],
            "draft_message": draft_message(files),
        },
        "push": {
            "applies": bool(current and current.upstream and current.ahead) and not wrap.obstacle,
            "upstream": (current and current.upstream) or None,
            "ahead": current.ahead if current else 0,
        },
        "decision": {"applies": decision_log is not None, "file": decision_log and str(decision_log)},
    }


def draft_message(changes: list[Change]) -> str:
    paths = [PurePosixPath(change.path) for change in changes if not change.secret]
    if not paths:
        return "Save work in progress"
    states = {change.state for change in changes if not change.secret}
    verb = "Add" if states <= {"untracked", "added"} else "Remove" if states == {"deleted"} else "Update"
    if len(paths) <= 3:
        return f"{verb} {', '.join(path.name for path in paths)}"
    folders = [name for name, _ in Counter(path.parts[0] for path in paths if path.parent.name).most_common(3)]
    return f"{verb} {len(paths)} files" + (f" in {', '.join(folders)}" if folders else "")


def listed(place: Place, names: Collection[str] = ()) -> list[Change]:
    """The uncommitted files that were named or, with no names, that the last wrap listed."""
    _refuse_if_blocked(place)
    changes = committable(uncommitted(Path(place.checkout)))
    if not names:
        if not (last := saved.last(place)):
            raise FrictionError("No wrap has listed any files here. Run `fl wrap` first, or name the files.")
        shown = set(last.get("files", ()))
        return [change for change in changes if change.path in shown]
    chosen: dict[str, Change] = {}
    for name in names:
        wanted = relative(place, name)
        matches = {change.path: change for change in changes if PurePosixPath(change.path).is_relative_to(wanted)}
        if not matches:
            raise FrictionError(f"{name} has no uncommitted change.")
        chosen |= matches
    return list(chosen.values())


def relative(place: Place, name: str) -> str:
    """A path as git lists it, from one that is relative to the working folder or else to the checkout."""
    path = Path(name).absolute() if os.path.lexists(name) else Path(place.checkout, name)
    return Path(os.path.relpath(path.parent.resolve() / path.name, place.checkout)).as_posix()


def commit(place: Place, changes: list[Change], message: str, allowed: Collection[str] = ()) -> str:
    """Commit these files and no others, with the repository's hooks. A likely secret is left out unless allowed."""
    _refuse_if_blocked(place)
    held = [change.path for change in changes if change.secret and change.path not in allowed]
    chosen = [change for change in changes if change.path not in held]
    holding = f"Left out as likely secrets: {', '.join(map(code, held))}." if held else ""
    if not chosen:
        raise FrictionError(f"Nothing to commit. {holding}".strip())
    checkout = Path(place.checkout)
    paths = {change.path for change in chosen}
    others_staged = any(each.staged and each.path not in paths for each in repository.changes(checkout))
    if others_staged and any(change.state == "no longer tracked" for change in chosen):
        # A commit of named paths reads them from the disk, which would track the file again.
        raise FrictionError("A file was untracked with `git rm --cached` and others are staged. Commit that by hand.")
    to_stage = [change.path for change in chosen if change.state != "no longer tracked"]
    git(checkout, "update-index", "--add", "--remove", "-z", "--stdin", stdin="".join(f"{p}\0" for p in to_stage))
    only = ("--only", "--pathspec-from-file=-", "--pathspec-file-nul") if others_staged else ()
    pathspec = "\0".join(f":(literal){path}" for path in paths) if only else ""
    git(checkout, "commit", "--message", message, *only, stdin=pathspec, timeout=_HOOK_SECONDS)
    made = git(checkout, "rev-parse", "--short", "HEAD")
    return _noted(place, f"Committed {counted(len(chosen), 'file')} as `{made}`. {holding}".strip())


def note_rewording(place: Place, draft: str, message: str) -> None:
    if SequenceMatcher(None, draft, message).ratio() < 0.5:
        friction.note("wrap", "artifact_rewritten", f'rewrote the drafted message "{draft}"', place.project)


def secrets_to_push(place: Place) -> dict[str, str]:
    _destination(place)
    return likely_secrets.in_commits(Path(place.checkout), "@{upstream}..HEAD")


def push(place: Place, allowed: Collection[str] = ()) -> str:
    """Push the current branch to its upstream, never by force."""
    remote, branch = _destination(place)
    if held := [path for path in secrets_to_push(place) if path not in allowed]:
        raise FrictionError(
            f"Not pushed: these commits hold a likely secret in {', '.join(held)}. "
            "If it is none, give --allow-secret for each file."
        )
    upstream = git(place.checkout, "rev-parse", "--abbrev-ref", "@{upstream}")
    git(place.checkout, "push", "--no-follow-tags", "--", remote, f"HEAD:{branch}", timeout=_HOOK_SECONDS)
    return _noted(place, f"Pushed to {code(upstream)}.")


def decide(place: Place, title: str, body: str) -> str:
    page, log = saved.last_page(place), decisions.log_file(place)
    together = page and log and page.is_relative_to(place.checkout) and log.is_relative_to(place.checkout)
    link = quote(Path(os.path.relpath(page, log.parent)).as_posix()) if page and log and together else ""
    path = decisions.record(place, title, body, link)
    return _noted(place, f"Logged the decision “{plain(title)}” in {code(str(path))}.")


def decline(place: Place, step: str) -> None:
    _noted(place, f"No {step}.")
    if step == "push":
        friction.note("wrap", "default_overridden", "declined the push", place.project)


def _destination(place: Place) -> tuple[str, str]:
    _refuse_if_blocked(place)
    current = git(place.checkout, "symbolic-ref", "HEAD")
    listing = git(place.checkout, "for-each-ref", "--format=%(upstream:remotename) %(upstream:remoteref)", current)
    remote, _, branch = listing.partition(" ")
    if remote in ("", ".") or not try_git(place.checkout, "rev-parse", "@{upstream}"):
        raise FrictionError("This branch has no upstream. Choose one with `git push --set-upstream`.")
    # A branch made from origin/main follows it, and a plain `git push` would refuse to send the work there.
    if branch != current:
        raise FrictionError(f"This branch follows {remote}'s {branch}, which has another name. Push it by hand.")
    return remote, branch


def _refuse_if_blocked(place: Place) -> None:
    if reason := repository.obstacle(Path(place.checkout)):
        raise FrictionError(f"Committing and pushing are off: {reason}.")


def _noted(place: Place, outcome: str) -> str:
    saved.add_outcome(place, outcome)
    return outcome
