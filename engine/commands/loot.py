"""Finds the amounts of things in a drawn row, such as "9 gold", and offers to put them in the stash."""

import re
from collections.abc import Collection, Iterator, Sequence

from engine.base import limits
from engine.base.plurals import find_either_number
from engine.base.text import find, quote
from engine.commands.holders import Holder, stash_word
from engine.commands.items import holdings
from engine.runtime.draft import Draft

_MOST_OFFERS = 6
_MOST_WORDS = 4
_WORD = r"[^\W\d_]+(?:['’-][^\W\d_]+)*"
_AMOUNT = re.compile(
    rf"""(?<![\w.,/+–-])(?P<lead>(?:worth|for|dc|level|within|after|page)\s+)?
    (?P<amount>[1-9]\d?d[1-9]\d?(?:\s?[+*×x]\s?[1-9]\d{{0,3}})?|[1-9]\d{{0,2}}(?:,\d{{3}}){{1,2}}|[1-9]\d{{0,8}})
    (?:\s+|(?=[csegp]p\b))(?P<words>{_WORD}(?:[ ]{_WORD})*)""",
    re.IGNORECASE | re.VERBOSE,
)
# A name ends before one of these.
_JOINING = frozenset({
    "a", "an", "and", "are", "at", "behind", "but", "by", "each", "for", "from", "hidden", "in", "inside", "is",
    "on", "or", "plus", "that", "the", "to", "under", "which", "who", "with", "worth",
})  # fmt: skip
# What is counted in these is no thing to carry.
_MEASURES = frozenset({
    "damage", "day", "feet", "foot", "ft", "hit", "hour", "hp", "km", "m", "meter", "metre", "mile", "minute",
    "month", "percent", "point", "round", "second", "time", "turn", "week", "xp", "yard", "year",
})  # fmt: skip


def offer_loot(draft: Draft, text: str) -> None:
    """Offer to put in the stash each amount of something that a text names."""
    for name, amount in list(amounts_in(text, _party_items(draft)))[:_MOST_OFFERS]:
        line = f"{draft.verb('item')} {stash_word(draft)} {quote(name)} {amount}"
        draft.offer(line, label=f"Put {amount} {name} in the stash")


def _party_items(draft: Draft) -> list[str]:
    holders: list[Holder] = ["stash", *(who for who in draft.campaign.characters.values() if not who.npc)]
    return [name for holder in holders for name in holdings(draft, holder)]


def amounts_in(text: str, known: Collection[str] = ()) -> Iterator[tuple[str, str]]:
    """Yield each name with its amount, as `item` takes it. A `known` name is preferred to a new one."""
    for match in _AMOUNT.finditer(text):
        words = _name_in(match["words"].split())
        if not words or match["lead"] or _is_measure(words[0]) or _is_measure(words[-1]):
            continue
        name = _known_as(words, known) or " ".join(words)
        amount = re.sub(r"[,\s]", "", match["amount"])
        if len(name) <= limits.NAME:
            yield name, re.sub("[×xX]", "*", amount)


def _name_in(words: Sequence[str]) -> list[str]:
    """Return the leading words that name a thing: `gold coins`, of "gold coins in a sack"."""
    name: list[str] = []
    for word in words[:_MOST_WORDS]:
        if word.lower() in _JOINING:
            break
        name.append(word)
    if name and name[-1].lower() == "of":
        name.pop()
    return name


def _is_measure(word: str) -> bool:
    return word.lower().removesuffix("s") in _MEASURES


def _known_as(words: Sequence[str], known: Collection[str]) -> str | None:
    """Return the known item that the words mean: gold for "gold coins", and arrow for "arrows"."""
    if len(words) > 1 and words[-1].lower() in ("coins", "pieces"):
        return find(" ".join(words), known) or _known_as(words[:-1], known)
    return find_either_number(" ".join(words), known)
