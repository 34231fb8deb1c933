"""Paths that the instructions name and the repository no longer has."""

import posixpath
from collections.abc import Iterator, Sequence

from frictionloop.rules.lint.findings import Finding, Page
from frictionloop.rules.lint.mentions import PathMention
from frictionloop.rules.lint.tree import Tree


def missing_paths(tree: Tree, named: Sequence[tuple[Page, PathMention]]) -> Iterator[Finding]:
    absent = [(page, mention) for page, mention in named if not _is_there(tree, mention)]
    candidates = {path for _, mention in absent for path in mention.candidates}
    if not candidates:
        return
    ignored = tree.ignored(candidates)
    fates = tree.fates(candidates - ignored)
    for page, mention in absent:
        if not ignored.isdisjoint(mention.candidates):
            continue
        former = next((path for path in mention.candidates if path in fates), None)
        if not (mention.firm or mention.exact or "/" in mention.written.strip("/") or fates.get(former or "")):
            continue  # a lone name such as settings.json may well be some other file than the one that was deleted
        if former and (new := fates[former]):
            new += "/" * mention.written.endswith("/")
            yield Finding(page.name, mention.line, "missing-path", f"`{mention.written}` is now `{new}`.", new)
        elif former:
            yield Finding(page.name, mention.line, "missing-path", f"`{mention.written}` was deleted.")
        elif mention.firm and _should_be_there(tree, mention):
            yield Finding(page.name, mention.line, "missing-path", f"`{mention.written}` does not exist.")


def _is_there(tree: Tree, mention: PathMention) -> bool:
    if any(map(tree.has, mention.candidates)):
        return True
    return not mention.exact and tree.has_somewhere(posixpath.normpath(mention.written.removeprefix("@")))


def _should_be_there(tree: Tree, mention: PathMention) -> bool:
    """For a name that git never knew: it is a file's, and a link leads to it or its folder holds others like it."""
    for path in mention.candidates:
        folder, extension = posixpath.dirname(path), posixpath.splitext(path)[1]
        if mention.exact and extension == ".md":
            return True
        if extension and folder in tree.folders and "/" in mention.written:
            return any(name.startswith(f"{folder}/") and name.endswith(extension) for name in tree.files)
    return False
