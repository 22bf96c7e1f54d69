"""The table as one seat's screen knows it: how it is now, how it was, and who is selected."""

from collections.abc import Sequence
from itertools import count

from engine.app.seat_client import SeatClient
from engine.base.errors import Refusal
from engine.views.offers import OfferView
from engine.views.table import CharacterView, SheetView, TableView
from tui.state.looking_back import LookingBack
from tui.state.shown_table import ShownTable

_VERSIONS = count()


class SeatTable:
    """The table as it was last `read`. No two readings have the same `version`.

    The panes draw `view`, which is the table `now` unless the seat is looking at the `past`.
    """

    now: TableView
    version: int

    def __init__(self, client: SeatClient) -> None:
        self._client = client
        self.past: LookingBack | None = None
        self._offers_taken: set[OfferView] = set()
        self.read()

    def read(self) -> None:
        """Ask the game for the present table, and for how each common verb is spelled at it."""
        client = self._client
        self.version = next(_VERSIONS)
        self.now = client.view()
        self._present = ShownTable(self.now, client.sheet)
        self.verb_spellings = {command.verb: command.name for command in client.commands if command.common}

    @property
    def shown(self) -> ShownTable:
        """Return the table that the panes draw. The present stays until a past one has been found."""
        if self.past and self.past.shown:
            return self.past.shown
        return self._present

    @property
    def view(self) -> TableView:
        return self.shown.view

    def character(self, key: str) -> CharacterView | None:
        return self.shown.characters.get(key)

    def character_named(self, name: str | None) -> CharacterView | None:
        return next((character for character in self.view.characters if character.name == name), None)

    def sheet(self, character: CharacterView | None) -> SheetView | None:
        """Return a character's sheet, or None if there is no character or this seat may not see it."""
        if character is None:
            return None
        return self.shown.sheet(character.key)

    @property
    def actor(self) -> CharacterView | None:
        """Return whom WHO defaults to."""
        return self._present.characters.get(self._client.actor or "")

    @property
    def offers(self) -> list[OfferView]:
        """Return the offers that stand, with those of the latest entry first."""
        standing = (offer for offer in self.now.offers if offer not in self._offers_taken)
        return sorted(standing, key=lambda offer: -offer.entry)

    def note_offer_taken(self, line: str) -> None:
        """Offer a line no more. This is for one that wrote no entry, from which the game could have told."""
        self._offers_taken |= {offer for offer in self.view.offers if offer.line == line}

    # The selection. The past has its own.

    @property
    def selected(self) -> CharacterView | None:
        if self.past:
            return self.character(self.past.selected)
        return self.selected_now

    @property
    def selected_now(self) -> CharacterView | None:
        return self._present.characters.get(self._client.selected or "")

    def select(self, key: str) -> None:
        if self.past:
            self.past.selected, self.past.is_chosen = key, True
        else:
            self._client.selected = key

    def select_likeliest(self, listed: Sequence[CharacterView]) -> None:
        """Select whoever has the turn, or keep the selection, or take the first. A player's own come first."""
        if self.past:  # Those who are listed may have left since.
            listed = self.now.characters
        candidates = list(filter(None, (self.now.turn, self.selected_now, *listed)))
        if self._client.seat.role == "player":
            candidates.sort(key=lambda character: not character.mine)
        self._client.selected = candidates[0].key if candidates else ""

    def select_now_as_in_past(self) -> None:
        """Give the present the past's selection, or refuse if that character is no longer there."""
        selected = self.selected
        if not selected:
            return
        if selected.key not in self._present.characters:
            raise Refusal(f"{selected.name} is not at the table now.")
        self._client.selected = selected.key
