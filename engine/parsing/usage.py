"""Writes out how a command is typed."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from engine.api.declarations import MOD_DICE, Arg, Command, Keyword
from engine.api.kinds import Flag, Number, Who
from engine.api.ruleset import PluginFailure
from engine.base.errors import Refusal, prefixed
from engine.base.text import cite
from engine.dice.grammar import plain_signs
from engine.model.seats import Seat
from engine.parsing.common_kinds import is_several
from engine.runtime.words import Word, as_typed

# What people type for a keyword, and how we write it.
_KEYWORD_GUESSES = (
    (r"([-+]) ?(\d+)", r"mod=\1\2"),
    (r"x ?(\d+)", r"count=\1"),
    (r"([a-z-]+):? (\S+)", r"\1=\2"),
    (r"([a-z]+)(\d+)", r"\1=\2"),
    (r"(adv|dis)(?:adv)?antage", r"\1"),
    (r"(\d+) ([a-z]+)", r"\2=\1"),
)


class Misuse(Refusal):
    """A line that does not fit its command. The message is the `reason`, and then the command's `usage`."""

    def __init__(self, reason: str, usage: str) -> None:
        super().__init__(f"{reason} Usage: {usage}")
        self.reason = reason
        self.usage = usage


@contextmanager
def refusals_about(subject: str) -> Iterator[None]:
    """Begin any refusal from the block with what it is about, as in `count=: ...`. A plugin's failure is left whole."""
    try:
        yield
    except PluginFailure:
        raise
    except Refusal as refusal:
        raise prefixed(f"{subject}:", refusal) from None


def label(argument: Arg | Keyword) -> str:
    """Return what stands for an argument's value, such as `WHO...` or `N`."""
    if argument.label:
        return argument.label
    if isinstance(argument, Keyword) and isinstance(argument.kind, Number):
        return "N"
    if isinstance(argument, Keyword) and isinstance(argument.kind, Who):
        return "WHO"
    if is_several(argument.kind):
        return f"{argument.name.upper()}..."
    return argument.name.upper()


def spelled(argument: Arg | Keyword) -> str:
    """Return an argument as the usage shows it, such as `STAT` or `mod=N`."""
    if isinstance(argument, Arg):
        return label(argument)
    if isinstance(argument.kind, Flag):
        return argument.name
    if argument.bare is None:
        return f"{argument.name}={label(argument)}"
    return f"{argument.name}[={label(argument)}]"


def is_required(argument: Arg | Keyword) -> bool:
    """Say whether an argument must be given."""
    if isinstance(argument, Arg):
        return not argument.optional
    return argument.required


def allowed(command: Command, seat: Seat, has_effect_dice: bool = False) -> list[Arg | Keyword]:
    """Return the arguments that this seat may give. `mod-dice` is among them only if an effect has dice."""
    arguments = [arg for arg in command.arguments if has_effect_dice or arg is not MOD_DICE]
    return [arg for arg in arguments if isinstance(arg, Arg) or seat.is_gm or not arg.gm_only]


def allowed_keywords(command: Command, seat: Seat, has_effect_dice: bool = False) -> list[Keyword]:
    """Return the keywords that this seat may give."""
    return [argument for argument in allowed(command, seat, has_effect_dice) if isinstance(argument, Keyword)]


def usage(command: Command, seat: Seat, brief: bool = False) -> str:
    """Return the command's name and arguments in one line. If `brief`, leave out the optional keywords."""
    words = [command.name]
    for argument in allowed(command, seat):
        if is_required(argument):
            words.append(spelled(argument))
        elif isinstance(argument, Arg) or not brief:
            words.append(f"[{spelled(argument)}]")
    return " ".join(words)


def misuse(command: Command, seat: Seat, reason: str) -> Misuse:
    """Return a refusal that gives the reason, and then shows how the command is typed."""
    return Misuse(reason, usage(command, seat, brief=True))


def surplus(command: Command, seat: Seat, words: Sequence[Word]) -> Misuse:
    """Return the refusal for words that no place is left for."""
    reason = f"{cite(words[0].text)} is one word too many."
    guess = _guess_at_surplus(command, seat, plain_signs(as_typed(words)).lower())
    if guess:
        reason += f" {guess}"
    return misuse(command, seat, reason)


def _guess_at_surplus(command: Command, seat: Seat, typed: str) -> str:
    """Say what left-over words were probably meant as: a keyword, a wish for secrecy, or a note."""
    keys = [keyword.name for keyword in allowed_keywords(command, seat)]
    for theirs, ours in _KEYWORD_GUESSES:
        match = re.fullmatch(theirs, typed)
        if match and match.expand(ours).partition("=")[0] in keys:
            return f"Did you mean {match.expand(ours)}?"
    if typed == "secret" and "hidden" in keys:
        return "Did you mean hidden?"
    if typed == "secret":
        return "To hide the entry, begin the line with secret."
    if command.rolls and typed.isalpha():
        return "A note begins with #."
    return ""
