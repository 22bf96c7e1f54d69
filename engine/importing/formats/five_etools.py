"""A bestiary of 5etools, or one creature from it."""

import re
from collections.abc import Iterator, Mapping, Sequence

from engine.base.text import cite, count
from engine.importing.creatures.keyed import add_keyed_creature
from engine.importing.creatures.stat_block import modifier
from engine.importing.creatures.wording import bracketed, joined, words_of
from engine.importing.findings import Findings
from engine.importing.formats.five_etools_text import entry_text, without_tags
from engine.importing.import_file import ImportFile
from engine.importing.values import Record, as_list, as_record, as_text, leading_number, one_or_more

LOOKS_FOR = "a bestiary of 5etools"

_SECTIONS = {
    "trait": "traits",
    "action": "actions",
    "bonus": "bonus_actions",
    "reaction": "reactions",
    "legendary": "legendary_actions",
    "mythic": "mythic_actions",
    "variant": "variants",
}
_DEFENCES = {
    "vulnerable": "damage_vulnerabilities",
    "resist": "damage_resistances",
    "immune": "damage_immunities",
    "conditionImmune": "condition_immunities",
}
_OTHER_KEYS = {"save": "saves", "skill": "skills", "passive": "passive_perception"}
_SIZES = {"T": "Tiny", "S": "Small", "M": "Medium", "L": "Large", "H": "Huge", "G": "Gargantuan"}
_ALIGNMENTS = {
    "L": "lawful",
    "N": "neutral",
    "NX": "neutral",
    "NY": "neutral",
    "C": "chaotic",
    "G": "good",
    "E": "evil",
    "U": "unaligned",
    "A": "any alignment",
}
_SPELLS_PER = {"daily": "day", "rest": "rest", "restLong": "long rest", "weekly": "week", "charges": "charge"}
# What the site searches by, and where it keeps pictures and sounds.
_BOOKKEEPING = re.compile(
    r"\w+Tags\w*|conditionInflict\w*|savingThrowForced\w*|has(?:Token|Fluff\w*)|token\w*|soundClip|altArt"
    r"|srd\w*|basicRules\w*|otherSources|reprintedAs|referenceSources|attachedItems"
)
_CHANGES_TO_A_LIST = ("appendArr", "prependArr", "insertArr", "replaceArr", "removeArr")
_DEEPEST = 20


def recognises(file: ImportFile) -> bool:
    return any(_is_creature(record) for record in _creatures(file))


def _creatures(file: ImportFile) -> Sequence[Record]:
    return [as_record(item) for item in as_list(as_record(file.data).get("monster"))] or file.records


def _is_creature(record: Record) -> bool:
    return "_copy" in record or bool(as_record(record.get("hp")).keys() & {"average", "formula", "special"})


def read(file: ImportFile, found: Findings) -> None:
    creatures = _creatures(file)
    file.check(len(creatures), "creatures")
    bestiary = as_record(file.data)
    if "monster" in bestiary:
        for key, others in bestiary.items():
            if key != "monster" and as_list(others):
                found.warn(
                    bestiary, f"Passed over {count(len(as_list(others)), 'record')} under {cite(key)}."
                )
    for record in found.with_progress(creatures):
        creature = _in_usual_words(as_record(_untagged(record, 0)))
        cleared = [key for key, value in record.items() if value is None]
        if "_copy" in creature and not _apply_copy(creature, cleared):
            name = cite(record.get("name"))
            found.warn(record, f"Some of what {name} changes in its base is not applied. See its notes.")
        add_keyed_creature(creature, record, found)


def _untagged(value: object, depth: int) -> object:
    """Return a value with words for the tags in every text of it."""
    if isinstance(value, str):
        return without_tags(value)
    if isinstance(value, list) and depth < _DEEPEST:
        return [_untagged(item, depth + 1) for item in value]
    if isinstance(value, Mapping) and depth < _DEEPEST:
        return {key: _untagged(item, depth + 1) for key, item in value.items()}
    return value


def _in_usual_words(record: Record) -> dict[str, object]:
    """Return a creature with the keys and the values that other formats have."""
    creature: dict[str, object] = {}
    for key, value in record.items():
        if key in _SECTIONS:
            creature[_SECTIONS[key]] = _features(value)
        elif key in _DEFENCES:
            creature[_DEFENCES[key]] = _defence_words(value, key)
        elif not _BOOKKEEPING.fullmatch(key):
            creature[_OTHER_KEYS.get(key, key)] = _usual_value(key, value, record)
    uses = creature.pop("legendaryActions", None)
    creature["legendary_desc"] = entry_text(creature.pop("legendaryHeader", None))
    if uses and not creature["legendary_desc"]:
        creature["legendary_desc"] = f"Legendary Action Uses: {words_of(uses)}."
    return creature


