"""Works out a formula. There are no loops, so the work is at most its size."""

import operator
import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence

from engine.base.errors import Refusal
from engine.base.text import find, fold
from engine.dice.roller import calculate
from engine.dice.syntax import Chain, Constant, Wrapped
from engine.plugins.toml_games.formulas import (
    Compare,
    Conditional,
    FaceQuestion,
    FileFormula,
    FunctionCall,
    Input,
    InputSource,
    Literal,
    Logic,
    Sort,
    Term,
    Value,
)

# Gives the value of an @name. That of a pool is its Hand.
Read = Callable[[Input], Value]

_NUMBERED = re.compile(r"(.+) ([+-][0-9]{1,10})")
_SIGNS: Mapping[str, Callable[[Value, Value], bool]] = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
# `count` is given conditions, each worth 1 or 0. `doubled` doubles only dice, so it leaves a number as it is.
_FUNCTIONS: Mapping[str, Callable[[list[int]], int]] = {"min": min, "max": max, "count": sum, "doubled": sum}


def evaluate(term: Term, read: Read) -> Value:
    """Return the value of a term that has no dice in it."""
    match term:  # The odds run this thousands of times, so the commonest kinds come first.
        case Input():
            value = read(term)
            if term.source is not InputSource.POOL:
                return value
            return value.natural if term.name == "natural" else value.total
        case FileFormula():
            return evaluate(term.term, read)
        case Constant() | Literal():
            return term.value
        case Compare():
            return _compare(term, read)
        case Logic():
            return _decide(term, read)
        case Conditional():
            return evaluate(branch(term, read), read)
        case FaceQuestion():
            return _answer(term, read)
        case Chain():
            total = number(term.terms[0], read)
            for sign, part in zip(term.operators, term.terms[1:], strict=True):
                total = calculate(sign, total, number(part, read))
            return total
        case FunctionCall("size"):
            return len(evaluate(term.arguments[0], read) or ())
        case FunctionCall("bonus"):
            members, word = (evaluate(argument, read) for argument in term.arguments)
            return _numbers_in(members).get(fold(word or ""))
        case FunctionCall():
            return _FUNCTIONS[term.function]([number(argument, read) for argument in term.arguments])
        case Wrapped(before="-"):
            return -number(term.inner, read)
        case Wrapped():
            return evaluate(term.inner, read)
    raise Refusal("Dice cannot be rolled here.")


def number(term: Term, read: Read) -> int:
    """Return a value that must be there. A condition is 1 if it holds, and otherwise 0."""
    value = evaluate(term, read)
    if value is None:
        raise missing(term)
    return int(value)


def missing(term: Term) -> Refusal:
    """Return the refusal for a term that came to none where a value is needed."""
    if isinstance(term, Input) and term.source is InputSource.ARGUMENT:
        return Refusal(f"It needs {term.holder}=.")
    if isinstance(term, Input | FileFormula) and term.label:
        return Refusal(f"It needs a number for @{term.label}, and there is none.")
    return Refusal("It needs a number for a formula, and there is none.")


def branch(when: Conditional, read: Read) -> Term:
    """Return the term that follows the first condition that holds."""
    for condition, result in when.cases:
        if evaluate(condition, read):
            return result
    return when.otherwise


def _decide(logic: Logic, read: Read) -> bool:
    """Work out `not`, or `and` or `or` as far as the first part that settles it."""
    if logic.word == "not":
        return not evaluate(logic.parts[0], read)
    settling = logic.word == "or"
    for part in logic.parts:
        if bool(evaluate(part, read)) == settling:
            return settling
    return not settling


def _compare(comparison: Compare, read: Read) -> bool:
    sign = comparison.sign
    left = evaluate(comparison.left, read)
    right = evaluate(comparison.right, read)
    if sign == "has" and isinstance(comparison.left, Input) and comparison.left.sort is Sort.LIST:
        return fold(right or "") in _numbers_in(left)
    if sign == "has":
        return find(right or "", left or ()) is not None
    if isinstance(left, str) and isinstance(right, str):
        return _SIGNS[sign](fold(left), fold(right))
    if left is None and sign not in ("=", "!="):
        raise missing(comparison.left)
    if right is None and sign not in ("=", "!="):
        raise missing(comparison.right)
    return _SIGNS[sign](left, right)


def _numbers_in(members: Sequence[str] | None) -> dict[str, int | None]:
    """Return a list's members by their folded names, each with its number if it has one: `stealth +6`."""
    numbers: dict[str, int | None] = {}
    for member in members or ():
        numbered = _NUMBERED.fullmatch(member)
        if numbered:
            numbers[fold(numbered[1])] = int(numbered[2])
        else:
            numbers[fold(member)] = None
    return numbers


def _answer(question: FaceQuestion, read: Read) -> int:
    faces: tuple[int, ...] = read(question.pool).faces
    if question.against:
        passes = _SIGNS[question.sign]
        against = number(question.against, read)
        return sum([passes(face, against) for face in faces])
    if question.function == "alike":
        return max(Counter(faces).values(), default=0)
    if question.function == "highest":
        return max(faces, default=0)
    return min(faces, default=0)
