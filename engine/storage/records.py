"""Entries and marks as the TOML records of a history file. docs/formats.md specifies them."""

import re
from collections.abc import Mapping
from dataclasses import fields
from datetime import datetime
from typing import Any, NamedTuple, cast

import tomli

from engine.campaign.changes import Change
from engine.campaign.entries import Entry, Line, Link, Throw, Verdict
from engine.lines import Span, Style, text_of
from engine.storage.spelling import inline, spread
from engine.text import clean, plain

_START = re.compile(rb"\[\[(?:entry|saved)\]\]\r?\n")
_ID = re.compile(rb"\[\[entry\]\]\r?\nid = (\d{1,15})\r?\n")
_FIELDS = [field.name for field in fields(Entry)]
_REQUIRED = {"id": int, "time": datetime, "session": int, "seat": str, "rules": str, "verb": str}
_TUPLES = ("about", "unseen", "readers", "private_details", "tags", "strikes", "restores")


class Mark(NamedTuple):
    """The campaign file, with this digest, holds every change up to this entry."""

    entry: int
    digest: str


def split_records(data: bytes) -> list[bytes]:
    """Cut a file into records, whole or damaged. Strings hold no line breaks, so none can fake a start."""
    starts = [match.start() for match in _START.finditer(data)]
    ends = [*starts, len(data)]
    return [data[: ends[0]]] * bool(data[: ends[0]].strip()) + [
        data[a:b] for a, b in zip(starts, ends[1:], strict=True)
    ]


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
    """Return None for a record that is torn or damaged. Rubbish after its last line costs it nothing."""
    end = re.search(rb"\nend = \d+", record)
    try:
        ((kind, (tree,)),) = tomli.loads(record[: end.end() if end else 0].decode()).items()
        if kind == "saved":
            return Mark(int(tree["entry"]), str(tree["digest"])) if tree["end"] == tree["entry"] else None
        return _entry(tree) if tree["end"] == tree["id"] else None
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        return None


def _entry(tree: dict[str, Any]) -> Entry:
    if not all(isinstance(tree[name], kind) for name, kind in _REQUIRED.items()):
        raise TypeError
    values: dict[str, Any] = {
        name: tuple(value) if name in _TUPLES else value for name, value in tree.items() if name in _FIELDS
    }
    values |= {
        name: clean(tree[name]) for name in ("command", "who", "note", "outcome", "rules") if name in tree
    }
    values["lines"] = tuple(map(_line, tree.get("lines", ())))
    values["changes"] = tuple(Change(**{**it, "path": tuple(it["path"])}) for it in tree.get("changes", ()))
    values["throws"] = tuple(Throw(**it) for it in tree.get("throws", ()))
    values["verdicts"] = tuple(Verdict(**it) for it in tree.get("verdicts", ()))
    values["link"] = Link(**tree["link"]) if "link" in tree else None
    return Entry(**values)


def _line_tree(line: Line) -> dict[str, Any]:
    """The text stands whole, to be read and searched; `styles` gives the length and style of each run."""
    styles = " ".join(f"{len(span.text)}{span.style}" for span in line.spans)
    return _given(
        {"text": text_of(line.spans), "styles": styles, "only": line.only or None, "but": line.but or None}
    )


def _line(tree: Mapping[str, Any]) -> Line:
    text, spans, at = clean(tree["text"]), [], 0
    for run in tree["styles"].split():
        style = run.lstrip("0123456789")
        size = int(run.removesuffix(style))
        spans.append(Span(text[at : at + size], cast(Style, style)))
        at += size
    if at != len(text) or not spans:
        spans = [Span(text)]
    return Line(tuple(spans), tuple(tree.get("only", ())), tuple(tree.get("but", ())))


def _search_words(entry: Entry) -> str:
    """Return, without case or accents, the words that a search of the lower-cased bytes would miss."""
    texts = (*(text_of(line.spans) for line in entry.lines), entry.note, entry.outcome, *entry.tags)
    words = (word for text in texts if text and not text.isascii() for word in text.split())
    return " ".join(
        dict.fromkeys(plain(word) for word in words if plain(word).encode() != word.encode().lower())
    )


def _given(tree: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in tree.items() if value is not None}
