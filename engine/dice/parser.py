"""Reads dice notation into a syntax tree, by recursive descent."""

import re
from typing import NoReturn

from engine.base import limits
from engine.base.errors import Refusal
from engine.base.text import cite
from engine.dice.grammar import FIELD, Grammar
from engine.dice.syntax import Expression

_FLAGS = re.IGNORECASE | re.ASCII
_SPACE = re.compile(r"\s*")
_REFERENCE = re.compile(FIELD)
_START = re.compile(r"[-+\s]*(?:[\d({@]|d[\d%]|df(?![a-z])|df(?:k|d[hl]|r[or]|cs|min|max))", _FLAGS)
_NO_NOTE = re.compile(
    r"(?:(?:k[hlm]?|d[hl]|!!?)\d*|(?:d|r[or]?|e|x ?|min|max|cs ?|!!?)?(?:(?:[<>]=?|[=≤≥]) ?)?\d{1,9}(?!\d)|d%|df)++"
    r"(?![^\s+*/-])",
    _FLAGS,
)
_ANOTHER_TERM = re.compile(r"[\d@]|d(?!1\b)[\d%f]", _FLAGS)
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
    parser = _Parser(text)
    root = parser.sum()
    read = parser.text[: parser.at]
    if parser.at < len(text):
        parser.check_rest()
    return Expression(read.strip(), root, parser.dice > 0, tuple(parser.references)), text[
        len(read) :
    ].strip()


class _Parser(Grammar):
    def fail(self, message: str, at: int | None = None) -> NoReturn:
        if message.startswith("Expected"):
            self.check_other_rollers()
        super().fail(message, at)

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
