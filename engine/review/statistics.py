"""Who rolled what, and whether the dice look fair. Undone rolls do not count."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from engine.dice.die import Face
from engine.lines import Span, Spans
from engine.replies import Progress, Reply
from engine.review.charts import WIDTH, axis, columns
from engine.storage.history import History
from engine.text import clean, count
from engine.views.entries import view_entry

_MOST_FACES = 1000


@dataclass
class _Roller:
    name: str = ""
    rolls: int = 0
    outcomes: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))


def statistics(history: History, reader: str, session: int | None, progress: Progress) -> Reply:
    rollers: dict[str | None, _Roller] = defaultdict(_Roller)
    dice: dict[tuple[str, Sequence[Face]], Counter[Face]] = defaultdict(Counter)
    pages = history.pages([] if session is None else [f"session = {session}"], skip=history.index.struck)
    for done, page in enumerate(pages):
        progress(done / len(pages))
        for entry in page:
            if not (entry.throws or entry.verdicts) or session not in (None, entry.session):
                continue
            if not (view := view_entry(entry, reader, history.index)):
                continue
            for verdict in view.verdicts:
                roller = rollers[verdict.id or verdict.name]
                roller.name, roller.rolls = clean(verdict.name or "The table"), roller.rolls + 1
                if verdict.outcome:
                    roller.outcomes[view.rules][clean(verdict.outcome)] += 1
            for throw in view.throws:
                if throw.sides <= _MOST_FACES:
                    # "negative d6" and "positive d6" are one kind of die.
                    kind = (
                        (clean(throw.die), tuple(throw.marks))
                        if throw.marks
                        else (f"d{throw.sides}", range(1, throw.sides + 1))
                    )
                    dice[kind].update(throw.faces)

    title = "The whole campaign" if session is None else f"Session {session}"
    lines: list[Spans] = [(Span(title, "rule"),)]
    ranked = sorted(rollers.values(), key=lambda roller: -roller.rolls)
    lines += [line for roller in ranked for line in _roller_lines(roller)] or [
        (Span("Nothing has been rolled.", "dim"),)
    ]
    for (name, faces), seen in sorted(dice.items(), key=lambda item: -item[1].total()):
        lines += _face_chart(name, faces, seen)
    details = {
        "characters": {
            it.name: {"rolls": it.rolls, "outcomes": dict(sum(it.outcomes.values(), Counter()))}
            for it in ranked
        },
        "faces": {
            name if isinstance(faces, range) else f"{name} ({faces[0]} to {faces[-1]})": {
                str(face): seen[face] for face in faces
            }
            for (name, faces), seen in dice.items()
        },
    }
    return Reply(title="Statistics", lines=lines, details=details)


def _roller_lines(roller: _Roller) -> Iterator[Spans]:
    yield Span(roller.name, "name"), Span(f"  {count(roller.rolls, 'roll')}")
    for rules, outcomes in roller.outcomes.items():
        yield (
            Span(f"  {rules}: ", "dim"),
            Span(", ".join(f"{name} {times}" for name, times in outcomes.most_common())),
        )


def _face_chart(name: str, faces: Sequence[Face], seen: Counter[Face]) -> Iterator[Spans]:
    """Draw how often each face fell, with a mark on the axis at the height that fair dice would reach."""
    size = next(
        size for size in range(1, len(faces) + 1) if len(faces) / size <= 32 and len(faces) % size == 0
    )
    groups = [faces[at : at + size] for at in range(0, len(faces), size)]
    heights = [float(sum(seen[face] for face in group)) for group in groups]
    fair, peak = seen.total() / len(groups), max(1.0, *heights)
    numbers = [face for face in faces if isinstance(face, int)]
    mean = sum(face * seen[face] for face in numbers) / max(1, seen.total())
    means = f", mean {mean:.2f} (fair {sum(numbers) / len(numbers):.2f})" if numbers else ""
    yield (Span(f"{name}: {count(seen.total(), 'die', 'dice')}{means}", "rule"),)
    cell = min(7, WIDTH // len(groups))
    rows = columns(heights, cell, ["kept"] * len(groups), peak, f"{peak:,.0f}")
    level = min(len(rows) - 1, int((1 - fair / peak) * len(rows)))
    for at, (edge, *bars) in enumerate(rows):
        if at == level:
            edge = Span(f"{'fair':>6}┼", "mixed") if at else edge
            bars = [Span("┈" * len(it.text), "mixed") if not it.text.strip() else it for it in bars]
        yield edge, *bars
    yield axis([clean(str(group[0])) for group in groups], cell)
    yield (Span(f"{'':7}Fair dice would give about {fair:,.1f} of each{' bar' * (size > 1)}.", "dim"),)
