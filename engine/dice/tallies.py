"""What an expression comes to together with the faces that it kept, for games that look at single dice."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from engine.base import limits
from engine.dice.budget import Budget
from engine.dice.hands import Hand, HandCounter, Hands
from engine.dice.roller import Rolled, calculate, constant, score, settled
from engine.dice.syntax import Again, Chain, DiceTerm, Group, Node, Test, Wrapped

_PER_PAIR = 3  # In the budget's microseconds.


class Tally(NamedTuple):
    """A total, with its `natural`, which is what the first dice came to alone, and the kept `faces` in order."""

    total: int
    natural: int | None
    faces: Hand


class Interest(NamedTuple):
    """What matters about a tally. The less that does, the fewer cases its odds have.

    Two faces are told apart only if one of the `cuts` lies above the lower and not above the higher, or
    if `cuts` is None.
    """

    total: bool = True
    natural: bool = True
    lowest: bool = True
    highest: bool = True
    cuts: tuple[int, ...] | None = None

    @property
    def in_faces(self) -> bool:
        """Whether anything about single dice matters."""
        return self.lowest or self.highest or self.cuts != ()

    def simplest(self, faces: Hand) -> Hand:
        """Return one hand that stands for all those which cannot be told from this."""
        if self.cuts is None or not faces:
            return faces
        floor = faces[0] if self.lowest else -limits.TOTAL
        stand_ins = [max([floor, *(cut for cut in self.cuts if cut <= face)]) for face in faces]
        if self.highest:
            stand_ins[-1] = faces[-1]
        return tuple(stand_ins)


def tally_of(rolled: Rolled) -> Tally:
    """Return the tally of a roll that has been made."""
    terms = list(_dice_in(rolled))
    faces = sorted(landed.value for term in terms for landed in term.dice if landed.kept)
    natural = terms[0].value if terms else None
    return Tally(rolled.value, natural, tuple(faces))


def _dice_in(rolled: Rolled) -> Iterator[Rolled]:
    """Yield the dice and mixed pools of a roll, in order."""
    if isinstance(rolled.node, DiceTerm | Group):
        yield rolled
    else:
        for part in rolled.parts:
            yield from _dice_in(part)


def tally_chances(
    root: Node, values: Mapping[str, int], interest: Interest, budget: Budget
) -> tuple[Mapping[Tally, int], Fraction]:
    """Return the weight of each tally, and the share of all chance that those weights cover."""
    counter = _TallyCounter(values, interest, budget)
    return counter.count(root), counter.covered


class _TallyCounter(HandCounter):
    """Counts tallies, telling apart only what is of `interest`."""

    def __init__(self, values: Mapping[str, int], interest: Interest, budget: Budget) -> None:
        super().__init__(values, budget)
        self.interest = interest
        self._simplest: dict[Hand, Hand] = {}

    def count(self, node: Node) -> Mapping[Tally, int]:
        """Return the weight of each tally that a node can come to."""
        match node:
            case DiceTerm() | Group():
                return self.of_interest(self.term(node))
            case Chain():
                tallies = self.count(node.terms[0])
                for operator, term in zip(node.operators, node.terms[1:], strict=True):
                    if not self.interest.total:
                        operator = "+"  # The totals are blanked, and so must not be divided by.
                    tallies = self.combine(operator, tallies, self.count(term))
                return tallies
            case Wrapped(before="-"):
                return self.combine("-", {Tally(0, None, ()): 1}, self.count(node.inner))
            case Wrapped():
                return self.count(node.inner)
        return {Tally(constant(node, self.values), None, ()): 1}

    def of_interest(self, tallies: Mapping[Tally, int]) -> Mapping[Tally, int]:
        """Give one term's tallies their `natural`, and blank with 0 whatever does not matter."""
        weights: Counter[Tally] = Counter()
        for (value, _, faces), weight in tallies.items():
            total = value if self.interest.total else 0
            natural = value if self.interest.natural else 0
            weights[Tally(total, natural, faces)] += weight
        return weights

    def term(self, node: DiceTerm | Group) -> Mapping[Tally, int]:
        """Count one term of dice, or one mixed pool."""
        if not self.interest.in_faces:
            return {Tally(value, None, ()): weight for value, weight in self.totals(node).items()}
        if isinstance(node, Group):
            return self.group(settled(node, self.values))
        node = settled(node, self.values)
        size = self.size_of(node)
        one, shared_modifiers = self.one_die(node.die, node.modifiers)
        if shared_modifiers:
            return self.scored(self.follow(one, size, shared_modifiers, node.die), node.success)
        return self.added_up([self.scored(one, node.success, copies=size)] * size)

    def added_up(self, dice: Sequence[Mapping[Tally, int]]) -> Mapping[Tally, int]:
        """Count the sum of dice that have no bearing on one another."""
        tallies: Mapping[Tally, int] = {Tally(0, None, ()): 1}
        for each in dice:
            tallies = self.combine("+", tallies, each)
        return tallies

    def group(self, node: Group) -> Mapping[Tally, int]:
        """Count a mixed pool, whose faces are the totals of its members."""
        members: list[Hands] = []
        for member in node.members:
            weights = self.totals(member)
            whole = sum(weights.values())
            members.append({(value,): Fraction(weight, whole) for value, weight in weights.items()})
        if not node.modifiers:
            return self.added_up([self.scored(member, node.success) for member in members])
        hands = self.product(members)
        for modifier in node.modifiers:
            assert not isinstance(modifier, Again)
            hands = self.select(hands, modifier)
        return self.scored(hands, node.success)

    def totals(self, node: Node) -> Mapping[int, int]:
        """Count only a node's totals, which is far quicker."""
        from engine.dice.chances import chances

        weights, covered = chances(node, self.values, self.budget)
        self.covered *= covered
        return weights

    def scored(self, hands: Hands, success: Test | None, copies: int = 1) -> Mapping[Tally, int]:
        """Return the tallies of some hands. `copies` is how many times the roll has them."""
        self.budget.spend(len(hands) * _PER_PAIR * 4)
        is_summed = self.interest.total or self.interest.natural
        weights: Counter[Tally] = Counter()
        for hand, weight in self.weights(hands, copies).items():
            value = score(hand, success) if is_summed else 0
            weights[Tally(value, None, self.simplest(hand))] += weight
        return weights

    def combine(
        self, operator: str, left: Mapping[Tally, int], right: Mapping[Tally, int]
    ) -> Mapping[Tally, int]:
        """Count every pair of tallies, with an operator between their totals."""
        dice = sum(max(len(tally.faces) for tally in side) for side in (left, right))
        self.budget.spend(len(left) * len(right) * (_PER_PAIR + dice / 8))
        weights: Counter[Tally] = Counter()
        for first, ways in left.items():
            for second, more in right.items():
                total = calculate(operator, first.total, second.total)
                natural = second.natural if first.natural is None else first.natural
                weights[Tally(total, natural, self.simplest(first.faces + second.faces))] += ways * more
        return weights

    def simplest(self, faces: Hand) -> Hand:
        """Return the hand that stands for these faces, working each out only once."""
        simplest = self._simplest.get(faces)
        if simplest is None:
            self.budget.spend(len(faces) * (1 + len(self.interest.cuts or ()) / 10) / 2)
            simplest = self._simplest[faces] = self.interest.simplest(tuple(sorted(faces)))
        return simplest
