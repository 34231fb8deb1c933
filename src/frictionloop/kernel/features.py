"""Words and tokens, in any script, from C-level string calls alone."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

_MARKS = {
    "。": ".",
    "．": ".",
    "…": ".",
    "，": ",",
    "、": ",",
    "？": "?",
    "！": "!",
    "：": ":",
    "’": "",
    "—": ",",
    "・": ",",
}
_PUNCTUATION = b'"#$%&()*+-/;<=>@[\\]^_`{|}~\x1c\x1d\x1e\x1f'
_LOWER_AND_SPACED = bytes.maketrans(_PUNCTUATION, b" " * len(_PUNCTUATION)).lower()
_ASCII = bytes(range(128))
_FEW_SYMBOLS = 16
_SPACED_MARKS = ((b"\n", b" . "), (b". ", b" . "), (b"?", b" ? "), (b"!", b" ! "), (b",", b" , "), (b": ", b" : "))


def is_cjk(character: str) -> bool:
    """Whether it is from a script in which spaces do not separate words (or, in Korean, a word from its endings)."""
    return "\u3040" <= character <= "\u9fff" or "\uac00" <= character <= "\ud7a3" or "\uf900" <= character <= "\ufaff"


class _Spacing(dict[int, str]):
    """A `str.translate` table, filled as characters are met, that makes each CJK character or emoji a token."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        if character in _MARKS:
            spaced = _MARKS[character] and _MARKS[character] + " "
        elif code < 128:
            spaced = character
        elif is_cjk(character) or code >= 0x1F300:
            spaced = f" {character} "
        elif 0xFF01 <= code <= 0xFF5E:  # Full-width Latin, as CJK keyboards type it.
            spaced = chr(code - 0xFEE0)
        else:
            spaced = character if character.isalnum() or 0x300 <= code < 0x2000 else " "
        self[code] = spaced
        return spaced


_SPACING = _Spacing()


def tokens(text: str) -> list[bytes]:
    """Lower-case words, single CJK characters and sentence marks, as UTF-8. Apostrophes are dropped."""
    raw = (text if text.isascii() else _spaced(text)).encode().translate(_LOWER_AND_SPACED, b"'") + b" "
    for mark, spaced in _SPACED_MARKS:
        raw = raw.replace(mark, spaced)
    return raw.split()


def _spaced(text: str) -> str:
    """Most text that is not ASCII is so only for a dash or a tick, and replacing those is ten times as quick."""
    others = set(text.encode("utf-8", "surrogatepass").translate(None, _ASCII).decode("utf-8", "surrogatepass"))
    if len(others) > _FEW_SYMBOLS or any(map(str.isalnum, others)) or any(map(_is_combining, others)):
        return _composed(text.lower()).translate(_SPACING)
    for symbol in others:
        text = text.replace(symbol, _SPACING[ord(symbol)])
    return text


def _composed(text: str) -> str:
    """macOS can hand over "é", "ダ" or "아" in parts. Only such text pays for loading the Unicode tables."""
    if not any(_is_combining(character) for character in set(text) if character > "\u02ff"):
        return text
    from unicodedata import normalize

    return normalize("NFC", text)


def _is_combining(character: str) -> bool:
    return character < "\u0370" or "\u1160" <= character <= "\u11ff" or character in "\u3099\u309a"


def words(text: str) -> list[str]:
    """Lower-case words without punctuation. A run of CJK characters becomes its overlapping pairs."""
    if not text.isascii():
        text = ",".join(text.split())  # A space ends a run, and would not survive as a token.
    spaced = b" ".join(tokens(text)).decode()
    pieces = spaced.split() if spaced.isascii() else _with_runs_paired(spaced.split())
    return [word for piece in pieces if (word := piece.strip(".,?!:"))]


def _with_runs_paired(pieces: list[str]) -> list[str]:
    found: list[str] = []
    run = ""
    for piece in pieces:
        if is_cjk(piece[0]):
            run += piece
            continue
        if run:
            found += _pairs(run)
            run = ""
        found.append(piece)
    return [*found, *_pairs(run)] if run else found


def _pairs(run: str) -> "Iterator[str]":
    return (run[i : i + 2] for i in range(max(1, len(run) - 1)))
