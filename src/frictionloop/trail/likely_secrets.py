"""Files that should not be committed or pushed without a second look, by their name or by what is new in them."""

import re
from pathlib import Path, PurePosixPath

from frictionloop.git import git, try_git
from frictionloop.kernel.redaction import redact
from frictionloop.trail.repository import Change

_NAMES = (
    *(".env", ".env.*", ".env-*", "*.env", ".envrc", ".netrc", "_netrc", ".pgpass", ".pypirc", ".htpasswd"),
    *("*.pem", "*.key", "*.p12", "*.pfx", "*.p8", "*.ppk", "*.jks", "*.keystore", "*.kdbx", "*.tfstate", "*.tfvars"),
    *("id_rsa", "id_dsa", "id_ecdsa", "id_ed25519", "credentials", ".git-credentials", "kubeconfig"),
    *("*credentials*.json", "*service?account*.json", "client_secret*.json"),
    *("secrets.json", "secrets.y*ml", "secrets.toml", "secrets.txt", "*.secret", "*.secrets"),
)
_TEMPLATES = {"example", "sample", "template", "dist", "defaults"}
_CODE = re.compile(r"\.(pyi?|[cm]?[jt]sx?|go|rs|java|kt|rb|php|cs|swift|[ch](pp)?|cc)")
# In code, `password = form.password` names a variable. Matches a string or a URL, else the sign before such a name.
_TEXT_OR_SIGN = re.compile(r"""("[^"\n]*"|'[^'\n]*'|`[^`]*`|://\S*)|[=:](?![=> \t]*["'`])""")
_EXAMINED_BYTES = 2 * 1024 * 1024
_PATCH = ("--unified=0", "--no-color", "--no-ext-diff", "--no-textconv", "--no-renames", "--dst-prefix=b/")
BY_NAME = "its name suggests a secret"
BY_CONTENT = "it holds what looks like a secret"


def flag(folder: Path, changes: list[Change]) -> None:
    """Set `secret` on the changes that may hold one. Lines that were committed before do not count."""
    added = _added_lines(try_git(folder, "diff", *_PATCH, "HEAD") or "")
    for change in changes:
        path = folder / change.path
        if change.state in ("untracked", "added") and path.is_file() and not path.is_symlink():
            change.secret = _reason(change.path, _start_of(path))
        elif change.state in ("modified", "conflicted"):
            change.secret = _reason(change.path, added.get(change.path, ""))


def in_commits(folder: Path, revisions: str) -> dict[str, str]:
    """Paths that any of those commits gave a likely secret, even if a later one took it out, each with the reason."""
    log = ("log", "--no-show-signature", "--format=", revisions)
    added = _added_lines(git(folder, *log, "--patch", *_PATCH))
    paths = git(folder, *log, "--name-only", "--diff-filter=AM", "--no-renames", "-z").split("\0")
    return {path: reason for path in paths if path and (reason := _reason(path, added.get(path, "")))}


def _reason(path: str, text: str) -> str:
    name = PurePosixPath(PurePosixPath(path.lower()).name)
    if any(map(name.match, _NAMES)) and _TEMPLATES.isdisjoint(name.name.split(".")):
        return BY_NAME
    if _CODE.fullmatch(name.suffix):
        text = _TEXT_OR_SIGN.sub(lambda match: match[1] or ";", text)
    return BY_CONTENT if redact(text) != text else ""


def _start_of(path: Path) -> str:
    try:
        with path.open("rb") as file:
            content = file.read(_EXAMINED_BYTES)
    except OSError:  # then git cannot add it either
        return ""
    return "" if b"\0" in content else content.decode("utf-8", "replace")


def _added_lines(patch: str) -> dict[str, str]:
    added: dict[str, str] = {}
    for file in f"\n{patch}".split("\ndiff --git ")[1:]:
        header, _, hunks = file.partition("\n@@")
        name = header.rpartition("\n+++ ")[2].removesuffix("\t")
        if name.startswith('"'):  # git quotes as C does
            name = name[1:-1].encode("latin-1", "backslashreplace").decode("unicode_escape")
        path = name.removeprefix("b/")
        added[path] = added.get(path, "") + "".join(f"{line[1:]}\n" for line in hunks.split("\n") if line[:1] == "+")
    return added
