import pytest

from tests.engine.storage.machines import TEXT, clone
from tests.support import Play


@pytest.fixture
def desk(tmp_path):
    (tmp_path / "desk").mkdir()
    play = Play.new(tmp_path / "desk" / "c.toml", TEXT)
    play("note We set out")
    yield play
    play.game.close()


@pytest.fixture
def laptop(desk):
    play = clone(desk, "laptop")
    yield play
    play.game.close()
