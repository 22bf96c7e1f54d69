"""Reads values whose type nobody has checked: those of JSON, of YAML and of a spreadsheet's cells."""

import re
from collections.abc import Mapping, Sequence

from engine.base.errors import Refusal
from engine.dice.parser import parse

# An object of JSON, or a mapping of YAML.
Record = Mapping[str, object]

_WHOLE_NUMBER = re.compile(r"[-+]?(?:[0-9]{1,3}(?:,[0-9]{3}){1,2}|[0-9]{1,9})(?![0-9]|[dD][0-9%])")


def as_record(value: object) -> Record:
    """Return a value if it is a record, and otherwise an empty one."""
    if isinstance(value, Mapping):
        return value
    return {}


def as_list(value: object) -> Sequence[object]:
    """Return a value if it is a list, and otherwise an empty one."""
    if isinstance(value, list):
        return value
    return []


def one_or_more(value: object) -> Sequence[object]:
    """Return the items of a list that has some, and any other value as a list of one."""
    return as_list(value) or [value]


def as_text(value: object) -> str:
    """Return words or a number as text, and any other value as nothing."""
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        return ""
    return str(value).strip()


def leading_number(value: object) -> int | None:
    """Return the whole number that a value begins with, as "15 (leather)" does."""
    match = _WHOLE_NUMBER.match(as_text(value).replace("−", "-"))
    if not match:
        return None
    return int(match[0].replace(",", ""))


def rollable(notation: str) -> str:
    """Return dice in our spelling, or nothing if the text is not dice that can be rolled without a sheet."""
    try:
        expression = parse(notation.strip())
    except Refusal:
        return ""
    if not expression.has_dice or expression.references or "{" in expression.text:
        return ""
    return expression.text
