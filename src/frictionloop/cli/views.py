"""Events, themes and scans as the history commands show them, in words and in JSON."""

from frictionloop.cli.output import Piece, fit, say, screen_width, table, warn
from frictionloop.hosts import TITLES
from frictionloop.model import Event, Theme
from frictionloop.phrasing import counted, day, iso, project_name

NOTHING_READ = "No conversation has been read yet. `fl` looks for them, and says where it looked."
_QUOTES = 3


def event_json(event: Event) -> dict[str, object]:
    names = (
        "id",
        "turn_id",
        "session",
        "project",
        "host",
        "kind",
        "confidence",
        "quote",
        "action",
        "verdict",
        "source",
    )
    stumble = {"signature": event.signature, "cause": event.cause, "fix": event.fix} if event.signature else {}
    return {**{name: getattr(event, name) for name in names}, "time": iso(event.time), **stumble}


def theme_json(theme: Theme) -> dict[str, object]:
    names = [name for name in Theme.__struct_fields__ if name not in ("last", "evidence")]
    evidence = [
        {"turn_id": each.turn_id, "session": each.session, "quote": each.quote, "id": each.id, "time": iso(each.time)}
        for each in theme.evidence
    ]
    return {**{name: getattr(theme, name) for name in names}, "last": iso(theme.last), "evidence": evidence}


def by_host(conversations: dict[str, int]) -> str:
    hosts = ", ".join(f"{TITLES.get(host, host)} {count:,}" for host, count in conversations.items())
    return counted(sum(conversations.values()), "conversation") + (f" ({hosts})" if hosts else "")


def show_events(events: list[Event], with_project: bool) -> None:
    rows = [
        [
            event.id[:8],
            day(event.time),
            *[project_name(event.project)] * with_project,
            event.kind,
            {"yes": "confirmed", "no": "rejected", "ignore": "ignored", None: event.confidence}[event.verdict],
            f"{event.action} → {event.quote}" if event.kind == "clarification" else event.quote,
        ]
        for event in events
    ]
    table(["id", "when", *["project"] * with_project, "kind", "confidence", "quote"], rows)


def show_themes(themes: list[Theme]) -> None:
    """Under a heading for each project and source, in the order in which they first rank."""
    for project in dict.fromkeys(theme.project for theme in themes):
        own = [theme for theme in themes if theme.project == project]
        said = [theme for theme in own if theme.source == "person"]
        is_guess = any(theme.worded_by == "quote" for theme in said)
        for heading, shown in (
            ("your agent keeps tripping over", [theme for theme in own if theme.source == "tool"]),
            ("you seem to keep saying" if is_guess else "you keep saying", said),
        ):
            if shown:
                say((f"{project_name(project)}: {heading}", "bold"))
            for theme in shown:
                _show_theme(theme)
        say()


def show_spanning(spans: list[list[Theme]]) -> None:
    if not spans:
        return
    say(("In several projects, so perhaps a rule for all of them", "bold"))
    for span in spans:
        names = ", ".join(map(project_name, dict.fromkeys(theme.project for theme in span)))
        _headline(sum(theme.sessions for theme in span), (fit(span[0].rule, screen_width() - 8), ""))
        _detail(f"in {names}", "dim")
    say()


def _show_theme(theme: Theme) -> None:
    room = screen_width() - 8
    notes = [f"last: {day(theme.last)}"]
    if theme.people > 1:
        notes.insert(0, f"{counted(theme.people, 'person', 'people')}, {counted(theme.sessions, 'conversation')}")
    if theme.other_projects:
        notes.append(f"also in {counted(len(theme.other_projects), 'other project')}")
    if theme.worded_by == "stumble":
        worked = f"; what worked next: {theme.fix}" if theme.fix else ""
        _headline(theme.sessions, (fit(theme.title, room), "code"), f"   {theme.cause}{worked}")
        if not theme.fix and theme.evidence:
            _detail("as in: " + min((event.quote for event in theme.evidence), key=len), "dim")
    else:
        first, *others = _quotes(theme)
        _headline(theme.sessions, fit(first, room))
        for quote in others:
            _detail(quote, "")
    if theme.already_written:
        _detail(f"already written, and ignored: {theme.already_written}", "warn")
    elif theme.adopted:
        rule_id = next((event.rule_id for event in theme.evidence if event.rule_id), None)
        _detail(f"has a rule: fl rule {f'show {rule_id}' if rule_id else 'list'}", "good")
    else:
        _detail(f"draft rule: {theme.rule}", "good")
    _detail("; ".join(notes), "dim")


def _quotes(theme: Theme) -> list[str]:
    """One from each of a few conversations, the plainest first."""
    by_session = {event.session: event for event in sorted(theme.evidence, key=lambda event: -len(event.quote))}
    ranked = sorted(by_session.values(), key=lambda event: len(event.quote) / 400 - event.durable)
    own_words = [event.quote for event in ranked if event.quote != event.action]
    quotes = list(dict.fromkeys(f'"{" ".join(quote.split())}"' for quote in own_words))[:_QUOTES]
    has_own_title = theme.worded_by == "model" or not quotes or theme.evidence[0].kind == "clarification"
    return [theme.title] * has_own_title + quotes


def _headline(sessions: int, *pieces: Piece) -> None:
    say((f"{sessions:>4}x  ", "bold"), *pieces)


def _detail(text: str, style: str) -> None:
    say(" " * 7, (fit(text, screen_width() - 8), style))


def show_hidden(count: int, noun: str, days: int, command: str) -> None:
    if count:
        warn(f"{counted(count, noun)} from before the last {counted(days, 'day')} not shown: {command} --days 3650")
