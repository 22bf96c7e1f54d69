"""Random tables: rows as books print them, the row that a roll finds, and what an author overlooked."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from heapq import heappop, heappush
from itertools import pairwise
from typing import NamedTuple, TypedDict

from engine.base.errors import Refusal
from engine.base.limits import TOTAL
from engine.base.text import cite
from engine.dice.budget import Budget
from engine.dice.extent import extent
from engine.dice.parser import parse

BRACES = re.compile(r"\{\{|\}\}|\{([^{}]*)\}")

_DASHES = str.maketrans("‐‑‒–—―−", "-------")
_NUMBER = r"([-+]?[0-9]{1,10})"
_RANGE = re.compile(rf"{_NUMBER}(?: ?(?:--??|\.\.|to) ?{_NUMBER})?")
_AT_MOST = re.compile(
    rf"{_NUMBER} ?(?:-|(?:or|and) (?:less|lower|fewer|under|below))|(?:<=|≤|\.\.|up to) ?{_NUMBER}"
)
_AT_LEAST = re.compile(
    rf"{_NUMBER} ?(?:\+|\.\.|(?:or|and) (?:more|higher|greater|over|above|up))|(?:>=|≥) ?{_NUMBER}"
)
_BEYOND = re.compile(rf"([<>]) ?{_NUMBER}")
_DIGIT = re.compile("[0-9]")
_LONGEST_KEY = 200
_TENS_AND_UNITS = re.compile(r"1?d(666?)", re.IGNORECASE)

# The lowest and highest of a run of totals. An open end is TOTAL, or its negative.
Run = tuple[int, int]


class TableRecord(TypedDict, total=False):
    """A table as a file has it: `entries` that are equally likely, or `dice` and `rows` by their rolls."""

    about: str
    entries: Sequence[str]
    dice: str
    rows: Mapping[str, str]


class Band(NamedTuple):
    """The totals from `low` to `high`, and what they mean."""

    low: int
    high: int
    text: str


class Row(NamedTuple):
    """A row of a table: its `key` as written, the totals that the key stands for, and its text."""

    key: str
    runs: Sequence[Run]
    text: str


class Problem(NamedTuple):
    """Something that an author overlooked, and the position of the row to look at."""

    row: int
    text: str


class _Stretch(NamedTuple):
    """A run of totals that one row has to itself."""

    low: int
    high: int
    row: int


def runs_in(key: str) -> list[Run] | None:
    """Read a row's rolls, such as "01-04", "97-00", "6-", "11 or more" or "1, 3". Return None for other text."""
    if len(key) > _LONGEST_KEY or not _DIGIT.search(key):
        return None
    runs = []
    for part in " ".join(key.translate(_DASHES).lower().split()).split(","):
        part_runs = _runs_in_part(part.strip())
        if not part_runs:
            return None
        runs += part_runs
    return runs


def _runs_in_part(part: str) -> list[Run]:
    """Read what stands between two commas. It has no runs if it is not a roll."""
    match = _RANGE.fullmatch(part)
    if match:
        low, high = _number(match[1]), _number(match[2] or match[1])
        if int(match[1]) == 0 and 0 < high < low:
            # "00-04" begins with the highest roll, and goes on from the lowest.
            return [(low, low), (1, high)]
        return [(low, high)]
    match = _AT_MOST.fullmatch(part)
    if match:
        return [(-TOTAL, _number(match[1] or match[2]))]
    match = _AT_LEAST.fullmatch(part)
    if match:
        return [(_number(match[1] or match[2]), TOTAL)]
    match = _BEYOND.fullmatch(part)
    if not match:
        return []
    if match[1] == "<":
        return [(-TOTAL, int(match[2]) - 1)]
    return [(int(match[2]) + 1, TOTAL)]


def _number(digits: str) -> int:
    """Read a roll as percentile dice print it, where 00 is 100."""
    return {"00": 100, "000": 1000}.get(digits, int(digits))


def spell_runs(runs: Iterable[Run]) -> str:
    """Write rolls as `runs_in` reads them."""
    return ", ".join(_spell_run(low, high) for low, high in runs)


def _spell_run(low: int, high: int) -> str:
    if low == -TOTAL:
        return f"{high} or less"
    if high == TOTAL:
        return f"{low}+"
    if low == high:
        return str(low)
    if low < 0:
        return f"{low} to {high}"
    return f"{low}-{high}"


def reads_as_digits(runs: Iterable[Run], digits: int) -> bool:
    """Say whether rows are those of a d66 or a d666: each end has that many digits, all from 1 to 6."""
    ends = [str(end) for run in runs for end in run if abs(end) != TOTAL]
    return all(len(end) == digits and set(end) <= set("123456") for end in ends)


