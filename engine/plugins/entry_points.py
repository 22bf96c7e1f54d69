"""Reads the entry points of installed packages.

importlib.metadata does this too, but loading and asking it takes a twentieth of the time to the first frame.
"""

import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from engine.base.text import clean

GROUP = "tableside.rulesets"
BUNDLED = "bundled"


class EntryPoint(NamedTuple):
    """`target` is "module:object", or empty where the package's records are damaged."""

    package: str
    name: str
    target: str

    @property
    def origin(self) -> str:
        return BUNDLED if self.package == "tableside" else clean(f"package {self.package}")


def entry_points() -> Iterator[EntryPoint]:
    for records in _records():
        for line in _group_in(records):
            package = Path(records).stem.partition("-")[0].replace("_", "-")
            name, _, target = line.partition("=")
            yield EntryPoint(package, name.strip() if target else package, target.partition("[")[0].strip())


def _records() -> Iterator[str]:
    for folder in sys.path:
        with suppress(OSError):
            names = os.listdir(folder or ".")  # noqa: PTH208 (a Path for every module would be slow)
            yield from (
                f"{folder or '.'}/{name}" for name in names if name.endswith((".dist-info", ".egg-info"))
            )


def _group_in(records: str) -> list[str]:
    try:
        with open(f"{records}/entry_points.txt", "rb") as file:  # noqa: PTH123 (as above)
            text = file.read().decode()
    except (OSError, ValueError):
        return []
    section = text.partition(f"[{GROUP}]")[2].partition("\n[")[0]
    return [line for line in map(str.strip, section.splitlines()) if line and not line.startswith(("#", ";"))]
