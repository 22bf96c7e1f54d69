"""The screen, and hosting it."""

import click


@click.command()
def play() -> None:
    """Open the screen."""
