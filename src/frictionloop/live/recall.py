"""Reminding the model of what the person has confirmed: ways of working at the start, the rest when it comes up."""

from frictionloop.kernel.features import words
from frictionloop.kernel.typed_text import typed_text
from frictionloop.live.hook import Hook

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import Final

    from frictionloop.live.recall_items import Item

MAX_ITEMS = 5
MAX_CHARACTERS = 800
HEADING = "What the user asked for earlier, and approved rules (from frictionloop):"
CONCERNED = 2  # the weight of shared words at which a prompt concerns an item
# A snapshot holds each `recall_items.Item` as a plain tuple.
_ID: "Final" = 0
_TEXT: "Final" = 1
_GENERAL: "Final" = 2
_SINCE: "Final" = 3
_SESSION: "Final" = 4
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
    memory["started"] = hook.now  # the host reads its instruction files now
    items = hook.part("recall items") or []
    again = [number for number, item in enumerate(items) if item[_ID] in earlier]
    general = [number for number, item in enumerate(items) if item[_GENERAL]]
    unheard = len(list(_unheard(hook, items)))
    room = _AT_START if unheard > MAX_ITEMS and not again else (MAX_ITEMS, MAX_CHARACTERS)
    if not memory.get("recalled") or hook.call.source != "resume":
        memory["spent"] = _inject(hook, items, again + general, *room)


def at_prompt(hook: Hook) -> None:
    index = hook.part("recall")
    if not index:
        return
    memory = hook.memory
    postings, newest_general = index
    numbers = _concerned(hook.call.text, postings)
    # Some hosts have no start, or forget what it said; and what was approved since then takes effect at once.
    since = memory.get("offered", memory.get("started", 0)) if hook.call.keeps_context else 0
    items = hook.part("recall items") if numbers or newest_general > since else []
    if newest_general > since:
        numbers += [number for number, item in enumerate(items) if item[_GENERAL] and item[_SINCE] > since]
        memory["offered"] = hook.now
    count, characters = memory.pop("spent", (0, 0))
    if numbers:
        _inject(hook, items, numbers, MAX_ITEMS - count, MAX_CHARACTERS - characters)


def for_subagent(hook: Hook) -> None:
    """A subagent sees none of its parent's context, so it gets what the parent got, and what the parent was told."""
    items = hook.part("recall items") or []
    recalled = hook.memory.get("recalled", [])
    numbers = [
        number for number, item in enumerate(items) if item[_ID] in recalled or item[_SESSION] == hook.call.session
    ]
    numbers += [number for number, item in enumerate(items) if item[_GENERAL]]
    _inject(hook, items, numbers, MAX_ITEMS, MAX_CHARACTERS)


def _concerned(prompt: str, postings: str) -> list[int]:
    """Items that share enough words with the prompt, best first. A posting is a line: stem, weight, item numbers."""
    scores: dict[int, float] = {}
    for each in set(map(stem, set(words(typed_text(prompt, keep_quoted=True).replace(".", " "))[:120]))):
        if (at := postings.find(f"\n{each} ")) >= 0:
            _, weight, *numbers = postings[at + 1 : postings.index("\n", at + 1)].split()
            for number in map(int, numbers):
                scores[number] = scores.get(number, 0) + float(weight)
    return sorted([number for number in scores if scores[number] >= CONCERNED], key=lambda n: (-scores[n], n))


def _inject(hook: Hook, items: "list[Item]", numbers: list[int], count: int, characters: int) -> tuple[int, int]:
    """Returns how many items and characters it used."""
    text = HEADING
    names: list[str] = []
    for item in _unheard(hook, map(items.__getitem__, dict.fromkeys(numbers))):
        if len(names) >= count:
            break
        if len(text) + len(item[_TEXT]) + 3 <= characters:
            text += f"\n- {item[_TEXT]}"
            names.append(item[_ID])
    if not names:
        return (0, 0)
    hook.answer.tell_model(text)
    if hook.call.event != "subagent" and hook.call.keeps_context:
        hook.memory["recalled"] = hook.memory.get("recalled", []) + names
    return (len(names), len(text))


def _unheard(hook: Hook, items: "Iterable[Item]") -> "Iterator[Item]":
    call, memory = hook.call, hook.memory
    in_parent = call.event != "subagent" and call.keeps_context
    started, compacted = memory.get("started", hook.now), memory.get("compacted", 0)
    for item in items:
        name, _, _, since, session, written_for, is_rule = item
        if call.host in written_for and not (in_parent and is_rule and since > started):
            continue
        said_here = session == call.session and since > compacted
        if not (in_parent and (said_here or name in memory.get("recalled", ()))):
            yield item
