"""Turns a formula with dice in it into plain dice notation, as it stands for one roll."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from engine.base.errors import Refusal
from engine.base.limits import DICE
from engine.base.text import cite
from engine.dice.die import DigitDie
from engine.dice.grammar import Grammar, NotationError
from engine.dice.roller import settled
from engine.dice.syntax import Chain, Constant, DiceTerm, Expression, Group, Keep, Node, Reference, Wrapped
from engine.plugins.toml_games.evaluation import Read, branch, missing, number
from engine.plugins.toml_games.formulas import (
    Conditional,
    DiceWithFormulas,
    FileFormula,
    FunctionCall,
    Input,
    Sort,
    Term,
    parts_of,
)


class Notation(NamedTuple):
    """Dice that are ready to roll: an expression, and a number for each of its @references."""

    expression: Expression
    values: Mapping[str, int]


def notation_of(formula: FileFormula, read: Read, label: Callable[[Input], str], tidy: bool) -> Notation:
    """Return a formula as dice that are ready to roll.

    `label` gives what the log calls an @name. If `tidy`, needless zeros and brackets are left out.
    """
    writer = _NotationWriter(read, label, tidy)
    root = writer.write(formula.term)
    if tidy:
        root = _unbracketed(root)
    return Notation(Expression(formula.text, root, writer.has_dice, tuple(writer.values)), writer.values)


@lru_cache(maxsize=256)
def plain_dice(text: str) -> DiceTerm:
    """Read notation that must be one lot of dice, such as `4d6kh3`."""
    grammar = Grammar(text)
    dice = grammar.atom()
    if not isinstance(dice, DiceTerm) or grammar.at < len(text):
        grammar.fail(f"{cite(text[grammar.at :])} is not dice notation.")
    return dice


class _NotationWriter:
    """Writes the terms of a formula as nodes of dice notation, and gathers the values that they refer to."""

    def __init__(self, read: Read, label: Callable[[Input], str], tidy: bool) -> None:
        self.read = read
        self.label = label
        self.tidy = tidy
        self.values: dict[str, int] = {}
        self.has_dice = False
        self.doubling = False

    def write(self, term: Term) -> Node:
        match term:
            case Constant():
                return term
            case Input() if term.sort is Sort.DICE:
                return self.dice_held_by(term)
            case Input():
                return self.reference(self.label(term), number(term, self.read))
            case FileFormula(sort=Sort.DICE):
                return _bracketed(self.write(term.term))
            case FileFormula():
                return self.reference(term.label, number(term, self.read))
            case DiceWithFormulas():
                return self.dice(self.spelled_out(term))
            case Chain():
                return self.chain(term)
            case Wrapped(before="("):
                return _bracketed(self.write(term.inner))
            case Wrapped():
                return term._replace(inner=self.write(term.inner))
            case Group():
                return term._replace(members=tuple(map(self.write, term.members)))
            case Conditional():
                return self.write(branch(term, self.read))
            case FunctionCall("doubled"):
                return self.doubled(term.arguments[0])
            case FunctionCall("min") if _has_dice(term):
                return self.keep_one("kl", term.arguments)
            case FunctionCall("max") if _has_dice(term):
                return self.keep_one("kh", term.arguments)
        return Constant(number(term, self.read))

    def keep_one(self, way: str, terms: Sequence[Term]) -> Group:
        """Write `min` or `max` of dice as a mixed pool that keeps its lowest or highest member."""
        return Group(tuple(map(self.write, terms)), (Keep(way, 1),), None, way)

    def reference(self, label: str, value: int) -> Reference:
        """Return a reference to a value. A label that already stands for another value gets a prime."""
        while self.values.setdefault(label, value) != value:
            label += "'"
        return Reference(label)

    def chain(self, chain: Chain) -> Node:
        written = chain._replace(terms=tuple(map(self.write, chain.terms)))
        if self.tidy and _is_sum(written):
            return self.without_zeros(_addends(written))
        return written

    def without_zeros(self, addends: Sequence[tuple[str, Node]]) -> Node:
        """Return the sum of these signed terms, less its zeros. One stays if a minus would come first."""
        shown = [(sign, node) for sign, node in addends if not self.is_zero(node)]
        if not shown or shown[0][0] != "+":
            shown.insert(0, addends[0])
        signs, terms = zip(*shown, strict=True)
        if len(terms) == 1:
            return shown[0][1]
        return Chain(terms, signs[1:])

    def is_zero(self, node: Node) -> bool:
        if isinstance(node, Reference):
            return self.values[node.name] == 0
        node = _unbracketed(node)
        if isinstance(node, Chain) and set(node.operators) == {"*"}:
            is_plain = all(isinstance(term, Constant | Reference) for term in node.terms)
            return is_plain and any(map(self.is_zero, node.terms))
        return node == Constant(0)

    def spelled_out(self, throw: DiceWithFormulas) -> DiceTerm:
        """Return a throw as plain dice, with a number in place of each formula."""
        text = ""
        if throw.size is not None:
            size = number(throw.size, self.read)
            text = str(max(0, min(size, DICE + 1)))  # One past the limit is enough to be refused.
        for piece in throw.pieces:
            if isinstance(piece, str):
                text += piece
            else:
                text += str(number(piece, self.read))
        try:
            return plain_dice(text)
        except NotationError as error:
            raise Refusal(f"{cite(text)} cannot be rolled. {error.reason}") from None

    def dice_held_by(self, input: Input) -> Node:
        """Write the dice that were typed for an argument, or that a sheet holds."""
        notation: Notation | None = self.read(input)
        if notation is None:
            raise missing(input)
        return _bracketed(self.adopt(notation.expression.root, notation.values))

    def adopt(self, node: Node, values: Mapping[str, int]) -> Node:
        """Copy parsed notation into this one, with the values of its references."""
        match node:
            case Reference():
                return self.reference(node.name, values[node.name])
            case Chain():
                return node._replace(terms=tuple(self.adopt(part, values) for part in node.terms))
            case Wrapped():
                return node._replace(inner=self.adopt(node.inner, values))
            case Group():
                members = tuple(self.adopt(part, values) for part in node.members)
                return settled(node, values)._replace(members=members)
            case DiceTerm():
                return self.dice(settled(node, values)._replace(size=self.adopt(node.size, values)))
        return node

    def doubled(self, term: Term) -> Node:
        """Write a term with twice as many of each of its dice."""
        was_doubling = self.doubling
        self.doubling = True
        node = self.write(term)
        self.doubling = was_doubling
        return _bracketed(node)

    def dice(self, dice: DiceTerm) -> Node:
        """Write one lot of dice, twice over if it stands inside `doubled`."""
        # The first dice stay even if there are none of them, since @natural is theirs.
        if self.tidy and self.has_dice and dice.size == Constant(0):
            return Constant(0)
        self.has_dice = True
        if not self.doubling:
            return dice
        # Dice that are kept from must be rolled twice over, and not as one pool of twice the size.
        keeps = any(isinstance(modifier, Keep) for modifier in dice.modifiers)
        if keeps or not isinstance(dice.size, Constant) or isinstance(dice.die, DigitDie):
            return _bracketed(Chain((dice, dice), ("+",)))
        size = 2 * dice.size.value
        return dice._replace(size=Constant(size), text=re.sub(r"^[0-9,]*", str(size), dice.text))


def _is_sum(chain: Chain) -> bool:
    return chain.operators[0] in "+-"


def _signed_terms(chain: Chain) -> list[tuple[str, Node]]:
    return list(zip(("+", *chain.operators), chain.terms, strict=True))


def _addends(chain: Chain) -> list[tuple[str, Node]]:
    """Return the terms of a sum with their signs, opening any bracketed sum that is added to it."""
    addends = []
    for sign, node in _signed_terms(chain):
        inner = _unbracketed(node)
        if sign == "+" and isinstance(inner, Chain) and _is_sum(inner):
            addends += _signed_terms(inner)
        else:
            addends.append((sign, node))
    return addends


def _bracketed(node: Node) -> Node:
    if isinstance(node, Chain):
        return Wrapped(node, "(", ")")
    return node


def _unbracketed(node: Node) -> Node:
    if isinstance(node, Wrapped) and node.before == "(":
        return node.inner
    return node


def _has_dice(term: Term) -> bool:
    if isinstance(term, Input | FileFormula):
        return term.sort is Sort.DICE
    return isinstance(term, DiceWithFormulas | Group) or any(map(_has_dice, parts_of(term)))
