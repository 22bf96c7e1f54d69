"""Keeps the campaign file and its history in step, through crashes, full disks and other people's edits.

A command is done once its entry is synced. The campaign file follows, and then a mark in the history says
so. Changes are absolute values, so making those after the last mark again is always safe.
"""

import shutil
import stat
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import NamedTuple

from engine.base.errors import Refusal, cause
from engine.base.text import clean
from engine.model.campaign import Campaign
from engine.model.entries import Entry
from engine.storage import disk
from engine.storage.campaign_file import CampaignFile
from engine.storage.copies import Copies
from engine.storage.document import Document, Unpatchable
from engine.storage.history import History
from engine.storage.lock import Lock
from engine.storage.records import Schema
from engine.storage.recovery import HandEdit, recover, unsaved_entries

# What belongs to one machine, and can be lost without losing any play.
_LOCAL = ("lock", "holder.json", "index.json", "saved-*.toml", "backups", ".*.saving")


def history_folder(path: Path) -> Path:
    return path.with_suffix(".history") if path.suffix == ".toml" else path.parent / f"{path.name}.history"


def create_campaign(path: Path, rules: str, name: str = "") -> None:
    check_unused(path)
    name = clean(name or path.stem.replace("-", " ").replace("_", " ").title()).strip()
    disk.create_file(path, Document.plain(path, Campaign(rules, name), Schema([rules])).data)


def check_unused(path: Path) -> None:
    """A new campaign must not overwrite a file, nor inherit the history of one that was deleted."""
    try:
        disk.check_new(path)
        disk.check_new(history_folder(path))
    except (OSError, ValueError) as error:
        raise Refusal(f"{path} cannot be written: {cause(error)}.") from None


class _Rewrite(NamedTuple):
    """Text that a person wrote in a copy of the file, waiting to take the place of the bytes `over`."""

    document: Document
    over: bytes | None


