"""Writes values of JSON or YAML out in words, so that nothing a record says is lost from a creature's notes."""

import re
from collections.abc import Iterable, Mapping

from engine.importing.markup import one_line, plain_text
from engine.importing.values import Record, as_text

_DEEPEST = 12
# A record with one of these is a link to another, and its other keys describe that one.
_ADDRESS_KEYS = {"url", "key", "index"}


class UnusedKeys:
    """The keys of a record that have not been used yet, in snake case and without those that are empty."""

    def __init__(self, record: Record) -> None:
        self.values = {_snake_case(key): value for key, value in record.items() if not _is_empty(value)}

    def take(self, *spellings: str) -> object:
        """Use up every spelling of a key, and return the value of the first that was there, or None."""
        values = [self.values.pop(key) for key in spellings if key in self.values]
        return next(iter(values), None)

    def take_words(self, *spellings: str) -> str:
        """Use up a key as `take` does, and return its value in words."""
        return words_of(self.take(*spellings))


def _snake_case(key: object) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])| ", "_", str(key)).lower()


def _is_empty(value: object) -> bool:
    return value is None or value in ("", [], {})


def label_of(key: str) -> str:
    """Spell a key as a label: `damage_immunities` is "Damage Immunities"."""
    return one_line(key.replace("_", " ")).title()


def joined(separator: str, texts: Iterable[str]) -> str:
    """Join the texts that are not empty."""
    return separator.join(filter(None, texts))


def bracketed(text: str) -> str:
    """Return text in brackets, unless it is empty."""
    return f"({text})" if text else ""


def words_of(value: object, depth: int = 0) -> str:
    """Write out any value on one line."""
    if depth > _DEEPEST:
        return "…"
    if value is True:
        return "yes"
    if isinstance(value, list):
        items = [words_of(item, depth + 1) for item in value]
        has_inner_commas = any("," in item for item in items)
        return joined("; " if has_inner_commas else ", ", items)
    if isinstance(value, Mapping):
        return _words_of_record(value, depth + 1)
    return plain_text(as_text(value))


def _words_of_record(record: Record, depth: int) -> str:
    """Write a record as its name and description, and then each other key with its value."""
    if "as_string" in record:
        return words_of(record["as_string"], depth)
    title = joined(" ", (words_of(record.get(key), depth) for key in ("name", "desc")))
    if title and _ADDRESS_KEYS & record.keys():
        return title
    parts = [title]
    for key, value in record.items():
        words = words_of(value, depth)
        if words and key not in ("name", "desc"):
            parts.append(f"{str(key).replace('_', ' ')} {words}".removesuffix(" yes"))
    return joined(", ", parts)


def paragraphs_of(value: object) -> list[str]:
    """Write out any value, keeping the line breaks of a text."""
    if not isinstance(value, str):
        value = words_of(value)
    return list(filter(None, map(plain_text, value.splitlines())))
