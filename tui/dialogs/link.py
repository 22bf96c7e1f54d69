"""A seat's link: its address, and the code for a phone to scan."""

from collections.abc import Sequence
from itertools import zip_longest

from engine.app.invite_commands import SeatLink
from tui.dialogs.dialog import CLOSING_KEYS, Dialog
from tui.rendering.frame import framed
from tui.rendering.rows import Row, indented, wrap
from tui.state.overlay import KeyHint
from tui.state.screen_state import ScreenState
from tui.web.qr import MARGIN, qr_rows

_WIDTH = 80
_LEAST_WIDTH_FOR_WORDS = 20


class LinkDialog(Dialog):
    """Shows a link's address, with the largest code that fits."""

    is_for_reading = True

    def __init__(self, state: ScreenState, link: SeatLink) -> None:
        super().__init__(state)
        self._link = link
        # A scanner makes do with half the standard margin, but not with half a code.
        self._codes = [qr_rows(link.address, margin) for margin in (MARGIN, MARGIN // 2)]

    @property
    def keys(self) -> Sequence[KeyHint]:
        return (("escape", "close"),)

    def size(self, width: int, height: int) -> tuple[int, int]:
        width = min(width, max(_WIDTH, len(self._link.address) + 4))
        return width, min(height, len(self._rows(width - 4, height - 2)) + 2)

    def draw(self, width: int, height: int) -> Sequence[Row]:
        rows = indented(self._rows(width - 4, height - 2))
        return framed(rows, width, height, f"Link for {self._link.seat}")

    def press(self, key: str) -> bool:
        if key not in (*CLOSING_KEYS, "enter", "q"):
            return False
        self.close()
        return True

    def _rows(self, width: int, height: int) -> list[Row]:
        address = wrap([(self._link.address, "name")], width)
        for code in self._codes:
            beside = width - len(code[0]) - 2
            if len(address) + len(code) <= height and beside >= _LEAST_WIDTH_FOR_WORDS:
                words = self._words("Scan this with the phone's camera.", beside)
                pairs = zip_longest(code, words[: len(code)], fillvalue="")
                return [*address, *([(modules, "qr"), ("  ", ""), *row] for modules, row in pairs)]
        return [*address, *self._words("Make the window larger to see a code to scan.", width)]

    def _words(self, first: str, width: int) -> list[Row]:
        """Return a sentence and the link's remarks, each after an empty row."""
        rows: list[Row] = []
        for text in (first, *self._link.remarks):
            rows += [(), *wrap([(text, "")], width)]
        return rows
