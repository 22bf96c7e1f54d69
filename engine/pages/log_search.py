"""The log, for a seat that can follow some of its links."""

from collections.abc import Sequence
from itertools import islice

from engine.log.entry_view import EntryView, view_entry
from engine.log.filters import Query
from engine.model.seats import Seat
from engine.pages.journal import Journal
from engine.runtime.draft import Draft


def with_links(draft: Draft, view: EntryView) -> EntryView:
    """A player's view of an entry has only labels. Give back the links to pages that they may read today."""
    reader = draft.seat.reader
    if not (entry := draft.history.get(view.id)):
        return view
    return view_entry(entry, reader, draft.history.index, Journal(draft).allow) or view


def latest_entries(draft: Draft, seat: Seat, words: Sequence[str], most: int) -> list[EntryView]:
    """Return the latest entries that stand and have every word, as a seat reads them. Pages' own are left out."""
    entries = Query(words, seat, draft.campaign).entries(draft.history, backwards=True)
    told = (
        entry
        for entry in entries
        if not entry.undone and entry.verb not in ("page", "undo", "redo", "hand edit")
    )
    return list(islice(told, most))
