"""The history: runs of entries, written here or arriving from elsewhere, and read only as far as is needed."""

import time
import zlib
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import chain, takewhile
from pathlib import Path
from typing import Any

from engine.base.errors import Refusal
from engine.base.text import count, listing
from engine.model.entries import Entry
from engine.storage import disk
from engine.storage.history import format1, history_format
from engine.storage.history.cache import Cache
from engine.storage.history.entry_reader import EntryReader, HistoryDamage, Saved
from engine.storage.history.folder_scan import FolderScan, has_settled
from engine.storage.history.gaps import Gap
from engine.storage.history.history_format import Mark
from engine.storage.history.index import Index
from engine.storage.history.moved_numbers import MovedNumbers
from engine.storage.history.queries import PLAY, WITH_CHANGES, EntryCondition, by_seat, terms_of, with_memo
from engine.storage.history.runs import Run
from engine.storage.history.timeline import Timeline
from engine.storage.history.writer import Writer
from engine.storage.typed_data import MALFORMED

_CHECKED_ON_OPENING = 10
# A folder of more files than this is looked through at most once a second.
_MANY_FILES = 64


class LogPage:
    """One run's part of a stretch of the log: a few milliseconds' worth of searching.

    It stays good when other entries arrive. What is derived from the whole run can be kept in the index.
    """

    def __init__(self, reader: EntryReader, index: Index, cache: Cache, run: Run, numbers: range) -> None:
        self._reader, self.index, self._cache = reader, index, cache
        self.run, self.numbers = run, numbers

    @property
    def whole(self) -> range:
        """Return the numbers of all the run's entries."""
        return self._reader.timeline.numbers(self.run)

    @property
    def added_to(self) -> Container[int]:
        """Return the entries that may show words which their own records lack."""
        if self._reader.timeline.shifts[self.run.key]:
            return self.whole
        return {number for number in self.index.revised(self.whole) if self.index.remarks_on(number)}

    def numbered(self, numbers: Sequence[int]) -> Iterator[Entry]:
        """Yield these entries of the run, in the order given."""
        return self._reader.numbered(self.run, numbers)

    def holding(
        self, is_likely: Callable[[bytes], object], also: Container[int] = (), skip: Container[int] = ()
    ) -> Iterator[Entry]:
        """Yield the entries whose bytes are likely to match, or that are among `also`, but none in `skip`."""
        return self._reader.holding(self.run, self.numbers, is_likely, also, skip)

    def recall(self, kind: str) -> Any:
        """Return what `derive` kept, or None if the run or what later entries did to it has changed since."""
        return self._cache.get(self.run.key, kind, self._version)

    def may_meet(self, conditions: Iterable[EntryCondition]) -> bool:
        """Say whether the run may have an entry that meets the conditions. False if the index rules it out."""
        terms = self._cache.get(self.run.key, "terms", self._own_version)
        return terms is None or all(not condition.terms.isdisjoint(terms) for condition in conditions)

    def derive(self, work: Callable[[Sequence[Entry]], Mapping[str, Any]]) -> Mapping[str, Any]:
        """Read the whole run, and keep each kind of thing that `work` makes of its entries."""
        version, is_lasting = self._version, has_settled(self.run.version)
        entries = list(self.numbered(self.whole))
        derived = work(entries)
        del self._version
        if entries and is_lasting and version == self._version:
            terms = {term for entry in entries for term in terms_of(entry)}
            self._cache.put(self.run.key, "terms", self._own_version, list(terms))
            for kind, value in derived.items():
                self._cache.put(self.run.key, kind, version, value)
        return derived

    @property
    def _own_version(self) -> str:
        """Return a text that changes whenever the run, or what lies before it, does."""
        return f"{self.run.version} {self._reader.timeline.lineage(self.run)}"

    @cached_property
    def _version(self) -> str:
        """Return a text that also changes when a later entry strikes out or remarks on one of the run's."""
        index = self.index
        revisions = []
        for number in index.revised(self.whole):
            remarks = [(by, kind, text, *readers) for by, kind, text, readers in index.remarks_on(number)]
            revisions.append((number, index.is_struck(number), remarks))
        return f"{self._own_version} {zlib.crc32(ascii(revisions).encode())}"


