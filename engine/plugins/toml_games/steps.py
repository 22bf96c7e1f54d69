"""Steps: the short sentences that say what a command does, such as `if @push: set @stress += 2`."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from engine.plugins.toml_games.evaluation import evaluate
from engine.plugins.toml_games.formulas import FileFormula
from engine.plugins.toml_games.moments import PlayMoment

Action = Callable[[PlayMoment], None]

_TERMS_PER_ACTION = 300


class FileStep(NamedTuple):
    """One sentence: its condition, and an action for each verb. `dice_keys` are the keywords that type its dice."""

    condition: FileFormula | None
    actions: Sequence[Action]
    verbs: Sequence[str]
    formulas: Sequence[FileFormula]
    dice_keys: Sequence[str]

    @property
    def refuses(self) -> bool:
        return "refuse" in self.verbs


def take_steps(steps: Sequence[FileStep], moment: PlayMoment) -> None:
    """Carry out, in order, each step whose condition holds when its turn comes."""
    for step in steps:
        if step.condition and not evaluate(step.condition, moment.read):
            continue
        for action in step.actions:
            moment.charge(_TERMS_PER_ACTION)
            action(moment)
            moment.forget()
