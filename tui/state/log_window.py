"""The part of the log that is in view. The history is read as it is scrolled."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from engine.app.seat_client import SeatClient
from engine.log.entry_view import EntryView
from engine.log.filters import filters_in
from engine.log.sorts import is_bookkeeping
from tui.rendering.entry_rows import entry_rows
from tui.rendering.frame import Extent
from tui.rendering.links import CanFollow
from tui.rendering.rows import Row, rule
from tui.state.feed import Feed
from tui.state.folding import is_folded_for, remember_folding

# How long one go at reading may take: after a jump, which has nothing to show until then, and between keys.
_FIRST_READ_SECONDS = 0.04
_LATER_READ_SECONDS = 0.006

# An entry's id, and a row of that entry.
Spot = tuple[int, int]


class LogWindow:
    """Scrolls, filters and selects among one seat's entries.

    Reading that would keep a key waiting is handed to `soon`, which is to do it and then repaint. While the cursor
    `is_held`, new entries and a new size do not move it. Under a filter, each entry has a heading unless the one
    above it has the same.
    """

    _feed: Feed
    _top: Spot | None  # The first row in view, or None while following the end.
    unseen: int  # How many entries have arrived below the view.

    def __init__(
        self,
        client: SeatClient,
        rules: str,
        can_follow: CanFollow,
        soon: Callable[[Callable[[], None]], None],
    ) -> None:
        self._client, self._can_follow, self._soon = client, can_follow, soon
        self.rules = rules
        self.filter = self.warning = ""
        self.is_reading = self.is_held = False
        self._wants_fold = is_folded_for(client.seat)
        self._is_fold_lifted = False  # To show an entry that it would hide.
        self._query = client.query(())
        self._headings_by_id: dict[int, str] = {}
        self._width, self._height = 44, 18
        self._rows_by_id: dict[int, list[Row]] = {}
        self._ids_with_links: set[int] = set()
        self._rows_made_for: tuple[int, str] | None = None
        self._selected_id: int | None = None
        self._latest_id, self._generation = 0, client.log_generation
        self._seek(None)

    @property
    def current(self) -> EntryView | None:
        """Return the selected entry: the one last chosen if it is in view, and otherwise the lowest."""
        ids = [id for id, _ in self._in_view()]
        if not ids:
            return None
        if self._selected_id is not None and self._selected_id in ids:
            return self._entry(self._selected_id)
        return self._entry(ids[-1])

    @property
    def is_folded(self) -> bool:
        """Say whether bookkeeping is left out. A filter that names a verb or a sort gets what it asks for."""
        return self._wants_fold and not self._is_fold_lifted and self._query.keys.isdisjoint({"verb", "is"})

    def toggle_fold(self) -> None:
        """Fold the bookkeeping or bring it back, keeping the place."""
        self._wants_fold = self._is_fold_lifted or not self._wants_fold
        self._is_fold_lifted = False
        remember_folding(self._client.seat, self._wants_fold)
        if self.current and (self._top or self._selected_id):
            self._go_to(self.current.id)
        else:
            self._seek(None)

    def set_filter(self, text: str) -> None:
        """Show only the entries that match. Dropping a filter keeps the selected entry in view."""
        query = self._client.query(filters_in(text))  # A bad filter is refused while the old one stands.
        self.warning = next(iter(query.unknown), "")
        is_dropped = self.filter and not text.strip()
        if is_dropped and self._selected_id and self.current:
            self.show(self.current.id)
        else:
            self.filter, self._query, self._selected_id = text.strip(), query, None
            self._seek(None)

    def take_in(self, entries: Sequence[EntryView]) -> None:
        """Add new entries. If some came from another machine, numbers may have moved, so all is read afresh."""
        if self._generation != self._client.log_generation:
            self._latest_id, self._generation = 0, self._client.log_generation
            self.to_end()
            return
        while self._ids_with_links:  # Whether they lead anywhere may have changed, with no entry to say so.
            self._rows_by_id.pop(self._ids_with_links.pop(), None)
        for entry in entries:
            self._arrive(entry)

    def _arrive(self, entry: EntryView) -> None:
        self._latest_id = entry.id
        if self.is_held and self.current:
            self._selected_id, self._top = self.current.id, self._in_view()[0]
        if entry.revises:
            self._reread()
        elif self._feed.add(entry):
            if self._top:
                self.unseen += 1
            else:
                self._selected_id = None
            self._read(_LATER_READ_SECONDS)

    def _reread(self) -> None:
        """Read the entries again without moving the view, since a new one has changed how an old one looks."""
        unseen, top = self.unseen, self._top
        self._seek(self._top_id)
        self._top = top
        if top:
            self.unseen = unseen + 1

    def shows_latest(self, entry: EntryView) -> bool:
        """Say whether this is the last entry, and the view is following the end."""
        entries = self._feed.entries
        return self._top is None and bool(entries) and entries[-1].id == entry.id

    def to_start(self) -> None:
        self._seek(1)
        self._selected_id = None
        if self._feed.entries:
            self._selected_id = self._feed.entries[0].id

    def to_end(self) -> None:
        self._selected_id, self._is_fold_lifted = None, False
        self._seek(None)

    def to_session(self, way: int) -> None:
        """Go to the nearest start of a session, forwards (1) or backwards (-1), or else to that end of the log."""
        here = self.current.id if self.current else 0
        if way > 0:
            starts = [start for start in self._client.session_starts if start > here]
        else:
            starts = [start for start in reversed(self._client.session_starts) if start < here]
        if starts:
            self._selected_id = starts[0]
            self._seek(self._selected_id)
        elif way > 0:
            self.to_end()
        else:
            self.to_start()

    def page(self, pages: int) -> None:
        self.scroll(pages * max(1, self._height - 1))

    def scroll(self, rows: int) -> None:
        """Move the view down by some rows, or up if they are negative, as far as entries have been read."""
        view = self._in_view()
        if not view:
            return
        onwards = self._spots_up(view[0]) if rows < 0 else self._spots_down(view[0])
        for spot in islice(onwards, abs(rows) + 1):
            self._top = spot
        self._read(_FIRST_READ_SECONDS)

    def step(self, way: int) -> None:
        """Select the next entry. One that is taller than the pane is first scrolled through."""
        entry = self.current
        if not entry:
            return
        view = self._in_view()
        far_row = 0 if way < 0 else len(self._rows_of(entry)) - 1
        at = self._feed.position(entry.id) + way
        if (entry.id, far_row) not in view:
            self._selected_id = entry.id
            self.scroll(way)
        elif 0 <= at < len(self._feed.entries):
            entry = self._feed.entries[at]
            self._selected_id = entry.id
            rows_showing = sum(id == entry.id for id, _ in view)
            rows_wanted = min(self._height, len(self._rows_of(entry)))
            self.scroll(way * (rows_wanted - rows_showing))

    def select(self, id: int) -> None:
        self._selected_id = id

    def show(self, id: int) -> None:
        """Select an entry and bring it into view, among its neighbours."""
        self.filter, self.warning, self._query = "", "", self._client.query(())
        entry = self._client.entry(id)
        self._is_fold_lifted = self._wants_fold and entry is not None and is_bookkeeping(entry)
        self._go_to(id)

    def _go_to(self, id: int) -> None:
        """Select an entry, or if that is not listed, the last one before it."""
        self._seek(id)
        self._selected_id = id
        if self._feed.entries:
            self._selected_id = self._feed.entries[max(0, self._feed.position(id + 1) - 1)].id
        if self._top:  # Otherwise it is in view already, among the last.
            self._top = self._selected_id, 0
            self.scroll(-self._height // 3)

    def rows(self, width: int, height: int) -> list[tuple[int | None, Row]]:
        """Return the rows in view at this size, each with the id of its entry. No heading has one."""
        if self.filter:
            height -= 1  # For the heading of the topmost entry, which stays in view.
        if (width, height) != (self._width, self._height):
            cursor = self.current
            self._width, self._height = width, height
            if self.is_held and cursor and self.current != cursor:
                self._selected_id, self._top = cursor.id, (cursor.id, 0)
            self._read(_FIRST_READ_SECONDS)
        if len(self._rows_by_id) > 20 * height:
            self._rows_by_id, self._headings_by_id = {}, {}
        view = self._in_view()
        rows: list[tuple[int | None, Row]] = []
        for id, y in view:
            entry = self._entry(id)
            is_heading = y == 0 and self._has_heading(entry)
            if self.filter and not rows and not is_heading:
                rows.append((None, self._heading_row(entry)))
            rows.append((None if is_heading else id, self._rows_of(entry)[y]))
        return rows

    @property
    def extent(self) -> Extent | None:
        """Place the view in the whole history. Its rows are not known until read, so this goes by ids."""
        view = self._in_view()
        if not view:
            return None
        is_at_start = self._feed.has_start and view[0] == (self._feed.entries[0].id, 0)
        if is_at_start and self._top is None:
            return None
        first_id, last_id = view[0][0], view[-1][0]
        before = 0 if is_at_start else max(1, first_id - 1)
        after = max(1, self._latest_id - last_id) if self._top else 0
        return Extent(before, last_id - first_id + 1, after)

    @property
    def scrolled_to(self) -> EntryView | None:
        """Return the top entry, unless the view is following the end."""
        if self._top is None:
            return None
        view = self._in_view()
        return self._entry(view[0][0]) if view else None

    @property
    def share_searched(self) -> float:
        return self._feed.share_searched

    @property
    def match_count(self) -> int | None:
        """Return how many entries match the filter, once all have been read."""
        if self._feed.has_start:
            return len(self._feed.entries)
        return None

    @property
    def _top_id(self) -> int | None:
        return self._top[0] if self._top else None

    def _entry(self, id: int) -> EntryView:
        return self._feed.entries[self._feed.position(id)]

    def _seek(self, id: int | None) -> None:
        """Start reading afresh with this entry at the top, or with None, at the end of the log."""
        filters = filters_in(self.filter)
        if self.is_folded:
            filters.append("not:is:bookkeeping")
        self._feed = Feed(self._client, filters, id)
        self._top = None if id is None else (id, 0)
        self.unseen = 0
        self._rows_by_id, self._headings_by_id = {}, {}
        if self.filter:  # A filter seeks at every key, and may find nothing for a long time.
            self._read(2 * _LATER_READ_SECONDS)
        else:
            self._read(_FIRST_READ_SECONDS)

    def _read(self, seconds: float) -> None:
        """Keep enough entries on hand for a page either way, going on later if that takes long."""
        margin = self._height + 2
        if self._top:
            margin += self._height
        if not self._feed.fill(self._top_id, margin, seconds):
            if not self.is_reading:
                self._soon(self._read_on)
            self.is_reading = True
        if self._feed.entries:
            self._latest_id = max(self._latest_id, self._feed.entries[-1].id)
        if self._top and self._feed.has_end and self._fits_from(self._top):
            self._top, self.unseen = None, 0
            self._read(seconds)

    def _fits_from(self, top: Spot) -> bool:
        """Say whether all the rows from this one on fit in the pane."""
        return len(list(islice(self._spots_down(top), self._height + 1))) <= self._height

    def _read_on(self) -> None:
        self.is_reading = False
        self._read(_LATER_READ_SECONDS)

    def _in_view(self) -> list[Spot]:
        if self._top:
            return list(islice(self._spots_down(self._top), max(0, self._height)))
        if not self._feed.entries:
            return []
        last = self._feed.entries[-1]
        upwards = self._spots_up((last.id, len(self._rows_of(last)) - 1))
        return list(islice(upwards, max(0, self._height)))[::-1]

    def _spots_down(self, start: Spot) -> Iterator[Spot]:
        """Yield this row and those below it, as far as entries have been read."""
        start_id, start_row = start
        for entry in self._feed.entries[self._feed.position(start_id) :]:
            height = len(self._rows_of(entry))
            first_row = 0
            if entry.id == start_id:
                first_row = min(start_row, height - 1)
            for row in range(first_row, height):
                yield entry.id, row

    def _spots_up(self, start: Spot) -> Iterator[Spot]:
        """Yield this row and those above it, as far as entries have been read."""
        start_id, start_row = start
        for entry in reversed(self._feed.entries[: self._feed.position(start_id) + 1]):
            last_row = len(self._rows_of(entry)) - 1
            if entry.id == start_id:
                last_row = min(start_row, last_row)
            for row in range(last_row, -1, -1):
                yield entry.id, row

    def _rows_of(self, entry: EntryView) -> list[Row]:
        setting = (self._width, self.rules)
        if self._rows_made_for != setting:
            self._rows_made_for, self._rows_by_id = setting, {}
        if entry.id not in self._rows_by_id:
            self._rows_by_id[entry.id] = entry_rows(entry, *setting, self._can_follow, self._query.words)
            if "[[" in entry.text:
                self._ids_with_links.add(entry.id)
        if self._has_heading(entry):
            return [self._heading_row(entry), *self._rows_by_id[entry.id]]
        return self._rows_by_id[entry.id]

    def _has_heading(self, entry: EntryView) -> bool:
        if not self.filter:
            return False
        at = self._feed.position(entry.id)
        return at == 0 or self._heading(self._feed.entries[at - 1]) != self._heading(entry)

    def _heading_row(self, entry: EntryView) -> Row:
        return rule([(self._heading(entry), "label")], self._width)

    def _heading(self, entry: EntryView) -> str:
        if entry.id not in self._headings_by_id:
            self._headings_by_id[entry.id] = str(self._client.heading(entry))
        return self._headings_by_id[entry.id]
