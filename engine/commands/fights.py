"""Starting and ending a fight, and changing its order."""

from collections.abc import Sequence
from dataclasses import replace
from operator import index

from engine.api.declarations import DICE, WHO, Arg, common
from engine.api.kinds import Args, Choice, Number, Who
from engine.base.errors import Refusal
from engine.base.lines import Span
from engine.base.text import quote
from engine.commands.turns import begin_fight, end_fight, move, pass_turn, running_fight, step_back, withdraw
from engine.model import order
from engine.model.campaign import Character, Fight, Place
from engine.parsing.common_kinds import Several
from engine.runtime.draft import Draft

Entrants = Sequence[tuple[Character, int | None]]
_ENTRANTS = Several(numbered=True)


@common(
    "fight start",
    "Begin a fight, rolling the initiatives that are not given",
    Arg("entrants", _ENTRANTS, "By default, everyone not away or down", optional=True, label="WHO[=N]..."),
    DICE,
)
def fight_start(draft: Draft, args: Args) -> None:
    if draft.campaign.fight:
        raise Refusal("A fight is under way. Add to it with join, or first type: fight end")
    everyone = [(it, None) for it in draft.campaign.characters.values() if not it.away and not it.down]
    if not (entrants := args["entrants"] or everyone):
        raise Refusal("There is nobody to fight. Add someone first: add NAME")
    draft.say("A fight begins")
    rolled = [(who, _initiative(draft, draft.ruleset.name, who, given)) for who, given in entrants]
    rolled.sort(key=lambda pair: (-pair[1], pair[0].npc))
    begin_fight(draft, [Place(who.id, initiative) for who, initiative in rolled])


@common("fight end", "End the fight and its timed effects")
def fight_end(draft: Draft, args: Args) -> None:
    running_fight(draft)
    end_fight(draft)


@common("next", "End this turn and begin the next", replace(DICE, gm_only=True), role="player")
def next_turn(draft: Draft, args: Args) -> None:
    fight, characters = running_fight(draft), draft.campaign.characters
    if not draft.controls(characters[fight.turn]):
        raise Refusal("You can end only your own turn, once.")
    if not any(order.can_act(place, characters) for place in fight.order):
        raise Refusal("Nobody in the fight can act. Heal someone, or type: fight end")
    pass_turn(draft)


@common("back", "Step back a turn, restoring what the last next ended or dealt")
def back(draft: Draft, args: Args) -> None:
    step_back(draft)


@common(
    "join",
    "Bring combatants into the fight",
    Arg("entrants", _ENTRANTS, "Who joins, with =N to give an initiative", optional=True, label="WHO[=N]..."),
    DICE,
)
def join(draft: Draft, args: Args) -> None:
    fight = running_fight(draft)
    entrants: Entrants = args["entrants"] or ([(draft.selected, None)] if draft.selected else [])
    if not entrants:
        raise Refusal("Say who joins, as in: join Ogre, or join Ogre=12")
    present = set(fight.present)
    for who, given in entrants:
        if who.id in present:
            raise Refusal(f"{who.name} is already in the fight. To move them: init {quote(who.name)} N")
        draft.say(who, " joins the fight")
        initiative = _initiative(draft, fight.rules, who, given)
        fight = order.by_initiative(fight, who, initiative, draft.campaign.characters)
        move(draft, who.id, fight)


@common("leave", "Take combatants out of the fight", Arg("who", Several(), "Who leaves"))
def leave(draft: Draft, args: Args) -> None:
    _fight_with(draft, *args["who"])
    for who in args["who"]:
        draft.say(who, " leaves the fight")
    withdraw(draft, {who.id for who in args["who"]})


@common(
    "init", "Change a combatant's initiative", WHO, Arg("initiative", Number(), "The new value", label="N")
)
def init(draft: Draft, args: Args) -> None:
    who, fight = args["who"], _fight_with(draft, args["who"])
    move(draft, who.id, order.by_initiative(fight, who, args["initiative"], draft.campaign.characters))
    draft.say(who, "'s initiative is now ", Span(str(args["initiative"]), "total"))


@common(
    "reorder",
    "Move a combatant next to another",
    replace(WHO, help="Who moves"),
    Arg("where", Choice("place", ("before", "after")), label="before|after"),
    Arg("other", Who(), "Who stays", label="WHO"),
)
def reorder(draft: Draft, args: Args) -> None:
    who, other = args["who"], args["other"]
    if who == other:
        raise Refusal(f"{who.name} cannot go {args['where']} themselves. Name someone else.")
    fight = _fight_with(draft, who, other)
    move(draft, who.id, order.beside(fight, who.id, other.id, args["where"] == "after"))
    draft.say(who, f" now goes {args['where']} ", other)


def _fight_with(draft: Draft, *combatants: Character) -> Fight:
    fight = running_fight(draft)
    present = set(fight.present)
    for who in combatants:
        if who.id not in present:
            raise Refusal(f"{who.name} is not in the fight. To bring them in: join {quote(who.name)}")
    return fight


def _initiative(draft: Draft, rules: str, who: Character, given: int | None) -> int:
    if given is not None:
        draft.say(who, " · initiative ", Span(str(given), "total"))
        return given
    ruleset = draft.registry.in_use(rules)
    with draft.under(ruleset), draft.report.concerning(who):
        initiative = Number().read(index(ruleset.initiative(draft, draft.actor(who))))
    draft.report.total, draft.report.outcome, draft.report.details = None, None, {}
    return initiative


COMMANDS = (fight_start, fight_end, next_turn, back, join, leave, init, reorder)
