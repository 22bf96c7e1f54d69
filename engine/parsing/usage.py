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
    return [arg for arg in command.arguments if isinstance(arg, Arg) or seat.is_gm or not arg.gm_only]


def usage(command: Command, seat: Seat, brief: bool = False) -> str:
    """If `brief`, leave out the keywords that are optional."""
    shown = [arg for arg in allowed(command, seat) if not brief or isinstance(arg, Arg) or arg.required]
    words = (spelled(arg) if is_required(arg) else f"[{spelled(arg)}]" for arg in shown)
    return " ".join([command.name, *words])


def misuse(command: Command, seat: Seat, message: str) -> Refusal:
    return Refusal(f"{message} Usage: {usage(command, seat, brief=True)}")
