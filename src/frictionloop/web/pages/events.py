"""Searching events, and judging the uncertain ones."""

from flask import Blueprint, render_template, request

from frictionloop.errors import UsageError
from frictionloop.model import HISTORY_KINDS, LOGGED_KINDS, Verdict
from frictionloop.store import events
from frictionloop.store.search import STATES, search
from frictionloop.web.state import number, scope, store

page = Blueprint("events", __name__)

_AT_ONCE = 40
_VERDICTS: dict[str, Verdict | None] = {"yes": "yes", "no": "no", "ignore": "ignore", "undo": None}


@page.get("/events")
def show() -> str:
    asked = {name: request.args.get(name, "") for name in ("words", "kind", "state")}
    skip = number("skip")
    found = search(
        store(), scope(), asked["words"], kind=asked["kind"], state=asked["state"], skip=skip, limit=_AT_ONCE + 1
    )
    return render_template(
        "_found.html" if "HX-Request" in request.headers else "events.html",
        events=found[:_AT_ONCE],
        asked=asked,
        next_skip=skip + _AT_ONCE if found[_AT_ONCE:] else None,
        kinds=HISTORY_KINDS + LOGGED_KINDS,
        states=STATES,
    )


@page.get("/pending")
def pending() -> str:
    skip = number("skip")
    return render_template(
        "pending.html", events=search(store(), scope(), state="pending", skip=skip, limit=_AT_ONCE), skip=skip
    )


@page.post("/pending/<id>")
def judge(id: str) -> str:
    if request.form["verdict"] not in _VERDICTS:
        raise UsageError(f"A verdict is one of: {', '.join(_VERDICTS)}.")
    events.set_verdict(store(), [events.find(store(), id).id], _VERDICTS[request.form["verdict"]])
    return render_template("_judged.html", event=events.find(store(), id), left=events.pending_count(store(), scope()))
