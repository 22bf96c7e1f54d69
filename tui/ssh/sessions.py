"""What a seat gets once it is in: a screen, or one command. Neither reaches anything else of the host."""

import asyncio
import contextvars
import re
import sys
from itertools import chain, islice
from typing import Any

import asyncssh
from textual._styles_cache import StylesCache
from textual.driver import Driver

from engine.app.past_table import PastTable
from engine.app.rate_limits import SeatLimits
from engine.app.seat_client import SeatClient
from engine.base.errors import Refusal
from engine.base.text import cite, find, listing, to_json
from engine.log.export import export
from engine.log.filters import filters_in
from engine.log.format_names import LOG_FORMATS
from engine.log.replies import Job
from tui.app.application import TablesideApp
from tui.rendering.theme import Depth
from tui.ssh.driver import ChannelDriver
from tui.state.settings import Settings

Process = asyncssh.SSHServerProcess[bytes]

_PIECES_A_WRITE = 200
_SHOW_OPTIONS = re.compile(r"(?: *--json| *--at[ =][0-9]{1,17}){0,2}")


class RemoteApp(TablesideApp):
    """The screen of a seat that has come in over SSH."""

    def __init__(self, client: SeatClient, process: Process, limits: SeatLimits) -> None:
        depth = Depth.of({**process.env, "TERM": process.term_type or ""})
        super().__init__(client, Settings(), depth, limits=limits)
        self._process = process
        # Each app swaps these in for the process's own and back again, in no order that could be relied on.
        self._capture_stdout, self._capture_stderr = sys.stdout, sys.stderr  # type: ignore[assignment]

    def _build_driver(self, headless: bool, inline: bool, mouse: bool, size: Any) -> Driver:
        return ChannelDriver(self, self._process)

    async def show(self) -> None:
        # A context of its own, because Textual finds "the" app through a context variable.
        try:
            await asyncio.create_task(self.run_async(), context=contextvars.Context())
        finally:
            self.state.stop()
            # This cache is keyed by instance, and so would keep the last frames of 500 departed seats.
            StylesCache.get_inner_outer.cache_clear()


async def run_one(client: SeatClient, process: Process, limits: SeatLimits) -> None:
    """Run the command that came with the connection, as `tableside run` would, or print the log or the table."""
    line = process.command or ""
    verb, _, rest = line.strip().partition(" ")
    limits.admit()
    # A ruleset's command or a macro keeps its word, and a slash gets past it.
    if client.knows_word(verb):
        verb = ""
    verb = verb.lower().removeprefix("/")
    if verb == "log":
        async with limits.one_job:
            await _print_log(client, process, filters_in(rest[:1000]))
    elif verb == "show" and _SHOW_OPTIONS.fullmatch(rest):
        await _print_table(client, process, limits, rest)
    else:
        own = [character.key for character in client.view().characters if character.mine]
        client.selected = own[0] if len(own) == 1 else None
        answer = client.submit(line)
        if isinstance(answer, Job):
            async with limits.one_job:
                answer = await asyncio.to_thread(client.finish, answer)
        say(process, client.finish(answer).printed)


def say(process: Process, text: str, end: str = "\n", error: bool = False) -> None:
    """Print to the client, with the line endings that a terminal needs if it has one."""
    if process.channel.is_closing():
        return
    text += end
    if process.term_type:
        text = text.replace("\r\n", "\n").replace("\n", "\r\n")
    stream = process.stderr if error else process.stdout
    stream.write(text.encode(errors="replace"))


async def _print_table(client: SeatClient, process: Process, limits: SeatLimits, options: str) -> None:
    """Print the table. If the options name an entry, the work of going back to it is done in a thread."""
    number = re.search("[0-9]+", options)
    table: SeatClient | PastTable = client
    if number:
        async with limits.one_job:
            table = await asyncio.to_thread(client.past.finder(int(number[0])), lambda share: None)
    say(process, to_json(table.show_json()) if "--json" in options else table.show_text())


async def _print_log(client: SeatClient, process: Process, words: list[str]) -> None:
    format, filters = _read_log_options(words)
    entries = chain.from_iterable(client.pages(filters))
    pieces = export(format, client.view().name, entries)
    while not process.channel.is_closing():
        text = await asyncio.to_thread(lambda: "".join(islice(pieces, _PIECES_A_WRITE)))
        if not text:
            return
        say(process, text, end="")
        await process.stdout.drain()


def _read_log_options(words: list[str]) -> tuple[str, list[str]]:
    """Return the format and the filters that follow `log`."""
    format = "text"
    filters = []
    remaining = iter(words)
    for word in remaining:
        option, equals, value = word.partition("=")
        if option == "--format":
            format = find(value if equals else next(remaining, ""), LOG_FORMATS) or ""
            if not format:
                raise Refusal(f"--format takes {listing(LOG_FORMATS)}.")
        elif word.startswith("--"):
            usage = f"log [FILTER...] [--format {'|'.join(LOG_FORMATS)}]"
            raise Refusal(f"There is no option {cite(word)}. Type: {usage}")
        else:
            filters.append(word)
    return format, filters
