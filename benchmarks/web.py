"""Server time of each page of the web view on a large store, and of each panel that a page loads after it shows.

python -m benchmarks.web [--events 100000]
"""

import html
import re
import statistics
import time
from pathlib import Path

import click
from flask.testing import FlaskClient

from benchmarks import large_store
from benchmarks.timing import throwaway_home
from frictionloop import themes
from frictionloop.store import Store
from frictionloop.web.app import create_app
from frictionloop.web.state import State

TARGET = 0.2
PAGES = (
    *("/", "/?days=0&by=model", "/review", "/pending", "/events", "/events?words=nowhere"),
    *("/rules", "/team", "/tone", "/doctor"),
)


@click.command()
@click.option("--events", default=100_000, show_default=True)
@click.option("--runs", default=5, show_default=True)
def main(events: int, runs: int) -> None:
    with throwaway_home() as home:
        report(large_store.build(home, events)[0], runs)


def report(largest: Path, runs: int) -> None:
    with Store() as store:
        stumble = next(each for each in themes.top(store, str(largest), limit=20) if each.signature)
    print(f"{'':<44}{'first':>10}{'median':>10}{'of target':>11}")
    for title, project in (("The largest project", str(largest)), ("All projects", None)):
        print(title)
        client = create_app(State(project)).test_client()
        a_rule = html.unescape(re.search(r'href="(/rules/one/.*?)"', client.get("/rules").text)[1])
        for page in (a_rule, *PAGES):
            text = _measure(client, "  ", page, runs)
            for panel in re.findall(r'hx-get="([^"]*)" hx-trigger="load"', text) if "days" not in page else ():
                _measure(client, "    panel ", html.unescape(panel), runs)
        _measure(client, "  panel with a backtest ", f"/review/{stumble.id}/draft?of={largest}", runs)


def _measure(client: FlaskClient, label: str, address: str, runs: int) -> str:
    seconds = []
    for _ in range(runs):
        started = time.perf_counter()
        response = client.get(address)
        seconds.append(time.perf_counter() - started)
        if response.status_code != 200:
            raise click.ClickException(f"{address} gave {response.status}")
    name, median = label + re.sub(r"[0-9a-f]{8,}", "ID", address.partition("?of=")[0]), statistics.median(seconds)
    missed = "  MISSED" if median > TARGET else "  MISSED at first" if seconds[0] > TARGET else ""
    print(f"{name:<44}{seconds[0] * 1000:7.0f} ms{median * 1000:7.0f} ms{median / TARGET:10.2f}x{missed}", flush=True)
    return response.text


if __name__ == "__main__":
    main()
