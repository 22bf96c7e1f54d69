"""Reads dice notation into a syntax tree, by recursive descent."""

import re
from collections.abc import Callable
from typing import Literal, NoReturn, cast

from engine.base import limits
from engine.base.errors import Refusal
from engine.base.text import cite
from engine.dice.die import FATE, Die
from engine.dice.syntax import (
    Again,
    Bound,
    Chain,
    Dice,
    Expression,
    Group,
    Keep,
    Modifier,
    Node,
    Number,
    Reference,
    Test,
    Wrapped,
)

_FLAGS = re.IGNORECASE | re.ASCII
_SPACE = re.compile(r"\s*")
_NUMBER = re.compile(r"[0-9]+")
_SIDES = re.compile(r"d(\d+|%|f)", _FLAGS)
_REFERENCE = re.compile(r"@([^\W\d]\w*(?:-(?![dD][\d%])[^\W\d]\w*)*)")
_SUM = re.compile(r"\s*([+-])")
_PRODUCT = re.compile(r"\s*([*/])")
_SIGNS = re.compile(r"[-+\s]*")
_LABEL = re.compile(r"\s*\[([^\[\]]*)\]")
_MODIFIER = re.compile(r"k[hlm]?|d[hl]|d(?=\d)|!!?|r[or]|min|max|cs", _FLAGS)
_TEST = re.compile(r"([<>]=?|=)(-?\d+)|(\d+)", _FLAGS)
_START = re.compile(r"[-+\s]*(?:[\d({@]|d[\d%]|df(?![a-z])|df(?:k|d[hl]|r[or]|cs|min|max))", _FLAGS)
_NO_NOTE = re.compile(
    r"(?:(?:k[hlm]?|d[hl]|!!?)\d*|(?:d|r[or]?|e|x ?|min|max|cs ?|!!?)?(?:(?:[<>]=?|[=≤≥]) ?)?\d{1,9}(?!\d)|d%|df)++"
    r"(?![^\s+*/-])",
    _FLAGS,
)
_ANOTHER_TERM = re.compile(r"[\d@]|d(?!1\b)[\d%f]", _FLAGS)
# Signs as books print them. A dash may also lead in to a note, so it is a minus only before a term.
_PRINTED = re.compile(r"[−×÷]|–(?=\s*(?:[\d(@{]|[dD][\d%]))")
_PLAIN = {"−": "-", "–": "-", "×": "*", "÷": "/"}
_OTHER_ROLLERS = (
    (
        r"r([<>=]*\d+)",
        "Rollers disagree about r{0}. Type ro{0} to reroll once, or rr{0} to reroll until clear.",
    ),
    (r"e([<>=]*\d*)(?![a-z])", "Rollers disagree about e{0}. Type !{0} to explode."),
    (r"x(\d*)(?![a-z])", "Rollers disagree about x{0}. Type *{0} to multiply, or ! to explode."),
    (r"(?:cs)?([≤≥])", "Type cs>= or cs<= in place of {0}, with no spaces, to count successes."),
    (r"([<>=]+\d*)", "Rollers disagree about {0}. Type cs{0} to count successes."),
)


def looks_like_dice(text: str) -> bool:
    """Say whether `text` begins as an expression does, so that a fault in it is one of notation."""
    return bool(_START.match(text.replace("−", "-")))


def parse(text: str) -> Expression:
    """Read text that must be an expression and nothing more."""
    expression, rest = parse_start(text)
    if rest:
        raise Refusal(f"{cite(rest)} is not dice notation.").pointing(text, len(text.rstrip()) - len(rest))
    return expression


def parse_start(text: str) -> tuple[Expression, str]:
    """Read the expression that `text` begins with, and return it with the words that follow."""
    if len(text) > limits.LINE:
        raise Refusal(f"An expression has at most {limits.LINE:,} characters.")
    parser = _Parser(text if text.isascii() else _PRINTED.sub(lambda sign: _PLAIN[sign[0]], text))
    root = parser.sum()
    read = parser.text[: parser.at]
    if parser.at < len(text):
        parser.check_rest()
    return Expression(read.strip(), root, parser.dice > 0, tuple(parser.references)), text[
        len(read) :
    ].strip()


