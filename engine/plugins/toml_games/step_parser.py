"""Reads the pieces that a step's sentence is made of: characters, amounts and words with formulas in them."""

import re
from collections.abc import Sequence
from typing import NamedTuple, cast

from engine.api.pools import Formula, Thrown
from engine.api.scene import show_sum
from engine.base import limits
from engine.base.lines import Span
from engine.base.text import advice, cite, find
from engine.plugins.toml_games.evaluation import number
from engine.plugins.toml_games.formula_checks import ROLLABLE, SHOWABLE, TESTABLE, require
from engine.plugins.toml_games.formula_parser import IF, FormulaParser
from engine.plugins.toml_games.formulas import FileFormula, Input, Sort
from engine.plugins.toml_games.moments import PlayMoment, private_to
from engine.plugins.toml_games.names import Names
from engine.runtime.damage import Blow, blow_of
from engine.runtime.draft import Draft

# Text, with the formulas that stood in its braces.
Template = Sequence[str | FileFormula]

_SPOKEN = re.compile(r"(?:[^{]|\{\{)+")


class StepAmount(NamedTuple):
    """A number or dice in a step. Dice are typed with `key`, and the log shows them after `title`."""

    formula: FileFormula
    key: str
    title: str

    def work_out(self, moment: PlayMoment) -> int:
        """Return the number, throwing and saying its dice if it has any."""
        if self.formula.sort is not Sort.DICE:
            return number(self.formula, moment.read)
        _, thrown = self._throw(moment)
        return int(thrown.value)

    def as_damage(self, moment: PlayMoment, kind: str) -> Blow:
        """Return the amount by kinds of damage. What no label in its dice claims is of this `kind`."""
        if self.formula.sort is not Sort.DICE:
            return {kind: max(0, min(self.work_out(moment), limits.NUMBER))}
        return blow_of(*self._throw(moment), cast(Draft, moment.scene).ruleset, kind)

    def _throw(self, moment: PlayMoment) -> tuple[Formula, Thrown]:
        notation = moment.notation(self.formula)
        dice = Formula(*notation, owner=moment.who, key=self.key)
        thrown = moment.scene.throw(dice)
        if notation.expression.has_dice:
            line = Span(f"{self.title} ", "dim"), show_sum(None, thrown.shown, (), thrown.value)
            moment.scene.say(private_to(line, moment.keepers(self.formula, moment.who)))
        return dice, thrown


class StepParser(FormulaParser):
    """Reads one step, and notes the formulas in it and the keywords that its dice will need."""

    def __init__(self, text: str, names: Names, where: str) -> None:
        super().__init__(text, names.resolve)
        self.names = names
        self.game = names.game
        self.where = where
        self.formulas: list[FileFormula] = []
        self.dice_keys: list[str] = []

    def formula_of(self, sorts: Sequence[Sort]) -> FileFormula:
        """Read a formula that must be of one of these sorts."""
        formula = self.names.counted(require(self.formula(), sorts), self.where)
        self.formulas.append(formula)
        return formula

    def condition(self) -> FileFormula | None:
        """Read the `if CONDITION:` that a step may begin with."""
        if not self.take(IF):
            return None
        condition = self.formula_of(TESTABLE)
        self.expect(":")
        return condition

    def amount(self, key: str, title: str) -> StepAmount:
        """Read a number or dice, which are typed with `key` and shown after `title`."""
        formula = self.formula_of(ROLLABLE)
        if formula.sort is Sort.DICE:
            self.dice_keys.append(key)
        return StepAmount(formula, key, title)

    def character(self) -> str:
        """Read a character's @name, and return the argument that holds them."""
        named = self.name() if self.unread.startswith("@") else None
        if not isinstance(named, Input) or named.sort is not Sort.CHARACTER:
            self.fail("Name a character here, such as @who.")
        return named.holder

    def one_of(self, noun: str, known: Sequence[str]) -> str:
        """Read the name of something that the file declares, such as a roll or a table."""
        word = self.word()
        found = find(word, known)
        if not found:
            self.fail(f"This file has no {noun} {cite(word)}. {advice(word, known)}")
        return found

    def template(self, plain: re.Pattern[str]) -> Template:
        """Read text that `plain` matches, and formulas in braces, until neither comes next."""
        pieces: list[str | FileFormula] = []
        while True:
            text = self.take(plain)
            if text:
                pieces.append(text[0].replace("{{", "{").replace("}}", "}"))
            elif self.is_at("{"):
                self.expect("{")
                pieces.append(self.formula_of(SHOWABLE))
                self.expect("}")
            else:
                return pieces

    def sentence(self) -> Template:
        """Read all the rest of the step as words to be said."""
        if not self.unread:
            self.fail("The words are missing.")
        self.skip_spaces()
        return self.template(_SPOKEN)
