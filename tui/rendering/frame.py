"""The box around a pane or a dialog, with its title and its scroll bar."""

from collections.abc import Sequence
from typing import NamedTuple

from tui.rendering.rows import Row, clip, fit, pad_rows, width_of
from tui.rendering.targets import target

_LIGHT, _HEAVY = tuple("╭╮╰╯─│"), tuple("┏┓┗┛━┃")
THUMB = "▐"


class Extent(NamedTuple):
    """How much of something long is before the view, in it, and after it."""

    before: int
    shown: int
    after: int


def framed(
    rows: Sequence[Row],
    width: int,
    height: int,
    title: str,
    focused: bool,
    foot: Row = (),
    extent: Extent | None = None,
) -> list[Row]:
    """Draw a box. The focused one has a heavier line, so that it shows without colour."""
    top_left, top_right, bottom_left, bottom_right, across, side = _HEAVY if focused else _LIGHT
    style, inner, room = "focus" if focused else "frame", width - 2, max(0, height - 2)
    heading = fit([(across, style), (f" {title} ", "focus" if focused else "name")], inner, across, style)
    foot = clip([(" ", ""), *foot, (" ", "")], inner - 1) if foot else ()
    footing = [(across * (inner - 1 - width_of(foot)), style), *foot, (across, style)]
    edge = scroll_bar(extent, room, side, style)
    return [
        [(top_left, style), *heading, (top_right, style)],
        *([(side, style), *fit(row, inner), edge[y]] for y, row in enumerate(pad_rows(rows[:room], room))),
        [(bottom_left, style), *footing, (bottom_right, style)],
    ]


def scroll_bar(
    extent: Extent | None, height: int, track: str, style: str, clickable: bool = True
) -> list[tuple[str, str]]:
    """Return a cell for each row. The thumb touches an end only when the view does."""
    if extent is None or height < 2 or not (extent.before or extent.after):
        return [(track, style)] * height
    before, shown, after = extent
    length = max(1, min(height - 2, height * shown // sum(extent)))
    spare = height - length
    start = round(spare * before / (before + after))
    if before and after:
        start = max(1, min(spare - 1, start))
    page = max(1, height - 1)
    back, on = (target("scroll", -page), target("scroll", page)) if clickable else ("", "")
    return [
        *[(track, f"{style} {back}")] * start,
        *[(THUMB, "dim")] * length,
        *[(track, f"{style} {on}")] * (spare - start),
    ]
