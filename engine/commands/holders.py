"""Who can hold an item: a character, or the stash that the party shares."""

from collections.abc import Iterator, Sequence
from typing import Literal, cast

from engine.api.kinds import Args, Who
from engine.api.scene import Part, Scene
from engine.base.lines import Span
from engine.base.text import fold, quote
from engine.model.campaign import Character
from engine.model.seats import ONLOOKER, knows
from engine.parsing.common_kinds import Several
from engine.parsing.matching import Fit, Match, Phrased, matches
from engine.runtime.draft import Draft
from engine.runtime.words import Word

Holder = Character | Literal["stash"]


def stash_word(draft: Draft) -> str:
    """Spell the stash. A character of that name wins the bare word."""
    return "/stash" if draft.roster().exact("stash") else "stash"


def spell(draft: Draft, holder: Holder) -> str:
    return quote(holder.name) if isinstance(holder, Character) else stash_word(draft)


def name_of(holder: Holder) -> str:
    """Name a holder within a sentence of a message."""
    return holder.name if isinstance(holder, Character) else "the stash"


def show_holder(holder: Holder, stash: str = "the stash") -> Part:
    return holder if isinstance(holder, Character) else Span(stash, "name")


def is_same(one: Holder, other: Holder) -> bool:
    if isinstance(one, Character) and isinstance(other, Character):
        return one.id == other.id
    return one == other


def may_handle(draft: Draft, holder: Holder) -> bool:
    return draft.controls(holder) if isinstance(holder, Character) else draft.seat.may("player")


def is_public(holder: Holder) -> bool:
    """Say whether every player may know what a holder has."""
    return not isinstance(holder, Character) or knows(ONLOOKER, holder)


def is_stash(draft: Draft, text: str) -> bool:
    return fold(text) in ("stash", "/stash") and not draft.roster().exact(text)


class OneHolder(Phrased):
    def read(self, value: object, scene: Scene, args: Args) -> Holder:
        draft = cast(Draft, scene)
        return "stash" if is_stash(draft, str(value)) else draft.roster().one(str(value))

    def choices(self, scene: Scene, args: Args) -> Sequence[str]:
        draft = cast(Draft, scene)
        return [*draft.roster().names, stash_word(draft)]

    def matches(self, words: Sequence[Word], draft: Draft, args: Args) -> Iterator[Match]:
        if is_stash(draft, words[0].text):
            yield Match("stash", (Fit.EXACT,), words[0].raw)
        else:
            yield from matches(Who(), words, draft, args)


class Holders(Several, Phrased):
    """`WHO...`, with the stash allowed among them."""

    def choices(self, scene: Scene, args: Args) -> Sequence[str]:
        return [stash_word(cast(Draft, scene))]

    def matches(self, words: Sequence[Word], draft: Draft, args: Args) -> Iterator[Match]:
        at = next((at for at, word in enumerate(words) if is_stash(draft, word.text)), len(words))
        before = matches(Several(), words[:at], draft, args) if at else [Match([], (), "")]
        for first in before:
            if first.fits:
                yield first
            if len(first.fits) == at < len(words):
                yield (with_stash := _joined(first, Match(["stash"], (Fit.EXACT,), words[at].raw)))
                for last in matches(Several(), words[at + 1 :], draft, args):
                    yield _joined(with_stash, last)


def _joined(first: Match, second: Match) -> Match:
    holders = first.value + [holder for holder in second.value if holder not in first.value]
    return Match(holders, first.fits + second.fits, f"{first.spelling} {second.spelling}".strip())
