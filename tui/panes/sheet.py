"""A character's sheet, for the characters pane and for the dialogs that show it."""

from collections.abc import Sequence

from engine.views.belongings import ActionView, CounterView, ItemView
from engine.views.fields import FieldView, sections
from engine.views.records import Records
from engine.views.table import CharacterView, SheetView
from engine.views.text import effect_label
from tui.rendering.links import CanFollow, with_links
from tui.rendering.rows import Row, apart, fit, flow, width_of, wrap
from tui.rendering.targets import clickable

_KINDS_WITH_OWN_LOOK = ("actions", "items", "counters", "stash", "clocks")
_FIELDS_ALWAYS_NUMBERED = 4


def numbered(sheet: SheetView, key_count: int) -> list[FieldView | ActionView]:
    """Return what the number keys stand for. If there are too few, later fields give way to actions."""
    fields = [field for field in sheet.fields if field.roll]
    actions = [action for action in sheet.actions if action.line]
    field_count = max(_FIELDS_ALWAYS_NUMBERED, key_count - len(actions))
    things: list[FieldView | ActionView] = [*fields[:field_count], *actions]
    return things[:key_count]


def amount_of(thing: ActionView | CounterView | ItemView) -> str:
    """Return how much there is of a thing. For an action, that is of whatever it costs."""
    if isinstance(thing, ActionView):
        if thing.cost:
            return f"{thing.left:,} {thing.cost}"
        return ""
    if isinstance(thing, ItemView):
        return f"{thing.count:,}"
    if thing.max is None:
        return f"{thing.value:,}"
    return f"{thing.value:,}/{thing.max:,}"


def sheet_rows(
    character: CharacterView,
    sheet: SheetView | None,
    width: int,
    can_follow: CanFollow,
    keys: Sequence[str] = (),
) -> tuple[list[Row], list[Row]]:
    """Return the rows that matter in play, and those of the notes. What can be rolled is given the `keys`."""
    effect_rows = _effect_rows(character, width)
    if sheet is None:
        return [*effect_rows, *wrap([("The game master keeps this sheet.", "dim")], width)], []
    counters = [[(f"{counter.name} ", "dim"), (amount_of(counter), "kept")] for counter in sheet.counters]
    labels = _Labels(sheet, keys)
    (_, loose), *named = sections(sheet.fields).items()
    rows = [
        *_number_rows(loose, labels, width),
        *_action_rows(sheet.actions, labels, width),
        *effect_rows,
        *flow(counters, width),
        *_list_rows(loose, width),
    ]
    for section, fields in named:
        rows += wrap([(section.capitalize(), "label")], width)
        rows += [*_number_rows(fields, labels, width), *_list_rows(fields, width)]
    rows += item_rows("", sheet.items, width)
    notes: list[Row] = []
    for line in sheet.lines:
        wrapped = wrap(with_links(line, can_follow), width)
        if line[-1].style == "note":
            notes += wrapped
        else:
            rows += wrapped
    return [*rows, *record_rows(sheet.records, width)], notes


def item_rows(heading: str, items: Sequence[ItemView], width: int) -> list[Row]:
    """List items after a heading, with the count of any that is not single."""
    labels = []
    for item in items:
        label = [(item.name, "")]
        if item.count != 1:
            label.append((f" {amount_of(item)}", "kept"))
        labels.append(label)
    return [clickable(row, "things") for row in _listed(heading, labels, width)]


def record_rows(records: Records, width: int) -> list[Row]:
    """List records of any other kind by name and summary, so that a new kind shows with no change here."""
    rows = []
    for key in records:
        if key not in _KINDS_WITH_OWN_LOOK:
            labels = [[(record.name, ""), (f" {record.summary}".rstrip(), "kept")] for record in records[key]]
            rows += _listed(f"{key.capitalize()}: ", labels, width)
    return rows


def _effect_rows(character: CharacterView, width: int) -> list[Row]:
    labels = []
    for effect in character.effects:
        label = [(effect_label(effect), "mixed")]
        if effect.doings:
            label.append((f" {', '.join(effect.doings)}", "dim"))
        labels.append(label)
    return flow(labels, width)


class _Labels:
    """Writes the names of a sheet's fields and actions, each after its number key if it has one."""

    def __init__(self, sheet: SheetView, keys: Sequence[str]) -> None:
        self._keys = keys
        self._numbers = {id(thing): number for number, thing in enumerate(numbered(sheet, len(keys)))}

    def is_numbered(self, thing: FieldView | ActionView) -> bool:
        return id(thing) in self._numbers

    def of(self, thing: FieldView | ActionView, style: str) -> Row:
        number = self._numbers.get(id(thing))
        if number is None:
            return [(thing.name, style)]
        return clickable([(f"{self._keys[number]} ", "key"), (thing.name, style)], "number", number)


def _number_rows(fields: Sequence[FieldView], labels: _Labels, width: int) -> list[Row]:
    """Set the fields that are not lists in a grid."""
    single = (field for field in fields if not field.is_list)
    return _grid([([*labels.of(field, "dim"), (" ", "")], [(field.value, "")]) for field in single], width)


def _list_rows(fields: Sequence[FieldView], width: int) -> list[Row]:
    lists = ([(f"{field.name} ", "dim"), (field.value, "")] for field in fields if field.is_list)
    return [row for line in lists for row in wrap(line, width, hang=2)]


def _action_rows(actions: Sequence[ActionView], labels: _Labels, width: int) -> list[Row]:
    """List the actions, with those that are spent dimmed. Their numbers, if they have any, do for a heading."""
    names = [labels.of(action, "dim" if action.left == 0 else "name") for action in actions]
    if actions and labels.is_numbered(actions[0]):
        return _listed("", names, width)
    return _listed("Actions: ", names, width)


def _listed(heading: str, labels: Sequence[Row], width: int) -> list[Row]:
    """Run labels on after a heading. With no labels there is no heading either."""
    if not labels:
        return []
    first, *rest = labels
    return flow([[(heading, "dim"), *first], *rest], width)


def _grid(pairs: Sequence[tuple[Row, Row]], width: int) -> list[Row]:
    """Set labels and values in even columns if two or more fit, and otherwise run them on."""
    widest = max((width_of([*label, *value]) for label, value in pairs), default=0)
    most_columns = 2 if width < 54 else 4
    columns = min(most_columns, (width + 2) // (widest + 2))
    if columns < 2:
        return flow(([*label, *value] for label, value in pairs), width)
    column_width = (width - 2 * (columns - 1)) // columns
    return flow((fit(apart(label, value, column_width), column_width) for label, value in pairs), width)
