"""A list to choose from, narrowed by typing."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple

from rich.cells import cell_len

from engine.base.errors import Refusal
from engine.base.text import plain
from tui.dialogs.dialog import CLOSING_KEYS, RUNS_AS_A_COMMAND, Dialog, usual_width
from tui.rendering.frame import framed
from tui.rendering.rows import Row, apart, fit, indented, marker, pad_rows, set_line, styled_if, wrap
from tui.rendering.targets import Target, clickable
from tui.state.line_editor import LineEditor
from tui.state.overlay import KeyHint
from tui.state.screen_state import ScreenState
from tui.state.stepping import LIST_STEPS, PAGE_STEPS, step_around
from tui.state.viewport import Viewport

_PAGE_ROWS = 10
_FILLERS = ("a", "an", "the", "my", "to", "of", "at", "for", "how", "what", "do", "i", "some", "someone")


class Option(NamedTuple):
    """One thing to choose. `aside` goes at the right, and `preview` gives lines to show while it is selected.

    Its `synonyms` find it too, and are not shown.
    """

    name: str
    detail: str
    choose: Callable[[], object]
    aside: str = ""
    preview: Callable[[], Sequence[Row]] | None = None
    synonyms: Sequence[str] = ()


class _SearchedText:
    """An option's words, without case or accents."""

    def __init__(self, option: Option) -> None:
        self._name, self._detail = plain(option.name), plain(option.detail)
        self._synonyms = "".join(f" {synonym}" for synonym in option.synonyms)

    def rank(self, typed: str, words: Sequence[str]) -> tuple[int, ...] | None:
        """Return a key that sorts the best match first, or None if one of the words is nowhere in the option."""
        name = self._name
        unnamed = [word for word in words if word not in name and f" {word}" not in self._synonyms]
        if not all(word in self._detail for word in unnamed):
            return None
        whole_words = [word for word in words if word in name.split()]
        return name != typed, not name.startswith(typed), typed not in name, len(unnamed), -len(whole_words)


