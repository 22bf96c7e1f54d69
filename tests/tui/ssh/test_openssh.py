"""The installed server, and the real OpenSSH client."""

import re
import shutil
import subprocess

import pytest

from tests.support import PATIENCE, tableside
from tui.campaign_list import STARTER

pytestmark = pytest.mark.skipif(not shutil.which("ssh"), reason="the OpenSSH client is not installed")

OPTIONS = ["-F", "/dev/null", *(f"-o{it}" for it in (
    "StrictHostKeyChecking=no", "UserKnownHostsFile=/dev/null", "LogLevel=ERROR", "IdentityAgent=none",
))]  # fmt: skip


@pytest.fixture
def file(tmp_path):
    (tmp_path / "game.toml").write_bytes(STARTER.read_bytes())
    return tmp_path / "game.toml"


def port_of(server):
    return re.search(rb"port (\d+)", server.until(lambda: b"Host key" in server.output).output)[1].decode()


def test_joining_by_key_rolling_resizing_and_being_sent_home(pty, file):
    subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", "key"], check=True, timeout=PATIENCE)
    tableside("invite", file, "Mira", "--key", "key.pub")
    server = pty("serve", file, "--headless", "--port", 0)
    line = [*OPTIONS, "-i", "key", "-p", port_of(server), "mira@127.0.0.1"]

    mira = pty(*line, program="ssh").shows("Mira > ").run("check mind dice=3,9,16").shows("3 [9] 16")
    mira.type("half a line").shows("half a line").type("\x1b").hides("half a line")
    mira.resize(150, 40).until(lambda: re.search("Characters.*Roll log.*[^ ]$", mira.rows[1]))
    done = subprocess.run(
        ["ssh", *line, "roll", "1d20", "dice=17"],
        capture_output=True,
        text=True,
        check=True,
        timeout=PATIENCE,
    )
    assert "= 17" in done.stdout
    mira.shows("= 17")
    assert (
        subprocess.run(["ssh", *line, "rules", "tg"], capture_output=True, timeout=PATIENCE).returncode == 1
    )

    server.process.terminate()
    assert (server.exit_status(), mira.exit_status()) == (0, 0)
    assert mira.restored


def test_the_right_key_may_come_twelfth(pty, file):
    keys = [f"key{number}" for number in range(12)]
    for key in keys:
        subprocess.run(
            ["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key], check=True, timeout=PATIENCE
        )
    tableside("invite", file, "Mira", "--key", f"{keys[-1]}.pub")
    server = pty("serve", file, "--headless", "--port", 0)

    line = [*OPTIONS, "-oBatchMode=yes", *(f"-i{key}" for key in keys), "-p", port_of(server)]
    done = subprocess.run(
        ["ssh", *line, "mira@127.0.0.1", "roll 1d20 dice=17"], capture_output=True, text=True, timeout=30
    )
    assert (done.returncode, done.stderr) == (0, "")
    assert "= 17" in done.stdout


def test_the_game_master_invites_from_the_hosting_screen_and_plays_there(pty, file):
    host = pty("serve", file, "--port", 0).shows("loopback", "SHA256:", "Mira > ")
    host.run("invite Bram").shows("not shown again")
    port = re.search(r"ssh -p (\d+) bram@localhost", host.text)[1]
    passphrase = re.search(r"(\w{6}-){3}\w{6}", host.text)[0]

    bram = pty(*OPTIONS, "-oPubkeyAuthentication=no", "-p", port, "bram@127.0.0.1", program="ssh")
    bram.shows("password:").run(passphrase).shows("Bram > ")
    host.press("escape").until(lambda: "Bram" in host.rows[0]).run("ask Bram check brawn")
    bram.shows("ROLL").press("enter")
    host.shows("Bram · brawn").press("ctrl+q")
    bram.until(lambda: host.wait(0) or b"closed the table" in bram.output)
    assert (host.exit_status(), bram.exit_status()) == (0, 0)
    assert host.restored
    assert bram.restored