class RandomTable:
    """A table that is ready to roll on. Where rows overlap, the earlier one has the roll."""

    def __init__(self, table: TableRecord) -> None:
        self.about = table.get("about")
        entries = table.get("entries")
        if entries:
            self.rows = [Row(str(roll), [(roll, roll)], text) for roll, text in enumerate(entries, 1)]
            notation = f"1d{len(entries)}"
        else:
            self.rows = [_read_row(key, text) for key, text in table["rows"].items()]
            notation = table["dice"]
        if not self.rows:
            raise Refusal("It has no rows.")
        match = _TENS_AND_UNITS.fullmatch(notation)
        if match:
            by_digits = reads_as_digits((run for row in self.rows for run in row.runs), len(match[1]))
            notation = f"d{match[1]}" if by_digits else f"1d{match[1]}"
        self.dice = parse(notation)
        if self.dice.references:
            raise Refusal("A table's dice cannot use a sheet's @fields.")
        self._stretches = _share_out(self.rows)

    def row_at(self, total: int, or_nearest: bool = False) -> int | None:
        """Return the position of a total's row. With `or_nearest`, one past the ends takes the row there."""
        stretches = self._stretches
        if or_nearest:
            total = max(stretches[0].low, min(total, stretches[-1].high))
        place = bisect_right(stretches, total, key=lambda stretch: stretch.low) - 1
        if place < 0 or total > stretches[place].high:
            return None
        return stretches[place].row

    def rows_in_reach(self, bonus: int = 0) -> set[int]:
        """Return the positions of the rows that lie between the least and the most that can be rolled."""
        least, most = (end + bonus for end in extent(self.dice.root, {}))
        rows = {stretch.row for stretch in self._stretches if stretch.low <= most and least <= stretch.high}
        nearest = (self.row_at(end, or_nearest=bool(bonus)) for end in (least, most))
        return rows | {row for row in nearest if row is not None}

    def problems(self, budget: Budget | None = None) -> list[Problem]:
        """Describe each overlap, and each run of possible totals that no row has. One file's tables share a `budget`."""
        return [*self._overlaps(), *self._gaps(budget or Budget())]

    def _overlaps(self) -> Iterator[Problem]:
        for position, row in enumerate(self.rows):
            for low, high in row.runs:
                earlier = self._first_taken(low, high, position)
                if earlier:
                    shared = _spell_run(max(low, earlier.low), min(high, earlier.high))
                    keys = f"{cite(self.rows[earlier.row].key)} and {cite(row.key)}"
                    yield Problem(position, f"{keys} overlap at {shared}, which the earlier row keeps")

    def _first_taken(self, low: int, high: int, row: int) -> _Stretch | None:
        """Return the first stretch between two totals that went to a row other than this one."""
        start = bisect_right(self._stretches, low, key=lambda stretch: stretch.low) - 1
        for place in range(start, len(self._stretches)):
            if self._stretches[place].low > high:
                break
            if self._stretches[place].row != row:
                return self._stretches[place]
        return None

    def _gaps(self, budget: Budget) -> list[Problem]:
        low, high = extent(self.dice.root, {})
        gaps = self._gaps_among(range(low, high + 1))
        if not gaps or high == TOTAL:
            return gaps
        # Not every total within the extent need be possible, as with 1d6*10. Count them only in case of doubt.
        from engine.dice.chances import chances

        try:
            return self._gaps_among(sorted(chances(self.dice.root, {}, budget)[0]))
        except Refusal:
            return gaps

    def _gaps_among(self, possible: Sequence[int]) -> list[Problem]:
        """Return a problem for each run of possible totals that no row has, at the row that follows it."""
        gaps = []
        for missed, place in _missed([(low, high) for low, high, _ in self._stretches], possible):
            following = self._stretches[min(place, len(self._stretches) - 1)]
            gaps.append(Problem(following.row, _describe_gap(missed)))
        return gaps


def _read_row(key: str, text: str) -> Row:
    runs = runs_in(key)
    if not runs:
        raise Refusal(f'The row {cite(key)} is not a roll. Write it as "7", "2-6", "6-" or "12+".')
    if any(high < low for low, high in runs):
        raise Refusal(f"The row {cite(key)} runs backwards. Put the lower number first.")
    return Row(key, runs, text)


def _share_out(rows: Sequence[Row]) -> list[_Stretch]:
    """Give each total to the first row that has it, going up through the totals at which a row starts or ends."""
    waiting = sorted((low, high, position) for position, row in enumerate(rows) for low, high in row.runs)
    edges = sorted({edge for low, high, _ in waiting for edge in (low, high + 1)})
    waiting.reverse()
    started: list[tuple[int, int]] = []
    stretches: list[_Stretch] = []
    for edge, next_edge in pairwise(edges):
        while waiting and waiting[-1][0] == edge:
            _, high, position = waiting.pop()
            heappush(started, (position, high))
        while started and started[0][1] < edge:
            heappop(started)
        if not started:
            continue
        row = started[0][0]
        if stretches and (stretches[-1].row, stretches[-1].high) == (row, edge - 1):
            edge = stretches.pop().low
        stretches.append(_Stretch(edge, next_edge - 1, row))
    return stretches


def holes(bands: Iterable[Band], possible: Iterable[int] | range) -> Iterator[str]:
    """Describe each overlap between bands, and each run of possible totals that no band covers."""
    bands = sorted(bands)
    for first, second in pairwise(bands):
        if second.low <= first.high:
            yield f"{cite(first.text)} and {cite(second.text)} overlap at {min(first.high, second.high)}"
    totals = possible if isinstance(possible, range) else sorted(possible)
    for missed, _ in _missed([(band.low, band.high) for band in bands], totals):
        yield _describe_gap(missed)


def _missed(runs: Sequence[Run], possible: Sequence[int]) -> Iterator[tuple[Run, int]]:
    """Yield the possible totals between sorted runs, with the position of the run that follows them."""
    reach = -TOTAL - 1
    for place, (low, high) in enumerate([*runs, (TOTAL + 1, TOTAL + 1)]):
        if low > reach + 1:
            start, stop = bisect_right(possible, reach), bisect_right(possible, low - 1)
            if start < stop:
                yield (possible[start], possible[stop - 1]), place
        reach = max(reach, high)


def _describe_gap(missed: Run) -> str:
    low, high = missed
    if high == TOTAL:
        return f"there is a gap from {low} up"
    if low == high:
        return f"there is a gap at {low}"
    return f"there is a gap at {low} to {high}"
