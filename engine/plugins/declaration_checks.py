"""What must be true of a ruleset's declarations before it is used."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from engine.api.declarations import Arg, Command, Field, Keyword
from engine.api.fields import storable
from engine.api.kinds import Kind, Number, Who
from engine.api.ruleset import INTERFACE, Ruleset
from engine.base.text import cite, find, fold, slug
from engine.dice.parser import looks_like_dice
from engine.model.campaign import CHARACTER_KEYS
from engine.runtime.verbs import RESERVED

_HOOKS = (
    "initiative", "starting_hp", "on_turn_start", "on_heal", "on_fight_end", "before_options",
    "describe", "badge", "panel",
)  # fmt: skip
_LISTS = {"commands": Command, "sheet": Field, "options": Field, "state": Field}
# What can be typed before an equals sign.
_TYPABLE = re.compile(r"""[^\W_][^\x00-\x1f\x7f-\x9f"=,*#@+]*(?<![-\s])""")


def find_problems(ruleset: object, name: str) -> Iterator[str]:
    """Yield each reason why this cannot be the ruleset called `name`."""
    if not isinstance(ruleset, Ruleset):
        yield f"It is a {type(ruleset).__name__}, and not a tableside.Ruleset."
    elif ruleset.interface != INTERFACE:
        yield f"It is written for interface {ruleset.interface!r}, and this Tableside has interface {INTERFACE}."
    elif misshapen := list(_of_shape(ruleset)):
        yield from misshapen
    else:
        yield from _of_name(ruleset, name)
        yield from _of_fields(ruleset)
        for twin in _repeated(command.name for command in ruleset.commands):
            yield f"It declares the command {twin} twice."
        for command in ruleset.commands:
            yield from command_problems(command)


def _of_shape(ruleset: Ruleset) -> Iterator[str]:
    """The other checks take these for granted."""
    for key in ("name", "title", "help"):
        if not isinstance(getattr(ruleset, key), str):
            yield f"Its {key} is not text."
    for key, member in _LISTS.items():
        members = getattr(ruleset, key)
        if not isinstance(members, Sequence) or not all(isinstance(each, member) for each in members):
            yield f"Its {key} must be a list of {member.__name__}."
    if not isinstance(ruleset.public_details, list | tuple | set | frozenset):
        yield "Its public_details must be a list of keys."
    if not isinstance(ruleset.other_fields, Kind | None):
        yield "Its other_fields is not a Kind."
    for hook in _HOOKS:
        if not callable(getattr(ruleset, hook)):
            yield f"Its {hook} is not a function."


def _of_name(ruleset: Ruleset, name: str) -> Iterator[str]:
    if ruleset.name != name:
        yield f"It calls itself {ruleset.name}, but is registered as {name}."
    yield from name_problems(name)
    if not ruleset.title.strip():
        yield "It has no title."


def name_problems(name: str) -> Iterator[str]:
    if not name or slug(name) != name:
        yield "Its name must be lower-case words joined by hyphens."
    if find(name, (*CHARACTER_KEYS, "count")):
        yield f"Its name, {name}, is that of a field that every character has."


def field_problems(name: str, on_sheet: bool) -> Iterator[str]:
    if not _TYPABLE.fullmatch(name):
        yield f"Its field {cite(name)} has a name that cannot be typed."
    elif on_sheet and find(name, (*CHARACTER_KEYS, "count")):
        yield f"Its sheet has {name}, a field that every character has already."


def _of_fields(ruleset: Ruleset) -> Iterator[str]:
    for fields in (ruleset.sheet, ruleset.options, ruleset.state):
        spellings = [name for field in fields for name in (field.name, *field.aliases)]
        yield from (f"It declares the field {twin} twice." for twin in _repeated(spellings))
        for name in spellings:
            yield from field_problems(name, on_sheet=fields is ruleset.sheet)
        for field in fields:
            if not isinstance(field.kind, Kind):
                yield f"Its field {field.name} has no Kind."
            try:
                storable("" if field.default is None or callable(field.default) else field.default)
            except (TypeError, ValueError) as error:
                yield f"The default of its field {field.name} is not plain data: {error}."


def command_problems(command: Command) -> Iterator[str]:
    if not re.fullmatch(r"[\w-]+( [\w-]+)?", command.name) or looks_like_dice(command.name):
        yield f"Its command {cite(command.name)} must be one word or two, and not dice."
    elif verb := find(command.name.split()[0], RESERVED):
        yield f"Its command {command.name} takes the common verb {verb}."
    if not isinstance(command.help, str) or not all(
        isinstance(argument, Arg | Keyword) for argument in command.arguments
    ):
        yield f"Its command {command.name} needs a line of help, and then an Arg or a Keyword for each argument."
        return
    for twin in _repeated(argument.name for argument in command.arguments):
        yield f"Its command {command.name} has two arguments called {twin}."
    for argument in command.arguments:
        whose = f"The argument {cite(argument.name)} of its command {command.name}"
        if not _TYPABLE.fullmatch(argument.name):
            yield f"{whose} has a name that cannot be typed."
        if not isinstance(argument.kind, Kind):
            yield f"{whose} has no Kind."
        elif isinstance(argument, Keyword) and argument.modifier and not isinstance(argument.kind, Number):
            yield f"{whose} is a modifier, so it must be a Number."
        elif isinstance(argument.kind, Who) and argument.kind.each and argument.name != "who":
            yield f"{whose} cannot be Who(each=True); only who can."


def _repeated(names: Iterable[str]) -> list[str]:
    return [name for name, times in Counter(map(fold, names)).items() if times > 1]
