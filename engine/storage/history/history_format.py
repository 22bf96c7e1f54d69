"""Entries and marks as the TOML records of a history file. docs/history-format.md specifies them."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import fields
from datetime import datetime
from functools import cache
from itertools import pairwise
from typing import Any, NamedTuple, get_args

import tomli

from engine.base.lines import Span, Style, text_of
from engine.base.text import plain
from engine.model.campaign import Tree
from engine.model.changes import Change
from engine.model.entries import Entry, Line
from engine.model.memo import Memo
from engine.model.texts import Splice, TextEdit
from engine.storage.toml.toml_text import inline, pairs, spread
from engine.storage.typed_data import MALFORMED, Builder, builder, record_builder

FORMAT = 3
ENTRY_START = b"[[entry]]\nid = "
# Opening finds the entries that begin sessions by these bytes, without parsing any others.
SESSION_START = b"\nmemo = { session = "

_HEADER = re.compile(rb"(?:\xef\xbb\xbf)?format = (\d{1,9})\s+(?:(?:began|copy|follows) = [^\n]*\n\s*)*")
_BEGAN = re.compile(rb"\n(?:began|time) = ([-+:. \dTZ]{19,35})\n")
_COPY = re.compile(rb'\ncopy = "(\w+)"')
_IDENTITY = re.compile(rb'"([\w-]+:\d{1,17})"')
# Strings hold no line breaks, so none can fake a record's first or last line.
_FIRST_LINE = re.compile(rb"\[\[(?:entry|saved)\]\]\n")
_LAST_LINE = re.compile(rb"\nend = \d+\s*")
_WHOLE = re.compile(rb"\[\[(?:entry|saved)\]\]\n(?:id|entry) = (\d{1,17})\n.*\nend = \1\s*", re.DOTALL)
_ID = re.compile(rb"\[\[entry\]\]\nid = (\d{1,17})\n")
_MARK = re.compile(rb'\[\[saved\]\]\nentry = (\d{1,17})\ndigest = "(\w+)"\nend = \1\b')
_STYLES = get_args(Style)
_FIELDS = [field.name for field in fields(Entry) if field.name not in ("format", "aside", "echoed")]

# An entry as TOML data, before anything in it has been checked.
Record = dict[str, Any]


class Header(NamedTuple):
    """`began` is in seconds since 1970, and `follows` has the last entry of each run that its writer knew.

    `copy` tells the writer's copy of the campaign from others. It is empty before format 3.
    """

    format: int | None
    began: float
    follows: list[str]
    copy: str = ""


class Mark(NamedTuple):
    """The campaign file, with this digest, holds every change up to this entry of the same run."""

    entry: int
    digest: str


def write_header(began: datetime, follows: Sequence[str], copy: str) -> bytes:
    return pairs({"format": FORMAT, "began": began, "copy": copy, "follows": follows}).encode() + b"\n"


def read_header(data: bytes) -> Header:
    """Read the top of a file. One of format 1 has no `began`, so the time of its first entry is used."""
    began = 0.0
    time = _BEGAN.search(data, 0, 200)
    if time:
        with suppress(OSError, *MALFORMED):
            began = datetime.fromisoformat(time[1].decode()).timestamp()
    header = _HEADER.match(data)
    if not header:
        return Header(None, began, [])
    follows = [identity.decode() for identity in _IDENTITY.findall(header[0])]
    copy = _COPY.search(header[0])
    return Header(int(header[1]), began, follows, copy[1].decode() if copy else "")


def split_records(data: bytes) -> list[bytes]:
    """Cut a file into its records and the damaged stretches between them."""
    header = _HEADER.match(data)
    start = header.end() if header else 0
    record_ends = [last.end() for last in _LAST_LINE.finditer(data, start)]
    pieces = []
    for begin, end in pairwise([start, *record_ends, len(data)]):
        if data.find(b"]]\n", begin + len(b"[[entry]]"), end) < 0 and data.startswith(b"[[", begin):
            pieces.append(data[begin:end])
            continue
        # Something that is no whole record may come before one.
        record_starts = [first.start() for first in _FIRST_LINE.finditer(data, begin, end)]
        for cut, until in pairwise([begin, *record_starts, end]):
            if data[cut:until].strip():
                pieces.append(data[cut:until])
    return pieces


def records_with(data: bytes, needle: bytes) -> Iterator[bytes]:
    """Yield each record that holds these bytes, last first. For a rare needle this beats splitting the file."""
    at = data.rfind(needle)
    while at >= 0:
        start = data.rfind(b"\n[[", 0, at + 2) + 1
        last_line = _LAST_LINE.search(data, start)
        end = last_line.end() if last_line else len(data)
        following = _FIRST_LINE.search(data, start + 1, end)
        if following:  # This one was cut short.
            end = following.start()
        yield data[start:end]
        at = data.rfind(needle, 0, start)


def record_numbered(data: bytes, id: int) -> bytes | None:
    """Return the bytes of the entry with this written number, if the file has it."""
    return next(records_with(data, b"%s%d\n" % (ENTRY_START, id)), None)


def is_whole(record: bytes) -> bool:
    """Say whether a record ends with the number that it begins with."""
    return bool(_WHOLE.fullmatch(record))


def is_torn(piece: bytes) -> bool:
    """Say whether this is the start of a record or a header, perhaps with the zeros that a power cut leaves."""
    text = piece.rstrip(b"\0")
    starts = (b"[[entry]]\n", b"[[saved]]\n", b"format = ", b"began = ", b"copy = ", b"follows = ")
    has_begun = any(text.startswith(start) or start.startswith(text) for start in starts)
    return has_begun and not is_whole(text) and not re.search(rb"\nend = \d+\n", text)


def id_of(record: bytes) -> int | None:
    """Return an entry's written number, or None for any other piece of a file."""
    match = _ID.match(record)
    return int(match[1]) if match else None


