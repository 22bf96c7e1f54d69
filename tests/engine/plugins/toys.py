"""A sound little ruleset, to be spoiled in one way at a time."""

from dataclasses import replace

from tableside import WHO, Die, Field, Number, Pool, Result, Ruleset, command

D6 = Die.of(6)


def doing(run, *arguments, rolls=True):
    """Return the command `toss WHO`."""
    return command("toss", "Toss a die", WHO, *arguments, players=True, rolls=rolls)(run)


def tossing(judge=Result, reduce=sum, then=lambda scene, who: None, rolls=True):
    def run(scene, args):
        who = args["who"]
        scene.set(who, "tosses", who.sheet["tosses"] + 1)
        scene.roll([Pool([D6, D6], reduce, owner=who)], judge)
        scene.say(who, " tosses")
        then(scene, who)

    return doing(run, rolls=rolls)


TOSSES = Field("tosses", Number(0), 0)
TOY = Ruleset(
    interface=1,
    name="toy",
    title="Toy",
    commands=[tossing()],
    initiative=lambda scene, who: 1,
    sheet=[TOSSES],
)


def toy(*commands, field=None, **changes):
    given = {"commands": commands or TOY.commands, "sheet": [TOSSES, field] if field else TOY.sheet}
    return replace(TOY, **given | changes)


def boom(*arguments):
    raise LookupError("the cellar door")
