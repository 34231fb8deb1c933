"""The wrap as a page to read the next morning."""

from collections import Counter, defaultdict
from datetime import date, datetime

from frictionloop.model import Event
from frictionloop.phrasing import counted, moment, project_name
from frictionloop.trail.crumbs import Crumb
from frictionloop.trail.logs import OWN_NAME, Record, text_of, time_of
from frictionloop.trail.markdown import code, plain, section
from frictionloop.trail.repository import Change, Commit, Repository
from frictionloop.trail.saved import FRICTION_TITLE
from frictionloop.trail.wrap import Trail, Wrap

_OWN_COMMITS, _OTHER_COMMITS, _SIGNALS = 30, 10, 15
_CROWDED_FOLDER = 10


def page(wrap: Wrap) -> str:
    trail = wrap.trail
    where = f" on {code(wrap.current.branch or 'a detached HEAD')}" if wrap.current else ""
    decisions = [
        f"- {_clock(each.time)} **{plain(each.title)}**" + (f": {plain(each.body, 300)}" if each.body else "")
        for each in trail.decisions
    ]
    return "\n".join(
        [
            f"# Session wrap — {moment(trail.end)}\n",
            f"**{plain(project_name(trail.project))}**{where}: {_headline(wrap)}.\n",
            section("What shipped", _shipped(wrap), "No commits or tool activity."),
            section("Decisions logged", decisions, "No decisions logged."),
            section(FRICTION_TITLE, _friction(wrap), "No friction signals."),
            section("Still uncommitted", _uncommitted(wrap), "Nothing: the working tree is clean."),
            section("Still unpushed", _unpushed(wrap), "Nothing."),
            section("Session bounds", _bounds(trail), ""),
        ]
    )


def _headline(wrap: Wrap) -> str:
    repositories = [each for each in (wrap.current, *wrap.neighbours) if each]
    commits = sum(len(each.commits) for each in repositories)
    unpushed = sum(each.ahead for each in repositories) + sum(wrap.other_branches.values())
    secrets = sum(bool(change.secret) for change in wrap.changes)
    parts = [
        counted(commits, "commit") + (f" in {len(repositories)} repositories" if len(repositories) > 1 else ""),
        f"{unpushed} to push" if unpushed else "",
        f"{counted(len(wrap.changes), 'file')} to commit" if wrap.changes else "",
        f"**{counted(secrets, 'likely secret')}**" if secrets else "",
    ]
    return ", ".join(filter(None, parts))


def _shipped(wrap: Wrap) -> list[str]:
    lines = _commits(wrap.current, _OWN_COMMITS) if wrap.current else []
    for neighbour in wrap.neighbours:
        lines += _commits(neighbour, _OTHER_COMMITS)
    by_source: dict[str, list[Crumb]] = defaultdict(list)
    for crumb in wrap.trail.crumbs:
        by_source[crumb.source].append(crumb)
    tools = [f"  - {plain(source)} ({len(each)}): {_calls(each)}" for source, each in by_source.items()]
    tools += [f"  - {_run(run)}" for run in wrap.trail.runs[-_SIGNALS:]]
    wins = [f"- Win in {_tool(win)}: {plain(_words_of(win))}" for win in wrap.trail.wins[-_SIGNALS:]]
    return lines + (["- Toolkit activity:", *tools] if tools else []) + wins


def _commits(repository: Repository, limit: int) -> list[str]:
    by_branch: dict[str, list[Commit]] = defaultdict(list)
    for commit in repository.commits:
        by_branch[commit.branch].append(commit)
    lines = []
    for branch, commits in by_branch.items():
        size = _size(sum(each.added for each in commits), sum(each.removed for each in commits))
        name = plain(project_name(repository.path))
        lines.append(f"- **{name}**: {counted(len(commits), 'commit')} on {code(branch)}" + (size and f" ({size})"))
        own_first = sorted(commits, key=lambda commit: bool(commit.author))
        shown = [f"  - `{c.id}` {plain(c.subject)}" + (c.author and f" (by {plain(c.author)})") for c in own_first]
        lines += _at_most(shown, limit, "  - and {} more")
    return lines


def _calls(crumbs: list[Crumb]) -> str:
    """Each command once, with how its last call went."""
    by_command: dict[str, list[Crumb]] = defaultdict(list)
    for crumb in crumbs:
        by_command[crumb.command].append(crumb)
    described = []
    for command, calls in by_command.items():
        state = "**failed**" if calls[-1].outcome == "failed" else "not finished" if calls[-1].phase == "start" else ""
        payload = next((call.payload for call in reversed(calls) if call.payload), {})
        facts = [plain(f"{key}={value}", 60) for key, value in payload.items() if isinstance(value, str | int | float)]
        notes = ", ".join(filter(None, [state, *facts[:3]]))
        described.append(plain(command) + (notes and f" ({notes})"))
    return ", ".join(described)


def _run(run: Record) -> str:
    outcome = text_of(run, "outcome").replace("in_progress", "not finished")
    made = text_of(run, "artifact_generated")
    return f"{_tool(run)}: {plain(outcome)}" + (made and f", wrote {code(made)}")


def _tool(record: Record) -> str:
    return plain(f"{text_of(record, 'plugin') or OWN_NAME} {text_of(record, 'command')}")


def _words_of(win: Record) -> str:
    return next(filter(None, (text_of(win, key) for key in ("summary", "symptom", "description", "title"))), "noted")


