"""Attacks under every ruleset: the likely targets, who of a crowd takes part, and who is down or away."""

from collections.abc import Iterable, Sequence

from engine.api.declarations import Command
from engine.base.errors import Refusal
from engine.base.lines import Span
from engine.model.campaign import Character
from engine.runtime.draft import Draft


def likely_targets(draft: Draft, who: Character) -> list[str]:
    """Name the living who are in sight. First come those who are up, on the other side, and in the fight."""
    fight = draft.campaign.fight
    fighting = set(fight.present) if fight else set()

    def unlikeliness(other: Character) -> tuple[bool, ...]:
        is_friend = other.neutral or other.side == who.side
        return other.id == who.id, other.down or other.away, is_friend, other.id not in fighting

    others = [other for other in draft.campaign.characters.values() if draft.seat.sees(other)]
    return [other.name for other in sorted(others, key=unlikeliness) if not other.dead]


def able_to_act(command: Command, actors: Sequence[Character]) -> Sequence[Character]:
    """Return who makes a command. Of a crowd that attacks, it is those who are up and here."""
    if len(actors) < 2 or not command._is_attack:
        return actors
    able = [actor for actor in actors if not actor.down and not actor.away]
    if not able:
        raise Refusal("All of those are down or away. To have one act anyway, name them alone.")
    return able


def absences(
    command: Command, actors: Sequence[Character], named: Iterable[Character]
) -> list[tuple[Character, str]]:
    """Return those with a part in an attack who are `dead`, `down`, `away` or `down and away`."""
    acting = {actor.id for actor in actors}
    others = [character for character in named if character.id not in acting]
    if command.common or not (others or command._is_attack):
        return []
    involved = [*able_to_act(command, actors), *others]
    return [(character, _absence(character)) for character in involved if character.down or character.away]


def say_absences(draft: Draft, found: Iterable[tuple[Character, str]]) -> None:
    """Add a line for each of the `absences`, for those who can see the character."""
    for character, state in found:
        with draft.report.concerning(character):
            draft.say(character, Span(f" is {state}", "mixed"))


def _absence(character: Character) -> str:
    if character.dead:
        return "dead"
    states = {"down": character.down, "away": character.away}
    return " and ".join(state for state, holds in states.items() if holds)
