"""A character's actions, items and counters, and the stash, with the keys to use, gain, spend and give."""

from collections.abc import Sequence
from typing import NamedTuple

from engine.base.errors import Refusal
from engine.base.text import quote
from engine.views.belongings import ActionView, CounterView, ItemView
from engine.views.table import CharacterView
from tui.dialogs.actions import use_action
from tui.dialogs.chooser import Option
from tui.dialogs.command_chooser import CommandChooser
from tui.dialogs.dialog import CLOSING_KEYS, WIDTH, ListDialog, selected_character
from tui.dialogs.form import open_form
from tui.panes.sheet import amount_of
from tui.rendering.frame import framed
from tui.rendering.rows import Row, apart, fit, indented, marker, pad_rows, rule, styled_if, wrap
from tui.rendering.targets import clickable
from tui.state.overlay import KeyHint
from tui.state.screen_state import ScreenState
from tui.state.stepping import ROW_STEPS, step_around

Thing = ActionView | ItemView | CounterView
_STASH = "Stash"
_DIGITS = frozenset("0123456789")
_VERBS_THAT_ADD = {"n": "item", "c": "counter", "a": "action"}
_ROWS_AROUND_LIST = 5  # The frame, a rule, and two rows for a message.


class _ListedThing(NamedTuple):
    """A thing, and the heading that it is listed under."""

    heading: str
    thing: Thing


def open_belongings(state: ScreenState) -> None:
    """Open the things of the selected character."""
    Belongings(state, selected_character(state).key).open()


