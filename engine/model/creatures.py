"""Patterns for NPCs, as a file has them: creatures, and the members of an encounter."""

from collections.abc import Mapping
from typing import TypedDict, TypeVar, cast

from engine.model.campaign import with_key


class Npc(TypedDict, total=False):
    """What an NPC is made from. Like a character, it may also have sheets, other records and a person's own keys."""

    name: str
    hp: int | str  # Dice are rolled for each copy.
    max_hp: int
    ally: bool
    neutral: bool
    hidden: bool
    at: str
    notes: str
    actions: Mapping[str, object]
    counters: Mapping[str, object]


class Creature(Npc, total=False):
    """A stat block, whose name is its heading. Its `stats` are by their own labels, and belong to no ruleset."""

    hit_dice: int | str
    stats: Mapping[str, object]


class Member(Npc, total=False):
    """One of an encounter's NPCs, which always has a name."""

    count: int | str  # Dice are rolled each time.


AnyNpc = TypeVar("AnyNpc", bound=Npc)


def sheet_of(npc: Npc, rules: str) -> Mapping[str, object]:
    """Return a pattern's sheet for a ruleset, which is empty if it has none."""
    sheet = npc.get(rules)
    return sheet if isinstance(sheet, Mapping) else {}


def with_sheet(npc: AnyNpc, rules: str, sheet: Mapping[str, object]) -> AnyNpc:
    """Return a copy of a pattern with this sheet for a ruleset, or without one if it is empty."""
    return cast(AnyNpc, with_key(npc, rules, sheet))


def overlaid(base: Mapping[str, object], own: Mapping[str, object]) -> Creature:
    """Return one pattern's fields with another's on top. Of a table that both have, such as a sheet, each key counts."""
    fields = {**base, **own}
    for key, value in own.items():
        beneath = base.get(key)
        if isinstance(value, Mapping) and isinstance(beneath, Mapping):
            fields[key] = {**beneath, **value}
    return cast(Creature, fields)
