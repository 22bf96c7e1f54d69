"""Spells values as TOML 1.0, each on one line, so that a file of them can be split and searched as bytes."""

import re
from collections.abc import Iterable, Mapping

import tomli_w

_BARE = re.compile(r"[A-Za-z0-9_-]+")


def inline(value: object) -> str:
    """Spell a value on one line."""
    if isinstance(value, str) and value.isprintable() and '"' not in value and "\\" not in value:
        return f'"{value}"'
    if type(value) is int:
        return str(value)
    if isinstance(value, Mapping):
        if not value:
            return "{}"
        items = ", ".join(f"{key(name)} = {inline(item)}" for name, item in value.items())
        return "{ " + items + " }"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(inline, value))}]"
    return tomli_w.dumps({"v": value}).removeprefix("v = ").removesuffix("\n")


def spread(value: object) -> str:
    """Spell a value as `inline` does, but give each table of a list, or line of a text, a line of its own."""
    if isinstance(value, str) and "\n" in value and "\r" not in value:
        return tomli_w.dumps({"v": value}, multiline_strings=True).removeprefix("v = ").removesuffix("\n")
    if isinstance(value, list) and value and isinstance(value[0], Mapping):
        return "[\n" + "".join(f"    {inline(item)},\n" for item in value) + "]"
    return inline(value)


def key(name: str) -> str:
    """Spell a key, in quotes if it needs them."""
    return name if _BARE.fullmatch(name) else inline(name)


def dotted(names: Iterable[str]) -> str:
    return ".".join(map(key, names))


def pairs(table: Mapping[str, object]) -> str:
    """Spell a table as `key = value` lines."""
    return "".join(f"{key(name)} = {spread(value)}\n" for name, value in table.items())
