"""Changes one `key = value` statement. Its comments outlast its value."""

from collections.abc import Mapping
from typing import Any

import tomli

from engine.storage.toml import toml_text
from engine.storage.toml.sections import KeyPath, comments_in, split_pair

# tomlkit reads some 200 bytes a millisecond, so a longer value is spelled afresh.
_LONGEST_FOR_TOMLKIT = 2_000


def edit_pair(pair: str, inner: KeyPath, value: object) -> tuple[str, ...]:
    """Return the statements that take a pair's place, with `value` at the `inner` keys of its inline table.

    With no such keys the value is the pair's own. None deletes it.
    """
    before, old, after = split_pair(pair)
    if inner:
        table = tomli.loads(f"v = {old}")["v"]
        if value is not None and _has(table, inner) and len(old) <= _LONGEST_FOR_TOMLKIT:
            return (before + _replaced_inline(old, inner, value) + after,)
        value = _with_value(table, inner, value)
    if value is None:
        return comments_in(pair)
    return (*comments_in(old), before + toml_text.spread(value) + after)


def _replaced_inline(text: str, keys: KeyPath, value: object) -> str:
    """Replace a value in an inline table, keeping how its neighbours are written."""
    import tomlkit

    whole = tomlkit.value(text)
    table: Any = whole
    for key in keys[:-1]:
        table = table[key]
    table[keys[-1]] = tomlkit.value(toml_text.inline(value))
    return whole.as_string()


def _has(value: object, keys: KeyPath) -> bool:
    """Say whether nested tables have a value at these keys."""
    for key in keys:
        if not isinstance(value, Mapping) or key not in value:
            return False
        value = value[key]
    return True


def _with_value(old: object, keys: KeyPath, value: object) -> object:
    """Return nested tables with `value` at these keys. None deletes it, and any table that is left empty."""
    if not keys:
        return value
    table: dict[str, object] = {}
    if isinstance(old, Mapping):
        table.update(old)
    table[keys[0]] = _with_value(table.get(keys[0]), keys[1:], value)
    return {key: item for key, item in table.items() if item is not None} or None
