"""Friction over time, and what recurs."""

from flask import Blueprint, Response, render_template, request, url_for

from frictionloop import trend
from frictionloop.live.worker import settle
from frictionloop.phrasing import counted
from frictionloop.review.drafts import undecided
from frictionloop.scan import scan
from frictionloop.web import charts
from frictionloop.web.state import Notice, go_to, number, scope, store

page = Blueprint("overview", __name__)

_USUAL_DAYS = 90
_LINES = 5


@page.get("/")
def show() -> str:
    days = number("days", _USUAL_DAYS)
    found = trend.over_time(store(), scope(), days)
    if not found.starts and "days" not in request.args:
        days, found = 0, trend.over_time(store(), scope(), None)
    by = next((facet for facet in trend.FACETS if facet == request.args.get("by")), None)
    chart = charts.chart(found, found.by[by][:_LINES] if by else [found.overall]) if found.starts else None
    return render_template("overview.html", trend=found, chart=chart, days=days, by=by)


@page.get("/recurring")
def recurring() -> str:
    return render_template("_recurring.html", themes=undecided(store(), scope(), limit=5))


@page.post("/scan")
def read_history() -> Response:
    settle()
    report = scan(store())
    conversations = counted(sum(report.conversations.values()), "conversation")
    done = Notice(f"{counted(report.new_events, 'new event')}; {conversations} in all.")
    if not report.files:
        done = Notice(f"No transcripts found. Looked in {', '.join(report.looked_in)}.", "warn")
    return go_to(url_for(".show"), done)
