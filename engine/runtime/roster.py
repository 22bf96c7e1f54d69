"""Finds characters by what people type. It knows only those whom the seat can see."""

import re
from collections.abc import Iterable
from fnmatch import translate

from engine.base.errors import Refusal
from engine.base.text import advice, cite, fold, listing, quote
from engine.model.campaign import SIDES, Character
from engine.runtime.words import Word


class Roster:
    def __init__(self, characters: Iterable[Character]) -> None:
        self._by_name = {fold(character.name): character for character in characters}
        self._by_prefix: dict[str, Character] = {}

    @property
    def names(self) -> list[str]:
        return [character.name for character in self._by_name.values()]

    def exact(self, text: str) -> Character | None:
        return self._by_name.get(fold(text))

    def one(self, text: str) -> Character:
        """Return the character of this name, or the only one whose name begins so."""
        prefix = fold(text)
        if found := self._by_name.get(prefix) or self._by_prefix.get(prefix):
            return found
        matches = [it for name, it in self._by_name.items() if prefix and name.startswith(prefix)]
        if len(matches) == 1:
            return self._by_prefix.setdefault(prefix, matches[0])
        if matches:
            raise Refusal(
                f"{cite(text)} could be {listing(it.name for it in matches)}. Type more of the name."
            )
        if not self._by_name:
            raise Refusal(f"There is no character {cite(text)}. Add one with: add {quote(text[:40])}")
        raise Refusal(f"There is no character {cite(text)}. {advice(text, self.names)}")

    def group(self, word: Word, text: str) -> list[Character] | None:
        """Return those meant by `party`, `foes` or `gob*`, or None if the text is not a word for several."""
        key = fold(text)
        if word.quoted or self.exact(text):
            return None
        if key in SIDES:
            found = [it for it in self._by_name.values() if it.side == key and not it.away]
        elif "*" in key:
            pattern = re.compile(translate(key.replace("[", "[[]").replace("?", "[?]")))
            found = [self._by_name[name] for name in filter(pattern.match, self._by_name)]
        else:
            return None
        if not found:
            raise Refusal(f"Nobody here matches {cite(text)}.")
        return found
