"""Checks, whenever a file is loaded, that a roll can be made and that its bands leave no gap or overlap."""

from functools import partial

from engine.base import limits
from engine.base.text import cite
from engine.dice.extent import extent
from engine.dice.syntax import Constant, DiceTerm
from engine.model.tables import holes
from engine.plugins.toml_games.formulas import (
    Sort,
    Term,
    parts_of,
)
from engine.plugins.toml_games.rolls import Roll
from engine.plugins.toml_games.ruleset_file import RulesetFile
from engine.plugins.toml_games.trial_cases import Case

_DICE_PER_TERM = 200


def check_at_defaults(file: RulesetFile, roll: Roll, where: str) -> None:
    """Check a roll with the usual values, and then with each value that moves a band one higher."""
    find_misfits = partial(_misfits, file, roll, where)
    misfits = file.read(where, find_misfits, Case())
    if misfits is None:
        return
    for misfit in misfits:
        file.error(f"{where}.outcomes", f"The bands do not fit: {misfit}.")
    if misfits or not roll.is_banded:
        return
    terms = sum(formula.size for formula in (*roll.dice, *roll.judging))
    band_ends = [end for outcome in roll.outcomes for end in outcome.formulas]
    band_inputs = {input.key: input for end in band_ends for input in end.inputs}
    for key, input in band_inputs.items():
        if input.sort is not Sort.NUMBER or not isinstance(input.domain.usual, int):
            continue
        higher = input.domain.usual + 1
        file.spend(where, terms // 4)
        for misfit in file.read(where, find_misfits, Case({key: higher})) or ():
            file.warn(f"{where}.outcomes", f"When @{input.label} is {higher}, {misfit}.")


def _misfits(file: RulesetFile, roll: Roll, where: str, case: Case) -> list[str]:
    """Return a phrase for each fault of the bands in this case. Dice that cannot be rolled are refused."""
    totals = _extreme_totals(file, roll, where, case)
    if not roll.outcomes or not roll.is_banded:
        return []
    bands = [outcome.band(case.read) for outcome in roll.outcomes]
    backwards = [f"{cite(band.text)} runs backwards" for band in bands if band.high < band.low]
    if backwards:
        return backwards
    # A sheet can move a total anywhere, so a gap between two bands matters even where the defaults skip it.
    totals += [end for band in bands for end in (band.low, band.high) if abs(end) < limits.TOTAL]
    return list(holes(bands, range(min(totals, default=0), max(totals, default=0) + 1)))


def _extreme_totals(file: RulesetFile, roll: Roll, where: str, case: Case) -> list[int]:
    """Try every pool and variant, and return the least and the most of those that are the roll's total."""
    totals: list[int] = []
    for place, dice in enumerate(roll.dice):
        expression, values = case.notation(dice)
        file.spend(where, _dice_handled(expression.root) // _DICE_PER_TERM)
        ends = extent(expression.root, values)
        is_main_or_variant = place == 0 or place >= len(roll.pools)
        if is_main_or_variant and not roll.total:
            totals += ends
    return totals


def _dice_handled(term: Term) -> int:
    """Return the number of dice in a term, counting each once more for every modifier."""
    if not isinstance(term, DiceTerm):
        return sum(map(_dice_handled, parts_of(term)))
    count = term.size.value if isinstance(term.size, Constant) else 1
    return count * (1 + len(term.modifiers))
