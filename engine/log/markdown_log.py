"""The log as Markdown. What was undone is left out, and so is the undoing."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from engine.log.entry_view import EntryView
from engine.log.markdown_text import escaped, marked


class SessionText(NamedTuple):
    """Entries of one session in a row. They need the `heading` unless they go on from others of that session."""

    session: int
    heading: str
    text: str


def session_texts(entries: Iterable[EntryView]) -> list[SessionText]:
    """Write entries as Markdown, with a text for each session."""
    found = []
    for session, group in groupby(filter(_is_told, entries), lambda entry: entry.session):
        told = list(group)
        heading = ""
        if told[0].verb != "session":  # Such an entry is its own heading.
            heading = _heading(f"Session {session}", told[0])
        text = "".join(piece for entry in told for piece in _pieces(entry))
        found.append(SessionText(session, heading, text))
    return found


def joined(title: str, parts: Iterable[SessionText]) -> Iterator[str]:
    """Yield a whole document, in which each session has one heading."""
    yield f"# {escaped(title)}\n"
    session = None
    for part in parts:
        if part.session != session:
            yield part.heading
        yield part.text
        session = part.session


def _is_told(entry: EntryView) -> bool:
    """Say whether an entry is written out. A note on an entry, or a reveal of one, shows in that entry."""
    is_remark = entry.verb in ("note", "reveal") and entry.revises
    return not (entry.undone or is_remark or entry.verb in ("undo", "redo", "tag"))


def _heading(title: str, entry: EntryView) -> str:
    return f"\n## {escaped(title)}\n\n*{escaped(entry.dateline)}*\n\n"


def _pieces(entry: EntryView) -> Iterator[str]:
    """Yield an entry's Markdown: a bullet with its time, and its other lines beneath."""
    lines = entry.lines
    if entry.verb == "session":
        yield _heading(lines[0][0].text, entry)
        lines = lines[1:]
    stamp = bullet = f"- {entry.time:%H:%M} "
    for line in lines:
        if line[0].style == "rule":
            yield f"\n### {escaped(line[0].text)}\n\n"
            bullet = stamp
        else:
            yield f"{bullet}{marked(line)}\n"
            bullet = "  - "
