"""Writes a file of the library as a person would: a heading for each record, and a line for each row."""

from collections.abc import Mapping, Sequence

import tomli_w

from engine.importing.library import FORMAT
from engine.model.creatures import Creature
from engine.model.tables import TableRecord
from engine.storage.toml import toml_text


def library_text(source: str, tables: Mapping[str, TableRecord], creatures: Mapping[str, Creature]) -> str:
    """Return the TOML for what was imported from the file called `source`."""
    blocks = [toml_text.pairs({"format": FORMAT, "source": source})]
    blocks += [_record_text(("tables", name), table) for name, table in tables.items()]
    blocks += [_record_text(("creatures", name), creature) for name, creature in creatures.items()]
    return "\n".join(blocks)


def _record_text(keys: Sequence[str], record: TableRecord | Creature) -> str:
    own_lines = f"[{toml_text.dotted(keys)}]\n"
    sections = ""
    for key, value in record.items():
        if isinstance(value, Mapping):
            sections += f"\n[{toml_text.dotted([*keys, key])}]\n{toml_text.pairs(value)}"
        elif isinstance(value, list):
            items = "".join(f"    {toml_text.inline(item)},\n" for item in value)
            own_lines += f"{key} = [\n{items}]\n"
        else:
            own_lines += tomli_w.dumps({key: value}, multiline_strings=True)
    return own_lines + sections