def _friction(wrap: Wrap) -> list[str]:
    repeats: dict[str, list[Event]] = defaultdict(list)
    for event in wrap.trail.noticed:
        repeats[event.signature or event.quote].append(event)
    groups = list(repeats.values())
    # When there are too many, keep what recurs and what is surest.
    groups.sort(key=lambda group: (group[0].id not in wrap.recurring, group[0].confidence != "high"))
    timed = [(group[0].time, _signal(group, wrap.recurring.get(group[0].id, 0))) for group in groups[:_SIGNALS]]
    for entry in wrap.trail.logged[-_SIGNALS:]:
        kind = f"{entry['friction_type']} ({entry['confidence']})"
        timed.append((time_of(entry), f"{kind} in {_tool(entry)}: {plain(text_of(entry, 'symptom'))}"))
    lines = [f"- {_clock(time)} {text}" for time, text in sorted(timed)]
    if left_out := len(groups) + len(wrap.trail.logged) - len(lines):
        lines.append(f"- and {left_out} more: `fl recent`")
    if any(event.id in wrap.recurring for event in wrap.trail.noticed):
        lines.append("- `fl review` turns what recurs into rules.")
    return lines


def _signal(group: list[Event], conversations: int) -> str:
    event = group[0]
    if event.signature:
        lesson = f"{code(event.fix)} worked" if event.fix else plain(event.reply, 120)
        text = f"stumble: {code(event.signature)} failed" + (lesson and f"; {lesson}")
    elif event.source == "person":
        text = f"{event.kind}: “{plain(event.quote)}”"
    else:
        text = f"{event.kind}: {plain(event.quote)}"
    likeness = "seen" if event.signature else "similar words"
    times = f" ({len(group)} times)" if len(group) > 1 else ""
    return text + times + (f" — **{likeness} in {conversations} conversations**" if conversations else "")


def _uncommitted(wrap: Wrap) -> list[str]:
    if not wrap.current:
        return ["- This folder is not a git repository."]
    lines = [f"- WARNING {code(each.path)} ({each.state}): {each.secret}" for each in wrap.changes if each.secret]
    ordinary = [change for change in wrap.changes if not change.secret]
    crowds = Counter(map(_folder_if_new, ordinary))
    crowded = [folder for folder, files in crowds.items() if folder and files > _CROWDED_FOLDER]
    for change in ordinary:
        if _folder_if_new(change) not in crowded:
            details = ", ".join(filter(None, (change.state, _size(change.added, change.removed))))
            lines.append(f"- {code(change.path)} ({details})")
    lines += [f"- {code(folder + '/')} ({counted(crowds[folder], 'untracked file')})" for folder in crowded]
    return lines + ([f"- Committing and pushing are off: {wrap.obstacle}."] if wrap.obstacle else [])


def _folder_if_new(change: Change) -> str:
    return change.path.partition("/")[0] if change.state == "untracked" and "/" in change.path else ""


def _unpushed(wrap: Wrap) -> list[str]:
    lines = []
    if wrap.current and not wrap.current.has_remote:
        lines.append("- This repository has no remote.")
    for each in filter(None, (wrap.current, *wrap.neighbours)):
        if each.ahead:
            against = f"ahead of {code(each.upstream)}" if each.upstream else "on a branch with no upstream"
            behind = f", and {each.behind} behind" if each.behind else ""
            lines.append(f"- **{plain(project_name(each.path))}**: {counted(each.ahead, 'commit')} {against}{behind}.")
    return lines + [
        f"- Branch {code(name)}: {counted(count, 'commit')}." for name, count in wrap.other_branches.items()
    ]


def _bounds(trail: Trail) -> list[str]:
    hours, minutes = divmod(max(int(trail.end - trail.start), 0) // 60, 60)
    lines = [
        f"- Start: {moment(trail.start)} ({trail.opened_by})",
        f"- End: {moment(trail.end)} ({f'{hours}h ' if hours else ''}{minutes}m)",
    ]
    if (seen := trail.activity).conversations:
        lines.append(
            f"- {counted(seen.conversations, 'conversation')}: {counted(seen.turns, 'typed turn')}, "
            f"{counted(seen.commands, 'command')}, {counted(seen.edited_files, 'file')} edited"
        )
    return lines


def status_lines(trail: Trail) -> list[str]:
    """The short view: never more than 20 lines."""
    sources = Counter(crumb.source for crumb in trail.crumbs)
    ran, logged = (Counter(text_of(r, "plugin") or OWN_NAME for r in each) for each in (trail.runs, trail.logged))
    tools = [f"  {plain(t)}: {counted(ran[t], 'run')}, {logged[t]} friction" for t in sorted({*ran, *logged})]
    return [
        f"{project_name(trail.project)} since {moment(trail.start)} ({trail.opened_by})",
        f"Breadcrumbs: {len(trail.crumbs)}",
        *_at_most([f"  {plain(source)}: {count}" for source, count in sources.most_common()], 5, "  and {} more"),
        f"Friction: {len(trail.noticed)} in conversations, {len(trail.logged)} logged by tools",
        *_at_most(tools, 4, "  and {} more"),
        f"Decisions: {len(trail.decisions)}",
        *_at_most([f"  {_clock(each.time)} {plain(each.title)}" for each in trail.decisions], 4, "  and {} more"),
    ]


def _at_most(lines: list[str], limit: int, rest: str) -> list[str]:
    return lines if len(lines) <= limit else [*lines[:limit], rest.format(len(lines) - limit)]


def _size(added: int, removed: int) -> str:
    return f"+{added:,} -{removed:,}" if added or removed else ""


def _clock(time: float) -> str:
    local = datetime.fromtimestamp(time)
    return f"{local:%H:%M}" if local.date() == date.today() else f"{local:%b %d %H:%M}"
