"""Listing the rulesets."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from tui.cli import options

if TYPE_CHECKING:
    pass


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


COMMANDS = (rulesets,)
