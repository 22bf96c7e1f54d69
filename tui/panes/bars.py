"""The strips above and below the panes: the header, the banner and the footer."""

from collections.abc import Iterable, Sequence

from engine.views.table import CallView
from tui.rendering.canvas import Canvas
from tui.rendering.key_names import key_name
from tui.rendering.rows import Row, Run, apart, clip, first_to_show, fit, styled, width_of, wrap
from tui.rendering.targets import clickable, key_target, target
from tui.state.bindings import LOOKING
from tui.state.command_line import CommandLine
from tui.state.looking_back import LookingBack
from tui.state.overlay import KeyHint
from tui.state.screen_state import ScreenState

# The header names this many other rulesets, and says nothing of them if there are more than it counts.
_RULESETS_NAMED = 2
_RULESETS_COUNTED = 8
# The bindings that the footer leaves out.
_IDLE_IN_A_FIGHT = ("start-fight", "campaigns")
_IDLE_OUTSIDE_A_FIGHT = ("next", "next-turn", "back", "end-fight")


class Bar(Canvas):
    """A strip across the whole screen, which is as tall as its rows."""

    def __init__(self, id: str, state: ScreenState, line: CommandLine) -> None:
        super().__init__(id, state.theme)
        self.state, self.line = state, line

    def rows(self, width: int) -> Sequence[Row]:
        raise NotImplementedError

    def draw(self, width: int, height: int) -> Sequence[Row]:
        return self.rows(width)


