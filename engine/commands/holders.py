"""Who can hold an item: a character, or the stash that the party shares."""

from collections.abc import Iterator, Sequence
from typing import Literal, cast

from engine.api.kinds import Args, Who
from engine.api.scene import Part, Private, Scene
from engine.base.lines import Span
from engine.base.text import fold, quote
from engine.model.campaign import Character
from engine.model.seats import ONLOOKER, knows
from engine.parsing.common_kinds import Several
from engine.parsing.match import Fit, Match
from engine.parsing.matching import Phrased, matches
from engine.runtime.draft import Draft
from engine.runtime.words import Word

Holder = Character | Literal["stash"]


def stash_word(draft: Draft) -> str:
    """Spell the stash. A character of that name wins the bare word."""
    return "/stash" if draft.roster().exact("stash") else "stash"


def spell(draft: Draft, holder: Holder) -> str:
    """Return a holder as a command names it."""
    if isinstance(holder, Character):
        return quote(holder.name)
    return stash_word(draft)


def name_of(holder: Holder) -> str:
    """Name a holder within a sentence of a message."""
    if isinstance(holder, Character):
        return holder.name
    return "the stash"


def show_holder(holder: Holder, stash: str = "the stash") -> Part:
    """Name a holder in a line of the log."""
    if isinstance(holder, Character):
        return holder
    return Span(stash, "name")


def private_to(holder: Holder, line: Part) -> Part:
    """Keep a line to those who may know what a holder has. Everyone may know the stash."""
    if isinstance(holder, Character):
        return Private(holder, line)
    return line


def is_same(one: Holder, other: Holder) -> bool:
    """Say whether two holders are one, even if a character has changed in between."""
    if isinstance(one, Character) and isinstance(other, Character):
        return one.id == other.id
    return one == other


def may_handle(draft: Draft, holder: Holder) -> bool:
    """Return True if this seat may take from a holder."""
    if isinstance(holder, Character):
        return draft.controls(holder)
    return draft.seat.may("player")


def is_public(holder: Holder) -> bool:
    """Say whether every player may know what a holder has."""
    return not isinstance(holder, Character) or knows(ONLOOKER, holder)


def is_stash(draft: Draft, text: str) -> bool:
    """Say whether a word means the stash, and not a character of that name."""
    return fold(text) in ("stash", "/stash") and not draft.roster().exact(text)


class OneHolder(Phrased):
    """One character, or the stash."""

    def read(self, value: object, scene: Scene, args: Args) -> Holder:
        draft = cast(Draft, scene)
        if is_stash(draft, str(value)):
            return "stash"
        return draft.roster().one(str(value))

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
        stash_at = next((at for at, word in enumerate(words) if is_stash(draft, word.text)), None)
        if stash_at is None:
            yield from matches(Several(), words, draft, args)
            return
        stash = Match(["stash"], (Fit.EXACT,), words[stash_at].raw)
        words_before, words_after = words[:stash_at], words[stash_at + 1 :]

        def onward_from(start: Match) -> Iterator[Match]:
            yield start
            if not words_after:
                return
            for after in matches(Several(), words_after, draft, args):
                yield _joined(start, after)

        if not words_before:
            yield from onward_from(stash)
            return
        for before in matches(Several(), words_before, draft, args):
            yield before
            if len(before.fits) == len(words_before):
                yield from onward_from(_joined(before, stash))


def _joined(first: Match, second: Match) -> Match:
    holders = first.value + [holder for holder in second.value if holder not in first.value]
    return Match(holders, first.fits + second.fits, f"{first.spelling} {second.spelling}".strip())
