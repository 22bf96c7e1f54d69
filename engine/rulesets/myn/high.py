"""Roll High: a handful of d6 turns a rank into a number."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from math import comb

from engine.rulesets.myn.low import ROLL_LOW, SPEND, buy_ranks, say_spent
from engine.rulesets.myn.ranks import Trait, ladder_of, level_of, traits_of
from tableside import (
    WHO,
    Actor,
    Arg,
    Args,
    Die,
    Flag,
    Keyword,
    Kind,
    Number,
    Part,
    Pool,
    Refusal,
    Result,
    Scene,
    Span,
    Text,
    command,
    private,
    show_sum,
)

_MOST_DICE = 1000
_SCALE_END = r"(-?[0-9]{1,9}(?:\.[0-9]{1,6})?)"


class _TraitOrNumber(Kind):
    def read(self, value: object, scene: Scene, args: Args) -> str | int:
        if str(value).isdigit():
            return Number(1, _MOST_DICE).read(value)
        return Trait().read(value, scene, args)

    def choices(self, scene: Scene, args: Args) -> Sequence[str]:
        return Trait().choices(scene, args)


class _Scale(Kind):
    def read(self, value: object, scene: Scene, args: Args) -> list[Fraction]:
        match = re.fullmatch(rf"{_SCALE_END}\.\.{_SCALE_END}", str(value))
        if not match:
            raise Refusal("Say what a 1 and a 6 mean, as in scale=110..60.")
        return [Fraction(match[1]), Fraction(match[2])]


def dice_for(scene: Scene, rank: str) -> int:
    """Return how many d6 a rank rolls. Each step past an end of the table is one die more or fewer."""
    ladder = ladder_of(scene)
    table: Sequence[int] = scene.options["high-dice"][: len(ladder.names)]
    place = ladder.middle + level_of(scene, rank)
    nearest = max(0, min(place, len(table) - 1))
    return max(1, table[nearest] + place - nearest)


def highest(faces: Sequence[int]) -> int:
    """Return the highest face, plus 1 for each 6 after the first."""
    return max(faces) + max(0, faces.count(6) - 1)


def lowest(faces: Sequence[int]) -> int:
    """Return the lowest face, less 1 for each 1 after the first."""
    return min(faces) - max(0, faces.count(1) - 1)


def _hands(dice: int, faces: Sequence[int]) -> Iterator[tuple[list[int], int]]:
    """Yield the dice that count, with the number of throws that give them. `faces` run from worst to best."""
    for place, face in enumerate(faces[:-1], 1):
        yield [face], place**dice - (place - 1) ** dice
    for best in range(1, dice + 1):
        yield [faces[-1]] * best, comb(dice, best) * 5 ** (dice - best)


def _pool(dice: int, invert: bool, who: Actor | None) -> Pool:
    worst_to_best = range(1, 7)
    reduce = highest
    if invert:
        worst_to_best = range(6, 0, -1)
        reduce = lowest

    def counted(faces: Sequence[int]) -> list[int]:
        best = max(faces, key=worst_to_best.index)
        places = [at for at, face in enumerate(faces) if face == best]
        if best == worst_to_best[-1]:
            return places
        return places[:1]

    return Pool(
        [Die.of(6)] * dice, reduce, owner=who, counted=counted, hands=lambda: _hands(dice, worst_to_best)
    )


def on_scale(total: int, one: Fraction, six: Fraction) -> int | float:
    """Return what a total means on the line through `one` and `six`. It stops at 0, unless they lie either side."""
    value = one + (six - one) * (total - 1) / 5
    has_crossed_zero = one * six >= 0 and value * (one + six) < 0
    if has_crossed_zero:
        return 0
    if value.denominator == 1:
        return int(value)
    return float(value)


def _handful(scene: Scene, who: Actor | None, of: str | int, points: int | None) -> tuple[int, str]:
    """Return how many dice a trait, a rank or a number rolls, with any ranks bought, and the words for that."""
    if points and (who is None or isinstance(of, int)):
        raise Refusal("Action points raise a character's rank. Give WHO, and a trait or a rank.")
    if isinstance(of, int):
        return of, f", {of}d6"
    rank = traits_of(who).get(of, of)
    if who and points:
        bought = buy_ranks(scene, who, points)
        rank = ladder_of(scene).rank(level_of(scene, rank) + bought)
        of += f" +{bought} bought"
    dice = dice_for(scene, rank)
    return dice, f", {of} ({dice}d6)"


@command(
    "high",
    "Roll High, for a number",
    replace(WHO, optional=True, help="Who rolls"),
    Arg(
        "of",
        _TraitOrNumber(),
        "By default, the rank of their last Roll Low",
        optional=True,
        label="TRAIT|RANK|N",
    ),
    Keyword("scale", _Scale(), "What a 1 and a 6 mean", label="A..B"),
    Keyword("unit", Text(), "The scale's unit", label="TEXT"),
    Keyword("invert", Flag(), "Take the lowest die, less 1 for each further 1"),
    SPEND,
    players=True,
    rolls=True,
)
def high(scene: Scene, args: Args) -> None:
    who, scale, unit = args["who"], args["scale"], args["unit"]
    of = args["of"]
    if who and not of:
        of = scene.last_outcome(who, ROLL_LOW)
    if not of:
        whose = f"{who.name} has made no Roll Low yet. " if who else ""
        raise Refusal(f"{whose}Give a trait, a rank or a number of dice, as in: high 3")
    dice, basis = _handful(scene, who, of, args["spend"])
    if args["invert"]:
        basis += ", inverted"
    if dice > _MOST_DICE:
        raise Refusal(f"A roll has at most {_MOST_DICE:,} dice.")
    modifiers = [("mod", args["mod"])]
    roller: Part = ""
    if who:
        modifiers = who.modifiers("mod", args)
        roller = who, " · "
    bonus = sum(number for _, number in modifiers)

    def judge(value: int) -> Result:
        total = value + bonus
        scaled = on_scale(total, *scale) if scale else None
        return Result(total, None, {"value": scaled, "unit": unit})

    result, (thrown,) = scene.roll([_pool(dice, args["invert"], who)], judge)
    scene.say(roller, "Roll High", private(who, basis))
    meaning: Part = ""
    if scale:
        meaning = " → ", Span(f"{result.details['value']:,} {unit or ''}".strip(), "good")
    scene.say(show_sum(who, thrown.shown, modifiers, result.total), meaning)
    if args["spend"]:
        say_spent(scene, who, args["spend"])
