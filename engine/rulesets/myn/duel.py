"""The opposed roll: a colour and a d3 each, with the attacker free to try again."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypedDict

from tableside import (
    FOE_DICE,
    Actor,
    Arg,
    Args,
    Choice,
    Die,
    Field,
    Keyword,
    ListOf,
    Number,
    Part,
    Pool,
    Record,
    Refusal,
    Result,
    Scene,
    Span,
    Style,
    TableOf,
    Text,
    Thrown,
    Who,
    command,
    private,
    show_outcome,
)

_CIRCLE = ("black", "red", "orange", "yellow", "green", "blue", "purple", "white")
_ALIASES = {"violet": "purple"}
_TONES: dict[str, Style] = {"attacker": "good", "tie": "mixed", "defender": "bad"}


class _DuelHand(NamedTuple):
    """What one duellist threw."""

    colour: int  # Its place on the die, where each trumps the next.
    number: int  # The d3 with its modifiers.


class _OpenRound(TypedDict):
    """A round that the attacker may still roll again, as `_ROUND` reads it. The duellists go by their ids."""

    attacker: str
    defender: str
    colour: str
    number: int
    mod: int
    rerolls: int
    outcome: str


def _in_circle_order(colours: list[str]) -> list[str]:
    if len(set(colours)) != len(colours) or len(colours) < 3:
        raise Refusal(f"A rainbow die has 3 to 8 different colours of {', '.join(_CIRCLE)}.")
    return sorted(colours, key=_CIRCLE.index)


OPTIONS = (
    Field(
        "colours",
        ListOf(Choice("colour", _CIRCLE, _ALIASES), _in_circle_order),
        ["red", "yellow", "green", "blue", "purple", "white"],
        "The colours on the rainbow die",
        aliases=("colors",),
    ),
    Field("rerolls", Number(0), 1, "How often an attacker may roll again in a round"),
    Field(
        "duel-dice", Choice("kind of dice", ("rainbow", "d6")), "rainbow", "d6 plays a duel with plain dice"
    ),
)
_ROUND = Record(
    {
        "attacker": Text(),
        "defender": Text(),
        "colour": Text(),
        "number": Number(),
        "mod": Number(),
        "rerolls": Number(1),
        "outcome": Choice("outcome", ("defender", "tie")),
    }
)
STATE = (
    Field("round", _ROUND, None, "The open round, with the defender's standing roll"),
    Field(
        "points", TableOf(Text(), TableOf(Text(), Number(0))), {}, "Each duellist's points against each other"
    ),
    Field("goals", TableOf(Text(), TableOf(Text(), Number(1))), {}, "The score that wins each duel"),
)


def _trump_order(scene: Scene) -> list[str]:
    """Return the faces of the colour die, in an order where each trumps the next."""
    if scene.options["duel-dice"] == "d6":
        return list("654321")
    return list(scene.options["colours"])


def _pool(scene: Scene, who: Actor, key: str, bonus: int) -> Pool:
    order = _trump_order(scene)
    uses_d6 = scene.options["duel-dice"] == "d6"
    dice = (Die("rainbow die", order, _ALIASES), Die.of(3))
    if uses_d6:
        # The two d6 need different names, because it matters which shows what.
        dice = (Die("trump d6", range(1, 7)), Die.of(6))

    def hand(faces: Sequence[str | int]) -> _DuelHand:
        colour, number = str(faces[0]), int(faces[1])
        if uses_d6:
            number = (number + 1) // 2
        return _DuelHand(order.index(colour), number + bonus)

    return Pool(dice, hand, owner=who, key=key)


def _judge(colours: int) -> Callable[[_DuelHand, _DuelHand], Result]:
    """Return the judge for a die of that many colours. A trump wins, and otherwise the higher number."""

    def judge(attack: _DuelHand, defence: _DuelHand) -> Result:
        gap = (defence.colour - attack.colour) % colours
        if gap == 1:
            return Result(None, "attacker", {"trump": True})
        if gap == colours - 1:
            return Result(None, "defender", {"trump": True})
        if attack.number > defence.number:
            return Result(None, "attacker", {"trump": False})
        if attack.number < defence.number:
            return Result(None, "defender", {"trump": False})
        return Result(None, "tie", {"trump": False})

    return judge


def _open_round(scene: Scene) -> _OpenRound | None:
    """Return the open round, unless a duellist or the standing colour is no longer in the game."""
    round: _OpenRound | None = scene.state["round"]
    if not round:
        return None
    both_are_here = round["attacker"] in scene.actors and round["defender"] in scene.actors
    if both_are_here and round["colour"] in _trump_order(scene):
        return round
    return None


def _round_to_play(scene: Scene) -> tuple[_OpenRound, Actor, Actor]:
    """Return the open round, its attacker and its defender. Refuse unless this seat plays the attacker."""
    round = _open_round(scene)
    if not round or not scene.actors[round["attacker"]].controlled:
        raise Refusal("You have no duel round open. Begin one: duel ATTACKER DEFENDER")
    return round, scene.actors[round["attacker"]], scene.actors[round["defender"]]


@command(
    "duel",
    "Play a round of an opposed roll",
    Arg("who", Who(), "Who attacks", label="ATTACKER"),
    Arg("defender", Who(), "Who defends"),
    Keyword("to", Number(1), "The score that wins the duel, and ends it"),
    FOE_DICE,
    players=True,
    rolls=True,
)
def duel(scene: Scene, args: Args) -> None:
    attacker, defender = args["who"], args["defender"]
    if attacker == defender:
        raise Refusal("A duel takes two. Name someone else.")
    round = _open_round(scene)
    if round:
        raise Refusal(
            f"{scene.actors[round['attacker']].name} has a round open, and must first reroll or stand."
        )
    if args["to"]:
        _set_goal(scene, attacker, defender, args["to"])
    mine, theirs = attacker.modifiers("mod", args), defender.modifiers("mod")
    pools = [_pool(scene, attacker, "dice", _sum(mine)), _pool(scene, defender, "foe-dice", _sum(theirs))]
    order = _trump_order(scene)
    result, (attack, defence) = scene.roll(pools, _judge(len(order)))
    scene.say(attacker, " duels ", defender)
    standing = {"colour": order[defence.value.colour], "number": defence.value.number, "mod": args["mod"]}
    against = private(defender, Span(" vs ", "dim"), _shown(defence, theirs))
    dice = private(attacker, _shown(attack, mine)), against
    _settle(scene, attacker, defender, result, dice, standing, scene.options["rerolls"])


@command(
    "reroll", "Roll the attacker's dice again, against the defender's standing roll", players=True, rolls=True
)
def reroll(scene: Scene, args: Args) -> None:
    round, attacker, defender = _round_to_play(scene)
    mine = attacker.modifiers("mod", {"mod": args["mod"] + round["mod"]})
    order = _trump_order(scene)
    # A pool of no dice, so that the odds know whose secret the standing roll is.
    defence = _DuelHand(order.index(round["colour"]), round["number"])
    standing = Pool((), lambda faces: defence, owner=defender)
    result, (attack, _) = scene.roll(
        [_pool(scene, attacker, "dice", _sum(mine)), standing], _judge(len(order))
    )
    scene.say(attacker, " rolls again against ", defender)
    against = private(defender, Span(" vs ", "dim"), f"{round['colour']} {round['number']}")
    dice = private(attacker, _shown(attack, mine)), against
    _settle(scene, attacker, defender, result, dice, round, round["rerolls"] - 1)


@command("stand", "Close the round as it stands", players=True)
def stand(scene: Scene, args: Args) -> None:
    round, attacker, defender = _round_to_play(scene)
    scene.say(attacker, " stands against ", defender)
    scene.record({}, outcome=round["outcome"])
    _settle(scene, attacker, defender, Result(None, round["outcome"]), "", round, 0)


def _settle(
    scene: Scene, attacker: Actor, defender: Actor, result: Result, dice: Part, standing: Args, rerolls: int
) -> None:
    """Leave the round open, or close it and give the scorer a point."""
    outcome = str(result.outcome)
    still_open = outcome != "attacker" and rerolls > 0
    score = [
        _keep_score(scene, attacker, defender, scored=outcome == "attacker"),
        _keep_score(scene, defender, attacker, scored=outcome == "defender" and not still_open),
    ]
    scene.record({"open": still_open, "score": score})

    trump: Part = ""
    if result.details.get("trump"):
        trump = private(attacker, private(defender, " (trump)"))
    scene.say(dice, show_outcome(outcome, _TONES[outcome]), trump)
    if still_open:
        round = {"attacker": attacker.id, "defender": defender.id, "rerolls": rerolls, "outcome": outcome}
        scene.keep("round", {**standing, **round})
        scene.say(attacker, Span(" may reroll or stand", "dim"))
        scene.offer("reroll")
    else:
        scene.keep("round", None)
        scene.say(_score_line(scene, attacker, defender))
        _end_if_won(scene, attacker, defender)


def _between(scene: Scene, table: str, who: Actor, rival: Actor) -> int:
    """Return what `points` or `goals` has for one duellist against a rival, or 0."""
    return int(scene.state[table].get(who.id, {}).get(rival.id, 0))


def _keep_between(scene: Scene, table: str, who: Actor, rival: Actor, number: int | None) -> None:
    """Change what `points` or `goals` has for one duellist against a rival. None removes it."""
    kept = scene.state[table]
    scene.keep(table, {**kept, who.id: {**kept.get(who.id, {}), rival.id: number}})


def _set_goal(scene: Scene, one: Actor, other: Actor, goal: int) -> None:
    for who, rival in ((one, other), (other, one)):
        points = _between(scene, "points", who, rival)
        if points >= goal:
            raise Refusal(f"{who.name} has {points} already. Play to more than that.")
        _keep_between(scene, "goals", who, rival, goal)


def _end_if_won(scene: Scene, one: Actor, other: Actor) -> None:
    """Name the winner and clear this duel's score, if one of the two has reached its goal."""
    sides = ((one, other), (other, one))
    goal = _between(scene, "goals", one, other)
    winner = next((who for who, rival in sides if 0 < goal <= _between(scene, "points", who, rival)), None)
    if not winner:
        return
    scene.say(winner, Span(" wins the duel", "good"))
    scene.record({"winner": winner})
    for who, rival in sides:
        _keep_between(scene, "points", who, rival, None)
        _keep_between(scene, "goals", who, rival, None)


