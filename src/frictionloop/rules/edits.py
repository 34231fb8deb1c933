"""Adding, changing and retiring rules: plan, show, then write and record."""

import os
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal

import msgspec
from msgspec.structs import replace

from frictionloop.errors import FrictionError, UsageError
from frictionloop.files import write_atomically
from frictionloop.folders import project_around
from frictionloop.hosts.instructions import instruction_hosts
from frictionloop.kernel.redaction import redact
from frictionloop.model import Check, Mode, Rule
from frictionloop.projects import Place
from frictionloop.rules import registry, rule_files, tracking, writing
from frictionloop.rules.instructions import documents, read_items, team_document
from frictionloop.rules.placement import choose_document
from frictionloop.rules.plans import Draft, Plan
from frictionloop.rules.wording import clean, key
from frictionloop.store import Store
from frictionloop.store import rules as stored
from frictionloop.store.rules import Record

RETIRED_BY_HAND = "you retired it"


def new_rule(
    store: Store,
    place: Place,
    text: str,
    *,
    document: str = "",
    personal: bool = False,
    check: Check | None = None,
    mode: Mode = "watch",
    example: str = "",
    signature: str = "",
    origin: Literal["review", "added"] = "added",
) -> Rule:
    """A rule that is fit to be planned. Words that are in force already keep their id, line and date."""
    rule = Rule(
        id=os.urandom(4).hex(),
        project=place.project,
        text=clean(text),
        document=document or choose_document(store, place, personal),
        check=_without_secrets(check),
        mode=mode,
        origin=origin,
        adopted=time.time(),
        signature=redact(signature),
        example=clean(example, "An example") if example else "",
    )
    path = Path(os.path.realpath(Path(place.checkout) / rule.document))
    rule.personal = path in _personal_files(place) or (personal and os.path.isabs(rule.document))
    if rule.personal:
        rule.document, rule.project = str(path), tracking.owner(place, str(path))
    elif personal:
        raise UsageError(f"{rule.document} is the team's file, so it cannot hold a personal rule.")
    else:
        rule.document = team_document(place.checkout, rule.document).relative_to(_checkout(place)).as_posix()
    for twin in registry.in_force(store, place).rules:
        if key(twin.text) == key(rule.text) and twin.personal == rule.personal:
            rule = replace(rule, id=twin.id, adopted=twin.adopted, document=twin.document, line=twin.line)
            return rule if check else replace(rule, check=twin.check, mode=twin.mode)
    return rule


def plan(
    place: Place,
    *,
    add: Iterable[Rule] = (),
    update: Iterable[Rule] = (),
    retire: Iterable[Rule] = (),
    over_cap: bool = False,
) -> Plan:
    """What these edits would do to the checkout's files. Raises `DocumentFull` at a cap, unless `over_cap`."""
    draft = Draft(_checkout(place))
    added, retired, updated = list(add), list(retire), []
    update = list(update)
    here = {rule.id: rule for rule in registry.in_force(None, place).rules} if update or retired else {}
    for rule in update:
        written = here.get(rule.id) or _at_its_line(rule)
        text = rule.text if written and written.text == rule.text else clean(rule.text)
        # A check or a mode is for the whole team, so a hand-written rule gets a rule file with its first change.
        origin = "added" if rule.origin == "hand-written" else rule.origin
        updated.append(replace(rule, text=text, check=_without_secrets(rule.check), origin=origin, reworded_from=""))
        updated[-1].document = written.document if written else rule.document
        draft.update(updated[-1], [written.text] if written else [])
    for rule in added:
        draft.add(rule)
    for rule in retired:
        draft.retire(here.get(rule.id, rule))
    growth = sum((change.before is None) - (change.after is None) for change in draft.changes() if change.is_rule_file)
    if growth > 0 and len(rule_files.rule_ids(draft.checkout)) + growth > rule_files.MAX_RULES:
        raise FrictionError(f"A project can have {rule_files.MAX_RULES:,} rules. Retire one first.")
    if not over_cap:
        draft.hold_caps()
    return Plan(place, added, updated, retired, draft.changes())


def plan_retirement(rule: Rule) -> Plan:
    """At the checkout at hand. Of a project that has left this machine, only the person's record can change."""
    place = registry.place_for(rule.project)
    planned = plan(place, retire=[rule]) if os.path.isdir(place.checkout) else Plan(place, [], [], [rule], [])
    if rule.retired and not planned.changes:
        raise FrictionError(f"Rule {rule.id} is retired already: {rule.retired_because}.")
    return planned


