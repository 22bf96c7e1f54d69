"""Encounters: NPCs kept ready to bring in together."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from engine.api.declarations import DICE, Arg
from engine.api.kinds import Args, Number
from engine.base import limits
from engine.base.errors import Refusal
from engine.base.lines import Span
from engine.base.text import count, fold
from engine.commands.characters import bring_in
from engine.dice.parser import parse
from engine.model.campaign import CHARACTER_KEYS, Tree
from engine.model.trees import character_from, character_tree
from engine.parsing.common_kinds import RecordName, Words
from engine.runtime.draft import Draft
from engine.storage.character_reader import blocks_in, read_common_keys, read_later_keys
from engine.storage.faults import Keys
from engine.storage.records import RecordKind, Source


def _read(value: object, where: str, source: Source) -> list[Tree]:
    members: list[Tree] = []
    for block, place in blocks_in([value] if isinstance(value, Mapping) else value, where, source.faults):
        keys = Keys(block, place, (*CHARACTER_KEYS, "count"), source.faults)
        numbers = {
            "count": keys.get("count", Number(1, limits.CHARACTERS).read),
            "hp": keys.get("hp", _number_or_dice),
            "max_hp": keys.get("max_hp", Number(0).read),
        }
        member = read_later_keys(read_common_keys(keys, source), (where,), place, source)
        member |= {key: number for key, number in numbers.items() if number is not None}
        members.append({key: value for key, value in member.items() if key != "npc"})
    return members


def _number_or_dice(value: object) -> int | str:
    if isinstance(value, str) and (expression := parse(value)).has_dice:
        return expression.text
    return Number(0).read(value)


def _roll_call(members: Sequence[Tree]) -> str:
    return ", ".join(
        f"{member['name']} ×{member['count']}" if member.get("count", 1) > 1 else member["name"]
        for member in members
    )


ENCOUNTERS = RecordKind(
    "encounters", "encounter", _read, shown=False, summary=_roll_call, words=_roll_call, reserved=True
)


@ENCOUNTERS.command(
    "encounter",
    "Bring in a prepared encounter's NPCs",
    Arg("name", RecordName(ENCOUNTERS), "An encounter of the campaign"),
    DICE,
)
def encounter(draft: Draft, args: Args) -> None:
    draft.report.say_to_gm("Encounter: ", Span(args["name"], "name"))
    for member in ENCOUNTERS.of(draft.campaign)[args["name"]]:
        fields = {key: value for key, value in member.items() if key not in ("count", "hp")}
        pattern = character_from({"id": "", "npc": True, **fields})
        hp = member.get("hp", member.get("max_hp"))
        copies = member.get("count") or (1 if draft.roster().exact(pattern.name) else None)
        bring_in(draft, pattern, copies, None if hp is None else parse(str(hp)))


@ENCOUNTERS.command(
    "encounter save", "Save the present foes as an encounter", Arg("name", Words(), "What to call it")
)
def encounter_save(draft: Draft, args: Args) -> None:
    if not (foes := [foe for foe in draft.campaign.characters.values() if foe.is_foe and not foe.away]):
        raise Refusal("There are no foes to save. Add some: add Goblin npc count=3")
    if fold(args["name"]) == "save":
        raise Refusal("An encounter cannot be called save.")
    members: list[dict[str, Any]] = []
    for foe in foes:
        copy = re.fullmatch(r"(.+) [0-9]+", foe.name)
        fresh = replace(
            foe, name=copy[1] if copy else foe.name, hp=foe.max_hp, max_hp=None, temp=0, effects={}, at=""
        )
        member = {
            key: value for key, value in character_tree(fresh).items() if key not in ("id", "npc", "count")
        }
        if twin := copy and next((it for it in members if it == member | {"count": it.get("count")}), None):
            twin["count"] += 1
        else:
            members.append(member | {"count": 1} if copy else member)
    name = ENCOUNTERS.spelling(draft.campaign, args["name"])
    draft.put_record(ENCOUNTERS, name, members)
    draft.report.say_to_gm("Saved the encounter ", Span(name, "name"), f": {count(len(foes), 'foe')}")
