"""The past, on the screen: the table just after an entry, which follows the log's cursor."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple

from textual.app import App

from engine.app.seat_client import SeatClient
from engine.base.errors import Refusal
from tui.state.shown_table import ShownPast

if TYPE_CHECKING:
    from engine.app.past_table import PastTable

# A search goes on while the cursor stays within so many entries of it.
_STILL_WORTH_FINDING = 50


class _Unwanted(Exception):
    """Stops a search whose table is no longer wanted."""


class SearchContext(NamedTuple):
    """What a search needs of the seat's screen. It calls `give_up` if the table cannot be worked out."""

    app: App[Any]
    one_job: asyncio.Lock
    repaint: Callable[[], None]
    give_up: Callable[[Refusal], None]


class LookingBack:
    """Keeps the table at the entry `wanted`. The last one stays in view while one far from it is found.

    The past has its own selection, so the present's is as it was on returning. It goes to whoever an entry
    changed, until someone `is_chosen`. `share` is how far a search has got.
    """

    def __init__(self, client: SeatClient, context: SearchContext, wanted: int, cursor: int | None) -> None:
        self._client, self._context = client, context
        self.share = 0.0
        self.wanted, self._cursor = wanted, cursor
        self.table: PastTable | None = None
        self.shown: ShownPast | None = None
        self.selected, self.is_chosen = client.selected or "", False
        self._is_finding = self._is_over = False

    @property
    def has_arrived(self) -> bool:
        return self.table is not None and self.table.id == self.wanted

    def follow(self, cursor: int | None) -> None:
        """Go to the log's selected entry, if that has changed."""
        if cursor and cursor != self._cursor:
            self.wanted = self._cursor = cursor
            self.read()

    def read(self) -> None:
        """Read the wanted table afresh, since what is hidden from this seat may have changed."""
        if self._is_finding:
            return
        with suppress(Refusal):  # The search will meet it too, where it can be shown.
            table = self._client.past.if_near(self.wanted)
            if table:
                self._show(table)
                return
        self._is_finding, self.share = True, 0
        self._context.app.run_worker(self._find())

    def stop(self) -> None:
        self._is_over = True

    async def _find(self) -> None:
        """Find and show a table that is far back, and then read the wanted one, in case the cursor has moved."""
        try:
            with suppress(_Unwanted):
                async with self._context.one_job:
                    self._show(await self._search(self.wanted))
        except Refusal as refusal:
            if not self._is_over:
                self._context.give_up(refusal)
        self._is_finding = False
        if not self._is_over:
            self.read()
            self._context.repaint()

    async def _search(self, id: int) -> "PastTable":
        """Find a table in a thread, showing the progress meanwhile."""

        def note_progress(share: float) -> None:
            if self._is_over or abs(self.wanted - id) > _STILL_WORTH_FINDING:
                raise _Unwanted
            self.share = share

        work = asyncio.ensure_future(asyncio.to_thread(self._client.past.finder(id), note_progress))
        while not work.done():
            await asyncio.wait([work], timeout=0.2)
            self._context.repaint()
        return work.result()

    def _show(self, table: "PastTable") -> None:
        """Show a table, and select someone whom its entry changed unless a person has chosen."""
        self.table, self.shown = table, ShownPast(table)
        keys = list(self.shown.characters)
        changed = [key for key in keys if key in table.changed]
        if self.is_chosen and self.selected in keys:
            return
        if changed and self.selected not in changed:
            self.selected, self.is_chosen = changed[0], False
        elif keys and self.selected not in keys:
            self.selected, self.is_chosen = keys[0], False
