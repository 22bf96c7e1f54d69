"""Reads the tables in a numbered, bulleted or plain list. Markdown and plain text both come through here."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from engine.base.text import cite, find
from engine.importing.findings import Findings, FoundRow, FoundTable
from engine.importing.tables.cells import heads_results
from engine.importing.tables.dice import dice_in, is_die_of, with_title, without_dice
from engine.importing.tables.lines import (
    SourceLine,
    are_bulleted,
    are_numbered,
    has_bullet,
    numbered_item,
    numbered_items,
    without_bullet,
)

# Turns a line's words into the text of a row.
RowText = Callable[[str], str]

_ROLL_AND_DASH = re.compile(
    r"(?P<roll>[0-9]{1,7}(?:[-–][0-9]{1,7})?) [-–—] (?![0-9]+ [-–—] |[0-9]+[.):])(?P<number>[0-9])?"
)


@dataclass
class _TitledItems:
    """A run of items, and the lines above it."""

    titles: list[SourceLine] = field(default_factory=list)
    items: list[SourceLine] = field(default_factory=list)


def read_list(lines: Sequence[SourceLine], template: FoundTable, found: Findings, row_text: RowText) -> None:
    """Add the tables in some lines, each a copy of `template`. A title after rows begins another."""
    lines = _with_dashes_as_marks(lines, found)
    is_numbered = are_numbered(lines)
    if not is_numbered and not are_bulleted(lines):
        found.add_table(_plain_list(lines, template, found, row_text))
        return
    for section in _sections(lines, is_numbered, found):
        table = _under_titles(section.titles, template, found)
        rows = [_row(item, is_numbered, row_text) for item in section.items]
        if len({tuple(row.runs) for row in rows}) == 1:
            rows = [row._replace(runs=()) for row in rows]  # Markdown lets every item be "1."
        found.add_table(replace(table, rows=rows))


def _with_dashes_as_marks(lines: Sequence[SourceLine], found: Findings) -> Sequence[SourceLine]:
    """Respell "4 - 10 gold" as "4: 10 gold", where most rows are written like "3 - Fog"."""
    matches = [_ROLL_AND_DASH.match(line.text) for line in lines]
    dashed = list(filter(None, matches))
    before_words = [match for match in dashed if not match["number"]]
    if len(dashed) < 2 or len(before_words) < len(dashed) / 2:
        return lines
    respelled = []
    for line, match in zip(lines, matches, strict=True):
        if match and match["number"]:
            message = f"In {cite(line.text)}, the number after the dash was taken for part of the text."
            found.warn(line.number, message)
            line = SourceLine(line.number, f"{match['roll']}: {line.text[match.start('number') :]}")
        respelled.append(line)
    return respelled


def _under_titles(titles: Sequence[SourceLine], table: FoundTable, found: Findings) -> FoundTable:
    """Return a table named by the first of the lines above it. Another may be a header that names its die."""
    if not titles:
        return table
    table = replace(table, location=titles[0].number)
    for title in titles[1:]:
        words = without_dice(title.text)
        if not words or heads_results(words):
            table.dice = dice_in(title.text)
        else:
            found.warn(title.number, f"Passed over {cite(title.text)}, which stands above the rows.")
    return _under_title(titles[0].text, table)


def _under_title(title: str, table: FoundTable) -> FoundTable:
    """Return a table named by a title. A die at either end of that is the table's own."""
    words = without_dice(title)
    if words != title and not table.dice:
        table = replace(table, dice=dice_in(title))
    if heads_results(words):
        return table
    return with_title(table, title)


def _plain_list(
    lines: Sequence[SourceLine], table: FoundTable, found: Findings, row_text: RowText
) -> FoundTable:
    """Return the table of lines that have neither rolls nor bullets. The first may be a header or a title."""
    first, second = lines[:2]
    is_header = heads_results(first.text) or not without_dice(first.text)
    rows_have_dice = dice_in(first.text) and dice_in(second.text)
    if (is_header or _begins_with_a_title(lines, found)) and not rows_have_dice:
        if not is_header:
            found.warn(first.number, f"{cite(first.text)} was taken for a title, and not for a row.")
        table = _under_title(first.text, table)
        lines = lines[1:]
    return replace(table, rows=[FoundRow(line.number, (), row_text(line.text)) for line in lines])


def _begins_with_a_title(lines: Sequence[SourceLine], found: Findings) -> bool:
    first, second, *rest = lines
    counts_the_rows = is_die_of(dice_in(first.text), len(lines) - 1)
    stands_apart = rest and second.number > first.number + 1 and rest[0].number == second.number + 1
    names_the_table = find(first.text, (found.file.stem, found.table_name or found.file.stem))
    return bool(counts_the_rows or stands_apart or names_the_table or first.text.endswith(":"))


def _sections(lines: Sequence[SourceLine], is_numbered: bool, found: Findings) -> list[_TitledItems]:
    """Part lines into runs of items under their titles. An item that was wrapped gets its further lines back."""
    item_lines = {line.number for line in lines if has_bullet(line.text)}
    if is_numbered:
        item_lines = set(numbered_items(lines))
    sections: list[_TitledItems] = []
    between: list[SourceLine] = []
    for line in lines:
        if line.number not in item_lines:
            if any(map(str.isalnum, line.text)):
                between.append(line)
            continue
        if not sections or _starts_again(sections[-1].items[-1], between, line, is_numbered):
            sections.append(_TitledItems(titles=between))
        else:
            _join_wrapped(sections[-1].items, between, found)
        sections[-1].items.append(line)
        between = []
    _join_wrapped(sections[-1].items, between, found)
    return sections


def _starts_again(
    last_item: SourceLine, between: Sequence[SourceLine], item: SourceLine, is_numbered: bool
) -> bool:
    """Say whether the lines between two items are the titles of another table."""
    if not between:
        return False
    earlier, later = numbered_item(last_item.text), numbered_item(item.text)
    if is_numbered and earlier and later:
        return later.low < earlier.low
    return between[0].number > last_item.number + 1


def _join_wrapped(items: list[SourceLine], lines_below: Sequence[SourceLine], found: Findings) -> None:
    """Add to the last item the lines straight below it. Those after an empty line are passed over."""
    for distance, line in enumerate(lines_below, 1):
        item = items[-1]
        if line.number == item.number + distance:
            found.warn(line.number, f"{cite(line.text)} was taken for more of the row above.")
            items[-1] = SourceLine(item.number, f"{item.text} {line.text}")
        else:
            found.warn(line.number, f"Passed over {cite(line.text)}, which is not one of the rows.")


def _row(line: SourceLine, is_numbered: bool, row_text: RowText) -> FoundRow:
    item = numbered_item(line.text)
    if is_numbered and item:
        return FoundRow(line.number, item.runs, row_text(item.text))
    return FoundRow(line.number, (), row_text(without_bullet(line.text)))
