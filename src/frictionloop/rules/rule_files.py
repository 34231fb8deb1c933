"""`.frictionloop/rules/<id>.toml`: the committed part of a rule. These come with cloned repositories, so trust none."""

import os
import re
from datetime import UTC, date, datetime
from pathlib import Path

import msgspec
from msgspec import Struct

from frictionloop import folders
from frictionloop.errors import FrictionError
from frictionloop.files import is_inside, read_text
from frictionloop.model import Check, Mode, Rule
from frictionloop.rules.instructions import Problem
from frictionloop.rules.wording import MAX_CHARS

FOLDER = folders.RULES
MAX_RULES = 2000
_MAX_BYTES = 64_000
_ID = re.compile(r"[A-Za-z0-9][\w.-]{0,63}", re.ASCII)


class RuleFile(Struct, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    document: str
    text: str
    mode: Mode = "watch"
    adopted: str = ""
    signature: str = ""
    check: Check | None = None


def file_name(rule_id: str) -> str:
    return f"{FOLDER}/{rule_id}.toml"


def file_path(checkout: Path, rule_id: str) -> Path:
    """Where a rule's file is, or would be written."""
    path = checkout / file_name(rule_id)
    if path.is_symlink() or Path(os.path.realpath(path.parent)) != Path(os.path.realpath(checkout)) / FOLDER:
        raise FrictionError(f"{file_name(rule_id)} is reached through a link. Rule files must be plain files.")
    return path


def rule_ids(checkout: Path) -> list[str]:
    folder = checkout / FOLDER
    if not os.path.isdir(folder) or not is_inside(folder, checkout):
        return []
    return sorted(name[:-5] for name in os.listdir(folder) if name.endswith(".toml") and not name.startswith("."))


def read_all(checkout: Path, project: str) -> tuple[list[Rule], list[Problem]]:
    """The checkout's rules as their files have them. A bad file costs only its own rule."""
    rules, problems = [], []
    ids = rule_ids(checkout)
    if os.path.isdir(checkout / FOLDER) and not is_inside(checkout / FOLDER, checkout):
        problems.append(Problem(FOLDER, f"{FOLDER} is a link that leads out of the project, so it was not read."))
    elif os.path.isdir(checkout / FOLDER):
        misnamed = (f"{FOLDER}/{name}" for name in os.listdir(checkout / FOLDER) if name.endswith((".TOML", ".Toml")))
        problems += [Problem(name, f"{name} was skipped: its name must end in .toml.") for name in misnamed]
    if len(ids) > MAX_RULES:
        message = f"{FOLDER} holds {len(ids):,} rules, and the limit is {MAX_RULES:,}. The rest were not read."
        problems.append(Problem(FOLDER, message))
    for rule_id in ids[:MAX_RULES]:
        name = file_name(rule_id)
        try:
            rules.append(_read(checkout / name, rule_id, project))
        except (FrictionError, OSError, ValueError, msgspec.MsgspecError, RecursionError) as error:
            problems.append(Problem(name, f"{name} was skipped: {str(error).rstrip('.')}."))
    return rules, problems


def encode(rule: Rule, existing: bytes | None = None) -> bytes:
    """The file for a rule. One that exists keeps its comments, its layout and its line ends."""
    import tomlkit

    content = RuleFile(document=rule.document, text=rule.text, signature=rule.signature, check=rule.check)
    values = msgspec.to_builtins(content)
    check = values.pop("check", None)
    values |= {"mode": rule.mode, "adopted": datetime.fromtimestamp(int(rule.adopted), UTC)}
    if check:
        values["check"] = check
    before = (existing or b"").decode("utf-8-sig")
    document = tomlkit.parse(re.sub(r"\r\n?", "\n", before))
    for name in RuleFile.__struct_fields__:
        if name not in values:
            document.pop(name, None)
        elif document.get(name) != values[name]:
            document[name] = values[name]
    return tomlkit.dumps(document).replace("\n", "\r\n" if "\r\n" in before else "\n").encode()


def _read(path: Path, rule_id: str, project: str) -> Rule:
    import tomllib

    if not _ID.fullmatch(rule_id):
        raise FrictionError("its name is the rule's id, so it can hold only letters, digits, '-', '_' and '.'")
    if path.is_symlink() or not path.is_file():
        raise FrictionError("it is not a plain file")
    if path.stat().st_size > _MAX_BYTES:
        raise FrictionError(f"it is over {_MAX_BYTES // 1000} KB")
    values = tomllib.loads(read_text(path))
    if isinstance(values.get("adopted"), date):
        values["adopted"] = values["adopted"].isoformat()
    content = msgspec.convert(values, RuleFile)
    text = " ".join(content.text.split())
    if not 0 < len(text) <= MAX_CHARS:
        raise FrictionError(f"its text must be 1 to {MAX_CHARS} characters long")
    return Rule(
        id=rule_id,
        project=project,
        text=text,
        document=content.document,
        check=content.check,
        mode=content.mode,
        origin="pulled",
        adopted=_seconds(content.adopted),
        signature=content.signature,
    )


def _seconds(moment: str) -> float:
    if not moment:
        return 0.0
    parsed = datetime.fromisoformat(moment)
    return max(parsed.replace(tzinfo=parsed.tzinfo or UTC).timestamp(), 0.0)