class Store:
    """`campaign` is the present state. While the file does not hold it, `trouble` says why."""

    def __init__(
        self, path: Path, read: Callable[[bytes], Document], writable: bool, take_over: bool
    ) -> None:
        self.path, self.folder, self.writable = path, history_folder(path), writable
        self.file = CampaignFile(path, read)
        self._copies = Copies(self.folder)
        self._failure: str | None = None
        self._rewrite: _Rewrite | None = None
        # The blocks of characters who have come back, until the file has them.
        self._sources: dict[str, str] = {}
        with ExitStack() as held:
            try:
                if writable:
                    self._make_folder()
                    held.callback(Lock(self.folder, path.name, take_over).release)
                self.history = History(self.folder, writable)
            except OSError as error:
                raise Refusal(
                    f"{self.folder} cannot be used: {cause(error)}. Play needs a folder that can be written."
                ) from None
            found = self.file.changed() or self.file.document  # Its last holder may have saved meanwhile.
            unsaved = unsaved_entries(self.history)
            self.campaign, self.file.document, self._edit = recover(
                found, unsaved, self.history, self._copies
            )
            for entry in unsaved:
                self._sources = self._sources_after(entry)
            if writable:
                self._copies.remember(found.data)
            self._held = held.pop_all()

    @property
    def document(self) -> Document:
        """Return the text that the next save will edit."""
        return self._rewrite.document if self._rewrite else self.file.document

    @property
    def trouble(self) -> str | None:
        return self.file.fault or self._failure

    @property
    def is_behind(self) -> bool:
        index = self.history.index
        return bool(self._rewrite or index.unsaved) or index.digest != self.document.digest

    def block(self, id: str) -> str | None:
        """Return a character's part of the file, comments included."""
        return self._sources.get(id) or self.document.layout.blocks.get(id)

    def commit(self, entry: Entry, campaign: Campaign, edited: Document | None = None) -> None:
        """Make an entry permanent, or refuse. A hand edit to the file itself comes with that file."""
        if not self.writable:
            raise Refusal("This campaign was opened only for reading.")
        sources, ready = self._sources_after(entry), None
        if edited:
            self._copies.remember(edited.data)
        elif entry.changes:
            try:
                ready = self.document.holding(campaign, sources)
            except Unpatchable:
                Document.check_storable(self.path, campaign, self.document.schema)
        try:
            self.history.append(entry)
        except OSError as error:
            self._failure = f"{self.folder.name} cannot be written: {cause(error)}."
            raise Refusal(
                f"Not done, because it could not be saved. {self._failure} Mend that, and try again."
            ) from None
        self.campaign, self._sources, self._failure = campaign, sources, None
        if edited:
            self.adopt(edited)
        self.save(ready)

    def hand_edit(self) -> HandEdit | None:
        """Return the file if someone else has changed it, until it is adopted. An invalid one is `trouble`."""
        if not self._edit and (found := self.file.changed()):
            self._edit = HandEdit(self.file.document.campaign, found)
        return self._edit

    def back_up(self, document: Document) -> None:
        self._copies.back_up(document.data, urgent=True)

    def adopt(self, edited: Document) -> None:
        """Take the file, as edited by hand, as the one to save into."""
        if self.writable:
            self.back_up(self.document)
        self.file.document, self._edit, self._rewrite = edited, None, None

    def rewrite(self, edited: Document) -> None:
        """Take an edited copy as the text to save into. It replaces the file even if that is invalid."""
        self.back_up(self.document)
        self._rewrite = _Rewrite(edited, self.file.rejected if self.file.fault else self.file.document.data)
        self.save()

    def save(self, ready: Document | None = None, force: bool = False) -> None:
        """Bring the file up to date if it can be. With `force`, even if it is missing or must lose its layout."""
        missing = force and self.file.is_missing
        if not self.writable or self._edit or (self.file.fault and not missing and not self._rewrite):
            return
        self._failure = None
        if not missing and not self.is_behind:
            return
        over = None if missing else self._rewrite.over if self._rewrite else self.file.document.data
        try:
            self._save(ready or self.up_to_date(force), over)
        except Unpatchable as error:
            self._failure = (
                f"{self.path.name} cannot be edited in place ({error}). To write it afresh, type: save"
            )
        except OSError as error:
            self._failure = f"{self.path.name} cannot be saved: {cause(error)}."
        except Refusal as refusal:
            self._failure = f"{self.path.name} cannot be saved. {refusal}"

    def up_to_date(self, force: bool) -> Document:
        """Return the file as it would be saved now. With `force`, written afresh if there is no other way."""
        try:
            return self.document.holding(self.campaign, self._sources)
        except Unpatchable:
            if not force:
                raise
        self.back_up(self.document)
        return Document.plain(self.path, self.campaign, self.document.schema)

    def copy_to(self, target: Path) -> Path:
        if target.name and not target.suffix:
            target = target.with_name(f"{target.name}.toml")
        check_unused(target)
        data, folder = self.up_to_date(force=True).data, history_folder(target)
        rulesets = self.path.parent / "rulesets"
        try:
            shutil.copytree(
                self.folder, folder, ignore=shutil.ignore_patterns("lock", "holder.json", "backups")
            )
            if rulesets.is_dir() and not (target.parent / rulesets.name).exists():
                shutil.copytree(rulesets, target.parent / rulesets.name)
            disk.replace_file(target, data, mode=stat.S_IMODE(self.folder.stat().st_mode) & 0o666)
        except OSError as error:
            shutil.rmtree(folder, ignore_errors=True)
            raise Refusal(f"{target} cannot be written: {cause(error)}.") from None
        return target

    def close(self) -> None:
        self.history.checkpoint()
        self.writable = self.history.writable = False
        self._held.close()

    def _save(self, new: Document, over: bytes | None) -> None:
        if new.data != over:
            self._copies.back_up(self.file.document.data)
            if not self.file.write(new, over):
                self._failure = f"{self.path.name} is being edited."
                return
        else:
            self.file.document = new
            disk.sync(self.path)  # An editor may not have, and the mark must not reach the disk first.
        self._rewrite, self._sources = None, {}
        self._copies.remember(new.data)
        self.history.mark(new.digest)
        self._copies.forget_all_but(new.digest)

    def _sources_after(self, entry: Entry) -> dict[str, str]:
        moves = {it.path[1]: it.after and it.source for it in entry.changes if it.is_character}
        return {id: source for id, source in (self._sources | moves).items() if source}

    def _make_folder(self) -> None:
        """The history has the campaign's secrets, so it is open to just those who can read the campaign."""
        if not self.folder.exists():
            mode = stat.S_IMODE(self.path.stat().st_mode) & 0o666
            self.folder.mkdir(mode | (mode & 0o444) >> 2 | 0o700, exist_ok=True)
        if not (ignore := self.folder / ".gitignore").exists():
            with suppress(OSError):
                disk.replace_file(ignore, "".join(f"{name}\n" for name in _LOCAL).encode(), durable=False)
