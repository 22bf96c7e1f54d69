"""What a command can ask the history for, as in `history.standing(by_seat(reader), REPEATABLE)`."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from engine.model.changes import Change, Path, owner_of
from engine.model.entries import PLAYING_VERBS, Entry
from engine.storage.toml.toml_text import inline

_MOST_NEEDLES = 4


class EntryCondition(NamedTuple):
    """Something to look for. An entry meets it by having any of the `terms`.

    The index lists the terms in each run. The record of an entry that meets it also holds one of the `needles`,
    which spares parsing those that cannot.
    """

    terms: frozenset[str]
    needles: tuple[bytes, ...]

    def is_likely(self, data: bytes) -> bool:
        """Say whether these bytes may hold an entry that meets the condition."""
        return any(needle in data for needle in self.needles)


def terms_of(entry: Entry) -> Iterator[str]:
    """Yield the terms that an entry can be found by."""
    flags = {"again": entry.again, "readers": entry.readers, "changes": entry.changes, "play": entry.is_play}
    yield from (name for name, value in flags.items() if value)
    yield f"seat {entry.seat}"
    yield from (f"memo {key}" for key in entry.memo)
    yield from (f"roll {verdict.id} {verdict.roll}" for verdict in entry.verdicts)
    if entry.changes:
        yield from (f"about {id}" for id in entry.about)
    for change in entry.changes:
        yield f"sets {_spelled(change.path)}"
        yield from (f"under {_spelled(path)}" for path in _above(change.path))


def _condition(terms: Iterable[str], *needles: str) -> EntryCondition:
    return EntryCondition(frozenset(terms), tuple(needle.encode(errors="replace") for needle in needles))


REPEATABLE = _condition(["again"], "\nagain = ")
WRITTEN_IN_SECRET = _condition(["readers"], "\nreaders = ")
OFFERING = _condition(["memo offers"], "offers = ")
WITH_CHANGES = _condition(["changes"], "\nchanges = ")
PLAY = _condition(["play"], "\nthrows = ", "\nverdicts = ", *(f'\nverb = "{verb}"' for verb in PLAYING_VERBS))


def by_seat(reader: str) -> EntryCondition:
    return _condition([f"seat {reader}"], f"\nseat = {inline(reader)}")


def with_memo(key: str) -> EntryCondition:
    return _condition([f"memo {key}"], "\nmemo = ")


def with_tap(digest: str) -> EntryCondition:
    return _condition(["memo tap"], digest)


def rolled_by(id: str, roll: str) -> EntryCondition:
    return _condition([f"roll {id} {roll}"], f"roll = {inline(roll)}, id = {inline(id)}")


def touching(changes: Sequence[Change], characters: Iterable[str] = ()) -> EntryCondition:
    """Match entries that change one of the same values, or change anything and are about these characters."""
    terms = [f"about {id}" for id in characters]
    # Only a path's first keys are sought, since a change to the whole of a table has no more.
    owners = {owner_of(change.path) for change in changes}
    needles = [f"path = {inline(owner)}".removesuffix("]") for owner in owners]
    if terms or len(needles) > _MOST_NEEDLES:
        needles = ["\nchanges = "]
    for change in changes:
        terms += (f"sets {_spelled(path)}" for path in (*_above(change.path), change.path))
        terms.append(f"under {_spelled(change.path)}")
    return _condition(terms, *needles)


def _above(path: Path) -> Iterator[Path]:
    """Yield the path of each table that a value is inside."""
    return (path[:size] for size in range(1, len(path)))


def _spelled(path: Path) -> str:
    return "\t".join(path)
