"""Who rolled what, with what luck, and whether the dice look fair. Undone rolls do not count."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from engine.base.lines import Span, Spans
from engine.base.text import clean, count
from engine.dice.die import Face
from engine.log.charts import WIDTH, axis, columns
from engine.log.luck import luck_of
from engine.log.replies import Progress, Reply
from engine.log.summaries import TALLIES, is_summarised
from engine.log.tally import NOBODY, DieKind, RollerCounts, RollTally
from engine.model.campaign import Campaign, Character
from engine.model.seats import Seat
from engine.storage.history.history import History, LogPage

_MOST_BARS = 32
_MOST_FACES = 1000


def statistics(
    history: History,
    campaign: Campaign,
    seat: Seat,
    session: int | None,
    who: Character | None,
    progress: Progress,
) -> Reply:
    """Count what a seat has seen of one session, or with None of them all, and of one character or of everyone."""
    rollers = _tally(history, seat.reader, session, progress).rollers()
    title = "The whole campaign" if session is None else f"Session {session}"
    if who:
        rollers = {who.id: rollers[who.id]}
        title += f": {who.name}"
    everyone = RollerCounts()
    for roller in rollers.values():
        everyone.add(roller)
    ranked = _ranked_by_name(rollers, campaign, seat)
    dice = {kind: seen for kind, seen in everyone.dice.items() if kind.sides <= _MOST_FACES}
    details = _details(ranked, dice)
    if who:
        details["of"] = who.name
    return Reply(title="Statistics", lines=[(Span(title, "rule"),), *_lines(ranked, dice)], details=details)


def _ranked_by_name(
    rollers: Mapping[str, RollerCounts], campaign: Campaign, seat: Seat
) -> dict[str, RollerCounts]:
    """Return the rolls of each name, the most first. Foes come and go under the same name, and count as one."""
    by_name: dict[str, RollerCounts] = defaultdict(RollerCounts)
    for id, roller in rollers.items():
        name = roller.name
        character = campaign.characters.get(id)
        if character and seat.sees(character):
            name = clean(character.name)
        if id == NOBODY:  # The table has rolls, and no luck.
            roller = replace(roller, dice={})
        if name and (roller.rolls or roller.dice):
            by_name[name].add(roller)
    return dict(sorted(by_name.items(), key=lambda item: -item[1].rolls.total()))


def _tally(history: History, reader: str, session: int | None, progress: Progress) -> RollTally:
    tally = RollTally({}, Counter())
    pages = list(history.pages())
    for done, page in enumerate(pages):
        progress(done / len(pages))
        if session is None or is_summarised(page) or _has_session(page, session):
            for number, kept in TALLIES.of(page, reader):
                if session in (None, number):
                    tally.add(RollTally(*kept))
    return tally


def _has_session(page: LogPage, session: int) -> bool:
    return any(page.holding(lambda data: b"\nsession = %d\n" % session in data))


def _lines(rollers: Mapping[str, RollerCounts], dice: Mapping[DieKind, Counter[Face]]) -> Iterator[Spans]:
    if not rollers and not dice:
        yield (Span("Nothing has been rolled.", "dim"),)
    lucks = {name: luck_of(roller.dice) for name, roller in rollers.items()}
    for name, roller in rollers.items():
        yield Span(name, "name"), Span(f"  {count(roller.rolls.total(), 'roll')}")
        if roller.outcomes:
            for rules in roller.rolls:
                yield Span(f"  {rules}: ", "dim"), Span(_outcomes_in_words(roller, rules))
        luck = lucks[name]
        if luck:
            yield Span("  luck ", "dim"), Span(str(luck.percent), "kept"), Span(f" {luck.in_words}")
    if any(lucks.values()):
        yield (Span("Luck is how high the dice ran, from 0 to 100. Fair dice give 50.", "dim"),)
    for kind, seen in sorted(dice.items(), key=lambda item: -item[1].total()):
        yield (Span(_heading(kind, seen), "rule"),)
        yield from _face_chart(kind.faces, seen)


def _outcomes_in_words(roller: RollerCounts, rules: str) -> str:
    """List someone's outcomes under a ruleset, and the rolls that had none, so that the counts add up."""
    outcomes = roller.outcomes.get(rules, Counter())
    counts = [f"{outcome} {times}" for outcome, times in outcomes.most_common()]
    if roller.rolls[rules] > outcomes.total():
        counts.append(f"no outcome {roller.rolls[rules] - outcomes.total()}")
    return ", ".join(counts)


def _details(rollers: Mapping[str, RollerCounts], dice: Mapping[DieKind, Counter[Face]]) -> dict[str, Any]:
    characters, lucks = {}, {}
    for name, roller in rollers.items():
        if roller.rolls:
            outcomes = dict(sum(roller.outcomes.values(), Counter()))
            characters[name] = {"rolls": roller.rolls.total(), "outcomes": outcomes}
        luck = luck_of(roller.dice)
        if luck:
            lucks[name] = luck.percent
    faces = {kind.title: {str(face): seen[face] for face in kind.faces} for kind, seen in dice.items()}
    return {"characters": characters, "faces": faces, "luck": lucks}


def _heading(kind: DieKind, seen: Counter[Face]) -> str:
    heading = f"{kind.name}: {count(seen.total(), 'die', 'dice')}"
    numbers = [face for face in kind.faces if isinstance(face, int)]
    if numbers:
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
    fair_row = min(len(rows) - 1, int((1 - fair / peak) * len(rows)))
    edge, *cells = rows[fair_row]
    if fair_row > 0:  # The top row has a label already.
        edge = Span(f"{'fair':>6}┼", "mixed")
    rows[fair_row] = (edge, *map(_dotted_if_blank, cells))
    yield from rows
    yield axis([clean(str(group[0])) for group in groups], cell)
    each = "each" if size == 1 else "each bar"
    yield (Span(f"{'':7}Fair dice would give about {fair:,.1f} of {each}.", "dim"),)


def _dotted_if_blank(cell: Span) -> Span:
    if cell.text.strip():
        return cell
    return Span("┈" * len(cell.text), "mixed")
