"""Reads `plain-attack`: what a forecast has a combatant do who has no saved action."""

import re
from collections.abc import Callable, Sequence

from engine.api.actor import Actor
from engine.api.declarations import Command
from engine.api.scene import Scene
from engine.base.errors import Refusal
from engine.base.text import advice, cite, find
from engine.commands.actions import TARGET
from engine.plugins.toml_games.values import read_line
from engine.runtime.verbs import by_words, find_command
from engine.runtime.words import Word, split


def read_plain_attack(commands: Sequence[Command], value: object) -> Callable[[Scene, Actor], str]:
    """Return the ruleset's hook for a line that is written as an action is, with one of these commands."""
    line = re.sub(TARGET, TARGET, read_line(value), flags=re.IGNORECASE)
    words = split(line).words
    if TARGET not in line:
        raise Refusal(f"Mark where the opponent's name goes with {TARGET}, as in: attack {TARGET}")
    command = find_command(by_words(commands, ()), words)
    if command is None:
        names = [each.name for each in commands]
        raise Refusal(f"This file has no command {cite(words[0].text)}. {advice(words[0].text, names)}")
    _check_keywords(command, words)
    return lambda scene, who: line


def _check_keywords(command: Command, words: Sequence[Word]) -> None:
    """Refuse a keyword that the command lacks, or the lack of one that it needs."""
    known = [keyword.name for keyword in command.keywords]
    given = [word.key for word in words if word.assignment]
    for key in given:
        if not find(key, known):
            raise Refusal(f"{command.name} takes no {cite(key)}. {advice(key, known)}")
    given += [
        command.shorthands[word.text].partition("=")[0] for word in words if word.text in command.shorthands
    ]
    for keyword in command.keywords:
        if keyword.required and not find(keyword.name, given):
            raise Refusal(f"{command.name} needs {keyword.name}=.")
