"""The body of the pull request: counts by default, quotes only on request, and people's text always as text."""

import json
from collections import Counter
from collections.abc import Iterable

from frictionloop.checks.describe import describe as describe_check
from frictionloop.phrasing import clipped, code_span, counted, iso
from frictionloop.review.decisions import Approved, Outcome
from frictionloop.review.drafts import type_of
from frictionloop.review.promptfoo import Addition

QUOTES_PER_RULE = 3
_ROWS = {"Corrections": "correction", "Clarifications": "clarification", "Denials": "denial", "Mistakes": "mistake"}


def describe(outcome: Outcome, evals: Addition | None, quotes: bool) -> str:
    rules = outcome.approved
    documents = list(dict.fromkeys(rule.document for rule in (*(each.rule for each in rules), *outcome.retired)))
    lines = ["These rules answer friction with coding agents in this project. Edit or delete any line before merging."]
    for document in documents:
        lines += ["", f"## {code_span(document)}", ""]
        lines += [line for each in rules if each.rule.document == document for line in _rule(each, quotes)]
        lines += [f"- Retired to make room: {code_span(r.text)}" for r in outcome.retired if r.document == document]
    types = Counter(
        draft.type if draft.worded_by == "model" else type_of(event)
        for each in rules
        for draft in each.drafts
        for event in draft.evidence
    )
    added = len(evals.cases) if evals and evals.written else 0
    lines += ["", "## Friction Metrics", "", "### Events", ""]
    lines += _table("Type", [*((row, types[type]) for row, type in _ROWS.items()), ("Total", types.total())])
    lines += ["", "### Outcomes", ""]
    passed_over = len(outcome.skipped) + len(outcome.rejected)
    results = {"Docs improved": len(documents), "Eval cases added": added, "Skipped by user": passed_over}
    lines += _table("Outcome", results.items())
    if evals and not added:
        lines += ["", f"## Proposed eval cases, to add to {code_span(evals.name)} by hand", ""]
        lines += [f"- {code_span(json.dumps(case, ensure_ascii=False))}" for case in evals.cases]
    return "\n".join([*lines, "", "Drafted by frictionloop (`fl review --pr`).", ""])


def _rule(approved: Approved, quotes: bool) -> list[str]:
    rule = approved.rule
    evidence = sorted((event for draft in approved.drafts for event in draft.evidence), key=lambda e: -e.time)
    facts = []
    if evidence:
        first, last = (iso(event.time)[:10] for event in (evidence[-1], evidence[0]))
        span = f"on {last}" if first == last else f"from {first} to {last}"
        facts.append(f"{counted(len(evidence), 'event')} in {counted(approved.sessions, 'conversation')}, {span}.")
    if approved.earlier and approved.earlier.text != rule.text:
        facts.append(f"Was: {code_span(approved.earlier.text)}")
    if rule.check:
        tested = next((d.backtest for d in approved.drafts if d.backtest and d.check == rule.check), None)
        facts.append(
            f"Check ({rule.mode}): {code_span(describe_check(rule.check))} {tested.summary if tested else ''}".strip()
        )
    if weakens := next((draft.weakens for draft in approved.drafts if draft.weakens), ""):
        facts.append(f"**Look closely: the draft {weakens}.**")
    if quotes:
        facts += [f"Quote: {code_span(clipped(event.quote, 200))}" for event in evidence[:QUOTES_PER_RULE]]
    return [f"- {code_span(rule.text)}", *(f"  - {fact}" for fact in facts)]


def _table(heading: str, rows: Iterable[tuple[str, int]]) -> list[str]:
    return [f"| {heading} | Count |", "|---|---:|", *(f"| {name} | {count} |" for name, count in rows)]
