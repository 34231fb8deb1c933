"""What happens as a conversation starts, hears from the person and ends."""

from frictionloop.hosts import OWN_TEXT_MARK
from frictionloop.kernel import hook_files
from frictionloop.kernel.system import data_home, environment
from frictionloop.kernel.verdicts import split_verdict
from frictionloop.live.hook import Hook

_DAY = 86_400
_SOON_SECONDS = 3600


def respond(hook: Hook) -> None:
    call = hook.call
    if call.event in ("prompt", "message"):
        _hear(hook)
    elif not call.owner:
        return
    elif call.event == "subagent":
        _recall(hook)
    else:
        if call.event == "start":
            hook.memory["awaits first message"] = call.source == "new"
            _recall(hook)
            _remind(hook)
            _repeat_wrap(hook)
        elif call.event == "end":
            _suggest_wrap(hook)
        hook.record("scan", transcript=call.transcript, folder=call.folder)
        hook.wakes_worker = True


def _hear(hook: Hook) -> None:
    call = hook.call
    if call.text.startswith(OWN_TEXT_MARK):
        call.text = ""
    if call.owner and (said := split_verdict(call.text))[0]:
        from frictionloop.live.nudge import take_verdict

        call.text = said[1]
        take_verdict(hook, said[0])
    if hook.answer.stop or not call.text:
        return
    # A first message sets a task far more often than it corrects, and the scan will judge it so.
    is_first = call.owner and hook.memory.pop("awaits first message", False)
    judgement = hook.judge(call.text, prev_assistant=call.reply, n=0 if is_first else 1)
    if not call.owner:
        return
    if not hook.memory.get("open", ("", True))[1]:
        del hook.memory["open"]  # a nudge that was never shown can only be answered straight away
    if judgement.friction:
        from frictionloop.live.nudge import notice_correction

        notice_correction(hook, judgement)
    if call.event == "prompt" and hook.has_part("recall"):
        _recall(hook)


def _recall(hook: Hook) -> None:
    from frictionloop.live import recall

    {"start": recall.at_start, "prompt": recall.at_prompt, "subagent": recall.for_subagent}[hook.call.event](hook)


def _remind(hook: Hook) -> None:
    waiting = hook.part("reminder")
    if not waiting or hook.call.source == "compact" or not hook.may_speak:
        return
    conversations, has_digest = waiting
    threshold = environment("FRICTION_SESSION_THRESHOLD").strip()
    news = []
    if conversations >= max(int(threshold) if threshold.isdecimal() else 3, 1):
        count = "1 conversation here has" if conversations == 1 else f"{conversations} conversations here have"
        news.append(f"{count} friction to review: run `fl review` or /update-context-docs.")
    if has_digest:
        news.append("Your weekly digest is ready: `fl digest open`, then `fl ack`.")
    notes = hook.notes("reminder")
    if news and abs(hook.now - notes.get("shown", 0)) >= _DAY:
        notes["shown"] = hook.now
        hook.answer.tell_person(f"frictionloop: {' '.join(news)} To opt out: `fl disable` or FRICTION_CAPTURE=0.")


def _suggest_wrap(hook: Hook) -> None:
    if hook.may_speak and hook_files.stamp(f"{data_home()}/wraps.jsonl") != (0, 0):
        from frictionloop.trail.reminder import wrap_reminder

        if suggestion := wrap_reminder(hook.call.folder, hook.call.session):
            hook.answer.tell_person(f"frictionloop: {suggestion}")
            hook.notes(f"wrap {hook.checkout}")["left"] = (hook.now, suggestion)


def _repeat_wrap(hook: Hook) -> None:
    """Hosts seldom show what is said as they close, so it is said again if the person comes back soon."""
    ended, suggestion = hook.notes(f"wrap {hook.checkout}").pop("left", (0, ""))
    if hook.may_speak and hook.now - ended < _SOON_SECONDS:
        hook.answer.tell_person(f"frictionloop: your last conversation here left {suggestion}")
