"""Keeps the campaign file and its history in step, through crashes, full disks and other people's edits.

A command is done once its entry is synced. The campaign file follows, and then a mark in the history says
so. A change is an absolute value, or an edit that is made only in the text that it was made to. So making those
after the last mark again is always safe. A merge is worked out from the other entries, and never made again.
"""

import time
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import NamedTuple

from engine.base.errors import Refusal, cause
from engine.model.campaign import Campaign
from engine.model.changes import diff
from engine.model.entries import Entry
from engine.storage import disk
from engine.storage.backups import Copies
from engine.storage.campaign.campaign_file import CampaignFile, Reader
from engine.storage.campaign.document import Document, Unpatchable
from engine.storage.creation import copy_campaign, make_history_folder
from engine.storage.history.history import History
from engine.storage.history.runs import NAME
from engine.storage.history.timeline import Extent
from engine.storage.lock import InUse, Lock
from engine.storage.recovery import Baseline, HandEdit, Merge, Recovery
from engine.storage.saved_files import own_keys_of
from engine.storage.stray_files import history_folder

# While another copy is in play, a changed file is more likely its save than a hand edit, and its entries get time.
_IN_PLAY_SECONDS = 600
_PATIENCE_SECONDS = 10


class _Rewrite(NamedTuple):
    """Text that a person wrote in a copy of the file, waiting to take the place of the bytes `over`."""

    document: Document
    over: bytes | None


