"""Copies of the campaign file in the history's folder. Failing to keep one never stops a save."""

import hashlib
import time
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from engine.base.errors import Refusal
from engine.storage import disk
from engine.storage.decoding import read_bytes

BACKUPS = 10
_SECONDS_APART = 15 * 60


def digest_of(data: bytes) -> str:
    """Name a file's contents. Line ends do not count, because git may change them."""
    return hashlib.sha256(data.replace(b"\r\n", b"\n")).hexdigest()[:16]


class Copies:
    """Rolling backups for people, and the file as last saved, to tell what is edited while nobody plays."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def back_up(self, data: bytes, urgent: bool = False) -> None:
        """Keep `data`, if it is `urgent` or the last backup is old."""
        folder = self._folder / "backups"
        with suppress(OSError, Refusal):
            folder.mkdir(exist_ok=True)
            backups = sorted(folder.glob("2*Z.toml"))
            if backups and not urgent and abs(time.time() - backups[-1].stat().st_mtime) < _SECONDS_APART:
                return
            if backups and read_bytes(backups[-1]) == data:
                return
            disk.replace_file(folder / f"{datetime.now(UTC):%Y-%m-%dT%H%M%S.%fZ}.toml", data)
            for old in (*backups[: 1 - BACKUPS], *folder.glob(".*.saving")):
                old.unlink()

    def remember(self, data: bytes) -> None:
        """Keep `data` under its digest. It need not be synced, since `recall` checks it."""
        if self.recall(digest := digest_of(data)) is None:
            with suppress(OSError):
                self._path(digest).unlink(missing_ok=True)
                self._path(digest).write_bytes(data)

    def recall(self, digest: str) -> bytes | None:
        with suppress(Refusal):
            data = read_bytes(self._path(digest))
            return data if digest_of(data) == digest else None
        return None

    def forget_all_but(self, digest: str) -> None:
        with suppress(OSError):
            for path in self._folder.glob("saved-*.toml"):
                if path != self._path(digest):
                    path.unlink()

    def _path(self, digest: str) -> Path:
        return self._folder / f"saved-{digest}.toml"
