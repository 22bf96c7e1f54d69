"""Reads a sheet, options or shared state, as stored, against the fields that a ruleset declares."""

from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from typing import Any

from engine.api.declarations import Field
from engine.api.kinds import Kind, Number
from engine.api.ruleset import PluginFailure
from engine.api.scene import Scene
from engine.base import limits
from engine.base.errors import Refusal
from engine.base.text import find, fold
from engine.model.campaign import COMMON_FIELDS, Tree, with_key
from engine.model.trees import as_data

# Called with a key, what is wrong with it, and whether that is only a warning.
Complain = Callable[[str, str, bool], None]


def field_named(word: str, fields: Sequence[Field]) -> Field | None:
    return next((field for field in fields if find(word, (field.name, *field.aliases))), None)


def read_fields(
    stored: Tree, fields: Sequence[Field], other: Kind | None, scene: Scene, complain: Complain | None = None
) -> dict[str, Any]:
    """Return the clean values with defaults filled in, passing over those that are complained of."""
    values = {field.name: _default(field, scene) for field in fields}
    seen: dict[str, str] = {}
    for key, value in stored.items():
        field = field_named(key, fields)
        name, kind = (field.name, field.kind) if field else (key.strip(), other)
        if complain and (twin := seen.setdefault(fold(name), key)) != key:
            complain(key, f"This is the same key as {twin}. Keep one.", False)
        if kind is None or (not field and isinstance(value, Mapping | list | bool)):
            continue
        try:
            values[name] = kind.read(value, scene, {})
        except PluginFailure:
            raise
        except Refusal as refusal:
            if complain:
                # Where other fields are numbers, other text is plainly the owner's own note.
                complain(key, str(refusal), not field and isinstance(kind, Number))
    return values


def write_field(stored: Tree, fields: Sequence[Field], name: str, value: Any) -> dict[str, Any]:
    """Return `stored` with a field changed, under the spelling that its key already has."""
    if find(name, COMMON_FIELDS):
        raise Refusal(f"{name} belongs to every character, so a ruleset cannot keep a field of that name.")
    field = field_named(name, fields)
    spellings = (field.name, *field.aliases) if field else (name,)
    key = next((key for key in stored if find(key, spellings)), spellings[0])
    return with_key(stored, key, None if value is None else storable(value))


def storable(value: object) -> Any:
    """Return a value as plain data. Raise if a campaign file that held it could not be read back."""
    data = as_data(value)
    _check_storable(data, 0)
    return data


def _check_storable(data: object, depth: int) -> None:
    if isinstance(data, str):
        data.encode()
    elif isinstance(data, int) and data.bit_length() > 63:
        raise ValueError("a number of more than 63 bits cannot be stored")
    elif isinstance(data, dict | list):
        if depth == limits.NESTING:
            raise ValueError(f"a value nested more than {limits.NESTING} deep cannot be stored")
        for inner in (*data, *data.values()) if isinstance(data, dict) else data:
            _check_storable(inner, depth + 1)


def _default(field: Field, scene: Scene) -> Any:
    """A list or a table is copied, so that a plugin which changes one does not change everyone's."""
    default = field.default(scene) if callable(field.default) else field.default
    return deepcopy(default) if isinstance(default, dict | list) else default
