"""What the mouse does. Whatever it can do, a key can too."""

from tui.controller.controller import Controller
from tui.rendering.links import link_of
from tui.rendering.targets import Target
from tui.state.bindings import BINDINGS
from tui.state.screen_state import PANES

_WHEEL_ROWS = 3
_ON_A_SHEET = ("sheet", "number", "things", "page")
_DOUBLE_CLICK_SECONDS = 0.4


class Mouse:
    """Acts on a target in a `place`, which is the id of the widget under the pointer."""

    def __init__(self, controller: Controller) -> None:
        self._controller, self._state = controller, controller.state
        self._last: tuple[float, tuple[int, int], str, Target] | None = None

    def wheel(self, place: str, target: Target, way: int) -> None:
        with self._state.taking_input():
            self._scroll(place, target, way * _WHEEL_ROWS)

    def click(self, place: str, target: Target, position: tuple[int, int], time: float) -> None:
        """A first click may move things, so a double click is on whatever the first one was on."""
        last, self._last = self._last, (time, position, place, target)
        double = False
        if last and last[1] == position and time - last[0] < _DOUBLE_CLICK_SECONDS:
            double, self._last, place, target = True, None, last[2], last[3]
        if target.kind == "key":
            self._controller.press(" " if target.value == "space" else target.value)
            return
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
            self._controller.handlers.scroll(place, rows, over_sheet=target.kind in _ON_A_SHEET)

    def _click_screen(self, place: str, target: Target, double: bool) -> None:
        state, line = self._state, self._controller.line
        if place in PANES:
            line.end_filter(keep=True)
            state.focus_on(place)
        elif place in ("line", "hint"):
            state.focus_on("line")
        if target.kind == "character":
            if any(character.key == target.value for character in state.view.characters):
                state.client.selected = target.value
            if double:
                self._act("sheet")
        elif target.kind == "entry":
            state.log.select(int(target.value))
            if double:
                self._act("entry")
        elif not double and target.kind == "page":
            self._controller.handlers.follow(link_of(target))
        elif double and target.kind == "things":
            self._act("things")
        elif double and target.kind == "sheet":
            self._act("sheet")
        elif double and target.kind == "number":
            self._controller.handlers.use_number(int(target.value))
        elif not double and target.kind == "completion":
            line.take_completion(int(target.value))
        elif not double and target.kind == "do":
            self._act(target.value)

    def _act(self, id: str) -> None:
        binding = next(binding for binding in BINDINGS if binding.id == id)
        if not binding.needs or self._state.may_use(binding.needs):
            self._controller.handlers.act(binding)
