"""Reads a ruleset without code from its TOML file, and names every fault in it. Nothing is evaluated."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TypeVar

from engine.api.declarations import Command, Field
from engine.api.kinds import Number, Text
from engine.api.ruleset import INTERFACE, Ruleset
from engine.base import limits
from engine.base.errors import Refusal
from engine.base.text import advice, cite, clean, closest, find, listing, slug
from engine.dice.parser import parse
from engine.dice.syntax import Expression
from engine.model.campaign import Tree
from engine.model.tables import extent, holes
from engine.plugins.toml_rolls import STAT, Outcome, Roll
from engine.storage.decoding import read_toml
from engine.storage.faults import Faults, Keys

T = TypeVar("T")

FORMAT = 1
_OWN_KEYS = ("title", "initiative", "sheet", "counters", "rolls")
_TOP_KEYS = ("format", "name", "help", *_OWN_KEYS)
_ROLL_KEYS = ("dice", "help", "outcomes", "arguments", "variants")
_COUNTER_KEYS = ("start", "min", "max")
_IN_EVERY_ROLL = ("who", STAT, "mod", "dice", "note", "secret")
_SAMPLE = 10  # Stands for a required argument while bands are checked.


def is_ruleset_file(tree: Tree) -> bool:
    return not find("rules", tree) and any(find(key, tree) for key in _OWN_KEYS)


def name_in(path: Path) -> str:
    """Return the name that a file claims, or failing that its stem."""
    try:
        return _name(read_toml(path), path)
    except Refusal:
        return _name({}, path)


def load_ruleset(path: Path) -> Ruleset:
    faults = Faults(path)
    ruleset = read_ruleset(path, faults)
    faults.check()
    return ruleset


def read_ruleset(path: Path, faults: Faults) -> Ruleset:
    """Return the ruleset in a file, which is fit to play only if `faults` is given no error."""
    tree = read_toml(path)
    top = _keys(tree, "", _TOP_KEYS, faults)
    top.check_format(FORMAT)
    name = _name(tree, path)
    written_name = top.get("name", Text().read)

    stats = [_stat(key, value, faults) for key, value in top.table("sheet").items()]
    sheet = [*stats, *(_counter(key, value, faults) for key, value in top.table("counters").items())]
    defaults = {field.name: field.default for field in sheet}
    if find(STAT, defaults):
        faults.error("sheet", "@stat means the field that a command names, so no field can be called stat.")

    rolls = top.table("rolls").items()
    commands = [_command(key, roll, [it.name for it in stats], defaults, faults) for key, roll in rolls]
    initiative = Roll("initiative", top.get("initiative", _expression) or parse("1d20"))
    _check_roll(initiative, defaults, "initiative", faults)
    return Ruleset(
        interface=INTERFACE,
        name=name,
        title=top.get("title", Text().read) or written_name or name,
        help=top.get("help", Text(limits.LINE).read) or "",
        commands=[it for it in commands if it],
        initiative=initiative.as_initiative,
        sheet=sheet,
    )


def _name(tree: Tree, path: Path) -> str:
    name = tree.get(find("name", tree) or "")
    return slug(name if isinstance(name, str) else "") or slug(path.stem) or clean(path.stem)


def _keys(table: object, where: str, known: tuple[str, ...], faults: Faults) -> Keys:
    """Unlike a campaign, a ruleset has no use for keys of its owner's own, so each gets a warning."""
    keys = Keys(table, where, known, faults)
    for key in keys.unknown:
        if not closest(key, known, likeness=0.8):  # Keys has warned of those.
            faults.warn(keys.at(key), f"This is not read. The keys here are {listing(known, 'and')}.")
    return keys


def _each(keys: Keys, section: str, reader: Callable[[object], T]) -> dict[str, T]:
    """Read every value of a table, leaving out those that are at fault."""
    values = {}
    for key, value in keys.table(section).items():
        try:
            values[Text().read(key)] = reader(value)
        except Refusal as refusal:
            keys.faults.error(f"{keys.at(section)}.{key}", str(refusal))
    return values


def _stat(name: str, value: object, faults: Faults) -> Field:
    default = faults.read(f"sheet.{name}", Number().read, value) or 0
    return Field(name.strip(), Number(signed=default == 0), default)


