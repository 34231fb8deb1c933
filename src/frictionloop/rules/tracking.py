"""Bringing the person's records of a project's rules up to date with one of its checkouts."""

import time
from collections.abc import Callable, Collection
from functools import cache
from pathlib import Path

from msgspec.structs import replace

from frictionloop.model import Rule, stable_id
from frictionloop.projects import Place
from frictionloop.rules import history, rule_files
from frictionloop.rules.instructions import Item
from frictionloop.rules.wording import key, reads_as_rule
from frictionloop.store.rules import Record

LINE_DELETED = "its line was deleted"
FILE_DELETED = "its rule file was deleted"
DISCARDED = "it was discarded before it was committed"


class Branches:
    """What git says about this checkout. Each question costs a process, so it is put only when needed, and once."""

    def __init__(self, place: Place, records: Collection[Record]) -> None:
        checkout = Path(place.checkout)
        since = min((record.rule.adopted for record in records if record.unmerged_in is not None), default=0)
        self.on_default: Callable[[], bool] = cache(lambda: history.on_default_branch(checkout))
        self.committed: Callable[[str], set[str]] = cache(lambda rev: history.committed_rules(checkout, rev, since))
        self.merged: Callable[[], set[str]] = cache(
            lambda: self.committed(f"refs/heads/{history.default_branch(checkout)}")
        )


def retired(rule: Rule, because: str) -> Rule:
    return rule if rule.retired else replace(rule, retired=time.time(), retired_because=because, line=0)


def follow_unmerged(record: Record, has_file: bool, branches: Branches) -> tuple[Record, bool]:
    """One of the person's own team rules: its new record, and whether it holds here although it is not written."""
    rule = record.rule
    if rule.id in branches.merged():
        return Record(rule), False
    if has_file or rule.retired or rule.id in branches.committed("HEAD"):
        return record, False
    origin = record.unmerged_in
    if origin and not (Path(origin) / rule_files.file_name(rule.id)).exists():  # noqa: SIM102
        if rule.id not in branches.committed("--all"):
            return Record(retired(rule, DISCARDED), origin), False
    return record, True


def new_hand_written(place: Place, items: Collection[Item], taken: Collection[str]) -> list[Rule]:
    """Rules for the items that nobody tracks yet, dated by git where it knows them and by today where it does not."""
    fresh: dict[str, Item] = {}
    for item in items:
        if item.listed and reads_as_rule(item.text):
            fresh.setdefault(key(item.text), item)
    chosen = list(fresh.values())[: max(rule_files.MAX_RULES - len(taken), 0)]
    team = [item for item in chosen if not Path(item.document).is_absolute()]
    dates: dict[str, float] = {}
    if team:
        from frictionloop.hosts.instructions import instruction_hosts

        # A project's rules often move from one agent's file to another's.
        names = {item.document for item in team} | {host.PROJECT_FILE for host in instruction_hosts().values()}
        dates = history.written_at(Path(place.checkout), names, [item.text for item in team])
    now = time.time()
    rules = []
    for item in chosen:
        personal = Path(item.document).is_absolute()
        project = owner(place, item.document)
        rule_id = stable_id(project, key(item.text))[:8]
        while rule_id in taken:  # an earlier line with these words has since been reworded, and kept the id
            rule_id = stable_id(rule_id)[:8]
        rule = Rule(id=rule_id, project=project, text=item.text, document=item.document, origin="hand-written")
        rules.append(replace(rule, personal=personal, line=item.line, adopted=min(dates.get(item.text, now), now)))
    return rules


def owner(place: Place, document: str) -> str:
    """The project whose rules a document holds; "" for a personal file that holds everywhere."""
    path = Path(document)
    return "" if path.is_absolute() and not path.is_relative_to(place.checkout) else place.project
