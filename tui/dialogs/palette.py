"""The palette and the ruleset chooser."""

from collections.abc import Callable
from functools import partial

from engine.api.declarations import Command
from engine.base.text import quote
from engine.parsing.synonyms import synonyms
from tui.dialogs.chooser import Chooser, Option
from tui.dialogs.form import open_form, open_roll_form
from tui.state.bindings import Binding
from tui.state.screen_state import ScreenState

_BINDINGS_LISTED = ("campaigns", "search", "journal", "mouse")


def open_palette(state: ScreenState, act: Callable[[Binding], None]) -> None:
    """List every command and macro, and the few bindings that are no command."""
    anywhere = state.bindings("anywhere")
    keys = {binding.needs: state.key_name(binding.id) for binding in anywhere if binding.needs != "roll"}
    options = [
        Option(
            command.name,
            command.help,
            partial(_begin, state, command),
            keys.get(command.verb, ""),
            synonyms=synonyms(command),
        )
        for command in state.client.commands
    ]
    options += [
        Option(name, f"Macro: {line}", partial(state.run, quote(name)))
        for name, line in state.client.macros.items()
    ]
    options += [
        Option(binding.id, binding.help, partial(act, binding), state.key_name(binding.id))
        for binding in anywhere
        if binding.id in _BINDINGS_LISTED
    ]
    Chooser(state, "Commands", options).open()


def _begin(state: ScreenState, command: Command) -> None:
    """Open a command's form, or run it if it needs none."""
    if not command.arguments or command._form == "none":
        state.run(command.name)
    elif command._form == "roll":
        open_roll_form(state, command.name)
    else:
        open_form(state, command.name)


def open_rulesets(state: ScreenState) -> None:
    """List the rulesets to switch to, starting at the one in use."""
    options: list[Option] = []
    start = 0
    for name, title, about in state.client.rulesets():
        if name == state.table.view.rules:
            start = len(options)
            options.append(Option(title, about, lambda: None, "in use"))
        else:
            options.append(Option(title, about, partial(state.run, f"rules {quote(name)}"), synonyms=[name]))
    about = f"Change the options of {state.table.view.title}"
    options.append(Option("Options…", about, partial(open_form, state, "option")))
    Chooser(state, "Rulesets", options, start).open()
