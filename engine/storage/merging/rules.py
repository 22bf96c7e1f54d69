"""Finds the rule by which each value of a campaign merges, and says what a merge has to tell."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from engine.model.campaign import Campaign, Tree
from engine.model.changes import Path, value_in
from engine.model.merge_rules import SECRECY_RULES, MergeRule, as_count, as_hidden, as_text
from engine.model.trees import campaign_from, character_from, character_tree, outline_tree
from engine.storage.campaign.records import AnyKind

CHARACTERS = "characters"


class Overwritten(NamedTuple):
    """Both copies set a value, and one of them was `lost`. None is absent."""

    path: Path
    lost: Any
    kept: Any


class Renamed(NamedTuple):
    """The character or record now at `path` shared its `old` name with another."""

    path: Path
    old: str


class KeptHidden(NamedTuple):
    """The character or record at `path` is hidden from someone whom one version would have shown it."""

    path: Path


Remark = Overwritten | Renamed | KeptHidden


def whole_tree(campaign: Campaign) -> dict[str, Any]:
    """Return a campaign as one table, into which a change's path leads."""
    characters = {id: character_tree(character) for id, character in campaign.characters.items()}
    return outline_tree(campaign) | {CHARACTERS: characters}


def campaign_of(tree: Tree) -> Campaign:
    """Return the campaign in a `whole_tree`."""
    characters = {id: character_from(character) for id, character in tree.get(CHARACTERS, {}).items()}
    return campaign_from({key: value for key, value in tree.items() if key != CHARACTERS}, characters)


def with_value(tree: Tree, path: Path, value: Any) -> dict[str, Any]:
    """Return a table with the value at a path set, or with None removed."""
    if len(path) > 1:
        value = with_value(tree.get(path[0], {}), path[1:], value) or None
    if value is None:
        return {key: item for key, item in tree.items() if key != path[0]}
    return {**tree, path[0]: value}


def _as_hit_points(base: int | None, earlier: int | None, later: int | None) -> int | None:
    if base is None or earlier is None or later is None:
        return later
    return as_count(base, earlier, later) or 0


def _as_fight_order(
    base: Sequence[Tree] | None, earlier: Sequence[Tree], later: Sequence[Tree]
) -> list[Tree]:
    """Return the later order, with whoever joined, left or moved only in the earlier."""
    old = {place.get("id"): place for place in base or ()}
    places = {place.get("id"): place for place in later}
    for place in earlier:
        id = place.get("id")
        if id and places.get(id) == old.get(id):
            places[id] = place
    return sorted(places.values(), key=lambda place: -place["initiative"])


_CHARACTER_RULES: Mapping[str, MergeRule] = {
    "hp": _as_hit_points,
    "temp": as_count,
    "notes": as_text,
    "private": as_text,
    "hidden": as_hidden,
}


class MergeRules:
    """What characters, the fight and the kinds of record declare about merging."""

    def __init__(self, kinds: Sequence[AnyKind]) -> None:
        self._kinds = {(kind.on_characters, kind.key): kind for kind in kinds}

    def kind_in(self, table: Path) -> AnyKind | None:
        """Return the kind whose records the table at a path holds, if it holds any."""
        if len(table) == 1:
            return self._kinds.get((False, table[0]))
        if len(table) == 3 and table[0] == CHARACTERS:
            return self._kinds.get((True, table[2]))
        return None

    def tables_in(self, tree: Tree) -> Iterator[tuple[Path, AnyKind]]:
        """Yield the path of each table of records in a whole tree, with its kind."""
        tables: list[Path] = [(key,) for key in tree]
        tables += [(CHARACTERS, id, key) for id, character in tree[CHARACTERS].items() for key in character]
        for table in tables:
            kind = self.kind_in(table)
            if kind:
                yield table, kind

    def rule_for(self, path: Path) -> MergeRule | None:
        """Return the rule that is declared for the value at a path, if any is."""
        if path == ("fight", "order"):
            return _as_fight_order
        return self._declared(path).get("") or self._declared(path[:-1]).get(path[-1])

    def is_count(self, path: Path) -> bool:
        """Say whether the value at a path is a plain number, to which both copies' differences are made."""
        return self.rule_for(path) in (as_count, _as_hit_points)

    def secrets_of(self, thing: Path) -> Iterator[tuple[Path, MergeRule]]:
        """Yield the path and rule of each value that says who may see a character or a record."""
        for key, rule in self._declared(thing).items():
            if rule in SECRECY_RULES:
                yield (*thing, key) if key else thing, rule

    def things_in(self, tree: Tree) -> Iterator[Path]:
        """Yield the path of each character and record in a whole tree."""
        yield from ((CHARACTERS, id) for id in tree[CHARACTERS])
        for table, _ in self.tables_in(tree):
            yield from ((*table, name) for name in value_in(tree, table))

    def _declared(self, thing: Path) -> Mapping[str, MergeRule]:
        if len(thing) == 2 and thing[0] == CHARACTERS:
            return _CHARACTER_RULES
        kind = self.kind_in(thing[:-1])
        return kind.merges if kind else {}
