"""Reads a Markdown note as a flat run of blocks, each with its lines and the headings above it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Literal

from engine.importing.import_file import yaml_front_matter
from engine.importing.markup import plain_text
from engine.importing.tables.lines import SourceLine

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

BlockKind = Literal["heading", "text", "list", "table", "fence"]

_QUOTE_MARKS = re.compile(r"^(?:[ \t]*>)*[ \t]*")
_BLOCK_NAME = re.compile(r"(?:^|\s)\^([\w-]+)$")
_RULE_ROW = re.compile(r"[\s|:+–—]*+-[-\s|:+–—]*+")
# A bar inside a link or code is no edge of a cell, though GitHub would take it for one.
_CELL = re.compile(r"(?:\\.|\[\[[^\[\]]*+\]\]|`[^`|]*+(?:\|[^`|\s]++)*+`|[^|])*+")
_CALLOUT = re.compile(r"[> \t]*+\[!([^\]]*+)\]")
_ADMONITION = re.compile(r"^(```++)ad-(?P<kind>\w+) *\n(?P<body>(?:(?!```).*+\n)*+)\1", re.MULTILINE)
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)|%%.*?%%", re.DOTALL)


@dataclass
class Block:
    """A heading, a paragraph, a list, a table or a fence, as lines of Markdown without their quote marks."""

    kind: BlockKind
    lines: list[SourceLine]
    headings: Sequence[str] = ()  # Those above it, nearest first.
    level: int = 0  # That of a heading, from 1 to 6.
    name: str = ""  # Obsidian's ^name.
    language: str = ""  # That of a fence.
    callout: str = ""  # The kind of Obsidian callout that it is in, such as "infobox".

    @property
    def first_line(self) -> int:
        return self.lines[0].number


def blocks_in(note: str) -> list[Block]:
    """Return a note's blocks, leaving out its front matter and comments."""
    matter = yaml_front_matter(note)
    note = _blank_lines_for(matter) + note[len(matter) :]
    note = _COMMENT.sub(lambda comment: _blank_lines_for(comment[0]), note)
    note = _ADMONITION.sub(_as_a_callout, note)
    blocks: list[Block] = []
    titles_by_level: dict[int, str] = {}
    callouts = _callouts_by_line(note)
    for block in _parse(note):
        block.callout = callouts.get(block.first_line, "")
        if block.kind != "fence":
            _take_name(block)
        if not block.lines:
            if blocks:
                blocks[-1].name = block.name  # A name on a line of its own is that of the block above.
            continue
        if block.kind == "heading":
            titles_by_level = {
                level: title for level, title in titles_by_level.items() if level < block.level
            }
        block.headings = list(reversed(titles_by_level.values()))
        if block.kind == "heading":
            titles_by_level[block.level] = plain_text(block.lines[0].text)
        blocks.append(block)
    return blocks


def _blank_lines_for(text: str) -> str:
    return "\n" * text.count("\n")


def _as_a_callout(admonition: re.Match[str]) -> str:
    """Respell an `ad-` fence, which is how a callout was written before Obsidian had its own, line for line."""
    body = re.sub(r"\Atitle: *(.+)", r"# \1", admonition["body"])
    return f"> [!{admonition['kind']}]\n> " + body.replace("\n", "\n> ")


def _callouts_by_line(note: str) -> dict[int, str]:
    """Return the kind of callout that each line is in, for those that are in one."""
    if "[!" not in note:
        return {}
    callouts = {}
    kind = ""
    for number, text in enumerate(note.split("\n"), 1):
        start = _CALLOUT.match(text)
        if start:
            kind = kind or start[1]
        elif not text.lstrip().startswith(">"):
            kind = ""
        if kind:
            callouts[number] = kind
    return callouts


def _take_name(block: Block) -> None:
    """Move a ^name from the end of a block's text to its `name`."""
    last = block.lines[-1]
    name = _BLOCK_NAME.search(last.text)
    if not name:
        return
    block.name = name[1]
    block.lines.pop()
    if name.start() > 0:
        block.lines.append(SourceLine(last.number, last.text[: name.start()]))


@cache
def _block_parser() -> "MarkdownIt":
    """Return a parser of blocks, which leaves the words in them to be read only where they are wanted."""
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark").disable(["inline", "code", "reference", "html_block"])


def _parse(note: str) -> Iterator[Block]:
    """Yield a note's blocks. A list is one block, with all that is nested in it but for fences."""
    texts = note.split("\n")
    list_depth = 0
    for token in _block_parser().parse(note):
        start, end = token.map or (0, 0)
        if token.type in ("bullet_list_open", "ordered_list_open"):
            list_depth += 1
            if list_depth == 1:
                yield from _split_off_tables("list", _lines_between(texts, start, end))
        elif token.type in ("bullet_list_close", "ordered_list_close"):
            list_depth -= 1
        elif token.type == "fence":
            lines = [
                SourceLine(number, text) for number, text in enumerate(token.content.split("\n"), start + 2)
            ]
            yield Block("fence", lines, language=token.info.strip())
        elif list_depth > 0:
            continue
        elif token.type == "paragraph_open":
            yield from _split_off_tables("text", _lines_between(texts, start, end))
        elif token.type == "heading_open" and _is_text_above_a_rule(texts[start:end]):
            yield from _split_off_tables("text", _lines_between(texts, start, end - 1))
        elif token.type == "heading_open":
            title = _QUOTE_MARKS.sub("", texts[start]).strip("# \t")
            yield Block("heading", [SourceLine(start + 1, title)], level=int(token.tag[1]))


def _is_text_above_a_rule(texts: Sequence[str]) -> bool:
    """Say whether what Markdown takes for an underlined heading is a paragraph or a table, with a rule below."""
    return len(texts) > 2 or (len(texts) == 2 and texts[0].count("|") > 1)


def _lines_between(texts: Sequence[str], start: int, end: int) -> list[SourceLine]:
    """Return the lines that are not empty, without their quote marks."""
    lines = [
        SourceLine(index + 1, _QUOTE_MARKS.sub("", texts[index]).rstrip()) for index in range(start, end)
    ]
    return [line for line in lines if line.text]


def _split_off_tables(kind: BlockKind, lines: Sequence[SourceLine]) -> list[Block]:
    """Return the tables in some lines, and the words that touch them as blocks of `kind`.

    The parser's own tables are not used, because it drops a cell that the header has no column for,
    and sees no table at all where an author miscounted the dashes.
    """
    has_rule = any("|" in line.text and is_rule(line.text) for line in lines)
    blocks: list[Block] = []
    open_kind = None
    for line in lines:
        if open_kind == "table" and line.text.startswith("^"):
            blocks[-1].lines.append(line)
            open_kind = None  # Its name ends a table.
            continue
        is_row = line.text.startswith("|") or (has_rule and len(cells_in(line.text)) > 1)
        line_kind: BlockKind = "table" if is_row else kind
        if line_kind != open_kind:
            blocks.append(Block(line_kind, []))
            open_kind = line_kind
        blocks[-1].lines.append(line)
    return blocks


def is_rule(row: str) -> bool:
    """Say whether a row of a table is the dashes below its header."""
    return bool(_RULE_ROW.fullmatch(row))


def cells_in(row: str) -> list[str]:
    """Return the Markdown of each cell in a row of a table."""
    row = row.removeprefix("|")
    cells = []
    position = 0
    while position < len(row):
        cell = _CELL.match(row, position)
        assert cell  # The pattern matches an empty cell too.
        cells.append(cell[0].replace("\\|", "|").strip())
        position = cell.end() + 1
    return cells
