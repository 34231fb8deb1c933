"""The one program that hosts are given. Its path never changes, and it exits 0 whatever has become of the package."""

import ast
import importlib.util
import marshal
import shlex
import sys
from importlib.machinery import ExtensionFileLoader, PathFinder
from pathlib import Path

import frictionloop
from frictionloop.config import home
from frictionloop.files import write_atomically
from frictionloop.hosts.installer import LAUNCHER_NAME
from frictionloop.kernel.hook_files import live_path, stamp
from frictionloop.kernel.system import WINDOWS, data_home

_PACKAGE = Path(frictionloop.__file__).parent
# Where hooks start importing. Whatever these import at their top is bundled with them.
_STARTS = (
    "kernel/*.py",
    "hosts/*/codec.py",
    *(f"tone/{name}.py" for name in ("engine", "profiles", "requests", "settings")),
    "live/guard_verdicts.py",
    *(f"live/{name}.py" for name in ("entry", "conversation", "nudge", "recall", "handiwork")),
    *(f"live/{name}.py" for name in ("handoff", "spool", "guard", "tone")),
)

_SCRIPT = """\
#!/bin/sh
# Written by `fl init`. It answers an agent's hook, and does nothing once frictionloop is gone.
export FRICTIONLOOP_HOME="${{FRICTIONLOOP_HOME:-{home}}}"
exec 2>/dev/null
{python} -I -S {boot} "$@" && exit 0
# Python or the package has been replaced. Either of these writes this file anew, and then answers.
{python} -I -m frictionloop hook "$@" || frictionloop hook "$@" || echo '{{}}'
exit 0
"""
_BATCH_FILE = """\
@echo off
rem Written by `fl init`. It answers an agent's hook, and does nothing once frictionloop is gone.
if not defined FRICTIONLOOP_HOME set "FRICTIONLOOP_HOME={home}"
"{python}" -I -S "{boot}" %* 2>nul || "{python}" -I -m frictionloop hook %* 2>nul || echo {{}}
exit /b 0
"""


def path() -> Path:
    return Path(data_home()).absolute() / LAUNCHER_NAME


def install() -> Path:
    """Write the launcher for this interpreter and this copy of the package."""
    folder = home()
    boot = Path(live_path("boot.pyc")).absolute()
    write_atomically(boot.with_name("bundle"), _bundle())
    write_atomically(boot, importlib.util.MAGIC_NUMBER + bytes(12) + _compiled(_PACKAGE / "live" / "boot.py"))
    write_atomically(path(), script(Path(sys.executable).as_posix(), folder.as_posix(), boot.as_posix()).encode())
    path().chmod(0o700)
    if WINDOWS:
        batch = _BATCH_FILE.format(python=sys.executable, home=folder, boot=boot)
        write_atomically(path().with_suffix(".cmd"), batch.replace("\n", "\r\n").encode("oem"))
    return path()


def script(python: str, folder: str, boot: str) -> str:
    in_double_quotes = "".join("\\" + letter if letter in '\\"$`}' else letter for letter in folder)
    return _SCRIPT.format(python=shlex.quote(python), home=in_double_quotes, boot=shlex.quote(boot))


def hot_modules() -> dict[str, Path]:
    """The source of each module that a hook may import before it knows that something is out of date."""
    found: dict[str, Path] = {}
    waiting = [source for pattern in _STARTS for source in _PACKAGE.glob(pattern)]
    while waiting:
        source = waiting.pop()
        parts = source.relative_to(_PACKAGE.parent).with_suffix("").parts
        name = ".".join(parts).removesuffix(".__init__")
        if name in found:
            continue
        found[name] = source
        wanted = [name.rpartition(".")[0]]
        for statement in ast.parse(source.read_bytes()).body:
            if isinstance(statement, ast.ImportFrom):
                wanted += [f"{statement.module}", *(f"{statement.module}.{each.name}" for each in statement.names)]
        waiting += filter(None, map(_source_of, wanted))
    return found


def _source_of(module: str) -> Path | None:
    top, *parts = module.split(".")
    if top != _PACKAGE.name or not all(part.islower() for part in parts):  # some file systems ignore case
        return None
    stem = _PACKAGE.joinpath(*parts)
    return next((each for each in (stem / "__init__.py", stem.with_suffix(".py")) if each.is_file()), None)


def _bundle() -> bytes:
    index, code = {}, bytearray()
    for name, source in sorted(hot_modules().items()):
        changed, size = stamp(str(source))
        compiled = _compiled(source)
        index[name] = (str(source).removeprefix(str(_PACKAGE)), changed, size, len(code), len(compiled))
        code += compiled
    libraries = [each for each in sys.path if Path(each).name in ("site-packages", "dist-packages")]
    header = marshal.dumps((list(dict.fromkeys([str(_PACKAGE.parent), *libraries])), str(_PACKAGE), index, _located()))
    return len(header).to_bytes(4) + header + code


def _located() -> dict[str, str]:
    """Where this interpreter keeps the compiled modules that hooks use, unless they are built in."""
    specs = filter(None, map(PathFinder.find_spec, ("_json", "fcntl", "mmap", "zlib")))
    return {spec.name: spec.origin for spec in specs if spec.origin and isinstance(spec.loader, ExtensionFileLoader)}


def _compiled(source: Path) -> bytes:
    return marshal.dumps(compile(source.read_bytes(), str(source), "exec", dont_inherit=True, optimize=2))
