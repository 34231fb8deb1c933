"""Instruction files against the repository as it is now. A false finding costs more than a missed one."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec import Struct

from frictionloop.config import load_config
from frictionloop.errors import FrictionError
from frictionloop.hosts.instructions import instruction_hosts
from frictionloop.model import Rule
from frictionloop.projects import Place
from frictionloop.rules import rule_files
from frictionloop.rules.document import read_document
from frictionloop.rules.instructions import Source, documents, team_document
from frictionloop.rules.lint.clashes import clashes
from frictionloop.rules.lint.findings import Finding, Page
from frictionloop.rules.lint.loading import not_loaded, over_caps
from frictionloop.rules.lint.mentions import CommandMention, PathMention, mentions
from frictionloop.rules.lint.paths import missing_paths
from frictionloop.rules.lint.scripts import missing_scripts
from frictionloop.rules.lint.tree import Tree
from frictionloop.rules.markdown import outline
from frictionloop.rules.placement import agents_in_use
from frictionloop.rules.registry import in_force

__all__ = ["Finding", "Report", "lint", "stale_references"]

# Instruction files in these describe some other project.
_FOREIGN = re.compile(
    r"(^|/)[_.]*(node_modules|vendor|third[_-]party|fixtures?|testdata|templates?|examples?|samples?|archived?)_*/"
)
_IGNORE = re.compile(r"<!--\s*fl-lint:\s*ignore(-file)?\s*-->")


class Report(Struct):
    files: list[str]
    findings: list[Finding]


def lint(place: Place, max_lines: int | None = None) -> Report:
    """The team's files only. It reads no history, so everyone gets the same findings."""
    tree = Tree(Path(os.path.realpath(place.checkout)))
    pages, findings = _read_pages(tree)
    agents = agents_in_use(None, place)
    findings += [
        *_missing(tree, pages),
        *clashes(pages),
        *over_caps(tree.checkout, pages, agents, max_lines or load_config().rules.max_lines),
        *not_loaded(tree.checkout, pages, agents),
        *_rule_file_findings(place),
    ]
    waived = {page.name: _waived_lines(page) for page in pages}
    kept = [each for each in dict.fromkeys(findings) if each.line not in waived.get(each.file, ())]
    return Report(list(waived), sorted(kept, key=lambda each: (each.file, each.line, each.message)))


def stale_references(place: Place, rules: Sequence[Rule]) -> dict[str, str]:
    """By rule id, a sentence on a path or script that the rule names and that is gone."""
    if not os.path.isabs(place.checkout) or not os.path.isdir(place.checkout):
        return {}
    team = [rule for rule in rules if not rule.personal]
    pages = [Page(Source(rule.id, Path(), [], False, True), outline(rule.text)) for rule in team]
    return {finding.file: finding.message for finding in _missing(Tree(Path(place.checkout)), pages)}


def _read_pages(tree: Tree) -> tuple[list[Page], list[Finding]]:
    sources = {source.path: source for source in documents(tree.checkout) if not source.personal}
    for path in _nested_files(tree):
        sources.setdefault(path, Source(path.relative_to(tree.checkout).as_posix(), path, [], False, always=False))
    pages, findings = [], []
    for source in sources.values():
        try:
            document = read_document(source.path, source.name)
        except FrictionError as error:
            findings.append(Finding(source.name, 0, "not-loaded", str(error)))
            continue
        if not document.is_utf8:
            message = "It is not UTF-8, so agents will misread it. Save it as UTF-8."
            findings.append(Finding(source.name, 0, "not-loaded", message))
        pages.append(Page(source, outline(document.text)))
    return pages, findings


def _nested_files(tree: Tree) -> Iterator[Path]:
    names = {host.PROJECT_FILE for host in instruction_hosts().values()}
    for name in tree.files:
        if name.rpartition("/")[2] in names and not _FOREIGN.search(name) and os.path.isfile(tree.checkout / name):
            try:
                yield team_document(tree.checkout, name)
            except FrictionError:  # a link that leads out of the checkout
                continue


def _missing(tree: Tree, pages: Sequence[Page]) -> Iterator[Finding]:
    named = [(page, mention) for page in pages for mention in mentions(page)]
    yield from missing_paths(tree, [(page, each) for page, each in named if isinstance(each, PathMention)])
    yield from missing_scripts(tree, [(page, each) for page, each in named if isinstance(each, CommandMention)])


def _rule_file_findings(place: Place) -> Iterator[Finding]:
    from frictionloop.kernel.command_patterns import problem as pattern_problem

    registry = in_force(None, place)
    for problem in registry.problems:
        if problem.file.startswith(rule_files.FOLDER):
            yield Finding(problem.file, 0, "rule-file", problem.message.replace(problem.file, "It", 1))
    for rule in registry.lineless:
        message = f"Its line is no longer in {rule.document}, so it does nothing. Run `fl rule retire {rule.id}`."
        yield Finding(rule_files.file_name(rule.id), 0, "rule-file", message)
    for rule in registry.rules:
        patterns = [*rule.check.commands, *rule.check.unless] if rule.check else []
        for message in filter(None, map(pattern_problem, patterns)):
            yield Finding(rule_files.file_name(rule.id), 0, "rule-file", f"Its check cannot be used: {message}")


def _waived_lines(page: Page) -> set[int]:
    """A comment waives the block that it is in, the one that follows when it stands alone, or the whole file."""
    blocks, lines = page.outline.blocks, set[int]()
    for block, following in zip(blocks, blocks[1:] + blocks[-1:], strict=True):
        if block.kind != "fence" and (waiver := _IGNORE.search(block.content)):
            if waiver[1]:
                return set(range(len(page.outline.lines) + 1))
            covered = following if block.kind == "html_block" else block
            lines.update(range(covered.start + 1, covered.end + 1))
    return lines
