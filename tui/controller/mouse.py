"""What the mouse does. Whatever it can do, a key can too."""

from typing import NamedTuple

from tui.controller.controller import Controller
from tui.rendering.links import link_of
from tui.rendering.targets import Target, key_of
from tui.state.bindings import BINDINGS
from tui.state.screen_state import PANES

_WHEEL_ROWS = 3
_TARGETS_ON_A_SHEET = ("sheet", "number", "things", "page")
_DOUBLE_CLICK_SECONDS = 0.4


class _Click(NamedTuple):
    time: float
    position: tuple[int, int]
    place: str
    target: Target


class Mouse:
    """Acts on a target in a `place`, which is the id of the widget under the pointer."""

    def __init__(self, controller: Controller) -> None:
        self._controller, self._state = controller, controller.state
        self._last_click: _Click | None = None

    def wheel(self, place: str, target: Target, way: int) -> None:
        with self._state.taking_input():
            self._scroll(place, target, way * _WHEEL_ROWS)

    def click(self, place: str, target: Target, position: tuple[int, int], time: float) -> None:
        """Act on a click. A first click may move things, so a double click is on whatever the first one was on."""
        last = self._last_click
        double = False
        if last and last.position == position and time - last.time < _DOUBLE_CLICK_SECONDS:
            double = True
            place, target = last.place, last.target
            self._last_click = None
        else:
            self._last_click = _Click(time, position, place, target)
        if target.kind == "key":
            self._controller.press(key_of(target))
            return
        self._controller.held.run()
        with self._state.taking_input():
            if target.kind == "scroll":
                self._scroll(place, target, int(target.value))
            elif not self._state.dialogs:
                self._click_screen(place, target, double)
            elif place == "dialog":
                self._state.dialogs[-1].click(target, double)

    def _scroll(self, place: str, target: Target, rows: int) -> None:
        if self._state.dialogs:
            self._state.dialogs[-1].scroll(rows, target)
        elif place in PANES:
            self._controller.handlers.scroll(place, rows, over_sheet=target.kind in _TARGETS_ON_A_SHEET)

    def _click_screen(self, place: str, target: Target, double: bool) -> None:
        state, line = self._state, self._controller.line
        if place in PANES:
            line.end_filter(keep=True)
            state.focus_on(place)
        elif place in ("line", "hint"):
            state.focus_on("line")
        if target.kind == "character" and state.table.character(target.value):
            state.table.select(target.value)
        elif target.kind == "entry":
            state.log.select(int(target.value))
        if double:
            self._double_click(target)
        else:
            self._single_click(target)

    def _single_click(self, target: Target) -> None:
        if target.kind == "page":
            self._controller.handlers.follow(link_of(target))
        elif target.kind == "completion":
            self._controller.line.take_completion(int(target.value))
        elif target.kind == "do":
            self._act(target.value)

    def _double_click(self, target: Target) -> None:
        if target.kind in ("character", "sheet"):
            self._act("sheet")
        elif target.kind == "entry":
            self._act("entry")
        elif target.kind == "things":
            self._act("things")
        elif target.kind == "number":
            self._controller.handlers.use_number(int(target.value))

    def _act(self, id: str) -> None:
        """Do what a binding does, if this seat may."""
        binding = next(binding for binding in BINDINGS if binding.id == id)
        if not binding.needs or self._state.may_use(binding.needs):
            self._controller.handlers.act(binding)
