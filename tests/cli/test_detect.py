import json

import pytest

from frictionloop.kernel.scoring import judge


def test_each_line_is_judged_with_its_context(fl):
    turn = {
        "text": "and the admin page?",
        "prev_tools": ["Edit: a.py"],
        "via": "denial",
        "next_assistant": "I missed it.",
    }
    lines = [{"id": "a", "text": "no, use uv, not pip"}, {"id": 2, "ts": "ignored", "n": None, **turn}]
    first, second = map(json.loads, fl("detect", stdin="\n".join(map(json.dumps, lines))).stdout.splitlines())
    assert list(first) == ["id", "friction", "kind", "confidence", "score", "durable", "level"]
    assert (first["id"], first["kind"], first["confidence"]) == ("a", "correction", "high")
    assert (second["id"], second["score"]) == (2, judge(**turn).score)


def test_a_file_as_windows_saves_it(fl, home):
    file = home / "my turns.jsonl"
    file.write_bytes('\ufeff{"id": 1, "text": "不对，要用 uv"}\r\n\r\n{"id": 2, "text": "ok \\ud83d"}'.encode())
    assert [json.loads(line)["kind"] for line in fl("detect", str(file)).stdout.splitlines()] == ["correction", "none"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b"no, use uv", "not JSON"),
        (b'{"id": 2}', "`text`"),
        (b'{"id": 2, "text": "x", "n": "one"}', "$.n"),
        (b"[]", "`object`"),
        (b'{"id": 2, "text": "caf\xe9"}', "not UTF-8"),
    ],
)
def test_a_bad_line_is_named(fl, home, line, cause):
    (home / "turns").write_bytes(b'{"id": 1, "text": "ok"}\n' + line)
    done = fl("detect", "turns", code=1)
    assert "line 2" in done.stderr
    assert cause in done.stderr
    assert json.loads(done.stdout)["id"] == 1
