"""Finds a page's headings, fenced blocks and callouts, by the marks that begin their lines.

A Markdown parser takes seconds over a long page, while every seat waits, and it settles each doubt one way.
These patterns skip the lines that have no mark, and say where there is a doubt.
"""

import re
from bisect import bisect
from collections.abc import Iterator
from typing import Literal, NamedTuple

# Whatever puts a line inside quotations and lists.
_MARGIN = r"(?P<margin>(?:[ >]|[-*+] (?! *$)|\d{1,9}[.)] )*+)"
_MARKED_LINE = re.compile(
    rf"\n{_MARGIN}(?:"
    r"(?P<hashes>#{1,6})(?: (?P<title>.*))?"
    r"|<[hH](?P<rank>[1-6])\b(?P<html>.*)"
    r"|(?P<fence>```+(?!.*`)|~~~+)(?P<info>.*)"
    r"|(?P<underline>=+|-+) *"
    r")$",
    re.MULTILINE,
)
_CALLOUT = re.compile(rf"\n{_MARGIN}\[!(?P<type>[^\]\n]*)\]?[+-]?(?P<title>.*)")
_BLANK_LINE = re.compile(r"\n[ >]*(?=\n)")
_OTHER_BLOCK = re.compile(r"^[ >]*(?:[-*+] |\d{1,9}[.)] |\|)", re.MULTILINE)
_QUOTATION_RULE_OR_NOTE = re.compile(r"\n *(?:>|\*\*\*|___|\[.*\]:)")
_UNINDENTED_LINE = re.compile(r"\n[^ \n]")
# Two readings of where mathematics runs: between any two marks, or only between those that begin and end lines.
_MATHEMATICS = (
    re.compile(r"\$\$.*?\$\$", re.DOTALL),
    re.compile(rf"^{_MARGIN}\$\$[^$\n]*$.*?(?:\$\$ *$|\Z)", re.DOTALL | re.MULTILINE),
)
_ADMONITION_TITLE = re.compile(r"(?:\n[ >]*\w+:.*){0,5}?\n[ >]*title:(.*)")


class PageHeading(NamedTuple):
    """A heading of a page. `margin` is what stands before it on its line.

    If it `is_doubtful`, it may be code, mathematics, or text over a rule.
    """

    start: int
    rank: int
    title: str
    margin: str
    notation: Literal["hashes", "underline", "html"]
    is_doubtful: bool

    def ends_section_of(self, other: "PageHeading") -> bool:
        """Say whether this heading surely ends the section that another began.

        Only `#` ends one that was begun in another notation: people mean `---` as a rule, and `<h2>` as large letters.
        """
        if self.is_doubtful or self.notation not in ("hashes", other.notation):
            return False
        return self.rank <= other.rank and other.margin.startswith(self.margin)

    def is_level_with(self, other: "PageHeading") -> bool:
        return (self.rank, self.margin, self.notation) == (other.rank, other.margin, other.notation)


class Fence(NamedTuple):
    """A fenced block. Unless it `is_code`, what is inside it may be Markdown, and is searched as such."""

    start: int
    end: int
    language: str
    title: str
    is_code: bool

    @property
    def is_admonition(self) -> bool:
        """Say whether it is a callout, as the Admonition plugin writes them."""
        return self.language.startswith("ad-")


class Callout(NamedTuple):
    """The first line of a callout, which is inside `depth` quotations."""

    start: int
    type: str
    title: str
    depth: int

    def end_in(self, text: str) -> int:
        """Return where its quotation ends. A line of text that has lost its `>` is still a part of it."""
        ending = re.compile(
            rf"\n(?: *>){{0,{self.depth - 1}}}(?: *$| {{0,3}}(?:#{{1,6}} |[-*+] |\d{{1,9}}[.)] ))",
            re.MULTILINE,
        )
        found = ending.search(text, self.start)
        return found.start() + 1 if found else len(text)


def callouts_in(text: str) -> Iterator[Callout]:
    """Yield every line that begins a callout, or looks as if it was meant to."""
    for line in _CALLOUT.finditer(f"\n{text}"):
        if ">" in line["margin"]:
            yield Callout(line.start(), line["type"], line["title"].strip(), line["margin"].count(">"))


def blocks_in(text: str) -> Iterator[PageHeading | Fence]:
    """Yield the headings and the fenced blocks, in order."""
    readings = _edges_of_mathematics(text)
    for block in _marked_blocks(text):
        if isinstance(block, PageHeading) and any(bisect(edges, block.start) % 2 for edges in readings):
            yield block._replace(is_doubtful=True)
        else:
            yield block


