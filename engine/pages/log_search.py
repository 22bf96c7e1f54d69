"""The log, for a seat that can follow some of its links."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from engine.base.text import plain
from engine.log.entry_view import EntryView, view_entry
from engine.log.filters import Query
from engine.log.summaries import WORDS
from engine.model.seats import Seat
from engine.pages.journal import Journal
from engine.runtime.draft import Draft

_BOOKKEEPING = ("page", "undo", "redo", "hand edit", "merge")
_MOST_LOOKED_AT = 100
_ENTRIES_SPELLED_FROM = 3000


def with_links(draft: Draft, view: EntryView) -> EntryView:
    """Return a player's view of an entry, with its links to the pages that they may read today."""
    entry = draft.history.get(view.id)
    if not entry:
        return view
    return view_entry(entry, draft.seat.reader, draft.history.index, Journal(draft).allow) or view


def latest_entries(draft: Draft, seat: Seat, words: Sequence[str], most: int) -> list[EntryView]:
    """Return the latest entries that have every word, as a seat reads them."""
    return list(islice(_matching(draft, seat, words), most))


def latest_text(draft: Draft) -> str:
    """Return the plain words of the last few thousand entries, as the draft's seat reads them."""
    pages = draft.history.pages(after=max(0, draft.history.index.last - _ENTRIES_SPELLED_FROM))
    return " ".join(WORDS.of(page, draft.seat.reader) for page in pages)


def mentions(draft: Draft, seat: Seat, name: str, most: int) -> list[EntryView]:
    """Return the latest entries that have a name as whole words, so that "rather" is no mention of a Rat."""
    words = plain(name).replace("-", " ").replace("_", " ").split()
    whole = re.compile(rf"(?<!\w){'[-_ ]+'.join(map(re.escape, words))}s?(?!\w)")
    entries = islice(_matching(draft, seat, words), _MOST_LOOKED_AT)
    return list(islice((entry for entry in entries if whole.search(plain(entry.text))), most))


def _matching(draft: Draft, seat: Seat, words: Sequence[str]) -> Iterator[EntryView]:
    """Yield the entries of play that have every word, latest first."""
    entries = Query(words, seat, draft.campaign).entries(draft.history, backwards=True)
    return (entry for entry in entries if not entry.undone and entry.verb not in _BOOKKEEPING)
