"""Foundry VTT's RollTable, as JSON or YAML: one, a list, or a pack with one to a line."""

from collections.abc import Mapping

from engine.base.text import cite, fold
from engine.importing.findings import Findings, FoundRow, FoundTable
from engine.importing.formats.foundry_ranges import join_overlaps, roll_gaps_again
from engine.importing.formats.foundry_text import row_from_html
from engine.importing.import_file import ImportFile
from engine.importing.markup import plain_text
from engine.importing.names import tidy_name
from engine.importing.tables.row_text import JOINER, braced
from engine.importing.values import Record, as_list, as_text, leading_number, rollable
from engine.model.tables import Run

LOOKS_FOR = "Foundry's roll tables"


def recognises(file: ImportFile) -> bool:
    return any(map(_is_table, file.records))


def _is_table(record: Record) -> bool:
    return isinstance(record.get("results"), list) and ("name" in record or "formula" in record)


def read(file: ImportFile, found: Findings) -> None:
    tables = list(filter(_is_table, file.records))
    file.check(sum(len(as_list(table["results"])) for table in tables), "rows")
    keys = {as_text(table.get(label)): _key_of(table) for label in ("name", "_id") for table in tables}
    keys.pop("", None)
    for record in found.with_progress(file.records):
        if _is_table(record):
            found.add_table(_read_table(record, keys, found))
        else:
            found.warn(record, f"Passed over {cite(record.get('name', 'a record'))}, which is no roll table.")


def _key_of(table: Record) -> str:
    """Return what stands for a table between braces until it has its final name."""
    return f"#{id(table)}"


def _read_table(record: Record, keys: Mapping[str, str], found: Findings) -> FoundTable:
    """Return a table. The `keys` are those of the file's tables, by their ids and by their names."""
    formula = as_text(record.get("formula"))
    table = FoundTable(
        record,
        join_overlaps(_read_results(record, keys, found), found),
        name=plain_text(as_text(record.get("name"))),
        key=_key_of(record),
        dice=rollable(formula),
        about=row_from_html(as_text(record.get("description")), with_rolls=False),
    )
    if table.dice:
        roll_gaps_again(table)
    elif formula:
        found.warn(record, f"The formula {cite(formula)} cannot be rolled here, so the rows decide the die.")
    return table


def _read_results(table: Record, keys: Mapping[str, str], found: Findings) -> list[FoundRow]:
    rows = []
    highest = 0
    for result in as_list(table["results"]):
        if not isinstance(result, Mapping):
            found.warn(table, f"Passed over {cite(result)}, which is no result.")
            continue
        low, high = _range_of(result, highest, found)
        highest = max(highest, high)
        text = _draw_of(result, keys, found) or _text_of(result)
        if not text:
            found.warn(result, f"The result for {low} has no text.")
        rows.append(FoundRow(result, [(low, high)], text))
    return rows


def _range_of(result: Record, highest_so_far: int, found: Findings) -> Run:
    """Return a result's range. One that has none gets the next rolls, as many as its weight."""
    match [leading_number(end) for end in as_list(result.get("range"))]:
        case [int(low), int(high)]:
            return low, high
    weight = max(1, leading_number(result.get("weight")) or 1)
    low, high = highest_so_far + 1, highest_so_far + weight
    found.warn(result, f"A result has no range, so its weight gave it {low} to {high}.")
    return low, high


def _draw_of(result: Record, keys: Mapping[str, str], found: Findings) -> str:
    """Return a draw on the table that a result names, or nothing if it is text or another kind of document."""
    address = as_text(result.get("documentUuid") or result.get("documentId") or result.get("resultId"))
    target_id = address.rpartition(".")[2]
    if target_id in keys:
        return braced(keys[target_id])
    # A compendium's result gives only the name of its pack, which for tables nearly always says so.
    collection = as_text(result.get("documentCollection") or result.get("collection"))
    is_text = as_text(result.get("type")) in ("0", "text")
    if is_text or not ("RollTable." in address or "table" in collection.lower()):
        return ""
    name = as_text(result.get("name") or result.get("text"))
    if name in keys:
        return braced(keys[name])
    name = tidy_name(name)
    found.tables_elsewhere.add(name)
    return braced(name) if name else ""


def _text_of(result: Record) -> str:
    """Return a result's name and description, each once."""
    texts = [row_from_html(as_text(result.get(key))) for key in ("name", "text", "description")]
    distinct_texts = {fold(text) or text: text for text in texts if text}
    return JOINER.join(distinct_texts.values())
