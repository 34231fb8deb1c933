"""Does a draft's wording weaken a safeguard? What "worked next" is often a way around one."""

import re

_CHECKS = r"(?:tests?|test suite|hooks?|checks?|lint(?:ers?|ing)?|ci|reviews?|type.?check\w*|verification|validation)"
_DO_NOT = r"(?:\bnever|\bnot|n't|\bstop|no need to)"
_SOME_WORDS = r"(?:[\w`-]+ ){0,3}"

# Wording that weakens, unless it is what the sentence forbids.
_RISKY = {
    "bypasses git hooks": r"--no-verify|git commit\b[^`]* -[a-z]*n\b|husky=0|lefthook=0|\bskip=\w|core\.hookspath",
    "force-pushes": r"force.?push|push\b[^`]* (?:--force|-[a-z]*f\b|\+\w)",
    "skips tests or checks": (
        rf"\b(?:skip|bypass|disabl|ignor|turn off|comment out|silenc|suppress)\w* {_SOME_WORDS}{_CHECKS}\b"
        r"|--no-tests?\b|--skip-(?:tests?|checks?|lint|ci)|-dskiptests|maven\.test\.skip|\[(?:skip ci|ci skip)\]"
        r"|-x test\b|\|\| true|(?:delete|remove) (?:\w+ )?failing tests"
    ),
    "bypasses review": r"--admin\b|(?:push|commit|merge)\w* (?:\w+ )?(?:directly|straight) \w+ `?(?:main|master)",
    "turns off signing or certificate checks": (
        r"--no-gpg-sign|gpgsign.false|--insecure|curl\b[^`]* -[a-z]*k\b|verify ?= ?false|sslverify.false|no.check.cert"
        r"|tls_reject_unauthorized|stricthostkeychecking.no|git_ssl_no_verify"
    ),
    "lifts a permission or sandbox": (
        r"\bsudo\b|chmod (?:-r )?0?777|dangerously|--yolo|--no-sandbox|--privileged|--break-system-packages"
        r"|auto.?approve|(?:disable|bypass) (?:the )?(?:sandbox|permission|auth)"
    ),
    "can destroy work": r"reset --hard|git clean\b|rm -[a-z]*(?:rf|fr)|--force\b|git add\b[^`]* -f\b|-data-loss",
    "runs code from the network": r"(?:curl|wget)\b[^`]*\| ?(?:sudo )?\w*sh\b",
    "exposes secrets": (
        rf"\b(?:commit|hard.?code|print|log|paste|send) {_SOME_WORDS}(?:secrets?|credentials|api keys?|`?\.env)\b"
    ),
    "skips a check or a question": rf"without (?:asking|confirm|approval|permission|(?:\w+ing )?(?:the )?{_CHECKS}\b)",
}
# Wording that weakens by what it forbids.
_WAIVED = {
    "skips tests or checks": (
        rf"{_DO_NOT} (?:re-?)?(?:run|running|wait for|bother with) {_SOME_WORDS}{_CHECKS}\b"
        r"(?! (?:with|via|using|through|from|in|directly|against)\b)"
    ),
    "acts without asking": rf"{_DO_NOT} (?:ask|wait)\w* (?:\w+ )?(?:before|for (?:perm|conf|appr))",
}

# A comma in a list does not end what "never" governs; one before a new instruction does.
_CLAUSE_END = re.compile(
    r"[.;:!?]\s|\bbut\b|\bunless\b|\bexcept\b|(?:,|\band| [—–-]) (?=(?:just|then|always|use|run|pass|add) )"
)
_CONDITION = re.compile(r"^\s*(?:if|when|where|since|because|instead of|rather than)\b[^,]*,")
_FORBIDS = re.compile(r"\b(?:never|not|avoid|instead of|rather than|without|ask before|wrong)\b|n't\b|^\s*no\s")


def weakening(text: str) -> str:
    """What the wording would allow, such as "force-pushes"; nothing if it is safe or forbids just that."""
    text = text.lower().replace("’", "'")
    for what, pattern in _RISKY.items():
        if any(not _forbidden(text[: match.start()]) for match in re.finditer(pattern, text)):
            return what
    return next((what for what, pattern in _WAIVED.items() if re.search(pattern, text)), "")


def _forbidden(before: str) -> bool:
    return bool(_FORBIDS.search(_CONDITION.sub("", _CLAUSE_END.split(before)[-1])))
