"""Writes the log as text, Markdown, CSV or JSON. In each, people's words stay words."""

import csv
import io
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from engine.base.errors import Refusal, cause
from engine.base.text import to_json
from engine.log.entry_view import EntryView
from engine.log.filters import Query
from engine.log.markdown_text import escaped, marked
from engine.log.replies import Progress
from engine.storage import disk
from engine.storage.history import History

FORMATS = ("text", "md", "csv", "json")
_COLUMNS = (
    "id",
    "time",
    "session",
    "rules",
    "who",
    "command",
    "dice",
    "total",
    "outcome",
    "note",
    "tags",
    "typed",
    "secret",
    "undone",
    "text",
)


def with_progress(pages: Sequence[Iterator[EntryView]], progress: Progress) -> Iterator[EntryView]:
    for done, page in enumerate(pages):
        progress(done / len(pages))
        yield from page


def export(format: str, title: str, entries: Iterable[EntryView]) -> Iterator[str]:
    """Yield the log a piece at a time, so that its length costs no memory."""
    writers: dict[str, Callable[[Iterable[EntryView]], Iterator[str]]] = {
        "text": _text,
        "md": lambda entries: _markdown(title, entries),
        "csv": _csv,
        "json": lambda entries: (to_json(entry.to_json()) + "\n" for entry in entries),
    }
    return writers[format](entries)


def export_file(
    path: Path, format: str, title: str, history: History, query: Query, progress: Progress
) -> int:
    """Write a new file, and return how many entries are in it."""
    written = 0

    def counted() -> Iterator[EntryView]:
        nonlocal written
        for entry in with_progress(query.pages(history), progress):
            written += 1
            yield entry

    try:
        disk.check_new(path)
        # Without a byte-order mark, Excel garbles the accents in a CSV file.
        with path.open("x", encoding="utf-8-sig" if format == "csv" else "utf-8", newline="") as file:
            try:
                file.writelines(export(format, title, counted()))
                file.flush()
            except BaseException:
                path.unlink()
                raise
    except (OSError, ValueError) as error:
        raise Refusal(f"{path} cannot be written: {cause(error)}.") from None
    return written


def _text(entries: Iterable[EntryView]) -> Iterator[str]:
    for entry in entries:
        stamp = f"{entry.id:>4}  {entry.time:%Y-%m-%d %H:%M}  "
        yield stamp + entry.text.replace("\n", "\n" + " " * len(stamp)) + "\n"


def _markdown(title: str, entries: Iterable[EntryView]) -> Iterator[str]:
    """A recap leaves out what was undone, and the undoing."""
    yield f"# {escaped(title)}\n"
    session = None
    for entry in entries:
        if (
            entry.undone
            or entry.verb in ("undo", "redo", "tag", "reveal")
            or (entry.verb == "note" and entry.revises)
        ):
            continue
        if entry.verb == "session" or entry.session != session:
            heading = entry.lines[0][0].text if entry.verb == "session" else f"Session {entry.session}"
            yield f"\n## {escaped(heading)}\n\n*{entry.time:%A} {entry.time.day} {entry.time:%B %Y}*\n\n"
            session = entry.session
        stamp = f"- {entry.time:%H:%M} "
        for line in entry.lines[entry.verb == "session" :]:
            if line[0].style == "rule":
                yield f"\n### {escaped(line[0].text)}\n\n"
                stamp = f"- {entry.time:%H:%M} "
            else:
                yield f"{stamp}{marked(line)}\n"
                stamp = "  - "


def _csv(entries: Iterable[EntryView]) -> Iterator[str]:
    yield _row(_COLUMNS)
    for entry in entries:
        cells = entry.to_json() | {"dice": " ".join(map(str, entry.dice)), "tags": " ".join(entry.tags)}
        yield _row(_inert(cells[column]) for column in _COLUMNS)


def _row(cells: Iterable[object]) -> str:
    row = io.StringIO()
    csv.writer(row, quoting=csv.QUOTE_NONNUMERIC).writerow(cells)
    return row.getvalue()


def _inert(cell: object) -> object:
    """A spreadsheet runs a cell that begins like a formula, unless an apostrophe comes first."""
    if isinstance(cell, bool):
        return str(cell).lower()
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(tuple("=+-@＝＋－＠")) else cell
