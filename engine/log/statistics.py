"""Who rolled what, and whether the dice look fair. Undone rolls do not count."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from engine.base.lines import Span, Spans
from engine.base.text import clean, count
from engine.dice.die import Face
from engine.log.charts import WIDTH, axis, columns
from engine.log.entry_view import EntryView, view_entry
from engine.log.replies import Progress, Reply
from engine.model.entries import Throw
from engine.storage.history import History

_MOST_FACES = 1000
_MOST_BARS = 32


class _Kind(NamedTuple):
    """Dice with the same faces are one kind, whatever a ruleset calls them: a "negative d6" is a d6."""

    name: str
    faces: Sequence[Face]

    @classmethod
    def of(cls, throw: Throw) -> "_Kind":
        if throw.marks:
            return cls(clean(throw.die), tuple(throw.marks))
        return cls(f"d{throw.sides}", range(1, throw.sides + 1))

    @property
    def title(self) -> str:
        """Tell a d10 marked 0 to 9 from a plain one."""
        if isinstance(self.faces, range):
            return self.name
        return clean(f"{self.name} ({self.faces[0]} to {self.faces[-1]})")


@dataclass
class _Roller:
    """`outcomes` are counted apart for each ruleset."""

    name: str = ""
    rolls: int = 0
    outcomes: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))


class _Tally:
    def __init__(self) -> None:
        self._rollers: dict[str | None, _Roller] = defaultdict(_Roller)
        self._dice: dict[_Kind, Counter[Face]] = defaultdict(Counter)

    def add(self, entry: EntryView) -> None:
        for verdict in entry.verdicts:
            roller = self._rollers[verdict.id or verdict.name]
            roller.name = clean(verdict.name or "The table")
            roller.rolls += 1
            if verdict.outcome:
                roller.outcomes[entry.rules][clean(verdict.outcome)] += 1
        for throw in entry.throws:
            if throw.sides <= _MOST_FACES:
                self._dice[_Kind.of(throw)].update(throw.faces)

    def lines(self) -> Iterator[Spans]:
        if not self._rollers and not self._dice:
            yield (Span("Nothing has been rolled.", "dim"),)
        for roller in self._ranked():
            yield Span(roller.name, "name"), Span(f"  {count(roller.rolls, 'roll')}")
            for rules, outcomes in roller.outcomes.items():
                counts = ", ".join(f"{outcome} {times}" for outcome, times in outcomes.most_common())
                yield Span(f"  {rules}: ", "dim"), Span(counts)
        for kind, seen in sorted(self._dice.items(), key=lambda item: -item[1].total()):
            yield (Span(_heading(kind, seen), "rule"),)
            yield from _face_chart(kind.faces, seen)

    def to_json(self) -> dict[str, Any]:
        characters = {
            it.name: {"rolls": it.rolls, "outcomes": dict(sum(it.outcomes.values(), Counter()))}
            for it in self._ranked()
        }
        faces = {
            kind.title: {str(face): seen[face] for face in kind.faces} for kind, seen in self._dice.items()
        }
        return {"characters": characters, "faces": faces}

    def _ranked(self) -> list[_Roller]:
        return sorted(self._rollers.values(), key=lambda roller: -roller.rolls)


def statistics(history: History, reader: str, session: int | None, progress: Progress) -> Reply:
    """Count what one reader has seen, of one session or with None, of them all."""
    tally = _Tally()
    pages = history.pages([] if session is None else [f"session = {session}"], skip=history.index.struck)
    for done, page in enumerate(pages):
        progress(done / len(pages))
        for entry in page:
            wanted = (entry.throws or entry.verdicts) and session in (None, entry.session)
            if wanted and (view := view_entry(entry, reader, history.index)):
                tally.add(view)
    title = "The whole campaign" if session is None else f"Session {session}"
    return Reply(title="Statistics", lines=[(Span(title, "rule"),), *tally.lines()], details=tally.to_json())


def _heading(kind: _Kind, seen: Counter[Face]) -> str:
    heading = f"{kind.name}: {count(seen.total(), 'die', 'dice')}"
    if numbers := [face for face in kind.faces if isinstance(face, int)]:
        mean = sum(face * seen[face] for face in numbers) / max(1, seen.total())
        heading += f", mean {mean:.2f} (fair {sum(numbers) / len(numbers):.2f})"
    return heading


def _face_chart(faces: Sequence[Face], seen: Counter[Face]) -> Iterator[Spans]:
    """Draw how often each face fell, with a dotted line at the height that fair dice would reach."""
    bars = max(number for number in range(1, _MOST_BARS + 1) if len(faces) % number == 0)
    size = len(faces) // bars  # Bars share the faces equally, so that fair dice make them level.
    groups = [faces[at : at + size] for at in range(0, len(faces), size)]
    heights = [float(sum(seen[face] for face in group)) for group in groups]
    fair, cell = seen.total() / bars, min(7, WIDTH // bars)
    peak = max(1.0, round(fair * 1.5), *heights)  # The line stays below the top, where it can be labelled.
    rows = columns(heights, cell, ["kept"] * bars, peak, f"{peak:,.0f}")
    level = min(len(rows) - 1, int((1 - fair / peak) * len(rows)))
    edge, *cells = rows[level]
    dotted = [it if it.text.strip() else Span("┈" * len(it.text), "mixed") for it in cells]
    rows[level] = (Span(f"{'fair':>6}┼", "mixed") if level else edge, *dotted)
    yield from rows
    yield axis([clean(str(group[0])) for group in groups], cell)
    each = "each" if size == 1 else "each bar"
    yield (Span(f"{'':7}Fair dice would give about {fair:,.1f} of {each}.", "dim"),)
