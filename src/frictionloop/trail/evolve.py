"""Proposals for a tool's author, from the friction that the tool logged. Nothing here changes the tool."""

import time
from collections import Counter, defaultdict

from msgspec import Struct

from frictionloop.kernel.redaction import redact
from frictionloop.model import Confidence, stable_id
from frictionloop.phrasing import DAY, counted, iso
from frictionloop.store import Store
from frictionloop.trail import friction, runs
from frictionloop.trail.logs import OWN_NAME, RUNS, Logs, Record, text_of, time_of
from frictionloop.trail.markdown import code, plain, section
from frictionloop.trail.triggers import WEIGHTS

# For each type: where the change belongs, and the change.
_CHANGES = {
    "complement_rejected": ("skill", "Stop making this offer, or make it only when it is asked for."),
    "default_overridden": ("config", "Make what people choose the default, or remember their last choice."),
    "sequence_revised": ("skill", "Put the steps in the order that people use, and let them skip the rest."),
    "artifact_rewritten": ("skill", "Change the template so that the first draft is closer to what people keep."),
    "repeat_question": ("skill", "Answer this question before it is asked, at the step that raises it."),
    "rephrase_requested": ("skill", "Say this in plainer words, with an example."),
    "command_abandoned": ("skill", "Find the step where people leave, and shorten it or let them resume."),
}
_SHOWN = 5


class Sighting(Struct):
    id: str
    time: str
    confidence: Confidence
    symptom: str


class Pattern(Struct):
    """One type of friction in one command."""

    id: str
    tool: str
    command: str
    type: str
    complement: str
    runs: int  # in which it was seen
    out_of: int  # runs of the command that were logged
    weight: float
    confidence: Confidence | None  # None: seen too little to act on
    area: str
    change: str
    evidence: list[Sighting]


def patterns(store: Store, logs: Logs, tool: str | None = None, days: int = 30) -> list[Pattern]:
    """Heaviest first."""
    since = time.time() - days * DAY
    groups: dict[tuple[str, str, str, str], list[Record]] = defaultdict(list)
    for entry in friction.believed(store, logs, since):
        if tool in (None, _command_of(entry)[0]):
            groups[*_command_of(entry), entry["friction_type"], text_of(entry, "complement_involved")].append(entry)
    totals = Counter(map(_command_of, runs.latest(logs.every_tool(RUNS, since))))
    found = [_pattern(key, entries, totals[key[:2]]) for key, entries in groups.items()]
    return sorted(found, key=lambda pattern: (-pattern.weight, pattern.tool, pattern.command))


def proposals_page(found: list[Pattern], days: int) -> str:
    proposed = [pattern for pattern in found if pattern.confidence]
    return "\n".join(
        [
            f"# Proposed changes\n\nFrom {counted(days, 'day')} of logged friction. None has been applied.",
            "To stop counting an entry: `fl evolve --false-positive ID`.\n",
            section("Observed patterns", [_observed(pattern) for pattern in proposed], "Nothing has recurred."),
            section("Skill edits", [_proposal(each) for each in proposed if each.area == "skill"], "None."),
            section("Config changes", [_proposal(each) for each in proposed if each.area == "config"], "None."),
            section("Deferred", [_observed(pattern) for pattern in found if not pattern.confidence], "None."),
        ]
    )


def _command_of(record: Record) -> tuple[str, str]:
    return text_of(record, "plugin") or OWN_NAME, text_of(record, "command") or "unknown"


def _pattern(key: tuple[str, str, str, str], entries: list[Record], total: int) -> Pattern:
    # A run that logs the same thing five times has still seen it once.
    by_run: dict[str, float] = defaultdict(float)
    for entry in entries:
        run = text_of(entry, "sessionUUID")
        by_run[run] = max(by_run[run], WEIGHTS[entry["confidence"]])
    weight = round(sum(by_run.values()), 1)
    evidence = [
        Sighting(friction.id_of(entry), iso(time_of(entry)), entry["confidence"], redact(text_of(entry, "symptom")))
        for entry in reversed(entries)
    ]
    confidence = _confidence(len(by_run), weight)
    return Pattern(stable_id(*key), *key, len(by_run), total, weight, confidence, *_CHANGES[key[2]], evidence)


def _confidence(sightings: int, weight: float) -> Confidence | None:
    """One sighting is noise. Three earn high confidence, unless they were weak ones."""
    if sightings < 2:
        return None
    if sightings >= 3 and weight >= 1.8:
        return "high"
    return "medium" if weight >= 1.2 else "low"


def _title(pattern: Pattern) -> str:
    complement = f" ({plain(pattern.complement)})" if pattern.complement else ""
    return f"{code(f'{pattern.tool} {pattern.command}')}: {pattern.type.replace('_', ' ')}{complement}"


def _observed(pattern: Pattern) -> str:
    share = (
        f"{pattern.runs} of {pattern.out_of} runs" if pattern.out_of > pattern.runs else counted(pattern.runs, "run")
    )
    lines = [f"- {_title(pattern)} in {share}, weight {pattern.weight}"]
    lines += [f"  - `{each.id[:8]}` {each.time[:10]} {plain(each.symptom)}" for each in pattern.evidence[:_SHOWN]]
    return "\n".join(lines)


def _proposal(pattern: Pattern) -> str:
    return f"- [ ] {_title(pattern)}. {pattern.change} Confidence: {pattern.confidence}."
