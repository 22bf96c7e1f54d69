"""The single commands that a line comes to, through any macros and `secret`."""

from collections.abc import Iterator
from typing import NamedTuple

from engine.api.declarations import Command
from engine.base import limits
from engine.base.errors import Refusal
from engine.commands.log import secret
from engine.parsing.dispatch import expand_macros, look_up
from engine.runtime.draft import Draft
from engine.runtime.parts import NotAPart
from engine.runtime.words import Phrase


class LineStep(NamedTuple):
    """One command, and the line that runs it. It `is_secret` if it stood after `secret`."""

    command: Command
    line: Phrase
    is_secret: bool

    def check_can_be_a_part(self) -> None:
        """Refuse a command that acts on earlier entries, or on the host's files."""
        if self.command._replays or self.command.role == "host":
            raise NotAPart(f"{self.command.name} works only as a command by itself.")


def steps_of(draft: Draft, line: Phrase, is_secret: bool = False, depth: int = 0) -> Iterator[LineStep]:
    """Yield the commands that a line runs, in order. Their arguments are not read."""
    if depth > limits.NESTING:
        raise Refusal(f"Macros nest at most {limits.NESTING} deep. Does one call itself?")
    inner_lines = expand_macros(draft, line)
    if len(inner_lines) > 1:
        draft.dice.charge(len(inner_lines))
        for inner in inner_lines:
            yield from steps_of(draft, inner, is_secret, depth + 1)
        return
    command, rest = look_up(draft, line)
    if command.run is secret.run:
        yield from steps_of(draft, rest, True, depth + 1)
    else:
        yield LineStep(command, line, is_secret)
