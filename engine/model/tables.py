"""Random tables: their rows, and the check that every roll finds exactly one."""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import pairwise, product
from typing import NamedTuple

from engine.base.errors import Refusal
from engine.base.limits import DICE, SIDES, TOTAL
from engine.base.text import cite
from engine.dice.parser import parse
from engine.dice.roller import calculate, constant
from engine.dice.syntax import Again, Bound, Chain, Dice, Group, Keep, Node, Wrapped
from engine.model.campaign import Tree

_ROW = re.compile(r"(-?[0-9]{1,10})(?:\s*(?:-|–|\.\.)\s*(-?[0-9]{1,10})|(\+))?")
BRACES = re.compile(r"\{\{|\}\}|\{([^{}]*)\}")


class Band(NamedTuple):
    low: int
    high: int
    text: str


def rows_of(table: Tree) -> tuple[str, list[Band]]:
    """Return a table's dice and its rows."""
    if entries := table.get("entries"):
        return f"1d{len(entries)}", [Band(at, at, text) for at, text in enumerate(entries, 1)]
    rows = []
    for key, text in table["rows"].items():
        if not (match := _ROW.fullmatch(key.strip())):
            raise Refusal(f'The row {cite(key)} is not a roll. Write it as "7", "2-6" or "12+".')
        low, high = (100 if end == "00" else int(end) for end in (match[1], match[2] or match[1]))
        if high < low:
            raise Refusal(f"The row {cite(key)} runs backwards. Put the lower number first.")
        rows.append(Band(low, TOTAL if match[3] else high, text))
    return table["dice"], rows


def holes(bands: Iterable[Band], possible: Iterable[int] | range) -> Iterator[str]:
    """Describe each overlap between bands, and each run of possible totals that no band covers."""
    bands = sorted(bands)
    for first, second in pairwise(bands):
        if second.low <= first.high:
            yield f"{cite(first.text)} and {cite(second.text)} overlap at {min(first.high, second.high)}"
    reach = -TOTAL - 1
    for band in [*bands, Band(TOTAL + 1, TOTAL + 1, "")]:
        if isinstance(possible, range):
            missed: list[int] | range = range(max(possible.start, reach + 1), min(possible.stop, band.low))
        else:
            missed = sorted(total for total in possible if reach < total < band.low)
        if missed and missed[-1] == TOTAL:
            yield f"there is a gap from {missed[0]} up"
        elif missed:
            yield f"there is a gap at {missed[0]}" + (f" to {missed[-1]}" if len(missed) > 1 else "")
        reach = max(reach, band.high)


def table_holes(table: Tree) -> list[str]:
    notation, rows = rows_of(table)
    expression = parse(notation)
    if expression.references:
        raise Refusal("A table's dice cannot use a sheet's @fields.")
    low, high = extent(expression.root, {})
    if not (found := list(holes(rows, range(low, high + 1)))) or high == TOTAL:
        return found
    # Not every total within the extent need be possible, as with 1d6*10. Count them only in case of doubt.
    from engine.dice.budget import Budget
    from engine.dice.chances import chances

    try:
        return list(holes(rows, chances(expression.root, {}, Budget())[0]))
    except Refusal:
        return found


def extent(node: Node, values: Mapping[str, int]) -> tuple[int, int]:
    """Return bounds on an expression's total, without counting its odds."""
    match node:
        case Wrapped():
            low, high = extent(node.inner, values)
            return (-high, -low) if node.before == "-" else (low, high)
        case Chain():
            ends = extent(node.terms[0], values)
            for operator, term in zip(node.operators, node.terms[1:], strict=True):
                ends = _combined(operator, ends, extent(term, values))
            return ends
        case Dice():
            size = min(DICE, constant(node.size, values))
            members = [(int(node.die.faces[0]), int(node.die.faces[-1]))] * size
        case Group():
            members = [extent(member, values) for member in node.members]
        case _:
            return (constant(node, values),) * 2
    lows, highs = sorted(low for low, _ in members), sorted(high for _, high in members)
    for modifier in node.modifiers:
        if isinstance(modifier, Keep):
            lows, highs = ([ends[at] for at in modifier.window(len(ends))] for ends in (lows, highs))
        elif isinstance(modifier, Bound):
            lows, highs = ([modifier.apply(end) for end in ends] for ends in (lows, highs))
        elif isinstance(modifier, Again) and modifier.way[0] == "!":
            highs = [TOTAL] * len(highs)
    return (0, len(highs)) if node.success else (sum(lows), min(TOTAL, sum(highs)))


def _combined(operator: str, left: tuple[int, int], right: tuple[int, int]) -> tuple[int, int]:
    """Return the bounds of a sum, difference, product or quotient. TOTAL stands for no bound at all."""
    others = list(right)
    if operator == "/" and right != (0, 0):
        others = [it for it in (*right, -1, 1) if it and right[0] <= it <= right[1]]
    corners = []
    for a, b in product(left, others):
        corner = a * b if operator == "*" else calculate(operator, a, b)
        endless = abs(corner) > TOTAL or (TOTAL in (abs(a), abs(b)) and abs(corner) > TOTAL // SIDES)
        corners.append((TOTAL if corner > 0 else -TOTAL) if endless else corner)
    return min(corners), max(corners)
