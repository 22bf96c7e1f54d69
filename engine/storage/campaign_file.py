"""The campaign file, which a person may change at any moment."""

import errno
import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from engine.base.errors import Refusal
from engine.storage import disk
from engine.storage.decoding import read_bytes
from engine.storage.document import Document

Reader = Callable[[bytes, frozenset[str]], Document]


class CampaignFile:
    """`document` is the file as it was last accounted for.

    While what is on disk cannot be used, `fault` says why, and `rejected` holds its bytes if it has any. Until the
    next write, it is read with `own_keys` known to be its owner's.
    """

    def __init__(self, path: Path, read: Reader) -> None:
        self.path = path
        self.own_keys: frozenset[str] = frozenset()
        self.document = read(read_bytes(path), self.own_keys)
        self.fault: str | None = None
        self.rejected: bytes | None = None
        self._read = read

    def set_own_keys(self, own_keys: frozenset[str]) -> None:
        if own_keys:
            self.own_keys, self.document = own_keys, self._read(self.document.data, own_keys)

    def changed(self) -> Document | None:
        """Look at the disk. Return what is there, if it is valid and is not `document`."""
        data = None
        try:
            data = read_bytes(self.path)
            if data == self.rejected:
                return None
            found = None if data == self.document.data else self._read(data, self.own_keys)
        except Refusal as refusal:
            advice = " To write it again, type: save" if self.is_missing else ""
            self.fault, self.rejected = f"{refusal}{advice}", data
            return None
        self.fault = self.rejected = None
        return found

    @property
    def is_missing(self) -> bool:
        return not os.path.lexists(self.path)

    def write(self, new: Document, over: bytes | None) -> bool:
        """Replace the file, provided that it still holds `over`, or with None that it is missing."""
        if over is not None and not os.access(self.path, os.W_OK):
            raise PermissionError(errno.EACCES, "it is read-only")
        try:
            written = disk.replace_file(self.path, new.data, unless=lambda: self._on_disk() != over)
        except OSError:
            # The swap may have been made though syncing it failed, and must not then look like a hand edit.
            with suppress(OSError):
                if self._on_disk() == new.data:
                    self._accept(new)
            raise
        if written:
            self._accept(new)
        return written

    def _accept(self, document: Document) -> None:
        self.document, self.fault, self.rejected = document, None, None
        self.own_keys = frozenset()

    def _on_disk(self) -> bytes | None:
        return None if self.is_missing else self.path.read_bytes()
