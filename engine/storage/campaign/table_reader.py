"""Reads a random table from TOML data: a campaign's, a ruleset's or the library's."""

from collections.abc import Mapping
from typing import Any, cast

from engine.api.kinds import Text
from engine.base import limits
from engine.base.errors import Refusal
from engine.dice.budget import Budget
from engine.model.tables import RandomTable, TableRecord
from engine.storage.campaign.faults import Faults, Keys, table_at

_line = Text(limits.LINE).read


def read_table(value: object, where: str, faults: Faults, budget: Budget | None = None) -> TableRecord | None:
    """Read a table as `read_rows` does, and warn of its overlaps and gaps. A file's tables share a `budget`."""
    table = read_rows(value, where, faults)
    if table and "rows" in table:
        for problem in RandomTable(table).problems(budget):
            faults.warn(f"{where}.rows", f"The rows do not fit {table['dice']}: {problem.text}.")
    return table


def read_rows(value: object, where: str, faults: Faults) -> TableRecord | None:
    """Return a table that can be rolled on, or None if it has an error."""
    errors = len(faults.errors)
    table = cast(TableRecord, _read_keys(Keys(value, where, ("dice", "rows", "entries"), faults)))
    if len(faults.errors) > errors or not faults.read(where, RandomTable, table):
        return None
    return table


def _read_keys(keys: Keys) -> dict[str, Any]:
    """Read a table's `entries`, or its `dice` and `rows`."""
    if ("entries" in keys.values) == ("rows" in keys.values):
        keys.faults.error(keys.where, 'Give either entries = ["...", "..."], or dice and rows.')
        return {}
    if "entries" in keys.values:
        return {"entries": keys.get("entries", _entries)} | keys.extra
    # Not by `keys.table`, to which the rows "1-2" and "12" would be one key.
    rows = table_at(keys.values["rows"], keys.at("rows"), keys.faults, among=())
    texts = {key: keys.faults.read(f"{keys.at('rows')}.{key}", _line, text) for key, text in rows.items()}
    return {"dice": keys.get("dice", _line, required=True), "rows": texts} | keys.extra


def _entries(value: object) -> list[str]:
    if not isinstance(value, list) or not value:
        raise Refusal('This should be a list of texts: ["...", "..."]')
    return [_line(text) for text in value]


def texts_of(table: object) -> list[str]:
    """Return what the rows say, even of a table that has an error."""
    if not isinstance(table, Mapping):
        return []
    rows = table.get("entries") or table.get("rows")
    if isinstance(rows, Mapping):
        rows = list(rows.values())
    if not isinstance(rows, list):
        return []
    return [text for text in rows if isinstance(text, str)]
