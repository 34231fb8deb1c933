"""What must hold for any bytes. The seeded tests and the fuzzer in fuzz/ both call these."""

import json
import shutil
import sqlite3
from contextlib import chdir, closing, suppress
from pathlib import Path

from click.testing import CliRunner

from frictionloop import importers
from frictionloop.cli.main import fl
from frictionloop.errors import FrictionError
from frictionloop.hosts import part
from frictionloop.importers import backup
from frictionloop.kernel import hook_json
from frictionloop.kernel.hook_call import Answer
from frictionloop.scan import scan
from frictionloop.store import Store
from tests.hosts.scenarios import HISTORIES
from tests.importers.test_tools import install
from tests.support import SAMPLES, Transcript

LISTINGS = ["recent -d 1000000", "recent -d 1000000 --json", "pattern -d 1000000", "pending", "status", "digest -f"]
LISTINGS += ["", "review --json", "review --pack", "export"]


def run(*arguments):
    """A command, in this process. It must succeed."""
    done = CliRunner().invoke(fl, list(map(str, arguments)), catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done.stdout


def list_everything():
    for listing in LISTINGS:
        run(*listing.split())


class _Files:
    """An input's first line picks one of the files, and the rest replaces it."""

    def __init__(self, paths):
        self.files = [(_Database if path.read_bytes().startswith(b"SQLite") else _Text)(path) for path in sorted(paths)]
        self.seeds = [b"%s\n%s" % (b"\1" * number, file.seed) for number, file in enumerate(self.files)]

    def write(self, data):
        number, _, content = data.partition(b"\n")
        file = self.files[sum(number) % len(self.files)]
        file.write(content)
        return file


class Transcripts(_Files):
    """A host's sample history under the current home."""

    def __init__(self, host):
        HISTORIES[host].lay_out(Path.home())
        reader = part(host, "reader")
        super().__init__(file for root in reader.roots() if root.exists() for file in reader.find(root))

    def check(self, data):
        """Whatever the file holds, the scan must take from it what it can."""
        file = self.write(data)
        with Store() as store:
            for table in ("sources", "events", "turns", "actions", "conversations", "folders", "themes"):
                store.write(f"DELETE FROM {table}")
            assert scan(store, [file.path]).unreadable == []


class Imports(_Files):
    """Another tool's sample files under the current home, or with the name "export" a file from `fl export`."""

    def __init__(self, tool):
        self._tool, self._project = tool, Path.home() / "shop"
        self._project.mkdir(exist_ok=True)
        super().__init__([self._export()] if tool == "export" else install(tool, Path.home()))

    def _export(self):
        install("vibe-wrap", Path.home())
        for _ in range(2):
            Transcript(self._project).person("add it").shell("pip install x").person("no, use uv, not pip")
        with chdir(self._project):
            for command in ("import", "rule add Hush. --deny-command pip --yes", "pattern", "digest -f", "disable"):
                run(*command.split())
        run("export", path := Path.home() / "export.json")
        return path

    def check(self, data):
        """Into an empty store, it is taken or refused with a reason. What was taken can be listed."""
        file = self.write(data)
        shutil.rmtree(Path.home() / ".frictionloop", ignore_errors=True)
        with Store() as store, suppress(FrictionError):
            if self._tool == "export":
                backup.restore(store, file.path.read_bytes())
            else:
                importers.take_found(store, self._tool, [self._project], owner="dev")
        list_everything()
        file.write(file.seed)


class _Text:
    def __init__(self, path):
        self.path, data = path, path.read_bytes()
        self.seed = json.dumps(json.loads(data)).encode() if path.suffix == ".json" else data

    def write(self, content):
        self.path.write_bytes(content)


class _Database:
    """As JSON lines, a row is its table, its number and its cells. A cell that holds JSON is opened up."""

    def __init__(self, path):
        self.path, self._original = path, shutil.copy(path, Path.home() / f"{path.stem}.original")
        with closing(sqlite3.connect(path)) as database:
            database.row_factory = sqlite3.Row
            query = "SELECT name FROM sqlite_schema WHERE type = 'table' AND sql NOT LIKE '%WITHOUT ROWID%'"
            rows = [
                [table, row[0], {name: _opened(row[name]) for name in row.keys()[1:] if type(row[name]) is not bytes}]
                for (table,) in database.execute(query).fetchall()
                for row in database.execute(f'SELECT rowid, * FROM "{table}"')
            ]
        self._lines = [json.dumps(row).encode() for row in rows]
        self.seed = b"\n".join(self._lines)

    def write(self, content):
        shutil.copy(self._original, self.path)
        with closing(sqlite3.connect(self.path)) as database, database:
            database.execute("PRAGMA synchronous = OFF")
            for line in sorted(set(content.splitlines()).difference(self._lines)):
                # What SQLite itself would not hold is no input to the reader.
                with suppress(ValueError, TypeError, AttributeError, OverflowError, RecursionError, sqlite3.Error):
                    table, number, cells = json.loads(line)
                    for name, cell in cells.items():
                        value = json.dumps(cell) if isinstance(cell, dict | list) else cell
                        database.execute(f'UPDATE "{table}" SET "{name}" = ? WHERE rowid = ?', (value, number))


def _opened(cell):
    return json.loads(cell) if isinstance(cell, str) and cell.startswith('{"') else cell


class Payloads:
    """A host's sample hook payloads."""

    def __init__(self, host):
        self._codec = part(host, "codec")
        whole = [path.read_bytes() for path in sorted((SAMPLES / host).glob("hooks/*.json"))]
        lines = [line for path in sorted((SAMPLES / host).glob("events-*")) for line in path.read_bytes().splitlines()]
        self.seeds = [json.dumps(json.loads(payload)).encode() for payload in whole + lines]

    def check(self, data):
        """Any bytes are refused, ignored, or become a call whose text is text and that can be answered."""
        try:
            payload = hook_json.loads(data.decode("utf-8", "replace"))
        except ValueError:
            return
        if not isinstance(payload, dict):
            return
        json.loads(hook_json.dumps(self._codec.silence(payload)))
        if not (call := self._codec.decode(payload)):
            return
        texts = [call.session, call.folder, call.cwd, call.turn, call.transcript, call.text, call.reply, call.sender]
        if tool := call.tool:
            texts += [tool.id, tool.name, tool.command, tool.output, tool.outcome]
            texts += [text for change in tool.changes for text in (change.path, change.old, change.new)]
        assert all(isinstance(text, str) for text in texts), texts
        answer = Answer()
        answer.context, answer.notice, answer.stop = "context", "notice", "stop"
        json.loads(hook_json.dumps(part(call.host, "codec").encode(call, answer)))
