"""The least and the most that an expression can come to."""

from collections.abc import Mapping
from itertools import product

from engine.base.limits import DICE, SIDES, TOTAL
from engine.dice.roller import calculate, constant
from engine.dice.syntax import Again, Bound, Chain, Dice, Group, Keep, Node, Wrapped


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
        others = [end for end in (*right, -1, 1) if end and right[0] <= end <= right[1]]
    corners = []
    for a, b in product(left, others):
        corner = a * b if operator == "*" else calculate(operator, a, b)
        endless = abs(corner) > TOTAL or (TOTAL in (abs(a), abs(b)) and abs(corner) > TOTAL // SIDES)
        corners.append((TOTAL if corner > 0 else -TOTAL) if endless else corner)
    return min(corners), max(corners)
