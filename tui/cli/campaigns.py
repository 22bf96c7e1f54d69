"""Making and playing a campaign."""

import re
import signal
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Self

import click

from engine.base import limits
from engine.base.errors import Refusal
from engine.base.text import to_json
from tui.app.launch import open_screen
from tui.cli import options
from tui.cli.opening import open_game, sit

if TYPE_CHECKING:
    from engine.log.replies import Reply


@click.command()
@click.argument("file", type=options.PATH, required=False)
@options.take_over
def play(file: Path | None, take_over: bool) -> None:
    """Open the screen. This is what happens with no command."""
    open_screen(file, take_over)


def _ruleset_names(ctx: click.Context, param: click.Parameter, incomplete: str) -> list[str]:
    from engine.plugins.registry import Registry

    return [name for name in Registry(Path()).names if name.startswith(incomplete)]


@click.command()
@options.file
@click.option(
    "--rules", metavar="NAME", shell_complete=_ruleset_names, help="The ruleset; see `tableside rulesets`."
)
def new(file: Path, rules: str | None) -> None:
    """Write an empty campaign. It never overwrites."""
    from engine.plugins.registry import Registry
    from engine.storage.creation import create_campaign
    from tui.campaign_list import default_rules

    create_campaign(file, Registry(file.parent).load(rules or default_rules()).name)
    click.echo(f"Made {file}. To play it: tableside {file}")


@click.command()
@options.file
@click.argument("commands", metavar="[COMMAND]...", nargs=-1)
@click.option("--keep-going", is_flag=True, help="Do not stop at the first refusal.")
@options.as_json
@options.as_seat
@options.seed
@options.take_over
def run(
    file: Path,
    commands: tuple[str, ...],
    keep_going: bool,
    as_json: bool,
    seat: str | None,
    seed: int | None,
    take_over: bool,
) -> None:
    """Run table commands: one an argument, or one a line of standard input."""
    from engine.log.replies import Reply, Request

    any_refused = False
    trouble_reported = None
    with open_game(file, seat, take_over=take_over, seed=seed) as game, _DeferredStop() as stop:
        client = sit(game, seat)
        for line in stop.holding_off(commands or _lines_of_input()):
            try:
                _check_is_text(line)
                answer = client.submit(line)
                is_last = answer == Request("quit", {})
                reply = Reply() if is_last else client.finish(answer)
            except Refusal as refusal:
                any_refused = True
                if as_json:
                    options.print_refusal_as_json(refusal)
                click.echo(str(refusal), err=True)
                is_last = not keep_going
            else:
                _print_reply(reply, as_json)
            if game.store.trouble not in (None, trouble_reported):
                trouble_reported = game.store.trouble
                click.echo(f"{client.view().trouble} What was accepted is safe in the history.", err=True)
            if is_last:
                break
    sys.exit(1 if any_refused else 0)


@click.command()
@options.file
@options.take_over
def merge(file: Path, take_over: bool) -> None:
    """Keep both sides of a git conflict, or of a conflicted copy."""
    from engine.app.versions import merge_versions

    with open_game(file, None, take_over=take_over, despite_conflict=True) as game:
        try:
            told = merge_versions(game)
        finally:
            for notice in game.intake.notices:
                click.echo(notice)
        click.echo("\n".join(told))


def _print_reply(reply: "Reply", as_json: bool) -> None:
    if as_json:
        click.echo(to_json(reply.to_json()))
        return
    if reply.text:
        click.echo(reply.printed)
    if reply.entry and reply.entry.offer:
        click.echo(f"Offered: {reply.entry.offer}")


class _DeferredStop:
    """Holds off a signal to exit, as --take-over sends, until the command in hand is saved and reported."""

    def __init__(self) -> None:
        self._is_busy = self._is_due = False

    def __enter__(self) -> Self:
        self._previous_handler = signal.signal(signal.SIGTERM, self._on_signal)
        return self

    def __exit__(self, *error: object) -> None:
        signal.signal(signal.SIGTERM, self._previous_handler)

    def holding_off(self, lines: Iterable[str]) -> Iterator[str]:
        """Yield the lines, stopping only between one and the next."""
        for line in lines:
            self._is_busy = True
            yield line
            self._is_busy = False
            if self._is_due:
                self._on_signal()

    def _on_signal(self, *caught: object) -> None:
        self._is_due = True
        if not self._is_busy:
            raise Refusal("Stopped at another process's request. Every command shown is saved.")


def _check_is_text(line: str) -> None:
    """Refuse a line with a zero byte, or with bytes that are not UTF-8, which Python keeps as surrogates."""
    # A longer line may have been cut in the middle of a letter, and is refused for its length.
    if re.search("[\0\udc80-\udcff]", line[: limits.LINE]):
        raise Refusal("This line is not readable text. Send commands as UTF-8.")


def _lines_of_input() -> Iterator[str]:
    """Yield each command, passing over blank lines and comments. An endless line costs no memory."""
    longest = limits.LINE * 4 + 8
    while data := sys.stdin.buffer.readline(longest):
        rest = data
        while len(rest) == longest and not rest.endswith(b"\n"):
            rest = sys.stdin.buffer.readline(longest)
        line = data.decode("utf-8-sig", "surrogateescape").rstrip("\r\n")
        if line.strip() and not line.lstrip().startswith("#"):
            yield line


COMMANDS = (play, new, run, merge)
