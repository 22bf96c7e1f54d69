"""The ways in which one argument can take the next words of a line."""

from collections import deque
from collections.abc import Iterator, Sequence
from enum import IntEnum
from typing import Any, NamedTuple

from engine.api.kinds import Args, Dice, Kind, Text, Who
from engine.base import limits
from engine.base.errors import Refusal
from engine.base.text import cite, find, fold, is_blank, listing, quote, starting
from engine.dice.parser import begins_roll, parse_typed
from engine.model.campaign import SIDES, Character
from engine.model.order import read_initiative
from engine.parsing.common_kinds import Notation, OneWord, Several, Words
from engine.parsing.expressions import check_begins_roll, check_names_nobody, read_words
from engine.runtime.draft import Draft
from engine.runtime.roster import MOST_WORDS_IN_A_NAME
from engine.runtime.words import Word, as_typed

_MOST_LISTS = 12


class Fit(IntEnum):
    """How well a word fits its place, best first."""

    EXACT = 0
    NAME = 1
    PREFIX = 2
    ANY_TEXT = 3


class Match(NamedTuple):
    """A value, the fit of each word that it took, and a spelling that will always mean the same.

    Dice also take the words after them, which may be a `note` or ask for a secret entry.
    """

    value: Any
    fits: tuple[Fit, ...]
    spelling: str
    note: str = ""
    is_secret: bool = False


class Phrased(Kind):
    """A kind that reads its own words."""

    def matches(self, words: Sequence[Word], draft: Draft, args: Args) -> Iterator[Match]:
        raise NotImplementedError


def matches(kind: Kind, words: Sequence[Word], draft: Draft, args: Args) -> Iterator[Match]:
    """Yield each way to read the start of `words`. A Refusal says why no further word fits."""
    match kind:
        case Phrased():
            yield from kind.matches(words, draft, args)
        case Several() | Who(each=True):
            yield from _several(words, draft, isinstance(kind, Several) and kind.numbered)
        case Who(sides=True) if not words[0].quoted and fold(words[0].text) in SIDES:
            yield Match(fold(words[0].text), (Fit.EXACT,), words[0].raw)
        case Who():
            for size, character, fit in _named(words, draft):
                yield Match(character, (fit,) * size, quote(character.name))
        case Notation() if not find(words[0].text, kind.words):
            yield from _expression(kind, words, draft)
        case Notation():
            yield Match(fold(words[0].text), (Fit.EXACT,), words[0].raw)
        case Dice():
            yield from (
                match._replace(value=match.value.text) for match in _expression(Notation(), words, draft)
            )
        case OneWord():
            yield Match(kind.read(words[0].text), (Fit.ANY_TEXT,), words[0].raw)
        case Words():
            text = kind.read(words[0].text if len(words) == 1 and not kind.as_typed else as_typed(words))
            check_can_be_seen(kind, text)
            yield Match(text, (Fit.ANY_TEXT,) * len(words), quote(text))
        case _:
            choices = kind.choices(draft, args)
            for size in range(min(len(words), MOST_WORDS_IN_A_NAME), 1, -1):
                if choice := find("".join(word.text for word in words[:size]), choices):
                    yield Match(kind.read(choice, draft, args), (Fit.EXACT,) * size, quote(choice))
            yield read_word(kind, words[0].text, draft, args)


def read_word(kind: Kind, text: str, draft: Draft, args: Args) -> Match:
    """Read one word as it is, or else as the only one of the kind's choices that begins so."""
    if isinstance(kind, Dice) and begins_roll(text):
        text = parse_typed(text).text
    try:
        check_can_be_seen(kind, text)
        fit = Fit.ANY_TEXT if isinstance(kind, Text) else Fit.EXACT
        return Match(kind.read(text, draft, args), (fit,), quote(text))
    except Refusal:
        candidates = starting(text, kind.choices(draft, args)) if fold(text) else []
        if not candidates:
            raise
    if len(candidates) > 1:
        raise Refusal(f"{cite(text)} could be {listing(candidates)}. Type more of it.")
    return Match(kind.read(candidates[0], draft, args), (Fit.PREFIX,), quote(candidates[0]))


def check_can_be_seen(kind: Kind, text: str) -> None:
    """Refuse an invisible name as it is typed. The kind itself takes one, so that a file with one opens."""
    if isinstance(kind, Text) and kind.longest <= limits.NAME and text.strip() and is_blank(text):
        raise Refusal("That has only invisible characters. A name needs one that can be seen.")


