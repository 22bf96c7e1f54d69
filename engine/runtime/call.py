"""A line, once it has been read against a command's declaration."""

from collections.abc import Sequence
from typing import NamedTuple

from engine.api.declarations import Command
from engine.api.kinds import Args
from engine.model.campaign import Character

# Begins the stored line of a roll that is called for, if only that player and the game master will see it.
SECRET = "secret "


class Call(NamedTuple):
    """A command and its arguments. `spelling` repeats it from any seat and selection, less its dice.

    `actors` are those given as `who`, and `named` is every character on the line. It `is_private` if
    the line has a word that players may not read, and `is_secret` if it asks for a secret entry.
    """

    command: Command
    args: Args
    note: str | None
    spelling: str
    actors: Sequence[Character]
    named: Sequence[Character]
    is_private: bool = False
    is_secret: bool = False
    after_who: str = ""  # Its arguments as they are spelled, without WHO.
