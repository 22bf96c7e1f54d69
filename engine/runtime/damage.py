"""The kinds of damage in a blow, and what the ruleset makes of it before and after hit points fall."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from operator import index
from typing import NamedTuple

from engine.api.pools import Formula, Thrown
from engine.api.ruleset import Damage, Ruleset
from engine.api.scene import Part
from engine.base import limits
from engine.base.lines import Span, text_of
from engine.base.text import find
from engine.dice.labels import by_label
from engine.dice.roller import roll
from engine.model.campaign import Character
from engine.model.seats import GM, ONLOOKER, knows
from engine.runtime.transaction import Transaction

# The amount of each kind of damage in one blow. That of no kind is under "".
Blow = Mapping[str, int]

_SOURCE = re.compile(r"(?:\A|\s)(?:from|by|of)\s", re.IGNORECASE)


def words_about(text: str) -> list[str]:
    """Return the words that describe some damage, without any that say where it came from."""
    return re.findall(r"[\w-]+", _SOURCE.split(text)[0])


def kind_in(text: str, ruleset: Ruleset) -> str:
    """Return the first of a ruleset's kinds of damage that some words name, as "magical fire damage" does."""
    if not text or not ruleset.damage_kinds:
        return ""
    for word in (text, *words_about(text)):
        kind = find(word, ruleset.damage_kinds)
        if kind:
            return kind
    return ""


def blow_of(formula: Formula, thrown: Thrown, ruleset: Ruleset, usual_kind: str = "") -> Blow:
    """Share dice that have been thrown among the kinds that their labels name. The rest is of the `usual_kind`."""
    total = max(0, min(thrown.value, limits.NUMBER))
    if not ruleset.damage_kinds:
        return {"": total}
    faces = iter(thrown.faces)
    rolled = roll(formula._expression.root, lambda die: next(faces), formula.values)
    amounts: Counter[str] = Counter()
    for label, amount in by_label(rolled).items():
        amounts[kind_in(label, ruleset) or usual_kind] += amount
    # A part that comes to less than nothing is taken from the last of the others.
    blow = {}
    for kind, amount in amounts.items():
        blow[kind] = max(0, min(amount, total))
        total -= blow[kind]
    return blow


def halved(blow: Blow) -> Blow:
    """Return half of a blow, rounded down once. The first kind takes what rounding leaves."""
    first, *others = blow
    halves = {kind: blow[kind] // 2 for kind in others}
    return {first: sum(blow.values()) // 2 - sum(halves.values()), **halves}


class Taken(NamedTuple):
    """What a blow comes to for one character. `reasons` says why, if that is not what was dealt."""

    amount: int
    reasons: Part


def amount_taken(draft: Transaction, character: Character, blow: Blow, critical: bool) -> Taken:
    """Ask the ruleset what each kind of damage in a blow comes to."""
    total = 0
    reasons = []
    for kind, dealt in blow.items():
        amount, remarks = _ask_about(draft, character, Damage(dealt, kind, critical))
        total += amount
        if amount != dealt or remarks:
            what = f"{dealt} {kind}".rstrip()
            why = ", ".join(remarks) or f"now {amount}"
            reasons.append(f"{what}: {why}")
    if not reasons:
        return Taken(total, "")
    return Taken(total, Span(f" ({'; '.join(reasons)})", "dim"))


def _ask_about(draft: Transaction, character: Character, damage: Damage) -> tuple[int, Sequence[str]]:
    """Return what the ruleset makes of one kind of damage, and the words that it said meanwhile."""
    amount = damage.amount
    remarks = []
    if not amount or draft.is_dealing_damage or not draft.ruleset._has("before_damage"):
        return amount, ()
    reader = ONLOOKER if knows(ONLOOKER, character) else GM
    with draft.dealing_damage(), draft.optionally_under(draft.ruleset, "work out the damage"):
        with draft.lines_held() as said:
            answer = draft.ruleset.before_damage(draft, draft.actor(character), damage)
        amount = max(0, min(index(answer), limits.NUMBER))
        remarks = [text_of(line.spans) for line in said if line.is_for(reader)]
    return amount, remarks


def tell_of_damage(draft: Transaction, character: Character, damage: Damage) -> None:
    """Tell the ruleset of damage that has been taken. It does not hear of what it deals in answer."""
    if not damage.amount or draft.is_dealing_damage or not draft.ruleset._has("after_damage"):
        return
    with draft.dealing_damage(), draft.optionally_under(draft.ruleset, "take note of the damage"):
        draft.ruleset.after_damage(draft, draft.actor(character), damage)
