"""Parts a line's keywords and assignments, which may stand anywhere, from its positional words."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from engine.api.declarations import Arg, Command, Keyword
from engine.base.errors import Refusal
from engine.base.text import advice, cite, find
from engine.dice.parser import looks_like_dice
from engine.model.seats import Seat
from engine.parsing.common_kinds import Assignment, Assignments, Nested, Notation, Several, Verbatim
from engine.parsing.usage import allowed, misuse
from engine.runtime.words import Word, split


@dataclass
class Sorted:
    positional: list[Word] = field(default_factory=list)
    keywords: list[tuple[Keyword, Word]] = field(default_factory=list)
    assignments: list[Assignment] = field(default_factory=list)


def places_of(command: Command) -> list[Arg]:
    """Return the arguments that are filled by position."""
    return [arg for arg in command.positional if not isinstance(arg.kind, Assignments)]


def fields_of(command: Command) -> Arg | None:
    """Return the argument that takes `FIELD=VALUE...`, if there is one."""
    return next((arg for arg in command.positional if isinstance(arg.kind, Assignments)), None)


def takes_rest(command: Command) -> bool:
    return any(isinstance(arg.kind, Verbatim | Nested) for arg in command.positional)


def sort_words(command: Command, words: Sequence[Word], needed: int, seat: Seat) -> Sorted:
    """`needed` is how many positional words there must be. A flag's name is one, if they would fall short."""
    if takes_rest(command):
        return _around_text(command, words)
    result = Sorted()
    spare = sum(word.equals is None for word in words) - needed
    for word in words:
        if word.unclosed:
            raise Refusal(f"The quote in {cite(word.raw)} is not closed.")
        word = _spelled_out(command, word)
        keyword, assignment = _keyword(command, word), word.assignment
        if assignment is None:
            if keyword and keyword._bare is not None and spare > 0:
                spare -= 1
                result.keywords.append((keyword, word))
            else:
                result.positional.append(word)
        elif keyword and assignment[1] == "=":
            result.keywords.append((keyword, word))
        elif fields_of(command):
            result.assignments.append(Assignment(*assignment, word.quoted))
        elif _may_hold_equals(command, word):
            result.positional.append(word)
        else:
            raise _no_such_keyword(command, Assignment(*assignment), seat)
    return result


def _around_text(command: Command, words: Sequence[Word]) -> Sorted:
    """Free text may hold anything, so a keyword counts only as its first or last word."""
    result = Sorted()
    for at, word in enumerate(words):
        keyword = _keyword(command, word) if at in (0, len(words) - 1) else None
        if keyword and word.assignment and word.assignment[1] == "=":
            result.keywords.append((keyword, word))
        else:
            result.positional.append(word)
    return result


def _spelled_out(command: Command, word: Word) -> Word:
    if not word.quoted and (shorthand := find(word.text, command.shorthands)):
        return split(command.shorthands[shorthand]).words[0]._replace(trusted=word.trusted)
    return word


def _keyword(command: Command, word: Word) -> Keyword | None:
    if word.quoted:
        return None
    keywords = {keyword.name: keyword for keyword in command.keywords}
    name = find(word.assignment[0] if word.assignment else word.text, keywords)
    return keywords[name] if name else None


def _may_hold_equals(command: Command, word: Word) -> bool:
    """`Mira=12` gives an initiative, and `5d10cs>=7` is dice."""
    kinds = [arg.kind for arg in command.positional]
    if Several(numbered=True) in kinds:
        return True
    is_dice = looks_like_dice(word.text) or word.text[: word.equals].endswith(("<", ">"))
    return is_dice and any(isinstance(kind, Notation) for kind in kinds)


def _no_such_keyword(command: Command, typed: Assignment, seat: Seat) -> Refusal:
    message = f"{command.name} takes no {cite(typed.key + typed.operator)}."
    keywords = [it for it in allowed(command, seat) if isinstance(it, Keyword)]
    if known := [it.name if it._bare is not None else f"{it.name}=" for it in keywords]:
        message += f" {advice(f'{typed.key}=', known)}"
    return misuse(command, seat, message)
