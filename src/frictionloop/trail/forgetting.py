"""The trail's part of `fl forget`. Call these before the store's rows go: they say what belongs to a project."""

from frictionloop.model import Event
from frictionloop.phrasing import project_name
from frictionloop.scan.places import Atlas
from frictionloop.store import Store
from frictionloop.trail import logs, saved
from frictionloop.trail.friction import id_of, is_of
from frictionloop.trail.logs import CALIBRATION, FRICTION, OWN_FILES, PROPOSALS, RUNS, WRAPS, own_folder
from frictionloop.trail.plant import file_of


def forget_event(store: Store, event: Event) -> None:
    saved.strike_friction(Atlas(store), event.project, event.quote)
    logs.remove(FRICTION, lambda entry: id_of(entry) == event.id)
    (own_folder() / PROPOSALS).unlink(missing_ok=True)


def forget_project(store: Store, project: str) -> None:
    ids = set(store.column("SELECT id FROM events WHERE project = ?", project))
    belongs, atlas = is_of(store, project, (project_name(project),)), Atlas(store)
    logs.remove(FRICTION, lambda entry: belongs(entry) or id_of(entry) in ids)
    logs.remove(CALIBRATION, lambda mark: logs.text_of(mark, "id") in ids)
    logs.remove(RUNS, belongs)
    saved.strike_friction(atlas, project)
    logs.remove(WRAPS, lambda wrap: atlas.place(logs.text_of(wrap, "project")).project == project)
    for session in filter(None, store.column("SELECT session FROM conversations WHERE project = ?", project)):
        (own_folder() / file_of(session)).unlink(missing_ok=True)
    (own_folder() / PROPOSALS).unlink(missing_ok=True)


def forget_all(store: Store) -> None:
    """Decisions stay: the person wrote them to be kept."""
    saved.strike_friction(Atlas(store))
    for pattern in (*OWN_FILES, PROPOSALS, "wraps/*.md"):
        for path in own_folder().glob(pattern):
            path.unlink(missing_ok=True)
