"""One run of a forecast: a fight played to its end, or one command with what it brings on."""

from collections.abc import Sequence
from dataclasses import replace

from engine.api.declarations import ATTACK
from engine.api.kinds import Who
from engine.base import limits
from engine.base.errors import Refusal
from engine.base.text import quote
from engine.commands.actions import TARGET
from engine.commands.forecasting.playthrough import Playthrough, Sandbox
from engine.commands.forecasting.policy import Policy
from engine.commands.forecasting.tally import LOSES, UNDECIDED, WINS, Fate, RunResult
from engine.model.campaign import Campaign, Character
from engine.parsing.dispatch import perform
from engine.parsing.usage import is_required, spelled
from engine.runtime.draft import Draft
from engine.runtime.words import Phrase


class Fights:
    """Plays the fight that is under way, or else the one that would begin."""

    def __init__(
        self, sandbox: Sandbox, campaign: Campaign, encounter: str | None, left_out: Sequence[Character]
    ) -> None:
        self.policy = Policy()
        self._sandbox = sandbox
        self._encounter = encounter
        away = {who.id: replace(who, marked_away=True) for who in left_out}
        self._campaign = replace(campaign, characters={**campaign.characters, **away})
        self._is_checked = False

    def play(self) -> RunResult:
        """Play one fight, until a side is down or the rounds run out."""
        play = self._begin()
        in_the_fight = {who.id for who in _combatants(play.campaign)}
        combatants = [who for id, who in play.campaign.characters.items() if id in in_the_fight]
        self._study(play, combatants)
        outcome, rounds = self._fight(play)
        fates = [_fate(play, who, dropped=who.down or who.id in play.fallen) for who in combatants]
        return RunResult(outcome, fates, rounds)

    def _begin(self) -> Playthrough:
        """Bring in the encounter, and start the fight if there is none. Their dice are rolled anew each time."""
        play = Playthrough(self._sandbox, self._campaign)
        if self._encounter:
            play.run(f"encounter {quote(self._encounter)}")
        if not play.campaign.fight:
            play.run("fight start")
        assert play.campaign.fight
        known = {*self._campaign.characters, *play.campaign.fight.present}
        newcomers = [who for id, who in play.campaign.characters.items() if id not in known]
        joining = [quote(who.name) for who in newcomers if not who.neutral and not who.marked_away]
        if joining:
            play.run(f"join {' '.join(joining)}")
        return play

    def _study(self, play: Playthrough, combatants: Sequence[Character]) -> None:
        """Have the policy learn everyone's moves. Refuse a fight that has one side, or in which nobody has a move."""
        standing = _standing(play.campaign)
        for who in combatants:
            if not who.dead:
                self.policy.study(play, who, _opponents(who, standing))
        sides = {who.side for who in standing}
        if "party" not in sides:
            raise Refusal("Nobody of the party is up and in the fight, so there is nothing to forecast.")
        if "foes" not in sides:
            if self._encounter:  # Its dice may come to nobody, and that is a win.
                return
            verb = play.draft().verb("forecast")
            raise Refusal(f"No foe is up and in the fight. Add one, or try an encounter: {verb} with=NAME")
        if not self._is_checked and not any(self.policy.moves.get(who.name) for who in standing):
            raise Refusal(_how_to_arm(play.draft(), standing))
        self._is_checked = True

    def _fight(self, play: Playthrough) -> tuple[str, int]:
        """Take turns to the end. Return the outcome for the party, and how many rounds were begun."""
        assert play.campaign.fight
        rounds_before, rounds = play.campaign.fight.round - 1, 1
        has_acted = False
        seen, standing = play.campaign, _standing(play.campaign)
        while True:
            play.settle()
            fight = play.campaign.fight
            if fight is None:  # The ruleset has ended it.
                return UNDECIDED, rounds
            if not _has_same_combatants(seen, play.campaign):
                seen, standing = play.campaign, _standing(play.campaign)
            if fight.round - rounds_before > limits.ROUNDS_IN_A_RUN:
                return UNDECIDED, rounds
            rounds = fight.round - rounds_before
            sides = {who.side for who in standing}
            if "party" not in sides:
                return LOSES, rounds
            if "foes" not in sides:
                return WINS, rounds
            if has_acted:
                play.run("next")
            else:
                self._take_turn(play, fight.turn, standing)
            has_acted = not has_acted

    def _take_turn(self, play: Playthrough, id: str, standing: Sequence[Character]) -> None:
        who = next((who for who in standing if who.id == id), None)
        if who and not _is_helpless(play, who):
            self.policy.take_turn(play, who, _opponents(who, standing))


def play_command(
    sandbox: Sandbox, campaign: Campaign, selected: Character | None, phrase: Phrase
) -> RunResult:
    """Run a command, with the calls and the return blows that it brings on."""
    play = Playthrough(sandbox, campaign)
    with play.command() as draft:
        draft.selected = selected
        call = perform(draft, phrase)
        if draft.answer:
            raise Refusal(f"{call.command.name} changes nothing in the game, so it has no forecast.")
        draft.dice.check_empty()
    play.settle(ignored_calls=campaign.calls)
    fates = []
    for who in campaign.characters.values():
        fates.append(_fate(play, who, dropped=who.id in play.fallen and not who.down))
    outcome = draft.report.outcome if len(draft.report.verdicts) == 1 else None
    return RunResult(outcome, fates, named=[who.name for who in draft.report.about.values()])


def _fate(play: Playthrough, who: Character, dropped: bool) -> Fate:
    now = play.campaign.characters.get(who.id, who)
    return Fate(who, dropped, now.dead, now.hp, play.damage[who.id])


def _combatants(campaign: Campaign) -> list[Character]:
    """Return those in the fight who are here and on a side."""
    if not campaign.fight:
        return []
    present = (campaign.characters[id] for id in campaign.fight.present)
    return [who for who in present if not who.neutral and not who.away]


def _has_same_combatants(before: Campaign, after: Campaign) -> bool:
    """Say whether nobody has been touched, come or gone, as after a miss or most passings of the turn."""
    assert before.fight and after.fight
    return before.characters is after.characters and before.fight.order is after.fight.order


def _standing(campaign: Campaign) -> list[Character]:
    return [who for who in _combatants(campaign) if not who.down]


def _opponents(who: Character, standing: Sequence[Character]) -> list[Character]:
    side = who.side
    return [other for other in standing if other.side != side]


def _is_helpless(play: Playthrough, who: Character) -> bool:
    """Say whether a condition keeps someone from acting."""
    if not who.effects:
        return False
    draft = play.draft()
    borne = draft.actor(who).conditions
    return any(condition.name in borne and not condition.acts for condition in draft.ruleset.conditions)


def _how_to_arm(draft: Draft, standing: Sequence[Character]) -> str:
    """Return the refusal for a fight in which nobody has a move, with an action that could be saved."""
    blow = f"hurt {TARGET} 1d6"
    attack = draft.commands.get(ATTACK)
    if attack:
        needed = [each for each in attack.arguments if is_required(each) and not isinstance(each.kind, Who)]
        blow = " ".join([attack.name, TARGET, *map(spelled, needed)])
    example = f"{draft.verb('action')} {quote(standing[0].name)} strike {blow}"
    advice = "Save an action that harms its target"
    if draft.ruleset.down is None and all(who.hp is None for who in standing):
        advice = "Give them hit points, and save an action that harms its target"
    return f"Nobody has anything to fight with. {advice}, as in: {example}"
