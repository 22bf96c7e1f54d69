import asyncio

import pytest

from engine.model.seats import HOST
from tests.tui.terminals import InProcess, Pty
from tui.campaign_list import STARTER


@pytest.fixture
def starter(campaign):
    return campaign(STARTER.read_text())


@pytest.fixture
def screen():
    """Open a screen on a campaign, for the game master or for a seat, given by name or whole."""
    loop, opened = asyncio.new_event_loop(), []

    def start(play, seat=HOST, **options):
        seat = play.game.seat_named(seat) if isinstance(seat, str) else seat
        opened.append(InProcess(loop, play.game, seat, **options))
        return opened[-1]

    yield start
    for terminal in reversed(opened):
        terminal.close()
    loop.run_until_complete(loop.shutdown_default_executor())
    loop.close()


@pytest.fixture
def pty():
    opened = []

    def start(*arguments, **options):
        opened.append(Pty(*arguments, **options))
        return opened[-1]

    yield start
    for terminal in opened:
        terminal.close()
