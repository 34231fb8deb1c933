"""Wording that takes back a sentence's claim that a path or a script is there."""

import re

# The sentence is about something past, optional, or in some other repository.
_KNOWS_ABSENCE = re.compile(
    r"\b(no longer|removed|deleted|renamed|moved|replaced|formerly|former|previously|used to|was|were|old|legacy"
    r"|deprecated|obsolete|retired|gone|dropped|superseded|exists?|optional(ly)?|upstream|sibling"
    r"|if (it |one |they )?(is |are )?(present|available|missing)"
    r"|(other|another|separate|their|target|consumer|user['’]s) (repo|repositor|project)\w*)\b"
    r"|[❌🚫]|~~|已删除|已移除|不存在|不要|削除",
    re.IGNORECASE,
)
# What follows these is unwanted, or has yet to be made.
_DISOWNS = re.compile(
    r"\b(instead of|rather than|replaces|(there is|there are|has|have) no|create|creates|generates|writes|outputs|emits"
    r"|produces|(written|saved) to)\b"
    r"|(\b(never|not|avoid)|n['’]t)( \w+)? (re-?)?(creat|add|introduc|commit|us|generat|writ|stor|restor|run|bring)"
    r"|\b(not|no|never) `",
    re.IGNORECASE,
)
# The thing may never have been there: it is an example, a plan, or something that gets made.
_SUPPOSES = re.compile(
    r"\b(e\.g|eg|examples?|such as|like|for instance|say|if|unless|when|creat\w*|generat\w*|add(s|ed|ing)?|new|writ\w+"
    r"|outputs?|sav\w+|cop(y|ies)|will|would|plan\w*|future|todo|roadmap|propos\w+|templates?|naming|named|patterns?"
    r"|local(ly)?|ignored|gitignored|put|place|scaffold\w*|record\w*|log|append\w*|maintain|or|your|usage)\b"
    r"|(\b(never|not)|n['’]t)\b(?! (\w+ )?(edit|modify|change|touch))|\[ \]|→|->",
    re.IGNORECASE,
)
_PLACEHOLDER = re.compile(
    r"(?<![a-z])(foo|bar|baz|qux|x{3,}|xyz|y{4}|n{3,}|my|your|some|example|sample|name|feature|module|component|file"
    r"|filename|path/to|new|specific|target|task|script|command)(?![a-z])|\.\.\.|\[",
    re.IGNORECASE,
)


def claimed_length(setting: str, sentence: str) -> int:
    """How much of the sentence, from its start, speaks of things as they should be now. `setting` stands over it."""
    if _KNOWS_ABSENCE.search(f"{setting} {sentence}") or _DISOWNS.search(setting):
        return 0
    disowned = _DISOWNS.search(sentence)
    return disowned.start() if disowned else len(sentence)


def is_firm(text: str) -> bool:
    """Whether it states a plain fact. We know only English hedges, so text in another script never does."""
    return not _SUPPOSES.search(text) and not any(each.isalpha() and not each.isascii() for each in text)


def looks_made_up(name: str) -> bool:
    return bool(_PLACEHOLDER.search(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)))
