"""A character's sheet, for the characters pane and for the dialogs that show it."""

from collections.abc import Sequence

from engine.views.belongings import ActionView, CounterView, ItemView
from engine.views.records import Records
from engine.views.table import CharacterView, FieldView, SheetView
from engine.views.text import effect_label
from tui.rendering.links import CanFollow, with_links
from tui.rendering.rows import Row, apart, fit, flow, width_of, wrap
from tui.rendering.targets import clickable

# The kinds of record that have a look of their own.
_DRAWN = ("actions", "items", "counters", "stash", "clocks")
_FIELDS_KEPT = 4


def numbered(sheet: SheetView, keys: int) -> list[FieldView | ActionView]:
    """Return what the number keys stand for. If there are too few, later fields give way to actions."""
    fields = [field for field in sheet.fields if field.roll]
    actions = [action for action in sheet.actions if action.line]
    things: list[FieldView | ActionView] = [*fields[: max(_FIELDS_KEPT, keys - len(actions))], *actions]
    return things[:keys]


def amount_of(thing: ActionView | CounterView | ItemView) -> str:
    if isinstance(thing, ActionView):
        return f"{thing.left:,} {thing.cost}" if thing.cost else ""
    if isinstance(thing, ItemView):
        return f"{thing.count:,}"
    return f"{thing.value:,}" if thing.max is None else f"{thing.value:,}/{thing.max:,}"


def sheet_rows(
    character: CharacterView,
    sheet: SheetView | None,
    width: int,
    can_follow: CanFollow,
    keys: Sequence[str] = (),
) -> tuple[list[Row], list[Row]]:
    """Return the rows that matter in play, and those of the notes. What can be rolled is given the `keys`."""
    effects = [
        [(effect_label(effect), "mixed"), (f" {', '.join(effect.doings)}" if effect.doings else "", "dim")]
        for effect in character.effects
    ]
    if sheet is None:
        return [*flow(effects, width), *wrap([("The game master keeps this sheet.", "dim")], width)], []
    numbers = {id(thing): number for number, thing in enumerate(numbered(sheet, len(keys)))}

    def label(thing: FieldView | ActionView, style: str) -> Row:
        if (number := numbers.get(id(thing))) is None:
            return [(thing.name, style)]
        return clickable([(f"{keys[number]} ", "key"), (thing.name, style)], "number", number)

    rows = _grid([([*label(field, "dim"), (" ", "")], [(field.value, "")]) for field in sheet.fields], width)
    actions = [label(action, "dim" if action.left == 0 else "name") for action in sheet.actions]
    rows += _listed("" if sheet.actions and id(sheet.actions[0]) in numbers else "Actions: ", actions, width)
    rows += flow(effects, width)
    rows += flow(
        ([(f"{counter.name} ", "dim"), (amount_of(counter), "kept")] for counter in sheet.counters), width
    )
    rows += item_rows("", sheet.items, width)
    notes: list[Row] = []
    for line in sheet.lines:
        (notes if line[-1].style == "note" else rows).extend(wrap(with_links(line, can_follow), width))
    return [*rows, *record_rows(sheet.records, width)], notes


def item_rows(heading: str, items: Sequence[ItemView], width: int) -> list[Row]:
    each = [[(item.name, ""), (f" {amount_of(item)}" if item.count != 1 else "", "kept")] for item in items]
    return [clickable(row, "things") for row in _listed(heading, each, width)]


def record_rows(records: Records, width: int) -> list[Row]:
    """List records of any other kind by name and summary, so that a new kind shows with no change here."""
    rows = []
    for key in (key for key in records if key not in _DRAWN):
        each = [[(record.name, ""), (f" {record.summary}".rstrip(), "kept")] for record in records[key]]
        rows += _listed(f"{key.capitalize()}: ", each, width)
    return rows


def _listed(heading: str, each: Sequence[Row], width: int) -> list[Row]:
    return flow([[(heading, "dim"), *each[0]], *each[1:]], width) if each else []


def _grid(pairs: Sequence[tuple[Row, Row]], width: int) -> list[Row]:
    """Set labels and values in even columns if two or more fit, and otherwise run them on."""
    widest = max((width_of([*label, *value]) for label, value in pairs), default=0)
    across = min(2 if width < 54 else 4, (width + 2) // (widest + 2))
    if across < 2:
        return flow(([*label, *value] for label, value in pairs), width)
    column = (width - 2 * (across - 1)) // across
    return flow((fit(apart(label, value, column), column) for label, value in pairs), width)