class _Parser:
    def __init__(self, text: str) -> None:
        self.text = text
        self.at = 0
        self.depth = 0
        self.dice = 0
        self.references: list[str] = []

    def fail(self, message: str, at: int | None = None) -> NoReturn:
        raise Refusal(message).pointing(self.text, self.at if at is None else at)

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if match := pattern.match(self.text, self.at):
            self.at = match.end()
        return match

    def sum(self) -> Node:
        return self.chain(_SUM, self.product)

    def product(self) -> Node:
        return self.chain(_PRODUCT, self.term)

    def chain(self, operator: re.Pattern[str], term: Callable[[], Node]) -> Node:
        terms, operators = [term()], []
        while match := self.take(operator):
            operators.append(match[1])
            terms.append(term())
        return Chain(tuple(terms), tuple(operators)) if operators else terms[0]

    def term(self) -> Node:
        signs = self.take(_SIGNS)
        node = self.atom()
        if label := self.take(_LABEL):
            node = Wrapped(node, after=f" [{label[1]}]")
        return Wrapped(node, before="-") if signs and signs[0].count("-") % 2 else node

    def atom(self) -> Node:
        start, dice_before = self.at, self.dice
        size: Node | None = None
        if digits := self.take(_NUMBER):
            size = Number(self.number(digits[0]))
        elif self.text.startswith("(", start):
            size = Wrapped(self.enclosed(")")[0], "(", ")")
        elif self.text.startswith("{", start):
            return self.group()
        elif reference := self.take(_REFERENCE):
            self.references.append(reference[1])
            return Reference(reference[1])
        if sides := self.take(_SIDES):
            if self.dice > dice_before:
                self.fail("The number of dice cannot itself be rolled.", start)
            return self.dice_term(size or Number(1), sides, start)
        return size or self.fail("Expected a number or dice here, such as 2d6.")

    def number(self, digits: str) -> int:
        if len(digits) > 12 or abs(int(digits)) > limits.NUMBER:
            self.fail(f"A number is at most {limits.NUMBER:,}.", self.at - len(digits))
        return int(digits)

    def enclosed(self, closer: str) -> tuple[Node, ...]:
        self.depth += 1
        if self.depth > limits.BRACKETS:
            self.fail(f"Brackets nest at most {limits.BRACKETS} deep.")
        members: list[Node] = []
        while not members or (closer == "}" and self.text.startswith(",", self.at)):
            self.at += 1
            members.append(self.sum())
            self.take(_SPACE)
        if not self.text.startswith(closer, self.at):
            self.check_other_rollers()
            self.fail(f"Expected {closer} here.")
        self.at += 1
        self.depth -= 1
        return tuple(members)

    def dice_term(self, size: Node, sides: re.Match[str], start: int) -> Dice:
        if isinstance(size, Number) and size.value > limits.DICE:
            self.fail(f"A roll has at most {limits.DICE:,} dice.", start)
        if sides[1] in "fF":
            die = FATE
        elif 1 <= (number := 100 if sides[1] == "%" else self.number(sides[1])) <= limits.SIDES:
            die = Die.of(number)
        else:
            self.fail(f"A die has from 1 to {limits.SIDES:,} sides.", sides.start(1))
        self.dice += 1
        modifiers, success = self.modifiers(die)
        return Dice(size, die, modifiers, success, self.text[start : self.at])

    def group(self) -> Group:
        members = self.enclosed("}")
        start = self.at
        modifiers, success = self.modifiers(None)
        if len(members) == 1 and self.at > start:
            self.fail("A mixed pool needs two or more parts, as in {1d8,1d6}kh. Leave out the braces.", start)
        return Group(members, modifiers, success, self.text[start : self.at])

    def modifiers(self, die: Die | None) -> tuple[tuple[Modifier, ...], Test | None]:
        modifiers: list[Modifier] = []
        while match := self.take(_MODIFIER):
            if len(modifiers) == limits.BRACKETS:
                self.fail(f"Dice take at most {limits.BRACKETS} modifiers.", match.start())
            way = match[0].lower()
            if way == "cs":
                success = self.test() or self.fail("Say what counts as a success, as in cs>=7.")
                if _MODIFIER.match(self.text, self.at):
                    self.fail("Counting successes comes last.")
                return tuple(modifiers), success
            if way[0] in "!r":
                modifiers.append(self.again(way, die, match.start()))
                continue
            digits = self.take(_NUMBER)
            if way[0] == "m":
                digits = digits or self.fail(f"Say the bound, as in {way}2.")
                modifiers.append(Bound(way, self.number(digits[0])))
            else:
                way = {"k": "kh", "d": "dl"}.get(way, way)
                modifiers.append(Keep(way, self.number(digits[0]) if digits else 1))
        return tuple(modifiers), None

    def again(self, way: str, die: Die | None, start: int) -> Again:
        if die is None:
            self.fail(f"A mixed pool cannot take {way}. Put it on the dice inside.", start)
        lowest, highest = int(die.faces[0]), int(die.faces[-1])
        test = self.test() or Test("=", highest if way[0] == "!" else lowest)
        if way != "ro" and test.passes(lowest) and test.passes(highest):
            self.fail(f"Every face of a {die.name} would roll again, for ever.", start)
        return Again(cast(Literal["!", "!!", "ro", "rr"], way), test)

    def test(self) -> Test | None:
        match = self.take(_TEST)
        return Test(match[1] or "=", self.number(match[2] or match[3])) if match else None

    def check_rest(self) -> None:
        """Refuse what follows the expression, unless it can only be a note."""
        end = self.at
        self.take(_SPACE)
        if self.at == end:
            self.check_other_rollers()
            self.fail(f"{cite(self.text[end:].split()[0])} is not dice notation.")
        if stray := _NO_NOTE.match(self.text, self.at) or _REFERENCE.match(self.text, self.at):
            self.check_other_rollers(spaced=True)
            joiner = "+" if _ANOTHER_TERM.match(stray[0]) else ""
            joined = cite(self.text[:end].strip() + joiner + stray[0].replace(" ", ""))
            self.fail(f"{cite(stray[0])} stands apart. Type {joined}, or put # before a note.")

    def check_other_rollers(self, spaced: bool = False) -> None:
        ahead = self.text[self.at : self.at + 20]
        for pattern, message in _OTHER_ROLLERS:
            if match := re.match(pattern, ahead.replace(" ", "") if spaced else ahead, _FLAGS):
                self.fail(message.format(match[1]))
