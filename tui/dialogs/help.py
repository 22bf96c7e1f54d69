"""Help for the keys and the ruleset."""

from engine.parsing.help import columns
from tui.dialogs.pager import ExtraKey, Pager
from tui.rendering.key_names import key_names
from tui.rendering.rows import Row
from tui.state.bindings import LINE_KEYS, SCOPES
from tui.state.screen_state import ScreenState

_HOW_TO_TYPE = "Type verb WHO arguments # note. WHO can be left out: it is the name at the prompt."


def open_help(state: ScreenState) -> None:
    """Show the keys for whatever has the focus, the ruleset's help, and the keys that work anywhere."""
    focused_keys = _key_table(state, state.focus)
    if state.focus == "line":
        focused_keys.insert(1, [(_HOW_TO_TYPE, "")])
    lines = [*focused_keys, *state.client.rules_help(), *_key_table(state, "anywhere")]
    Pager(state, "Help", lines, {"c": ExtraKey("every command", lambda: state.run("help"))}).open()


def _key_table(state: ScreenState, scope: str) -> list[Row]:
    heading = [(SCOPES[scope], "rule")]
    if scope == "line":
        return [heading, *columns(LINE_KEYS, 14)]
    pairs = [(key_names(state.keys[binding.id]), binding.help) for binding in state.bindings(scope)]
    return [heading, *columns(pairs, 14)]