def _usual_value(key: str, value: object, creature: Record) -> object:
    record = as_record(value)
    match key:
        case "size":
            return " or ".join(_SIZES.get(size, size) for size in map(words_of, one_or_more(value)))
        case "alignment" if isinstance(value, list):
            return " ".join(_ALIGNMENTS.get(word, word) for word in map(words_of, value))
        case "type" | "cr" if record:
            return _qualified(record, key)
        case "ac" if isinstance(value, list):
            return ", ".join(_qualified(as_record(option), "ac") or words_of(option) for option in value)
        case "hp" if record:
            formula = as_text(record.get("formula"))
            if "average" in record:
                return joined(" ", [words_of(record["average"]), bracketed(formula)])
            return formula or record.get("special")
        case "speed" if record:
            return {way: _distance(distance) for way, distance in record.items() if way != "canHover"}
        case "initiative" if record:
            return _initiative(record, creature)
        case "spellcasting":
            return [_spellcasting(as_record(item)) for item in as_list(value)]
    return value


def _qualified(record: Record, main_key: str) -> str:
    """Write a value with what qualifies it in brackets: {"ac": 15, "from": ["hide"]} is "15 (hide)"."""
    remarks = []
    for key, value in record.items():
        if key in ("from", "tags", "condition", "special"):
            remarks.append(words_of(value))
        elif key not in (main_key, "braces"):
            remarks.append(words_of({key: value}))
    return joined(" ", [words_of(record.get(main_key)), bracketed(joined(", ", remarks))])


def _distance(distance: object) -> object:
    if isinstance(distance, Mapping) and "number" in distance:
        return f"{words_of(distance['number'])} ft. {words_of(distance.get('condition'))}"
    return distance


def _initiative(initiative: Record, creature: Record) -> object:
    """Return the bonus to initiative, which may be given as so many times the bonus for proficiency."""
    times = leading_number(initiative.get("proficiency"))
    dexterity = leading_number(creature.get("dex"))
    rating = leading_number(as_record(creature.get("cr")).get("cr", creature.get("cr")))
    if times is None or dexterity is None or rating is None:
        return initiative.get("initiative", initiative)
    proficiency = 2 + max(0, rating - 1) // 4
    return modifier(dexterity) + times * proficiency


def _defence_words(value: object, key: str) -> str:
    """Write resistances or the like, with semicolons round each group that has a condition."""
    items = one_or_more(value)
    groups = [words_of([item for item in items if not isinstance(item, Mapping)])]
    for group in filter(None, map(as_record, items)):
        groups.append(
            joined(" ", (words_of(group.get(part)) for part in ("special", "preNote", key, "note")))
        )
    return joined("; ", groups)


def _features(value: object) -> list[Record]:
    features: list[Record] = []
    for item in one_or_more(value):
        record = as_record(item)
        if record:
            features.append({"name": record.get("name"), "desc": entry_text(record.get("entries"))})
        elif item:
            features.append({"name": "", "desc": entry_text(item)})
    return features


def _spellcasting(casting: Record) -> Record:
    lines = [entry_text(casting.get("headerEntries")), *_spell_lists(casting)]
    lines.append(entry_text(casting.get("footerEntries")))
    return {"name": casting.get("name"), "desc": joined("\n", lines)}


def _spell_lists(casting: Record) -> Iterator[str]:
    """Yield a line for the spells of each level, and for those that are cast so often."""
    for key, value in casting.items():
        if key == "will":
            yield f"At will: {words_of(value)}"
        elif key == "spells":
            for level, spells in as_record(value).items():
                slots = words_of(as_record(spells).get("slots"))
                label = f"Level {level} ({slots} slots)" if slots else f"Level {level}"
                yield f"{label}: {words_of(as_record(spells).get('spells'))}"
        elif key in _SPELLS_PER:
            for times, spells in as_record(value).items():
                each = " each" if times.endswith("e") else ""
                yield f"{times.removesuffix('e')}/{_SPELLS_PER[key]}{each}: {words_of(spells)}"
        elif key not in ("name", "type", "headerEntries", "footerEntries", "ability", "displayAs", "hidden"):
            yield words_of({key: value})


def _apply_copy(creature: dict[str, object], cleared_keys: Sequence[str]) -> bool:
    """Have a creature extend the one that it copies. Return False if some changes had to go in its notes."""
    copy = as_record(creature.pop("_copy"))
    creature["extends"] = copy.get("name")
    not_applied: list[object] = [copy[key] for key in ("_templates", "_trait") if key in copy]
    not_applied += [f"no {key}" for key in cleared_keys if not _BOOKKEEPING.fullmatch(key)]
    for key, changes in as_record(copy.get("_mod")).items():
        for change in one_or_more(changes):
            if key in _SECTIONS and as_record(change).get("mode") in _CHANGES_TO_A_LIST:
                _apply_change(as_record(change), _SECTIONS[key], creature)
            else:
                not_applied.append({key: change})
    creature["changes_not_applied"] = not_applied
    return not not_applied


def _apply_change(change: Record, section: str, creature: dict[str, object]) -> None:
    removed = change.get("names") or change.get("replace")
    creature[f"{section}+"] = [*as_list(creature.get(f"{section}+")), *_features(change.get("items"))]
    if removed:
        creature[f"{section}-"] = [*as_list(creature.get(f"{section}-")), *one_or_more(removed)]
