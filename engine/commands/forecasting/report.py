"""Writes a forecast's tally as lines for an 80-column screen, and as JSON."""

from collections import Counter
from collections.abc import Mapping, Sequence
from math import ceil
from typing import Any

from engine.base import limits
from engine.base.lines import Span, Spans, Style
from engine.base.text import count, listing
from engine.commands.forecasting.policy import Move
from engine.commands.forecasting.tally import LOSES, UNDECIDED, WINS, Fates, RunTally, Share, mean
from engine.log.charts import bar, percent, sparkline
from engine.log.replies import Reply

TITLE = "Forecast"
POLICY = (
    "Each uses the best saved action that they can pay for, or else any plain attack, on one standing "
    "opponent at random. Calls are answered and return blows dealt. Nobody heals, moves or flees."
)
_COMMAND_POLICY = "Any calls that it makes are answered, and return blows dealt."
_NAME_WIDTH = 16
_SHARE_WIDTH = 9
_BARS = 10


def fight_report(tally: RunTally, moves: Mapping[str, Sequence[Move]], hit_points_decide: bool) -> Reply:
    """Report on whole fights. `moves` has each combatant's, the best first."""
    everyone = sorted(tally.fates.values(), key=lambda fates: fates.who.is_foe)
    # The text leaves out those who can have no more part in it.
    listed = [fates for fates in everyone if not fates.who.dead and not (fates.who.npc and fates.who.down)]
    names = [fates.who.name for fates in listed]
    unarmed = [name for name in names if name in moves and not moves[name]]

    lines = [_outcome_line("The party wins", tally.share(WINS), "good")]
    lines.append(_outcome_line("loses", tally.share(LOSES), "bad"))
    if tally.outcomes[UNDECIDED]:
        lines.append(_outcome_line(f"{limits.ROUNDS_IN_A_RUN} rounds pass", tally.share(UNDECIDED), "mixed"))
    lines.append((Span(f"{'rounds':>{_NAME_WIDTH}}"), *_spread(tally.rounds, 1, max(tally.rounds))))
    if unarmed:
        lines.append(
            (Span(f"Nothing to fight with: {listing(unarmed, 'and')}. Save them an action.", "mixed"),)
        )
    tireless = [fates.who.name for fates in listed if not fates.hp]
    if tireless and hit_points_decide:
        lines.append((Span(f"No hit points to lose: {listing(tireless, 'and')}.", "mixed"),))
    lines += [(), _heading(f"{'hit points left':<23}uses")]
    for fates in listed:
        best = next(iter(moves.get(fates.who.name, ())), "nothing")
        lines.append(_row(fates, *_hit_points(fates), Span(_cut(str(best), 13), "dim")))
    lines += [(), (Span(f"{count(tally.runs, 'fight')}. ", "name"), Span(POLICY, "dim"))]

    outcomes = {outcome: tally.share(outcome) for outcome in (WINS, LOSES, UNDECIDED)}
    details = _details(tally, everyone, POLICY)
    details |= {outcome: share.value for outcome, share in outcomes.items()}
    details["margins"] |= {outcome: share.margin for outcome, share in outcomes.items()}
    details["rounds"] = _spread_json(tally.rounds)
    details["uses"] = {name: [str(move) for move in ranked] for name, ranked in moves.items()}
    details["unarmed"] = unarmed
    return Reply(title=TITLE, lines=lines, details=details)


