"""The palette and the ruleset chooser."""

from functools import partial
from typing import TYPE_CHECKING

from engine.api.declarations import Command
from engine.base.text import quote
from tui.dialogs.chooser import Chooser, Option
from tui.dialogs.form import open_form, open_roll_form
from tui.rendering.key_names import key_names

if TYPE_CHECKING:
    from tui.state.screen_state import Desk

# Their forms would be empty, or a detour.
_AT_ONCE = ("open", "help", "undo")


def open_palette(desk: "Desk") -> None:
    anywhere = desk.actions("anywhere")
    keys = {action.needs: key_names(desk.keys[action.id], 1) for action in anywhere if action.needs != "roll"}
    options = [
        Option(command.name, command.help, partial(_begin, desk, command), keys.get(command.name, ""))
        for command in desk.client.commands
    ]
    options += [
        Option(name, f"Macro: {line}", partial(desk.run, quote(name)))
        for name, line in desk.client.macros.items()
    ]
    options += [
        Option(action.id, action.help, partial(action.do, desk), key_names(desk.keys[action.id], 1))
        for action in anywhere
        if action.id in ("campaigns", "search")
    ]
    Chooser(desk, "Commands", options).open()


def _begin(desk: "Desk", command: Command) -> None:
    if not command.arguments or command.name in _AT_ONCE:
        desk.run(command.name)
    elif command.name in ("ask", "odds"):
        open_roll_form(desk, command.name)
    else:
        open_form(desk, command.name)


def open_rulesets(desk: "Desk") -> None:
    options: list[Option] = []
    start = 0
    for name, title, about in desk.client.rulesets():
        start = len(options) if name == desk.view.rules else start
        choose = (lambda: None) if name == desk.view.rules else partial(desk.run, f"rules {quote(name)}")
        options.append(Option(title, about, choose, "in use" * (name == desk.view.rules)))
    options.append(
        Option("Options…", f"Change the options of {desk.view.title}", partial(open_form, desk, "option"))
    )
    Chooser(desk, "Rulesets", options, start).open()
