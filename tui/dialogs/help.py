"""Help, and a whole sheet."""

from typing import TYPE_CHECKING

from engine.parsing.help import columns
from engine.views.text import points, roles
from tui.dialogs.pager import Pager
from tui.rendering.key_names import key_names
from tui.rendering.rows import Row

if TYPE_CHECKING:
    from tui.state.screen_state import Desk

_LINE = "Type verb WHO arguments # note. WHO can be left out: it is the name at the prompt."


def open_help(desk: "Desk") -> None:
    from tui.state.bindings import LINE_KEYS, SCOPES

    def keys(scope: str) -> list[Row]:
        pairs = [(key_names(desk.keys[action.id]), action.help) for action in desk.actions(scope)]
        return [[(SCOPES[scope], "rule")], *columns(LINE_KEYS if scope == "line" else pairs, 14)]

    here = keys(desk.focus)
    if desk.focus == "line":
        here.insert(1, [(_LINE, "")])
    lines = [*here, *desk.client.rules_help(), *keys("anywhere")]
    Pager(desk, "Help", lines, {"c": ("every command", lambda: desk.run("help"))}).open()


def open_sheet(desk: "Desk") -> None:
    if character := desk.selected:
        seat = f"played by {character.player}" if character.player else ""
        facts = " · ".join(filter(None, (points(character), *roles(character), seat)))
        Pager(
            desk, character.name, [[(f" {facts}", "dim")], *desk.characters.sheet_rows(character, 72, False)]
        ).open()
