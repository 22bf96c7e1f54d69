"""What a person should know about a line before they press Enter."""

from contextlib import suppress

from engine.base.errors import Refusal
from engine.parsing.dispatch import execute, interpret
from engine.runtime.attacks import absences
from engine.runtime.draft import Draft, Reached
from engine.runtime.words import split


def cautions(draft: Draft, line: str) -> list[str]:
    """Return a sentence for each character in an attack who is down or away. The draft is used up."""
    try:
        call = interpret(draft, split(line))
        command, actors, named = call.command, call.actors, call.named
        if command.common:
            # `secret`, `use` and their like lead to another command, which the report names once it has begun.
            draft.counting = True
            with suppress(Reached):
                execute(draft, call)
            report = draft.report
            command = next((inner for inner in draft.commands.values() if inner.name == report.verb), command)
            actors, named = report.actors, list(report.about.values())
        found = absences(command, actors, named)
    except Refusal:
        return []
    return [f"{character.name} is {state}" for character, state in found if draft.seat.sees(character)]
