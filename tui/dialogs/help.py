"""Help for the keys and the ruleset."""

from engine.parsing.help import columns
from tui.dialogs.pager import Pager
from tui.rendering.key_names import key_names
from tui.rendering.rows import Row
from tui.state.bindings import LINE_KEYS, SCOPES
from tui.state.screen_state import ScreenState

_LINE = "Type verb WHO arguments # note. WHO can be left out: it is the name at the prompt."


def open_help(state: ScreenState) -> None:
    here = _keys(state, state.focus)
    if state.focus == "line":
        here.insert(1, [(_LINE, "")])
    lines = [*here, *state.client.rules_help(), *_keys(state, "anywhere")]
    Pager(state, "Help", lines, {"c": ("every command", lambda: state.run("help"))}).open()


def _keys(state: ScreenState, scope: str) -> list[Row]:
    pairs = [(key_names(state.keys[binding.id]), binding.help) for binding in state.bindings(scope)]
    return [[(SCOPES[scope], "rule")], *columns(LINE_KEYS if scope == "line" else pairs, 14)]