def _keep_score(scene: Scene, who: Actor, rival: Actor, scored: bool) -> int:
    """Keep one duellist's points against a rival, with one more if they `scored`, and return them."""
    score = _between(scene, "points", who, rival)
    if scored:
        score += 1
    _keep_between(scene, "points", who, rival, score)
    return score


@command("duel end", "Finish all duels, and clear their scores")
def duel_end(scene: Scene, args: Args) -> None:
    if not scene.state["points"]:
        raise Refusal("There is no duel to end.")
    scene.say("The duel ends")
    for line in _scores(scene):
        scene.say(line)
    forget(scene)


def forget(scene: Scene) -> None:
    """Clear the open round and every score."""
    scene.keep("round", None)
    scene.keep("points", None)
    scene.keep("goals", None)


def check_options(scene: Scene, options: Args) -> None:
    """Refuse a change of the duel's dice while a round is open."""
    if _open_round(scene) and any(options[key] != scene.options[key] for key in ("colours", "duel-dice")):
        raise Refusal("A duel round is open. Before changing its dice, reroll or stand.")


def panel(scene: Scene) -> list[Part]:
    lines = _scores(scene)
    round = _open_round(scene)
    if round:
        lines.append((scene.actors[round["attacker"]], Span(": reroll or stand", "mixed")))
    return lines


