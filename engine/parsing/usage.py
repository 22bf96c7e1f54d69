"""Writes out how a command is typed."""

import re
from collections.abc import Sequence

from engine.api.declarations import Arg, Command, Keyword
from engine.api.kinds import Flag, Number, Who
from engine.base.errors import Refusal
from engine.base.text import cite
from engine.dice.grammar import plain_signs
from engine.model.seats import Seat
from engine.parsing.common_kinds import is_several
from engine.runtime.words import Word, as_typed


def label(argument: Arg | Keyword) -> str:
    if argument.label:
        return argument.label
    if isinstance(argument, Keyword) and isinstance(argument.kind, Number):
        return "N"
    if isinstance(argument, Keyword) and isinstance(argument.kind, Who):
        return "WHO"
    return argument.name.upper() + ("..." if is_several(argument.kind) else "")


def spelled(argument: Arg | Keyword) -> str:
    if isinstance(argument, Arg):
        return label(argument)
    if isinstance(argument.kind, Flag):
        return argument.name
    value = f"={label(argument)}"
    return argument.name + (value if argument.bare is None else f"[{value}]")


def is_required(argument: Arg | Keyword) -> bool:
    return not argument.optional if isinstance(argument, Arg) else argument.required


def allowed(command: Command, seat: Seat) -> list[Arg | Keyword]:
    return [arg for arg in command.arguments if isinstance(arg, Arg) or seat.is_gm or not arg.gm_only]


def usage(command: Command, seat: Seat, brief: bool = False) -> str:
    """If `brief`, leave out the keywords that are optional."""
    shown = [arg for arg in allowed(command, seat) if not brief or isinstance(arg, Arg) or arg.required]
    words = (spelled(arg) if is_required(arg) else f"[{spelled(arg)}]" for arg in shown)
    return " ".join([command.name, *words])


def misuse(command: Command, seat: Seat, message: str) -> Refusal:
    return Refusal(f"{message} Usage: {usage(command, seat, brief=True)}")


def surplus(command: Command, seat: Seat, words: Sequence[Word]) -> Refusal:
    """Refuse words that no place is left for, with the keyword that they were probably meant as."""
    typed = plain_signs(as_typed(words)).lower()
    keys = [argument.name for argument in allowed(command, seat) if isinstance(argument, Keyword)]
    guesses = (
        (r"([-+]) ?(\d+)", r"mod=\1\2"),
        (r"x ?(\d+)", r"count=\1"),
        (r"([a-z-]+):? (\S+)", r"\1=\2"),
        (r"([a-z]+)(\d+)", r"\1=\2"),
        (r"(adv|dis)(?:adv)?antage", r"\1"),
        (r"(\d+) ([a-z]+)", r"\2=\1"),
    )
    meant = (match.expand(ours) for theirs, ours in guesses if (match := re.fullmatch(theirs, typed)))
    if keyword := next((word for word in meant if word.partition("=")[0] in keys), None):
        hint = f" Did you mean {keyword}?"
    elif typed == "secret":
        hint = (
            " Did you mean hidden?" if "hidden" in keys else " To hide the entry, begin the line with secret."
        )
    else:
        hint = " A note begins with #." if command.rolls and typed.isalpha() else ""
    return misuse(command, seat, f"{cite(words[0].text)} is one word too many.{hint}")
