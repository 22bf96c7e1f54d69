"""The syntax tree of a formula. Sums and products are those of dice notation, with more kinds of term."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias

from engine.base import limits
from engine.dice.syntax import Chain, Group, Node, Wrapped

# What a term comes to in play. Its type follows from the term's Sort, which is checked when the file is read.
Value: TypeAlias = Any


class Sort(Enum):
    """What a term comes to. The value is what messages call it."""

    NUMBER = "a number"
    TRUTH = "a condition"
    WORD = "a word"
    CHARACTER = "a character"
    DICE = "dice"
    LIST = "a list"
    NOTHING = "none"


class InputSource(Enum):
    """Where the value of an @name is found."""

    ARGUMENT = auto()
    SHEET = auto()
    STATUS = auto()  # What every character has, such as hit points.
    CONDITION = auto()
    STAT = auto()  # The field that an argument names.
    CLOCK = auto()
    SHARED = auto()
    POOL = auto()
    TOTAL = auto()
    OUTCOME = auto()
    ROLLED = auto()  # Named by a step that rolls.


@dataclass(frozen=True)
class Domain:
    """The values that an @name can have, and a `usual` one to try a roll with."""

    sort: Sort
    usual: int | str = 0
    least: int = -limits.NUMBER
    most: int = limits.NUMBER
    words: Sequence[str] = ()
    optional: bool = False


@dataclass(frozen=True, eq=False)
class Input:
    """An @name that is not itself a formula. `label` is how it was written.

    `name` is a field or a part of `holder`, which is an argument or a pool.
    """

    label: str
    source: InputSource
    holder: str
    name: str
    domain: Domain
    secret: bool = False

    @property
    def sort(self) -> Sort:
        return self.domain.sort

    @property
    def key(self) -> "InputKey":
        return self.source, self.holder, self.name


# What two inputs share if they mean the same thing, however they were written.
InputKey = tuple[InputSource, str, str]


class Literal(NamedTuple):
    """A word, `true`, `false` or `none`."""

    value: bool | str | None


class Compare(NamedTuple):
    """Two terms with a sign between them, such as `<=` or `has`."""

    sign: str
    left: "Term"
    right: "Term"


class Logic(NamedTuple):
    """`and`, `or`, or with one part, `not`."""

    word: str
    parts: tuple["Term", ...]


class Conditional(NamedTuple):
    """A run of `if … then … else`, flat so that a long one needs no deep recursion."""

    cases: tuple[tuple["Term", "Term"], ...]
    otherwise: "Term"


class FunctionCall(NamedTuple):
    """A call of `min`, `max`, `count`, `doubled` or `bonus`, or the `size` of a list."""

    function: str
    arguments: tuple["Term", ...]


@dataclass(frozen=True, eq=False)
class FaceQuestion:
    """A question about a pool's faces: `highest`, `lowest`, `alike`, or a `count` of those that pass a test."""

    function: str
    pool: Input
    sign: str = ""
    against: "FileFormula | None" = None


class DiceWithFormulas(NamedTuple):
    """Dice, as pieces of notation with formulas among them: `(@pool)d6` or `1d@step!`."""

    size: "Term | None"
    pieces: tuple["str | Term", ...]


@dataclass(frozen=True, eq=False)
class FileFormula:
    """A checked formula. `size` and `depth` count the formulas that it names as if they were written out."""

    label: str
    text: str
    term: "Term"
    sort: Sort
    words: Sequence[str]
    inputs: Sequence[Input]
    faces: Sequence[FaceQuestion]
    size: int
    depth: int

    @cached_property
    def all_inputs(self) -> Sequence[Input]:
        """Its inputs, with the pools whose faces it asks about."""
        return (*self.inputs, *(question.pool for question in self.faces))

    def reads(self, *sources: InputSource) -> list[Input]:
        """Return the inputs that come from these sources."""
        return [input for input in self.all_inputs if input.source in sources]


Term = (
    Node
    | Input
    | Literal
    | Compare
    | Logic
    | Conditional
    | FunctionCall
    | FaceQuestion
    | DiceWithFormulas
    | FileFormula
)


def parts_of(term: Term) -> Iterable[Term]:
    """Return the terms directly inside one. A formula that is named counts as having none."""
    match term:
        case Chain():
            return term.terms
        case Wrapped():
            return (term.inner,)
        case Group():
            return term.members
        case Compare():
            return term.left, term.right
        case Logic():
            return term.parts
        case Conditional():
            return (*(part for case in term.cases for part in case), term.otherwise)
        case FunctionCall():
            return term.arguments
        case FaceQuestion() if term.against:
            return (term.against,)
        case DiceWithFormulas():
            return [piece for piece in (term.size, *term.pieces) if not isinstance(piece, str | None)]
    return ()
