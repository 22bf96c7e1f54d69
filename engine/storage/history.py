"""The history: bounded files that are only appended to, and read only as far as is needed."""

import json
import os
import re
import stat
import zlib
from bisect import bisect_right
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from itertools import chain, pairwise
from pathlib import Path

from engine.base.errors import Refusal
from engine.base.text import count
from engine.model.entries import Entry
from engine.storage import disk, history_format
from engine.storage.history_format import Mark, id_of, is_mark, read_record, split_records
from engine.storage.index import Index
from engine.storage.shapes import MALFORMED, builder

FILE_BYTES = 256_000
_CHECKPOINT_EVERY = 50
_SHORTEST_ENTRY = 100
_NAME = re.compile(r"([0-9]{8}|[1-9][0-9]{8,16})\.toml")


class History:
    """Opening reads only what follows the index's checkpoint. Unless `writable`, nothing is ever written.

    A file is known by the number of its first entry, and `damaged` holds pairs of a file and a place in it.
    """

    def __init__(self, folder: Path, writable: bool) -> None:
        self.folder = folder
        self.writable = writable
        self.notices: list[str] = []
        self.damaged: set[tuple[int, int]] = set()
        names = (_NAME.fullmatch(path.name) for path in folder.glob("*.toml"))
        self._firsts = sorted(int(name[1]) for name in names if name)
        self._size = 0  # Of the last file, as we left it.
        self._synced: int | None = None  # The file whose name is known to be on disk.
        self._unindexed = 0
        self.index, first, offset = self._load_checkpoint()
        for later in self._firsts[max(0, bisect_right(self._firsts, first) - 1) :]:
            self._catch_up(later, offset if later == first else 0)
        if self.damaged:
            self.notices.append(self.damage_report())
        if writable and self._last_is_damaged:
            self._begin_file()

    @property
    def _last_is_damaged(self) -> bool:
        return any(first == self._firsts[-1] for first, _ in self.damaged)

    def append(self, entry: Entry) -> None:
        """Return once the entry is on disk. After an OSError, it is not."""
        try:
            data = history_format.write_entry(entry)
        except MALFORMED:
            data = b""
        if not read_record(data):
            raise Refusal("Not done, because its result has a value that the history cannot hold.")
        self._write(entry, data)

    def mark(self, digest: str) -> None:
        """Note that the campaign file is up to date. If this is lost, the same changes are made again."""
        mark = Mark(self.index.last, digest)
        self._write(mark, history_format.write_mark(mark))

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
            places = list(enumerate(split_records(data)))
            # A write that failed may have left an entry whose number the next file then took.
            limit = following.get(first, ids.stop)
            for place, record in reversed(places) if backwards else places:
                if (id := id_of(record)) is None:
                    if not is_mark(record) and not self._is_under_way(first, record):
                        self.damaged.add((first, place))
                elif id in ids and id < limit and id not in skip and (id in also or _holds(record, wanted)):
                    if isinstance(entry := read_record(record), Entry):
                        yield entry
                    else:
                        self.damaged.add((first, place))

        earliest = self._file_of(ids.start)
        firsts = [it for it in self._firsts if ids and earliest <= it <= ids[-1]]
        following = dict(pairwise(firsts))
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
        damaged = count(len(self.damaged), "damaged record")
        return f"{damaged} in {self.folder.name} ({names}): passed over, and left as found."

    def checkpoint(self) -> None:
        """Save the index, so that the next opening need not read what has been written so far."""
        if self.writable and self._unindexed and self._firsts:
            with suppress(OSError):
                first, summary = self._firsts[-1], self.index.to_json()
                place = {
                    "file": first,
                    "offset": self._size,
                    "check": self._check(first, self._size, summary),
                }
                data = json.dumps({"format": history_format.FORMAT, **place, "index": summary}).encode()
                disk.replace_file(self.folder / "index.json", data, durable=False)
                self._unindexed = 0

    def _write(self, record: Entry | Mark, data: bytes) -> None:
        is_entry = isinstance(record, Entry)
        # A file that is not as we left it, as after a failed write, is not written to again.
        if not self._firsts or self._size != self._size_on_disk() or (is_entry and self._size >= FILE_BYTES):
            self._begin_file()
        first = self._firsts[-1]
        data = data if self._size else history_format.HEADER + data
        # A mark is synced by the entry after it, unless that will go to another file.
        durable = is_entry or self._size + len(data) >= FILE_BYTES
        disk.append(self._path(first), data, durable=durable, new=is_entry and self._synced != first)
        self._synced = first if is_entry else self._synced
        self.index.add(record)
        self._size += len(data)
        self._unindexed += 1
        if self._unindexed >= _CHECKPOINT_EVERY:
            self.checkpoint()

    def _begin_file(self) -> None:
        if self._firsts[-1:] != [self.index.last + 1]:
            self._firsts.append(self.index.last + 1)
        self._size = self._size_on_disk()

    def _load_checkpoint(self) -> tuple[Index, int, int]:
        with suppress(OSError, *MALFORMED):
            saved = json.loads(_contents(self.folder / "index.json"))
            first, offset = saved["file"], saved["offset"]
            if saved["format"] == history_format.FORMAT and saved["check"] == self._check(
                first, offset, saved["index"]
            ):
                return builder(Index)(saved["index"]), first, offset
        return Index(), 0, 0

    def _check(self, first: int, offset: int, summary: object) -> int:
        """Tie an index to its own contents, and to the history that it was made from."""
        with self._path(first).open("rb") as file:
            file.seek(max(0, offset - 1024))
            return zlib.crc32(file.read(min(offset, 1024)) + json.dumps(summary).encode())

    def _catch_up(self, first: int, offset: int) -> None:
        """Add a file's records to the index, from `offset` on."""
        data = self._read(first)
        if (format := history_format.format_of(data)) > history_format.FORMAT:
            raise Refusal(
                f"{self._path(first)} is in format {format}, and this Tableside reads up to format "
                f"{history_format.FORMAT}. Upgrade Tableside; the campaign has not been touched."
            )
        self.index.last = max(self.index.last, first - 1)
        pieces = split_records(data[offset:])
        self._unindexed += len(pieces)
        # Nobody knows how many entries damage at the end has swallowed, and no number may be given twice.
        swallowed = FILE_BYTES // _SHORTEST_ENTRY if (first, 0) in self.damaged else 0
        torn = b""
        for place, piece in enumerate(pieces):
            if record := read_record(piece):
                self.index.add(record)
                swallowed = 0 if isinstance(record, Entry) else swallowed
            elif place == len(pieces) - 1 and self._is_under_way(first, piece):
                torn = piece
            else:
                self.damaged.add((first, place))
                swallowed += 1 + len(piece) // _SHORTEST_ENTRY
        if first == self._firsts[-1]:
            self.index.last += swallowed
            self._size = len(data)
            if self.writable:
                self._finish_file(data.removesuffix(torn), torn)

    def _is_under_way(self, first: int, piece: bytes) -> bool:
        """Say whether this could be a write that has not finished, or never did."""
        return first == self._firsts[-1] and history_format.is_torn(piece)

    def _finish_file(self, whole: bytes, torn: bytes) -> None:
        """Make the last file fit to append to, moving the start of an unfinished write to a file of its own."""
        path = self._path(self._firsts[-1])
        if torn:
            aside = self.folder / f"torn-{self.index.last + 1}-{zlib.crc32(torn):08x}.txt"
            disk.replace_file(aside, torn)
            os.truncate(path, len(whole))
            if not torn.startswith((b"[[s", b"f")):  # A mark or a file's header is no loss.
                self.notices.append(
                    f"The last entry was cut short while being written. It is set aside in {aside}."
                )
        if whole and not whole.endswith(b"\n") and not self._last_is_damaged:
            disk.append(path, b"\n\n", durable=False)
        self._size = self._size_on_disk()

    def _size_on_disk(self) -> int:
        path = self._path(self._firsts[-1])
        return path.stat().st_size if path.exists() else 0

    def _file_of(self, id: int) -> int:
        return self._firsts[max(0, bisect_right(self._firsts, id) - 1)] if self._firsts else 0

    def _path(self, first: int) -> Path:
        return self.folder / f"{first:08}.toml"

    def _read(self, first: int) -> bytes:
        try:
            return _contents(self._path(first))
        except OSError as error:
            # The last file is named a little before it is first written.
            if not isinstance(error, FileNotFoundError) or first != self._firsts[-1]:
                self.damaged.add((first, 0))
            return b""


def _contents(path: Path) -> bytes:
    if not stat.S_ISREG(path.stat().st_mode):
        raise OSError(f"{path} is not a file")  # Reading a pipe would never end.
    return path.read_bytes()


def _searchable(needle: str) -> bytes:
    """Quotes and backslashes are escaped in a record, so only the longest run without them is sought."""
    return max(re.split(r'["\\]', needle), key=len).encode(errors="replace").lower()


def _holds(data: bytes, needles: Sequence[bytes]) -> bool:
    lowered = data.lower() if needles else b""
    return all(needle in lowered for needle in needles)
