"""Cuts out of a page the section or block that an embed names."""

import re
from collections.abc import Iterator, Sequence

from engine.pages.blocks import PageHeading, blocks_in
from engine.pages.front_matter import front_matter_length
from engine.pages.marks import marks_in
from engine.pages.secret_parts import Piece
from engine.pages.secret_words import title_letters
from engine.pages.unseen_parts import footnotes_in

_LIST_ITEM = re.compile(r"(?P<indent> *)(?:[-*+]|\d+[.)]) ")
_HEADING = re.compile(r"#{1,6} ")


def excerpt(pieces: Sequence[Piece], place: str) -> list[Piece]:
    """Return the section of a title, or the block of a `^id`, with its footnotes. It is empty if there is none.

    With no place, it is all that follows the front matter.
    """
    text = "".join(piece.text for piece in pieces)
    if not place:
        start = 0
        if pieces and pieces[0].is_secret:
            start = front_matter_length(text)
        return list(_between(pieces, start, len(text)))
    if place.startswith("^"):
        start, end = _block(text, place[1:])
    else:
        start, end = _section(text, place)
    found = list(_between(pieces, start, end))
    cited = {mark["footnote"].lower() for mark in marks_in(text[start:end]) if mark["footnote"]}
    if not cited:
        return found
    for footnote in footnotes_in(text):
        if footnote.name in cited and not start <= footnote.start < end:
            found += [Piece("\n\n", False), *_between(pieces, footnote.start, footnote.end)]
    return found


def _section(text: str, place: str) -> tuple[int, int]:
    """Return where a section starts and ends. `Rooms#Cellar` is the first Cellar that follows Rooms."""
    headings = (block for block in blocks_in(text) if isinstance(block, PageHeading))
    found = None
    for title in map(title_letters, place.split("#")):
        found = next((heading for heading in headings if title_letters(heading.title) == title), None)
    if not found:
        return 0, 0
    ends = (heading.start for heading in headings if heading.ends_section_of(found))
    return found.start, next(ends, len(text))


def _block(text: str, id: str) -> tuple[int, int]:
    """Return where a block starts and ends. An id that has a line to itself is that of the block above."""
    mark = next((mark for mark in marks_in(text) if (mark["block_id"] or "").lower() == id.lower()), None)
    if not mark:
        return 0, 0
    *above, line = text[: mark.start()].split("\n")
    start = mark.start() - len(line)
    item = _LIST_ITEM.match(line)
    if item:
        deeper_lines = re.compile(rf"(?:\n{item['indent']} +\S.*)*").match(text, mark.end())
        assert deeper_lines  # There may be none.
        return start + len(item["indent"]), deeper_lines.end()
    while above and not line.strip():
        line = above.pop()
        start -= len(line) + 1
    while above and above[-1].strip() and not (_HEADING.match(line) or _HEADING.match(above[-1])):
        start -= len(above.pop()) + 1
    return start, mark.end()


def _between(pieces: Sequence[Piece], start: int, end: int) -> Iterator[Piece]:
    """Yield what lies between two places in the pieces' joined text."""
    at = 0
    for piece in pieces:
        text = piece.text[max(0, start - at) : max(0, end - at)]
        if text:
            yield Piece(text, piece.is_secret)
        at += len(piece.text)
