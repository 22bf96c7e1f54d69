"""The name of a new character, which takes every word that is left, and so must not take a mistyped one."""

import re
from collections.abc import Collection, Iterator, Sequence

from engine.api.kinds import Args
from engine.base.errors import Refusal
from engine.base.text import cite, find, quote, visible
from engine.commands.assignments import character_settings
from engine.parsing.common_kinds import Words
from engine.parsing.matching import Match, Phrased, matches
from engine.runtime.draft import Draft
from engine.runtime.words import Word, as_typed

_KEY_AND_NUMBER = r"(?<=\s)(?:([^\W\d]+)(?::\s*|\s+)([-+]?\d\S*)|(\d+) ?(hp|HP)\b)"


class NewName(Phrased, Words):
    """In quotes, anything is a name."""

    def matches(self, words: Sequence[Word], draft: Draft, args: Args) -> Iterator[Match]:
        typed = as_typed(words)
        if not all(word.quoted for word in words) and (
            fault := _stray_keyword(typed, [*character_settings(draft, None), "count"]) or _stray_term(typed)
        ):
            raise Refusal(f"{fault} To keep it in the name, type the name as {_in_quotes(typed)}.")
        for match in matches(Words(), words, draft, args):
            yield match._replace(value=visible(match.value).strip())


def _in_quotes(name: str) -> str:
    return quoted if (quoted := quote(name)) != name else f'"{name}"'


def _stray_keyword(name: str, keys: Collection[str]) -> str | None:
    """Find the `hp 7` of "Imp hp 7". With a capital, as in "Mind 2", a field's name is only a word."""
    for match in re.finditer(_KEY_AND_NUMBER, name):
        word, value = match[1] or match[4], match[2] or match[3]
        if not word.istitle() and (key := find(word, keys)):
            return f"{cite(match[0])} sets nothing: that is {key}={value}."
    return None


def _stray_term(name: str) -> str | None:
    # A bare die that begins a name with a capital, as in "D20" or "W4 Unit", is no amount of anything.
    words = re.sub(r"^[^\W\da-z]\d+\b", "_", name)
    if not re.search(r"\d|\s(?:adv|dis|secret)\Z", words):
        return None

    from engine.dice.terms import DIE, last_switch, term_in

    term = term_in(words)
    if term and (term.start() or " " in name or re.match(DIE, name)):
        if copies := re.fullmatch(r"[x*]\s*(\d+)", term[0]) or (
            not term.start() and re.match(f"({DIE}.*)", term[0])
        ):
            return f"{cite(term[0])} makes no copies: that is count={copies[1]}."
        return f"{cite(term[0])} looks like part of a roll. Dice go in hp= or count=."
    if (switch := last_switch(words)) and switch.start() and switch[0].islower():
        hint = " A character whom players do not see is hidden." if switch[1] == "secret" else ""
        return f"{cite(switch[0])} would do nothing.{hint}"
    return None
