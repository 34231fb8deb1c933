"""vibe-wrap's friction log, runs, breadcrumbs and choice of decision log."""

from pathlib import Path

from frictionloop.config import load_config, save_setting
from frictionloop.errors import FrictionError
from frictionloop.importers.loading import MALFORMED, Report, store_events
from frictionloop.store import Store, exclusions
from frictionloop.trail import decisions, friction, logs
from frictionloop.trail.logs import BREADCRUMBS, FRICTION, RUNS, Record, time_of, vibe_wrap_folder
from frictionloop.trail.plant import file_of

_CONFIG = "config.json"


def sources(checkouts: list[Path]) -> list[Path]:
    patterns = (FRICTION, RUNS, BREADCRUMBS, _CONFIG)
    return [path for pattern in patterns for path in sorted(vibe_wrap_folder().glob(pattern))]


def take(store: Store, source: Path, report: Report) -> None:
    if source.name == _CONFIG:
        _take_setting(source, report)
        return
    parsed, broken = logs.parse(source.read_bytes())
    records = [record for record in parsed if time_of(record)]
    report.skip(f"{MALFORMED}, in {source}", broken + len(parsed) - len(records))
    allowed = friction.not_excluded(store, records, exclusions.load(store))
    if source.match(BREADCRUMBS):
        report.count("breadcrumb", logs.merge(file_of(source.stem), allowed), len(records))
    elif source.match(RUNS):
        report.count("run record", logs.merge(f"sessions/{source.name}", allowed), len(records))
    else:
        entries = list(filter(_is_valid, records))
        report.skip(f"{MALFORMED}, in {source}", len(records) - len(entries))
        store_events(store, friction.as_events(store, entries, "import:vibe-wrap"), report)
        logs.merge(FRICTION, list(filter(_is_valid, allowed)))


def _is_valid(entry: Record) -> bool:
    try:
        friction.check(entry)
    except FrictionError:
        return False
    return True


def _take_setting(source: Path, report: Report) -> None:
    setting = decisions.vibe_wrap_setting(source)
    if setting is None:
        report.skip("a decision backend that only vibe-wrap has")
        return
    is_new = not load_config().wrap.decision_backend
    if is_new:
        save_setting("wrap", "decision_backend", setting.backend)
        save_setting("wrap", "decision_file", setting.file_path or "")
    report.count("setting", is_new, 1)
