"""`forecast`. The work is in the package `forecasting`, which is imported only when it is wanted."""

from engine.api.declarations import Arg, Keyword, common
from engine.api.kinds import Args, Number
from engine.base import limits
from engine.base.errors import Refusal
from engine.commands.encounters import ENCOUNTERS
from engine.parsing.common_kinds import Nested, RecordName, Several
from engine.runtime.draft import Draft


@common(
    "forecast",
    "Play the fight out many times, or one command, and show how it goes. Nothing is changed",
    Keyword("runs", Number(1, limits.RUNS), "By default, to a margin of 3 points or for 10 seconds"),
    Keyword("with", RecordName(ENCOUNTERS), "An encounter that comes in first", label="ENCOUNTER"),
    Keyword("without", Several(), "Who takes no part", label="WHO,..."),
    Arg("command", Nested(is_run=True), "One command, in place of the whole fight", optional=True),
    synonyms="simulate predict difficulty balance challenge deadly",
)
def forecast(draft: Draft, args: Args) -> None:
    from engine.commands.forecasting.jobs import command_job, fight_job

    if not args["command"]:
        draft.answer = fight_job(draft, args["runs"], args["with"], args["without"] or ())
    elif str(args["command"]).isdecimal():
        raise Refusal(f"For that many runs, type: {draft.verb('forecast')} runs={args['command']}")
    elif args["with"] or args["without"]:
        raise Refusal(
            "with= and without= are for a whole fight, so no command can follow. "
            'A name with spaces goes in quotes, and a list has none: without="Goblin 1",Ogre'
        )
    else:
        draft.answer = command_job(draft, args["runs"], args["command"])


COMMANDS = (forecast,)
