"""Parts a line's keywords and assignments, which may stand anywhere, from its positional words."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from itertools import pairwise, takewhile

from engine.api.declarations import Command, Keyword
from engine.api.kinds import Dice, Flag, Text
from engine.base import limits
from engine.base.errors import Refusal
from engine.base.text import advice, cite, find, fold, quote
from engine.dice.parser import looks_like_dice
from engine.model.seats import Seat
from engine.parsing.common_kinds import (
    Assignments,
    LaterFlag,
    Notation,
    ends_with_character,
)
from engine.parsing.places import (
    fields_of,
    has_place_of,
    keyword_named_by,
    places_of,
    takes_initiatives,
    takes_rest,
)
from engine.parsing.usage import allowed_keywords, misuse
from engine.parsing.whole_values import with_whole_values
from engine.runtime.draft import Draft
from engine.runtime.spacing import with_whole_name
from engine.runtime.words import Assignment, Word, as_typed, split


@dataclass
class SortedWords:
    """A line's words by their use. `last_word_for` has the latest assignment's word for each folded key."""

    positional: list[Word] = field(default_factory=list)
    keywords: list[tuple[Keyword, Word]] = field(default_factory=list)
    assignments: list[Assignment] = field(default_factory=list)
    last_word_for: dict[str, Word] = field(default_factory=dict)

    def assign(self, assignment: Assignment, word: Word) -> None:
        """Add an assignment, and refuse one that contradicts the last to the same key."""
        key = fold(assignment.key)
        if assignment.operator == "=":
            check_one_value(self.last_word_for.get(key), word)
        self.last_word_for[key] = word
        self.assignments.append(assignment)


def sort_words(command: Command, words: Sequence[Word], needed: int, draft: Draft) -> SortedWords:
    """Sort a line's words into positional ones, keywords and assignments.

    `needed` is how many positional words there must be. A flag's name is one, if they would fall short.
    """
    if not words:
        return SortedWords()
    if takes_rest(command):
        return _sort_around_text(command, words, draft)
    for word in words:
        if word.unclosed:
            raise Refusal(f"The quote in {cite(word.raw)} is not closed.")
    words = with_whole_values(command, words, draft)
    fields = fields_of(command)
    result = SortedWords()
    spare = sum(word.equals is None for word in words) - needed
    for word in words:
        word = _spelled_out(command, word)
        keyword, assignment = keyword_named_by(command, word), word.assignment
        if assignment is None:
            if keyword and spare > 0 and _counts_bare(command, keyword, word, draft):
                spare -= 1
                result.keywords.append((keyword, word))
            else:
                result.positional.append(word)
        elif keyword and assignment.operator == "=" and not _is_initiative(command, keyword, word, draft):
            result.keywords.append((keyword, word))
        elif fields:
            result.assign(assignment, word)
        elif _may_hold_equals(command, word):
            result.positional.append(word)
        else:
            raise _no_such_keyword(command, assignment, draft.seat)
    while flag := _later_flag(command, result.positional, needed, draft):
        result.keywords.append((flag, result.positional.pop()))
    if fields and isinstance(fields.kind, Assignments):
        flag_words = _take_bare_fields(fields.kind, result, needed, draft)
        _check_text_is_whole(fields.kind, words, set(result.positional), flag_words, draft)
    return result


def _take_bare_fields(kind: Assignments, result: SortedWords, needed: int, draft: Draft) -> set[Word]:
    """Turn the last positional words into assignments, while they name flags. Return those words."""
    taken = set()
    while name := _bare_field(kind, result.positional, needed, draft):
        word = result.positional.pop()
        taken.add(word)
        check_one_value(result.last_word_for.get(fold(name)), word)
        result.assignments.insert(0, Assignment(name, "=", "true"))
    return taken


def check_one_value(earlier: Word | None, later: Word) -> None:
    """Refuse a second value for one key. What is added to a macro, a call or a roll may overrule it."""
    if not earlier or earlier.trusted or earlier.layer != later.layer:
        return
    if _operator_and_value(earlier) != _operator_and_value(later):
        raise Refusal(f"{cite(earlier.raw)} and {cite(later.raw)} cannot both hold. Keep one.")


def _operator_and_value(word: Word) -> tuple[str, str]:
    assignment = word.assignment or Assignment(word.text, "=", "true")
    return assignment.operator, assignment.value.casefold()


def _counts_bare(command: Command, keyword: Keyword, word: Word, draft: Draft) -> bool:
    """Say whether a keyword's bare name counts here. Among those entering a fight, a character's name wins."""
    if keyword._bare is None or isinstance(keyword.kind, LaterFlag):
        return False
    return not (takes_initiatives(command) and draft.roster(word).exact(word.text))


def _is_initiative(command: Command, keyword: Keyword, word: Word, draft: Draft) -> bool:
    """Say whether the likes of `Grouped=12` is the initiative of a character who has a flag's name."""
    name = word.text[: word.equals]
    return takes_initiatives(command) and keyword._bare is not None and bool(draft.roster(word).exact(name))


