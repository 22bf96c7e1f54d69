"""The part of the log that is in view. The history is read as it is scrolled."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from engine.app.seat_client import SeatClient
from engine.log.entry_view import EntryView
from engine.log.filters import filters_in
from tui.rendering.entry_rows import entry_rows
from tui.rendering.frame import Extent
from tui.rendering.links import CanFollow
from tui.rendering.rows import Row
from tui.state.feed import Feed

# How long one go at reading may take: after a jump, which has nothing to show until then, and between keys.
_FIRST_READ, _LATER_READ = 0.04, 0.006

# An entry's id, and a row of that entry.
Spot = tuple[int, int]


class LogWindow:
    """Scrolls, filters and selects among one seat's entries.

    `_top` is the first row in view, or None while following the end. `_cursor` is an entry's id. Reading that
    would keep a key waiting is handed to `soon`, which is to do it and then repaint.
    """

    _feed: Feed
    _top: Spot | None
    unseen: int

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
        self.is_reading = False
        self._width, self._height = 44, 18
        self._rows: dict[int, list[Row]] = {}
        self._set_for: tuple[int, str] | None = None
        self._cursor: int | None = None
        self._latest, self._generation = 0, client.log_generation
        self._seek(None)

    @property
    def current(self) -> EntryView | None:
        """Return the selected entry: the one last chosen if it is in view, and otherwise the lowest."""
        ids = [id for id, _ in self._in_view()]
        id = self._cursor if self._cursor in ids else ids[-1] if ids else None
        return None if id is None else self._feed.entries[self._feed.position(id)]

    def set_filter(self, text: str) -> None:
        """Dropping a filter keeps the selected entry in view, among its neighbours."""
        found = self.current if self._cursor and self.filter and not text.strip() else None
        unknown = self._client.query(
            filters_in(text)
        ).unknown  # Refuses a bad filter while the old one stands.
        self.warning = unknown[0] if unknown else ""
        if found:
            self.show(found.id)
        else:
            self.filter, self._cursor = text.strip(), None
            self._seek(None)

    def take_in(self, entries: Sequence[EntryView]) -> None:
        """When entries have come from another machine, numbers may have moved, so all is read afresh."""
        if self._generation != self._client.log_generation:
            self._latest, self._generation = 0, self._client.log_generation
            self.to_end()
            return
        for entry in entries:
            self._arrive(entry)

    def _arrive(self, entry: EntryView) -> None:
        self._latest = entry.id
        if entry.verb in ("reveal", "hide", "erase"):  # Other links may lead somewhere now.
            self._rows = {}
        if entry.revises:
            unseen, top = self.unseen, self._top
            self._seek(top[0] if top else None)
            self._top, self.unseen = top, unseen + 1 if top else 0
        elif self._feed.add(entry):
            if self._top:
                self.unseen += 1
            else:
                self._cursor = None
            self._read(_LATER_READ)

    def shows_latest(self, entry: EntryView) -> bool:
        entries = self._feed.entries
        return self._top is None and bool(entries) and entries[-1].id == entry.id

    def to_start(self) -> None:
        self._seek(1)
        self._cursor = self._feed.entries[0].id if self._feed.entries else None

    def to_end(self) -> None:
        self._cursor = None
        self._seek(None)

    def to_session(self, way: int) -> None:
        here = self.current.id if self.current else 0
        starts = [start for start in self._client.session_starts if (start - here) * way > 0]
        if starts:
            self._cursor = starts[0 if way > 0 else -1]
            self._seek(self._cursor)
        elif way > 0:
            self.to_end()
        else:
            self.to_start()

    def page(self, pages: int) -> None:
        self.scroll(pages * max(1, self._height - 1))

    def scroll(self, rows: int) -> None:
        if spots := self._in_view():
            *_, self._top = spots[0], *islice(self._spots(spots[0], backwards=rows < 0), abs(rows) + 1)
            self._read(_FIRST_READ)

    def step(self, way: int) -> None:
        """Select the next entry. One that is taller than the pane is first scrolled through."""
        if not (entry := self.current):
            return
        view, edge = self._in_view(), 0 if way < 0 else len(self._rows_of(entry)) - 1
        at = self._feed.position(entry.id) + way
        if (entry.id, edge) not in view:
            self._cursor = entry.id
            self.scroll(way)
        elif 0 <= at < len(self._feed.entries):
            entry = self._feed.entries[at]
            self._cursor = entry.id
            showing = sum(id == entry.id for id, _ in view)
            self.scroll(way * (min(self._height, len(self._rows_of(entry))) - showing))

    def select(self, id: int) -> None:
        self._cursor = id

    def show(self, id: int) -> None:
        """Select an entry and bring it into view, among its neighbours."""
        self.filter, self.warning, self._cursor = "", "", id
        self._seek(id)
        self.scroll(-self._height // 3)

    def rows(self, width: int, height: int) -> list[tuple[int, Row]]:
        """Return the rows in view at this size, each with the id of its entry."""
        if (width, height) != (self._width, self._height):
            self._width, self._height = width, height
            self._read(_FIRST_READ)
        if len(self._rows) > 20 * height:
            self._rows = {}
        return [(id, self._rows[id][y]) for id, y in self._in_view()]

    @property
    def extent(self) -> Extent | None:
        """Place the view in the whole history. Its rows are not known until read, so this goes by ids."""
        view, entries = self._in_view(), self._feed.entries
        if not view or (self._top is None and self._feed.has_start and view[0] == (entries[0].id, 0)):
            return None
        first, last = view[0][0], view[-1][0]
        after = max(1, self._latest - last) if self._top else 0
        before = 0 if self._feed.has_start and view[0] == (entries[0].id, 0) else max(1, first - 1)
        return Extent(before, last - first + 1, after)

    @property
    def scrolled_to(self) -> EntryView | None:
        """Return the top entry, unless the view is following the end."""
        view = self._in_view() if self._top else []
        return self._feed.entries[self._feed.position(view[0][0])] if view else None

    @property
    def searched(self) -> float:
        return self._feed.searched

    @property
    def found(self) -> int | None:
        """Return how many entries match the filter, once all have been read."""
        return len(self._feed.entries) if self._feed.has_start else None

    def _seek(self, id: int | None) -> None:
        self._feed = Feed(self._client, filters_in(self.filter), id)
        self._top = None if id is None else (id, 0)
        self.unseen = 0
        self._rows = {}
        # A filter seeks at every key, and may find nothing for a long time.
        self._read(2 * _LATER_READ if self.filter else _FIRST_READ)

    def _read(self, seconds: float) -> None:
        """Keep enough entries on hand for a page either way, going on later if that takes long."""
        margin = (2 * self._height if self._top else self._height) + 2
        if not self._feed.fill(self._top[0] if self._top else None, margin, seconds):
            if not self.is_reading:
                self._soon(self._read_on)
            self.is_reading = True
        if self._feed.entries:
            self._latest = max(self._latest, self._feed.entries[-1].id)
        if self._top and self._feed.has_end and self._fits_from(self._top):
            self._top, self.unseen = None, 0
            self._read(seconds)

    def _fits_from(self, top: Spot) -> bool:
        return len(list(islice(self._spots(top), self._height + 1))) <= self._height

    def _read_on(self) -> None:
        self.is_reading = False
        self._read(_LATER_READ)

    def _in_view(self) -> list[Spot]:
        if self._top:
            return list(islice(self._spots(self._top), max(0, self._height)))
        if not self._feed.entries:
            return []
        last = self._feed.entries[-1]
        upwards = self._spots((last.id, len(self._rows_of(last)) - 1), backwards=True)
        return list(islice(upwards, max(0, self._height)))[::-1]

    def _spots(self, start: Spot, backwards: bool = False) -> Iterator[Spot]:
        """Yield the rows from this one on, as far as entries have been read."""
        entries, first = self._feed.entries, self._feed.position(start[0])
        for at in range(min(first, len(entries) - 1), -1, -1) if backwards else range(first, len(entries)):
            id, size = entries[at].id, len(self._rows_of(entries[at]))
            y = min(start[1], size - 1) if id == start[0] else size - 1 if backwards else 0
            yield from ((id, row) for row in (range(y, -1, -1) if backwards else range(y, size)))

    def _rows_of(self, entry: EntryView) -> list[Row]:
        setting = (self._width, self.rules)
        if self._set_for != setting:
            self._set_for, self._rows = setting, {}
        if entry.id not in self._rows:
            self._rows[entry.id] = entry_rows(entry, *setting, self._can_follow)
        return self._rows[entry.id]
