"""The findings of `fl doctor`."""

from flask import Blueprint, render_template

from frictionloop.onboard.doctor import examine
from frictionloop.rules.registry import place_for
from frictionloop.web.state import scope, state

page = Blueprint("doctor", __name__, url_prefix="/doctor")


@page.get("")
def show() -> str:
    return render_template("doctor.html")


@page.get("/findings")
def findings() -> str:
    place = place_for(scope() or state().first_project or "")
    return render_template("_findings.html", report=examine(place), place=place)
