"""What the hook says and records when a call does concern some checks."""

from frictionloop.checks.worktree import Disk, Worktree
from frictionloop.kernel.check_engine import Firing, Judge

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from frictionloop.live.hook import Hook

    Rule = dict[str, Any]  # as guard_worker compiles it

# How often a turn is sent back to work. Hosts do not all say that they are retrying, so the count is our own.
_TRIES = {"blocked": 2, "warned": 1}
_MOST_SHOWN = 5


def judge(hook: "Hook", rules: "list[Rule]") -> None:
    call = hook.call
    if hook.away:  # personal rules have been applied with the other repository's
        rules = [rule for rule in rules if not rule["guard"]["everywhere"]]
    disk = Disk(hook.checkout, hook.notes)
    by_id = {rule["guard"]["id"]: rule for rule in rules}
    engine = Judge([rule["guard"] for rule in rules], disk.locate, call.cwd or call.folder, hook.away)
    if call.tool:
        engine.changes(call.tool.changes)
        if call.tool.kind == "shell":
            engine.shell(call.tool.command)
    if call.event == "after_tool":
        for guard, proven in engine.proofs():
            assert isinstance(proven, Worktree)
            proven.prove(guard)
        return
    if any(rule["guard"]["on"] == "finish" for rule in rules):
        for committing in engine.commits:
            assert isinstance(committing, Worktree)
            hook.memory.setdefault(f"began {committing.root}", committing.head())
    verdicts = [(firing, _outcome(hook, by_id[firing.guard["id"]])) for firing in engine.firings]
    if call.event == "finish" and (place := disk.locate(hook.checkout)):
        work = place[0]
        changed = work.changed_since(hook.memory.get(f"began {work.root}"))
        # A conversation that has only talked and read is not finishing the work that it found lying there.
        if any(work.modified(path) >= hook.memory["first started"] for path in changed):
            engine.moment(work, "finish", changed)
        verdicts = _hold_back(hook, work, engine.firings, by_id)
    _answer(hook, verdicts, by_id)


def _outcome(hook: "Hook", rule: "Rule") -> str:
    if rule["mode"] == "watch":
        return "watched"
    if hook.now < rule["paused_until"]:
        return "overridden"
    return "blocked" if rule["mode"] == "block" else "warned"


def _hold_back(
    hook: "Hook", work: Worktree, firings: list[Firing], rules: "dict[str, Rule]"
) -> list[tuple[Firing, str]]:
    """Once a check has given up, it stays quiet until a later turn has changed the files."""
    before, now = hook.memory.get("finish tries", {}), {}
    verdicts = []
    for firing in firings:
        rule_id = firing.guard["id"]
        tries, turn, state = before.get(rule_id, (0, "", ""))
        current = work.state(firing.guard)
        if state and (state == current or (turn and turn == hook.call.turn)):
            now[rule_id] = before[rule_id]
            continue
        outcome = _outcome(hook, rules[rule_id])
        if tries < _TRIES.get(outcome, 0):
            now[rule_id] = (tries + 1, "", "")
        else:
            now[rule_id] = (0, hook.call.turn, current)
            outcome = "unmet" if outcome in _TRIES else outcome
        verdicts.append((firing, outcome))
    if now != before:
        hook.memory["finish tries"] = now
    return verdicts


def _answer(hook: "Hook", verdicts: list[tuple[Firing, str]], rules: "dict[str, Rule]") -> None:
    call, answer = hook.call, hook.answer
    # A call that is refused never runs, so the other rules that it would have broken were not broken.
    refused = call.tool and [verdict for verdict in verdicts if verdict[1] == "blocked"]
    stops = []
    for number, (firing, outcome) in enumerate(refused or verdicts):
        rule_id = firing.guard["id"]
        hook.record("guard", rule=rule_id, outcome=outcome, call=call.tool.id if call.tool else "")
        text, remedy = rules[rule_id]["text"], rules[rule_id]["remedy"]
        subject = f"`{firing.subject[:200]}`" if call.tool else "Finishing now"
        breach = f"{subject} breaks frictionloop rule {rule_id}: {text}\n{remedy}"
        if number >= _MOST_SHOWN:
            continue
        if outcome == "blocked" or (outcome == "warned" and not call.tool):
            stops.append(breach)
        elif outcome == "warned":
            answer.tell_model(f"Warning: {breach}")
        elif outcome == "unmet":
            answer.tell_person(f"frictionloop: the turn ended without meeting rule {rule_id}: {text}")
    if refused:
        stops.append(
            "Nothing in this call was run. Do not work around the rule. If it is wrong here, ask the person,"
            f" who can lift it with `fl rule pause {refused[0][0].guard['id']}`."
        )
    if stops:
        answer.stop = "\n\n".join([answer.stop, *stops]).strip()
