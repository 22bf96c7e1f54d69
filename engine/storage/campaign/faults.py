"""Collects everything that is wrong with a file, so that a person can mend it all at once."""

from collections.abc import Callable, Container, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from engine.api.kinds import Number
from engine.base.errors import Refusal
from engine.base.text import clean, closest, count, fold
from engine.model.campaign import Tree
from engine.model.trees import as_data

T = TypeVar("T")
_MOST_GUESSES = 500
_ERRORS_SHOWN = 5


class FileFault(NamedTuple):
    """`text` is the line to show. It names the file, and is made from the place `where` and the `message`."""

    text: str
    is_warning: bool
    where: str = ""
    message: str = ""


class Faults:
    """The errors and warnings found in one file. With `only_warns`, errors count as warnings."""

    def __init__(self, path: Path, only_warns: bool = False) -> None:
        self.path = path
        self._only_warns = only_warns
        self.found: list[FileFault] = []
        self._guesses: dict[tuple[str, Sequence[str]], str | None] = {}

    @property
    def errors(self) -> list[str]:
        return [fault.text for fault in self.found if not fault.is_warning]

    @property
    def first_error(self) -> FileFault | None:
        return next((fault for fault in self.found if not fault.is_warning), None)

    @property
    def warnings(self) -> list[str]:
        return [fault.text for fault in self.found if fault.is_warning]

    def add(self, where: str, message: str, is_warning: bool) -> None:
        """Note a fault at a place, keeping only the first line of its message."""
        is_warning = is_warning or self._only_warns
        message = message.partition("\n")[0]
        parts = [self.path.name]
        if is_warning:
            parts.append("warning")
        if where:
            parts.append(where[:200])
        self.found.append(FileFault(clean(": ".join([*parts, message])), is_warning, where, message))

    def error(self, where: str, message: str) -> None:
        self.add(where, message, False)

    def warn(self, where: str, message: str) -> None:
        self.add(where, message, True)

    def suspect(self, where: str, key: str, known: Sequence[str]) -> None:
        """Warn of an unknown key that is close to a known one. Guessing is slow, so there is a limit."""
        if (key, known) not in self._guesses and len(self._guesses) < _MOST_GUESSES:
            self._guesses[key, known] = closest(key, known, likeness=0.8)
        near = self._guesses.get((key, known))
        if near:
            self.warn(where, f"Is this a misspelling of {near}?")

    def read(self, where: str, reader: Callable[[Any], T], value: object) -> T | None:
        """Return what `reader` makes of a value. If it refuses, note that as an error and return None."""
        try:
            return reader(value)
        except Refusal as refusal:
            self.error(where, str(refusal))
            return None

    def check(self) -> None:
        """Refuse the file if it has an error."""
        errors = self.errors
        if not errors:
            return
        lines = errors[:_ERRORS_SHOWN]
        if len(errors) > _ERRORS_SHOWN:
            more = count(len(errors) - _ERRORS_SHOWN, "more fault")
            lines.append(f"…and {more}. tableside validate lists them all.")
        raise Refusal("\n".join(lines))


class Keys:
    """A table whose `known` keys may be spelled in any case, with spaces, hyphens or underscores."""

    def __init__(self, table: object, where: str, known: tuple[str, ...], faults: Faults) -> None:
        self.where, self.faults = where, faults
        self.values: dict[str, Any] = {}
        self.unknown: dict[str, Any] = {}
        names = _by_fold(known)
        for key, value in table_at(table, where, faults, among=names).items():
            name = names.get(fold(key))
            if name:
                self.values[name] = value
            else:
                self.unknown[key] = value
                faults.suspect(self.at(key), key, known)

    @property
    def extra(self) -> dict[str, Any]:
        """Return the unknown keys, as they are kept."""
        return dict(as_data(self.unknown))

    def at(self, key: str) -> str:
        """Return the place of one of the table's keys, as a fault names it."""
        return f"{self.where}.{key}" if self.where else key

    def get(self, key: str, reader: Callable[[Any], T], required: bool = False) -> T | None:
        """Return a key's value as `reader` reads it, or None if it is missing or at fault."""
        if key in self.values:
            return self.faults.read(self.at(key), reader, self.values[key])
        if required:
            self.faults.error(self.where, f'It lacks {key}. Add a line: {key} = "..."')
        return None

    def table(self, key: str) -> Tree:
        """Return the table under a key, which is empty if it is missing or at fault."""
        return table_at(self.values.get(key, {}), self.at(key), self.faults)

    def check_format(self, newest: int) -> None:
        """Refuse a file whose `format` is later than `newest`."""
        format = self.get("format", Number(1).read) or 1
        if format > newest:
            raise Refusal(
                f"{self.faults.path.name} is in format {format}, and this Tableside reads up to format {newest}. "
                "Upgrade Tableside; the file has not been touched."
            )


@lru_cache(maxsize=64)
def _by_fold(names: tuple[str, ...]) -> dict[str, str]:
    return {fold(name): name for name in names}


def table_at(value: object, where: str, faults: Faults, among: Container[str] | None = None) -> Tree:
    """Return a value that must be a table. No two keys may fold alike, or with `among`, to one of those."""
    if not isinstance(value, Mapping):
        faults.error(where, "This should be a table: a [heading] with key = value lines below it.")
        return {}
    seen: dict[str, str] = {}
    for key in value:
        twin = seen.setdefault(fold(key), key)
        if twin != key and (among is None or fold(key) in among):
            faults.error(f"{where}.{key}".lstrip("."), f"This is the same key as {twin}. Keep one.")
    return value
