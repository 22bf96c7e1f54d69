"""Reading a campaign, which works while another process has it open."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from engine.base.text import count, to_json
from tui.cli import options
from tui.cli.opening import open_game, sit

if TYPE_CHECKING:
    pass


@click.command()
@options.file
@options.as_json
@options.as_seat
def show(file: Path, as_json: bool, seat: str | None) -> None:
    """Print the characters and the fight."""

    with open_game(file, seat, writable=False) as game:
        client = sit(game, seat)
        click.echo(to_json(client.show_json()) if as_json else client.show_text())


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

    with open_game(file, seat, writable=False) as game:
        pages = sit(game, seat).pages(filters)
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


COMMANDS = (show, log, validate)
