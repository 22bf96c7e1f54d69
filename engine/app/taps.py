"""A tap's id is kept with its entry, so that a tap that is sent again after a restart is not run again."""

import hashlib

from engine.model.entries import Entry
from engine.model.memo import Memo
from engine.model.seats import Seat
from engine.storage.history.history import History
from engine.storage.history.queries import with_tap

# A phone asks again as soon as it is back, so its entry is seldom far from the end.
_ENTRIES_SEARCHED = 2000


def _digest(seat: Seat, tap: str) -> str:
    """Return what is stored for a tap. The id is a browser's own text, and means nothing at another seat."""
    return hashlib.blake2s(ascii((seat.reader, tap)).encode(), digest_size=8).hexdigest()


def tap_memo(seat: Seat, tap: str) -> Memo | None:
    """Return what a tap adds to its entry's memo."""
    if not tap:
        return None
    return Memo(tap=_digest(seat, tap))


def entry_of_tap(history: History, seat: Seat, tap: str) -> Entry | None:
    """Return the entry that a seat's tap wrote, even if it has been undone since."""
    digest = _digest(seat, tap)
    after = max(0, history.index.last - _ENTRIES_SEARCHED)
    entries = history.entries(with_tap(digest), backwards=True, after=after)
    return next((entry for entry in entries if entry.memo.get("tap") == digest), None)