def write_mark(mark: Mark) -> bytes:
    return f'[[saved]]\nentry = {mark.entry}\ndigest = "{mark.digest}"\nend = {mark.entry}\n\n'.encode()


def read_mark(record: bytes) -> Mark | None:
    match = _MARK.match(record)
    if not match:
        return None
    return Mark(int(match[1]), match[2].decode())


def last_mark(data: bytes, digest: str | None = None) -> Mark | None:
    """Return a file's last mark, or its last with this digest."""
    needle = b"[[saved]]\n"
    if digest:
        needle = f'\ndigest = "{digest}"'.encode()
    return next(filter(None, map(read_mark, records_with(data, needle))), None)


def entries_with_digest(data: bytes, digest: str) -> Iterator[int]:
    """Yield, last first, each entry in a file after which the campaign file had this digest, or was about to."""
    for record in records_with(data, f'\ndigest = "{digest}"'.encode()):
        mark = read_mark(record)
        id = mark.entry if mark else id_of(record)
        if id is not None and is_whole(record):
            yield id


def write_entry(entry: Entry, identity_of: Callable[[int], str], digest: str = "") -> bytes:
    """Return an entry's record. `identity_of` gives the identity of each other entry that it names.

    `digest` is that of the campaign file which is about to be saved, if that is known.
    """
    record = {name: getattr(entry, name) for name in _FIELDS} | {
        "lines": [_line_tree(line) for line in entry.lines],
        "changes": [change_tree(change) for change in entry.changes],
        "throws": [
            _without_none({**throw._asdict(), "private": throw.private or None}) for throw in entry.throws
        ],
        "verdicts": [_without_none(verdict._asdict()) for verdict in entry.verdicts],
        "link": entry.link and entry.link._asdict(),
        "memo": _session_first(entry.memo),
        "search": _search_words(entry),
        "digest": digest,
        "end": entry.id,
    }
    lines = []
    for name, value in (record | _repointed(record, identity_of)).items():
        if isinstance(value, list) and len(value) > 1:
            lines.append(f"{name} = {spread(value)}\n")
        elif value or (name == "total" and value is not None):
            lines.append(f"{name} = {inline(value)}\n")
    return f"[[entry]]\n{''.join(lines)}\n".encode()


