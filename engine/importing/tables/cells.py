"""The cells of a grid, and what a header or a column of them looks like."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from engine.base.text import fold
from engine.model.tables import Run, runs_in

_ROLL_HEADERS = re.compile(r"|#|%|d|die|dice|roll|dieroll|diceroll|range|result|no\.|number")
_RESULT_HEADERS = re.compile(r"results?|text|names?|items?|entry|outcome|description|effect")
_LOOKUP_HEADERS = re.compile(
    r"\b(?:level|lvl|cr|challenge|score|tier|rank|year|day|age|hd|hp|ac|dc|xp|cost|price|weight|size|step|page"
    r"|str|speed)s?\b",
    re.IGNORECASE,
)
_MARK_AFTER_A_ROLL = re.compile(r"(?<=[0-9])(?:\.0*|[):%*])$")
_MONTH = r"(?:jan|ene|f[eé][bv]|m[aä]r|mrz|a[pvb]r|ma[yi]|ju[nil]|aug|ago|sep|o[ck]t|nov|d[eéi][cz])[a-z]?\.?"
_DATE = re.compile(
    rf"\d\d?[-. ]+{_MONTH}|{_MONTH}[-. ]+\d\d?|\d{{1,4}}([-/.])\d\d?\1\d{{2,4}}", re.IGNORECASE
)
_MOST_ROWS_ABOVE_ROLLS = 5


class Cell(NamedTuple):
    """One cell. Its `words` are for reading headers and rolls, and its `text` is what a row would say."""

    line: int
    words: str = ""
    text: str = ""

    @property
    def runs(self) -> list[Run]:
        """The rolls that the cell holds, if any."""
        return runs_in(_MARK_AFTER_A_ROLL.sub("", self.words)) or []

    @property
    def is_date(self) -> bool:
        """Whether it holds a date, which is what a spreadsheet makes of "1-4"."""
        return bool(_DATE.fullmatch(self.words))

    @property
    def is_blank(self) -> bool:
        """Whether it is empty, or holds only a dash."""
        return self.words in ("", "-", "–", "—")


Cells = Sequence[Cell]
Grid = Sequence[Cells]


def filled(cells: Cells) -> Cells:
    """Return the cells that have words."""
    return [cell for cell in cells if cell.words]


def heads_rolls(header: str) -> bool:
    """Say whether a header may stand over rolls, as "Roll", "#" and an empty one do."""
    return bool(_ROLL_HEADERS.fullmatch(fold(header)))


def heads_results(header: str) -> bool:
    """Say whether a header only says that results follow, as "Result" and "Name" do."""
    return bool(_RESULT_HEADERS.fullmatch(fold(header)))


def heads_a_lookup(header: str) -> bool:
    """Say whether a header stands over numbers that are looked up and not rolled, as "Level" does."""
    return bool(_LOOKUP_HEADERS.search(header))


def are_all_rolls(cells: Cells) -> bool:
    return len(cells) > 1 and all(cell.runs for cell in cells)


def are_mostly_rolls(column: Cells) -> bool:
    """Say whether a column holds rolls, allowing for titles above them and a few slips among them."""
    cells = filled(column)
    positions = [position for position, cell in enumerate(cells) if cell.runs or cell.is_date]
    if not positions or positions[0] > _MOST_ROWS_ABOVE_ROLLS:
        return False
    from_first_roll = len(cells) - positions[0]
    return len(positions) > from_first_roll / 2 and len(positions) >= len(cells) / 3


def counts_up(cells: Cells) -> bool:
    """Say whether the cells' rolls, once sorted, mostly follow on from each other."""
    runs = sorted(run for cell in cells for run in cell.runs)
    # A step of 5 is that of a d66, from 16 to 21.
    follows_on = [later[0] - earlier[1] in (1, 5) for earlier, later in pairwise(runs)]
    return bool(follows_on) and sum(follows_on) >= 0.8 * len(follows_on)
