"""Finds what is good notation, and yet surely not what the person who typed it meant."""

import re
from collections.abc import Iterator

from engine.base.limits import TOTAL
from engine.dice.extent import extent
from engine.dice.grammar import Stop
from engine.dice.syntax import Again, Bound, Chain, Dice, Expression, Group, Node, Test, Wrapped
from engine.dice.terms import DICE

# In Roll20, cs only colours a critical. Ours would count it, and add the bonus to 0 or 1.
_CRITICAL_RANGE = r"(?i)(?<![\d(])1?d20(?=cs>?(?:1[789]|20)\s*[-+]\s*(?:\d++(?!d)|[@(]))"
_TERM_AS_LABEL = rf"\[\s*(?:[-+]\s*\d+|[-+]?\s*{DICE}(?:\s*[-+]\s*\d+)?)\s*\]"


def misleading_part(expression: Expression, rest: str) -> Stop | None:
    text = expression.text
    if critical := re.search(_CRITICAL_RANGE, text):
        return Stop(text[: critical.end()], text[critical.end() :] + rest, "That would count successes.")
    if label := re.search(_TERM_AS_LABEL, text):
        return Stop(text[: label.start()], text[label.start() :] + rest, "A label adds nothing to the roll.")
    for pool in _pools(expression.root):
        if test := _never_met(pool, may_measure=not expression.references):
            spelled = pool.text if isinstance(pool, Dice) else "}" + pool.suffix
            typed = re.search(rf"[!sorSOR]({test.comparison}|)0*{test.number}(?!\d)", spelled)
            at = text.find(spelled) + (typed.start(1) if typed else 0)
            subject = f"face of a {pool.die.name}" if isinstance(pool, Dice) else "part of that pool"
            condition = f"{test.comparison.removeprefix('=')}{test.number}"
            return Stop(text[:at], text[at:] + rest, f"No {subject} is {condition}.")
    return None


def _pools(node: Node) -> Iterator[Dice | Group]:
    match node:
        case Dice():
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


def _never_met(pool: Dice | Group, may_measure: bool) -> Test | None:
    """Return a condition that nothing in the pool can meet, even once bounded or compounded."""
    if isinstance(pool, Dice):
        ends = [int(pool.die.faces[0]), int(pool.die.faces[-1])]
    elif may_measure and pool.success:
        ends = [end for member in pool.members for end in extent(member, {})]
    else:
        return None
    fresh = ends
    for modifier in pool.modifiers:
        if isinstance(modifier, Bound):
            ends = [modifier.apply(end) for end in ends]
        elif isinstance(modifier, Again):
            if not _can_meet(modifier.test, ends):
                return modifier.test
            ends = [*ends, *fresh, TOTAL] if modifier.way == "!!" else [*ends, *fresh]
    return None if not pool.success or _can_meet(pool.success, ends) else pool.success


def _can_meet(test: Test, ends: list[int]) -> bool:
    nearest = max(min(ends), min(test.number, max(ends)))
    return bool(test.field) or any(map(test.passes, (*ends, nearest)))
