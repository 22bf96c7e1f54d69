"""Passing the turn, and stepping back. Effects count down, hurt and end here and nowhere else."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

from engine.campaign import order
from engine.campaign.model import BOOKMARK, Character, Effect, Fight, Place, Tree
from engine.campaign.trees import effect_tree
from engine.commands.amounts import roll_amount
from engine.dice.parser import parse
from engine.draft import Draft, show_hp
from engine.errors import Refusal
from engine.lines import Span
from engine.rulesets.scene import Part, Private


def running_fight(draft: Draft) -> Fight:
    if draft.campaign.fight is None:
        raise Refusal("There is no fight." + " Begin one with: fight start" * draft.seat.is_gm)
    return draft.campaign.fight


def with_effect(character: Character, name: str, effect: Effect | None) -> Character:
    effects = {**character.effects, name: effect}
    return replace(character, effects={key: it for key, it in effects.items() if it is not None})


def withdraw(draft: Draft, ids: Collection[str]) -> None:
    """Take combatants out of the fight, if there is one. A turn of theirs passes."""
    if not (fight := draft.campaign.fight):
        return
    draft.update(fight=(fight := order.without(fight, ids)))
    if not fight.present:
        end_fight(draft)
    elif fight.turn in ids:
        pass_turn(draft)


def end_fight(draft: Draft) -> None:
    draft.say(Span("The fight ends", "rule"))
    draft.update(fight=None)
    draft.report.memo["fight"] = "end"
    for character in draft.campaign.characters.values():
        for name in [name for name, effect in character.effects.items() if effect.rounds]:
            character = draft.put(with_effect(character, name, None))
            draft.say(_ended(character, name))
    campaign = draft.campaign
    sheets = (key for character in campaign.characters.values() for key in character.extra)
    for ruleset in draft.registry.loaded_among({campaign.rules, *campaign.state, *sheets}):
        with draft.under(ruleset):
            ruleset.on_fight_end(draft)


def pass_turn(draft: Draft, opening: bool = False) -> None:
    """Go on to the next who can act. When `opening` a fight, no turn is under way yet."""
    fight = running_fight(draft)
    passing = _Passing(draft)
    places = fight.order
    at, round = (len(places), 0) if opening else (order.cursor(fight), fight.round)
    if not opening:
        passing.reach(fight.turn, "end")
    while True:
        at += 1
        if at >= len(places):
            at, round = 0, round + 1
            passing.new_round({place.id for place in places})
        if (place := places[at]).id == BOOKMARK:
            continue
        passing.reach(place.id, "start")
        if order.can_act(place, draft.campaign.characters):
            passing.suffer(place.id)
        characters = draft.campaign.characters
        if order.can_act(place, characters) or not (
            place.gone or any(order.can_act(it, characters) for it in places)
        ):
            break
        passing.reach(place.id, "end")

    arrived = replace(
        fight, order=tuple(it for it in places if it.id != BOOKMARK), turn=place.id, round=round
    )
    _arrive(
        draft,
        arrived,
        ("", 0) if opening else _shown(draft, fight),
        announce_round=round != fight.round or opening,
    )
    for line in passing.lines:
        draft.say(line)
    if not opening:
        draft.report.memo["fight"] = passing.memo(fight)


def step_back(draft: Draft) -> None:
    fight = running_fight(draft)
    id, memo = _last_passing(draft)
    order_now = [place for place in fight.order if place.id != BOOKMARK]
    ids = [place.id for place in order_now]
    turn, round = memo["turn"], memo["round"]
    if turn not in fight.present:
        start = ids.index(turn if turn in ids else fight.turn)
        earlier = [it for it in reversed(ids[:start]) if it in fight.present]
        if not earlier and round == 1:
            raise Refusal("Whoever had the turn before has left the fight. To bring them back, use undo.")
        turn, round = (earlier[0], round) if earlier else (fight.present[-1], round - 1)
    elif "bookmark" in memo:
        at = ids.index(memo["bookmark"]) if memo["bookmark"] in ids else len(ids)
        order_now.insert(at, Place(BOOKMARK, order_now[min(at, len(ids) - 1)].initiative, gone=True))
    shown = (memo["shown"][0], memo["shown"][1])
    _arrive(draft, replace(fight, order=tuple(order_now), turn=turn, round=round), shown, False, "Back to ")
    _restore(draft, memo)
    draft.report.memo["fight"] = {"back": id}


def _shown(draft: Draft, fight: Fight) -> tuple[str, int]:
    """Return the turn and the round that players see."""
    holder = draft.campaign.characters.get(fight.turn)
    return fight.shown if fight.shown and (holder is None or holder.hidden) else (fight.turn, fight.round)


def _arrive(
    draft: Draft, fight: Fight, shown: tuple[str, int], announce_round: bool, prefix: str = ""
) -> None:
    holder = draft.campaign.characters[fight.turn]
    draft.update(fight=replace(fight, shown=(shown[0], max(1, shown[1])) if holder.hidden else None))
    rule = Span(f"Round {fight.round}", "rule")
    players_learn = not prefix and fight.round != shown[1] and (not holder.hidden or not shown[1])
    draft.say(Private(None, rule if announce_round else "", rule if players_learn else ""))
    draft.say(prefix, holder, "'s turn")
    draft.report.who = draft.report.who or (holder if draft.report.verb in ("next", "back") else None)


def _last_passing(draft: Draft) -> tuple[int, Tree]:
    stepped_over = set()
    for entry in draft.game.history.standing("memo = "):
        memo = entry.memo.get("fight")
        if isinstance(memo, str):
            break
        if memo and "back" in memo:
            stepped_over.add(memo["back"])
        elif memo and entry.id not in stepped_over:
            return entry.id, memo
    raise Refusal("This is the first turn of the fight, so there is none to go back to.")


def _restore(draft: Draft, memo: Tree) -> None:
    for counted in memo.get("effects", ()):
        if character := draft.campaign.characters.get(counted["id"]):
            name, now = counted["name"], character.effects.get(counted["name"])
            if (now and effect_tree(now)) == counted.get("after"):
                draft.put(with_effect(character, name, Effect(**counted["before"])))
                if now is None:
                    draft.say(character, " has ", Span(name, "mixed"), " again")
    for dealt in memo.get("dealt", ()):
        if (character := draft.campaign.characters.get(dealt["id"])) and character.hp is not None:
            hp = min(character.max_hp or 0, character.hp + dealt["hp"])
            healed = draft.put(replace(character, hp=hp, temp=character.temp + dealt["temp"]))
            draft.say(healed, " heals", Private(healed, f" {dealt['hp'] + dealt['temp']}"), show_hp(healed))


def _ended(character: Character, name: str) -> Part:
    return character, "'s ", Span(name, "mixed"), " ends"


class _Passing:
    """What happens to effects between one turn and the next, kept so that `back` can reverse it."""

    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        self.lines: list[Part] = []
        self._before = draft.campaign.characters
        self._shown = _shown(draft, running_fight(draft))
        self._timed: dict[str, list[tuple[str, str]]] = {}
        for character in self._before.values():
            for name, effect in character.effects.items():
                if effect.rounds:
                    self._timed.setdefault(effect.of or character.id, []).append((character.id, name))

    def reach(self, anchor: str, moment: str) -> None:
        for id, name in self._timed.get(anchor, ()):
            character = self.draft.campaign.characters[id]
            if not (effect := character.effects.get(name)) or effect.until != moment:
                continue
            rounds = (effect.rounds or 1) - (not effect.under_way)
            self.draft.put(
                with_effect(
                    character, name, replace(effect, rounds=rounds, under_way=False) if rounds else None
                )
            )
            if not rounds:
                self.lines.append(_ended(character, name))

    def new_round(self, placed: Collection[str]) -> None:
        """An effect that counts by someone with no place in the order counts at the top of the round."""
        for anchor in self._timed if self.draft.report.verb != "fight start" else ():
            if anchor not in placed:
                self.reach(anchor, "start")
                self.reach(anchor, "end")

    def suffer(self, id: str) -> None:
        for name, effect in self.draft.campaign.characters[id].effects.items():
            if effect.hurt:
                character = self.draft.campaign.characters[id]
                amount, working = roll_amount(self.draft, parse(effect.hurt), character)
                rolled = Private(character, (" · ", working)) if working else ""
                self.lines.append((self.draft.wound(character, amount, f" from {name}"), rolled))

    def memo(self, left: Fight) -> dict[str, Any]:
        memo: dict[str, Any] = {"turn": left.turn, "round": left.round, "shown": list(self._shown)}
        if (at := order.position(left, BOOKMARK)) is not None:
            memo["bookmark"] = left.order[at + 1].id if at + 1 < len(left.order) else BOOKMARK
        for id, before in self._before.items():
            if (after := self.draft.campaign.characters[id]) is before:
                continue
            for name, effect in before.effects.items():
                if (now := after.effects.get(name)) != effect:
                    counted = {"id": id, "name": name, "before": effect_tree(effect)}
                    memo.setdefault("effects", []).append(
                        counted | ({"after": effect_tree(now)} if now else {})
                    )
            if (before.hp, before.temp) != (after.hp, after.temp):
                lost = {"hp": (before.hp or 0) - (after.hp or 0), "temp": before.temp - after.temp}
                memo.setdefault("dealt", []).append({"id": id, **lost})
        return memo
