"""One page's connection. It is sent each new entry, and those parts of the page that have changed."""

import asyncio
import json
import time
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

from aiohttp import WSMsgType, web

from engine.app.rate_limits import SeatLimits
from engine.app.seat_client import SeatClient
from engine.base.crashes import record_crash
from engine.base.errors import Refusal
from engine.base.lines import Spans
from engine.log.entry_view import EntryView
from engine.log.sorts import is_handout
from engine.views.table import CallView, TableView
from tui.web import html
from tui.web.messages import LONGEST, Message, Update, read_message
from tui.web.reading import Readings, read_log
from tui.web.requests import Requests, SeatMemory
from tui.web.television import MOVING_ON, standing_handout

ENTRIES_A_PAGE = 20
BEAT_SECONDS = 10
_MOST_ENTRIES_REDRAWN = 500
_SECONDS_BETWEEN_READINGS = 0.3
_PARTING_SECONDS = 0.3
_BYTES_A_MESSAGE = 1024  # A longer message counts as several against the seat's rate.
_OWN_FAULT = "Tableside met a fault of its own. Tell the game master."


class _OpenReading(NamedTuple):
    """What a page asked to read, and the HTML that it was last sent for that."""

    request: Message
    html: str


class Browser:
    """Answers one page's messages over its WebSocket, and keeps it up to date."""

    def __init__(
        self, request: web.Request, client: SeatClient, limits: SeatLimits, memory: SeatMemory
    ) -> None:
        self.seat, self.transport = client.seat, request.transport
        self._request, self._client, self._memory = request, client, memory
        self._requests = Requests(client, limits, memory)
        # Pings are answered below, at the seat's rate. Compression would cost more memory than all the rest.
        self._socket = web.WebSocketResponse(
            receive_timeout=BEAT_SECONDS * 3.5,
            timeout=_PARTING_SECONDS,
            autoping=False,
            compress=False,
            max_msg_size=LONGEST + 1,
        )
        self._changed = asyncio.Event()
        self._unsent: list[EntryView] | None = None  # With None, the whole log is to be drawn again.
        self._generation = client.log_generation
        self._parts: dict[str, str] = {}
        self._reveal: EntryView | None = None  # Of the page that is the handout.
        self._has_handout_news = False
        self._turn: str | None = request.query.get("turn")
        self._calls: Sequence[CallView] = ()
        self._call_odds: dict[str, Sequence[Spans]] = {}
        self._next_beat = asyncio.get_running_loop().time() + BEAT_SECONDS
        self._parting: Update | None = None
        self._reading: _OpenReading | None = None
        self._reading_is_stale = asyncio.Event()
        self._changes_heard = 0
        client.selected = request.query.get("character", "")

    @property
    def is_dismissed(self) -> bool:
        return self._parting is not None

    def dismiss(self, reason: str, may_return: bool = False) -> None:
        """Cut the page off: it can do and learn nothing more. It is told why, if it reads that promptly."""
        if not self.is_dismissed:
            self._parting = {"paused" if may_return else "locked": reason}
            self._changed.set()
            asyncio.get_running_loop().call_later(_PARTING_SECONDS, self._hang_up)

    async def serve(self) -> web.WebSocketResponse:
        """Read from the page and write to it, until it leaves or is dismissed."""
        await self._socket.prepare(self._request)
        unsubscribe = self._client.subscribe(self._hear)
        writers = [asyncio.create_task(self._guarded(work)) for work in (self._write, self._follow_reading)]
        try:
            with self._client.seated(), suppress(ConnectionError, TimeoutError):
                await self._read()
            await self._socket.close()
        finally:
            unsubscribe()
            for writer in writers:
                writer.cancel()
            self._hang_up()
        return self._socket

    async def _guarded(self, work: Callable[[], Awaitable[None]]) -> None:
        """Do one of the jobs that write to the page. If it fails, hang up, and the page will connect again."""
        try:
            await work()
        except ConnectionError:
            self._hang_up()
        except Exception as error:
            record_crash(error)
            self._hang_up()

    def _hang_up(self) -> None:
        if self.transport:
            self.transport.abort()

    # From the page.

    async def _read(self) -> None:
        """Answer the page's messages, no faster than the seat's rate. TCP holds back the rest."""
        async for frame in self._socket:
            if self.is_dismissed:
                continue
            size = 0
            if frame.type == WSMsgType.PING:
                await self._socket.pong(frame.data)
            elif frame.type == WSMsgType.TEXT:
                message = read_message(frame.data)
                if not message:
                    return
                size = len(frame.data)
                update = await self._answer(message)
                if update:
                    await self._send(update)
            elif frame.type != WSMsgType.PONG:
                return
            await self._memory.pay(1 + size // _BYTES_A_MESSAGE)

    async def _answer(self, message: Message) -> Update:
        try:
            match message.kind:
                case "run":
                    answer, to_read = self._requests.run(message)
                    await self._send(answer)  # The page takes a slow answer for a dead connection.
                    return await self._requests.reading(to_read) if to_read else {}
                case "form":
                    return await self._requests.form(message)
                case "hint":
                    return await self._requests.hint(message)
                case kind if kind in Readings.KINDS:
                    return await self._open(message)
                case "close":
                    self._reading = None
                case "older":
                    return await self._older(message)
                case "wake":
                    return {"beat": True}
                case "select":
                    self._client.selected = message.character
                    self._changed.set()
        except Refusal as refusal:
            if message.kind == "run":  # The tap has had its answer, and this is of the work that it began.
                return {"later": {"refusal": str(refusal)}}
            return {"refusal": str(refusal), "for": message.id}
        except ConnectionError:
            raise
        except Exception as error:
            record_crash(error)
            if message.kind == "run":
                return self._memory.remember(message.id, {"done": message.id, "refusal": _OWN_FAULT})
            return {"refusal": _OWN_FAULT, "for": message.id}
        return {}

    async def _older(self, message: Message) -> Update:
        """Return a page of earlier entries, or all those that a page has scrolled back through."""
        before, since = int(message.before), int(message.since)
        if since > 0:
            older, _ = await read_log(self._client, _MOST_ENTRIES_REDRAWN, since - 1, before)
            more = True
        else:
            older, more = await read_log(self._client, ENTRIES_A_PAGE, before=before)
        return {"older": {"html": html.entries(self._client, older), "more": more, "before": before}}

    async def _open(self, request: Message) -> Update:
        self._reading = None
        changes = self._changes_heard
        drawn = await self._requests.readings.draw(request)
        self._reading = _OpenReading(request, drawn)
        if changes != self._changes_heard:
            self._reading_is_stale.set()
        return {"reading": drawn, "for": request.id}

    # To the page.

    def _hear(self, entry: EntryView | None) -> None:
        """Note a change for the writer to send. A stalled page holds no more than one page of the log."""
        if entry and self._unsent is not None:
            self._unsent.append(entry)
            if entry.revises or len(self._unsent) > ENTRIES_A_PAGE:
                self._unsent = None
        if entry:
            self._follow_handout(entry)
        self._changed.set()
        self._changes_heard += 1
        self._reading_is_stale.set()

    def _follow_handout(self, entry: EntryView) -> None:
        if is_handout(entry):
            self._reveal, self._has_handout_news = entry, True
        elif entry.verb in MOVING_ON:
            self._reveal, self._has_handout_news = None, True

    async def _write(self) -> None:
        while not self.is_dismissed:
            changes = await self._changes()
            if changes:  # An empty message would betray a secret entry.
                await self._send(changes)
            await self._count_call_odds()
            await self._next_change()
        await self._socket.send_json(self._parting)

    async def _follow_reading(self) -> None:
        """Send what is open for reading again whenever it differs, or say that it has gone."""
        while True:
            await self._reading_is_stale.wait()
            self._reading_is_stale.clear()
            reading = self._reading
            # A page that gave no id could not tell this reading from a new one.
            if not reading or not reading.request.id:
                continue
            update: Update = {"for": reading.request.id}
            try:
                drawn = await self._requests.readings.draw(reading.request)
                update["reading"] = drawn
            except Refusal:
                drawn = ""
                update["gone"] = True
            if self._reading is reading and drawn != reading.html:
                self._reading = reading._replace(html=drawn)
                await self._send(update)
            await asyncio.sleep(_SECONDS_BETWEEN_READINGS)

    async def _next_change(self) -> None:
        """Wait for something to change, sending a beat now and then, which the page answers."""
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout_at(self._next_beat):
                    await self._changed.wait()
                return
            self._next_beat = asyncio.get_running_loop().time() + BEAT_SECONDS
            await self._send({"beat": True})

    async def _log_changes(self) -> Update:
        """Return the new entries, or the whole log if it must be drawn again."""
        entries, self._unsent = self._unsent, []
        if entries is None or self._generation != self._client.log_generation:
            self._generation = self._client.log_generation
            latest, more = await read_log(self._client, ENTRIES_A_PAGE)
            if not self._parts:
                await self._recall_handout(latest)
            return {"log": {"html": html.entries(self._client, latest), "more": more}}
        if entries:
            return {"entries": html.entries(self._client, entries)}
        return {}

    async def _recall_handout(self, latest: Sequence[EntryView]) -> None:
        """Take up what was revealed while this page was away. A watcher's handout may be of any age."""
        if self.seat.may("player"):
            for entry in latest:
                self._follow_handout(entry)
            return
        standing = await standing_handout(self._client)
        if not self._has_handout_news:  # What was heard during the search is later than what that found.
            self._reveal = standing

    async def _changes(self) -> Update:
        """Return what the page has not been sent yet."""
        self._changed.clear()
        update = await self._log_changes()
        view = self._client.view()
        self._follow_turn(view)
        parts = html.parts(self._client, view, self._call_odds)
        if self.seat.may("player"):
            reveal, self._reveal = self._reveal, None
            if reveal and self._client.journal.has(reveal.details["page"]):
                update["handout"] = {"id": f"{reveal.id} {reveal.time}", "title": reveal.details["page"]}
        else:  # Nobody can close it on a watcher's page, so it stays until it is hidden or play moves on.
            parts["handout"] = await self._draw_handout()
        changed = {name: part for name, part in parts.items() if part != self._parts.get(name)}
        if changed:
            update["parts"] = changed
        self._parts, self._calls = parts, view.calls
        return update

    async def _draw_handout(self) -> str:
        reveal = self._reveal
        if reveal:
            with suppress(Refusal):  # It has been hidden since, or its note cannot be read just now.
                return html.handout(await self._requests.readings.page(reveal.details["page"]), reveal)
        return ""

    async def _send(self, update: Update) -> None:
        """Send an update with the server's time, by which the page dates its taps."""
        if not self.is_dismissed:
            await self._socket.send_str(json.dumps({"now": time.time(), **update}, separators=(",", ":")))

    async def _count_call_odds(self) -> None:
        """Work out the odds of the first call, and have its banner sent again with them."""
        odds = {call.id: await self._requests.odds(call.answer) for call in self._calls[:1]}
        if odds != self._call_odds:
            self._call_odds = odds
            self._changed.set()

    def _follow_turn(self, view: TableView) -> None:
        """Select, of a seat's several characters, the one whose turn has come. At first, it is one who lives."""
        own = [who.key for who in sorted(view.characters, key=lambda who: who.dead) if who.mine]
        turn = view.turn.key if view.turn else None
        if turn in own and turn != self._turn:
            self._client.selected = turn
        elif self._client.selected not in own:
            self._client.selected = own[0] if own else None
        self._turn = turn
