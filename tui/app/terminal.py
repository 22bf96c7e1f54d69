"""The screen on this process's own terminal, which may hang up, stall or send anything."""

import asyncio
import codecs
import gc
import os
import re
import select
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import IO, Any, cast

from textual._xterm_parser import XTermParser
from textual.drivers.linux_driver import LinuxDriver
from textual.events import Paste
from textual.message import Message

from engine.app.seat_client import SeatClient
from engine.base.errors import Refusal
from engine.model.seats import HOST
from tui.app.application import TablesideApp
from tui.controller.host import Host
from tui.rendering.theme import Depth
from tui.state.settings import Settings

_SECONDS_TO_EXIT = 4
_PASTE_START, _PASTE_END = "\x1b[200~", "\x1b[201~"
_ESCAPE_CODE = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]")


class KeyReader:
    """Turns a terminal's bytes into messages. No bytes, however wrong, can end it."""

    def __init__(self) -> None:
        self._decode = codecs.getincrementaldecoder("utf-8")("replace").decode
        self._parser = XTermParser()
        self._pasted: str | None = None

    def read(self, data: bytes) -> list[Message]:
        """With no data, see whether a lone Escape has waited long enough to be a key."""
        messages: list[Message] = []
        text = self._decode(data)
        # Pastes are kept from Textual's parser, which reorders any that has an escape code in it.
        while True:
            if self._pasted is None:
                typed, begun, text = text.partition(_PASTE_START)
                messages += self._keys(typed)
                if not begun:
                    return messages
                self._pasted = ""
            self._pasted, ended, text = (self._pasted + text).partition(_PASTE_END)
            if not ended:
                return messages
            messages.append(Paste(_ESCAPE_CODE.sub("", self._pasted)))
            self._pasted = None

    def _keys(self, text: str) -> list[Message]:
        try:
            # To the parser, empty text is the end of input.
            fed = list(self._parser.feed(text)) if text else []
            return [*fed, *self._parser.tick()]
        except Exception:
            self._parser = XTermParser()
            return []


class _Forgiving:
    """Output to a terminal that has gone is dropped. Textual's writer would die, and leave the app to hang."""

    def __init__(self, file: IO[str]) -> None:
        self._file = file

    def write(self, text: str) -> None:
        with suppress(OSError):
            self._file.write(text)

    def flush(self) -> None:
        with suppress(OSError):
            self._file.flush()


class _Driver(LinuxDriver):
    def start_application_mode(self) -> None:
        self._file = cast(Any, _Forgiving(sys.__stdout__ or sys.stdout))
        super().start_application_mode()  # type: ignore[no-untyped-call]
        if self._writer_thread:
            # A terminal that has stopped reading must not block the loop that the other seats share.
            self._writer_thread._queue.maxsize = 0

    def _sigcont_application(self, *signal: object) -> None:
        """Starting again without having stopped would take raw mode for the mode to restore."""
        if self._must_signal_resume:
            super()._sigcont_application(*signal)

    def run_input_thread(self) -> None:
        reader = KeyReader()
        while not self.exit_event.is_set():
            data = b""
            if select.select([self.fileno], [], [], 0.025)[0]:
                with suppress(OSError):
                    data = os.read(self.fileno, 4096)
                if not data:
                    self._loop.call_soon_threadsafe(self._app.exit)
                    return
            for message in reader.read(data):
                self.process_message(message)


def check_terminal() -> None:
    if not (sys.stdin and sys.stdin.isatty() and sys.stdout.isatty()):
        raise Refusal("The screen needs a terminal. Without one, use `tableside run`, or `serve --headless`.")


def on_termination(stop: Callable[[], object]) -> None:
    """Stop cleanly when told to. Everything is saved already, so if that stalls, just go."""
    loop = asyncio.get_running_loop()

    def handle(number: int, frame: object) -> None:
        if not loop.is_closed():
            loop.call_soon_threadsafe(stop)
        watchdog = threading.Timer(_SECONDS_TO_EXIT, os._exit, [128 + number])
        watchdog.daemon = True
        watchdog.start()

    for number in (signal.SIGTERM, signal.SIGHUP, signal.SIGINT):
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, handle)


def settle_memory() -> None:
    """Exempt what start-up made from garbage collection, and let threads yield to keys promptly."""
    gc.freeze()
    gc.enable()
    sys.setswitchinterval(0.001)


async def play(host: Host, settings: Settings) -> None:
    """Run the game master's screen until it is quit."""
    app = TablesideApp(SeatClient(host.game, HOST), settings, Depth.of(os.environ), host, _Driver)
    told_to_stop = asyncio.Event()

    def stop() -> None:
        told_to_stop.set()
        app.exit()

    on_termination(stop)
    settle_memory()
    await app.run_async(mouse=False)
    if app.crash:
        raise Refusal(app.crash)
    if told_to_stop.is_set():
        with suppress(OSError):  # The terminal may have gone.
            os.write(
                sys.stderr.fileno(), b"Tableside was told to stop, as by --take-over. Everything is saved.\n"
            )