def _scores(scene: Scene) -> list[Part]:
    """Return one line for each pair of duellists."""
    points, actors = scene.state["points"], scene.actors
    pairs = {frozenset((one, other)): (one, other) for one in reversed(points) for other in points[one]}
    return [
        _score_line(scene, actors[one], actors[other])
        for one, other in pairs.values()
        if one in actors and other in actors
    ]


def _score_line(scene: Scene, one: Actor, other: Actor) -> Part:
    goal = _between(scene, "goals", one, other)
    heading = f"Duel to {goal}: " if goal else "Duel: "
    score = f"{_between(scene, 'points', one, other)}–{_between(scene, 'points', other, one)}"
    return Span(heading, "dim"), one, " ", Span(score, "total"), " ", other


def _shown(thrown: Thrown, modifiers: Sequence[tuple[str, int]]) -> Part:
    """Return a duellist's dice and modifiers, as in `[red 5→3] +1 mod`."""
    colour, face = thrown.faces
    counts_as = thrown.value.number - _sum(modifiers)
    number = str(face)
    if counts_as != face:
        number += f"→{counts_as}"
    added = [(f" {amount:+} ", Span(name, "dim")) for name, amount in modifiers]
    return Span(f"[{colour} {number}]", "kept"), added


def _sum(modifiers: Sequence[tuple[str, int]]) -> int:
    return sum(number for _, number in modifiers)


COMMANDS = (duel, reroll, stand, duel_end)
