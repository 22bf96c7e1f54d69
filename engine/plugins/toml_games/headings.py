"""The first line of a file command's entry: who does what, and with which arguments."""

from collections.abc import Sequence

from engine.api.actor import Actor
from engine.api.scene import Part
from engine.base.lines import Span
from engine.plugins.toml_games.changes import show_value
from engine.plugins.toml_games.formulas import Value
from engine.plugins.toml_games.moments import Keeper, PlayMoment, private_to
from engine.plugins.toml_games.values import DeclaredValue, ValueKind
from engine.runtime.conditions import AS_TYPED


def heading(command_name: str, moment: PlayMoment, shows_mod: bool, together: Sequence[Actor] = ()) -> Part:
    """Write the heading of a command's entry. Of an NPC's arguments, players get only those that go by position.

    `shows_mod` is for a roll whose own line will not say where its `mod=` came from. If several roll
    `together`, it names none of them. What conditions gave the roll has lines of its own.
    """
    who = None if together else moment.who
    args = moment.args.get(AS_TYPED, moment.args)
    rollers = together
    parts: list[Part] = [Span(command_name, "name")]
    if who:
        rollers = [who]
        parts = [who, f" · {command_name}"]
    keywords = []
    for argument in moment.names.arguments.values():
        value = args[argument.name]
        if not argument.by_position:
            keywords.append(argument)
        elif isinstance(value, Actor):
            parts += [" → ", value]
        elif value:
            parts += [", ", value]
    if shows_mod:
        keywords.append(DeclaredValue("mod", ValueKind.NUMBER, 0))
    flags_first = sorted(keywords, key=lambda argument: argument.kind is not ValueKind.FLAG)
    for argument in flags_first:
        keepers = _keepers(argument, rollers)
        for setting in _settings(argument, args[argument.name], moment):
            parts.append(private_to((", ", setting), keepers))
    return parts


def _keepers(argument: DeclaredValue, rollers: Sequence[Actor]) -> list[Keeper]:
    if argument.secret:
        return [None]
    return list(rollers)


def _settings(argument: DeclaredValue, value: Value, moment: PlayMoment) -> list[Part]:
    """Write what a keyword was set to, and what effects add to it. One that is unset gives nothing."""
    name = argument.name
    if argument.is_modifier:
        settings: list[Part] = [f"{name} {amount:+} ({effect})" for effect, amount in moment.carried(name)]
        if value:
            settings.insert(0, f"{name} {value}")
        return settings
    if value is None or value is False:
        return []
    if argument.kind is ValueKind.FLAG:
        return [name]
    if argument.kind is ValueKind.WORDS:
        return [value]
    if isinstance(value, Actor):
        return [(f"{name} ", value)]
    return [(f"{name} ", show_value(value))]
