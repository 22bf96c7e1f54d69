"""A few rolling copies of the campaign file."""

import time
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from engine.storage import disk

KEPT = 5
_SECONDS_APART = 15 * 60


def back_up(folder: Path, data: bytes, urgent: bool = False) -> None:
    """Keep `data`, if it is `urgent` or the last backup is old. A failure here must not stop a save."""
    with suppress(OSError):
        folder.mkdir(exist_ok=True)
        backups = sorted(folder.glob("2*Z.toml"))
        if backups and not urgent and time.time() - backups[-1].stat().st_mtime < _SECONDS_APART:
            return
        if backups and backups[-1].read_bytes() == data:
            return
        disk.replace_file(folder / f"{datetime.now(UTC):%Y-%m-%dT%H%M%S.%fZ}.toml", data)
        for old in backups[: 1 - KEPT]:
            old.unlink()
