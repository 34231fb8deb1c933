"""Script runners: the names that their files define, and the name that a command asks for."""

import re
from collections.abc import Callable
from typing import Any

import msgspec
from msgspec import Struct


class Defined(Struct):
    names: set[str]
    complete: bool = True  # False when the file includes others, or makes names up as it runs


class Runner(Struct, frozen=True):
    noun: str
    files: tuple[str, ...]  # patterns for their names
    read: Callable[[str], Defined]


class Request(Struct):
    runner: Runner
    name: str
    certain: bool  # False when the word might also be a program, a file or one of the runner's own commands


def _json_keys(section: str) -> Callable[[str], Defined]:
    def read(text: str) -> Defined:
        try:
            return Defined(set(msgspec.json.decode(text, type=dict[str, Any]).get(section) or ()))
        except (msgspec.DecodeError, TypeError, UnicodeError):
            return Defined(set(), complete=False)

    return read


def _make_targets(text: str) -> Defined:
    heads = re.findall(r"^ *([^\s#:=][^#:=\n]*):(?!:?=)", text.replace("\\\n", " "), re.MULTILINE)
    names = {name for head in heads for name in head.split()}
    open_ended = re.search(r"^[-s]?include\s|\$\(eval\b|^\.DEFAULT\s*:", text, re.MULTILINE)
    return Defined(
        names, not open_ended and not any(name == "%" or "$" in name or name.endswith("%") for name in names)
    )


def _just_recipes(text: str) -> Defined:
    names = re.findall(r"^(?:alias\s+(?=\S+\s*:=)|@?(?=[^\n]*:(?!=)))([A-Za-z_][\w-]*)", text, re.MULTILINE)
    return Defined(set(names), not re.search(r"^(import|mod|set\s+fallback)\b", text, re.MULTILINE))


def _tasks(text: str) -> Defined:
    from ruamel.yaml import YAML
    from ruamel.yaml.error import YAMLError

    try:
        content = YAML(typ="safe").load(text)
        tasks = content["tasks"]
        aliases = [alias for task in tasks.values() if isinstance(task, dict) for alias in task.get("aliases", ())]
    except (YAMLError, TypeError, KeyError, AttributeError, ValueError, RecursionError):
        return Defined(set(), complete=False)
    names = {name for name in (*tasks, *aliases) if isinstance(name, str)}
    return Defined(names, "includes" not in content and not any("*" in name for name in names))


_NPM = Runner("script", ("package.json",), _json_keys("scripts"))
_DENO = Runner("task", ("deno.json", "deno.jsonc"), _json_keys("tasks"))
_COMPOSER = Runner("script", ("composer.json",), _json_keys("scripts"))
_MAKE = Runner("make target", ("Makefile", "makefile", "GNUmakefile", "*.mk"), _make_targets)
_JUST = Runner("recipe", ("justfile", "Justfile", ".justfile", "*.just"), _just_recipes)
_TASK = Runner("task", ("[Tt]askfile*.yml", "[Tt]askfile*.yaml"), _tasks)

# By the words before the name: the runner, and whether the name can be nothing but one of its scripts.
_PREFIXES = {
    ("npm", "run"): (_NPM, True),
    ("npm", "run-script"): (_NPM, True),
    ("pnpm", "run"): (_NPM, True),
    ("yarn", "run"): (_NPM, False),
    ("bun", "run"): (_NPM, False),
    ("deno", "task"): (_DENO, False),
    ("composer", "run"): (_COMPOSER, True),
    ("composer", "run-script"): (_COMPOSER, True),
    ("npm",): (_NPM, False),
    ("pnpm",): (_NPM, False),
    ("yarn",): (_NPM, False),
    ("bun",): (_NPM, False),
    ("composer",): (_COMPOSER, False),
    ("make",): (_MAKE, True),
    ("just",): (_JUST, True),
    ("task",): (_TASK, True),
}
# These work with no script of that name, even where there once was one.
_BUILT_IN = {
    "npm": "install ci add audit publish pack version update link init exec start restart docs outdated prune rebuild",
    "pnpm": "install add audit publish pack version update link init exec dlx start deploy setup prune rebuild dedupe",
    "yarn": "install add audit publish pack version upgrade link init exec dlx check dedupe",
    "bun": "install add audit publish update link init test build",
    "composer": "install update require audit validate",
}
_NAME = re.compile(r"[A-Za-z][\w:-]*")


def request(argv: list[str]) -> Request | None:
    """What a command asks its runner for. With another option in front we cannot tell what is a value, so nothing."""
    if argv[1:2] in (["--filter"], ["-F"], ["workspace"]):  # one package of a workspace
        argv = [argv[0], *argv[3:]]
    for length in (2, 1):
        if known := _PREFIXES.get(tuple(argv[:length])):
            runner, certain = known
            words = [word for word in argv[length:] if "=" not in word]
            if length == 1 and words[:1] and words[0] in _BUILT_IN.get(argv[0], "").split():
                return None
            elsewhere = any(word in ("-C", "-f", "--prefix", "--if-present") for word in words)
            return Request(runner, words[0], certain) if words and _NAME.fullmatch(words[0]) and not elsewhere else None
    return None
