"""The rules in force at a place: the checkout's, the person's unmerged and personal ones, and hand-written ones."""

import os
import time
from collections.abc import Callable, Iterable
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from frictionloop.errors import FrictionError
from frictionloop.hosts.instructions import instruction_hosts
from frictionloop.model import Rule
from frictionloop.projects import Place, known_projects, locate
from frictionloop.rules import history, rule_files
from frictionloop.rules.instructions import Item, Problem, documents, read_items, team_document
from frictionloop.rules.matching import as_written, find_lines
from frictionloop.rules.tracking import Tracker
from frictionloop.rules.wording import key
from frictionloop.store import Store, moves
from frictionloop.store import rules as stored
from frictionloop.store.rules import Record


class Registry(Struct):
    rules: list[Rule]
    problems: list[Problem]
    finders: list[Callable[[], list[Path]]]  # of the sources, which take a run of git and which few callers need
    lineless: list[Rule] = []  # rule files whose line is gone

    @property
    def sources(self) -> list[Path]:
        """The answer stays the same while none of these changes. Some may not exist."""
        return [path for find in self.finders for path in find()]


def in_force(store: Store | None, place: Place) -> Registry:
    """Without a store, the checkout's rule files alone. With one, its records are brought up to date too."""
    checkout = Path(place.checkout)
    if store:
        moves.recognise(store, place.project)
    filed, problems = rule_files.read_all(checkout, place.project)
    records = {record.rule.id: record for record in stored.select(store, "", place.project)} if store else {}
    pages = _Pages(checkout, problems)
    filed = [_as_known(rule, records.get(rule.id)) for rule in filed if pages.add_named_by(rule)]
    filed_ids = {rule.id for rule in filed}
    # The rules whose only record is in the store.
    kept = [each.rule for each in records.values() if each.rule.id not in filed_ids and _is_kept_in_store(each.rule)]
    kept.sort(key=lambda rule: (rule.retired is not None, rule.origin == "hand-written"))
    pages.add_loaded(kept, personal=store is not None)

    team, own = ([rule for rule in kept if rule.personal == personal] for personal in (False, True))
    lines = find_lines(filed + team, pages.items(personal=False)) | find_lines(own, pages.items(personal=True))
    # A line in a file that cannot be read just now has not been deleted.
    rules = [
        as_written(rule, lines[rule.id]) if rule.id in lines else rule
        for rule in filed + kept
        if rule.id in lines or (rule.document in pages.unreadable and not rule.retired)
    ]
    holding = {rule.id for rule in rules}
    registry = Registry(rules, problems, [pages.sources], [rule for rule in filed if rule.id not in holding])
    if store:
        claimed = {key(item.text) for item in lines.values()}
        free = [item for item in pages.items() if key(item.text) not in claimed]
        tracker = Tracker(place, records, filed, skipped={problem.file for problem in problems})
        registry.rules = tracker.follow(rules, free)
        tracker.save(store)
        # Only an unmerged rule depends on what has been committed. Without one, a commit costs the next hook nothing.
        follows_commits = any(record.unmerged_in is not None for record in records.values())
        registry.finders.append(lambda: [stored.change_marker(store), *history.head_files(checkout, follows_commits)])
    return registry


def place_for(project: str) -> Place:
    """The checkout at hand when it is one of this project's, and otherwise its main one."""
    here = locate(Path.cwd())
    return here if project in ("", here.project) else Place(project, project)


def listed(store: Store, project: str | None, retired: bool = False) -> list[Rule]:
    return survey(store, project, retired)[0]


