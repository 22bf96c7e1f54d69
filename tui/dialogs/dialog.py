"""What every dialog has in common."""

from engine.base.errors import Refusal
from engine.views.table import CharacterView
from tui.rendering.targets import Target
from tui.state.overlay import Overlay
from tui.state.screen_state import ScreenState
from tui.state.viewport import Viewport

WIDTH = 76
_ROOMY_SCREEN = 120
CLOSING_KEYS = ("escape", "ctrl+c")
RUNS_AS_A_COMMAND = "Nothing matches. Enter runs it as a command."


def usual_width(screen_width: int, when_roomy: int) -> int:
    """Return a dialog's width, which is greater on a roomy screen."""
    if screen_width >= _ROOMY_SCREEN:
        return when_roomy
    return min(screen_width, WIDTH)


def reading_width(screen_width: int) -> int:
    """Return the width of a dialog that has charts and long lines. On a wide screen it leaves a margin."""
    return min(screen_width, max(WIDTH + 2, min(104, screen_width - 30)))


def selected_character(state: ScreenState) -> CharacterView:
    """Return whom a dialog is to be about, or refuse if nobody is selected."""
    if not state.table.selected:
        raise Refusal("Select a character first.")
    return state.table.selected


class Dialog(Overlay):
    """An overlay that opens and closes itself on one seat's screen."""

    def __init__(self, state: ScreenState) -> None:
        self.state = state

    @property
    def is_open(self) -> bool:
        return self in self.state.dialogs

    def if_command(self, text: str) -> str:
        """Return the text if it begins with one of this seat's verbs or macros, and otherwise nothing."""
        words = text.lower().split()
        if words and words[0] in self.state.client.first_words:
            return text.strip()
        return ""

    def open(self) -> None:
        self.state.dialogs.append(self)
        self.state.repaint()

    def close(self) -> None:
        if self.is_open:
            self.state.dialogs.remove(self)
            self.state.repaint()


class ListDialog(Dialog):
    """A dialog with one list, whose row `at` is selected. A click selects a row, and a double click is Enter."""

    def __init__(self, state: ScreenState) -> None:
        super().__init__(state)
        self.at = 0
        self.viewport = Viewport()

    def click(self, target: Target, double: bool) -> None:
        if target.kind == "option":
            self.at = int(target.value)
            if double:
                self.press("enter")

    def scroll(self, rows: int, over: Target) -> None:
        self.viewport.scroll(rows)
