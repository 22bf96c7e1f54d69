"""The exact chances of a dice expression. Imported on first use, because icepool is slow to load."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from functools import partial
from math import inf, log2, prod
from typing import cast

import icepool
from icepool.evaluator import SizeEvaluator, SumEvaluator

from engine.dice.budget import Budget
from engine.dice.hands import HandCounter, Hands
from engine.dice.roller import calculate, constant, score, settled
from engine.dice.syntax import Again, Bound, Chain, DiceTerm, Group, Keep, Modifier, Node, Test, Wrapped

_MOST_FACES = 200  # icepool recurses for each face of a pool.
_PER_OUTCOME = 12  # In the budget's microseconds.


def chances(root: Node, values: Mapping[str, int], budget: Budget) -> tuple[dict[int, int], Fraction]:
    """Return the weight of each total, and the share of all chance that those weights cover."""
    counter = _TotalCounter(values, budget)
    die = counter.count(root)
    budget.spend(len(die) * _PER_OUTCOME * _slowdown([die]))
    return dict(die.items()), counter.covered


class _TotalCounter(HandCounter):
    """Counts totals with icepool."""

    def count(self, node: Node) -> icepool.Die[int]:
        """Return the weight of each total that a node can come to."""
        self.budget.spend(100)
        match node:
            case DiceTerm():
                return self.dice(settled(node, self.values))
            case Chain():
                total = self.count(node.terms[0])
                for operator, term in zip(node.operators, node.terms[1:], strict=True):
                    total = self.combine(operator, total, self.count(term))
                return total
            case Wrapped(before="-"):
                return -self.count(node.inner)
            case Wrapped():
                return self.count(node.inner)
            case Group():
                node = settled(node, self.values)
                members = [self.count(member) for member in node.members]
                return self.pool(members, node.modifiers, node.success)
        return icepool.Die([constant(node, self.values)])

    def combine(self, operator: str, left: icepool.Die[int], right: icepool.Die[int]) -> icepool.Die[int]:
        self.budget.spend(len(left) * len(right) * _slowdown([left, right]) + (len(left) + len(right)) * 4)
        if operator in "*/":
            self.budget.spend(len(left) * len(right) * 3)
        return left.binary_operator(right, partial(calculate, operator))

    def dice(self, node: DiceTerm) -> icepool.Die[int]:
        """Count one term of dice, in the quickest way that its modifiers allow."""
        size = self.size_of(node)
        one, shared_modifiers = self.one_die(node.die, _simplified(node))
        if not shared_modifiers:
            return self.repeat(self.scored(one, node.success, size), size)
        stays_one_die = all(len(hand) == 1 for hand in one)
        if stays_one_die and not any(isinstance(step, Again) for step in shared_modifiers):
            return self.pool([self.scored(one, None, size)] * size, shared_modifiers, node.success)
        return self.scored(self.follow(one, size, shared_modifiers, node.die), node.success, 1)

    def repeat(self, die: icepool.Die[int], times: int) -> icepool.Die[int]:
        """Count the sum of several like dice."""
        outcomes = times * (die.max_outcome() - die.min_outcome()) + 1
        if times > 1:
            self.budget.spend(outcomes * (times - 1) * (len(die) + 8) * _slowdown([die] * times) / 9)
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
        return self.kept(dice, window, success)

    def kept(self, dice: list[icepool.Die[int]], window: range, success: Test | None) -> icepool.Die[int]:
        """Count the dice that fall in a window of positions, once all are sorted from low to high."""
        self.budget.spend(len(dice) * _PER_OUTCOME)
        kinds = Counter(dice)
        faces = {face for die in kinds for face in die}
        # The dice are dealt out from the nearer end, as far as the last one kept.
        depth = min(window.stop, len(dice) - window.start)
        if depth == 1:
            self.budget.spend(len(faces) * (len(dice) * _slowdown(dice) * 2 + _PER_OUTCOME))
            best = icepool.highest(dice) if window.start else icepool.lowest(dice)
            if success:
                return best.map(lambda face: int(success.passes(face)), star=False)
            return best
        if len(faces) > _MOST_FACES:
            self.budget.spend(inf)
        dealt = (min(copies, depth) for copies in kinds.values())
        splits = prod((copies + 1) * (copies + 2) // 2 for copies in dealt)
        spread = 1 if success else max(faces) - min(faces)
        states = len(window) * spread + 1
        dealing = min(splits, 10**9) * (states * 0.3 + 15) + 4 * depth * len(dice) * _slowdown(dice)
        self.budget.spend(len(faces) * dealing + len(dice) ** 2 / 4)
        chosen = icepool.Pool(dice)[window.start : window.stop]
        # The shared evaluators behind a pool's own sum() and size() keep all their working for ever.
        if success:
            passed = chosen.keep_outcomes([face for face in faces if success.passes(face)])
            return cast("icepool.Die[int]", SizeEvaluator().evaluate(passed))
        return cast("icepool.Die[int]", SumEvaluator().evaluate(chosen))

    def scored(self, hands: Hands, success: Test | None, copies: int) -> icepool.Die[int]:
        """Return a die of what the hands score. `copies` is how many such dice the roll has."""
        self.budget.spend(len(hands) * _PER_OUTCOME)
        weights: dict[int, int] = defaultdict(int)
        for hand, weight in self.weights(hands, copies).items():
            weights[score(hand, success)] += weight
        return icepool.Die(weights)


def _simplified(node: DiceTerm) -> Sequence[Modifier]:
    """Return the modifiers, with a last explosion as compounding, which sums the same and is quicker."""
    if node.success or not node.modifiers:
        return node.modifiers
    *earlier, last = node.modifiers
    if isinstance(last, Again) and last.way == "!":
        return *earlier, last._replace(way="!!")
    return node.modifiers


def _slowdown(dice: Iterable[icepool.Die[int]]) -> float:
    """Estimate how much slower arithmetic is on weights as long as these dice make."""
    return 1 + sum(log2(die.denominator()) for die in dice) / 500
