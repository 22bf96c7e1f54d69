"""What must be true of a ruleset's declarations before it is used."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from engine.campaign.model import CHARACTER_KEYS
from engine.commands import COMMON
from engine.dice.parser import looks_like_dice
from engine.language.declare import Command
from engine.language.kinds import Kind
from engine.rulesets.ruleset import INTERFACE, Ruleset
from engine.text import find, fold, slug

_COMMON_VERBS = {command.name.split()[0] for command in COMMON}


def objections(ruleset: object, name: str) -> Iterator[str]:
    """Yield each reason why this cannot be the ruleset called `name`."""
    if not isinstance(ruleset, Ruleset):
        yield f"It is a {type(ruleset).__name__}, and not a tableside.Ruleset."
        return
    if ruleset.interface != INTERFACE:
        yield f"It is written for interface {ruleset.interface}, and this Tableside has interface {INTERFACE}."
        return
    if ruleset.name != name:
        yield f"It calls itself {ruleset.name}, but is registered as {name}."
    if not name or slug(name) != name:
        yield "Its name must be lower-case words joined by hyphens."
    if find(name, (*CHARACTER_KEYS, "count")):
        yield f"Its name, {name}, is that of a field that every character has."
    if not ruleset.title.strip():
        yield "It has no title."
    for field in ruleset.sheet:
        if find(field.name, CHARACTER_KEYS):
            yield f"Its sheet has {field.name}, a field that every character has already."
    for fields in (ruleset.sheet, ruleset.options, ruleset.state):
        yield from (f"It declares the field {twin} twice." for twin in _repeated(it.name for it in fields))
        yield from (f"Its field {it.name} has no Kind." for it in fields if not isinstance(it.kind, Kind))
    yield from (
        f"It declares the command {twin} twice." for twin in _repeated(it.name for it in ruleset.commands)
    )
    for command in ruleset.commands:
        yield from _of_command(command)


def _of_command(command: Command) -> Iterator[str]:
    if not re.fullmatch(r"[\w-]+( [\w-]+)?", command.name) or looks_like_dice(command.name):
        yield f'Its command "{command.name}" must be one word or two, and not dice.'
    elif verb := find(command.name.split()[0], _COMMON_VERBS):
        yield f"Its command {command.name} takes the common verb {verb}."
    for twin in _repeated(argument.name for argument in command.arguments):
        yield f"Its command {command.name} has two arguments called {twin}."
    for argument in command.arguments:
        if not isinstance(argument.kind, Kind):
            yield f"The argument {argument.name} of its command {command.name} has no Kind."


def _repeated(names: Iterable[str]) -> list[str]:
    return [name for name, times in Counter(map(fold, names)).items() if times > 1]
