"""Reads the steps of a command or an event, and checks that they may stand where they do."""

from collections.abc import Collection
from functools import partial

from engine.plugins.toml_games import limits
from engine.plugins.toml_games.names import Names
from engine.plugins.toml_games.roll_reader import Stage, require_known
from engine.plugins.toml_games.ruleset_file import RulesetFile
from engine.plugins.toml_games.steps import FileStep
from engine.plugins.toml_games.values import as_several
from engine.plugins.toml_games.verbs import read_step
from engine.storage.campaign.faults import Keys


def read_steps(keys: Keys, section: str, names: Names, forbidden: Collection[str] = ()) -> list[FileStep]:
    """Read one step, or a list of them. `forbidden` are the verbs that cannot be used here."""
    file = names.game.file
    where = keys.at(section)
    sentences = as_several(keys.values.get(section, []))
    file.limit(where, len(sentences), limits.MEMBERS, "step")
    steps = []
    for position, sentence in enumerate(sentences, 1):
        place = f"{where}[{position}]"
        step = file.read(place, partial(read_step, names=names, where=place), sentence)
        if step is None:
            continue
        steps.append(step)
        forbidden_verbs = [verb for verb in step.verbs if verb in forbidden]
        if forbidden_verbs:
            file.error(place, f"A step cannot {forbidden_verbs[0]} here.")
        if section == "before":
            _check_before_roll(file, step, place)
    return steps


def _check_before_roll(file: RulesetFile, step: FileStep, place: str) -> None:
    if step.dice_keys:
        file.error(place, "Further dice come after the roll, so that its odds stay exact.")
    for formula in step.formulas:
        file.read(place, partial(require_known, Stage.DICE), formula)
