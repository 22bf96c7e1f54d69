"""A ruleset without code, read from a TOML file. Its dice go through our own parser; nothing is evaluated."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from engine import limits
from engine.campaign.model import Tree
from engine.campaign.tables import Band, extent, holes
from engine.dice.parser import parse
from engine.dice.pools import Formula, Result
from engine.dice.roller import constant
from engine.dice.syntax import Expression
from engine.errors import Refusal
from engine.language.declare import Arg, Command, Field, Keyword, command
from engine.language.kinds import Args, Choice, Flag, Number, Text, Who
from engine.lines import Style
from engine.rulesets.ruleset import INTERFACE, Ruleset
from engine.rulesets.scene import Actor, Part, Scene, private, show_outcome, show_sum
from engine.storage.decoding import read_toml
from engine.storage.faults import Faults, Keys
from engine.text import advice, cite, find, slug

FORMAT = 1
_STAT = "stat"
_SAMPLE = 10  # Stands for a required argument while bands are checked.


@dataclass(frozen=True)
class _Outcome:
    name: str
    low: Expression | None
    high: Expression | None

    def band(self, values: Mapping[str, int]) -> Band:
        low = constant(self.low.root, values) if self.low else -limits.TOTAL
        return Band(low, constant(self.high.root, values) if self.high else limits.TOTAL, self.name)


@dataclass(frozen=True)
class _Roll:
    name: str
    dice: Expression
    variants: Mapping[str, Expression]
    arguments: Mapping[str, int | None]
    outcomes: Sequence[_Outcome]

    @property
    def references(self) -> set[str]:
        ends = (end for outcome in self.outcomes for end in (outcome.low, outcome.high) if end)
        return {name for it in (self.dice, *self.variants.values(), *ends) for name in it.references}

    def values(self, known: Mapping[str, int]) -> dict[str, int]:
        return {name: known[Text.among(name, known)] for name in self.references}

    def run(self, scene: Scene, args: Args) -> None:
        who, stat = args["who"], args.get(_STAT)
        chosen = [name for name in self.variants if args[name]]
        if len(chosen) > 1:
            raise Refusal(f"Choose one of {' and '.join(chosen)}.")
        carried = [(name, *it) for name in self.arguments for it in who.modifiers(name)]
        given = {name: args[name] + sum(it[2] for it in carried if it[0] == name) for name in self.arguments}
        values = self.values({**who.sheet, **given, _STAT: who.sheet[stat] if stat else 0})
        bands, modifiers = [outcome.band(values) for outcome in self.outcomes], who.modifiers("mod", args)
        bonus = sum(number for _, number in modifiers)

        def judge(rolled: int) -> Result:
            total = rolled + bonus
            nearest = min(bands, key=lambda band: max(band.low - total, total - band.high, 0), default=None)
            return Result(total, nearest.text if nearest else None)

        dice = self.variants[chosen[0]] if chosen else self.dice
        result, (thrown,) = scene.roll([Formula(dice, values, owner=who)], judge)
        settings = [f"{name} {args[name]}" for name in self.arguments if args[name]]
        settings += [f"{effect}: {name} {number:+}" for name, effect, number in carried]
        scene.say(
            who,
            f" · {self.name}",
            f", {stat}" if stat else "",
            private(who, *(f", {it}" for it in (*chosen, *settings))),
        )
        shown = [
            span._replace(text=f" {stat}") if span == (f" {_STAT}", "dim") else span for span in thrown.shown
        ]
        scene.say(show_sum(who, shown, modifiers, result.total), self._shown(result.outcome))

    def _shown(self, outcome: str | None) -> Part:
        if outcome is None:
            return ""
        tones: dict[str, Style] = {self.outcomes[0].name: "bad", self.outcomes[-1].name: "good"}
        return show_outcome(outcome, tones.get(outcome, "mixed"))


def is_ruleset_file(tree: Tree) -> bool:
    return not find("rules", tree) and any(
        find(key, tree) for key in ("rolls", "sheet", "initiative", "title")
    )


def name_in(path: Path) -> str:
    """Return the name that a file claims, or failing that its stem."""
    try:
        tree = read_toml(path)
    except Refusal:
        tree = {}
    name = tree.get(find("name", tree) or "")
    return slug(name if isinstance(name, str) else "") or slug(path.stem) or path.stem


def read_ruleset(path: Path, faults: Faults) -> Ruleset:
    """Return the ruleset in a file, which is fit to play only if `faults` is given no error."""
    top = Keys(
        read_toml(path),
        "",
        ("format", "name", "title", "help", "initiative", "sheet", "counters", "rolls"),
        faults,
    )
    top.check_format(FORMAT)
    stats = [
        Field(key.strip(), Number(signed=True), faults.read(f"sheet.{key}", Number().read, value) or 0)
        for key, value in top.table("sheet").items()
    ]
    sheet = [*stats, *(_counter(key.strip(), value, faults) for key, value in top.table("counters").items())]
    defaults = {field.name: field.default for field in sheet}
    commands = [
        _command(name, roll, [it.name for it in stats], defaults, faults)
        for name, roll in top.table("rolls").items()
    ]
    order = _Roll("initiative", top.get("initiative", _expression) or parse("1d20"), {}, {}, ())
    _check_references(order, defaults, "initiative", faults)

    def initiative(scene: Scene, who: Actor) -> int:
        modifiers = who.modifiers("mod")
        bonus = sum(number for _, number in modifiers)
        formula = Formula(order.dice, order.values(who.sheet), owner=who)
        result, (thrown,) = scene.roll([formula], lambda rolled: Result(rolled + bonus))
        scene.say(who, " · ", show_sum(who, thrown.shown, modifiers, result.total))
        return result.total or 0

    name = slug(top.get("name", Text().read) or path.stem)
    return Ruleset(
        interface=INTERFACE,
        name=name,
        title=top.get("title", Text().read) or name,
        help=top.get("help", Text(limits.LINE).read) or "",
        commands=[it for it in commands if it],
        initiative=initiative,
        sheet=sheet,
    )


def _expression(value: object) -> Expression:
    return parse(Text(limits.LINE).read(value))


def _counter(name: str, value: object, faults: Faults) -> Field:
    where = f"counters.{name}"
    keys = Keys(
        value if isinstance(value, Mapping) else {"start": value}, where, ("start", "min", "max"), faults
    )
    least, most = keys.get("min", Number().read) or 0, keys.get("max", Number().read)
    kind = Number(least, limits.NUMBER if most is None else most)
    start = keys.get("start", kind.read)
    return Field(name, kind, least if start is None else start, "A counter")


def _command(
    name: str, tree: Any, stats: list[str], defaults: Mapping[str, int], faults: Faults
) -> Command | None:
    where = f"rolls.{name}"
    keys = Keys(tree, where, ("dice", "help", "outcomes", "arguments", "variants"), faults)
    if not (dice := keys.get("dice", _expression, required=True)):
        return None
    arguments = {
        key: None if value == "required" else faults.read(f"{where}.arguments.{key}", Number().read, value)
        for key, value in keys.table("arguments").items()
    }
    variants = {
        key: faults.read(f"{where}.variants.{key}", _expression, it)
        for key, it in keys.table("variants").items()
    }
    outcomes = [
        faults.read(f"{where}.outcomes.{key}", _outcome, (key, it))
        for key, it in keys.table("outcomes").items()
    ]
    roll = _Roll(
        slug(name),
        dice,
        {key: it for key, it in variants.items() if it},
        arguments,
        [it for it in outcomes if it],
    )

    samples = {**defaults, **{key: _SAMPLE if it is None else it for key, it in arguments.items()}}
    samples |= {_STAT: defaults[stats[0]]} if stats else {}
    if _check_references(roll, samples, where, faults) and outcomes and all(outcomes):
        for hole in faults.read(where, _holes, (roll, roll.values(samples))) or ():
            faults.error(f"{where}.outcomes", f"The bands do not fit: {hole}.")

    declared: list[Arg | Keyword] = [Arg("who", Who(each=True), "Who rolls")]
    if find(_STAT, roll.references):
        declared.append(Arg(_STAT, Choice("stat", stats), "The field of the sheet that is used"))
    for key, default in arguments.items():
        declared.append(
            Keyword(key, Number(), default=default, required=default is None, modifier=default == 0)
        )
    declared += [Keyword(key, Flag(), f"Roll {it.text}") for key, it in roll.variants.items()]
    help = keys.get("help", Text(limits.LINE).read) or f"Roll {dice.text}"
    return command(roll.name, help, *declared, players=True, rolls=True)(roll.run)


def _outcome(pair: tuple[str, object]) -> _Outcome:
    text = Text(limits.LINE).read(pair[1])
    if re.fullmatch(r"\d+\s*[-–]\s*\d+|\d+\+", text):
        raise Refusal(f'{cite(text)} is not a band. Write it as "7..9", "..6" or "10..".')
    low, dots, high = text.partition("..")
    ends = [parse(end) if end.strip() else None for end in (low, high if dots else low)]
    if any(end and end.has_dice for end in ends):
        raise Refusal("The ends of a band cannot be rolled.")
    return _Outcome(Text().read(pair[0]), *ends)


def _holes(pair: tuple[_Roll, Mapping[str, int]]) -> list[str]:
    roll, values = pair
    bands = [outcome.band(values) for outcome in roll.outcomes]
    if backwards := [f"{cite(band.text)} runs backwards" for band in bands if band.high < band.low]:
        return backwards
    # A sheet can move a total anywhere, so a gap between two bands matters even where the defaults skip it.
    ends = [end for band in bands for end in band[:2] if isinstance(end, int) and abs(end) < limits.TOTAL]
    ends += [end for dice in (roll.dice, *roll.variants.values()) for end in extent(dice.root, values)]
    return list(holes(bands, range(min(ends), max(ends) + 1)))


def _check_references(roll: _Roll, known: Mapping[str, int], where: str, faults: Faults) -> bool:
    unknown = sorted(name for name in roll.references if not find(name, known))
    for name in unknown:
        faults.error(where, f"@{name} is neither on the sheet nor an argument. {advice(name, known)}")
    return not unknown
