"""Finds a column of weights, and gives each row as many faces of one die as its weight asks."""

import re
from collections.abc import Sequence
from fractions import Fraction
from math import gcd, lcm

from engine.base.text import fold
from engine.importing.tables.cells import Cell, Cells, Grid, counts_up, filled, heads_a_lookup
from engine.importing.tables.dice import dice_in

_WEIGHT_HEADER = re.compile(
    r"(?:relative|draw|roll|spawn|drop|%)?"
    r"(?:weight(?:s|ing)?|wt|chances?|odds|prob(?:ability)?|freq(?:uency)?|likelihood)(?:\(?%\)?)?"
)
_WEIGHT = re.compile(r"(0[.,]\d{1,4}|\d{1,7}(?:[.,]\d{1,2})?) ?%?")  # "1.200" is unclear.
# Under one of these, numbers that do not add up to 100 are the rolls of a d100.
_PERCENT_HEADERS = ("%", "percent", "percentage")
# Beside one of these, "Weight" is how heavy a thing is.
_GEAR_HEADER = re.compile(r"items?|gear|equipment|weapons?|armou?r|goods|cost|price")
_DRAWN_HEADER = re.compile(r"results?|outcomes?|encounters?|events?|entry")


def heads_weights(header: str) -> bool:
    """Say whether a header names weights, as "Chance" and "Weight" do."""
    return bool(_WEIGHT_HEADER.fullmatch(fold(header)))


def may_head_weights(header: str) -> bool:
    """Say whether a header names weights, or percentages that may be."""
    return heads_weights(header) or fold(header) in _PERCENT_HEADERS


def weight_column(grid: Grid, must_be_evident: bool) -> int | None:
    """Return the column that its header names as weights, if the grid has one and names no die.

    Where it `must_be_evident`, as among prose, a "Weight" has to come first or stand beside a "Result".
    """
    header, *body = grid
    labels = [fold(cell.words) for cell in header]
    if len(header) < 2 or not body or any(dice_in(label) or label in ("roll", "range") for label in labels):
        return None
    if must_be_evident and any(heads_a_lookup(label) and not heads_weights(label) for label in labels):
        return None
    for position, label in enumerate(labels):
        cells = [row[position] for row in body]
        if not _are_weights(cells):
            continue
        if label in _PERCENT_HEADERS and sum(weight_in(cell) or 0 for cell in cells) == 100:
            return position
        if not heads_weights(label):
            continue
        is_evident = position == 0 or label != "weight" or any(map(_DRAWN_HEADER.fullmatch, labels))
        if is_evident or not (must_be_evident or any(map(_GEAR_HEADER.fullmatch, labels))):
            return position
    return None


def _are_weights(cells: Cells) -> bool:
    """Say whether most cells are weights. A range among them shows that they are rolls."""
    if any(low < high for cell in cells for low, high in cell.runs):
        return False
    return sum(weight_in(cell) is not None for cell in cells) > len(cells) / 2


def are_bare_weights(column: Cells) -> bool:
    """Say whether numbers with no header are weights, since they are neither in order nor the faces of a die."""
    if len(filled(column)) < 2 or not all(cell.words.isdecimal() and weight_in(cell) for cell in column):
        return False
    numbers = [int(cell.words) for cell in column]
    return numbers != sorted(numbers) and not counts_up(column)


def weight_in(cell: Cell) -> Fraction | None:
    """Return the weight that a cell holds, as "3", "0.5" and "25%" do, or None."""
    match = _WEIGHT.fullmatch(cell.words)
    if not match:
        return None
    return Fraction(match[1].replace(",", "."))


def face_counts(weights: Sequence[Fraction]) -> list[int]:
    """Return how many faces each weight gets. Whole numbers are kept, and others are made the least whole ones."""
    scale = lcm(*(weight.denominator for weight in weights))
    counts = [int(weight * scale) for weight in weights]
    divisor = gcd(*counts) if scale > 1 else 1
    return [count // divisor for count in counts]