class History:
    """Reads and appends to the log. Unless `writable`, nothing is ever written in the folder.

    `generation` goes up whenever entries arrive or leave. Numbers may then have moved. The runs whose keys
    are `waiting` are in the log, but do not count towards the state until the entries before them arrive.
    """

    reader: EntryReader
    index: Index

    def __init__(self, folder: Path, writable: bool, watched: bool = False) -> None:
        self.folder = folder
        self.writable = writable
        self.notices: list[str] = []
        self.damage = HistoryDamage()
        self.generation = 0
        self.waiting: frozenset[str] = frozenset()
        self.cache = Cache(folder)
        self.gap = Gap(folder)
        self._scan = FolderScan(folder, self.cache)
        self._writer = Writer(folder)
        self._moved = MovedNumbers(folder)
        self._scan.has_changed(trusting_the_old=watched)
        self._looked = time.monotonic()
        try:
            self._use(Timeline(self._scan.runs()))
        except Refusal:
            self.cache.close()
            raise
        self._check_the_end()

    @property
    def timeline(self) -> Timeline:
        return self.reader.timeline

    @property
    def counted(self) -> Timeline:
        """Return the timeline of the runs that are not `waiting`. Its numbers are not the log's."""
        if not self.waiting:
            return self.timeline
        return Timeline(run for key, run in self.timeline.by_key.items() if key not in self.waiting)

    def hold_back(self, keys: frozenset[str]) -> None:
        """Let just these runs wait. What is written from now on follows all the others."""
        if keys != self.waiting:
            self.waiting = keys
            self._writer.finish()

    def saved_as(self, digest: str) -> Saved | None:
        """Return the latest mark with this digest, in a run that counts."""
        return self.reader.saved_as(digest, skip=self.waiting)

    def look(self, at_once: bool = False) -> bool:
        """Take in whatever has arrived in the folder, and say whether it changes any entry or mark."""
        if not at_once and len(self._scan.versions) > _MANY_FILES and time.monotonic() - self._looked < 1:
            return False
        self._looked = time.monotonic()
        if not self._scan.has_changed():
            return False
        if self.writable:
            self._writer.restore()
            self._scan.has_changed()
        old, new = self.timeline, Timeline(self._scan.runs())
        if old.everything != new.everything or old.last != new.last:
            self.generation += 1
            self._writer.finish()
        gone = sum(len(numbers) for _, numbers in old.outside(new.everything))
        if gone:
            self.notices.append(
                f"Something has taken {count(gone, 'entry', 'entries')} out of {self.folder.name}."
            )
        self._use(new)
        return old.everything != new.everything or old.marks != new.marks

    def append(self, entry: Entry, digest: str = "") -> None:
        """Write an entry, and return once it is on disk. After an OSError, it is not there.

        `digest` is that of the campaign file which is about to be saved.
        """
        try:
            data = history_format.write_entry(entry, self.reader.identity, digest)
        except MALFORMED:
            data = b""
        record = history_format.parse_entry(data)
        if not record or not history_format.build_entry(record, entry.id, entry.format, lambda identity: 0):
            raise Refusal("Not done, because its result has a value that the history cannot hold.")
        if "digest" in entry.memo:
            # The edit may prove to be another copy's save. In a run of its own, it moves none of that copy's numbers.
            self._writer.finish()
        self._write(entry, data)
        self.index.add(entry)

    def mark(self, digest: str) -> None:
        """Note that the campaign file is up to date. If this is lost, the same changes are made again."""
        mark = Mark(self.index.last, digest)
        self._write(mark, history_format.write_mark(mark))

    def get(self, number: int) -> Entry | None:
        """Return the entry with this number, or None if it is missing or damaged."""
        found = self.timeline.locate(number)
        if not found:
            return None
        run, _ = found
        return next(self.reader.numbered(run, [number]), None)

    def entries(
        self, *conditions: EntryCondition, backwards: bool = False, after: int = 0
    ) -> Iterator[Entry]:
        """Yield the entries that meet every condition."""
        return self._meeting(conditions, self.pages(backwards, after), ())

    def changes_in(self, run: Run, after: int) -> Iterator[Entry]:
        """Yield a run's entries that have changes or echoed some, from after the written number `after`."""
        numbers = self.timeline.numbers(run)[max(0, after - run.first + 1) :]
        entries = self.reader.holding(run, numbers, WITH_CHANGES.is_likely)
        return (entry for entry in entries if entry.changes or entry.echoed)

    def standing(self, *conditions: EntryCondition, after: int = 0) -> Iterator[Entry]:
        """Yield the entries that meet every condition and are not struck out, latest first."""
        return self._meeting(conditions, self.pages(True, after), self.index.struck)

    def pages(self, backwards: bool = False, after: int = 0, before: int | None = None) -> Iterator[LogPage]:
        """Yield the log between two numbers as it is now, whatever is written or arrives meanwhile."""
        reader, index = self.reader, self.index
        stop = reader.timeline.last + 1 if before is None else before
        step = -1 if backwards else 1
        runs = reader.timeline.between(after, stop)

        def page(run: Run) -> LogPage:
            whole = reader.timeline.numbers(run)
            numbers = range(max(whole.start, after + 1), min(whole.stop, stop))
            return LogPage(reader, index, self.cache, run, numbers[::step])

        return map(page, runs[::step])

    def is_session_played(self) -> bool:
        """Say whether anything has been played since the present session began."""
        return any(self.entries(PLAY, backwards=True, after=self.index.session.start))

    def undone_by(self, reader: str) -> list[int]:
        """Return what a reader has undone since their last other command, and could redo, earliest first."""
        own = self.entries(by_seat(reader), backwards=True)
        undone: list[int] = []
        for entry in reversed(list(takewhile(lambda entry: not entry.undoable, own))):
            undone = [number for number in undone if number not in entry.restores]
            if entry.verb == "undo":
                undone += entry.strikes
        return [number for number in undone if number in self.index.struck]

    def has_moved(self, number: int, reader: str, as_latest: bool = False) -> bool:
        """Say, once to each reader, that a number, or "the latest", has named another entry than it does now."""
        return self._moved.is_news(self.timeline, number, reader, as_latest)

    def knew(self, later: int, earlier: int) -> bool:
        """Say whether the copy on which one entry was played had another."""
        if self.timeline.is_straight or not self.timeline.locate(later):
            return later >= earlier
        return self.timeline.is_within(earlier, self.timeline.known_to(later))

    def is_from_elsewhere(self, number: int) -> bool:
        """Say whether an entry may be another copy's, in a history that this copy has written in too."""
        found = self.timeline.locate(number)
        if not found:
            return False
        run, _ = found
        if not run.copy:
            return bool(self.timeline.alongside(run))
        return not self.is_own(run) and any(map(self.is_own, self.timeline.runs))

    def is_own(self, run: Run) -> bool:
        """Say whether a run is known to have been written on this copy."""
        return run.copy == self._writer.copy

    def warns_of(self, number: int, reader: str) -> bool:
        """Say, once to each reader for each run, that an entry is another copy's, if both have played at once."""
        timeline, found = self.timeline, self.timeline.locate(number)
        if not found or timeline.is_straight or not self.is_from_elsewhere(number):
            return False
        run, id = found
        parted = [other for other in timeline.runs if timeline.parents_of(other).get(run.key, id) < id]
        runs = (*timeline.alongside(run), *parted)
        others = (self.reader.numbered(other, timeline.numbers(other)) for other in runs)
        is_fork = any(not entry.echoed for entry in chain.from_iterable(others))
        if not is_fork and not any(self.entries(with_memo("merge"), backwards=True)):
            return False
        return self._moved.is_first_reach(run, reader)

    def waiting_report(self) -> Iterator[str]:
        """Yield a notice of the entries that are `waiting`, if there are any."""
        entries = sum(run.length for key, run in self.timeline.by_key.items() if key in self.waiting)
        if entries:
            yield (
                f"A file of {self.folder.name} has not arrived, so {count(entries, 'entry', 'entries')} after it "
                "cannot count yet. If it is lost for good, type: merge"
            )

    def damage_report(self) -> str:
        names = ", ".join(sorted({name for name, _ in self.damage.records})[:5])
        damaged = count(len(self.damage.records), "damaged record")
        return f"{damaged} in {self.folder.name} ({names}): passed over, and left as found."

    def find_faults(self) -> Iterator[str]:
        """Read everything, and say what is wrong and how it came about."""
        timeline = self.timeline
        for run in timeline.by_key.values():
            self.reader.check(run)
        if self.damage.records:
            yield self.damage_report()
        yield from self._scan.causes.values()
        for run in timeline.runs:
            if run.format == 1 and timeline.shifts[run.key] and timeline.forked_from(run) is not None:
                yield (
                    f"Numbers from {run.first} on were given twice, as two copies both played. Those in "
                    f"{run.name} are in the log from {timeline.numbers(run).start} on."
                )
            if run.format == 1 and format1.is_mixed(self.reader.data(run)):
                yield (
                    f"{run.name} has two copies' entries mixed line by line, as when a git conflict's markers are "
                    "deleted. Merge it again and leave the markers in, and both sides will be read."
                )
            if timeline.lacks_parents(run):
                yield f"Entries from before {run.name} are missing. A file has not arrived, or was deleted."
        if self.damage.links:
            links = sorted(self.damage.links)
            yield (
                f"Entry {listing(links, 'and')} would undo, reveal or remark on an entry that is missing or "
                "was overwritten, and so does not."
            )

    def close(self) -> None:
        self.writable = False
        self._writer.finish()
        self.cache.close()

    def _use(self, timeline: Timeline) -> None:
        """Read from this timeline from now on."""
        self.reader = EntryReader(self.folder, timeline, self.damage)
        self.index = Index(self.reader, self.cache)
        self._moved.note(timeline)

    def _write(self, record: Entry | Mark, data: bytes) -> None:
        if not self._writer.can_take(record):
            self._writer.begin(self.index.last + 1, self.counted.heads)
        run = self._writer.write(record, data)
        self._scan.note_written(run)
        self.reader = EntryReader(self.folder, self.timeline.with_written(run), self.damage)

    def _meeting(
        self, conditions: Sequence[EntryCondition], pages: Iterable[LogPage], skip: Container[int]
    ) -> Iterator[Entry]:
        """Yield the entries of these pages that meet every condition, but none in `skip`."""

        def is_likely(data: bytes) -> bool:
            return all(condition.is_likely(data) for condition in conditions)

        for page in pages:
            if not page.may_meet(conditions):
                continue
            for entry in page.holding(is_likely, skip=skip):
                if all(not condition.terms.isdisjoint(terms_of(entry)) for condition in conditions):
                    yield entry

    def _check_the_end(self) -> None:
        """Tell of damage where the last play ended, which is where a crash leaves it."""
        runs = list(self.timeline.by_key.values())
        ends = (*runs[-1:], *self.timeline.runs[-1:], *(run for run in runs if run.estimated_lost_entries))
        for run in {run.key: run for run in ends}.values():
            self.reader.check(run, _CHECKED_ON_OPENING)
        if self.damage.records:
            self.notices.append(self.damage_report())
        if not self.writable:
            return
        for run in runs[-2:]:
            if run.is_torn:
                self._set_aside(run)

    def _set_aside(self, run: Run) -> None:
        """Copy out an entry that was cut short. Its file stays as it is, since the rest may be on its way."""
        torn = b"".join(history_format.split_records(self.reader.data(run))[-1:])
        aside = self.folder / f"torn-{run.last + 1}-{zlib.crc32(torn):08x}.txt"
        is_entry = torn.startswith(b"[[e") or torn in (b"[", b"[[")  # A mark or a header is no loss.
        if is_entry and run.last >= self.timeline.last and not aside.exists():
            with suppress(OSError):
                disk.replace_file(aside, torn)
            self.notices.append(
                f"The last entry was cut short while being written, or has not all arrived. It is set aside in {aside}."
            )
