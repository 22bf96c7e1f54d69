"""Other words that people use for a command, by which the palette and a refusal's advice find it."""

from collections.abc import Sequence

from engine.api.declarations import Command


def synonyms(command: Command) -> Sequence[str]:
    """Return the words that a common command declares. A ruleset's gets those of its sort."""
    if command.common:
        return command._synonyms.split()
    if command._is_attack:
        return "attack", "hit", "strike", "shoot"
    if command.rolls:
        return "roll", "dice"
    return ()
