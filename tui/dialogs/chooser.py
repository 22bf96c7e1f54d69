"""A list to choose from, narrowed by typing."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple

from rich.cells import cell_len

from engine.base.errors import Refusal
from engine.base.text import plain
from tui.dialogs.dialog import CLOSING_KEYS, WIDTH, Dialog
from tui.rendering.frame import framed
from tui.rendering.rows import Row, apart, fit, indented, pad_rows, set_line, styled, wrap
from tui.rendering.targets import Target, clickable
from tui.state.line_editor import LineEditor
from tui.state.overlay import KeyHint
from tui.state.screen_state import ScreenState
from tui.state.viewport import Viewport

_MOVES = {"up": -1, "shift+tab": -1, "down": 1, "tab": 1, "pageup": -10, "pagedown": 10}


class Option(NamedTuple):
    """`preview` gives lines to show beside the list while this one is selected."""

    name: str
    detail: str
    choose: Callable[[], object]
    aside: str = ""
    preview: Callable[[], Sequence[Row]] | None = None


class Chooser(Dialog):
    def __init__(
        self, state: ScreenState, title: str, options: Sequence[Option], start: int = 0, preface: str = ""
    ) -> None:
        super().__init__(state)
        self._title, self._options, self._preface = title, options, preface
        self._editor = LineEditor()
        self.has_previews = any(option.preview for option in options)
        self._list, self._preview = Viewport(), Viewport()
        self._previewed: tuple[Option, int, list[Row]] | None = None
        self.show(options, start)

    @property
    def keys(self) -> Sequence[KeyHint]:
        scrolling = [("pageup pagedown", "read on")] if self._preview.overflows else []
        return [
            ("", "Type to narrow"),
            ("up down", "select"),
            *scrolling,
            ("enter", "choose"),
            ("escape", "cancel"),
        ]

    @property
    def takes_text(self) -> bool:
        return True

    @property
    def selected(self) -> Option | None:
        return self._shown[self._at] if self._shown else None

    @property
    def when_empty(self) -> str:
        return "Nothing matches." if self._editor.text.strip() else ""

    def show(self, options: Sequence[Option], at: int = 0) -> None:
        self._shown, self._at = options, at
        self._list.rewind()

    def size(self, width: int, height: int) -> tuple[int, int]:
        if self.has_previews:
            return min(width, 130), min(height, 36)
        width = min(width, WIDTH if width < 120 else 100)
        return width, min(
            height, 26, max(1, len(self._options)) + len(self._lead(width)) + len(self.below(width - 2)) + 2
        )

    def draw(self, width: int, height: int) -> Sequence[Row]:
        lead, below = self._lead(width), self.below(width - 2)
        room = height - 2 - len(lead) - len(below)
        across = min(40, width * 2 // 5) if self.has_previews else width - 2
        rows = self._rows(across, room)
        if self.has_previews:
            preview = pad_rows(self._preview_rows(width - across - 5, room), room)
            pairs = zip(pad_rows(rows, room), preview, strict=False)
            rows = [
                [
                    *fit(row, across),
                    *clickable([("│ ", "frame"), *fit(beside, width - across - 4)], "preview"),
                ]
                for row, beside in pairs
            ]
        foot = [(f"{self._at + 1:,} of {len(self._shown):,}", "dim")] if self._list.overflows else ()
        extent = self._preview.extent if self._preview.overflows else self._list.extent
        return framed([*lead, *pad_rows(rows, room), *below], width, height, self._title, True, foot, extent)

    def press(self, key: str) -> bool:
        if key in CLOSING_KEYS:
            self.close()
        elif key in ("pageup", "pagedown") and self._preview.overflows:
            self._preview.scroll(_MOVES[key])
        elif key in _MOVES and self._shown:
            at, size = self._at + _MOVES[key], len(self._shown)
            self._at = at % size if abs(_MOVES[key]) == 1 else max(0, min(size - 1, at))
        elif key == "enter" and (option := self.selected):
            self.close()
            option.choose()
        else:
            before = self._editor.text
            if not self._editor.press(key):
                return False
            if self._editor.text != before:
                self.narrow(self._editor.text)
        return True

    def paste(self, text: str) -> None:
        self._editor.insert(text)
        self.narrow(self._editor.text)

    def click(self, target: Target, double: bool) -> None:
        if target.kind == "option" and int(target.value) < len(self._shown):
            self._at = int(target.value)
            if double:
                self.press("enter")

    def scroll(self, rows: int, over: Target) -> None:
        is_preview = over.kind in ("preview", "scroll") and self._preview.overflows
        (self._preview if is_preview else self._list).scroll(rows)

    def narrow(self, text: str) -> None:
        """Those whose name begins with the text come first, then those that have its words anywhere."""
        wanted = plain(text.strip())
        words = wanted.split()
        found = [
            (name != wanted, not name.startswith(wanted), wanted not in name, at)
            for at, (name, detail) in enumerate(self._searched)
            if all(word in name or word in detail for word in words)
        ]
        self.show([self._options[at] for *_, at in sorted(found)])

    @cached_property
    def _searched(self) -> list[tuple[str, str]]:
        return [(plain(option.name), plain(option.detail)) for option in self._options]

    def below(self, width: int) -> list[Row]:
        """Return rows to go under the list, which are as many whatever is selected."""
        return []

    def _lead(self, width: int) -> list[Row]:
        preface = [row for line in self._preface.splitlines() for row in wrap([(line, "mixed")], width - 4)]
        return indented([*preface[:8], [("find ", "dim"), *self._editor.row(width - 9)]])

    def _rows(self, width: int, room: int) -> list[Row]:
        shown = self._list.show(len(self._shown), room, self._at)
        if not self._shown:
            return [[(f"  {self.when_empty}", "dim")]]
        names = min(
            max(28, width // 3), width - 4, max(cell_len(self._shown[at].name) for at in shown or [0])
        )
        rows = []
        for at in shown:
            option, chosen = self._shown[at], at == self._at
            detail = "" if self.has_previews else f"  {option.detail}"
            left = [
                ("> " if chosen else "  ", "focus"),
                *fit([(option.name, "name")], names),
                (detail, "dim"),
            ]
            row = apart(left, [(f" {option.aside} " if option.aside else " ", "key")], width)
            rows.append(clickable(styled(row, "selected" if chosen else ""), "option", at))
        return rows

    def _preview_rows(self, width: int, room: int) -> list[Row]:
        if not (option := self.selected):
            return []
        if not (self._previewed and self._previewed[:2] == (option, width)):
            try:
                lines = option.preview() if option.preview else []
            except Refusal as refusal:
                lines = [[(str(refusal), "bad")]]
            self._previewed = option, width, [row for line in lines for row in set_line(line, width)]
            self._preview.rewind()
        rows = self._previewed[2]
        return [rows[y] for y in self._preview.show(len(rows), room)]
