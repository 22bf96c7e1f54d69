"""Counts of rolls, outcomes and faces, which can be added together and kept as plain data."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from engine.base.text import clean
from engine.dice.die import Face
from engine.log.entry_view import EntryView
from engine.model.entries import Throw

# The id of the rolls and dice that are no character's.
NOBODY = ""


class DieKind(NamedTuple):
    """A kind of die. Dice with the same faces are one, whatever a ruleset calls them: a "negative d6" is a d6."""

    name: str
    sides: int
    marks: tuple[Face, ...] = ()

    @classmethod
    def of(cls, throw: Throw) -> "DieKind":
        if throw.marks:
            return cls(clean(throw.die), len(throw.marks), tuple(throw.marks))
        return cls(f"d{throw.sides}", throw.sides)

    @property
    def faces(self) -> Sequence[Face]:
        return self.marks or range(1, self.sides + 1)

    @property
    def title(self) -> str:
        """Return its name, with its faces if they are unusual, as for a d10 marked 0 to 9."""
        if not self.marks:
            return self.name
        return clean(f"{self.name} ({self.marks[0]} to {self.marks[-1]})")


@dataclass
class RollerCounts:
    """One character's rolls and the faces of their `dice`. Their `outcomes` are counted apart for each ruleset.

    One who has only thrown dice in others' rolls has no `name`.
    """

    name: str = ""
    rolls: Counter[str] = field(default_factory=Counter)  # By ruleset.
    outcomes: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    dice: dict[DieKind, Counter[Face]] = field(default_factory=lambda: defaultdict(Counter))

    def add(self, other: "RollerCounts") -> None:
        self.name = other.name or self.name
        self.rolls.update(other.rolls)
        for rules, counts in other.outcomes.items():
            self.outcomes[rules].update(counts)
        for kind, seen in other.dice.items():
            self.dice[kind].update(seen)


class RollTally(NamedTuple):
    """The `counts` of rolls and faces in some entries, and the latest of the `names` of whoever rolled, by id.

    What is counted is spelled as a JSON list. A flat table of texts is several times quicker than nested ones
    to read back from the index and to add up, and a long campaign has hundreds of tallies.
    """

    names: dict[str, str]
    counts: Counter[str]

    @classmethod
    def of(cls, entries: Iterable[EntryView]) -> "RollTally":
        names = {}
        counts: Counter[tuple[object, ...]] = Counter()
        for entry in entries:
            for verdict in entry.verdicts:
                id = verdict.id or verdict.name or NOBODY
                names[id] = clean(verdict.name or "The table")
                counts["roll", id, entry.rules, clean(verdict.outcome or "")] += 1
            for throw in entry.throws:
                if throw.sides > 0:
                    kind = DieKind.of(throw)
                    counts.update(("face", throw.owner or NOBODY, kind, face) for face in throw.faces)
        return cls(names, Counter({json.dumps(counted): times for counted, times in counts.items()}))

    def add(self, other: "RollTally") -> None:
        self.names.update(other.names)
        self.counts.update(other.counts)

    def rollers(self) -> dict[str, RollerCounts]:
        """Return each character's rolls and dice, by id. Any other id gives empty counts."""
        rollers: dict[str, RollerCounts] = defaultdict(RollerCounts)
        for counted, times in self.counts.items():
            match json.loads(counted):
                case "roll", id, rules, outcome:
                    rollers[id].name = self.names[id]
                    rollers[id].rolls[rules] += times
                    if outcome:
                        rollers[id].outcomes[rules][outcome] += times
                case "face", id, (die, sides, marks), face:
                    rollers[id].dice[DieKind(die, sides, tuple(marks))][face] += times
        return rollers
