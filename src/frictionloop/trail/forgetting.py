"""The trail's part of `fl forget`. Call these before the store's rows go: they say what belongs to a project."""

from frictionloop.model import Event
from frictionloop.phrasing import project_name
from frictionloop.store import Store
from frictionloop.trail import logs, saved
from frictionloop.trail.friction import id_of, of_other_projects
from frictionloop.trail.logs import CALIBRATION, FRICTION, OWN_FILES, PROPOSALS, RUNS, WRAPS, Record, own_folder
from frictionloop.trail.plant import file_of


def forget_event(event: Event) -> None:
    saved.strike_friction(event.project, event.quote)
    logs.remove(FRICTION, lambda entry: id_of(entry) == event.id)
    (own_folder() / PROPOSALS).unlink(missing_ok=True)


def forget_project(store: Store, project: str) -> None:
    ids = set(store.column("SELECT id FROM events WHERE project = ?", project))
    others = of_other_projects(store, project)

    def names_it(record: Record) -> bool:
        return record.get("project_dir") in (project, project_name(project))

    logs.remove(FRICTION, lambda entry: (names_it(entry) and id_of(entry) not in others) or id_of(entry) in ids)
    logs.remove(CALIBRATION, lambda mark: logs.text_of(mark, "id") in ids)
    logs.remove(RUNS, names_it)
    saved.strike_friction(project)
    logs.remove(WRAPS, lambda wrap: wrap.get("project") == project)
    for session in filter(None, store.column("SELECT session FROM conversations WHERE project = ?", project)):
        (own_folder() / file_of(session)).unlink(missing_ok=True)
    (own_folder() / PROPOSALS).unlink(missing_ok=True)


def forget_all() -> None:
    """Decisions stay: the person wrote them to be kept."""
    saved.strike_friction()
    for pattern in (*OWN_FILES, PROPOSALS, "wraps/*.md"):
        for path in own_folder().glob(pattern):
            path.unlink(missing_ok=True)
