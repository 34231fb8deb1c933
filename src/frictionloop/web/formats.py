"""Template filters. Whatever a template prints is escaped, and its control characters are made visible."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime

from jinja2 import Environment, StrictUndefined
from markupsafe import Markup, escape

from frictionloop.checks.describe import describe
from frictionloop.hosts import TITLES
from frictionloop.phrasing import clipped, counted, day, inert, project_name
from frictionloop.rules.wording import CODE_SPAN


def install(environment: Environment) -> None:
    environment.autoescape = True
    environment.undefined = StrictUndefined
    environment.trim_blocks = environment.lstrip_blocks = True
    environment.finalize = _visible
    environment.filters.update(
        agent=lambda host: TITLES.get(host, host),
        clipped=clipped,
        clock=lambda time: f"{when(time)} at {datetime.fromtimestamp(time):%H:%M}",
        counted=counted,
        day=when,
        date=lambda time: short_date(datetime.fromtimestamp(time)),
        describe=describe,
        diff_lines=diff_lines,
        project_name=project_name,
        sentence=lambda text: text[:1].upper() + text[1:],
        thousands="{:,}".format,
        with_code=with_code,
    )


def _visible(value: object) -> object:
    if isinstance(value, Markup):
        return Markup(inert(str(value)))
    return inert(value) if isinstance(value, str) else value


def when(time: float) -> str:
    """A day's name while it has one, and then its date as people write it."""
    return name if (name := day(time)).isalpha() else short_date(datetime.fromtimestamp(time))


def short_date(date: datetime) -> str:
    is_near = abs(datetime.now(date.tzinfo) - date).days < 300
    return f"{date.day} {date:%b}" if is_near else f"{date.day} {date:%b %Y}"


def with_code(text: str) -> Markup:
    """The text with its `code spans` marked as such. No other Markdown is read."""
    pieces = CODE_SPAN.split(text)
    prose, code = pieces[::3], pieces[2::3]
    marked = (Markup("<code>{}</code>{}").format(*pair) for pair in zip(code, prose[1:], strict=True))
    return escape(prose[0]) + Markup().join(marked)


def diff_lines(diff: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Each line of one file's unified diff, past its header, with its style."""
    for line in list(diff)[2:]:
        yield {"+": "added", "-": "removed", "@": "hunk"}.get(line[:1], "kept"), line


def named(projects: Sequence[str]) -> dict[str, str]:
    """Each project's short name, or its whole path where two would be called alike; in order of name."""
    taken = Counter(map(project_name, projects))
    names = {each: project_name(each) if taken[project_name(each)] == 1 else each for each in projects}
    return dict(sorted(names.items(), key=lambda item: item[1].casefold()))
