"""The party side by side: a column for each character, and a row for each thing on their sheets."""

from collections.abc import Iterable, Sequence
from itertools import chain, zip_longest
from typing import NamedTuple

from rich.cells import cell_len

from engine.views.belongings import ItemView
from engine.views.table import CharacterView, SheetView
from engine.views.text import effect_label
from tui.panes.sheet import amount_of, numbered
from tui.rendering.health import health, name_of
from tui.rendering.rows import Row, fit, indented, marker, styled_if, wrap
from tui.rendering.targets import clickable

_NARROWEST, _WIDEST = 12, 32
_WIDEST_LABEL = 14
_HEALTH, _FIELDS, _COUNTERS, _EFFECTS, _ACTIONS, _ITEMS = range(6)


class _Label(NamedTuple):
    """A row's label. Rows are set in the order of their groups."""

    group: int
    text: str


class PartyMember(NamedTuple):
    character: CharacterView
    sheet: SheetView | None


def party_rows(
    party: Sequence[PartyMember], selected: CharacterView, keys: Sequence[str], width: int
) -> tuple[Row, list[Row]]:
    """Return the heading and the rows of the table. If not all columns fit, the selected one's is among them.

    The fields that the selected one can roll are given the `keys`.
    """
    columns = {member.character.key: _cells(member) for member in party}
    labels = list(dict.fromkeys(chain.from_iterable(columns.values())))
    labels.sort(key=lambda label: label.group)
    label_width = min(_WIDEST_LABEL, max(cell_len(label.text) for label in labels)) + 4
    fitting = max(1, min(len(party), (width - label_width) // _NARROWEST))
    column_width = min(_WIDEST, (width - label_width) // fitting)

    first = 0
    key_of: dict[str, str] = {}
    for at, (character, sheet) in enumerate(party):
        if character == selected:
            first = max(0, at - fitting + 1)
            key_of = _keys_by_name(sheet, keys)
    shown = [member.character for member in party[first : first + fitting]]

    def row_of(label: str, parts: Sequence[Row]) -> Row:
        row = list(fit([(f" {key_of.get(label, ' ')} ", "key"), (label, "dim")], label_width))
        for character, part in zip(shown, parts, strict=True):
            row += clickable(fit(part, column_width), "character", character.key)
        return row

    rows = []
    for label in labels:
        cells = [columns[character.key].get(label, ()) for character in shown]
        wrapped = [indented(wrap(cell, column_width - 2), 2) for cell in cells]
        for y, parts in enumerate(zip_longest(*wrapped, fillvalue=())):
            rows.append(row_of("" if y else label.text, parts))
    names = [_name(character, character == selected) for character in shown]
    left_out = f"{len(party) - fitting} more" if fitting < len(party) else ""
    return row_of(left_out, names), rows


def _keys_by_name(sheet: SheetView | None, keys: Sequence[str]) -> dict[str, str]:
    """Return the number key of each field and action that has one."""
    if not sheet:
        return {}
    return {thing.name: key for thing, key in zip(numbered(sheet, len(keys)), keys, strict=False)}


def _name(character: CharacterView, is_selected: bool) -> Row:
    return [marker(is_selected), *styled_if(is_selected, name_of(character), "selected")]


def _cells(member: PartyMember) -> dict[_Label, Row]:
    """Return a character's column, without the cells that would be empty."""
    character, sheet = member
    cells = {_Label(_HEALTH, "hp"): _trimmed(health(character, bar=0))}
    if character.effects:
        cells[_Label(_EFFECTS, "effects")] = _with_commas(map(effect_label, character.effects), "mixed")
    if not sheet:
        return cells
    for field in sheet.fields:
        if field.value:
            cells[_Label(_FIELDS, field.name)] = [(field.value, "")]
    for counter in sheet.counters:
        cells[_Label(_COUNTERS, counter.name)] = [(amount_of(counter), "kept")]
    if sheet.actions:
        cells[_Label(_ACTIONS, "actions")] = _with_commas(action.name for action in sheet.actions)
    if sheet.items:
        cells[_Label(_ITEMS, "items")] = _with_commas(map(_item_label, sheet.items))
    return cells


def _item_label(item: ItemView) -> str:
    if item.count == 1:
        return item.name
    return f"{item.name} {amount_of(item)}"


def _trimmed(row: Row) -> Row:
    return [(text.strip(), style) for text, style in row]


def _with_commas(texts: Iterable[str], style: str = "") -> Row:
    return [(", ".join(texts), style)]
