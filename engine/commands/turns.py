"""Passing the turn, and stepping back. Each step of a fight leaves a FightMemo, which `back` reads."""

from collections.abc import Collection, Hashable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple, cast

from engine.api.actor import Actor
from engine.api.scene import Part, Private
from engine.base.errors import Refusal
from engine.base.lines import Span
from engine.commands.effect_timers import EffectTimers, reverse
from engine.commands.initiative import as_it_was, dealt_afresh, group_of
from engine.model import order
from engine.model.campaign import BOOKMARK, Fight, Place
from engine.model.memo import FightMemo
from engine.runtime.conditions import let_fall, show_ending
from engine.runtime.draft import Draft
from engine.storage.history.queries import with_memo


class _Marker(NamedTuple):
    """The turn and the round as players see them."""

    turn: str
    round: int


def running_fight(draft: Draft) -> Fight:
    """Return the fight, or refuse if there is none."""
    if draft.campaign.fight:
        return draft.campaign.fight
    if draft.seat.is_gm:
        raise Refusal("There is no fight. Begin one with: fight start")
    raise Refusal("There is no fight.")


def begin_fight(draft: Draft, places: Sequence[Place]) -> None:
    """Begin a fight in this order, and give the turn to the first who can act."""
    fight = Fight(draft.ruleset.name, tuple(places), places[0].id)
    draft.update(fight=fight)
    draft.report.memo["fight"] = "start"
    timers = EffectTimers(draft)
    with draft.lines_held() as on_the_way:
        _start_round(draft, fight.round)
        fight = _walk(draft, fight, 0, timers)
    draft.say(Span(f"Round {fight.round}", "rule"))
    _give_turn(draft, fight, _Marker("", fight.round))
    draft.report.lines += on_the_way
    _start_turn(draft, fight.turn)


def end_fight(draft: Draft) -> None:
    """End the fight and the effects that count rounds, and tell every ruleset that has a part in the campaign."""
    draft.say(Span("The fight ends", "rule"))
    draft.update(fight=None)
    draft.report.memo["fight"] = "end"
    for character in draft.campaign.characters.values():
        for name in [name for name, effect in character.effects.items() if effect.rounds]:
            character = draft.put(character.with_effect(name, None))
            draft.say(show_ending(character, name))
    campaign = draft.campaign
    sheets = (key for character in campaign.characters.values() for key in character.extra)
    for ruleset in draft.registry.loaded_among({campaign.rules, *campaign.state, *sheets}):
        if ruleset.name == campaign.rules:
            under_ruleset = draft.under(ruleset)
        else:  # One that is not in use must not keep the fight from ending.
            under_ruleset = draft.optionally_under(ruleset, "end its part of the fight")
        with under_ruleset:
            ruleset.on_fight_end(draft)


def withdraw(draft: Draft, ids: Collection[str]) -> None:
    """Take combatants out of the fight, if there is one. A turn of theirs passes."""
    if not draft.campaign.fight:
        return
    fight = order.without(draft.campaign.fight, ids)
    draft.update(fight=fight)
    if not fight.present:
        end_fight(draft)
    elif fight.turn in ids:
        pass_turn(draft)


def move(draft: Draft, id: str, moved: Fight) -> None:
    """Take up an order in which one combatant has a new place, noting where their old one was."""
    fight = running_fight(draft)
    if order.position(fight, id) is not None:
        memo = cast(FightMemo, draft.report.memo.setdefault("fight", {"moved": []}))
        memo["moved"].append([id, order.follower(fight, id)])
    draft.update(fight=moved)


def pass_turn(draft: Draft, group: Hashable | None = None) -> None:
    """Pass the turn on, and through any of the `group` who follow in this round."""
    left = running_fight(draft)
    marker, timers = _marker(draft, left), EffectTimers(draft)
    calls = draft.campaign.calls
    if left.turn in left.present:
        _end_turn(draft, left.turn)
    with draft.lines_held() as on_the_way:  # They wait until the log has said whose turn it is.
        timers.reach(left.turn, "end")
        fight = _walk(draft, left, order.cursor(left) + 1, timers, group)

    _announce_round(draft, fight, left.round, marker.round)
    _give_turn(draft, fight, marker)
    draft.report.lines += on_the_way
    _start_turn(draft, fight.turn)

    memo: FightMemo = {"turn": left.turn, "round": left.round, "shown": list(marker)}
    if order.position(left, BOOKMARK) is not None:
        memo["bookmark"] = order.follower(left, BOOKMARK)
    if fight.round != left.round and draft.fight_ruleset.order.each_round:
        memo["order"] = {place.id: place.initiative for place in left.order if not place.gone}
    called = {id: line for id, line in draft.campaign.calls.items() if line != calls.get(id)}
    if called:
        memo["called"] = called
    draft.report.memo["fight"] = memo | timers.memo()


def _announce_round(draft: Draft, fight: Fight, gm_round: int, players_round: int) -> None:
    """Announce the round to whoever last heard of another. Players hear of it at the first turn they can see."""
    if fight.round == gm_round == players_round:
        return
    rule = Span(f"Round {fight.round}", "rule")
    for_gm: Part = ""
    for_players: Part = ""
    if fight.round != gm_round:
        for_gm = rule
    if fight.round != players_round and not draft.campaign.characters[fight.turn].hidden:
        for_players = rule
    draft.say(Private(None, for_gm, for_players))


