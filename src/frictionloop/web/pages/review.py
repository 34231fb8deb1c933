"""Themes to approved rules, one at a time, each with its diff."""

from pathlib import Path

import msgspec
from flask import Blueprint, Response, render_template, request, url_for

from frictionloop.errors import FrictionError, UsageError
from frictionloop.projects import Place, known_projects
from frictionloop.review import decisions
from frictionloop.review.decisions import Decision
from frictionloop.review.drafts import drafts, undecided, varied
from frictionloop.rules import edits
from frictionloop.rules.instructions import documents
from frictionloop.rules.placement import reach_notes
from frictionloop.rules.registry import place_for
from frictionloop.store import events
from frictionloop.store.themes import stale_projects
from frictionloop.web.state import Notice, go_to, scope, store

page = Blueprint("review", __name__, url_prefix="/review")

_LISTED = 30


@page.get("")
def show() -> str:
    if any(scope() in (None, project) for project in stale_projects(store())):
        return render_template("review.html", themes=None)
    return _with_themes("review.html")


@page.get("/queue")
def queue() -> str:
    return _with_themes("_queue.html")


def _with_themes(template: str) -> str:
    themes = undecided(store(), scope(), limit=_LISTED + 1)
    listed = themes[:_LISTED]
    at = next((at for at, theme in enumerate(listed) if theme.id == request.args.get("theme")), 0)
    return render_template(template, themes=listed, more=len(themes) > _LISTED, at=at, varied=varied)


@page.get("/<id>/draft")
def draft(id: str) -> str:
    place = _place()
    if not (found := drafts(store(), place.project, ids={id})):
        raise FrictionError("This theme has been decided or regrouped meanwhile. Reload the page.")
    names = [found[0].document, *(source.name for source in documents(Path(place.checkout)))]
    return render_template("_draft.html", draft=found[0], documents=list(dict.fromkeys(names)))


@page.post("/<id>/diff")
def diff(id: str) -> str:
    place = _place()
    try:
        plan = decisions.stage(place, decisions.resolve(store(), place, [_approval(id)])).plan
    except FrictionError as error:
        return render_template("_problem.html", message=str(error))
    return render_template("_diff.html", plan=plan)


@page.post("/<id>/accept")
def accept(id: str) -> Response:
    place = _place()
    with edits.turn_to_edit(store()):
        outcome = decisions.apply(store(), Path(place.checkout), [_approval(id)], create="create" in request.form)
    rule = outcome.approved[0].rule
    written = Notice(f"Written to {rule.document}.", link=url_for("rules.one", id=rule.id, of=rule.project))
    return go_to(_next(), written, *(Notice(note, "warn") for note in reach_notes(store(), place, rule.document)))


@page.post("/<id>/reject")
def reject(id: str) -> Response:
    decisions.record(store(), decisions.resolve(store(), _place(), [Decision(id, "reject")]))
    return go_to(_next(), Notice("Rejected. It will not be proposed again.", undo=url_for(".reopen", id=id)))


@page.post("/<id>/reopen")
def reopen(id: str) -> Response:
    events.take_back_rejection(store(), id)
    return go_to(url_for(".show", theme=id))


def _place() -> Place:
    if request.args["of"] not in known_projects(store()):
        raise UsageError("That is not a known project.")
    return place_for(request.args["of"])


def _approval(id: str) -> Decision:
    if not request.form.get("text", "").strip():
        raise UsageError("A rule needs some words.")
    fields = {name: request.form[name] for name in ("text", "document", "mode", "into") if request.form.get(name)}
    try:
        return msgspec.convert({"id": id, "action": "merge" if "into" in fields else "accept", **fields}, Decision)
    except msgspec.ValidationError as error:
        raise UsageError(str(error)) from error


def _next() -> str:
    return url_for(".show", theme=request.args.get("then"))
