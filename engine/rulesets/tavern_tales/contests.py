"""Contests: two rolls against each other, or in Single Roll, the player's roll alone."""

from engine.rulesets.tavern_tales.checks import (
    KEYWORDS,
    STAT,
    Attempt,
    never_rolls,
    prepare,
    roll_command,
    tier_of,
)
from tableside import (
    FOE_DICE,
    WHO,
    Arg,
    Args,
    Part,
    Pool,
    Refusal,
    Result,
    Scene,
    Style,
    Thrown,
    Who,
    show_outcome,
)

_TONES: dict[str | None, Style] = {"loss": "bad", "tie": "mixed", "win": "good"}
# How far ahead of an NPC who does not roll each tier puts a player character.
_LEADS = {"very bad": -1, "bad": -1, "mixed": 0, "good": 1, "very good": 1}


@roll_command(
    "contest",
    "Two roll the same stat, and the higher total wins",
    WHO,
    Arg("rival", Who(), "Who they are up against"),
    STAT,
    *KEYWORDS,
    FOE_DICE,
)
def contest(scene: Scene, args: Args) -> None:
    who, rival, stat = args["who"], args["rival"], args["stat"]
    if who == rival:
        raise Refusal("A contest takes two. Name someone else.")
    if never_rolls(scene, who) and never_rolls(scene, rival):
        raise Refusal("In Single Roll an NPC never rolls, so decide a contest between two of them yourself.")
    mine = prepare(scene, args, args["vs"] or rival)
    if never_rolls(scene, rival):
        result, lines = _only_the_first_rolls(scene, mine)
    elif never_rolls(scene, who):
        key = "foe-dice" if args["foe-dice"] else "dice"
        theirs = Attempt.by(rival, stat, key=key)
        result, lines = _only_the_rival_rolls(scene, mine, theirs)
    else:
        result, lines = _both_roll(scene, mine, Attempt.by(rival, stat, key="foe-dice"))
    scene.say(
        who, " against ", rival, f" · {stat}", show_outcome(str(result.outcome), _TONES[result.outcome])
    )
    for line in (*lines, *mine.spent):
        scene.say(line)


def _both_roll(scene: Scene, mine: Attempt, theirs: Attempt) -> tuple[Result, list[Part]]:
    my_bonus, their_bonus = mine.bonus, theirs.bonus

    def judge(kept: int, their_kept: int) -> Result:
        total, against = kept + my_bonus, their_kept + their_bonus
        return Result(total, _ending(total - against), {"kept": kept, "against": against})

    result, (my_dice, their_dice) = scene.roll([mine.pool, theirs.pool], judge)
    return result, [_line(mine, my_dice), _line(theirs, their_dice)]


def _only_the_first_rolls(scene: Scene, mine: Attempt) -> tuple[Result, list[Part]]:
    bonus, bands = mine.bonus, scene.options["bands"]

    def judge(kept: int) -> Result:
        return Result(kept + bonus, _ending(_LEADS[tier_of(kept + bonus, bands)]), {"kept": kept})

    result, (dice,) = scene.roll([mine.pool], judge)
    return result, [_line(mine, dice)]


def _only_the_rival_rolls(scene: Scene, npc: Attempt, theirs: Attempt) -> tuple[Result, list[Part]]:
    """Roll for the player alone. Whatever would have helped the NPC, its stat aside, hinders the player."""
    theirs.steps += [("up", -number) for _, number in npc.steps]
    theirs.modifiers += [("foe", -number) for name, number in npc.modifiers if name != npc.stat]
    bonus, bands = theirs.bonus, scene.options["bands"]

    def judge(_: None, kept: int) -> Result:
        return Result(None, _ending(-_LEADS[tier_of(kept + bonus, bands)]), {"against": kept + bonus})

    # The outcome is the NPC's, and the owner of the first pool is credited with it.
    no_dice = Pool((), lambda faces: None, owner=npc.who)
    result, (_, dice) = scene.roll([no_dice, theirs.pool], judge)
    return result, [_line(theirs, dice)]


def _line(attempt: Attempt, dice: Thrown) -> Part:
    return attempt.who, attempt.stepping(), ": ", attempt.working(dice)


def _ending(lead: int) -> str:
    if lead > 0:
        return "win"
    if lead < 0:
        return "loss"
    return "tie"