def _start_turn(draft: Draft, id: str) -> None:
    if not draft.ruleset._has("on_turn_start") or draft.campaign.characters[id].dead:
        return
    with draft.optionally_under(draft.ruleset, "start the turn"):
        draft.ruleset.on_turn_start(draft, Actor(draft, id))


def _end_turn(draft: Draft, id: str) -> None:
    if draft.ruleset._has("on_turn_end"):
        with draft.optionally_under(draft.ruleset, "end the turn"):
            draft.ruleset.on_turn_end(draft, Actor(draft, id))
    let_fall(draft, draft.campaign.characters[id], "turn")


def _start_round(draft: Draft, round: int) -> None:
    with draft.optionally_under(draft.ruleset, "start the round"):
        draft.ruleset.on_round_start(draft, round)


def step_back(draft: Draft) -> None:
    """Return to the latest turn of someone who is still in the fight, reversing each passing since."""
    fight = running_fight(draft)
    passings: list[FightMemo] = []
    moves: list[Sequence[str]] = []
    for id, memo in _memos(draft):
        if "moved" in memo:
            moves[:0] = memo["moved"]
            continue
        passings.append(memo)
        if memo["turn"] in fight.present:
            draft.report.memo["fight"] = {"back": id}
            break
    else:
        if passings:
            raise Refusal("Whoever had the turn before has left the fight. To bring them back, use undo.")
        raise Refusal("This is the first turn of the fight, so there is none to go back to.")

    for passing in passings:
        if "order" in passing:
            fight, moves = as_it_was(fight, passing["order"]), []
    fight = replace(fight, turn=memo["turn"], round=memo["round"])
    fight = order.resuming(fight, _resumes_at(memo, moves))
    _give_turn(draft, fight, _Marker._make(memo["shown"]), "Back to ")
    for passing in passings:
        reverse(draft, passing)
        called = passing.get("called", {})
        draft.update(calls={id: line for id, line in draft.campaign.calls.items() if line != called.get(id)})


def _walk(draft: Draft, fight: Fight, at: int, timers: EffectTimers, group: Hashable | None = None) -> Fight:
    """Go round from a position to the first who can act. Every place on the way has its start and end."""
    places, round = fight.order, fight.round
    ruleset = draft.fight_ruleset

    def can_act(place: Place) -> bool:
        return order.can_act(place, draft.campaign.characters)

    def is_passed_through(place: Place) -> bool:
        return (
            bool(group)
            and round == fight.round
            and group_of(ruleset, draft.campaign.characters[place.id]) == group
        )

    while True:
        if at == len(places):
            at, round = 0, round + 1
            if ruleset.order.each_round:
                fight = dealt_afresh(draft, fight)
                places = fight.order
                draft.update(fight=replace(fight, turn=places[0].id))
            timers.begin_round({place.id for place in places})
            _start_round(draft, round)
        place = places[at]
        timers.reach(place.id, "start")
        if can_act(place):
            timers.hurt_and_heal(place.id)
        if can_act(place):  # They may just have fallen.
            timers.refill(place.id)
        # When all have fallen, the turn rests with the first of them.
        stops = not place.gone and (can_act(place) or not any(map(can_act, places)))
        if stops and not is_passed_through(place):
            return order.resuming(replace(fight, turn=place.id, round=round), None)
        if stops:
            _start_turn(draft, place.id)
            _end_turn(draft, place.id)
        timers.reach(place.id, "end")
        at += 1


def _marker(draft: Draft, fight: Fight) -> _Marker:
    """Return the turn and the round as players see them."""
    holder = draft.campaign.characters.get(fight.turn)
    if fight.shown and (holder is None or holder.hidden):
        return _Marker(*fight.shown)
    return _Marker(fight.turn, fight.round)


def _give_turn(draft: Draft, fight: Fight, marker: _Marker, prefix: str = "") -> None:
    """Give the turn. If it is a hidden character's, players go on seeing `marker`."""
    holder = draft.campaign.characters[fight.turn]
    shown = (marker.turn, marker.round) if holder.hidden else None
    if shown != fight.shown:
        fight = replace(fight, shown=shown)
    draft.update(fight=fight)
    draft.say(prefix, holder, "'s turn")


def _memos(draft: Draft) -> Iterator[tuple[int, FightMemo]]:
    """Yield this fight's moves, and the passings that no `back` has stepped over, latest first."""
    stepped_to = None
    for entry in draft.history.standing(with_memo("fight")):
        memo = entry.memo.get("fight")
        if isinstance(memo, str):
            return
        if not memo:
            continue
        stepped_over = stepped_to is not None and entry.id >= stepped_to
        if "moved" in memo or ("turn" in memo and not stepped_over):
            yield entry.id, memo
        elif "back" in memo and not stepped_over:
            stepped_to = memo["back"]


def _resumes_at(passing: FightMemo, moves: Sequence[Sequence[str]]) -> str | None:
    """If the turn's holder is no longer where the round had got to, return who is next from there."""
    spot: str | None = passing.get("bookmark")
    for id, follower in moves:
        waiting_at = passing["turn"] if spot is None else spot
        if id == waiting_at:
            spot = follower
    return spot
