"""A list to choose from, narrowed by typing."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from rich.cells import cell_len

from engine.base.text import plain
from tui.dialogs.dialog import CLOSING_KEYS, WIDTH, Dialog, padded
from tui.rendering.rows import Row, apart, fit, framed, styled, window, wrap
from tui.state.line_editor import Editor

if TYPE_CHECKING:
    from tui.state.screen_state import Desk


class Option(NamedTuple):
    name: str
    detail: str
    choose: Callable[[], object]
    aside: str = ""


class Chooser(Dialog):
    keys = (("Type", "to narrow"), ("Up Down", "select"), ("Enter", "choose"), ("Esc", "cancel"))

    def __init__(
        self, desk: "Desk", title: str, options: Sequence[Option], start: int = 0, preface: str = ""
    ) -> None:
        super().__init__(desk)
        self._title, self._options, self._preface = title, options, preface
        self._editor = Editor()
        self._shown = list(options)
        self._at, self._top = start, 0

    def size(self, width: int, height: int) -> tuple[int, int]:
        width = min(width, WIDTH if width < 120 else 100)
        return width, min(height, 26, len(self._options) + len(self._lead(width)) + 2)

    def draw(self, width: int, height: int) -> Sequence[Row]:
        rows = self._lead(width)
        shown = window(len(self._shown), height - 2 - len(rows), self._at, self._top)
        self._top = shown.start
        names = min(28, max(cell_len(option.name) for option in self._options))
        for at in shown:
            option, chosen = self._shown[at], at == self._at
            left = [
                ("> " if chosen else "  ", "focus"),
                *fit([(option.name, "name")], names),
                (f"  {option.detail}", "dim"),
            ]
            rows.append(styled(apart(left, [(f" {option.aside} ", "key")], width - 2), "selected" * chosen))
        foot = [(f"{self._at + 1} of {len(self._shown)}", "dim")] if len(shown) < len(self._shown) else ()
        if not self._shown:
            rows.append([("  Nothing matches.", "dim")])
        return framed(rows, width, height, self._title, True, foot)

    def press(self, key: str) -> bool:
        moves = {"up": -1, "shift+tab": -1, "down": 1, "tab": 1, "pageup": -10, "pagedown": 10}
        if key in CLOSING_KEYS:
            self.close()
        elif key in moves and self._shown:
            at, size = self._at + moves[key], len(self._shown)
            self._at = at % size if abs(moves[key]) == 1 else max(0, min(size - 1, at))
        elif key == "enter" and self._shown:
            self.close()
            self._shown[self._at].choose()
        elif self._editor.press(key):
            self._narrow()
        else:
            return False
        return True

    def paste(self, text: str) -> None:
        self._editor.insert(text)
        self._narrow()

    def _lead(self, width: int) -> list[Row]:
        preface = [row for line in self._preface.splitlines() for row in wrap([(line, "mixed")], width - 4)]
        return padded([*preface[:8], [("find ", "dim"), *self._editor.row(width - 9)]])

    def _narrow(self) -> None:
        """Those whose name begins with the text come first, then those that have its words anywhere."""
        text = plain(self._editor.text.strip())

        def matches(option: Option) -> bool:
            return all(word in plain(f"{option.name} {option.detail}") for word in text.split())

        def rank(option: Option) -> tuple[bool, ...]:
            name = plain(option.name)
            return name != text, not name.startswith(text), text not in name

        self._shown, self._at = sorted(filter(matches, self._options), key=rank), 0
