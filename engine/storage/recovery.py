"""Works out how the campaign file stands to the history, on opening and whenever entries arrive.

A file that is merely older than entries played elsewhere is on its way, and the entries stand. Where two copies
both played, their play is merged. Any other difference is settled for the file, by an entry that lists each value.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import reduce
from itertools import accumulate, islice
from typing import NamedTuple

from engine.base.errors import Refusal
from engine.model.campaign import Campaign
from engine.model.changes import ROSTER, Change, apply, as_stored, diff, stale
from engine.model.entries import Entry
from engine.storage.backups import Copies
from engine.storage.campaign.document import Document
from engine.storage.history.history import History
from engine.storage.history.queries import WITH_CHANGES
from engine.storage.history.timeline import Extent, covers
from engine.storage.merging.fork import Fork
from engine.storage.merging.rules import Remark
from engine.storage.merging.three_way import with_edits_made
from engine.storage.merging.versions import nearest, without_hand_edits
from engine.storage.saved_files import copy_of
from engine.storage.toml.decoding import read_bytes
from engine.storage.typed_data import MALFORMED

# With no copy of the file as last saved, it is compared with the values that this many entries left.
_ENTRIES_COMPARED = 1000

# Makes one entry's changes.
_Step = Callable[[Campaign, Sequence[Change]], Campaign]


class HandEdit(NamedTuple):
    """The file as someone left it, and the campaign that they began from.

    It `is_pieced` if it was put together from two copies' files, and so may have slips that nobody meant.
    """

    before: Campaign
    document: Document
    is_pieced: bool = False


class Merge(NamedTuple):
    """The campaign as one copy's play left it, and with that of all the others."""

    before: Campaign
    after: Campaign
    remarks: Sequence[Remark]


class Baseline(NamedTuple):
    """A campaign file, and the entries whose changes it holds."""

    document: Document
    held: Extent


class Recovered(NamedTuple):
    """The state after the last entry, and the file as the history last saw it.

    A `merge` is yet to be logged, and then any `edit`. The file lacks the changes of the entries that it is
    `behind`, and with `has_unsaved`, so does every copy's. It `is_overtaken` if it is one side of a fork that is
    merged already, and was laid over this machine's own file.
    """

    campaign: Campaign
    baseline: Baseline
    behind: Sequence[Entry]
    has_unsaved: bool
    edit: HandEdit | None = None
    merge: Merge | None = None
    is_overtaken: bool = False


