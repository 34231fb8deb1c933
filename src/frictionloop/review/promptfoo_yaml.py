"""Adding cases to a promptfoo file's list of tests, and changing no other byte."""

import json
from typing import Any

Case = dict[str, Any]


def load(text: str) -> object:
    from ruamel.yaml import YAML
    from ruamel.yaml.error import YAMLError

    try:
        return YAML(typ="safe", pure=True).load(text)
    except YAMLError:
        return None


def spliced(text: str, cases: list[Case]) -> str:
    """The parser says where the list of tests is; the new lines go in as text, so that every other byte stays."""
    from ruamel.yaml import YAML, MappingNode, SequenceNode

    if not isinstance(load(text), dict | list):
        return text
    newline = "\r\n" if "\r\n" in text else "\n"
    tests = root = YAML(typ="safe", pure=True).compose(text)
    if isinstance(root, MappingNode):
        tests = next((value for key, value in root.value if key.value == "tests"), None)
    if tests is None:
        return _inserted(text, len(text), ["tests:", *_block(cases, "  ")], newline)
    if not isinstance(tests, SequenceNode):
        return _inserted(text, tests.start_mark.index, _block(cases, "  "), newline)
    if tests.flow_style:
        at = tests.start_mark.index + 1
        entries = ", ".join(json.dumps(case, ensure_ascii=False) for case in cases)
        return text[:at] + entries + (", " if tests.value else "") + text[at:]
    return _inserted(text, tests.end_mark.index, _block(cases, " " * tests.start_mark.column), newline)


def _inserted(text: str, at: int, lines: list[str], newline: str) -> str:
    """The lines after the last one before `at` that is neither blank nor a comment at the margin."""
    head = text[:at].splitlines(keepends=True)
    while head and (not head[-1].strip() or head[-1].startswith("#")):
        head.pop()
    start = "".join(head).rstrip("\r\n")
    return start + "".join(newline + line for line in lines) + text[len(start) :]


def _block(cases: list[Case], indent: str) -> list[str]:
    def quoted(value: str) -> str:
        return json.dumps(value, ensure_ascii=False)

    lines = []
    for case in cases:
        lines += [f"- description: {quoted(case['description'])}", "  vars:"]
        lines += [f"    {name}: {quoted(task)}" for name, task in case["vars"].items()]
        lines.append("  assert:")
        for assertion in case["assert"]:
            lines += [f"    - type: {assertion['type']}", f"      value: {quoted(assertion['value'])}"]
    return [indent + line for line in lines]
