"""Reads the entries of a timeline. In the files an entry is named by its identity, and from here on by its number."""

import re
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import product
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

from engine.base.lines import Span
from engine.model.entries import Entry, Line
from engine.model.seats import GM
from engine.storage.campaign.own_keys import as_own_keys
from engine.storage.history import format1, history_format
from engine.storage.history.history_format import Record, id_of, parse_entry, record_numbered, split_records
from engine.storage.history.runs import Run, checksum, read_file
from engine.storage.history.timeline import Extent, Timeline, covers
from engine.storage.typed_data import MALFORMED

# Up to this many, finding each record is quicker than splitting the file.
_FOUND_SINGLY = 24
_ENTRIES_KEPT = 50
_ECHO = (Line((Span("The campaign file came ahead of what was played on another copy", "dim"),), only=(GM,)),)


class Saved(NamedTuple):
    """A mark, and the run that it is in."""

    run: Run
    entry: int
    digest: str


class HistoryDamage:
    """What has been passed over so far: `records` as pairs of a file and a place in it, and `links` by entry."""

    def __init__(self) -> None:
        self.records: set[tuple[str, int]] = set()
        self.links: set[int] = set()


class EntryReader:
    """Parses entries on demand, and notes in `damage` whatever it has to pass over."""

    def __init__(self, folder: Path, timeline: Timeline, damage: HistoryDamage) -> None:
        self._folder, self.timeline, self._damage = folder, timeline, damage
        # The end of the log is read several times over at a launch.
        self._last_split: tuple[Run | None, bytes, list[tuple[int, bytes]]] = (None, b"", [])
        self._recent: dict[tuple[str, bytes], Entry] = {}

    def data(self, run: Run) -> bytes:
        """Return a run's bytes, which are empty if its file cannot be read."""
        if run.data is not None:
            return run.data
        try:
            return read_file(self._folder / run.name)
        except OSError:
            if self._folder.is_dir():
                self._damage.records.add((run.name, 0))
            return b""

    def numbered(self, run: Run, numbers: Sequence[int]) -> Iterator[Entry]:
        """Yield these entries of a run, in the order given."""
        if not numbers:
            return
        data = self.data(run)
        shift = self.timeline.shifts[run.key]
        find: Callable[[int], bytes | None] = partial(record_numbered, data)
        if len(numbers) > _FOUND_SINGLY:
            find = dict(self._records(run, data)).get
        for number in numbers:
            record = find(number - shift)
            if not record:
                continue
            entry = self._entry(run, number - shift, record)
            if entry:
                yield entry

    def holding(
        self,
        run: Run,
        numbers: range,
        is_likely: Callable[[bytes], object],
        also: Container[int] = (),
        skip: Container[int] = (),
    ) -> Iterator[Entry]:
        """Yield the entries whose bytes are likely, or that are among `also`, in the order of `numbers`.

        Parsing is the slow part, so the whole file is tried first, and then each record.
        """
        data, shift = self.data(run), self.timeline.shifts[run.key]
        if not also and not is_likely(data):
            return
        records = self._records(run, data)
        if numbers.step < 0:
            records = records[::-1]
        for id, record in records:
            number = id + shift
            is_wanted = number in numbers and (number in also or is_likely(record)) and number not in skip
            if not is_wanted:
                continue
            entry = self._entry(run, id, record)
            if entry:
                yield entry

    def check(self, run: Run, most: int | None = None) -> None:
        """Note the damage in a run, parsing at `most` its last so many entries."""
        records = self._records(run, self.data(run))
        if most:
            records = records[-most:]
        for id, record in records:
            self._entry(run, id, record)

    def identity(self, number: int) -> str:
        """Return the name that the files have for an entry, which never changes. It is empty if there is none."""
        found = self.timeline.locate(number)
        if not found:
            return ""
        run, id = found
        if run.format == 1:
            return f"{checksum(self._record(run, id))}:{id}"
        return f"{run.key}:{id}"

    def saved_as(self, digest: str | None, skip: Container[str] = ()) -> Saved | None:
        """Return the latest mark with this digest, or with None, of any. `skip` has the keys of runs to pass over."""
        runs = (run for key, run in self.timeline.by_key.items() if key not in skip)
        marked = (run for run in runs if run.marked is not None)
        latest: Saved | None = None
        for run in sorted(marked, key=attrgetter("marked", "format", "began"), reverse=True):
            if latest and (run.marked or 0) <= latest.entry:
                break
            mark = history_format.last_mark(self.data(run), digest)
            if mark and (not latest or mark.entry > latest.entry):
                latest = Saved(run, *mark)
        return latest

    def held_at(self, saved: Saved) -> Extent:
        """Return the entries whose changes the campaign file held at a mark."""
        return self.timeline.known_at({saved.run.key: saved.entry})

    def original_of(self, entry: Entry, among: Extent | None = None) -> Extent | None:
        """If a hand edit was really another copy's save, which came ahead of its entries, return what that held.

        With `among`, only a save that held no other entries than those will do.
        """
        found = self.timeline.locate(entry.id)
        if not found or "digest" not in entry.memo or "settles" in entry.memo:
            return None
        run, id = found
        others = self.timeline.alongside(run)
        if not others:
            return None
        known = self.timeline.known_at({run.key: id})
        for digest, other in product([entry.memo["digest"], *self._completions(run, among)], others):
            ids = history_format.entries_with_digest(self.data(other), digest)
            saves = (self.timeline.known_at({other.key: id}) for id in ids)
            held = next((held for held in saves if covers(among or held, held)), None)
            if held and not covers(known, held) and not self._is_later_echo(other, run, digest):
                return held
        return None

    def _record(self, run: Run, id: int) -> bytes:
        """Return the bytes of the entry with this written number, which are empty if it is missing."""
        return record_numbered(self.data(run), id) or b""

    def _records(self, run: Run, data: bytes) -> list[tuple[int, bytes]]:
        """Return each entry's written number and bytes. The file may have grown since the run was outlined."""
        last_run, last_data, records = self._last_split
        if last_run is run and last_data == data:
            return records
        pieces = split_records(data)
        if pieces and history_format.is_torn(pieces[-1]):
            pieces.pop()
        records = []
        for place, piece in enumerate(pieces):
            id = id_of(piece)
            if id and run.first <= id <= run.last:
                records.append((id, piece))
            elif not history_format.is_whole(piece):
                self._damage.records.add((run.name, -place))
        self._last_split = run, data, records
        return records

    def _entry(self, run: Run, id: int, data: bytes) -> Entry | None:
        """Return the entry in a record. The latest few are kept, since they are asked for again and again."""
        entry = self._recent.get((run.key, data)) or self._parsed(run, id, data)
        if entry and entry.id > self.timeline.last - _ENTRIES_KEPT:
            self._recent[run.key, data] = entry
        return entry

    def _parsed(self, run: Run, id: int, data: bytes) -> Entry | None:
        """Return the entry in a record, as it stands in this log, or None if it is damaged."""
        number = id + self.timeline.shifts[run.key]
        entry = None
        record = parse_entry(data)
        if record:
            entry = history_format.build_entry(record, number, run.format, partial(self._number, run, record))
        if not entry:
            self._damage.records.add((run.name, id))
            return None
        if run.format < history_format.FORMAT and entry.changes:
            entry = replace(entry, changes=tuple(as_own_keys(change, run.format) for change in entry.changes))
        if not self.timeline.is_straight:
            entry = self._after_fork(run, entry)
        return entry

    def _number(self, run: Run, record: Record, target: int | str) -> int:
        """Return the number of the entry that a record names, or 0 if that is not in the log before it."""
        own = record["id"] + self.timeline.shifts[run.key]
        if run.format == 1:
            number = self._guess_number(run, record, int(target))
        else:
            key, _, id = str(target).rpartition(":")
            number = self._find_number(key, int(id))
        if not 0 < number < own:
            self._damage.links.add(own)
            return 0
        return number

    def _find_number(self, key: str, id: int) -> int:
        """Return the number of the entry whose identity is `key:id`, or 0."""
        if key.startswith("v1-"):
            for old_run in self._format_1_runs_with(id):
                if checksum(self._record(old_run, id)) == key:
                    return id + self.timeline.shifts[old_run.key]
            return 0
        run = self.timeline.by_key.get(key)
        if run and run.first <= id <= run.last:
            return id + self.timeline.shifts[key]
        return 0

    def _guess_number(self, run: Run, record: Record, id: int) -> int:
        """Return the number of the entry that a record of format 1 calls `id`, or 0.

        Of those that were given that number, take one that fits, and by choice one that the writer knew.
        """
        runs = self._format_1_runs_with(id)
        if [other.key for other in runs] == [run.key]:
            return id + self.timeline.shifts[run.key]
        known: Extent = {}
        if len(runs) > 1:
            known = self.timeline.known_at({run.key: record["id"]})
        for other in sorted(runs, key=lambda other: (other.key != run.key, known.get(other.key, 0) < id)):
            target = parse_entry(self._record(other, id))
            with suppress(*MALFORMED):
                if target and format1.could_mean(record, target):
                    return id + self.timeline.shifts[other.key]
        return 0

    def _format_1_runs_with(self, id: int) -> list[Run]:
        return [run for run in self.timeline.runs if run.first <= id <= run.last and run.format == 1]

    def _after_fork(self, run: Run, entry: Entry) -> Entry:
        """Fit an entry to a log that has other machines' entries before it."""
        target = _quoted(entry)
        if target:
            own = 1 if entry.link else len(entry.lines)  # A reveal goes on to repeat another's lines.
            requoted = [_requoted(line, target) for line in entry.lines[:own]]
            entry = replace(entry, lines=(*requoted, *entry.lines[own:]))
        if self.original_of(entry):
            return replace(entry, lines=_ECHO, changes=(), echoed=entry.changes)
        if entry.id != self.timeline.numbers(run).start:
            return entry
        fork = self.timeline.forked_from(run)
        if fork is None:
            return entry
        origin = f"entry {fork}" if fork else "the start"
        return replace(entry, aside=f"This and what follows were played on another copy, from {origin} on.")

    def _is_later_echo(self, other: Run, run: Run, digest: str) -> bool:
        """Say whether another run logged the same file as a hand edit, and did so after this one."""
        is_later = (other.began, other.key) > (run.began, run.key)
        return is_later and self._first_memo(other).get("digest") == digest

    def _first_memo(self, run: Run) -> Mapping[str, object]:
        """Return the memo of a run's first entry. A hand edit always begins a run."""
        record = parse_entry(self._record(run, run.first)) or {}
        memo = record.get("memo")
        return memo if isinstance(memo, dict) else {}

    def _completions(self, run: Run, among: Extent | None) -> Iterator[str]:
        """Yield the digests of the edits that brought the rest of a file, if this run's brought just its start."""
        while run.length == 1:
            found = self.timeline.locate(self.timeline.numbers(run).stop)
            if not found:
                return
            sequel, _ = found
            if sequel.follows != [run.tip] or (among and sequel.key not in among):
                return
            memo = self._first_memo(sequel)
            may_complete = "completes" in memo or sequel.format <= 2  # Format 2 never said.
            if not (may_complete and "digest" in memo):
                return
            yield str(memo["digest"])
            run = sequel


def _quoted(entry: Entry) -> int | None:
    """Return the entry whose number is in this one's text, as in "Undid 12"."""
    if entry.link:
        return entry.link.target
    if entry.verb == "undo" and entry.strikes:
        return entry.strikes[0]
    if entry.verb == "redo" and entry.restores:
        return entry.restores[0]
    return None


def _requoted(line: Line, number: int) -> Line:
    """Return a line with `number` in place of the one that ends its label."""
    spans = []
    for span in line.spans:
        if span.style == "label":
            span = span._replace(text=re.sub(r"\d+(?=: ?$)", str(number), span.text))
        spans.append(span)
    return line._replace(spans=tuple(spans))
