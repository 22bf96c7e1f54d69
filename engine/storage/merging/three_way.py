"""Merges two states of a campaign that began from a third."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from engine.model.campaign import Campaign, Tree
from engine.model.changes import Change, Path, apply, diff_trees, inverse, is_unit, stale, value_at, value_in
from engine.model.merge_rules import as_text
from engine.storage.merging.names import Origin, Version, rename_namesakes, same_thing_in, set_apart
from engine.storage.merging.rules import (
    CHARACTERS,
    KeptHidden,
    MergeRules,
    Overwritten,
    Remark,
    campaign_of,
    whole_tree,
    with_value,
)


class State(NamedTuple):
    """A campaign, and the origin of each character and record that was made since the copies parted."""

    campaign: Campaign
    origins: Mapping[Path, Origin] = {}


# For each path that one side's entries changed, the number of the last that did.
Touches = Mapping[Path, int]


class ThreeWay:
    """The merge of two sides. `state` is its result, and `remarks` has what people must be told of it.

    Where the entries do not say which side changed a value later, it is the second.
    """

    def __init__(
        self,
        rules: MergeRules,
        base: State,
        sides: tuple[State, State],
        touches: tuple[Touches, Touches] = ({}, {}),
    ) -> None:
        self._rules, self._touches = rules, touches
        old, one, other = (
            Version(whole_tree(state.campaign), dict(state.origins)) for state in (base, *sides)
        )
        self.remarks: list[Remark] = [*set_apart(old, one, other, rules)]
        tree = self._table((), old.tree, one.tree, other.tree)
        merged = Version({CHARACTERS: {}, **tree}, one.origins | other.origins)
        self.remarks += rename_namesakes(merged)
        for thing in list(rules.things_in(merged.tree)):
            merged.tree = self._with_secrets_kept(merged.tree, thing, old.tree, (one.tree, other.tree))
        self.state = State(campaign_of(merged.tree), merged.origins)

    def _value(self, path: Path, base: Any, one: Any, other: Any) -> Any:
        """Merge the value at a path. None is absent."""
        if one == base:
            return other
        if other == base:
            return one
        earlier, later = one, other
        if _last_touch(self._touches[0], path) > _last_touch(self._touches[1], path):
            earlier, later = other, one
        rule, kind = self._rules.rule_for(path), self._rules.kind_in(path[:-1])
        is_removed = kind and not kind.one_per_name and None in (one, other)
        if rule and not is_removed:
            return rule(base, earlier, later)

        is_character = path[:-1] == (CHARACTERS,)
        is_whole = bool(kind) or is_character or is_unit(path)
        are_tables = all(value is None or isinstance(value, Mapping) for value in (base, one, other))
        if are_tables and not is_whole:
            return self._table(path, base or {}, one or {}, other or {}) or None
        is_same_thing = base is not None or (kind and kind.one_per_name)
        if not (are_tables and is_same_thing and one is not None and other is not None):
            return self._later_of(path, base, earlier, later)
        merged = self._table(path, base or {}, one, other)
        if is_character:
            return _within_bounds(merged, base)
        if kind:
            bounded = kind.after_merge(merged, earlier, later)
            if kind.audience(bounded) != kind.audience(merged):
                self.remarks.append(KeptHidden(path))
            return bounded
        return merged

    def _table(self, path: Path, base: Tree, one: Tree, other: Tree) -> dict[str, Any]:
        """Merge a table key by key. Its order is that of a side that changed the order."""
        keys = {**one, **other}
        if [key for key in other if key in base] != [key for key in base if key in other]:
            keys = {**other, **one}
        values = {key: self._value((*path, key), base.get(key), one.get(key), other.get(key)) for key in keys}
        return {key: value for key, value in values.items() if value is not None}

    def _later_of(self, path: Path, base: Any, earlier: Any, later: Any) -> Any:
        """Choose the later value, and remark on the other. But what someone wrote in is not removed."""
        if later is None and isinstance(base, Mapping) and isinstance(earlier, Mapping):
            changes = diff_trees(base, earlier, path)
            if any(self._rules.rule_for(change.path) is as_text for change in changes):
                earlier, later = later, earlier
        if earlier != later:
            self.remarks.append(Overwritten(path, earlier, later))
        return later

    def _with_secrets_kept(self, merged: Tree, thing: Path, base: Tree, sides: tuple[Tree, Tree]) -> Tree:
        """Return the merged tree with a character or record seen by nobody whom a side that changed it kept out."""
        old = value_in(base, thing)
        for path, rule in self._rules.secrets_of(thing):
            value = kept = value_in(merged, path)
            for side, touches in zip(sides, self._touches, strict=True):
                own = value_in(side, thing)
                if own is not None and old is not None and (own != old or path in touches):
                    kept = rule(None, kept, value_in(side, path))
            if kept != value:
                merged = with_value(merged, path, kept)
            is_disputed = all(value_in(side, thing) not in (None, old) for side in sides) or kept != value
            was_overruled = any(value_in(side, path) not in (kept, value_in(base, path)) for side in sides)
            if is_disputed and was_overruled:
                self.remarks.append(KeptHidden(thing))
        return merged


def rebased(campaign: Campaign, changes: Sequence[Change], rules: MergeRules) -> Campaign:
    """Make an entry's changes in a campaign that may differ from the one that they were made to."""
    if not stale(campaign, changes):
        return apply(campaign, changes)
    plain = with_edits_made(changes, campaign)
    before = apply(campaign, inverse(plain))
    return ThreeWay(rules, State(before), (State(campaign), State(apply(before, plain)))).state.campaign


