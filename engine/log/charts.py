"""Bar charts, as lines of text that fit an 80-column screen."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import groupby
from math import ceil

from engine.api.odds import Odds
from engine.base.lines import Span, Spans, Style

WIDTH = 64
_HEIGHT = 6
_EIGHTHS_UP = " ▁▂▃▄▅▆▇█"
_EIGHTHS_ACROSS = " ▏▎▍▌▋▊▉█"
_UNSEEN = 1 / 2000  # The long tails of a chart that is too wide are left off below this share of its peak.


def percent(chance: Fraction | float, places: int = 0) -> str:
    """Never round what is possible to 0%, or what is uncertain to 100%."""
    text, step = f"{float(chance) * 100:.{places}f}", 10**-places
    if 0 < chance < 1 and float(text) in (0, 100):
        return f"<{step:g}%" if chance < 0.5 else f">{100 - step:g}%"
    return f"{text}%"


def bar(share: float, width: int) -> str:
    whole, part = divmod(round(min(1, share) * width * 8), 8)
    return ("█" * whole + _EIGHTHS_ACROSS[part].strip()).ljust(width)


def tone(outcome: str, outcomes: Sequence[str]) -> Style:
    """Colour an outcome by where it stands between the worst and the best."""
    return _tone_at(outcomes.index(outcome), len(outcomes))


def _tone_at(place: int, places: int) -> Style:
    lead = 2 * place - (places - 1)
    return "mixed" if lead == 0 else "good" if lead > 0 else "bad"


def columns(
    heights: Sequence[float], cell: int, styles: Sequence[Style], peak: float, top: str
) -> list[Spans]:
    """Draw upright bars, each `cell` wide with its gap, beside an axis whose top is labelled."""
    eighths = [max(height > 0, round(height / peak * _HEIGHT * 8)) for height in heights]
    lines: list[Spans] = []
    for row in reversed(range(_HEIGHT)):
        axis = Span(f"{top:>6}┤" if row == _HEIGHT - 1 else f"{'':6}│", "dim")
        blocks = (_EIGHTHS_UP[max(0, min(8, size - 8 * row))] for size in eighths)
        bars = (
            Span((block * max(1, cell - 1)).rjust(cell), style)
            for block, style in zip(blocks, styles, strict=True)
        )
        lines.append((axis, *bars))
    return lines


def axis(labels: Sequence[str], cell: int) -> Spans:
    """Label as many bars as there is room for."""
    every = ceil((max(map(len, labels)) + 1) / cell)
    text = " " * 7
    for at in range(0, len(labels), every):
        text += labels[at].rjust(7 + (at + 1) * cell - len(text))
    return (Span(text, "dim"),)


def distribution(odds: Odds) -> list[Spans]:
    """Draw the chance of each total, with the outcome bands beneath. Too many totals share bars."""
    totals: Mapping[int, Fraction] = odds.totals
    if max(totals) - min(totals) >= WIDTH:
        floor = float(max(totals.values())) * _UNSEEN
        totals = {total: chance for total, chance in totals.items() if float(chance) >= floor}
    low, span = min(totals), max(totals) - min(totals) + 1
    size = ceil(span / WIDTH)
    starts = range(low, low + span, size)
    heights = [0.0] * len(starts)
    bands: list[str | None] = [None] * len(starts)
    for total, chance in totals.items():
        heights[(total - low) // size] += float(chance)
        bands[(total - low) // size] = odds.bands.get(total)
    for at in range(1, len(bands)):
        bands[at] = bands[at] or bands[at - 1]

    cell, outcomes = min(5, WIDTH // len(starts)), list(odds.outcomes)
    styles: list[Style] = [tone(band, outcomes) if band else "kept" for band in bands]
    lines = [
        *columns(heights, cell, styles, max(heights), percent(max(heights), 1)),
        axis([*map(str, starts)], cell),
    ]
    runs = [(band, len(list(run)) * cell) for band, run in groupby(bands) if band]
    if runs and len(runs) < len(starts):
        labels = (Span(f"└{band[: width - 1]:─<{width - 1}}", tone(band, outcomes)) for band, width in runs)
        lines.append((Span(" " * 7), *labels))
    if size > 1:
        lines.append((Span(f"{'':7}Each bar is {size} totals.", "dim"),))
    return lines


def outcome_table(cases: Mapping[str, Odds], outcomes: Sequence[str]) -> list[Spans]:
    """Set the chance of each outcome side by side, a column for each case."""
    label = min(24, max(map(len, [*outcomes, "mean"])))
    width = max(1, min(30, (WIDTH + 6 - label) // len(cases) - 9))
    peak = max(float(chance) for odds in cases.values() for chance in odds.outcomes.values())
    lines: list[Spans] = []
    if len(cases) > 1:
        lines.append((Span(" " * label), *(Span(f"  {name:<{width + 7}}", "name") for name in cases)))
    for place, outcome in enumerate(outcomes):
        line, style = [Span(f"{outcome[:label]:>{label}}")], _tone_at(place, len(outcomes))
        for odds in cases.values():
            chance = odds.outcomes.get(outcome, Fraction(0))
            line += Span(f"  {percent(chance, 1):>6} "), Span(bar(chance / peak, width), style)
        lines.append(tuple(line))
    means = [odds.mean for odds in cases.values()]
    if len(cases) > 1 and None not in means:
        cells = "".join(f"  {float(mean or 0):6.2f} {'':{width}}" for mean in means)
        lines.append((Span(f"{'mean':>{label}}{cells}", "dim"),))
    return lines
