"""The outline of a Markdown text: where its items, lists, headings and code are. Line numbers count from 0."""

import re
from functools import lru_cache

from msgspec import Struct

from frictionloop.hosts.instructions import front_matter

_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")


class Block(Struct, kw_only=True):
    """A heading, paragraph, table row, code block or piece of HTML."""

    kind: str
    start: int
    end: int
    content: str  # as written, with its line breaks
    headings: tuple[str, ...]  # the sections that hold it, outermost first; a heading is in its own
    language: str = ""
    entry: "Entry | None" = None  # the innermost list item that holds it

    @property
    def text(self) -> str:
        return " ".join(self.content.split())


class Entry(Struct, kw_only=True, eq=False):
    """A list item, with everything nested in it."""

    start: int
    end: int
    listing: "Listing"
    lead: Block | None = None  # its first paragraph


class Listing(Struct, kw_only=True, eq=False):
    marker: str  # -, * or +; for a numbered list, . or )
    level: int  # 0 unless it is in a quotation or another list
    headings: tuple[str, ...]
    after: Block | None  # what stands just before it
    entries: list[Entry] = []

    @property
    def numbered(self) -> bool:
        return self.marker in ".)"


class Outline(Struct):
    lines: list[str]  # with their line ends
    body: int  # the first line after any front matter
    blocks: list[Block] = []
    listings: list[Listing] = []
    title: str = ""  # the first-level heading, when there is just one

    def paragraphs(self) -> list[Block]:
        return [block for block in self.blocks if block.kind == "paragraph"]


def split_lines(text: str) -> list[str]:
    """Lines as Markdown has them: a form feed or U+2028 ends none."""
    return _LINE.findall(text)


def is_blank(line: str) -> bool:
    return not line.strip(" \t\r\n")


def leads_an_entry(block: Block) -> bool:
    return block.entry is not None and block.entry.lead is block


@lru_cache(maxsize=32)
def outline(text: str) -> Outline:
    from markdown_it import MarkdownIt

    matter = front_matter(text)
    found = Outline(split_lines(text), len(split_lines(matter)))
    tokens = MarkdownIt("commonmark").enable("table").disable("inline").parse("\n" * found.body + text[len(matter) :])
    sections: dict[str, str] = {}
    listings: list[Listing] = []
    entries: list[Entry] = []
    for index, token in enumerate(tokens):
        if token.type.endswith("list_close"):
            listings.pop()
        elif token.type == "list_item_close":
            entries.pop()
        if not token.map or token.type == "inline":
            continue
        start, end = token.map[0], min(token.map[1], len(found.lines))
        while end > start + 1 and is_blank(found.lines[end - 1]):
            end -= 1
        kind, content = token.type.removesuffix("_open"), token.content
        if kind in ("heading", "paragraph"):
            content = tokens[index + 1].content
        elif kind == "tr":
            kind, content = "row", found.lines[start].strip()
        if kind == "heading":
            sections = {tag: title for tag, title in sections.items() if tag < token.tag} | {token.tag: content}
        headings = tuple(sections.values())
        if kind.endswith("_list"):
            after = found.blocks[-1] if found.blocks else None
            listings.append(Listing(marker=token.markup, level=token.level, headings=headings, after=after))
            found.listings.append(listings[-1])
        elif kind == "list_item":
            entries.append(Entry(start=start, end=end, listing=listings[-1]))
            listings[-1].entries.append(entries[-1])
        elif kind in ("heading", "paragraph", "row", "fence", "code_block", "html_block"):
            block = Block(kind=kind, start=start, end=end, content=content, headings=headings)
            block.language = token.info.strip().partition(" ")[0].lower()
            block.entry = entries[-1] if entries else None
            if kind == "paragraph" and index and tokens[index - 1].type == "list_item_open":
                entries[-1].lead = block
            found.blocks.append(block)
    titles = [tokens[index + 1].content for index, token in enumerate(tokens) if token.tag == "h1" and token.map]
    found.title = titles[0] if len(titles) == 1 else ""
    return found
