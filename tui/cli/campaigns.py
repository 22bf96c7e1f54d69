"""Making, playing and reading a campaign."""

import signal
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import click

from engine.base import limits
from engine.base.errors import Refusal
from engine.base.text import count, to_json
from tui.cli import options
from tui.start import open_screen

if TYPE_CHECKING:
    from engine.app.game import Game
    from engine.app.seat_client import Chair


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
    from engine.storage.store import create_campaign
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

    refused, told = False, None
    with _open(file, seat, take_over=take_over, seed=seed) as game, _Dismissal() as dismissal:
        chair = _sit(game, seat)
        for line in dismissal.between(commands or _lines_of_input()):
            try:
                answer = chair.submit(line)
                leaving = answer == Request("quit", {})
                reply = Reply() if leaving else chair.finish(answer)
            except Refusal as refusal:
                refused = True
                if as_json:
                    click.echo(to_json({"ok": False, "error": str(refusal)}))
                click.echo(str(refusal), err=True)
                leaving = not keep_going
            else:
                if as_json or reply.text:
                    click.echo(to_json(reply.to_json()) if as_json else reply.text)
                if reply.entry and reply.entry.offer and not as_json:
                    click.echo(f"Offered: {reply.entry.offer}")
            if game.store.trouble not in (None, told):
                told = game.store.trouble
                click.echo(f"{chair.view().trouble} What was accepted is safe in the history.", err=True)
            if leaving:
                break
    sys.exit(refused)


class _Dismissal:
    """A signal to exit, as --take-over sends, waits until the command in hand is saved and reported."""

    def __init__(self) -> None:
        self._is_busy = self._is_asked = False

    def __enter__(self) -> Self:
        self._usual = signal.signal(signal.SIGTERM, self._ask)
        return self

    def __exit__(self, *error: object) -> None:
        signal.signal(signal.SIGTERM, self._usual)

    def between(self, lines: Iterable[str]) -> Iterator[str]:
        for line in lines:
            self._is_busy = True
            yield line
            self._is_busy = False
            if self._is_asked:
                self._ask()

    def _ask(self, *caught: object) -> None:
        self._is_asked = True
        if not self._is_busy:
            raise Refusal("Stopped at another process's request. Every command shown is saved.")


def _lines_of_input() -> Iterator[str]:
    """Yield each command, passing over blank lines and comments. An endless line costs no memory."""
    longest = limits.LINE * 4 + 8
    while data := sys.stdin.buffer.readline(longest):
        rest = data
        while len(rest) == longest and not rest.endswith(b"\n"):
            rest = sys.stdin.buffer.readline(longest)
        line = data.decode("utf-8-sig", "replace").rstrip("\r\n")
        if line.strip() and not line.lstrip().startswith("#"):
            yield line


@click.command()
@options.file
@options.as_json
@options.as_seat
def show(file: Path, as_json: bool, seat: str | None) -> None:
    """Print the characters and the fight."""
    from engine.views.table import show_json
    from engine.views.text import show_text

    with _open(file, seat, writable=False) as game:
        chair = _sit(game, seat)
        click.echo(to_json(show_json(game.draft(chair.seat))) if as_json else show_text(chair))


@click.command()
@options.file
@click.argument("filters", metavar="[FILTER]...", nargs=-1)
@click.option(
    "--format",
    type=click.Choice(["text", "md", "csv", "json"]),
    default="text",
    help="json is one entry a line.",
)
@options.as_seat
def log(file: Path, filters: tuple[str, ...], format: str, seat: str | None) -> None:
    """Print the history, oldest first.

    Every FILTER must match: a word, who:NAME, rules:NAME, outcome:TEXT, session:N or tag:TAG.
    """
    from engine.log.export import export

    with _open(file, seat, writable=False) as game:
        pages = _sit(game, seat).pages(filters)
        known = len(game.history.damaged)
        # Progress would garble a log that is going to the same terminal, as it does through a pager.
        quiet = len(pages) < 10 or not sys.stderr.isatty() or not sys.stdout.seekable() or sys.stdout.isatty()
        with click.progressbar(pages, label="Exporting", file=sys.stderr, hidden=quiet) as shown:
            sys.stdout.writelines(export(format, game.title, (entry for page in shown for entry in page)))
        if len(game.history.damaged) > known:
            click.echo(game.history.damage_report(), err=True)


@click.command()
@options.file
def validate(file: Path) -> None:
    """Name every fault in a campaign or ruleset file. Nothing is changed."""
    from engine.app.validation import validate

    faults = validate(file)
    for fault in faults.found:
        click.echo(fault.text, err=True)
    found = f"{count(len(faults.errors), 'fault')}, {count(len(faults.warnings), 'warning')}"
    click.echo(f"{file}: {found if faults.found else 'no faults'}.")
    sys.exit(bool(faults.errors))


@click.command()
@click.argument("file", type=options.PATH, required=False)
def rulesets(file: Path | None) -> None:
    """List the rulesets, their origin, and any that failed to load.

    Those in rulesets/ beside FILE are included; without FILE, those in ./rulesets.
    """
    from engine.plugins.registry import Registry

    sources = Registry(file.parent if file else Path()).sources
    width = max(len(source.name) for source in sources)
    for source in sources:
        state = f"ready: {ruleset.title}" if (ruleset := source.load()) else f"FAILED: {source.failure}"
        click.echo(f"{source.name:<{width}}  {source.origin}  {state}")


def _open(file: Path, seat: str | None, **how: Any) -> "Game":
    from engine.app.game import Game

    try:
        return Game.open(file, **how)
    except Refusal as refusal:
        # A fault in the file begins with its name, and may go on to quote any secret.
        if seat is not None and str(refusal).startswith(f"{file.resolve().name}: "):
            raise Refusal(
                f"{file.name} has a fault. The game master can see it with: tableside validate"
            ) from None
        raise


def _sit(game: "Game", seat: str | None) -> "Chair":
    from engine.app.seat_client import Chair
    from engine.model.seats import HOST

    for notice in game.notices if seat is None else ():
        click.echo(notice, err=True)
    return Chair(game, HOST if seat is None else game.seat_named(seat))


COMMANDS = (play, new, run, show, log, validate, rulesets)
