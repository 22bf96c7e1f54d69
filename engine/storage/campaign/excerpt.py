"""Reads back only the parts of a campaign file that an edit touched, so that a large file saves as fast as a small.

It only ever confirms that an edit says what was meant. In any doubt, the whole file is read.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

import tomli

from engine.base import limits
from engine.base.text import find, fold
from engine.model.campaign import Campaign, Character, Place, Tree
from engine.model.changes import ROSTER, Change
from engine.model.trees import OUTLINE_KEYS, character_tree
from engine.storage.campaign.campaign_reader import read_campaign
from engine.storage.campaign.character_reader import read_characters
from engine.storage.campaign.layout import Layout
from engine.storage.campaign.records import ReadingContext
from engine.storage.toml.decoding import Counts, check_depth, clean_keys, count_signs
from engine.storage.toml.sections import KeyPath, Section, is_pair, split_pair

# A pair this long is parsed once, however often its neighbours are edited. In the excerpt, a number stands in for it.
_LONG = 2000
_STAND_IN = "\0"
_ORDER = Change(("fight", "order"))


class Excerpt:
    """The top of a file, the blocks of the characters whom some changes touch, and the tables that they touch."""

    def __init__(self, changes: Sequence[Change], campaign: Campaign) -> None:
        self._changes, self._campaign = changes, campaign
        self.ids = {change.path[1] for change in changes if change.path[0] == "characters"}
        self._wanted = _records_touched(changes)
        self._is_cast_changed = any(map(_changes_the_cast, changes))
        self._keeps_order = not self._is_cast_changed and not any(map(_ORDER.overlaps, changes))
        if self._is_cast_changed:  # These may name a character in place of giving an id.
            self._wanted |= {"fight": None, "calls": None}

    def confirm(
        self, old: Layout, new: Layout, tree: Tree, ids: Sequence[str], context: ReadingContext
    ) -> tuple[dict[str, Any], Counts] | None:
        """If `new` holds the campaign, return its data, and by how much its counts differ from those of `old`.

        `tree` is the data of `old`, whose characters have these `ids`.
        """
        before, old_rest = self._parted(old)
        after, new_rest = self._parted(new)
        if old_rest != new_rest or not self._is_plainly_written(tree) or not self._is_readable_alone():
            return None
        part = _parsed(after)
        if not self._says_what_was_meant(part, new.word, context):
            return None
        counts = _counted(after).minus(_counted(before))
        return self._spliced(tree, ids, part, _parsed(before), new.word), counts

    def _parted(self, layout: Layout) -> tuple[list[Section], list[Section]]:
        """Return the sections that are in the excerpt, and those that are not."""
        inside: list[Section] = []
        outside: list[Section] = []
        for section in layout.sections:
            if section.owner:
                is_inside = section.owner in self.ids
            elif section.keys is None:
                continue  # It has only comments.
            else:
                is_inside = self._wants(section.keys)
            if is_inside:
                inside.append(section)
            else:
                outside.append(section)
        return inside, outside

    def _wants(self, heading: KeyPath) -> bool:
        """Say whether the excerpt has the section under a heading that is no character's."""
        if not heading:
            return True
        if heading[0] not in self._wanted:
            return False
        names = self._wanted[heading[0]]
        return names is None or len(heading) == 1 or heading[1] in names

    def _is_plainly_written(self, tree: Tree) -> bool:
        """Say whether the file spells the wanted keys as we do, and leaves none of them to be implied."""
        if any(key not in tree and find(key, tree) for key in self._wanted):
            return False
        if self._keeps_order and "fight" in self._wanted:
            # A turn that is not written is the first in the order.
            return {"order", "turn"} <= set(tree["fight"])
        return True

    def _is_readable_alone(self) -> bool:
        """Say whether the changes can be checked without reading the rest of the file."""
        characters = self._campaign.characters
        if self._is_cast_changed:
            names = {fold(character.name) for character in characters.values()}
            if not len(names) == len(characters) <= limits.CHARACTERS:
                return False
        return not any(change.path in (ROSTER, ("rules",)) for change in self._changes)

    def _says_what_was_meant(self, part: Tree, word: str, context: ReadingContext) -> bool:
        """Say whether the excerpt's data reads, with no error, as those parts of the campaign."""
        campaign = self._campaign
        fight = campaign.fight
        if fight and self._keeps_order and fight.turn in fight.present and "fight" in part:
            # The order is long and as it was, so the turn's own place stands for it.
            part = {**part, "fight": {**part["fight"], "order": [{"id": fight.turn}]}}
            campaign = replace(campaign, fight=replace(fight, order=(Place(fight.turn, 0),)))
        part = clean_keys(part)
        characters = read_characters(part.get(word, []), context)
        meant = [character for id, character in campaign.characters.items() if id in self.ids]
        if [*map(character_tree, characters.values())] != [*map(character_tree, meant)]:
            return False
        cast: Mapping[str, Character] = {}
        if "fight" in self._wanted or "calls" in self._wanted:
            cast = campaign.characters
        read = read_campaign(part, context, cast)
        for key, names in self._wanted.items():
            if key in OUTLINE_KEYS:
                if getattr(read, key) != getattr(campaign, key):
                    return False
            elif not _records_agree(read.records.get(key, {}), campaign.records.get(key, {}), names):
                return False
        return not context.faults.errors and not context.own_keys.found

    def _spliced(
        self,
        tree: Tree,
        ids: Sequence[str],
        new: Tree,
        old: Tree,
        word: str,
    ) -> dict[str, Any]:
        """Return a file's data with the `new` excerpt in place of the `old`."""
        spliced = dict(tree)
        for key, names in self._wanted.items():
            if names is None:
                spliced[key] = new.get(key)
            else:
                kept = {
                    name: value for name, value in tree.get(key, {}).items() if name not in old.get(key, {})
                }
                spliced[key] = kept | new.get(key, {})
        blocks = dict(zip(ids, tree.get(word, ()), strict=True))
        blocks |= zip(
            (id for id in self._campaign.characters if id in self.ids), new.get(word, ()), strict=True
        )
        spliced[word] = [blocks[id] for id in self._campaign.characters] or None
        return {key: value for key, value in spliced.items() if value is not None}


