"""Where the panes and the dialog go, at any size."""

from textual.app import ComposeResult
from textual.geometry import Size
from textual.screen import Screen
from textual.widget import Widget

from tui.panes import bars
from tui.rendering.canvas import Canvas, Draw
from tui.rendering.rows import styled
from tui.rendering.theme import Look
from tui.state.screen_state import Desk

_NARROW, _ROOMY, _WIDE = 68, 100, 140


class _Panes(Widget, inherit_css=False):
    DEFAULT_CSS = "_Panes { height: 1fr; layout: grid; }"


class MainScreen(Screen[None], inherit_css=False):
    """Narrow terminals show one pane at a time, and wide ones give the fight a column of its own."""

    DEFAULT_CSS = """
    MainScreen { layout: vertical; layers: panes dialog; overflow: hidden; }
    #header, #banner, #line, #hint, #footer { height: 1; }
    #characters, #log, #combat { width: 100%; height: 100%; }
    #dialog { layer: dialog; position: absolute; }
    """

    def __init__(self, desk: Desk, look: Look) -> None:
        super().__init__()
        self._desk = desk
        self._arrangement: object = None

        def backdrop(draw: Draw) -> Draw:
            """Fade behind a dialog."""
            return lambda width, height: [
                styled(row, "backdrop" * bool(desk.dialogs)) for row in draw(width, height)
            ]

        draws: dict[str, Draw] = {
            "header": lambda width, _: [bars.header(desk.view, width)],
            "characters": backdrop(desk.characters.draw),
            "log": backdrop(desk.log.draw),
            "combat": backdrop(desk.combat.draw),
            "banner": lambda width, _: bars.banner(desk, width),
            "line": backdrop(lambda width, _: [desk.line.prompt(width)]),
            "hint": lambda width, _: desk.line.hint(width),
            "footer": lambda width, _: [bars.footer(desk, width)],
            "dialog": lambda width, height: desk.dialogs[-1].draw(width, height) if desk.dialogs else [],
        }
        self._canvases = {id: Canvas(id, look, draw) for id, draw in draws.items()}
        self._panes = _Panes(*(self._canvases[id] for id in ("characters", "log", "combat")))

    def compose(self) -> ComposeResult:
        self._arrange(self.app.size)
        yield self._canvases["header"]
        yield self._panes
        yield from (self._canvases[id] for id in ("banner", "line", "hint", "footer", "dialog"))

    def on_resize(self) -> None:
        self.redraw()

    def redraw(self) -> None:
        self._arrange(self.app.size)
        for canvas in self._canvases.values():
            canvas.redraw()

    def _arrange(self, size: Size) -> None:
        desk, (width, height) = self._desk, size
        banner, hint = len(bars.banner(desk, width)), len(desk.line.hint(width))
        side = 32 if width < _ROOMY else 42 if width < _WIDE else min(52, width // 4 + 2)
        room = max(0, height - 3 - banner - hint)
        combat = min(
            desk.combat.height_wanted(side), max(3, room * (3 if desk.focus == "combat" else 2) // 5 + 1)
        )
        alone = (desk.focus if desk.focus in ("characters", "combat") else "log") if width < _NARROW else None
        dialog = desk.dialogs[-1].size(width, height - 2) if desk.dialogs else None
        if self._arrangement == (arrangement := (size, banner, hint, combat, alone, dialog)):
            return
        self._arrangement = arrangement

        grid, three = self._panes.styles, width >= _WIDE
        grid.grid_size_columns = 1 if alone else 3 if three else 2
        grid.grid_columns = "1fr" if alone else f"{side} 1fr {side}" if three else f"{side} 1fr"
        grid.grid_rows = "1fr" if alone or three else f"1fr {combat}"
        self._canvases["log"].styles.row_span = 1 if alone or three else 2
        for id in ("characters", "log", "combat"):
            self._canvases[id].display = alone in (None, id)
        for id, rows in (("banner", banner), ("hint", hint)):
            self._canvases[id].display, self._canvases[id].styles.height = bool(rows), rows
        overlay = self._canvases["dialog"]
        overlay.display = dialog is not None
        if dialog:
            overlay.styles.width, overlay.styles.height = dialog
            overlay.styles.offset = ((width - dialog[0]) // 2, 1 + (height - 2 - dialog[1]) // 3)
        self._panes.refresh(layout=True)
