"""Finds what is good notation, and yet surely not what the person who typed it meant."""

import re
from collections.abc import Iterator

from engine.base.limits import TOTAL
from engine.dice.extent import extent
from engine.dice.stop import Fault, Stop
from engine.dice.syntax import Again, Bound, Chain, DiceTerm, Expression, Group, Node, Test, Wrapped
from engine.dice.terms import DICE

# In Roll20, cs only colours a critical. Ours would count it, and add the bonus to 0 or 1.
_CRITICAL_RANGE = r"(?i)(?<![\d(])1?d20(?=cs>?(?:1[789]|20)\s*[-+]\s*(?:\d++(?!d)|[@(]))"
_TERM_AS_LABEL = rf"\[\s*(?:[-+]\s*\d+|[-+]?\s*{DICE}(?:\s*[-+]\s*\d+)?)\s*\]"


def misleading_part(expression: Expression, rest: str) -> Stop | None:
    """Return a stop at the first part that cannot have been meant. `rest` is what follows the expression."""
    text = expression.text

    def stop_at(at: int, fault: Fault, reason: str) -> Stop:
        return Stop(text[:at], text[at:] + rest, fault, reason)

    critical = re.search(_CRITICAL_RANGE, text)
    if critical:
        return stop_at(critical.end(), Fault.CRITICAL_RANGE, "That would count successes.")
    label = re.search(_TERM_AS_LABEL, text)
    if label:
        return stop_at(label.start(), Fault.TERM_AS_LABEL, "A label adds nothing to the roll.")
    for pool in _pools(expression.root):
        test = _never_met(pool, may_measure=not expression.references)
        if test:
            return stop_at(_place_of(test, pool, text), Fault.NEVER_MET, _why_never_met(test, pool))
    return None


def _place_of(test: Test, pool: DiceTerm | Group, text: str) -> int:
    """Return where a pool's test stands in the text, or failing that, where the pool does."""
    spelled = pool.text if isinstance(pool, DiceTerm) else "}" + pool.suffix
    at = text.find(spelled)
    typed = re.search(rf"[!sorSOR]({test.comparison}|)0*{test.number}(?!\d)", spelled)
    if typed:
        at += typed.start(1)
    return at


def _why_never_met(test: Test, pool: DiceTerm | Group) -> str:
    condition = f"{test.comparison.removeprefix('=')}{test.number}"
    if isinstance(pool, DiceTerm):
        return f"No face of a {pool.die.name} is {condition}."
    return f"No part of that pool is {condition}."


def _pools(node: Node) -> Iterator[DiceTerm | Group]:
    """Yield all the dice and mixed pools in an expression."""
    match node:
        case DiceTerm():
            yield node
        case Wrapped():
            yield from _pools(node.inner)
        case Chain():
            for term in node.terms:
                yield from _pools(term)
        case Group():
            yield node
            for member in node.members:
                yield from _pools(member)


def _never_met(pool: DiceTerm | Group, may_measure: bool) -> Test | None:
    """Return a condition that nothing in the pool can meet, even once bounded or compounded."""
    if isinstance(pool, DiceTerm):
        ends = [int(pool.die.faces[0]), int(pool.die.faces[-1])]
    elif may_measure and pool.success:
        ends = [end for member in pool.members for end in extent(member, {})]
    else:
        return None
    unmodified = ends
    for modifier in pool.modifiers:
        if isinstance(modifier, Bound):
            ends = [modifier.apply(end) for end in ends]
        elif isinstance(modifier, Again):
            if not _can_meet(modifier.test, ends):
                return modifier.test
            ends = [*ends, *unmodified]
            if modifier.way == "!!":
                ends.append(TOTAL)
    if pool.success and not _can_meet(pool.success, ends):
        return pool.success
    return None


def _can_meet(test: Test, ends: list[int]) -> bool:
    """Say whether some value from the least of the `ends` to the greatest may pass the test."""
    nearest = max(min(ends), min(test.number, max(ends)))
    return bool(test.field) or any(map(test.passes, (*ends, nearest)))
