"""Where a rule must be written for the project's agents to read it."""

import os
from pathlib import Path

from frictionloop.errors import FrictionError
from frictionloop.hosts import TITLES
from frictionloop.hosts.instructions import instruction_hosts, peek
from frictionloop.projects import Place
from frictionloop.rules.instructions import Source, documents, team_document
from frictionloop.rules.markdown import outline
from frictionloop.store import Store
from frictionloop.store.history import conversations_by_host

SHARED_FILE = "AGENTS.md"  # the one that most agents read
_FOR_PEOPLE = ("readme", "contributing", "changelog")  # often imported, but no place for an agent's rules


def agents_in_use(store: Store | None, place: Place) -> dict[str, int]:
    """The agents that have worked in the project or have files in it, with their conversations; most used first."""
    hosts = instruction_hosts()
    counts = {host: 0 for host, instructions in hosts.items() if instructions.used_in(Path(place.checkout))}
    if store:
        counts |= conversations_by_host(store, place.project)
    return dict(sorted(((host, count) for host, count in counts.items() if host in hosts), key=lambda each: -each[1]))


def choose_document(store: Store, place: Place, personal: bool = False) -> str:
    """The file that reaches most of the agents in use. It does not exist yet when they load none."""
    used = agents_in_use(store, place)
    if personal:
        return _personal_document(store, list(used))
    candidates = [each for each in documents(place.checkout) if each.always and not each.personal]
    candidates = [each for each in candidates if not used or used.keys() & each.hosts]
    candidates = [each for each in candidates if each.path.stem.lower() not in _FOR_PEOPLE]
    if candidates:
        return max(candidates, key=lambda source: _fitness(source, used)).name
    own_names = [instruction_hosts()[host].PROJECT_FILE for host in used]
    return _real_name(place, own_names[0] if own_names and SHARED_FILE not in own_names else SHARED_FILE)


def reach_notes(store: Store, place: Place, document: str) -> list[str]:
    """Sentences for the person, when an agent in use would not see a rule written in this existing document."""
    checkout = Path(place.checkout)
    path = Path(os.path.realpath(checkout / document))
    source = next((each for each in documents(checkout) if each.path == path), None)
    if not path.exists() or (source and source.personal):
        return []
    if source is None:
        if path.name in {host.PROJECT_FILE for host in instruction_hosts().values()}:
            return [f"Agents load {document} only for work in its folder."]
        return [f"No agent loads {document} by itself. Point to it from the project's instruction file."]
    if not source.always:
        return [f"{document} loads only once the agent has touched a matching file, so it cannot shape a first write."]
    notes = []
    for host in agents_in_use(store, place):
        if host not in source.hosts:
            reasons = [each.why for each in instruction_hosts()[host].unread(checkout) if each.path.samefile(path)]
            notes.append(f"{document}: {reasons[0]}" if reasons else f"{TITLES[host]} does not load {document}.")
    return notes


def _fitness(source: Source, used: dict[str, int]) -> tuple[int, int, bool, bool, int]:
    main_names = {host.PROJECT_FILE for host in instruction_hosts().values()}
    reached = used.keys() & source.hosts
    return (
        len(reached),
        sum(used[host] for host in reached),
        not _only_points(source),
        source.path.name in main_names,
        len(source.hosts),
    )


def _only_points(source: Source) -> bool:
    """Whether the file holds one import, and nothing else but headings and comments."""
    texts = [block.text for block in outline(peek(source.path)).paragraphs()]
    return len(texts) == 1 and texts[0].startswith("@") and " " not in texts[0]


def _personal_document(store: Store, used_here: list[str]) -> str:
    hosts = instruction_hosts()
    anywhere = conversations_by_host(store)
    files = {host: path for host in hosts if (path := hosts[host].personal_file())}
    installed = [host for host, path in files.items() if path.parent.is_dir()]
    for host in (*anywhere, *used_here, *installed):
        if host in files:
            return os.path.realpath(files[host])
    raise FrictionError("No agent has a personal instruction file on this machine yet. Name one with --doc.")


def _real_name(place: Place, name: str) -> str:
    return team_document(place.checkout, name).relative_to(os.path.realpath(place.checkout)).as_posix()
