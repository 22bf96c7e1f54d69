"""What happens to effects between one turn and the next. They count down, hurt, heal and end here alone."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace

from engine.api.scene import Private
from engine.base.errors import Refusal
from engine.base.limits import NUMBER
from engine.base.lines import Span
from engine.commands.amounts import roll_amount, roll_damage
from engine.commands.refilling import refill_for_turn, unfill
from engine.dice.parser import parse
from engine.model.campaign import Effect
from engine.model.memo import CountedEffect, DamageDealt, FightMemo, RefilledCounter
from engine.model.trees import effect_from, effect_tree
from engine.runtime.conditions import show_ending
from engine.runtime.draft import Draft
from engine.runtime.hit_points import before_healing, restore, show_hp, wound


class EffectTimers:
    """One passing of the turn."""

    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        self._before = draft.campaign.characters
        self._refilled: list[RefilledCounter] = []
        # For each character, the bearer and name of the effects that count by their turn.
        self._timed: dict[str, list[tuple[str, str]]] = {}
        for character in self._before.values():
            if not character.effects:
                continue
            for name, effect in character.effects.items():
                if effect.rounds:
                    self._timed.setdefault(effect.of or character.id, []).append((character.id, name))

    def reach(self, anchor: str, moment: str) -> None:
        """Count the effects that wait for the start or end of this character's turn."""
        for id, name in self._timed.get(anchor, ()):
            bearer = self.draft.campaign.characters[id]
            effect = bearer.effects.get(name)
            if effect and effect.until == moment:
                counted = _counted_down(effect)
                self.draft.put(bearer.with_effect(name, counted))
                if counted is None:
                    self.draft.say(show_ending(bearer, name))

    def begin_round(self, placed: Collection[str]) -> None:
        """Count the effects that go by the turn of someone who has no place in the order."""
        for anchor in self._timed:
            if anchor not in placed:
                self.reach(anchor, "start")
                self.reach(anchor, "end")

    def hurt_and_heal(self, id: str) -> None:
        """Deal the damage of a character's effects, and then their healing."""
        draft, bearer = self.draft, self.draft.campaign.characters[id]
        for name, effect in bearer.effects.items():
            if effect.hurt:
                blow, working = roll_damage(draft, parse(effect.hurt), bearer)
                wound(draft, bearer, blow, f" ({name})")
                draft.say(Private(bearer, working))
        for name, effect in bearer.effects.items():
            if effect.heal and draft.now(bearer).hp != bearer.max_hp:
                amount, working = roll_amount(draft, parse(effect.heal), bearer)
                with suppress(Refusal):  # The ruleset says that they are past healing.
                    draft.say(restore(draft, draft.now(bearer), amount, f" ({name})"))
                    draft.say(Private(bearer, working))

    def refill(self, id: str) -> None:
        """Fill the counters that come back as this character's turn starts."""
        self._refilled += refill_for_turn(self.draft, self.draft.campaign.characters[id])

    def memo(self) -> FightMemo:
        """Return what `reverse` needs: the effects counted, the hit points lost and the counters filled."""
        effects: list[CountedEffect] = []
        dealt: list[DamageDealt] = []
        for id, before in self._before.items():
            after = self.draft.campaign.characters[id]
            if after is before:
                continue
            for name, was in before.effects.items():
                counted: CountedEffect = {"id": id, "name": name, "before": effect_tree(was)}
                if name not in after.effects:
                    effects.append(counted)
                elif after.effects[name] != was:
                    effects.append({**counted, "after": effect_tree(after.effects[name])})
            for name, gained in after.effects.items():
                if name not in before.effects:
                    effects.append({"id": id, "name": name, "after": effect_tree(gained)})
            if (before.hp, before.temp) != (after.hp, after.temp):
                lost = (before.hp or 0) - (after.hp or 0)
                dealt.append({"id": id, "hp": lost, "temp": before.temp - after.temp})
        memo = FightMemo()
        if effects:
            memo["effects"] = effects
        if dealt:
            memo["dealt"] = dealt
        if self._refilled:
            memo["refilled"] = self._refilled
        return memo


def reverse(draft: Draft, memo: FightMemo) -> None:
    """Put back the effects that a passing of the turn counted, and the numbers that it changed."""
    for counted in memo.get("effects", ()):
        _restore_effect(draft, counted)
    for dealt in memo.get("dealt", ()):
        _restore_hit_points(draft, dealt)
    for refilled in memo.get("refilled", ()):
        unfill(draft, refilled)


def _restore_effect(draft: Draft, counted: CountedEffect) -> None:
    """Put an effect back as it was, unless it has been replaced or cleared since."""
    bearer = draft.campaign.characters.get(counted["id"])
    if bearer is None:
        return
    name = counted["name"]
    now = bearer.effects.get(name)
    now_as_stored = effect_tree(now) if now else None
    if now_as_stored != counted.get("after"):
        return
    if "before" not in counted:
        draft.put(bearer.with_effect(name, None))
        draft.say(show_ending(bearer, name))
        return
    draft.put(bearer.with_effect(name, effect_from(counted["before"])))
    if now is None:
        draft.say(bearer, " has ", Span(name, "mixed"), " again")


def _restore_hit_points(draft: Draft, dealt: DamageDealt) -> None:
    bearer = draft.campaign.characters.get(dealt["id"])
    if bearer is None or bearer.hp is None:
        return
    if dealt["hp"] > 0:
        try:
            bearer = before_healing(draft, bearer)
        except Refusal:
            return  # The ruleset says that they are past healing.
    hp = max(0, min(bearer.max_hp or 0, (bearer.hp or 0) + dealt["hp"]))
    temp = max(0, min(NUMBER, bearer.temp + dealt["temp"]))
    after = draft.put(replace(bearer, hp=hp, temp=temp))
    points = dealt["hp"] + dealt["temp"]
    change = " heals" if points >= 0 else " loses the healing"
    draft.say(after, change, Private(after, f" {abs(points)}"), show_hp(after))


def _counted_down(effect: Effect) -> Effect | None:
    """Return an effect after its moment has come once, or None if that ends it."""
    if effect.under_way:
        return replace(effect, under_way=False)
    if effect.rounds and effect.rounds > 1:
        return replace(effect, rounds=effect.rounds - 1)
    return None
