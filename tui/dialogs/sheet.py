"""A character's whole sheet, and the notes on it."""

from functools import partial

from engine.commands.notes import NotesField
from engine.views.text import points, roles
from tui.dialogs.belongings import open_belongings
from tui.dialogs.dialog import selected_character
from tui.dialogs.journal import open_journal
from tui.dialogs.pager import ExtraKey, Pager
from tui.dialogs.text_editor import TextEditor
from tui.dialogs.why import ask_why
from tui.panes.sheet import sheet_rows
from tui.rendering.rows import Row
from tui.state.screen_state import ScreenState

_NOTES_TITLES = {"notes": "notes", "private": "private notes"}


def open_sheet(state: ScreenState) -> None:
    """Show the selected character's sheet, with keys for their values, things, notes and page."""
    character = state.table.selected
    if not character:
        return
    facts = [points(character), character.state, *roles(character)]
    if character.at:
        facts.append(f"at {character.at}")
    if character.player:
        facts.append(f"played by {character.player}")
    summary = [(" · ".join(filter(None, facts)), "dim")]
    width = min(72, state.app.size.width - 4)
    rows, notes = sheet_rows(character, state.table.sheet(character), width, state.can_follow)
    extra_keys: dict[str, ExtraKey] = {}
    if state.table.sheet(character) and state.may_use("why"):
        extra_keys["y"] = ExtraKey("why", partial(ask_why, state))
    if (character.mine or state.client.seat.is_gm) and not state.table.past:
        extra_keys["g"] = ExtraKey("things", partial(open_belongings, state))
        extra_keys["N"] = ExtraKey("notes", partial(edit_notes, state, "notes"))
        extra_keys["P"] = ExtraKey("private notes", partial(edit_notes, state, "private"))
    if state.client.journal.has(character.name):
        extra_keys["p"] = ExtraKey("page", partial(open_journal, state, character.name))
    conditions: list[Row] = [
        [(f"{effect.name}: ", "mixed"), (effect.help, "dim")] for effect in character.effects if effect.help
    ]
    Pager(state, character.name, [summary, *rows, *conditions, *notes], extra_keys).open()


def edit_notes(state: ScreenState, field: NotesField) -> None:
    """Open the editor on the selected character's notes, or their private notes."""
    character = selected_character(state)

    def save(text: str) -> None:
        state.admit()
        state.client.write_notes(character.key, field, text)

    title = f"{character.name}: {_NOTES_TITLES[field]}"
    TextEditor(state, title, partial(state.client.notes, character.key, field), save).open()
