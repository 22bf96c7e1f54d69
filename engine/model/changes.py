"""The difference between two states of a campaign. Undo, recovery and hand edits are all made of it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from engine.model.campaign import Campaign, Character, Tree
from engine.model.texts import TextEdit
from engine.model.trees import OUTLINE_KEYS, campaign_from, character_from, character_tree, outline_tree

Path = tuple[str, ...]
ROSTER: Path = ("roster",)
# A change between two texts, of which one is longer than this, is stored as an edit.
_LONG_TEXT = 200


@dataclass(frozen=True, slots=True)
class Change:
    """One value, before and after; None is absent.

    A character who comes or goes has their position in `at`, and their block of the file in `source`.
    In an entry, a long text that changes has an `edit`, and then neither `before` nor `after`.
    """

    path: Path
    before: Any = None
    after: Any = None
    at: int | None = None
    source: str | None = None
    edit: TextEdit | None = None

    @property
    def is_character(self) -> bool:
        """Say whether a whole character comes or goes."""
        return len(self.path) == 2 and self.path[0] == "characters"

    def overlaps(self, other: "Change") -> bool:
        """Say whether one of the two values is, or is inside, the other."""
        return all(mine == theirs for mine, theirs in zip(self.path, other.path, strict=False))


def inverse(changes: Sequence[Change]) -> list[Change]:
    """Return the changes that undo these."""
    return [
        replace(change, before=change.after, after=change.before, edit=change.edit and change.edit.inverse())
        for change in changes
    ]


def as_stored(change: Change) -> Change:
    """Return a change as an entry holds it: for a long text, just the edit."""
    before, after = change.before, change.after
    if isinstance(before, str) and isinstance(after, str) and max(len(before), len(after)) > _LONG_TEXT:
        return Change(change.path, edit=TextEdit.between(before, after))
    return change


def diff(old: Campaign, new: Campaign) -> list[Change]:
    """Return the changes that make one campaign into another."""
    if old is new:
        return []
    changes: list[Change] = []
    for at, (id, before) in enumerate(old.characters.items()):
        after = new.characters.get(id)
        if after is None:
            changes.append(Change(("characters", id), before=character_tree(before), at=at))
        elif after is not before and after != before:
            changes += diff_trees(character_tree(before), character_tree(after), ("characters", id))
    for at, (id, after) in enumerate(new.characters.items()):
        if id not in old.characters:
            changes.append(Change(("characters", id), after=character_tree(after), at=at))
    old_order = [id for id in old.characters if id in new.characters]
    new_order = [id for id in new.characters if id in old.characters]
    if old_order != new_order:
        changes.append(Change(ROSTER, old_order, new_order))
    if old.fight and new.fight and old.fight.order == new.fight.order:  # It may be long, so leave it out.
        old = replace(old, fight=replace(old.fight, order=()))
        new = replace(new, fight=replace(new.fight, order=()))
    return [*changes, *diff_trees(outline_tree(old), outline_tree(new), ())]


def diff_trees(old: Tree, new: Tree, path: Path) -> Iterator[Change]:
    """Yield the changes that make one table into another. `path` is where both are."""
    for key in {**old, **new}:
        before, after, here = old.get(key), new.get(key), (*path, key)
        if before == after:
            continue
        are_tables = all(value is None or isinstance(value, Mapping) for value in (before, after))
        comes_or_goes = before is None or after is None
        if are_tables and not (comes_or_goes and is_unit(here)):
            yield from diff_trees(before or {}, after or {}, here)
        else:
            yield Change(here, before, after)


def apply(campaign: Campaign, changes: Iterable[Change]) -> Campaign:
    """Set each value to its `after`. Applying twice is the same as once.

    A change to what is gone is passed over, and so is an edit of any text but the one that it was made to.
    """
    outline: Tree = outline_tree(campaign)
    characters = dict(campaign.characters)
    edited: dict[str, Tree] = {}
    arrivals: list[Change] = []
    for change in changes:
        if change.path == ROSTER:
            characters = {id: characters[id] for id in (*change.after, *characters) if id in characters}
        elif change.path[0] != "characters":
            outline = _changed(outline, change, ())
        elif change.is_character:
            characters.pop(change.path[1], None)
            if change.after is not None:
                arrivals.append(change)
        elif change.path[1] in characters:
            id = change.path[1]
            tree = edited.get(id) or character_tree(characters[id])
            edited[id] = _changed(tree, change, change.path[:2])
    roster: list[Character] = []
    for id, character in characters.items():
        if id in edited:
            character = character_from(edited[id])
        roster.append(character)
    for change in sorted(arrivals, key=lambda change: change.at or 0):
        roster.insert(change.at or 0, character_from(change.after))
    return campaign_from(outline, {character.id: character for character in roster})


def stale(campaign: Campaign, changes: Iterable[Change]) -> list[Change]:
    """Return the changes that cannot be made, because the campaign no longer has their `before`."""
    return [change for change in changes if change.path != ROSTER and not _fits(change, campaign)]


def value_at(campaign: Campaign, path: Path) -> Any:
    """Return the value at a change's path, or None if there is none."""
    if path[0] != "characters":
        return value_in(outline_tree(campaign), path)
    character = campaign.characters.get(path[1])
    return value_in(character and character_tree(character), path[2:])


def value_in(tree: Any, path: Path) -> Any:
    """Return the value at a path into a table, or None if there is none."""
    for key in path:
        if not isinstance(tree, Mapping):
            return None
        tree = tree.get(key)
    return tree


def owner_of(path: Path) -> Path:
    """Return the start of a path that names its character, or else its key at the top of the file."""
    if path[0] == "characters":
        return path[:2]
    return path[:1]


def is_unit(path: Path) -> bool:
    """Say whether the table at a path comes and goes whole. Any other exists just while it has keys."""
    if path[0] == "characters":
        return len(path) == 4 and path[2] == "effects"
    return path in (("fight",), ("fight", "shown")) or (len(path) == 2 and path[0] not in OUTLINE_KEYS)


def _fits(change: Change, campaign: Campaign) -> bool:
    value = value_at(campaign, change.path)
    if change.edit:
        return change.edit.fits(value)
    return bool(value == change.before)


def _changed(tree: Tree, change: Change, above: Path) -> Tree:
    """Return a table with a change made. `above` is where the table is."""
    path = change.path[len(above) :]
    if not change.edit:
        return _put(tree, path, change.after, above)
    text = value_in(tree, path)
    if not change.edit.fits(text):
        return tree
    return _put(tree, path, change.edit.made_in(text), above)


def _put(tree: Tree, path: Path, value: Any, above: Path) -> Tree:
    """Return a table with the value at `path` set, or with None removed. `above` is where the table is."""
    key, here = path[0], (*above, path[0])
    if len(path) > 1:
        inner = tree.get(key)
        if not isinstance(inner, Mapping):
            if is_unit(here) or value is None:
                return tree
            inner = {}
        value = _put(inner, path[1:], value, here)
        if not value and not is_unit(here):
            value = None
    if value is None:
        return {other: item for other, item in tree.items() if other != key}
    return {**tree, key: value}
