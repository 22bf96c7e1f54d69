"""Counts a roll's odds in many cases, to find a total with no outcome, or an outcome that never comes up.

This is slow, so only `validate` does it, and only for rolls whose outcomes are conditions.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from engine.api.odds import Odds, odds_of
from engine.base.errors import Refusal
from engine.dice.budget import Budget
from engine.plugins.toml_games.changes import show_value
from engine.plugins.toml_games.commands import FileCommand
from engine.plugins.toml_games.evaluation import Read, evaluate
from engine.plugins.toml_games.formulas import FileFormula
from engine.plugins.toml_games.judge import Judge, judged_pool
from engine.plugins.toml_games.rolls import FROM_THE_DICE, FileOutcome, Roll
from engine.plugins.toml_games.ruleset_file import RulesetFile
from engine.plugins.toml_games.trial_cases import Case, varied_cases

_FEWEST_CASES = 30  # That must have been tried, to say that an outcome never comes up.
_MICROSECONDS_PER_FILE = 3_000_000
_MOST_MICROSECONDS_PER_CASE = 100_000
_LEAST_MICROSECONDS_PER_CASE = 200
_MICROSECONDS_PER_TERM = 3
_MOST_VALUES_NAMED = 4


def try_outcomes(file: RulesetFile, commands: Mapping[str, FileCommand]) -> None:
    """Try the rolls among these commands, which are given by their place, and report what is wrong."""
    rolls = {where: each for where, each in commands.items() if each.roll and not each.roll.is_banded}
    for where, command in rolls.items():
        _try_roll(file, command, f"{where}.outcomes", _MICROSECONDS_PER_FILE / len(rolls))


def _try_roll(file: RulesetFile, command: FileCommand, where: str, microseconds_left: float) -> None:
    roll = command.roll
    assert roll is not None
    unseen = list(roll.outcomes)
    cases_tried = 0
    refusals = [step.condition for step in command.before if step.refuses and step.condition]
    for case in varied_cases(roll, refusals):
        allowance = min(microseconds_left, _MOST_MICROSECONDS_PER_CASE)
        budget = Budget(allowance)
        try:
            budget.spend(_LEAST_MICROSECONDS_PER_CASE + _MICROSECONDS_PER_TERM * command.names.terms)
            trial = _try_case(roll, refusals, case, budget)
        except Refusal:
            trial = None  # Such a roll would be refused at the table too, or is too large to count.
        if trial and trial.gap is not None:
            total = _describe(roll, case, trial.gap)
            file.error(where, f'{total} has no outcome. End them with one that is "otherwise".')
            return
        if trial:
            cases_tried += 1
            unseen = [outcome for outcome in unseen if outcome.name not in trial.odds.outcomes]
        microseconds_left -= max(allowance - budget.left, _LEAST_MICROSECONDS_PER_CASE)
        nothing_to_find = not unseen and roll.outcomes[-1].takes_the_rest
        if nothing_to_find or microseconds_left <= 0:
            break
    if cases_tried >= _FEWEST_CASES:
        _report_unseen(file, where, unseen, cases_tried)


def _report_unseen(file: RulesetFile, where: str, unseen: Iterable[FileOutcome], cases_tried: int) -> None:
    """Report outcomes that never came up: as errors if they hang on the dice alone, or else as warnings."""
    for outcome in unseen:
        place = f"{where}.{outcome.name}"
        inputs = [input for formula in outcome.formulas for input in formula.all_inputs]
        if all(input.source in FROM_THE_DICE for input in inputs):
            file.error(place, "This cannot happen: no roll gives it, or an earlier outcome takes it.")
        else:
            file.warn(place, f"Can this happen? It did not, with any of {cases_tried} sheets and arguments.")


class _CaseOdds(NamedTuple):
    """The odds in one case, and a total that was left with no outcome, if there was one."""

    odds: Odds
    gap: int | None


def _try_case(roll: Roll, refusals: Sequence[FileFormula], case: Case, budget: Budget) -> _CaseOdds | None:
    """Count the odds in one case. Return None if one of the conditions in `refusals` holds."""
    if any(evaluate(condition, case.read) for condition in refusals):
        return None
    judge = _WatchingJudge(roll, case.read, case.mod if roll.adds_mod else 0)
    pools = [
        judged_pool(roll, name, case.notation(pool.dice), case.read)
        for name, pool in roll.pools_with(case.variants).items()
    ]
    odds = odds_of(pools, judge, budget)
    return _CaseOdds(odds, judge.gap)


def _describe(roll: Roll, case: Case, total: int) -> str:
    """Return a total, and the values that led to it, as the subject of a sentence."""
    inputs = [input for formula in roll.judging for input in formula.inputs]
    varied = {input.key: input for input in inputs if input.key in case.given}
    values = [f"@{input.label} is {show_value(case.given[key])}" for key, input in varied.items()]
    if not values:
        return f"A total of {total}"
    return f"A total of {total}, when {' and '.join(values[:_MOST_VALUES_NAMED])},"


class _WatchingJudge(Judge):
    """A judge that notes the first total which is left with no outcome, where the file did not mean it to be."""

    gap: int | None = None

    def outcome(self, total: int, read: Read) -> str | None:
        outcome = super().outcome(total, read)
        if outcome is None and self.gap is None:
            self.gap = total
        return outcome