def command_report(tally: RunTally, line: str) -> Reply:
    """Report on one command: its outcomes, and what it does to those whom it names or hurts."""
    touched = [fates for fates in tally.fates.values() if fates.is_hurt.times or fates.drops.times]
    named = [fates for name, fates in tally.fates.items() if name in tally.named and fates not in touched]
    healed = [fates for fates in named if any(hp != fates.who.hp for hp in fates.hp)]
    outcomes = {outcome: tally.share(outcome) for outcome, _ in tally.outcomes.most_common()}

    lines: list[Spans] = [(Span(line, "name"),)]
    lines += [_outcome_line(outcome, share, "kept") for outcome, share in outcomes.items()]
    if touched:
        lines += [(), _heading(f"{'damage taken':<23}is hurt")]
    elif not healed:
        lines += [(), (Span("Nobody is hurt or healed."),)]
    for fates in touched:
        lines.append(_row(fates, *_spread(fates.damage, 0, max(fates.damage)), *_share(fates.is_hurt)))
    if healed:
        lines += [(), _heading("hit points left")]
        lines += [_row(fates, *_hit_points(fates)) for fates in healed]
    lines += [(), (Span(f"{count(tally.runs, 'run')}. ", "name"), Span(_COMMAND_POLICY, "dim"))]

    details = _details(tally, [*touched, *named], _COMMAND_POLICY)
    details["outcomes"] = {outcome: share.value for outcome, share in outcomes.items()}
    details["margins"]["outcomes"] = {outcome: share.margin for outcome, share in outcomes.items()}
    return Reply(title=TITLE, lines=lines, details=details)


def _details(tally: RunTally, characters: Sequence[Fates], policy: str) -> dict[str, Any]:
    """Return the JSON that both kinds of forecast have."""
    by_name = {fates.who.name: fates for fates in characters}
    return {
        "runs": tally.runs,
        "policy": policy,
        "drops": {name: fates.drops.value for name, fates in by_name.items()},
        "dies": {name: fates.dies.value for name, fates in by_name.items()},
        "damage": {name: _spread_json(fates.damage) for name, fates in by_name.items()},
        "hp_left": {name: _spread_json(fates.hp) for name, fates in by_name.items() if fates.hp},
        "margins": {
            "drops": {name: fates.drops.margin for name, fates in by_name.items()},
            "dies": {name: fates.dies.margin for name, fates in by_name.items()},
        },
    }


def _spread_json(counts: Counter[int]) -> dict[str, Any]:
    runs = counts.total()
    return {"mean": mean(counts), "shares": {str(value): counts[value] / runs for value in sorted(counts)}}


def _outcome_line(label: str, share: Share, style: Style) -> Spans:
    name = Span(f"{_cut(label, _NAME_WIDTH):>{_NAME_WIDTH}} ")
    return name, *_share(share, "total"), Span(bar(share.value, 40).rstrip(), style)


def _heading(rest: str) -> Spans:
    return (Span(f"{'':{_NAME_WIDTH}} {'drops':<{_SHARE_WIDTH}}{' dies':<{_SHARE_WIDTH}}  {rest}", "dim"),)


def _row(fates: Fates, *rest: Span) -> Spans:
    name = Span(f"{_cut(fates.who.name, _NAME_WIDTH):>{_NAME_WIDTH}} ", "name")
    return name, *_share(fates.drops), *_share(fates.dies), *rest


def _share(share: Share, style: Style = "") -> Spans:
    """Write a share with its margin in points, as in `67% ±3`."""
    margin = f" ±{ceil(share.margin * 100)}"
    return Span(f"{percent(share.value):>4}", style), Span(f"{margin:<{_SHARE_WIDTH - 4}}", "dim")


def _hit_points(fates: Fates) -> Spans:
    return _spread(fates.hp, 0, max([fates.who.max_hp or 0, *fates.hp]))


def _spread(counts: Counter[int], low: int, high: int) -> Spans:
    """Write a mean, and then a small chart between its two ends. It is 25 cells wide."""
    if not counts:
        return (Span(" " * 25),)
    values_per_bar = ceil((high - low + 1) / _BARS)
    heights = [0] * ((high - low) // values_per_bar + 1)
    for value, times in counts.items():
        heights[(value - low) // values_per_bar] += times
    chart = sparkline(heights)
    end = f" {high}".ljust(16 - len(chart))
    return Span(f"{mean(counts):5.1f}"), Span(f"  {low} ", "dim"), Span(chart, "kept"), Span(end, "dim")


def _cut(text: str, width: int) -> str:
    """Shorten a name to fit. Its end is kept, since that tells numbered copies apart."""
    if len(text) <= width:
        return text
    return f"{text[: width - 4]}…{text[-3:]}"
