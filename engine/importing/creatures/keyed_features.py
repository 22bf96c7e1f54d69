"""Reads the traits and actions of a creature that is given as keys and values."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from engine.importing.creatures.stat_block import Feature
from engine.importing.creatures.wording import (
    UnusedKeys,
    bracketed,
    joined,
    label_of,
    paragraphs_of,
    words_of,
)
from engine.importing.values import Record, as_list, as_record, as_text, leading_number, one_or_more

_USUAL_HEADINGS = (
    *("Traits", "Actions", "Bonus Actions", "Reactions"),
    *("Legendary Actions", "Mythic Actions", "Lair Actions", "Regional Effects"),
)
# The 5e-database and Open5e say in these, as data, what an action's text says in words.
_STRUCTURED_REPEATS = {"damage", "dc", "attacks", "actions", "options", "action_options", "spellcasting"}
_BOOKKEEPING = {"multiattack_type", "order", "order_in_statblock", "crossreferences"}
# A feature such as "Weapons" may have an attack on each of its lines.
_NAMED_ATTACK = re.compile(r"^([^.:\n]{1,60})[.:] (?=(?:Melee|Ranged) [\w ]{0,30}Attack)", re.MULTILINE)
_DEEPEST = 6


@dataclass
class Sections:
    """A creature's features, and the lines that tell of them under each heading."""

    features: list[Feature] = field(default_factory=list)
    lines: dict[str, list[str]] = field(default_factory=lambda: {heading: [] for heading in _USUAL_HEADINGS})

    def add(self, heading: str, lines: Sequence[str]) -> None:
        self.lines.setdefault(heading, []).extend(lines)


def heading_of(key: str) -> str:
    """Return the heading for a key that lists features. The key may end in a sign, as `actions+` does."""
    return label_of(key.rstrip("+-")).replace("Special Abilities", "Traits")


def take_sections(unused: UnusedKeys) -> Sections:
    """Use up every key that lists features, under whatever name."""
    sections = Sections()
    sections.add("Legendary Actions", paragraphs_of(unused.take("legendary_desc", "legendary_description")))
    for key, value in list(unused.values.items()):
        heading = heading_of(key)
        if heading in _USUAL_HEADINGS or _are_features(value):
            unused.take(key)
            for item in one_or_more(value):
                _add_feature(item, heading, sections)
    return sections


def _are_features(value: object) -> bool:
    key_sets = (as_record(item).keys() for item in as_list(value))
    return any("name" in keys and keys & {"desc", "description"} and "key" not in keys for keys in key_sets)


def _add_feature(item: object, heading: str, sections: Sections) -> None:
    unused = UnusedKeys(_as_a_record(item))
    # Open5e's second version has one list of actions, each with its type.
    action_type = unused.take_words("action_type")
    if action_type:
        heading = label_of(f"{action_type}s")
    name = _take_name(unused)
    values = unused.values
    values["desc"] = _take_text(unused)
    text, *further = _NAMED_ATTACK.split("\n".join(paragraphs_of(values["desc"])))
    bonus = leading_number(values.get("attack_bonus", _first_attack(values).get("to_hit_mod")))
    if name and (text or not further):
        sections.features.append(Feature(name, text, bonus, _damage_dice(values), heading == "Attacks"))
    sections.features += map(Feature, further[::2], further[1::2])
    sections.add(heading, _feature_lines(name, unused, depth=0))


def _as_a_record(item: object) -> Record:
    """Return a feature with a `name` and a `desc`. It may be `[name, text]`, `name: text` or only text."""
    if isinstance(item, list) and len(item) > 1:
        name, *phrases = item  # YAML parts text without quotes at each comma.
        return {"name": name, "desc": joined(", ", map(words_of, phrases))}
    record = as_record(item)
    if record.keys() & {"name", "Name", "desc"}:
        return record
    if len(record) == 1:
        ((name, text),) = record.items()
        return {"name": name, "desc": text}
    return {"desc": item}


def _take_text(unused: UnusedKeys) -> object:
    return unused.take("desc") or unused.take("description")


def _take_name(unused: UnusedKeys) -> str:
    """Return a feature's name, with how often it can be used and what it costs, unless the name says so already."""
    name = unused.take_words("name").rstrip(".")
    remarks = [_usage(unused.take("usage", "usage_limits"))]
    cost = leading_number(unused.take("legendary_action_cost", "legendary_cost")) or 1
    if cost > 1:
        remarks.append(f"Costs {cost} Actions")
    new_remarks = [remark for remark in remarks if remark.lower()[:5] not in name.lower()]
    return joined(" ", [name, *map(bracketed, new_remarks)])


def _usage(usage: object) -> str:
    if not isinstance(usage, Mapping):
        return words_of(usage).strip("()")
    kind = as_text(usage.get("type")).lower().replace("_", " ")
    number = as_text(usage.get("times") or usage.get("min_value") or usage.get("param"))
    rests = words_of(usage.get("rest_types")).replace(", ", " or ")
    if kind == "per day":
        return f"{number}/Day"
    if kind in ("recharge on roll", "recharge"):
        return f"Recharge {number}-6".replace("6-6", "6")
    if rests:
        return f"Recharges after a {rests} rest"
    return joined(" ", [kind, number])


def _feature_lines(name: str, unused: UnusedKeys, depth: int) -> list[str]:
    """Return a feature's name and text, and indented beneath them whatever else its record holds."""
    paragraphs = paragraphs_of(_take_text(unused))
    text = "\n".join(paragraphs)
    beneath = []
    for key, value in unused.values.items():
        if _are_features(value) and depth < _DEEPEST:
            for item in as_list(value):
                inner = UnusedKeys(as_record(item) or {"desc": item})
                beneath += _feature_lines(_take_name(inner), inner, depth + 1)
        elif key not in _BOOKKEEPING and not _repeats(key, value, text):
            beneath.append(f"{label_of(key)} {words_of(value)}")
    return joined(". ", [name, text]).split("\n") + [f"  {line}" for line in beneath]


def _repeats(key: str, value: object, text: str) -> bool:
    """Say whether a key of a feature says nothing that its text does not."""
    if isinstance(value, Mapping | list):
        return bool(text) and key in _STRUCTURED_REPEATS
    if key in ("attack_bonus", "damage_dice", "damage_bonus"):
        return set(re.findall("[0-9]+", as_text(value))) <= {"0", *re.findall("[0-9]+", text)}
    return value is False


def _first_attack(action: Record) -> Record:
    return as_record(next(iter(as_list(action.get("attacks"))), None))


def _damage_dice(action: Record) -> str:
    """Return the damage that an action gives apart from its text, as a sum."""
    attack = _first_attack(action)
    terms = []
    for prefix in ("damage", "extra_damage"):
        if attack.get(f"{prefix}_die_type"):
            terms.append(as_text(attack.get(f"{prefix}_die_count")) + as_text(attack[f"{prefix}_die_type"]))
            terms.append(as_text(attack.get(f"{prefix}_bonus") or None))
    if not terms:
        for part in map(as_record, as_list(action.get("damage")) or [action]):
            terms += [as_text(part.get("damage_dice")), as_text(part.get("damage_bonus") or None)]
    return joined("+", terms).lower().replace(" ", "").replace("++", "+").replace("+-", "-")
