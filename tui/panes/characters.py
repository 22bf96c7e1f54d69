"""The characters pane: everyone's health, and the sheet of whoever is selected."""

from typing import TYPE_CHECKING

from engine.base.errors import Refusal
from engine.views.table import CharacterView, SheetView
from engine.views.text import effect_label, points, roles
from tui.rendering.key_names import key_name
from tui.rendering.rows import Row, apart, fit, flow, framed, rule, styled, width_of, window, wrap

if TYPE_CHECKING:
    from tui.state.screen_state import Desk

_TONES = {"unhurt": "good", "hurt": "good", "badly hurt": "mixed", "down": "bad"}


def health(character: CharacterView, bar: int, digits: int = 0) -> Row:
    """Show hit points as a bar and a number, or as the word that a player gets for an NPC's."""
    tone = _TONES.get(character.health or "", "")
    if character.health == "down":
        return [("DOWN", "bad")]
    if character.hp is None or not character.max_hp:
        return [(character.health or "", "dim" if character.health == "unhurt" else "mixed")]
    filled = max(1, character.hp * bar // character.max_hp) if bar else 0
    number = (f" {points(character):>{digits}}", "" if bar or tone == "good" else tone)
    return [("━" * filled, tone), ("╌" * (bar - filled), "frame"), number]


def name_of(character: CharacterView) -> Row:
    marks = "".join(f" {role}" for role in roles(character) if role != "NPC")
    style = "dim" if character.away or character.health == "down" else "label" if character.npc else "name"
    return [(character.name, style), (marks, "dim")]


class CharactersPane:
    def __init__(self, desk: "Desk") -> None:
        self._desk = desk
        self._top = 0
        self._sheets: dict[str, SheetView | None] = {}

    def forget(self) -> None:
        self._sheets = {}

    def quick_roll(self, number: int) -> None:
        character = self._desk.selected
        sheet = self._sheet(character) if character else None
        rolls = [field.roll for field in sheet.fields if field.roll] if sheet else []
        if number >= len(rolls):
            raise Refusal(
                f"No field has that number. For the form, press {key_name(self._desk.keys['roll'][0])}."
            )
        self._desk.run(rolls[number])

    def draw(self, width: int, height: int) -> list[Row]:
        desk, inner, room = self._desk, width - 2, height - 2
        characters, selected, foot = desk.view.characters, desk.selected, ""
        if selected is None:
            advice = (
                " Nobody yet. Type add and a name, or press n here."
                if desk.client.seat.is_gm
                else " Nobody yet."
            )
            rows = wrap([(advice, "dim")], inner, hang=1)
        elif len(characters) * 4 > room or len(rows := self._every_sheet(inner)) > room:
            sheet = self.sheet_rows(selected, inner)
            # In a fight the combat pane lists everyone too, so the list gives more of its room to the sheet.
            least = (room + 1) // (3 if desk.view.fight else 2)
            needed = sum(not row or row[-1][1] != "note" for row in sheet)
            listed = min(len(characters), max(room - needed - 1, least))
            shown = window(len(characters), listed, characters.index(selected), self._top)
            self._top = shown.start
            rows = [
                *(self._row(characters[at], inner) for at in shown),
                rule([(selected.name, "name")], inner),
                *sheet,
            ]
            if listed < len(characters):
                foot = f"{characters.index(selected) + 1} of {len(characters)}"
            elif len(rows) > room:
                foot = f"{key_name(desk.keys['sheet'][0])} for more"
        return framed(
            rows, width, height, "Characters", desk.focus == "characters", [(foot, "dim")] if foot else ()
        )

    def sheet_rows(self, character: CharacterView, width: int, numbered: bool = True) -> list[Row]:
        sheet, rows = self._sheet(character), []
        if sheet:
            keys = iter(self._desk.keys["quick-roll"])
            cells = [
                (next(keys, "") if it.roll and numbered else "", it.name, it.value) for it in sheet.fields
            ]
            rows += _grid(cells, width - 2)
        effects = [
            [(effect_label(it), "mixed"), (f" {', '.join(it.doings)}" * bool(it.doings), "dim")]
            for it in character.effects
        ]
        rows += flow(effects, width - 2)
        for line in sheet.lines if sheet else [[("The game master keeps this sheet.", "dim")]]:
            rows += wrap(line, width - 2)
        return [[(" ", ""), *row] for row in rows]

    def _every_sheet(self, width: int) -> list[Row]:
        """A tall pane has room for everyone's."""
        rows: list[Row] = []
        for character in self._desk.view.characters:
            known = self._sheet(character) or character.effects
            sheet = self.sheet_rows(character, width - 1, character == self._desk.selected) if known else []
            rows += [self._row(character, width), *([(" ", ""), *row] for row in sheet), ()]
        return rows[:-1]

    def _row(self, character: CharacterView, width: int) -> Row:
        chosen = character.key == self._desk.client.selected
        left = [("> " if chosen else "  ", "focus"), *name_of(character)]
        bar = 6 if width < 36 else 12
        right = health(character, bar, 5)
        if width_of(left) + width_of(right) + 2 > width:
            right = health(character, 0)
        row = apart(left, [(" ", ""), *right, (" ", "")], width)
        return styled(row, "selected" if chosen and self._desk.focus == "characters" else "")

    def _sheet(self, character: CharacterView) -> SheetView | None:
        if character.key not in self._sheets:
            self._sheets[character.key] = self._desk.client.sheet(character.key)
        return self._sheets[character.key]


def _grid(cells: list[tuple[str, str, str]], width: int) -> list[Row]:
    """Set fields in even columns if two or more fit, and otherwise run them on."""

    def cell(key: str, name: str, value: str) -> tuple[Row, Row]:
        return [(f"{key} " if key else "", "key"), (f"{name} ", "dim")], [(value, "")]

    pairs = [cell(*it) for it in cells]
    widest = max((width_of([*left, *right]) for left, right in pairs), default=0)
    across = min(2 if width < 54 else 4, (width + 2) // (widest + 2))
    if across < 2:
        return flow(([*left, *right] for left, right in pairs), width)
    column = (width - 2 * (across - 1)) // across
    return flow((fit(apart(left, right, column), column) for left, right in pairs), width)
