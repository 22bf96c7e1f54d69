"""Where the `tableside` command starts."""

import gc
import io
import os
import sys
from pathlib import Path

from engine.base.errors import Refusal


def main() -> None:
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if (stream := getattr(sys, name)) is None:  # The shell has closed it.
            setattr(sys, name, Path(os.devnull).open(mode))  # noqa: SIM115 (it lasts as long as the process)
        elif isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    if not _is_plain_opening(arguments := sys.argv[1:]):
        from tui.cli import tableside

        tableside(prog_name="tableside")
        return
    try:
        open_screen(Path(arguments[0]) if arguments else None)
    except Refusal as refusal:
        sys.exit(str(refusal))


def open_screen(file: Path | None, take_over: bool = False) -> None:
    gc.disable()  # Until the first frame, collecting would only cost time.
    import asyncio

    from engine.app.game import Game
    from tui import campaign_list
    from tui.app import terminal
    from tui.controller.host import Host
    from tui.state.settings import load_settings

    settings = load_settings()
    terminal.check_terminal()
    host = Host(Game.open(campaign_list.playable(file or campaign_list.last_campaign()), take_over=take_over))
    try:
        campaign_list.remember(host.game.path)
        asyncio.run(terminal.play(host, settings))
    finally:
        host.game.close()


def _is_plain_opening(arguments: list[str]) -> bool:
    """`tableside` and `tableside FILE.toml` have nothing to parse, and reach the screen sooner without click."""
    files = [it for it in arguments if it.endswith(".toml") and not it.startswith("-")]
    return arguments == files[:1] and "_TABLESIDE_COMPLETE" not in os.environ
