"""What a combatant does with their turn: the best move that they can pay for, at an opponent chosen at random."""

from collections.abc import Sequence
from copy import copy
from random import Random
from typing import NamedTuple

from engine.api.ruleset import PluginFailure
from engine.base.errors import Refusal
from engine.base.text import clean, quote
from engine.commands.actions import ACTIONS, TARGET, look_up_action
from engine.commands.forecasting.playthrough import Playthrough, Price
from engine.commands.using import Intent, intent
from engine.model.campaign import Character
from engine.parsing.dispatch import interpret
from engine.runtime.draft import Draft
from engine.runtime.words import split

# How often a move is tried, to learn what it deals.
_TRIALS = 48


class Move(NamedTuple):
    """A saved action, by its name. With none, it is the ruleset's plain attack."""

    action: str | None

    def __str__(self) -> str:
        return self.action or "plain attack"


class _AimedMove(NamedTuple):
    """A move at one target, spelled out in full as a called roll is."""

    line: str
    price: Price | None
    is_attack: bool


class _Harm(NamedTuple):
    """What a move did in all its trials. The greater is the better move."""

    damage: int
    drops: int
    is_free: bool


class Policy:
    """Ranks each combatant's moves once, and makes them. `moves` has them by name, the best first."""

    def __init__(self) -> None:
        self.moves: dict[str, Sequence[Move]] = {}
        self._moves_of_alike: dict[tuple[str, bool, str, str], Sequence[Move]] = {}
        self._blows: dict[tuple[str, Move, str, str], _AimedMove] = {}

    def study(self, play: Playthrough, who: Character, opponents: Sequence[Character]) -> None:
        """Work out a combatant's moves, unless that has been done for them or for someone just like them."""
        if who.name in self.moves or not opponents:
            return
        likeness = who.side, who.npc, repr(who.extra), repr(who.effects)
        if likeness not in self._moves_of_alike:
            self._moves_of_alike[likeness] = self._ranked(play, who, opponents)
        self.moves[who.name] = self._moves_of_alike[likeness]

    def take_turn(self, play: Playthrough, who: Character, opponents: Sequence[Character]) -> None:
        """Make the first move that is not refused. If all are, try another opponent."""
        moves = self.moves.get(who.name, ())
        untried = list(opponents)
        while moves and untried:
            target = untried.pop(play.sandbox.random.randrange(len(untried)))
            for move in moves:
                blow = self._blow(play, who, move, target)
                if blow and play.attempt(blow.line, blow.price):
                    return

    def _ranked(self, play: Playthrough, who: Character, opponents: Sequence[Character]) -> list[Move]:
        """Return the actions that attack or harm an opponent, the most harmful first, and then the plain attack."""
        draft = play.draft()
        aimed = {
            Move(name): self._aimed(play, who, Move(name), opponents) for name in draft.records(ACTIONS, who)
        }
        aimed = {move: blows for move, blows in aimed.items() if blows}
        attacks = [move for move, blows in aimed.items() if blows[0].is_attack]
        moves = attacks
        if len(aimed) > 1 or not attacks:
            harms = {move: _harm(play, blows, opponents) for move, blows in aimed.items()}
            moves = [move for move, harm in harms.items() if harm.damage or harm.drops or move in attacks]
            moves.sort(key=lambda move: harms[move], reverse=True)
        if draft.ruleset.plain_attack and self._aimed(play, who, Move(None), opponents):
            moves.append(Move(None))
        return moves

    def _aimed(
        self, play: Playthrough, who: Character, move: Move, opponents: Sequence[Character]
    ) -> list[_AimedMove]:
        """Return a move as it is made at each opponent against whom the rules allow it."""
        blows = (self._blow(play, who, move, target) for target in opponents[:_TRIALS])
        return [each for each in blows if each and _trial(play, each, seed=0)]

    def _blow(self, play: Playthrough, who: Character, move: Move, target: Character) -> _AimedMove | None:
        """Return what `use` makes of a move at a target, or None if it cannot be aimed at them."""
        try:
            # The ruleset is asked each time, since its answer may change as the fight goes on.
            plain_line = "" if move.action else _plain_line(play.draft(), who)
            key = who.name, move, plain_line, target.name
            if key not in self._blows:
                self._blows[key] = _read(play.draft(), who, move, plain_line, target)
        except PluginFailure:
            raise
        except Refusal:
            return None
        return self._blows[key]


def _read(draft: Draft, who: Character, move: Move, plain_line: str, target: Character) -> _AimedMove:
    """Return a move as the command that it comes to, or refuse as `use` would."""
    if move.action:
        words = [draft.verb("use"), *map(quote, (who.name, move.action, target.name))]
        meant = intent(draft, who, interpret(draft, split(" ".join(words))).args)
    else:
        draft.uses_macros = False
        phrase = split(plain_line.replace(TARGET, quote(target.name)))
        meant = Intent(who, None, *look_up_action(draft, phrase), plain_line)
    call = meant.call(draft)
    assert call
    line = call.spelling
    if call.command._rolls_amount:  # The words after an amount may be its kind of damage.
        line += f" {call.args['remark']}"
    price = Price(who, meant.cost) if meant.cost else None
    return _AimedMove(line, price, call.command._is_attack)


def _plain_line(draft: Draft, who: Character) -> str:
    """Return the ruleset's plain attack for someone, as they now stand."""
    assert draft.ruleset.plain_attack
    with draft.under(draft.ruleset):
        return clean(draft.ruleset.plain_attack(draft, draft.actor(who)))


def _trial(play: Playthrough, blow: _AimedMove, seed: int) -> Playthrough | None:
    """Make a move for nothing, apart from the fight. Return how that went, or None if it was refused."""
    sandbox = copy(play.sandbox)
    sandbox.random = Random(seed)
    trial = Playthrough(sandbox, play.campaign)
    if not trial.attempt(blow.line):
        return None
    trial.settle(ignored_calls=play.campaign.calls)
    return trial


def _harm(play: Playthrough, blows: Sequence[_AimedMove], opponents: Sequence[Character]) -> _Harm:
    """Try a move at each opponent in turn. Every move gets the same dice, so that luck does not choose the best."""
    ids = {opponent.id for opponent in opponents}
    damage = drops = 0
    for seed in range(_TRIALS):
        trial = _trial(play, blows[seed % len(blows)], seed)
        if trial:
            damage += sum(points for id, points in trial.damage.items() if id in ids)
            drops += len(trial.fallen & ids)
    return _Harm(damage, drops, is_free=not blows[0].price)
