import pytest

from engine.base.folders import state_folder
from tests.tui.web.serving import Served
from tui.campaign_list import STARTER


@pytest.fixture
def served(tmp_path):
    """The starter campaign, served to browsers on loopback."""
    table = Served(tmp_path / "game.toml", STARTER.read_text())
    yield table
    table.close()
    crashes = state_folder() / "crashes.log"
    assert not crashes.exists(), crashes.read_text()
