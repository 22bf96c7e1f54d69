import pytest

from tests.tui.ssh.hosting import Hosted
from tui.campaign_list import STARTER


@pytest.fixture
def hosted(tmp_path):
    """The starter campaign, served on loopback from inside this process."""
    (tmp_path / "game.toml").write_bytes(STARTER.read_bytes())
    table = Hosted(tmp_path / "game.toml")
    yield table
    table.close()
