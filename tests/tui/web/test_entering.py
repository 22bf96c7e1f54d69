"""Links: who gets in, and what a stranger gets."""

import asyncio
import json
import re
from ipaddress import IPv4Address
from urllib.parse import urldefrag

import aiohttp
import pytest
import segno

from engine.app import invite_commands
from engine.app.invitations import campaign_key, private_folder, read_guests
from engine.base.errors import Refusal
from tests.support import tableside
from tui.campaign_list import STARTER
from tui.web import addresses, server
from tui.web.qr import qr_rows


def is_refused(served, seat, cookie, **headers):
    try:
        served.join(seat, cookie, **headers)
    except aiohttp.WSServerHandshakeError as error:
        return error.status == 403
    return False


def test_a_token_is_traded_for_a_cookie_that_no_script_or_other_site_gets(served):
    token = urldefrag(served.link("Mira")).fragment
    header = served.request("POST", "/mira/enter", token).headers["Set-Cookie"]
    assert header.endswith("HttpOnly; SameSite=Strict")
    assert token not in header
    cookie = header.partition(";")[0]
    assert "Mira" in served.join("mira", cookie).part("self")
    stored = b"".join(path.read_bytes() for path in private_folder().iterdir()).decode()
    assert token not in stored
    assert cookie.partition("=")[2] not in stored


def test_nobody_gets_in_without_that_seats_link(served):
    link = served.link("Mira")
    token, cookie = urldefrag(link).fragment, served.cookie(link)
    served.link("Bram")
    served.do(invite_commands.invite, served.play.game, "Ila", False, False, None)
    name, stored = cookie.partition("=")[0], read_guests(served.play.path).links["mira"]
    for seat, body in (
        ("mira", ""),
        ("mira", token[:-1]),
        ("mira", "é"),
        ("bram", token),
        ("ila", ""),
        ("x", token),
    ):
        assert served.request("POST", f"/{seat}/enter", body).status == 403
    for seat, offered in (
        ("bram", cookie),
        ("ila", f"{name}="),
        ("mira", "a=b"),
        ("mira", f"{name}={stored}"),
    ):
        assert is_refused(served, seat, offered)


def test_a_stranger_gets_the_same_page_for_any_seat_with_nothing_of_the_game(served):
    served.link("Mira")
    responses = [served.request("GET", path) for path in ("/", "/mira/", "/nobody/", "/mira")]
    (text,) = {served.wait(response.text()) for response in responses}
    assert "Salt Road" not in text
    assert "default-src 'none'" in responses[0].headers["Content-Security-Policy"]
    assert {served.request("GET", path).status for path in ("/mira/server.py", "/seat.html")} == {404}


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Origin": ""},
        {"Origin": "http://rebound.test", "Host": "rebound.test"},
    ],
)
def test_another_site_cannot_use_a_seats_cookie(served, headers):
    cookie = served.cookie(served.link("Mira"))
    assert served.request("POST", "/mira/enter", Cookie=cookie).status == 204
    assert served.request("POST", "/mira/enter", Cookie=cookie, **headers).status == 403
    assert is_refused(served, "mira", cookie, **headers)


@pytest.mark.parametrize("ending", ["revoking", "linking again"])
def test_an_ended_link_is_put_out_and_stays_out(served, ending):
    cookie = served.cookie(served.link("Mira"))
    mira, bram = served.join("mira", cookie), served.join("bram")
    invite_commands.seats(served.play.path, "Mira") if ending == "revoking" else served.link("Mira")
    assert "link has ended" in mira.until("locked")["locked"]
    assert mira.until("anything") is None
    assert is_refused(served, "mira", cookie)
    assert "said" in bram.run("1d6")
    assert [seat.name for seat in served.play.game.present] == ["Bram"]


def test_a_link_and_a_passphrase_leave_each_other_alone(served):
    def invite():
        served.do(invite_commands.invite, served.play.game, "Mira", False, False, None)
        return read_guests(served.play.path).seats["mira"]

    before = invite()
    cookie = served.cookie(served.link("Mira"))
    assert read_guests(served.play.path).seats["mira"] == before
    invite()
    assert not is_refused(served, "mira", cookie)
    assert "Mira (player, passphrase, link)" in invite_commands.seats(served.play.path, None)


def test_a_game_master_gets_no_link_and_a_seat_keeps_its_role(served):
    served.do(invite_commands.invite, served.play.game, "Robin", True, False, None)
    for name in ("Robin", "GM"):
        with pytest.raises(Refusal, match="gets no link"):
            served.link(name)
    served.link("Mira")
    with pytest.raises(Refusal, match="first revoke"):
        served.link("Mira", watch=True)
    served.link("TV", watch=True)
    watcher = served.join("tv")
    assert "refusal" in watcher.run("roll 1d6")
    assert "<button" not in json.dumps(watcher.received)


