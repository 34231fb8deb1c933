"""A digest as Markdown."""

import re
from collections.abc import Iterator
from datetime import date

from frictionloop.digest.model import Digest, RuleNews
from frictionloop.digest.streak import GOAL
from frictionloop.model import QUIET_DAYS
from frictionloop.phrasing import DAY, code_span, counted, one_line, project_name
from frictionloop.rules.wording import CODE_SPAN

_ACTIVE = re.compile(r"[\\`*\[\]<>&|~]|(?<!\w)_|_(?!\w)|^[#+-]|(?<=^\d)[.)]|:(?=//)")
_BAR_CELLS = 20


def render(digest: Digest) -> str:
    scope = f" for {_text(project_name(digest.project))}" if digest.project else ""
    parts = [f"# Digest{scope}: {_date(digest.start)} to {_date(digest.end)}", _totals(digest)]
    sections = {
        "Top subjects": _subjects(digest),
        "Friction per 100 turns": _trend(digest),
        "Drafts": _drafts(digest),
        "Rules": (line for rule in digest.rules for line in _rule(digest, rule)),
        f"Quiet for {QUIET_DAYS} days": _quiet(digest),
    }
    for title, lines in sections.items():
        if body := "\n".join(lines):
            parts += [f"## {title}", body]
    streak = f" Your streak is {counted(digest.streak, 'week')}; the goal is {GOAL}." if digest.streak else ""
    return "\n\n".join([*parts, f"`fl ack` marks this as read.{streak}"]) + "\n"


def _totals(digest: Digest) -> str:
    kinds = ", ".join(f"{_text(kind)} {count:,}" for kind, count in digest.kinds.items())
    text = f"{counted(digest.conversations, 'conversation')}, {counted(digest.turns, 'turn')} of yours, "
    text += counted(digest.events, "event") + (f" ({kinds})." if kinds else ".")
    if digest.pending:
        text += f" `fl pending` has {digest.pending:,} more that may be friction."
    if digest.reviewed:
        text += f" You confirmed {digest.confirmed:,} of the {digest.reviewed:,} that you judged."
    return text


def _subjects(digest: Digest) -> Iterator[str]:
    for rank, subject in enumerate(digest.subjects, 1):
        written = f" Already in {_text(subject.already_written)}, and ignored." if subject.already_written else ""
        seen = counted(subject.sessions, "conversation")
        yield f"{rank}. {_project(digest, subject.project)}{_text(subject.title)} ({seen}).{written}"
        if subject.quote and subject.quote != subject.title:
            yield f"   - Latest: {code_span(subject.quote) if subject.source == 'tool' else _text(subject.quote)}"


def _trend(digest: Digest) -> Iterator[str]:
    if not digest.trend:
        return
    highest = max(week.per_100 or 0 for week in digest.trend) or 1
    yield "| week to    | turns | friction | per 100 | |"
    yield "|------------|------:|---------:|--------:|-|"
    for week in digest.trend:
        rate = "too few" if week.per_100 is None else f"{week.per_100:.1f}"
        bar = "█" * round(_BAR_CELLS * (week.per_100 or 0) / highest)
        yield f"| {_date(week.end)} | {week.turns:>5,} | {week.friction:>8,} | {rate:>7} | {bar} |"


def _drafts(digest: Digest) -> Iterator[str]:
    for draft in digest.drafts:
        basis = counted(draft.sessions, "conversation") + ("; a candidate, from your own words" * draft.candidate)
        yield f"- {_project(digest, draft.project)}{_text(draft.text)} ({basis})"
    if digest.drafts:
        yield "\n`fl review` turns these into rules."


def _rule(digest: Digest, rule: RuleNews) -> Iterator[str]:
    yield f"- {_name(digest, rule)}"
    yield from (
        f"  - {_text(each[:1].upper() + each[1:])}" for each in (rule.counts, rule.summary, rule.advice) if each
    )


def _quiet(digest: Digest) -> Iterator[str]:
    if digest.quiet:
        yield "A quiet rule may be a working rule. Keep it, reword it, or remove it with `fl rule retire ID`.\n"
    for rule in digest.quiet:
        yield f"- {_name(digest, rule)} ({_text(rule.document)}, about {counted(rule.tokens, 'token')})"
    if digest.more_quiet:
        yield f"- and {digest.more_quiet:,} more"


def _name(digest: Digest, rule: RuleNews) -> str:
    return f"`{rule.id}` {_project(digest, rule.project)}{_text(rule.text)}"


def _project(digest: Digest, project: str) -> str:
    return "" if digest.project or not project else f"{_text(project_name(project))}: "


def _date(seconds: float) -> str:
    return date.fromtimestamp(max(seconds, DAY)).isoformat()


def _text(text: str) -> str:
    """On one line, with its code spans kept and nothing else that a viewer would follow, load or run."""
    line, pieces, position = one_line(text), [], 0
    for span in CODE_SPAN.finditer(line):
        pieces += [_ACTIVE.sub(r"\\\g<0>", line[position : span.start()]), span[0]]
        position = span.end()
    return "".join([*pieces, _ACTIVE.sub(r"\\\g<0>", line[position:])])
