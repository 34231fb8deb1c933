import json
from types import SimpleNamespace

from hypothesis import given, settings
from hypothesis import strategies as st

from frictionloop.live import payload


def read(monkeypatch, data, chunk):
    chunks = iter([data[at : at + chunk] for at in range(0, len(data), chunk)])
    monkeypatch.setattr(payload, "native", SimpleNamespace(read=lambda *_: next(chunks, b"")))
    return payload.read(lambda: None)[0]


@settings(max_examples=40)
@given(
    st.text('a "\\\né不😀', min_size=1, max_size=7),
    st.integers(20_000, 150_000),
    st.sampled_from([4096, 30_001, 65_536]),
    st.booleans(),
)
def test_a_long_prompt_keeps_its_ends_and_every_other_field_stays_whole(monkeypatch, piece, length, chunk, escaped):
    text = piece * (length // len(piece))
    sent = {"first": 'the "prompt": "x"', "prompt": f"start {text} end", "content": text}
    got = read(monkeypatch, json.dumps(sent, ensure_ascii=escaped).encode(), chunk)
    assert (got["prompt"][:600], got["prompt"][-600:]) == (sent["prompt"][:600], sent["prompt"][-600:])
    assert got | {"prompt": ""} == sent | {"prompt": ""}


def test_a_megabyte_is_never_held(monkeypatch):
    assert len(read(monkeypatch, json.dumps({"prompt": 'say "x"\n' * 200_000}).encode(), 65_536)["prompt"]) < 30_000
