"""How long an effect lasts in the world's time: `minutes=`, `hours=` and `days=`."""

from collections.abc import Collection
from typing import NamedTuple

from engine.api.declarations import Keyword
from engine.api.kinds import Args
from engine.base.errors import Refusal
from engine.base.text import find
from engine.commands.amounts import roll_amount
from engine.commands.dates import keep_time
from engine.model.moments import UNITS, later_by, length_in_words, spell_moment
from engine.parsing.common_kinds import Notation
from engine.runtime.draft import Draft
from engine.runtime.words import Assignment

LENGTH_KEYWORDS = [
    Keyword(unit, Notation(), f"How many {unit} of the world's time it lasts", label="N")
    for unit in ("minutes", "hours", "days")
]


class Lasting(NamedTuple):
    """When an effect ends, as the file has it, and its length in words. Neither is there if no time was given.

    `bonuses` are the keywords that a ruleset had first, as a modifier or a field.
    """

    until: str | None
    words: str
    bonuses: list[Assignment]


def read_lasting(draft: Draft, args: Args, bonus_names: Collection[str]) -> Lasting:
    """Add up the lengths that `effect` was given."""
    length, bonuses = 0, []
    for keyword in LENGTH_KEYWORDS:
        unit, expression = keyword.name, args[keyword.name]
        if expression and find(unit, bonus_names):
            bonuses.append(Assignment(unit, "=", expression.text))
        elif expression:
            amount, _ = roll_amount(draft, expression)
            if not amount and not expression.has_dice:
                raise Refusal(f"{unit}= takes a number from 1 up, or dice.")
            length += max(1, amount) * UNITS[unit]
    if not length:
        return Lasting(None, "", bonuses)
    if args["rounds"] or args["until"] or args["of"]:
        raise Refusal("An effect lasts for rounds or for a time, and not both.")
    return Lasting(spell_moment(later_by(keep_time(draft), length)), length_in_words(length), bonuses)
