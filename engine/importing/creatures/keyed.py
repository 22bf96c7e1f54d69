"""Writes out, as a book would, a creature that is given as keys and values.

The 5e-database, Open5e's API and Fantasy Statblocks differ only in what they call a key, and in whether a value is
text, a list or a record. Other formats of data are put in their words first.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction

from engine.base.text import cite
from engine.importing.creatures.hit_points import average, read_hit_points
from engine.importing.creatures.keyed_features import heading_of, take_sections
from engine.importing.creatures.sheet import add_stat_block
from engine.importing.creatures.stat_block import ABILITIES, StatBlock, modifier, scores_line
from engine.importing.creatures.wording import (
    UnusedKeys,
    bracketed,
    joined,
    label_of,
    paragraphs_of,
    words_of,
)
from engine.importing.findings import Findings, Inheritance, Location
from engine.importing.values import Record, as_list, as_record, as_text, leading_number, one_or_more

# Addresses, layout, and figures that repeat others.
_BOOKKEEPING = re.compile(
    r"index|slug|key|id|url|route|image|img_main|illustration|document.*|(?:cre|upd)ated_at|page_no|v2_converted_path"
    r"|layout|columns?|column_?(?:width|height)|force_?columns|dice|render|bestiary|statblock"
    r"|spell_list|\w+_all|modifiers|creaturesets|crossreferences|normal_sight_range|size_rating|level_ordinal"
)
_BASE_KEYS = ("monster", "creature", "extends")


def add_keyed_creature(
    record: Record, location: Location, found: Findings, headings: Sequence[str] = ()
) -> None:
    """Add a creature. Keys that mean nothing to us are written in its notes as they stand."""
    unused = UnusedKeys(record)
    name = unused.take_words("name")
    if not name:
        found.warn(location, "Passed over a creature that has no name.")
        return
    block = StatBlock(location, name, [], headings=headings, inheritance=_take_inheritance(unused))
    block.scores = _take_scores(unused)
    block.armor_class, armor = _take_armor(unused)
    if armor and block.armor_class is None:
        found.warn(location, f"{cite(name)} has no armour class, since {cite(armor)} is unclear.")
    block.hit_points = _take_hit_points(unused, block, found)
    kind = _take_kind(unused)
    challenge = _take_challenge(unused)
    saves, skills = _take_saves_and_skills(unused)
    properties = {
        "Armor Class": armor,
        "Initiative": _signed(unused.take("initiative", "initiative_bonus", "ini", "modifier")),
        "Hit Points": block.hit_points,
        "Speed": _speed(unused.take("speed", "speed_all")),
        "": scores_line(block.scores),
        "Saving Throws": saves,
        "Skills": skills,
    }
    description = paragraphs_of(unused.take("desc")) + paragraphs_of(unused.take("description"))
    sections = take_sections(unused)
    sections.add("Description", description)
    properties |= _other_properties(unused)
    properties["Challenge"] = joined(" ", [challenge, properties.pop("Challenge", "")])
    block.features = sections.features
    block.lines = [kind, *(joined(" ", [label, text]) for label, text in properties.items() if text)]
    for heading, lines in sections.lines.items():
        if lines:
            block.lines += ["", heading, *lines]
    add_stat_block(block, found)


def bases_of(record: Record) -> list[str]:
    """Return the names of the creatures that a record builds on. A later one wins over an earlier."""
    names: list[object] = []
    for key in _BASE_KEYS:
        names += as_list(record.get(key)) or [record.get(key)]
    return [words_of(name) for name in names if isinstance(name, str) and name]


def only_refers(record: Record) -> bool:
    """Say whether a record does no more than show another creature."""
    own_keys = [key for key in UnusedKeys(record).values if not _BOOKKEEPING.fullmatch(key)]
    return bool(bases_of(record)) and set(own_keys) <= set(_BASE_KEYS)


def _take_inheritance(unused: UnusedKeys) -> Inheritance | None:
    """Use up the keys that name a base, and those such as `actions-` that take features from it."""
    bases = bases_of(unused.values)
    if not bases:
        return None
    unused.take(*_BASE_KEYS)
    removed = []
    for key in [key for key in unused.values if key.endswith("-")]:
        for item in as_list(unused.take(key)):
            removed.append(words_of(as_record(item).get("name", item)))
    extended = [heading_of(key) for key in unused.values if key.endswith("+")]
    return Inheritance(bases, extended, removed)


def _take_kind(unused: UnusedKeys) -> str:
    """Return a line such as "Small humanoid (goblinoid), neutral evil"."""
    size, kind, subtype, alignment = map(unused.take_words, ("size", "type", "subtype", "alignment"))
    size = size[:1].upper() + size[1:]
    return joined(", ", [joined(" ", [size, kind, bracketed(subtype.strip("(),"))]), alignment])


def _take_scores(unused: UnusedKeys) -> dict[str, int]:
    """Use up the ability scores, which are a list of six, a record, or keys of their own."""
    values = unused.values
    if len(as_list(values.get("stats"))) == len(ABILITIES):
        values.update(zip(ABILITIES, as_list(unused.take("stats")), strict=True))
    if as_record(values.get("ability_scores")):
        values.update(UnusedKeys(as_record(unused.take("ability_scores"))).values)
    scores = {}
    for short, long in ABILITIES.items():
        score = leading_number(values.get(short, values.get(long)))
        if score is not None:
            scores[short] = score
            unused.take(short, long)
    return scores


def _take_armor(unused: UnusedKeys) -> tuple[int | None, str]:
    """Return the armor class, and its line. Of several, the first is the everyday one, unless another is worn."""
    given = unused.take("armor_class", "ac")
    detail = unused.take_words("armor_desc", "armor_detail", "ac_class").strip("()")
    options = [as_record(option) or {"value": option, "desc": detail} for option in one_or_more(given)]
    worn = next((option for option in options if option.get("type") == "armor"), options[0])
    return leading_number(worn.get("value")), joined(", ", map(_armor_words, options))


def _armor_words(option: Record) -> str:
    cause = words_of([value for key, value in option.items() if key not in ("type", "value")])
    if not cause and option.get("type") == "natural":
        cause = "natural armor"
    return joined(" ", [words_of(option.get("value")), bracketed(cause)])


def _take_hit_points(unused: UnusedKeys, block: StatBlock, found: Findings) -> str:
    """Return hit points as a book prints them: "22 (3d10+6)"."""
    points = unused.take_words("hit_points", "hp")
    dice = unused.take_words("hit_points_roll", "hit_dice")
    if not points or not dice:
        return points or dice
    given = read_hit_points(points)
    if given and given.dice:
        return points
    if given and re.fullmatch(r"[0-9]{1,4}d[0-9]{1,4}", dice):
        dice += _missing_bonus(given.points, dice, block, found)
    return f"{points} ({dice})"


def _missing_bonus(points: int, dice: str, block: StatBlock, found: Findings) -> str:
    """Return what bare hit dice lack to average the hit points: the bonus for Constitution, if that is it."""
    bonus = points - average(dice)
    if bonus == 0:
        return ""
    for_constitution = int(dice.partition("d")[0]) * modifier(block.scores.get("con", 10))
    if abs(bonus - for_constitution) <= 1:
        return f"{for_constitution:+}".removeprefix("+0")
    message = f"The hit dice of {cite(block.name)} were given {bonus:+}, to average its {points} hit points."
    found.warn(block.location, message)
    return f"{bonus:+}"


def _take_challenge(unused: UnusedKeys) -> str:
    """Return words such as "1/4 (50 XP)"."""
    rating = unused.take_words("challenge_rating", "challenge_rating_text", "cr", "challenge_rating_decimal")
    if re.fullmatch(r"[0-9]{1,2}\.[0-9]{1,3}", rating):
        rating = str(Fraction(rating))
    experience = unused.take_words("xp", "experience_points", "experience_points_integer")
    if re.fullmatch(r"[0-9]{1,9}", experience):
        experience = f"{int(experience):,}"
    if not experience:
        return rating
    return joined(" ", [rating, f"({experience} XP)"])


def _speed(speed: object) -> str:
    if not isinstance(speed, Mapping):
        return words_of(speed)
    distances = {way: distance for way, distance in speed.items() if distance and way != "unit"}
    for way, distance in distances.items():
        feet = as_text(distance).removesuffix(".0")
        if feet.isdecimal():
            distances[way] = f"{feet} ft."
    return words_of(distances).removeprefix("walk ")


def _take_saves_and_skills(unused: UnusedKeys) -> tuple[str, str]:
    """Return the lines of saving throws and of skills."""
    saves = {ability: unused.take(f"{ability}_save") for ability in ABILITIES.values()}
    save_words = list(_bonuses({ability: bonus for ability, bonus in saves.items() if bonus is not None}))
    save_words += _bonuses(unused.take("saves", "saving_throws"))
    skill_words = list(_bonuses(unused.take("skills", "skillsaves", "skill_bonuses")))
    for words in _bonuses(unused.take("proficiencies")):
        if words.startswith("Saving Throw: "):
            save_words.append(words.removeprefix("Saving Throw: "))
        else:
            skill_words.append(words.removeprefix("Skill: "))
    if f"Perception {_signed(unused.values.get('perception'))}" in skill_words:
        unused.take("perception")
    return joined(", ", save_words), joined(", ", skill_words).removeprefix("Skills ")


def _bonuses(value: object) -> Iterator[str]:
    """Yield words such as "Stealth +3", from a record of bonuses, a list of records, or text."""
    for item in one_or_more(value):
        record = as_record(item)
        if not record:
            yield words_of(item)
        elif "proficiency" in record or "name" in record:
            name = words_of(record.get("proficiency") or record.get("name"))
            yield joined(" ", [label_of(name), _signed(record.get("value", record.get("desc")))])
        else:
            yield from (joined(" ", [label_of(str(name)), _signed(bonus)]) for name, bonus in record.items())


def _signed(bonus: object) -> str:
    """Write a bonus out, with a plus if it has no sign."""
    words = words_of(bonus)
    return f"+{words}" if words[:1].isdecimal() else words


def _other_properties(unused: UnusedKeys) -> dict[str, str]:
    """Return the words of the keys that are left, by their labels."""
    values = unused.values
    if as_record(values.get("resistances_and_immunities")):
        values.update(UnusedKeys(as_record(unused.take("resistances_and_immunities"))).values)
    # Open5e has `damage_immunities` as a list, and `damage_immunities_display` as the book has it.
    for key in [key for key in values if key.endswith("_display")]:
        values[key.removesuffix("_display")] = values.pop(key)
    return {
        label_of(key): words_of(value) for key, value in values.items() if not _BOOKKEEPING.fullmatch(key)
    }
