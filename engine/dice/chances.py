"""The exact chances of a dice expression. Imported on first use, because icepool is slow to load."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import partial
from math import ceil, lcm, log, log2

import icepool

from engine import limits
from engine.dice.budget import Budget
from engine.dice.die import Die
from engine.dice.roller import calculate, constant
from engine.dice.syntax import Again, Bound, Chain, Dice, Group, Keep, Modifier, Node, Test, Wrapped
from engine.errors import Refusal

# A hand is the sorted values of some kept dice. Where explosions were cut off, the chances sum to less than 1.
Hand = tuple[int, ...]
Hands = Mapping[Hand, Fraction]

_NEGLIGIBLE = 1e-6
_DEEPEST = 30
# What each kind of step costs, in the budget's microseconds.
_PER_FRACTION = 6
_PER_OUTCOME = 12


def chances(root: Node, values: Mapping[str, int], budget: Budget) -> tuple[dict[int, int], Fraction]:
    """Return the weight of each total, and the share of all chance that those weights cover."""
    counter = _Counter(values, budget)
    die = counter.count(root)
    budget.spend(len(die) * _PER_OUTCOME * _bulk([die]))
    return dict(die.items()), counter.covered


class _Counter:
    def __init__(self, values: Mapping[str, int], budget: Budget) -> None:
        self.values = values
        self.budget = budget
        self.covered = Fraction(1)

    def count(self, node: Node) -> icepool.Die[int]:
        self.budget.spend(100)
        match node:
            case Dice():
                return self.dice(node)
            case Chain():
                total = self.count(node.terms[0])
                for operator, term in zip(node.operators, node.terms[1:], strict=True):
                    total = self.combine(operator, total, self.count(term))
                return total
            case Wrapped():
                return -self.count(node.inner) if node.before == "-" else self.count(node.inner)
            case Group():
                return self.pool(
                    [self.count(member) for member in node.members], node.modifiers, node.success
                )
        return icepool.Die([constant(node, self.values)])

    def combine(self, operator: str, left: icepool.Die[int], right: icepool.Die[int]) -> icepool.Die[int]:
        self.budget.spend(len(left) * len(right) * _bulk([left, right]) + (len(left) + len(right)) * 4)
        if operator in "*/":
            self.budget.spend(len(left) * len(right) * 3)
        return left.binary_operator(right, partial(calculate, operator))

    def dice(self, node: Dice) -> icepool.Die[int]:
        size = max(0, constant(node.size, self.values))
        if size > limits.DICE:
            raise Refusal(f"A roll has at most {limits.DICE:,} dice.")
        first_keep = next((at for at, it in enumerate(node.modifiers) if isinstance(it, Keep)), None)
        alone, together = (
            node.modifiers[:first_keep],
            node.modifiers[first_keep:] if first_keep is not None else (),
        )
        one = self.fresh(node.die)
        for modifier in alone:
            one = self.modify(one, modifier, node.die)
        if not together:
            return self.repeat(self.scored(one, node.success, size), size)
        if all(len(hand) == 1 for hand in one) and not any(isinstance(it, Again) for it in together):
            return self.pool([self.scored(one, None, size)] * size, together, node.success)
        # Keeping from a number of dice that varies has no short cut: follow every hand.
        hands = self.product([one] * size)
        for modifier in together:
            hands = self.modify(hands, modifier, node.die)
        return self.scored(hands, node.success, 1)

    def repeat(self, die: icepool.Die[int], times: int) -> icepool.Die[int]:
        outcomes = times * (die.max_outcome() - die.min_outcome()) + 1
        if times > 1:
            self.budget.spend(outcomes * times * (len(die) + 6) * _bulk([die] * times) / 4)
        total: icepool.Die[int] = icepool.Die([0])
        for _ in range(times):
            total = total + die
        return total

    def pool(
        self, dice: list[icepool.Die[int]], modifiers: Iterable[Modifier], success: Test | None
    ) -> icepool.Die[int]:
        """Count dice that are only kept and bounded. A bound keeps their order, so it can come first."""
        window = range(len(dice))
        for modifier in modifiers:
            if isinstance(modifier, Keep):
                kept = modifier.window(len(window))
                window = window[kept.start : kept.stop]
            elif isinstance(modifier, Bound):
                self.budget.spend(sum(map(len, dice)) * _PER_OUTCOME)
                dice = [die.map(modifier.apply, star=False) for die in dice]
        if not window:
            return icepool.Die([0])
        kinds = {die: dice.count(die) for die in set(dice)}
        faces = {face for die in kinds for face in die}
        splits = 1
        for copies in kinds.values():
            splits *= (copies + 1) * (copies + 2) // 2
        states = len(window) * (1 if success else max(faces) - min(faces)) + 1
        self.budget.spend(len(faces) * splits * (states * _bulk(dice) / 4 + 15))
        chosen = icepool.Pool(dice)[window.start : window.stop]
        if success:
            return chosen.keep_outcomes([face for face in faces if success.passes(face)]).size()
        return chosen.sum()

    def fresh(self, die: Die) -> Hands:
        self.budget.spend(len(die.faces) * _PER_FRACTION * 4)
        return {(int(face),): Fraction(1, len(die.faces)) for face in die.faces}

    def scored(self, hands: Hands, success: Test | None, copies: int) -> icepool.Die[int]:
        self.budget.spend(len(hands) * _PER_OUTCOME)
        self.covered *= sum(hands.values(), Fraction(0)) ** copies
        scale = lcm(*(chance.denominator for chance in hands.values()))
        weights: dict[int, int] = defaultdict(int)
        for hand, chance in hands.items():
            weights[sum(map(success.passes, hand) if success else hand)] += int(chance * scale)
        return icepool.Die(weights)

    def product(self, parts: Iterable[Hands]) -> Hands:
        hands: Hands = {(): Fraction(1)}
        for part in parts:
            self.budget.spend(len(hands) * len(part) * _PER_FRACTION)
            hands = _gather(
                (tuple(sorted(hand + more)), chance * also)
                for hand, chance in hands.items()
                for more, also in part.items()
            )
        return hands

    def modify(self, hands: Hands, modifier: Modifier, die: Die) -> Hands:
        self.budget.spend(len(hands) * _PER_FRACTION)
        if isinstance(modifier, Keep):
            return _gather(
                (tuple(hand[at] for at in modifier.window(len(hand))), chance)
                for hand, chance in hands.items()
            )
        if isinstance(modifier, Bound):
            return _gather((tuple(map(modifier.apply, hand)), chance) for hand, chance in hands.items())
        further = self.further(modifier, die)

        def after(value: int) -> Hands:
            if not modifier.test.passes(value):
                return {(value,): Fraction(1)}
            if modifier.way == "!!":
                return _gather(((value + sum(more),), chance) for more, chance in further.items())
            return self.product([{(value,): Fraction(1)}, further]) if modifier.way == "!" else further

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
        for _ in range(min(_DEEPEST, ceil(log(_NEGLIGIBLE, len(again) / len(fresh))) - 2)):
            hands = {**clear, **self.product([again, hands])}
        return hands


def _gather(pairs: Iterable[tuple[Hand, Fraction]]) -> Hands:
    hands: dict[Hand, Fraction] = defaultdict(Fraction)
    for hand, chance in pairs:
        hands[hand] += chance
    return hands


def _bulk(dice: Iterable[icepool.Die[int]]) -> float:
    """Estimate how much slower arithmetic is on weights as long as these dice make."""
    return 1 + sum(log2(die.denominator()) for die in dice) / 500