def survey(store: Store, project: str | None, retired: bool = False) -> tuple[list[Rule], list[Problem]]:
    """The rules in force in a project, or in all, with the person's own. A project that is gone keeps its records.

    `retired` adds those that are not in force: the retired ones, and those of other branches.
    """
    found: dict[tuple[str, str], Rule] = {}
    problems: list[Problem] = []
    projects = [project] if project else sorted({*known_projects(store), *stored.projects(store)})
    present = [each for each in projects if os.path.isabs(each) and os.path.isdir(each)]
    for place in [place_for(each) for each in present] or [Place(str(store.folder), str(store.folder))]:
        registry = in_force(store, place)
        found |= {(rule.project, rule.id): rule for rule in registry.rules}
        problems += registry.problems
    for rule in (record.rule for record in stored.select(store, "", *projects)):
        if retired or not (rule.retired or rule.project in ("", *present)):
            found.setdefault((rule.project, rule.id), rule)
    return list(found.values()), list(dict.fromkeys(problems))


def find(store: Store, prefix: str) -> Rule:
    """The one rule whose id begins so. The current project's come first."""
    for project in (locate(Path.cwd()).project, None) if prefix else ():
        rules = [rule for rule in listed(store, project, retired=True) if rule.id.lower().startswith(prefix.lower())]
        rules = [rule for rule in rules if rule.id == prefix] or rules
        if len(rules) > 1:
            ids = ", ".join(rule.id for rule in rules[:5])
            raise FrictionError(f"Several rules have an id that starts with {prefix!r}: {ids}. Give more of it.")
        if rules:
            return rules[0]
    raise FrictionError(f"No rule has an id that starts with {prefix!r}. `fl rule list` lists them.")


class _Pages:
    """The documents that may hold a checkout's rules, each read once."""

    def __init__(self, checkout: Path, problems: list[Problem]) -> None:
        self._checkout, self._problems = checkout, problems
        self._items: dict[Path, list[Item]] = {}
        self._names: dict[str, Path] = {}
        self.unreadable: set[str] = set()

    def add_named_by(self, rule: Rule) -> bool:
        """False, and a problem, when a rule file names something that is no document of this checkout."""
        try:
            if rule.document not in self._names:
                path = self._names[rule.document] = team_document(self._checkout, rule.document)
                self._add(path, path.relative_to(os.path.realpath(self._checkout)).as_posix())
        except FrictionError as error:
            name = rule_files.file_name(rule.id)
            self._problems.append(Problem(name, f"{name} was skipped: {error}"))
            return False
        return True

    def add_loaded(self, kept: Iterable[Rule], personal: bool) -> None:
        for source in documents(self._checkout):
            if personal or not source.personal:
                self._add(source.path, source.name)
        for rule in kept:
            if rule.personal and rule.origin != "hand-written" and not rule.retired:
                self._add(Path(rule.document), rule.document)

    def items(self, personal: bool | None = None) -> list[Item]:
        pages = (items for items in self._items.values() if items)
        return [item for items in pages if personal in (None, os.path.isabs(items[0].document)) for item in items]

    def sources(self) -> list[Path]:
        hosts = instruction_hosts().values()
        files = [self._checkout / rule_files.file_name(each) for each in rule_files.rule_ids(self._checkout)]
        could_appear = [self._checkout / rule_files.FOLDER, *(self._checkout / host.PROJECT_FILE for host in hosts)]
        return list(dict.fromkeys([*could_appear, *self._items, *files[: rule_files.MAX_RULES]]))

    def _add(self, path: Path, name: str) -> None:
        if path not in self._items:
            try:
                self._items[path] = read_items(path, name)
            except FrictionError as error:
                self._items[path] = []
                self.unreadable.add(name)
                self._problems.append(Problem(name, str(error)))


def _is_kept_in_store(rule: Rule) -> bool:
    return rule.personal or rule.origin == "hand-written"


def _as_known(rule: Rule, record: Record | None) -> Rule:
    """A rule file, with what only this person knows: where it came from, and to the second when."""
    known = record.rule if record and not record.rule.personal else None
    if known and known.origin != "hand-written":
        return replace(rule, origin=known.origin, adopted=known.adopted)
    return replace(rule, adopted=min(rule.adopted or time.time(), time.time()))
