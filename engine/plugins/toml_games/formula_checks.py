"""Checks that a formula's terms fit one another, and that it is within the limits."""

from collections.abc import Sequence
from typing import NamedTuple

from engine.base.errors import Refusal
from engine.base.text import advice, cite, find
from engine.dice.syntax import Chain, Group, Wrapped
from engine.plugins.toml_games import limits
from engine.plugins.toml_games.formulas import (
    Compare,
    Conditional,
    DiceWithFormulas,
    FaceQuestion,
    FileFormula,
    FunctionCall,
    Input,
    Literal,
    Logic,
    Sort,
    Term,
    parts_of,
)

NUMERIC = (Sort.NUMBER, Sort.TRUTH)
ROLLABLE = (*NUMERIC, Sort.DICE)
# A number counts as true unless it is 0, a character if one was named, and a list unless it is empty.
TESTABLE = (*NUMERIC, Sort.CHARACTER, Sort.LIST)
SHOWABLE = (*NUMERIC, Sort.WORD, Sort.CHARACTER, Sort.NOTHING)
_TERMS_PER_THROW = 5  # Dice count as several terms, being more work.


class _Shape(NamedTuple):
    """What a term comes to: its sort, and the words that it can be, if they are known."""

    sort: Sort
    words: Sequence[str] = ()


class _ShapedTerm(NamedTuple):
    """A term inside another, with its shape."""

    term: Term
    shape: _Shape


def checked(term: Term, text: str, label: str = "") -> FileFormula:
    """Check a term, and return it as a formula that knows its sort, its inputs and its size."""
    checker = _Checker()
    sort, words = checker.shape(term, 1)
    inputs, faces = list(checker.inputs), list(checker.faces)
    return FileFormula(label, text, term, sort, words, inputs, faces, checker.size, checker.depth)


def require(formula: FileFormula, sorts: Sequence[Sort]) -> FileFormula:
    """Return the formula, or refuse it if it is not of one of these sorts."""
    _require_sort(_ShapedTerm(formula.term, _Shape(formula.sort)), sorts)
    return formula


def require_word(formula: FileFormula, words: Sequence[str]) -> None:
    """Refuse a formula that can come to a word other than these."""
    _require_among(formula.words, words)


class _Checker:
    """Walks one formula, and gathers its inputs, its size and its depth on the way."""

    def __init__(self) -> None:
        self.inputs: dict[Input, None] = {}
        self.faces: dict[FaceQuestion, None] = {}
        self.size = 0
        self.depth = 0

    def shape(self, term: Term, depth: int) -> _Shape:
        """Check a term and all that is inside it, and return what it comes to."""
        self.measure(term, depth)
        parts = [_ShapedTerm(part, self.shape(part, depth + 1)) for part in parts_of(term)]
        match term:
            case FileFormula():
                return _Shape(term.sort, term.words)
            case Input():
                return _Shape(term.domain.sort, term.domain.words)
            case Literal(str(word)):
                return _Shape(Sort.WORD, (word,))
            case Literal(None):
                return _Shape(Sort.NOTHING)
            case Literal():
                return _Shape(Sort.TRUTH)
            case Wrapped(before="("):
                return parts[0].shape
            case Chain() | Wrapped() | FunctionCall("min" | "max" | "doubled"):
                return _arithmetic_shape(parts)
            case FunctionCall("size"):
                return _Shape(Sort.NUMBER)
            case FunctionCall("bonus"):
                _check_member(*parts)
                return _Shape(Sort.NUMBER)
            case Compare("has") if parts[0].shape.sort is Sort.LIST:
                _check_member(*parts)
                return _Shape(Sort.TRUTH)
            case Compare("has"):
                _require_sort(parts[1], [Sort.WORD])
                return _Shape(Sort.TRUTH)
            case Group():
                _require_all(parts, ROLLABLE)
                return _Shape(Sort.DICE)
            case DiceWithFormulas():
                if term.size is not None and parts[0].shape.sort is Sort.DICE:
                    raise Refusal("The number of dice cannot itself be rolled.")
                _require_all(parts, NUMERIC)
                return _Shape(Sort.DICE)
            case Compare():
                _check_comparison(term.sign, *parts)
                return _Shape(Sort.TRUTH)
            case Logic():
                _require_all(parts, TESTABLE)
                return _Shape(Sort.TRUTH)
            case Conditional():
                *cases, otherwise = parts
                conditions, results = cases[::2], cases[1::2]
                _require_all(conditions, TESTABLE)
                return _choice_shape([*results, otherwise])
        _require_all(parts, NUMERIC)
        return _Shape(Sort.NUMBER)

    def measure(self, term: Term, depth: int) -> None:
        """Add one term to the running totals, and refuse the formula if they pass the limits."""
        if isinstance(term, DiceWithFormulas):
            self.size += _TERMS_PER_THROW
        else:
            self.size += 1
        if isinstance(term, FileFormula):
            self.inputs |= dict.fromkeys(term.inputs)
            self.faces |= dict.fromkeys(term.faces)
            self.size += term.size
            depth += term.depth
        elif isinstance(term, Input):
            self.inputs[term] = None
        elif isinstance(term, FaceQuestion):
            self.faces[term] = None
        self.depth = max(self.depth, depth)
        if self.size > limits.TERMS or depth > limits.TERM_DEPTH:
            raise Refusal(
                f"With the formulas that it names written out, a formula has at most {limits.TERMS:,} terms, "
                f"{limits.TERM_DEPTH} deep."
            )


