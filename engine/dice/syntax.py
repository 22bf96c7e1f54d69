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
    """Keep the highest, lowest or middle dice (`kh`, `kl`, `km`), or drop the highest or lowest (`dh`, `dl`)."""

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
        """Say whether every face of the die would roll again, for ever."""
        return self.way != "ro" and all(self.test.passes(int(die.faces[end])) for end in (0, -1))


class Bound(NamedTuple):
    """A floor (`min`) or a ceiling (`max`) on each die."""

    way: str
    number: int

    def apply(self, value: int) -> int:
        if self.way == "min":
            return max(value, self.number)
        return min(value, self.number)


Modifier = Keep | Again | Bound


class Constant(NamedTuple):
    """A plain number."""

    value: int


class Reference(NamedTuple):
    """An `@name`, whose number is given when it is rolled."""

    name: str


class DiceTerm(NamedTuple):
    """Some dice of one kind. With a `success` test, they come to how many pass it, and not to their sum."""

    size: "Node"
    die: Die
    modifiers: tuple[Modifier, ...]
    success: Test | None
    text: str


class Group(NamedTuple):
    """A mixed pool, as in `{1d8,1d6}kh`, where each member counts as one die. `suffix` is the text after it."""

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


Node = Constant | Reference | DiceTerm | Group | Chain | Wrapped


class Expression(NamedTuple):
    """A whole expression: its text in our notation, its tree, and the fields that it names."""

    text: str
    root: Node
    has_dice: bool
    references: tuple[str, ...]
