"""The answer to `why`: a chart of a value, and each change of it."""

from collections.abc import Callable, Sequence
from typing import Any

from engine.base.lines import Span, Spans, Style
from engine.log.charts import WIDTH, columns
from engine.log.replies import Reply
from engine.log.trace import ValueChange

_WIDEST_BAR = 4


def trace_report(
    title: str, changes: Sequence[ValueChange], now: object, show: Callable[[object], str]
) -> Reply:
    """Return the reply. Its last lines are the changes, one each, in the order of `details["changes"]`."""
    values = [change.after for change in changes] or [now]
    if changes and changes[0].before is not None:
        values.insert(0, changes[0].before)
    lines: list[Spans] = [(Span(f"{title}: {show(now)}", "rule"),), *_chart(values)]
    if not changes:
        lines.append((Span("No entry has changed it.", "dim"),))
    details = [_as_json(change) for change in changes]
    return Reply(
        title="Why", lines=[*lines, *_rows(changes, show)], details={"values": values, "changes": details}
    )


def _as_json(change: ValueChange) -> dict[str, object]:
    return {
        "entry": change.entry,
        "session": change.session,
        "before": change.before,
        "after": change.after,
        "cause": change.cause or None,
    }


def _chart(values: Sequence[Any]) -> list[Spans]:
    """Draw numbers from left to right. If there are too many, evenly spaced ones stand for them all."""
    if len(values) < 2 or not all(type(value) is int for value in values):
        return []
    floor, peak = min(0, *values), max(values)
    if len(values) > WIDTH:
        values = [values[at * (len(values) - 1) // (WIDTH - 1)] for at in range(WIDTH)]
    styles = [_tone(before, after) for before, after in zip([values[0], *values], values, strict=False)]
    cell = min(_WIDEST_BAR, WIDTH // len(values))
    bars = columns([value - floor for value in values], cell, styles, max(1, peak - floor), f"{peak:,}")
    return [*bars, (Span(f"{floor:>6,}└{'─' * cell * len(values)}", "dim"),)]


def _rows(changes: Sequence[ValueChange], show: Callable[[object], str]) -> list[Spans]:
    """Set the changes in columns: entry, session, before and after, and cause."""
    cells = [_cells(change, show) for change in changes]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    rows: list[Spans] = []
    for change, (entry, session, before, after) in zip(changes, cells, strict=True):
        cause = Span(change.cause)
        if not change.cause:
            cause = Span("(no cause that you may know)" if change.session else "(no entry says why)", "dim")
        rows.append(
            (
                Span(f"{entry:>{widths[0]}}  {session:<{widths[1]}}  {before:>{widths[2]}} ", "dim"),
                Span(f"{after:<{widths[3]}}  ", _tone(change.before, change.after)),
                cause,
            )
        )
    return rows


def _cells(change: ValueChange, show: Callable[[object], str]) -> tuple[str, str, str, str]:
    entry = f"#{change.entry}" if change.entry else ""
    session = f"session {change.session}" if change.session else ""
    before = "" if change.is_first else f"{show(change.before)} →"
    return entry, session, before, show(change.after)


def _tone(before: object, after: object) -> Style:
    """Colour a fall apart from anything else."""
    if type(before) is int and type(after) is int and after < before:
        return "bad"
    return "kept"
