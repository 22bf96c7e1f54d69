"""CSV, with commas, semicolons, tabs or bars: a table, or creatures if it has a column of names."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from engine.base.errors import Refusal
from engine.base.text import cite
from engine.importing.creatures.spreadsheet import creature_header, heads_hit_points, read_creatures
from engine.importing.findings import Findings, FoundTable
from engine.importing.import_file import MOST_ITEMS, ImportFile
from engine.importing.markup import one_line, without_html
from engine.importing.tables.cells import Cell
from engine.importing.tables.grids import read_grid
from engine.importing.tables.row_text import JOINER, literal
from engine.importing.tables.weights import may_head_weights
from engine.model.tables import runs_in

LOOKS_FOR = "CSV"

_SEPARATORS = "\t|;,"
_SEPARATOR_LINE = re.compile(r"sep=(.)\n", re.IGNORECASE)
_LINE = re.compile(r".*\n|.+")
_COMMENT = re.compile(r"# .*: |//")
# ="1-4" and '1-4 keep a spreadsheet from making a date of a range.
_DATE_GUARD = re.compile(r'^="(.*)"$|^\'(?=[0-9]+-)')
_TOP_ROWS = 6  # A header is among these.
_ROWS_SAMPLED = 60
_CHARACTERS_SAMPLED = 100_000
_SURE = 2  # The least score of a separator that parts off rolls, weights or hit points.


class _CsvRow(NamedTuple):
    line: int
    texts: list[str]


class _Guess(NamedTuple):
    separator: str
    score: float


def recognises(file: ImportFile) -> bool:
    return file.data is None and _guess_separator(file).score > 0


def is_surely_separated(file: ImportFile) -> bool:
    """Say whether the rows have a column of rolls, weights or hit points, and no bars as in Markdown."""
    return _guess_separator(file).score >= _SURE and "\n|" not in file.text


def read(file: ImportFile, found: Findings) -> None:
    separator = _guess_separator(file).separator
    rows = _all_rows(file, separator)
    while rows and _COMMENT.match(rows[0].texts[0]):
        comment = rows.pop(0)
        found.warn(comment.line, f"Passed over the comment {cite(comment.texts[0])}.")
    if separator in ",;":
        _rejoin_phrases(rows, separator)
    grid = [[_cell(row.line, text) for text in row.texts] for row in rows]
    header_position = creature_header(grid[: _TOP_ROWS + 2], found)
    if header_position is not None:
        read_creatures(grid, header_position, found)
    elif grid:
        read_grid(grid, FoundTable(rows[0].line, []), found)


def _guess_separator(file: ImportFile) -> _Guess:
    """Return the separator that the file declares, or else the one that best parts its first rows."""
    declared = _SEPARATOR_LINE.match(file.text)
    if declared:
        return _Guess(declared[1], _SURE)
    guesses = []
    for separator in _SEPARATORS:
        sample = islice(_rows_in(file.text[:_CHARACTERS_SAMPLED], separator), _ROWS_SAMPLED)
        guesses.append(_Guess(separator, _score([row.texts for row in sample], separator)))
    return max(guesses, key=lambda guess: guess.score)


def _score(rows: Sequence[Sequence[str]], separator: str) -> float:
    """Return how much some rows look like a spreadsheet's: 0 for not at all, and `_SURE` or more for surely."""
    parted = [row for row in rows if len(row) > 1]
    if not parted or len(parted) < len(rows) / 2:
        return 0
    if separator == "," and _are_commas_in_numbers(parted):
        return 0
    roll_count = sum(bool(Cell(0, row[0].strip()).runs) for row in parted)
    has_hit_points = any(heads_hit_points(text) for row in parted[:_TOP_ROWS] for text in row)
    has_weights = any(map(may_head_weights, parted[0]))
    if roll_count >= len(parted) / 2 or has_hit_points or has_weights:
        return _SURE + (roll_count + len(parted)) / len(rows)
    phrase_count = sum(row[1].startswith(" ") for row in parted)  # As in "Dwarf, hill".
    if separator in ",;" and phrase_count > len(parted) / 2:
        return 0
    same_width_count = max(Counter(map(len, parted)).values())
    if len(rows) == 1 or 3 * same_width_count < 2 * len(rows):
        return 0
    return same_width_count / len(rows)


def _are_commas_in_numbers(rows: Sequence[Sequence[str]]) -> bool:
    """Say whether the first commas are those of amounts, as in "1,000 coins", or of rolls, as in "1, 2 Imp"."""
    if sum(row[1].startswith("000") for row in rows) >= len(rows) / 2:
        return True
    return all(row[0].isdecimal() and row[1].startswith(f" {int(row[0][:9]) + 1} ") for row in rows)


def _rows_in(text: str, separator: str, strict: bool = False) -> Iterator[_CsvRow]:
    """Yield each row that is not empty, with the line that it starts on."""
    reader = csv.reader((line[0] for line in _LINE.finditer(text)), delimiter=separator, strict=strict)
    line = 1
    try:
        for texts in reader:
            is_declaration = line == 1 and _SEPARATOR_LINE.match(text)
            if "".join(texts).strip() and not is_declaration:
                yield _CsvRow(line, texts)
            line = reader.line_num + 1
    except csv.Error:
        raise Refusal(f"line {line}: A quote is not closed, or a cell is too long.") from None


def _all_rows(file: ImportFile, separator: str) -> list[_CsvRow]:
    """Return the file's rows. They are counted before any is kept, so that too many are refused at little cost."""
    try:
        top = islice(_rows_in(file.text, separator), _TOP_ROWS)
        title_count = next((position for position, row in enumerate(top) if runs_in(row.texts[0])), 1)
        most_rows = MOST_ITEMS + title_count
        has_breaks = [
            "\n" in "".join(row.texts) for row in islice(_rows_in(file.text, separator), most_rows + 1)
        ]
        if len(has_breaks) <= most_rows:
            # A line break in a cell may be a quote that was left open, which would swallow the rows below it.
            return list(_rows_in(file.text, separator, strict=any(has_breaks)))
    except Refusal as refusal:
        raise file.refusal(str(refusal)) from None
    raise file.too_many("rows")


def _rejoin_phrases(rows: Sequence[_CsvRow], separator: str) -> None:
    """Put together again what a comma parted in a phrase that was not quoted, such as `5,Dwarf, hill`."""
    width = min((len(row.texts) for row in rows[:_TOP_ROWS] if len(row.texts) > 1), default=2)
    for _, texts in rows:
        while len(texts) > width and texts[-1].startswith(" "):
            texts[-2:] = [separator.join(texts[-2:])]


def _cell(line: int, text: str) -> Cell:
    words = _DATE_GUARD.sub(r"\1", one_line(without_html(text)))
    words = words.replace(" ### ", JOINER)  # Foundry's table importer parts a result from its description so.
    is_quoted_after_a_space = text.startswith(" ") and len(words) > 1 and words[0] == words[-1] == '"'
    if is_quoted_after_a_space:
        words = words[1:-1]
    words = words.removeprefix("# ").strip("•")
    return Cell(line, words, literal(words))
