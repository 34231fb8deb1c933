"""A check for a stumble or for plain wording, where one is evident. A person approves it, after its backtest."""

import re

from frictionloop.checks.compile import usable
from frictionloop.checks.wording import FILES, THING, command_in, commands_in, is_code, paths_in
from frictionloop.model import Check, Theme

_NOT = r"\b(?:never|do not|don't|dont|must not|should not|shouldn't|avoid|stop|no more)(?: ever)? "
_BRANCH = r"`?(main|master|develop|dev|trunk|production|release)\b`?"
_PR = r"(?:PRs?|pull requests?|merge requests?)\b"
_MOMENT = (
    rf"(?:(?:you|we|every|each|any|an?|the|making|opening|creating|open|create|make|submitting|raising) )*"
    rf"(?:(?P<commit>commit)|(?P<pr>{_PR})|(?P<finish>finish|(?:calling|saying|reporting|declaring|claiming)\b|stopping))"
)
# A ban with one of these holds only sometimes, and a check could not tell when.
_SOMETIMES = re.compile(r"\b(?:unless|except|if|when|while|without|until|only|during|before|after)\b", re.IGNORECASE)
_IDIOMS = {
    r"force[- ]push": ["git push --force"],
    r"amend": ["git commit --amend"],
    r"(?:git )?stash": ["git stash"],
    r"(?:skip|bypass)\w* (?:the )?(?:git |pre-commit |commit )?hooks": [
        "git commit --no-verify",
        "git push --no-verify",
    ],
}
_EDITS = ("edit", "modify", "chang", "touch", "alter", "rewrit", "overwrit", "delet")
_UNSTASHING = ["git stash pop", "git stash apply"]
_STUMBLES_TO_BAN = ("unknown flag", "unknown command", "system Python")


def for_theme(theme: Theme) -> Check | None:
    if theme.source != "tool":
        return for_text(theme.rule)
    cause = next((event.cause for event in theme.evidence if event.cause), "")
    if cause in _STUMBLES_TO_BAN or (cause == "missing program" and theme.fix):
        # A copy in an environment of its own works where the one on PATH does not.
        own_copy = [f"*/{theme.signature.partition(' ')[0]}"] if cause in ("missing program", "system Python") else []
        return usable(Check(kind="command", commands=[theme.signature], unless=own_copy, instead=theme.fix))
    return None


def for_text(text: str) -> Check | None:
    text = re.sub(r"(?<![/*])\*\*(?![/*])", "", " ".join(text[:500].replace("’", "'").split()))  # bold, but not a glob
    sentences = re.split(r"(?<=[.!])\s+(?=[A-Z`])", text)
    for reading in (_before, _branch, _path, _swap, _ban):
        for sentence in sentences:
            if reading is not _before and _SOMETIMES.search(re.sub(r"`[^`]*`", "", sentence)):
                continue
            if check := reading(sentence):
                if check.kind in ("command", "content") and not check.instead:
                    check.instead = recommended(text)
                return usable(check)
    return None


def recommended(text: str) -> str:
    """The command that a rule's words say to use. Only an order counts: "it is wrong to run X" is none."""
    orders = re.findall(
        rf"(?:^|[.;:—–-] |, (?=use|prefer))(?:always |instead,? |just )?(?:use|run|prefer) {THING}", text, re.I
    )
    return next(filter(None, map(command_in, orders)), "")


def _search(pattern: str, sentence: str) -> re.Match[str] | None:
    return re.search(pattern, sentence, re.IGNORECASE)


def _mentions(sentence: str, *words: str) -> bool:
    """The expressions here take milliseconds to compile, so each waits for a word that it cannot match without."""
    return any(map(sentence.casefold().__contains__, words))


def _before(sentence: str) -> Check | None:
    if not _mentions(sentence, "changeset", "without", "before", "every", "each"):
        return None
    if (
        _search(r"\bchangesets?\b", sentence)
        and _search(_PR, sentence)
        and not _search(rf"{_NOT}(?!open|create)|\bno ", sentence)
    ):
        changed = [path for path in paths_in(sentence) if "changeset" not in path]
        packages = ["packages/"] if _search(r"\bpackages?\b", sentence) else []
        return Check(kind="before", paths=[".changeset/*.md"], on="pr", when_changed=changed or packages)
    without = _search(rf"{_NOT}{_MOMENT}.* without (?:first )?running (?P<what>.+)", sentence)
    found = (
        without
        or _search(rf"^before {_MOMENT}[^,:]*[,:] (?P<what>.+)", sentence)
        or _search(rf"(?P<what>.+?) before {_MOMENT}", sentence)
        or _search(rf"(?P<what>.+?) (?:with|in|for) (?=every|each){_MOMENT}", sentence)
    )
    if not found or _search(rf"{_NOT}|\bonly\b|\bif\b|\bwhen\b", sentence if not without else found["what"]):
        return None
    commands = commands_in(found["what"], ran=True)[:1] if without or _search(r"\b(run|pass)", found["what"]) else []
    updated = _search(r"\b(?:update|add (?:an? )?\w+ to|bump) (?:the )?(.+)", found["what"])
    paths = paths_in(updated[1])[:1] if updated and not commands else []
    if not commands and not paths:
        return None
    return Check(
        kind="before",
        commands=commands,
        paths=paths,
        on="commit" if found["commit"] else "pr" if found["pr"] else "finish",
    )


