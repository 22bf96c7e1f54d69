"""What a seat gets once it is in: a screen, or one command. Neither reaches anything else of the host."""

import asyncio
import contextvars
import sys
from itertools import islice
from typing import Any

import asyncssh
from textual._styles_cache import StylesCache
from textual.driver import Driver

from engine.app.rate_limits import SeatLimits
from engine.app.seat_client import SeatClient
from engine.base.errors import Refusal
from engine.base.text import cite, find, listing, to_json
from engine.log.export import FORMATS, export
from engine.log.filters import filters_in
from engine.log.replies import Job
from tui.app.application import TablesideApp
from tui.rendering.theme import Depth
from tui.ssh.driver import ChannelDriver
from tui.state.settings import Settings

Process = asyncssh.SSHServerProcess[bytes]


class RemoteApp(TablesideApp):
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
    verb = "" if client.knows_word(verb) else verb.lower().removeprefix("/")
    if verb == "log":
        async with limits.one_job:
            await _print_log(client, process, filters_in(rest[:1000]))
    elif verb == "show" and rest in ("", "--json"):
        say(process, to_json(client.show_json()) if rest else client.show_text())
    else:
        own = [character.key for character in client.view().characters if character.mine]
        client.selected = own[0] if len(own) == 1 else None
        answer = client.submit(line)
        if isinstance(answer, Job):
            async with limits.one_job:
                answer = await asyncio.to_thread(client.finish, answer)
        say(process, client.finish(answer).printed)


def say(process: Process, text: str, end: str = "\n", error: bool = False) -> None:
    if not process.channel.is_closing():
        text = (text + end).replace("\r\n", "\n").replace("\n", "\r\n") if process.term_type else text + end
        (process.stderr if error else process.stdout).write(text.encode(errors="replace"))


async def _print_log(client: SeatClient, process: Process, words: list[str]) -> None:
    words = [part for word in words for part in (word.split("=") if word.startswith("--format=") else [word])]
    format = "text"
    if "--format" in words:
        at = words.index("--format")
        if not (format := find("".join(words[at + 1 : at + 2]), FORMATS) or ""):
            raise Refusal(f"--format takes {listing(FORMATS)}.")
        del words[at : at + 2]
    if option := next((word for word in words if word.startswith("--")), None):
        raise Refusal(
            f"There is no option {cite(option)}. Type: log [FILTER...] [--format {'|'.join(FORMATS)}]"
        )
    pieces = export(format, client.view().name, (entry for page in client.pages(words) for entry in page))
    while not process.channel.is_closing() and (
        text := await asyncio.to_thread(lambda: "".join(islice(pieces, 200)))
    ):
        say(process, text, end="")
        await process.stdout.drain()
