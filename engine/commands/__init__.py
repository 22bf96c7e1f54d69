"""The commands and the kinds of record that every ruleset has."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from engine.api.declarations import Command
from engine.commands import (
    characters,
    dice,
    effects,
    fights,
    health,
    log,
    program,
    settings,
    talk,
    undo,
)
from engine.commands.clocks import CLOCKS
from engine.commands.encounters import ENCOUNTERS
from engine.commands.macros import MACROS
from engine.commands.tables import TABLES
from engine.storage.records import RecordKind

KINDS: list[RecordKind] = [ENCOUNTERS, MACROS, TABLES, CLOCKS]

_FAMILIES: Mapping[str, Sequence[Command]] = {
    "Dice": dice.COMMANDS,
    "Characters": (*characters.COMMANDS, *health.COMMANDS),
    "Fights": (*fights.COMMANDS, *effects.COMMANDS),
    "Preparation": settings.COMMANDS,
    "Pages, scenes and clocks": (),
    "The log": (*undo.COMMANDS, *log.COMMANDS),
    "At the table": talk.COMMANDS,
    "Files and help": program.COMMANDS,
}


def common_commands() -> list[Command]:
    """Return them by family, in the order in which help and the manual list them."""
    families: dict[str, list[Command]] = {title: [] for title in _FAMILIES}
    for kind in KINDS:
        families.setdefault(kind.family, []).extend(kind.commands)
    for title, commands in _FAMILIES.items():
        families[title] += commands
    return [replace(command, family=title) for title, commands in families.items() for command in commands]
