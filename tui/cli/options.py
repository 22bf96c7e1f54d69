"""Arguments and options that several subcommands share."""

from pathlib import Path

import click

PATH = click.Path(path_type=Path, readable=False)

file = click.argument("file", type=PATH)
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
as_seat = click.option("--as", "seat", metavar="SEAT", help="Be this player's seat, and not the game master.")
seed = click.option("--seed", type=int, metavar="N", help="Make the dice repeatable. The log says so.")
take_over = click.option(
    "--take-over", is_flag=True, help="Have the process that holds the campaign save and exit."
)
