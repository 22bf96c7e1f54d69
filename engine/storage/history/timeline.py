"""Puts a history's runs in one order and numbers their entries. The same files always give the same result.

A writer numbers its entries from above all that it knows of. So sorting runs by their first number puts each
after those that it knew, even while some are missing. Where two machines both played, their numbers overlap,
and the later run's entries move up.
"""

import zlib
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import accumulate, pairwise
from operator import attrgetter

from engine.storage.history.runs import Run

# Some of the entries: for the key of each run that has any, the last of them, by its written number.
Extent = Mapping[str, int]


class Timeline:
    """The order of the log.

    `runs` are those with entries, in that order, and `by_key` also has those with only marks. `shifts` says how
    far each run's numbers have moved up, and `moved` lists the runs whose numbers have. It `is_straight` if it
    has neither a fork nor a gap.
    """

    def __init__(self, runs: Iterable[Run]) -> None:
        ranked = sorted(runs, key=attrgetter("first", "began", "key"))
        self.by_key = {run.key: run for run in ranked}
        self._ranked = [run for run in ranked if run.last >= run.first]
        self._parents: dict[str, dict[str, int]] = {}
        # Most histories never fork, and a launch must not pay for sorting out thousands of files.
        self.is_straight = all(map(_goes_on_from, self._ranked[1:], self._ranked))
        if self.is_straight:
            self.shifts = {run.key: 0 for run in self._ranked}
        else:
            self.shifts = self._find_shifts()
        self.runs = [self.by_key[key] for key in self.shifts]
        self._starts = [run.first + self.shifts[run.key] for run in self.runs]
        self.moved = [self.by_key[key] for key, shift in self.shifts.items() if shift]
        # No number is given again that a damaged entry may have, or that a mark names.
        unusual = (run for run in ranked if run.estimated_lost_entries or run.last < run.first)
        self.last = max(
            (self.numbers(run).stop - 1 + run.estimated_lost_entries for run in (*self.runs[-1:], *unusual)),
            default=0,
        )

    def with_written(self, run: Run) -> "Timeline":
        """Return the timeline after a write of our own, which always goes at the end."""
        if not self.runs or self.runs[-1].key != run.key:
            return Timeline((self.by_key | {run.key: run}).values())
        self.runs[-1] = self.by_key[run.key] = run
        self.last = run.last
        return self

    def numbers(self, run: Run) -> range:
        """Return the numbers that a run's entries have in the log."""
        shift = self.shifts.get(run.key, 0)
        return range(run.first + shift, run.last + shift + 1)

    def between(self, after: int, before: int) -> Sequence[Run]:
        """Return the runs that may have entries between two numbers."""
        if after + 1 >= before:
            return ()
        earliest = max(0, bisect_right(self._starts, after + 1) - 1)
        return self.runs[earliest : bisect_right(self._starts, before - 1)]

    def locate(self, number: int) -> tuple[Run, int] | None:
        """Return the run that has an entry, and the entry's written number."""
        for run in self.between(number - 1, number + 1):
            if number in self.numbers(run):
                return run, number - self.shifts[run.key]
        return None

    def earlier_than(self, run: Run) -> Sequence[Run]:
        return self.between(0, self.numbers(run).start)

    def forked_from(self, run: Run) -> int | None:
        """If a run did not go on from the one before it in the log, return the entry that it did go on from."""
        parents = self.parents_of(run)
        before = self.earlier_than(run)[-1:]
        if not before or parents.get(before[0].key, 0) >= before[0].last:
            return None
        return self._latest_parent(run)

    def alongside(self, run: Run) -> list[Run]:
        """Return the runs that were written, at least in part, on another copy that did not know of this one."""
        if self.is_straight:
            return []
        known = self.known_at({run.key: run.first})
        later, found = {run.key}, []
        for other in self.by_key.values():
            parents = self.parents_of(other)
            if other.key in later or not later.isdisjoint(parents):
                later.add(other.key)
            elif not covers(known, {other.key: other.last} if other.length else parents):
                found.append(other)
        return found

    def trunk(self, held: Extent) -> Extent:
        """Return the longest start of the log that is within `held`, and that no fork reaches across."""
        number = self._last_within(held)
        while number:
            run = self.between(0, number + 1)[-1]
            number = min(number, self.numbers(run)[-1])
            known = self.known_at({run.key: number - self.shifts[run.key]})
            later = (other for other in self.between(number, self.last + 1) if other is not run)
            shared = min(number, self._last_within(known), *map(self._latest_parent, later))
            if shared == number:
                return known
            number = shared
        return {}

    @property
    def before_last_fork(self) -> Extent | None:
        """Return the entries that come before the last fork in the log, or None if there is no fork."""
        if not self.is_straight:
            for before, run in reversed(list(pairwise(self.runs))):
                if self.parents_of(run).get(before.key, 0) < before.last:
                    return {other.key: other.last for other in self.earlier_than(run)}
        return None

    @property
    def has_gaps(self) -> bool:
        """Say whether a run follows an entry that is missing."""
        doubtful: Iterable[Run] = self.by_key.values()
        if self.is_straight:
            doubtful = (*self.runs[:1], *(run for run in doubtful if not run.length))
        return any(run.format > 1 and self.lacks_parents(run) for run in doubtful)

    def waiting(self, held: Extent) -> frozenset[str]:
        """Return the keys of the runs outside `held` that follow, at any remove, an entry that is missing."""
        waiting: set[str] = set()
        for run in self.by_key.values():
            if run.key in held or run.format == 1:
                continue
            if self.lacks_parents(run) or not waiting.isdisjoint(self.parents_of(run)):
                waiting.add(run.key)
        return frozenset(waiting)

    @property
    def heads(self) -> list[str]:
        """Return the identity of each entry that nothing follows."""
        return [run.tip for run in self.head_runs]

    @property
    def head_runs(self) -> list[Run]:
        """Return each run whose last entry nothing follows."""
        if self.is_straight:
            return self.runs[-1:]
        followed = {parent for run in self.runs for parent in self.parents_of(run).items()}
        return [run for run in self.runs if (run.key, run.last) not in followed]

    @property
    def everything(self) -> Extent:
        """Return the extent that has every entry."""
        return {run.key: run.last for run in self.runs}

    @property
    def saved(self) -> Extent:
        """Return the entries that some copy's campaign file has held."""
        return self.known_at(self.marks)

    def known_at(self, places: Extent) -> Extent:
        """Return the entries up to these, with all that their writers knew of."""
        if self.is_straight:
            last = max(places.values(), default=0)
            return {run.key: min(run.last, last) for run in self.between(0, last + 1)}
        known: dict[str, int] = {}
        waiting = list(places.items())
        while waiting:
            key, id = waiting.pop()
            if key not in known:
                waiting += self.parents_of(self.by_key[key]).items()
            known[key] = max(id, known.get(key, 0))
        return {key: id for key, id in known.items() if id >= self.by_key[key].first}

    def known_to(self, number: int) -> Extent:
        """Return the entry with this number, and all that its writer knew of. A missing entry gives none."""
        found = self.locate(number)
        if not found:
            return {}
        run, id = found
        return self.known_at({run.key: id})

    def outside(self, extent: Extent) -> Iterator[tuple[Run, range]]:
        """Yield each run that has other entries than these, with their numbers."""
        for run in self.runs:
            held = extent.get(run.key, 0)
            if held < run.last:
                yield run, self.numbers(run)[max(0, held - run.first + 1) :]

    def is_within(self, number: int, extent: Extent) -> bool:
        """Say whether the entry with this number is among those of an extent."""
        found = self.locate(number)
        if not found:
            return False
        run, id = found
        return id <= extent.get(run.key, 0)

    @property
    def marks(self) -> Extent:
        """Return, for each run that has a mark, the entry that its last mark names."""
        return {key: run.marked for key, run in self.by_key.items() if run.marked is not None}

    def lacks_parents(self, run: Run) -> bool:
        """Say whether entries that a run's writer knew of are not here."""
        if run.format == 1:
            earlier = (other for other in self.by_key.values() if other.first < run.first)
            reached = max((other.last + other.estimated_lost_entries for other in earlier), default=0)
            return reached < run.first - 1
        places = (identity.rpartition(":") for identity in run.follows if not identity.startswith("v1-"))
        return any(key not in self.by_key or self.by_key[key].last < int(id) for key, _, id in places)

    def lineage(self, run: Run) -> int:
        """Return a checksum of the runs before this one, which settle its numbers and those that it names."""
        earlier = bisect_right(self._starts, self.numbers(run).start) - 1
        if earlier < self._straight_runs:
            # With no fork so far, only an entry of format 1 can have become another.
            return self._format_1_sums[min(earlier, len(self._format_1_sums) - 1)]
        return self._sums[earlier]

    @cached_property
    def _sums(self) -> list[int]:
        return _running_sums(f"{run.tip} {run.first} {run.marked}" for run in self.runs)

    @cached_property
    def _format_1_sums(self) -> list[int]:
        return _running_sums(run.tip for run in self.runs[: self._straight_runs] if run.format == 1)

    @cached_property
    def _straight_runs(self) -> int:
        """Return how many runs come before the first fork or gap."""
        if not self.is_straight:
            for at in range(1, len(self.runs)):
                if not _goes_on_from(self.runs[at], self.runs[at - 1]):
                    return at
        return len(self.runs)

    @cached_property
    def _by_tip(self) -> dict[str, Run]:
        return {run.tip: run for run in self._ranked}

    @cached_property
    def _format_1_by_last(self) -> dict[int, Run]:
        return {run.last: run for run in reversed(self._ranked) if run.format == 1}

    def _last_within(self, extent: Extent) -> int:
        """Return the last number before the first entry that is not in an extent, or 0 if there is no earlier."""
        first_outside = next((numbers[0] for _, numbers in self.outside(extent)), self.last + 1)
        earlier = self.between(0, first_outside)
        return min(first_outside - 1, self.numbers(earlier[-1])[-1]) if earlier else 0

    def _latest_parent(self, run: Run) -> int:
        parents = self.parents_of(run).items()
        return max((id + self.shifts[key] for key, id in parents if key in self.shifts), default=0)

    def parents_of(self, run: Run) -> dict[str, int]:
        """Return the entries that a run follows."""
        if run.key not in self._parents:
            self._parents[run.key] = self._find_parents(run)
        return self._parents[run.key]

    def _find_parents(self, run: Run) -> dict[str, int]:
        if run.format == 1 and run.first - 1 in self._format_1_by_last:
            previous = self._format_1_by_last[run.first - 1]
            return {previous.key: previous.last}
        if run.format == 1 or not run.follows:
            return self._presumed_parents(run, run.first - 1)
        parents: dict[str, int] = {}
        for identity in run.follows:
            key, _, id = identity.rpartition(":")
            parent = self._by_tip.get(identity) or self.by_key.get(key)
            if parent and parent.length and parent.first < run.first:
                parents[parent.key] = min(int(id), parent.last)
            else:
                parents = self._presumed_parents(run, int(id)) | parents
        return parents

    def _presumed_parents(self, run: Run, id: int) -> dict[str, int]:
        """Return what a run is taken to follow when the entry `id` is missing: all that are numbered no higher."""
        id = min(id, run.first - 1)
        return {other.key: min(id, other.last) for other in self._ranked if other.first <= id}

    def _find_shifts(self) -> dict[str, int]:
        """Return, in the log's order, how far each run's numbers move.

        One machine's runs stay together, for as long as each follows just the one before and leaves no gap.
        """
        sequels: dict[tuple[str, int], Run] = {}
        for run in reversed(self._ranked):
            parents = self.parents_of(run)
            if len(parents) == 1:
                sequels |= dict.fromkeys(parents.items(), run)
        shifts: dict[str, int] = {}
        end = 0
        for run in self._ranked:
            while run.key not in shifts:
                shifts[run.key] = max(0, end + 1 - run.first)
                end = run.last + shifts[run.key]
                sequel = sequels.get((run.key, run.last))
                if sequel and sequel.first <= end + 1:
                    run = sequel
        return shifts


def covers(extent: Extent, other: Extent) -> bool:
    """Say whether `extent` has every entry that `other` has."""
    return all(id <= extent.get(key, 0) for key, id in other.items())


def _goes_on_from(run: Run, before: Run) -> bool:
    """Say whether a run follows straight on from another, and from no other."""
    if run.first != before.last + 1:
        return False
    if run.format == 1:
        return before.format == 1
    return run.follows == [before.tip]


def _running_sums(texts: Iterable[str]) -> list[int]:
    """Return the checksum of no texts, then of the first, then of the first two, and so on."""
    return list(accumulate(texts, lambda total, text: zlib.crc32(text.encode(), total), initial=0))
