"""The name of a new character, which takes every word that is left, and so must not take a mistyped one."""

import re
from collections.abc import Collection, Iterator, Sequence

from engine.api.kinds import Args
from engine.base.errors import Refusal
from engine.base.text import cite, find, in_quotes, visible
from engine.commands.character_fields import character_settings
from engine.parsing.common_kinds import Words
from engine.parsing.match import Match
from engine.parsing.matching import Phrased, matches
from engine.runtime.draft import Draft
from engine.runtime.words import Word, as_typed

_KEY_AND_NUMBER = r"(?<=\s)(?:([^\W\d]+)(?::\s*|\s+)([-+]?\d\S*)|(\d+) ?(hp|HP)\b)"


class NewName(Phrased, Words):
    """A name of any number of words. Unless it is in quotes, it may not hold what looks like an argument."""

    def matches(self, words: Sequence[Word], draft: Draft, args: Args) -> Iterator[Match]:
        typed = as_typed(words)
        if not all(word.quoted for word in words):
            keys = [*character_settings(draft, None), "count"]
            fault = _stray_keyword(typed, keys) or _stray_term(typed)
            if fault:
                raise Refusal(f"{fault} To keep it in the name, type the name as {in_quotes(typed)}.")
        for match in matches(Words(), words, draft, args):
            yield match._replace(value=visible(match.value).strip())


def _stray_keyword(name: str, keys: Collection[str]) -> str | None:
    """Return a fault for the `hp 7` of "Imp hp 7". With a capital, as in "Mind 2", a field is only a word."""
    for match in re.finditer(_KEY_AND_NUMBER, name):
        word, value = match[1] or match[4], match[2] or match[3]
        key = find(word, keys)
        if key and not word.istitle():
            return f"{cite(match[0])} sets nothing: that is {key}={value}."
    return None


def _stray_term(name: str) -> str | None:
    """Return a fault if part of a name looks like dice, a number of copies, or a word such as `adv`."""
    # A bare die that begins a name with a capital, as in "D20" or "W4 Unit", is no amount of anything.
    words = re.sub(r"^[^\W\da-z]\d+\b", "_", name)
    if not re.search(r"\d|\s(?:adv|dis|secret)\Z", words):
        return None

    from engine.dice.terms import DIE, last_switch, term_in

    term = term_in(words)
    if term and (term.start() or " " in name or re.match(DIE, name)):
        copies = re.fullmatch(r"[x*]\s*(\d+)", term[0])
        if not copies and term.start() == 0:
            copies = re.match(f"({DIE}.*)", term[0])
        if copies:
            return f"{cite(term[0])} makes no copies: that is count={copies[1]}."
        return f"{cite(term[0])} looks like part of a roll. Dice go in hp= or count=."
    switch = last_switch(words)
    if switch and switch.start() and switch[0].islower():
        hint = " A character whom players do not see is hidden." if switch[1] == "secret" else ""
        return f"{cite(switch[0])} would do nothing.{hint}"
    return None
