"""`link` on the hosting screen."""

import asyncio
import re
import socket
from urllib.parse import urlsplit

import aiohttp
import pytest

from engine.app.invitations import changing_guests, read_guests
from tests.support import PATIENCE
from tui.campaign_list import STARTER
from tui.web.qr import qr_rows


def address_on(terminal):
    return re.search(r"http\S+#[\w-]{22}", terminal.shows("Link for").text)[0]


def shows_code(terminal, code):
    top = next(y for y, row in enumerate(terminal.rows) if "http" in row) + 1
    left = terminal.rows[top - 1].index("http")
    assert terminal.screen.buffer[top][left][1:3] == ("000000", "ffffff")
    return [row[left : left + len(code[0])] for row in terminal.rows[top : top + len(code)]] == code


def test_it_says_who_could_reach_the_page_and_serves_nothing_unasked(screen, starter, monkeypatch):
    monkeypatch.setattr("tui.web.addresses.own_address", lambda: "192.0.2.7")
    terminal = screen(starter).run("link Mira").shows("Anyone who can reach 192.0.2.7", "encrypted")
    terminal.press("escape").hides("Anyone")
    assert not terminal.host.phones.are_served
    assert read_guests(starter.path).seats == {}


@pytest.mark.parametrize(("seat", "margin"), [("Mira", 4), ("The television in the den watch", 2)])
def test_the_code_fits_the_smallest_screen(screen, starter, seat, margin):
    terminal = screen(starter)
    terminal.host.phones.are_served = True
    terminal.run(f"link {seat}")
    assert shows_code(terminal, qr_rows(address_on(terminal), margin))
    terminal.resize(60, 16).shows("larger")


def test_it_starts_serving_on_a_free_port_and_says_goodbye(pty, tmp_path):
    (tmp_path / "game.toml").write_bytes(STARTER.read_bytes())
    with socket.create_server(("127.0.0.1", 0)) as taken:
        with changing_guests(tmp_path / "game.toml") as guests:
            guests.web_port = taken.getsockname()[1]
        host = pty("game.toml").shows("F1").run("link Mira").shows("Serve phones?")
        link = urlsplit(address_on(host.type("machine only").hides("This network").press("enter")))

    async def visit():
        headers, page = {"Origin": f"http://{link.netloc}"}, f"http://{link.netloc}{link.path}"
        async with aiohttp.ClientSession(headers=headers) as http:
            await http.post(page + "enter", data=link.fragment)
            mira = await http.ws_connect(page + "socket")
            await mira.receive()
            host.press("escape").run("open other.toml").shows("People are seated").press("ctrl+q")
            assert host.exit_status() == 0
            return [frame.data async for frame in mira]

    assert "closed the table" in asyncio.run(asyncio.wait_for(visit(), PATIENCE))[-1]
    assert host.restored
    assert b"Traceback" not in host.output
