"""Writes the log as text, Markdown, CSV or JSON. In each, people's words stay words."""

import io
from collections.abc import Iterable, Iterator
from pathlib import Path

from engine.base.errors import Refusal, cause
from engine.base.text import to_json
from engine.log.entry_view import EntryView
from engine.log.filters import Query
from engine.log.markdown_log import SessionText, joined, session_texts
from engine.log.replies import Progress
from engine.log.summaries import MARKDOWN
from engine.model.links import as_labels
from engine.model.seats import GM
from engine.storage import disk
from engine.storage.history.history import History, LogPage

_FORMULA_SIGNS = tuple("=+-@＝＋－＠")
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


class Export:
    """The entries that a query finds, a piece at a time, so that their number costs no memory.

    `written` counts them as they go.
    """

    def __init__(self, history: History, query: Query, progress: Progress) -> None:
        self._history, self._query, self._progress = history, query, progress
        self.written = 0

    def pieces(self, format: str, title: str) -> Iterator[str]:
        """Return the text of the export, a piece at a time."""
        if format == "md" and self._query.is_everything and self._query.seat.is_gm:
            return joined(title, self._indexed_markdown())
        if format == "text" and not self._query.seat.is_gm:
            return map(as_labels, _text(self._entries()))
        return export(format, title, self._entries())

    def _entries(self) -> Iterator[EntryView]:
        for page in self._pages():
            for entry in self._query.matching(page):
                self.written += 1
                yield entry

    def _indexed_markdown(self) -> Iterator[SessionText]:
        """Yield the game master's Markdown as the index keeps it, which spares reading the entries."""
        for page in self._pages():
            entry_count, kept = MARKDOWN.of(page, GM)
            self.written += entry_count
            yield from map(SessionText._make, kept)

    def _pages(self) -> Iterator[LogPage]:
        pages = list(self._query.searched(self._history))
        for done, page in enumerate(pages):
            self._progress(done / len(pages))
            yield page


def export(format: str, title: str, entries: Iterable[EntryView]) -> Iterator[str]:
    """Return some entries in one of `format_names.LOG_FORMATS`, a piece at a time."""
    if format == "md":
        return joined(title, (text for entry in entries for text in session_texts([entry])))
    if format == "json":
        return (to_json(entry.to_json()) + "\n" for entry in entries)
    if format == "csv":
        return _csv(entries)
    return _text(entries)


def export_file(
    path: Path, format: str, title: str, history: History, query: Query, progress: Progress
) -> int:
    """Write a new file, and return how many entries are in it."""
    log = Export(history, query, progress)
    # Without a byte-order mark, Excel garbles the accents in a CSV file.
    encoding = "utf-8-sig" if format == "csv" else "utf-8"
    try:
        disk.check_new(path)
        with path.open("x", encoding=encoding, newline="") as file:
            try:
                file.writelines(log.pieces(format, title))
                file.flush()
            except BaseException:
                path.unlink()
                raise
    except (OSError, ValueError) as error:
        raise Refusal(f"{path} cannot be written: {cause(error)}.") from None
    return log.written


def _text(entries: Iterable[EntryView]) -> Iterator[str]:
    for entry in entries:
        stamp = f"{entry.id:>4}  {entry.time:%Y-%m-%d %H:%M}  "
        yield stamp + entry.text.replace("\n", "\n" + " " * len(stamp)) + "\n"


def _csv(entries: Iterable[EntryView]) -> Iterator[str]:
    yield _row(_COLUMNS)
    for entry in entries:
        cells = entry.to_json() | {"dice": " ".join(map(str, entry.dice)), "tags": " ".join(entry.tags)}
        yield _row(_inert(cells[column]) for column in _COLUMNS)


def _row(cells: Iterable[object]) -> str:
    import csv

    row = io.StringIO()
    csv.writer(row, quoting=csv.QUOTE_NONNUMERIC).writerow(cells)
    return row.getvalue()


def _inert(cell: object) -> object:
    """Return a cell that a spreadsheet will not run. One that begins like a formula gets an apostrophe."""
    if isinstance(cell, bool):
        return str(cell).lower()
    if isinstance(cell, str) and cell.lstrip().startswith(_FORMULA_SIGNS):
        return f"'{cell}"
    return cell
