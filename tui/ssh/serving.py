"""Runs the server until it is stopped, with the game master's screen or without."""

import asyncio
import sys
from contextlib import redirect_stderr, redirect_stdout

from engine.app.game import Game
from tui.app import terminal
from tui.controller.host import Host
from tui.ssh.server import Server
from tui.state.settings import Settings


async def serve(game: Game, host: str, port: int, settings: Settings | None) -> None:
    """With no `settings`, there is no screen."""
    # However the screens come and go, the process's own streams are back in place at the end.
    with redirect_stdout(sys.stdout), redirect_stderr(sys.stderr):
        async with Server(game, host, port) as server:
            if settings:
                print(server.announcement, flush=True)
                await terminal.play(Host(game, server.announcement), settings)
            else:
                await _headless(game, server.announcement)


async def _headless(game: Game, announcement: str) -> None:
    stopped = asyncio.Event()
    terminal.on_termination(stopped.set)
    terminal.settle_memory()
    print(*game.notices, announcement, sep="\n", flush=True)
    await stopped.wait()