def with_edits_made(changes: Sequence[Change], campaign: Campaign) -> list[Change]:
    """Return the changes with each edit as the whole text that it makes of this campaign's, whether it fits or not."""
    plain = []
    for change in changes:
        if not change.edit:
            plain.append(change)
            continue
        text = value_at(campaign, change.path)
        if isinstance(text, str):
            plain.append(Change(change.path, text, change.edit.made_in(text)))
        else:
            plain.append(Change(change.path, text, change.edit.made_in("").strip() or None))
    return plain


def with_nothing_unhidden(
    new: Campaign, old: Campaign, rules: MergeRules
) -> tuple[Campaign, list[KeptHidden]]:
    """Return a campaign with all that was hidden in an `old` one still so, and say what that took."""
    tree, old_tree = whole_tree(new), whole_tree(old)
    hiding: dict[Path, Change] = {}
    for thing in rules.things_in(tree):
        old_thing = value_in(old_tree, same_thing_in(old_tree, thing, tree))
        for path, rule in rules.secrets_of(thing):
            value = value_in(tree, path)
            kept = rule(None, value, value_in(old_thing, path[len(thing) :]))
            was_there = path == thing or old_thing is not None
            if was_there and kept != value:
                hiding[thing] = Change(path, value, kept)
    for id, character in new.characters.items():
        was = old.characters.get(id)
        if was and was.hidden and not character.hidden and was.at != character.at:
            hiding[CHARACTERS, id] = Change((CHARACTERS, id, "hidden"), after=True)
    return apply(new, hiding.values()), list(map(KeptHidden, hiding))


def with_texts_merged(changes: Sequence[Change], campaign: Campaign, rules: MergeRules) -> list[Change]:
    """Return changes for a campaign whose texts have been edited since, such that both edits stand."""
    merged = []
    for change in changes:
        text = value_at(campaign, change.path)
        if text != change.before and rules.rule_for(change.path) is as_text:
            change = replace(change, after=as_text(change.before, text, change.after) or change.after)
        merged.append(change)
    return merged


def _last_touch(touches: Touches, path: Path) -> int:
    """Return the number of the last entry that changed a value, or anything in or around it."""
    place = Change(path)
    return max((number for other, number in touches.items() if place.overlaps(Change(other))), default=0)


def _within_bounds(character: Tree, base: Tree) -> Tree:
    """Return a character whose hit points fit their maximum. Healing does not raise one whom the other side killed."""
    hp, most = character.get("hp"), character.get("max_hp")
    if hp is None or most is None:
        return with_value(with_value(character, ("hp",), None), ("max_hp",), None)
    if character.get("dead") and not base.get("dead"):
        hp = 0
    return {**character, "hp": min(hp, most)}