class Store:
    """An open campaign's file and history.

    `campaign` is the present state. While the file does not hold it and should, `trouble` says why.
    While a `merge` is yet to be logged, the state is our own side's, and nothing else is logged or saved.
    """

    campaign: Campaign
    merge: Merge | None
    _edit: HandEdit | None
    _held: Extent  # The entries whose changes the file holds.
    _is_due: bool  # Whether we owe the file a save, or the history a mark.
    _awaits_file: bool  # Whether `campaign` is ahead of the file by entries that were read from the history.

    def __init__(
        self,
        path: Path,
        read: Reader,
        writable: bool,
        take_over: bool,
        watched: bool,
        stand_in: bytes | None = None,
    ) -> None:
        self.path, self.folder, self.writable = path, history_folder(path), writable
        self.file = CampaignFile(path, read, stand_in)
        self._copies = Copies(self.folder)
        self._failure: str | None = None
        self._folder_fault: str | None = None
        self._rewrite: _Rewrite | None = None
        # The blocks of characters who have come back, until the file has them.
        self._returning_blocks: dict[str, str] = {}
        self._last_arrival: float | None = None
        self._waiting_since: float | None = None
        self._has_arrivals = self._is_due = False
        with ExitStack() as held:
            try:
                if writable:
                    make_history_folder(path)
                    self._lock = Lock(self.folder, path.name, take_over)
                    held.callback(self._lock.release)
                self.history = History(self.folder, writable, watched)
                held.callback(self.history.close)
            except OSError as error:
                raise Refusal(
                    f"{self.folder} cannot be used: {cause(error)}. Play needs a folder that can be written."
                ) from None
            # The lock's last holder may have saved meanwhile.
            self.file.document = self.file.changed() or self.file.document
            self.file.tell_own_keys_by(lambda found: own_keys_of(found, self.history, self._copies))
            found = self.file.document
            self._recover(found, None)
            if writable:
                self._copies.remember(found.data, found.digest)
            self._resources = held.pop_all()

    @property
    def document(self) -> Document:
        """Return the text that the next save will edit."""
        return self._rewrite.document if self._rewrite else self.file.document

    @property
    def trouble(self) -> str | None:
        """Return why the campaign cannot be saved just now, if it cannot."""
        return self._folder_fault or self.file.fault or self._failure

    @property
    def is_behind(self) -> bool:
        """Say whether a save is due. False if the unsaved entries came from another machine."""
        return bool(self._rewrite) or self._is_due or self.document.lacks_own_keys

    def block(self, id: str) -> str | None:
        """Return a character's part of the file, comments included."""
        return self._returning_blocks.get(id) or self.document.layout.blocks.get(id)

    def check_writable(self) -> None:
        if not self.writable:
            raise Refusal("This campaign was opened only for reading.")

    def commit(self, entry: Entry, campaign: Campaign, edited: Document | None = None) -> None:
        """Make an entry permanent, or refuse. A hand edit to the file itself comes with that file."""
        self.check_writable()
        if self._folder_fault:
            raise Refusal(f"Not done, because it could not be saved. {self._folder_fault}")
        if self.merge and not entry.is_merge:
            raise Refusal(f"Not done, because another copy's play must be merged first. {self.trouble}")
        blocks = self._returning_blocks_after([entry])
        ready = None
        if edited:
            self._copies.remember(edited.data, edited.digest)
        elif entry.is_merge:
            with suppress(Unpatchable, Refusal):  # It is logged even if the file is too small to hold it.
                ready = self.document.holding(campaign, blocks)
        elif entry.changes:
            try:
                ready = self.document.holding(campaign, blocks)
            except Unpatchable:
                Document.check_storable(self.path, campaign, self.document.schema)
        try:
            self.history.append(entry, ready.digest if ready else "")
        except OSError as error:
            self._failure = f"{self.folder.name} cannot be written: {cause(error)}."
            raise Refusal(
                f"Not done, because it could not be saved. {self._failure} Mend that, and try again."
            ) from None
        self.campaign, self._returning_blocks, self._failure = campaign, blocks, None
        if self.merge and not self.history.timeline.has_gaps:
            self.history.gap.forget()
        self.merge = None
        self._is_due |= bool(entry.changes) or entry.is_merge
        if edited:
            self.adopt(edited)
        self.save(ready)

    def look(self, watching: bool = False) -> HandEdit | None:
        """Take in entries that have arrived, and return any hand edit that has not been adopted yet.

        An invalid file becomes `trouble`. When only `watching`, wait for another machine's entries before
        treating a changed file as a hand edit.
        """
        if not self._has_folder():
            return None
        found = self.file.changed()
        if self.history.look(at_once=found is not None):
            self._has_arrivals = True
            self._last_arrival = time.monotonic()
        is_waiting = False
        if not found:
            self._waiting_since = None
        elif watching and self._should_wait(found):
            is_waiting = True
            found = None

        if is_waiting and len(self.history.counted.heads) > 1:
            return None  # A merge would be saved over the file that is being waited for.
        if self._has_arrivals or (found and (self._awaits_file or not self.history.timeline.is_straight)):
            self._take_in_arrivals(found, is_waiting)
        elif found:
            edit = self._edit or HandEdit(self.file.document.campaign, found)
            self._edit = edit._replace(document=found)
        elif self._edit and self._edit.document is not self.file.document:
            self._edit = None  # It was taken back before it could be logged.
        return self._edit

    def stop_waiting(self) -> None:
        """Count the entries that wait for earlier ones, which are taken to be lost."""
        if self.history.waiting:
            self.history.gap.remember(self.history.counted.everything)
            self.history.hold_back(frozenset())
            self._recover(self.file.document, Baseline(self.file.document, self._held), holds_back=False)
            self._is_due = True

    def rescue(self, data: bytes) -> str:
        """Keep a person's text that saving is about to change, and say where. Refuse if it cannot be kept."""
        try:
            return self._copies.rescue(data)
        except Refusal as refusal:
            self._failure = str(refusal)
            raise

    def adopt(self, edited: Document) -> None:
        """Take the file, as edited by hand, as the one to save into."""
        if self.writable and edited is not self.document:
            self._copies.back_up(self.document.data, urgent=True)
        self.file.document = edited
        self._edit = self._rewrite = None
        self._held = self.history.counted.saved
        self._is_due = True
        self._awaits_file = False

    def rewrite(self, edited: Document) -> None:
        """Take an edited copy as the text to save into. It replaces the file even if that is invalid."""
        self._copies.back_up(self.document.data, urgent=True)
        if self.file.fault:
            self._rewrite = _Rewrite(edited, over=self.file.rejected)
        else:
            self._rewrite = _Rewrite(edited, over=self.file.document.data)
        self.save()

    def save(self, ready: Document | None = None, force: bool = False) -> None:
        """Bring the file up to date if it can be.

        With `force`, even if it or the history's folder is missing, or it must lose its layout.
        """
        if force and self._folder_fault:
            self._mend_folder()
        missing = force and self.file.is_missing
        is_unusable = self.file.fault and not missing and not self._rewrite
        is_unsettled = self._edit or self.merge or (self._has_arrivals and not self.file.fault)
        if not self.writable or is_unsettled or self._folder_fault or is_unusable:
            return
        self._failure = None
        if not (missing or self.is_behind or (force and self._awaits_file)):
            return
        if missing:
            over = None
        elif self._rewrite:
            over = self._rewrite.over
        else:
            over = self.file.document.data
        try:
            self._save(ready or self._edited_to_save(force), over)
        except Unpatchable as error:
            self._failure = (
                f"{self.path.name} cannot be edited in place ({error}). To write it afresh, type: save"
            )
        except OSError as error:
            self._failure = f"{self.path.name} cannot be saved: {cause(error)}."
        except Refusal as refusal:
            self._failure = f"{self.path.name} cannot be saved. {refusal}"

    def up_to_date(self) -> Document:
        """Return the file as it would be saved now, written afresh if there is no other way."""
        try:
            return self.document.holding(self.campaign, self._returning_blocks)
        except Unpatchable:
            if self.writable:
                self.rescue(self.document.data)  # Its comments are lost.
        return Document.plain(self.path, self.campaign, self.document.schema)

    def copy_to(self, target: Path) -> Path:
        """Copy the campaign, its history, rulesets and library to a new place. Return the new file's path."""
        return copy_campaign(self.path, self.up_to_date().data, target)

    def close(self) -> None:
        self.writable = False
        self._resources.close()

    def _recover(self, found: Document, known: Baseline | None, holds_back: bool = True) -> None:
        """Work out the present state from the history and the file that was `found` on disk."""
        recovered = Recovery(found, self.history, self._copies, known, holds_back).result()
        self._edit, self.merge = recovered.edit, recovered.merge
        self.campaign = self.merge.before if self.merge else recovered.campaign
        self.file.document, self._held = recovered.baseline
        self._returning_blocks = self._returning_blocks_after(recovered.behind)
        # While we are open, what is unsaved and not our own is another copy's, and that copy will save it.
        self._is_due |= recovered.is_overtaken or (recovered.has_unsaved and not known)
        self._awaits_file = bool(recovered.behind)
        if recovered.is_overtaken and not self.merge:
            self.history.notices.append(
                f"{self.path.name} had only one copy's play. The other's is taken from the history, as merged before."
            )
        elif not (known or self._is_due or self._edit or self.merge) and diff(found.campaign, self.campaign):
            self.history.notices.append(
                f"{self.path.name} lacks what was last played on another copy. That is taken from the history."
            )
        if known and self.writable and self.file.document is not known.document:
            self._copies.remember(found.data, found.digest)
            self._copies.forget_all_but(found.digest)

    def _take_in_arrivals(self, found: Document | None, is_waiting: bool) -> None:
        """Recover after entries have arrived.

        A hand edit is held back while the file on disk is invalid or awaited, since that may well remove the
        difference.
        """
        self._recover(found or self.file.document, Baseline(self.file.document, self._held))
        self._has_arrivals = False
        if self._edit and (is_waiting or self.file.fault):
            self._edit, self._has_arrivals = None, True

    def _should_wait(self, found: Document) -> bool:
        """Say whether a changed file may be another machine's save, whose entries are still on their way."""
        now = time.monotonic()
        if self._last_arrival is None or now - self._last_arrival > _IN_PLAY_SECONDS:
            return False
        self._waiting_since = self._waiting_since or now
        if now - self._waiting_since >= _PATIENCE_SECONDS:
            return False
        return not self.history.saved_as(found.digest)

    def _edited_to_save(self, force: bool) -> Document:
        if force:
            return self.up_to_date()
        return self.document.holding(self.campaign, self._returning_blocks)

    def _save(self, new: Document, over: bytes | None) -> None:
        """Replace the file if it still holds the bytes `over`, and then mark the history."""
        if new.data != over:
            self._copies.back_up(self.file.document.data)
            if not self.file.write(new, over):
                self._failure = f"{self.path.name} is being edited."
                return
        else:
            self.file.document = new
            disk.sync(self.path)  # An editor may not have, and the mark must not reach the disk first.
        self._rewrite, self._returning_blocks = None, {}
        self._copies.remember(new.data, new.digest)
        self.history.mark(new.digest)
        self._held = self.history.counted.everything
        self._is_due = self._awaits_file = False
        self._copies.forget_all_but(new.digest)

    def _returning_blocks_after(self, entries: Iterable[Entry]) -> dict[str, str]:
        """Return the old block of each character who has come back, once these entries are counted."""
        blocks = dict(self._returning_blocks)
        for entry in entries:
            for change in entry.changes:
                if not change.is_character:
                    continue
                if change.after and change.source:
                    blocks[change.path[1]] = change.source
                else:
                    blocks.pop(change.path[1], None)
        return blocks

    def _has_folder(self) -> bool:
        """Say whether the history's folder is still there and ours, and note the fault if not."""
        self._folder_fault = None
        try:
            if self.writable:
                self._lock.renew()
        except InUse as refusal:
            self._folder_fault = str(refusal)
        except OSError:
            if not self.folder.is_dir():
                self._folder_fault = (
                    f"{self.folder.name} is gone. Put it back, or to write it again, type: save"
                )
        return not self._folder_fault

    def _mend_folder(self) -> None:
        """Write the history's folder again if it has gone, from the one that is still locked."""
        try:
            if not self.folder.exists():
                make_history_folder(self.path)
                self._lock.copy_folder(NAME.fullmatch)
        except OSError as error:
            self._folder_fault = f"{self.folder.name} cannot be written again: {cause(error)}."
            return
        if self._has_folder():
            self.history.look(at_once=True)
            self._is_due = True
