"""Reads a formula, by adding conditions, choices and functions to the grammar of dice."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NoReturn, cast

from engine.base.errors import Refusal
from engine.base.limits import LINE
from engine.base.text import advice, cite
from engine.dice.grammar import FIELD, D, EndlessDice, Grammar, NotationError
from engine.dice.syntax import Constant, Node, Test, Wrapped
from engine.plugins.toml_games import limits
from engine.plugins.toml_games.formula_checks import checked
from engine.plugins.toml_games.formulas import (
    Compare,
    Conditional,
    DiceWithFormulas,
    FaceQuestion,
    FileFormula,
    FunctionCall,
    Input,
    InputSource,
    Literal,
    Logic,
    Sort,
    Term,
)
from engine.plugins.toml_games.notation import plain_dice
from engine.plugins.toml_games.ruleset_file import AlreadyReported

# Given an @name, less the @, and how deep it stands. It refuses one that it does not know.
Resolve = Callable[[str, int], Input | FileFormula]


def _keyword(word: str) -> re.Pattern[str]:
    return re.compile(rf"\s*{word}(?![\w-])", re.IGNORECASE)


IF = _keyword("if")
_THEN = _keyword("then")
_ELSE = _keyword("else")
_ELSE_IF = _keyword(r"else\s+if")
_AND = _keyword("and")
_OR = _keyword("or")
_NOT = _keyword("not")
_HAS = _keyword("has")
_SPACE = re.compile(r"\s*")
_DIGITS = re.compile(r"[0-9]+")
_NAME = re.compile(rf"{FIELD}(?:\.{FIELD[1:]})?")
_NUMBERED = re.compile(r"-[0-9]\w*(?:-\w+){0,3}")
_WORD = re.compile(r"""\s*(?:([^\W\d]\w*(?:-[^\W\d]\w*)*)|'([^']*)'|"([^"]*)")""")
_SIGN = re.compile(r"\s*(<=|>=|==|!=|[=<>≤≥≠]|is\s+not(?![\w-])|is(?![\w-]))", re.IGNORECASE)
_PLAIN_SIGNS = {"==": "=", "is": "=", "is not": "!=", "≠": "!=", "≤": "<=", "≥": ">="}
_DIE = re.compile(rf"{D}[0-9%(@]|d[f](?![a-z])|df(?:k|d[hl]|r[or]|cs|min|max)", re.IGNORECASE)
_NOTATION = re.compile(r"(?:[^\W_]|[%!<>=]|(?<=[<>=])-)+")
_LITERALS = {"true": True, "false": False, "none": None}
_RESERVED = ("if", "then", "else", "and", "or", "not", "is", "has")
_FACE_QUESTIONS = ("highest", "lowest", "alike")
_FUNCTIONS = ("min", "max", "count", "doubled", "bonus", *_FACE_QUESTIONS)


def parse_formula(text: str, resolve: Resolve, label: str = "", depth: int = 0) -> FileFormula:
    """Parse and check a whole text as one formula. `label` is its name, if it has one."""
    parser = FormulaParser(text, resolve, depth)
    formula = parser.formula(label)
    parser.expect_end()
    return formula


