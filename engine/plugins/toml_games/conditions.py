"""Reads `[conditions]`: each one's help, its value, and what it gives the rolls by or against its bearer."""

import re
from collections.abc import Mapping, Sequence
from functools import partial
from typing import NamedTuple

from engine.api.kinds import Args, Flag, Number
from engine.api.ruleset import Condition, Influence
from engine.api.scene import Scene
from engine.base.errors import Refusal
from engine.base.text import advice, cite, find, slug
from engine.plugins.toml_games import limits
from engine.plugins.toml_games.commands import FileCommand
from engine.plugins.toml_games.evaluation import evaluate, number
from engine.plugins.toml_games.formula_checks import NUMERIC
from engine.plugins.toml_games.formulas import FileFormula, InputSource
from engine.plugins.toml_games.moments import PlayMoment
from engine.plugins.toml_games.names import FileGame, Names
from engine.plugins.toml_games.step_parser import StepParser
from engine.plugins.toml_games.values import ValueKind, as_several, one_of, read_line
from engine.storage.campaign.faults import Keys

_KEYS = ("help", "max", "falls", "by", "against", "acts")
_ADD = re.compile(r"\s*([+-])=")
# The log tells everyone what a condition did, so that must follow from what everyone can see.
_PUBLIC = (InputSource.ARGUMENT, InputSource.STATUS, InputSource.CONDITION)


class _GivenToRoll(NamedTuple):
    """One thing that a condition gives a roll, `when` that holds: a flag, or an `amount` added to a number."""

    when: FileFormula | None
    argument: str
    amount: FileFormula | None = None
    sign: int = 1


def read_conditions(game: FileGame, top: Keys, commands: Sequence[FileCommand]) -> list[Condition]:
    """Return the conditions that are sound. `commands` are those of the file that could be read."""
    rolls = {command.name: command.names for command in commands if command.roll}
    for names in rolls.values():
        names.takes_stat = False  # Their arguments have been declared, and no more can be added.
    return list(game.file.each(top, "conditions", partial(_read_condition, game, rolls)).values())


def _read_condition(
    game: FileGame, rolls: Mapping[str, Names], name: str, where: str, value: object
) -> Condition:
    file = game.file
    if not isinstance(value, Mapping):
        value = {"help": value}
    keys = file.keys(value, where, _KEYS)
    most = keys.get("max", Number(1).read) or 0
    falls = keys.get("falls", partial(one_of, "moment", ("turn", "rest"))) or ""
    if falls and not most:
        raise Refusal("Only a value can fall. Give it one with a max, such as: max = 4")
    by = _read_influences(game, rolls, keys, "by")
    against = _read_influences(game, rolls, keys, "against")
    help = keys.get("help", read_line, required=True) or ""
    acts = keys.get("acts", Flag().read) is not False
    return Condition(name, help, most=most, falls=falls, by=by, against=against, acts=acts)


def _read_influences(
    game: FileGame, rolls: Mapping[str, Names], keys: Keys, key: str
) -> dict[str, Influence]:
    """Read a condition's `by` or `against`: what it gives each roll, by the name of that roll's command."""
    influences = game.file.each(keys, key, partial(_read_gifts, game, rolls))
    return {slug(roll): influence for roll, influence in influences.items()}


def _read_gifts(
    game: FileGame, rolls: Mapping[str, Names], roll: str, where: str, value: object
) -> Influence | None:
    """Read one sentence, or a list of them, for one roll. A roll with a fault of its own is passed over."""
    if slug(roll) not in game.rolls:
        raise Refusal(f"This file has no roll {cite(roll)}. {advice(roll, game.rolls)}")
    names = rolls.get(slug(roll))
    if names is None:
        return None
    sentences = as_several(value)
    game.file.limit(where, len(sentences), limits.MEMBERS, "step")
    gifts = []
    for sentence in sentences:
        gifts += _read_sentence(StepParser(read_line(sentence), names, where))
    return partial(_give, gifts, names)


def _read_sentence(parser: StepParser) -> list[_GivenToRoll]:
    """Read `[if CONDITION:] FLAG` or `[if CONDITION:] NUMBER += AMOUNT`, with `;` between several."""
    when = parser.condition()
    gifts = [_read_gift(parser, when)]
    while parser.skip(";"):
        gifts.append(_read_gift(parser, when))
    parser.expect_end()
    for formula in parser.formulas:
        for input in formula.all_inputs:
            if input.source not in _PUBLIC or input.secret or input.name in ("hp", "max_hp"):
                raise Refusal(f"Everyone is told what a condition does, so it cannot read @{input.label}.")
    return gifts


def _read_gift(parser: StepParser, when: FileFormula | None) -> _GivenToRoll:
    kinds = {name: argument.kind for name, argument in parser.names.arguments.items()}
    kinds["mod"] = ValueKind.NUMBER
    known = [name for name, kind in kinds.items() if kind in (ValueKind.FLAG, ValueKind.NUMBER)]
    word = parser.word()
    argument = find(word, known)
    if not argument:
        parser.fail(f"That roll has no flag or number {cite(word)}. {advice(word, known)}")
    if kinds[argument] is ValueKind.FLAG:
        return _GivenToRoll(when, argument)
    sign = parser.take(_ADD)
    if not sign:
        parser.fail(f"Say what is added or taken, as in: {argument} -= 2")
    return _GivenToRoll(when, argument, parser.formula_of(NUMERIC), -1 if sign[1] == "-" else 1)


def _give(gifts: Sequence[_GivenToRoll], names: Names, scene: Scene, args: Args) -> dict[str, int]:
    """Return what these give to one roll: true for a flag, and for a number, what is added."""
    moment = PlayMoment(scene, args, names)
    given: dict[str, int] = {}
    for when, argument, amount, sign in gifts:
        if when and not evaluate(when, moment.read):
            continue
        if amount:
            given[argument] = given.get(argument, 0) + sign * number(amount, moment.read)
        else:
            given[argument] = True
    return given
