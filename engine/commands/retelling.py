"""Tells briefly what happened while time passed. Each reader's telling is made from their own lines alone."""

from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

from engine.base.lines import BETWEEN_CLAUSES, Span, Spans
from engine.model.calendar import WorldDate
from engine.model.entries import Line
from engine.model.seats import GM, ONLOOKER

_BETWEEN_DETAILS = Span(" · ", "dim")


class TimedEvent(NamedTuple):
    """One thing that happened. Those of one `series` are the same thing, happening again."""

    series: Hashable
    date: WorldDate
    lines: Sequence[Line]
    has_dice: bool = False


def retold(events: Sequence[TimedEvent], end: WorldDate) -> list[Line]:
    """Return the lines that tell of what happened up to a date, in as many versions as their readers need."""
    lines = [line for event in events for line in event.lines]
    named = dict.fromkeys([GM, *(reader for line in lines for reader in (*line.only, *line.but))])
    public = _told_to(ONLOOKER, events, end)
    versions = {reader: _told_to(reader, events, end) for reader in named}
    own = {reader: version for reader, version in versions.items() if version != public}
    private = [Line(spans, only=(reader,)) for reader, version in own.items() for spans in version]
    return [*private, *(Line(spans, but=tuple(own)) for spans in public)]


def _told_to(reader: str, events: Sequence[TimedEvent], end: WorldDate) -> list[Spans]:
    """Tell one reader, in order of time. A series with no dice is one line, which stands where it ended."""
    seen = [event for event in events if _lines_for(reader, event)]
    by_series: dict[Hashable, list[TimedEvent]] = {}
    for event in seen:
        by_series.setdefault(event.series, []).append(event)
    with_dice = {event.series for event in seen if event.has_dice}
    needs_dates = any(event.date != end for event in seen)
    needs_days = any(event.date.day != end.day for event in seen)

    told: list[Spans] = []
    for event in seen:
        series = by_series[event.series]
        if len(series) > 1 and event.series not in with_dice:
            if event is series[-1]:
                told.append(_summed_up(line for each in series for line in _lines_for(reader, each)))
            continue
        lines = _lines_for(reader, event)
        if len(series) > 1:
            lines = [_joined(lines)]
        if needs_dates and lines[0][0].style != "rule":
            lines[0] = (Span(f"{_short_date(event.date, end, needs_days)}: ", "dim"), *lines[0])
        told += lines
    return told


def _lines_for(reader: str, event: TimedEvent) -> list[Spans]:
    return [line.spans for line in event.lines if line.is_for(reader)]


def _short_date(date: WorldDate, end: WorldDate, needs_day: bool) -> str:
    """Name a date by its time alone if that will do, or by its day alone if the wait ends at that time."""
    if not needs_day:
        return date.time
    if date.time == end.time:
        return date.day_text
    return date.text


def _summed_up(lines: Iterable[Spans]) -> Spans:
    """Join lines into one. Those that tell of the same deed are counted, and show how the last left things."""
    states_by_deed: dict[Spans, list[Spans]] = {}
    for line in lines:
        at = next((at for at, span in enumerate(line) if _begins_state(span)), len(line))
        states_by_deed.setdefault(line[:at], []).append(line[at:])
    counted = []
    for deed, states in states_by_deed.items():
        line = deed
        if len(states) > 1:
            times = f"×{len(states)} " if deed and deed[-1].text.endswith(" ") else f" ×{len(states)}"
            line += (Span(times, "total"),)
        counted.append(line + states[-1])
    return _joined(counted, BETWEEN_CLAUSES)


def _begins_state(span: Span) -> bool:
    """Say whether a line goes on from here to how things stand, as in " · now 4" or a clock's segments."""
    return span.style == "kept" or (span.style == "dim" and span.text.startswith(" · "))


def _joined(lines: Sequence[Spans], separator: Span = _BETWEEN_DETAILS) -> Spans:
    """Join lines. One that begins with a name is always a clause of its own."""
    joined = lines[0]
    for line in lines[1:]:
        joined += (BETWEEN_CLAUSES if line[0].style == "name" else separator, *line)
    return joined
