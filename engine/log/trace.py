"""How one value came to be: each change of it that still stands, as one reader may know of them."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from engine.base.text import fold
from engine.log.kept_changes import Changed, changed_in, renamings
from engine.log.replies import Progress
from engine.log.stored_words import words_for
from engine.log.summaries import CAUSES, CHANGES, Causes
from engine.model.campaign import Campaign
from engine.model.changes import Change, Path, apply, inverse
from engine.model.seats import GM
from engine.storage.history.history import History, LogPage

# The keys of a character that settle what they are called, and who may see them. For a record, any key may.
_GUARDING_KEYS = ("name", "npc", "ally", "hidden", "player")

_MOST_CAUSES = 3


class Traced(NamedTuple):
    """A value to trace. It is at `path`, within the character or the record at the path's first two keys.

    `name_if_seen` gives that owner's name, from a state of the campaign and its key there, or None if the reader
    could not see the value then. `read` turns what is stored, or None, into the value.
    """

    path: Path
    name_if_seen: Callable[[Campaign, str], str | None]
    read: Callable[[Any], object]


class ValueChange(NamedTuple):
    """One change of a value. `entry` is None, and `cause` empty, unless the reader may know the cause.

    One that `is_first` gave the value its beginning, and has nothing `before`.
    """

    entry: int | None
    session: int | None
    before: object
    after: object
    cause: str = ""
    is_first: bool = False


class _ValueAtEntry(NamedTuple):
    """The stored value on each side of an entry, and its owner's name afterwards if the reader could see it."""

    page: LogPage
    entry: Changed
    before: object
    after: object
    name: str | None
    was_seen: bool
    is_touched: bool


