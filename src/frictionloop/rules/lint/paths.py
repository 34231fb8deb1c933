"""Paths that the instructions name and the repository no longer has."""

import posixpath
from collections.abc import Iterator, Sequence

from frictionloop.rules.lint.findings import Finding, Page
from frictionloop.rules.lint.mentions import PathMention
from frictionloop.rules.lint.tree import Tree


def missing_paths(tree: Tree, named: Sequence[tuple[Page, PathMention]]) -> Iterator[Finding]:
    absent = [(page, mention) for page, mention in named if not _is_there(tree, mention)]
    if not absent:
        return
    ignored = tree.ignored({path for _, mention in absent for path in mention.candidates})
    absent = [(page, mention) for page, mention in absent if ignored.isdisjoint(mention.candidates)]
    fates = _fates(tree, {mention for _, mention in absent})
    # A list of names that this repository never had is about some other place.
    foreign = {(page.name, each.line) for page, each in absent if each not in fates and _is_lone_name(each)}
    for page, mention in absent:
        new = fates.get(mention)
        if _is_lone_name(mention) and ((page.name, mention.line) in foreign or not (mention.firm or new)):
            continue  # a name such as settings.json may well mean another file than the one that went
        if new:
            new += "/" * mention.written.endswith("/")
            yield Finding(page.name, mention.line, "missing-path", f"`{mention.written}` is now `{new}`.", new)
        elif mention in fates:
            yield Finding(page.name, mention.line, "missing-path", f"`{mention.written}` was deleted.")
        elif mention.firm and _should_be_there(tree, mention):
            yield Finding(page.name, mention.line, "missing-path", f"`{mention.written}` does not exist.")


def _fates(tree: Tree, absent: set[PathMention]) -> dict[PathMention, str]:
    """The new name, or "", of those that once existed: where the text says, or else in one subfolder."""
    meanings = {mention: mention.candidates for mention in absent}
    fates = tree.fates({path for paths in meanings.values() for path in paths})
    unknown = [each for each in absent if fates.keys().isdisjoint(each.candidates)]
    endings = {each: _name(each) for each in unknown if not each.exact and _is_nested_file(_name(each))}
    former = tree.former_files_ending(set(endings.values()))
    meanings |= {mention: (former[ending],) for mention, ending in endings.items() if ending in former}
    fates |= tree.fates(set(former.values()) - tree.ignored(former.values()))
    return {mention: fates[path] for mention, paths in meanings.items() for path in reversed(paths) if path in fates}


def _name(mention: PathMention) -> str:
    return posixpath.normpath(mention.written.removeprefix("@"))


def _is_lone_name(mention: PathMention) -> bool:
    return not mention.exact and "/" not in mention.written.strip("/")


def _is_nested_file(name: str) -> bool:
    return "/" in name and bool(posixpath.splitext(name)[1]) and not name.startswith(".") and "[" not in name


def _is_there(tree: Tree, mention: PathMention) -> bool:
    return any(map(tree.has, mention.candidates)) or (not mention.exact and tree.has_somewhere(_name(mention)))


def _should_be_there(tree: Tree, mention: PathMention) -> bool:
    """For a name that git never knew: it is a file's, and a link leads to it or its folder holds others like it."""
    for path in mention.candidates:
        folder, extension = posixpath.dirname(path), posixpath.splitext(path)[1]
        if mention.exact and extension == ".md":
            return True
        if extension and folder in tree.folders and "/" in mention.written:
            return any(name.startswith(f"{folder}/") and name.endswith(extension) for name in tree.files)
    return False
