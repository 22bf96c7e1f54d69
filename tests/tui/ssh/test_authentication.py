"""Who gets in, and what they get."""

import asyncio
import stat

import asyncssh
import pytest

from engine.app import invite_commands
from engine.app.invitations import private_folder
from engine.base.errors import Refusal
from tests.support import tableside
from tests.tui.ssh.hosting import Remote
from tui.ssh import authentication
from tui.ssh.server import Server


@pytest.fixture(autouse=True)
def no_delay(monkeypatch):
    monkeypatch.setattr(authentication, "FAILURE_DELAY", 0)


def denied(hosted, name, **options):
    """Return whether the server turned down what was offered. Any other failure is raised."""
    try:
        hosted.connect(name, **options)
    except asyncssh.PermissionDenied as denial:
        if not denial.reason.startswith("Permission denied for user"):
            raise
        return True
    return False


def test_nobody_gets_in_without_their_own_invitation(hosted):
    hosted.invite("Mira")
    passphrase, key = hosted.passphrase_for("Bram"), hosted.keys["Mira"]
    assert denied(hosted, "Ila", client_keys=[key])
    assert denied(hosted, "Bram", client_keys=[key])
    assert denied(hosted, "Mir", client_keys=[key])
    assert denied(hosted, "Mira", client_keys=[asyncssh.generate_private_key("ssh-ed25519")])
    assert denied(hosted, "Mira", password=passphrase)
    assert denied(hosted, "Mira", password="")
    assert not denied(hosted, "Bram", password=passphrase)


def test_the_user_name_ignores_case_accents_and_spaces(hosted):
    hosted.play("add Zoë D'Arcy")
    assert f"ssh -p {hosted.server.port} zoedarcy@localhost" in hosted.invite("zoe darcy")
    for name in ("zoedarcy", "ZOË D'Arcy"):
        connection = hosted.connect(name, client_keys=[hosted.keys["zoe darcy"]])
        assert "Zoë D'Arcy takes 1" in hosted.wait(connection.run("hurt 1")).stdout


def test_a_new_passphrase_replaces_the_old(hosted):
    old, new = hosted.passphrase_for("Bram"), hosted.passphrase_for("Bram")
    assert (denied(hosted, "Bram", password=old), denied(hosted, "Bram", password=new)) == (True, False)


def test_an_invitation_cannot_quietly_change_its_role(hosted):
    hosted.invite("Mira")
    with pytest.raises(Refusal, match="first revoke"):
        hosted.invite("Mira", gm=True)


def test_secrets_are_private_hashed_and_nowhere_near_the_campaign(hosted, tmp_path):
    passphrase = hosted.passphrase_for("Bram")
    files = list(private_folder().iterdir())
    assert {stat.S_IMODE(path.stat().st_mode) for path in files} == {0o600}
    assert not any(passphrase.encode() in path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())
    assert sorted(path.name for path in tmp_path.iterdir()) == ["game.history", "game.toml", "home"]
    hosted.play("save twin.toml")
    assert invite_commands.seats(tmp_path / "twin.toml", None) == "Nobody is invited."


def test_wrong_passphrases_are_slowed_and_capped_while_keys_still_work(hosted, monkeypatch):
    pauses, sleep = [], asyncio.sleep
    monkeypatch.setattr(authentication, "FAILURE_DELAY", 123)
    monkeypatch.setattr(authentication, "FAILURES", (2, 1e-9))
    monkeypatch.setattr(asyncio, "sleep", lambda seconds: pauses.append(seconds) or sleep(seconds % 123))
    passphrase = hosted.passphrase_for("Bram")
    assert [denied(hosted, "Bram", password=it) for it in ("a", "b", passphrase)] == [True] * 3
    assert pauses.count(123) == 3
    assert hosted.run("Mira", "1d6").exit_status == 0


def test_idle_connections_are_capped_and_keep_nobody_out(hosted):
    idle = [hosted.wait(asyncio.open_connection("127.0.0.1", hosted.server.port)) for _ in range(24)]
    assert hosted.run("Mira", "1d6").exit_status == 0
    assert len(hosted.server._authenticator.connections) <= authentication.WAITING_FROM_ONE_ADDRESS
    for _, writer in idle:
        writer.close()


def test_no_login_is_turned_away_at_random_while_others_are_waiting(hosted):
    count = authentication.WAITING_FROM_ONE_ADDRESS - 2
    idle = [hosted.wait(asyncio.open_connection("127.0.0.1", hosted.server.port)) for _ in range(count)]
    assert [hosted.run("Mira", "1d6").exit_status for _ in range(20)] == [0] * 20
    for _, writer in idle:
        writer.close()


