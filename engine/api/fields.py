"""Reads a sheet, options or shared state, as stored, against the fields that a ruleset declares."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NoReturn, cast

from engine.api.declarations import Field
from engine.api.kinds import Choice, Dice, Flag, Kind, Number, SetOf, Text
from engine.api.ruleset import PluginFailure
from engine.api.scene import Scene
from engine.base import limits
from engine.base.errors import PrivateRefusal, Refusal
from engine.base.text import find, fold, own_name
from engine.model.campaign import COMMON_FIELDS, Tree, with_key
from engine.model.trees import as_data

# Called with a key, what is wrong with it, and whether that is only a warning.
Complain = Callable[[str, str, bool], None]


def field_named(word: str, fields: Sequence[Field]) -> Field | None:
    """Return the field that has this name or alias."""
    return next((field for field in fields if find(word, (field.name, *field.aliases))), None)


class Values(dict[str, Any]):
    """Fields by name. One that its plugin could not read is left out, and fails only what looks it up."""

    def __init__(self) -> None:
        self.failures: dict[str, Refusal] = {}

    def __missing__(self, name: str) -> NoReturn:
        raise self.failures.get(name) or KeyError(name)

    def copy(self) -> "Values":
        values = Values()
        values.update(self)
        values.failures.update(self.failures)
        return values

    def fail(self, name: str, refusal: Refusal) -> None:
        """Leave a field out, and raise this refusal for whatever looks it up."""
        self.pop(name, None)
        self.failures[name] = refusal


def read_fields(
    stored: Tree, fields: Sequence[Field], other: Kind | None, scene: Scene, complain: Complain | None = None
) -> Values:
    """Return the clean values, with defaults filled in. `other` is the kind of any key that is no field.

    A value that does not fit is passed over, and `complain` is told of it.
    """
    values = _defaults(fields, scene)
    first_spellings: dict[str, str] = {}
    for key, value in stored.items():
        field = field_named(key, fields)
        if field:
            name, kind = field.name, field.kind
        elif other and not isinstance(value, Mapping | list | bool):
            name, kind = key.strip(), other
        else:
            continue
        if complain:
            first = first_spellings.setdefault(fold(name), key)
            if first != key:
                complain(key, f"This is the same key as {first}. Keep one.", False)
        if field and field.derive:
            if complain:
                complain(key, "This is worked out from other fields, so it is not read here.", True)
            continue
        try:
            values[name] = kind.read(value, scene, {})
            values.failures.pop(name, None)
        except PluginFailure as failure:
            values.fail(name, failure)
        except Refusal as refusal:
            if complain and field and field.later:
                complain(key, f"This is kept as written, and not read. {refusal}", True)
            elif complain:
                # Where other fields are numbers, other text is plainly the owner's own note.
                complain(key, str(refusal), not field and isinstance(kind, Number))
            elif field and not field.later and _is_fixed(kind):
                # The rules have changed since it was stored. Its default would make a wrong roll.
                summary = f"A stored {name} no longer fits the rules, and must be set anew."
                values.fail(name, PrivateRefusal(f"{summary} {refusal}", summary))
    if complain:
        for name, error in values.failures.items():
            complain(name, f"This cannot be read, so what needs it is refused. {error}", True)
    return values


def needs_no_scene(stored: Tree, fields: Sequence[Field], other: Kind | None) -> bool:
    """Say whether `read_fields` makes the same of these stored values whatever else happens in the game."""
    if any(callable(field.default) for field in fields):
        return False
    declared = (field_named(key, fields) for key in stored)
    kinds = (field.kind if field else other for field in declared)
    return all(kind is None or _is_fixed(kind) for kind in kinds)


def unshared(value: object) -> object:
    """Return a value that a plugin may change without changing anyone else's."""
    if isinstance(value, list):
        return list(map(unshared, value))
    if isinstance(value, dict):
        return {key: unshared(item) for key, item in value.items()}
    return value


def _is_fixed(kind: Kind) -> bool:
    """Say whether what fits a kind is settled by the rules alone, and cannot change in play."""
    if isinstance(kind, SetOf):
        return _is_fixed(kind.item)
    return type(kind) in (Number, Flag, Text, Dice) or (type(kind) is Choice and not callable(kind.words))


