"""Attacks and their damage."""

from engine.rulesets.tavern_tales.checks import (
    DECLARED,
    KEYWORDS,
    STAT,
    as_typed,
    never_rolls,
    prepare,
    resolve,
)
from tableside import (
    FACES,
    WHO,
    Actor,
    Arg,
    Args,
    Die,
    Flag,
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


@command(
    "attack",
    "A combat check that deals damage on mixed or better",
    WHO,
    _TARGET,
    STAT,
    _RANGED,
    *KEYWORDS,
    Keyword("damage-dice", FACES, "The faces of physical damage dice", label="FACES"),
    **DECLARED,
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
    outcome = resolve(scene, attempt, (who, " attacks ", target)).outcome
    scene.record({"damage": 0})
    if outcome not in ("very bad", "bad"):
        dice = 2 if outcome == "very good" and scene.options["very-good-die"] else 1
        thrown = scene.throw(_damage_pool(who, args["ranged"], dice, "damage-dice"))
        _deal(scene, who, target, thrown, [(stat, who.sheet[stat])], "damage ")
    if outcome not in ("good", "very good") and target.hp != 0:
        blow = "finesse ranged" if args["ranged"] else "brawn"
        scene.say(private("gm", Span("in return: ", "dim"), "damage ", target, " ", who, f" {blow}"))
        scene.offer("damage", target, who, blow)


@command("damage", "Deal an attack's damage with no check", WHO, _TARGET, STAT, _RANGED, rolls=True)
def damage(scene: Scene, args: Args) -> None:
    who, target, stat = args["who"], args["target"], args["stat"]
    modifiers = [(stat, who.sheet[stat]), ("mod", args["mod"])]
    bonus = sum(number for _, number in modifiers)
    _, (thrown,) = scene.roll(
        [_damage_pool(who, args["ranged"], 1, "dice")], lambda rolled: Result(rolled + bonus)
    )
    _deal(scene, who, target, thrown, modifiers, (who, " strikes ", target, " · "))


def _damage_pool(who: Actor, ranged: bool, dice: int, key: str) -> Pool:
    return Pool([Die.of(6 if ranged else 8)] * dice, sum, owner=who, key=key)


def _deal(
    scene: Scene, who: Actor, target: Actor, thrown: Thrown, modifiers: list[tuple[str, int]], heading: Part
) -> None:
    total, block = thrown.value + sum(number for _, number in modifiers), target.sheet["block"]
    blocked = private(target, Span(f", {block} blocked", "dim")) if block else ""
    scene.say(heading, show_sum(who, thrown.shown, modifiers, total), blocked)
    scene.record({"damage": max(0, total - block)})
    scene.hurt(target, total - block)
