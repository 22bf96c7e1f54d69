"""Attack against defence."""

from engine.rulesets.tg.checks import TIERS, TRAINING, Effort, critical
from tableside import (
    FOE_DICE,
    WHO,
    Actor,
    Arg,
    Args,
    Refusal,
    Result,
    Scene,
    Span,
    Who,
    command,
    show_outcome,
)

_CRITICAL_STRIKE = 99


@command(
    "attack",
    "Roll attack against a target's defence",
    WHO,
    Arg("target", Who(), "Who defends"),
    TRAINING,
    TIERS,
    FOE_DICE,
    players=True,
    rolls=True,
)
def attack(scene: Scene, args: Args) -> None:
    _exchange(scene, args["who"], args["target"], args)


@command(
    "defend",
    "Roll defence against a foe's attack",
    WHO,
    Arg("foe", Who(), "Who attacks"),
    TRAINING,
    TIERS,
    FOE_DICE,
    players=True,
    rolls=True,
)
def defend(scene: Scene, args: Args) -> None:
    _exchange(scene, args["foe"], args["who"], args)


def _tier_gap(who: Actor, other: Actor) -> int:
    """Only an enemy's roll against the party moves, and by one Tier however wide the gap."""
    if (who.side, other.side) != ("foes", "party"):
        return 0
    return max(-1, min(1, int(who.sheet["tier"] - other.sheet["tier"])))


def _exchange(scene: Scene, attacker: Actor, defender: Actor, args: Args) -> None:
    """The line's arguments and `dice=` are for whichever of the two is `who`."""
    if attacker == defender:
        raise Refusal(f"{attacker.name} cannot attack themselves. Name someone else.")
    attacking = attacker == args["who"]
    blow = Effort.by(attacker, "attack", args if attacking else None, _tier_gap(attacker, defender))
    guard = Effort.by(defender, "defence", None if attacking else args, _tier_gap(defender, attacker))
    options, left = scene.options, defender.hp
    lethal = defender.sheet["tier"] <= attacker.sheet["tier"] and (
        options["npc-kills"] or attacker.side == "party"
    )

    def digits(effort: Effort, roll: int) -> int:
        return sum(divmod(effort.total(roll, with_points=options["damage"] == "total"), 10))

    def judge(struck: int, parried: int) -> Result:
        total, against = blow.total(struck), guard.total(parried)
        outcome, damage, riposte = "miss", 0, None
        if struck == _CRITICAL_STRIKE:
            outcome = "kill" if lethal else "hit"
            damage = left if lethal and left is not None else 2 * digits(blow, struck)
        elif total > against:
            outcome, damage = "hit", digits(blow, struck)
        elif options["riposte"]:
            riposte = digits(guard, parried)
        criticals = {"critical": critical(struck), "foe-critical": critical(parried)}
        return Result(total, outcome, {"against": against, "damage": damage, "riposte": riposte, **criticals})

    keys = ("dice", "foe-dice") if attacking else ("foe-dice", "dice")
    result, (struck, parried) = scene.roll([blow.pool(keys[0]), guard.pool(keys[1])], judge)
    landed = result.outcome != "miss"
    scene.say(
        attacker,
        " attacks ",
        defender,
        show_outcome(str(result.outcome), "good" if landed == attacking else "bad"),
    )
    scene.say(Span("attack  ", "dim"), blow.working(struck))
    scene.say(Span("defence ", "dim"), guard.working(parried))
    if landed:
        scene.hurt(defender, result.details["damage"])
    elif result.details["riposte"]:
        scene.hurt(attacker, result.details["riposte"])
