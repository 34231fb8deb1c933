"""The end of a review: the diff, the last question, then the edit or the pull request."""

from dataclasses import dataclass
from typing import Any

from frictionloop.cli.output import agree, has_terminal, print_json, say, show_diff
from frictionloop.cli.pull_request import show_pull_request
from frictionloop.cli.review.keys import pick
from frictionloop.cli.review.session import reworded
from frictionloop.errors import FrictionError
from frictionloop.phrasing import counted
from frictionloop.projects import Place
from frictionloop.review import decisions, publish
from frictionloop.review.decisions import Decision, Outcome, Staged
from frictionloop.review.forge import PullRequest
from frictionloop.rules import registry
from frictionloop.rules.caps import DocumentFull, Suggestion
from frictionloop.rules.placement import reach_notes
from frictionloop.store import Store


class _Stopped(Exception):
    """The person said no to the diff, or only wanted to see it."""


@dataclass
class Finish:
    pr: bool
    quotes: bool
    yes: bool
    create: bool
    dry_run: bool
    as_json: bool
    unattended: bool = False
    _diff: str = ""

    def run(self, store: Store, place: Place, chosen: list[Decision]) -> None:
        while True:
            outcome = decisions.resolve(store, place, chosen)
            try:
                request = self._carry_out(store, place, outcome)
            except DocumentFull as full:
                chosen = self._make_room(store, place, chosen, full)
            except _Stopped:
                self.nothing("Nothing was written.")
                return
            except FrictionError as error:
                # A push can fail after many decisions, and those are worth more than the pull request.
                if self.yes or not self.pr:
                    raise
                say((str(error), "warn"))
                if not agree("Write the rules into this checkout instead?", False):
                    raise FrictionError("Nothing was written.") from error
                self.pr = False
            else:
                self._report(store, place, outcome, request)
                return

    def nothing(self, message: str) -> None:
        if self.as_json:
            print_json(self._as_data(Outcome(""), None))
        else:
            say(message)

    def _carry_out(self, store: Store, place: Place, outcome: Outcome) -> PullRequest | None:
        shared = outcome.part(personal=False)
        if self.pr and (shared.retired or any(each.rule != each.earlier for each in shared.approved)):
            return publish.publish(
                store, place, outcome, confirm=self._confirm, quotes=self.quotes, unattended=self.unattended
            )
        staged = decisions.stage(place, outcome)
        self._confirm([staged], question="Write this?")
        decisions.carry_out(store, outcome, staged)
        return None

    def _confirm(self, staged: list[Staged], question: str = "Push this and open the pull request?") -> None:
        self._diff = "".join(each.plan.diff() for each in staged)
        if self._diff and not self.as_json:
            say()
            show_diff("".join(each.plan.diff(rule_files=self.dry_run) for each in staged))
            if records := sum(change.is_rule_file for each in staged for change in each.plan.changes):
                say((f"With {counted(records, 'file')} in .frictionloop/rules/ for ids and checks.", "dim"))
            say()
        if self.dry_run:
            raise _Stopped
        if new := ", ".join(name for each in staged for name in each.plan.creates):
            if self.yes and not self.create:
                raise FrictionError(f"{new} does not exist. Agree to create it with --create.")
            question = f"This creates {new}. {question}"
        if self._diff and not agree(question, self.yes, default=True):
            raise _Stopped

    def _make_room(self, store: Store, place: Place, chosen: list[Decision], full: DocumentFull) -> list[Decision]:
        ids = {rule.text: rule.id for rule in registry.in_force(store, place).rules}
        touched = {id for decision in chosen for id in (decision.id, decision.into)}
        ways = [way for way in full.suggestions if all(text in ids and ids[text] not in touched for text in way.texts)]
        if self.yes or not has_terminal():
            hints = [f"  {_describe(way)} (rule {', '.join(ids[text] for text in way.texts)})" for way in ways]
            raise FrictionError("\n".join([f"{full} Merge or retire a rule, or raise [rules] max_lines.", *hints]))
        say((str(full), "warn"))
        number = pick("Make room", [*map(_describe, ways), "Leave the last accepted draft for later"])
        if number is None:
            raise FrictionError("Nothing was written.")
        if number == len(ways):
            last = next((decision for decision in reversed(chosen) if decision.action == "accept"), None)
            left = [each for each in chosen if last and last.id in (each.id, each.into)]
            return [Decision(each.id, "skip") if each in left else each for each in chosen]
        first, *others = ways[number].texts
        kept = Decision(ids[first], "reword", reworded(first)) if others else Decision(ids[first], "retire")
        return [*chosen, kept, *(Decision(ids[text], "retire") for text in others)]

    def _report(self, store: Store, place: Place, outcome: Outcome, request: PullRequest | None) -> None:
        if self.as_json:
            print_json(self._as_data(outcome, request))
            return
        if request:
            show_pull_request(request)
        counts = {
            "added": sum(not each.earlier for each in outcome.approved),
            "strengthened": sum(bool(each.earlier) for each in outcome.approved),
            "retired": len(outcome.retired),
            "rejected": len(outcome.rejected),
            "left for later": len(outcome.skipped),
        }
        say((", ".join(f"{count} {what}" for what, count in counts.items() if count) or "No change", "bold"), ".")
        for document in dict.fromkeys(each.rule.document for each in outcome.approved):
            for note in reach_notes(store, place, document):
                say((note, "warn"))
        if outcome.part(personal=False).approved and not request:
            say("Commit the changes to share them. `fl rule list` shows how each rule is doing.")

    def _as_data(self, outcome: Outcome, request: PullRequest | None) -> dict[str, Any]:
        return {
            "diff": self._diff,
            "rules": [each.rule for each in outcome.approved],
            "retired": [rule.id for rule in outcome.retired],
            "rejected": [draft.id for draft in outcome.rejected],
            "skipped": [draft.id for draft in outcome.skipped],
            "pull_request": request,
        }


def _describe(way: Suggestion) -> str:
    return f"{way.action.capitalize()} ({way.why.rstrip('.')}): " + " + ".join(way.texts)
