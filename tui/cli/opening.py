"""Opening a campaign and taking a seat, for the subcommands."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from engine.base.errors import Refusal

if TYPE_CHECKING:
    from engine.app.game import Game
    from engine.app.seat_client import SeatClient


def open_game(file: Path, seat: str | None, **how: Any) -> "Game":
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


def sit(game: "Game", seat: str | None) -> "SeatClient":
    from engine.app.seat_client import SeatClient
    from engine.model.seats import HOST

    for notice in game.notices if seat is None else ():
        click.echo(notice, err=True)
    return SeatClient(game, HOST if seat is None else game.seat_named(seat))
