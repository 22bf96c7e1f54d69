"""A dialog for reading: help, charts, an entry in full."""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING

from rich.cells import cell_len

from tui.dialogs.dialog import CLOSING_KEYS, WIDTH, Dialog, padded
from tui.rendering.rows import Row, framed, rule, wrap

if TYPE_CHECKING:
    from tui.state.screen_state import Desk


class Pager(Dialog):
    """`offers` are further keys, each with a label and what it does once the pager has closed."""

    def __init__(
        self,
        desk: "Desk",
        title: str,
        lines: Sequence[Row],
        offers: Mapping[str, tuple[str, Callable[[], object]]] | None = None,
    ) -> None:
        super().__init__(desk)
        self._title, self._lines, self._offers = title, lines, offers or {}
        self.keys = [
            *((key, label) for key, (label, _) in self._offers.items()),
            ("Up Down", "scroll"),
            ("Esc", "close"),
        ]
        self._top, self._page = 0, 1
        self._set: tuple[int, list[Row]] = (0, [])

    def size(self, width: int, height: int) -> tuple[int, int]:
        width = min(width, max(WIDTH + 2, min(104, width - 30)))
        return width, min(height, len(self._rows(width - 4)) + 2)

    def draw(self, width: int, height: int) -> Sequence[Row]:
        rows, self._page = self._rows(width - 4), max(1, height - 2)
        self._top = max(0, min(self._top, len(rows) - self._page))
        below = len(rows) - self._top - self._page
        foot = [(f"{below} more below", "dim")] if below > 0 else ()
        return framed(
            padded(rows[self._top : self._top + self._page]), width, height, self._title, True, foot
        )

    def press(self, key: str) -> bool:
        page, end = self._page - 1, len(self._set[1])
        moves = {"up": -1, "k": -1, "down": 1, "j": 1, "pageup": -page, "pagedown": page, " ": page}
        moves |= {"home": -end, "g": -end, "end": end, "G": end}
        if key in self._offers:
            self.close()
            self._offers[key][1]()
        elif key in moves:
            self._top = max(0, min(end - self._page, self._top + moves[key]))
        elif key in (*CLOSING_KEYS, "enter", "q", *self.desk.keys["help"]):
            self.close()
        else:
            return False
        return True

    def _rows(self, width: int) -> list[Row]:
        if self._set[0] != width:
            self._set = width, [row for line in self._lines for row in _set(line, width)]
        return self._set[1]


def _set(line: Row, width: int) -> list[Row]:
    """A heading becomes a rule, and a term's meaning wraps clear of the term."""
    if line and line[0][1] == "rule":
        return [rule(line, width)]
    is_term = len(line) > 1 and line[0][0].startswith("  ") and line[0][0].endswith(" ")
    return wrap(line, width, hang=cell_len(line[0][0]) if is_term else 0)