def add_effects(
    sheet: Values, bonuses: Mapping[str, int], fields: Sequence[Field], other: Kind | None
) -> None:
    """Add to a sheet's numbers, within the bounds that each is declared with."""
    for key, bonus in bonuses.items():
        field = field_named(key, fields)
        name, kind = (field.name, field.kind) if field else (find(key, sheet), other)
        if name and type(sheet.get(name)) is int:
            sheet[name] = within(kind, sheet[name] + bonus)


def derive_fields(sheet: Values, fields: Sequence[Field], bonuses: Mapping[str, int]) -> None:
    """Work out a sheet's derived fields in order, adding any bonus to each before the next reads it."""
    for field in fields:
        if not field.derive:
            continue
        try:
            sheet[field.name] = field.derive(sheet)
        except Refusal as refusal:
            sheet.fail(field.name, refusal)
        if field.name in bonuses:
            add_effects(sheet, {field.name: bonuses[field.name]}, fields, None)


def keep_within_bounds(sheet: Values, fields: Sequence[Field], whole: Values) -> bool:
    """Bring a sheet's numbers within the bounds that the `whole` sheet gives them. Say whether any moved."""
    moved = False
    for field in fields:
        if not field.bounds or field.name not in sheet:
            continue
        try:
            least, most = field.bounds(whole)
        except Refusal as refusal:
            sheet.fail(field.name, refusal)
            continue
        value = sheet[field.name]
        wanted = most if value is None else value
        sheet[field.name] = max(least, min(wanted, most))
        if sheet[field.name] != value:
            moved = True
    return moved


def as_bounded(field: Field, sheet: Mapping[str, Any]) -> Field:
    """Return a field whose kind has the bounds that this sheet gives it."""
    if field.bounds is None or field.name not in sheet:
        return field
    least, most = field.bounds(sheet)
    signed = isinstance(field.kind, Number) and field.kind.signed
    return replace(field, kind=Number(least, max(least, most), signed))


def within(kind: Kind | None, number: int) -> int:
    """Return the nearest number that a field of this kind can hold."""
    if isinstance(kind, Number):
        return max(kind.least, min(number, kind.most))
    return number


def write_field(stored: Tree, fields: Sequence[Field], name: str, value: object) -> dict[str, Any]:
    """Return `stored` with a field changed, under the spelling that its key already has.

    What a person kept of their own under a later field's name is renamed, to make way.
    """
    if find(name, COMMON_FIELDS):
        raise Refusal(f"{name} belongs to every character, so a ruleset cannot keep a field of that name.")
    field = field_named(name, fields)
    spellings = (field.name, *field.aliases) if field else (name,)
    key = next((key for key in stored if find(key, spellings)), spellings[0])
    if field and key in stored and _is_own(field, stored[key]):
        stored = with_key(stored, own_name(key, stored), stored[key])
    if value is not None:
        value = storable(value)
    return with_key(stored, key, value)


def _is_own(field: Field, value: object) -> bool:
    """Say whether a stored value is a person's own, which does not fit the later field of that name."""
    if not field.later or not _is_fixed(field.kind):
        return False
    try:
        field.kind.read(value, cast(Scene, None), {})  # A fixed kind does not look at the scene.
    except Refusal:
        return True
    return False


def storable(value: object) -> Any:
    """Return a value as plain data. Raise if a campaign file that held it could not be read back."""
    data = as_data(value)
    _check_storable(data, 0)
    return data


def _check_storable(data: object, depth: int) -> None:
    if isinstance(data, str):
        data.encode()  # This raises for half of a surrogate pair.
    elif isinstance(data, int):
        if data.bit_length() > 63:
            raise ValueError("a number of more than 63 bits cannot be stored")
    elif isinstance(data, (dict, list)):
        if depth == limits.NESTING:
            raise ValueError(f"a value nested more than {limits.NESTING} deep cannot be stored")
        contents = list(data)
        if isinstance(data, dict):
            contents += data.values()
        for inner in contents:
            _check_storable(inner, depth + 1)


def _defaults(fields: Sequence[Field], scene: Scene) -> Values:
    """Return each field's default. A list or a table is copied, so that a plugin cannot change everyone's."""
    values = Values()
    for field in fields:
        if field.derive:
            continue
        try:
            default = field.default(scene) if callable(field.default) else field.default
        except Refusal as refusal:
            if isinstance(refusal.__cause__, RecursionError):
                raise  # It reads the very fields that are being read, and so may the next.
            values.fail(field.name, refusal)
        else:
            values[field.name] = unshared(default)
    return values
