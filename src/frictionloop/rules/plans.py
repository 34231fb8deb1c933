"""A planned edit: every file that it would change, before and after. Planning writes nothing."""

import difflib
from collections.abc import Iterable, Iterator
from pathlib import Path

from msgspec import Struct

from frictionloop.errors import FrictionError
from frictionloop.hosts.instructions import MAX_FILE_BYTES
from frictionloop.model import Rule
from frictionloop.projects import Place
from frictionloop.rules import caps, rule_files, splice
from frictionloop.rules.document import Document, printable, read_bytes
from frictionloop.rules.instructions import team_document
from frictionloop.rules.markdown import Block, outline, split_lines
from frictionloop.rules.wording import key


class Change(Struct):
    name: str  # relative to the checkout; absolute for a personal file
    path: Path
    before: bytes | None  # None: there is no such file
    after: bytes | None

    @property
    def is_rule_file(self) -> bool:
        return self.name.startswith(rule_files.FOLDER)

    def text(self, data: bytes | None) -> str:
        return Document.decode(data or b"", self.name).text

    def diff(self) -> Iterator[str]:
        before, after = (
            [printable(line).rstrip("\r\n") for line in split_lines(self.text(data))]
            for data in (self.before, self.after)
        )
        old = "/dev/null" if self.before is None else f"a/{self.name.lstrip('/')}"
        new = "/dev/null" if self.after is None else f"b/{self.name.lstrip('/')}"
        return difflib.unified_diff(before, after, old, new, lineterm="")


class Plan(Struct):
    place: Place
    added: list[Rule]
    updated: list[Rule]
    retired: list[Rule]
    changes: list[Change]

    @property
    def creates(self) -> list[str]:
        """The instruction files that do not exist yet. Making one needs the person's consent."""
        return [change.name for change in self.changes if change.before is None and not change.is_rule_file]

    def diff(self, rule_files: bool = True) -> str:
        shown = [change for change in self.changes if rule_files or not change.is_rule_file]
        return "".join(f"{line}\n" for change in shown for line in change.diff())


class Draft:
    """The files of a checkout as a plan has changed them so far."""

    def __init__(self, checkout: Path) -> None:
        self.checkout = checkout
        self._changes: dict[Path, Change] = {}

    def changes(self) -> list[Change]:
        changed = (change for change in self._changes.values() if change.before != change.after)
        return sorted(changed, key=lambda change: change.is_rule_file)

    def add(self, rule: Rule) -> None:
        """Write the rule. Words that the document has already are adopted where they stand."""
        change = self._document(rule)
        if change.after is None:
            change.after = splice.new_document(rule.text, rule.example).encode()
        elif not self._block(change, rule.text):
            self._rewrite(change, splice.insert(change.text(change.after), rule.text, rule.example))
        self._file(rule)

    def update(self, rule: Rule, former: Iterable[str]) -> None:
        """Give the rule its new words and settings. `former` holds the words by which its line may be known."""
        change = self._document(rule)
        if not self._block(change, rule.text, exactly=True):
            block = next(filter(None, (self._block(change, text) for text in (*former, rule.text))), None)
            if block is None:
                raise FrictionError(f"Rule {rule.id} is not in {rule.document} on this branch.")
            self._rewrite(change, splice.reword(change.text(change.after), block, rule.text))
        self._file(rule)

    def retire(self, rule: Rule) -> None:
        change = self._document(rule)
        if block := self._block(change, rule.text):
            self._rewrite(change, splice.remove(change.text(change.after), block))
        if not rule.personal:
            self._change(rule_files.file_path(self.checkout, rule.id), rule_files.file_name(rule.id)).after = None

    def hold_caps(self) -> None:
        edited = [change for change in self.changes() if not change.is_rule_file]
        planned = {change.path: change.after or b"" for change in edited}
        for change in edited:
            before, after = change.text(change.before), change.text(change.after)
            caps.hold(self.checkout, change.name, change.path, before, after, planned)

    def _file(self, rule: Rule) -> None:
        if not rule.personal:
            change = self._change(rule_files.file_path(self.checkout, rule.id), rule_files.file_name(rule.id))
            change.after = rule_files.encode(rule, change.after)

    def _document(self, rule: Rule) -> Change:
        if rule.personal:
            return self._change(Path(rule.document), rule.document)
        path = team_document(self.checkout, rule.document)
        return self._change(path, path.relative_to(self.checkout).as_posix())

    def _change(self, path: Path, name: str) -> Change:
        if path not in self._changes:
            data = read_bytes(path, name)
            self._changes[path] = Change(name, path, data, data)
        return self._changes[path]

    def _block(self, change: Change, text: str, exactly: bool = False) -> Block | None:
        blocks = outline(change.text(change.after)).paragraphs()
        same = [block for block in blocks if printable(block.text) == text]
        alike = [] if same or exactly else [block for block in blocks if key(printable(block.text)) == key(text)]
        return next(iter(same + alike), None)

    def _rewrite(self, change: Change, text: str | None) -> None:
        document = Document.decode(change.after or b"", change.name)
        if text and document.has_foreign_bytes and not all(map(str.isascii, set(text) - set(document.text))):
            raise FrictionError(f"{change.name} is not UTF-8, so it cannot take this wording. Save it as UTF-8.")
        change.after = None if text is None else document.encode(text)
        if len(change.after or b"") > MAX_FILE_BYTES:
            raise FrictionError(f"{change.name} would be over the limit of 2 MB for an instruction file.")
