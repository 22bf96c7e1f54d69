"""Keeps the campaign file and its history in step, through crashes, full disks and other people's edits.

A command is done once its entry is synced. The campaign file follows, and then a mark in the history says
so. Changes are absolute values, so making those after the last mark again is always safe.
"""

import os
import shutil
import stat
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from engine.campaign.changes import apply, diff
from engine.campaign.entries import Entry
from engine.campaign.model import Campaign
from engine.errors import Refusal, cause
from engine.storage import disk
from engine.storage.backups import back_up
from engine.storage.decoding import read_bytes
from engine.storage.document import Document, Unpatchable
from engine.storage.history import History
from engine.storage.lock import Lock
from engine.text import clean

_NOT_FOR_GIT = b"lock\nholder.json\nindex.json\nbackups/\n"


class HandEdit(NamedTuple):
    """The file as someone left it, and as it was before, if that is known."""

    before: Campaign | None
    document: Document


def history_folder(path: Path) -> Path:
    return path.with_suffix(".history") if path.suffix == ".toml" else path.with_name(f"{path.name}.history")


def create_campaign(path: Path, rules: str, name: str = "") -> None:
    check_unused(path)
    name = clean(name or path.stem.replace("-", " ").replace("_", " ").title()).strip()
    disk.create_file(path, Document.plain(path, Campaign(rules, name), [rules]).data)


def check_unused(path: Path) -> None:
    """A new campaign must not overwrite a file, nor inherit the history of one that was deleted."""
    try:
        disk.check_new(path)
        disk.check_new(history_folder(path))
    except (OSError, ValueError) as error:
        raise Refusal(f"{path} cannot be written: {cause(error)}.") from None


