"""What holds for an attack under every ruleset: a crowd may make one, and nobody's absence goes unsaid."""

from collections.abc import Iterable, Sequence

from engine.api.declarations import Command
from engine.api.kinds import Who
from engine.base.errors import Refusal
from engine.base.lines import Span
from engine.model.campaign import Character
from engine.runtime.draft import Draft


def is_attack(command: Command) -> bool:
    """Say whether a ruleset's command is called `attack`, or is a roll by one character at another."""
    people = [arg.name for arg in command.positional if isinstance(arg.kind, Who) and not arg.kind.sides]
    if command.common or "who" not in people:
        return False
    return command.name == "attack" or (command.rolls and len(people) > 1)


def able_to_act(command: Command, actors: Sequence[Character]) -> Sequence[Character]:
    """Return who makes a command. Of a crowd that attacks, it is those who are up and here."""
    if len(actors) < 2 or not is_attack(command):
        return actors
    if able := [actor for actor in actors if not actor.down and not actor.away]:
        return able
    raise Refusal("All of those are down or away. To have one act anyway, name them alone.")


def absences(
    command: Command, actors: Sequence[Character], named: Iterable[Character]
) -> list[tuple[Character, str]]:
    """Return those with a part in an attack who are `down`, `away` or `down and away`."""
    acting = {actor.id for actor in actors}
    others = [character for character in named if character.id not in acting]
    if command.common or not (others or is_attack(command)):
        return []
    involved = [*able_to_act(command, actors), *others]
    return [(character, state) for character in involved if (state := _absence(character))]


def say_absences(draft: Draft, found: Iterable[tuple[Character, str]]) -> None:
    for character, state in found:
        with draft.report.concerning(character):
            draft.say(character, Span(f" is {state}", "mixed"))


def _absence(character: Character) -> str:
    states = {"down": character.down, "away": character.away}
    return " and ".join(state for state, holds in states.items() if holds)
