"""A dialog for reading: help, charts, an entry in full."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from tui.dialogs.dialog import CLOSING_KEYS, Dialog, reading_width
from tui.dialogs.journal import open_journal
from tui.rendering.frame import framed
from tui.rendering.links import link_of, links_in_rows
from tui.rendering.rows import Row, indented, set_line
from tui.rendering.targets import Target
from tui.state.overlay import KeyHint
from tui.state.screen_state import ScreenState
from tui.state.stepping import reading_moves
from tui.state.viewport import Viewport


class ExtraKey(NamedTuple):
    """A key's label in the footer, and what it does once the pager has closed."""

    label: str
    action: Callable[[], object]


class Pager(Dialog):
    """Shows lines to scroll through. The digits follow any links to pages."""

    is_for_reading = True

    def __init__(
        self,
        state: ScreenState,
        title: str,
        lines: Sequence[Row],
        extra_keys: Mapping[str, ExtraKey] | None = None,
    ) -> None:
        super().__init__(state)
        self.title = title
        self._lines = lines
        self._extra_keys = dict(extra_keys or {})
        for digit, (_, link_target) in zip("123456789", links_in_rows(lines), strict=False):
            link = link_of(link_target)
            self._extra_keys[digit] = ExtraKey(link.label[:16], partial(open_journal, state, link=link))
        self._viewport = Viewport()
        self._wrapped: list[Row] = []
        self._wrapped_width = 0

    @property
    def keys(self) -> Sequence[KeyHint]:
        extra_hints = ((key, extra.label) for key, extra in self._extra_keys.items())
        return [*extra_hints, ("up down", "scroll"), ("escape", "close")]

    def replace_lines(self, lines: Sequence[Row]) -> None:
        """Show other lines, scrolled as far as these are."""
        self._lines = lines
        self._wrapped_width = 0

    def size(self, width: int, height: int) -> tuple[int, int]:
        width = reading_width(width)
        return width, min(height, len(self._rows(width - 4)) + 2)

    def draw(self, width: int, height: int) -> Sequence[Row]:
        rows = self._rows(width - 4)
        shown = indented(rows[y] for y in self._viewport.show(len(rows), height - 2))
        extent = self._viewport.extent
        foot = []
        if extent.after:
            foot = [(f"{extent.after} more below", "dim")]
        return framed(shown, width, height, self.title, foot=foot, extent=extent)

    def press(self, key: str) -> bool:
        page = max(self._viewport.extent.shown - 1, 10)
        end = len(self._lines) * 1000  # More rows than the lines can have wrapped to.
        moves = reading_moves(page, end) | {" ": page}
        if key in self._extra_keys:
            self.close()
            self._extra_keys[key].action()
        elif key in moves:
            self._viewport.scroll(moves[key])
        elif key in (*CLOSING_KEYS, "enter", "q", *self.state.keys["help"]):
            self.close()
        else:
            return False
        return True

    def click(self, target: Target, double: bool) -> None:
        if target.kind == "page":
            open_journal(self.state, link=link_of(target))

    def scroll(self, rows: int, over: Target) -> None:
        self._viewport.scroll(rows)

    def _rows(self, width: int) -> list[Row]:
        if self._wrapped_width != width:
            self._wrapped = [row for line in self._lines for row in set_line(line, width)]
            self._wrapped_width = width
        return self._wrapped