class Recovery:
    """Compares the file that was `found` on disk with the history.

    While the campaign is open, `known` is the file as last accounted for. If it `holds_back`, entries
    that have come ahead of those which they follow do not count yet.
    """

    def __init__(
        self, found: Document, history: History, copies: Copies, known: Baseline | None, holds_back: bool
    ) -> None:
        self._found, self._history, self._copies, self._known = found, history, copies, known
        if holds_back:
            history.hold_back(self._waiting())
        self._timeline = history.counted
        if known and not self._timeline.has_gaps and covers(self._timeline.everything, known.held):
            # Entries that were given up for lost must not be made over those that followed them.
            self._known = known._replace(held=self._timeline.known_at(known.held))
        self._saved = self._timeline.saved
        self._unsaved = list(self._changes_outside(self._saved))

    def result(self) -> Recovered:
        """Return the present state, and the entries that are needed to account for the file, if any."""
        return self._with_late_entries(self._with_counted_entries())

    def _with_counted_entries(self) -> Recovered:
        baseline = self._baseline()
        if not baseline:
            return self._without_baseline()
        behind = list(self._changes_outside(baseline.held))
        if behind and not self._timeline.is_straight:
            fork = self._fork(baseline)
            if not fork.goes_straight_on_from(baseline.held):
                return self._after_fork(fork, baseline, behind)
        return self._straight_on(baseline, behind)

    def _with_late_entries(self, recovered: Recovered) -> Recovered:
        """Merge the entries that were given up for lost, once they have all come."""
        history = self._history
        before_gap = history.gap.entries_before()
        if before_gap is None or history.timeline.has_gaps:
            return recovered
        fork = Fork(
            history, self._timeline.trunk(before_gap), recovered.campaign, recovered.baseline.document
        )
        if diff(recovered.campaign, fork.campaign):
            ours = recovered.merge.before if recovered.merge else recovered.campaign
            return recovered._replace(campaign=fork.campaign, merge=Merge(ours, fork.campaign, fork.remarks))
        if history.writable:
            history.gap.forget()
        return recovered

    def _waiting(self) -> frozenset[str]:
        """Return the keys of the runs that came from elsewhere, ahead of entries which they follow."""
        timeline = self._history.timeline
        if not timeline.has_gaps:
            return frozenset()
        last = self._known or self._last_copy()
        if not last:
            return frozenset()
        held = last.held
        if not self._known:  # A file that came ahead of its entries has their mark, though we lacked them.
            held = self._held_when_saved_here(last.document) or held
        merges = (run for run in timeline.by_key.values() if run.key in held and len(run.follows) > 1)
        if any(map(timeline.lacks_parents, merges)):  # Git has abandoned a merge, with its other side.
            held = self._held_when_saved_here(self._found) or held
        return timeline.waiting(held)

    def _held_when_saved_here(self, file: Document) -> Extent | None:
        """Return the entries that a file held when this copy last saved it, if it ever did."""
        history = self._history
        others = {key for key, run in history.timeline.by_key.items() if not history.is_own(run)}
        mark = history.reader.saved_as(file.digest, skip=others)
        return history.reader.held_at(mark) if mark else None

    def _straight_on(self, baseline: Baseline, behind: Sequence[Entry]) -> Recovered:
        """Recover when each entry that the file lacks was played with knowledge of all before it."""
        found = self._found
        arrived = list(filter(self._is_saved, behind))
        start = self._replayed(baseline.document.campaign, arrived, _apply_with_every_edit)
        stages = self._stages(start, apply)
        edit = None
        if baseline.document is not found:
            edit = HandEdit(nearest(found.campaign, stages), found)  # A save may have come without its mark.
        elif arrived and self._was_replaced(baseline.held):
            edit = HandEdit(start, found)
        return Recovered(stages[-1], baseline, behind, bool(self._unsaved), edit)

    def _fork(self, baseline: Baseline, within: Extent | None = None) -> Fork:
        file = baseline.document
        return Fork(self._history, self._timeline.trunk(baseline.held), file.campaign, file, within)

    def _own_side(self, baseline: Baseline, behind: Sequence[Entry]) -> Campaign:
        """Return the state at the end of the line of play that the file is on, and by choice at this copy's own.

        A merge's changes begin there and no earlier, so that taking them back leaves all that the sides shared.
        """
        timeline, log = self._timeline, self._history.timeline
        lines = {run.key: timeline.known_at({run.key: run.last}) for run in timeline.head_runs}
        runs = [run for run in timeline.head_runs if covers(lines[run.key], baseline.held)]
        if runs:
            line = lines[max(runs, key=self._history.is_own).key]
            if any(log.is_within(entry.id, line) for entry in behind):
                return self._fork(baseline, within=line).campaign
        return baseline.document.campaign

    def _after_fork(self, fork: Fork, baseline: Baseline, behind: Sequence[Entry]) -> Recovered:
        """Recover when two copies have both played."""
        found, merged = self._found, fork.campaign
        ours = self._own_side(baseline, behind)
        merge = None
        if not fork.is_merged and (diff(ours, merged) or fork.remarks):
            merge = Merge(ours, merged, fork.remarks)

        edit, is_overtaken = None, False
        if baseline.document is not found and self._history.saved_as(found.digest):
            edit = HandEdit(merged, found)
        elif baseline.document is not found:
            states = [*fork.sides(), ours, baseline.document.campaign]
            edit = HandEdit(without_hand_edits(found, states), found, is_pieced=True)
            if merge and _needs_no_entry(merge, found):
                merge = None
        elif self._was_replaced(baseline.held) and fork.is_merged and self._is_outdated(baseline.held):
            edit = HandEdit(merged, found)
        elif self._was_replaced(baseline.held) or (self._known and self._known.document is not found):
            is_overtaken = bool(diff(found.campaign, merged))
        return Recovered(merged, baseline, behind, bool(self._unsaved), edit, merge, is_overtaken)

    def _baseline(self) -> Baseline | None:
        """Return the latest file that is to hand and that the history has seen."""
        found, known = self._found, self._known
        if known and known.document is found:
            return known
        edits = [entry for entry in self._unsaved if "digest" in entry.memo]
        if edits:
            edited = copy_of(edits[-1].memo["digest"], found, self._copies)
            if edited:
                before = self._known_to(edits[-1])
                held = {key: min(id, before[key]) for key, id in self._saved.items() if key in before}
                return Baseline(edited, held)

        mark = self._history.saved_as(found.digest)
        if not mark:
            return known or self._last_copy()
        as_found = Baseline(found, self._history.reader.held_at(mark))
        if not any(map(self._is_saved, self._changes_outside(as_found.held))):
            return as_found
        if not known and not self._was_replaced(as_found.held):
            return as_found
        last = known or self._last_copy()
        is_older = last and last.held != as_found.held and covers(last.held, as_found.held)
        if is_older and self._is_outdated(as_found.held):
            return last  # It has been put back.
        return as_found

    def _last_copy(self) -> Baseline | None:
        """Return the latest of this machine's copies of the file that the history has a mark for."""
        marks = filter(None, map(self._history.saved_as, self._copies.digests()))
        for mark in sorted(marks, key=lambda mark: mark.entry, reverse=True):
            document = copy_of(mark.digest, self._found, self._copies)
            if document:
                return Baseline(document, self._history.reader.held_at(mark))
        return None

    def _without_baseline(self) -> Recovered:
        """Recover a file that the history has never seen, as after a merge in a fresh clone.

        It can be compared only with the values that recent entries set.
        """
        found = self._found
        baseline = Baseline(found, self._saved)
        fork = last_fork(self._history, found) if len(self._timeline.heads) > 1 else None
        if fork and not fork.is_merged:
            sides = fork.sides()
            before = without_hand_edits(found, sides)
            merge = Merge(nearest(found.campaign, sides[1:]), fork.campaign, fork.remarks)
            edit = HandEdit(before, found, is_pieced=True)
            to_log = None if _needs_no_entry(merge, found) else merge
            return Recovered(merge.after, baseline, behind=(), has_unsaved=True, edit=edit, merge=to_log)
        recent = []
        if self._history.writable or self._unsaved:
            latest_first = self._history.entries(WITH_CHANGES, backwards=True)
            recent = list(islice(filter(self._is_saved, latest_first), _ENTRIES_COMPARED))
        start = self._in_file_order(self._replayed(found.campaign, reversed(recent), apply))
        stages = self._stages(start, _apply_what_fits)
        edit = HandEdit(nearest(found.campaign, stages), found)
        return Recovered(stages[-1], baseline, self._unsaved, bool(self._unsaved), edit)

    def _stages(self, start: Campaign, step: _Step) -> list[Campaign]:
        """Return the campaign before the unsaved entries, and after `step` has made the changes of each."""
        if not self._unsaved:
            return [start]
        try:
            stages = list(accumulate((entry.changes for entry in self._unsaved), step, initial=start))
            self._storable(stages[-1])
        except (*MALFORMED, Refusal):
            notice = "The last entries are damaged or incomplete, so the campaign file is taken as it is."
            if notice not in self._history.notices:
                self._history.notices.append(notice)
            return [start]
        return stages

    def _replayed(self, campaign: Campaign, entries: Iterable[Entry], step: _Step) -> Campaign:
        """Make the entries' changes. If no file could hold the result, pass over those that spoil it."""
        steps = [entry.changes for entry in entries]
        if not steps:
            return campaign
        with suppress(*MALFORMED, Refusal):
            return self._storable(reduce(step, steps, campaign))
        for changes in steps:
            with suppress(*MALFORMED, Refusal):
                campaign = self._storable(step(campaign, changes))
        return campaign

    def _storable(self, campaign: Campaign) -> Campaign:
        """Return a campaign unchanged, or refuse it if no file could hold it."""
        Document.check_storable(self._found.path, campaign, self._found.schema)
        return campaign

    def _in_file_order(self, campaign: Campaign) -> Campaign:
        """Put the characters in the file's order, which entries made out of their own order cannot tell."""
        return apply(campaign, [Change(ROSTER, after=list(self._found.campaign.characters))])

    def _known_to(self, entry: Entry) -> Extent:
        """Return an entry, with all that its writer had."""
        found = self._history.timeline.locate(entry.id)
        if not found:
            return {}
        run, id = found
        return self._timeline.known_at({run.key: id})

    def _is_outdated(self, held: Extent) -> bool:
        """Say whether a file that holds these entries would not be here unless someone had put it back.

        That is if play went on from it. But another copy's side of a fork may only have come late.
        """
        history = self._history
        mark = history.saved_as(self._found.digest)
        if mark and not history.is_own(mark.run):
            other_side = self._timeline.alongside(mark.run)
            if any(map(history.is_own, other_side)):
                return False
        later = (entry for entry in self._changes_outside(held) if entry.changes and not entry.is_merge)
        return any(covers(self._known_to(entry), held) for entry in later)

    def _was_replaced(self, held: Extent) -> bool:
        """Say whether the file was put here while the campaign was closed, after the entries that it lacks."""
        if self._known or self._is_untouched_since(held):
            return False
        with suppress(Refusal):
            return read_bytes(self._found.path) == self._found.data  # If not, it stands in for a conflict.
        return False

    def _is_untouched_since(self, held: Extent) -> bool:
        """Say whether the file lay here before the entries that it lacks came."""
        try:
            file = self._found.path.stat()
            run = next(run for run, _ in self._timeline.outside(held))
            entries = (self._history.folder / run.name).stat()
        except OSError:
            return False
        if self._copies.is_last_written(self._found.digest, file.st_mtime_ns):
            return True
        if file.st_ctime_ns == entries.st_ctime_ns:  # Both were written within a tick of the clock.
            return self._found.digest in self._copies.digests()
        return file.st_ctime_ns < entries.st_ctime_ns and file.st_mtime_ns <= entries.st_mtime_ns

    def _is_saved(self, entry: Entry) -> bool:
        return self._history.timeline.is_within(entry.id, self._saved)

    def _changes_outside(self, extent: Extent) -> Iterator[Entry]:
        """Yield the entries that count, that change something, and that are not in `extent`."""
        for run, _ in self._timeline.outside(extent):
            yield from self._history.changes_in(run, after=extent.get(run.key, 0))