def _branch(sentence: str) -> Check | None:
    if not _mentions(sentence, "commit", "push", "work"):
        return None
    verbs = r"((?:commit|push|work)\w*(?: or (?:commit|push)\w*)?)"
    found = _search(
        rf"{_NOT}{verbs} (?:\w+ ){{0,2}}(?:on|to|into) (?:the )?{_BRANCH}(?:(?: or |/){_BRANCH})?", sentence
    )
    if not found:
        return None
    actions = [name for name, said in (("commit", "commit|work"), ("push", "push")) if _search(said, found[1])]
    branches = [name.lower() for name in found.groups()[1:] if name]
    return Check(kind="command", commands=[f"git {action}" for action in actions], branches=branches)


def _path(sentence: str) -> Check | None:
    if not _mentions(sentence, *_EDITS, "modified", "commit", "check in", "track"):
        return None
    edit = rf"(?:hand-|manually )?(?:{'|'.join(_EDITS)})\w*"
    old = r"(?:already[- ])?(?:existing|applied|old|committed|merged|past)"
    if _search(rf"{_NOT}{edit} (?:an? |the |any )?{old} \S* ?migration", sentence):
        return Check(kind="path", paths=paths_in(sentence)[:1] or ["migrations/"], tracked=True)
    for verb, moment in ((r"(?:commit|committing|check in|track)", "commit"), (edit, "edit")):
        passive = "committed" if moment == "commit" else "(?:edited|modified|changed)"
        found = _search(rf"{_NOT}{verb} (?:or \w+ )?{FILES}", sentence) or _search(
            rf"^{FILES}[\w ]{{0,30}} (?:not|never) (?:be )?{passive}", sentence
        )
        if found and (paths := paths_in(found[1])):
            tracked = True if _search(r"\bexisting\b", found[1]) else None
            return Check(kind="path", paths=paths, on="commit" if moment == "commit" else None, tracked=tracked)
    return None


def _swap(sentence: str) -> Check | None:
    if not _mentions(sentence, " not", "(not", "never", " instead of", " rather than", " over"):
        return None
    between = r"(?:,? (?:and |but )?(?:not|never)|,? instead of|,? rather than| over| \((?:not|never))"
    found = _search(
        rf"\b(?:use|run|prefer) {THING}(?: (?:for|to|as|in) [\w -]{{1,40}}?)?{between}(?: bare| plain)? {THING}",
        sentence,
    )
    if not found or _search(_NOT, sentence[: found.start() + 1]):
        return None
    if banned := commands_in(sentence[found.start(2) :], adjacent=True):
        instead = command_in(found[1], ran=True)
        return Check(kind="command", commands=banned, instead=instead) if instead else None
    return _content(found[2], sentence[found.end() :], found[1].strip("`"))


def _ban(sentence: str) -> Check | None:
    for idiom, commands in _IDIOMS.items():
        if _search(idiom, sentence) and _search(rf"{_NOT}(?:use |do )?{idiom}(?:ing|es)?\b(?! (?:to|on) )", sentence):
            return Check(kind="command", commands=commands, unless=_UNSTASHING if "stash" in idiom else [])
    if _search(rf"{_NOT}(?:use |using )?em[- ]?dash", sentence):
        return Check(kind="content", texts=["—"])
    found = _search(
        rf"{_NOT}(?:(?P<verb>run|running|use|using|call|calling|pass|add|write|leave) )?(?=(?P<rest>{THING}.*))",
        sentence,
    )
    if not found:
        return None
    if commands := commands_in(found["rest"], ran=(found["verb"] or "").startswith("run"), adjacent=True):
        flag = _search(r"^\S.{0,40}? with `?(--[\w-]+)", found["rest"])
        return Check(kind="command", commands=[f"{commands[0]} {flag[1]}"] if flag else commands)
    return _content(found[3], found["rest"][len(found[3]) :], "")


def _content(thing: str, after: str, instead: str) -> Check | None:
    if not is_code(thing):
        return None
    where = _search(rf"^\)?(?: \w+)? (?:in|under|inside) {FILES}", after)
    text = thing.strip("`").removesuffix(")") if thing.endswith("()`") else thing.strip("`")
    return Check(kind="content", texts=[text], paths=paths_in(where[1]) if where else [], instead=instead)
