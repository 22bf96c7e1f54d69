"""Rolls a syntax tree into a result tree that keeps every die."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from engine.base import limits
from engine.base.errors import Refusal
from engine.dice.die import DIGIT, Die, DigitDie, Face
from engine.dice.syntax import (
    Again,
    Bound,
    Chain,
    Constant,
    DiceTerm,
    Group,
    Keep,
    Node,
    Reference,
    Test,
    Wrapped,
)

Draw = Callable[[Die], Face]
Pooled = TypeVar("Pooled", DiceTerm, Group)


@dataclass(slots=True)
class Landed:
    """One die on the table, or one member of a mixed pool. `faces` has several when it compounded."""

    value: int
    faces: list[int]
    kept: bool = True
    rerolled: bool = False
    exploded: bool = False


class Rolled(NamedTuple):
    """A node and what it came to. `parts` are its children as they were rolled, and `dice` its own dice."""

    node: Node
    value: int
    parts: Sequence["Rolled"] = ()
    dice: Sequence[Landed] = ()


def roll(root: Node, draw: Draw, values: Mapping[str, int]) -> Rolled:
    """Roll an expression. `values` has a number for each of its @references."""
    return _Roller(draw, values).roll(root)


def calculate(operator: str, left: int, right: int) -> int:
    """Apply +, -, * or /. Division rounds down."""
    if operator == "+":
        return left + right
    if operator == "-":
        return left - right
    if operator == "/":
        if right == 0:
            raise Refusal("That divides by zero.")
        return left // right
    if abs(left * right) > limits.TOTAL:
        raise Refusal(f"A total is at most {limits.TOTAL:,}.")
    return left * right


def score(values: Iterable[int], success: Test | None) -> int:
    """Return the sum of some dice, or with a test of success, how many of them pass it."""
    if success:
        return sum(map(success.passes, values))
    return sum(values)


def constant(node: Node, values: Mapping[str, int]) -> int:
    """Work out a part of an expression that has no dice in it."""

    def no_dice(die: Die) -> Face:
        raise Refusal(f"A {die.name} cannot be rolled here.")

    return roll(node, no_dice, values).value


def settled(node: Pooled, values: Mapping[str, int]) -> Pooled:
    """Give a number to each condition that names a field, as `cs>=@skill` does."""

    def settle(test: Test) -> Test:
        if test.field:
            return Test(test.comparison, values[test.field])
        return test

    modifiers = []
    for modifier in node.modifiers:
        if isinstance(modifier, Again) and isinstance(node, DiceTerm):
            modifier = Again(modifier.way, settle(modifier.test))
            if modifier.is_endless(node.die):
                raise Refusal(f"Every face of a {node.die.name} would roll again, for ever.")
        modifiers.append(modifier)
    return node._replace(modifiers=tuple(modifiers), success=node.success and settle(node.success))


class _Roller:
    """Rolls one expression, and counts its dice against the limit."""

    def __init__(self, draw: Draw, values: Mapping[str, int]) -> None:
        self.draw = draw
        self.values = values
        self.thrown = 0

    def roll(self, node: Node) -> Rolled:
        match node:
            case DiceTerm():
                return self.dice(node)
            case Constant():
                return Rolled(node, node.value)
            case Chain():
                parts = [self.roll(term) for term in node.terms]
                value = parts[0].value
                for operator, part in zip(node.operators, parts[1:], strict=True):
                    value = calculate(operator, value, part.value)
                return Rolled(node, value, parts)
            case Reference():
                return Rolled(node, self.values[node.name])
            case Wrapped():
                inner = self.roll(node.inner)
                value = -inner.value if node.before == "-" else inner.value
                return Rolled(node, value, [inner])
            case Group():
                return self.group(settled(node, self.values))

    def group(self, node: Group) -> Rolled:
        parts = [self.roll(member) for member in node.members]
        members = [Landed(part.value, [part.value]) for part in parts]
        for modifier in node.modifiers:
            assert not isinstance(modifier, Again)
            _select(modifier, members)
        return Rolled(node, _score_kept(members, node.success), parts, members)

    def dice(self, node: DiceTerm) -> Rolled:
        if "@" in node.text:
            node = settled(node, self.values)
        dice = [self.throw(node.die) for _ in range(self.roll(node.size).value)]
        for modifier in node.modifiers:
            if isinstance(modifier, Again):
                self.again(modifier, node.die, dice)
            else:
                _select(modifier, dice)
        return Rolled(node, _score_kept(dice, node.success), (), dice)

    def throw(self, die: Die) -> Landed:
        self.thrown += 1
        if self.thrown > limits.DICE:
            raise Refusal(f"A roll has at most {limits.DICE:,} dice, rerolls and explosions included.")
        if isinstance(die, DigitDie):
            face = int("".join(str(self.draw(DIGIT)) for _ in range(die.digits)))
        else:
            face = int(self.draw(die))
        return Landed(face, [face])

    def again(self, modifier: Again, die: Die, dice: list[Landed]) -> None:
        """Roll again in waves, each in the order of its dice, which is the order that people type."""
        wave = [landed for landed in dice if landed.kept and modifier.test.passes(landed.value)]
        while wave:
            next_wave = []
            for old in wave:
                new = self.throw(die)
                on_table = _place(new, old, modifier, dice)
                if modifier.way != "ro" and modifier.test.passes(new.value):
                    next_wave.append(on_table)
            wave = next_wave


def _place(new: Landed, old: Landed, modifier: Again, dice: list[Landed]) -> Landed:
    """Add a die that was rolled again to the old one, or put it beside that. Return the die that has its face."""
    if modifier.way == "!!":
        old.faces.append(new.value)
        old.value += new.value
        return old
    if modifier.way == "!":
        old.exploded = True
    else:
        old.kept = False
        old.rerolled = True
    dice.append(new)
    return new


def _select(modifier: Keep | Bound, dice: list[Landed]) -> None:
    """Bound, keep or drop the dice that are still kept."""
    kept = [landed for landed in dice if landed.kept]
    if isinstance(modifier, Bound):
        for landed in kept:
            landed.value = modifier.apply(landed.value)
        return
    window = modifier.window(len(kept))
    for place, landed in enumerate(sorted(kept, key=lambda landed: landed.value)):
        landed.kept = place in window


def _score_kept(dice: list[Landed], success: Test | None) -> int:
    return score([landed.value for landed in dice if landed.kept], success)
