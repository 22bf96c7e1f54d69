"""Logs what changed the campaign from outside play: a hand edit, a file put back, or another copy's entries."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from engine.base.errors import Refusal
from engine.base.lines import Span
from engine.base.text import clean, count
from engine.model.campaign import Campaign
from engine.model.changes import Change, diff
from engine.model.entries import HAND_EDIT, Entry
from engine.runtime import hand_edits, merge_report
from engine.runtime.draft import Draft
from engine.storage.campaign.document import Document
from engine.storage.merging.rules import MergeRules, Remark
from engine.storage.merging.three_way import with_nothing_unhidden
from engine.storage.merging.versions import merged_version
from engine.storage.recovery import HandEdit, Merge
from engine.storage.store import Store

# Saves a draft as an entry with this command and these changes. A document is the file, if it has them already.
Commit = Callable[[Draft, str, list[Change], Document | None], Entry]

_MOST_REMARKS_TOLD = 5


class Intake:
    """Takes in what the store has found. `notices` says what that did to the state, for the game master."""

    def __init__(self, store: Store, new_draft: Callable[[], Draft], commit: Commit) -> None:
        self._store, self._new_draft, self._commit = store, new_draft, commit
        self.notices: list[str] = []
        self.before_unlogged_edit: Campaign | None = None  # A store that is only read can log none.
        self._is_opening = True

    def look(self, watching: bool) -> None:
        """Take in whatever has changed on disk."""
        edit = self._store.look(watching)
        with suppress(Refusal):  # It cannot be logged yet. The store's `trouble` says why, and it waits.
            if self._store.merge:
                self._take_merge(self._store.merge)
            if edit:
                self.take_edit(edit, in_place=True)
        self._is_opening = False

    def take_edit(self, edit: HandEdit, in_place: bool) -> None:
        """Log what a person changed in the file itself (`in_place`), or in a copy of it."""
        store, document, present = self._store, edit.document, self._store.campaign
        draft = self._new_draft()
        saved = store.history.saved_as(document.digest)
        put_back = saved if in_place else None
        is_another_version = bool(put_back) or edit.is_pieced
        draft.campaign, remarks = self._edited(edit, in_place, is_another_version)
        if store.writable and not (saved or is_another_version):
            draft.notice_healing()
        changes = diff(present, draft.campaign)
        told = list(map(merge_report.Wording(draft, present, draft.campaign).remark, remarks))
        lost = hand_edits.overtaken(draft.campaign, edit.before, document)

        entry = None
        kept_in = ""
        if store.writable and (lost or (in_place and diff(document.campaign, draft.campaign))):
            kept_in = store.rescue(document.data)
        if store.writable and (changes or lost or told):
            hand_edits.report_edit(draft, changes, present, put_back)
            hand_edits.report_overtaken(draft, lost, kept_in)
            for remark in told:
                draft.report.say_to_gm(Span(remark, "mixed"))
            if in_place or edit.is_pieced:
                draft.report.memo["digest"] = document.digest
            if in_place and _completes(document.data, store.file.document.data):
                draft.report.memo["completes"] = True
            if draft.campaign.characters.keys() - present.characters.keys():
                draft.sources = document.layout.blocks
            entry = self._commit(draft, HAND_EDIT, changes, document if in_place else None)
        elif in_place:
            if not store.writable:
                self.before_unlogged_edit = self.before_unlogged_edit or present
            store.campaign = draft.campaign
            store.adopt(document)
        if told or (changes and (self._is_opening or is_another_version)):
            self._tell(hand_edits.headline(store.history, put_back), changes, entry, told)

    def _edited(
        self, edit: HandEdit, in_place: bool, is_another_version: bool
    ) -> tuple[Campaign, Sequence[Remark]]:
        """Return the campaign after an edit. A file that did not know of our play unhides nothing."""
        present = self._store.campaign
        if edit.is_pieced and not in_place:
            return merged_version(present, edit.before, edit.document)
        edited = hand_edits.merge(present, edit.before, edit.document)
        may_be_a_save = in_place and hand_edits.lacks_recent_play(edited, self._store.history)
        if is_another_version or may_be_a_save:
            guarded, kept_hidden = with_nothing_unhidden(
                edited, present, MergeRules(edit.document.schema.kinds)
            )
            if is_another_version or diff(present, guarded):  # An edit that does nothing but unhide is meant.
                return guarded, kept_hidden
        return edited, ()

    def _take_merge(self, merge: Merge) -> None:
        draft = self._new_draft()
        changes = diff(merge.before, merge.after)
        entry = None
        if self._store.writable:
            merge_report.report_merge(draft, merge)
            entry = self._commit(draft, merge_report.VERB, changes, None)
        else:
            self._store.campaign, self._store.merge = merge.after, None
        wording = merge_report.Wording(draft, merge.before, merge.after)
        self._tell(merge_report.HEADLINE, changes, entry, list(map(wording.remark, merge.remarks)))

    def _tell(
        self, headline: str, changes: Sequence[Change], entry: Entry | None, remarks: list[str]
    ) -> None:
        notice = f"{headline}: {count(len(changes), 'change')}"
        if not entry:
            notice += ", to be logged when it is next played"
        elif changes:
            notice += f". To take that back, type: undo {entry.id}"
        if len(remarks) > _MOST_REMARKS_TOLD:
            remarks[_MOST_REMARKS_TOLD:] = [f"The log has {len(remarks) - _MOST_REMARKS_TOLD} more remarks"]
        self.notices.append("\n".join(map(clean, [notice, *remarks])))


def _completes(data: bytes, before: bytes) -> bool:
    """Say whether a file is the one before with more at its end."""
    return len(data) > len(before) and data.startswith(before)
