"""Reads the keys that only a roll has: its dice, pools, variants, total and outcomes."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from enum import Enum
from itertools import pairwise
from typing import cast

from engine.base.errors import Refusal
from engine.base.lines import Style
from engine.base.text import advice, cite, find, fold
from engine.plugins.toml_games.formula_checks import NUMERIC, ROLLABLE, TESTABLE, require
from engine.plugins.toml_games.formulas import FileFormula, InputSource, Sort
from engine.plugins.toml_games.names import MAIN_POOL, WHO, Names, RawValue
from engine.plugins.toml_games.rolls import FileOutcome, FilePool, Roll
from engine.plugins.toml_games.values import ValueKind, one_of, read_line
from engine.storage.campaign.faults import Keys

_TONES = ("good", "mixed", "bad")
# Ways of writing a band that people try, and that would otherwise be read as a sum or not at all.
_MISWRITTEN_BAND = re.compile(r"\d+\s*[-–]\s*\d+|\d+\+|[<>].*|")


class Stage(Enum):
    """A point in a roll. Its value is the sources that are still unknown there."""

    DICE = (InputSource.POOL, InputSource.TOTAL, InputSource.OUTCOME)
    TOTAL = (InputSource.TOTAL, InputSource.OUTCOME)
    OUTCOME = (InputSource.OUTCOME,)


def require_known(stage: Stage, formula: FileFormula) -> FileFormula:
    """Return the formula, or refuse it if it reads what is only known after this stage."""
    unknown = formula.reads(*stage.value)
    if unknown:
        raise Refusal(f"@{unknown[0].label} is not known yet at this point of the roll.")
    return formula


class RollReader:
    """Reads a roll from the keys of its command, whose `names` must all have been declared."""

    def __init__(self, names: Names, keys: Keys) -> None:
        self.names = names
        self.keys = keys
        self.file = names.game.file

    def read(self, has_variants: bool, raw_outcomes: Mapping[str, RawValue]) -> Roll | None:
        """Return the roll, or None if none of its pools could be read."""
        file, keys = self.file, self.keys
        has_other_pools = any(name != MAIN_POOL for name in self.names.pools)
        pools = {}
        dice = self.formula_at("dice", ROLLABLE, Stage.DICE, required=has_variants or not has_other_pools)
        if dice:
            pools[MAIN_POOL] = FilePool(dice)
        pools |= file.each(keys, "pools", self.pool)
        variants = file.each(keys, "variants", lambda name, where, value: self.dice(value, where))
        needs_total = has_other_pools and MAIN_POOL not in self.names.pools
        total = self.formula_at("total", NUMERIC, Stage.TOTAL, required=needs_total)
        outcomes = list(file.each(keys, "outcomes", self.outcome).values())
        no_outcome = self.formula_at("no-outcome", TESTABLE, Stage.OUTCOME)
        for earlier, later in pairwise(outcomes):
            if earlier.takes_the_rest:
                where = raw_outcomes[later.name].where
                file.error(where, f"This cannot happen, since {cite(earlier.name)} takes all that is left.")
        if not pools:
            return None
        return _with_tones(Roll(pools, variants, total, outcomes, no_outcome))

    def formula(self, value: object, where: str, sorts: Sequence[Sort], stage: Stage) -> FileFormula:
        return require_known(stage, self.names.read(value, where, sorts))

    def formula_at(
        self, key: str, sorts: Sequence[Sort], stage: Stage, required: bool = False
    ) -> FileFormula | None:
        where = self.keys.at(key)
        return self.keys.get(key, lambda value: self.formula(value, where, sorts, stage), required)

    def dice(self, value: object, where: str) -> FileFormula:
        return self.formula(value, where, ROLLABLE, Stage.DICE)

    def pool(self, name: str, where: str, value: object) -> FilePool:
        """Read a pool: its dice alone, or a table that also says who throws them."""
        if not isinstance(value, Mapping):
            return FilePool(self.dice(value, where))
        keys = self.file.keys(value, where, ("dice", "by"))
        arguments = self.names.arguments.values()
        characters = [WHO, *(each.name for each in arguments if each.kind is ValueKind.CHARACTER)]
        by = (keys.get("by", read_line) or WHO).removeprefix("@")
        holder = find(by, characters)
        if not holder:
            raise Refusal(f"No character is called {cite(by)} here. {advice(by, characters)}")
        if "dice" not in keys.values:
            raise Refusal('It lacks dice. Add: dice = "..."')
        return FilePool(self.dice(keys.values["dice"], where), holder)

    def outcome(self, name: str, where: str, value: object) -> FileOutcome:
        """Read an outcome: its test alone, or a table that also gives its tone and its help."""
        outcome = FileOutcome(name, tone="")
        if isinstance(value, Mapping):
            keys = self.file.keys(value, where, ("if", "tone", "help"))
            tone = keys.get("tone", _read_tone) or ""
            outcome = outcome._replace(tone=tone, help=keys.get("help", _read_lines) or ())
            value = keys.values.get("if", "otherwise")
        return self.with_test(outcome, read_line(value), where)

    def with_test(self, outcome: FileOutcome, text: str, where: str) -> FileOutcome:
        """Return the outcome with the test that `text` gives: a condition, one total or a band of them."""
        if _MISWRITTEN_BAND.fullmatch(text):
            raise Refusal(
                f'{cite(text)} is not a band. Write it as "7..9", "..6" or "10..", or as a condition.'
            )
        if fold(text) == "otherwise":
            text = "true"
        low_text, dots, high_text = text.partition("..")
        low = self.test_formula(low_text, where)
        high = self.test_formula(high_text, where)
        if not dots:
            if low and low.sort in (Sort.TRUTH, Sort.CHARACTER):
                return outcome._replace(condition=low)
            high = low
        for end in (low, high):
            if end:
                require(end, NUMERIC)
        return outcome._replace(low=low, high=high)

    def test_formula(self, text: str, where: str) -> FileFormula | None:
        if not text.strip():
            return None
        return self.formula(text, where, (*TESTABLE, Sort.DICE), Stage.OUTCOME)


def _read_lines(value: object) -> list[str]:
    """Read text that may have several lines. Those that are blank are left out."""
    text = read_line(value)  # This refuses what is not text, or is too long.
    lines = value.splitlines() if isinstance(value, str) else [text]
    return [line for line in map(read_line, lines) if line]


def _read_tone(value: object) -> Style:
    return cast(Style, one_of("tone", _TONES, value))


def _with_tones(roll: Roll) -> Roll:
    """Give a tone to each outcome without one. Bands go from worst to best, and conditions the other way."""
    best, worst = 0, len(roll.outcomes) - 1
    if roll.is_banded:
        best, worst = worst, best
    usual_tones: dict[int, Style] = {worst: "bad", best: "good"}
    outcomes = [
        outcome._replace(tone=outcome.tone or usual_tones.get(position, "mixed"))
        for position, outcome in enumerate(roll.outcomes)
    ]
    return replace(roll, outcomes=outcomes)