def change_tree(change: Change) -> dict[str, Any]:
    """Return a change as data."""
    tree = {name: getattr(change, name) for name in Change.__slots__}
    return _without_none(tree | {"edit": change.edit and change.edit._asdict()})


def _session_first(memo: Memo) -> Mapping[str, object]:
    """Return a memo with any session as its first key, so that it is written with SESSION_START."""
    if "session" in memo:
        return {"session": memo["session"], **memo}
    return memo


def parse_entry(data: bytes) -> Record | None:
    """Return an entry's TOML data, or None if it is torn or is not TOML."""
    with suppress(*MALFORMED):
        (record,) = tomli.loads(data.decode())["entry"]
        if record["end"] == record["id"] == id_of(data):
            return dict(record)
    return None


def build_entry(record: Record, number: int, format: int, number_of: Callable[[Any], int]) -> Entry | None:
    """Return the entry in a record, or None if a value has the wrong shape.

    `number_of` gives the number of each entry that it names, or 0 for one that is not in the log.
    """
    try:
        known: Record = {
            **_repointed(record, number_of),
            "id": number,
            "format": format,
            "aside": None,
            "echoed": [],
        }
        entry: Entry = _entry_builder()(record | known)
        return entry
    except MALFORMED:
        return None


def _repointed(record: Record, point: Callable[[Any], Any]) -> Record:
    """Return the keys that name other entries, with each named as `point` names it."""
    changed: Record = {}
    for key in ("strikes", "restores"):
        if key in record:
            changed[key] = [target for target in map(point, record[key]) if target]
    link = record.get("link")
    if link:
        changed["link"] = {**link, "target": point(link["target"])}
    fight = record.get("memo", {}).get("fight")
    if isinstance(fight, Mapping) and "back" in fight:
        changed["memo"] = {**record["memo"], "fight": {**fight, "back": point(fight["back"])}}
    return changed


@cache
def _change_builder() -> Builder:
    # A block of the file, and the pieces of a text, keep their line breaks.
    splice = record_builder(Splice, {"old": str, "new": str})
    edit = record_builder(TextEdit, {"splices": lambda trees: tuple(map(splice, trees))})
    return record_builder(Change, {"source": str, "edit": edit})


def changes_from(trees: Iterable[Tree]) -> tuple[Change, ...]:
    """Build changes from their data."""
    changes = tuple(map(_change_builder(), trees))
    if not all(change.path for change in changes):
        raise ValueError("a change has no path")
    return changes


@cache
def _entry_builder() -> Builder:
    return record_builder(
        Entry, {"lines": lambda trees: tuple(map(_line, trees)), "changes": changes_from, "memo": _memo}
    )


def _memo(tree: Tree) -> dict[str, Any]:
    """Check what is read from a memo on opening, or shown."""
    memo = {**tree, **{key: builder(str)(tree[key]) for key in ("digest", "offer") if key in tree}}
    if "session" in memo:
        number, title = memo["session"]["number"], memo["session"].get("title", "")
        memo["session"] = {"number": builder(int)(number), "title": builder(str)(title)}
    return memo


def _line_tree(line: Line) -> dict[str, Any]:
    """Return a line as data: its whole text, to be read and searched, and each span's length and style."""
    styles = " ".join(f"{len(span.text)}{span.style}" for span in line.spans)
    return _without_none(
        {"text": text_of(line.spans), "styles": styles, "only": line.only or None, "but": line.but or None}
    )


def _line(tree: Tree) -> Line:
    """Build a line from its data. If the styles do not fit the text, it is left plain."""
    text = builder(str)(tree["text"])
    spans = []
    at = 0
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


def _without_none(tree: Tree) -> dict[str, Any]:
    """Return a table without the values that are None."""
    return {key: value for key, value in tree.items() if value is not None}
