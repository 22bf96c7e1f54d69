"""Making the order of a fight: by rolling or by dealing cards, for each combatant or for each side."""

from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import replace
from operator import index

from engine.api.kinds import Number
from engine.api.ruleset import Ruleset
from engine.base.errors import Refusal
from engine.base.lines import Span
from engine.base.text import advice, cite, find
from engine.dice.die import Die
from engine.model import order
from engine.model.campaign import BOOKMARK, Character, Fight, Place
from engine.runtime.draft import Draft

# Each with the initiative that was typed for them, if any.
Entrants = Sequence[tuple[Character, float | None]]
# The key of a fight whose numbered copies go on sharing an initiative, when the order is made afresh.
GROUPED = "grouped"
_SIDES_IN_A_TIE = ("party", "foes", "neutral")


def side_of(who: Character) -> str:
    """Return the side that someone takes turns with. The neutral are one of their own."""
    return "neutral" if who.neutral else who.side


def group_of(ruleset: Ruleset, who: Character) -> Hashable | None:
    """Return what a combatant has in common with those who may act as one: their side, or else their crowd."""
    if ruleset.order.sides:
        return side_of(who)
    return order.crowd_of(who)


class Initiatives:
    """Gives out initiatives under a fight's ruleset, and says each. No card is dealt that is `held` already."""

    def __init__(self, draft: Draft, grouped: bool, held: Collection[float] = ()) -> None:
        self.draft = draft
        self.ruleset = draft.fight_ruleset
        self.grouped = grouped or self.ruleset.order.sides
        self._held = set(held)

    def places(self, entrants: Entrants) -> list[Place]:
        """Return a whole order, highest first."""
        self._held |= {given for _, given in entrants if given is not None}
        rolled = [pair for band in self.bands(entrants) for pair in self.for_band(band)]
        rolled.sort(key=lambda pair: (-pair[1], self._place_in_a_tie(pair[0])))
        return [Place(who.id, initiative) for who, initiative in rolled]

    def _place_in_a_tie(self, who: Character) -> int:
        """Return a rank, lowest first. Sides stay together, or else a ruleset's roll puts NPCs after players."""
        if self.ruleset.order.sides:
            return _SIDES_IN_A_TIE.index(side_of(who))
        if who.npc and self.ruleset.has_initiative:
            return 1
        return 0

    def bands(self, entrants: Entrants) -> list[Entrants]:
        """Part entrants into those who share an initiative: each alone, unless they are grouped."""
        bands: dict[Hashable, list[tuple[Character, float | None]]] = {}
        for who, given in entrants:
            group = group_of(self.ruleset, who) if self.grouped else None
            bands.setdefault((group,) if group else who.id, []).append((who, given))
        return list(bands.values())

    def for_band(self, band: Entrants) -> list[tuple[Character, float]]:
        """Return each entrant's initiative. Those with none given share the band's first, or else one roll."""
        draft = self.draft
        band = [(draft.now(who), given) for who, given in band]
        own = {who.id: self._said(who, given) for who, given in band if given is not None}
        # Players hear nothing of one who is hidden, so the roll is made by one whom they can see.
        seen_first = sorted((who for who, _ in band), key=lambda who: who.hidden)
        leader = next((who for who, _ in band if who.id in own), seen_first[0])
        if not own:
            own[leader.id] = self._drawn(leader)
        followers = [who for who, _ in band if who.id not in own]
        if followers and self.ruleset.has_initiative:
            others = [(", ", who) for who in followers[1:]]
            draft.say(Span("with ", "dim"), leader, Span(": ", "dim"), followers[0], others)
        return [(who, own.get(who.id, own[leader.id])) for who, _ in band]

    def _said(self, who: Character, initiative: float) -> float:
        card = self.ruleset._card_for(initiative)
        if card:
            self.draft.say(who, " · card ", Span(card, "total"))
        else:
            self.draft.say(who, " · initiative ", Span(str(initiative), "total"))
        return initiative

    def _drawn(self, who: Character) -> float:
        """Return a card from the deck if there is one, or else the ruleset's roll."""
        if self.ruleset.order.deck:
            return self._said(who, self._deal())
        draft = self.draft
        with draft.under(self.ruleset), draft.report.concerning(who):
            initiative = Number().read(index(self.ruleset.initiative(draft, draft.actor(who))))
        draft.report.total, draft.report.outcome, draft.report.details = None, None, {}
        return initiative

    def _deal(self) -> int:
        """Return the place in the deck of a card that nobody holds. If all are held, another deck is opened."""
        deck = self.ruleset.order.deck
        if self._held.issuperset(range(1, len(deck) + 1)):
            self._held = set()
        left = {place: card for place, card in enumerate(deck, 1) if place not in self._held}
        card = self.draft.dice.draw(_CardsLeft("card", list(left.values())))
        dealt = max(place for place in left if left[place] == card)
        self._held.add(dealt)
        return dealt


class _CardsLeft(Die):
    """The cards that are left, as a die that can show any of them."""

    def read(self, typed: str) -> str:
        card = find(typed, map(str, self.faces))
        if not card:
            raise Refusal(f"No card {cite(typed)} is left in the deck. {advice(typed, map(str, self.faces))}")
        return card


def dealt_afresh(draft: Draft, fight: Fight) -> Fight:
    """Return a fight with a new order for a new round. Those who cannot act come last, and get no initiative."""
    characters = draft.campaign.characters
    present = [place for place in fight.order if not place.gone]
    able = [(characters[place.id], None) for place in present if order.can_act(place, characters)]
    places = Initiatives(draft, fight.extra.get(GROUPED) is True).places(able)
    lowest = min([0, *(place.initiative for place in places)])
    places += [Place(place.id, lowest) for place in present if not order.can_act(place, characters)]
    extras = {place.id: place.extra for place in present}
    return replace(fight, order=tuple(replace(place, extra=extras[place.id]) for place in places))


def as_it_was(fight: Fight, initiatives: Mapping[str, float]) -> Fight:
    """Return a fight with the order of an earlier round. Any who have joined since come last."""
    places = {place.id: place for place in fight.order if place.id != BOOKMARK}
    earlier = [
        replace(places.pop(id), initiative=number) for id, number in initiatives.items() if id in places
    ]
    return replace(fight, order=(*earlier, *places.values()))
