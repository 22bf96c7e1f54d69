"""Plays a roll of a ruleset without code: dice in our own notation, whose total falls in a named band."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from engine.api.actor import Actor
from engine.api.declarations import Arg, Command, Keyword, command
from engine.api.kinds import Args, Choice, Flag, Number, Text, Who
from engine.api.pools import Formula, Result
from engine.api.scene import Modifiers, Part, Scene, private, show_outcome, show_sum
from engine.base import limits
from engine.base.errors import Refusal
from engine.base.lines import Span
from engine.base.text import find, fold, listing
from engine.dice.roller import constant
from engine.dice.syntax import Expression
from engine.model.tables import Band

STAT = "stat"
"""The reference that stands for whichever field of the sheet the command names."""


@dataclass(frozen=True)
class Outcome:
    """An end that is None is open."""

    name: str
    low: Expression | None
    high: Expression | None

    @property
    def references(self) -> set[str]:
        return {name for end in (self.low, self.high) if end for name in end.references}

    def band(self, values: Mapping[str, int]) -> Band:
        low = constant(self.low.root, values) if self.low else -limits.TOTAL
        high = constant(self.high.root, values) if self.high else limits.TOTAL
        return Band(low, high, self.name)


@dataclass(frozen=True)
class Roll:
    """`arguments` has each one's default, or None if it is required. `outcomes` go from worst to best."""

    name: str
    dice: Expression
    variants: Mapping[str, Expression] = field(default_factory=dict)
    arguments: Mapping[str, int | None] = field(default_factory=dict)
    outcomes: Sequence[Outcome] = ()

    @property
    def references(self) -> set[str]:
        parts: list[Expression | Outcome] = [self.dice, *self.variants.values(), *self.outcomes]
        return {name for part in parts for name in part.references}

    def values(self, known: Mapping[str, int]) -> dict[str, int]:
        """Return a number for each reference, under the spelling that the reference has."""
        return {name: known[Text.among(name, known)] for name in self.references}

    def as_command(self, help: str, stats: Sequence[str]) -> Command:
        declared: list[Arg | Keyword] = [Arg("who", Who(each=True), "Who rolls")]
        if find(STAT, self.references):
            declared.append(Arg(STAT, Choice("stat", stats), "The field of the sheet that is used"))
        for name, default in self.arguments.items():
            about = "A number" if default is None else f"A number; by default, {default}"
            declared.append(
                Keyword(
                    name, Number(), about, default=default, required=default is None, modifier=default == 0
                )
            )
        declared += [Keyword(name, Flag(), f"Roll {dice.text}") for name, dice in self.variants.items()]
        return command(self.name, help, *declared, players=True, rolls=True)(self._run)

    def as_initiative(self, scene: Scene, who: Actor) -> int:
        result, working = self._throw(scene, who, self.dice, who.sheet, who.modifiers("mod"))
        scene.say(who, " · ", working)
        return result.total or 0

    def _run(self, scene: Scene, args: Args) -> None:
        who, stat = args["who"], args.get(STAT)
        chosen = [name for name in self.variants if args[name]]
        if len(chosen) > 1:
            raise Refusal(f"Choose one of {listing(chosen, 'and')}.")
        known = {**who.sheet, STAT: who.sheet[stat] if stat else 0}
        settings = [*chosen]
        for name, default in self.arguments.items():
            carried = who.modifiers(name) if default == 0 else []
            known[name] = args[name] + sum(number for _, number in carried)
            settings += [f"{name} {args[name]}"] if args[name] or default != 0 else []
            settings += [f"{name} {number:+} ({effect})" for effect, number in carried]

        dice = self.variants[chosen[0]] if chosen else self.dice
        result, working = self._throw(scene, who, dice, known, who.modifiers("mod", args), stat)
        scene.say(
            who, f" · {self.name}", f", {stat}" if stat else "", private(who, [f", {it}" for it in settings])
        )
        scene.say(working, self._show_outcome(result.outcome))

    def _throw(
        self,
        scene: Scene,
        who: Actor,
        dice: Expression,
        known: Mapping[str, int],
        modifiers: Modifiers,
        stat: str | None = None,
    ) -> tuple[Result, Part]:
        values = self.values(known)
        bands = [outcome.band(values) for outcome in self.outcomes]
        bonus = sum(number for _, number in modifiers)
        result, (thrown,) = scene.roll(
            [Formula(dice, values, owner=who)],
            lambda total: Result(total + bonus, _outcome(bands, total + bonus)),
        )
        shown = [Span(f" {stat}", "dim") if stat and _names_stat(span) else span for span in thrown.shown]
        return result, show_sum(who, shown, modifiers, result.total)

    def _show_outcome(self, outcome: str | None) -> Part:
        if outcome is None:
            return ""
        if outcome == self.outcomes[-1].name:
            return show_outcome(outcome, "good")
        return show_outcome(outcome, "bad" if outcome == self.outcomes[0].name else "mixed")


def _outcome(bands: Collection[Band], total: int) -> str | None:
    """A modifier can carry a total past every band, and then the nearest one has it."""

    def distance(band: Band) -> int:
        return max(band.low - total, total - band.high, 0)

    return min(bands, key=distance).text if bands else None


def _names_stat(span: Span) -> bool:
    return span.style == "dim" and fold(span.text) == STAT
