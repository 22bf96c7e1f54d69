"""The exact odds of a roll, from its pools and its judge."""

from collections import Counter
from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import product
from math import lcm, prod
from typing import Any, NamedTuple

from engine.api.pools import Formula, Judge, Pool
from engine.base.text import clean
from engine.dice.budget import Budget

# The weight of each pair of a total and an outcome.
_Results = Counter[tuple[int | None, str | None]]


class Odds(NamedTuple):
    """The chance of each total and each outcome.

    `bands` has each total's outcome, if totals decide them. `left_out` is the chance lost to cut-off explosions.
    """

    totals: Mapping[int, Fraction]
    outcomes: Mapping[str, Fraction]
    bands: Mapping[int, str]
    left_out: Fraction
    mean: Fraction | None

    def to_json(self) -> dict[str, object]:
        return {
            "totals": {str(total): _fraction(chance) for total, chance in self.totals.items()},
            "outcomes": {outcome: _fraction(chance) for outcome, chance in self.outcomes.items()},
            "mean": None if self.mean is None else _fraction(self.mean),
            "left-out": _fraction(self.left_out),
        }


class Possibility(NamedTuple):
    """One thing that a roll may turn out to be, with its chance."""

    chance: Fraction
    pools: Sequence[Pool | Formula]
    judge: Judge


def odds_of(pools: Sequence[Pool | Formula], judge: Judge, budget: Budget | None = None) -> Odds:
    """Judge every way that the pools can land, and return the chance of each total and outcome."""
    return odds_of_any([Possibility(Fraction(1), pools, judge)], budget or Budget())


def odds_of_any(possibilities: Sequence[Possibility], budget: Budget) -> Odds:
    """Return the odds of a roll that is one of several."""
    results, chance_of_one = _weigh_together(possibilities, budget)

    totals: Counter[int] = Counter()
    outcomes: Counter[str] = Counter()
    sum_by_outcome: Counter[str] = Counter()
    outcomes_by_total: dict[int, set[str]] = {}
    for (total, outcome), weight in results.items():
        if total is not None:
            totals[total] += weight
        if outcome is not None:
            outcome = clean(outcome)
            outcomes[outcome] += weight
        if total is not None and outcome is not None:
            sum_by_outcome[outcome] += total * weight
            outcomes_by_total.setdefault(total, set()).add(outcome)

    covered = chance_of_one * results.total()
    budget.check_length(chance_of_one.denominator)
    worst_first = sorted(outcomes, key=lambda outcome: Fraction(sum_by_outcome[outcome], outcomes[outcome]))
    bands = {}
    if all(len(possible) == 1 for possible in outcomes_by_total.values()):
        bands = {total: possible.pop() for total, possible in outcomes_by_total.items()}
    mean = None
    if totals:
        mean = Fraction(sum(total * weight for total, weight in totals.items()), totals.total())
    return Odds(
        totals={total: totals[total] * chance_of_one for total in sorted(totals)},
        outcomes={outcome: outcomes[outcome] * chance_of_one for outcome in worst_first},
        bands=bands,
        left_out=1 - covered,
        mean=mean,
    )


def _weigh_together(possibilities: Sequence[Possibility], budget: Budget) -> tuple[_Results, Fraction]:
    """Return the results of all the possibilities on one scale, and the chance that a weight of 1 stands for."""
    apart: list[tuple[_Results, Fraction]] = []
    for chance, pools, judge in possibilities:
        weighed = [pool._weigh(budget) for pool in pools]
        results = _weigh_results([weights for weights, _ in weighed], judge, budget)
        covered = prod((share for _, share in weighed), start=chance)
        apart.append((results, covered / results.total()))
    scale = lcm(*(chance_of_one.denominator for _, chance_of_one in apart))
    together: _Results = Counter()
    for results, chance_of_one in apart:
        factor = int(chance_of_one * scale)
        for result, weight in results.items():
            together[result] += weight * factor
    return together, Fraction(1, scale)


def _weigh_results(pools: Sequence[Mapping[Any, int]], judge: Judge, budget: Budget) -> _Results:
    """Return the weight of each result, given the weights of each pool's values."""
    budget.spend(prod(map(len, pools)) * getattr(judge, "_microseconds", 6))
    results: _Results = Counter()
    ways = map(prod, product(*(weights.values() for weights in pools)))
    for values, weight in zip(product(*pools), ways, strict=True):
        result = judge(*values)
        results[result.total, result.outcome] += weight
    return results


def _fraction(value: Fraction) -> str:
    return f"{value.numerator}/{value.denominator}"
