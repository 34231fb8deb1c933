"""Bringing the person's records of a project's rules up to date with one of its checkouts."""

import time
from collections.abc import Collection
from functools import cache, cached_property
from pathlib import Path

from msgspec.structs import replace

from frictionloop.hosts.instructions import instruction_hosts
from frictionloop.kernel.redaction import redact
from frictionloop.model import Rule, stable_id
from frictionloop.projects import Place
from frictionloop.rules import history, rule_files
from frictionloop.rules.instructions import Item, holds_everywhere
from frictionloop.rules.wording import key, reads_as_rule
from frictionloop.store import Store
from frictionloop.store import rules as stored
from frictionloop.store.rules import Record

LINE_DELETED = "its line was deleted"
FILE_DELETED = "its rule file was deleted"
DISCARDED = "it was discarded before it was committed"


class Tracker:
    """Works out what is new, reworded, merged or deleted. git is asked only what is needed, and each thing once."""

    def __init__(self, place: Place, records: dict[str, Record], filed: list[Rule], skipped: set[str]) -> None:
        self._place, self._checkout = place, Path(place.checkout)
        self._records, self._skipped = records, skipped
        self._filed = {rule.id: rule for rule in filed}
        self._changed: list[Record] = []
        self._superseded: list[Rule] = []
        since = min((each.rule.adopted for each in records.values() if each.rule.origin != "hand-written"), default=0)
        self._committed = cache(lambda revision: history.committed_rules(self._checkout, revision, since))

    def follow(self, written: list[Rule], free: Collection[Item]) -> list[Rule]:
        """The written rules, then those that hold without being written here, then newly seen hand-written ones."""
        holding = {rule.id: rule for rule in written}
        known = {rule.id: Record(rule) for rule in self._filed.values()} | self._records
        known = {rule_id: self._after_merging(record) for rule_id, record in known.items()}
        holding |= {rule_id: each.rule for rule_id, each in known.items() if self._holds_unwritten(each)}
        words = {key(rule.text) for rule in holding.values()}
        for rule_id, record in known.items():
            rule = self._filed.get(rule_id, record.rule)
            if rule_id in holding:
                rule = _revived(holding[rule_id] if rule.origin == "hand-written" else rule)
            elif rule.origin == "hand-written" and key(rule.text) in words:
                self._superseded.append(rule)  # a rule file has taken over its line
                continue
            else:
                rule = record.rule if record.rule.retired else self._after_deletion(rule)
            updated = Record(replace(rule, text=redact(rule.text), line=0), record.unmerged_in)
            if updated != self._records.get(rule_id):
                self._changed.append(updated)
        fresh = new_hand_written(self._place, [item for item in free if key(item.text) not in words], known)
        self._changed += map(Record, fresh)
        return [*holding.values(), *fresh]

    def save(self, store: Store) -> None:
        if not self._changed and not self._superseded:
            return
        with store.transaction():
            # A command may have changed a rule while we were reading; its word is the later one.
            now = {record.rule.id: record for record in stored.select(store, "", self._place.project)}
            stored.delete(store, self._superseded)
            stored.save(store, (new for new in self._changed if now.get(new.rule.id) == self._records.get(new.rule.id)))

    @cached_property
    def _merged(self) -> set[str]:
        return self._committed(f"refs/heads/{history.default_branch(self._checkout)}")

    @cached_property
    def _on_default_branch(self) -> bool:
        return history.on_default_branch(self._checkout)

    def _after_merging(self, record: Record) -> Record:
        """One of the person's own team rules may have been merged since, or thrown away without a commit."""
        rule, origin = record.rule, record.unmerged_in
        if origin is None:
            return record
        if rule.id in self._merged:
            return Record(rule)
        still_there = not origin or rule.id in self._filed or (Path(origin) / rule_files.file_name(rule.id)).exists()
        if not still_there and rule.id not in self._committed("--all"):
            return Record(retired(rule, DISCARDED), origin)
        return Record(_revived(rule), origin) if rule.retired_because == DISCARDED else record

    def _holds_unwritten(self, record: Record) -> bool:
        rule = record.rule
        if record.unmerged_in is None or rule.retired or rule.id in self._filed or self._is_skipped(rule):
            return False
        return rule.id not in self._committed("HEAD")  # else this branch had it, and removed it

    def _after_deletion(self, rule: Rule) -> Rule:
        """A rule that does not hold here is retired, unless it may just belong to another branch or checkout."""
        if rule.personal:
            return retired(rule, LINE_DELETED) if owner(self._place, rule.document) == rule.project else rule
        if self._is_skipped(rule) or not self._on_default_branch:
            return rule
        if rule.id in self._filed or rule.origin == "hand-written":
            return retired(rule, LINE_DELETED)
        return retired(rule, FILE_DELETED) if rule.id in self._merged else rule

    def _is_skipped(self, rule: Rule) -> bool:
        return not self._skipped.isdisjoint((rule_files.file_name(rule.id), rule_files.FOLDER))


def retired(rule: Rule, because: str) -> Rule:
    return rule if rule.retired else replace(rule, retired=time.time(), retired_because=because, line=0)


def _revived(rule: Rule) -> Rule:
    return replace(rule, retired=None, retired_because="")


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
    return "" if path.is_absolute() and holds_everywhere(path, Path(place.checkout)) else place.project