class HeaderBar(Bar):
    """The campaign and its ruleset at the left. At the right, the seats, scene, date, session and state of saving."""

    def rows(self, width: int) -> list[Row]:
        view = self.state.table.view
        name = clip([(view.name, "name")], max(10, width // 3))
        left: Row = [(" ", ""), *name, ("  ", ""), (f"[{view.title}]", f"focus {target('do', 'rules')}")]
        session = titled_session = f"Session {view.session}"
        if view.session_title:
            titled_session += f": {view.session_title}"
        seat_names = ", ".join(view.present)
        seat_count = f"{len(view.present)} seated" if view.present else ""
        date = brief_date = ""
        if view.date:
            date, brief_date = view.date.text, f"Day {view.date.day}, {view.date.time}"
        longest_first = (
            (self._other_rulesets(), titled_session, seat_names, date),
            ((), titled_session, seat_names, date),
            ((), session, seat_names, date),
            ((), session, seat_count, date),
            ((), "", seat_count, date),
            ((), "", seat_count, brief_date),
        )
        for others, session_label, seats, date_label in longest_first:
            right = self._right_end(seats, session_label, date_label, width)
            if width_of([*left, *others, *right]) <= width:
                break
        return [styled(apart([*left, *others], right, width), "band")]

    def _right_end(self, seats: str, session: str, date: str, width: int) -> Row:
        view = self.state.table.view
        row: list[Run] = []
        if seats:
            row.append((f"  {seats}", "good"))
        if view.scene:
            style = "changed" if "scene" in self.state.table.shown.changed else "label"
            row += clip([("  ", ""), (view.scene, f"{style} {target('do', 'journal')}")], max(14, width // 4))
        if date:
            row.append((f"  {date}", "kept"))
        if session:
            row.append((f"  {session}", ""))
        saved = (" NOT SAVED ", "alarm") if view.trouble else ("saved ", "dim")
        if self.state.table.past and not view.trouble:
            saved = (" THE PAST ", "then")
        return [*row, ("  ", ""), saved]

    def _other_rulesets(self) -> Row:
        """Name the first few, and count the rest. Someone who has installed many needs no telling."""
        names = self.state.table.view.other_rulesets
        if len(names) > _RULESETS_COUNTED:
            return ()
        if len(names) > _RULESETS_NAMED + 1:
            names = [*names[:_RULESETS_NAMED], f"+{len(names) - _RULESETS_NAMED}"]
        return clickable([(f" {name}", "dim") for name in names], "do", "rules")


class Banner(Bar):
    """What must not be missed: that this is the past, a file in trouble, a call for a roll, whose turn it is."""

    def rows(self, width: int) -> list[Row]:
        rows = []
        if self.state.table.past:
            rows += _past_rows(self.state.table.past, self.state.keys["escape"][0], width)
        trouble = self.state.table.now.trouble
        if trouble:
            rows += wrap([(" ! ", "alarm"), (f" {trouble.splitlines()[0]}", "bad")], width, hang=4)[:3]
        call = self.line.call
        if call:
            return [*rows, self._call_row(call, width)]
        return [*rows, *self._turn_rows(width)]

    def _call_row(self, call: CallView, width: int) -> Row:
        state = self.state
        text = call.text
        if len(state.table.now.calls) > 1:
            text += f" (+{len(state.table.now.calls) - 1})"
        if state.focus == "line" and not state.dialogs:
            keys = _key_row([("enter", "rolls"), ("right", "adds to it")], "dim")
        else:
            keys = [(" Esc", "key"), (" to the line, then ", "dim"), ("Enter ", "key")]
        return apart([(" ROLL ", "call"), (f" {text}", "name")], keys, width)

    def _turn_rows(self, width: int) -> list[Row]:
        """Return a row for the turn, if it is this seat's or the combat pane is out of sight."""
        state, view = self.state, self.state.table.view
        own_character = state.client.own_turn(state.table.now)
        if own_character:
            keys = _key_row([(state.keys["next-turn"][0], "ends it")], "dim")
            return [apart([(" YOUR TURN ", "call"), (f" {own_character.name}", "name")], keys, width)]
        if view.fight and view.turn and state.only_pane not in (None, "combat"):
            row = [(f" Round {view.fight.round} ", "dim"), (f"> {view.turn.name}", "focus")]
            if view.fight.next:
                row += [("  next ", "dim"), (view.fight.next.name, "")]
            return [clip(row, width)]
        return []


class Footer(Bar):
    """The keys that work now, or the completions. Each can be clicked."""

    def rows(self, width: int) -> list[Row]:
        state = self.state
        if state.top_dialog:
            row = _keys_that_fit(state.top_dialog.keys, width)
        elif state.focus != "line":
            row = _keys_that_fit(self._hints_for(state.focus), width)
        elif self.line.hint.options:
            row = self._completions(width)
        elif state.filtering:
            row = _keys_that_fit(
                [("enter", "keep"), ("escape", "drop"), ("pageup pagedown", "scroll")], width
            )
        else:
            row = _keys_that_fit(self._hints_for("anywhere"), width)
        return [styled(fit(row, width), "band")]

    def _hints_for(self, scope: str) -> list[KeyHint]:
        """Return the labelled keys of a scope, but for those that would do nothing just now."""
        state = self.state
        idle = _IDLE_IN_A_FIGHT if state.table.view.fight else _IDLE_OUTSIDE_A_FIGHT
        shown = [binding for binding in state.bindings(scope) if binding.label and binding.id not in idle]
        if state.table.past:
            shown = [binding for binding in shown if binding.id in LOOKING]
        hints = [(state.keys[binding.id][0], binding.label) for binding in shown]
        if state.table.past and scope == "log":
            steps = f"{state.keys['up'][0]} {state.keys['down'][0]}"
            return [(steps, "step"), (state.keys["next-pane"][0], "panes"), *hints]
        return hints

    def _completions(self, width: int) -> Row:
        """Return the completions, starting late enough to show the one that is chosen."""
        options = self.line.hint.options
        first = first_to_show(options, self.line.choice or 0, width - 8)
        row = [(" Tab ", f"key {key_target('tab')}")]
        for number, option in enumerate(options[first : first + width], first):
            style = "cursor" if number == self.line.choice else ""
            row.append((f" {option} ", f"{style} {target('completion', number)}"))
        return row


def _past_rows(past: LookingBack, leaving_key: str, width: int) -> list[Row]:
    """Return a band that says which moment is shown, and under it any warning."""
    table = past.table
    text = f" THE PAST  going back to #{past.wanted}… {past.share:.0%}"
    if table and past.has_arrived:
        text = f" THE PAST  just after #{table.id} · {table.time.day} {table.time:%b %Y, %H:%M}"
    leave = [(f" {key_name(leaving_key)} returns to now ", target("do", "escape"))]
    rows = [styled(apart([(text, "")], leave, width), "then")]
    if table and table.warning:
        rows += wrap([(" ! ", "alarm"), (f" {table.warning}", "bad")], width, hang=4)
    return rows


def _key_row(hints: Iterable[KeyHint], label_style: str = "") -> Row:
    """Set keys and their labels in a row. A click on a label presses the last of its keys."""
    row = []
    for spelled_keys, label in hints:
        if not spelled_keys:
            row.append((f" {label} ", "dim"))
            continue
        keys = spelled_keys.split() or [" "]
        row += [(f" {key_name(key)}", f"key {key_target(key)}") for key in keys]
        row.append((f" {label} ", f"{label_style} {key_target(keys[-1])}"))
    return row


def _keys_that_fit(hints: Iterable[KeyHint], width: int) -> Row:
    """Set as many hints as fit, closer if that fits them all.

    The last two say how to learn more and how to leave, so they always stay.
    """
    items = [_key_row([hint]) for hint in hints]
    closer = [_without_last_space(item) for item in items]
    if sum(map(width_of, closer)) <= width < sum(map(width_of, items)):
        items = closer
    while len(items) > 2 and sum(map(width_of, items)) > width:
        del items[-3]
    return [run for item in items for run in item]


def _without_last_space(row: Row) -> Row:
    *runs, (text, style) = row
    return [*runs, (text.rstrip(), style)]
