"""Parts a line's keywords and assignments, which may stand anywhere, from its positional words."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from itertools import pairwise, takewhile

from engine.api.declarations import FACES, Arg, Command, Keyword
from engine.api.kinds import Choice, Dice, Flag, ListOf, Text
from engine.base import limits
from engine.base.errors import Refusal
from engine.base.text import advice, cite, find, fold, quote
from engine.dice.parser import looks_like_dice
from engine.model.seats import Seat
from engine.parsing.common_kinds import (
    Assignment,
    Assignments,
    LaterFlag,
    Nested,
    Notation,
    Several,
    Verbatim,
)
from engine.parsing.usage import allowed, misuse
from engine.runtime.draft import Draft
from engine.runtime.roster import MOST_WORDS_IN_A_NAME
from engine.runtime.spacing import closed_up, with_label, with_whole_dice, with_whole_list, with_whole_name
from engine.runtime.words import Word, as_typed, split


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


def sort_words(command: Command, words: Sequence[Word], needed: int, draft: Draft) -> Sorted:
    """`needed` is how many positional words there must be. A flag's name is one, if they would fall short."""
    if takes_rest(command):
        return _around_text(command, words, draft)
    if unclosed := next((word for word in words if word.unclosed), None):
        raise Refusal(f"The quote in {cite(unclosed.raw)} is not closed.")
    words = _with_whole_values(command, words, draft)
    result, fields = Sorted(), fields_of(command)
    assigned: dict[str, Word] = {}
    spare = sum(word.equals is None for word in words) - needed
    for word in words:
        word = _spelled_out(command, word)
        keyword, assignment = _keyword(command, word), word.assignment
        if assignment is None:
            if keyword and spare > 0 and _stands_alone(command, keyword, word, draft):
                spare -= 1
                result.keywords.append((keyword, word))
            else:
                result.positional.append(word)
        elif keyword and assignment[1] == "=" and not _is_initiative(command, keyword, word, draft):
            result.keywords.append((keyword, word))
        elif fields:
            if assignment[1] == "=":
                check_one_value(assigned.get(fold(assignment[0])), word)
            assigned[fold(assignment[0])] = word
            result.assignments.append(Assignment(*assignment, word.quoted))
        elif _may_hold_equals(command, word):
            result.positional.append(word)
        else:
            raise _no_such_keyword(command, Assignment(*assignment), draft.seat)
    while later := _later_flag(command, result.positional, draft):
        result.keywords.append((later, result.positional.pop()))
    if fields and isinstance(fields.kind, Assignments):
        flags = set()
        while flag := _bare_field(fields.kind, result.positional, needed, draft):
            flags.add(word := result.positional.pop())
            check_one_value(assigned.get(fold(flag)), word)
            result.assignments.insert(0, Assignment(flag, "=", "true"))
        _check_text_is_whole(fields.kind, words, set(result.positional), flags, draft)
    return result


def check_one_value(earlier: Word | None, later: Word) -> None:
    """Refuse a second value for one key. What is added to a macro, a call or a roll may overrule it."""
    if earlier and earlier.layer == later.layer and not earlier.trusted and _value(earlier) != _value(later):
        raise Refusal(f"{cite(earlier.raw)} and {cite(later.raw)} cannot both hold. Keep one.")


def _value(word: Word) -> tuple[str, str]:
    _, operator, value = word.assignment or ("", "=", "true")
    return operator, value.casefold()


def _with_whole_values(command: Command, words: Sequence[Word], draft: Draft) -> list[Word]:
    """Give back to each keyword what spaces have parted from it."""
    takes_any_key = bool(fields_of(command)) or _takes_initiatives(command)
    waiting = closed_up(words, lambda key: takes_any_key or _keyword(command, key) is not None)
    whole: list[Word] = []
    at = 0
    while at < len(waiting):
        word, size = waiting[at], 1
        if word.assignment and at + 1 < len(waiting):
            keyword = _keyword(command, word)
            if keyword and isinstance(keyword.kind, ListOf | Several):
                word, size = with_whole_list(waiting, at)
                if keyword.kind is FACES and any(looks_like_dice(before.text) for before in whole):
                    _check_no_face_is_apart(word, waiting[at + size :])
            elif isinstance(keyword.kind, Notation | Dice) if keyword else takes_any_key:
                word, size = with_whole_dice(waiting, at)
                if keyword and isinstance(keyword.kind, Dice):
                    free = takewhile(
                        lambda later: _is_only_damage(command, later, draft), waiting[at + size :]
                    )
                    word, size = with_label(word, size, list(free))
        whole.append(word)
        at += size
    return whole


def _check_no_face_is_apart(faces: Word, after: Sequence[Word]) -> None:
    """Once the dice have been named, numbers that end the line after `dice=3` can only be more faces."""
    if after and all(word.raw.isdecimal() for word in after):
        raise Refusal(f"Faces have commas between them: {','.join(word.raw for word in (faces, *after))}")


def _is_only_damage(command: Command, word: Word, draft: Draft) -> bool:
    """Say whether a word is a kind of damage, and could be nothing else on this line."""
    from engine.dice.terms import DAMAGE

    keyword = _keyword(command, word)
    is_flag = keyword is not None and keyword._bare is not None
    if not re.fullmatch(DAMAGE, word.raw) or is_flag or draft.roster(word).starting(word.text):
        return False
    listed = (arg.kind.words for arg in command.positional if isinstance(arg.kind, Choice))
    choices = [choice for some in listed if not callable(some) for choice in some]
    return not find(word.text, [*choices, *command.shorthands, *(stat.name for stat in draft.ruleset.sheet)])