def test_the_first_releases_invitations_still_open(served):
    seat = {"name": "Mira", "role": "player", "keys": ["ssh-ed25519 AAAA"], "passphrase": None, "serial": "1"}
    old = {"format": 1, "campaign": "game.toml", "seats": {"mira": seat}, "address": "den", "port": 22}
    path = private_folder() / f"seats-{campaign_key(served.play.path)}.json"
    path.write_text(json.dumps(old))
    assert invite_commands.seats(served.play.path, None) == "Mira (player, 1 key): ssh -p 22 mira@den"
    served.link("Mira")
    assert json.loads(path.read_text())["seats"] == old["seats"]


def test_idle_connections_give_way_and_seated_ones_do_not(served, monkeypatch):
    monkeypatch.setattr(server, "UNSEATED_CONNECTIONS", 4)
    mira = served.join("mira")
    idle = [served.wait(asyncio.open_connection("127.0.0.1", served.server.port)) for _ in range(8)]
    assert served.wait(idle[0][0].read()) == b""
    assert "said" in mira.run("1d6")
    assert "said" in served.join("bram").run("1d6")
    for _, writer in idle:
        served.do(writer.close)


def test_a_seats_oldest_page_gives_way(served, monkeypatch):
    monkeypatch.setattr(server, "BROWSERS_OF_ONE_SEAT", 2)
    cookie = served.cookie(served.link("Mira"))
    first, second, _ = (served.join("mira", cookie) for _ in range(3))
    assert "too many places" in first.until("locked")["locked"]
    assert "said" in second.run("1d6")


def test_a_taken_port_is_named(served):
    with pytest.raises(Refusal, match=r"is in use.*--web"):
        served.wait(server.WebServer(served.play.game, "127.0.0.1", served.server.port).__aenter__())


@pytest.mark.parametrize(
    "url", ["table.example.org", "ftp://a", "http://", "http://a:x", "http://a/#b", "http://[a"]
)
def test_a_url_that_no_link_could_begin_with_is_refused(url):
    with pytest.raises(Refusal, match="is not an address"):
        addresses.checked_url(url)


def test_the_machines_address_is_the_one_in_the_room(monkeypatch):
    assert IPv4Address("127.0.0.1") in addresses.interfaces().values()
    found = {"lo": "127.0.0.1", "docker0": "172.17.0.1", "virbr0": "192.168.122.1", "wlan0": "10.0.0.7"}
    monkeypatch.setattr(addresses, "interfaces", lambda: {name: IPv4Address(found[name]) for name in found})
    assert addresses.url_for("0.0.0.0", "0.0.0.0", 80) == "http://10.0.0.7:80/"
    found = {"lo": "127.0.0.1"}
    assert addresses.url_for("0.0.0.0", "0.0.0.0", 80) == "http://localhost:80/"
    assert addresses.url_for("::1", "::1", 80) == "http://[::1]:80/"


def test_the_code_has_every_module_and_its_margin():
    address = "http://192.168.1.23:8080/mira/#" + "x" * 22
    rows = qr_rows(address)
    assert (len(rows[0]), len(rows)) == (37, 19)
    halves = [[int(cell in dark) for cell in row[4:-4]] for row in rows for dark in ("▀█", "▄█")]
    assert halves[4:33] == [list(row) for row in segno.make_qr(address, error="L").matrix]


def test_the_shell_serves_and_links(pty, tmp_path):
    (tmp_path / "game.toml").write_bytes(STARTER.read_bytes())
    assert tableside("serve", "game.toml", "--headless", "--url", "http://a").returncode == 2
    serving = pty("serve", "game.toml", "--headless", "--port", 0, "--web", 0, size=(120, 24))
    url = re.search(r"http://localhost:\d+/", serving.shows("http://").text)[0]
    piped = tableside("link", "game.toml", "mira")
    assert re.fullmatch(rf"{url}mira/#[\w-]{{22}}\n", piped.stdout)
    assert "this machine only" in piped.stderr

    shown = pty("link", "game.toml", "Mira", size=(100, 30)).shows("no longer works")
    code = qr_rows(shown.rows[0].strip())
    assert [row[: len(code[0])] for row in shown.rows[1 : len(code) + 1]] == code
    assert shown.screen.buffer[3][4][1:3] == ("000000", "ffffff")
    serving.process.terminate()
    assert serving.exit_status() == 0
