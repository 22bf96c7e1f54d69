"""The order of a fight. None of this moves the turn."""

import re
from collections.abc import Collection, Mapping
from dataclasses import replace

from engine.base import limits
from engine.base.errors import Refusal
from engine.base.text import cite, fold
from engine.model.campaign import BOOKMARK, Character, Fight, Place

# Six places beside ten digits is as much as a float tells apart.
_INITIATIVE = re.compile(r"[+-]? ?\d{1,20}(?:\.\d{0,6}0*)?")
_NUMBERED = re.compile(r"(.+) [0-9]+")

Crowd = tuple[str, str]


def read_initiative(value: object) -> float:
    """Read an initiative, whose decimals may break a tie. A whole one stays an int."""
    text = str(value).strip().replace("−", "-")
    if isinstance(value, float):
        text = f"{value:f}"
    if not _INITIATIVE.fullmatch(text):
        raise Refusal(f"{cite(value)} is not an initiative, such as 12 or 12.5, with at most six decimals.")
    number = float(text.replace(" ", ""))
    if abs(number) > limits.NUMBER:
        raise Refusal(f"An initiative is from {-limits.NUMBER:,} to {limits.NUMBER:,}.")
    return int(number) if number.is_integer() else number


def crowd_of(character: Character) -> Crowd | None:
    """Return what a numbered copy has in common with the others, such as Goblin 2 with Goblin 1."""
    match = _NUMBERED.fullmatch(character.name)
    return (fold(match[1]), character.side) if match else None


def can_act(place: Place, characters: Mapping[str, Character]) -> bool:
    return not place.gone and not (characters[place.id].npc and characters[place.id].down)


def position(fight: Fight, id: str) -> int | None:
    return next((at for at, place in enumerate(fight.order) if place.id == id), None)


def cursor(fight: Fight) -> int:
    """Return the position from which the round goes on."""
    bookmark = position(fight, BOOKMARK)
    return (position(fight, fight.turn) or 0) if bookmark is None else bookmark


def follower(fight: Fight, id: str) -> str:
    """Return whose place comes after this one in the round. After the last, that is BOOKMARK."""
    ids = [place.id for place in fight.order]
    return next((later for later in ids[ids.index(id) + 1 :] if later != BOOKMARK), BOOKMARK)


def resuming(fight: Fight, follower: str | None) -> Fight:
    """Have the round go on with this `follower`, or with None, from the place of whoever has the turn."""
    order = [place for place in fight.order if place.id != BOOKMARK]
    if follower is not None:
        at = next((at for at, place in enumerate(order) if place.id == follower), len(order))
        if not any(place.id == fight.turn for place in order[max(0, at - 1) : at + 1]):
            order.insert(at, Place(BOOKMARK, order[min(at, len(order) - 1)].initiative, gone=True))
    return replace(fight, order=tuple(order))


def coming(fight: Fight) -> list[Place]:
    """Return every place, in the order that they will come round."""
    at = cursor(fight) + 1
    return [place for place in fight.order[at:] + fight.order[:at] if place.id != BOOKMARK]


def by_initiative(
    fight: Fight,
    who: Character,
    initiative: float,
    characters: Mapping[str, Character],
    wins_ties: bool = True,
) -> Fight:
    """Place someone: highest first, a tie to a player character who `wins_ties`, then to who was there first."""

    def yields(place: Place) -> bool:
        npc = wins_ties and place.id in characters and characters[place.id].npc
        return place.initiative < initiative or (place.initiative == initiative and npc and not who.npc)

    order = _lifted(fight, who.id)
    at = next((at for at, place in enumerate(order) if yields(place)), len(order))
    return _placed(fight, order, at, who.id, initiative)


def beside(fight: Fight, id: str, anchor: str, after: bool) -> Fight:
    """Place someone next to another, whose initiative they take so that the order stays sorted."""
    order = _lifted(fight, id)
    at = next(at for at, place in enumerate(order) if place.id == anchor)
    return _placed(fight, order, at + after, id, order[at].initiative)


def without(fight: Fight, ids: Collection[str]) -> Fight:
    order = (replace(place, gone=True) if place.id in ids else place for place in fight.order)
    return replace(fight, order=tuple(order))


def _lifted(fight: Fight, id: str) -> list[Place]:
    """Take someone out. If it is their turn they leave a bookmark, so that nobody is skipped or goes twice."""
    marks = id == fight.turn and position(fight, BOOKMARK) is None
    return [
        Place(BOOKMARK, place.initiative, gone=True) if place.id == id else place
        for place in fight.order
        if place.id != id or marks
    ]


def _placed(fight: Fight, order: list[Place], at: int, id: str, initiative: float) -> Fight:
    extra = next((place.extra for place in fight.order if place.id == id), {})
    order.insert(at, Place(id, initiative, extra=extra))
    if id == fight.turn and any(place.id == BOOKMARK for place in order[max(0, at - 1) : at + 2]):
        order = [place for place in order if place.id != BOOKMARK]
    return replace(fight, order=tuple(order))