def _stands_alone(command: Command, keyword: Keyword, word: Word, draft: Draft) -> bool:
    """Say whether a keyword's bare name counts here. Among those entering a fight, a character's name wins."""
    if keyword._bare is None or isinstance(keyword.kind, LaterFlag):
        return False
    return not (_takes_initiatives(command) and draft.roster(word).exact(word.text))


def _is_initiative(command: Command, keyword: Keyword, word: Word, draft: Draft) -> bool:
    """`Grouped=12` is the initiative of a character who has a flag's name."""
    name = word.text[: word.equals]
    return _takes_initiatives(command) and keyword._bare is not None and bool(draft.roster(word).exact(name))


def _later_flag(command: Command, words: Sequence[Word], draft: Draft) -> Keyword | None:
    keyword = _keyword(command, words[-1]) if len(words) > 1 and words[-1].text.islower() else None
    if not keyword or not isinstance(keyword.kind, LaterFlag):
        return None
    return None if find("".join(word.text for word in words), keyword.kind.names(draft)) else keyword


def _bare_field(kind: Assignments, words: Sequence[Word], needed: int, draft: Draft) -> str | None:
    """Return the field that the last word turns on, as in `set foes away`. A character's name wins."""
    if len(words) <= needed or words[-1].quoted or not words[-1].text.islower():
        return None
    settings = kind.settings(draft, None)
    name = find(words[-1].text, settings)
    if not name or not isinstance(settings[name].field.kind, Flag) or not kind.may_be_bare(name):
        return None
    roster, ends = draft.roster(words[-1]), [word.text for word in words[-MOST_WORDS_IN_A_NAME:]]
    if any(roster.exact("".join(ends[start:])) for start in range(len(ends))):
        return None
    return None if len(words) == 1 and roster.starting(name) else name


def _check_text_is_whole(
    kind: Assignments, words: Sequence[Word], names: Collection[Word], flags: Collection[Word], draft: Draft
) -> None:
    """Refuse `Hobb at=Drowned Rat`, where the end of a value would be taken for more of a name."""
    has_name = False
    for at, (word, after) in enumerate(pairwise(words)):
        has_name |= word in names
        if not (has_name and word.assignment and (after in names or after in flags)):
            continue
        key, operator, value = word.assignment
        rest = [after, *takewhile(names.__contains__, words[at + 2 :])]
        if re.match(r"\(|[a-z]+:? \d", as_typed(rest)):
            raise Refusal(
                f"{cite(as_typed(rest))} is no part of {key}=. Put a name first, and # before a note."
            )
        settings = kind.settings(draft, None)
        text = settings[name].field.kind if (name := find(key, settings)) else None
        if not isinstance(text, Text) or not value or not word.raw.endswith(value):
            continue
        # A bare flag may follow a place or a seat, but after prose it is more likely a word of it.
        if after in names or text.longest > limits.NAME:
            whole = " ".join([value, *(later.text for later in rest)])
            raise Refusal(f"A value with spaces goes in quotes: {key}{operator}{quote(whole)}")


def _around_text(command: Command, words: Sequence[Word], draft: Draft) -> Sorted:
    """Free text may hold anything, so a keyword counts only before it, or as its last word."""
    result, places_before = Sorted(), len(places_of(command)) - 1
    if words and words[0].assignment and _keyword(command, words[0]):
        words = with_whole_name(words, draft.roster(words[0]))
    for at, word in enumerate(words):
        may_be_keyword = len(result.positional) <= places_before or at == len(words) - 1
        keyword = _keyword(command, word) if may_be_keyword else None
        if keyword and word.assignment and word.assignment[1] == "=":
            result.keywords.append((keyword, word))
        else:
            result.positional.append(word)
    return result


def _spelled_out(command: Command, word: Word) -> Word:
    if not word.quoted and (shorthand := find(word.text, command.shorthands)):
        return split(command.shorthands[shorthand]).words[0]._replace(trusted=word.trusted, layer=word.layer)
    return word


def _keyword(command: Command, word: Word) -> Keyword | None:
    if word.quoted:
        return None
    keywords = {keyword.name: keyword for keyword in command.keywords}
    name = find(word.assignment[0] if word.assignment else word.text, keywords)
    return keywords[name] if name else None


def _takes_initiatives(command: Command) -> bool:
    return any(isinstance(arg.kind, Several) and arg.kind.numbered for arg in command.positional)


def _may_hold_equals(command: Command, word: Word) -> bool:
    """`Mira=12` gives an initiative, and `5d10cs>=7` is dice."""
    if _takes_initiatives(command):
        return True
    is_dice = looks_like_dice(word.text) or word.text[: word.equals].endswith(("<", ">"))
    return is_dice and any(isinstance(arg.kind, Notation | Dice) for arg in command.positional)


def _no_such_keyword(command: Command, typed: Assignment, seat: Seat) -> Refusal:
    message = f"{command.name} takes no {cite(typed.key + typed.operator)}."
    keywords = [argument for argument in allowed(command, seat) if isinstance(argument, Keyword)]
    if known := [keyword.name if keyword._bare is not None else f"{keyword.name}=" for keyword in keywords]:
        message += f" {advice(f'{typed.key}=', known)}"
    return misuse(command, seat, message)
