"""A character's whole sheet, and the notes on it."""

from collections.abc import Callable
from functools import partial

from engine.base.errors import Refusal
from engine.commands.notes import NotesField
from engine.views.text import points, roles
from tui.dialogs.belongings import open_belongings
from tui.dialogs.journal import open_journal
from tui.dialogs.pager import Pager
from tui.dialogs.text_editor import TextEditor
from tui.panes.sheet import sheet_rows
from tui.state.screen_state import ScreenState


def open_sheet(state: ScreenState) -> None:
    if not (character := state.selected):
        return
    seat = f"played by {character.player}" if character.player else ""
    place = f"at {character.at}" if character.at else ""
    facts = " · ".join(filter(None, (points(character), character.state, *roles(character), place, seat)))
    rows, notes = sheet_rows(
        character, state.sheet(character), min(72, state.app.size.width - 4), state.can_follow
    )
    offers: dict[str, tuple[str, Callable[[], object]]] = {}
    if character.mine or state.client.seat.is_gm:
        offers["g"] = ("things", partial(open_belongings, state))
        offers["N"] = ("notes", partial(edit_notes, state, "notes"))
        offers["P"] = ("private notes", partial(edit_notes, state, "private"))
    if state.client.journal.has(character.name):
        offers["p"] = ("page", partial(open_journal, state, character.name))
    Pager(state, character.name, [[(facts, "dim")], *rows, *notes], offers).open()


def edit_notes(state: ScreenState, field: NotesField) -> None:
    if not (character := state.selected):
        raise Refusal("Select a character first.")

    def save(text: str) -> None:
        state.admit()
        state.client.write_notes(character.key, field, text)

    title = f"{character.name}: {'private notes' if field == 'private' else 'notes'}"
    TextEditor(state, title, partial(state.client.notes, character.key, field), save).open()
