"""Whether a tool's call comes from where the person has opted out. `fl plant` asks, so the store stays shut."""

import os

from frictionloop.kernel import hook_files
from frictionloop.kernel.system import capture_is_off, data_home


def is_opted_out(session: str = "", project: str = "") -> bool:
    """Here, or in the conversation or the project that the call names. A project may be a folder or a bare name."""
    if capture_is_off():
        return True
    folders, sessions = hook_files.load(f"{data_home()}/{hook_files.OPT_OUTS}") or _from_the_store()
    if session in sessions or "" in folders:
        return True
    if not folders:
        return False
    from frictionloop.folders import places_around

    names = {os.getcwd(), *places_around("."), *(places_around(project) if project else ())}
    return any(folder in names or (project and os.path.basename(folder) == project) for folder in folders)


def _from_the_store() -> tuple[list[str], list[str]]:
    """Once only: it writes the file."""
    if not os.path.exists(f"{data_home()}/store.sqlite"):
        return [], []
    from frictionloop.store import Store, exclusions

    with Store(timeout=2) as store:
        return exclusions.publish(store)
