"""How an entry is set in the log."""

from datetime import date

from engine.log.entry_view import EntryView
from tui.rendering.links import CanFollow, with_links
from tui.rendering.rows import Row, apart, rule, styled, width_of, wrap

_TIME = len("20:14 ")


def entry_rows(entry: EntryView, width: int, rules_in_use: str, can_follow: CanFollow) -> list[Row]:
    """Set an entry's lines beside its time. Its number goes at the right, with its day and its rules
    where those are not the present ones."""
    rows: list[Row] = []
    stamp = f"{entry.time:%H:%M} "
    for line in entry.lines:
        text: Row = styled(with_links(line, can_follow), "struck" if entry.undone else "")
        if line[0].style == "rule":
            rows.append(rule(text, width))
            continue
        for row in wrap(text, width - _TIME, hang=2):
            rows.append([(stamp, "dim"), *row])
            stamp = " " * _TIME

    day = f"{entry.time.day} {entry.time:%b %y}" if entry.time.date() != date.today() else ""
    rules = entry.rules if entry.rules != rules_in_use else ""
    for parts in ((rules, day), (day,), (rules,), ()):
        corner = " ".join(filter(None, (*parts, f"#{entry.id}")))
        for y, row in enumerate(rows):
            if width_of(row) + 1 + len(corner) <= width:
                rows[y] = apart(row, [(corner, "frame")], width)
                return rows
    return rows
