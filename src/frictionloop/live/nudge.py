"""Offering to keep a correction, and taking the person's `fl:y`, `fl:n` or `fl:i`."""

import time

from frictionloop.kernel import hook_files
from frictionloop.kernel.typed_text import LIMIT, typed_text
from frictionloop.live.hook import Hook

TYPE_CHECKING = False
if TYPE_CHECKING:
    from frictionloop.kernel.scoring import Judgement
    from frictionloop.model import Verdict

REMEMBER = "remember:"
_NUDGE = "frictionloop: remember this correction? Send fl:y (yes), fl:n (not a correction) or fl:i (ignore)."
_OUTCOMES = {"yes": "saved for this project", "no": "dropped, as no correction", "ignore": "ignored"}
_RECEIPT_SECONDS = 3


def notice_correction(hook: Hook, judgement: "Judgement") -> None:
    """Most corrections are left to the scan, which sees what they answered. These are the ones that cannot wait."""
    call, memory = hook.call, hook.memory
    remembered = call.text[: len(REMEMBER)].lower() == REMEMBER
    durable = judgement.durable >= hook.facts["nudge"][0]
    if not durable and call.transcript and hook_files.stamp(call.transcript)[1]:
        return
    # A turn's id is not enough: a message sent in mid-turn shares it.
    name = hook_files.key(f"{call.session} {call.turn or hook.now} {call.text[:LIMIT]}")
    quote = call.text if len(call.text) <= LIMIT else typed_text(call.text, keep_quoted=True)
    hook.hand_over(
        "correction",
        id=name,
        turn=call.turn,
        transcript=call.transcript,
        folder=call.folder,
        quote=quote.encode("utf-8", "replace").decode(),  # half an emoji cannot be stored
        judged=[judgement.kind, judgement.confidence, judgement.score, judgement.durable, judgement.level],
        verdict="yes" if remembered else None,
    )
    if remembered:
        hook.changes_recall = True
        if hook.may_speak:
            hook.answer.tell_person("frictionloop: noted. Later conversations will be reminded of it.")
    elif durable:
        shown = call.event == "prompt" and hook.may_speak and _take_turn(hook)
        if shown:
            hook.answer.tell_person(_NUDGE)
        if shown or "open" not in memory:
            memory["open"] = (name, shown)


def take_verdict(hook: Hook, verdict: "Verdict") -> None:
    """`call.text` is what followed it."""
    if "open" in hook.memory:
        name, _ = hook.memory.pop("open")
        quote = _record(hook, name, verdict)
        outcome = f'{_OUTCOMES[verdict]}: "{quote}"' if quote else "your answer is noted, and will be stored shortly."
    else:
        outcome = "nothing in this conversation is waiting for an answer. `fl pending` lists older corrections."
    if hook.call.text:
        hook.answer.tell_person(f"frictionloop: {outcome}")
        hook.answer.tell_model(
            "The `fl:` word that starts this message was for frictionloop, a local tool. Disregard it."
        )
    else:
        hook.answer.stop = f"frictionloop: {outcome}"


def receipt_path(name: str) -> str:
    """Where the worker leaves the stored, redacted words once a verdict on them is in force."""
    return hook_files.live_path(f"receipts/{name}")


def _record(hook: Hook, name: str, verdict: str) -> str:
    from frictionloop.live import handoff, spool

    spool.add([hook.envelope("verdict", {"id": name, "verdict": verdict, "folder": hook.call.folder})])
    handoff.send([])
    deadline = time.monotonic() + _RECEIPT_SECONDS
    while (quote := hook_files.load(receipt_path(name))) is None and time.monotonic() < deadline:
        time.sleep(0.01)
    hook_files.discard(receipt_path(name))
    hook.changes_recall = hook.wakes_worker = quote is None
    return quote or ""


def _take_turn(hook: Hook) -> bool:
    """Whether the limits, which all conversations share, allow a nudge now. If so, it is counted."""
    _, cooldown, per_day = hook.facts["nudge"]
    path = hook_files.live_path("nudges")

    def allowed() -> "list[float] | None":
        shown = [moment for moment in hook_files.load(path) or () if abs(hook.now - moment) < 86_400]
        return shown if len(shown) < per_day and all(abs(hook.now - moment) >= cooldown for moment in shown) else None

    if allowed() is None:
        return False
    from frictionloop.kernel import locks

    lock = locks.acquire("nudges")
    try:
        if lock is None or (shown := allowed()) is None:
            return False
        hook_files.save(path, [*shown, hook.now])
        return True
    finally:
        locks.release(lock)
