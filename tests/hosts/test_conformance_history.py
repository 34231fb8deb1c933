"""What every host's history reader must do."""

import json
import shutil
import subprocess
import sys

import msgspec
import pytest

from frictionloop.hosts import TITLES
from frictionloop.hosts.protocol import Bookmark, readers
from frictionloop.model import OUTPUT_CHARS, Action, Result, Turn
from frictionloop.scan import scan
from tests.hosts.scenarios import HISTORIES, damaged, read

for_json_lines = pytest.mark.parametrize("host", [host for host in TITLES if HISTORIES[host].json_lines])


@pytest.fixture(params=TITLES)
def host(request):
    return request.param


@pytest.fixture
def files(host, home):
    HISTORIES[host].lay_out(home)
    reader = readers()[host]
    found = sorted(path for root in reader.roots() if root.exists() for path in reader.find(root))
    assert found
    return found


def line_files(files):
    found = [path for path in files if path.suffix == ".jsonl"]
    assert found
    return found


def said(steps):
    return {step.id: step.text for step in steps if isinstance(step, Turn)}


def sort_keys(lines):
    return "".join(json.dumps(json.loads(line), sort_keys=True) + "\n" for line in lines.splitlines()).encode()


def timeless(steps):
    return [msgspec.structs.replace(step, time=0) for step in steps]


def test_it_looks_only_in_the_persons_home(host, home):
    assert all(root.is_relative_to(home) for root in readers()[host].roots())


def test_no_other_reader_claims_its_files(host, files):
    for path in files:
        head = path.read_bytes()[:65536]
        assert [name for name, reader in readers().items() if reader.recognises(path, head)] == [host], path


@pytest.mark.parametrize("content", [b"{}\n", b'{"name": "shop"}', b"# Notes\n", b"\0\1\2", b"SQLite format 3\0junk"])
def test_it_claims_no_other_file(host, home, content):
    (home / "other.jsonl").write_bytes(content)
    assert not readers()[host].recognises(home / "other.jsonl", content)


def test_turns_are_what_a_person_typed_once_each(host, files):
    turns = {id: text for path in files for id, text in said(read(host, path)).items()}
    assert len(turns) == HISTORIES[host].turns, turns
    assert any(text.startswith(HISTORIES[host].correction) for text in turns.values())
    assert not [text for text in turns.values() if text.startswith(("<", "# AGENTS.md", "[")) or not text.strip()]


def test_conversations_name_their_host_session_and_folder(host, files):
    for batch in (batch for path in files for batch in readers()[host].read(path, Bookmark())):
        assert (batch.host, bool(batch.session), bool(batch.cwd)) == (host, True, True)
        assert not (batch.subagent and said(batch.steps))


def test_each_result_follows_its_action(host, files):
    failed = set()
    for path in files:
        actions = {}
        for step in read(host, path):
            if isinstance(step, Action):
                assert step.id not in actions
                actions[step.id] = step
            elif isinstance(step, Result):
                assert step.action_id in actions and len(step.output) <= OUTPUT_CHARS
                failed |= {actions[step.action_id].command} if step.outcome == "failed" else set()
    assert HISTORIES[host].failed in {*failed, None}


def test_a_scan_stores_each_turn_once_wherever_the_file_is(host, files, store, home):
    report = scan(store)
    assert (report.unknown_files, report.unreadable, report.bad_lines) == ([], [], {})
    assert list(report.conversations) == [host]
    stored = store.rows("SELECT id FROM turns UNION ALL SELECT id FROM events")
    assert store.value("SELECT count(*) FROM events WHERE quote LIKE ?", f"{HISTORIES[host].correction}%")

    copy = shutil.copytree(next(root for root in readers()[host].roots() if root.exists()), home / "a copy")
    assert scan(store, [copy]).files_read >= len(files)
    assert store.rows("SELECT id FROM turns UNION ALL SELECT id FROM events") == stored


@for_json_lines
def test_reading_a_growing_file_gives_the_same_steps(host, files):
    for path in line_files(files):
        content, whole = path.read_bytes(), read(host, path)
        bookmark, steps = Bookmark(), []
        for end in [*range(700, len(content), 700), len(content)]:  # mostly in the middle of a line
            path.write_bytes(content[:end])
            if not bookmark.offset:
                bookmark, steps = Bookmark(), []
            steps += read(host, path, bookmark)
            bookmark = msgspec.json.decode(msgspec.json.encode(bookmark), type=Bookmark)
        assert timeless(steps) == timeless(whole)


def test_a_bookmark_holds_no_conversation_text(host, files):
    for path in files:
        bookmark = Bookmark()
        steps = read(host, path, bookmark)
        texts = [*said(steps).values(), *(step.command for step in steps if isinstance(step, Action))]
        assert not [text for text in texts if len(text) > 8 and text in " ".join(bookmark.notes.values())]


@pytest.mark.parametrize(
    "resave",
    [lambda data: data.replace(b"\n", b"\r\n"), lambda data: b"\xef\xbb\xbf" + data, bytes.rstrip, sort_keys],
    ids=["CRLF", "BOM", "no final newline", "other key order"],
)
@for_json_lines
def test_a_file_saved_another_way_says_the_same(host, files, resave):
    for path in line_files(files):
        before = said(read(host, path))
        path.write_bytes(resave(path.read_bytes()))
        assert readers()[host].recognises(path, path.read_bytes()[:65536])
        assert said(read(host, path)) == before


@for_json_lines
def test_a_bad_line_is_counted_and_loses_nothing(host, files):
    for path in line_files(files):
        before, bookmark = said(read(host, path)), Bookmark()
        first, _, rest = path.read_bytes().partition(b"\n")
        path.write_bytes(first + b'\n{"cut short\n[1]\n\xff\xfe\n' + rest)
        assert said(read(host, path, bookmark)) == before
        assert bookmark.bad_lines == 3


@pytest.mark.parametrize("wrong", [None, 7, "x", [], [7], {}])
@for_json_lines
def test_no_field_of_the_wrong_type_stops_the_reading(host, files, wrong):
    path = max(line_files(files), key=lambda path: len(read(host, path)))
    records = [json.loads(line) for line in path.read_bytes().splitlines()]
    before = said(read(host, path))
    with path.open("a", encoding="utf-8") as file:
        file.writelines(json.dumps(copy) + "\n" for record in records for copy in damaged(record, wrong))
    assert said(read(host, path)).keys() >= before.keys()


def test_looking_for_files_imports_nothing_heavy():
    code = "import sys; from frictionloop.hosts.protocol import readers; readers(); print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, encoding="utf-8", check=True)
    assert not {"zstandard", "tree_sitter", "markdown_it", "tomllib", "numpy"} & set(done.stdout.split())
