"""Starting and ending a fight, and changing its order."""

from dataclasses import replace
from typing import cast

from engine.api.declarations import DICE, MOD_DICE, WHO, Arg, Keyword, common
from engine.api.kinds import Args, Choice, Flag, Kind, Who
from engine.api.scene import Scene
from engine.base.errors import Refusal
from engine.base.lines import Span
from engine.base.text import quote
from engine.commands.initiative import GROUPED, Entrants, Initiatives, group_of, side_of
from engine.commands.turns import begin_fight, end_fight, move, pass_turn, running_fight, step_back, withdraw
from engine.model import order
from engine.model.campaign import Character, Fight
from engine.parsing.common_kinds import Several
from engine.runtime.draft import Draft

_ENTRANTS = Several(numbered=True, dead="left out")
_GROUPED = Keyword("grouped", Flag(), "Numbered copies share one initiative, and stand together")


class _Initiative(Kind):
    def read(self, value: object, scene: Scene, args: Args) -> float:
        return cast(Draft, scene).fight_ruleset._read_initiative(value)


@common(
    "fight start",
    "Begin a fight, rolling the initiatives that are not given",
    Arg(
        "entrants",
        _ENTRANTS,
        "By default, everyone not away, down or neutral",
        optional=True,
        label="WHO[=N]...",
    ),
    _GROUPED,
    DICE,
    MOD_DICE,
    synonyms="new begin combat battle roll initiative encounter",
)
def fight_start(draft: Draft, args: Args) -> None:
    if draft.campaign.fight:
        raise Refusal("A fight is under way. Add to it with join, or first type: fight end")
    ready = [(who, None) for who in draft.campaign.characters.values() if _is_ready(who)]
    entrants = args["entrants"] or ready
    if not entrants:
        raise Refusal("There is nobody to fight. Add someone first: add NAME")
    entrants = [(draft.bring_on(who), given) for who, given in entrants]
    draft.say("A fight begins")
    begin_fight(draft, Initiatives(draft, args["grouped"]).places(entrants))
    _keep_grouped(draft, args["grouped"])


def _keep_grouped(draft: Draft, grouped: bool) -> None:
    """Have numbered copies go on sharing an initiative, where the order is made afresh each round."""
    fight = running_fight(draft)
    if grouped and draft.fight_ruleset.order.each_round:
        draft.update(fight=replace(fight, extra={**fight.extra, GROUPED: True}))


def _is_ready(who: Character) -> bool:
    return not (who.away or who.down or who.neutral)


@common("fight end", "End the fight and its timed effects", synonyms="stop finish combat battle")
def fight_end(draft: Draft, args: Args) -> None:
    running_fight(draft)
    end_fight(draft)


@common(
    "next",
    "End this turn and begin the next",
    replace(DICE, gm_only=True),
    role="player",
    synonyms="turn round pass done",
)
def next_turn(draft: Draft, args: Args) -> None:
    _check_turn_can_pass(draft)
    pass_turn(draft)
    _credit_turn_holder(draft)


@common("next group", "End this turn, and those of the numbered copies, or the side, that follow", DICE)
def next_group(draft: Draft, args: Args) -> None:
    _check_turn_can_pass(draft)
    fight = running_fight(draft)
    pass_turn(draft, group_of(draft.fight_ruleset, draft.campaign.characters[fight.turn]))
    _credit_turn_holder(draft)


def _credit_turn_holder(draft: Draft) -> None:
    """Log the entry under whoever has the turn now."""
    draft.report.who = draft.campaign.characters[running_fight(draft).turn]


def _check_turn_can_pass(draft: Draft) -> None:
    fight, characters = running_fight(draft), draft.campaign.characters
    if not draft.controls(characters[fight.turn]):
        raise Refusal("You can end only your own turn, once.")
    if not any(order.can_act(place, characters) for place in fight.order):
        raise Refusal("Nobody in the fight can act. Heal someone, or type: fight end")


@common(
    "back",
    "Step back a turn, restoring what the last next ended or dealt",
    replays=True,
    synonyms="previous turn",
)
def back(draft: Draft, args: Args) -> None:
    step_back(draft)
    _credit_turn_holder(draft)


@common(
    "join",
    "Bring combatants into the fight",
    Arg("entrants", _ENTRANTS, "Who joins, with =N to give an initiative", optional=True, label="WHO[=N]..."),
    _GROUPED,
    DICE,
    MOD_DICE,
    synonyms="add combat reinforcements",
)
def join(draft: Draft, args: Args) -> None:
    fight = running_fight(draft)
    entrants: Entrants = args["entrants"]
    if not entrants and draft.selected:
        entrants = [(draft.selected, None)]
    if not entrants:
        raise Refusal("Say who joins, as in: join Ogre, or join Ogre=12")
    present = set(fight.present)
    for who, _ in entrants:
        if who.id in present:
            raise Refusal(f"{who.name} is already in the fight. To move them: init {quote(who.name)} N")
    held = [place.initiative for place in fight.order if not place.gone]
    initiatives = Initiatives(draft, args["grouped"], held)
    for band in initiatives.bands(entrants):
        for who, _ in band:
            draft.say(draft.bring_on(who), " joins the fight")
        if initiatives.ruleset.order.sides and _joined_their_side(draft, band):
            continue
        wins_ties = initiatives.ruleset.has_initiative
        for who, initiative in initiatives.for_band(band):
            fight = running_fight(draft)
            move(
                draft,
                who.id,
                order.by_initiative(fight, who, initiative, draft.campaign.characters, wins_ties),
            )
    _keep_grouped(draft, args["grouped"])


def _joined_their_side(draft: Draft, band: Entrants) -> bool:
    """Put newcomers after the last of their side. Return False if it has nobody, or an initiative was given."""
    characters, side = draft.campaign.characters, side_of(band[0][0])
    comrades = [id for id in running_fight(draft).present if side_of(characters[id]) == side]
    if not comrades or any(given is not None for _, given in band):
        return False
    for who, _ in reversed(band):
        move(draft, who.id, order.beside(running_fight(draft), who.id, comrades[-1], after=True))
    return True


@common(
    "leave",
    "Take combatants out of the fight",
    Arg("who", Several(), "Who leaves"),
    synonyms="flee escape combat",
)
def leave(draft: Draft, args: Args) -> None:
    _fight_with(draft, *args["who"])
    for who in args["who"]:
        draft.say(who, " leaves the fight")
    withdraw(draft, {who.id for who in args["who"]})


@common(
    "init",
    "Change a combatant's initiative",
    WHO,
    Arg("initiative", _Initiative(), "The new value, or card", label="N"),
)
def init(draft: Draft, args: Args) -> None:
    who, fight = args["who"], _fight_with(draft, args["who"])
    move(draft, who.id, order.by_initiative(fight, who, args["initiative"], draft.campaign.characters))
    shown = draft.fight_ruleset._card_for(args["initiative"]) or str(args["initiative"])
    draft.say(who, "'s initiative is now ", Span(shown, "total"))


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
    """Return the fight, or refuse unless all these are in it."""
    fight = running_fight(draft)
    present = set(fight.present)
    for who in combatants:
        if who.id not in present:
            raise Refusal(f"{who.name} is not in the fight. To bring them in: join {quote(who.name)}")
    return fight


COMMANDS = (fight_start, fight_end, next_turn, next_group, back, join, leave, init, reorder)
