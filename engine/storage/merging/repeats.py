"""Finds what two copies both did that is one deed, and so counts once."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import suppress

from engine.model.campaign import Campaign, Tree
from engine.model.changes import Change, Path, apply, as_stored, diff, value_at
from engine.model.entries import Entry
from engine.storage.history.history_format import change_tree, changes_from
from engine.storage.merging.names import struck_by
from engine.storage.merging.rules import MergeRules
from engine.storage.merging.three_way import rebased
from engine.storage.typed_data import MALFORMED


def deed_between(before: Campaign, after: Campaign) -> list[Tree]:
    """Return what a deed changed, as the `once` of an entry's memo holds it."""
    return [change_tree(as_stored(change)) for change in diff(before, after)]


def deeds_in(entries: Sequence[Entry]) -> dict[Hashable, Sequence[Change]]:
    """Return the changes of each deed that another copy may have done too, under a key that both would give it.

    A deed is an undo, a redo, or one change of something that an entry's memo says happens `once`.
    """
    deeds: dict[Hashable, Sequence[Change]] = {}
    for entry in entries:
        if not entry.undoable and (entry.restores, entry.strikes) in deeds:
            del deeds[entry.restores, entry.strikes]  # An undo and its redo come to nothing.
        elif not entry.undoable:
            deeds[entry.strikes, entry.restores] = entry.changes
    struck = struck_by(entries)
    for entry in entries:
        if entry.id not in struck:
            with suppress(*MALFORMED):
                for name, trees in entry.memo.get("once", {}).items():
                    deeds |= {(name, change.path): [change] for change in changes_from(trees)}
    return deeds


def with_deed(base: Campaign, changes: Sequence[Change], rules: MergeRules) -> Campaign:
    """Return the base of a merge with a deed done. A count may pass its bounds, as only differences from it matter."""
    others = []
    for change in changes:
        if rules.is_count(change.path):
            number = (value_at(base, change.path) or 0) + (change.after or 0) - (change.before or 0)
            base = apply(base, [Change(change.path, after=number)])
        else:
            others.append(change)
    return rebased(base, others, rules)


def copied_by_hand(entries: Iterable[Entry], others: Iterable[Entry]) -> Iterator[Change]:
    """Yield each change of a hand edit that sets a value just as another copy's entry did.

    Such a value came from that copy's file, and is no second change.
    """
    theirs: dict[Path, list[Change]] = {}
    for other in others:
        for change in other.changes:
            theirs.setdefault(change.path, []).append(change)
    for entry in entries:
        if not entry.is_hand_edit:
            continue
        for mine in entry.changes:
            if any(_is_like(mine, change) for change in theirs.get(mine.path, ())):
                yield mine


def _is_like(one: Change, other: Change) -> bool:
    if one.is_character and one.after and other.after:
        return bool(one.after["name"] == other.after["name"])
    return not one.edit and not other.edit and one.after == other.after
