"""The memo of an entry: what it leaves for later commands. docs/history-format.md specifies the keys.

These describe what Tableside writes. A memo that is read may have more keys, from a later version.
"""

from collections.abc import Mapping
from typing import Literal, NotRequired, TypedDict

from engine.base.text import clean, quote
from engine.model.campaign import Character, Tree


class SessionMemo(TypedDict):
    """The session that an entry begins or titles."""

    number: int
    title: str


class CharacterWord(TypedDict):
    """A character in an offer. They are kept by id, so that the offer survives a renaming."""

    id: str


class OfferMemo(TypedDict):
    """A command that an entry suggests, and what it does in plain words."""

    words: list[str | CharacterWord]
    label: str


def ids_in_offer(offer: OfferMemo) -> list[str]:
    """Return the ids of the characters whom an offer names."""
    return [word["id"] for word in offer["words"] if not isinstance(word, str)]


def offered_line(offer: OfferMemo, characters: Mapping[str, Character]) -> str:
    """Return an offer as a command, with characters by their present names."""
    words = (word if isinstance(word, str) else quote(characters[word["id"]].name) for word in offer["words"])
    return clean(" ".join(words))


class CountedEffect(TypedDict):
    """An effect that a passing turn changed. It has no `before` if it began, and no `after` if it ended."""

    id: str
    name: str
    before: NotRequired[Tree]
    after: NotRequired[Tree]


class DamageDealt(TypedDict):
    """The points that effects took from a character. Healing is negative."""

    id: str
    hp: int
    temp: int


class RefilledCounter(TypedDict):
    """What a counter gained as its owner's turn started."""

    id: str
    name: str
    gained: int


class FightMemo(TypedDict, total=False):
    """What `back` needs to know of one step of a fight. It has the keys of one of these three groups."""

    # The turn passed: where the fight stood before, and what happened on the way.
    turn: str
    round: int
    shown: list[str | int]  # The turn and the round that players saw.
    bookmark: str
    called: dict[str, str]
    effects: list[CountedEffect]
    dealt: list[DamageDealt]
    refilled: list[RefilledCounter]
    order: dict[str, float]  # If the order was made afresh, each initiative as it was, in order.

    # Combatants changed places: pairs of an id, and the id of whoever used to follow them.
    moved: list[list[str]]

    # The fight stepped back: the number of the earliest entry that was stepped over.
    back: int


class LandedRoll(TypedDict):
    """A roll that another may follow: the line that began it, each pool's faces, and what effects' dice added."""

    line: str
    faces: list[list[int | str]]
    added: NotRequired[dict[str, int]]


class Memo(TypedDict, total=False):
    """What one entry leaves for later commands. It has only the keys that apply."""

    session: SessionMemo
    digest: str  # For a hand edit, that of the edited file.
    completes: bool  # The edited file is the one before with more at its end, as when a file comes in parts.
    merge: bool  # The entry merges two copies' play.
    once: dict[str, list[Tree]]  # By name, the changes of deeds that count once if two copies did them.
    settles: bool  # In format 2, the hand edit settled a fork in favour of one copy's campaign file.
    offer: str  # The first offer, as a line.
    offers: list[OfferMemo]
    insiders: dict[str, str]  # By the id of a hidden player character, the reader who plays them.
    paid: list[list[str]]  # The paths that an action's cost changed.
    tap: str  # A hash of the seat and the id that its browser gave the command.
    landed: dict[str, LandedRoll]  # By the id of whoever rolled.
    fight: Literal["start", "end"] | FightMemo
