"""What must hold for any bytes. The seeded tests and the fuzzer in fuzz/ both call these."""

import json
import shutil
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from click.testing import CliRunner

from frictionloop.cli.main import fl
from frictionloop.hosts import part
from frictionloop.kernel import hook_json
from frictionloop.kernel.hook_call import Answer
from frictionloop.scan import scan
from frictionloop.store import Store
from tests.hosts.scenarios import HISTORIES
from tests.support import SAMPLES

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


class Transcripts:
    """A host's sample history under the current home. An input replaces one of its files."""

    def __init__(self, host):
        HISTORIES[host].lay_out(Path.home())
        reader = part(host, "reader")
        found = sorted(file for root in reader.roots() if root.exists() for file in reader.find(root))
        self.files = [(_Database if file.read_bytes().startswith(b"SQLite") else _Text)(file) for file in found]
        self.seeds = [b"%s\n%s" % (b"\1" * number, file.seed) for number, file in enumerate(self.files)]

    def check(self, data):
        """The first line picks the file. Whatever follows, the scan must take from it what it can."""
        number, _, content = data.partition(b"\n")
        file = self.files[sum(number) % len(self.files)]
        file.write(content)
        with Store() as store:
            for table in ("sources", "events", "turns", "actions", "conversations", "folders", "themes"):
                store.write(f"DELETE FROM {table}")
            assert scan(store, [file.path]).unreadable == []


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