def _records_touched(changes: Sequence[Change]) -> dict[str, set[str] | None]:
    """Return, for each changed key at the top of the file, the records under it that changed, or None for all."""
    touched: dict[str, set[str] | None] = {}
    for change in changes:
        key, *below = change.path
        if key == "characters":
            continue
        names = touched.get(key, set())
        if key in OUTLINE_KEYS or not below or names is None:
            touched[key] = None
        else:
            touched[key] = names | {below[0]}
    return touched


def _changes_the_cast(change: Change) -> bool:
    """Say whether a change adds, removes or renames a character."""
    return change.path[0] == "characters" and change.path[2:3] in ((), ("name",))


def _records_agree(found: Mapping[str, object], meant: Mapping[str, object], names: set[str] | None) -> bool:
    """Say whether the records with these names, or with None all, are as meant, and no two names fold alike."""
    if names is None:
        names = set(meant)
    if any(found.get(name) != meant.get(name) for name in {*found, *names}):
        return False
    return len(set(map(fold, meant))) == len(meant)


def _statements(sections: Sequence[Section]) -> Iterator[str]:
    """Yield the headings and pairs, without the comments between them."""
    for section in sections:
        yield section.heading
        yield from filter(is_pair, section.body)


def _is_long(statement: str) -> bool:
    return len(statement) > _LONG and not statement.lstrip().startswith("[")


def _parsed(sections: Sequence[Section]) -> dict[str, Any]:
    """Return the data in some sections. The values of long pairs come from a cache."""
    lines = []
    long_values: list[object] = []
    for statement in _statements(sections):
        if _is_long(statement):
            pair = _long_pair(statement)
            lines.append(f'{pair.before_value}"\\u0000{len(long_values)}"\n')
            long_values.append(pair.value)
        else:
            lines.append(statement)

    def filled(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: filled(item) for key, item in value.items()}
        if isinstance(value, list):
            return [filled(item) for item in value]
        if isinstance(value, str) and value.startswith(_STAND_IN):
            return long_values[int(value[1:])]
        return value

    tree = tomli.loads("".join(lines))
    check_depth(tree)
    return dict(filled(tree))


def _counted(sections: Sequence[Section]) -> Counts:
    """Return what some sections would cost to parse."""
    statements = list(_statements(sections))
    counts = count_signs("".join(statement for statement in statements if not _is_long(statement)))
    for statement in filter(_is_long, statements):
        counts = counts.plus(_long_pair(statement).counts)
    return counts


class _LongPair(NamedTuple):
    before_value: str
    value: object
    counts: Counts


@lru_cache(maxsize=16)
def _long_pair(statement: str) -> _LongPair:
    before_value, text, _ = split_pair(statement)
    value = tomli.loads(f"value = {text}")["value"]
    check_depth(value, 4)
    return _LongPair(before_value, value, count_signs(statement))
