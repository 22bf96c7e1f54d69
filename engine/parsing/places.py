"""Looks things up in a command's declaration: its places, which are filled by position, and its keywords."""

from collections.abc import Callable, Mapping, Sequence
from functools import wraps
from types import UnionType
from typing import Any, TypeVar

from engine.api.declarations import Arg, Command, Keyword
from engine.api.kinds import Kind
from engine.base.text import fold
from engine.parsing.common_kinds import Assignments, Nested, RecordName, Several, Verbatim
from engine.runtime.words import Word

T = TypeVar("T")


def _remembered(work_out: Callable[[Command], T]) -> Callable[[Command], T]:
    """Have a function of a declaration, which never changes, run once for each."""

    @wraps(work_out)
    def recall(command: Command) -> Any:
        known = command._worked_out
        if work_out not in known:
            known[work_out] = work_out(command)
        return known[work_out]

    return recall


@_remembered
def places_of(command: Command) -> Sequence[Arg]:
    """Return the arguments that are filled by position."""
    return [arg for arg in command.positional if not isinstance(arg.kind, Assignments)]


@_remembered
def fields_of(command: Command) -> Arg | None:
    """Return the argument that takes `FIELD=VALUE...`, if there is one."""
    return next((arg for arg in command.positional if isinstance(arg.kind, Assignments)), None)


@_remembered
def record_names_of(command: Command) -> Mapping[str, RecordName]:
    """Return the kind of each argument that names a record."""
    return {each.name: each.kind for each in command.arguments if isinstance(each.kind, RecordName)}


def has_place_of(command: Command, kind: type[Kind] | UnionType) -> bool:
    """Say whether any positional argument is of this kind."""
    return any(isinstance(arg.kind, kind) for arg in command.positional)


@_remembered
def takes_rest(command: Command) -> bool:
    """Say whether the rest of the line is one argument: free text, or another command."""
    return has_place_of(command, Verbatim | Nested)


@_remembered
def takes_initiatives(command: Command) -> bool:
    """Say whether a name may have a number after it, as in `Mira=12`."""
    return any(isinstance(arg.kind, Several) and arg.kind.numbered for arg in command.positional)


def keyword_named_by(command: Command, word: Word) -> Keyword | None:
    """Return the keyword that a word is, or gives a value to. A word in quotes is never one."""
    if word.quoted:
        return None
    return command._keywords_by_fold.get(fold(word.key))
