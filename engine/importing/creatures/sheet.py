"""Makes a creature of the library from a stat block. `sheet.toml` says which ruleset's sheet and actions it gets."""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from engine.base import limits
from engine.base.text import cite, find, fold, listing, slug
from engine.importing.creatures.actions import Damage, SaveAction, recharge_of, total_dice
from engine.importing.creatures.facts import DAMAGE_KINDS, Facts, facts_of
from engine.importing.creatures.hit_points import read_hit_points
from engine.importing.creatures.stat_block import ABILITIES, StatBlock
from engine.importing.findings import Findings, FoundCreature
from engine.importing.markup import one_line
from engine.model.creatures import Creature, Npc, sheet_of, with_sheet
from engine.storage.toml.decoding import read_toml


class _SheetSettings(NamedTuple):
    """The keys of `sheet.toml`."""

    rules: str
    attack: str
    save: str
    sheet: Mapping[str, str]


@cache
def _settings() -> _SheetSettings:
    return _SheetSettings(**read_toml(Path(__file__).with_suffix(".toml")))


def add_stat_block(block: StatBlock, found: Findings) -> None:
    """Add a creature, and warn of hit points and attacks that are only in its notes."""
    facts = facts_of(block)
    fields = Creature()
    hit_points = read_hit_points(block.hit_points)
    if hit_points:
        fields = hit_points.fields
    elif block.hit_points:
        message = f"{cite(block.name)} has no hit points, since {cite(block.hit_points)} is unclear."
        found.warn(block.location, message)
    elif not block.inheritance:
        found.warn(block.location, f"{cite(block.name)} has no hit points that can be read.")
    is_partial = block.inheritance is not None
    moves = _Moves(facts, has_saves=is_partial or _has_every_score(facts))
    left_out = [*facts.unread_attacks, *moves.nameless_attacks]
    if left_out:
        attacks = listing(map(cite, left_out), "or", most=len(left_out))
        found.warn(block.location, f"{cite(block.name)} has no action for {attacks}. See its notes.")
    notes = "\n".join(block.lines).strip()
    if notes:
        fields["notes"] = notes
    if block.stats:
        fields["stats"] = block.stats
    fields = with_sheet(fields, _settings().rules, _sheet(facts, is_partial))
    if moves.actions:
        fields["actions"] = moves.actions
    if moves.counters:
        fields["counters"] = moves.counters
    found.add_creature(FoundCreature(block.location, block.name, fields, block.headings, block.inheritance))


def facts_on(rules: str, creature: Npc) -> dict[str, object]:
    """Return the facts that a creature's sheet for these rules holds, if they are those that imports fill."""
    if rules != _settings().rules:
        return {}
    sheet = sheet_of(creature, rules)
    return {fact: sheet[field] for field, fact in _settings().sheet.items() if field in sheet}


def _has_every_score(facts: Facts) -> bool:
    return facts.scores.keys() == ABILITIES.keys()


def _sheet(facts: Facts, is_partial: bool) -> dict[str, object]:
    """Return the sheet's fields. A whole block without all six scores is of another game, and gives only a few."""
    values: dict[str, object] = {"armor_class": facts.armor_class, "initiative": facts.initiative}
    if is_partial or _has_every_score(facts):
        values |= {
            **facts.scores,
            "challenge": facts.challenge,
            "saves": _numbered(facts.saves),
            "skills": _numbered(facts.skills),
            "resistances": list(facts.resistances),
            "immunities": list(facts.immunities),
            "vulnerabilities": list(facts.vulnerabilities),
        }
    sheet = {field: values.get(fact) for field, fact in _settings().sheet.items()}
    return {field: value for field, value in sheet.items() if value not in (None, [])}


def _numbered(bonuses: Mapping[str, int]) -> list[str]:
    return [f"{slug(name)} {bonus:+}" for name, bonus in bonuses.items()]


class _Moves:
    """A creature's actions and counters by name, and the attacks for which no name was free."""

    def __init__(self, facts: Facts, has_saves: bool) -> None:
        self.actions: dict[str, dict[str, str]] = {}
        self.counters: dict[str, dict[str, int | str]] = {}
        self.nameless_attacks = []
        for attack in facts.attacks:
            command = _filled_command(_settings().attack, bonus=attack.bonus, **_damage_words(attack.damage))
            if not self._add(attack.name, command, attack.name):
                self.nameless_attacks.append(attack.name)
        if has_saves:
            for save in facts.save_actions:
                self._add(save.name, _save_command(save), save.part_of or save.name)
        if facts.legendary_actions:
            self.counters["legendary"] = _full_counter(facts.legendary_actions, refills="turn")
        if facts.legendary_resistances:
            self.counters["legendary resistance"] = _full_counter(facts.legendary_resistances, refills=True)

    def _add(self, title: str, command: str, feature: str) -> bool:
        """Add an action, if a name is free. If its `feature` recharges, it costs a counter of that name."""
        name = next((name for name in _names(title) if not find(name, self.actions)), None)
        if name is None:
            return False
        self.actions[name] = {"command": command}
        recharge = recharge_of(feature)
        if recharge:
            counter = name if feature == title else _names(feature)[0]
            self.actions[name]["cost"] = counter
            self.counters[counter] = _full_counter(1, recharge=recharge)
        return True


def _save_command(save: SaveAction) -> str:
    return _filled_command(
        _settings().save,
        ability=save.ability,
        dc=save.dc,
        condition=save.condition,
        half="half" if save.half_on_success else "",
        **_damage_words(save.damage),
    )


def _names(title: str) -> list[str]:
    """Return what a feature may be called: without what it has in brackets, or else with it."""
    whole = one_line(title).lower()[: limits.NAME]
    return [name for name in (whole.partition("(")[0].strip(), whole) if fold(name)]


def _full_counter(most: int, **settings: int | str) -> dict[str, int | str]:
    return {"value": most, "max": most, **settings}


def _damage_words(parts: Sequence[Damage]) -> dict[str, str]:
    """Return some damage as dice and their one kind, or as dice that are labelled with their several."""
    kinds = [part.kind if part.kind in DAMAGE_KINDS else "" for part in parts]
    if len(set(kinds)) <= 1:
        return {"damage": total_dice(parts), "kind": "".join(kinds[:1])}
    labelled = (f"{part.dice}[{kind or 'other'}]" for part, kind in zip(parts, kinds, strict=True))
    return {"damage": "+".join(labelled), "kind": ""}


def _filled_command(command: str, **values: object) -> str:
    """Fill in a command, and leave out each word whose value is empty."""
    return " ".join(word for word in command.format(**values).split() if not word.endswith("="))
