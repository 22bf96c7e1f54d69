"""A stat block, as the reader of any format hands it over."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from engine.importing.findings import Inheritance, Location

ABILITIES = {
    "str": "strength",
    "dex": "dexterity",
    "con": "constitution",
    "int": "intelligence",
    "wis": "wisdom",
    "cha": "charisma",
}


class Feature(NamedTuple):
    """A trait or an action. Some formats give an attack's `bonus` and `damage` apart from its text."""

    name: str
    text: str
    bonus: int | None = None
    damage: str = ""
    is_listed_as_attack: bool = False


@dataclass
class StatBlock:
    """A creature in a book's words. Its `lines` are all that the source said of it, and become its notes."""

    location: Location
    name: str
    lines: list[str]
    hit_points: str = ""  # As written: "7", "2d6" or "7 (2d6)".
    armor_class: int | None = None
    scores: Mapping[str, int] = field(default_factory=dict)  # By the keys of ABILITIES.
    features: Sequence[Feature] = ()
    stats: Mapping[str, int] = field(default_factory=dict)  # Those of lighter games, by their own labels.
    headings: Sequence[str] = ()
    inheritance: Inheritance | None = None


def modifier(score: int) -> int:
    """Return what an ability score adds to a roll."""
    return (score - 10) // 2


def scores_line(scores: Mapping[str, int]) -> str:
    """Write ability scores as "STR 15 (+2)  DEX 12 (+1)"."""
    return "  ".join(f"{ability.upper()} {score} ({modifier(score):+})" for ability, score in scores.items())


def with_plain_minuses(text: str) -> str:
    """Return text with a hyphen for each minus sign and short dash."""
    return text.replace("−", "-").replace("–", "-")
