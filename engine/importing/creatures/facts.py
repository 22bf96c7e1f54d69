"""Reads the facts that rules can use from a stat block, which every format has put in a book's words."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from engine.importing.creatures.actions import (
    CONDITIONS,
    Attack,
    SaveAction,
    is_attack,
    read_attack,
    read_save_actions,
)
from engine.importing.creatures.stat_block import ABILITIES, StatBlock, with_plain_minuses

DAMAGE_KINDS = {
    *("acid", "bludgeoning", "cold", "fire", "force", "lightning", "necrotic"),
    *("piercing", "poison", "psychic", "radiant", "slashing", "thunder"),
}
_SKILLS = {
    *("acrobatics", "animal handling", "arcana", "athletics", "deception", "history", "insight"),
    *("intimidation", "investigation", "medicine", "nature", "perception", "performance", "persuasion"),
    *("religion", "sleight of hand", "stealth", "survival"),
}
# The label of each line that is a list, and the fact that it adds to.
LIST_LABELS = {
    "(?:Saving Throws|Saves)": "saves",
    "Skills": "skills",
    "(?:Damage )?Resistances?": "resistances",
    "(?:Damage )?Immunit(?:y|ies)": "immunities",
    "Condition Immunit(?:y|ies)": "immunities",
    "(?:Damage )?Vulnerabilit(?:y|ies)": "vulnerabilities",
}
_MOST_FEATURES = 200
_USUAL_LEGENDARY_ACTIONS = 3

_CHALLENGE = re.compile(r"\b(?:Challenge(?: Rating)?|CR)[:.| ]+([0-9]{1,9})")
_INITIATIVE = re.compile(r"(?:^|[|;,·0-9)] )Initiative[:.| ]+([-+]?[0-9]{1,3})\b", re.MULTILINE)
NAMED_BONUS = re.compile(r"([^\W\d][^,;:+-]{0,40}?):? ?([-+][0-9]{1,3})")
# The 2024 books print a score, its modifier and its save side by side.
_SAVE_BESIDE_A_SCORE = re.compile(
    rf"\b({'|'.join(ABILITIES)})[ |]+[0-9]+[ |]+[-+][0-9]+[ |]+([-+][0-9]{{1,3}})", re.IGNORECASE
)
_LEGENDARY_HEADING = re.compile(r"^Legendary Actions:?$", re.IGNORECASE | re.MULTILINE)
_LEGENDARY_USES = re.compile(
    r"(?:can take|Legendary Action Uses:) ([0-9])(?: legendary|[ .] ?[(A-Z]|\.?$)", re.MULTILINE
)
_LEGENDARY_RESISTANCES = re.compile(r"^Legendary Resistances? \(([0-9])/Day", re.IGNORECASE | re.MULTILINE)


@dataclass(frozen=True)
class Facts:
    """What a stat block says in figures. A bonus is the whole of it, as printed, and words are in lower case."""

    scores: Mapping[str, int]  # By "str", "dex" and so on.
    armor_class: int | None
    challenge: int | None  # From 1 to 30, with a fraction counted as 1.
    initiative: int | None
    saves: Mapping[str, int]  # By "str", "dex" and so on.
    skills: Mapping[str, int]  # By "stealth", "sleight of hand" and so on.
    # Kinds of damage, and conditions among the immunities.
    # One that is qualified, as by "from nonmagical attacks", is only in the notes.
    resistances: Sequence[str]
    immunities: Sequence[str]
    vulnerabilities: Sequence[str]
    attacks: Sequence[Attack]
    # The names of those that lack a bonus against armor class, or plain damage.
    unread_attacks: Sequence[str]
    save_actions: Sequence[SaveAction]
    legendary_actions: int  # How many it may take in a round.
    legendary_resistances: int  # How many it has in a day.


def facts_of(block: StatBlock) -> Facts:
    """Return all that can be read from a stat block's lines and features."""
    text = with_plain_minuses("\n".join(block.lines))
    attacks, unread_attacks = [], []
    save_actions: list[SaveAction] = []
    for feature in block.features[:_MOST_FEATURES]:
        if is_attack(feature):
            attack = read_attack(feature)
            if attack:
                attacks.append(attack)
            else:
                unread_attacks.append(feature.name)
        else:
            save_actions += read_save_actions(feature)
    return Facts(
        scores=block.scores,
        armor_class=block.armor_class,
        challenge=_challenge(text),
        initiative=_number_in(text, _INITIATIVE),
        saves=_saves(text),
        skills={name: bonus for name, bonus in _bonuses(_listed(text, "skills")).items() if name in _SKILLS},
        resistances=_plain_words(_listed(text, "resistances"), DAMAGE_KINDS),
        immunities=_plain_words(_listed(text, "immunities"), {*DAMAGE_KINDS, *CONDITIONS}),
        vulnerabilities=_plain_words(_listed(text, "vulnerabilities"), DAMAGE_KINDS),
        attacks=attacks,
        unread_attacks=unread_attacks,
        save_actions=save_actions,
        legendary_actions=_legendary_actions(text),
        legendary_resistances=_number_in(text, _LEGENDARY_RESISTANCES) or 0,
    )


def _number_in(text: str, pattern: re.Pattern[str]) -> int | None:
    match = pattern.search(text)
    return int(match[1]) if match else None


def _labelled(text: str, label: str) -> str:
    """Return the rest of the first line that begins with a label, in lower case."""
    match = re.search(rf"^{label}[:.| ]+(.*)", text, re.MULTILINE | re.IGNORECASE)
    return match[1].lower() if match else ""


def _listed(text: str, fact: str) -> str:
    """Return all that a block lists for a fact, with a semicolon between its lines."""
    return ";".join(_labelled(text, label) for label in LIST_LABELS if LIST_LABELS[label] == fact)


def _challenge(text: str) -> int | None:
    rating = _number_in(text, _CHALLENGE)
    if rating is None:
        return None
    return max(1, min(rating, 30))


def _bonuses(line: str) -> dict[str, int]:
    return {name.strip(): int(bonus) for name, bonus in NAMED_BONUS.findall(line)}


def _saves(text: str) -> dict[str, int]:
    saves = {ability.lower(): int(bonus) for ability, bonus in _SAVE_BESIDE_A_SCORE.findall(text)}
    listed = _bonuses(_listed(text, "saves"))
    return saves | {name[:3]: bonus for name, bonus in listed.items() if name[:3] in ABILITIES}


def _plain_words(line: str, known: set[str]) -> list[str]:
    """Return the known words in a list, without any group between semicolons that says more than those."""
    found = []
    for group in line.split(";"):
        words = [word for word in re.findall(r"\w+", group) if word != "and"]
        if known.issuperset(words):
            found += words
    return list(dict.fromkeys(found))


def _legendary_actions(text: str) -> int:
    heading = _LEGENDARY_HEADING.search(text)
    if not heading:
        return 0
    return _number_in(text[heading.end() :], _LEGENDARY_USES) or _USUAL_LEGENDARY_ACTIONS
