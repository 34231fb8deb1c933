"""What a message is about, and which side it takes."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from frictionloop.kernel.features import is_cjk, words

_COMMON = frozenset(
    """
    a able about above actually add after again against ah all almost already also although always am an and another
    any anymore anything anyway are arent around as at avoid away back bad be because been before being below best
    better bit both but by can cannot cant change check come correct could couldnt current currently did didnt
    different do does doesnt doing done dont down each either else enough etc even ever every everything exactly fine
    first fix for forgot from further get give go going gonna good got great guess had has hasnt have havent having he
    here hey hm hmm hmmm how however i id idea if ill im image in instead into is isnt issue it its itself ive just
    keep kind know last later least less let lets like little lol look lot made make many may maybe me mean might more
    most much must my need never new next no nope not note nothing now of off oh ok okay on once one only or other our
    out over own please pls point prefer pretty probably problem put question quite rather re really reason redacted
    remember right run said same say see seem seems seen set should shouldnt since so some something sorry sounds still
    stop stuff such supposed sure take tell than thank thanks that thats the their them then there theres these they
    thing things think this those though thought through time to told too tried true try two ugh um under understand
    until up update us use used using very via wait want was wasnt way we well went were werent weve what whats when
    where whether which while who why will with within without wondering wont work would wouldnt wrong yeah yep yes yet
    you youre your yourself youve http https com www github dev home
    aan al alle alleen als altijd ben bij dan dat de deze die dit doe doen een en er gebruik geen graag had heb hebt
    heeft het hier hoe ik in is je jij kan kun maar me met mijn moet naar nee niet nog nooit nu of om ook op te toch
    uit van voor waarom was wat we weer wel wil zijn zo
    不对 不要 不是 要用 使用 这个 這個 那个 那個 可以 应该 應該 需要 什么 什麼 没有 沒有 一下 还是 還是 现在 現在
    问题 問題 我们 我們 一个 一個 違う 使っ 使う 使わ 必要 確認 修正 아니 하지 말고 세요 해줘 사용
    """.split()  # noqa: SIM905
)
_ENDINGS = re.compile(r"(?<=\w{3})(?:ations?|ings?|ied|ies|ed|es|ly|(?<!s)s|e|y)$")
_ADDRESS = re.compile(
    r"https?://\S+|\[Image[^\]]*\]|(?<![\w.-])(?:[@~]?(?:[\w.()\[\]-]*/){2,}|@[\w.-]+/)|#L[\d-]+", re.ASCII
)
_CLAUSE_END = re.compile(r"[,;:.!](?:\s|$)|[，、；。！\n]|\b(?:but|and|maar|en)\b|(?<=[?？])")
# What follows one of these is unwanted, up to the end of the clause.
_AGAINST = re.compile(
    r"\b(?:do ?n[o'’]?t|never|(?<!did )(?<!have )not|no(?! *$)|stop|avoid|instead of|rather than|without|quit"
    r"|niet|nooit|geen|in plaats van)\b|不要(?![\u3040-\u309f])|不用|别|別|禁止|而不是|不是"
)
# In Japanese and Korean the unwanted thing comes first.
_AGAINST_AFTER = re.compile(r"ではなく|じゃなく|ないで|やめて|禁止です|말고|지 ?마")
_COMPLAINT = re.compile(r"^\W*(?:why|you|did|are|is|it|its|this|that|the|there|i|waarom|je)\b|[?？]")


class Stance(NamedTuple):
    wanted: set[str]
    unwanted: set[str]


def terms(text: str) -> set[str]:
    """The stems of the words that carry the subject."""
    return terms_of(words(text))


def terms_of(said: Iterable[str]) -> set[str]:
    return set(filter(None, map(_stem, said)))


def stems(text: str) -> list[str]:
    """In order, with "" for each word that carries no subject."""
    return list(map(_stem, words(text)))


def without_addresses(text: str) -> str:
    """Without links, attachments and the folders of long paths, which unrelated messages share."""
    return _ADDRESS.sub(" , ", text) if "/" in text or "[" in text else text


@lru_cache(maxsize=50_000)
def _stem(word: str) -> str:
    if word == "readme.md":
        word = "readme"
    if word in _COMMON or len(word) < 2 or word.isdigit() or len(set(word)) == 1:
        return ""
    if is_cjk(word[0]):  # hiragana is mostly grammar
        return "" if any("\u3040" <= character <= "\u309f" for character in word) else word
    stem = _ENDINGS.sub("", word)
    if stem != word and (stem in _COMMON or f"{stem}e" in _COMMON):
        return ""
    return stem[:-1] if len(stem) > 4 and stem[-1] == stem[-2] else stem


def stance(text: str) -> Stance:
    """What an instruction asks for, and what it rules out. A complaint or a question takes no side."""
    wanted: set[str] = set()
    unwanted: set[str] = set()
    for clause in _CLAUSE_END.split(re.sub(r"^\W*(?:no|nee)\b(?=\W+(?:use|gebruik|always|we)\b)", "", text.lower())):
        if against := _AGAINST.search(clause):
            sides = clause[: against.start()], clause[against.end() :]
        elif against := _AGAINST_AFTER.search(clause):
            sides = clause[against.end() :], clause[: against.start()]
        else:
            sides = clause, ""
        unwanted |= terms(sides[1])
        if not _COMPLAINT.search(clause):
            wanted |= terms(sides[0])
    return Stance(wanted - unwanted, unwanted - wanted)


def opposed(one: Stance, other: Stance) -> bool:
    """Whether they disagree on more than they agree on, as "tabs, not spaces" and "spaces, not tabs" do."""
    disagreed = len(disputed(one, other))
    return disagreed > 0 and disagreed >= len(one.wanted & other.wanted) + len(one.unwanted & other.unwanted)


def disputed(one: Stance, other: Stance) -> set[str]:
    return one.wanted & other.unwanted | one.unwanted & other.wanted
