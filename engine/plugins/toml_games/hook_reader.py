"""Reads the parts of a file that become a ruleset's hooks: initiative, hit points, down, the badge and events."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from engine.plugins.toml_games import hooks
from engine.plugins.toml_games.band_checks import check_at_defaults
from engine.plugins.toml_games.events import Hook, read_events
from engine.plugins.toml_games.formula_checks import NUMERIC, ROLLABLE, TESTABLE
from engine.plugins.toml_games.formulas import InputSource, Sort
from engine.plugins.toml_games.names import MAIN_POOL, FileGame, Names
from engine.plugins.toml_games.orders import read_order
from engine.plugins.toml_games.rolls import FilePool, Roll
from engine.storage.campaign.faults import Keys


def read_hooks(game: FileGame, top: Keys) -> dict[str, Any]:
    """Return the hooks that a file gives its ruleset, as keyword arguments for Ruleset."""
    found = {
        "initiative": _read_initiative(game, top),
        "starting_hp": _read_formula_hook(game, top, "starting-hp", ROLLABLE, hooks.starting_hp),
        "badge": _read_formula_hook(game, top, "badge", (*NUMERIC, Sort.WORD), hooks.badge),
        "down": _read_down(game, top),
        "order": read_order(game.file, top),
    }
    return {name: hook for name, hook in found.items() if hook} | read_events(game, top)


def _read_initiative(game: FileGame, top: Keys) -> Hook | None:
    dice = top.values.get("initiative", "1d20")
    if dice is False:
        return None
    names = Names(game)
    formula = game.file.read("initiative", partial(names.read, where="initiative", sorts=ROLLABLE), dice)
    if formula is None:
        return None
    roll = Roll({MAIN_POOL: FilePool(formula)})
    check_at_defaults(game.file, roll, "initiative")
    return partial(hooks.initiative, roll, names)


def _read_down(game: FileGame, top: Keys) -> Hook | None:
    names = Names(game)
    formula = top.get("down", partial(names.read, where="down", sorts=TESTABLE))
    if formula is None:
        return None
    for input in formula.all_inputs:
        if input.source is InputSource.SHARED or input.name == "card":
            game.file.error("down", f"This can read only the character, and not @{input.label}.")
    return partial(hooks.holds, formula, names)


def _read_formula_hook(game: FileGame, top: Keys, key: str, sorts: Sequence[Sort], run: Hook) -> Hook | None:
    """Read a hook that is one formula, whose value players see."""
    names = Names(game)
    formula = top.get(key, partial(names.read, where=key, sorts=sorts))
    if formula is None:
        return None
    if any(input.secret for input in formula.inputs):
        game.file.error(key, "Players see what this comes to, so it cannot read a secret value.")
    return partial(run, formula, names)