class Store:
    """`campaign` is the present state. While the file does not hold it, `trouble` says why."""

    def __init__(
        self, path: Path, read: Callable[[bytes], Document], writable: bool, take_over: bool
    ) -> None:
        self.path, self.folder, self.writable = path, history_folder(path), writable
        self._read = read
        self._lock: Lock | None = None
        self._invalid: str | None = None
        self._unsaved: str | None = None
        self._rejected: bytes | None = None
        self._sources: dict[str, str] = {}
        self.document = read(read_bytes(path))
        try:
            if writable:
                self._make_folder()
                self._lock = Lock(self.folder, path.name, take_over)
            self.history = History(self.folder, writable)
            if (data := read_bytes(path)) != self.document.data:
                self.document = read(data)  # Its last holder saved while we waited.
            self.campaign, self._found = self._recover()
        except BaseException as error:
            if self._lock:
                self._lock.release()
            if isinstance(error, OSError):
                raise Refusal(
                    f"{self.folder} cannot be used: {cause(error)}. Play needs a folder that can be written."
                ) from None
            raise

    @property
    def trouble(self) -> str | None:
        return self._invalid or self._unsaved

    def commit(self, entry: Entry, campaign: Campaign, document: Document | None = None) -> None:
        """Make an entry permanent, or refuse. A hand edit comes with the `document` that it was found in."""
        if not self.writable:
            raise Refusal("This campaign was opened only for reading.")
        self._sources |= {it.path[1]: it.source for it in entry.changes if it.source and it.after}
        ready = None
        if entry.changes and not document:
            with suppress(Unpatchable):  # Only the limit on its size is a reason to refuse.
                ready = self.document.holding(campaign, self._sources)
        try:
            self.history.append(entry)
        except OSError as error:
            self._unsaved = f"{self.folder.name} cannot be written: {cause(error)}."
            raise Refusal(
                f"Not done, because it could not be saved. {self._unsaved} Mend that, and try again."
            ) from None
        self.campaign = campaign
        if document:
            self.adopt(document)
        self.save(ready)

    def hand_edit(self) -> HandEdit | None:
        """Return the file if someone else has changed it, until it is adopted. An invalid one is `trouble`."""
        if self._found:
            return self._found
        try:
            data = read_bytes(self.path)
            if data == self._rejected:
                return None
            self._rejected = data
            document = self.document if data == self.document.data else self._read(data)
        except Refusal as refusal:
            missing = "" if self.path.exists() else " To write it again, type: save"
            self._invalid = f"{refusal}{missing}"
            self._rejected = None if missing else self._rejected
            return None
        self._invalid = self._rejected = None
        return None if document is self.document else HandEdit(self.document.campaign, document)

    def adopt(self, document: Document) -> None:
        """Take an edited file as the one to save into."""
        if self.writable:
            back_up(self.folder / "backups", self._snapshot() or self.document.data, urgent=True)
            self._keep_snapshot(document)
        self.document, self._found = document, None

    def save(self, ready: Document | None = None, force: bool = False) -> None:
        """Bring the file up to date if it can be. With `force`, even if it is missing or must lose its layout."""
        index = self.history.index
        missing = force and not self.path.exists()
        if not self.writable or self._found or (self._invalid and not missing):
            return
        self._unsaved = None
        if not missing and not index.unsaved and index.digest == self.document.digest:
            return
        try:
            new = ready or self._holding_all(force)
            if (new is not self.document or missing) and not self._replace(new, missing):
                self._unsaved = f"{self.path.name} is being edited."
                return
            self._invalid, self._sources = None, {}
            self._keep_snapshot(new)
            self.history.mark(new.digest)
        except Unpatchable as error:
            self._unsaved = (
                f"{self.path.name} cannot be edited in place ({error}). To write it afresh, type: save"
            )
        except (OSError, Refusal) as error:
            self._unsaved = f"{self.path.name} cannot be written: {cause(error) if isinstance(error, OSError) else error}."

    def copy_to(self, target: Path) -> Path:
        target = target if target.suffix else target.with_name(f"{target.name}.toml")
        check_unused(target)
        data, folder = self._holding_all(force=True).data, history_folder(target)
        try:
            shutil.copytree(
                self.folder, folder, ignore=shutil.ignore_patterns("lock", "holder.json", "backups")
            )
            disk.replace_file(target, data, mode=stat.S_IMODE(self.folder.stat().st_mode) & 0o666)
            if (rulesets := self.path.parent / "rulesets").is_dir() and not (
                target.parent / "rulesets"
            ).exists():
                shutil.copytree(rulesets, target.parent / "rulesets")
        except OSError as error:
            shutil.rmtree(folder, ignore_errors=True)
            raise Refusal(f"{target} cannot be written: {cause(error)}.") from None
        return target

    def close(self) -> None:
        self.history.checkpoint()
        self.writable = self.history.writable = False
        if self._lock:
            self._lock.release()

    def _holding_all(self, force: bool) -> Document:
        try:
            return self.document.holding(self.campaign, self._sources)
        except Unpatchable:
            if not force:
                raise
        back_up(self.folder / "backups", self.document.data, urgent=True)
        return Document.plain(self.path, self.campaign, self.document.rulesets)

    def _replace(self, new: Document, missing: bool) -> bool:
        old = self.document.data
        if not missing and not os.access(self.path, os.W_OK):
            raise PermissionError(0, "it is read-only")
        back_up(self.folder / "backups", old)
        try:
            return disk.replace_file(
                self.path, new.data, unless=lambda: not missing and self.path.read_bytes() != old
            )
        finally:
            # The swap may have been made even if syncing it failed, and then it must not look like a hand edit.
            if self.path.exists() and self.path.read_bytes() == new.data:
                self.document = new

    def _recover(self) -> tuple[Campaign, HandEdit | None]:
        """Return the state after the last entry, and any edit that was made to the file since."""
        index, document = self.history.index, self.document
        unsaved = [entry.changes for entry in map(self.history.get, index.unsaved) if entry]
        self._sources = {
            it.path[1]: it.source for changes in unsaved for it in changes if it.source and it.after
        }
        known: Campaign | None = document.campaign
        if index.digest not in (None, document.digest):
            known = None
            with suppress(Refusal):
                last_saved = Document(self.path, self._snapshot(), document.rulesets)
                known = None if last_saved.faults.errors else last_saved.campaign
        try:
            stages: Sequence[Campaign] = list(accumulate(unsaved, apply, initial=known or document.campaign))
        except (KeyError, TypeError, IndexError, AttributeError):
            self.history.notices.append(
                "The last entries are damaged, so the campaign file is taken as it is."
            )
            stages = [document.campaign]
        if index.digest in (None, document.digest):
            return stages[-1], None
        # A save may have reached the file without its mark, so the file was edited from whichever is nearest.
        nearest = min(stages, key=lambda stage: len(diff(stage, document.campaign)))
        return stages[-1], HandEdit(nearest if known or unsaved else None, document)

    def _snapshot(self) -> bytes:
        with suppress(Refusal):
            return read_bytes(self.folder / "last-saved.toml")
        return b""

    def _keep_snapshot(self, document: Document) -> None:
        """Keep the file as we last knew it, to tell what is changed by hand while no screen is open."""
        with suppress(OSError):
            disk.replace_file(self.folder / "last-saved.toml", document.data, durable=False)

    def _make_folder(self) -> None:
        """The history has the campaign's secrets, so it is open to just those who can read the campaign."""
        if not self.folder.exists():
            mode = stat.S_IMODE(self.path.stat().st_mode) & 0o666
            self.folder.mkdir(mode | (mode & 0o444) >> 2 | 0o700, exist_ok=True)
            disk.sync_folder(self.folder.parent)
            (self.folder / ".gitignore").write_bytes(_NOT_FOR_GIT)
