"""Style profiles."""

from flask import Blueprint, Response, render_template, request, url_for

from frictionloop.tone import control
from frictionloop.tone.report import profiles
from frictionloop.web.state import Notice, go_to

page = Blueprint("tone", __name__, url_prefix="/tone")


@page.get("")
def show() -> str:
    return render_template("tone.html", profiles=profiles())


@page.post("/lift")
def lift() -> Response:
    control.lift(request.form["person"], request.form["what"])
    return go_to(url_for(".show"), Notice("Lifted."))


@page.post("/reset")
def reset() -> Response:
    control.reset(request.form["person"])
    return go_to(url_for(".show"), Notice("That profile is forgotten."))
