"""One file for each person, named by a salted hash. Hooks update them on the turn, so they cannot wait for SQLite."""

import marshal
from zlib import crc32

from frictionloop.kernel import hook_files, locks
from frictionloop.kernel.system import data_home, native
from frictionloop.tone.profile import Profile

LOCAL = "local"  # whoever types at this machine
SUFFIX = ".profile"
_LOCK_SECONDS = 2
# A file is a few states, each after its checksum, and the last whole one counts. Adding one is as safe as replacing
# the file, and spares a turn the wait for the disk that a rename over a file causes.
_BETWEEN_STATES = b"\xfflater state\xfe"
_STATES = 8


def folder() -> str:
    return f"{data_home()}/tone"


def path_of(person: str) -> str:
    return f"{folder()}/{person}{SUFFIX}"


def people() -> list[str]:
    try:
        return sorted(name.removesuffix(SUFFIX) for name in native.listdir(folder()) if name.endswith(SUFFIX))
    except FileNotFoundError:
        return []


def person_of(sender: str) -> str:
    """Sender ids are few enough to guess, so the hash is keyed with a secret of this data folder."""
    if not sender:
        return LOCAL
    from _blake2 import blake2b

    path = f"{folder()}/salt"
    if not hook_files.stamp(path)[1]:
        with Lock():
            if not hook_files.stamp(path)[1]:
                hook_files.replace(path, native.urandom(32))
    return blake2b(sender.encode("utf-8", "replace"), key=hook_files.read(path)[:32], digest_size=8).hexdigest()


def load(person: str) -> Profile | None:
    """None when there is no profile, or only a damaged one: the person then starts afresh."""
    try:
        data = hook_files.read(path_of(person))
    except FileNotFoundError:
        return None
    for state in reversed(data.split(_BETWEEN_STATES)):
        if len(state) > 4 and int.from_bytes(state[:4]) == crc32(state[4:]):
            return Profile.restored(marshal.loads(state[4:]))
    return None


def save(person: str, profile: Profile) -> None:
    """Call it while holding the Lock under which the profile was loaded. No earlier state is left."""
    hook_files.replace(path_of(person), _state(profile))


def _add(person: str, profile: Profile) -> None:
    path, state = path_of(person), _state(profile)
    if 0 < hook_files.stamp(path)[1] < (_STATES - 1) * len(state):
        with open(path, "ab") as file:
            file.write(_BETWEEN_STATES + state)
    else:
        hook_files.replace(path, state)


def _state(profile: Profile) -> bytes:
    data = marshal.dumps(profile.fields())
    return crc32(data).to_bytes(4) + data


def remove(person: str) -> None:
    hook_files.discard(path_of(person))


def forget_all() -> None:
    for person in people():
        remove(person)
    hook_files.discard(f"{folder()}/salt")


class Lock:
    """Held for the few milliseconds between loading a profile and saving it. The system frees it if we are killed."""

    def __enter__(self) -> None:
        self._held = locks.acquire("tone", _LOCK_SECONDS)
        if self._held is None:
            raise TimeoutError(f"another process has kept the style profiles locked for {_LOCK_SECONDS} seconds")

    def __exit__(self, *_: object) -> None:
        locks.release(self._held)


class Editing:
    """`with Editing(sender, now) as profile:` loads or starts the sender's profile, and saves it if all goes well.

    A sender is "<channel>:<account>:<id>", or "" for the local person.
    """

    def __init__(self, sender: str, now: float) -> None:
        channel, _, rest = sender.partition(":")
        self._person, self._channel, self._now = person_of(sender), channel, now
        self._alias = person_of(rest.partition(":")[2]) if sender else ""
        self._lock = Lock()

    def __enter__(self) -> Profile:
        self._lock.__enter__()
        self._profile = load(self._person) or self._imported() or Profile(self._channel, self._alias)
        self._bans = set(self._profile.bans)
        return self._profile

    def __exit__(self, failure: object, *_: object) -> None:
        try:
            if failure is None:
                self._profile.updated = self._now
                # A phrase that was taken back must not linger in an earlier state.
                (_add if self._bans.issubset(self._profile.bans) else save)(self._person, self._profile)
        finally:
            self._lock.__exit__()

    def _imported(self) -> Profile | None:
        """An imported profile knows an id but no channel. It goes to the first sender who has that id."""
        profile = load(self._alias) if self._alias not in ("", LOCAL) else None
        if profile:
            profile.channel = self._channel
            native.replace(path_of(self._alias), path_of(self._person))
        return profile
