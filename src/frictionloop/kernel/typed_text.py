"""What a person typed themselves, as opposed to what they pasted or quoted."""

LIMIT = 2000
_TAIL = 600  # People often paste first and comment last, so a long message is read at both ends.

_BLOCKS = (("<pasted_content", "</pasted_content>"), ("```", "```"))
_QUOTES = (('"', '"'), ("`", "`"), ("“", "”"), ("「", "」"))
_MACHINE_STARTS = (
    *("> ", "$ ", "❯", "➜", "✓", "✔", "✗", "✘", "⨯", "×", "⎿", "⏺", "│", "╭", "╰", "├", "└", "─", "|", "{", "}", "//"),
    *("===", "---", "+++", "@@", "PS ", "Traceback (", 'File "', "npm ERR", "npm error", "fatal:", "panic:"),
    *("error:", "error[", "Error:", "ERROR", "warning:", "Warning:", "WARN", "INFO", "DEBUG", "FAIL", "Uncaught "),
    *("[ERROR", "[WARN", "[INFO", "[DEBUG", "[error", "[warn", "[info", "[debug", "[20", "# "),
)
_MACHINE_ENDS = ("{", "}", ");", "\\", "│", '",')
_CODE_WORDS = ("at", "const", "def", "func", "function", "if", "let", "raise", "return", "throw", "var")
_SYMBOLS = b"0123456789{}[]()<>=;:|\\$%&*+_#"


def typed_text(text: str, *, keep_quoted: bool = False) -> str:
    """The person's own words: no pasted blocks, logs or code and, unless kept, no quotations of three words or more."""
    typed = split_pasted(text)[0]
    return typed if keep_quoted else split_quoted(typed)[0]


def split_pasted(text: str) -> tuple[str, str]:
    """The typed lines and the pasted lines of a message, from at most LIMIT of its characters."""
    if len(text) > LIMIT:
        text = _both_ends(text)
    typed: list[str] = []
    pasted: list[str] = []
    for opening, closing in _BLOCKS:
        while opening in text:
            before, _, rest = text.partition(opening)
            block, _, after = rest.partition(closing)
            pasted.append(block)
            text = before + "\n" + after
    in_paste = False
    for line in text.splitlines():
        stripped = line.strip()
        if stripped:
            in_paste = _is_machine_line(stripped) or (in_paste and line[0] in " \t")
            (pasted if in_paste else typed).append(stripped)
    return "\n".join(typed), "\n".join(pasted)


def split_quoted(text: str) -> tuple[str, str]:
    """The text without its longer quotations, and those quotations. A quoted name stays: it is part of the sentence."""
    quoted = []
    for opening, closing in _QUOTES:
        kept = []
        while opening in text:
            before, _, rest = text.partition(opening)
            inside, closed, text = rest.partition(closing)
            if closed and (inside.count(" ") >= 2 or (len(inside) > 8 and not inside.isascii())):
                quoted.append(inside)
                inside = ""
            kept.append(before + opening + inside + closed)
        text = "".join(kept) + text
    return text, "\n".join(quoted)


def _both_ends(text: str) -> str:
    head, tail = text[: LIMIT - _TAIL - 1], text[-_TAIL:]
    opening, closing = _BLOCKS[0]
    before, closed, after = tail.partition(closing)
    if closed and opening not in before and head.rfind(opening) <= head.rfind(closing):
        tail = after  # The paste began in the unread middle.
    return head + "\n" + tail


def _is_machine_line(line: str) -> bool:
    if line.startswith(_MACHINE_STARTS) or (line[0] == "<" and line[-1] == ">"):
        return True
    first, _, rest = line.partition(" ")
    if first.endswith(("Error:", "Exception:")):
        return True
    if first.rstrip(",").isalpha() and first not in _CODE_WORDS and not rest.startswith(("=", ":=")):
        return False  # It starts as a sentence does, whatever it goes on to name.
    if line.endswith(_MACHINE_ENDS) and line.isascii():
        return True
    raw = line.encode("utf-8", "replace")
    symbols = len(raw) - len(raw.translate(None, _SYMBOLS))
    return symbols >= 6 and symbols > len(raw) / 6
