"""An entry of the log in full, and what can be done with it."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from engine.base.errors import Refusal
from engine.base.text import slug
from engine.log.entry_view import EntryView
from engine.parsing.help import columns
from tui.dialogs.form import open_form
from tui.dialogs.pager import ExtraKey, Pager
from tui.rendering.links import with_links
from tui.rendering.rows import Row
from tui.state.screen_state import ScreenState


def _roll_again(state: ScreenState, entry: EntryView) -> None:
    if not entry.repeat:
        raise Refusal(f"Entry {entry.id} is not a roll that you can repeat.")
    state.run(entry.repeat)


class EntryAction(NamedTuple):
    """Something to do with an entry. `name` is the seat client's name for it."""

    name: str
    do: Callable[[ScreenState, EntryView], None]


# By the id of the binding.
ACTIONS = {
    "again": EntryAction("again", _roll_again),
    "tag": EntryAction("tag", lambda state, entry: open_form(state, "tag", {"id": str(entry.id)})),
    "annotate": EntryAction("note", lambda state, entry: open_form(state, "note", {"on": str(entry.id)})),
    "undo-entry": EntryAction("undo", lambda state, entry: state.run(f"undo {entry.id}")),
    "reveal": EntryAction("reveal", lambda state, entry: state.run_after_pause(f"reveal {entry.id}")),
}
_LABEL_WIDTH = 11


def open_entry(state: ScreenState) -> None:
    """Show the selected entry in full, with keys for what this seat may do with it."""
    entry = _selected(state)
    allowed = state.client.entry_actions(entry)
    extra_keys = {
        state.keys[id][0]: ExtraKey(action.name, partial(action.do, state, entry))
        for id, action in ACTIONS.items()
        if action.name in allowed
    }
    Pager(state, f"Entry {entry.id}", list(_in_full(state, entry)), extra_keys).open()


def act_on_selected(state: ScreenState, id: str) -> None:
    ACTIONS[id].do(state, _selected(state))


def toggle_past(state: ScreenState) -> None:
    """Have the other panes follow the log's cursor, or stop them. The cursor stays where it is."""
    if state.table.past:
        state.return_to_now()
    else:
        state.look_back(_selected(state).id)


def export(state: ScreenState) -> None:
    """Open the form to export the log, as it is filtered now."""
    file = f"{slug(state.table.view.name) or 'log'}-{state.table.view.session}.md"
    open_form(state, "export", {"file": file, "filter": state.log.filter})


def _selected(state: ScreenState) -> EntryView:
    entry = state.log.current
    if not entry:
        raise Refusal("There is no entry here.")
    return entry


def _in_full(state: ScreenState, entry: EntryView) -> Iterator[Row]:
    """Yield an entry's own lines, and then its details, dice and changes."""
    for line in entry.lines:
        runs = with_links(line, state.can_follow)
        yield [(text, "label" if style == "rule" else style) for text, style in runs]
    facts = {
        "when": f"{entry.time:%A} {entry.time.day} {entry.time:%B %Y, %H:%M:%S}, session {entry.session}",
        "rules": entry.rules,
        "command": entry.command,
        "total": entry.total,
        "outcome": entry.outcome,
    }
    facts |= {key: value for key, value in entry.details.items() if key != "rolls" and value is not False}
    yield [("Details", "rule")]
    yield from columns([(key, str(value)) for key, value in facts.items() if value is not None], _LABEL_WIDTH)
    if entry.throws:
        yield [("Dice, as typed in" if entry.typed else "Dice", "rule")]
        dice = [(throw.key, f"{throw.die}: {' '.join(map(str, throw.faces))}") for throw in entry.throws]
        yield from columns(dice, _LABEL_WIDTH)
    if entry.changes:
        yield [("Changes", "rule")]
        for change in state.client.describe(entry.changes):
            yield [(f"  {change}", "")]
