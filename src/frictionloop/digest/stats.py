"""Counts that are safe to share: every key is one of our own words, and every value a number."""

import os
import time
from collections import Counter
from collections.abc import Collection, Mapping
from datetime import datetime
from pathlib import Path

import msgspec
from msgspec import Struct

from frictionloop import __version__
from frictionloop.digest.streak import streak
from frictionloop.files import write_atomically
from frictionloop.hosts import TITLES
from frictionloop.model import HISTORY_KINDS, LOGGED_KINDS
from frictionloop.projects import known_projects
from frictionloop.store import Store, digests, history
from frictionloop.store import rules as stored_rules


class Stats(Struct, kw_only=True):
    version: str
    install_id: str  # random; it tells two reports from one person apart from two people's
    projects: int
    conversations: dict[str, int]
    turns: int
    events: dict[str, int]
    pending: int
    verdicts: dict[str, int]
    rules: dict[str, int]
    digests: int
    digests_read: int
    streak_weeks: int


def gather(store: Store) -> Stats:
    if not (install_id := store.meta("install id")):
        store.set_meta("install id", install_id := os.urandom(6).hex())
    span = digests.Span(store, None, float("-inf"), time.time())
    written = digests.entries(store)
    rules = (record.rule for record in stored_rules.select(store))
    states = ("retired" if rule.retired else rule.mode if rule.check else "written only" for rule in rules)
    return Stats(
        version=__version__,
        install_id=install_id,
        projects=len(known_projects(store)),
        conversations=_known(history.conversations_by_host(store), TITLES),
        turns=span.turns(),
        events=_known(span.tally("kind"), HISTORY_KINDS + LOGGED_KINDS),
        pending=span.pending(),
        verdicts=_known(span.tally("verdict", "verdict IS NOT NULL"), ("yes", "no", "ignore")),
        rules=_known(Counter(states), ("retired", "watch", "warn", "block", "written only")),
        digests=len(written),
        digests_read=sum(entry.acked is not None for entry in written),
        streak_weeks=streak(store),
    )


def render(stats: Stats) -> str:
    lines = ["# frictionloop in counts", "", "| what | count |", "|---|---:|"]
    for name, value in msgspec.structs.asdict(stats).items():
        label = name.replace("_", " ")
        if isinstance(value, dict):
            lines.append(f"| {label} | {sum(value.values())} |")
            lines += [f"| {label}: {part} | {count} |" for part, count in value.items()]
        else:
            lines.append(f"| {label} | {value} |")
    return "\n".join(lines) + "\n"


def write(stats: Stats, path: Path | None = None) -> Path:
    """To the given file, or else to the desktop or the home folder."""
    desktop = Path.home() / "Desktop"
    path = (
        path or (desktop if desktop.is_dir() else Path.home()) / f"frictionloop_stats_{datetime.now():%Y%m%d_%H%M%S}.md"
    )
    write_atomically(path, render(stats).encode())
    return path


def _known(counts: Mapping[str, int], words: Collection[str]) -> dict[str, int]:
    """An import can bring any text as a kind or a host, so the rest is "other"."""
    known: Counter[str] = Counter()
    for word, count in counts.items():
        known[word if word in words else "other"] += count
    return dict(known)
