"""Where the panes and the dialog go, at any size. The widths are in main_screen.tcss."""

from collections.abc import Sequence

from textual.app import ComposeResult
from textual.geometry import Region, Size
from textual.screen import Screen
from textual.widget import Widget

from tui.panes.bars import Banner, Footer, Header
from tui.panes.characters import CharactersPane
from tui.panes.combat import CombatPane
from tui.panes.log import LogPane
from tui.panes.prompt import HintLine, Prompt
from tui.rendering.canvas import Canvas
from tui.rendering.rows import Row
from tui.state.command_line import CommandLine
from tui.state.screen_state import ScreenState

_NARROW, _ROOMY, _THREE, _WIDE = 68, 100, 118, 150
# The width of the left column, as the stylesheet has it.
_SIDES = {"": 32, "-roomy": 42, "-wide": 54}
_SHEET_IN_A_FIGHT = 7


class _Panes(Widget, inherit_css=False):
    DEFAULT_CSS = ""


class _DialogCanvas(Canvas):
    def __init__(self, state: ScreenState) -> None:
        super().__init__("dialog", state.theme)
        self._dialogs = state.dialogs

    def draw(self, width: int, height: int) -> Sequence[Row]:
        return self._dialogs[-1].draw(width, height) if self._dialogs else []


class MainScreen(Screen[None], inherit_css=False):
    """Gives the room to what matters now: in a fight the order, and otherwise the characters and the log."""

    DEFAULT_CSS = ""

    def __init__(self, state: ScreenState, line: CommandLine) -> None:
        super().__init__()
        self._state = state
        self._combat = CombatPane("combat", state)
        self._framed = CharactersPane("characters", state), LogPane("log", state), self._combat
        self._panes = _Panes(*self._framed, id="panes")
        self._header = Header("header", state, line)
        self._banner, self._hint = Banner("banner", state, line), HintLine("hint", state, line)
        self._below = self._banner, Prompt("line", state, line), self._hint, Footer("footer", state, line)
        self._dialog = _DialogCanvas(state)
        self._widget: Widget | None = None
        self._arrangement: object = None

    def compose(self) -> ComposeResult:
        self._arrange(self.app.size)
        yield from (self._header, self._panes, *self._below, self._dialog)

    def on_resize(self) -> None:
        self.redraw()

    def redraw(self) -> None:
        self._arrange(self.app.size)
        for canvas in (self._header, *self._framed, *self._below, self._dialog):
            canvas.redraw()

    async def mount_dialog_widget(self) -> None:
        """Have the topmost dialog's stock widget in place, if it has one, before the next key is taken."""
        wanted = self._state.dialogs[-1].widget if self._state.dialogs else None
        if wanted is not self._widget:
            old, self._widget, self._arrangement = self._widget, wanted, None
            if old:
                await old.remove()
            if wanted:
                self._arrange(self.app.size)
                await self.mount(wanted)

    def _arrange(self, size: Size) -> None:
        state, (width, height) = self._state, size
        state.is_narrow = width < _NARROW
        banner, hint = len(self._banner.rows(width)), len(self._hint.rows(width))
        layout = self._layout_for(width)
        combat = self._combat_height(_SIDES[layout], height - 3 - banner - hint) if layout in _SIDES else None
        dialog = None
        if state.dialogs:
            wide, tall = state.dialogs[-1].size(width, height - 2)
            dialog = Region((width - wide) // 2, 1 + (height - 2 - tall) // 3, wide, tall)
        arrangement = (size, banner, hint, layout, combat, state.only_pane, dialog)
        if self._arrangement == arrangement:
            return
        self._arrangement = arrangement

        if self._panes.classes != set(layout.split()):
            self._panes.set_classes(layout)
        self._panes.styles.grid_rows = "1fr" if combat is None else f"1fr {combat}"
        for pane in self._framed:
            pane.display = state.only_pane in (None, pane.id)
        for bar, rows in ((self._banner, banner), (self._hint, hint)):
            bar.display, bar.styles.height = bool(rows), rows
        self._dialog.display = dialog is not None
        if dialog:
            _place(self._dialog, dialog)
            if self._widget:
                _place(self._widget, dialog.shrink((1, 2, 2, 2)))
        self._panes.refresh(layout=True)

    def _layout_for(self, width: int) -> str:
        if self._state.only_pane:
            return "-alone"
        if self._state.view.fight and width >= _THREE:
            return "-three-wide" if width >= _WIDE else "-three"
        return "-wide" if width >= _WIDE else "-roomy" if width >= _ROOMY else ""

    def _combat_height(self, width: int, room: int) -> int:
        """In a fight it leaves the characters pane room for one sheet, unless that pane is being used."""
        state = self._state
        if state.view.fight and state.focus != "characters":
            most = room - min(_SHEET_IN_A_FIGHT, room // 2)
        else:
            most = room * (3 if state.focus == "combat" else 2) // 5
        return min(self._combat.height_wanted(width), max(4, most))


def _place(widget: Widget, region: Region) -> None:
    widget.styles.width, widget.styles.height = region.size
    widget.styles.offset = (region.x, region.y)
