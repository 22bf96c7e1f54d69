"""A roll of a ruleset without code: its pools, its total and its outcomes, as its file declares them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from engine.base import limits
from engine.base.errors import Refusal
from engine.base.lines import Style
from engine.base.text import listing
from engine.model.tables import Band
from engine.plugins.toml_games.evaluation import Read, evaluate, number
from engine.plugins.toml_games.formulas import FileFormula, InputSource
from engine.plugins.toml_games.names import MAIN_POOL, WHO

FROM_THE_DICE = (InputSource.POOL, InputSource.TOTAL)


class FilePool(NamedTuple):
    """Dice that are thrown together. `by` is the argument that holds who throws them."""

    dice: FileFormula
    by: str = WHO

    @property
    def key(self) -> str:
        """The keyword that types its physical dice."""
        return "dice" if self.by == WHO else "foe-dice"


class FileOutcome(NamedTuple):
    """A named result of a roll. It has a condition, or else is a band of totals, open at an end that is None."""

    name: str
    tone: Style = "mixed"
    help: Sequence[str] = ()  # Its lines.
    condition: FileFormula | None = None
    low: FileFormula | None = None
    high: FileFormula | None = None

    @property
    def formulas(self) -> list[FileFormula]:
        return [formula for formula in (self.condition, self.low, self.high) if formula]

    @property
    def takes_the_rest(self) -> bool:
        """Whether it always holds, as "otherwise" does."""
        return self.condition is not None and self.condition.text == "true"

    def band(self, read: Read) -> Band:
        """Return its totals as they stand now, with an open end at the limit."""
        low = number(self.low, read) if self.low else -limits.TOTAL
        high = number(self.high, read) if self.high else limits.TOTAL
        return Band(low, high, self.name)

    def holds(self, total: int, read: Read) -> bool:
        if self.condition:
            return bool(evaluate(self.condition, read))
        band = self.band(read)
        return band.low <= total <= band.high


@dataclass(frozen=True)
class Roll:
    """A roll. `variants` are other dice for the main pool. Without a `total`, that pool's is the roll's."""

    pools: Mapping[str, FilePool]
    variants: Mapping[str, FileFormula] = field(default_factory=dict)
    total: FileFormula | None = None
    outcomes: Sequence[FileOutcome] = ()
    no_outcome: FileFormula | None = None

    @cached_property
    def judging(self) -> list[FileFormula]:
        """The formulas that are worked out for each way that the dice can fall."""
        own = [formula for formula in (self.total, self.no_outcome) if formula]
        return [*own, *(formula for outcome in self.outcomes for formula in outcome.formulas)]

    @property
    def dice(self) -> list[FileFormula]:
        """The dice of every pool, and then of every variant."""
        return [*(pool.dice for pool in self.pools.values()), *self.variants.values()]

    @cached_property
    def is_banded(self) -> bool:
        """Whether the outcomes are all bands that stand still while the dice are rolled."""
        return not any(
            outcome.condition or any(end.reads(*FROM_THE_DICE) for end in outcome.formulas)
            for outcome in self.outcomes
        )

    @cached_property
    def adds_mod(self) -> bool:
        """Whether `mod=` is added to the total. It is, unless a formula uses @mod in some other way."""
        formulas = filter(None, [*self.dice, self.total])
        arguments = (input for formula in formulas for input in formula.reads(InputSource.ARGUMENT))
        return all(input.holder != "mod" for input in arguments)

    def pools_with(self, variants: Sequence[str]) -> dict[str, FilePool]:
        """Return the pools to throw when these variants were typed. More than one is refused."""
        if len(variants) > 1:
            raise Refusal(f"Choose one of {listing(variants, 'and')}.")
        pools = dict(self.pools)
        if variants:
            pools[MAIN_POOL] = FilePool(self.variants[variants[0]])
        return pools

    def help_for(self, outcome: str | None) -> Sequence[str]:
        """Return the lines of an outcome's help."""
        return next((each.help for each in self.outcomes if each.name == outcome), ())

    def counts_towards_total(self, pool: str) -> bool:
        if self.total is None:
            return pool == MAIN_POOL
        return any(input.holder == pool for input in self.total.reads(InputSource.POOL))

    def parts_judged(self, pool: str) -> set[str]:
        """Return the parts of a pool that the judging reads: "" for its sum, and "natural"."""
        inputs = (input for formula in self.judging for input in formula.inputs)
        return {input.name for input in inputs if input.source is InputSource.POOL and input.holder == pool}