class Trace:
    """Traces a value back from the present. Play may go on meanwhile, so it can be used in a thread."""

    def __init__(
        self, history: History, present: Campaign, stored: object, traced: Traced, reader: str
    ) -> None:
        self._pages, self._struck = list(history.pages()), history.index.struck
        self._present, self._stored, self._traced, self._reader = present, stored, traced, reader
        self._path = traced.path  # It changes on going back past a renaming.
        self._causes: dict[LogPage, Causes] = {}

    def changes(self, progress: Progress) -> list[ValueChange]:
        """Return the changes, earliest first. A difference that no entry explains comes last, with no session."""
        read = self._traced.read
        found: list[ValueChange] = []
        touching: set[int] = set()
        for reading in reversed(list(self._readings(progress))):
            entry = reading.entry
            amends = not touching.isdisjoint(entry.strikes)
            if reading.is_touched or amends:
                touching.add(entry.id)
            comes_into_view = not reading.was_seen
            if not (self._stands(entry) and reading.name and (entry.id in touching or comes_into_view)):
                continue
            before, after = read(reading.before), read(reading.after)
            if found and (amends or comes_into_view or entry.is_merge):
                before = found[-1].after
            is_first = comes_into_view and not found
            if before != after or (is_first and after is not None):
                found.append(self._explained(reading, None if is_first else before, after, is_first))
        now = read(self._stored)
        if found and found[-1].after != now:
            found.append(ValueChange(None, None, found[-1].after, now))
        return found

    def _readings(self, progress: Progress) -> Iterator[_ValueAtEntry]:
        """Yield a reading at each entry that bears on the value, latest first, back to its owner's beginning."""
        value, guards = self._stored, self._present
        name = self._traced.name_if_seen(guards, self._path[1])
        for done, page in enumerate(reversed(self._pages)):
            progress(done / len(self._pages))
            for entry in reversed(list(changed_in(CHANGES.of(page, GM), self._path))):
                if entry.is_merge:
                    entry = entry._replace(changes=self._settled_by(entry, value))
                old_paths = {new: old for old, new in renamings(entry.changes)}
                if self._path[:2] in old_paths:
                    self._path = (*old_paths[self._path[:2]], *self._path[2:])
                    guards = apply(guards, inverse(entry.changes))
                    continue
                own = [change for change in entry.changes if self._is_of_value(change)]
                guarding = [change for change in entry.changes if self._is_guarding(change)]
                if entry.id not in page.numbers or not (own or guarding or entry.strikes):
                    continue
                after, name_after = value, name
                for change in own:
                    value, after = self._within(change.before, change), self._within(change.after, change)
                if guarding:
                    guards = apply(guards, inverse(guarding))
                    name = self._traced.name_if_seen(guards, self._path[1])
                yield _ValueAtEntry(page, entry, value, after, name_after, bool(name), bool(own))
                # One of the same name before that was someone, or something, else.
                if self._stands(entry) and any(map(self._is_arrival, guarding)):
                    return

    def _stands(self, entry: Changed) -> bool:
        """Say whether an entry is a command that has not been undone."""
        return entry.undoable and entry.id not in self._struck

    def _settled_by(self, merge: Changed, later: object) -> list[Change]:
        """Return the changes by which a merge gave the value what it `later` had.

        All else in a merge repeats the entries of one copy, or is another copy's account of the same merge.
        """
        own = (change for change in merge.changes if self._is_of_value(change) and not self._is_whole(change))
        return [change for change in own if self._within(change.after, change) == later]

    def _is_of_value(self, change: Change) -> bool:
        """Say whether a change is to the value, or to a table that it is in."""
        if len(change.path) > len(self._path):
            return False
        return all(fold(one) == fold(other) for one, other in zip(change.path, self._path, strict=False))

    def _is_whole(self, change: Change) -> bool:
        """Say whether a change is to all of the character or the record that the value is in."""
        return len(self._path) > 2 and change.path == self._path[:2]

    def _is_guarding(self, change: Change) -> bool:
        """Say whether a change may alter who sees the value. An item of the stash is its own value, and has none."""
        if len(self._path) == 2 or change.path[:2] != self._path[:2]:
            return False
        return self._is_whole(change) or change.path[0] != "characters" or change.path[2] in _GUARDING_KEYS

    def _is_arrival(self, change: Change) -> bool:
        return len(change.path) == 2 and change.before is None

    def _within(self, stored: object, change: Change) -> object:
        """Return the value within one side of a change. A counter may be a bare number in place of a table."""
        return stored_at(stored, self._path[len(change.path) :])

    def _explained(
        self, reading: _ValueAtEntry, before: object, after: object, is_first: bool
    ) -> ValueChange:
        """Return a change, with the lines of its entry that say most about it."""
        entry, page = reading.entry, reading.page
        change = ValueChange(None, entry.session, before, after, is_first=is_first)
        if page not in self._causes:  # Changes are explained in order, so only the last page's are kept.
            self._causes = {page: CAUSES.of(page, self._reader)}
        told = self._causes[page].get(str(entry.id))
        if not told:
            return change
        lines, note = told
        cause = _cause_among(lines, reading.name or "", words_for(self._traced.path[-1]))
        if entry.is_merge:
            cause = lines[0]
        if note and note not in cause:
            cause += f" # {note}"
        return change._replace(entry=entry.id, cause=cause)


def _cause_among(lines: Sequence[str], owner: str, words: Sequence[str]) -> str:
    """Return the lines that name both the owner and the value, as a wait may have several, or else the nearest."""
    if len(lines) == 1:
        return lines[0]
    names_owner = re.compile(rf"(?<!\w){re.escape(owner)}(?!\w)").search
    of_owner = list(filter(names_owner, lines))
    of_value = [line for line in lines if any(word in line for word in words)]
    causes = [line for line in of_owner if line in of_value]
    if not causes:
        return (of_owner or of_value or lines)[0]
    if len(causes) > _MOST_CAUSES:
        causes[_MOST_CAUSES:] = [f"and {len(causes) - _MOST_CAUSES} more"]
    return "; ".join(causes)


def stored_at(stored: object, path: Sequence[str]) -> object:
    """Return what is at a path into stored data, however its keys are spelled. Only a table is looked into."""
    for key in path:
        if isinstance(stored, Mapping):
            stored = next((value for name, value in stored.items() if fold(name) == fold(key)), None)
    return stored
