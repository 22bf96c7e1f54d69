"""The history: bounded files that are only appended to, and read only as far as is needed."""

import json
import os
import re
import zlib
from bisect import bisect_right
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from itertools import chain
from pathlib import Path

from engine.campaign.entries import Entry
from engine.storage import disk
from engine.storage.index import Index
from engine.storage.records import Mark, id_of, is_mark, read_record, split_records, write_entry, write_mark

FILE_BYTES = 256_000
_CHECKPOINT_EVERY = 50
_NAME = re.compile(r"(\d{8,15})\.toml")


class History:
    """Opening reads only what follows the index's checkpoint. Unless `writable`, nothing is ever written."""

    def __init__(self, folder: Path, writable: bool) -> None:
        self.folder = folder
        self.writable = writable
        self.notices: list[str] = []
        self.damaged: set[tuple[int, int]] = set()
        names = (_NAME.fullmatch(path.name) for path in folder.glob("*.toml"))
        self._firsts = sorted(int(name[1]) for name in names if name)
        self._size = 0
        self._unindexed = 0
        self.index, first, offset = self._load_checkpoint()
        for later in self._firsts[max(0, bisect_right(self._firsts, first) - 1) :]:
            self._catch_up(later, offset if later == first else 0)
        if self.damaged:
            self.notices.append(self.damage_report())

    def append(self, entry: Entry) -> None:
        """Return once the entry is on disk. After an OSError, it is not."""
        data = write_entry(entry)
        # A file that is not as we left it, as after a failed write, is not written to again.
        if not self._firsts or self._size >= FILE_BYTES or self._size != self._size_on_disk():
            if self._firsts[-1:] != [entry.id]:
                self._firsts.append(entry.id)
            self._size = self._size_on_disk()
        self._write(entry, data, durable=True)

    def mark(self, digest: str) -> None:
        """Note that the campaign file is up to date. If this is lost, the same changes are made again."""
        mark = Mark(self.index.last, digest)
        if not self._firsts:
            self._firsts.append(1)
        self._write(mark, write_mark(mark), durable=False)

    def get(self, id: int) -> Entry | None:
        return next(self.entries(after=id - 1, before=id + 1), None)

    def entries(
        self, *needles: str, backwards: bool = False, after: int = 0, before: int | None = None
    ) -> Iterator[Entry]:
        return chain.from_iterable(self.pages(needles, backwards=backwards, after=after, before=before))

    def standing(self, *needles: str, after: int = 0) -> Iterator[Entry]:
        """Yield the entries that are not struck out, latest first."""
        return chain.from_iterable(self.pages(needles, backwards=True, after=after, skip=self.index.struck))

    def pages(
        self,
        needles: Sequence[str],
        *,
        backwards: bool = False,
        after: int = 0,
        before: int | None = None,
        also: Collection[int] = (),
        skip: Collection[int] = (),
    ) -> list[Iterator[Entry]]:
        """Return a lazy reader for each file that has entries between the two ids.

        Parsing is the slow part, so a record is passed over unless its lower-cased bytes hold every needle,
        or it is one of `also`.
        """
        ids = range(after + 1, self.index.last + 1 if before is None else min(before, self.index.last + 1))
        wanted = [_searchable(needle) for needle in needles]
        exempt = {self._file_of(id) for id in also}

        def page(first: int) -> Iterator[Entry]:
            data = self._read(first)
            if first not in exempt and not _holds(data, wanted):
                return
            records = list(enumerate(split_records(data)))
            for place, record in reversed(records) if backwards else records:
                if (id := id_of(record)) is None:
                    if not is_mark(record):
                        self.damaged.add((first, place))
                elif id in ids and id not in skip and (id in also or _holds(record, wanted)):
                    if isinstance(entry := read_record(record), Entry):
                        yield entry
                    else:
                        self.damaged.add((first, place))

        firsts = [it for it in self._firsts if ids and self._file_of(ids[0]) <= it <= ids[-1]]
        return [page(first) for first in (reversed(firsts) if backwards else firsts)]

    def saved_as(self, digest: str) -> int | None:
        """Return the last entry after which the campaign file had this digest."""
        for first in reversed(self._firsts):
            if digest.encode() in (data := self._read(first)):
                for record in reversed(split_records(data)):
                    if digest.encode() in record and (found := read_record(record)):
                        return found.entry if isinstance(found, Mark) else found.id
        return None

    def damage_report(self) -> str:
        names = ", ".join(sorted({self._path(first).name for first, _ in self.damaged})[:5])
        return f"{len(self.damaged)} damaged in {self.folder.name} ({names}): passed over, and left as found."

    def checkpoint(self) -> None:
        """Save the index, so that the next opening need not read what has been written so far."""
        if self.writable and self._unindexed and self._firsts:
            with suppress(OSError):
                first = self._firsts[-1]
                place = {"file": first, "offset": self._size, "check": self._check(first, self._size)}
                data = json.dumps({"format": 1, **place, "index": self.index.to_json()}).encode()
                disk.replace_file(self.folder / "index.json", data, durable=False)
                self._unindexed = 0

    def _write(self, record: Entry | Mark, data: bytes, durable: bool) -> None:
        disk.append(self._path(self._firsts[-1]), data, self._size_on_disk(), durable)
        self._size += len(data)
        self.index.add(record)
        self._unindexed += 1
        if self._unindexed >= _CHECKPOINT_EVERY:
            self.checkpoint()

    def _load_checkpoint(self) -> tuple[Index, int, int]:
        with suppress(OSError, ValueError, KeyError, TypeError, AttributeError):
            saved = json.loads((self.folder / "index.json").read_bytes())
            if saved["format"] == 1 and saved["check"] == self._check(saved["file"], saved["offset"]):
                return Index.from_json(saved["index"]), saved["file"], saved["offset"]
        return Index(), 0, 0

    def _catch_up(self, first: int, offset: int) -> None:
        data = self._path(first).read_bytes()
        records = split_records(data[offset:])
        self._size = len(data)
        for place, record in enumerate(records):
            self._unindexed += 1
            if read := read_record(record):
                self.index.add(read)
            elif first == self._firsts[-1] and place == len(records) - 1 and _is_torn(record):
                self._set_aside(first, record)
            else:
                self.damaged.add((first, place))
                # Nobody knows how many entries the damage swallowed, and their numbers must not be given again.
                self.index.last = max(self.index.last, first - 1, id_of(record) or 0) + len(record) // 100
        if self.writable and first == self._firsts[-1] and records and (tail := _after_end(records[-1])):
            self._set_aside(first, tail)
        if self.writable and first == self._firsts[-1] and data[: self._size][-1:] not in (b"", b"\n"):
            disk.append(self._path(first), b"\n\n", self._size, durable=False)
            self._size += 2

    def _set_aside(self, first: int, torn: bytes) -> None:
        """Move the end of a write that never finished to a file of its own. A reader may just be early."""
        if self.writable:
            aside = self.folder / f"torn-{self.index.last + 1}-{zlib.crc32(torn):08x}.txt"
            disk.replace_file(aside, torn)
            self._size -= len(torn)
            os.truncate(self._path(first), self._size)
            if not is_mark(torn):
                self.notices.append(
                    f"The last entry was cut short while being written. It is set aside in {aside}."
                )

    def _check(self, first: int, offset: int) -> int:
        with self._path(first).open("rb") as file:
            file.seek(max(0, offset - 256))
            return zlib.crc32(file.read(min(offset, 256)))

    def _size_on_disk(self) -> int:
        path = self._path(self._firsts[-1])
        return path.stat().st_size if path.exists() else 0

    def _file_of(self, id: int) -> int:
        return self._firsts[max(0, bisect_right(self._firsts, id) - 1)] if self._firsts else 0

    def _path(self, first: int) -> Path:
        return self.folder / f"{first:08}.toml"

    def _read(self, first: int) -> bytes:
        try:
            return self._path(first).read_bytes()
        except OSError:
            self.damaged.add((first, 0))
            return b""


def _is_torn(record: bytes) -> bool:
    """A torn record is the start of one. Anything else is damage, and stays where it is."""
    text = record.rstrip(b"\0")
    begins = any(
        text.startswith(start) or start.startswith(text) for start in (b"[[entry]]\n", b"[[saved]]\n")
    )
    return begins and not re.search(rb"\nend = \d+\r?\n", text)


def _after_end(record: bytes) -> bytes:
    """Return what follows a whole record, when a write was torn before its own heading was complete."""
    match = re.search(rb"\nend = \d+\r?\n\s*(\S.*)", record, re.DOTALL)
    return match[1] if match and _is_torn(match[1]) else b""


def _searchable(needle: str) -> bytes:
    """Quotes and backslashes are escaped in a record, so only the longest run without them is sought."""
    return max(re.split(r'["\\]', needle), key=len).encode(errors="replace").lower()


def _holds(data: bytes, needles: Sequence[bytes]) -> bool:
    lowered = data.lower() if needles else b""
    return all(needle in lowered for needle in needles)
