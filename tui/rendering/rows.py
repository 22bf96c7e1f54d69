"""Sets styled text into rows, measuring it in terminal cells."""

import re
from collections.abc import Iterable, Sequence
from operator import itemgetter

from rich.cells import cached_cell_len, cell_len, chop_cells, set_cell_size

# Runs of text, each with its style names. The engine's spans are such runs.
Row = Sequence[tuple[str, str]]

_TEXT = itemgetter(0)
_WORD = re.compile(r"\s+|\S+")


def width_of(row: Row) -> int:
    return sum(map(cached_cell_len, map(_TEXT, row)))


def styled(row: Row, extra: str) -> Row:
    return [(text, f"{style} {extra}") for text, style in row] if extra else row


def clip(row: Row, width: int) -> Row:
    """Cut a row to a width, with an ellipsis where something is lost."""
    if width_of(row) <= width:
        return row
    clipped, room = [], width - 1
    for text, style in row if width > 0 else ():
        if cell_len(text) > room:
            clipped.append((set_cell_size(text, room) + "…", style))
            break
        clipped.append((text, style))
        room -= cell_len(text)
    return clipped


def fit(row: Row, width: int, fill: str = " ", style: str = "") -> Row:
    """Make a row exactly this wide."""
    if (spare := width - width_of(row)) < 0:
        row = clip(row, width)
        spare = width - width_of(row)
    return [*row, (fill * spare, style)]


def apart(left: Row, right: Row, width: int) -> Row:
    """Set one row against each end. If they do not fit, the left one gives way."""
    right = clip(right, width)
    return [*fit(left, width - width_of(right)), *right]


def rule(title: Row, width: int) -> Row:
    return fit([("── ", "frame"), *title, (" ", "")] if title else [], width, "─", "frame")


def wrap(row: Row, width: int, hang: int = 0) -> list[Row]:
    """Break a row between words, indenting all but the first piece by `hang`."""
    if width_of(row) <= width or width < 2:
        return [row]
    hang = hang if hang * 2 <= width else 0
    rows: list[list[tuple[str, str]]] = [[]]
    used = 0
    for text, style in row:
        for word in _WORD.findall(text):
            for piece in [word] if cell_len(word) <= width - hang else chop_cells(word, max(2, width - hang)):
                if used + cell_len(piece) > width:
                    if piece.isspace():
                        used = width
                        continue
                    rows.append([(" " * hang, "")])
                    used = hang
                rows[-1].append((piece, style))
                used += cell_len(piece)
    return list(rows)


def flow(items: Iterable[Row], width: int, gap: int = 2) -> list[Row]:
    """Set items side by side, starting a new row where the next does not fit."""
    rows: list[Row] = []
    for item in items:
        if rows and width_of(rows[-1]) + gap + width_of(item) <= width:
            rows[-1] = [*rows[-1], (" " * gap, ""), *item]
        else:
            rows.append(item)
    return rows


def pad_rows(rows: Sequence[Row], least: int) -> list[Row]:
    return [*rows, *(() for _ in range(least - len(rows)))]


def indented(rows: Iterable[Row], cells: int = 1) -> list[Row]:
    return [[(" " * cells, ""), *row] for row in rows]


def set_line(line: Row, width: int) -> list[Row]:
    """Set a line of a reply. A heading becomes a rule, and a term's meaning wraps clear of the term."""
    if line and line[0][1] == "rule":
        return [rule(line, width)]
    is_term = (
        len(line) > 1 and (line[0][0].startswith("  ") or line[0][1] == "die") and line[0][0].endswith(" ")
    )
    return wrap(line, width, hang=cell_len(line[0][0]) if is_term else 0)
