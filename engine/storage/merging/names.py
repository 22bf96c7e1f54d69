"""Keeps apart the characters and records that two copies each made under one name."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, count

from engine.base import limits
from engine.base.text import fold
from engine.model.campaign import Tree, new_id
from engine.model.changes import Change, Path, is_unit, value_in
from engine.model.entries import Entry
from engine.model.seats import ONLOOKER
from engine.model.trees import character_from, character_tree
from engine.storage.campaign.records import AnyKind, is_renaming
from engine.storage.merging.rules import CHARACTERS, MergeRules, Renamed, with_value

# The number of the entry that made a character or a record, and its path then. No merge or renaming changes
# this. For one that is older than the fork, the number is 0 and the path is the one that it had at the fork.
Origin = tuple[int, Path]


@dataclass
class Version:
    """A whole tree that is being merged, and the origin of what was made since the copies parted."""

    tree: Tree
    origins: dict[Path, Origin]

    def move(self, old: Path, new: Path) -> None:
        """Give a character another id, or a record another name."""
        value = value_in(self.tree, old)
        if value is None or value_in(self.tree, new) is not None:
            return
        items = value_in(self.tree, old[:-1]).items()
        table = {new[-1] if key == old[-1] else key: item for key, item in items}
        self.tree = with_value(self.tree, old[:-1], table)
        if old in self.origins:
            self.origins[new] = self.origins.pop(old)
        if old[:-1] == (CHARACTERS,):
            self.tree = _repointed(with_value(self.tree, (*new, "id"), new[-1]), old[-1], new[-1])

    def path_of(self, origin: Origin) -> Path | None:
        """Return where a character or record is in this version, if it is anywhere."""
        number, first = origin
        paths = [path for path, other in self.origins.items() if other == origin]
        if not number and first not in self.origins:
            paths.append(first)
        return next((path for path in paths if value_in(self.tree, path) is not None), None)

    def made_at(self, path: Path) -> int:
        """Return the number of the entry that made something, or 0 if it is older than the fork."""
        number, _ = self.origins.get(path, (0, path))
        return number


def origins_after(entry: Entry, origins: Mapping[Path, Origin]) -> dict[Path, Origin]:
    """Return the origins of things once an entry has made some, and renamed others."""
    wholes = _wholes(entry)
    after = dict(origins)
    for made in (change for change in wholes if change.before is None):
        gone = next((change for change in wholes if is_renaming(change, made)), None)
        if gone:
            after[made.path] = after.pop(gone.path, (0, gone.path))
        elif made.path not in after or _is_a_command(entry):
            after[made.path] = entry.id, made.path
    return after


def made_anew(entries: Sequence[Entry]) -> set[Path]:
    """Return the paths at which commands removed a character or a record, and then made another."""
    struck = struck_by(entries)
    removed: set[Path] = set()
    made: set[Path] = set()
    for entry in entries:
        if entry.id in struck or not _is_a_command(entry):
            continue
        wholes = _wholes(entry)
        for change in wholes:
            if change.after is None and not any(is_renaming(change, other) for other in wholes):
                removed.add(change.path)
                made.discard(change.path)
            elif change.before is None and change.path in removed:
                made.add(change.path)
    return made


def struck_by(entries: Sequence[Entry]) -> set[int]:
    """Return the entries that these leave undone."""
    struck: set[int] = set()
    for entry in entries:
        struck = struck.difference(entry.restores).union(entry.strikes)
    return struck


def _is_a_command(entry: Entry) -> bool:
    """Say whether what an entry adds is new. An undo, a redo or a hand edit may bring back what was there."""
    return entry.undoable and not entry.is_hand_edit


def _wholes(entry: Entry) -> list[Change]:
    """Return the changes by which an entry made or removed characters and records."""
    changes = entry.changes or entry.echoed
    return [change for change in changes if not change.edit and (change.is_character or is_unit(change.path))]


def same_thing_in(other: Tree, thing: Path, tree: Tree) -> Path:
    """Return the path in another tree of a character or record of this one. Either may have renamed it."""
    if value_in(other, thing) is None:
        made = Change(thing, after=value_in(tree, thing))
        for name, record in (value_in(other, thing[:-1]) or {}).items():
            path = *thing[:-1], name
            if is_renaming(Change(path, before=record), made):
                return path
    return thing


def set_apart(base: Version, one: Version, other: Version, rules: MergeRules) -> list[Renamed]:
    """Move things until each has one path in all three versions, and no two share one."""
    renamed = [*_follow_moves(base, other, one), *_follow_moves(base, one, other)]
    made_by_both = one.tree[CHARACTERS].keys() & other.tree[CHARACTERS].keys() - base.tree[CHARACTERS].keys()
    for id in sorted(made_by_both):
        yielding = max(one, other, key=lambda side: _yields(side, id))
        yielding.move((CHARACTERS, id), _free_path((CHARACTERS, id), (base, one, other)))
    for table, kind in list(rules.tables_in(one.tree)):
        renamed += _set_records_apart(base, one, other, table, kind)
    return renamed


def rename_namesakes(merged: Version) -> Iterator[Renamed]:
    """Rename each character who shares a name with another."""
    characters = merged.tree[CHARACTERS]
    names = {fold(character["name"]) for character in characters.values()}
    kept: set[str] = set()
    for id in sorted(characters, key=lambda id: _yields(merged, id)):
        character = character_from(characters[id])
        if fold(character.name) in kept:
            renamed = character.renamed(_free_name(re.sub(r" \d{1,3}$", "", character.name), names))
            names.add(fold(renamed.name))
            merged.tree = with_value(merged.tree, (CHARACTERS, id), character_tree(renamed))
            yield Renamed((CHARACTERS, id), character.name)
        kept.add(fold(character.name))


def _yields(version: Version, id: str) -> tuple[bool, bool, int]:
    """Rank a character for giving up a name: one who is hidden, or else off stage, or else the newer."""
    character = version.tree[CHARACTERS][id]
    is_off_stage = fold(character.get("at", "")) not in ("", fold(version.tree.get("scene", "")))
    return "hidden" in character, is_off_stage, version.made_at((CHARACTERS, id))


def _follow_moves(base: Version, side: Version, rest: Version) -> Iterator[Renamed]:
    """Where one side has moved something, by a renaming or an earlier merge, move it in the other versions too."""
    for new, origin in list(side.origins.items()):
        old = base.path_of(origin)
        if old is None or old == new:
            continue
        aside = _free_path(new, (base, side, rest))
        is_taken = value_in(rest.tree, new) and not value_in(base.tree, new) and rest.path_of(origin) != new
        if is_taken and new[0] != CHARACTERS:
            yield Renamed(aside, new[-1])
        for version in (base, rest):
            path = version.path_of(origin)
            if path and path != new:
                version.origins[path] = origin
                version.move(new, aside)
                version.move(path, new)


def _free_path(taken: Path, versions: Sequence[Version]) -> Path:
    """Return a path beside another at which none of the versions has anything."""
    table, name = taken[:-1], taken[-1]
    tables = [value_in(version.tree, table) or {} for version in versions]
    if table == (CHARACTERS,):
        return CHARACTERS, new_id(name.partition("~")[0], *tables)
    return *table, _free_name(name, {fold(other) for other in chain(*tables)})


def _set_records_apart(
    base: Version, one: Version, other: Version, table: Path, kind: AnyKind
) -> Iterator[Renamed]:
    """In one table, spell each record alike, and rename one of any two that were made with one name."""
    old, ones, others = (
        {fold(name): (*table, name) for name in value_in(version.tree, table) or ()}
        for version in (base, one, other)
    )
    names = {*old, *ones, *others}
    for name in sorted(ones.keys() & others.keys()):
        sides = (one, ones[name]), (other, others[name])
        are_alike = value_in(one.tree, ones[name]) == value_in(other.tree, others[name])
        if name in old or kind.one_per_name or are_alike:
            spelling = others[name] if ones[name] == old.get(name) else ones[name]
            for version, path in (*sides, (base, old.get(name, spelling))):
                version.move(path, spelling)
            continue
        yielding, path = max(reversed(sides), key=lambda side: _record_yields(side[0], side[1], kind))
        new = _free_name(path[-1], names)
        names.add(fold(new))
        yielding.move(path, (*table, new))
        yield Renamed((*table, new), path[-1])


def _record_yields(version: Version, path: Path, kind: AnyKind) -> tuple[bool, bool, int]:
    """Rank a record for giving up a name: the one that fewer may see, or else the newer."""
    audience = kind.audience(value_in(version.tree, path))
    return not audience, ONLOOKER not in audience, version.made_at(path)


def _free_name(name: str, taken: Collection[str]) -> str:
    """Return a name with the first number after it that makes it none of these folded names."""
    numbered = (f"{name[: limits.NAME - 5]} {number}" for number in count(2))
    return next(new for new in numbered if fold(new) not in taken)


def _repointed(tree: Tree, old: str, new: str) -> Tree:
    """Return a whole tree in which all that names a character by the `old` id has the `new`."""
    for key in ("fight", "calls", "state"):
        tree = with_value(tree, (key,), _replaced(tree.get(key), old, new))
    for id, character in tree[CHARACTERS].items():
        for name, effect in character.get("effects", {}).items():
            if effect.get("of") == old:
                tree = with_value(tree, (CHARACTERS, id, "effects", name, "of"), new)
    return tree


def _replaced(value: object, old: str, new: str) -> object:
    """Return some data with `new` for each key and each value that is `old`."""
    if isinstance(value, Mapping):
        return {_replaced(key, old, new): _replaced(item, old, new) for key, item in value.items()}
    if isinstance(value, list):
        return [_replaced(item, old, new) for item in value]
    return new if value == old else value
