"""A dialog for reading: help, charts, an entry in full."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from tui.dialogs.dialog import CLOSING_KEYS, WIDTH, Dialog
from tui.dialogs.journal import open_journal
from tui.rendering.frame import framed
from tui.rendering.links import link_of, links_in_rows
from tui.rendering.rows import Row, indented, set_line
from tui.rendering.targets import Target
from tui.state.overlay import KeyHint
from tui.state.screen_state import ScreenState
from tui.state.viewport import Viewport


class Pager(Dialog):
    """`offers` are further keys, each with a label and what it does once the pager has closed.

    The digits follow any links to pages.
    """

    def __init__(
        self,
        state: ScreenState,
        title: str,
        lines: Sequence[Row],
        offers: Mapping[str, tuple[str, Callable[[], object]]] | None = None,
    ) -> None:
        super().__init__(state)
        self._title, self._lines, self._offers = title, lines, dict(offers or {})
        for key, (_, found) in zip("123456789", links_in_rows(lines), strict=False):
            self._offers[key] = link_of(found).label[:16], partial(open_journal, state, link=link_of(found))
        self._viewport = Viewport()
        self._set: tuple[int, list[Row]] = (0, [])

    @property
    def keys(self) -> Sequence[KeyHint]:
        offered = ((key, label) for key, (label, _) in self._offers.items())
        return [*offered, ("up down", "scroll"), ("escape", "close")]

    def size(self, width: int, height: int) -> tuple[int, int]:
        width = min(width, max(WIDTH + 2, min(104, width - 30)))
        return width, min(height, len(self._rows(width - 4)) + 2)

    def draw(self, width: int, height: int) -> Sequence[Row]:
        rows = self._rows(width - 4)
        shown = indented(rows[y] for y in self._viewport.show(len(rows), height - 2))
        extent = self._viewport.extent
        foot = [(f"{extent.after} more below", "dim")] if extent.after else ()
        return framed(shown, width, height, self._title, True, foot, extent)

    def press(self, key: str) -> bool:
        page, end = max(self._viewport.extent.shown - 1, 10), len(self._lines) * 1000
        moves = {"up": -1, "k": -1, "down": 1, "j": 1, "pageup": -page, "pagedown": page, " ": page}
        moves |= {"home": -end, "g": -end, "end": end, "G": end}
        if key in self._offers:
            self.close()
            self._offers[key][1]()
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
        if self._set[0] != width:
            self._set = width, [row for line in self._lines for row in set_line(line, width)]
        return self._set[1]
