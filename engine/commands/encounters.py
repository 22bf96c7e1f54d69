"""Encounters: NPCs kept ready to bring in together."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import cast

from engine.api.declarations import DICE, Arg
from engine.api.kinds import Args, Number
from engine.base import limits
from engine.base.errors import Refusal
from engine.base.lines import Span
from engine.base.text import count, find, fold
from engine.commands.catalogue import Catalogue
from engine.commands.characters import roll_count
from engine.commands.creatures import bring_in_npc, find_creature, read_npc
from engine.dice.parser import looks_like_dice, parse
from engine.model.campaign import CHARACTER_KEYS, Character
from engine.model.creatures import Member, Npc, overlaid
from engine.model.order import copied_name
from engine.model.trees import character_tree
from engine.parsing.common_kinds import RecordName, Words
from engine.runtime.draft import Draft
from engine.storage.campaign.character_reader import blocks_in
from engine.storage.campaign.faults import Keys
from engine.storage.campaign.records import ReadingContext, RecordKind


def _read(value: object, where: str, context: ReadingContext) -> list[Member]:
    members = []
    if isinstance(value, Mapping):
        value = [value]
    for block, place in blocks_in(value, where, context.faults):
        creature_key = find("creature", block)
        if creature_key and not find("name", block):
            block = {**block, "name": block[creature_key]}
        keys = Keys(block, place, (*CHARACTER_KEYS, "count"), context.faults)
        copies = keys.get("count", _read_count)
        member = cast(Member, read_npc(keys, where, context))
        if copies:
            member["count"] = copies
        members.append(member)
    return members


def _read_count(value: object) -> int | str:
    """Read how many copies a member has: a number, or dice that are rolled each time."""
    if isinstance(value, str) and looks_like_dice(value):
        expression = parse(value)
        if expression.has_dice:
            return expression.text
    return Number(1, limits.CHARACTERS).read(value)


def _roll_call(members: Sequence[Member]) -> str:
    """Return the names of an encounter's members, each with its count if there are several."""
    names = []
    for member in members:
        name = member["name"]
        if member.get("count", 1) != 1:
            name += f" ×{member['count']}"
        names.append(name)
    return ", ".join(names)


ENCOUNTERS: RecordKind[Sequence[Member]] = RecordKind(
    "encounters", "encounter", _read, shown=False, summary=_roll_call, words=_roll_call, reserved=True
)


@ENCOUNTERS.command(
    "encounter",
    "Bring in a prepared encounter's NPCs, or list the encounters",
    Arg("name", RecordName(ENCOUNTERS), "An encounter of the campaign", optional=True),
    DICE,
)
def encounter(draft: Draft, args: Args) -> None:
    if not args["name"]:
        how = "Add some foes, and then: encounter save NAME"
        draft.answer = Catalogue(draft, ENCOUNTERS).listing(how)
        return
    draft.report.say_to_gm("Encounter: ", Span(args["name"], "name"))
    for member in ENCOUNTERS.of(draft.campaign)[args["name"]]:
        npc = _with_creature(draft, member)
        copies = member.get("count")
        if isinstance(copies, str):
            copies = roll_count(draft, parse(copies), npc["name"])
        if copies != 0:
            bring_in_npc(draft, npc, copies)


def _with_creature(draft: Draft, member: Member) -> Npc:
    """Return a member with what it does not say itself filled in from the creature that it names."""
    key = find("creature", member)
    wanted = member.get(key) if key else None
    if not isinstance(wanted, str):
        return member
    try:
        creature = find_creature(draft, wanted, whole_name=True)
    except Refusal as refusal:
        if member["name"] == wanted and "hp" not in member:
            raise
        # The key is older than its meaning, so it may be a person's own.
        draft.report.say_to_gm(Span(str(refusal), "mixed"))
        return member
    if "max_hp" in member:
        creature.pop("hp", None)
    npc = overlaid(creature, {field: value for field, value in member.items() if field != key})
    if member["name"] == wanted:
        npc["name"] = creature["name"]
    if "notes" in member and "notes" in creature:
        npc["notes"] = f"{member['notes']}\n\n{creature['notes']}"
    return npc


@ENCOUNTERS.command(
    "encounter save", "Save the present foes as an encounter", Arg("name", Words(), "What to call it")
)
def encounter_save(draft: Draft, args: Args) -> None:
    foes = [foe for foe in draft.campaign.characters.values() if foe.is_foe and not foe.away]
    if not foes:
        raise Refusal("There are no foes to save. Add some: add Goblin npc count=3")
    if fold(args["name"]) == "save":
        raise Refusal("An encounter cannot be called save.")
    name = ENCOUNTERS.spelling(draft.campaign, args["name"])
    draft.put_record(ENCOUNTERS, name, _as_members(foes))
    draft.report.say_to_gm("Saved the encounter ", Span(name, "name"), f": {count(len(foes), 'foe')}")


def _as_members(foes: Sequence[Character]) -> list[Member]:
    """Return foes as an encounter stores them. Numbered copies that are alike become one member with a count."""
    members: list[Member] = []
    for foe in foes:
        name = copied_name(foe.name)
        if not name:
            members.append(_as_member(foe, foe.name))
            continue
        member = _as_member(foe, name)
        for other in members:
            copies = other.get("count")
            if isinstance(copies, int) and other == {**member, "count": copies}:
                other["count"] = copies + 1
                break
        else:
            members.append({**member, "count": 1})
    return members


def _as_member(foe: Character, name: str) -> Member:
    """Return a foe's fields, as they would be alive, unhurt and with no effects."""
    fresh = replace(foe.alive(), name=name, hp=foe.max_hp, max_hp=None, temp=0, effects={}, at="")
    fields = {key: value for key, value in character_tree(fresh).items() if key not in ("id", "npc", "count")}
    return cast(Member, fields)
