"""The one program that hosts are given. Its path never changes, and it exits 0 whatever has become of the package."""

import importlib.util
import shlex
import sys
from pathlib import Path

from frictionloop.config import home
from frictionloop.files import write_atomically
from frictionloop.hosts.installer import LAUNCHER_NAME
from frictionloop.kernel.hook_files import live_path
from frictionloop.kernel.system import WINDOWS, data_home
from frictionloop.live.bundling import bundle, compiled

# Hooks run in whatever folder the agent is in, so a relative FRICTIONLOOP_HOME keeps the meaning it had for `fl init`.
_SCRIPT = """\
#!/bin/sh
# Written by `fl init`. It answers an agent's hook, and does nothing once frictionloop is gone.
case $FRICTIONLOOP_HOME in /* | '~/'* | ?:*) ;; *) export FRICTIONLOOP_HOME="{home}" ;; esac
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
    write_atomically(boot.with_name("bundle"), bundle())
    write_atomically(boot, importlib.util.MAGIC_NUMBER + bytes(12) + compiled(Path(__file__).with_name("boot.py")))
    write_atomically(path(), script(Path(sys.executable).as_posix(), folder.as_posix(), boot.as_posix()).encode())
    path().chmod(0o700)
    if WINDOWS:
        batch = _BATCH_FILE.format(python=sys.executable, home=folder, boot=boot)
        write_atomically(path().with_suffix(".cmd"), batch.replace("\n", "\r\n").encode("oem"))
    return path()


def script(python: str, folder: str, boot: str) -> str:
    in_double_quotes = "".join("\\" + letter if letter in '\\"$`' else letter for letter in folder)
    return _SCRIPT.format(python=shlex.quote(python), home=in_double_quotes, boot=shlex.quote(boot))
