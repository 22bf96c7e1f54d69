"""Hosting a table over SSH, and letting people in."""

from pathlib import Path

import click

from tui.cli import options


@click.command()
@options.file
@click.option(
    "--host", default="127.0.0.1", show_default=True, help="The address to listen on; 0.0.0.0 is all."
)
@click.option("--port", default=2222, show_default=True, type=click.IntRange(0, 65535))
@click.option("--headless", is_flag=True, help="Run without the game master's screen.")
@options.take_over
def serve(file: Path, host: str, port: int, headless: bool, take_over: bool) -> None:
    """Host the table over SSH. Nobody gets in without an invitation."""
    import asyncio

    from engine.app.game import Game
    from tui import campaign_list
    from tui.app import terminal
    from tui.ssh.serving import serve
    from tui.state.settings import load_settings

    if not host.strip():
        raise click.BadParameter("Give an address. To listen on all, give 0.0.0.0.", param_hint="--host")
    if not headless:
        terminal.check_terminal()
    settings = None if headless else load_settings()
    with Game.open(campaign_list.playable(file), take_over=take_over) as game:
        asyncio.run(serve(game, host, port, settings))


@click.command()
@options.file
@click.argument("seat")
@click.option(
    "--gm", is_flag=True, help="A game master's seat, which sees and may do everything in the game."
)
@click.option("--watch", is_flag=True, help="A seat that sees what all players see, and can do nothing.")
@click.option(
    "--key",
    metavar="KEY.pub",
    type=click.Path(readable=False),
    help="Their public key. Without one, a passphrase is made.",
)
def invite(file: Path, seat: str, gm: bool, watch: bool, key: str | None) -> None:
    """Let a person in, and print the line to send them."""
    from engine.app import invite_commands
    from engine.app.game import Game
    from tui import campaign_list

    if gm and watch:
        raise click.UsageError("Give --gm or --watch, and not both.")
    with Game.open(campaign_list.playable(file), writable=False) as game:
        click.echo(invite_commands.invite(game, seat, gm, watch, key))


@click.command()
@options.file
@click.option("--revoke", metavar="SEAT", help="End this seat's invitation, and its connections.")
def seats(file: Path, revoke: str | None) -> None:
    """List the invitations, or end one."""
    from engine.app import invite_commands
    from engine.storage.decoding import read_bytes
    from tui import campaign_list

    file = campaign_list.playable(file)
    read_bytes(file)  # A mistyped name would otherwise look like a campaign with nobody invited.
    click.echo(invite_commands.seats(file, revoke))


COMMANDS = (serve, invite, seats)
