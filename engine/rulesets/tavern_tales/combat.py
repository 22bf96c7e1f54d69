"""Attacks and their damage."""

import re

from engine.rulesets.tavern_tales.checks import (
    KEYWORDS,
    STAT,
    as_typed,
    never_rolls,
    offer_return_blow,
    prepare,
    resolve,
    roll_command,
)
from tableside import (
    FACES,
    WHO,
    Actor,
    Arg,
    Args,
    Dice,
    Die,
    Flag,
    Formula,
    Keyword,
    Part,
    Pool,
    Refusal,
    Result,
    Scene,
    Span,
    Thrown,
    Who,
    command,
    private,
    show_sum,
)

_TARGET = Arg("target", Who(), "Who is struck")
_RANGED = Keyword("ranged", Flag(), "The damage die is a d6, not a d8")
_WEAPON = Keyword("damage", Dice(), "The weapon's own damage, in place of the d8 or d6", label="DICE")


@roll_command(
    "attack",
    "A combat check that deals damage on mixed or better",
    WHO,
    _TARGET,
    STAT,
    _RANGED,
    _WEAPON,
    *KEYWORDS,
    Keyword("damage-dice", FACES, "The faces of physical damage dice", label="FACES"),
)
def attack(scene: Scene, args: Args) -> None:
    who, target, stat = args["who"], args["target"], args["stat"]
    if who == target:
        raise Refusal(f"{who.name} cannot attack themselves. Name another target.")
    if args["in"] not in (None, "combat"):
        raise Refusal("An attack is always a combat roll. Leave out in=.")
    if never_rolls(scene, who):
        instead = f"check {as_typed(target)} finesse vs={as_typed(who)}"
        raise Refusal(f"In Single Roll an NPC never rolls. Have its target roll instead: {instead}")
    attempt = prepare(scene, args, args["vs"] or target, "combat")
    result = resolve(scene, attempt, (who, " attacks ", target))
    scene.record({"damage": 0})
    if result.outcome not in ("very bad", "bad"):
        one_more = result.outcome == "very good" and scene.options["very-good-die"]
        thrown = scene.throw(_damage_pool(args, "damage-dice", one_more))
        _deal(scene, who, target, thrown, [(stat, who.sheet[stat])], "damage ")
    return_blow = "finesse ranged" if args["ranged"] else "brawn"
    offer_return_blow(scene, result, target, who, return_blow)


@command("damage", "Deal an attack's damage with no check", WHO, _TARGET, STAT, _RANGED, _WEAPON, rolls=True)
def damage(scene: Scene, args: Args) -> None:
    who, target, stat = args["who"], args["target"], args["stat"]
    modifiers = [(stat, who.sheet[stat]), ("mod", args["mod"])]
    bonus = sum(number for _, number in modifiers)
    _, (thrown,) = scene.roll([_damage_pool(args, "dice")], lambda rolled: Result(rolled + bonus))
    _deal(scene, who, target, thrown, modifiers, (who, " strikes ", target, " · "))


def plain_attack(scene: Scene, who: Actor) -> str:
    """Return an attack with the better of brawn and finesse. In Single Roll, an NPC's target rolls instead."""
    if never_rolls(scene, who):
        return f"check {{target}} finesse vs={as_typed(who)}"
    stat = max(("brawn", "finesse"), key=who.sheet.__getitem__)
    return f"attack {{target}} {stat}"


def _damage_pool(args: Args, key: str, one_more: bool = False) -> Pool | Formula:
    """Return the damage dice. `one_more` adds a die like the first."""
    who, weapon = args["who"], args["damage"]
    if not weapon:
        dice = [Die.of(6 if args["ranged"] else 8)]
        if one_more:
            dice *= 2
        return Pool(dice, sum, owner=who, key=key)
    first_die = re.search(r"(?<![a-z@])[dw](\d+)", weapon, re.IGNORECASE)
    if one_more and first_die:
        weapon = f"{weapon} + 1d{first_die[1]}"
    return Formula(weapon, owner=who, key=key)


def _deal(
    scene: Scene, who: Actor, target: Actor, thrown: Thrown, modifiers: list[tuple[str, int]], heading: Part
) -> None:
    """Report a damage roll, and hurt the target by what gets past their block."""
    total = thrown.value + sum(number for _, number in modifiers)
    block = target.sheet["block"]
    blocked: Part = ""
    if block:
        blocked = private(target, Span(f", {block} blocked", "dim"))
    scene.say(heading, show_sum(who, thrown.shown, modifiers, total), blocked)
    scene.record({"damage": max(0, total - block)})
    scene.hurt(target, total - block)
