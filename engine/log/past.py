"""The campaign as it was just after an entry. It is found by taking back, from the present, all that came later."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import NamedTuple

from engine.base.errors import Refusal
from engine.log.kept_changes import Renaming, Rewind, made_in
from engine.log.replies import Progress, no_progress
from engine.log.summaries import for_going_back
from engine.model.campaign import Campaign
from engine.model.changes import Path, apply, inverse
from engine.model.entries import Entry
from engine.model.replay import Step, apply_in_turn, in_order_made
from engine.storage.campaign.document import Document
from engine.storage.history.history import History, LogPage
from engine.storage.history.queries import WITH_CHANGES
from engine.storage.history.timeline import Timeline
from engine.storage.merging.fork import Fork
from engine.storage.typed_data import MALFORMED

MAY_BE_WRONG = "Some later entries are missing, so this may not be how the table was."
# So many entries are read within the time of a key.
_NEAR = 60


class Moment(NamedTuple):
    """The whole campaign just after the entry `id`, and just `before` it. A seat gets it only through a view.

    It `is_doubtful` if entries that it was worked out from are missing. `renamings` are those made since, up
    to the entry `now`.
    """

    id: int
    time: datetime
    session: int
    campaign: Campaign
    before: Campaign
    is_doubtful: bool
    renamings: Sequence[Renaming]
    now: int


class _Known(NamedTuple):
    """The campaign just after an entry, as a place to start from."""

    id: int
    campaign: Campaign
    is_doubtful: bool = False
    renamings: Sequence[Renaming] = ()


class Past:
    """Finds moments of a history as it stands now. Play may go on meanwhile, so it can be used in a thread."""

    def __init__(self, history: History, present: Campaign) -> None:
        self._history, self._timeline = history, history.timeline
        self._present = _Known(history.index.last, present)

    def entry(self, id: int) -> Entry:
        """Return an entry, or refuse."""
        entry = self._history.get(id) if id <= self._present.id else None
        if not entry:
            raise Refusal(f"There is no entry {id} in the log.")
        return entry

    def moment(self, id: int, file: Document, progress: Progress) -> Moment:
        """Return the moment just after an entry. After a fork, that is on the machine where it was played.

        Any merge that it had made is worked out again, for a campaign `file` such as this.
        """
        entry = self.entry(id)
        try:
            known = self._back_from(self._present, _fork_before(self._timeline, id), progress)
            if known.id < id:
                trunk, within = self._timeline.known_to(known.id), self._timeline.known_to(id)
                fork = Fork(self._history, trunk, known.campaign, file, within)
                known = known._replace(id=id, campaign=fork.campaign)
            campaign = in_order_made(known.campaign, self._records_made(id))
            return self._moment(entry, known._replace(campaign=campaign))
        except MALFORMED:
            raise Refusal(
                f"An entry after {id} is damaged, so the table then cannot be worked out."
            ) from None

    def moment_if_near(self, id: int, other: Moment | None) -> Moment | None:
        """Return a moment if it is only a few entries from another, or from the present. That takes no time."""
        if other and other.now < self._present.id:
            latest = Rewind.of(list(self._history.entries(WITH_CHANGES, after=other.now)))
            other = other._replace(renamings=[*other.renamings, *latest.renamings], now=self._present.id)
        if other and other.id == id:
            return other
        starts = [self._present]
        if other and not (other.is_doubtful and other.id < id):
            starts.insert(0, _Known(other.id, other.campaign, other.is_doubtful, other.renamings))
        for start in starts:
            if abs(start.id - id) > _NEAR or not _is_unforked(self._timeline, *sorted((start.id, id))):
                continue
            try:
                known = self._back_from(start, id, no_progress)
                return self._moment(self.entry(id), self._on_from(known, id))
            except MALFORMED:
                break
        return None

    def campaign_before(self, id: int) -> tuple[Campaign, Sequence[Renaming]]:
        """Return the campaign with this entry and all later ones taken back, and the renamings among them."""
        known = self._back_from(self._present, id - 1, no_progress)
        return known.campaign, known.renamings

    def _moment(self, entry: Entry, known: _Known) -> Moment:
        before = apply(known.campaign, inverse(entry.changes))
        session, now = self._session_after(entry), self._present.id
        since = [renaming for renaming in known.renamings if renaming.id > entry.id]
        return Moment(entry.id, entry.time, session, known.campaign, before, known.is_doubtful, since, now)

    def _back_from(self, start: _Known, id: int, progress: Progress) -> _Known:
        """Take back the entries after `id`, if there are any."""
        if id >= start.id:
            return start
        steps: list[Step] = []
        known_count = 0
        is_doubtful, renamings = start.is_doubtful, start.renamings
        pages = list(self._history.pages(after=id, before=start.id + 1))
        for done, page in enumerate(reversed(pages)):
            progress(done / len(pages))
            if self._is_kept(page):
                rewind = Rewind.from_data(for_going_back(page, "undoing"))
            else:
                rewind = Rewind.of(list(page.numbered(page.numbers)))
            steps += rewind.undoing
            known_count += rewind.known
            renamings = [*rewind.renamings, *renamings]
            if page.whole.start > id and self._timeline.lacks_parents(page.run):
                is_doubtful = True
        if known_count < start.id - id:
            is_doubtful = True
        return _Known(id, apply_in_turn(start.campaign, steps), is_doubtful, renamings)

    def _on_from(self, start: _Known, id: int) -> _Known:
        """Make the changes up to the entry `id`, with no fork on the way."""
        if id <= start.id:
            return start
        pages = self._history.pages(after=start.id, before=id + 1)
        entries = (entry for page in pages for entry in page.numbered(page.numbers))
        campaign = apply_in_turn(start.campaign, (entry.changes for entry in entries))
        return start._replace(id=id, campaign=campaign)

    def _records_made(self, id: int) -> Iterator[Path]:
        for page in self._history.pages(before=id + 1):
            if self._is_kept(page):
                yield from map(tuple, for_going_back(page, "made"))
            else:
                yield from made_in(list(page.numbered(page.numbers)))

    def _is_kept(self, page: LogPage) -> bool:
        """Say whether to ask the index about a page: it is the whole of a run, and no short or growing one."""
        return page.numbers == page.whole and len(page.whole) > _NEAR and self._present.id not in page.whole

    def _session_after(self, entry: Entry) -> int:
        """Return the session that an entry left the table in. Undoing `session` is logged in the one undone."""
        targets = filter(None, map(self._history.get, (*entry.strikes, *entry.restores)))
        if not any("session" in target.memo for target in targets):
            return entry.session
        is_struck: dict[int, bool] = {}
        for page in self._history.pages(backwards=True, before=entry.id + 1):
            for earlier in page.numbered(page.numbers):
                if "session" in earlier.memo and not is_struck.get(earlier.id):
                    return earlier.session
                for id in (*earlier.strikes, *earlier.restores):
                    is_struck.setdefault(id, id in earlier.strikes)
        return 1


def _fork_before(timeline: Timeline, id: int) -> int:
    """Return the latest entry, up to `id`, at which every copy of the campaign was the same."""
    if not timeline.moved or not timeline.locate(id):
        return id
    trunk = timeline.trunk(timeline.known_to(id))
    return max((written_id + timeline.shifts[key] for key, written_id in trunk.items()), default=0)


def _is_unforked(timeline: Timeline, first: int, last: int) -> bool:
    """Say whether each entry between two was played straight after the one before it."""
    if any(first < timeline.numbers(run).start <= last for run in timeline.moved):
        return False
    return _fork_before(timeline, first) == first and _fork_before(timeline, last) == last
