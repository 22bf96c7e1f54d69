"""Attack against defence."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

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
    Style,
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
    """Return the Tiers added to a roll: only to an enemy's against the party, and one however wide the gap."""
    if who.side != "foes" or other.side != "party":
        return 0
    return max(-1, min(1, int(who.sheet["tier"] - other.sheet["tier"])))


class _SideRoll(NamedTuple):
    """What one side's natural roll comes to, with the damage that it would deal."""

    total: int
    damage: int
    critical: str | bool


def _reader_for(effort: Effort, points_harm: bool) -> Callable[[int], _SideRoll]:
    """Return what reads one side's natural rolls. It works each out once, since the odds ask again for every pair."""

    @cache
    def read(roll: int) -> _SideRoll:
        tens, units = divmod(effort.total(roll, with_points=points_harm), 10)
        return _SideRoll(effort.total(roll), tens + units, critical(roll))

    return read


def _judge(scene: Scene, blow: Effort, guard: Effort) -> Callable[[int, int], Result]:
    """Return the judge of an attacker's natural roll against a defender's."""
    attacker, defender, options = blow.who, guard.who, scene.options
    may_kill = options["npc-kills"] or attacker.side == "party"
    is_lethal = may_kill and defender.sheet["tier"] <= attacker.sheet["tier"]
    hp_left = defender.hp
    points_harm = options["damage"] == "total"
    read_blow, read_guard = _reader_for(blow, points_harm), _reader_for(guard, points_harm)

    def judge(struck: int, parried: int) -> Result:
        total, my_damage, my_critical = read_blow(struck)
        against, their_damage, their_critical = read_guard(parried)
        outcome, damage, riposte = "miss", 0, None
        if struck == _CRITICAL_STRIKE:
            outcome, damage = "hit", 2 * my_damage
            if is_lethal:
                outcome = "kill"
                if hp_left is not None:
                    damage = hp_left
        elif total > against:
            outcome, damage = "hit", my_damage
        elif options["riposte"]:
            riposte = their_damage
        details = {
            "against": against,
            "damage": damage,
            "riposte": riposte,
            "critical": my_critical,
            "foe-critical": their_critical,
        }
        return Result(total, outcome, details)

    return judge


def _exchange(scene: Scene, attacker: Actor, defender: Actor, args: Args) -> None:
    """Roll attack against defence, and deal the damage. The arguments are for whichever of the two is `who`."""
    if attacker == defender:
        raise Refusal(f"{attacker.name} cannot attack themselves. Name someone else.")
    is_attacking = attacker == args["who"]
    if is_attacking:
        blow = Effort.by(attacker, "attack", args, _tier_gap(attacker, defender))
        guard = Effort.by(defender, "defence", None, _tier_gap(defender, attacker))
        pools = [blow.pool("dice"), guard.pool("foe-dice")]
    else:
        blow = Effort.by(attacker, "attack", None, _tier_gap(attacker, defender))
        guard = Effort.by(defender, "defence", args, _tier_gap(defender, attacker))
        pools = [blow.pool("foe-dice"), guard.pool("dice")]
    result, (struck, parried) = scene.roll(pools, _judge(scene, blow, guard))

    landed = result.outcome != "miss"
    tone: Style = "good" if landed == is_attacking else "bad"
    scene.say(attacker, " attacks ", defender, show_outcome(str(result.outcome), tone))
    scene.say(Span("attack  ", "dim"), blow.working(struck))
    scene.say(Span("defence ", "dim"), guard.working(parried))
    if landed:
        scene.hurt(defender, result.details["damage"])
        if result.outcome == "kill":
            scene.kill(defender)
    elif result.details["riposte"]:
        scene.hurt(attacker, result.details["riposte"])
