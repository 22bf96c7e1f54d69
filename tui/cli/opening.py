"""Opening a campaign and taking a seat, for the subcommands."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from engine.base.errors import PrivateRefusal, Refusal

if TYPE_CHECKING:
    from engine.app.game import Game
    from engine.app.seat_client import SeatClient


def open_game(file: Path, seat: str | None, **how: Any) -> "Game":
    from engine.app.game import Game

    try:
        return Game.open(file, **how)
    except PrivateRefusal as refusal:
        if seat is None:
            raise
        raise Refusal(refusal.summary) from None


def sit(game: "Game", seat: str | None) -> "SeatClient":
    from engine.app.seat_client import SeatClient
    from engine.model.seats import HOST

    for notice in game.notices if seat is None else ():
        click.echo(notice, err=True)
    return SeatClient(game, HOST if seat is None else game.seat_named(seat))
