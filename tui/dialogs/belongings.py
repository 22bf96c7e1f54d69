"""A character's actions, items and counters, and the stash, with the keys to use, gain, spend and give."""

from collections.abc import Sequence
from functools import partial

from engine.base.errors import Refusal
from engine.base.text import quote
from engine.views.belongings import ActionView, CounterView, ItemView
from engine.views.table import CharacterView
from tui.dialogs.chooser import Option
from tui.dialogs.command_chooser import CommandChooser
from tui.dialogs.dialog import CLOSING_KEYS, WIDTH, Dialog
from tui.dialogs.form import open_form
from tui.panes.sheet import amount_of
from tui.rendering.frame import framed
from tui.rendering.rows import Row, apart, fit, indented, pad_rows, rule, styled, wrap
from tui.rendering.targets import Target, clickable
from tui.state.overlay import KeyHint
from tui.state.screen_state import ScreenState
from tui.state.viewport import Viewport

Thing = ActionView | ItemView | CounterView
_STASH = "Stash"
_NEW = {"n": "item", "c": "counter", "a": "action"}


def open_belongings(state: ScreenState) -> None:
    if not state.selected:
        raise Refusal("Select a character first.")
    Belongings(state, state.selected.key).open()


def use_action(state: ScreenState, action: ActionView) -> None:
    """One that needs a target asks for it, starting from the last one if they still stand."""
    if not (line := action.line):
        raise Refusal("That is not your character.")
    if not action.needs_target:
        state.run(line)
        return
    if not action.targets:
        raise Refusal(f"There is nobody to aim {action.name} at.")
    everyone = {character.name: character for character in state.view.characters}
    options = [
        Option(name, _standing(everyone.get(name)), partial(state.last_targets.__setitem__, line, name))
        for name in action.targets
    ]
    last = everyone.get(state.last_targets.get(line, ""))
    is_standing = last and last.name in action.targets and last.health != "down" and not last.away
    start = action.targets.index(last.name) if last and is_standing else 0
    title = f"{action.name}: {amount_of(action)}" if action.cost else action.name
    CommandChooser(state, title, options, lambda name: f"{line} {quote(name)}", start).open()


def _standing(character: CharacterView | None) -> str:
    if character is None:
        return ""
    hit_points = "" if character.hp is None else f"{character.hp}/{character.max_hp}"
    return " ".join(filter(None, (hit_points, character.health, "away" if character.away else "")))