class FormulaParser(Grammar):
    """Reads formulas. Each rule is a method, named for what it reads.

    From the loosest to the tightest: `if`, `or`, `and`, `not`, a comparison, and then arithmetic.
    """

    def __init__(self, text: str, resolve: Resolve, depth: int = 0) -> None:
        if len(text) > LINE:
            raise Refusal(f"A formula has at most {LINE:,} characters.")
        super().__init__(text)
        self.resolve = resolve
        self.depth = depth

    def formula(self, label: str = "") -> FileFormula:
        """Read and check one formula, stopping at whatever cannot be part of it."""
        start = self.at
        return checked(self.choice(), self.text[start : self.at].strip(), label)

    @property
    def unread(self) -> str:
        """The text that is still to be read, without the spaces round it."""
        return self.text[self.at :].strip()

    def is_at(self, sign: str) -> bool:
        return self.text.startswith(sign, self.at)

    def skip_spaces(self) -> None:
        self.take(_SPACE)

    def skip(self, sign: str) -> bool:
        """Pass over a sign if it comes next, and say whether it did."""
        self.skip_spaces()
        if not self.is_at(sign):
            return False
        self.at += len(sign)
        return True

    def expect(self, sign: str) -> None:
        if not self.skip(sign):
            self.unexpected(sign)

    def expect_end(self) -> None:
        if self.unread:
            self.unexpected("the end")

    def unexpected(self, wanted: str) -> NoReturn:
        if self.unread:
            self.fail(f"Expected {wanted} before {cite(self.unread)}.")
        self.fail(f"Expected {wanted} at the end.")

    @contextmanager
    def deeper(self) -> Iterator[None]:
        """Count one more level of nesting while the block runs."""
        self.depth += 1
        if self.depth > limits.NESTING:
            self.fail(f"Brackets, conditions and formulas nest at most {limits.NESTING} deep.")
        yield
        self.depth -= 1

    def choice(self) -> Term:
        if not self.take(IF):
            return self.disjunction()
        with self.deeper():
            cases = [self.case()]
            while self.take(_ELSE_IF):
                cases.append(self.case())
            if self.take(_ELSE):
                return Conditional(tuple(cases), self.disjunction())
            return Conditional(tuple(cases), Literal(None))

    def case(self) -> tuple[Term, Term]:
        condition = self.disjunction()
        if not self.take(_THEN):
            self.unexpected("then")
        return condition, self.disjunction()

    def disjunction(self) -> Term:
        parts = [self.conjunction()]
        while self.take(_OR):
            parts.append(self.conjunction())
        return _joined("or", parts)

    def conjunction(self) -> Term:
        parts = [self.negation()]
        while self.take(_AND):
            parts.append(self.negation())
        return _joined("and", parts)

    def negation(self) -> Term:
        if not self.take(_NOT):
            return self.comparison()
        with self.deeper():
            return Logic("not", (self.negation(),))

    def comparison(self) -> Term:
        left = cast(Term, self.sum())
        if self.take(_HAS):
            return self.has_test(left)
        match = self.take(_SIGN)
        if not match:
            return left
        sign = " ".join(match[1].lower().split())
        comparison = Compare(_PLAIN_SIGNS.get(sign, sign), left, self.sum())
        if _SIGN.match(self.text, self.at):
            self.fail("Compare two things at a time, and join the comparisons with and.")
        return comparison

    def has_test(self, holder: Term) -> Compare:
        """Read the word that follows `has`: one of a character's effects, or a member of a list."""
        if not isinstance(holder, Input) or holder.sort not in (Sort.CHARACTER, Sort.LIST):
            self.fail("Only a character has effects, as in: @who has prone")
        members: Term = holder
        if holder.sort is Sort.CHARACTER:
            members = self.resolve(f"{holder.label}.effects", self.depth)
        if self.unread.startswith("@"):
            return Compare("has", members, self.name())
        return Compare("has", members, Literal(self.word()))

    def atom(self) -> Node:
        # The grammar's sums hold whatever this returns. Only this package's code looks inside them.
        return cast(Node, self.value())

    def value(self) -> Term:
        if self.is_at("{"):
            with self.deeper():
                return self.group()
        if self.is_at("@"):
            return self.name()
        quantity = self.quantity()
        if _DIE.match(self.text, self.at):
            return self.throw(quantity)
        if quantity is not None:
            return quantity
        return self.word_or_call()

    def quantity(self) -> Term | None:
        """Read a number or a bracket, if one comes next. It may turn out to be a number of dice."""
        digits = self.take(_DIGITS)
        if digits:
            return Constant(self.number(digits[0]))
        if self.is_at("("):
            return self.bracket()
        return None

    def bracket(self) -> Term:
        self.expect("(")
        with self.deeper():
            inner = self.choice()
        self.expect(")")
        return Wrapped(cast(Node, inner), "(", ")")

    def name(self) -> Input | FileFormula:
        """Read an @name, and return what it means."""
        self.skip_spaces()
        match = self.take(_NAME)
        if not match:
            self.fail("Expected a name here, such as @total.")
        with self.deeper():
            return self.numbered_name(match[0][1:]) or self.resolve(match[0][1:], self.depth)

    def numbered_name(self, start: str) -> Input | FileFormula | None:
        """Read the rest of a name such as `slots-1`, if one is declared so. Otherwise its hyphen is a minus."""
        rest = _NUMBERED.match(self.text, self.at)
        pieces = rest[0].split("-") if rest else []
        for size in range(len(pieces), 1, -1):
            ending = "-".join(pieces[:size])
            try:
                found = self.resolve(start + ending, self.depth)
            except AlreadyReported:
                raise
            except Refusal:
                continue
            declared = found.label if isinstance(found, FileFormula) else found.name or found.holder
            if re.search(r"[-_ ][0-9]", declared):  # `slots1` does not make `@slots-1` a name.
                self.at += len(ending)
                return found
        return None

    def word(self) -> str:
        """Read a word, or several in quotes."""
        match = self.take(_WORD)
        if not match:
            self.fail("Expected a word here. Put quotes round one that has spaces: 'weak hit'.")
        return match[1] or match[2] or match[3] or ""

    def word_or_call(self) -> Term:
        match = _WORD.match(self.text, self.at)
        unquoted = ""
        if match and match[1]:
            unquoted = match[1].lower()
        if unquoted in ("if", "not"):
            self.fail(f"Put brackets round this {unquoted} and what follows it.")
        if not match or unquoted in _RESERVED:
            self.unexpected("a number, dice or an @name")
        word = self.word()
        if unquoted and self.is_at("("):
            return self.call(unquoted)
        return Literal(_LITERALS.get(unquoted, word))

    def call(self, function: str) -> Term:
        if function not in _FUNCTIONS:
            self.fail(f"There is no function {cite(function)}. {advice(function, _FUNCTIONS)}")
        arguments = self.call_arguments()
        if function in _FACE_QUESTIONS:
            pool = _as_pool(arguments[0])
            if len(arguments) > 1 or not pool:
                self.fail(f"{function} looks at the dice of one pool, as in {function}(@dice).")
            return FaceQuestion(function, pool)
        if function == "count":
            return FunctionCall("count", tuple(map(_counted, arguments)))
        if function == "bonus" and len(arguments) != 2:
            self.fail("bonus takes a list and a word, as in bonus(@skills, stealth).")
        takes_one_argument = function == "doubled"
        if takes_one_argument != (len(arguments) == 1):
            self.fail("doubled takes one lot of dice. min and max take two values or more.")
        return FunctionCall(function, tuple(arguments))

    def call_arguments(self) -> list[Term]:
        self.expect("(")
        with self.deeper():
            arguments = [self.choice()]
            while self.skip(","):
                arguments.append(self.choice())
        self.expect(")")
        return arguments

    def throw(self, size: Term | None) -> DiceWithFormulas:
        """Read dice from their `d` onwards. `size` is what stood before it."""
        start = self.at
        pieces: list[str | Term] = []
        while notation := self.take(_NOTATION):
            pieces.append(notation[0])
            if self.is_at("("):
                pieces.append(self.bracket())
            elif self.is_at("@"):
                pieces.append(self.name())
        throw = DiceWithFormulas(size, tuple(pieces))
        self.check_notation(throw, start)
        return throw

    def check_notation(self, throw: DiceWithFormulas, start: int) -> None:
        """Refuse dice that would not be notation, whatever their formulas came to."""
        count = throw.size.value if isinstance(throw.size, Constant) else 1
        sample = "".join(piece if isinstance(piece, str) else "2" for piece in throw.pieces)
        try:
            plain_dice(f"{count}{sample}")
        except NotationError as error:
            # Dice that explode for ever with a 2 in place of a formula may well stop with its real value.
            has_formulas = len(throw.pieces) > 1
            if not (has_formulas and isinstance(error, EndlessDice)):
                self.fail(error.reason, start)

    def test(self) -> Test | None:
        """Read the test of a mixed pool, as in `{d6, d8}cs>=5`."""
        test = super().test()
        if test and test.field:
            self.fail("A mixed pool counts successes only against a plain number.")
        return test


def _joined(word: str, parts: list[Term]) -> Term:
    if len(parts) == 1:
        return parts[0]
    return Logic(word, tuple(parts))


def _as_pool(term: Term) -> Input | None:
    """Return the term if it names a whole pool."""
    if isinstance(term, Input) and term.source is InputSource.POOL and not term.name:
        return term
    return None


def _counted(argument: Term) -> Term:
    """Return the term that gives one argument's share of a `count`.

    A comparison with a pool is made for each of its dice. A list counts its members. Anything else counts
    once, if it holds.
    """
    if isinstance(argument, Input) and argument.sort is Sort.LIST:
        return FunctionCall("size", (argument,))
    if isinstance(argument, Compare) and argument.sign != "has":
        pool = _as_pool(argument.left)
        if pool:
            return FaceQuestion("count", pool, argument.sign, checked(argument.right, ""))
    has_pool_last = isinstance(argument, Compare) and _as_pool(argument.right)
    if has_pool_last or _as_pool(argument):
        raise Refusal("To count dice, put the pool first and then a test, as in count(@dice = 6).")
    return Logic("and", (argument,))
