"""Several lines of text, in Textual's TextArea: a page, or a character's notes."""

from collections.abc import Callable, Sequence

from textual.widget import Widget

from engine.base.errors import Refusal
from engine.base.text import clean_typed
from engine.parsing.completion import Hint, complete_link
from tui.dialogs.dialog import CLOSING_KEYS, Dialog
from tui.rendering.frame import framed
from tui.rendering.rows import Row, pad_rows
from tui.rendering.targets import Target, target
from tui.state.overlay import KeyHint
from tui.state.screen_state import ScreenState


class TextEditor(Dialog):
    """Nothing typed is lost without being asked twice.

    `read` gives the text as it is stored, and `save` stores it or raises a Refusal.
    """

    def __init__(
        self, state: ScreenState, title: str, read: Callable[[], str], save: Callable[[str], None]
    ) -> None:
        from tui.rendering.text_area import OrderedTextArea  # It is slow to load.

        super().__init__(state)
        self._title, self._read, self._save = title, read, save
        self._stored = read()
        self._area = OrderedTextArea(self._stored, state.theme)
        self._opened_with = self._area.text
        self._warning = ""
        self._warned_of = ""

    @property
    def keys(self) -> Sequence[KeyHint]:
        return ("", "[[ links to a page"), ("ctrl+z", "undo"), ("ctrl+s", "save"), ("escape", "cancel")

    @property
    def takes_text(self) -> bool:
        return True

    @property
    def widget(self) -> Widget:
        return self._area

    def size(self, width: int, height: int) -> tuple[int, int]:
        return min(width, 104), min(height, 40)

    def draw(self, width: int, height: int) -> Sequence[Row]:
        """The widget covers all but the last row, which has a warning or the names that could end a link."""
        last: Row = [(f" {self._warning}", "bad")]
        if options := () if self._warning else self._links.options[:30]:
            names = [
                (f" {option.removesuffix(']]')} ", target("option", at)) for at, option in enumerate(options)
            ]
            last = [(" Tab ", "key"), *names]
        return framed(
            [*pad_rows([], height - 3), last], width, height, self._title, True, (), self._area.extent
        )

    def press(self, key: str) -> bool:
        is_confirmed = key == self._warned_of
        self._warning = self._warned_of = ""
        if key == "ctrl+s":
            self._finish(is_confirmed)
        elif key in (*CLOSING_KEYS, *self.state.keys["quit"]):
            if self._is_changed and not is_confirmed:
                self._warn(key, "This is not saved. ^S saves it; the same key again throws it away.")
                return True
            self.close()
            return key in CLOSING_KEYS
        elif key == "tab" and self._links.options:
            self._end_link(0)
        elif len(key) == 1:
            self.paste(key)
        else:
            return self._area.press(key)
        return True

    def paste(self, text: str) -> None:
        self._warning = self._warned_of = ""
        lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
        self._area.type("\n".join("\t".join(map(clean_typed, line.split("\t"))) for line in lines))

    def click(self, target: Target, double: bool) -> None:
        if target.kind == "widget":
            self._area.point_at(*map(int, target.value.split(",")))
        elif target.kind == "option" and int(target.value) < len(self._links.options):
            self._end_link(int(target.value))

    def scroll(self, rows: int, over: Target) -> None:
        self._area.scroll_relative(y=rows, animate=False, immediate=True)

    def complain(self, refusal: Refusal) -> bool:
        self._warning = str(refusal)
        return True

    @property
    def _is_changed(self) -> bool:
        return self._area.text != self._opened_with

    @property
    def _links(self) -> Hint:
        row, column = self._area.cursor_location
        return complete_link(self._area.document[row][:column], self.state.client.journal.names)

    def _end_link(self, number: int) -> None:
        hint, (row, column) = self._links, self._area.cursor_location
        self._area.replace(
            hint.options[number], (row, hint.start), (row, column), maintain_selection_offset=False
        )

    def _finish(self, is_confirmed: bool) -> None:
        if self._is_changed or not self._stored:
            if self._read() != self._stored and not is_confirmed:
                self._warn(
                    "ctrl+s", "Someone else has changed this meanwhile. ^S again puts yours in its place."
                )
                return
            self._save(self._area.text)
        self.close()

    def _warn(self, key: str, text: str) -> None:
        self._warned_of, self._warning = key, text
