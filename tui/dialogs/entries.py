"""An entry of the log in full, and what can be done with it."""

from collections.abc import Callable, Iterator
from functools import partial

from engine.base.errors import Refusal
from engine.base.text import slug
from engine.log.entry_view import EntryView
from engine.parsing.help import columns
from tui.dialogs.form import open_form
from tui.dialogs.pager import Pager
from tui.rendering.links import with_links
from tui.rendering.rows import Row
from tui.state.screen_state import ScreenState


def _roll_again(state: ScreenState, entry: EntryView) -> None:
    if not entry.repeat:
        raise Refusal(f"Entry {entry.id} is not a roll that you can repeat.")
    state.run(entry.repeat)


# By the binding's id: the seat client's name for the action, and how it is done here.
ACTIONS: dict[str, tuple[str, Callable[[ScreenState, EntryView], None]]] = {
    "again": ("again", _roll_again),
    "tag": ("tag", lambda state, entry: open_form(state, "tag", {"id": str(entry.id)})),
    "annotate": ("note", lambda state, entry: open_form(state, "note", {"on": str(entry.id)})),
    "undo-entry": ("undo", lambda state, entry: state.run(f"undo {entry.id}")),
    "reveal": ("reveal", lambda state, entry: state.run(f"reveal {entry.id}")),
}


def open_entry(state: ScreenState) -> None:
    entry = _selected(state)
    allowed = state.client.entry_actions(entry)
    offers = {
        state.keys[id][0]: (name, partial(action, state, entry))
        for id, (name, action) in ACTIONS.items()
        if name in allowed
    }
    Pager(state, f"Entry {entry.id}", list(_in_full(state, entry)), offers).open()


def act_on_selected(state: ScreenState, id: str) -> None:
    ACTIONS[id][1](state, _selected(state))


def export(state: ScreenState) -> None:
    open_form(
        state,
        "export",
        {"file": f"{slug(state.view.name) or 'log'}-{state.view.session}.md", "filter": state.log.filter},
    )


def _selected(state: ScreenState) -> EntryView:
    if not (entry := state.log.current):
        raise Refusal("There is no entry here.")
    return entry


def _in_full(state: ScreenState, entry: EntryView) -> Iterator[Row]:
    yield from (
        [(text, "label" if style == "rule" else style) for text, style in with_links(line, state.can_follow)]
        for line in entry.lines
    )
    facts = {
        "when": f"{entry.time:%A} {entry.time.day} {entry.time:%B %Y, %H:%M:%S}, session {entry.session}",
        "rules": entry.rules,
        "command": entry.command,
        "total": entry.total,
        "outcome": entry.outcome,
    }
    facts |= {key: value for key, value in entry.details.items() if key != "rolls" and value is not False}
    yield [("Details", "rule")]
    yield from columns(((key, str(value)) for key, value in facts.items() if value is not None), 11)
    if entry.throws:
        yield [("Dice, as typed in" if entry.typed else "Dice", "rule")]
        yield from columns(
            ((throw.key, f"{throw.die}: {' '.join(map(str, throw.faces))}") for throw in entry.throws), 11
        )
    if entry.changes:
        yield [("Changes", "rule")]
        yield from ([(f"  {line}", "")] for line in state.client.describe(entry.changes))
