"""Works out the state that a stretch of the history comes to, when more than one copy played in it.

The result depends only on the entries. Those of merges are never made again: each merge is worked out afresh,
from what its sides had in common. So it does not matter how many copies merged, or in what order files came.

A set of entries is an int, with a bit for each.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import chain

from engine.base.errors import Refusal
from engine.model.campaign import Campaign
from engine.model.changes import Change, Path, apply, diff, inverse, value_at
from engine.model.entries import Entry
from engine.storage.campaign.document import Document
from engine.storage.history.history import History
from engine.storage.history.timeline import Extent
from engine.storage.merging.names import made_anew, origins_after
from engine.storage.merging.repeats import copied_by_hand, deeds_in, with_deed
from engine.storage.merging.rules import MergeRules, Overwritten, Remark
from engine.storage.merging.three_way import State, ThreeWay, Touches, rebased
from engine.storage.typed_data import MALFORMED


class Fork:
    """The entries that change something after the `trunk`, which all copies share.

    `anchor` is the campaign at any time since then, and gives the values that no entry here changed. `file`
    says what a campaign file can hold. With `within`, other entries than those are left out.
    """

    def __init__(
        self, history: History, trunk: Extent, anchor: Campaign, file: Document, within: Extent | None = None
    ) -> None:
        self._history, self._anchor, self._file = history, anchor, file
        self._rules = MergeRules(file.schema.kinds)
        self._entries: list[Entry] = []
        self._knew: list[int] = []  # For each entry, those that its writer had, and itself.
        self._before_run: dict[str, int] = {}
        # For the key of each run, its entries' written numbers, and their places here.
        self._in_run: dict[str, list[tuple[int, int]]] = {}
        self._echoed_saves: dict[int, Extent] = {}
        self._extent = within or history.counted.everything
        self._read(trunk)
        self._remarks: dict[int, list[Remark]] = {}

    def goes_straight_on_from(self, held: Extent) -> bool:
        """Say whether each other entry was played with knowledge of just these, and of those before it."""
        known = self._within(held)
        for place, entry in enumerate(self._entries):
            if not known & (1 << place):
                known |= 1 << place
                if entry.echoed or self._knew[place] != known:
                    return False
        return True

    @property
    def is_merged(self) -> bool:
        """Say whether some entry's writer already had all the play."""
        return self._is_known_to_one(self._played)

    @cached_property
    def campaign(self) -> Campaign:
        """Return the state that all the entries come to."""
        for entries in self._tips:  # From the earliest, which keeps the recursion shallow.
            self._state(entries)
        return self._storable(self._state(self._played).campaign, self._played)

    @property
    def remarks(self) -> list[Remark]:
        """Return what must be told of the merges that `campaign` took, and that no copy had made."""
        new = (remarks for entries, remarks in self._remarks.items() if not self._is_known_to_one(entries))
        told: list[Remark] = []
        for remark in chain.from_iterable(new):
            if remark not in told:
                told.append(remark)
        return told

    def sides(self) -> list[Campaign]:
        """Return the state of all together, then of each side of each merge, made or not, and last the trunk's."""
        timeline = self._history.counted
        meetings = [{run.key: run.last for run in timeline.head_runs}]
        meetings += (timeline.parents_of(timeline.by_key[key]) for key in reversed(self._in_run))
        ends = [{key: id} for meeting in meetings if len(meeting) > 1 for key, id in meeting.items()]
        merged = self.campaign
        sides = dict.fromkeys([*(self._play_up_to(self._up_to(end)) for end in ends), 0])
        return [merged, *(self._state(side).campaign for side in sides)]

    def _play_up_to(self, entries: int) -> int:
        """Return the play that some entries' writers had."""
        play = 0
        for place in _places(entries):
            play |= self._had[place]
        return play & self._played

    def _read(self, trunk: Extent) -> None:
        timeline = self._history.timeline
        for run, _ in timeline.outside(trunk):
            if run.key not in self._extent:
                continue
            known = self._before_run[run.key] = self._up_to(timeline.parents_of(run))
            shift = timeline.shifts[run.key]
            self._in_run[run.key] = []
            for entry in self._history.changes_in(run, after=trunk.get(run.key, 0)):
                if entry.id - shift > self._extent[run.key]:
                    break
                place = len(self._entries)
                known |= 1 << place
                self._in_run[run.key].append((entry.id - shift, place))
                self._entries.append(self._as_known(entry, place))
                self._knew.append(known)

    def _as_known(self, entry: Entry, place: int) -> Entry:
        """Note the save that an entry echoed. If that is not among these entries, return it as a hand edit."""
        held = self._history.reader.original_of(entry, self._extent) if entry.echoed else None
        if held:
            self._echoed_saves[place] = held
        elif entry.echoed:
            return replace(entry, changes=entry.echoed, echoed=())
        return entry

    def _up_to(self, places: Extent) -> int:
        """Return the entries up to these, with all that their writers had."""
        entries = self._within(places)
        for key in places:
            entries |= self._before_run.get(key, 0)
        return entries

    def _within(self, extent: Extent) -> int:
        keys = extent.keys() & self._in_run.keys()
        return sum(1 << place for key in keys for id, place in self._in_run[key] if id <= extent[key])

    def _is_known_to_one(self, entries: int) -> bool:
        return not entries or any(_has_all(knew, entries) for knew in self._knew)

    @cached_property
    def _originals(self) -> dict[int, int]:
        """Return, for each hand edit that was really another copy's save, the entries which that save held."""
        return {place: self._within(held) for place, held in self._echoed_saves.items()}

    @cached_property
    def _played(self) -> int:
        """Return the entries that are play. Merges are not, nor is the arrival of a save, or its undoing."""
        played = 0
        unreal: set[int] = set()
        for place, entry in enumerate(self._entries):
            is_undoing = not entry.undoable and not unreal.isdisjoint((*entry.strikes, *entry.restores))
            if place in self._originals or "settles" in entry.memo:
                unreal.add(entry.id)
            elif not entry.is_merge and not is_undoing:
                played |= 1 << place
        return played

    @cached_property
    def _had(self) -> list[int]:
        """Return, for each entry, those that its writer knew, or had the changes of from another copy's save."""
        had = list(self._knew)
        for echo, held in self._originals.items():
            original = held
            for place in _places(held):
                original |= had[place]
            if not original & (1 << echo):
                had = [entries | original if entries & (1 << echo) else entries for entries in had]
        return had

    @cached_property
    def _tips(self) -> dict[int, int]:
        """Return the place of each entry of play, by the play that led up to it. Those with the least come first."""
        tips = {self._had[place] & self._played: place for place in _places(self._played)}
        return dict(sorted(tips.items(), key=lambda tip: (tip[0].bit_count(), tip[1])))

    @cached_property
    def _states(self) -> dict[int, State]:
        """Return the states worked out so far. The first is the trunk's: the anchor, with every change undone."""
        campaign = self._anchor
        for entry in reversed(self._entries):
            with suppress(*MALFORMED):
                campaign = apply(campaign, inverse(entry.changes or entry.echoed))
        return {0: State(campaign)}

    def _state(self, entries: int) -> State:
        """Return the state that some entries of play come to. All that led up to each must be among them."""
        if entries not in self._states:
            place = self._tips.get(entries)
            if place is None:
                self._states[entries] = self._merged(entries)
            else:
                self._states[entries] = self._after(self._state(entries ^ (1 << place)), self._entries[place])
        return self._states[entries]

    def _after(self, state: State, entry: Entry) -> State:
        try:
            campaign = rebased(state.campaign, entry.changes or entry.echoed, self._rules)
            return State(campaign, origins_after(entry, state.origins))
        except MALFORMED:
            return state

    def _merged(self, entries: int) -> State:
        """Merge the longest line of play among some entries with the rest."""
        tips = [tip for tip in self._tips if _has_all(entries, tip)]
        longest, rest = tips[-1], 0
        for tip in tips:
            if not _has_all(longest, tip):
                rest |= tip
        one, other = sorted((longest, rest), key=lambda side: side & ~(longest & rest))
        merge = ThreeWay(
            self._rules,
            self._in_common(one, other),
            (self._state(one), self._state(other)),
            (self._touches(one & ~other), self._touches(other & ~one)),
        )
        self._remarks[entries] = merge.remarks
        return merge.state

    def _in_common(self, one: int, other: int) -> State:
        """Return the state that two sides began from, with whatever both then did that counts once."""
        campaign, origins = self._state(one & other)
        old, ones, others = (deeds_in(self._listed(side)) for side in (one & other, one, other))
        only_one, only_other = self._listed(one & ~other), self._listed(other & ~one)
        with suppress(*MALFORMED):
            for key, changes in ones.items():
                if key in others and key not in old:
                    campaign = with_deed(campaign, changes, self._rules)
            for copied in (copied_by_hand(only_one, only_other), copied_by_hand(only_other, only_one)):
                for change in copied:
                    campaign = apply(campaign, [change])
        replaced = made_anew(only_one) | made_anew(only_other)
        return State(self._without(campaign, replaced, (one, other)), origins)

    def _without(self, base: Campaign, replaced: Iterable[Path], sides: Iterable[int]) -> Campaign:
        """Leave out of a base what one side replaced and the other changed, so that these are not taken for one."""
        campaigns = [self._state(side).campaign for side in sides]
        for path in replaced:
            old, kind = value_at(base, path), self._rules.kind_in(path[:-1])
            is_changed_by_both = all(value_at(campaign, path) != old for campaign in campaigns)
            if old is not None and is_changed_by_both and not (kind and kind.one_per_name):
                base = apply(base, [Change(path, before=old)])
        return base

    def _touches(self, entries: int) -> Touches:
        return {change.path: entry.id for entry in self._listed(entries) for change in entry.changes}

    def _listed(self, entries: int) -> Sequence[Entry]:
        return [self._entries[place] for place in _places(entries)]

    def _storable(self, merged: Campaign, entries: int) -> Campaign:
        """Return a merged campaign as a file can hold it. Changes that no file could are left out, and told."""
        with suppress(Refusal, *MALFORMED):
            return self._settled(merged)
        campaign = self._anchor
        refused = diff(campaign, merged)
        for _ in range(2):  # One change may need another that comes after it.
            changes, refused = refused, []
            for change in changes:
                try:
                    campaign = self._settled(apply(campaign, [change]))
                except (Refusal, *MALFORMED):
                    refused.append(change)
        remarks = self._remarks.setdefault(entries, [])
        remarks += (Overwritten(change.path, change.after, change.before) for change in refused)
        return campaign

    def _settled(self, campaign: Campaign) -> Campaign:
        """Take whoever was removed out of the fight and the calls. Refuse a campaign that no file could hold."""
        path, schema = self._file.path, self._file.schema
        read = Document.settled(path, campaign, schema)
        campaign = replace(campaign, fight=read.fight, calls=read.calls).staged()
        Document.check_storable(path, campaign, schema)
        return campaign


def _has_all(entries: int, others: int) -> bool:
    """Say whether one set of entries has all those of another."""
    return entries & others == others


def _places(entries: int) -> Iterator[int]:
    """Yield the place of each entry in a set."""
    return (place for place, bit in enumerate(reversed(f"{entries:b}")) if bit == "1")
