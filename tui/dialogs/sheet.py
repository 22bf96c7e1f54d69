"""A character's whole sheet."""

from engine.views.text import points, roles
from tui.dialogs.pager import Pager
from tui.panes.sheet import sheet_rows
from tui.state.screen_state import ScreenState


def open_sheet(state: ScreenState) -> None:
    if character := state.selected:
        seat = f"played by {character.player}" if character.player else ""
        facts = " · ".join(filter(None, (points(character), *roles(character), seat)))
        rows, notes = sheet_rows(character, state.sheet(character), 72)
        Pager(state, character.name, [[(facts, "dim")], *rows, *notes]).open()
