"""What a reader finds in a file, before it has its final name, and what the reader passed over or guessed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, TypeVar

from engine.base import limits
from engine.dice.budget import Budget
from engine.importing.import_file import ImportFile
from engine.importing.values import Record
from engine.log.replies import Progress
from engine.model.creatures import Creature
from engine.model.tables import Run

T = TypeVar("T")

# Where something is in its file: a line's number, or the record of JSON or YAML that begins on that line.
Location = int | Record


class FoundRow(NamedTuple):
    """One row of a table. It has no `runs` of rolls where all rows are equally likely."""

    location: Location
    runs: Sequence[Run]
    text: str


@dataclass
class FoundTable:
    """A random table as its file gives it."""

    location: Location
    rows: list[FoundRow]
    name: str = ""
    headings: Sequence[str] = ()  # Those above its name, nearest first.
    key: str = ""  # What the file's other tables call it when they draw on it.
    dice: str = ""  # The die that the table itself names.
    mentioned_dice: str = ""  # A die that the text before it mentions.
    about: str = ""


class Inheritance(NamedTuple):
    """How a creature builds on others."""

    bases: Sequence[str]  # Their names. A later one wins over an earlier.
    extended: Sequence[str]  # The headings of the sections that it adds to, where it would replace them.
    removed: Sequence[str]  # The names of the traits and actions that it does without.


@dataclass
class FoundCreature:
    """A creature, with its `fields` as the library keeps them."""

    location: Location
    name: str
    fields: Creature
    headings: Sequence[str] = ()  # Those above its name, nearest first.
    inheritance: Inheritance | None = None  # Until it has been filled in from its bases.


@dataclass
class Findings:
    """Gathers the tables, creatures and warnings of one file."""

    file: ImportFile
    progress: Progress
    table_name: str | None = None  # The name that the user asked for.
    tables: list[FoundTable] = field(default_factory=list)
    creatures: list[FoundCreature] = field(default_factory=list)
    tables_elsewhere: set[str] = field(default_factory=set)  # The names of other files' that rows draw on.
    companions: list[Path] = field(default_factory=list)  # Other files that were read as parts of this one.
    budget: Budget = field(default_factory=Budget)
    _warnings: list[tuple[int, str]] = field(default_factory=list)
    _row_count: int = 0

    @property
    def warnings(self) -> list[str]:
        """The warnings, each with its file and line, in the order of the lines."""
        by_line = sorted(dict.fromkeys(self._warnings), key=lambda warning: warning[0])
        return [f"{self.file.name}: line {line}: {message}" for line, message in by_line]

    def warn(self, location: Location, message: str) -> None:
        """Note something that was passed over or guessed, at its line of the file."""
        if not isinstance(location, int):
            location = self.file.line_of(location)
        self._warnings.append((location, message))

    def with_progress(self, items: Sequence[T]) -> Iterator[T]:
        """Yield the items, and report how far through them the work is."""
        for position, item in enumerate(items):
            self.progress(position / len(items))
            yield item

    def add_table(self, table: FoundTable) -> None:
        """Keep a table, without any row that is too long. One with no rows is passed over."""
        for row in table.rows:
            if len(row.text) > limits.LINE:
                self.warn(row.location, f"Passed over a row of more than {limits.LINE:,} characters.")
        table.rows = [row for row in table.rows if len(row.text) <= limits.LINE]
        if not table.rows:
            self.warn(table.location, "Passed over a table that has no rows.")
            return
        self._row_count += len(table.rows)
        self.file.check(self._row_count, "rows")
        self.tables.append(table)

    def add_creature(self, creature: FoundCreature) -> None:
        self.creatures.append(creature)
        self.file.check(len(self.creatures), "creatures")
