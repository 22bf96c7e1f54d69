"""CSV, with commas, semicolons, tabs or bars: a table, or creatures if it has a column of names."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from engine.base.text import cite, fold
from engine.importing.findings import Findings, FoundCreature, FoundTable
from engine.importing.grids import Cell, Cells, read_grid
from engine.importing.markup import JOINER, literal, one_line
from engine.importing.source import MOST_ITEMS, Source
from engine.importing.stat_blocks import hit_point_fields
from engine.importing.table_dice import dice_in

LOOKS_FOR = "CSV"

_SEPARATORS = "\t|;,"
_SEPARATOR_LINE = re.compile(r"sep=(.)\n", re.IGNORECASE)
_NAME = {"name", "creature", "monster"}
_HIT_POINTS = {"hp", "hitpoints", "maxhp"}
_HIT_DICE = {"hitdice", "hd"}
_NOTES = {"notes", "note", "description", "desc"}
_ROWS_ABOVE = 6
_MOST_COLUMNS = 200


def recognises(source: Source) -> bool:
    return source.data is None and _separator(source) is not None


def _separator(source: Source) -> str | None:
    """Return the sign that parts most of the first rows alike, if there is one."""
    if match := _SEPARATOR_LINE.match(source.text):
        return match[1]
    scores = {sign: _score(list(islice(_records(source, sign), 60)), sign) for sign in _SEPARATORS}
    best = max(scores, key=lambda sign: scores[sign])
    return best if scores[best] else None


def _score(records: Sequence[tuple[int, list[str]]], sign: str) -> float:
    rows = [row for _, row in records]
    parted = [row for row in rows if len(row) > 1]
    if not parted or 2 * len(parted) < len(rows):
        return 0
    rolls = sum(bool(Cell(0, row[0].strip(), "").runs) for row in parted)
    if 2 * rolls >= len(parted) or any(
        _HIT_POINTS & {fold(text) for text in row} for row in parted[:_ROWS_ABOVE]
    ):
        return 1 + (rolls + len(parted)) / len(rows)
    # "Dwarf, hill" is a phrase.
    if sign in ",;" and 2 * sum(row[1].startswith(" ") for row in parted) > len(parted):
        return 0
    alike = Counter(map(len, parted)).most_common(1)[0][1]
    return alike / len(rows) if 3 * alike >= 2 * len(rows) and len(rows) > 1 else 0


def _records(source: Source, sign: str) -> Iterator[tuple[int, list[str]]]:
    """Yield each row that is not empty, with the line that it starts on."""
    reader = csv.reader(io.StringIO(source.text), delimiter=sign)
    line = 1
    try:
        for row in reader:
            if any(text.strip() for text in row) and not (line == 1 and _SEPARATOR_LINE.match(source.text)):
                yield line, row
            line = reader.line_num + 1
    except csv.Error:
        raise source.refusal(f"line {line}: A cell is too long. Is a quote left open?") from None


def read(source: Source, found: Findings) -> None:
    sign = _separator(source) or ","
    source.check(sum(1 for _ in islice(_records(source, sign), 2 * MOST_ITEMS)) - 1, "rows")
    records = list(_records(source, sign))
    source.check(max((len(row) for _, row in records), default=0), "columns", _MOST_COLUMNS)
    _check_quotes(source, records, sign)
    rows = [[_cell(line, text) for text in row] for line, row in _mended(records, sign)]
    if (start := _creature_header(rows, found)) is not None:
        _read_creatures(rows, start, found)
    elif rows:
        for grid in _grids(rows):
            read_grid(grid, FoundTable(grid[0][0].line, []), found)


def _check_quotes(source: Source, records: Sequence[tuple[int, list[str]]], sign: str) -> None:
    """A quote that is left open would swallow the rows below it."""
    reader = csv.reader(io.StringIO(source.text), delimiter=sign, strict=True)
    if any("\n" in text for _, row in records for text in row):
        line = 1
        try:
            for _ in reader:
                line = reader.line_num + 1
        except csv.Error:
            raise source.refusal(f"line {line}: A quote is not closed. Close it, or delete it.") from None


def _mended(records: Sequence[tuple[int, list[str]]], sign: str) -> Iterator[tuple[int, list[str]]]:
    """Put together again what a comma parted in a phrase that was not quoted, such as `5,Dwarf, hill`."""
    width = min((len(row) for _, row in records[:_ROWS_ABOVE] if len(row) > 1), default=2)
    for line, row in records:
        while len(row) > width and row[-1].startswith(" ") and sign in ",;":
            row[-2:] = [row[-2] + sign + row[-1]]
        yield line, row


def _cell(line: int, text: str) -> Cell:
    # Foundry's table importer parts a result from its description with ###, and ="1-4" keeps a range from being a date.
    words = re.sub(r'^="(.*)"$|^\'(?=[0-9]+-)', r"\1", one_line(text)).replace(" ### ", JOINER)
    if text.startswith(" ") and len(words) > 1 and words[0] == words[-1] == '"':
        words = words[1:-1]
    return Cell(line, words, literal(words))


def _grids(rows: Sequence[Cells]) -> Iterator[Sequence[Cells]]:
    """Part tables that lie one below another, each under a header or a title of its own."""
    start, last = 0, None
    for position, row in enumerate(rows):
        if runs := row[0].runs:
            if last is not None and position > last + 1 and runs < (rows[last][0].runs or []):
                yield rows[start : last + 1]
                start = last + 1
            last = position
    yield rows[start:]


def _creature_header(rows: Sequence[Cells], found: Findings) -> int | None:
    """Return the position of a header that makes the rows creatures."""
    for position, row in enumerate(rows[:_ROWS_ABOVE]):
        names = {fold(cell.words) for cell in row} - {""}
        if not names & _NAME or len(names) == 1:
            continue
        if names & (_HIT_POINTS | _HIT_DICE):
            return None if dice_in(row[0].words) else position
        has_rolls = any(below[0].runs for below in rows[position + 1 : position + 3])
        if "name" in names and not has_rolls and not names & {"roll", "range"} and not found.table_name:
            found.warn(
                row[0].line,
                "These were taken for creatures, with no hit points. For a table, give it a name.",
            )
            return position
    return None


def _read_creatures(rows: Sequence[Cells], start: int, found: Findings) -> None:
    for row in rows[:start]:
        found.warn(
            row[0].line,
            f"Passed over {cite(' '.join(cell.words for cell in row).strip())}, above the header.",
        )
    header = [cell.words for cell in rows[start]]
    for position, row in enumerate(rows[start + 1 :]):
        found.progress(position / len(rows))
        if [cell.words for cell in row] == header:
            continue
        values: dict[str, str] = {}
        for column, cell in enumerate(row):
            label = header[column] if column < len(header) else ""
            if cell.words:
                values[label if label and label not in values else f"{label or 'Column'} {column + 1}"] = (
                    cell.words
                )
        _add_creature(row[0].line, values, found)


def _add_creature(line: int, values: dict[str, str], found: Findings) -> None:
    name = _take(values, {"name"}) or _take(values, _NAME)
    if not name:
        found.warn(line, "Passed over a row that has no name.")
        return
    points = _take(values, _HIT_POINTS)
    dice = next((value for label, value in values.items() if fold(label) in _HIT_DICE and dice_in(value)), "")
    fields: dict[str, Any] = hit_point_fields(f"{points} {dice}".strip())
    if points and not fields:
        found.warn(line, f"{cite(points)} is no number of hit points, so it is in the notes of {cite(name)}.")
        values["Hit points"] = points
    if notes := _take(values, _NOTES):
        fields["notes"] = notes
    if values:
        fields["stats"] = {label: _number_if_plain(value) for label, value in values.items()}
    found.add_creature(FoundCreature(line, name, fields))


def _take(values: dict[str, str], spellings: set[str]) -> str:
    label = next((label for label in values if fold(label) in spellings), None)
    return "" if label is None else values.pop(label)


def _number_if_plain(text: str) -> int | str:
    return int(text) if re.fullmatch(r"-?[1-9][0-9]{0,8}|0", text) else text