def _edges_of_mathematics(text: str) -> list[list[int]]:
    """Return, for each reading, the start and then the end of each `$$` block. Marks in code blocks are text."""
    if "$$" not in text:
        return []
    parts, at = [], 0
    for start, end in code_blocks(text):
        parts += [text[at:start], text[start:end].replace("$", " ")]
        at = end
    prose = "".join([*parts, text[at:]])
    return [[edge for found in pattern.finditer(prose) for edge in found.span()] for pattern in _MATHEMATICS]


def _marked_blocks(text: str) -> Iterator[PageHeading | Fence]:
    """Yield the headings and the fenced blocks, with no regard to mathematics."""
    # With a line feed put first, the line feed before a line is at that line's own place in `text`.
    lines = f"\n{text}"
    at = fenced_until = 0
    closing_lines: set[int] = set()
    never_closed: set[str] = set()
    while line := _MARKED_LINE.search(lines, at):
        start, margin = line.start(), line["margin"]
        last_end, at = at, line.end()
        if line["fence"] and at not in closing_lines:
            fence = _fence(lines, line, never_closed)
            yield fence
            if fence.is_code:
                at = fence.end
            else:
                closing_lines.add(fence.end)
                fenced_until = max(fenced_until, fence.end)
        elif line["hashes"]:
            title = (line["title"] or "").strip("# ")
            yield PageHeading(start, len(line["hashes"]), title, margin, "hashes", start < fenced_until)
        elif line["rank"]:
            yield PageHeading(
                start, int(line["rank"]), f"<h{line['html']}", margin, "html", start < fenced_until
            )
        elif line["underline"] and not margin.strip("> "):
            yield from _underlined(lines, line, last_end, start < fenced_until)


def code_blocks(text: str) -> Iterator[tuple[int, int]]:
    """Yield where each fenced block of code starts and ends."""
    if "```" not in text and "~~~" not in text:
        return
    for block in _marked_blocks(text):
        if isinstance(block, Fence) and block.is_code:
            yield block.start, block.end


def _fence(lines: str, opening: re.Match[str], never_closed: set[str]) -> Fence:
    """Read the block that a line opens. `never_closed` saves searching the rest of the page again and again."""
    marks, margin, depth = opening["fence"], opening["margin"], opening["margin"].count(">")
    quoted = rf"(?: *>){{{depth}}}"
    pattern = rf"\n(?:(?P<closing>{quoted} {{0,{len(margin) + 3}}}{marks}+ *$)|(?!{quoted}))"
    found = None
    if pattern not in never_closed:
        found = re.compile(pattern, re.MULTILINE).search(lines, opening.end())
    if not found:
        never_closed.add(pattern)
        end, is_code = len(lines) - 1, False
    elif not found["closing"]:  # Its quotation has ended.
        end, is_code = found.start(), False
    else:
        # In a list, an unindented line ends the item, and the block with it.
        end = found.end()
        is_in_list = margin and not depth
        is_code = not (is_in_list and _UNINDENTED_LINE.search(lines, opening.end(), end))
    language, _, title = opening["info"].strip().partition(" ")
    fence = Fence(opening.start(), end, language.lower(), title, is_code)
    if not fence.is_admonition:
        return fence
    titled = _ADMONITION_TITLE.match(lines, opening.end(), end)
    if titled:
        title = titled[1].strip()
    return fence._replace(title=title, is_code=False)


def _underlined(
    lines: str, underline: re.Match[str], earliest: int, is_fenced: bool
) -> Iterator[PageHeading]:
    """Yield the heading that a line of dashes or equals signs makes of the paragraph above it, if any."""
    paragraph = _BLANK_LINE.split(lines[earliest : underline.start() + 1])[-1].removesuffix("\n")
    last_line = paragraph[paragraph.rfind("\n") :]
    if not paragraph or _OTHER_BLOCK.search(last_line):
        return
    is_doubtful = bool(_OTHER_BLOCK.search(paragraph) or _QUOTATION_RULE_OR_NOTE.search(paragraph))
    title = last_line if is_doubtful else paragraph
    rank = 1 if "=" in underline["underline"] else 2
    start = underline.start() - len(title)
    if is_fenced or underline["underline"] == "-":  # A lone dash may be a list's empty item.
        is_doubtful = True
    yield PageHeading(start, rank, " ".join(title.split()), underline["margin"], "underline", is_doubtful)
