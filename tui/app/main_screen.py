"""Where the panes and the dialog go, at any size. The widths are in main_screen.tcss."""

from collections.abc import Sequence

from textual.app import ComposeResult
from textual.geometry import Region, Size
from textual.screen import Screen
from textual.widget import Widget

from tui.panes.bars import Banner, Footer, HeaderBar
from tui.panes.characters import CharactersPane
from tui.panes.combat import CombatPane
from tui.panes.log import LogPane
from tui.panes.prompt import HintLine, Prompt
from tui.panes.tour import TourBar
from tui.rendering.canvas import Canvas
from tui.rendering.rows import Row
from tui.state.command_line import CommandLine
from tui.state.screen_state import ScreenState

# The screen widths at which the layout changes.
_NARROW = 68
_ROOMY = 100
_WIDE = 150
_THREE_COLUMNS = 180
# The width of the left column in each layout of two columns, as the stylesheet has it.
_LEFT_COLUMN = {"": 32, "-roomy": 42, "-wide": 54}
# The height of the characters pane in a fight: the least, and what it gets before the combat pane has any to spare.
_SHEET_ROWS_IN_A_FIGHT = 7
_AMPLE_SHEET_ROWS = 14


class _Panes(Widget, inherit_css=False):
    """The container of the three framed panes."""

    DEFAULT_CSS = ""


class _DialogCanvas(Canvas):
    """Draws the topmost dialog."""

    def __init__(self, state: ScreenState) -> None:
        super().__init__("dialog", state.theme)
        self._dialogs = state.dialogs

    def draw(self, width: int, height: int) -> Sequence[Row]:
        if not self._dialogs:
            return []
        return self._dialogs[-1].draw(width, height)


class MainScreen(Screen[None], inherit_css=False):
    """Lays out the panes, with most room for the order in a fight, and otherwise for the characters and the log."""

    DEFAULT_CSS = ""

    def __init__(self, state: ScreenState, line: CommandLine) -> None:
        super().__init__()
        self._state = state
        self._combat = CombatPane("combat", state)
        self._framed_panes = CharactersPane("characters", state), LogPane("log", state), self._combat
        self._panes = _Panes(*self._framed_panes, id="panes")
        self._header = HeaderBar("header", state, line)
        self._lower_bars = (
            TourBar("tour", state, line),
            Banner("banner", state, line),
            Prompt("line", state, line),
            HintLine("hint", state, line),
            Footer("footer", state, line),
        )
        self._dialog = _DialogCanvas(state)
        self._dialog_widget: Widget | None = None
        self._arrangement: object = None

    def compose(self) -> ComposeResult:
        self._arrange(self.app.size)
        yield from (self._header, self._panes, *self._lower_bars, self._dialog)

    def on_resize(self) -> None:
        self.redraw()

    def redraw(self) -> None:
        self._arrange(self.app.size)
        for canvas in (self._header, *self._framed_panes, *self._lower_bars, self._dialog):
            canvas.redraw()

    async def mount_dialog_widget(self) -> None:
        """Put the topmost dialog's stock widget in place, if it has one, before the next key is taken."""
        dialog = self._state.top_dialog
        wanted = dialog.widget if dialog else None
        old = self._dialog_widget
        if wanted is old:
            return
        self._dialog_widget = wanted
        self._arrangement = None
        if old:
            await old.remove()
        if wanted:
            self._arrange(self.app.size)
            await self.mount(wanted)

    def _arrange(self, size: Size) -> None:
        """Size and place every part. Textual is asked for a new layout only if something has moved."""
        state = self._state
        state.is_narrow = size.width < _NARROW
        bars = self._lower_bars[:-1]
        heights = [len(bar.rows(size.width)) for bar in bars]
        layout = self._layout_for(size.width)
        grid_rows = "1fr"
        if layout in _LEFT_COLUMN:
            room = size.height - 2 - sum(heights)  # The header and the footer take a row each.
            grid_rows = f"1fr {self._combat_height(_LEFT_COLUMN[layout], room)}"
        dialog_region = self._dialog_region(size)
        arrangement = (size, heights, layout, grid_rows, state.only_pane, dialog_region)
        if self._arrangement == arrangement:
            return
        self._arrangement = arrangement

        if self._panes.classes != set(layout.split()):
            self._panes.set_classes(layout)
        self._panes.styles.grid_rows = grid_rows
        for pane in self._framed_panes:
            pane.display = state.only_pane in (None, pane.id)
        for bar, height in zip(bars, heights, strict=True):
            bar.display = height > 0
            bar.styles.height = height
        self._dialog.display = dialog_region is not None
        if dialog_region:
            _place(self._dialog, dialog_region)
            if self._dialog_widget:
                _place(self._dialog_widget, dialog_region.shrink((1, 2, 2, 2)))
        self._panes.refresh(layout=True)

    def _layout_for(self, width: int) -> str:
        """Return the stylesheet's class for the panes at this width."""
        if self._state.only_pane:
            return "-alone"
        if self._state.table.view.fight and width >= _THREE_COLUMNS:
            return "-three"
        if width >= _WIDE:
            return "-wide"
        if width >= _ROOMY:
            return "-roomy"
        return ""

    def _dialog_region(self, size: Size) -> Region | None:
        """Return where the topmost dialog goes: between the header and the footer, a little above the middle."""
        dialog = self._state.top_dialog
        if dialog is None:
            return None
        room = size.height - 2
        width, height = dialog.size(size.width, room)
        return Region((size.width - width) // 2, 1 + (room - height) // 3, width, height)

    def _combat_height(self, width: int, room: int) -> int:
        """Return the combat pane's share of the rows that it divides with the characters pane."""
        state = self._state
        if state.table.view.fight and state.focus != "characters":
            most = room - min(_SHEET_ROWS_IN_A_FIGHT, room // 2)
        elif state.focus == "combat":
            most = room * 3 // 5
        else:
            most = room * 2 // 5
        needed = self._combat.height_wanted(width)
        with_acting = needed + len(self._combat.acting_rows(width - 2))
        height = max(needed, min(with_acting, room - _AMPLE_SHEET_ROWS))
        if height == needed + 1:  # A heading alone would say nothing.
            height = needed
        return min(height, max(4, most))


def _place(widget: Widget, region: Region) -> None:
    widget.styles.width, widget.styles.height = region.size
    widget.styles.offset = (region.x, region.y)
