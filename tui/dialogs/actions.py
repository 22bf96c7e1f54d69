"""Using a character's action, and choosing whom it is aimed at."""

from functools import partial

from engine.base.errors import Refusal
from engine.base.text import quote
from engine.views.belongings import ActionView
from engine.views.table import CharacterView
from tui.dialogs.chooser import Option
from tui.dialogs.command_chooser import CommandChooser
from tui.panes.sheet import amount_of
from tui.state.screen_state import ScreenState


def use_action(state: ScreenState, action: ActionView) -> None:
    """Run an action, after asking for its target if it needs one."""
    if not action.line:
        raise Refusal("That is not your character.")
    if not action.needs_target:
        state.run(action.line)
    elif action.targets:
        _choose_target(state, action, action.line)
    else:
        raise Refusal(f"There is nobody to aim {action.name} at.")


def _choose_target(state: ScreenState, action: ActionView, line: str) -> None:
    """List an action's targets, starting at the last one if they still stand."""

    def remember(name: str) -> None:
        state.last_targets[line] = name

    characters = {character.name: character for character in state.table.view.characters}
    options = [
        Option(name, _condition(characters.get(name)), partial(remember, name)) for name in action.targets
    ]
    start = 0
    last = characters.get(state.last_targets.get(line, ""))
    if last and last.name in action.targets and last.health != "down" and not last.away:
        start = action.targets.index(last.name)
    title = action.name
    if action.cost:
        title += f": {amount_of(action)}"
    CommandChooser(state, title, options, lambda name: f"{line} {quote(name)}", start).open()


def _condition(character: CharacterView | None) -> str:
    """Return how a target is doing, such as "4/9 hurt"."""
    if character is None:
        return ""
    words = []
    if character.hp is not None:
        words.append(f"{character.hp}/{character.max_hp}")
    if character.health:
        words.append(character.health)
    if character.away:
        words.append("away")
    return " ".join(words)
