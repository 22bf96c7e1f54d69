"""Finds the runs in a history's folder, reading only the files that have changed."""

import os
import time
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from engine.base.errors import Refusal
from engine.storage import first_release
from engine.storage.cache import Cache
from engine.storage.first_release import Variant
from engine.storage.history_format import FORMAT, read_header
from engine.storage.runs import NAME, NOTICE_TO_FORMAT_1, Run, outline, read_file, version_of

# No number is given again that a file which cannot be read might have.
_MOST_IN_A_FILE = 2560
_OUTLINES_WORTH_KEEPING = 8
_CLOCK_TICK_NS = 20_000_000


def has_settled(version: str) -> bool:
    """A file's times move in ticks, so one that was written just now could change again and look the same."""
    return abs(time.time_ns() - int(version.split()[1])) > _CLOCK_TICK_NS


class Survey:
    """`causes` says what was wrong with each file that had to be put right, by its name."""

    def __init__(self, folder: Path, cache: Cache) -> None:
        self._folder, self._cache = folder, cache
        self.versions: dict[str, str] = {}
        self.causes: dict[str, str] = {}
        self._outlines: dict[str, Run] = {}

    def has_changed(self) -> bool:
        """Look at the folder, and say whether it is other than when last looked at."""
        versions = {}
        with suppress(FileNotFoundError, NotADirectoryError), os.scandir(self._folder) as files:
            for file in files:
                if file.name in self.versions or NAME.fullmatch(file.name):
                    with suppress(OSError):  # It is being replaced, or is a link to nothing.
                        versions[file.name] = version_of(file.stat())
        changed, self.versions = versions != self.versions, versions
        return changed

    def note_written(self, run: Run) -> None:
        self.versions[run.name], self._outlines[run.name] = run.version, run

    def runs(self) -> list[Run]:
        if not self._outlines and self.versions:
            self._outlines = {row[0]: Run(*row) for row in self._cache.get("", "outlines", "") or ()}
        self.causes = {}
        variants: dict[str, list[str]] = defaultdict(list)
        for name in self.versions:
            first, key = _named(name)
            variants[key or str(first)].append(name)
        known = dict(self._outlines)
        runs = [run for names in variants.values() for run in self._runs_in(sorted(names))]
        fresh = sum(run is not known.get(name) for name, run in self._outlines.items())
        if fresh >= (_OUTLINES_WORTH_KEEPING if known else 1):
            self._keep_outlines()
        return runs

    def _keep_outlines(self) -> None:
        current = (run for name, run in self._outlines.items() if self.versions.get(name) == run.version)
        self._cache.put("", "outlines", "", [run for run in current if has_settled(run.version)])

    def _runs_in(self, names: Sequence[str]) -> list[Run]:
        """Return the runs in a file and its conflicted copies."""
        if len(names) == 1 and (run := self._outlines.get(names[0])) and run.version == self.versions[run.name]:
            return [run]
        first, key = _named(names[0])
        variants = [variant for name in names if (variant := self._read(name))]
        if names[0].startswith(NOTICE_TO_FORMAT_1.removesuffix(".toml")) and not key:
            return []
        runs = [outline(name, version, first, key, data) for name, version, data in variants]
        if not runs:
            unread = outline(names[0], self.versions[names[0]], first, key, b"")
            return [unread._replace(swallowed=_MOST_IN_A_FILE)]
        if len(names) > 1:
            copy = max(names, key=len)
            self.causes[copy] = f"{copy} is a sync tool's conflicted copy. Its entries are in the log."
        if key or (len(names) == 1 and first_release.is_regular(runs[0], variants[0].data)):
            # Only one writer ever had this file, so the longest copy has all that the others have.
            longest = max(runs, key=lambda run: (run.last, run.marked or 0, not run.is_torn))
            self._outlines[longest.name] = longest
            return [longest]
        for name, _, data in variants:
            if first_release.has_conflict(data):
                self.causes[name] = f"{name} has a git conflict in it. The entries of both sides are in the log."
        return first_release.untangle(first, variants)

    def _read(self, name: str) -> Variant | None:
        try:
            data = read_file(self._folder / name)
        except OSError:
            return None
        if (format := read_header(data).format or FORMAT) > FORMAT:
            raise Refusal(
                f"{self._folder / name} is in format {format}, and this Tableside reads up to format "
                f"{FORMAT}. Upgrade Tableside; the campaign has not been touched."
            )
        return Variant(name, self.versions[name], data)


def _named(name: str) -> tuple[int, str | None]:
    match = NAME.fullmatch(name)
    assert match
    return int(match["first"]), match["key"]
