"""What lint reports, and the pages that it reads."""

from typing import Literal

from msgspec import Struct

from frictionloop.rules.instructions import Source
from frictionloop.rules.markdown import Outline

Kind = Literal["missing-path", "missing-script", "duplicate", "conflict", "over-cap", "not-loaded", "rule-file"]


class Finding(Struct, frozen=True):
    file: str
    line: int  # 0 when it is about the whole file
    kind: Kind
    message: str
    replacement: str = ""  # the new name of what is missing


class Page(Struct):
    source: Source
    outline: Outline

    @property
    def name(self) -> str:
        return self.source.name

    @property
    def folder(self) -> str:
        return self.name.rpartition("/")[0]
