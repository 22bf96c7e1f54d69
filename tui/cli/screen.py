"""Opening the screen."""

import gc
from pathlib import Path

import click

from tui.cli import options


@click.command()
@click.argument("file", type=options.PATH, required=False)
@options.take_over
def play(file: Path | None, take_over: bool) -> None:
    """Open the screen. This is what happens with no command."""
    gc.disable()  # Until the first frame, collecting would only cost time.
    import asyncio

    from engine.game import Game
    from tui import library, terminal
    from tui.host import Host
    from tui.settings import load_settings

    settings = load_settings()
    terminal.check_terminal()
    host = Host(Game.open(library.playable(file or library.last_campaign()), take_over=take_over))
    try:
        library.remember(host.game.path)
        asyncio.run(terminal.play(host, settings))
    finally:
        host.game.close()
