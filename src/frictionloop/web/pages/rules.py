"""The rules in force, and what became of each."""

from typing import get_args

from flask import Blueprint, Response, abort, render_template, request, url_for

from frictionloop.checks import control
from frictionloop.errors import UsageError
from frictionloop.model import Mode, Rule, stable_id
from frictionloop.rules import edits, registry
from frictionloop.store import checks, events
from frictionloop.store import rules as stored_rules
from frictionloop.web.charts import ratio_position
from frictionloop.web.state import Notice, go_to, number, scope, state, store

page = Blueprint("rules", __name__, url_prefix="/rules")
page.add_app_template_filter(ratio_position)

_LATEST = 12


@page.get("")
def show() -> str:
    rules = _listed(scope())
    projects = list(dict.fromkeys(rule.project for rule in rules))
    return render_template("rules.html", rules=rules, effects=None, projects=projects)


@page.get("/effects")
def with_effects() -> str:
    rules = _listed(scope())
    return render_template("_rules.html", rules=rules, effects=state().measured.effects(store(), rules))


@page.get("/rows")
def rows_of_project() -> str:
    project = request.args.get("of", "")
    if project and project not in stored_rules.projects(store()):
        abort(404, "That project has no rules.")
    rules = [rule for rule in _listed(project or scope()) if rule.project == project]
    effects = state().measured.effects(store(), rules)
    return render_template("_rule_rows.html", rules=rules, effects=effects, in_place=True)


@page.app_template_filter()
def row_id(rule: Rule) -> str:
    return f"rule-{stable_id(rule.project, rule.id)}"


@page.get("/one/<id>")
def one(id: str) -> str:
    rule = _rule(id)
    return render_template(
        "rule.html",
        rule=rule,
        evidence=events.select(store(), "rule_id = ? AND ? IN ('', project)", rule.id, rule.project, limit=_LATEST),
        firings=checks.firings(store(), rule)[::-1][:_LATEST],
        paused_until=control.paused_until(store(), rule),
    )


@page.get("/one/<id>/effect")
def its_effect(id: str) -> str:
    rule = _rule(id)
    return render_template("_effect.html", rule=rule, effect=state().measured.effects(store(), [rule])[0])


@page.post("/one/<id>/mode")
def set_mode(id: str) -> Response:
    mode = next((each for each in get_args(Mode) if each == request.form["mode"]), None)
    if mode is None:
        raise UsageError("A mode is watch, warn or block.")
    rule = control.set_mode(store(), _rule(id), mode)
    return go_to(_address(rule), Notice(f"Its mode is now {mode}."))


@page.post("/one/<id>/pause")
def pause(id: str) -> Response:
    rule = _rule(id)
    control.pause(store(), rule, number("seconds"))
    return go_to(_address(rule))


@page.get("/one/<id>/retirement")
def retirement(id: str) -> str:
    rule = _rule(id)
    return render_template("_retirement.html", rule=rule, plan=edits.plan_retirement(rule))


@page.post("/one/<id>/retirement")
def retire(id: str) -> Response:
    with edits.turn_to_edit(store()):
        rule = _rule(id)
        edits.apply(store(), edits.plan_retirement(rule))
    return go_to(url_for(".show"), Notice(f"Taken out of {rule.document}. Its record stays.", link=_address(rule)))


def _listed(project: str | None) -> list[Rule]:
    """Retired ones or those in force; the newest first."""
    wanted = "retired" in request.args
    rules = [rule for rule in registry.listed(store(), project, retired=wanted) if bool(rule.retired) == wanted]
    return sorted(rules, key=lambda rule: (rule.origin == "hand-written", -rule.adopted))


def _rule(id: str) -> Rule:
    project = request.args.get("of", "")
    # Only stored rules have pages, so no address can make us read a folder of its choosing.
    if not stored_rules.exists(store(), project, id):
        abort(404, "There is no such rule.")
    rules = registry.listed(store(), project or scope(), retired=True)
    found = next((rule for rule in rules if (rule.project, rule.id) == (project, id)), None)
    return found or abort(404, "This rule is not on the branch that is checked out.")


def _address(rule: Rule) -> str:
    return url_for(".one", id=rule.id, of=rule.project)