def _require_all(parts: Sequence[_ShapedTerm], sorts: Sequence[Sort]) -> None:
    for part in parts:
        _require_sort(part, sorts)


def _require_sort(part: _ShapedTerm, sorts: Sequence[Sort]) -> None:
    term, sort = part.term, part.shape.sort
    if sort in sorts:
        return
    if sort is Sort.DICE:
        raise Refusal("Dice cannot be rolled here.")
    if isinstance(term, Literal) and isinstance(term.value, str):
        raise Refusal(f"{cite(term.value)} is only a word. For a value of that name, write @{term.value}.")
    subject = "Part of it"
    if isinstance(term, Input | FileFormula):
        subject = f"@{term.label}"
    raise Refusal(f"{subject} is {sort.value}, where {sorts[0].value} is needed.")


def _check_comparison(sign: str, left: _ShapedTerm, right: _ShapedTerm) -> None:
    """Refuse a comparison of things that cannot be compared, or with a word that never comes up."""
    is_equality = sign in ("=", "!=")
    tests_for_none = is_equality and Sort.NOTHING in (left.shape.sort, right.shape.sort)
    if tests_for_none:
        # An @name that holds dice can be asked whether it is none, since that rolls nothing.
        if any(part.shape.sort is Sort.DICE and not isinstance(part.term, Input) for part in (left, right)):
            raise Refusal("Dice cannot be rolled here.")
    elif not is_equality or left.shape.sort is not right.shape.sort or left.shape.sort in ROLLABLE:
        _require_all((left, right), NUMERIC)
    elif isinstance(right.term, Literal):
        _require_among(right.shape.words, left.shape.words)
    elif isinstance(left.term, Literal):
        _require_among(left.shape.words, right.shape.words)


def _check_member(members: _ShapedTerm, word: _ShapedTerm) -> None:
    """Refuse to look for a word in what is no list, or in one that can never have it."""
    _require_sort(members, [Sort.LIST])
    _require_sort(word, [Sort.WORD])
    if isinstance(word.term, Literal):
        _require_among(word.shape.words, members.shape.words)


def _require_among(words: Sequence[str], known: Sequence[str]) -> None:
    """Refuse a word that is not among the known ones. If none is known, any will do."""
    if not known:
        return
    for word in words:
        if not find(word, known):
            raise Refusal(f"It is never {cite(word)}. {advice(word, known)}")


def _arithmetic_shape(parts: Sequence[_ShapedTerm]) -> _Shape:
    """Return the shape of arithmetic on these parts: dice if any of them is, and otherwise a number."""
    _require_all(parts, ROLLABLE)
    if any(part.shape.sort is Sort.DICE for part in parts):
        return _Shape(Sort.DICE)
    return _Shape(Sort.NUMBER)


def _choice_shape(branches: Sequence[_ShapedTerm]) -> _Shape:
    """Return the shape of a choice between branches, any of which may be `none`."""
    with_value = [part for part in branches if part.shape.sort is not Sort.NOTHING]
    sorts = {part.shape.sort for part in with_value}
    if not sorts:
        return _Shape(Sort.NOTHING)
    if len(sorts) > 1:
        return _arithmetic_shape(with_value)
    if not all(part.shape.words for part in with_value):
        return _Shape(sorts.pop())
    words = dict.fromkeys(word for part in with_value for word in part.shape.words)
    return _Shape(sorts.pop(), list(words))
