"""Reads the words that name characters: one, or a list that may have groups and initiatives in it."""

from collections import deque
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from engine.base.errors import Refusal
from engine.base.text import fold, quote, visible
from engine.model.campaign import Character
from engine.parsing.common_kinds import Several
from engine.parsing.match import Fit, Match, Stuck
from engine.runtime.draft import Draft
from engine.runtime.roster import MOST_WORDS_IN_A_NAME
from engine.runtime.words import Word

# What follows a list seldom reads as more names, so only the longest lists are worth trying.
_MOST_LISTS = 12
# Gathering this many characters counts as one die against the limit on a command's work.
_CHARACTERS_PER_DIE = 4


class _NameList(NamedTuple):
    """The characters that some words name, by id, each with any initiative; and the fit of each word."""

    members: dict[str, tuple[Character, float | None]]
    fits: tuple[Fit, ...]

    def then(
        self, characters: Sequence[Character], initiative: float | None, fits: tuple[Fit, ...]
    ) -> "_NameList":
        """Return this list with more characters. An initiative stands, even if a later group has them too."""
        members = dict(self.members)
        for character in characters:
            if initiative is not None or character.id not in members:
                members[character.id] = character, initiative
        return _NameList(members, self.fits + fits)

    def as_match(self, numbered: bool) -> Match:
        """Return the list as a match: of characters, or if `numbered`, of pairs with their initiatives."""
        pairs = list(self.members.values())
        characters = [character for character, _ in pairs]
        spelling = " ".join(quote(character.name) for character in characters)
        return Match(pairs if numbered else characters, self.fits, spelling)


def characters_in(word: Word, text: str, draft: Draft) -> list[Character]:
    """Read a keyword's list of characters, as in `half=gob*,Ogre`."""
    roster = draft.roster(word)
    whole = roster.exact(text)
    if whole:
        return [whole]
    found: dict[str, Character] = {}
    for part in text.split(","):
        characters = roster.group(word, part) or [roster.one(part)]
        draft.dice.charge(len(characters) // _CHARACTERS_PER_DIE)
        found |= {character.id: character for character in characters}
    return list(found.values())


def named_characters(
    words: Sequence[Word], draft: Draft, numbered: bool = False
) -> Iterator[tuple[Character, tuple[Fit, ...]]]:
    """Yield each character that `words` can begin with, and the fit of each word that names them.

    An exact name needs no quotes round its spaces.
    """
    texts = _texts_of_longest_name(words, numbered)
    for size in range(len(texts), 1, -1):
        # Trusted words come first, and one that a player adds must not finish a hidden name.
        roster = draft.roster(words[size - 1])
        character = roster.exact("".join(texts[:size]))
        if character:
            yield character, (Fit.NAME,) * size
            continue
        # "red dragon" is the Adult Red Dragon, even if "red" alone is someone else.
        found = roster.with_words(texts[:size])
        if len(found) == 1:
            yield found[0], (Fit.NAME,) * (size - 1) + (Fit.WORD,)
    roster = draft.roster(words[0])
    first = _name_in(words[0], numbered)
    character = roster.one(first)
    fit = Fit.WORD
    if roster.exact(first):
        fit = Fit.NAME
    elif fold(visible(character.name)).startswith(fold(visible(first))):
        fit = Fit.PREFIX
    yield character, (fit,)


def _texts_of_longest_name(words: Sequence[Word], numbered: bool) -> list[str]:
    """Return as many of the first words as could be one name. It ends at an =, and before a bare dash."""
    texts = []
    for word in words[:MOST_WORDS_IN_A_NAME]:
        text = _name_in(word, numbered)
        if not fold(text):
            break
        texts.append(text)
        if word.equals:
            break
    return texts


def lists_of_characters(words: Sequence[Word], draft: Draft, kind: Several) -> Iterator[Match]:
    """Yield the best list of characters for each number of words taken."""
    numbered = kind.numbered
    lists_by_length = {0: _NameList({}, ())}
    longest: deque[_NameList] = deque(maxlen=_MOST_LISTS)
    own_initiatives: dict[str, float] = {}
    stuck = None
    for at in range(len(words) + 1):
        if at not in lists_by_length:
            continue
        so_far = lists_by_length.pop(at)
        if so_far.members:
            longest.append(so_far)
        try:
            for characters, fits in _next_in_list(words[at : at + MOST_WORDS_IN_A_NAME], draft, kind):
                size = len(fits)
                initiative = _initiative_in(words[at + size - 1], numbered, draft)
                if initiative is not None and len(characters) == 1:
                    _note_initiative(own_initiatives, characters[0], initiative)
                draft.dice.charge(len(characters) // _CHARACTERS_PER_DIE)
                longer = so_far.then(characters, initiative, fits)
                rival = lists_by_length.setdefault(at + size, longer)
                if Fit.WORD in rival.fits and Fit.WORD not in longer.fits:
                    lists_by_length[at + size] = longer
        except Refusal as refusal:
            if not lists_by_length:  # No reading of the earlier words goes on past this one.
                stuck = Stuck(str(refusal), at)
    for name_list in longest:
        yield name_list.as_match(numbered)
    if stuck:
        raise stuck


def _next_in_list(
    words: Sequence[Word], draft: Draft, kind: Several
) -> Iterator[tuple[list[Character], tuple[Fit, ...]]]:
    """Yield the group that the first word names, or else each character that the words can begin with."""
    if not words:
        return
    first = words[0]
    group = draft.roster(first).group(first, _name_in(first, kind.numbered), kind.dead)
    if group:
        yield group, (Fit.EXACT,)
        return
    for character, fits in named_characters(words, draft, kind.numbered):
        yield [character], fits


def _name_in(word: Word, numbered: bool) -> str:
    if numbered:
        return word.text[: word.equals]
    return word.text


def _initiative_in(word: Word, numbered: bool, draft: Draft) -> float | None:
    if not numbered or not word.assignment:
        return None
    return draft.fight_ruleset._read_initiative(word.value)


def _note_initiative(initiatives: dict[str, float], character: Character, initiative: float) -> None:
    """Record the initiative given to one character by name, and refuse a second that differs."""
    if initiatives.setdefault(character.id, initiative) != initiative:
        raise Refusal(f"{character.name} is given two initiatives. Keep one.")
