"""An entry of the log in full, and what can be done with it."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING

from engine.base.errors import Refusal
from engine.base.text import slug
from engine.log.entry_view import EntryView
from engine.parsing.help import columns
from tui.dialogs.form import open_form
from tui.dialogs.pager import Pager
from tui.rendering.rows import Row

if TYPE_CHECKING:
    from tui.state.screen_state import Desk


def open_entry(desk: "Desk") -> None:
    entry = _selected(desk)
    fitting: dict[str, tuple[bool, Callable[[Desk, EntryView], None]]] = {
        "again": (bool(entry.again), roll_again),
        "tag": (True, tag),
        "annotate": (True, annotate),
        "undo-entry": (not entry.undone, undo),
        "reveal": (entry.secret, reveal),
    }
    offers = {
        desk.keys[action.id][0]: (action.label or action.needs, partial(fitting[action.id][1], desk, entry))
        for action in desk.actions("log")
        if action.id in fitting and fitting[action.id][0]
    }
    Pager(desk, f"Entry {entry.id}", list(_in_full(desk, entry)), offers).open()


def on_selected(deed: Callable[["Desk", EntryView], None]) -> Callable[["Desk"], None]:
    return lambda desk: deed(desk, _selected(desk))


def roll_again(desk: "Desk", entry: EntryView) -> None:
    if not entry.again:
        raise Refusal(f"Entry {entry.id} is not a roll that you can repeat.")
    note = f" # {entry.note}" if entry.note else ""
    desk.run("secret " * entry.secret + entry.again + note)


def tag(desk: "Desk", entry: EntryView) -> None:
    open_form(desk, "tag", {"id": str(entry.id)})


def annotate(desk: "Desk", entry: EntryView) -> None:
    open_form(desk, "note", {"on": str(entry.id)})


def undo(desk: "Desk", entry: EntryView) -> None:
    desk.run(f"undo {entry.id}")


def reveal(desk: "Desk", entry: EntryView) -> None:
    desk.run(f"reveal {entry.id}")


def export(desk: "Desk") -> None:
    open_form(
        desk,
        "export",
        {"file": f"{slug(desk.view.name) or 'log'}-{desk.view.session}.md", "filter": desk.log.filter},
    )


def _selected(desk: "Desk") -> EntryView:
    if not (entry := desk.log.current):
        raise Refusal("There is no entry here.")
    return entry


def _in_full(desk: "Desk", entry: EntryView) -> Iterator[Row]:
    yield from (
        [(text, "label" if style == "rule" else style) for text, style in line] for line in entry.lines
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
        yield from columns(((it.key, f"{it.die}: {' '.join(map(str, it.faces))}") for it in entry.throws), 11)
    if entry.changes:
        yield [("Changes", "rule")]
        yield from ([(f"  {line}", "")] for line in desk.client.describe(entry.changes))
