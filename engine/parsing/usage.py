"""Writes out how a command is typed."""

from engine.api.declarations import Arg, Command, Keyword
from engine.api.kinds import Flag, Number, Who
from engine.base.errors import Refusal
from engine.model.seats import Seat
from engine.parsing.common_kinds import is_several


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
    return [it for it in command.arguments if isinstance(it, Arg) or seat.is_gm or not it.gm_only]


def usage(command: Command, seat: Seat, brief: bool = False) -> str:
    """If `brief`, leave out the keywords that are optional."""
    shown = [it for it in allowed(command, seat) if not brief or isinstance(it, Arg) or it.required]
    return " ".join([command.name, *(spelled(it) if is_required(it) else f"[{spelled(it)}]" for it in shown)])


def misuse(command: Command, seat: Seat, message: str) -> Refusal:
    return Refusal(f"{message} Usage: {usage(command, seat, brief=True)}")
