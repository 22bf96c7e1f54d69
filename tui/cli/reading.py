"""Reading a campaign, which works while another process has it open."""

import sys
from pathlib import Path

import click

from engine.base.text import count, to_json
from engine.log.format_names import LOG_FORMATS
from tui.cli import options
from tui.cli.opening import open_game, open_log, seat_among, sit


@click.command()
@options.file
@options.as_json
@options.as_seat
@click.option("--at", type=int, metavar="ID", help="The table as it was just after this entry.")
def show(file: Path, as_json: bool, seat: str | None, at: int | None) -> None:
    """Print the characters and the fight."""
    with open_game(file, seat, writable=False) as game:
        client = sit(game, seat)
        click.echo(to_json(client.show_json(at)) if as_json else client.show_text(at))


@click.command()
@options.file
@click.argument("filters", metavar="[FILTER]...", nargs=-1)
@click.option(
    "--format",
    type=click.Choice(LOG_FORMATS),
    default="text",
    help="json is one entry a line.",
)
@options.as_seat
def log(file: Path, filters: tuple[str, ...], format: str, seat: str | None) -> None:
    """Print the history, oldest first.

    Every FILTER must match: a word, who:NAME, verb:NAME, rules:NAME, outcome:TEXT, session:N, session:2-4,
    session:last, day:N, day:4-9, tag:TAG or is:roll. not: before one leaves out what it finds.
    """
    from engine.log.export import Export
    from engine.log.filters import Query

    words, seat = seat_among(filters, seat)
    with open_log(file, seat) as (history, campaign, title, reader):
        damage_known = len(history.damage.records)
        # Progress would garble a log that is going to the same terminal, as it does through a pager.
        goes_to_file = sys.stdout.seekable() and not sys.stdout.isatty()
        shows_progress = len(history.timeline.runs) >= 10 and sys.stderr.isatty() and goes_to_file
        with click.progressbar(
            length=100, label="Exporting", file=sys.stderr, hidden=not shows_progress
        ) as bar:

            def progress(share: float) -> None:
                bar.update(int(100 * share) - bar.pos)

            export = Export(history, Query(words, reader, campaign), progress)
            sys.stdout.writelines(export.pieces(format, title))
            progress(1)
        if len(history.damage.records) > damage_known:
            click.echo(history.damage_report(), err=True)


@click.command()
@options.file
def validate(file: Path) -> None:
    """Name every fault in a campaign or ruleset file. Nothing is changed."""
    from engine.app.validation import validate

    faults = validate(file)
    for fault in faults.found:
        click.echo(fault.text, err=True)
    tally = "no faults"
    if faults.found:
        tally = f"{count(len(faults.errors), 'fault')}, {count(len(faults.warnings), 'warning')}"
    click.echo(f"{file}: {tally}.")
    sys.exit(1 if faults.errors else 0)


COMMANDS = (show, log, validate)
