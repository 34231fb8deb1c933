"""What a person decided about the drafts: first as a diff, then as written files and recorded rules."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from frictionloop.errors import FrictionError, UsageError
from frictionloop.model import Mode, Rule
from frictionloop.projects import Place, locate
from frictionloop.review import promptfoo
from frictionloop.review.drafts import Draft, drafts
from frictionloop.rules import edits, registry
from frictionloop.rules.plans import Change, Plan
from frictionloop.rules.wording import clean, key
from frictionloop.store import Store, events
from frictionloop.trail.friction import note


class Decision(Struct, forbid_unknown_fields=True):
    """An edit is an "accept" with `text`; what is left out stays as drafted.

    "reword" and "retire" take the id of a current rule, and make room in a full document.
    """

    id: str
    action: Literal["accept", "merge", "skip", "reject", "reword", "retire"]
    text: str = ""
    document: str = ""
    personal: bool | None = None
    mode: Mode | Literal["none"] | None = None  # "none" leaves the check out
    into: str = ""  # for a merge: an accepted draft, or a current rule


class Approved(Struct):
    rule: Rule
    drafts: list[Draft]  # all that it settles
    earlier: Rule | None = None  # the current rule that it strengthens

    @property
    def sessions(self) -> int:
        return len({event.session for draft in self.drafts for event in draft.evidence})


class Outcome(Struct):
    project: str
    approved: list[Approved] = []
    retired: list[Rule] = []
    rejected: list[Draft] = []
    skipped: list[Draft] = []
    overrides: list[tuple[str, str]] = []  # our own friction: where the person changed what we offered

    def part(self, personal: bool) -> "Outcome":
        """What it changes in the person's own files, or in the team's."""
        approved = [each for each in self.approved if each.rule.personal == personal]
        return replace(self, approved=approved, retired=[rule for rule in self.retired if rule.personal == personal])


class Staged(Struct):
    """The file changes for an outcome, not written yet."""

    plan: Plan
    evals: promptfoo.Addition | None = None


def apply(store: Store, checkout: Path, decisions: Sequence[Decision], create: bool = False) -> Outcome:
    """Write the approved rules into this checkout. `create` is consent to a new instruction file."""
    place = locate(checkout)
    outcome = resolve(store, place, decisions)
    staged = stage(place, outcome)
    if staged.plan.creates and not create:
        raise FrictionError(f"{', '.join(staged.plan.creates)} does not exist, and creating it needs your consent.")
    carry_out(store, outcome, staged)
    return outcome


def carry_out(store: Store, outcome: Outcome, staged: Staged) -> None:
    edits.apply(store, staged.plan)
    record(store, outcome)


def resolve(store: Store, place: Place, decisions: Sequence[Decision]) -> Outcome:
    """Check the decisions, and turn them into rules. Writes nothing."""
    if twice := [id for id, count in Counter(decision.id for decision in decisions).items() if count > 1]:
        raise UsageError(f"{twice[0]} has more than one decision.")
    by_id = {draft.id: draft for draft in drafts(store, place.project, ids={each.id for each in decisions})}
    current = {rule.id: rule for rule in registry.in_force(store, place).rules}
    outcome = Outcome(place.project)
    approved: dict[str, Approved] = {}
    # Merges come last, since each needs the rule that it joins.
    for decision in sorted(decisions, key=lambda decision: decision.action == "merge"):
        if decision.action in ("reword", "retire"):
            if not (rule := current.pop(decision.id, None)):
                raise FrictionError(f"No current rule has the id {decision.id!r}. `fl rule list` lists them.")
            if decision.action == "retire":
                outcome.retired.append(rule)
            else:
                approved[rule.id] = Approved(replace(rule, text=clean(decision.text)), [], rule)
            continue
        if not (draft := by_id.get(decision.id)):
            raise FrictionError(f"No undecided draft has the id {decision.id!r}. `fl review --json` lists them.")
        if decision.action == "accept":
            approved[draft.id] = Approved(_new_rule(store, place, draft, decision), [draft])
        elif decision.action == "merge":
            if rule := current.get(decision.into):
                approved.setdefault(rule.id, Approved(rule, [], rule))
            if decision.into not in approved:
                raise UsageError(f"Draft {draft.id} must merge `into` the id of an accepted draft or a current rule.")
            _merge(approved[decision.into], draft, decision)
        else:
            (outcome.rejected if decision.action == "reject" else outcome.skipped).append(draft)
        outcome.overrides += _overrides(draft, decision)
    outcome.approved = list(approved.values())
    return outcome


def stage(place: Place, outcome: Outcome, *, evals: bool = False) -> Staged:
    """Raises `rules.caps.DocumentFull` when a document has no room."""
    plan = edits.plan(
        place,
        add=[each.rule for each in outcome.approved if not each.earlier],
        update=[each.rule for each in outcome.approved if each.earlier and each.earlier != each.rule],
        retire=outcome.retired,
    )
    recurring = [each.rule for each in outcome.approved if each.sessions > 1 and not each.rule.personal]
    addition = promptfoo.propose(Path(place.checkout), recurring) if evals else None
    if addition and addition.written:
        plan.changes.append(Change(addition.name, Path(place.checkout, addition.name), addition.before, addition.after))
    return Staged(plan, addition)


def record(store: Store, outcome: Outcome) -> None:
    """Attach the decisions to the events, so that they hold however those are grouped later."""
    with store.transaction():
        for each in outcome.approved:
            events.decide(store, [e.id for draft in each.drafts for e in draft.evidence], "adopted", each.rule.id)
        events.decide(store, [e.id for draft in outcome.rejected for e in draft.evidence], "rejected", None)
    for friction_type, symptom in outcome.overrides:
        note("review", friction_type, symptom, outcome.project)


def _new_rule(store: Store, place: Place, draft: Draft, decision: Decision) -> Rule:
    personal = draft.personal and not decision.document if decision.personal is None else decision.personal
    return edits.new_rule(
        store,
        place,
        decision.text or draft.text,
        document=decision.document or (draft.document if personal == draft.personal else ""),
        personal=personal,
        check=None if decision.mode == "none" else draft.check,
        mode=_mode(draft, decision),
        example=draft.example,
        signature=draft.signature,
        origin="review",
    )


def _mode(draft: Draft, decision: Decision) -> Mode:
    if decision.mode in ("warn", "block") and not draft.check:
        raise UsageError(f"Draft {draft.id} has no check, so it cannot {decision.mode}.")
    return "watch" if decision.mode == "none" else decision.mode or draft.mode


def _merge(target: Approved, draft: Draft, decision: Decision) -> None:
    """The rule takes the draft's evidence, its check if it has none, and any new wording."""
    rule = target.rule
    if decision.text and decision.text != rule.text:
        rule = replace(rule, text=clean(decision.text))
    if draft.check and not rule.check and decision.mode != "none":
        rule = replace(rule, check=draft.check, mode=_mode(draft, decision))
    target.rule = rule
    target.drafts.append(draft)


def _overrides(draft: Draft, decision: Decision) -> list[tuple[str, str]]:
    if decision.action == "skip":
        return []
    if decision.action == "reject":
        return [("complement_rejected", f"rejected the draft: {draft.text}")]
    found = []
    if decision.action == "accept" and decision.text and key(decision.text) != key(draft.text):
        found.append(("artifact_rewritten", f"reworded the draft: {draft.text} -> {decision.text}"))
    if decision.document not in ("", draft.document) or decision.personal not in (None, draft.personal):
        found.append(("default_overridden", f"chose another document than {Path(draft.document).name}"))
    if draft.check and decision.mode not in (None, draft.mode):
        found.append(("default_overridden", f"chose the mode {decision.mode}, not {draft.mode}"))
    return found
