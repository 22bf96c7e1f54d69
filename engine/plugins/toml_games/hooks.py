"""What a ruleset without code does outside its commands and events: initiative, hit points and the panes."""

from collections.abc import Mapping, Sequence

from engine.api.actor import Actor
from engine.api.declarations import Field
from engine.api.kinds import Flag, Kind, Number, Text
from engine.api.pools import Formula
from engine.api.scene import Part, Scene, private
from engine.base.errors import Refusal, prefixed
from engine.base.lines import Span
from engine.plugins.toml_games.changes import show_value
from engine.plugins.toml_games.evaluation import evaluate
from engine.plugins.toml_games.formulas import FileFormula, Sort, Value
from engine.plugins.toml_games.moments import PlayMoment
from engine.plugins.toml_games.names import WHO, FileGame, Names
from engine.plugins.toml_games.rolling import make_roll
from engine.plugins.toml_games.rolls import Roll
from engine.plugins.toml_games.values import DeclaredValue

_KINDS: Mapping[Sort, Kind] = {Sort.NUMBER: Number(), Sort.TRUTH: Flag(), Sort.WORD: Text()}


def derived_field(name: str, formula: FileFormula) -> Field:
    """Return a field whose value is worked out from the rest of the sheet."""

    def derive(sheet: Mapping[str, Value]) -> Value:
        try:
            value = evaluate(formula, lambda input: sheet[input.name])
        except Refusal as refusal:
            raise prefixed(f"{name} cannot be worked out.", refusal) from None
        if formula.sort is Sort.NUMBER and value is not None:
            return Number().read(int(value))
        return value

    return Field(name, _KINDS[formula.sort], help=formula.text, derive=derive)


def initiative(roll: Roll, names: Names, scene: Scene, who: Actor) -> int:
    """Roll a character's initiative, say the roll, and return its total."""
    moment = PlayMoment(scene, {WHO: who}, names)
    result, line = make_roll(roll, moment)
    scene.say(who, " · ", line)
    assert result.total is not None
    return result.total


def starting_hp(formula: FileFormula, names: Names, scene: Scene, who: Actor) -> int | None:
    """Return a new character's hit points, at least 1, or None if the formula gives none."""
    moment = PlayMoment(scene, {WHO: who}, names)
    if formula.sort is Sort.DICE:
        points = scene.throw(Formula(*moment.notation(formula), owner=who)).value
    else:
        points = evaluate(formula, moment.read)
    if points is None:
        return None
    return max(1, int(points))


def holds(formula: FileFormula, names: Names, scene: Scene, who: Actor) -> bool:
    """Say whether a formula is true of a character, as that for being down or for showing a field."""
    return bool(evaluate(formula, PlayMoment(scene, {WHO: who}, names).read))


def badge(formula: FileFormula, names: Names, scene: Scene, who: Actor) -> str:
    """Return the text that stands beside a character's name."""
    moment = PlayMoment(scene, {WHO: who}, names)
    value = evaluate(formula, moment.read)
    if value is None:
        return ""
    return show_value(value)


def describe(game: FileGame, listed: Sequence[str], scene: Scene, who: Actor) -> list[Part]:
    """Write the derived fields that are `listed`, and a warning for each field that is at its most."""
    sheet = who.sheet
    derived = [(name, sheet.get(name)) for name in listed]
    lines = []
    if derived:
        lines.append(_show_values(derived))
    for name, field in game.fields.items():
        if field.at_max and sheet[name] == game.field_on(name, sheet).most:
            lines.append(Span(field.at_max, "bad"))
    return lines


def panel(groups: Mapping[str, Sequence[DeclaredValue]], scene: Scene) -> list[Part]:
    """Write a line for each group of shared values."""
    state = scene.state
    lines = []
    for group, values in groups.items():
        shown = _show_values([(value.name, state[value.name]) for value in values])
        line: Part = Span(f"{group} ", "label"), shown
        if values[0].secret:
            line = private("gm", line)
        lines.append(line)
    return lines


def _show_values(values: Sequence[tuple[str, object]]) -> Part:
    parts: list[Part] = []
    for name, value in values:
        if parts:
            parts.append(" · ")
        parts += [Span(f"{name} ", "dim"), show_value(value)]
    return parts