def test_one_connection_may_carry_more_than_ten_screens(hosted):
    connection = hosted.connect("Mira")
    screens = [Remote(hosted, connection, (40, 12), "xterm", {}) for _ in range(11)]
    screens[-1].shows("Mira > ")


def test_a_passphrase_is_still_asked_for_after_twenty_wrong_keys(hosted):
    passphrase = hosted.passphrase_for("Bram")
    wrong = [asyncssh.generate_private_key("ssh-ed25519") for _ in range(20)]
    assert not denied(hosted, "Bram", client_keys=wrong, password=passphrase)


def test_a_seat_has_no_shell_files_or_forwarding(hosted, tmp_path):
    connection = hosted.connect("Mira")
    assert hosted.wait(connection.run("touch made-by-a-shell")).exit_status == 1
    assert not (tmp_path / "made-by-a-shell").exists()
    assert "needs a terminal" in hosted.wait(connection.run()).stderr
    for request in (
        connection.start_sftp_client,
        lambda: connection.open_connection("127.0.0.1", hosted.server.port),
        lambda: connection.forward_remote_port("127.0.0.1", 0, "127.0.0.1", hosted.server.port),
        lambda: connection.open_unix_connection(str(tmp_path / "socket")),
    ):
        with pytest.raises((asyncssh.Error, asyncssh.ChannelListenError)):
            hosted.wait(request())


def test_it_says_that_it_is_on_loopback_and_when_the_port_is_taken(hosted):
    assert all(words in hosted.server.announcement for words in ("loopback", "SHA256:"))
    with pytest.raises(Refusal, match=f"Port {hosted.server.port} is in use"):
        hosted.wait(Server(hosted.play.game, "127.0.0.1", hosted.server.port).__aenter__())


def test_the_shell_invites_lists_and_revokes_while_the_table_is_open(hosted, tmp_path):
    key = asyncssh.generate_private_key("ssh-rsa")
    key.write_public_key(tmp_path / "mira.pub")
    key.write_private_key(tmp_path / "mira")
    assert "private key" in tableside("invite", "game.toml", "Mira", "--key", "mira").stderr
    assert (
        "not an OpenSSH public key" in tableside("invite", "game.toml", "Mira", "--key", "game.toml").stderr
    )
    assert "mira@localhost" in tableside("invite", "game.toml", "Mira", "--key", "mira.pub").stdout
    assert not denied(hosted, "mira", client_keys=[key])
    assert "Mira (player, 1 key)" in tableside("seats", "game.toml").stdout
    assert tableside("seats", "game.toml", "--revoke", "Mira").returncode == 0
    assert denied(hosted, "mira", client_keys=[key])


def test_the_right_key_may_come_twentieth_and_a_later_one_is_told_why_not(hosted):
    hosted.invite("Mira")
    wrong = [asyncssh.generate_private_key("ssh-ed25519") for _ in range(20)]
    assert not denied(hosted, "Mira", client_keys=[*wrong[:19], hosted.keys["Mira"]])
    with pytest.raises(asyncssh.DisconnectError, match=r"Too many keys.*IdentitiesOnly"):
        hosted.connect("Mira", client_keys=[*wrong, hosted.keys["Mira"]])


def test_a_slow_login_is_told_why_it_was_dropped_and_a_finished_one_stays(hosted, monkeypatch):
    class Hesitant(asyncssh.SSHClient):
        async def password_auth_requested(self):
            await asyncio.Future()  # It never answers.

    monkeypatch.setattr(authentication, "LOGIN_SECONDS", 1)
    prompt = hosted.connect("Mira")
    with pytest.raises(asyncssh.DisconnectError, match="took more than 1 seconds"):
        hosted.connect("Bram", client_factory=Hesitant)
    assert hosted.wait(prompt.run("1d6")).exit_status == 0


def test_post_quantum_exchanges_stay_on_offer(hosted):
    hybrids = [name.decode() for name in asyncssh.kex.get_default_kex_algs() if name.startswith(b"mlkem")]
    if not hybrids:
        pytest.skip("this asyncssh has no hybrid exchange")
    hosted.invite("Mira")
    assert not denied(hosted, "Mira", client_keys=[hosted.keys["Mira"]], kex_algs=hybrids[:1])
