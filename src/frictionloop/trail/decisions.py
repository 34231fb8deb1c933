"""The decision log, in Markdown or JSON lines."""

import re
from datetime import datetime
from pathlib import Path

import msgspec
from msgspec import Struct

from frictionloop.config import load_config
from frictionloop.errors import FrictionError
from frictionloop.files import read_as, read_text
from frictionloop.kernel import hook_json
from frictionloop.kernel.redaction import redact
from frictionloop.phrasing import project_name
from frictionloop.projects import Place
from frictionloop.trail import journal
from frictionloop.trail.logs import Logs, own_folder, text_of, time_of, vibe_wrap_folder
from frictionloop.trail.markdown import code, plain, safe_line

SUFFIXES = {"file-md": ".md", "file-jsonl": ".jsonl"}
BACKENDS = (*SUFFIXES, "disabled")
_HEADING = re.compile(r"^##\s+(\d{4}-\d\d-\d\d)\s*?$|^###\s+(\d\d:\d\d)\s+[—–-]+\s+(.+)$", re.MULTILINE)
_FOOTER = re.compile(r"^—\s(.*?)(?:`([^`]+)`)?\s*\Z", re.MULTILINE)


class Decision(Struct):
    time: float
    title: str
    body: str
    project_tag: str = ""


class Setting(Struct):
    backend: str = ""
    file_path: str | None = None


class _VibeWrapConfig(Struct):
    decision_log: Setting = msgspec.field(default_factory=Setting)


def vibe_wrap_setting(path: Path) -> Setting | None:
    """What one of vibe-wrap's config files chose, when it is a backend that we have."""
    if not path.is_file():
        return None
    setting = read_as(path, _VibeWrapConfig).decision_log
    return setting if setting.backend in BACKENDS else None


def log_file(place: Place) -> Path | None:
    """Where this project's decisions go; None when the log is turned off."""
    checkout = Path(place.checkout)
    own = load_config().wrap
    of_project = vibe_wrap_setting(checkout / ".vibe-wrap" / "config.json")
    setting = (
        of_project
        or (Setting(own.decision_backend, own.decision_file) if own.decision_backend or own.decision_file else None)
        or vibe_wrap_setting(vibe_wrap_folder() / "config.json")
        or Setting()
    )
    if setting.backend == "disabled":
        return None
    name = f"decisions{SUFFIXES[setting.backend or 'file-md']}"
    if setting.file_path:
        chosen = (checkout / Path(setting.file_path).expanduser()).resolve()
        # A cloned repository must not point us at the person's other files.
        if not of_project or (chosen.suffix in SUFFIXES.values() and chosen.is_relative_to(checkout)):
            return chosen
    usual = (checkout / "docs" / name).resolve()
    return usual if usual.parent.is_dir() and usual.is_relative_to(checkout) else own_folder() / name


def made_since(logs: Logs, place: Place, since: float) -> list[Decision]:
    path = log_file(place)
    if path is None or not path.is_file():
        return []
    if path.suffix == ".jsonl":
        keys = ("title", "body", "project_tag")
        found = [Decision(time_of(record), *(text_of(record, key) for key in keys)) for record in logs.file(path)]
    else:
        found = _from_markdown(read_text(path))
        since -= since % 60  # its headings have no seconds
    shared = not path.is_relative_to(place.checkout)
    tags = ("", project_name(place.project), project_name(place.checkout))
    return [each for each in found if each.time >= since and (not shared or each.project_tag in tags)]


def record(place: Place, title: str, body: str = "", link: str = "") -> Path:
    """Add a decision at the end of the log, and leave the rest of the file as it is."""
    path = log_file(place)
    if path is None:
        raise FrictionError("The decision log is turned off. `fl wrap --reconfigure` turns it on.")
    if not title.strip():
        raise FrictionError("A decision needs a title.")
    before = path.read_bytes() if path.is_file() else b""
    title, body, tag = safe_line(title), redact(body).strip(), project_name(place.project)
    if path.suffix == ".jsonl":
        fields = {"timestamp": journal.stamp(), "title": title, "body": body, "project_tag": tag, "link": link}
        text = hook_json.compact({key: value for key, value in fields.items() if value or key != "link"}) + "\n"
    else:
        text = _as_markdown(read_text(path) if before else "", title, body, tag, link)
    if before and not before.endswith(b"\n"):
        text = f"\n{text}"
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a", encoding="utf-8", errors="replace", newline="\r\n" if b"\r\n" in before else "\n") as file:
        file.write(text)
    return path


def _as_markdown(before: str, title: str, body: str, tag: str, link: str) -> str:
    now = datetime.now()
    days = [heading[1] for heading in _HEADING.finditer(before) if heading[1]]
    blocks = [
        "" if days[-1:] == [f"{now:%Y-%m-%d}"] else f"## {now:%Y-%m-%d}",
        f"### {now:%H:%M} — {plain(title)}",
        re.sub(r"(?m)^(\s*)(#|```|~~~)", r"\1\\\2", body.replace("<", "\\<")),
        f"— [Wrap doc]({link}) · {code(tag)}" if link else f"— {code(tag)}",
    ]
    return ("\n" if before else "") + "\n\n".join(filter(None, blocks)) + "\n"


def _from_markdown(text: str) -> list[Decision]:
    decisions = []
    day = ""
    pieces = _HEADING.split(text)
    for heading, clock, title, body in zip(*(pieces[start::4] for start in range(1, 5)), strict=True):
        day = heading or day
        try:
            time = datetime.fromisoformat(f"{day}T{clock}").timestamp()
        except ValueError:  # a day's heading, or one that only looks like a decision's
            continue
        footer = _FOOTER.search(body)
        words = (re.sub(r"\\(\W|_)", r"\1", each).strip() for each in (title, _FOOTER.sub("", body)))
        decisions.append(Decision(time, next(words), next(words), (footer and footer[2]) or ""))
    return decisions
