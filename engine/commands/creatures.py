"""Creatures: patterns for NPCs, kept in the campaign or the library."""

from collections.abc import Mapping
from typing import cast

from engine.api.declarations import DICE, Arg, Keyword
from engine.api.fields import field_named, write_field
from engine.api.kinds import Args, Number, Text
from engine.base.errors import Refusal
from engine.base.lines import Span, Spans
from engine.base.text import clean, find, fold
from engine.commands.catalogue import Catalogue, CatalogueName, Listed, flag_after_name
from engine.commands.characters import bring_in, roll_count
from engine.dice.parser import parse
from engine.model.campaign import CHARACTER_KEYS, Tree
from engine.model.creatures import Creature, Npc, sheet_of, with_sheet
from engine.model.trees import character_from
from engine.parsing.common_kinds import Notation
from engine.runtime.draft import Draft
from engine.storage.campaign.character_reader import read_common_keys, read_later_keys
from engine.storage.campaign.faults import Faults, Keys
from engine.storage.campaign.own_keys import OwnKeys
from engine.storage.campaign.records import ReadingContext, RecordKind, Schema

# What sheets call the stats that spreadsheets spell out.
_SHORT_NAMES = {"armorclass": "ac", "armourclass": "ac"} | {
    name: name[:3] for name in ("strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma")
}


def read_npc(keys: Keys, owner: str, context: ReadingContext) -> Tree:
    """Read what a creature shares with a member of an encounter: a character's fields, with dice for `hp`."""
    numbers = {"hp": keys.get("hp", _number_or_dice), "max_hp": keys.get("max_hp", Number(0).read)}
    npc = read_later_keys(read_common_keys(keys, context), (owner,), keys.where, context)
    npc.pop("npc", None)
    return npc | {key: number for key, number in numbers.items() if number is not None}


def _number_or_dice(value: object) -> int | str:
    if isinstance(value, str):
        expression = parse(value)
        if expression.has_dice:
            return expression.text
    return Number(0).read(value)


def _read(value: object, where: str, context: ReadingContext) -> Creature:
    if isinstance(value, Mapping):
        # Its heading is its name, but the reader of characters wants a key for that.
        value = {**value, find("name", value) or "name": "creature"}
    keys = Keys(value, where, (*CHARACTER_KEYS, "hit_dice", "stats"), context.faults)
    creature = cast(Creature, read_npc(keys, where, context))
    del creature["name"]
    hit_dice = keys.get("hit_dice", _number_or_dice)
    if hit_dice is not None:
        creature["hit_dice"] = hit_dice
    stats = keys.table("stats")
    if stats:
        creature["stats"] = dict(stats)
    return creature


CREATURES: RecordKind[Creature] = RecordKind(
    "creatures",
    "creature",
    _read,
    in_library=True,
    shown=False,
    summary=lambda creature: f"{creature['hp']} hp" if "hp" in creature else "",
    words=lambda creature: creature.get("notes", ""),
)


def _checked(draft: Draft, listed: Listed) -> Creature:
    """Return a copy of a creature. One from the library is checked now; the campaign's were when it opened."""
    if not listed.file:
        return CREATURES.of(draft.campaign)[listed.name].copy()
    context = ReadingContext(Schema(draft.registry.names, draft.kinds), Faults(listed.path), OwnKeys(()))
    creature = _read(listed.written, f"creatures.{listed.name}", context)
    context.faults.check()
    if context.own_keys.found:
        raise Refusal(context.faults.warnings[-1])
    return creature


