"""A folder of Markdown notes, such as an Obsidian vault. It is read where it is, and never written to."""

import os
import threading
import time
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from engine.base import limits
from engine.base.errors import Refusal
from engine.base.text import clean, fold, plain
from engine.model.links import PageLink, filtered, links_in
from engine.pages.front_matter import properties_of
from engine.pages.note_index import LostIndex, Note, NoteIndex
from engine.pages.note_list import NoteList, name_of
from engine.pages.note_text import read_note
from engine.pages.pictures import ENDINGS, PictureList
from engine.pages.secret_parts import divide

_BATCH = 25
# After a look at the disk, the watcher rests this many times as long, but never so long that a change goes stale.
_REST_FACTOR = 20
_LONGEST_REST = 0.6


class Vault:
    """The notes under one folder. `problem` says why it has none, if there is a reason.

    Until somebody calls `poll`, each use looks at the disk first. From then on a thread does that, so that
    no seat waits for it.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.problem: str | None = None
        self.pictures = PictureList()
        self._index = NoteIndex(folder)
        self._indexed: dict[str, Note] | None = None
        self._notes: NoteList | None = None
        self._last_polled: NoteList | None = None
        self._public_links: dict[str, tuple[str, Sequence[PageLink]]] = {}  # By path, with the note's stamp.
        self._updating = threading.Lock()
        self._is_listed = threading.Event()
        self._watcher: threading.Thread | None = None

    def notes(self) -> NoteList:
        """Return the notes as they were last seen."""
        if self._watcher:
            self._is_listed.wait()
        else:
            self.update()
        return self._notes or NoteList({})

    def count_notes(self) -> int:
        """Count the notes without reading them, or refuse a folder that cannot be a vault."""
        stamps = self._stamps()
        if self.problem:
            raise Refusal(self.problem)
        return len(stamps)

    def poll(self) -> bool:
        """Look at the disk in a thread, unless that is under way. Say whether a note has changed since last asked."""
        if not (self._watcher and self._watcher.is_alive()):
            self._watcher = threading.Thread(target=self._watch, name="vault", daemon=True)
            self._watcher.start()
        before, self._last_polled = self._last_polled, self._notes
        return before is not self._last_polled

    def update(self) -> None:
        """Look at the disk now, and index the notes that have changed."""
        with self._updating:
            try:
                self._update()
            except LostIndex:
                self._indexed = None
                self._update()
            finally:
                self._is_listed.set()

    def holding(self, words: Collection[str], most: int) -> list[str]:
        """Return the paths of some notes that have every word. It waits if the vault is still being read."""
        if not (self._notes and self._notes.is_complete):
            self.update()
        try:
            return self._index.holding(words, most)
        except LostIndex:
            self._indexed = None
            self.update()
            return self._index.holding(words, most)

    def read(self, path: str) -> str:
        """Return a note's text as it is on disk now, tidied."""
        if not self.has_file(path):
            raise Refusal("That note is no longer in the vault.")
        return read_note(self.folder / path)

    def public_links(self, note: Note) -> Sequence[PageLink]:
        """Return the links outside a note's secret parts. It is read again only when it has changed."""
        stamp, links = self._public_links.get(note.path, (None, ()))
        if stamp != note.stamp:
            try:
                public = divide(self.read(note.path), name_of(note.path)).public
            except Refusal:
                public = ""
            links = list(links_in(filtered(public, lambda link: link)))
            self._public_links[note.path] = note.stamp, links
        return links

    def has_file(self, path: str) -> bool:
        """Say whether a path leads, through any symbolic links, to a file of the vault that is not hidden."""
        real = Path(os.path.realpath(self.folder / path))
        if not (real.is_relative_to(self.folder) and real.is_file()):
            return False
        return not any(part.startswith(".") for part in real.relative_to(self.folder).parts)

    def _watch(self) -> None:
        started = time.monotonic()
        self.update()
        time.sleep(min(_REST_FACTOR * (time.monotonic() - started), _LONGEST_REST))

    def _update(self) -> None:
        """Bring the index and the list of notes up to date with the disk."""
        stamps = self._stamps()
        if self._indexed is None:
            self._indexed = self._index.notes()
        known = self._indexed
        stale = [path for path, stamp in stamps.items() if path not in known or known[path].stamp != stamp]
        gone = known.keys() - stamps.keys()
        if gone:
            self._index.forget(gone)
        if self._notes and self._notes.is_complete and not stale and not gone:
            return
        known = {path: known.get(path) or Note(path, "") for path in stamps}
        if len(stale) > _BATCH:  # Their names will do for now.
            self._notes = NoteList(dict(known), is_complete=False)
            self._is_listed.set()
        for start in range(0, len(stale), _BATCH):
            batch = [self._summary(path, stamps[path]) for path in stale[start : start + _BATCH]]
            self._index.put(batch)
            known |= {note.path: note for note, _ in batch}
        self._indexed, self._notes = known, NoteList(known)

    def _summary(self, path: str, stamp: str) -> tuple[Note, str]:
        """Return what the index keeps of a note, and its text in the form that is searched."""
        try:
            text = self.read(path)
        except Refusal:
            text = ""  # Opening it will say why.
        names = dict.fromkeys(fold(link.name) for link in links_in(text))
        return Note(path, stamp, *properties_of(text), "\n".join(["", *names, ""])), plain(text)

    def _stamps(self) -> Mapping[str, str]:
        """Return a mark for each note that changes when its file does, and set `pictures` and `problem`."""
        if not self.folder.is_dir():
            self.problem = f"There is no folder {self.folder}, so the vault has no pages."
            return {}
        stamps: dict[str, str] = {}
        pictures = []
        for path, entry in self._walk():
            if not path.lower().endswith(".md"):
                pictures.append(path)
                continue
            if len(stamps) == limits.NOTES:
                self.problem = (
                    f"The vault is past the limit of {limits.NOTES:,} notes. Name a folder inside it."
                )
                return {}
            with suppress(OSError):
                status = entry.stat()
                stamps[path] = f"{status.st_mtime_ns} {status.st_ctime_ns} {status.st_size}"
        if pictures != self.pictures.paths:
            self.pictures = PictureList(pictures)
        self.problem = None
        return stamps

    def _walk(self) -> Iterator[tuple[str, os.DirEntry[str]]]:
        """Yield each note and picture. A linked folder is outside the vault, or is met under its own name too."""
        folders = [""]
        while folders:
            folder = folders.pop()
            with suppress(OSError), os.scandir(self.folder / folder) as entries:
                for entry in entries:
                    name = entry.name
                    if name.startswith(".") or name != clean(name):
                        continue
                    if entry.is_dir(follow_symlinks=False):
                        folders.append(f"{folder}{name}/")
                    elif self._is_note_or_picture(folder + name, entry):
                        yield folder + name, entry

    def _is_note_or_picture(self, path: str, entry: os.DirEntry[str]) -> bool:
        if not entry.name.lower().endswith((".md", *ENDINGS)):
            return False
        return entry.is_file(follow_symlinks=False) or self.has_file(path)


class Vaults:
    """The vault that a campaign names, kept from one command to the next."""

    def __init__(self, beside: Path) -> None:
        self._beside = beside
        self._last: Vault | None = None

    def at(self, written: str) -> Vault:
        folder = Path(os.path.realpath(self._beside / os.path.expanduser(written)))  # noqa: PTH111 (it never raises)
        if not (self._last and self._last.folder == folder):
            self._last = Vault(folder)
        return self._last
