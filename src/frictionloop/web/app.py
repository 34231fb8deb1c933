"""The Flask application: its pages, the frame around them, and the one place where failures become messages."""

import sqlite3
from typing import Any

from flask import Flask, Response, g, render_template, request
from werkzeug.exceptions import HTTPException

from frictionloop.errors import FrictionError
from frictionloop.projects import known_projects
from frictionloop.store import events
from frictionloop.web import formats
from frictionloop.web.pages import PAGES
from frictionloop.web.state import ALL_PROJECTS, Notice, State, scope, state, store


def create_app(shared: State) -> Flask:
    """It must be served behind a `Gate`."""
    app = Flask(__name__)
    app.extensions["frictionloop"] = shared
    app.config["MAX_CONTENT_LENGTH"] = 64 * 1024
    formats.install(app.jinja_env)
    app.jinja_env.globals.update(frame=_frame, scope=scope, ALL_PROJECTS=ALL_PROJECTS)
    for page in PAGES:
        app.register_blueprint(page)
    app.url_defaults(_keep_scope)
    app.after_request(_keep_off_disk)
    app.teardown_request(_close_store)
    for failure in (FrictionError, OSError, sqlite3.DatabaseError, HTTPException):
        app.register_error_handler(failure, _explain)
    return app


def _frame() -> dict[str, Any]:
    shared = state()
    notices, shared.notices = shared.notices, []
    try:
        projects, pending = known_projects(store()), events.pending_count(store(), scope())
    except (FrictionError, sqlite3.DatabaseError):  # the doctor's page must open when the store does not
        projects, pending = [], 0
    return {"demo": shared.demo, "notices": notices, "projects": formats.named(projects), "pending": pending}


def _keep_scope(endpoint: str, values: dict[str, Any]) -> None:
    if endpoint != "static" and "project" in request.args:
        values.setdefault("project", request.args["project"])


def _keep_off_disk(response: Response) -> Response:
    """A forgotten quote must not live on in the browser's cache."""
    response.headers["Cache-Control"] = "max-age=86400" if request.endpoint == "static" else "no-store"
    return response


def _close_store(_: BaseException | None) -> None:
    if opened := g.pop("store", None):
        opened.close()


def _explain(error: Exception) -> Response:
    status, message = 422, str(error)
    if isinstance(error, HTTPException):
        status, message = error.code or 500, error.description or error.name
    elif isinstance(error, sqlite3.DatabaseError):
        status, message = 500, f"The store could not be used ({error}). The Doctor page says what to do."
    if "HX-Request" not in request.headers:
        return Response(render_template("error.html", message=message), status)
    if request.method == "GET":
        return Response(render_template("_problem.html", message=message), status)
    # A change that failed leaves its form as the person typed it.
    elsewhere = {"HX-Retarget": "#notices", "HX-Reswap": "innerHTML"}
    return Response(render_template("_notices.html", notices=[Notice(message, "bad")]), status, elsewhere)
