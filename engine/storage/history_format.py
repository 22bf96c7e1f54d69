"""Entries and marks as the TOML records of a history file. docs/formats.md specifies them."""

import re
from collections.abc import Mapping
from dataclasses import fields
from functools import cache
from itertools import pairwise
from typing import Any, NamedTuple, get_args

import tomli

from engine.base.lines import Span, Style, text_of
from engine.base.text import plain
from engine.model.changes import Change
from engine.model.entries import Entry, Line
from engine.storage.shapes import MALFORMED, Builder, builder, record_builder
from engine.storage.toml_text import inline, spread

FORMAT = 1
HEADER = f"format = {FORMAT}\n\n".encode()

_FORMAT = re.compile(rb"(?:\xef\xbb\xbf)?format = (\d{1,9})\s+")
# Strings hold no line breaks, so none can fake a record's first or last line.
_BOUNDARY = re.compile(rb"(?P<start>\[\[(?:entry|saved)\]\]\r?\n)|\nend = \d+\s*")
_WHOLE = re.compile(rb"\nend = \d+\r?\n")
_ID = re.compile(rb"\[\[entry\]\]\r?\nid = (\d{1,18})\r?\n")
_LAST_ID = 10**17
_STYLES = get_args(Style)
_FIELDS = [field.name for field in fields(Entry) if field.name not in ("format", "aside")]


class Mark(NamedTuple):
    """The campaign file, with this digest, holds every change up to this entry."""

    entry: int
    digest: str


def format_of(data: bytes) -> int:
    return int(match[1]) if (match := _FORMAT.match(data)) else FORMAT


def split_records(data: bytes) -> list[bytes]:
    """Cut a file into its records and the damaged stretches between them."""
    start = header.end() if (header := _FORMAT.match(data)) else 0
    cuts = [start, *(it.start() if it["start"] else it.end() for it in _BOUNDARY.finditer(data, start))]
    return [piece for a, b in pairwise([*cuts, len(data)]) if (piece := data[a:b]) and not piece.isspace()]


def is_torn(record: bytes) -> bool:
    """Say whether an unreadable record is the start of one, perhaps with the zeros that a power cut leaves."""
    text = record.rstrip(b"\0")
    starts = (b"[[entry]]\n", b"[[saved]]\n", HEADER)
    return any(text.startswith(it) or it.startswith(text) for it in starts) and not _WHOLE.search(text)


def id_of(record: bytes) -> int | None:
    return int(match[1]) if (match := _ID.match(record)) else None


def is_mark(record: bytes) -> bool:
    return record.startswith(b"[[saved]]")


def write_mark(mark: Mark) -> bytes:
    return f'[[saved]]\nentry = {mark.entry}\ndigest = "{mark.digest}"\nend = {mark.entry}\n\n'.encode()


def write_entry(entry: Entry) -> bytes:
    tree = {name: getattr(entry, name) for name in _FIELDS} | {
        "lines": [_line_tree(line) for line in entry.lines],
        "changes": [_given({name: getattr(it, name) for name in Change.__slots__}) for it in entry.changes],
        "throws": [_given({**it._asdict(), "private": it.private or None}) for it in entry.throws],
        "verdicts": [_given(it._asdict()) for it in entry.verdicts],
        "link": entry.link and entry.link._asdict(),
        "search": _search_words(entry),
        "end": entry.id,
    }
    lines = (
        f"{name} = {spread(value) if isinstance(value, list) and len(value) > 1 else inline(value)}\n"
        for name, value in tree.items()
        if value or (name == "total" and value is not None)
    )
    return f"[[entry]]\n{''.join(lines)}\n".encode()


def read_record(record: bytes) -> Entry | Mark | None:
    """Return None for a record that is torn or damaged."""
    try:
        ((kind, (tree,)),) = tomli.loads(record.decode()).items()
        if kind == "saved":
            mark: Mark = builder(Mark)(tree)
            return mark if tree["end"] == mark.entry else None
        entry: Entry = _entry_builder()(tree)
        return entry if tree["end"] == entry.id == id_of(record) and entry.id < _LAST_ID else None
    except MALFORMED:
        return None


@cache
def _entry_builder() -> Builder:
    change = record_builder(Change, {"source": str})  # A block of the file keeps its line breaks.

    def changes(trees: Any) -> tuple[Change, ...]:
        built = tuple(map(change, trees))
        if not all(it.path for it in built):
            raise ValueError("a change has no path")
        return built

    return record_builder(
        Entry, {"lines": lambda trees: tuple(map(_line, trees)), "changes": changes, "memo": _memo}
    )


def _memo(tree: Mapping[str, Any]) -> dict[str, Any]:
    """Check what is read from a memo on opening, or shown."""
    memo = {**tree, **{key: builder(str)(tree[key]) for key in ("digest", "offer") if key in tree}}
    if "session" in memo:
        number, title = memo["session"]["number"], memo["session"].get("title", "")
        memo["session"] = {"number": builder(int)(number), "title": builder(str)(title)}
    return memo


def _line_tree(line: Line) -> dict[str, Any]:
    """The text stands whole, to be read and searched; `styles` gives the length and style of each run."""
    styles = " ".join(f"{len(span.text)}{span.style}" for span in line.spans)
    return _given(
        {"text": text_of(line.spans), "styles": styles, "only": line.only or None, "but": line.but or None}
    )


def _line(tree: Mapping[str, Any]) -> Line:
    text, spans, at = builder(str)(tree["text"]), [], 0
    for run in tree.get("styles", "").split():
        style = run.lstrip("0123456789")
        size = int(run.removesuffix(style))
        spans.append(Span(text[at : at + size], style if style in _STYLES else ""))
        at += size
    if at != len(text) or not spans:
        spans = [Span(text)]
    readers = builder(tuple[str, ...])
    return Line(tuple(spans), readers(tree.get("only", [])), readers(tree.get("but", [])))


def _search_words(entry: Entry) -> str:
    """Return, without case or accents, the words that a search of the lower-cased bytes would miss."""
    texts = (*(text_of(line.spans) for line in entry.lines), entry.note, entry.outcome, *entry.tags)
    words = (word for text in texts if text and not text.isascii() for word in text.split())
    return " ".join(
        dict.fromkeys(plain(word) for word in words if plain(word).encode() != word.encode().lower())
    )


def _given(tree: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in tree.items() if value is not None}
