"""The ways in which one argument can take the next words of a line."""

from collections import deque
from collections.abc import Iterator, Sequence
from enum import IntEnum
from itertools import accumulate
from typing import Any, NamedTuple

from engine.api.kinds import Args, Kind, Number, Text, Who
from engine.base.errors import Refusal
from engine.base.text import cite, find, fold, listing, quote, starting
from engine.dice.parser import looks_like_dice, parse, parse_start
from engine.model.campaign import SIDES, Character
from engine.parsing.common_kinds import Notation, Several, Words
from engine.runtime.draft import Draft
from engine.runtime.words import Word, as_typed

_MOST_WORDS_IN_A_NAME = 5
_MOST_LISTS = 12


class Fit(IntEnum):
    """How well a word fits its place, best first."""

    EXACT = 0
    NAME = 1
    PREFIX = 2
    ANY_TEXT = 3


class Match(NamedTuple):
    """A value, the fit of each word that it took, and a spelling that will always mean the same."""

    value: Any
    fits: tuple[Fit, ...]
    spelling: str


def matches(kind: Kind, words: Sequence[Word], draft: Draft, args: Args) -> Iterator[Match]:
    """Yield each way to read the start of `words`. A Refusal says why no further word fits."""
    match kind:
        case Several() | Who(each=True):
            yield from _several(words, draft, isinstance(kind, Several) and kind.numbered)
        case Who(sides=True) if not words[0].quoted and fold(words[0].text) in SIDES:
            yield Match(fold(words[0].text), (Fit.EXACT,), words[0].raw)
        case Who():
            for size, character, fit in _named(words, draft):
                yield Match(character, (fit,) * size, quote(character.name))
        case Notation() if not find(words[0].text, kind.words):
            yield _expression(words)
        case Notation():
            yield Match(fold(words[0].text), (Fit.EXACT,), words[0].raw)
        case Words():
            text = kind.read(words[0].text if len(words) == 1 and not kind.as_typed else as_typed(words))
            yield Match(text, (Fit.ANY_TEXT,) * len(words), quote(text))
        case _:
            choices = kind.choices(draft, args)
            for size in range(min(len(words), _MOST_WORDS_IN_A_NAME), 1, -1):
                if choice := find("".join(word.text for word in words[:size]), choices):
                    yield Match(kind.read(choice, draft, args), (Fit.EXACT,) * size, quote(choice))
            yield read_word(kind, words[0].text, draft, args)


def read_word(kind: Kind, text: str, draft: Draft, args: Args) -> Match:
    """Read one word as it is, or else as the only one of the kind's choices that begins so."""
    try:
        fit = Fit.ANY_TEXT if isinstance(kind, Text) else Fit.EXACT
        return Match(kind.read(text, draft, args), (fit,), quote(text))
    except Refusal:
        candidates = starting(text, kind.choices(draft, args)) if fold(text) else []
        if not candidates:
            raise
    if len(candidates) > 1:
        raise Refusal(f"{cite(text)} could be {listing(candidates)}. Type more of it.")
    return Match(kind.read(candidates[0], draft, args), (Fit.PREFIX,), quote(candidates[0]))


def characters_in(word: Word, text: str, draft: Draft) -> list[Character]:
    """Read a keyword's list of characters, as in `half=gob*,Ogre`."""
    roster = draft.roster(word)
    if whole := roster.exact(text):
        return [whole]
    found: dict[str, Character] = {}
    for part in text.split(","):
        some = roster.group(word, part) or [roster.one(part)]
        draft.dice.charge(len(some) // 4)
        found |= {it.id: it for it in some}
    return list(found.values())


def _named(
    words: Sequence[Word], draft: Draft, numbered: bool = False
) -> Iterator[tuple[int, Character, Fit]]:
    """Yield the characters that `words` can begin with. An exact name needs no quotes round its spaces."""
    texts = [word.text[: word.equals] if numbered else word.text for word in words[:_MOST_WORDS_IN_A_NAME]]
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
    stuck = None
    for at in range(len(words) + 1):
        if at not in reached:
            continue
        chosen, fits = reached.pop(at)
        if chosen:
            longest.append((chosen, fits))
        try:
            for size, some, fit in _next_of_several(words[at : at + _MOST_WORDS_IN_A_NAME], draft, numbered):
                given = words[at + size - 1].assignment if numbered else None
                number = Number().read(given[2]) if given else None
                more = {it.id: (it, number) if numbered else it for it in some}
                if number is None:  # A number given for one stands, even if a later group has them too.
                    more = {id: it for id, it in more.items() if id not in chosen}
                draft.dice.charge(len(some) // 4)
                reached.setdefault(at + size, (chosen | more, fits + (fit,) * size))
        except Refusal as refusal:
            stuck = None if reached else Stuck(str(refusal), at)
    for chosen, fits in longest:
        names = (quote((it[0] if numbered else it).name) for it in chosen.values())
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


def _expression(words: Sequence[Word]) -> Match:
    if not looks_like_dice(words[0].text):
        raise Refusal(f"{cite(words[0].text)} is not a number or dice, such as 7 or 2d6+1.")
    spelled = [word.text if word.quoted else word.raw for word in words]
    try:
        length = len(parse_start(" ".join(spelled))[0].text)
        ends = accumulate(len(text) + 1 for text in spelled)
        size = next(size for size, end in enumerate(ends, 1) if end > length)
        # It is read again, in case it ended inside a quoted word.
        expression = parse(" ".join(spelled[:size]))
    except Refusal as refusal:
        raise Stuck(str(refusal), len(words)) from None
    return Match(expression, (Fit.EXACT,) * size, as_typed(words[:size]))


class Stuck(Refusal):
    """A refusal that came after some words did fit. The reading that got furthest explains a bad line."""

    def __init__(self, message: str, progress: int) -> None:
        super().__init__(message)
        self.progress = progress
