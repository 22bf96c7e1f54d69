"""Takes out of a stat block's text what a creature's sheet now shows, so that each thing is there once."""

import re
from collections.abc import Mapping

from engine.base.text import fold
from engine.importing.creatures.facts import LIST_LABELS, NAMED_BONUS
from engine.importing.creatures.sheet import facts_on
from engine.importing.creatures.stat_block import ABILITIES, with_plain_minuses
from engine.model.creatures import Npc

_ARMOR = re.compile(r"(?:Armou?r Class|AC)[:.| ]+([0-9]+)(?: \((.*)\))?", re.IGNORECASE)
_HIT_POINTS = re.compile(r"(?:Hit Points|HP)[:.| ]+[0-9]+(?: \([-+0-9d ]+\))?", re.IGNORECASE)
_PROFICIENCY = re.compile(r"Proficiency Bonus[:.| ]+\+?[0-9]+", re.IGNORECASE)
_INITIATIVE = re.compile(r"Initiative[:.| ]+[-+]?[0-9]+(?: \([0-9]+\))?", re.IGNORECASE)
_SCORES = re.compile(rf"(?:(?:{'|'.join(ABILITIES)}|[-+]?[0-9]++)[()|:,\s]*+){{6,}}", re.IGNORECASE)


def without_repeats(notes: str, rules: str, creature: Npc) -> str:
    """Return a creature's notes, less what its sheet for these rules has. What qualifies a fact stays."""
    facts = facts_on(rules, creature)
    if not facts:
        return notes
    if "hp" in creature:
        facts["hit_points"] = creature["hp"]
    lines = (_rest_of(line, facts) for line in notes.split("\n"))
    return "\n".join(line for line in lines if line is not None)


def _rest_of(line: str, facts: Mapping[str, object]) -> str | None:
    """Return what a line says beyond the facts, or None if it says no more."""
    text = with_plain_minuses(line)
    armor = _ARMOR.fullmatch(text)
    if armor and int(armor[1]) == facts.get("armor_class"):
        return f"Armor: {armor[2]}" if armor[2] else None
    whole_lines = {
        "hit_points": _HIT_POINTS,
        "challenge": _PROFICIENCY,
        "initiative": _INITIATIVE,
        "str": _SCORES,
    }
    if any(fact in facts and pattern.fullmatch(text) for fact, pattern in whole_lines.items()):
        return None
    for label, fact in LIST_LABELS.items():
        match = re.fullmatch(rf"({label}[:.| ]+)(.*)", text, re.IGNORECASE)
        members = facts.get(fact)
        if match and isinstance(members, list):
            groups = [group.strip() for group in match[2].split(";") if not _is_among(group, members)]
            return match[1] + "; ".join(groups) if groups else None
    return line


def _is_among(group: str, members: list[str]) -> bool:
    """Say whether all that a list between commas names is among a sheet's members."""
    known = set(map(fold, members))
    for part in re.split(r",|\band\b", group.lower()):
        bonus = NAMED_BONUS.fullmatch(part.strip())
        spellings = {fold(part)}
        if bonus:  # A save may be written with its ability in full.
            spellings.add(fold(f"{bonus[1][:3]}{bonus[2]}"))
        if fold(part) and known.isdisjoint(spellings):
            return False
    return True
