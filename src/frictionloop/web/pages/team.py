"""What the last `fl team pull` brought. The view itself never uses the network."""

from flask import Blueprint, render_template

from frictionloop.rules.registry import place_for
from frictionloop.store import team
from frictionloop.team.standing import standing
from frictionloop.web.state import scope, store

page = Blueprint("team", __name__)


@page.get("/team")
def show() -> str:
    projects = [project for project in team.projects(store()) if scope() in (None, project)]
    return render_template("team.html", teams={each: standing(store(), place_for(each)) for each in projects})
