import json

import pytest
from ruamel.yaml import YAML

from frictionloop.model import Check, Rule
from frictionloop.review import promptfoo
from tests.support import commit


def rule(text="Use `uv add`, not `pip install`.", **check):
    check = check or {"kind": "command", "commands": ["pip install"], "instead": "uv add"}
    return Rule(id="1", project="p", text=text, document="AGENTS.md", check=Check(**check))


OLD = "- description: old\n  vars: {question: hi}\n"
INDENTED = "".join(f"  {line}\n" for line in OLD.splitlines())
LAYOUTS = {
    "indented": f"prompts: [p]\ntests:\n{INDENTED}",
    "at the margin": f"tests:\n{OLD}\n# The models\nproviders: [echo]\n",
    "in the middle": f"# Evals\ntests:\n{INDENTED}    # why\n\nproviders:\n  - echo\n",
    "no final newline": f"tests:\n{INDENTED}".rstrip(),
    "Windows": "\ufeff" + f"tests:\n{INDENTED}providers: [echo]\n".replace("\n", "\r\n"),
    "block text last": "tests:\n  - vars:\n      question: |\n        two\n        lines\nproviders: [echo]\n",
    "no tests": "prompts: ['{{ question }}']\n",
    "empty": "prompts: ['{{question}}']\ntests:\nproviders: [echo]\n",
    "empty list": "prompts: ['{{question}}']\ntests: []\n",
    "JSON": json.dumps({"tests": [{"vars": {"question": "hi"}}]}, indent=2),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_cases_are_added_and_every_other_byte_stays(repo, layout):
    text = LAYOUTS[layout]
    commit(repo, {"evals/promptfooconfig.json" if layout == "JSON" else "promptfooconfig.yaml": text})
    addition = promptfoo.propose(repo, [rule()])
    [case] = addition.cases
    assert list(case["vars"]) == ["question"]
    assert case["assert"] == [{"type": "contains", "value": "uv add"}, {"type": "not-contains", "value": "pip install"}]
    after = addition.after.decode()
    assert case in (json.loads(after) if layout == "JSON" else YAML(typ="safe").load(after))["tests"]
    assert any(after.startswith(text[:at]) and after.endswith(text[at:]) for at in range(len(text) + 1))
    assert layout != "Windows" or "\n" not in after.replace("\r\n", "")


def test_cases_go_to_the_file_that_holds_the_tests_and_only_once(repo):
    commit(repo, {"promptfoo.yaml": "tests: file://evals/cases.yaml\n", "evals/cases.yaml": OLD})
    addition = promptfoo.propose(repo, [rule()])
    assert addition.name == "evals/cases.yaml" and len(YAML().load(addition.after.decode())) == 2
    (repo / addition.name).write_bytes(addition.after)
    assert promptfoo.propose(repo, [rule()]) is None


@pytest.mark.parametrize("tests", ["file://cases.csv", "file://../outside.yaml", "[unclosed"])
def test_tests_that_cannot_be_extended_are_left_alone(repo, tests):
    (repo.parent / "outside.yaml").write_text(OLD, encoding="utf-8")
    commit(repo, {"promptfooconfig.yaml": f"tests: {tests}\n"})
    addition = promptfoo.propose(repo, [rule()])
    assert addition.cases and not addition.written


@pytest.mark.parametrize("text", ["{{ env.HOME }}", "file://run.js"])
def test_no_case_holds_what_promptfoo_would_render_or_run(repo, text):
    commit(repo, {"promptfooconfig.yaml": "tests: []\n"})
    assert promptfoo.propose(repo, [rule(kind="content", texts=[text])]) is None