def find_creature(draft: Draft, name: str, *, whole_name: bool = False, rolled: bool = False) -> Npc:
    """Return a creature as the fields of an NPC. Its stats are on the sheet in use where they fit, or in its notes."""
    catalogue = Catalogue(draft, CREATURES)
    listed = catalogue.exactly(name) if whole_name else catalogue.find(name, spawn)
    if not listed:
        raise catalogue.missing(name)
    npc = _checked(draft, listed)
    npc["name"] = Text().read(listed.name)
    hit_dice = npc.pop("hit_dice", None)
    has_hit_points = "hp" in npc or "max_hp" in npc
    if hit_dice and (rolled or not has_hit_points):
        npc.pop("max_hp", None)
        npc["hp"] = hit_dice
    rules = draft.ruleset.name
    notes = []
    for label, value in npc.pop("stats", {}).items():
        sheet = _with_stat(draft, sheet_of(npc, rules), label, value)
        if sheet is not None:
            npc = with_sheet(npc, rules, sheet)
        has_remark = isinstance(value, str) and "(" in value
        if sheet is None or has_remark:
            notes.append(f"{label}: {value}")
    own_notes = npc.get("notes", "")
    if listed.file:
        from engine.importing.creatures.repeats import without_repeats

        own_notes = without_repeats(own_notes, rules, npc)
    npc["notes"] = "\n".join([*notes, own_notes]).strip()
    if not npc["notes"]:
        del npc["notes"]
    return npc


def _with_stat(draft: Draft, sheet: Tree, label: str, value: object) -> Tree | None:
    """Return a sheet with a stat on it, or None if it does not fit. "15 (leather)" fits as 15."""
    ruleset = draft.ruleset
    short_label = _SHORT_NAMES.get(fold(label), label)
    field = field_named(label, ruleset.sheet) or field_named(short_label, ruleset.sheet)
    name, kind = label, ruleset.other_fields
    if field:
        name, kind = field.name, field.kind
    if kind is None or (field and (field.managed or field.derive)):
        return None
    if isinstance(kind, Number) and isinstance(value, str):
        value = value.partition("(")[0]
    try:
        with draft.under(ruleset):
            return write_field(sheet, ruleset.sheet, name, kind.read(value, draft, {}))
    except Refusal:
        return None


def bring_in_npc(draft: Draft, npc: Npc, count: int | None) -> None:
    """Add an NPC, or `count` copies. One whose name is taken is numbered too."""
    fields = {key: value for key, value in npc.items() if key not in ("count", "hp")}
    pattern = character_from({"id": "", "npc": True, **fields})
    hp = npc.get("hp", npc.get("max_hp"))
    hp_expression = None if hp is None else parse(str(hp))
    if not count and draft.roster().exact(pattern.name):
        count = 1
    bring_in(draft, pattern, count or None, hp_expression)


def creature_lines(draft: Draft, listed: Listed) -> list[Spans]:
    """Write out a creature's stat block."""
    creature = _checked(draft, listed)
    summary = CREATURES.describe(creature)
    aside = f" · {summary}" if summary else ""
    lines: list[Spans] = [(Span(listed.name, "name"), Span(aside, "dim"))]
    stats = [f"{label}: {value}" for label, value in creature.get("stats", {}).items()]
    return lines + [(Span(clean(line)),) for line in (*stats, *creature.get("notes", "").splitlines())]


@CREATURES.command(
    "spawn",
    "Add NPCs from a creature's stat block, or list the creatures",
    Arg("name", CatalogueName(of=CREATURES), "A creature of the campaign or the library", optional=True),
    Keyword("count", Notation(), "How many numbered copies: a number, or dice", label="N"),
    Keyword("rolled", flag_after_name(CREATURES), "Each rolls its own hit points"),
    Keyword("hidden", flag_after_name(CREATURES), "Unknown to the players"),
    Keyword("ally", flag_after_name(CREATURES), "On the party's side"),
    Keyword("at", Text(), "The scene where they are found", label="PLACE"),
    DICE,
    rehearsed=True,
    synonyms="add monster enemy bestiary",
)
def spawn(draft: Draft, args: Args) -> None:
    if not args["name"]:
        draft.answer = Catalogue(draft, CREATURES).listing(f"Type {draft.verb('import')} FILE.")
        return
    npc = find_creature(draft, args["name"], rolled=args["rolled"])
    for key in ("hidden", "ally", "at"):
        if args[key]:
            npc[key] = args[key]
    if npc.get("ally"):
        npc.pop("neutral", None)
    copies = None
    if args["count"]:
        copies = roll_count(draft, args["count"], npc["name"])
    if copies != 0:
        bring_in_npc(draft, npc, copies)
    if args["rolled"] and not isinstance(npc.get("hp"), str):
        draft.report.say_to_gm(Span(f"{npc['name']} has no hit dice to roll.", "mixed"))
