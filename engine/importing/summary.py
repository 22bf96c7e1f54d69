"""Says what an import brought in: how much, the names, a sample, and the warnings."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple, TypeVar

from engine.base.lines import Span, Spans
from engine.base.text import count, listing
from engine.importing.library import FOLDER
from engine.importing.markup import one_line
from engine.importing.values import as_record
from engine.log.replies import Reply
from engine.model.creatures import Creature
from engine.model.tables import TableRecord

R = TypeVar("R", TableRecord, Creature)

_NAMES_SHOWN = 12
_RECORDS_SAMPLED = 2
_ROWS_SAMPLED = 3
_SAMPLE_WIDTH = 69  # Indented, it fits the dialog on a screen of 80 columns.


class Imported(NamedTuple):
    """One file that has been read, and the file of the library that it is to become."""

    source: str
    target: Path
    tables: Mapping[str, TableRecord]
    creatures: Mapping[str, Creature]
    warnings: Sequence[str]
    contents: bytes


def import_reply(imports: Sequence[Imported], dry_run: bool) -> Reply:
    """Return the answer to an import, in lines and as the details of its JSON."""
    verb = "Would import" if dry_run else "Imported"
    lines = [line for imported in imports for line in _describe(imported, verb)]
    details = {
        "tables": sum(len(imported.tables) for imported in imports),
        "creatures": sum(len(imported.creatures) for imported in imports),
        "warnings": [warning for imported in imports for warning in imported.warnings],
        "files": [str(imported.target) for imported in imports],
    }
    return Reply(title="Import", lines=lines, details=details)


def _describe(imported: Imported, verb: str) -> Iterator[Spans]:
    """Yield the lines that say what came from one file."""
    sizes = {"table": len(imported.tables), "creature": len(imported.creatures)}
    counts = " and ".join(count(size, noun) for noun, size in sizes.items() if size)
    yield (Span(f"{verb} {counts} from {imported.source} into {FOLDER}/{imported.target.name}"),)
    yield from _names_and_samples("Tables", imported.tables, _table_sample)
    yield from _names_and_samples("Creatures", imported.creatures, _creature_sample)
    for warning in imported.warnings:
        yield (Span(f"  {warning}", "mixed"),)


def _names_and_samples(
    title: str, records: Mapping[str, R], sample: Callable[[R], list[str]]
) -> Iterator[Spans]:
    if not records:
        return
    yield Span(f"  {title}: ", "dim"), Span(listing(records, "and", _NAMES_SHOWN), "name")
    for name, record in islice(records.items(), _RECORDS_SAMPLED):
        line = f"{name}: {' | '.join(sample(record))}"
        yield (Span(f"    {_shortened(line)}", "dim"),)


def _table_sample(table: TableRecord) -> list[str]:
    """Return a table's die and its first rows."""
    entries = table.get("entries")
    if entries:
        return [f"d{len(entries)}", *entries[:_ROWS_SAMPLED]]
    rows = islice(table["rows"].items(), _ROWS_SAMPLED)
    return [table["dice"], *(f"{rolls} {text}" for rolls, text in rows)]


def _creature_sample(creature: Creature) -> list[str]:
    """Return a creature's hit points, the names of its actions, and its sheet or its stats."""
    parts = [f"{creature.get('hp', 'no')} hp"]
    if "actions" in creature:
        parts.append(", ".join(creature["actions"]))
    for key, values in creature.items():
        if key != "actions" and as_record(values):
            parts.append(", ".join(f"{label} {value}" for label, value in as_record(values).items()))
    return parts


def _shortened(text: str) -> str:
    text = one_line(text)
    if len(text) <= _SAMPLE_WIDTH:
        return text
    return text[: _SAMPLE_WIDTH - 1].rstrip(" ,·|") + "…"
