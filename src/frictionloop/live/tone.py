"""Tone in the hook. In a chat the whole engine runs; in a coding agent an ordinary prompt costs one quick test."""

from frictionloop.kernel import hook_files
from frictionloop.kernel.system import data_home
from frictionloop.kernel.tone_topics import ASKED, mentions_style
from frictionloop.kernel.typed_text import typed_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from frictionloop.live.hook import Hook
    from frictionloop.tone.profile import Profile
    from frictionloop.tone.settings import Settings


def respond(hook: "Hook") -> None:
    call, compiled = hook.call, hook.part("tone")
    if compiled is None or call.subagent:
        return
    infers = call.chat or compiled["inferInCodingAgents"]
    typed = "" if infers else typed_text(call.text, keep_quoted=True)
    may_ask = bool(typed) and (bool(compiled["phrases"]) or mentions_style(typed))
    if not (infers or may_ask or _may_have_asked()):
        return

    from frictionloop.tone.settings import Settings

    settings = Settings(compiled, call.settings)
    if call.event == "finish":
        _at_reply(hook, settings, infers)
        return
    changed = None
    if call.text:
        changed = _hear(hook, settings) if infers else _grant(hook, settings, typed) if may_ask else None
    if call.event == "prompt" and (profile := changed or _stored(hook)) and (profile.constraints or profile.bans):
        from frictionloop.tone.note import note

        hook.answer.style = note(profile, settings, hook.now, asked_only=not infers)
        hook.answer.style_first = settings.prepend


def _may_have_asked() -> bool:
    """Only what the person asked for applies in a coding agent, and a profile that holds any holds that word."""
    try:
        return ASKED.encode() in hook_files.read(f"{data_home()}/tone/local.profile")
    except OSError:
        return False


def _stored(hook: "Hook") -> "Profile | None":
    from frictionloop.tone import profiles

    return profiles.load(profiles.person_of(hook.call.sender))


def _hear(hook: "Hook", settings: "Settings") -> "Profile":
    from frictionloop.tone import engine, profiles

    call = hook.call
    with profiles.Editing(call.sender, hook.now) as profile:
        exchange = profile.exchange
        if call.reply and call.turn != exchange.turn and (exchange.open or not exchange.heard):
            # The end of the last turn never reached us, but the host has given its reply with this prompt.
            engine.see_reply(profile, call.reply, settings, hook.now, acted=call.acted)
        mid_run = call.event == "message"
        engine.hear(
            profile, call.text, settings, hook.now, turn=call.turn, before=call.reply, mid_run=mid_run, judge=hook.judge
        )
    return profile


def _grant(hook: "Hook", settings: "Settings", typed: str) -> "Profile | None":
    from frictionloop.tone import asking, profiles

    wishes = asking.Wishes(typed, settings)
    if not wishes.any_new() and not (wishes and _stored(hook)):
        return None
    with profiles.Editing(hook.call.sender, hook.now) as profile:
        wishes.grant(profile, settings, hook.now)
    return profile


def _at_reply(hook: "Hook", settings: "Settings", infers: bool) -> None:
    call = hook.call
    if not call.reply or (call.draft and not settings.revise):
        return
    known = _stored(hook)
    if known is None or not (infers or known.active(hook.now, asked_only=True)):
        return
    from frictionloop.tone import engine, profiles

    with profiles.Editing(call.sender, hook.now) as profile:
        if not call.draft:
            # A coding agent's host does not say whether a tool ran, and one nearly always has.
            acted = call.acted or not call.chat
            engine.see_reply(profile, call.reply, settings, hook.now, acted=acted, asked_only=not infers)
        elif not hook.answer.stop:
            hook.answer.stop = engine.review_draft(profile, call.reply, settings, hook.now)