def awaits_merge(file: Document, history: History) -> bool:
    """Say whether opening a campaign file would merge two copies' play."""
    return bool(Recovery(file, history, Copies(history.folder), known=None, holds_back=True).result().merge)


def last_fork(history: History, file: Document) -> Fork | None:
    """Return the end of the history, from where two copies last parted."""
    timeline = history.counted
    before = timeline.before_last_fork
    return None if before is None else Fork(history, timeline.trunk(before), file.campaign, file)


def _needs_no_entry(merge: Merge, found: Document) -> bool:
    """Say whether git has merged the file just as we would. An edit of a text must be logged all the same.

    Otherwise no entry would lead from the text as it is back to what it was.
    """
    has_edits = any(as_stored(change).edit for change in diff(merge.before, merge.after))
    return not (merge.remarks or has_edits or diff(found.campaign, merge.after))


def _apply_with_every_edit(campaign: Campaign, changes: Sequence[Change]) -> Campaign:
    """Make the changes, even an edit of a text that lacks a lost entry's."""
    return apply(campaign, with_edits_made(changes, campaign))


def _apply_what_fits(campaign: Campaign, changes: Sequence[Change]) -> Campaign:
    """Make the changes, but leave alone any value that is not as its change found it."""
    passed = {change.path for change in stale(campaign, changes)}
    return apply(campaign, [change for change in changes if change.path not in passed])