def _later_flag(command: Command, words: Sequence[Word], needed: int, draft: Draft) -> Keyword | None:
    """Return the LaterFlag that the last word is, unless the line needs that word or it ends a known name."""
    if len(words) <= max(needed, 1) or not words[-1].text.islower():
        return None
    keyword = keyword_named_by(command, words[-1])
    if not keyword or not isinstance(keyword.kind, LaterFlag):
        return None
    if keyword.kind.is_in_name(words, draft):
        return None
    return keyword


def _bare_field(kind: Assignments, words: Sequence[Word], needed: int, draft: Draft) -> str | None:
    """Return the field that the last word turns on, as in `set foes away`. A character's name wins."""
    if len(words) <= needed or words[-1].quoted or not words[-1].text.islower():
        return None
    settings = kind.settings(draft, None)
    name = find(words[-1].text, settings)
    if not name or not isinstance(settings[name].field.kind, Flag) or not kind.may_be_bare(name):
        return None
    if ends_with_character(words, draft):
        return None
    if len(words) == 1 and draft.roster(words[-1]).starting(name):
        return None
    return name


def _check_text_is_whole(
    kind: Assignments, words: Sequence[Word], names: Collection[Word], flags: Collection[Word], draft: Draft
) -> None:
    """Refuse `Hobb at=Drowned Rat`, where the end of a value would be taken for more of a name."""
    has_name = False
    for at, (word, after) in enumerate(pairwise(words)):
        has_name |= word in names
        if not (has_name and word.assignment and (after in names or after in flags)):
            continue
        key, operator, value, _ = word.assignment
        rest = [after, *takewhile(names.__contains__, words[at + 2 :])]
        if re.match(r"\(|[a-z]+:? \d", as_typed(rest)):
            raise Refusal(
                f"{cite(as_typed(rest))} is no part of {key}=. Put a name first, and # before a note."
            )
        settings = kind.settings(draft, None)
        name = find(key, settings)
        if not name or not value or not word.raw.endswith(value):
            continue
        value_kind = settings[name].field.kind
        if not isinstance(value_kind, Text):
            continue
        # A bare flag may follow a place or a seat, but after prose it is more likely a word of it.
        if after in names or value_kind.longest > limits.NAME:
            whole = " ".join([value, *(later.text for later in rest)])
            raise Refusal(f"A value with spaces goes in quotes: {key}{operator}{quote(whole)}")


def _sort_around_text(command: Command, words: Sequence[Word], draft: Draft) -> SortedWords:
    """Sort the words of a command that ends in free text. A keyword counts only before that, or last of all."""
    result = SortedWords()
    places_before = len(places_of(command)) - 1
    if words and words[0].assignment and keyword_named_by(command, words[0]):
        words = with_whole_name(words, draft.roster(words[0]))
    for at, word in enumerate(words):
        may_be_keyword = len(result.positional) <= places_before or at == len(words) - 1
        keyword = may_be_keyword and keyword_named_by(command, word)
        if keyword and word.assignment and word.assignment.operator == "=":
            result.keywords.append((keyword, word))
        else:
            result.positional.append(word)
    return result


def _spelled_out(command: Command, word: Word) -> Word:
    """Return the keyword that a shorthand stands for, and any other word as it is."""
    shorthand = not word.quoted and find(word.text, command.shorthands)
    if not shorthand:
        return word
    meaning = split(command.shorthands[shorthand]).words[0]
    return meaning._replace(trusted=word.trusted, layer=word.layer)


def _may_hold_equals(command: Command, word: Word) -> bool:
    """Say whether a word with = in it can be positional: the initiative `Mira=12`, or the dice `5d10cs>=7`."""
    if takes_initiatives(command):
        return True
    is_dice = looks_like_dice(word.text) or word.text[: word.equals].endswith(("<", ">"))
    return is_dice and has_place_of(command, Notation | Dice)


def _no_such_keyword(command: Command, typed: Assignment, seat: Seat) -> Refusal:
    message = f"{command.name} takes no {cite(typed.key + typed.operator)}."
    keywords = allowed_keywords(command, seat)
    known = [f"{keyword.name}=" if keyword._bare is None else keyword.name for keyword in keywords]
    if known:
        message += f" {advice(f'{typed.key}=', known)}"
    return misuse(command, seat, message)
