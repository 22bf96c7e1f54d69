"""Where the `tableside` command starts."""

import io
import os
import sys
from pathlib import Path

from engine.base.errors import Refusal
from tui.app.launch import open_screen


def main() -> None:
    try:
        _start()
    except ModuleNotFoundError as error:
        if error.name not in ("fcntl", "termios"):
            raise
        sys.exit("Tableside needs Linux or macOS. On Windows, run it in WSL: wsl --install")


def _start() -> None:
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


def _is_plain_opening(arguments: list[str]) -> bool:
    """`tableside` and `tableside FILE.toml` have nothing to parse, and reach the screen sooner without click."""
    files = [word for word in arguments if word.endswith(".toml") and not word.startswith("-")]
    return arguments == files[:1] and "_TABLESIDE_COMPLETE" not in os.environ
