"""The strips above and below the panes: the header, the banner and the footer."""

from collections.abc import Iterable, Sequence

from tui.rendering.canvas import Canvas
from tui.rendering.key_names import key_name
from tui.rendering.rows import Row, apart, clip, fit, styled, width_of, wrap
from tui.rendering.targets import clickable, key_target, target
from tui.state.command_line import CommandLine
from tui.state.overlay import KeyHint
from tui.state.screen_state import ScreenState

_RULESETS_NAMED, _RULESETS_COUNTED = 2, 8


class Bar(Canvas):
    """A strip across the whole screen, which is as tall as its rows."""

    def __init__(self, id: str, state: ScreenState, line: CommandLine) -> None:
        super().__init__(id, state.theme)
        self.state, self.line = state, line

    def rows(self, width: int) -> Sequence[Row]:
        raise NotImplementedError

    def draw(self, width: int, height: int) -> Sequence[Row]:
        return self.rows(width)


class Header(Bar):
    def rows(self, width: int) -> list[Row]:
        """When room is short, the other rulesets go first, then the session's title, then the seats' names."""
        view = self.state.view
        saved = (" NOT SAVED ", "alarm") if view.trouble else ("saved ", "dim")
        name = clip([(view.name, "name")], max(10, width // 3))
        left: Row = [(" ", ""), *name, ("  ", ""), (f"[{view.title}]", f"focus {target('do', 'rules')}")]
        session = f"Session {view.session}"
        titled = f"{session}: {view.session_title}" if view.session_title else session
        scene = (
            clip([(f"  {view.scene}", f"label {target('do', 'journal')}")], max(14, width // 4))
            if view.scene
            else ()
        )
        names, number = ", ".join(view.present), f"{len(view.present)} seated" if view.present else ""
        for others, title, seats in (
            (self._other_rulesets(), titled, names),
            ((), titled, names),
            ((), session, names),
            ((), session, number),
            ((), "", number),
        ):
            right = [
                (f"  {seats}" if seats else "", "good"),
                *scene,
                (f"  {title}  " if title else "  ", ""),
                saved,
            ]
            if width_of([*left, *others, *right]) <= width:
                break
        return [styled(apart([*left, *others], right, width), "band")]

    def _other_rulesets(self) -> Row:
        """Name the first few, and count the rest. Someone who has installed many needs no telling."""
        names = self.state.view.other_rulesets
        if len(names) > _RULESETS_COUNTED:
            return ()
        if len(names) > _RULESETS_NAMED + 1:
            names = [*names[:_RULESETS_NAMED], f"+{len(names) - _RULESETS_NAMED}"]
        return clickable([(f" {name}", "dim") for name in names], "do", "rules")


class Banner(Bar):
    """What must not be missed: a file in trouble, a call for a roll, whose turn it is."""

    def rows(self, width: int) -> list[Row]:
        state, view, rows = self.state, self.state.view, []
        if view.trouble:
            trouble = [(" ! ", "alarm"), (f" {view.trouble.splitlines()[0]}", "bad")]
            rows += wrap(trouble, width, hang=4)[:3]
        if call := self.line.call:
            more = f" (+{len(view.calls) - 1})" if len(view.calls) > 1 else ""
            how = _keys([("enter", "rolls"), ("right", "adds to it")], "dim")
            if state.focus != "line" or state.dialogs:
                how = [(" Esc", "key"), (" to the line, then ", "dim"), ("Enter ", "key")]
            rows.append(apart([(" ROLL ", "call"), (f" {call.text}{more}", "name")], how, width))
        elif own := state.client.own_turn(view):
            how = _keys([(state.keys["next-turn"][0], "ends it")], "dim")
            rows.append(apart([(" YOUR TURN ", "call"), (f" {own.name}", "name")], how, width))
        elif view.fight and view.turn and state.only_pane not in (None, "combat"):
            now = [(f" Round {view.fight.round} ", "dim"), (f"> {view.turn.name}", "focus")]
            coming = [("  next ", "dim"), (view.fight.next.name, "")] if view.fight.next else []
            rows.append(clip([*now, *coming], width))
        return rows


class Footer(Bar):
    """The keys that work now, or the completions. Each can be clicked."""

    def rows(self, width: int) -> list[Row]:
        state = self.state
        if state.dialogs:
            row = _fitting(state.dialogs[-1].keys, width)
        elif state.focus == "line" and self.line.hint.options:
            row = self._completions(width)
        elif state.focus == "line" and state.filtering:
            row = _fitting([("enter", "keep"), ("escape", "drop"), ("pageup pagedown", "scroll")], width)
        else:
            bindings = state.bindings("anywhere" if state.focus == "line" else state.focus)
            idle = ("start-fight",) if state.view.fight else ("next", "next-turn", "back", "end-fight")
            shown = [binding for binding in bindings if binding.label and binding.id not in idle]
            row = _fitting(((state.keys[binding.id][0], binding.label) for binding in shown), width)
        return [styled(fit(row, width), "band")]

    def _completions(self, width: int) -> Row:
        """The row starts late enough to show the one that is chosen."""
        options, first = self.line.hint.options, self.line.choice or 0
        end = first + 1
        while first > 0 and sum(len(option) + 2 for option in options[first - 1 : end]) < width - 8:
            first -= 1
        row = [(" Tab ", f"key {key_target('tab')}")]
        for number, option in enumerate(options[first : first + width], first):
            style = "cursor" if number == self.line.choice else ""
            row.append((f" {option} ", f"{style} {target('completion', number)}"))
        return row


def _keys(hints: Iterable[KeyHint], label_style: str = "") -> Row:
    row = []
    for keys, label in hints:
        each = keys.split() or ([keys] if keys else [])
        row += [(f" {key_name(key)}", f"key {key_target(key)}") for key in each]
        row.append((f" {label} ", f"{label_style} {key_target(each[-1])}" if each else "dim"))
    return row


def _fitting(hints: Iterable[KeyHint], width: int) -> Row:
    """The last two say how to learn more and how to leave, so it is those before them that give way."""
    items = [_keys([hint]) for hint in hints]
    while len(items) > 2 and sum(map(width_of, items)) > width:
        del items[-3]
    return [run for item in items for run in item]
