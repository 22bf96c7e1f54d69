"""A character's sheet, for the characters pane and for the dialog that shows all of it."""

from collections.abc import Collection, Sequence

from engine.views.records import Records
from engine.views.table import CharacterView, SheetView
from engine.views.text import effect_label
from tui.rendering.rows import Row, apart, fit, flow, width_of, wrap
from tui.rendering.targets import target


def sheet_rows(
    character: CharacterView, sheet: SheetView | None, width: int, keys: Sequence[str] = ()
) -> tuple[list[Row], list[Row]]:
    """Return the rows that matter in play, and those of the notes. What can be rolled is given the `keys`."""
    rows = _fields(sheet, width, keys) if sheet else []
    effects = [
        [(effect_label(effect), "mixed"), (f" {', '.join(effect.doings)}" if effect.doings else "", "dim")]
        for effect in character.effects
    ]
    rows += flow(effects, width)
    if sheet is None:
        return [*rows, *wrap([("The game master keeps this sheet.", "dim")], width)], []
    notes: list[Row] = []
    for line in sheet.lines:
        (notes if line[-1].style == "note" else rows).extend(wrap(line, width))
    return [*rows, *record_rows(sheet.records, width)], notes


def record_rows(records: Records, width: int, but: Collection[str] = ()) -> list[Row]:
    """List records of any kind by name and summary, so that a new kind shows with no change here."""
    rows = []
    for key, some in records.items():
        if some and key not in but:
            items = [[(record.name, ""), (f" {record.summary}".rstrip(), "kept")] for record in some]
            rows += flow([[(f"{key.capitalize()}: ", "dim"), *items[0]], *items[1:]], width)
    return rows


def _fields(sheet: SheetView, width: int, keys: Sequence[str]) -> list[Row]:
    """Set fields in even columns if two or more fit, and otherwise run them on."""
    spare = iter(enumerate(keys))
    pairs: list[tuple[Row, Row]] = []
    for field in sheet.fields:
        label = [(f"{field.name} ", "dim")]
        if field.roll and (numbered := next(spare, None)):
            mark = target("number", numbered[0])
            label = [(f"{numbered[1]} ", f"key {mark}"), (f"{field.name} ", f"dim {mark}")]
        pairs.append((label, [(field.value, "")]))
    widest = max((width_of([*label, *value]) for label, value in pairs), default=0)
    across = min(2 if width < 54 else 4, (width + 2) // (widest + 2))
    if across < 2:
        return flow(([*label, *value] for label, value in pairs), width)
    column = (width - 2 * (across - 1)) // across
    return flow((fit(apart(label, value, column), column) for label, value in pairs), width)