def _counter(name: str, value: object, faults: Faults) -> Field:
    table = value if isinstance(value, Mapping) else {"start": value}
    keys = _keys(table, f"counters.{name}", _COUNTER_KEYS, faults)
    least = keys.get("min", Number().read) or 0
    most = keys.get("max", Number(least).read)
    kind = Number(least, limits.NUMBER if most is None else most)
    start = keys.get("start", kind.read)
    if start is None:
        start = max(kind.least, min(0, kind.most))
    about = f"A counter, from {least} " + ("up" if most is None else f"to {most}")
    return Field(name.strip(), kind, start, about)


def _command(
    name: str, tree: object, stats: Sequence[str], defaults: Mapping[str, int], faults: Faults
) -> Command | None:
    where = f"rolls.{name}"
    keys = _keys(tree, where, _ROLL_KEYS, faults)
    dice = keys.get("dice", _expression, required=isinstance(tree, Mapping))
    help = keys.get("help", Text(limits.LINE).read)
    errors = len(faults.errors)
    arguments = _each(keys, "arguments", _default)
    variants = _each(keys, "variants", _expression)
    outcomes = [Outcome(key, *ends) for key, ends in _each(keys, "outcomes", _band).items()]
    for key in (*arguments, *variants):
        if find(key, _IN_EVERY_ROLL):
            faults.error(where, f"Every roll has {key} already. Call it something else.")
        elif key in arguments and find(key, defaults):
            faults.error(where, f"@{key} would be both an argument and a field of the sheet. Rename one.")
    if not dice or len(faults.errors) > errors:
        return None  # What is missing would only be reported again, as a gap or an unknown reference.

    roll = Roll(slug(name), dice, variants, arguments, outcomes)
    samples = {**defaults, **{key: _SAMPLE if it is None else it for key, it in arguments.items()}}
    if stats:
        samples[STAT] = defaults[stats[0]]
    _check_roll(roll, samples, where, faults)
    return roll.as_command(help or f"Roll {dice.text}", stats)


def _expression(value: object) -> Expression:
    return parse(Text(limits.LINE).read(value))


def _default(value: object) -> int | None:
    if value == "required":
        return None
    try:
        return Number().read(value)
    except Refusal as refusal:
        raise Refusal(f'{refusal} Give its default, or "required".') from None


def _band(value: object) -> tuple[Expression | None, Expression | None]:
    text = Text(limits.LINE).read(value)
    if not text or re.fullmatch(r"\d+\s*[-–]\s*\d+|\d+\+|[<>].*", text):
        raise Refusal(f'{cite(text)} is not a band. Write it as "7..9", "..6" or "10..".')
    first, dots, last = text.partition("..")
    low, high = (parse(end) if end.strip() else None for end in (first, last if dots else first))
    if any(end and end.has_dice for end in (low, high)):
        raise Refusal("The ends of a band cannot be rolled.")
    return low, high


def _check_roll(roll: Roll, samples: Mapping[str, int], where: str, faults: Faults) -> None:
    """Check a roll as it would be made with these values, and with each that moves a band one higher."""
    if unknown := sorted(name for name in roll.references if not find(name, samples)):
        for name in unknown:
            faults.error(where, f"@{name} is neither on the sheet nor an argument. {advice(name, samples)}")
        return
    misfits = faults.read(where, partial(_misfits, roll), samples)
    for misfit in misfits or ():
        faults.error(f"{where}.outcomes", f"The bands do not fit: {misfit}.")
    if misfits != []:
        return
    for name in sorted({Text.among(it, samples) for outcome in roll.outcomes for it in outcome.references}):
        moved = {**samples, name: samples[name] + 1}
        for misfit in faults.read(where, partial(_misfits, roll), moved) or ():
            faults.warn(f"{where}.outcomes", f"When @{name} is {moved[name]}, {misfit}.")


def _misfits(roll: Roll, known: Mapping[str, int]) -> list[str]:
    values = roll.values(known)
    totals = [end for dice in (roll.dice, *roll.variants.values()) for end in extent(dice.root, values)]
    bands = [outcome.band(values) for outcome in roll.outcomes]
    if backwards := [f"{cite(band.text)} runs backwards" for band in bands if band.high < band.low]:
        return backwards
    # A sheet can move a total anywhere, so a gap between two bands matters even where the defaults skip it.
    totals += [end for band in bands for end in (band.low, band.high) if abs(end) < limits.TOTAL]
    return list(holes(bands, range(min(totals), max(totals) + 1))) if bands else []
