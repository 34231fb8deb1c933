"""Reminding the model of what the person has confirmed: ways of working at the start, the rest when it comes up."""

from frictionloop.kernel.features import words
from frictionloop.kernel.typed_text import typed_text
from frictionloop.live.hook import Hook

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

MAX_ITEMS = 5
MAX_CHARACTERS = 800
HEADING = "The user asked for these earlier (from frictionloop):"
CONCERNED = 2  # the weight of shared words at which a prompt concerns an item
_AT_START = (3, 500)  # when there is more than fits, the first prompt is left some room


def stem(word: str) -> str:
    return word.rstrip("s").removesuffix("ing").removesuffix("ed").removesuffix("ion").rstrip("e") or word


def at_start(hook: Hook) -> None:
    memory = hook.memory
    if hook.call.source == "compact":
        earlier = memory.pop("recalled", [])
        memory["compacted"] = hook.now
    else:
        earlier = []
    if hook.call.source != "resume" or "started" not in memory:
        memory.pop("spent", None)
    memory["started"] = hook.now  # the host reads its instruction files now
    items = hook.part("recall items") or []
    again = [number for number, item in enumerate(items) if item[0] in earlier]
    general = [number for number, item in enumerate(items) if item[2]]
    unheard = sum(not _has_heard(hook, item) for item in items)
    room = _AT_START if unheard > MAX_ITEMS and not again else (MAX_ITEMS, MAX_CHARACTERS)
    if not memory.get("recalled") or hook.call.source != "resume":
        memory["spent"] = _inject(hook, again + general, *room)


def at_prompt(hook: Hook) -> None:
    index = hook.part("recall")
    if not index:
        return
    memory = hook.memory
    postings, newest_general = index
    numbers = _concerned(hook.call.text, postings)
    # Some hosts have no start, or forget what it said; and what was approved since then takes effect at once.
    since = memory.get("offered", memory.get("started", 0)) if hook.call.keeps_context else 0
    if newest_general > since:
        items = hook.part("recall items")
        numbers += [number for number, item in enumerate(items) if item[2] and item[3] > since]
        memory["offered"] = hook.now
    count, characters = memory.pop("spent", (0, 0))
    if numbers:
        _inject(hook, numbers, MAX_ITEMS - count, MAX_CHARACTERS - characters)


def for_subagent(hook: Hook) -> None:
    """A subagent sees none of its parent's context, so it gets what the parent got, and what the parent was told."""
    items = hook.part("recall items") or []
    recalled = hook.memory.get("recalled", [])
    numbers = [number for number, item in enumerate(items) if item[0] in recalled or item[4] == hook.call.session]
    _inject(hook, numbers + [number for number, item in enumerate(items) if item[2]], MAX_ITEMS, MAX_CHARACTERS)


def _concerned(prompt: str, postings: str) -> list[int]:
    """Items that share enough words with the prompt, best first. A posting is a line: stem, weight, item numbers."""
    scores: dict[int, float] = {}
    for each in set(map(stem, set(words(typed_text(prompt, keep_quoted=True).replace(".", " "))[:120]))):
        if (at := postings.find(f"\n{each} ")) >= 0:
            _, weight, *numbers = postings[at + 1 : postings.index("\n", at + 1)].split()
            for number in map(int, numbers):
                scores[number] = scores.get(number, 0) + float(weight)
    return sorted([number for number in scores if scores[number] >= CONCERNED], key=lambda n: (-scores[n], n))


def _inject(hook: Hook, numbers: "Iterable[int]", count: int, characters: int) -> tuple[int, int]:
    """Returns how many items and characters it used."""
    items = hook.part("recall items") or []
    text = HEADING
    names: list[str] = []
    for item in [items[number] for number in dict.fromkeys(numbers)]:
        if len(names) >= count:
            break
        if len(text) + len(item[1]) + 3 <= characters and not _has_heard(hook, item):
            text += f"\n- {item[1]}"
            names.append(item[0])
    if not names:
        return (0, 0)
    hook.answer.tell_model(text)
    if hook.call.event != "subagent" and hook.call.keeps_context:
        hook.memory["recalled"] = hook.memory.get("recalled", []) + names
    return (len(names), len(text))


def _has_heard(hook: Hook, item: "tuple[str, str, bool, float, str, tuple[str, ...], bool]") -> bool:
    name, _, _, since, session, written_for, is_rule = item
    call, memory = hook.call, hook.memory
    in_parent = call.event != "subagent" and call.keeps_context
    if call.host in written_for and not (in_parent and is_rule and since > memory.get("started", hook.now)):
        return True
    said_here = session == call.session and since > memory.get("compacted", 0)
    return in_parent and (said_here or name in memory.get("recalled", ()))
