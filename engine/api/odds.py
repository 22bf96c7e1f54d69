"""The exact odds of a roll, from its pools and its judge."""

from collections import Counter
from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import product
from math import prod
from typing import Any, NamedTuple

from engine.api.pools import Formula, Judge, Pool
from engine.base.text import clean
from engine.dice.budget import Budget


class Odds(NamedTuple):
    """`bands` has the outcome of each total that decides one. `left_out` is lost to cut-off explosions."""

    totals: Mapping[int, Fraction]
    outcomes: Mapping[str, Fraction]
    bands: Mapping[int, str]
    left_out: Fraction
    mean: Fraction | None

    def to_json(self) -> dict[str, Any]:
        return {
            "totals": {str(total): _fraction(chance) for total, chance in self.totals.items()},
            "outcomes": {outcome: _fraction(chance) for outcome, chance in self.outcomes.items()},
            "mean": None if self.mean is None else _fraction(self.mean),
            "left-out": _fraction(self.left_out),
        }


def odds_of(pools: Sequence[Pool | Formula], judge: Judge, budget: Budget | None = None) -> Odds:
    budget = budget or Budget()
    weighed = [pool._weigh(budget) for pool in pools]
    budget.spend(prod(len(weights) for weights, _ in weighed) * getattr(judge, "_microseconds", 6))
    cells: Counter[tuple[int | None, str | None]] = Counter()
    for values in product(*(weights.items() for weights, _ in weighed)):
        result = judge(*[value for value, _ in values])
        cells[result.total, result.outcome] += prod([weight for _, weight in values])

    totals: Counter[int] = Counter()
    outcomes: Counter[str] = Counter()
    sums: Counter[str] = Counter()
    seen: dict[int, set[str]] = {}
    for (total, outcome), weight in cells.items():
        if total is not None:
            totals[total] += weight
        if outcome is not None:
            outcome = clean(outcome)
            outcomes[outcome] += weight
            if total is not None:
                sums[outcome] += total * weight
                seen.setdefault(total, set()).add(outcome)

    covered = prod((share for _, share in weighed), start=Fraction(1))
    unit = covered / cells.total()
    budget.check_length(unit.denominator)
    worst_first = sorted(outcomes, key=lambda outcome: Fraction(sums[outcome], outcomes[outcome]))
    decided = all(len(some) == 1 for some in seen.values())
    sum_of_totals = sum(total * weight for total, weight in totals.items())
    return Odds(
        totals={total: totals[total] * unit for total in sorted(totals)},
        outcomes={outcome: outcomes[outcome] * unit for outcome in worst_first},
        bands={total: some.pop() for total, some in seen.items()} if decided else {},
        left_out=1 - covered,
        mean=Fraction(sum_of_totals, totals.total()) if totals else None,
    )


def _fraction(value: Fraction) -> str:
    return f"{value.numerator}/{value.denominator}"