class Belongings(Dialog):
    """It stays open while things are counted up and down. Digits before a key say how many."""

    def __init__(self, state: ScreenState, key: str) -> None:
        super().__init__(state)
        self._key = key
        self._at, self._digits = 0, ""
        self._viewport = Viewport()

    @property
    def keys(self) -> Sequence[KeyHint]:
        thing, hints = self._selected, []
        if isinstance(thing, ActionView) and thing.line:
            hints.append(("enter", "use"))
        if isinstance(thing, ItemView) and thing.use:
            hints.append(("enter", "use"))
        if isinstance(thing, ItemView | CounterView) and thing.gain:
            hints += [("+", "gain"), ("-", "spend")]
        if isinstance(thing, ItemView) and thing.give:
            hints.append(("g", "give"))
        hints += [
            (key, f"new {verb}" if key == "n" else verb)
            for key, verb in _NEW.items()
            if self.state.may_use(verb)
        ]
        return [*hints, ("escape", "close")]

    def size(self, width: int, height: int) -> tuple[int, int]:
        things = self._things
        return min(width, WIDTH), min(
            height, max(1, len(things) + len({heading for heading, _ in things})) + 5
        )

    def draw(self, width: int, height: int) -> Sequence[Row]:
        inner, things = width - 2, self._things
        self._at = max(0, min(self._at, len(things) - 1))
        rows: list[Row] = []
        chosen = 0
        for at, (heading, thing) in enumerate(things):
            if at == 0 or heading != things[at - 1][0]:
                rows.append(rule([(heading, "rule")], inner))
            chosen = len(rows) if at == self._at else chosen
            rows.append(clickable(self._row(thing, at == self._at, inner), "option", at))
        rows = rows or [[(" Nothing yet.", "dim")]]
        shown = [rows[y] for y in self._viewport.show(len(rows), height - 5, max(0, chosen - 1), chosen)]
        text, style = self.state.message or ("A number before +, - or g says how many.", "dim")
        if self._digits:
            text, style = f"{self._digits}, and then +, - or g", "kept"
        below = [rule((), inner), *indented(wrap([(text.replace("\n", " "), style)], inner - 2))]
        title = f"{self._owner.name}'s things" if self._owner else "Things"
        return framed(
            [*pad_rows(shown, height - 5), *below], width, height, title, True, (), self._viewport.extent
        )

    def press(self, key: str) -> bool:
        state, thing = self.state, self._selected
        digits, self._digits, state.message = self._digits, "", None
        many = int(digits or 1)
        if key in CLOSING_KEYS:
            self.close()
        elif key in "0123456789" and len(key) == 1:
            self._digits = (digits + key)[:9]
        elif key in ("up", "k", "down", "j"):
            self._at = (self._at + (1 if key in ("down", "j") else -1)) % max(1, len(self._things))
        elif key in ("enter", "u") and thing:
            self._use(thing)
        elif key in ("+", "=", "-") and isinstance(thing, ItemView | CounterView):
            self._run(thing.spend if key == "-" else thing.gain, many)
        elif key == "g" and isinstance(thing, ItemView):
            self._give(thing, many)
        elif key in _NEW and state.may_use(_NEW[key]) and self._owner:
            open_form(state, state.spelling(_NEW[key]), {"who": self._owner.name})
        elif key in state.keys["undo"] and state.may_use("undo"):
            state.run("undo")
        else:
            return False
        return True

    def click(self, target: Target, double: bool) -> None:
        if target.kind == "option":
            self._at = int(target.value)
            if double:
                self.press("enter")

    def scroll(self, rows: int, over: Target) -> None:
        self._viewport.scroll(rows)

    @property
    def _owner(self) -> CharacterView | None:
        return next(
            (character for character in self.state.view.characters if character.key == self._key), None
        )

    @property
    def _things(self) -> list[tuple[str, Thing]]:
        sheet = self.state.sheet(self._owner) if self._owner else None
        headed: dict[str, Sequence[Thing]] = {}
        if sheet:
            headed = {"Actions": sheet.actions, "Items": sheet.items, "Counters": sheet.counters}
        headed[_STASH] = self.state.view.stash
        return [(heading, thing) for heading, things in headed.items() for thing in things]

    @property
    def _selected(self) -> Thing | None:
        things = self._things
        return things[min(self._at, len(things) - 1)][1] if things else None

    def _row(self, thing: Thing, chosen: bool, width: int) -> Row:
        about = thing.command if isinstance(thing, ActionView) else ""
        if isinstance(thing, CounterView) and thing.refills:
            about = "a rest refills it"
        name = fit([(thing.name, "name")], 22) if about else [(thing.name, "name")]
        left = [("> " if chosen else "  ", "focus"), *name, (f" {about}", "dim")]
        return styled(apart(left, [(f" {amount_of(thing)} ", "kept")], width), "selected" if chosen else "")

    def _use(self, thing: Thing) -> None:
        if isinstance(thing, CounterView):
            self._run(thing.spend, 1)
            return
        is_own = self._things[min(self._at, len(self._things) - 1)][0] != _STASH
        actions = (other for _, other in self._things if isinstance(other, ActionView) and is_own)
        if action := next((action for action in actions if action.name == thing.name), None):
            self.close()
            use_action(self.state, action)
        elif isinstance(thing, ItemView) and is_own:
            self._run(thing.use, None)
        elif isinstance(thing, ItemView):
            self._give(thing, 1)

    def _run(self, line: str | None, many: int | None) -> None:
        """A line that gains or spends ends with the amount, which is 1."""
        if not line:
            raise Refusal("That is not yours to change.")
        self.state.run(line if many is None else f"{line.removesuffix('1')}{many}")

    def _give(self, item: ItemView, many: int) -> None:
        if not item.give:
            raise Refusal("That is not yours to give.")
        verb, _, rest = item.give.partition(" ")
        line = f"{verb} {many} {rest}" if many != 1 else item.give
        is_stashed = self._things[min(self._at, len(self._things) - 1)][0] == _STASH
        others = [one for one in self.state.view.characters if is_stashed or one.key != self._key]
        others.sort(key=lambda one: (one.key != self._key, one.away, one.npc))
        options = [Option(one.name, "", lambda: None) for one in others]
        if not is_stashed:
            options.insert(0, Option("stash", "What the party shares", lambda: None))
        CommandChooser(
            self.state, f"Give {item.name} to", options, lambda name: f"{line} {quote(name)}"
        ).open()
