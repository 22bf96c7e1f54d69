"""The roll log pane. It draws only the entries in view, and reads the history as it is scrolled."""

from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING

from engine.log.entry_view import EntryView
from engine.log.filters import filters_in
from tui.rendering.entry_rows import entry_rows
from tui.rendering.key_names import key_names
from tui.rendering.rows import Row, fit, framed, styled, wrap
from tui.state.feed import Feed

if TYPE_CHECKING:
    from tui.state.screen_state import Desk

# How long one go at reading may take: after a jump, which has nothing to show until then, and between keys.
_FIRST_READ, _LATER_READ = 0.04, 0.006

# An entry's id, and a row of that entry.
Spot = tuple[int, int]


class LogPane:
    """`_top` is the first row in view, or None while following the end. `_cursor` is an entry's id."""

    _feed: Feed
    _top: Spot | None
    _unseen: int

    def __init__(self, desk: "Desk") -> None:
        self._desk = desk
        self._width, self._height = 44, 18
        self._rows: dict[int, list[Row]] = {}
        self._set_for: tuple[int, str] | None = None
        self._reading = False

    def open(self) -> None:
        self.filter = ""
        self._cursor: int | None = None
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
        self._desk.client.pages(filters_in(text), before=0)  # Refuses a bad filter while the old one stands.
        self.filter, self._cursor = text.strip(), found.id if found else None
        self._seek(self._cursor)
        if found:
            self.scroll(-self._height // 3)

    def arrive(self, entry: EntryView) -> None:
        if entry.revises:
            unseen, top = self._unseen, self._top
            self._seek(top[0] if top else None)
            self._top, self._unseen = top, unseen + bool(top)
        elif self._feed.add(entry):
            self._unseen += self._top is not None
            self._cursor = self._cursor if self._top else None
            self._read(_LATER_READ)

    def shows_latest(self, entry: EntryView) -> bool:
        return self._top is None and self._feed.entries[-1:] != [] and self._feed.entries[-1].id == entry.id

    def to_start(self) -> None:
        self._seek(1)
        self._cursor = self._feed.entries[0].id if self._feed.entries else None

    def to_end(self) -> None:
        self._cursor = None
        self._seek(None)

    def to_session(self, way: int) -> None:
        here = self.current.id if self.current else 0
        starts = [start for start in self._desk.client.session_starts if (start - here) * way > 0]
        if starts:
            self._cursor = starts[0 if way > 0 else -1]
            self._seek(self._cursor)
        else:
            self.to_end() if way > 0 else self.to_start()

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

    def draw(self, width: int, height: int) -> list[Row]:
        focused = self._desk.focus == "log"
        if (width - 4, height - 2) != (self._width, self._height):
            self._width, self._height = width - 4, height - 2
            self._read(_FIRST_READ)
        if len(self._rows) > 20 * height:
            self._rows = {}
        chosen = self.current if focused else None
        rows: list[Row] = []
        for id, y in self._in_view():
            marked = chosen is not None and id == chosen.id
            row = fit([("▌" if marked else " ", "focus"), *self._rows[id][y]], width - 2)
            rows.append(styled(row, "band" if marked else ""))
        title = f"Roll log / {self.filter}" if self.filter else "Roll log"
        return framed(rows or self._empty(), width, height, title, focused, self._foot())

    def _foot(self) -> Row:
        if self._reading and self.filter:
            return [(f"searching {self._feed.searched:.0%}", "mixed")]
        if self._unseen:
            return [(f"{self._unseen} new below", "mixed")]
        if self._top and (view := self._in_view()):
            entry = self._feed.entries[self._feed.position(view[0][0])]
            return [(f"session {entry.session}, {entry.time.day} {entry.time:%b %Y}", "dim")]
        return [(f"{len(self._feed.entries)} found", "dim")] if self.filter and self._feed.has_start else ()

    def _empty(self) -> list[Row]:
        if self._reading or self.filter:
            return [[("" if self._reading else " Nothing matches.", "dim")]]
        desk = self._desk
        sheet = desk.client.sheet(desk.actor.key) if desk.actor else None
        routine = next((field.roll for field in sheet.fields if field.roll), None) if sheet else None
        tips = [
            ("guide" if "guide" in desk.client.macros else None, "how to run this adventure"),
            (routine, "a routine roll"),
            ("2d6+1" if desk.client.seat.may("player") else None, "any dice"),
            (key_names(desk.keys["palette"], 1), "any command, by form"),
            (key_names(desk.keys["help"], 1), "help"),
        ]
        lines: list[Row] = [(), [(" Nothing has been rolled yet. Try:", "dim")], ()]
        wide = min(18, max(len(tip or "") for tip, _ in tips))
        lines += [[(f"   {tip:{wide}}", "kept"), (f"  {what}", "dim")] for tip, what in tips if tip]
        return [row for line in lines for row in wrap(line, self._width + 1, hang=5)]

    def _seek(self, id: int | None) -> None:
        self._feed = Feed(self._desk.client, filters_in(self.filter), id)
        self._top = None if id is None else (id, 0)
        self._unseen = 0
        self._rows = {}
        # A filter seeks at every key, and may find nothing for a long time.
        self._read(2 * _LATER_READ if self.filter else _FIRST_READ)

    def _read(self, seconds: float) -> None:
        """Keep enough entries on hand for a page either way, going on later if that takes long."""
        margin = (2 * self._height if self._top else self._height) + 2
        if not self._feed.fill(self._top[0] if self._top else None, margin, seconds):
            if not self._reading:
                self._desk.later(0.001, self._read_on)
            self._reading = True
        if self._top and self._feed.has_end and self._fits_from(self._top):
            self._top, self._unseen = None, 0
            self._read(seconds)

    def _fits_from(self, top: Spot) -> bool:
        return len(list(islice(self._spots(top), self._height + 1))) <= self._height

    def _read_on(self) -> None:
        self._reading = False
        self._read(_LATER_READ)
        self._desk.repaint()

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
        setting = (self._width, self._desk.view.rules)
        if self._set_for != setting:
            self._set_for, self._rows = setting, {}
        if entry.id not in self._rows:
            self._rows[entry.id] = entry_rows(entry, *setting)
        return self._rows[entry.id]
