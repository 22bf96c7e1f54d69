"""A file to import: its text, the data in it if it is JSON or YAML, and the limits on both."""

import re
from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import islice
from pathlib import Path

from engine.base.errors import Refusal
from engine.base.text import clean
from engine.importing.json_text import JsonText, looks_like_json
from engine.importing.markup import COLOUR_CODE
from engine.importing.values import Record
from engine.pages.front_matter import front_matter
from engine.storage.toml.decoding import decode, read_bytes

MOST_BYTES = 20_000_000
MOST_ITEMS = 100_000
# Parsers spend memory by the line, the bracket and the comma, however little stands between them.
_MOST_LINES = 500_000
_MOST_BRACKETS = 600_000
MOST_CELLS = 2_000_000
_DEEPEST_WRAPPER = 3

# A zero-width space that an earlier conversion left, and the mark that ends a file of DOS.
_UNSEEN_AT_THE_ENDS = "\ufeff\x1a"
_FENCE = re.compile(r"\s*+```(?!statblock)\w*+ *+\n")
_YAML_START = re.compile(r"(?:[ \t]*+(?:#.*+|---[ \t]*+|%YAML.*+)?\n)*+(?:- +)?[\w-]+:\s")
_YAML_KEY = re.compile(r"^(?:- |  )?(?:results|hp|hit_points|stats):|^system:$", re.MULTILINE)
_OTHER_FILES = {
    b"PK\x03\x04": "a workbook, a document or an archive",
    b"\xd0\xcf\x11\xe0": "a workbook or a document",
    b"%PDF": "a PDF",
    b"{\\rtf": "rich text",
    b"<!DOCTYPE": "a web page",
    b"<!doctype": "a web page",
    b"<table": "a web page",
    b"<html": "a web page",
    b"<?xml": "XML",
}


class ImportFile:
    """A file that has been read. Its `data` is None unless it is JSON or YAML."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.name = clean(path.name)
        self.stem = clean(path.stem)
        self.text = self._read_text()
        self.data: object = None
        self._json: JsonText | None = None
        if looks_like_json(self.text):
            self.data = _one_or_all(self._read_json())
        elif _is_yaml(self.text):
            self.data = _one_or_all(self._read_yaml())
        else:
            self.check(self.text.count("\n"), "lines", _MOST_LINES)
            self.check(max(map(self.text.count, ",;|\t")), "cells", MOST_CELLS)

    def refusal(self, message: str) -> Refusal:
        """Return a refusal that names the file."""
        return Refusal(f"{self.name}: {message}")

    def check(self, number: int, what: str, most: int = MOST_ITEMS) -> None:
        """Refuse the file if it has more than `most` of something."""
        if number > most:
            raise self.too_many(what, most)

    def too_many(self, what: str, most: int = MOST_ITEMS) -> Refusal:
        return Refusal(f"{self.name} is past the limit of {most:,} {what}.")

    def check_matches(self, pattern: re.Pattern[str], what: str, spare: int = 0) -> None:
        """Refuse the file if a pattern has too many matches, not counting `spare`. This is quicker than parsing."""
        matches = islice(pattern.finditer(self.text), MOST_ITEMS + spare + 1)
        self.check(sum(1 for _ in matches) - spare, what)

    @cached_property
    def records(self) -> list[Record]:
        """The file's one record, its list of them, or those that it wraps, as an API's page or a backup does."""
        records = list(islice(_records_in(self.data, 0), MOST_ITEMS + 1))
        self.check(len(records), "creatures, tables or rows")
        return records

    def line_of(self, record: Record) -> int:
        """Return the line on which a record of `data` begins."""
        if self._json:
            return self._json.line_of(record)
        return getattr(record, "line", 1)  # YAML's mappings know their own.

    def _read_text(self) -> str:
        """Return the text, with plain line ends and no terminal's codes. Refuse a file of another kind, by name."""
        data = read_bytes(self.path, MOST_BYTES)
        for start, kind in _OTHER_FILES.items():
            if data.startswith(start):
                raise self.refusal(f"This is {kind}. Save it as CSV, Markdown or plain text.")
        text = decode(data, self.path)
        if "\0" in text:
            raise self.refusal("This is not text. Save it as CSV, Markdown or plain text.")
        text = COLOUR_CODE.sub("", text.replace("\r\n", "\n").replace("\r", "\n")).strip(_UNSEEN_AT_THE_ENDS)
        if not text or text.isspace():
            raise self.refusal("It is empty. Looked for tables and creatures.")
        return _without_fence(text)

    def _read_json(self) -> list[object]:
        self.check(self.text.count("{") + self.text.count("["), "objects and lists", _MOST_BRACKETS)
        self.check(self.text.count(","), "values", MOST_CELLS)
        try:
            self._json = JsonText(self.text)
        except Refusal as refusal:
            raise self.refusal(str(refusal)) from None
        return self._json.values

    def _read_yaml(self) -> list[object]:
        from engine.base.yaml_text import load_documents

        try:
            return [document for document in load_documents(self.text) if document is not None]
        except Refusal as refusal:
            raise self.refusal(str(refusal)) from None


def _without_fence(text: str) -> str:
    """Drop the fence that may still stand round what was copied from a chat or a web page."""
    fence = _FENCE.match(text)
    if not fence or text.count("```") != 2 or not text.rstrip().endswith("```"):
        return text
    return "\n" * fence[0].count("\n") + text[fence.end() : text.rindex("```")]


def _one_or_all(values: list[object]) -> object:
    return values[0] if len(values) == 1 else values


def _is_yaml(text: str) -> bool:
    """Say whether text is YAML with a table, a creature or a document of Foundry's. Front matter above prose is Markdown."""
    body = text[len(yaml_front_matter(text)) :]
    if "```" in body or not _YAML_KEY.search(text):
        return False
    if not body.strip():
        body = text
    return bool(_YAML_START.match(body))


def yaml_front_matter(text: str) -> str:
    """Return a note's front matter if it looks like YAML. A table between two rules is none."""
    matter = front_matter(text)
    return matter if _YAML_START.match(matter) else ""


def _records_in(value: object, depth: int) -> Iterator[Record]:
    """Yield the records in a value. One without a name is taken for a wrapper round those that it holds."""
    if isinstance(value, list) and depth < _DEEPEST_WRAPPER:
        for item in value:
            yield from _records_in(item, depth + 1)
    if not isinstance(value, Mapping):
        return
    has_a_name = bool({"name", "Name", "formula"} & value.keys())
    contents = [inner for inner in value.values() if inner and isinstance(inner, Mapping | list)]
    if has_a_name or not contents or depth >= _DEEPEST_WRAPPER:
        yield value
        return
    for inner in contents:
        yield from _records_in(inner, depth + 1)
