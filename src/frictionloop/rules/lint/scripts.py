"""Scripts, make targets and tasks that the instructions name and no file defines."""

from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from fnmatch import fnmatchcase
from functools import cache

from frictionloop.files import is_inside
from frictionloop.hosts.instructions import peek
from frictionloop.rules.lint.findings import Finding, Page
from frictionloop.rules.lint.hedges import looks_made_up
from frictionloop.rules.lint.mentions import CommandMention
from frictionloop.rules.lint.runners import Defined, Runner, request
from frictionloop.rules.lint.tree import Tree


def missing_scripts(tree: Tree, named: Sequence[tuple[Page, CommandMention]]) -> Iterator[Finding]:
    """A name counts as defined when any of the repository's files defines it: the text seldom says which it means."""

    @cache
    def defined(runner: Runner) -> Defined:
        paths = [tree.checkout / name for name in tree.files if _is_file_of(runner, name)]
        each = [runner.read(peek(path)) for path in paths if is_inside(path, tree.checkout)]
        return Defined({name for one in each for name in one.names}, bool(each) and all(one.complete for one in each))

    @cache
    def former_names(runner: Runner, name: str) -> set[str]:
        versions = (runner.read(text).names for text in tree.former_texts(runner.files, name))
        return next((names for names in versions if name in names), set())

    for page, mention in named:
        asked = request(mention.command.argv)
        if not asked or asked.name in (now := defined(asked.runner)).names or tree.has(asked.name):
            continue
        before = former_names(asked.runner, asked.name)
        # Where the list of names is incomplete, one that left its file may only have moved out of sight.
        was_removed = bool(before) and (now.complete or not _still_named(tree, asked.runner, asked.name))
        if was_removed or (now.complete and asked.certain and mention.firm and not looks_made_up(asked.name)):
            close = get_close_matches(asked.name, now.names - before, n=1, cutoff=0.5 if before else 0.8)
            message = f"`{' '.join(mention.command.argv)}`: there is no {asked.runner.noun} `{asked.name}`"
            message += " any more." if before else "."
            message += f" Is it `{close[0]}`?" if close else ""
            yield Finding(page.name, mention.line, "missing-script", message, close[0] if close else "")


def _is_file_of(runner: Runner, path: str) -> bool:
    return any(fnmatchcase(path.rpartition("/")[2], pattern) for pattern in runner.files)


def _still_named(tree: Tree, runner: Runner, name: str) -> bool:
    """Whether a file of the runner's has the name, or its last part, anywhere in it."""
    word = name.replace(":", "-").rpartition("-")[2]
    return any(word in peek(tree.checkout / path) for path in tree.files if _is_file_of(runner, path))
