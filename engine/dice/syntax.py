"""The syntax tree of a dice expression."""

import operator
from collections.abc import Callable
from typing import Literal, NamedTuple

from engine.dice.die import Die

_COMPARISONS: dict[str, Callable[[int, int], bool]] = {
    "=": operator.eq,
    ">": operator.gt,
    "<": operator.lt,
    ">=": operator.ge,
    "<=": operator.le,
}


class Test(NamedTuple):
    """A condition on a die. One that names a `field` has no number until it is rolled."""

    comparison: str
    number: int
    field: str = ""

    def passes(self, value: int) -> bool:
        return _COMPARISONS[self.comparison](value, self.number)


class Keep(NamedTuple):
    way: str
    number: int

    def window(self, size: int) -> range:
        """Return the positions kept among `size` dice sorted from low to high."""
        number = min(self.number, size)
        lower_middle = (size - number) // 2
        return {
            "kh": range(size - number, size),
            "kl": range(number),
            "km": range(lower_middle, lower_middle + number),
            "dh": range(size - number),
            "dl": range(number, size),
        }[self.way]


class Again(NamedTuple):
    """Roll again for each die that passes the test: explode, compound, reroll once or until clear."""

    way: Literal["!", "!!", "ro", "rr"]
    test: Test

    def is_endless(self, die: Die) -> bool:
        return self.way != "ro" and all(self.test.passes(int(die.faces[end])) for end in (0, -1))


class Bound(NamedTuple):
    way: str
    number: int

    def apply(self, value: int) -> int:
        return max(value, self.number) if self.way == "min" else min(value, self.number)


Modifier = Keep | Again | Bound


class Number(NamedTuple):
    value: int


class Reference(NamedTuple):
    name: str


class Dice(NamedTuple):
    size: "Node"
    die: Die
    modifiers: tuple[Modifier, ...]
    success: Test | None
    text: str


class Group(NamedTuple):
    members: tuple["Node", ...]
    modifiers: tuple[Modifier, ...]
    success: Test | None
    suffix: str


class Chain(NamedTuple):
    """Terms of equal precedence. It is flat, so that a long sum needs no deep recursion."""

    terms: tuple["Node", ...]
    operators: tuple[str, ...]


class Wrapped(NamedTuple):
    """A term with text around it: brackets, a label, or the minus sign that negates it."""

    inner: "Node"
    before: str = ""
    after: str = ""


Node = Number | Reference | Dice | Group | Chain | Wrapped


class Expression(NamedTuple):
    text: str
    root: Node
    has_dice: bool
    references: tuple[str, ...]
