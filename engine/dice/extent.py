"""The least and the most that an expression can come to."""

from collections.abc import Mapping
from itertools import product

from engine.base.limits import DICE, SIDES, TOTAL
from engine.dice.roller import calculate, constant
from engine.dice.syntax import Again, Bound, Chain, DiceTerm, Group, Keep, Node, Wrapped


def extent(node: Node, values: Mapping[str, int]) -> tuple[int, int]:
    """Return bounds on an expression's total, without counting its odds."""
    match node:
        case Wrapped(before="-"):
            low, high = extent(node.inner, values)
            return -high, -low
        case Wrapped():
            return extent(node.inner, values)
        case Chain():
            ends = extent(node.terms[0], values)
            for operator, term in zip(node.operators, node.terms[1:], strict=True):
                ends = _combined(operator, ends, extent(term, values))
            return ends
        case DiceTerm():
            size = min(DICE, constant(node.size, values))
            one_die = int(node.die.faces[0]), int(node.die.faces[-1])
            return _pool_extent(node, [one_die] * size)
        case Group():
            return _pool_extent(node, [extent(member, values) for member in node.members])
    value = constant(node, values)
    return value, value


def _pool_extent(pool: DiceTerm | Group, members: list[tuple[int, int]]) -> tuple[int, int]:
    """Return the bounds of a pool, from those of each die or member in it."""
    lows = sorted(low for low, _ in members)
    highs = sorted(high for _, high in members)
    for modifier in pool.modifiers:
        if isinstance(modifier, Keep):
            kept = modifier.window(len(lows))
            lows = [lows[at] for at in kept]
            highs = [highs[at] for at in kept]
        elif isinstance(modifier, Bound):
            lows = [modifier.apply(low) for low in lows]
            highs = [modifier.apply(high) for high in highs]
        elif isinstance(modifier, Again) and modifier.way in ("!", "!!"):
            highs = [TOTAL] * len(highs)
    if pool.success:
        return 0, len(highs)
    return sum(lows), min(TOTAL, sum(highs))


def _combined(operator: str, left: tuple[int, int], right: tuple[int, int]) -> tuple[int, int]:
    """Return the bounds of a sum, difference, product or quotient. TOTAL stands for no bound at all."""
    right_ends = list(right)
    if operator == "/" and right != (0, 0):
        # A quotient is furthest from zero where the divisor is nearest to it.
        low, high = right
        right_ends = [end for end in (low, high, -1, 1) if end and low <= end <= high]
    corners = [_corner(operator, a, b) for a, b in product(left, right_ends)]
    return min(corners), max(corners)


def _corner(operator: str, left: int, right: int) -> int:
    """Combine two bounds. What is past the limit, or still large and made from no bound, is no bound."""
    value = left * right if operator == "*" else calculate(operator, left, right)
    had_no_bound = TOTAL in (abs(left), abs(right))
    if abs(value) > TOTAL or (had_no_bound and abs(value) > TOTAL // SIDES):
        return TOTAL if value > 0 else -TOTAL
    return value
