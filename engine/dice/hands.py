"""The chance of each hand that some dice can leave, as they are rerolled, exploded, bounded and kept."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from math import ceil, lcm, log

from engine.base import limits
from engine.base.errors import Refusal
from engine.dice.budget import Budget
from engine.dice.die import Die
from engine.dice.roller import constant
from engine.dice.syntax import Again, Bound, DiceTerm, Keep, Modifier

# A hand is the sorted values of some kept dice. Where explosions were cut off, the chances sum to less than 1.
Hand = tuple[int, ...]
Hands = Mapping[Hand, Fraction]

_NEGLIGIBLE_CHANCE = 1e-6
_MOST_EXPLOSIONS = 30
_PER_FRACTION = 6  # In the budget's microseconds.


class HandCounter:
    """Works out the chances of hands, and pays the budget for each step.

    `values` fill the @references. `covered` is the share of chance that is left after explosions are cut off.
    """

    def __init__(self, values: Mapping[str, int], budget: Budget) -> None:
        self.values = values
        self.budget = budget
        self.covered = Fraction(1)

    def size_of(self, dice: DiceTerm) -> int:
        """Return how many dice a term has, or refuse too many."""
        size = max(0, constant(dice.size, self.values))
        if size > limits.DICE:
            raise Refusal(f"A roll has at most {limits.DICE:,} dice.")
        return size

    def weights(self, hands: Hands, copies: int) -> dict[Hand, int]:
        """Return the hands' chances as whole numbers, and note what they leave out of a roll with so many `copies`."""
        self.covered *= sum(hands.values(), Fraction(0)) ** copies
        scale = lcm(*(chance.denominator for chance in hands.values()))
        return {hand: int(chance * scale) for hand, chance in hands.items()}

    def one_die(self, die: Die, modifiers: Sequence[Modifier]) -> tuple[Hands, Sequence[Modifier]]:
        """Return what one die becomes until something is kept or dropped, and the modifiers from there on."""
        first_keep = next((at for at, step in enumerate(modifiers) if isinstance(step, Keep)), len(modifiers))
        one = self.fresh(die)
        for modifier in modifiers[:first_keep]:
            one = self.modify(one, modifier, die)
        return one, modifiers[first_keep:]

    def follow(self, one: Hands, size: int, modifiers: Sequence[Modifier], die: Die) -> Hands:
        """Return the hands that `size` dice leave after the modifiers. `one` is what each die begins as."""
        first = modifiers[0]
        # The highest few of all the dice are among the highest few of any part, so the rest can go early.
        drops_early = isinstance(first, Keep) and first.way in ("kh", "kl")
        if drops_early:
            one = self.modify(one, first, die)
        hands: Hands = {(): Fraction(1)}
        for _ in range(size):
            hands = self.product([hands, one])
            if drops_early:
                hands = self.modify(hands, first, die)
        for modifier in modifiers:
            hands = self.modify(hands, modifier, die)
        return hands

    def fresh(self, die: Die) -> Hands:
        """Return the hands of one die, just thrown."""
        self.budget.spend(len(die.faces) * _PER_FRACTION)
        return {(int(face),): Fraction(1, len(die.faces)) for face in die.faces}

    def product(self, parts: Iterable[Hands]) -> Hands:
        """Return the hands that come of putting one hand of each part together."""
        hands: Hands = {(): Fraction(1)}
        for part in parts:
            self.budget.spend(len(hands) * len(part) * (_cost(hands) + _cost(part)))
            hands = _gather(
                (tuple(sorted(hand + more)), chance * also)
                for hand, chance in hands.items()
                for more, also in part.items()
            )
        return hands

    def select(self, hands: Hands, modifier: Keep | Bound) -> Hands:
        """Bound, keep or drop the dice of each hand."""
        self.budget.spend(len(hands) * 2 * _cost(hands))
        if isinstance(modifier, Bound):
            return _gather((tuple(map(modifier.apply, hand)), chance) for hand, chance in hands.items())
        return _gather(
            (tuple(hand[at] for at in modifier.window(len(hand))), chance) for hand, chance in hands.items()
        )

    def modify(self, hands: Hands, modifier: Modifier, die: Die) -> Hands:
        """Return the hands that these become under one modifier."""
        if not isinstance(modifier, Again):
            return self.select(hands, modifier)
        self.budget.spend(len(hands) * 2 * _cost(hands))
        further = self.further(modifier, die)

        def after(value: int) -> Hands:
            if not modifier.test.passes(value):
                return {(value,): Fraction(1)}
            if modifier.way in ("ro", "rr"):
                return further
            return self.exploded({(value,): Fraction(1)}, further, modifier)

        return _gather(
            (result, chance * also)
            for hand, chance in hands.items()
            for result, also in self.product(map(after, hand)).items()
        )

    def further(self, modifier: Again, die: Die) -> Hands:
        """Return the dice that follow from one die that passed the modifier's test."""
        fresh = self.fresh(die)
        again = {hand: chance for hand, chance in fresh.items() if modifier.test.passes(hand[0])}
        clear = {hand: chance for hand, chance in fresh.items() if hand not in again}
        if modifier.way == "ro" or not again:
            return fresh
        if modifier.way == "rr":
            return dict.fromkeys(clear, Fraction(1, len(clear)))
        hands: Hands = clear
        until_negligible = ceil(log(_NEGLIGIBLE_CHANCE, len(again) / len(fresh)))
        # The die that passed the test and the last, clear one are two of that chain already.
        for _ in range(min(_MOST_EXPLOSIONS, until_negligible - 2)):
            hands = _gather([*clear.items(), *self.exploded(again, hands, modifier).items()])
        return hands

    def exploded(self, first: Hands, further: Hands, modifier: Again) -> Hands:
        """Put the dice that exploded together with those that follow: side by side, or compounded into one."""
        hands = self.product([first, further])
        if modifier.way == "!":
            return hands
        self.budget.spend(len(hands) * _cost(hands))
        return _gather(((sum(hand),), chance) for hand, chance in hands.items())


def _cost(hands: Hands) -> float:
    """Estimate a step on one of these hands, which takes longer with more dice and longer fractions."""
    hand = next(reversed(list(hands)))
    return _PER_FRACTION / 2 + len(hand) / 20 + hands[hand].denominator.bit_length() / 200


def _gather(pairs: Iterable[tuple[Hand, Fraction]]) -> Hands:
    """Add up the chances of like hands."""
    hands: dict[Hand, Fraction] = defaultdict(Fraction)
    for hand, chance in pairs:
        hands[hand] += chance
    return hands
