"""Divides a page between the game master and the players."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from operator import attrgetter
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from engine.pages.unseen_parts import TextRange

_DOUBLE_SPACE = re.compile(r"  (?<=\S  )(?=\S)")
_BLANK_LINES = re.compile(r"\n\s*\n")


class Piece(NamedTuple):
    """Some of a page's text, which is all secret or all public."""

    text: str
    is_secret: bool


class Division(NamedTuple):
    """A page, divided between the game master and the players.

    `pieces` join up to the whole page. `public` is what players get, with no gap to show where something was.
    `marked` is the same with its block ids and footnotes' labels, by which an embed finds its part.
    `kept_back` counts the secret parts by what they are called.
    """

    pieces: Sequence[Piece]
    public: str
    marked: str
    kept_back: Counter[str]


@lru_cache(maxsize=1024)
def divide(text: str, page_name: str = "") -> Division:
    """Divide a page that has been `tidied`."""
    # Their patterns are slow to compile, and a launch divides no page.
    from engine.pages.displayed import as_displayed
    from engine.pages.marks import without_labels
    from engine.pages.secret_finders import finders_for, found_by
    from engine.pages.unseen_parts import defined_names

    pieces = [Piece(text, False)]
    kept_back: Counter[str] = Counter()
    for finder in finders_for(page_name):
        text_ranges = found_by(finder, _public_text(pieces))
        kept_back.update(text_range.name for text_range in text_ranges)
        pieces = list(_made_secret(pieces, text_ranges))
    marked = _without_gaps(as_displayed(_public_text(pieces), defined_names(text)))
    public = _without_gaps(without_labels(marked)) if "^" in marked else marked
    return Division(joined(pieces), public, marked, kept_back)


def _without_gaps(text: str) -> str:
    return _BLANK_LINES.sub("\n\n", _DOUBLE_SPACE.sub(" ", text)).strip("\n").rstrip()


def _public_text(pieces: Iterable[Piece]) -> str:
    return "".join(piece.text for piece in pieces if not piece.is_secret)


def _made_secret(pieces: Iterable[Piece], text_ranges: Sequence["TextRange"]) -> Iterator[Piece]:
    """Cut the public pieces at the ends of some ranges, whose places count only the public text."""
    cuts = [place for text_range in reversed(text_ranges) for place in (text_range.end, text_range.start)]
    passed, is_inside = 0, False
    for piece in pieces:
        if piece.is_secret:
            yield piece
            continue
        at = 0
        while cuts and cuts[-1] - passed < len(piece.text):
            cut = cuts.pop() - passed
            yield Piece(piece.text[at:cut], is_inside)
            at, is_inside = cut, not is_inside
        yield Piece(piece.text[at:], is_inside)
        passed += len(piece.text)


def joined(pieces: Iterable[Piece]) -> list[Piece]:
    """Join the neighbours that are alike."""
    runs = groupby((piece for piece in pieces if piece.text), attrgetter("is_secret"))
    return [Piece("".join(piece.text for piece in run), is_secret) for is_secret, run in runs]
