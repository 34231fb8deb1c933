"""Checking everything that could make frictionloop fail in silence."""

import sqlite3
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from msgspec import Struct

from frictionloop import __version__
from frictionloop.config import config_path, home, load_config
from frictionloop.errors import FrictionError
from frictionloop.hosts.installer import Finding, installers
from frictionloop.kernel.system import capture_is_off, data_home
from frictionloop.live import capture, trouble
from frictionloop.live.guard_worker import snapshot_parts
from frictionloop.onboard.agent_health import Agent
from frictionloop.parallel import meanwhile
from frictionloop.phrasing import counted
from frictionloop.projects import Place
from frictionloop.rules.registry import in_force
from frictionloop.store import Store
from frictionloop.store.database import FILE_NAME

OURSELVES = "frictionloop"


class Report(Struct):
    findings: dict[str, list[Finding]]  # under OURSELVES, then by host

    @property
    def healthy(self) -> bool:
        return not any(each.state == "problem" for findings in self.findings.values() for each in findings)


def examine(place: Place) -> Report:
    last_error = trouble.last_error()  # before the self-tests can add to the log
    own = [Finding("version", "ok", f"{__version__}, on Python {sys.version.split()[0]} ({sys.platform})")]
    own += [_data_folder(), _settings()]
    store, state = _open_store() if own[1].state == "ok" else (None, None)
    try:
        in_use = [*_capture(store, place), *_rules(store, place)] if store else []
        by_host = _agents(place, store)
    except sqlite3.DatabaseError as error:  # it opened, but a later query failed
        state, in_use, by_host = _store_problem(error), [], _agents(place, None)
    finally:
        if store:
            store.close()
    own += [state, *in_use] if state else []
    if not any(Agent(host, place, None).has_hooks() for host in by_host):
        own.append(Finding("hooks", "problem", "no agent has our hooks for this folder", "Run `fl init`."))
    return Report({OURSELVES: [*own, _last_error(last_error)], **by_host})


def _agents(place: Place, store: Store | None) -> dict[str, list[Finding]]:
    agents = (Agent(host, place, store) for host in installers())
    return {agent.host: agent.findings() for agent in agents if agent.is_here()}


def _data_folder() -> Finding:
    try:
        folder = home()
        with tempfile.TemporaryFile(dir=folder, buffering=0) as probe:
            probe.write(bytes(4096))
    except (FrictionError, OSError) as error:
        cause = error.__cause__ if isinstance(error.__cause__, OSError) else error
        remedy = (
            "Make it a folder that you can write in, with free space, or set FRICTIONLOOP_HOME; then run `fl init`."
        )
        detail = f"cannot write in {data_home()} ({getattr(cause, 'strerror', cause)})"
        return Finding("data folder", "problem", detail, remedy)
    return Finding("data folder", "ok", str(folder))


def _settings() -> Finding:
    try:
        load_config()
    except (FrictionError, OSError) as error:
        return Finding("settings", "problem", str(error), "Correct the file. Until then hooks use the defaults.")
    return Finding("settings", "ok", str(config_path()) if config_path().exists() else "the defaults")


def _open_store() -> tuple[Store | None, Finding]:
    store = None
    try:
        store = Store(timeout=3)
        tables = ["sqlite_schema", *store.column("SELECT name FROM sqlite_schema WHERE type = 'table'")]
        checks = [meanwhile(partial(_faults, table)) for table in tables]
        if faults := [fault for check in checks for fault in check()]:
            raise sqlite3.DatabaseError(faults[0])
        with store.transaction():
            count = store.value("SELECT count(*) FROM events")
    except (sqlite3.Error, FrictionError, OSError) as error:
        if store:
            store.close()
        return None, _store_problem(error)
    return store, Finding("store", "ok", counted(count, "event"))


def _faults(table: str) -> list[str]:
    """In a table and its indexes. The schema's check also covers the list of free pages."""
    with Store(timeout=3) as store:
        found = store.column("SELECT * FROM pragma_quick_check(?)", table)
    # Some releases of SQLite report NULLs that are not there, in tables without row ids.
    return [each for each in found if not each.startswith(("ok", "NULL value"))]


def _store_problem(error: Exception) -> Finding:
    path = Path(data_home(), FILE_NAME)
    if "locked" in str(error):
        remedy = "Close the program that has it open. What hooks see meanwhile is kept for later."
    elif type(error) is sqlite3.DatabaseError or str(error).startswith("no such "):
        remedy = f"Move {path}* to another folder, then run `fl scan`, and `fl import` for an export if you have one."
    else:
        remedy = "Check its permissions and the free space, and that frictionloop is up to date."
    return Finding("store", "problem", f"{path}: {error}", remedy)


def _capture(store: Store, place: Place) -> Iterator[Finding]:
    if capture.is_disabled(store, place.project):
        yield Finding("capture", "note", "disabled here", "`fl enable` switches it on again.")
    elif capture_is_off():
        yield Finding("capture", "note", "off for agents started from this shell, by FRICTION_CAPTURE")


def _rules(store: Store, place: Place) -> Iterator[Finding]:
    registry = in_force(store, place)
    guards = snapshot_parts(store, place, registry.rules)
    checked = len(guards.get("guard rules", ()))
    yield Finding("rules loaded", "ok", f"{counted(len(registry.rules), 'rule')}, {checked} with a check")
    for message in [each.message for each in registry.problems] + guards.get("guard", {}).get("problems", []):
        yield Finding("rules loaded", "problem", message, "Correct the file, or remove it.")


def _last_error(entry: str) -> Finding:
    if not entry:
        return Finding("last error", "ok", f"none in {trouble.KEPT_DAYS} days")
    return Finding("last error", "note", entry, f"The details are in {trouble.log_folder()}/{entry.split()[0]}.log.")