class Chooser(Dialog):
    """Lists options, narrows them as their words are typed, and calls the one that is chosen."""

    def __init__(
        self, state: ScreenState, title: str, options: Sequence[Option], start: int = 0, preface: str = ""
    ) -> None:
        super().__init__(state)
        self._title = title
        self._options = options
        self._preface = preface
        self._editor = LineEditor()
        self.has_previews = any(option.preview for option in options)
        self._list_viewport, self._preview_viewport = Viewport(), Viewport()
        self._preview_made_for: tuple[Option, int] | None = None
        self._whole_preview: list[Row] = []
        self.show(options, start)

    @property
    def keys(self) -> Sequence[KeyHint]:
        hints = [("", "Type to narrow"), ("up down", "select")]
        if self._preview_viewport.overflows:
            hints.append(("pageup pagedown", "read on"))
        return [*hints, ("enter", "choose"), ("escape", "cancel")]

    @property
    def takes_text(self) -> bool:
        return True

    @property
    def selected(self) -> Option | None:
        return self._shown[self._at] if self._shown else None

    @property
    def stray_command(self) -> str:
        return "" if self._shown else self.if_command(self._editor.text)

    @property
    def when_empty(self) -> str:
        """Return what to say in place of an empty list."""
        if self.stray_command:
            return RUNS_AS_A_COMMAND
        if self._editor.text.strip():
            return "Nothing matches."
        return ""

    def show(self, options: Sequence[Option], at: int = 0) -> None:
        """List these options, with the one `at` this place selected."""
        self._shown = options
        self._at = at
        self._list_viewport.rewind()

    def size(self, width: int, height: int) -> tuple[int, int]:
        if self.has_previews:
            return min(width, 130), min(height, 36)
        width = usual_width(width, when_roomy=100)
        rows = len(self._top_rows(width)) + max(1, len(self._options)) + len(self.below(width - 2))
        return width, min(height, 26, rows + 2)

    def draw(self, width: int, height: int) -> Sequence[Row]:
        above, below = self._top_rows(width), self.below(width - 2)
        room = height - 2 - len(above) - len(below)
        rows = self._middle_rows(width, room)
        foot = []
        if self._list_viewport.overflows:
            foot = [(f"{self._at + 1:,} of {len(self._shown):,}", "dim")]
        extent = self._list_viewport.extent
        if self._preview_viewport.overflows:
            extent = self._preview_viewport.extent
        body = [*above, *pad_rows(rows, room), *below]
        return framed(body, width, height, self._title, foot=foot, extent=extent)

    def press(self, key: str) -> bool:
        option = self.selected
        if key in CLOSING_KEYS:
            self.close()
        elif key in PAGE_STEPS and self._preview_viewport.overflows:
            self._preview_viewport.scroll(PAGE_STEPS[key] * _PAGE_ROWS)
        elif key in PAGE_STEPS and option:
            self._at = max(0, min(len(self._shown) - 1, self._at + PAGE_STEPS[key] * _PAGE_ROWS))
        elif key in LIST_STEPS and option:
            self._at = step_around(self._at, LIST_STEPS[key], len(self._shown))
        elif key == "enter" and option:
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
        if over.kind in ("preview", "scroll") and self._preview_viewport.overflows:
            self._preview_viewport.scroll(rows)
        else:
            self._list_viewport.scroll(rows)

    def narrow(self, text: str) -> None:
        """List only the options that have all the words, and first those whose names are most like the text."""
        wanted = plain(text.strip())
        words = [word for word in wanted.split() if word not in _FILLERS] or wanted.split()
        ranked = []
        for at, text_of_option in enumerate(self._searched_texts):
            rank = text_of_option.rank(wanted, words)
            if rank:
                ranked.append((rank, at))
        self.show([self._options[at] for _, at in sorted(ranked)])

    @cached_property
    def _searched_texts(self) -> list[_SearchedText]:
        return [_SearchedText(option) for option in self._options]

    def below(self, width: int) -> list[Row]:
        """Return rows to go under the list, which are as many whatever is selected."""
        return []

    def _top_rows(self, width: int) -> list[Row]:
        """Return the rows above the list: any preface, and what has been typed."""
        preface = [row for line in self._preface.splitlines() for row in wrap([(line, "mixed")], width - 4)]
        return indented([*preface[:8], [("find ", "dim"), *self._editor.row(width - 9)]])

    def _rows(self, width: int, room: int) -> list[Row]:
        in_view = self._list_viewport.show(len(self._shown), room, self._at)
        if not self._shown:
            return [[(f"  {self.when_empty}", "dim")]]
        widest_name = max((cell_len(self._shown[at].name) for at in in_view), default=0)
        name_width = min(widest_name, max(28, width // 3), width - 4)
        return [self._row(at, name_width, width) for at in in_view]

    def _row(self, at: int, name_width: int, width: int) -> Row:
        option = self._shown[at]
        left = [marker(at == self._at), *fit([(option.name, "name")], name_width)]
        if not self.has_previews:
            left.append((f"  {option.detail}", "dim"))
        aside = f" {option.aside} " if option.aside else " "
        row = styled_if(at == self._at, apart(left, [(aside, "key")], width), "selected")
        return clickable(row, "option", at)

    def _middle_rows(self, width: int, room: int) -> list[Row]:
        """Return the list, and at its right the selected option's preview, if options have any."""
        if not self.has_previews:
            return self._rows(width - 2, room)
        list_width = min(40, width * 2 // 5)
        preview_width = width - list_width - 5
        names = pad_rows(self._rows(list_width, room), room)
        preview = pad_rows(self._preview_rows(preview_width, room), room)
        rows: list[Row] = []
        for name, line in zip(names, preview, strict=False):
            right = clickable([("│ ", "frame"), *fit(line, preview_width + 1)], "preview")
            rows.append([*fit(name, list_width), *right])
        return rows

    def _preview_rows(self, width: int, room: int) -> list[Row]:
        option = self.selected
        if not option:
            return []
        if self._preview_made_for != (option, width):
            try:
                lines = option.preview() if option.preview else []
            except Refusal as refusal:
                lines = [[(str(refusal), "bad")]]
            self._whole_preview = [row for line in lines for row in set_line(line, width)]
            self._preview_made_for = option, width
            self._preview_viewport.rewind()
        return [self._whole_preview[y] for y in self._preview_viewport.show(len(self._whole_preview), room)]
