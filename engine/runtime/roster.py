"""Finds characters by what people type. It knows only those whom the seat can see."""

import re
from collections.abc import Iterable, Sequence
from fnmatch import translate
from functools import lru_cache
from typing import Literal

from engine.base import limits
from engine.base.errors import Refusal
from engine.base.text import advice, cite, fold, listing, quote, visible
from engine.dice.parser import begins_roll
from engine.model.campaign import SIDES, Character
from engine.runtime.words import Word

MOST_WORDS_IN_A_NAME = 5  # A longer name needs quotes.
_GROUPS = (*SIDES, "all")
_WORD = re.compile(r"[^\s,.;:!?()\[\]\"“”]+")

# Whether a word for several takes in the dead. Where it says who is to act, they are left out.
DeadInGroups = Literal["included", "not of party", "left out"]


class Roster:
    """Some characters, by their folded names."""

    def __init__(self, characters: Iterable[Character]) -> None:
        self._by_name = {fold(character.name): character for character in characters}
        self._by_prefix: dict[str, Character] = {}

    @property
    def names(self) -> list[str]:
        return [character.name for character in self._by_name.values()]

    def exact(self, text: str) -> Character | None:
        """Return the character whose whole name this is."""
        return self._by_name.get(fold(text))

    def starting(self, text: str) -> list[Character]:
        """Return those whose names begin so. Zero-width characters in a name need not be typed."""
        prefix = fold(visible(text))
        if not prefix:
            return []
        as_seen = {name: visible(name) for name in self._by_name}
        whole = [name for name, seen in as_seen.items() if seen == prefix]
        begun = (name for name, seen in as_seen.items() if seen.startswith(prefix))
        return [self._by_name[name] for name in whole or begun]

    def with_words(self, texts: Sequence[str]) -> list[Character]:
        """Return those whose names have all these as whole words. No number or dice can be one."""
        wanted = set(map(fold, texts))
        first = fold(texts[0])
        likely = [character for name, character in self._by_name.items() if first in name]
        found = [character for character in likely if wanted <= _words_of(character.name)]
        if found and any(begins_roll(text) or text[:1].isdigit() for text in texts):
            return []
        return found

    def one(self, text: str) -> Character:
        """Return the character of this name, or the only one whose name begins so, or else has this word."""
        prefix = fold(text)
        found = self._by_name.get(prefix) or self._by_prefix.get(prefix)
        if found:
            return found
        matches = self.starting(text)
        if len(matches) == 1:
            return self._by_prefix.setdefault(prefix, matches[0])
        if not matches and prefix not in _GROUPS:
            matches = self.with_words(text.split() or [text])
        if len(matches) == 1:
            return matches[0]
        if matches:
            names = listing(character.name for character in matches)
            raise Refusal(f"{cite(text)} could be {names}. Type more of the name.")
        if "*" in prefix or prefix in SIDES:
            raise Refusal(f"{cite(text)} means several, and this takes one. Type a name.")
        if not self._by_name and text.isalpha() and len(text) <= limits.NAME:
            raise Refusal(f"There is no character {cite(text)}. Add one with: add {quote(text)}")
        raise Refusal(f"There is no character {cite(text)}. {advice(text, self.names)}")

    def group(self, word: Word, text: str, dead: DeadInGroups = "not of party") -> list[Character] | None:
        """Return those meant by `party`, `foes`, `all` or `gob*`, or None if the text is no word for several."""
        key = fold(text)
        if word.quoted or self.exact(text):
            return None
        if key in SIDES:
            found = [member for member in self._by_name.values() if _is_on_side(member, key)]
            if key == "party" and dead != "included":
                found = [member for member in found if not member.dead]
        elif key == "all" and not self.starting(key):  # It came later, so even the start of a name wins.
            found = [member for member in self._by_name.values() if not member.away]
        elif "*" in key:
            pattern = re.compile(translate(key.replace("[", "[[]").replace("?", "[?]")))
            found = [self._by_name[name] for name in filter(pattern.match, self._by_name)]
        else:
            return None
        if not found:
            raise Refusal(f"Nobody here matches {cite(text)}.")
        if dead == "left out":
            found = [member for member in found if not member.dead]
            if not found:
                raise Refusal(f"Everyone who matches {cite(text)} is dead.")
        return found


@lru_cache(maxsize=2 * limits.CHARACTERS)
def _words_of(name: str) -> frozenset[str]:
    """Return a name's words, folded. One with a hyphen counts whole, and so does each of its parts."""
    words = _WORD.findall(name) + _WORD.findall(name.replace("-", " "))
    return frozenset(fold(visible(word)) for word in words) - {""}


def _is_on_side(character: Character, side: str) -> bool:
    if character.away:
        return False
    if side == "foes":
        return character.is_foe  # A neutral NPC is not one, whatever their `side`.
    return character.side == side
