"""The odds of the line being typed. They are counted in a thread, so typing never waits for them."""

import asyncio
from collections.abc import Callable, Sequence
from typing import Any

from textual.app import App

from engine.app.seat_client import SeatClient
from engine.base.errors import Refusal
from tui.rendering.rows import Row, flow

_PAUSE = 0.04


class LiveOdds:
    """The odds of the line last given to `follow`, once they are known."""

    def __init__(self, app: App[Any], client: SeatClient, repaint: Callable[[], None]) -> None:
        self._app, self._client, self._repaint = app, client, repaint
        self._situation: object = None
        self._items: Sequence[Row] = ()
        self._line = ""
        self._version = 0
        self._counting = False

    def follow(self, line: str, situation: object) -> None:
        """The odds are counted again only if the line has changed, or the `situation` that it is read in."""
        if (line, situation) == (self._line, self._situation):
            return
        self._line, self._situation = line, situation
        self._version += 1
        if not line.strip():
            self._items = ()
        elif not self._counting:
            self._counting = True
            self._app.run_worker(self._count)  # type: ignore[arg-type]

    def rows(self, width: int) -> list[Row]:
        """Keep to one row if a narrower gap allows it, and otherwise take two."""
        for gap in (3, 2):
            if len(rows := flow(self._items, width, gap)) <= 1:
                break
        more = [("  …", "dim")] if len(rows) > 2 else []
        return [*rows[:1], *([*row, *more] for row in rows[1:2])]

    async def _count(self) -> None:
        """Count one line at a time, and only the latest, so that a slow one cannot pile up work."""
        counted = None
        while counted != self._version:
            counted = self._version
            await asyncio.sleep(_PAUSE)
            if counted != self._version:
                continue
            items: Sequence[Row] = ()
            if forecast := self._client.forecast(self._line) if self._line.strip() else None:
                counting = asyncio.ensure_future(asyncio.to_thread(_odds_or_reason, forecast.line))
                if not (await asyncio.wait([counting], timeout=_PAUSE * 2))[0]:
                    self._show([[("counting the odds…", "dim")]] if self._line else ())
                items = await counting
            if counted == self._version:
                self._show(items)
        self._counting = False

    def _show(self, items: Sequence[Row]) -> None:
        self._items = items
        self._repaint()


def _odds_or_reason(count: Callable[[], Sequence[Row]]) -> Sequence[Row]:
    try:
        return count()
    except Refusal as refusal:
        return [[(str(refusal), "dim")]]
