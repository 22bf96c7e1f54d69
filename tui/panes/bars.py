"""The strips above and below the panes: the header, the banner and the footer."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from engine.views.table import TableView
from tui.rendering.key_names import key_names
from tui.rendering.rows import Row, apart, clip, fit, styled, width_of, wrap

if TYPE_CHECKING:
    from tui.state.screen_state import Desk


def header(view: TableView, width: int) -> Row:
    """When room is short, the other rulesets go first, then the session's title, then the seats' names."""
    state = (" NOT SAVED ", "alarm") if view.trouble else ("saved ", "dim")
    left: Row = [
        (" ", ""),
        *clip([(view.name, "name")], max(10, width // 3)),
        ("  ", ""),
        (f"[{view.title}]", "focus"),
    ]
    others = (
        [("".join(f" {name}" for name in view.other_rulesets), "dim")]
        if len(view.other_rulesets) <= 3
        else []
    )
    session = f"Session {view.session}"
    titled = f"{session}: {view.session_title}" if view.session_title else session
    names, number = ", ".join(view.present), f"{len(view.present)} seated" * bool(view.present)
    for more, title, seats in (
        (others, titled, names),
        ([], titled, names),
        ([], session, names),
        ([], session, number),
        ([], "", number),
    ):
        right = [(f"  {seats}" * bool(seats), "good"), (f"  {title}  ", ""), state]
        if width_of([*left, *more, *right]) <= width:
            break
    return styled(apart([*left, *more], right, width), "band")


def banner(desk: "Desk", width: int) -> list[Row]:
    """What must not be missed: a file in trouble, a call for a roll, one's own turn."""
    view, rows = desk.view, []
    if view.trouble:
        trouble = [(" ! ", "alarm"), (f" {view.trouble.splitlines()[0]}", "bad")]
        rows += wrap(trouble, width, hang=4)[:3]
    if view.calls and not desk.client.seat.is_gm:
        more = f" (+{len(view.calls) - 1})" * (len(view.calls) > 1)
        how = [(" Enter", "key"), (" rolls  ", "dim"), ("Right", "key"), (" adds to it ", "dim")]
        if desk.focus != "line" or desk.dialogs:
            how = [(" Esc", "key"), (" to the line, then ", "dim"), ("Enter ", "key")]
        rows.append(apart([(" ROLL ", "call"), (f" {desk.line.call_text}{more}", "name")], how, width))
    elif view.turn and view.turn.mine and not desk.has_passed:
        how = [(key_names(desk.keys["next-turn"], 1), "key"), (" ends it ", "dim")]
        rows.append(apart([(" YOUR TURN ", "call"), (f" {view.turn.name}", "name")], how, width))
    return rows


def footer(desk: "Desk", width: int) -> Row:
    if desk.dialogs:
        row = _keys(desk.dialogs[-1].keys, width)
    elif desk.focus == "line" and (choices := desk.line.choices(width)):
        row = choices
    elif desk.focus == "line" and desk.line.filtering:
        row = _keys([("Enter", "keep"), ("Esc", "drop"), ("PgUp PgDn", "scroll")], width)
    else:
        actions = desk.actions("anywhere" if desk.focus == "line" else desk.focus)
        idle = ("next", "back", "end-fight") if desk.view.fight is None else ("start-fight",)
        shown = [it for it in actions if it.label and it.id not in idle]
        row = _keys(((key_names(desk.keys[it.id], 1), it.label) for it in shown), width)
    return styled(fit(row, width), "band")


def _keys(pairs: Iterable[tuple[str, str]], width: int) -> Row:
    """The last two say how to learn more and how to leave, so it is those before them that give way."""
    items: list[Row] = [[(f" {key}", "key"), (f" {label} ", "")] for key, label in pairs]
    while len(items) > 2 and sum(map(width_of, items)) > width:
        del items[-3]
    return [run for item in items for run in item]
