"""Install the package, and then run pytest in its folder."""

import pytest
from lamplight import RULESET

from tableside import Refusal, Table, check_ruleset


def test_it_is_a_sound_ruleset():
    check_ruleset(RULESET, ["brave Ada nerve", "brave Brute craft burn", "rest Ada", "refill"])


@pytest.fixture
def table(tmp_path):
    path = tmp_path / "cellar.toml"
    path.write_text('rules = "lamplight"\n')
    with Table(path) as table:
        table.run("add Wren nerve=1")
        yield table


@pytest.mark.parametrize(("dark", "outcome"), [(2, "clear"), (3, "shaken"), (5, "shaken"), (6, "lost")])
def test_the_lead_decides(table, dark, outcome):
    assert table.run(f"brave Wren nerve dice=4 foe-dice={dark}")["outcome"] == outcome


def test_being_lost_feeds_the_dark_until_you_rest(table):
    table.run("brave Wren nerve dice=1 foe-dice=8")
    assert table.run("brave Wren nerve dice=8 foe-dice=4")["details"]["against"] == 5
    table.run("rest Wren")
    assert table.run("brave Wren nerve dice=8 foe-dice=4")["details"]["against"] == 4


def test_the_oil_runs_out(table):
    table.run("option lamp=1")
    assert table.run("brave Wren nerve burn dice=2,7")["total"] == 8
    with pytest.raises(Refusal, match="dry"):
        table.run("brave Wren nerve burn")
