"""Drawing from the campaign's tables and the library's."""

import os
from pathlib import Path

import pytest

from engine.model.seats import HOST
from engine.views.choices import Choices

CAMPAIGN = """
rules = "tg"
characters = [{ name = "Tam" }]

[tables]
move = { dice = "2d6", rows = { "2-6" = "trouble", "7-9" = "a price", "10-12" = "clean" } }
holes = { dice = "1d6", rows = { "2-4" = "early", "1-3" = "late", "6" = "last" } }
broken = { dice = "1d6", rows = { low = "a" } }
bare = ["a", "b"]
pair.entries = ["{coin}{coin}"]
coin.entries = ["H", "T"]
unique.entries = ["one of a kind"]
"""


@pytest.fixture
def play(campaign):
    return campaign(CAMPAIGN)


def shelve(name, text, folder="."):
    path = Path(folder, "library", f"{name}.toml")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def test_a_modifier_past_the_ends_takes_the_nearest_row(play):
    outcomes = [play(f"draw move mod={mod} dice=3,4")["outcome"] for mod in (-20, -1, 2, 3, 20)]
    assert outcomes == ["trouble", "trouble", "a price", "clean", "clean"]
    assert play("odds draw move mod=3")["outcomes"] == {"trouble": "1/12", "a price": "1/3", "clean": "7/12"}


def test_several_draws_and_unique_ones(play):
    assert play("draw coin count=3 dice=1,1,2")["results"] == ["H", "H", "T"]
    assert play("draw coin count=2 unique dice=1,1,2")["outcome"] == "H; T"
    assert {play("draw pair unique")["outcome"] for _ in range(12)} == {"HT", "TH"}
    assert play("draw coin count=1d4 dice=2,2,1")["results"] == ["T", "H"]
    assert play("draw coin count=1d4-1 dice=1")["results"] == []
    assert "count=3" in play.refused("draw coin x3") and "mod=+2" in play.refused("draw coin +2")
    assert "only 2 rows" in play.refused("draw coin count=3 unique")
    assert "only 1 row" in play.refused("draw move count=2 unique mod=10")


def test_a_table_may_have_the_name_of_a_later_flag(play):
    assert play("draw unique")["outcome"] == "one of a kind"
    play('table "Unique Items" a crown |')
    assert play("draw Unique Items")["outcome"] == "a crown"


def test_a_bad_table_stops_nothing_else(play):
    notices = "\n".join(play.game.notices)
    assert all(
        words in notices for words in ("overlap at 2-3", "gap at 5", '"low" is not a roll', "tables.bare")
    )
    assert [play(f"draw holes dice={face}")["outcome"] for face in (1, 2, 5)] == ["late", "early", None]
    assert "no row for 5" in play.log()[-1]["text"]
    assert "tables.broken" in play.refused("draw broken")
    play("add Ila")
    assert 'bare = ["a", "b"]' in play.path.read_text()
    play("table bare c | d")
    assert play.reopen()("draw bare dice=1")["outcome"] == "c"


def test_a_table_made_at_the_table(play):
    play("table sky Clear | Rain #2 | {2d1} suns")
    assert play.reopen()("draw sky count=2 dice=2,3")["results"] == ["Rain #2", "2 suns"]
    assert "1  Clear" in play("table sky")["text"]
    play("undo"), play("undo")
    assert "table sky ROW | ROW" in play.refused("table sky")


def test_the_campaign_wins_and_two_files_are_told_apart(play):
    shelve(
        "fen",
        '[tables.coin]\nentries = ["F"]\n[tables.bird]\nentries = ["heron"]\n[tables.day]\nentries = ["{bird}"]',
    )
    shelve("hill", 'tables.bird.entries = ["kite"]', Path(os.environ["XDG_CONFIG_HOME"], "tableside"))
    assert "fen/bird or hill/bird" in play.refused("draw bird")
    drawn = [play(f"draw {name} dice=1")["outcome"] for name in ("coin", "fen/coin", "hill/bird", "da")]
    assert drawn == ["H", "F", "kite", "heron"]
    assert play("draw")["tables"][-4:] == ["fen/coin", "fen/bird", "hill/bird", "day"]


def test_the_library_is_read_afresh_and_a_slip_costs_one_record(play):
    notes = '[creatures.Owl]\nnotes = """\n[tables.none]\n"""\n'
    shelve("fen", f'{notes}[tables.a]\nentries = ["x"]\n\n[tables."b\\"c"]\nentries = [x]\n')
    shelve("new", "format = 2")
    assert play("draw a")["outcome"] == "x"
    assert "fen.toml: line 9" in play.refused('draw "b""c"')
    assert "new.toml is in format 2" in play.refused("draw none")
    shelve("fen", '[tables.a]\nentries = ["changed"]')
    assert play("draw a")["outcome"] == "changed"


def test_the_library_is_not_opened_until_it_is_needed(play):
    shelve("fen", '[tables.a]\nentries = ["x"]')
    play.reopen()("draw pair")
    assert not any(getattr(reader, "_contents").stamps for reader in play.game.readers.values())  # noqa: B009


def test_a_player_gets_what_was_drawn_and_nothing_of_the_library(play):
    Path("wyvern.csv").write_text("1,a roar\n3,a shadow")
    assert play("import wyvern.csv")["tables"] == 1
    play("draw wyvern dice=1"), play("draw wyvern dice=2"), play("table wyvern2 a | b")
    refusals = [play.refused(line, "Tam") for line in ("draw", "draw wyv", "table wyv", "spawn", "import x")]
    client = play.client("Tam")
    choices = Choices(play.game.draft(client.seat), "draw")
    seen = str(
        [
            play.log(seat="Tam"),
            refusals,
            client.complete("draw w"),
            choices.matching(""),
            choices.preview("wyvern"),
        ]
    )
    assert "a roar" in seen and "wyvern" not in seen and "shadow" not in seen


def test_a_chooser_ranks_names_and_shows_one(play):
    shelve(
        "fen",
        "".join(f'[tables."{name}"]\nentries = ["x"]\n' for name in ("Old Coins", "Coin Purses", "Eels")),
    )
    choices = Choices(play.game.draft(HOST), "draw")
    assert [choice.name for choice in choices.matching("COIN")] == ["coin", "Coin Purses", "Old Coins"]
    assert choices.matching("fen ee") == [("Eels", "fen")]
    assert play(choices.line("Old Coins"))["outcome"] == "x"
    assert "a price" in str(choices.preview("move")) and "not a roll" in str(choices.preview("broken"))
