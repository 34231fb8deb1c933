"""Push, pull and withdraw."""

import os
import time
from collections import defaultdict
from collections.abc import Iterable
from contextlib import AbstractContextManager
from datetime import UTC, datetime

from msgspec import Struct
from msgspec.structs import replace

from frictionloop.phrasing import DAY
from frictionloop.projects import Place
from frictionloop.rules.wording import clean_or_nothing
from frictionloop.store import Store, team
from frictionloop.store.team import Met, Proposal, Pull
from frictionloop.team import record, remote
from frictionloop.team.record import Record, Stumble

# Of a whole team, so that no pull can make a listing slow. The most widely met and the unmerged come first.
_KEPT_STUMBLES = 5000
_KEPT_PROPOSALS = 1000


class Destination(Struct):
    remote: str
    addresses: list[str]
    member: str
    ref: str


def destination(store: Store, place: Place, remote_name: str = "") -> Destination:
    """The member id is random, and differs from one project to the next."""
    name = _remote(store, place, remote_name)
    with store.transaction():
        if not (member := team.membership(store, place.project, "member")):
            team.set_membership(store, place.project, "member", member := os.urandom(8).hex())
    return Destination(name, remote.addresses(place.checkout, name), member, f"{remote.REFS}/{member}")


def push(store: Store, place: Place, to: Destination, mine: Record) -> None:
    """Replace this member's record."""
    with _turn(store), remote.connect(place.checkout, to.remote) as connection:
        # Noted first: a push that is cut short may still have arrived, and must be open to withdrawal.
        others = [name for name in published_on(store, place) if name != to.remote]
        team.set_membership(store, place.project, "remotes", " ".join([to.remote, *others]))
        connection.publish(to.member, record.encode(mine))


def published_on(store: Store, place: Place) -> list[str]:
    """The remotes that may hold this person's record, the latest first."""
    return team.membership(store, place.project, "remotes").split()


def withdraw(store: Store, place: Place, remote_name: str = "") -> list[str]:
    """Delete this member's record from the remote named, else from wherever it was pushed. Returns those remotes."""
    with _turn(store):
        member = team.membership(store, place.project, "member")
        names = [remote_name] if remote_name and member else published_on(store, place)
        for name in names:
            with remote.connect(place.checkout, remote.choose(place.checkout, name)) as connection:
                connection.remove(member)
            left = [each for each in published_on(store, place) if each != name]
            team.set_membership(store, place.project, "remotes", " ".join(left))
    return names


def pull(store: Store, place: Place, remote_name: str = "") -> dict[str, str]:
    """Replace all that is known of teammates. Returns why each record that was left out was, by member."""
    name = _remote(store, place, remote_name)
    with remote.connect(place.checkout, name) as connection:
        files, refused = connection.records()
    files.pop(team.membership(store, place.project, "member"), None)
    records = []
    for member, data in files.items():
        try:
            records.append(record.decode(data))
        except ValueError as error:
            refused[member] = str(error)[:200]
    team.replace(
        store,
        place.project,
        Pull(name, time.time(), len(records)),
        _summed(stumble for each in records for stumble in each.stumbles),
        _vetted(proposal for each in records for proposal in each.proposals),
        [outcome for each in records for outcome in each.outcomes],
    )
    return refused


def _remote(store: Store, place: Place, wanted: str) -> str:
    pulled = team.last_pull(store, place.project)
    used = [*published_on(store, place), *([pulled.remote] if pulled else [])]
    return remote.choose(place.checkout, wanted or next(iter(used), ""))


def _turn(store: Store) -> AbstractContextManager[object]:
    from filelock import FileLock  # slow to import, and review reads this module

    return FileLock(store.folder / "team.lock")


def _summed(stumbles: Iterable[Stumble]) -> list[Met]:
    alike = defaultdict(list)
    for stumble in stumbles:
        alike[stumble.cause, stumble.signature].append(stumble)
    met = []
    for (cause, signature), same in alike.items():
        monday = datetime.combine(max(each.week for each in same), datetime.min.time(), UTC).timestamp()
        last = min(max(monday + 7 * DAY, 0), time.time())
        met.append(Met(cause, signature, len(same), sum(each.conversations for each in same), last))
    return sorted(met, key=lambda each: (-each.people, -each.conversations))[:_KEPT_STUMBLES]


def _vetted(proposals: Iterable[Proposal]) -> list[Proposal]:
    kept = sorted({each.id: each for each in proposals}.values(), key=lambda each: each.merged)[:_KEPT_PROPOSALS]
    return [replace(each, text=text) for each in kept if (text := clean_or_nothing(each.text))]
