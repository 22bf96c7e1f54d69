"""Shows one seat's screen down an SSH channel."""

import asyncio
from typing import Any

import asyncssh
from textual import events
from textual.app import App
from textual.driver import Driver
from textual.geometry import Size
from textual.message import Message

from engine.app.rate_limits import TokenBucket
from tui.app.key_reader import INPUT, MOUSE_OFF, KeyReader

# The alternate screen, no cursor, bracketed paste and no wrapping; and the reverse.
ENTER = "\x1b[?1049h\x1b[?25l\x1b[?2004h\x1b[?7l"
LEAVE = f"{MOUSE_OFF}\x1b[0m\x1b[?7h\x1b[?2004l\x1b[?25h\x1b[?1049l"

_MOST_UNSENT = 128_000
_BIGGEST = Size(400, 150)
_TYPING = (20_000, 500)  # Bytes at once, and in each second after that.
_LONGEST_PASTE = 200_000
_RESIZE_COST = 50
_ESCAPE_WAIT = 0.11


class ChannelDriver(Driver):
    """Writes frames to a client, and passes on what it types. A client that stalls holds up nobody else."""

    def __init__(self, app: App[Any], process: asyncssh.SSHServerProcess[bytes]) -> None:
        super().__init__(app, mouse=False, size=self._clamped(*process.term_size[:2]))
        self._process = process
        self._frame: list[str] = []
        self._behind = self._active = False
        self._reader = KeyReader()
        self._reading: asyncio.Task[None] | None = None
        self._catching_up: asyncio.Task[None] | None = None

    def write(self, data: str) -> None:
        self._frame.append(data)

    def flush(self) -> None:
        """Send the frame. A client that is not reading misses it, and gets a whole new one when it reads again."""
        data = "".join(self._frame)
        self._frame = []
        if self._behind or not self._active:
            return
        if self._process.channel.get_write_buffer_size() > _MOST_UNSENT:
            self._behind = True
            self._catching_up = asyncio.create_task(self._catch_up())
        else:
            self._send(data)

    def start_application_mode(self) -> None:
        self._active = True
        self._send(ENTER)
        self._reading = asyncio.create_task(self._read())

    def disable_input(self) -> None:
        for task in (self._reading, self._catching_up):
            if task:
                task.cancel()

    def stop_application_mode(self) -> None:
        self.disable_input()
        if self._active:
            self._active = False
            self._send(LEAVE)

    def _send(self, text: str) -> None:
        if not self._process.channel.is_closing():
            self._process.stdout.write(text.encode(errors="replace"))

    async def _catch_up(self) -> None:
        """Wait until the client has read all that was sent, and then paint the whole screen again."""
        while self._process.channel.get_write_buffer_size():
            await asyncio.sleep(0.1)
        self._behind = False
        self._app.refresh()
        self._app.screen.refresh()

    async def _read(self) -> None:
        """Pass the client's input to the app, no faster than a person could type. SSH holds back the rest."""
        bucket = TokenBucket(*_TYPING)
        unparsed_bytes = 0
        try:
            while True:
                try:
                    data = await self._process.stdin.read(256)
                except asyncssh.TerminalSizeChanged as resized:
                    size = Size(*self._clamped(resized.width, resized.height))
                    self._app.post_message(events.Resize(size, size))
                    await asyncio.sleep(bucket.overdraw(_RESIZE_COST))
                    continue
                except (asyncssh.BreakReceived, asyncssh.SignalReceived):
                    await asyncio.sleep(bucket.overdraw(_RESIZE_COST))
                    continue
                if not data:
                    return
                messages = self._reader.read(data)
                self._deliver(messages)
                unparsed_bytes = 0 if messages else unparsed_bytes + len(data)
                if unparsed_bytes > _LONGEST_PASTE:
                    return
                if b"\x1b" in data:
                    self._loop.call_later(_ESCAPE_WAIT, lambda: self._deliver(self._reader.read(b"")))
                await asyncio.sleep(bucket.overdraw(len(data)))
        except (asyncssh.Error, OSError):
            return
        finally:
            if self._active:
                self._app.exit()

    def _deliver(self, messages: list[Message]) -> None:
        """Pass on keys, clicks and pastes. Anything else that a terminal reports, its size too, is not believed."""
        for message in messages:
            if isinstance(message, INPUT):
                self._app.post_message(message)

    @staticmethod
    def _clamped(width: int, height: int) -> tuple[int, int]:
        return min(width or 80, _BIGGEST.width), min(height or 24, _BIGGEST.height)
