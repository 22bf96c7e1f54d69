"""Encounters, macros and random tables."""

import pytest

CAMPAIGN = """
rules = "tg"
characters = [{ name = "Tam" }]
macros = { ping = "pong", pong = "ping" }
encounters.den = [
    { name = "Cub", count = 2, hp = "1d4" },
    { name = "Wolf", hp = 12, hidden = true, tg = { tier = 2 } },
]

[tables]
loot = { dice = "d%", rows = { 01-90 = "{2d1} coins in {box}", 91-00 = "{{a crown}}" } }
box.entries = ["a sock"]
mirror.entries = ["{mirror}"]
lost.entries = ["{boxx}"]
ten.entries = ["{box}{box}{box}{box}{box}{box}{box}{box}{box}{box}"]
hundred.entries = ["{ten}{ten}{ten}{ten}{ten}{ten}{ten}{ten}{ten}{ten}"]
thousand.entries = ["{hundred}{hundred}{hundred}{hundred}{hundred}{hundred}{hundred}{hundred}{hundred}{hundred}"]
"""


@pytest.fixture
def play(campaign):
    return campaign(CAMPAIGN)


def npcs(play):
    return {it["name"]: it["hp"] for it in play.show()["characters"] if it["npc"]}


def test_an_encounter_can_be_brought_in_twice(play):
    play("encounter den dice=1,4")
    assert npcs(play) == {"Cub 1": 1, "Cub 2": 4, "Wolf": 12}
    assert (play.character("Wolf")["hidden"], play.character("Wolf")["sheet"]["tier"]) == (True, 2)
    play("encounter den")
    assert list(npcs(play))[3:] == ["Cub 3", "Cub 4", "Wolf 1"]


def test_a_saved_encounter_comes_back_fresh(play):
    assert "no foes" in play.refused("encounter save bridge")
    for line in ("add Rat npc count=2 hp=5 tier=3", "add Dog ally hp=7", "hurt rat1 2", "effect rat2 wet"):
        play(line)
    play("encounter save the bridge")
    play("remove foes")
    play.reopen()("encounter the bridge")
    assert npcs(play) == {"Dog": 7, "Rat 1": 5, "Rat 2": 5}
    assert (play.character("Rat 2")["effects"], play.character("Rat 2")["sheet"]["tier"]) == ([], 3)


def test_macros_append_arguments_and_nest(play):
    play("macro look check Tam mod=1 # a look")
    play("macro stare look mod=2")
    result = play("STARE mod=4 dice=1,0")
    assert (result["total"], result["note"]) == (17, "a look")
    assert play("secret look # closer")["note"] == "closer"
    play("macro look")
    assert "no command" in play.refused("stare")


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("macro check 1d6", "already a command"),
        ("macro fight 1d6", "already a command"),
        ("macro d6 1d8", "already a command"),
        ("macro x chek Tam", "Did you mean check?"),
        ("macro x x", "call itself"),
        ("macro x", "to forget"),
        ("ping", "20 deep"),
        ("draw mirror", "20 deep"),
        ("draw thousand", "1,000 draws"),
        ("draw lost", "Did you mean box?"),
        ("draw loot dice=5,1,1", "Too many"),
    ],
)
def test_refusals(play, line, advice):
    assert advice in play.refused(line)


def test_a_macro_in_the_file_may_hide_a_verb_and_still_use_it(campaign):
    play = campaign('rules = "tg"\nmacros.roll = "roll 1d1 + 4"')
    assert play("roll")["total"] == 5


def test_tables_roll_dice_and_draw_from_each_other(play):
    assert play("draw loot dice=90")["outcome"] == "2 coins in a sock"
    assert play("draw loot dice=00")["outcome"] == "{a crown}"
    assert play("draw hundred")["outcome"] == "a sock" * 100
    assert list(play("odds draw loot")["outcomes"].values()) == ["9/10", "1/10"]
