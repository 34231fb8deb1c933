import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from frictionloop.errors import FrictionError
from frictionloop.model import LOGGED_KINDS
from frictionloop.store import Store, events, exclusions
from frictionloop.trail import forgetting, friction, journal, runs
from frictionloop.trail.evolve import patterns
from frictionloop.trail.logs import Logs, vibe_wrap_folder
from frictionloop.trail.plant import plant
from frictionloop.trail.triggers import confidence_of
from tests.support import init_repository
from tests.trail.support import ago, entry, lines, write_lines


def test_log_writes_a_line_and_an_event(fl, repo, store):
    fl("log", "--tool", "doc-scan", stdin="\ufeff" + json.dumps(entry(extra=[1])) + "\r\n")
    (line,) = lines("friction.jsonl")
    added = {"schema_version": 1, "plugin": "doc-scan", "plugin_version": "unknown", "project_dir": "shop"}
    assert line == {**entry(extra=[1]), **added, "project_path": str(repo), "timestamp": line["timestamp"]}
    (event,) = events.select(store)
    assert (event.project, event.kind, event.quote) == (str(repo), "default_overridden", "chose CSV over JSON")


@pytest.mark.parametrize("kind", LOGGED_KINDS)
def test_every_type_is_taken(store, kind):
    friction.log(store, entry(friction_type=kind, symptom='asked again about "which branch"'))
    assert [event.kind for event in events.select(store)] == [kind]


@pytest.mark.parametrize(
    "given",
    [
        *({key: value for key, value in entry().items() if key != gone} for gone in list(entry())[:4]),
        entry(friction_type="annoyed"),
        entry(confidence="certain"),
        entry(symptom=" "),
        entry(symptom=7),
        entry(friction_type="repeat_question", symptom="asked about the branch once again"),
        entry(friction_type="rephrase_requested", symptom='said "what?"'),
    ],
)
def test_bad_entries_are_rejected(store, given):
    with pytest.raises(FrictionError, match="Entry rejected"):
        friction.log(store, given)
    assert lines("friction.jsonl") == []


@pytest.mark.parametrize(
    ("arguments", "stdin"),
    [
        (["log"], json.dumps(entry(friction_type="repeat_question"))),
        (["log"], "[1]"),
        (["run", "start", "scan"], ""),
        (["run", "end", "id"], '{"command": "scan"}'),
    ],
)
def test_rejections_exit_with_one(fl, arguments, stdin):
    assert fl(*arguments, stdin=stdin, code=1).stderr.count("\n") == 1


def test_the_map_wins_where_it_has_a_row(home):
    assert confidence_of("t", "report", "default_overridden", "high") == "high"
    assert confidence_of("t", "report", "rephrase_requested", "high") == "medium"
    assert confidence_of("t", "evolve-wrap", "sequence_revised", "high") == "low"
    assert [confidence_of("t", "wrap", "sequence_revised", each) for each in ("high", "medium")] == ["low", "medium"]

    own = home / ".frictionloop/triggers/t.toml"
    own.parent.mkdir(parents=True)
    row = '[[trigger]]\r\ntool = "t"\r\ncommand = "*"\r\ntype = "rephrase_requested"\r\nconfidence = "low"'
    own.write_bytes(row.encode("utf-8-sig"))
    assert [confidence_of(tool, "report", "rephrase_requested", "high") for tool in "tu"] == ["low", "medium"]
    own.write_bytes(row.replace("rephrase", "refrase").encode())
    with pytest.raises(FrictionError, match=r"t\.toml: unknown type"):
        confidence_of("t", "report", "rephrase_requested", "high")


def test_secrets_stay_out_of_the_log(store):
    friction.log(store, entry(symptom="typed DEMO_API_KEY=not-a-real-key-12345"))
    (line,) = lines("friction.jsonl")
    assert "not-a-real-key" not in json.dumps(line)
    assert friction.id_of(line) == events.select(store)[0].id


def test_an_opt_out_binds_the_log(store, repo):
    exclusions.exclude(store, exclusions.Span(str(repo), "", 0, None), "disabled")
    assert friction.log(store, entry()) is False
    assert lines("friction.jsonl") == []


def test_our_own_friction_feeds_evolve_but_makes_no_event(store):
    friction.note("review", "complement_rejected", "rejected the draft", "/home/dev/shop")
    friction.note("review", "no such type", "is dropped quietly")
    assert [(each.tool, each.command, each.weight) for each in patterns(store, Logs())] == [
        ("frictionloop", "review", 1)
    ]
    assert events.select(store) == []


