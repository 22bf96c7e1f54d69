"""Turns the tables that were found into the library's records, each with a name, a die and checked rows."""

import re
from collections.abc import Mapping, Sequence

from engine.base import limits
from engine.base.errors import Refusal
from engine.base.text import cite
from engine.dice.extent import extent
from engine.importing.findings import Findings, FoundRow, FoundTable
from engine.importing.names import distinct_names
from engine.importing.tables.dice import choose_dice, is_die_of
from engine.importing.tables.row_text import braced, literal
from engine.importing.values import rollable
from engine.model.tables import BRACES, RandomTable, TableRecord, spell_runs


def table_records(found: Findings) -> dict[str, TableRecord]:
    """Return a file's tables by name, as the library keeps them."""
    if found.table_name and len(found.tables) == 1:
        found.tables[0].name = found.table_name
    elif found.table_name:
        found.warn(1, f"The name {cite(found.table_name)} was not used: it is for a file with one table.")
    for table, name in zip(found.tables, distinct_names(found.tables, found), strict=True):
        table.name = name
    names_by_key = {table.key: table.name for table in found.tables if table.key}
    records = {}
    for table in found.tables:
        table.rows = [row._replace(text=_with_final_names(row, names_by_key, found)) for row in table.rows]
        record = _record_of(table, found)
        if record is None:
            continue
        if table.about:
            record = {"about": table.about[: limits.LINE], **record}
        records[table.name] = record
    return records


def _with_final_names(row: FoundRow, names_by_key: Mapping[str, str], found: Findings) -> str:
    """Return a row's text, drawing on the file's other tables by their names and not by their keys."""
    if "dice:" in row.text:
        found.warn(row.location, "A roll of Obsidian's in this row cannot be made here, so it stays as text.")

    def rename(braces: re.Match[str]) -> str:
        key = braces[1]
        if key is None or (key not in names_by_key and rollable(key)):
            return braces[0]
        return _draw_on(key, row, names_by_key, found)

    return BRACES.sub(rename, row.text)


def _draw_on(key: str, row: FoundRow, names_by_key: Mapping[str, str], found: Findings) -> str:
    """Return a draw on the table that has this key, with a warning if the file has none."""
    if key in names_by_key:
        return braced(names_by_key[key])
    table_key, _, column = key.partition("|")
    if column:
        found.warn(row.location, f"This draws a whole row, since {cite(column)} is no column of this file.")
        return _draw_on(table_key, row, names_by_key, found)
    if "/" in key:
        found.warn(row.location, f"This draws on {cite(key)}, a table of another note. Import that too.")
        return braced(key)
    if key in found.tables_elsewhere:
        found.warn(row.location, f"This draws on {cite(key)}, a table of another file. Import that too.")
        return braced(key)
    found.warn(row.location, f"There is no table {cite(key)} in this file, so its name stays as text.")
    return literal(key)


def _record_of(table: FoundTable, found: Findings) -> TableRecord | None:
    """Return a table's dice and rows, or its entries if they are equally likely."""
    if table.rows[0].runs:
        return _record_with_rolls(table, found)
    sides = len(table.rows)
    if table.dice and not is_die_of(table.dice, sides):
        message = f"{table.name}: The rows have no rolls, so {table.dice} gave way to d{sides}."
        found.warn(table.location, message)
    return {"entries": [row.text for row in table.rows]}


def _record_with_rolls(table: FoundTable, found: Findings) -> TableRecord | None:
    """Return the record of a table whose rows have rolls, or None if it cannot be rolled on."""
    _join_faces_of_d66(table)
    _drop_backward_rows(table, found)
    if not table.rows:
        return None
    dice = choose_dice(table, found)
    rows = _rows_by_rolls(table, found)
    texts = {rolls: row.text for rolls, row in rows.items()}
    try:
        checked = RandomTable({"dice": dice, "rows": texts})
    except Refusal as refusal:
        reason = str(refusal).splitlines()[0]
        found.warn(table.location, f"Passed over the table {cite(table.name)}. {reason}")
        return None
    _warn_of_poor_fit(table.name, list(rows.values()), checked, found)
    return {"dice": checked.dice.text, "rows": texts}


def _join_faces_of_d66(table: FoundTable) -> None:
    """Read a d66's "2-5" as 25, if every row is printed so."""
    ends = (end for row in table.rows for run in row.runs for end in run)
    if not is_die_of(table.dice, 66) or not all(1 <= end <= 6 for end in ends):
        return
    for position, row in enumerate(table.rows):
        rolls = [10 * tens + units for tens, units in row.runs]
        table.rows[position] = row._replace(runs=[(roll, roll) for roll in rolls])


def _drop_backward_rows(table: FoundTable, found: Findings) -> None:
    kept = []
    for row in table.rows:
        if any(high < low for low, high in row.runs):
            rolls = cite(spell_runs(row.runs))
            found.warn(row.location, f"{table.name}: Passed over {rolls}, which runs backwards.")
        else:
            kept.append(row)
    table.rows = kept


def _rows_by_rolls(table: FoundTable, found: Findings) -> dict[str, FoundRow]:
    """Return the rows by their keys in the library. Of two with the same rolls, the later is passed over."""
    rows: dict[str, FoundRow] = {}
    for row in table.rows:
        rolls = spell_runs(row.runs)
        if rolls in rows:
            reason = f"rows overlap at {rolls}, which the earlier keeps"
            found.warn(row.location, f"{table.name}: Passed over {cite(row.text)}: {reason}.")
        else:
            rows[rolls] = row
    return rows


def _warn_of_poor_fit(name: str, rows: Sequence[FoundRow], table: RandomTable, found: Findings) -> None:
    """Warn of overlaps, of gaps, and of the first row that the dice cannot reach."""
    for problem in table.problems(found.budget):
        found.warn(rows[problem.row].location, f"{name}: {problem.text}.")
    least, most = extent(table.dice.root, {})
    for row in rows:
        if all(high < least or low > most for low, high in row.runs):
            rolls = cite(spell_runs(row.runs))
            found.warn(row.location, f"{name}: {table.dice.text} reaches {rolls} only with mod=.")
            return
