"""Reads hit points and hit dice as people write them."""

import re
from typing import NamedTuple

from engine.base import limits
from engine.importing.creatures.stat_block import with_plain_minuses
from engine.importing.values import rollable
from engine.model.creatures import Creature

# German tables write 2W6.
_DICE = (
    r"(?P<dice>[0-9]{0,4} ?[dw] ?[0-9]{1,4}(?: ?[-+] ?[0-9]{1,4}(?: ?[dw] ?[0-9]{1,4})?)*+)(?! ?[*x×] ?[0-9])"
)
_DICE_ALONE = re.compile(_DICE + r"(?![0-9])", re.IGNORECASE)
_DICE_AFTER_POINTS = re.compile(rf"(?:[^(),;0-9]{{0,30}}\( ?|[ ,;/]+){_DICE}(?![0-9])\)?", re.IGNORECASE)
# In "1.200", "1 200", "12k" and "10 + 2d6", the digits at the start are not the whole number.
_POINTS = re.compile(
    r"\+?(?P<points>[0-9]{1,3}(?:,[0-9]{3}){1,2}|[0-9]{1,9})(?:[.,]00?)?(?: ?hp\b)?"
    r"(?!\w|[.,'’][0-9]| [0-9]{3}\b|(?: ?\+ ?[0-9]*)? ?[dw] ?[0-9])",
    re.IGNORECASE,
)


class HitPoints(NamedTuple):
    """Hit points, with their `dice` if any were given, and the `rest` of the text that they began."""

    points: int
    dice: str
    rest: str

    @property
    def fields(self) -> Creature:
        """The `hp` and `hit_dice` of a creature in the library."""
        if self.dice:
            return {"hp": self.points, "hit_dice": self.dice}
        return {"hp": self.points}


def read_hit_points(text: str) -> HitPoints | None:
    """Read "7", "2d6" or "7 (2d6)", or return None if it is unclear. Dice alone stand for their average."""
    text = with_plain_minuses(text).replace("—", "-")
    dice_alone = _DICE_ALONE.match(text)
    number = _POINTS.match(text)
    if dice_alone and _notation(dice_alone):
        dice = _notation(dice_alone)
        found = HitPoints(max(1, average(dice)), dice, text[dice_alone.end() :])
    elif number:
        found = HitPoints(int(number["points"].replace(",", "")), "", text[number.end() :])
        dice_after = _DICE_AFTER_POINTS.match(found.rest)
        if dice_after:
            found = HitPoints(found.points, _notation(dice_after), found.rest[dice_after.end() :])
    else:
        return None
    return found if found.points <= limits.NUMBER else None


def _notation(match: re.Match[str]) -> str:
    return rollable(match["dice"].lower().replace(" ", "").replace("w", "d"))


def average(dice: str) -> int:
    """Return the mean of a sum such as 2d6+3, rounded down as the books do."""
    twice_the_mean = 0
    for sign, number, sides in re.findall(r"([-+]?)(?=[0-9d])([0-9]*)(?:d([0-9]+))?", dice):
        count = int(sign + (number or "1"))
        if sides:
            twice_the_mean += count * (int(sides) + 1)
        else:
            twice_the_mean += count * 2
    return twice_the_mean // 2
