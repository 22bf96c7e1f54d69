"""Has a table's rows give what Foundry gives: every result whose range fits, and another roll where none does."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

from engine.dice.extent import extent
from engine.dice.parser import parse
from engine.importing.findings import Findings, FoundRow, FoundTable
from engine.importing.tables.row_text import JOINER, braced
from engine.model.tables import Run


def join_overlaps(rows: Sequence[FoundRow], found: Findings) -> list[FoundRow]:
    """Return rows that do not overlap, each with the text of every result for its rolls. Each has one run."""
    backwards = []
    starting: dict[int, list[int]] = defaultdict(list)
    ended: dict[int, list[int]] = defaultdict(list)
    for position, row in enumerate(rows):
        ((low, high),) = row.runs
        if high < low:
            backwards.append(row)  # It is passed over later, with a warning.
        else:
            starting[low].append(position)
            ended[high + 1].append(position)
    joined = []
    fitting: set[int] = set()
    result_count = 0
    for edge, next_edge in pairwise(sorted({*starting, *ended})):
        fitting = fitting.difference(ended[edge]).union(starting[edge])
        result_count += len(fitting)
        found.file.check(result_count, "rows")
        results = [rows[position] for position in sorted(fitting)]
        if results:
            text = JOINER.join(result.text for result in results if result.text)
            joined.append(FoundRow(results[0].location, [(edge, next_edge - 1)], text))
    return joined + backwards


def roll_gaps_again(table: FoundTable) -> None:
    """Have the die itself roll a gap again if dice can say that, and otherwise add a row that draws again."""
    least, most = extent(parse(table.dice).root, {})
    gaps = _gaps([row.runs[0] for row in table.rows], least, most)
    if not gaps or gaps == [(least, most)]:
        return
    is_one_die = re.fullmatch(r"1?d(?!666?$)[0-9]+", table.dice)
    test = _test_for(gaps[0], least, most)
    if is_one_die and len(gaps) == 1 and test:
        table.dice += f"rr{test}"
        return
    table.rows += [FoundRow(table.location, [gap], braced(table.key)) for gap in gaps]
    table.rows.sort(key=lambda row: row.runs[0])


def _test_for(gap: Run, least: int, most: int) -> str:
    """Return the test in dice notation that only a gap's faces pass, or nothing if no one test does."""
    low, high = gap
    if low == high:
        return str(low)
    if high == most:
        return f">{low - 1}"
    if low == least:
        return f"<{high + 1}"
    return ""


def _gaps(runs: Sequence[Run], least: int, most: int) -> list[Run]:
    """Return the runs of totals from `least` to `most` that none of some runs has."""
    gaps = []
    next_total = least
    for low, high in sorted(run for run in runs if run[0] <= run[1]):
        gaps.append((next_total, min(low - 1, most)))
        next_total = max(next_total, high + 1)
    gaps.append((next_total, most))
    return [(low, high) for low, high in gaps if low <= high]
