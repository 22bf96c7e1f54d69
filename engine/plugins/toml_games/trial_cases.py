"""Made-up sheets and arguments, with which a roll is tried while its file is checked."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from random import Random

from engine.base import limits
from engine.dice.parser import parse
from engine.dice.syntax import Constant
from engine.plugins.toml_games.formulas import (
    FileFormula,
    Input,
    InputKey,
    InputSource,
    Literal,
    Sort,
    Term,
    Value,
    parts_of,
)
from engine.plugins.toml_games.notation import Notation, notation_of
from engine.plugins.toml_games.rolls import FROM_THE_DICE, Roll

_CASES = 300
_CHANCE_OF_VARYING = 0.7


@dataclass(frozen=True)
class Case:
    """One set of values for a roll's @names. Those that are not `given` have their usual ones."""

    given: Mapping[InputKey, Value] = field(default_factory=dict)
    mod: int = 0
    variants: Sequence[str] = ()

    def read(self, input: Input) -> Value:
        value = self.given.get(input.key, input.domain.usual)
        if input.sort is Sort.LIST or (input.source is InputSource.STATUS and input.name == "effects"):
            return value or ()
        if value is None:
            return None
        if input.sort is Sort.DICE:
            expression = parse(value)
            return Notation(expression, dict.fromkeys(expression.references, 0))
        if input.sort is Sort.CHARACTER:
            return input.holder
        return value

    def notation(self, formula: FileFormula) -> Notation:
        return notation_of(formula, self.read, lambda input: input.label, tidy=False)


def varied_cases(roll: Roll, guards: Sequence[FileFormula]) -> Iterator[Case]:
    """Yield the usual case, and then others at and round the numbers and words that the formulas name."""
    formulas = [*roll.dice, *roll.judging, *guards]
    all_inputs = [input for formula in formulas for input in formula.inputs]
    inputs = {input.key: input for input in all_inputs if input.source not in FROM_THE_DICE}
    constants = {value for formula in formulas for value in _constants(formula)}
    words = sorted(value for value in constants if isinstance(value, str))
    numbers = _numbers_near(value for value in constants if isinstance(value, int))
    variant_choices = [[], *([name] for name in roll.variants)]
    random = Random(0)
    yield Case()
    for _ in range(_CASES):
        given = {
            key: random.choice(_candidates(input, numbers, words))
            for key, input in inputs.items()
            if random.random() < _CHANCE_OF_VARYING
        }
        mod = random.choice([0, 0, random.choice(numbers), -random.choice(numbers)])
        yield Case(given, mod, random.choice(variant_choices))


def _numbers_near(constants: Iterable[int]) -> list[int]:
    """Return these numbers and their neighbours, with a few small and negative ones."""
    numbers = sorted({value + step for value in (0, 2, *constants) for step in (-1, 0, 1)})
    negatives = [-number for number in numbers if number > 1]
    return numbers + negatives[:4]


def _candidates(input: Input, numbers: Sequence[int], words: Sequence[str]) -> list[object]:
    """Return the values worth trying for an @name. If it is optional, about a quarter are None."""
    domain = input.domain
    values: list[object] = [domain.usual]
    if domain.sort is Sort.TRUTH:
        values = [False, True]
    elif domain.sort is Sort.WORD:
        values += domain.words or words
    elif domain.sort in (Sort.LIST, Sort.NOTHING):  # The second is a character's effects.
        values += [[word] for word in words]
    elif domain.sort is Sort.NUMBER and isinstance(domain.usual, int):
        bounds = [bound for bound in (domain.least, domain.most) if abs(bound) < limits.NUMBER]
        near = (*numbers, *bounds, 2 * domain.usual, domain.usual + 1)
        values += [number for number in near if domain.least <= number <= domain.most]
    if domain.optional:
        values += [None] * (1 + len(values) // 3)
    return values


def _constants(term: Term) -> Iterator[object]:
    """Yield the numbers and words that are written in a term, and in the formulas that it names."""
    if isinstance(term, Constant | Literal):
        yield term.value
    elif isinstance(term, FileFormula):
        yield from _constants(term.term)
    for part in parts_of(term):
        yield from _constants(part)