def characters_in(word: Word, text: str, draft: Draft) -> list[Character]:
    """Read a keyword's list of characters, as in `half=gob*,Ogre`."""
    roster = draft.roster(word)
    if whole := roster.exact(text):
        return [whole]
    found: dict[str, Character] = {}
    for part in text.split(","):
        some = roster.group(word, part) or [roster.one(part)]
        draft.dice.charge(len(some) // 4)
        found |= {character.id: character for character in some}
    return list(found.values())


def _named(
    words: Sequence[Word], draft: Draft, numbered: bool = False
) -> Iterator[tuple[int, Character, Fit]]:
    """Yield the characters that `words` can begin with. An exact name needs no quotes round its spaces."""
    texts = [word.text[: word.equals] if numbered else word.text for word in words[:MOST_WORDS_IN_A_NAME]]
    for size in range(len(texts), 1, -1):
        if any(word.equals for word in words[: size - 1]) or not all(map(fold, texts[:size])):
            continue
        # Trusted words come first, and one that a player adds must not finish a hidden name.
        if character := draft.roster(words[size - 1]).exact("".join(texts[:size])):
            yield size, character, Fit.NAME
    roster = draft.roster(words[0])
    yield 1, roster.one(texts[0]), Fit.NAME if roster.exact(texts[0]) else Fit.PREFIX


def _several(words: Sequence[Word], draft: Draft, numbered: bool) -> Iterator[Match]:
    """Yield the best list of characters for each number of words taken."""
    reached: dict[int, tuple[dict[str, Any], tuple[Fit, ...]]] = {0: ({}, ())}
    # What follows a list seldom reads as more names, so only the longest lists are worth trying.
    longest: deque[tuple[dict[str, Any], tuple[Fit, ...]]] = deque(maxlen=_MOST_LISTS)
    given_alone: dict[str, float] = {}
    stuck = None
    for at in range(len(words) + 1):
        if at not in reached:
            continue
        chosen, fits = reached.pop(at)
        if chosen:
            longest.append((chosen, fits))
        try:
            for size, some, fit in _next_of_several(words[at : at + MOST_WORDS_IN_A_NAME], draft, numbered):
                given = words[at + size - 1].assignment if numbered else None
                number = read_initiative(given[2]) if given else None
                more = {character.id: (character, number) if numbered else character for character in some}
                if number is None:  # A number given for one stands, even if a later group has them too.
                    more = {id: value for id, value in more.items() if id not in chosen}
                elif len(some) == 1 and given_alone.setdefault(some[0].id, number) != number:
                    raise Refusal(f"{some[0].name} is given two initiatives. Keep one.")
                draft.dice.charge(len(some) // 4)
                reached.setdefault(at + size, (chosen | more, fits + (fit,) * size))
        except Refusal as refusal:
            stuck = None if reached else Stuck(str(refusal), at)
    for chosen, fits in longest:
        names = (quote((value[0] if numbered else value).name) for value in chosen.values())
        yield Match(list(chosen.values()), fits, " ".join(names))
    if stuck:
        raise stuck


def _next_of_several(
    words: Sequence[Word], draft: Draft, numbered: bool
) -> Iterator[tuple[int, list[Character], Fit]]:
    if not words:
        return
    first = words[0]
    if group := draft.roster(first).group(first, first.text[: first.equals] if numbered else first.text):
        yield 1, group, Fit.EXACT
    else:
        yield from ((size, [character], fit) for size, character, fit in _named(words, draft, numbered))


def _expression(kind: Notation, words: Sequence[Word], draft: Draft) -> Iterator[Match]:
    check_begins_roll(words)
    try:
        if kind.use != "typed":
            yield _with_note(kind, words, draft)
            return
        # The words after these dice may be for a later place. If they fit none, the notation says why.
        size = _size_of_expression(words)
        expression = read_words(words[:size], "typed").expression
        yield Match(expression, (Fit.EXACT,) * size, expression.text)
        if size < len(words) and not (whole := read_words(words, "roll")).note and not whole.secret:
            yield Match(whole.expression, (Fit.EXACT,) * len(words), whole.expression.text)
    except Refusal as refusal:
        raise Stuck(str(refusal), len(words)) from None


def _size_of_expression(words: Sequence[Word]) -> int:
    if len(words) == 1 or words[0].quoted:
        return 1

    from engine.dice.terms import words_in_expression

    return words_in_expression([word.raw for word in words], takes_stray_number=False)


def _with_note(kind: Notation, words: Sequence[Word], draft: Draft) -> Match:
    expression, note, is_secret = read_words(words, kind.use)
    size = max(1, len(words) - len(note.split()))
    if note and kind.use == "amount":
        check_names_nobody(words[size:], draft.roster(), kind.words)
    fits = (Fit.EXACT,) * size + (Fit.ANY_TEXT,) * (len(words) - size)
    return Match(
        expression, fits, f"{expression.text} secret" if is_secret else expression.text, note, is_secret
    )


class Stuck(Refusal):
    """A refusal that came after some words did fit. The reading that got furthest explains a bad line."""

    def __init__(self, message: str, progress: int) -> None:
        super().__init__(message)
        self.progress = progress
