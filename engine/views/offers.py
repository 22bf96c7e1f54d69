"""The commands that entries have offered the game master, and that still stand.

They are worked out from the latest entries and never stored, so undo and redo need know nothing of them.
"""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from engine.base.errors import Refusal
from engine.base.text import clean, fold
from engine.model.entries import Entry
from engine.model.memo import ids_in_offer, offered_line
from engine.parsing.dispatch import interpret
from engine.parsing.rehearsal import rehearse
from engine.parsing.usage import Misuse
from engine.runtime.draft import Draft
from engine.runtime.words import split
from engine.storage.history.history import History
from engine.storage.history.queries import OFFERING
from engine.storage.typed_data import MALFORMED

# For how many entries an offer stands at most. Outside a fight there is no round to end it.
_LASTS_IN_A_FIGHT, _LASTS_OUTSIDE = 300, 20


class OfferView(NamedTuple):
    """An offer. `label` says in words what `line` does, and `entry` is the number of the entry that made it."""

    label: str
    line: str
    entry: int
    odds: tuple[str, ...] = ()  # For a roll, each outcome with its chance.


class _Offer(NamedTuple):
    view: OfferView
    verb: str
    characters: list[str]

    def is_taken_by(self, entry: Entry) -> bool:
        """Say whether an entry does what was offered.

        An offer that names characters may be taken with other words: another stat, or typed dice.
        """
        if not self.characters:
            return fold(entry.command.partition(" #")[0]) == fold(self.view.line)
        named = (id for id in entry.about if id in self.characters)
        return entry.verb == self.verb and list(named) == self.characters


def view_offers(draft: Draft) -> list[OfferView]:
    """Return the offers of this round that have not been taken, oldest first."""
    if not draft.seat.is_gm:
        return []
    standing: list[_Offer] = []
    most = _LASTS_IN_A_FIGHT if draft.campaign.fight else _LASTS_OUTSIDE
    for entry in draft.reader(_RecentEntries).this_round(draft.history, most):
        taken = {offer.view.line: offer for offer in standing if offer.is_taken_by(entry)}
        for offer in taken.values():
            standing.remove(offer)
        with suppress(*MALFORMED):
            for offer in _offers_in(draft, entry):
                if offer.view.line == offer.verb:  # A verb alone acts on the present, so once is enough.
                    standing = [earlier for earlier in standing if earlier.view.line != offer.verb]
                standing.append(offer)
    return [offer.view for offer in standing if _can_be_taken(draft, offer)]


def _can_be_taken(draft: Draft, offer: _Offer) -> bool:
    """Say whether an offer still makes sense. One that lacks words is for the game master to finish."""
    scratch = draft.scratch()
    try:
        call = interpret(scratch, split(offer.view.line))
        rehearse(scratch, call)
    except Misuse:
        return True
    except Refusal:
        return False
    if not call.command._is_attack:
        return True
    attacker_is_down = any(character.down for character in call.actors)
    return not attacker_is_down and not any(character.dead for character in call.named)


class _RecentEntries:
    """The entries that were read for the last view, so that each is parsed once and not for every view."""

    def __init__(self, folder: Path) -> None:
        self._generation = self._most = self._first_offer = 0
        self._entries: dict[int, Entry | None] = {}

    def this_round(self, history: History, most: int) -> list[Entry]:
        """Return this round's standing commands among at `most` so many entries, oldest first."""
        known = self._entries
        if history.generation != self._generation:  # The entries may have been renumbered.
            known = {}
        found, index = [], history.index
        after = max(0, index.last - most)
        if (history.generation, most) != (self._generation, self._most):
            # What precedes every offer is not read.
            first = next(history.entries(OFFERING, after=after), None)
            self._first_offer = first.id if first else index.last + 1
        self._generation, self._most, self._entries = history.generation, most, {}
        for id in range(index.last, max(after, self._first_offer - 1), -1):
            entry = known[id] if id in known else history.get(id)
            self._entries[id] = entry
            if entry and entry.undoable and id not in index.struck:
                found.append(entry)
                if any(change.path in (("fight",), ("fight", "round")) for change in entry.changes):
                    break
        return found[::-1]


def _offers_in(draft: Draft, entry: Entry) -> Iterator[_Offer]:
    """Yield an entry's offers, with characters by their present names. One that names someone gone is dropped."""
    characters = draft.campaign.characters
    if entry.rules != draft.campaign.rules:
        return
    for offer in entry.memo.get("offers", ()):
        ids = ids_in_offer(offer)
        if all(id in characters for id in ids):
            line = offered_line(offer, characters)
            view = OfferView(clean(offer.get("label") or line), line, entry.id)
            yield _Offer(view, line.split()[0].removeprefix("/"), ids)
