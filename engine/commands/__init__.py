"""The commands that every ruleset has, in families. Help and the manual list them in this order."""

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
    preparation,
    program,
    settings,
    talk,
    undo,
)

FAMILIES: Mapping[str, Sequence[Command]] = {
    "Dice": dice.COMMANDS,
    "Characters": (*characters.COMMANDS, *health.COMMANDS),
    "Fights": (*fights.COMMANDS, *effects.COMMANDS),
    "Preparation": (*preparation.COMMANDS, *settings.COMMANDS),
    "The log": (*undo.COMMANDS, *log.COMMANDS),
    "At the table": talk.COMMANDS,
    "Files and help": program.COMMANDS,
}
COMMON = [replace(command, family=title) for title, family in FAMILIES.items() for command in family]
