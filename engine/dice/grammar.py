"""The grammar of dice notation, by recursive descent."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Literal, NoReturn, cast

from engine.base import limits
from engine.base.errors import Refusal
from engine.dice.die import FATE, Die, DigitDie
from engine.dice.syntax import (
    Again,
    Bound,
    Chain,
    Constant,
    DiceTerm,
    Group,
    Keep,
    Modifier,
    Node,
    Reference,
    Test,
    Wrapped,
)

# The letter for a die: German books print W, and Russian ones the last two.
D = "[dDwWдДкК]"
FIELD = r"@([^\W\d]\w*(?:-(?![dD][\d%])[^\W\d]\w*)*)"

_MOST_DIGITS = 16  # A longer number is refused without being converted.
_FLAGS = re.IGNORECASE | re.ASCII
_SPACE = re.compile(r"\s*")
_DIGITS = re.compile(r"[0-9]+")
_NUMBER = re.compile(r"[1-9][0-9]{0,2}(?:,[0-9]{3})+(?![0-9])|[0-9]+")
# In a mixed pool a comma parts the members, and no member is written 000.
_NUMBER_IN_POOL = re.compile(r"[1-9][0-9]{0,2}(?:,000)+(?![0-9])|[0-9]+")
_SIDES = re.compile(D + r"(10{0,2}(?:,000)+(?!\d)|\d+|%|(?<=d)f)", _FLAGS)
_REFERENCE = re.compile(FIELD)
_SUM = re.compile(r"\s*([+-])")
_PRODUCT = re.compile(r"\s*([*/])")
_SIGNS = re.compile(r"[-+\s]+")
_LABEL = re.compile(r"\s*\[([^\[\]]*)\]")
_MODIFIER = re.compile(r"k[hlm]?|d[hl]|d(?=\d)|!!?|r[or]|min|max|cs", _FLAGS)
_TEST = re.compile(r"([<>]=?|=)(-?\d+)|(\d+)", _FLAGS)
_FIELD_TEST = re.compile(r"([<>]=?|=)" + FIELD)

_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_SIGNS_IN_PRINT = str.maketrans("−﹣➖➕×✕✖⨯∗⋅÷∕⁄", "---+******///") | _FULL_WIDTH
# A dash may also lead in to a note, so it is a minus only before a term.
_DASH = rf"[‐‑‒–—―⁃﹘](?=[\s(]*(?:[@{{]|[0-9]++(?!st|nd|rd|th)|{D}[0-9%]))"


_die_of = lru_cache(maxsize=64)(Die.of)


def plain_signs(text: str) -> str:
    """Replace the signs that books print with those on a keyboard, one for one."""
    if text.isascii():
        return text
    return re.sub(_DASH, "-", text.translate(_SIGNS_IN_PRINT))


class NotationError(Refusal):
    """A fault at a known place in an expression."""

    def __init__(self, reason: str, text: str, at: int) -> None:
        super().__init__(str(Refusal(reason).pointing(text, at)))
        self.reason = reason
        self.at = at


class MissingTerm(NotationError):
    """No number or dice stand where some must."""


class EndlessDice(NotationError):
    """Dice on which every face would roll again."""


class Grammar:
    """Reads `text` from `at` onward. A language with other kinds of term overrides `atom`."""

    def __init__(self, text: str) -> None:
        self.text = plain_signs(text)
        self.in_pool = False
        self.at = 0
        self.depth = 0
        self.dice_terms = 0
        self.references: list[str] = []

    def fail(self, message: str, at: int | None = None) -> NoReturn:
        """Refuse the text, pointing at `at` or else at where reading has got to."""
        raise NotationError(message, self.text, self.at if at is None else at)

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        """Pass over a pattern if it comes next, and return its match."""
        match = pattern.match(self.text, self.at)
        if match:
            self.at = match.end()
        return match

    def sum(self) -> Node:
        return self.chain(_SUM, self.product)

    def product(self) -> Node:
        return self.chain(_PRODUCT, self.term)

    def chain(self, operator: re.Pattern[str], term: Callable[[], Node]) -> Node:
        """Read one or more terms with operators between them."""
        terms, operators = [term()], []
        while match := self.take(operator):
            operators.append(match[1])
            terms.append(term())
        if not operators:
            return terms[0]
        return Chain(tuple(terms), tuple(operators))

    def term(self) -> Node:
        """Read an atom, with any signs before it and any label after it."""
        signs = self.take(_SIGNS)
        node = self.atom()
        label = self.take(_LABEL)
        if label:
            node = Wrapped(node, after=f" [{label[1]}]")
        if signs and signs[0].count("-") % 2:
            return Wrapped(node, before="-")
        return node

    def atom(self) -> Node:
        """Read a mixed pool, a field, dice, a number or a bracket. The last two may be how many dice there are."""
        start = self.at
        if self.text.startswith("{", start):
            return self.group()
        reference = self.take(_REFERENCE)
        if reference:
            self.references.append(reference[1])
            return Reference(reference[1])
        dice_terms_before = self.dice_terms
        size = self.number_or_bracket()
        sides = self.take(_SIDES)
        if sides:
            if self.dice_terms > dice_terms_before:
                self.fail("The number of dice cannot itself be rolled.", start)
            return self.dice_term(size, sides, start)
        if size is None:
            raise MissingTerm("Expected a number or dice here, such as 2d6.", self.text, self.at)
        return size

    def number_or_bracket(self) -> Node | None:
        digits = self.take(_NUMBER_IN_POOL if self.in_pool else _NUMBER)
        if digits:
            return Constant(self.number(digits[0]))
        if self.text.startswith("(", self.at):
            return Wrapped(self.enclosed(")")[0], "(", ")")
        return None

    def number(self, digits: str) -> int:
        """Return the value of digits that have just been read, and refuse one past the limit."""
        plain_digits = digits.replace(",", "")
        if len(digits) > _MOST_DIGITS or abs(int(plain_digits)) > limits.NUMBER:
            self.fail(f"A number is at most {limits.NUMBER:,}.", self.at - len(digits))
        return int(plain_digits)

    def enclosed(self, closer: str) -> tuple[Node, ...]:
        """Read from an opening bracket to its `closer`. Return the sum in it, or each member of a mixed pool."""
        self.depth += 1
        if self.depth > limits.BRACKETS:
            self.fail(f"Brackets nest at most {limits.BRACKETS} deep.")
        members: list[Node] = []
        was_in_pool, self.in_pool = self.in_pool, closer == "}"
        while not members or (closer == "}" and self.text.startswith(",", self.at)):
            self.at += 1
            members.append(self.sum())
            self.take(_SPACE)
        if not self.text.startswith(closer, self.at):
            self.fail(f"Expected {closer} here.")
        self.at += 1
        self.depth -= 1
        self.in_pool = was_in_pool
        return tuple(members)

    def dice_term(self, size: Node | None, sides: re.Match[str], start: int) -> DiceTerm:
        """Read the modifiers of some dice that begin at `start`, and whose size and sides have been read."""
        if isinstance(size, Constant) and size.value > limits.DICE:
            self.fail(f"A roll has at most {limits.DICE:,} dice.", start)
        die = self.die_with(sides, has_size=size is not None)
        self.dice_terms += 1
        modifiers, success = self.modifiers(die)
        return DiceTerm(size or Constant(1), die, modifiers, success, self.text[start : self.at])

    def die_with(self, sides: re.Match[str], has_size: bool) -> Die:
        """Return the die that has these sides. A d66 is two digits only if no number comes before it."""
        typed = sides[1]
        if typed in "fF":
            return FATE
        if typed in ("66", "666") and not has_size:
            return DigitDie.with_digits(len(typed))
        if typed in ("%", "00"):
            return _die_of(100)
        number = self.number(typed)
        if not 1 <= number <= limits.SIDES:
            self.fail(f"A die has from 1 to {limits.SIDES:,} sides.", sides.start(1))
        return _die_of(number)

    def group(self) -> Group:
        """Read a mixed pool, such as `{1d8,1d6}kh`."""
        members = self.enclosed("}")
        start = self.at
        modifiers, success = self.modifiers(None)
        if len(members) == 1 and self.at > start:
            self.fail("A mixed pool needs two or more parts, as in {1d8,1d6}kh. Leave out the braces.", start)
        return Group(members, modifiers, success, self.text[start : self.at])

    def modifiers(self, die: Die | None) -> tuple[tuple[Modifier, ...], Test | None]:
        """Read the modifiers of dice, or with no `die` of a mixed pool, and then any test of success."""
        modifiers: list[Modifier] = []
        while match := self.take(_MODIFIER):
            if len(modifiers) == limits.BRACKETS:
                self.fail(f"Dice take at most {limits.BRACKETS} modifiers.", match.start())
            way = match[0].lower()
            if way == "cs":
                return tuple(modifiers), self.success()
            if way[0] in "!r":
                modifiers.append(self.again(way, die, match.start()))
            elif way in ("min", "max"):
                modifiers.append(self.bound(way))
            else:
                modifiers.append(self.keep(way))
        return tuple(modifiers), None

    def success(self) -> Test:
        """Read the test after `cs`."""
        test = self.test()
        if not test:
            self.fail("Say what counts as a success, as in cs>=7.")
        if _MODIFIER.match(self.text, self.at):
            self.fail("Counting successes comes last.")
        return test

    def bound(self, way: str) -> Bound:
        """Read the number after `min` or `max`."""
        digits = self.take(_DIGITS)
        if not digits:
            self.fail(f"Say the bound, as in {way}2.")
        return Bound(way, self.number(digits[0]))

    def keep(self, way: str) -> Keep:
        """Read how many dice are kept or dropped: by default, one. A bare `k` is `kh`, and a bare `d` is `dl`."""
        way = {"k": "kh", "d": "dl"}.get(way, way)
        digits = self.take(_DIGITS)
        if not digits:
            return Keep(way, 1)
        return Keep(way, self.number(digits[0]))

    def again(self, way: str, die: Die | None, start: int) -> Again:
        """Read the test of an explosion or a reroll."""
        if die is None:
            self.fail(f"A mixed pool cannot take {way}. Put it on the dice inside.", start)
        # With no test, the highest face explodes and the lowest is rerolled.
        default_face = die.faces[-1] if way[0] == "!" else die.faces[0]
        test = self.test() or Test("=", int(default_face))
        again = Again(cast(Literal["!", "!!", "ro", "rr"], way), test)
        if not test.field and again.is_endless(die):
            raise EndlessDice(f"Every face of a {die.name} would roll again, for ever.", self.text, start)
        return again

    def test(self) -> Test | None:
        """Read a comparison with a number or a field, if one comes next. A bare number means =."""
        match = self.take(_TEST)
        if match:
            return Test(match[1] or "=", self.number(match[2] or match[3]))
        match = self.take(_FIELD_TEST)
        if match:
            self.references.append(match[2])
            return Test(match[1], 0, match[2])
        return None
