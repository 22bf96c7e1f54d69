"""A character, as a ruleset is handed one."""

from collections.abc import Mapping, Sequence
from typing import Any, Protocol

from engine.model.campaign import Campaign, Character


class _ActorRuleset(Protocol):
    """What an actor needs of the Ruleset, which cannot be imported here."""

    def _card_for(self, initiative: float) -> str | None: ...

    def _borne_by(self, character: Character, options: Mapping[str, Any]) -> dict[str, int]: ...


class ActorSource(Protocol):
    """What an actor reads from the command in hand."""

    campaign: Campaign

    @property
    def rules(self) -> str: ...

    @property
    def ruleset(self) -> _ActorRuleset: ...

    @property
    def options(self) -> Mapping[str, Any]: ...

    def name_of(self, character: Character) -> str: ...

    def controls(self, character: Character) -> bool: ...

    def consult(self, character: Character) -> Character: ...

    def added_by_dice(self, character: Character) -> list[tuple[str, int]]: ...

    def stored_sheet(self, character: Character) -> dict[str, Any]: ...

    def sheet_now(self, character: Character) -> dict[str, Any]: ...


class Actor:
    """A character, as they are at this moment of the command. Put one in a line in place of its name."""

    def __init__(self, draft: ActorSource, id: str) -> None:
        self._draft = draft
        self.id = id

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Actor) and other.id == self.id

    def __hash__(self) -> int:
        return hash(self.id)

    @property
    def _character(self) -> Character:
        return self._draft.campaign.characters[self.id]

    @property
    def name(self) -> str:
        """Their name, for messages. It is "Someone" if they are hidden from whoever typed the command."""
        return self._draft.name_of(self._character)

    @property
    def npc(self) -> bool:
        return self._character.npc

    @property
    def side(self) -> str:
        """`party` for player characters and allies, and otherwise `foes`."""
        return self._character.side

    @property
    def neutral(self) -> bool:
        """Whether they are an NPC on neither side, whatever `side` says."""
        return self._character.neutral

    @property
    def away(self) -> bool:
        return self._character.away

    @property
    def in_fight(self) -> bool:
        fight = self._draft.campaign.fight
        return fight is not None and self.id in fight.present

    @property
    def card(self) -> str | None:
        """The card that they hold in the fight, if the ruleset's order is dealt from a deck."""
        fight = self._draft.campaign.fight
        if fight is None or fight.rules != self._draft.rules:
            return None
        for place in fight.order:
            if place.id == self.id and not place.gone:
                return self._draft.ruleset._card_for(place.initiative)
        return None

    @property
    def controlled(self) -> bool:
        """Whether whoever typed the command may act for this character."""
        return self._draft.controls(self._character)

    @property
    def hp(self) -> int | None:
        """Hit points, temporary ones included."""
        character = self._draft.consult(self._character)
        if character.hp is None:
            return None
        return character.hp + character.temp

    @property
    def max_hp(self) -> int | None:
        return self._draft.consult(self._character).max_hp

    @property
    def down(self) -> bool:
        """Whether they are dead, or down by the ruleset's `down`, or without one, at 0 hit points."""
        return self._character.down

    @property
    def dead(self) -> bool:
        """Whether they are dead, under any ruleset."""
        return self._character.dead

    @property
    def effects(self) -> Sequence[str]:
        """The names of the effects on them."""
        return list(self._character.effects)

    @property
    def conditions(self) -> Mapping[str, int]:
        """The value of each of the ruleset's conditions that they bear, which is 1 if it has none."""
        if not self._character.effects:
            return {}
        return self._draft.ruleset._borne_by(self._character, self._draft.options)

    @property
    def counters(self) -> Mapping[str, int]:
        """The numbers that `counter` gave them."""
        counters = self._draft.consult(self._character).counters
        return {name: counter.value for name, counter in counters.items()}

    @property
    def sheet(self) -> Mapping[str, Any]:
        """Every field, checked, with defaults filled in, effects added and derived fields worked out."""
        return self._draft.sheet_now(self._draft.consult(self._character))

    @property
    def base_sheet(self) -> Mapping[str, Any]:
        """The sheet without what effects add, and without derived fields."""
        return self._draft.stored_sheet(self._draft.consult(self._character))

    def modifiers(self, keyword: str, args: Mapping[str, Any] | None = None) -> list[tuple[str, int]]:
        """Return what this character's effects add to a modifier keyword, and what `args` has for it.

        An effect's dice are thrown the first time that a roll asks, and the odds count them.
        """
        character = self._draft.consult(self._character)
        carried = []
        for name, effect in character.effects.items():
            added = effect.modifiers.get(keyword)
            if effect.rules == self._draft.rules and added and isinstance(added, int):
                carried.append((name, added))
        if keyword == "mod":
            carried += self._draft.added_by_dice(character)
        if args and args.get(keyword):
            carried.append((keyword, args[keyword]))
        return carried
