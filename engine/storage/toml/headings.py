"""Finds where each table of a large TOML file lies, so that one can be parsed without the rest."""

import re
from collections.abc import Collection
from typing import NamedTuple

import tomli

from engine.storage.toml.decoding import COMMENT, STRING

_UP_TO_A_HEADING = re.compile(rf"""(?:[^"'#\n]++|\n(?![ \t]*\[)|{STRING}|{COMMENT})*+\n?""", re.DOTALL)
# The groups are the first key, and the second: bare, in simple quotes, or in quotes that need parsing.
_HEADING = re.compile(r"""[ \t]*\[(\w+)\.(?:([\w-]+)|"([^"\\\n]*)"|("(?:[^"\\\n]|\\.)*"|'[^'\n]*'))[.\]]""")


class TableHeading(NamedTuple):
    """A heading that begins `[section.name`, and the span of text from it to the next heading."""

    section: str
    name: str
    span: range


def find_headings(text: str, sections: Collection[str]) -> list[TableHeading] | None:
    """Return every heading, or None if one is not of the form `[section.name]`. The text need not be valid."""
    start = 0
    if not text.lstrip(" \t").startswith("["):
        start = _next_heading(text, 0)
    headings = []
    while start < len(text):
        match = _HEADING.match(text, start)
        if not match or match[1] not in sections:
            return None
        try:
            name = match[2] or match[3] or tomli.loads(f"name = {match[4]}")["name"]
        except tomli.TOMLDecodeError:
            return None
        end = _next_heading(text, start)
        headings.append(TableHeading(match[1], name, range(start, end)))
        start = end
    return headings


def _next_heading(text: str, start: int) -> int:
    match = _UP_TO_A_HEADING.match(text, start)
    assert match  # The pattern matches an empty text too.
    return match.end()
