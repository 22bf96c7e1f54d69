"""Counts how the runs of a forecast went, and says how sure each share is."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from math import sqrt
from typing import NamedTuple

from engine.model.campaign import Character

WINS, LOSES, UNDECIDED = "wins", "losses", "undecided"

# Of a normal distribution, 95% lies within this many standard deviations.
_Z = 1.96


class Share(NamedTuple):
    """How often something happened, in so many runs."""

    times: int
    runs: int

    @property
    def value(self) -> float:
        return self.times / self.runs

    @property
    def margin(self) -> float:
        """The distance to the further end of Wilson's 95% interval, which has a width even at 0 and 1."""
        share, weight = self.value, _Z**2 / self.runs
        middle = (share + weight / 2) / (1 + weight)
        reach = _Z * sqrt(share * (1 - share) / self.runs + weight / (4 * self.runs)) / (1 + weight)
        return abs(middle - share) + reach


class Fate(NamedTuple):
    """How one run went for a character. `who` is as they began it."""

    who: Character
    dropped: bool
    dead: bool
    hp: int | None
    damage: int


class RunResult(NamedTuple):
    """How one run went. The `outcome` is a fight's for the party, or that of a command's roll."""

    outcome: str | None
    fates: Sequence[Fate]
    rounds: int = 0
    named: Sequence[str] = ()


@dataclass
class Fates:
    """How all their runs went for a character. An encounter's dice may leave them out of some."""

    who: Character
    runs: int = 0
    times_dropped: int = 0
    times_dead: int = 0
    hp: Counter[int] = field(default_factory=Counter)
    damage: Counter[int] = field(default_factory=Counter)

    @property
    def drops(self) -> Share:
        return Share(self.times_dropped, self.runs)

    @property
    def dies(self) -> Share:
        return Share(self.times_dead, self.runs)

    @property
    def is_hurt(self) -> Share:
        return Share(self.runs - self.damage[0], self.runs)

    def add(self, fate: Fate) -> None:
        self.runs += 1
        self.times_dropped += fate.dropped
        self.times_dead += fate.dead
        self.damage[fate.damage] += 1
        if fate.hp is not None:
            self.hp[fate.hp] += 1


class RunTally:
    """The runs so far. `fates` is by name."""

    def __init__(self) -> None:
        self.runs = 0
        self.outcomes: Counter[str] = Counter()
        self.rounds: Counter[int] = Counter()
        self.fates: dict[str, Fates] = {}
        self.named: set[str] = set()

    def add(self, run: RunResult) -> None:
        self.runs += 1
        self.rounds[run.rounds] += 1
        self.named.update(run.named)
        if run.outcome:
            self.outcomes[run.outcome] += 1
        for fate in run.fates:
            if fate.who.name not in self.fates:
                self.fates[fate.who.name] = Fates(fate.who)
            self.fates[fate.who.name].add(fate)

    def share(self, outcome: str) -> Share:
        """Return how often the runs had this outcome."""
        return Share(self.outcomes[outcome], self.runs)

    @property
    def margin(self) -> float:
        """The widest margin of any share."""
        shares = [Share(0, self.runs), *map(self.share, self.outcomes)]
        for fates in self.fates.values():
            shares += fates.drops, fates.dies, fates.is_hurt
        return max(share.margin for share in shares)


def mean(counts: Counter[int]) -> float:
    """Return the mean of some values, given how often each came."""
    return sum(value * times for value, times in counts.items()) / counts.total()
