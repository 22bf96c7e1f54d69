"""Makes a file's roll at the table, and writes its line for the log."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from engine.api.pools import Result
from engine.api.scene import Part, show_outcome
from engine.base.lines import Span
from engine.dice.holding import Held
from engine.plugins.toml_games.formulas import InputSource
from engine.plugins.toml_games.judge import Judge, judged_pool
from engine.plugins.toml_games.moments import Keeper, PlayMoment, Settled, private_to
from engine.plugins.toml_games.names import MAIN_POOL
from engine.plugins.toml_games.rolls import Roll


class Rethrow(NamedTuple):
    """What stays of an earlier roll: the faces that each pool holds, and any total that stands unless it is beaten."""

    held: Mapping[str, Held]
    least: int | None


FIRST_THROW = Rethrow({}, None)


def make_roll(roll: Roll, moment: PlayMoment, rethrow: Rethrow = FIRST_THROW) -> tuple[Result, Part]:
    """Throw a roll, note in the moment what it settled, and return its result and its line."""
    args = moment.args
    pools = roll.pools_with([name for name in roll.variants if args[name]])
    modifiers = []
    if roll.adds_mod:
        modifiers = [*moment.carried("mod"), ("mod", args.get("mod", 0))]
    bonus = sum(amount for _, amount in modifiers)
    judge = Judge(roll, moment.read, bonus, rethrow.least)
    ready = [
        judged_pool(
            roll,
            name,
            moment.notation(pool.dice),
            moment.read,
            args.get(pool.by),
            pool.key,
            rethrow.held.get(name, ()),
        )
        for name, pool in pools.items()
    ]
    result, thrown = moment.scene.roll(ready, judge)

    line = _RollLine(roll, moment)
    for (name, pool), landed in zip(pools.items(), thrown, strict=True):
        keepers = moment.keepers(pool.dice, args.get(pool.by))
        moment.settled[InputSource.POOL, name] = Settled(landed.value, keepers)
        is_empty = not landed.faces and not landed.value.total
        if not (is_empty and len(pools) > 1 and moment.names.game.file.format >= 2):
            line.add_pool(name, landed.shown, landed.value.total, keepers)
    moment.settled[InputSource.TOTAL, ""] = Settled(result.total)
    moment.settled[InputSource.OUTCOME, ""] = Settled(result.outcome)
    adds_up = thrown[0].value.total + bonus == result.total
    written = line.write(result, modifiers, adds_up)
    if result.total == rethrow.least:
        written = written, Span("  no better than before", "dim")
    return result, written


class _RollLine:
    """Gathers a roll's line: the dice that make the total, the total, the dice against it, and the outcome."""

    def __init__(self, roll: Roll, moment: PlayMoment) -> None:
        self.roll = roll
        self.counted: list[Part] = []
        self.against: list[Part] = []
        # Those whose secrets the working before the total would give away.
        self.keepers: list[Keeper] = [moment.who] if moment.who else []

    def add_pool(self, name: str, faces: Part, total: int, keepers: Sequence[Keeper]) -> None:
        label = "" if name == MAIN_POOL else f"{name} "
        shown: list[Part] = [Span(label, "dim"), faces]
        if self.roll.counts_towards_total(name):
            self.counted.append(shown)
            self.keepers += keepers
            return
        if "" in self.roll.parts_judged(name):
            shown.append(f" = {total}")
        self.against.append(private_to((Span(" against ", "dim"), shown), keepers))

    def write(self, result: Result, modifiers: Sequence[tuple[str, int]], adds_up: bool) -> Part:
        """Return the line. `adds_up` says that the first pool and the modifiers sum to the total."""
        working: list[Part] = []
        for pool in self.counted:
            if working:
                working.append(", ")
            working.append(pool)
        working += [(f" {amount:+} ", Span(name, "dim")) for name, amount in modifiers if amount]
        if adds_up and len(self.counted) == 1:
            working.append(" = ")
        elif working:
            working.append(" → ")
        total = Span(str(result.total), "total")
        return private_to(working, self.keepers), total, self.against, self._outcome(result.outcome)

    def _outcome(self, name: str | None) -> Part:
        for outcome in self.roll.outcomes:
            if outcome.name == name:
                return show_outcome(outcome.name, outcome.tone)
        return ""
