"""The installed server, and Dropbear's real client."""

import shutil
import subprocess
from pathlib import Path

import pytest

from tests.support import PATIENCE, tableside
from tests.tui.ssh.test_openssh import port_of
from tui.campaign_list import STARTER


@pytest.mark.skipif(not shutil.which("dbclient"), reason="Dropbear's client is not installed")
def test_dbclient_rolls_and_gets_a_screen(pty):
    shutil.copy(STARTER, "game.toml")
    made = subprocess.run(
        ["dropbearkey", "-t", "ed25519", "-f", "key"], capture_output=True, text=True, timeout=PATIENCE
    )
    Path("key.pub").write_text(next(line for line in made.stdout.splitlines() if line.startswith("ssh-")))
    tableside("invite", "game.toml", "Mira", "--key", "key.pub")
    server = pty("serve", "game.toml", "--headless", "--port", 0)
    line = ["-y", "-y", "-i", "key", "-p", port_of(server), "mira@127.0.0.1"]
    done = subprocess.run(
        ["dbclient", *line, "roll 1d20 dice=17"], stdin=subprocess.DEVNULL, capture_output=True, timeout=30
    )
    assert b"= 17" in done.stdout
    pty(*line, program="dbclient").shows("Mira > ", "= 17")
