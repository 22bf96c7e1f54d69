"""A seat's entries, each with what it did to the table. This is what the recap is made from."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from itertools import chain
from pathlib import PurePosixPath
from typing import NamedTuple

from engine.base.text import find, fold
from engine.log.entry_view import EntryView
from engine.log.hidden_now import as_known_now, is_hidden_now
from engine.log.past import Past
from engine.model.campaign import Campaign, Character
from engine.model.changes import Change, Path, apply, value_at
from engine.model.counters import KEY as COUNTERS
from engine.model.memo import Memo
from engine.model.seats import Seat, knows
from engine.storage.campaign.records import AnyKind
from engine.storage.history.history import History
from engine.storage.history.queries import WITH_CHANGES

_NOT_TOLD = ("undo", "redo", "merge")


class Gain(NamedTuple):
    """Some of an item came to a holder, or if the `amount` is negative, left them. The stash has no `id`."""

    id: str | None
    holder: str
    item: str
    amount: int


class Happening:
    """An entry as a seat reads it, with the campaign on each side of it, less what is hidden from the seat now.

    It gives out only what the seat could see then and still may.
    """

    def __init__(
        self,
        entry: EntryView,
        changes: Sequence[Change],
        memo: Memo,
        before: Campaign,
        after: Campaign,
        seat: Seat,
        is_hidden_now: Callable[[Path], bool],
    ) -> None:
        self.entry = entry
        self._is_hidden_now = is_hidden_now
        self._changes, self._memo = changes, memo
        self._before, self._after, self._seat = before, after, seat

    @property
    def seen_before(self) -> Iterator[Character]:
        return filter(self._seat.sees, self._before.characters.values())

    @property
    def scene(self) -> str:
        return self._after.scene

    @property
    def found_in_scene(self) -> list[Character]:
        """Return the NPCs whose place is the scene, and who are not hidden."""
        npcs = (who for who in self._after.characters.values() if who.npc and not who.hidden)
        return [who for who in npcs if fold(who.at) == fold(self.scene)]

    @property
    def round_reached(self) -> int | None:
        """Return the fight's round, if the entry moved the fight on. Players learn of none in a hidden turn."""
        fight = self._before.fight if self.ends_fight else self._after.fight
        if not fight or "fight" not in self._memo:
            return None
        if fight.shown and not self._seat.is_gm:
            _, round = fight.shown
            return round
        return fight.round

    @property
    def ends_fight(self) -> bool:
        """Say whether the entry ends a fight. A macro may go on to start another."""
        step = self._memo.get("fight")
        return step == "end" or (step == "start" and self._before.fight is not None)

    @property
    def fighters(self) -> list[Character]:
        """Return those in the fight, in their order."""
        ids = self._after.fight.present if self._after.fight else ()
        return [who for who in map(self._after.characters.get, ids) if who and self._seat.sees(who)]

    @cached_property
    def people(self) -> list[tuple[Character | None, Character]]:
        """Return those whom the entry changed, as they were before it, if they were there, and after."""
        ids = dict.fromkeys(change.path[1] for change in self._changes if change.path[0] == "characters")
        changed = filter(None, map(self._after.characters.get, ids))
        return [(self._before.characters.get(who.id), who) for who in changed if self._seat.sees(who)]

    @property
    def gains(self) -> Iterator[Gain]:
        """Yield what the player characters and the stash gained or lost."""
        for change in self._changes:
            if change.path[0] == "stash":
                yield Gain(None, "the stash", change.path[-1], _difference(change))
            elif change.path[0] == "characters" and change.path[2:3] == ("items",):
                who = self._after.characters.get(change.path[1])
                if who and who.seat and knows(self._seat.reader, who):
                    yield Gain(who.id, who.name, change.path[-1], _difference(change))

    def level_gained(self, before: Character, after: Character) -> int | None:
        """Return the level that a player character has risen to, if a field or a counter is called that."""
        if after.npc or not knows(self._seat.reader, after):
            return None
        old, new = (_level(who, self._after.rules) for who in (before, after))
        return new if new > old else None

    @property
    def is_of_someone_hidden(self) -> bool:
        """Say whether the entry names someone whom the seat saw in it, and who has been hidden since."""
        named = filter(None, map(self._after.characters.get, self.entry.about))
        return any(who.marked_hidden and not self._seat.sees(who) for who in named)

    def is_of_something_hidden(self, kind: AnyKind) -> bool:
        """Say whether an entry about one of the campaign's records is about one that has been hidden since."""
        paths = [change.path for change in self._changes]
        if not paths:  # It left the record as it was, as a tick does a full clock.
            return kind.shown and not any(name in self.entry.text for name in kind.of(self._after))
        return any(map(self._is_kept_from_seat, paths))

    def was_taken_back(self, name: str) -> bool:
        """Say whether one of the things that a wait or a macro revealed has been hidden since."""
        paths = [change.path for change in self._changes if _may_reveal(change, name)]
        return any(self._is_hidden_now(path) or self._is_kept_from_seat(path) for path in paths)

    def _is_kept_from_seat(self, path: Path) -> bool:
        return path[0] != "characters" and value_at(self._after, path[:2]) is None


def happenings(
    entries: Iterable[EntryView], history: History, present: Campaign, seat: Seat, kinds: Sequence[AnyKind]
) -> Iterator[Happening]:
    """Yield a happening for each of a seat's entries that stands. They must be in the log's order.

    A merge has none, since it repeats what the entries of each copy did. Nor has the revealing of
    what has been hidden again.
    """
    standing = (entry for entry in entries if not entry.undone and entry.verb not in _NOT_TOLD)
    first = next(standing, None)
    if not first:
        return
    campaign, renamings = Past(history, present).campaign_before(first.id)
    is_hidden = partial(is_hidden_now, now=present, renamings=renamings, kinds=kinds)
    changing = history.entries(WITH_CHANGES, after=first.id - 1)
    coming = next(changing, None)
    for entry in chain([first], standing):
        while coming and coming.id < entry.id:
            campaign, coming = apply(campaign, coming.changes), next(changing, None)
        before = after = as_known_now(campaign, present, renamings, seat, kinds)
        changes: Sequence[Change] = ()
        memo = Memo()
        if coming and coming.id == entry.id:
            changes, memo = coming.changes, coming.memo
            campaign, coming = apply(campaign, changes), next(changing, None)
            after = as_known_now(campaign, present, renamings, seat, kinds)
        if entry.verb == "reveal" and changes and all(is_hidden(change.path) for change in changes):
            continue
        yield Happening(entry, changes, memo, before, after, seat, is_hidden)


def _may_reveal(change: Change, name: str) -> bool:
    """Say whether a change could reveal a page of this name. A note of the vault goes by its file's path."""
    if len(change.path) < 2 or change.is_character or change.path[2:] not in ((), ("revealed",)):
        return False
    key = change.path[1]
    return bool(find(name, [key, PurePosixPath(key).stem]))


def _difference(change: Change) -> int:
    before, after = (count if type(count) is int else 0 for count in (change.before, change.after))
    return after - before


def _level(who: Character, rules: str) -> int:
    """Return someone's level. Without one they are at the first."""
    for values in (who.sheet(rules), who.extra.get(COUNTERS, {})):
        level = values.get(find("level", values) or "")
        if isinstance(level, Mapping):
            level = level.get("value")
        if type(level) is int:
            return level
    return 1