def test_a_run_has_a_start_and_an_end(fl, home):
    profile = {"shared": {"preferences": {"mode": "learner", "persona": "coach"}}}
    write_lines(home / ".claude/profiles/builder.json", profile)
    run = fl("run", "start", "scan", "shop", "--tool", "doc-scan").stdout.strip()
    fl("run", "end", run, stdin='{"command": "scan", "outcome": "exploded", "key_decisions": ["x"]}')
    start, end = lines("sessions/*.jsonl")
    shared = {"sessionUUID": run, "plugin": "doc-scan", "project_dir": "shop", "mode": "learner", "persona": "coach"}
    assert start.items() >= {**shared, "outcome": "in_progress"}.items()
    assert end.items() >= {**shared, "outcome": "error", "key_decisions": ["x"]}.items()


def test_a_run_goes_on_when_it_cannot_be_recorded(fl, home):
    (home / ".frictionloop").write_text("in the way")
    run = fl("run", "start", "scan", "shop").stdout.strip()
    assert len(run) == 36
    assert "fl run:" in fl("run", "end", run, stdin='{"command": "scan", "outcome": "completed"}').stderr


def test_a_start_with_no_end_is_abandoned_exactly_once(store, repo):
    left, finished, young, theirs = ({**runs.new_run("scan", "shop"), "timestamp": ago(h)} for h in (25, 25, 23, 30))
    for record in (left, finished, young, {**finished, "outcome": "completed"}):
        runs.write(record)
    write_lines(vibe_wrap_folder() / "sessions/old.jsonl", theirs)

    def sweep(_):
        with Store() as own:
            return runs.close_abandoned(own)

    with ThreadPoolExecutor(4) as pool:
        assert sum(pool.map(sweep, range(8))) == 2
    expected = sorted([left["sessionUUID"], theirs["sessionUUID"]])
    assert sorted(line["sessionUUID"] for line in lines("friction.jsonl")) == expected
    assert sorted(event.session for event in events.select(store, "kind = 'command_abandoned'")) == expected
    assert [path.name for path in vibe_wrap_folder().iterdir()] == ["sessions"]


def logged(command, confidences, hours=1, run=None):
    for number, confidence in enumerate(confidences):
        given = entry(command=command, confidence=confidence, sessionUUID=run or f"{command}{number}")
        journal.append("friction.jsonl", {**given, "plugin": "doc-scan", "timestamp": ago(hours)})


def test_evolve_weighs_by_confidence_and_by_distinct_runs(store):
    logged("sure", ["high"] * 3)
    logged("twice", ["high", "medium"])
    logged("weak", ["low"] * 3)
    logged("one-run", ["high"] * 5, run="same")
    logged("old", ["high"] * 3, hours=31 * 24)
    found = {each.command: (each.weight, each.confidence) for each in patterns(store, Logs(), "doc-scan")}
    assert found == {"sure": (3, "high"), "twice": (1.6, "medium"), "one-run": (1, None), "weak": (0.9, "low")}
    assert patterns(store, Logs(), "another") == []


def test_a_false_positive_stops_counting(fl, store, home):
    for run in "abc":
        friction.log(store, entry(sessionUUID=run, symptom="<img src=x> \x1b[2J"), "doc-scan")
    page = fl("evolve").stdout
    assert "Confidence: high" in page
    assert "\\<img" in page
    assert "\x1b" not in page
    assert (home / ".frictionloop/proposed-changes.md").read_text(encoding="utf-8") in page

    wrong = events.select(store)[0].id
    (pattern,) = fl.json("evolve", "--false-positive", wrong[:8])
    assert (pattern["runs"], pattern["confidence"]) == (2, "medium")
    assert events.find(store, wrong).verdict == "no"
    fl("evolve", "--false-positive", "zz", code=1)


def test_forgetting_reaches_the_trail(store, repo, home):
    other = init_repository(home / "notes")
    for folder, symptom in ((repo, "one"), (repo, "two"), (other, "three")):
        friction.log(store, entry(symptom=symptom, project_dir=str(folder)))
        runs.write(runs.new_run("scan", folder.name))
    plant("a", "b", "fire")
    forgetting.forget_event(store, events.select(store, "quote = 'one'")[0])
    assert [line["symptom"] for line in lines("friction.jsonl")] == ["two", "three"]
    forgetting.forget_project(store, str(repo))
    assert [line["symptom"] for line in lines("friction.jsonl")] == ["three"]
    assert [line["project_dir"] for line in lines("sessions/*")] == ["notes"]
    forgetting.forget_all(store)
    assert lines("**/*.jsonl") == []
