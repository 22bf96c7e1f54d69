"""What the step `set` does: it changes a field, a counter or a shared value, within its bounds."""

from dataclasses import dataclass, replace
from typing import assert_never

from engine.api.actor import Actor
from engine.api.kinds import SetOf, Text
from engine.api.scene import Part
from engine.base.errors import Refusal
from engine.base.lines import Span
from engine.base.text import cite, find
from engine.dice.roller import calculate
from engine.plugins.toml_games.evaluation import evaluate, number
from engine.plugins.toml_games.formulas import FileFormula, Input, InputSource, Value
from engine.plugins.toml_games.moments import PlayMoment, Settled, private_to
from engine.plugins.toml_games.values import DeclaredValue, ValueKind


def change(moment: PlayMoment, target: Input, sign: str, formula: FileFormula) -> None:
    """Carry out `set TARGET SIGN FORMULA`, and say what changed. The sign is `=`, `+=` or `-=`."""
    assignment = _Setter(moment, sign, formula)
    if target.source is InputSource.SHARED:
        assignment.to_shared(target.name)
        return
    if target.source is InputSource.ROLLED:
        assignment.to_result(target.holder)
        return
    who, name = moment.owner(target), moment.field(target)
    if who and name:
        assignment.to_character(who, name)


@dataclass(frozen=True)
class _Setter:
    moment: PlayMoment
    sign: str
    formula: FileFormula

    def to_shared(self, name: str) -> None:
        declared = self.moment.names.game.shared[name]
        old = self.moment.state[name]
        new = self.new_value(declared, old)
        if new != old:
            self.moment.scene.keep(name, new)
        self.tell(None, declared, old, new)

    def to_result(self, name: str) -> None:
        """Change a number that a step has rolled, or that an event was given."""
        moment = self.moment
        old = moment.settled.get((InputSource.ROLLED, name), Settled(0))
        new = self.new_value(DeclaredValue(name, ValueKind.NUMBER, 0), old.value)
        moment.settled[InputSource.ROLLED, name] = Settled(new, [*old.keepers, *moment.keepers(self.formula)])

    def to_character(self, who: Actor, name: str) -> None:
        scene, game = self.moment.scene, self.moment.names.game
        whole = self.moment.sheet(who)
        sheet = who.base_sheet
        field = game.field_on(name, whole) if name in game.fields else game.other_fields
        if field and name in sheet:
            old = sheet[name]
            new = self.new_value(field, old)
            if new != old:
                scene.set_base(who, name, new)
            self.tell(who, replace(field, name=name), old, new)
        elif name in who.counters:
            counter = DeclaredValue(name, ValueKind.NUMBER, 0)
            old = who.counters[name]
            scene.set_counter(who, name, self.new_value(counter, old))
            self.tell(who, counter, old, who.counters[name])
        else:
            raise Refusal(f"{who.name} has no {name} that can be changed.")

    def new_value(self, declared: DeclaredValue, old: Value) -> Value:
        if self.sign == "=":
            return _fitted(declared, evaluate(self.formula, self.moment.read))
        kind = declared.reader
        if isinstance(kind, SetOf):
            member = evaluate(self.formula, self.moment.read)
            return kind._changed(old, self.sign, [member or ""], self.moment.scene)
        amount = number(self.formula, self.moment.read)
        return declared.clamp(calculate(self.sign.removesuffix("="), old or 0, amount))

    def tell(self, who: Actor | None, declared: DeclaredValue, old: object, new: object) -> None:
        """Say that a value changed, or that it stands at a `max` which has a warning."""
        warning = ""
        if declared.at_max and new == declared.most:
            warning = f"  {declared.at_max}"
        if new != old:
            text = f"{declared.name} {show_value(old)} → {show_value(new)}"
        elif warning:
            text = f"{declared.name} {show_value(new)}"
        else:
            return
        line: Part = text, Span(warning, "bad")
        if who:
            line = private_to((who, " · ", line), [who])
        elif declared.secret:
            line = private_to(line, [None])
        self.moment.scene.say(line)


def _fitted(declared: DeclaredValue, value: Value) -> Value:
    """Return a formula's value as a field would hold it. `none` puts the field back to its start."""
    if value is None:
        return declared.default
    kind = declared.kind
    match kind:
        case ValueKind.NUMBER:
            return declared.clamp(int(value))
        case ValueKind.FLAG:
            return bool(value)
        case ValueKind.WORDS | ValueKind.TEXT | ValueKind.DICE:
            if declared.words and not find(value, declared.words):
                raise Refusal(f"{declared.name} cannot be {cite(value)}.")
            return Text.among(Text().read(value), declared.words)
        case ValueKind.LIST:
            return list(value)
        case ValueKind.CHARACTER | ValueKind.STAT | ValueKind.CLOCK:
            raise TypeError(f"Only an argument can be a {kind.value}.")
    assert_never(kind)


def show_value(value: object) -> str:
    """Return a value as a formula would spell it."""
    if isinstance(value, bool | None):
        return str(value).lower()
    if isinstance(value, list):
        return ", ".join(value) or "none"
    return str(value)
