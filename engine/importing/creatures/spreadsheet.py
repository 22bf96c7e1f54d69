"""Reads a spreadsheet that has a creature in each row."""

import re
from collections.abc import Collection, Mapping, Sequence

from engine.api.kinds import Number
from engine.base.errors import Refusal
from engine.base.text import cite, fold
from engine.importing.creatures.hit_points import read_hit_points
from engine.importing.findings import Findings, FoundCreature
from engine.importing.markup import plain_text
from engine.importing.tables.cells import Cells, Grid
from engine.importing.tables.dice import dice_in
from engine.importing.tables.weights import heads_weights
from engine.model.creatures import Creature

_NAME_HEADERS = {"name", "creature", "monster"}
_HIT_POINT_HEADERS = {"hp", "hitpoints", "maxhp"}
_HIT_DICE_HEADERS = {"hitdice", "hd"}
_NOTES_HEADERS = {"notes", "note", "description", "desc"}
_TOP_ROWS = 6
_RANGE_OR_FRACTION = re.compile(r"(?P<least>[0-9]+) ?[-–] ?[0-9]+|[0-9]+ ?/ ?(?P<maximum>[0-9]+)")


def heads_hit_points(header: str) -> bool:
    return fold(header) in _HIT_POINT_HEADERS


def creature_header(grid: Grid, found: Findings) -> int | None:
    """Return the position of a header that makes the rows creatures, or None if they are a table's."""
    for position, row in enumerate(grid[:_TOP_ROWS]):
        labels = {fold(cell.words) for cell in row} - {""}
        if not labels & _NAME_HEADERS or len(labels) == 1:
            continue
        if labels & (_HIT_POINT_HEADERS | _HIT_DICE_HEADERS):
            return None if dice_in(row[0].words) else position
        has_rolls = labels & {"roll", "range"} or any(below[0].runs for below in grid[position + 1 :][:2])
        has_weights = len(labels) == 2 and any(map(heads_weights, labels))
        if "name" in labels and not (has_rolls or has_weights or found.table_name):
            message = "These were taken for creatures, with no hit points. For a table, give it a name."
            found.warn(row[0].line, message)
            return position
    return None


def read_creatures(grid: Grid, header_position: int, found: Findings) -> None:
    """Add a creature for each row below the header."""
    for row in grid[:header_position]:
        words = " ".join(cell.words for cell in row).strip()
        found.warn(row[0].line, f"Passed over {cite(words)}, above the header.")
    header = [cell.words for cell in grid[header_position]]
    for row in found.with_progress(grid[header_position + 1 :]):
        if [cell.words for cell in row] != header:
            _add_creature(row[0].line, _values_by_label(header, row), found)


def _values_by_label(header: Sequence[str], row: Cells) -> dict[str, str]:
    """Return a row's filled cells by their headers. A header that is missing or repeats gets its column's number."""
    labels = [*header, *[""] * (len(row) - len(header))]
    values: dict[str, str] = {}
    for number, (label, cell) in enumerate(zip(labels, row, strict=False), 1):
        if not label or label in values:
            label = f"{label or 'Column'} {number}"
        if cell.words:
            values[label] = cell.words
    return values


def _add_creature(line: int, values: dict[str, str], found: Findings) -> None:
    name = plain_text(_take(values, {"name"}) or _take(values, _NAME_HEADERS))
    if not name or fold(name) == "total":
        found.warn(line, "Passed over a row that names no creature.")
        return
    fields = _take_hit_points(line, name, values, found)
    notes = _take(values, _NOTES_HEADERS)
    if notes:
        fields["notes"] = notes
    if values:
        fields["stats"] = {label: _number_if_plain(value) for label, value in values.items()}
    found.add_creature(FoundCreature(line, name, fields))


def _take_hit_points(line: int, name: str, values: dict[str, str], found: Findings) -> Creature:
    """Return a creature's `hp` and `hit_dice`. A cell that cannot be read whole stays among the `values`."""
    written = _take(values, {"maxhp"}) or _take(values, _HIT_POINT_HEADERS)
    points = written
    two_numbers = _RANGE_OR_FRACTION.fullmatch(written)
    if two_numbers:
        points = two_numbers["least"] or two_numbers["maximum"]
        values["Hit points"] = written
        message = f"{cite(written)} was taken for {points} hit points, and is in the notes of {cite(name)}."
        found.warn(line, message)
    if not points:
        return _hit_dice_fields(values)
    hit_points = read_hit_points(points)
    if not hit_points:
        values["Hit points"] = written
        found.warn(line, f"{cite(written)} {_fault_in(written)}, so it is in the notes of {cite(name)}.")
        return _hit_dice_fields(values)
    if hit_points.rest.strip():
        values["Hit points"] = written
    return _hit_dice_fields(values) | hit_points.fields


def _hit_dice_fields(values: Mapping[str, str]) -> Creature:
    """Return the `hit_dice` of a column that has them, with their average for `hp`."""
    for label, value in values.items():
        if fold(label) in _HIT_DICE_HEADERS:
            hit_points = read_hit_points(value)
            if hit_points and hit_points.dice:
                return hit_points.fields
    return {}


def _fault_in(hit_points: str) -> str:
    if hit_points[0].isdecimal():
        return "is unclear as hit points (write 1200, 7 or 2d6+1)"
    return "is no number of hit points"


def _take(values: dict[str, str], headers: Collection[str]) -> str:
    """Remove and return the first value that stands under one of these headers."""
    for label in values:
        if fold(label) in headers:
            return values.pop(label)
    return ""


def _number_if_plain(text: str) -> int | str:
    try:
        return Number().read(text)
    except Refusal:
        return text
