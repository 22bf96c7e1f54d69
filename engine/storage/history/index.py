"""What later entries did to earlier ones, and where sessions begin.

Only what comes after an entry can bear on it. So runs are taken in from the end backwards, as far as the oldest
entry that has been asked about, and showing the end of a long log costs no more than that of a short one.
"""

import threading
from collections.abc import Iterator, Sequence
from itertools import islice
from operator import attrgetter
from typing import NamedTuple

from engine.base.text import clean
from engine.model.entries import Entry
from engine.storage.history.cache import Cache
from engine.storage.history.entry_reader import EntryReader
from engine.storage.history.folder_scan import has_settled
from engine.storage.history.runs import Run

_LINK_NEEDLES = (b"\nstrikes = ", b"\nrestores = ", b"\nlink = ")
_SESSIONS_IN_A_FORK = 30


class Remark(NamedTuple):
    """A tag, note or reveal, made by the entry `by`."""

    by: int
    kind: str
    text: str
    readers: Sequence[str]


class Session(NamedTuple):
    """A session, and the entry at its `start`."""

    start: int
    number: int
    title: str


class _Revision(NamedTuple):
    """What one entry does to others, as the cache keeps it. `remark` is on the entry `target`."""

    strikes: Sequence[int]
    restores: Sequence[int]
    target: int
    remark: Remark | None


class _Struck:
    """The entries that are struck out."""

    def __init__(self, index: "Index") -> None:
        self._index = index

    def __contains__(self, number: object) -> bool:
        return isinstance(number, int) and self._index.is_struck(number)


class Index:
    """Says what is struck out or remarked on, and where sessions begin.

    It stands for one order of the log. Entries that arrive from elsewhere call for a new one.
    """

    def __init__(self, reader: EntryReader, cache: Cache) -> None:
        self._reader, self._cache, self._timeline = reader, cache, reader.timeline
        self.last = self._timeline.last
        self.struck = _Struck(self)
        self._runs = list(self._timeline.runs)
        self._lock = threading.RLock()
        self._unread = list(self._runs)
        self._known_from = self.last + 1
        self._is_struck: dict[int, bool] = {}
        self._remarks: dict[int, list[Remark]] = {}
        self._sessions: list[Session] = []  # Latest first.
        self._unread_for_sessions = [run for run in self._runs if run.sessions]
        self._ever_struck = {id for run in self._runs for id in run.struck}

    @property
    def session(self) -> Session:
        """Return the present session."""
        candidates = 1
        if self._timeline.moved:
            # After a fork, the copy that is last in the log may have played fewer evenings than the other.
            candidates = _SESSIONS_IN_A_FORK
        latest = islice(self._standing_sessions(), candidates)
        return max(latest, key=attrgetter("number"), default=Session(0, 1, ""))

    @property
    def session_starts(self) -> list[int]:
        """Return the entry that began each session after the first."""
        starts = {
            session.number: session.start for session in self._standing_sessions() if session.number > 1
        }
        return sorted(starts.values())

    def is_struck(self, number: int) -> bool:
        self._read_back_to(number)
        return self._is_struck.get(number, False)

    def links_to(self, number: int, kind: str) -> list[Remark]:
        """Return the standing remarks of one kind on an entry."""
        return [remark for remark in self.remarks_on(number) if remark.kind == kind]

    def remarks_on(self, number: int) -> list[Remark]:
        """Return the tags, notes and reveals of an entry that are not struck out, earliest first."""
        self._read_back_to(number)
        return [remark for remark in self._remarks.get(number, ()) if not self._is_struck.get(remark.by)]

    def revised(self, numbers: range) -> list[int]:
        """Return those of these entries that a later one has struck out or remarked on."""
        self._read_back_to(numbers.start)
        with self._lock:
            found = {*filter(self._is_struck.get, numbers), *filter(self._remarks.get, numbers)}
        return sorted(found)

    def add(self, entry: Entry) -> None:
        """Take in an entry that we have just written."""
        with self._lock:
            self.last = entry.id
            revision = _revision_of(entry)
            self._is_struck |= dict.fromkeys(revision.strikes, True) | dict.fromkeys(revision.restores, False)
            if revision.remark:
                self._remarks.setdefault(revision.target, []).append(revision.remark)
            if "session" in entry.memo:
                self._sessions.insert(0, _session_of(entry))

    def _read_back_to(self, number: int) -> None:
        """Take in the runs from the end of the log back to the one that has this entry."""
        while number < self._known_from:
            with self._lock:
                if not self._unread:
                    self._known_from = number
                    return
                run = self._unread[-1]
                for revision in reversed(self._revisions_in(run)):
                    for struck in revision.restores:
                        self._is_struck.setdefault(struck, False)
                    for struck in revision.strikes:
                        self._is_struck.setdefault(struck, True)
                    if revision.remark:
                        self._remarks.setdefault(revision.target, []).insert(0, revision.remark)
                self._known_from = self._timeline.numbers(self._unread.pop()).start

    def _revisions_in(self, run: Run) -> list[_Revision]:
        """Return what each of a run's entries does to others, from the cache if it is there."""
        version = f"{run.version} {self._timeline.lineage(run)}"
        kept = self._cache.get(run.key, "revisions", version)
        if kept is not None:
            return [
                _Revision(strikes, restores, target, Remark(*remark) if remark else None)
                for strikes, restores, target, remark in kept
            ]
        is_lasting = has_settled(run.version)
        entries = self._reader.holding(
            run, self._timeline.numbers(run), lambda data: any(needle in data for needle in _LINK_NEEDLES)
        )
        revisions = [_revision_of(entry) for entry in entries]
        if is_lasting:
            self._cache.put(run.key, "revisions", version, revisions)
        return revisions

    def _standing_sessions(self) -> Iterator[Session]:
        """Yield the entries that begin or title a session and are not struck out, latest first."""
        done = 0
        while done < len(self._sessions) or self._read_sessions():
            session = self._sessions[done]
            found = self._timeline.locate(session.start)
            # The present session is wanted at every launch, and is seldom struck out, so that is ruled out cheaply.
            is_doubtful = session.start in self._is_struck or (found and found[1] in self._ever_struck)
            if not is_doubtful or not self.is_struck(session.start):
                yield session
            done += 1

    def _read_sessions(self) -> bool:
        """Take in the latest run that has more sessions, and say whether there was one."""
        with self._lock:
            while self._unread_for_sessions:
                run = self._unread_for_sessions.pop()
                shift = self._timeline.shifts[run.key]
                entries = self._reader.numbered(run, [id + shift for id in reversed(run.sessions)])
                found = [_session_of(entry) for entry in entries if "session" in entry.memo]
                if found:
                    self._sessions += found
                    return True
        return False


def _revision_of(entry: Entry) -> _Revision:
    link = entry.link
    if not link:
        return _Revision(entry.strikes, entry.restores, 0, None)
    remark = Remark(entry.id, link.kind, clean(link.text), entry.readers)
    return _Revision(entry.strikes, entry.restores, link.target, remark)


def _session_of(entry: Entry) -> Session:
    session = entry.memo["session"]
    return Session(entry.id, session["number"], clean(session.get("title", "")))
