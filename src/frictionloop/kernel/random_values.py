"""Secrets of no known kind: values that were drawn at random, and that nothing calls an id or a hash."""

# A letter, then those that often follow it in English and in code: nine pairs in ten there, three in ten by chance.
_FOLLOWING = (
    "abcdgilmnprstuvy baelouy caehiklortu dadeiosu eacdefgilmnprstvwxy faefiloru gaehiru haeiotu iabcdefglmnoprstvz "
    "kei ladeilostuy maeiopu nacdegiostu obcdfglmnoprstuvw paehiloprtu qu radegikmnorstuy sacehiopstuy taehiorstuwy "
    "ubcelmnprst vaei waehio xt yp ze"
)
_USUAL_PAIRS = {letters[0] + letter for letters in _FOLLOWING.split() for letter in letters[1:]}
_PUBLIC_NAMES = (
    *("id", "ids", "sha", "sha1", "sha256", "sha512", "hash", "digest", "checksum", "integrity", "etag", "cursor"),
    *("commit", "rev", "revision", "ref", "head", "branch", "tag", "version", "md5", "resume", "thread", "name"),
    *("path", "file", "dir", "url", "job", "task", "checkpoint", "after", "before", "grep", "container", "image"),
    "merge_base",
)
# How digests begin, and the ids of agents' records and of well-known services.
_PUBLIC_STARTS = (
    *("sha256-", "sha384-", "sha512-", "toolu_", "msg_", "req_", "call_", "resp_", "ses_", "session_", "chatcmpl-"),
    *("cus_", "price_", "prod_", "sub_", "evt_", "user_", "org_", "team_", "prj_", "dpl_", "run_", "--"),
)
_SHORTEST, _BARE, _LONGEST = 12, 20, 2000
_COMMIT = 40
_SIGNS = "!@#$%^*"
_JOINERS = "-_.+/~"
_SPACED = str.maketrans(_SIGNS + _JOINERS, " " * len(_SIGNS + _JOINERS))
_HEXADECIMAL = "0123456789abcdefABCDEF-"
_KINDS = bytes.maketrans(
    bytes([*range(128), *range(48, 58), *range(65, 91), *range(97, 123)]) + (_SIGNS + _JOINERS).encode(),
    b" " * 128 + b"0" * 10 + b"A" * 26 + b"a" * 26 + b"-" * len(_SIGNS + _JOINERS),
)
# Rare in words, and all but certain in a random value: a letter after a digit, or two capitals after a small letter.
_CLUES = (b"0a", b"0A", b"aAA")


def without_random_values(texts: "list[str]", mask: str) -> dict[str, str]:
    """The masked form of the texts that hold one. A text of one word is a field, such as a host's id for a record."""
    texts = [text for text in texts if " " in text or "=" in text or "\n" in text]
    joined = "\n".join(["", *texts, ""])
    kinds = joined.encode("ascii", "replace").translate(_KINDS)
    spans = set()
    for clue in _CLUES:
        end = 0
        while (found := kinds.find(clue, end)) >= 0:
            start, end = kinds.rfind(b" ", 0, found) + 1, kinds.find(b" ", found)
            if _SHORTEST <= end - start <= _LONGEST:
                value = joined[start:end].rstrip(".")
                if _is_secret(value, joined[max(start - 60, 0) : start].rpartition("\n")[2]):
                    spans.add((start, start + len(value)))
    changed, waiting, offset = {}, sorted(spans), len(joined)
    for text in reversed(texts) if spans else ():
        offset -= len(text) + 1
        safe = text
        while waiting and waiting[-1][0] >= offset:
            start, end = waiting.pop()
            safe = safe[: start - offset] + mask + safe[end - offset :]
        if safe is not text:
            changed[text] = safe
    return changed


def _is_secret(value: str, before: str) -> bool:
    # GitHub's node ids have "_kw" after their type, and a backslash begins an escape or a Windows folder.
    if value[0] in "/.~$@" or value.startswith(_PUBLIC_STARTS) or "_kw" in value[:8] or before.endswith("\\"):
        return False
    name = _name_given(before)
    if name.lower().endswith(_PUBLIC_NAMES):
        return False
    if not (digits := value.rpartition("_")[2]).strip(_HEXADECIMAL) and len(digits) >= 24:
        # It takes a name to tell such a key from a digest, and a setting's to tell it from a UUID or a commit.
        is_setting = (name.isupper() and "_" in name) or name.lower().startswith("x-")
        could_be_public = "-" in digits or len(value) == _COMMIT
        return "/" not in value and (is_setting if could_be_public else bool(name))
    if "." in value[-6:] and value.rpartition(".")[2].islower():  # a file or a host
        return False
    parts = [part for part in value.translate(_SPACED).split() if part.strip(_HEXADECIMAL) or len(part) < 7]
    words = [part for part in parts if part.isalpha() and part[1:].islower()]
    if "/" in value and any(len(word) > 2 for word in words):  # a path or a branch
        return False
    drawn = [part for part in parts if part not in words and not part.isdigit()]
    letters = "".join(drawn)
    if letters.islower() or letters.isupper():  # as generated names are, of pods and of temporary files
        long_enough = name and max(map(len, drawn)) >= 16 and "/" not in value
    elif name:
        long_enough = len(letters) + sum(map(value.count, _SIGNS)) >= _SHORTEST
    else:
        long_enough = len(letters) >= _BARE
    return bool(long_enough) and _is_random(drawn)


def _name_given(before: str) -> str:
    """The variable, field, header or flag whose value follows this text; "" if there is none."""
    lead = before.rstrip(" \t\"'`\\")
    words = lead.rstrip("=:> \"'\\").replace('"', " ").replace("'", " ").split()
    return words[-1] if words and (lead.endswith(("=", ":", "=>")) or words[-1].startswith("-")) else ""


def _is_random(parts: list[str]) -> bool:
    pairs = [part[at : at + 2] for part in parts for at in range(len(part) - 1)]
    unbroken = [pair.lower() for pair in pairs if not (pair[0].islower() and pair[1].isupper())]
    return sum(pair.isdigit() or pair in _USUAL_PAIRS for pair in unbroken) <= 0.4 * len(pairs)
