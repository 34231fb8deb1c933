"""Ways of working that people ask for in many different words, so that shared words alone would not connect them."""

import re
from typing import NamedTuple


class Practice(NamedTuple):
    hints: tuple[str, ...]  # one must occur before the pattern is tried
    pattern: str
    rule: str  # the draft, for when no quote reads as an instruction


PRACTICES = {
    "reuse": Practice(
        (
            "duplic",
            "already",
            "repeat",
            "existing",
            "reuse",
            "re-use",
            "places",
            "dry",
            "重复",
            "重複",
            "중복",
            "dubbel",
        ),
        r"duplicat|re-?use|(?:two|multiple|several) places|repeated|\bdry\b(?!.run)|重复|重複|중복|dubbel"
        r"|already (?:have|has|exists?|a |an )|(?:is|s) already \w+ \w+"
        r"|existing (?:helper|function|util|code|logic|comp)",
        "Look for an existing helper before writing a new one, and keep each piece of logic in one place.",
    ),
    "write tests": Practice(
        ("test", "tdd", "测试", "テスト"),
        r"\btdd\b|tests? first|(?:write|add|wrote|forgot|missing|no|any|without|where are)(?: \w+){0,2} tests?\b"
        r"|[写加]测试|テストを?(?:書|追加)",
        "Write or update tests with every change.",
    ),
    "checks pass": Practice(
        ("fail", "lint", "typecheck", "fmt", "format", "ci ", "red", "run the", "break", "broke"),
        r"\b(?:ci|tests?|lint\w*|build|checks?|typecheck\w*|actions?|pipeline|e2e)\b.{0,25}\b(?:fail|red\b|broke|error)"
        r"|\bfail\w* .{0,12}\b(?:ci|tests?|lint\w*|checks?)\b"
        r"|\brun (?:the )?(?:tests?|lint\w*|formatter|typecheck)|\bfmt\b",
        "Run the formatter, the linter and the tests before committing or calling the work done.",
    ),
    "branch": Practice(
        ("branch", "main", "master", "分支", "ブランチ", "브랜치"),
        r"(?:new|separate|feature|own|cut a|create a|on a|in a) branch|branch (?:first|and pr)"
        r"|开分支|新分支|ブランチを?切"
        r"|(?:commit|push|work|direct|chang)\w*(?: \w+){0,3} (?:to|on|in|into) (?:the )?(?:main|master)\b",
        "Work on a branch and open a pull request; never commit to the default branch.",
    ),
    "do not commit": Practice(
        ("commit", "check", "gitignore", "push", "提交", "コミット", "커밋"),
        r"(?:n[o']?t|never|why did you)(?: \w+){0,3} (?:commit|check \w+ in\b|push)|gitignored"
        r"|不要提交|コミットしない|커밋하지",
        "Commit and push only what you were asked to.",
    ),
    "ask first": Practice(
        ("discuss", "talk", "ask", "yet", "approv", "permission", "confirm", "讨论", "相談", "勝手"),
        r"let'?s (?:discuss|talk)|discuss (?:first|before)|(?:ask|check with) (?:me )?(?:first|before)|勝手に|先讨论"
        r"|without (?:asking|my|approval|permission)|(?:didn'?t|did not|never) (?:ask|say|tell|approve)",
        "Propose the change and wait for a go-ahead before making it.",
    ),
    "docs": Practice(
        ("doc", "readme", "文档", "ドキュメント", "문서"),
        r"(?:updat|forg[eo]t|miss|about|sync|reflect)\w*.{0,30}\b(?:docs|documentation|readme)\b"
        r"|\b(?:docs|documentation|readme)\b.{0,25}(?:updat|out of date|outdated|stale|too\b|as well)",
        "Update the documentation and every README in the same change as the code.",
    ),
    "release notes": Practice(
        ("change", "bump"),
        r"change ?sets?\b|change ?log|\bbump",
        "Bump the version and add a changelog entry with each change that users will notice.",
    ),
    "delegate": Practice(
        ("agent", "delegat"),
        r"sub-?agents?|delegat|\(agent\)|(?:by|use|using|to) (?:the |an? )?[\w-]+ agents?\b",
        "Hand the work to the subagent that the project has for it.",
    ),
    "review threads": Practice(
        ("repl", "respond", "resolv", "thread"),
        r"(?:repl(?:y|ie)|respond|resolv)\w*.{0,40}(?:comments?|threads?|discussion)"
        r"|(?:comments?|threads?).{0,40}(?:repl(?:y|ie)|respond|resolv)",
        "Answer each review comment in its own thread, and resolve it once it is fixed.",
    ),
    "simple": Practice(
        ("simpl", "engineer", "complicat", "complex", "overkill", "复杂", "複雑"),
        r"simpler|simplif|keep it simple|over-?(?: )?(?:engineer|complicat|kill)|too compl|太复杂|複雑すぎ",
        "Choose the simplest design that does the job.",
    ),
    "plain writing": Practice(
        ("verbose", "concise", "read", "wordy", "too long", "jargon", "shorter", "冗長", "啰嗦", "簡潔"),
        r"verbose|concise|readab|wordy|too long|hard to (?:read|follow)|jargon|shorter|冗長|啰嗦|簡潔",
        "Write briefly and plainly.",
    ),
    "code comments": Practice(
        ("comments", "注释", "주석"),
        r"(?:remove|no|adding|add|many|unnecessary|useless|obvious|inline) (?:\w+ )?comments(?! (?:on|in|to) the pr)"
        r"|注释|주석",
        "",
    ),
    "verify": Practice(
        ("guess", "assum", "verify", "made up", "hallucinat", "actually", "猜", "推測"),
        r"(?:n[o']?t|stop|never|you(?:'re| are)?) (?:just )?(?:guess|assum)|made (?:that |this )?up|hallucinat"
        r"|did you (?:actually |even )?(?:verify|check|test|read)|不要猜|推測で",
        "Check the code or the documentation instead of guessing.",
    ),
    "no compatibility": Practice(
        ("compat", "legacy", "兼容", "互換"),
        r"backwards?[ -]?compat|legacy (?:code|support|fallback|path)|向后兼容|後方互換",
        "",
    ),
    "no hard-coding": Practice(
        ("hard", "magic", "写死", "硬编码", "ハードコ"),
        r"hard[ -]?cod|magic (?:number|string)|写死|硬编码|ハードコ",
        "Use named constants or configuration instead of hard-coded values.",
    ),
    "root cause": Practice(
        ("root cause", "hack", "workaround", "band"),
        r"root cause|\bhack|workaround|band-?aid",
        "Fix the cause, not the symptom.",
    ),
}


def practices_in(text: str) -> list[str]:
    lowered = text.lower().replace("’", "'")
    holds = lowered.__contains__
    return [
        name for name, each in PRACTICES.items() if any(map(holds, each.hints)) and re.search(each.pattern, lowered)
    ]
