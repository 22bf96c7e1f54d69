"""What is known of a vault's notes without reading them again. It is a cache, and may be deleted at any time."""

import hashlib
import os
import re
import sqlite3
import threading
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, TypeVar

from engine.base.folders import cache_folder

T = TypeVar("T")

_VERSION = 2
# The words are apart from the rest, so that listing the notes does not page through them.
_TABLES = """
CREATE TABLE IF NOT EXISTS notes (path TEXT PRIMARY KEY, stamp TEXT, kind TEXT, aliases TEXT, links TEXT);
CREATE TABLE IF NOT EXISTS words (path TEXT PRIMARY KEY, words TEXT);
"""


class Note(NamedTuple):
    """What the index keeps of a note. `path` is from the vault's top.

    `stamp` changes whenever the file does. `links` has the folded name that each of its links points to, with
    a line break on both sides.
    """

    path: str
    stamp: str
    kind: str = ""
    aliases: tuple[str, ...] = ()
    links: str = ""


class LostIndex(Exception):
    """The file could not be used. The index is now empty, and in memory."""


class NoteIndex:
    """One vault's notes and their words, in an SQLite file of the cache folder. Any thread may use it."""

    def __init__(self, vault: Path) -> None:
        name = hashlib.sha256(bytes(vault)).hexdigest()[:16]
        self._path = cache_folder() / f"vault-{_VERSION}-{name}.sqlite"
        self._lock = threading.Lock()
        try:
            self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            os.close(os.open(self._path, os.O_CREAT | os.O_RDWR, 0o600))
            self._database = _connect(self._path)
        except (OSError, sqlite3.Error) as error:
            self._give_up(error)

    def __del__(self) -> None:
        self._database.close()

    def notes(self) -> dict[str, Note]:
        rows = self._using(lambda database: database.execute("SELECT * FROM notes").fetchall())
        return {
            path: Note(path, stamp, kind, tuple(aliases.splitlines()), links)
            for path, stamp, kind, aliases, links in rows
        }

    def put(self, notes: Sequence[tuple[Note, str]]) -> None:
        """Keep some notes, each with its text in the form that is searched."""

        def write(database: sqlite3.Connection) -> None:
            for note, words in notes:
                row = (note.path, note.stamp, note.kind, "\n".join(note.aliases), note.links)
                database.execute("REPLACE INTO notes VALUES (?, ?, ?, ?, ?)", row)
                database.execute("REPLACE INTO words VALUES (?, ?)", (note.path, words.replace("\0", " ")))

        self._using(write)

    def forget(self, paths: Iterable[str]) -> None:
        rows = [(path,) for path in paths]

        def delete(database: sqlite3.Connection) -> None:
            database.executemany("DELETE FROM notes WHERE path = ?", rows)
            database.executemany("DELETE FROM words WHERE path = ?", rows)

        self._using(delete)

    def holding(self, words: Collection[str], most: int) -> list[str]:
        """Return the paths of some notes that have every word."""
        tests = " AND ".join(["words GLOB ?"] * len(words))  # It is quicker than instr.
        patterns = ["*" + re.sub(r"[*?[]", r"[\g<0>]", word) + "*" for word in words]
        query, values = f"SELECT path FROM words WHERE {tests} LIMIT ?", [*patterns, most]
        return [path for (path,) in self._using(lambda database: database.execute(query, values).fetchall())]

    def _using(self, work: Callable[[sqlite3.Connection], T]) -> T:
        """Do some work as one transaction, or raise LostIndex."""
        with self._lock:
            try:
                with self._database:
                    return work(self._database)
            except sqlite3.Error as error:
                self._database.close()
                self._give_up(error)
                raise LostIndex from error

    def _give_up(self, error: Exception) -> None:
        """Carry on with an empty index in memory."""
        if type(error) is sqlite3.DatabaseError:  # It is damaged, and the next process can start a new one.
            with suppress(OSError):
                self._path.unlink()
        self._database = _connect(":memory:")


def _connect(path: Path | str) -> sqlite3.Connection:
    database = sqlite3.connect(path, timeout=2, check_same_thread=False)
    try:
        database.executescript(f"PRAGMA synchronous = OFF; {_TABLES}")
    except sqlite3.Error:
        database.close()
        raise
    return database
