"""How `fl rule` prints rules and edits."""

from collections.abc import Collection, Sequence

import msgspec

from frictionloop.cli.output import fit, say, screen_width, table
from frictionloop.model import Event, Rule
from frictionloop.phrasing import counted, day, iso, project_name
from frictionloop.rules.caps import DocumentFull

_QUOTES = 5
_ORIGINS = {"review": "approved in review", "added": "added", "hand-written": "hand-written", "pulled": "adopted"}


def as_data(rule: Rule) -> dict[str, object]:
    times = {"adopted": iso(rule.adopted), "retired": iso(rule.retired) if rule.retired else None}
    return {**msgspec.structs.asdict(rule), **times}


def show_table(rules: Sequence[Rule], paused: Collection[tuple[str, str]], with_project: bool) -> None:
    header = ["id", "project", "mode", "where", "rule"]
    rows = [
        [r.id, project_name(r.project or "(yours)"), _state(r, paused), _where(r, short=True), r.text] for r in rules
    ]
    for row in [] if with_project else [header, *rows]:
        del row[1]
    table(header, rows)
    if any(rule.reworded_from and rule.check for rule in rules):
        say(("* Reworded by hand, so it cannot block until `fl rule mode ID block` confirms it.", "dim"))


def show_rule(rule: Rule) -> None:
    from frictionloop.checks.describe import describe

    say((rule.text, "bold"))
    facts = {
        "id": rule.id,
        "project": rule.project or "all of yours",
        "where": _where(rule),
        "since": f"{day(rule.adopted)} ({_ORIGINS[rule.origin]})",
        "check": f"{describe(rule.check)} ({rule.mode})" if rule.check else "none, so it is advice only",
    }
    if rule.reworded_from:
        facts["was"] = rule.reworded_from
        if rule.check:
            facts["note"] = f"Reworded by hand. It cannot block until `fl rule mode {rule.id} block` confirms it."
    if rule.retired:
        facts["retired"] = f"{day(rule.retired)}: {rule.retired_because}"
    for name, value in facts.items():
        say((f"  {name:<9}", "dim"), value)


def show_evidence(evidence: Sequence[Event]) -> None:
    if evidence:
        say()
        sessions = counted(len({event.session for event in evidence}), "conversation")
        say(f"It came from {counted(len(evidence), 'event')} in {sessions}:")
    for event in evidence[:_QUOTES]:
        say((f"  {day(event.time):<11}", "dim"), fit(event.quote, screen_width() - 14))


def show_ways_to_make_room(full: DocumentFull, rules: Sequence[Rule]) -> None:
    ids = {rule.text: rule.id for rule in rules}
    say(f"To make room in {full.document}:", err=True)
    for suggestion in full.suggestions:
        known = [ids[text] for text in suggestion.texts if text in ids]
        if len(known) == len(suggestion.texts):
            merge = 'fl rule add "BOTH IN ONE" ' + " ".join(f"--replace {each}" for each in known)
            command = merge if suggestion.action == "merge" else f"fl rule retire {known[0]}"
            say("  ", (command, "code"), (f"  ({suggestion.why})", "dim"), err=True)
            for text in suggestion.texts:
                say(f"      {fit(text, screen_width() - 6)}", err=True)
    say("  or add ", ("--over-cap", "code"), ", or raise max_lines under [rules] in config.toml.", err=True)


def _state(rule: Rule, paused: Collection[tuple[str, str]]) -> str:
    if rule.retired:
        return "retired"
    if (rule.project, rule.id) in paused:
        return "paused"
    return rule.mode + "*" * bool(rule.reworded_from) if rule.check else "advice"


def _where(rule: Rule, short: bool = False) -> str:
    document = f"yours: {project_name(rule.document)}" if short and rule.personal else rule.document
    if rule.line:
        return f"{document}:{rule.line}"
    return document if rule.retired else f"{document} (not on this branch)"