def record(store: Store, planned: Plan, elsewhere: bool = False) -> None:
    """Remember what was approved. `elsewhere`: it was written on a pull request's branch, not in a checkout."""
    known = {each.rule.id: each for each in stored.select(store, "", planned.place.project)}
    new_files = {change.name for change in planned.changes if change.before is None}
    records = []
    for rule in planned.added + planned.updated:
        unmerged_in = known[rule.id].unmerged_in if rule.id in known else None
        if rule_files.file_name(rule.id) in new_files:
            unmerged_in = "" if elsewhere else planned.place.checkout
        records.append(Record(rule, unmerged_in))
    records += [Record(tracking.retired(rule, RETIRED_BY_HAND)) for rule in planned.retired]
    stored.save(store, records)
    if any(rule.project for rule in planned.added) and _is_unmarked(planned.place.checkout):
        # Without git, only this shows a subfolder where its project begins, even when no rule has a file.
        Path(planned.place.checkout, rule_files.FOLDER).mkdir(parents=True, exist_ok=True)
    write_atomically(stored.change_marker(store), str(time.time_ns()).encode())


def record_proposed(store: Store, planned: Plan) -> None:
    """Remember rules that nobody has approved yet. They can be shown, and hold once they are merged."""
    known = {each.rule.id for each in stored.select(store, "", planned.place.project)}
    stored.save(store, [Record(rule) for rule in planned.added if rule.id not in known])


def apply(store: Store, planned: Plan) -> None:
    with turn_to_edit(store), writing.noted(store, planned):
        writing.write(planned)
        record(store, planned)


def finish_interrupted(store: Store) -> None:
    """Complete an edit that a kill cut short. One that had changed no file yet is dropped."""
    with turn_to_edit(store):
        if planned := writing.interrupted(store):
            with writing.noted(store, planned):
                if writing.resume(planned):
                    record(store, planned)


def amend(store: Store, rule: Rule, **changes: Any) -> Rule:
    """Change a rule's text, mode or check at once. This also confirms a rewording that was made by hand."""
    if rule.retired:
        raise FrictionError(f"Rule {rule.id} is retired: {rule.retired_because}.")
    place = registry.place_for(rule.project)
    changed = replace(rule, **changes)
    with turn_to_edit(store):
        if rule.line:
            planned = plan(place, update=[changed], over_cap=True)
        else:  # it waits on another branch, so only the person's own record can change
            changed = replace(changed, text=clean(changed.text), check=_without_secrets(changed.check))
            planned = Plan(place, [], [changed], [], [])
        apply(store, planned)
    return planned.updated[0]


@contextmanager
def turn_to_edit(store: Store) -> Iterator[None]:
    """Keeps another `fl` from editing between a plan and its writing. An inner one joins the outer."""
    from filelock import FileLock

    with FileLock(store.folder / "rules.lock", is_singleton=True):
        yield


def _checkout(place: Place) -> Path:
    if not os.path.isdir(place.checkout):
        raise FrictionError(f"{place.checkout} is not on this machine, so its files cannot be changed.")
    return Path(os.path.realpath(place.checkout))


def _is_unmarked(checkout: str) -> bool:
    return os.path.isdir(checkout) and not project_around(checkout) and Path(checkout) != Path.home()


def _personal_files(place: Place) -> set[Path]:
    usual = (host.personal_file() for host in instruction_hosts().values())
    loaded = {source.path for source in documents(place.checkout) if source.personal}
    return loaded | {Path(os.path.realpath(path)) for path in usual if path}


def _at_its_line(rule: Rule) -> Rule | None:
    """A rule with no rule file, in the words that it has now. Its line number is the checkout at hand's."""
    if not rule.personal and rule.origin != "hand-written":
        return None
    checkout = registry.place_for(rule.project).checkout
    items = read_items(Path(rule.document) if rule.personal else team_document(checkout, rule.document), rule.document)
    found = [each for each in items if each.text == rule.text] or [each for each in items if each.line == rule.line]
    return replace(rule, text=found[0].text) if found else None


def _without_secrets(check: Check | None) -> Check | None:
    for value in msgspec.structs.astuple(check) if check else ():
        for text in value if isinstance(value, list) else [value]:
            if isinstance(text, str) and redact(text) != text:
                raise UsageError(f"A check cannot hold a secret, as {redact(text)!r} would. Leave that part out.")
    return check
