"""What the index keeps of a run's changes, as plain data: for going back through it, and for tracing a value."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import Any, NamedTuple

from engine.model.changes import Change, Path, inverse, owner_of
from engine.model.entries import Entry
from engine.model.replay import Step, records_made, shortened
from engine.model.texts import Splice, TextEdit
from engine.storage.campaign.records import is_renaming


class Renaming(NamedTuple):
    """The entry `id` gave a record of the kind `key` a `new` name."""

    id: int
    key: str
    old: str
    new: str


class Rewind(NamedTuple):
    """The way back through some entries. `undoing` takes them all back; `known` counts those that say what changed."""

    undoing: Sequence[Step]
    known: int
    renamings: Sequence[Renaming]

    @classmethod
    def of(cls, entries: Sequence[Entry]) -> "Rewind":
        undoing = shortened(inverse(entry.changes or entry.echoed) for entry in reversed(entries))
        renamed = [
            Renaming(entry.id, old[0], old[1], new[1])
            for entry in entries
            for old, new in renamings(entry.changes)
        ]
        known = [entry for entry in entries if not _lacks_its_changes(entry)]
        return cls(undoing, len(known), renamed)

    def to_data(self) -> list[Any]:
        steps = [list(map(_change_data, step)) for step in self.undoing]
        return [steps, self.known, self.renamings]

    @classmethod
    def from_data(cls, data: Sequence[Any]) -> "Rewind":
        undoing, known, renamed = data
        steps = [list(map(_change, step)) for step in undoing]
        return cls(steps, known, list(map(Renaming._make, renamed)))


class Changed(NamedTuple):
    """An entry, with only what it changed of one character or one kind of record, and what it amends."""

    id: int
    session: int
    undoable: bool
    is_merge: bool
    strikes: Sequence[int]
    changes: Sequence[Change]


def renamings(step: Step) -> Iterator[tuple[Path, Path]]:
    """Yield the old path and the new of each of the campaign's records that a step renames."""
    whole = [change for change in step if len(change.path) == 2 and not change.is_character]
    gone = [change for change in whole if change.after is None and isinstance(change.before, Mapping)]
    come = [change for change in whole if change.before is None and isinstance(change.after, Mapping)]
    for old, new in product(gone, come):
        is_same_record = old.path[0] == new.path[0] and old.before == new.after  # As after a hand edit.
        if is_renaming(old, new) or is_same_record:
            yield old.path, new.path


def made_in(entries: Sequence[Entry]) -> list[Path]:
    """Return the records that some entries make, in order."""
    return [path for entry in entries for path in records_made(entry.changes)]


def changes_data(entries: Sequence[Entry]) -> dict[str, list[Any]]:
    """Return the entries that change something, by its owner. An amendment is listed under "" too."""
    by_owner: dict[str, list[Any]] = {}
    for entry in entries:
        own_changes: dict[str, list[Any]] = {}
        if entry.strikes and entry.undoable:
            own_changes[""] = []
        for change in entry.changes:
            if not change.edit:
                own_changes.setdefault(_owner(change.path), []).append(_change_data(change))
        for owner, changes in own_changes.items():
            row = [entry.id, entry.session, entry.undoable, entry.is_merge, entry.strikes, changes]
            by_owner.setdefault(owner, []).append(row)
    return by_owner


def changed_in(data: dict[str, list[Any]], path: Path) -> Iterator[Changed]:
    """Yield, from `changes_data`, the amendments and the entries that change the owner of a path, in order."""
    rows = {row[0]: row for row in (*data.get("", ()), *data.get(_owner(path), ()))}
    for id in sorted(rows):
        _, session, undoable, is_merge, strikes, changes = rows[id]
        yield Changed(id, session, undoable, is_merge, strikes, list(map(_change, changes)))


def _lacks_its_changes(entry: Entry) -> bool:
    """Say whether an entry is a hand edit that the first release logged without its values."""
    return entry.format == 1 and entry.is_hand_edit and not entry.changes


def _owner(path: Path) -> str:
    return " ".join(owner_of(path))


def _change_data(change: Change) -> list[Any]:
    return [change.path, change.before, change.after, change.at, change.edit]


def _change(data: Sequence[Any]) -> Change:
    path, before, after, at, edit = data
    if edit:
        old_digest, new_digest, length, splices = edit
        edit = TextEdit(old_digest, new_digest, length, tuple(map(Splice._make, splices)))
    return Change(tuple(path), before, after, at, edit=edit)