class Belongings(ListDialog):
    """Lists a character's things, and stays open while they are counted up and down. Digits say how many."""

    is_for_reading = True

    def __init__(self, state: ScreenState, key: str) -> None:
        super().__init__(state)
        self._owner_key = key
        self._digits = ""

    @property
    def keys(self) -> Sequence[KeyHint]:
        thing = self._selected
        hints = []
        if isinstance(thing, ActionView) and thing.line:
            hints.append(("enter", "use"))
        if isinstance(thing, ItemView) and thing.use:
            hints.append(("enter", "use"))
        if isinstance(thing, ItemView | CounterView) and thing.gain:
            hints += [("+", "gain"), ("-", "spend")]
        if isinstance(thing, ItemView) and thing.give:
            hints.append(("g", "give"))
        for key, verb in _VERBS_THAT_ADD.items():
            if self.state.may_use(verb):
                hints.append((key, f"new {verb}" if key == "n" else verb))
        return [*hints, ("escape", "close")]

    def size(self, width: int, height: int) -> tuple[int, int]:
        things = self._things
        headings = {listed.heading for listed in things}
        list_height = max(1, len(things) + len(headings))
        return min(width, WIDTH), min(height, list_height + _ROWS_AROUND_LIST)

    def draw(self, width: int, height: int) -> Sequence[Row]:
        inner, room = width - 2, height - _ROWS_AROUND_LIST
        things = self._things
        self.at = max(0, min(self.at, len(things) - 1))
        rows: list[Row] = []
        selected_row = 0
        for at, (heading, thing) in enumerate(things):
            if at == 0 or heading != things[at - 1].heading:
                rows.append(rule([(heading, "rule")], inner))
            if at == self.at:
                selected_row = len(rows)
            rows.append(clickable(self._row(thing, at == self.at, inner), "option", at))
        rows = rows or [[(" Nothing yet.", "dim")]]
        in_view = self.viewport.show(len(rows), room, max(0, selected_row - 1), selected_row)
        body = [*pad_rows([rows[y] for y in in_view], room), rule((), inner), *self._message_rows(inner)]
        title = f"{self._owner.name}'s things" if self._owner else "Things"
        return framed(body, width, height, title, extent=self.viewport.extent)

    def press(self, key: str) -> bool:
        state, thing = self.state, self._selected
        digits = self._digits
        amount = int(digits or 1)
        self._digits = ""
        state.message = None
        if key in CLOSING_KEYS:
            self.close()
        elif key in _DIGITS:
            self._digits = (digits + key)[:9]
        elif key in ROW_STEPS:
            self.at = step_around(self.at, ROW_STEPS[key], max(1, len(self._things)))
        elif key in ("enter", "u") and thing:
            self._use(thing)
        elif key in ("+", "=") and isinstance(thing, ItemView | CounterView):
            self._run(thing.gain, amount)
        elif key == "-" and isinstance(thing, ItemView | CounterView):
            self._run(thing.spend, amount)
        elif key == "g" and isinstance(thing, ItemView):
            self._give(thing, amount)
        elif key in _VERBS_THAT_ADD and state.may_use(_VERBS_THAT_ADD[key]) and self._owner:
            open_form(state, state.spelling(_VERBS_THAT_ADD[key]), {"who": self._owner.name})
        elif key in state.keys["undo"] and state.may_use("undo"):
            state.run("undo")
        else:
            return False
        return True

    @property
    def _owner(self) -> CharacterView | None:
        return self.state.table.character(self._owner_key)

    @property
    def _things(self) -> list[_ListedThing]:
        """Return the owner's things, and then those of the stash."""
        sheet = self.state.table.sheet(self._owner)
        by_heading: dict[str, Sequence[Thing]] = {}
        if sheet:
            by_heading = {"Actions": sheet.actions, "Items": sheet.items, "Counters": sheet.counters}
        by_heading[_STASH] = self.state.table.view.stash
        return [_ListedThing(heading, thing) for heading, things in by_heading.items() for thing in things]

    @property
    def _selected(self) -> Thing | None:
        things = self._things
        if not things:
            return None
        return things[min(self.at, len(things) - 1)].thing

    @property
    def _is_stash_selected(self) -> bool:
        things = self._things
        return things[min(self.at, len(things) - 1)].heading == _STASH

    def _row(self, thing: Thing, is_selected: bool, width: int) -> Row:
        about = ""
        if isinstance(thing, ActionView):
            about = thing.command
        elif isinstance(thing, CounterView):
            about = thing.refilling
        name: Row = [(thing.name, "name")]
        if about:
            name = fit(name, 22)
        left = [marker(is_selected), *name, (f" {about}", "dim")]
        return styled_if(is_selected, apart(left, [(f" {amount_of(thing)} ", "kept")], width), "selected")

    def _message_rows(self, width: int) -> list[Row]:
        text, style = self.state.message or ("A number before +, - or g says how many.", "dim")
        if self._digits:
            text, style = f"{self._digits}, and then +, - or g", "kept"
        return indented(wrap([(text.replace("\n", " "), style)], width - 2))

    def _use(self, thing: Thing) -> None:
        """Do what Enter does: spend a counter, take from the stash, or use an action or an item."""
        if isinstance(thing, CounterView):
            self._run(thing.spend, 1)
            return
        if isinstance(thing, ItemView) and self._is_stash_selected:
            self._give(thing, 1)
            return
        for _, action in self._things:
            if isinstance(action, ActionView) and action.name == thing.name:
                self.close()
                use_action(self.state, action)
                return
        if isinstance(thing, ItemView):
            self._run(thing.use)

    def _run(self, line: str | None, amount: int | None = None) -> None:
        """Run one of a thing's lines. One that gains or spends ends with a 1, which `amount` replaces."""
        if not line:
            raise Refusal("That is not yours to change.")
        if amount is not None:
            line = f"{line.removesuffix('1')}{amount}"
        self.state.run(line)

    def _give(self, item: ItemView, amount: int) -> None:
        """Ask who is to get an item."""
        if not item.give:
            raise Refusal("That is not yours to give.")
        line = item.give
        if amount != 1:
            verb, _, rest = line.partition(" ")
            line = f"{verb} {amount} {rest}"
        options = []
        takers = [character for character in self.state.table.view.characters if not character.dead]
        if not self._is_stash_selected:
            options.append(Option("stash", "What the party shares", lambda: None))
            takers = [taker for taker in takers if taker.key != self._owner_key]
        takers.sort(key=lambda taker: (taker.key != self._owner_key, taker.away, taker.npc))
        options += [Option(taker.name, "", lambda: None) for taker in takers]
        title = f"Give {item.name} to"
        CommandChooser(self.state, title, options, lambda name: f"{line} {quote(name)}").open()
