"""A ruleset file while it is being read: its format, the work spent on it, and its faults by line."""

from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path
from typing import TypeVar

from engine.api.kinds import Number, Text
from engine.base.errors import Refusal
from engine.base.text import closest, count, find, listing
from engine.plugins.toml_games import limits
from engine.storage.campaign.faults import Faults, FileFault, Keys
from engine.storage.toml.decoding import decode, parse_toml, read_bytes, with_clean_keys
from engine.storage.toml.key_lines import KeyLines

T = TypeVar("T")
V = TypeVar("V")

FORMAT = 3


class AlreadyReported(Refusal):
    """Something cannot be read because of a fault that has been reported at its own line."""


class ReadingStopped(Exception):
    """The file is past a limit, and no more of it is read."""


class RulesetFile(Faults):
    """The parsed `tree` of a ruleset file, which gathers the faults that its readers find."""

    def __init__(self, path: Path, thorough: bool = False) -> None:
        super().__init__(path)
        self.thorough = thorough  # It is being validated, and not only loaded for play.
        data = read_bytes(path)
        if len(data) > limits.FILE_BYTES:
            raise Refusal(f"{path.name} is past the limit of {limits.FILE_BYTES // 1000} kB for a ruleset.")
        self._text, tree = parse_toml(decode(data, path), path)
        self.tree = with_clean_keys(tree, self._text)
        written_format = self.tree.get(find("format", self.tree) or "", 1)
        self.format = Faults(path).read("", Number(1).read, written_format) or 1
        # Counts each attempt that failed, even at a fault that was reported before.
        self.failures = 0
        # The lists of `[words]`, by name. Each has what its words stand for, which may be themselves.
        self.word_lists: dict[str, dict[str, str]] = {}
        self._terms = 0
        self._reported: set[tuple[str, str]] = set()

    @cached_property
    def _lines(self) -> KeyLines:
        return KeyLines(self._text)

    def add(self, where: str, message: str, is_warning: bool) -> None:
        """Record a fault once, with its line."""
        if not is_warning:
            self.failures += 1
        if (where, message) in self._reported:
            return
        if is_warning and len(self.found) >= limits.FAULTS:
            return
        self._reported.add((where, message))
        line = self._lines.line_of(where)
        if line:
            where = f"line {line}: {where}"
        super().add(where, message, is_warning)
        if self.failures > limits.FAULTS:
            self.found.append(
                FileFault(f"{self.path.name}: Mend these faults, and then look for more.", False)
            )
            raise ReadingStopped

    def read(self, where: str, reader: Callable[[V], T], value: V) -> T | None:
        """Return what `reader` makes of a value. If it refuses, record the fault and return None."""
        try:
            return reader(value)
        except AlreadyReported:
            self.failures += 1
        except Refusal as refusal:
            self.error(where, str(refusal))
        return None

    def keys(
        self,
        table: object,
        where: str,
        known: tuple[str, ...],
        later: tuple[str, ...] = (),
        latest: tuple[str, ...] = (),
    ) -> Keys:
        """Sort a table's keys, and warn of the rest.

        The `later` ones came with format 2 and the `latest` with format 3. Before that, they are a person's own.
        """
        if self.format >= 2:
            known += later
        if self.format >= 3:
            known += latest
        keys = Keys(table, where, known, self)
        room_for_faults = max(0, limits.FAULTS - len(self.found))
        for key in list(keys.unknown)[:room_for_faults]:
            if find(key, (*later, *latest)):
                needed = 2 if find(key, later) else 3
                self.warn(keys.at(key), f"This is not read. For that, begin the file with: format = {needed}")
            elif not closest(key, known, likeness=0.8):  # Keys has warned of those.
                self.warn(keys.at(key), f"This is not read. The keys here are {listing(known, 'and', 20)}.")
        return keys

    def each(self, keys: Keys, section: str, reader: Callable[[str, str, object], T | None]) -> dict[str, T]:
        """Read a table, giving `reader` each name, place and value. Those at fault are left out."""
        table = keys.table(section)
        self.limit(keys.at(section), len(table), limits.MEMBERS, "key")
        self.spend(keys.at(section), 2 * len(table))
        values = {}
        for key, value in table.items():
            where = f"{keys.at(section)}.{key}"
            name = self.read(where, Text().read, key)
            if name is None:
                continue
            failures_before = self.failures
            member = self.read(where, partial(reader, name, where), value)
            if member is not None and self.failures == failures_before:
                values[name] = member
        return values

    def limit(self, where: str, size: int, most: int, noun: str) -> None:
        """Stop reading the file if `size` is more than `most`."""
        if size > most:
            self.error(where, f"This is past the limit of {count(most, noun)}.")
            raise ReadingStopped

    def spend(self, where: str, terms: int) -> None:
        """Count work against the limit for the whole file."""
        self._terms += terms
        self.limit(where, self._terms, limits.FILE_TERMS, "term")
