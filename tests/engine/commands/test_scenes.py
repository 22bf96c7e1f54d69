"""Scenes, and clocks."""

import pytest

CAST = """
rules = "tg"
characters = [
    { name = "Mira", hp = 9 },
    { name = "Hobb", neutral = true, at = "tavern", away = true },
    { name = "Eel", npc = true, hp = 9, at = "Salt Docks" },
    { name = "Rat", npc = true, away = true },
]
"""


@pytest.fixture
def play(campaign):
    return campaign(CAST)


def known(play):
    return [who["name"] for who in play.show("Mira")["characters"]]


def present(play):
    return [who["name"] for who in play.show()["characters"] if not who["away"]]


def test_the_cast_comes_and_goes_with_the_scene(play):
    assert (known(play), present(play)) == (["Mira", "Rat"], ["Mira"])
    assert play("scene Tavern")["text"] == "Tavern\nHere: Hobb"
    assert play("scene salt docks")["text"] == "salt docks\nHere: Eel\nOff stage: Hobb"
    assert play.log(seat="Mira")[-1]["text"] == "salt docks\nHere: Eel"
    assert (known(play), present(play)) == (["Mira", "Eel", "Rat"], ["Mira", "Eel"])
    play.reopen()("undo")
    assert (play.show("Mira")["scene"], present(play)) == ("Tavern", ["Mira", "Hobb"])


def test_whoever_is_fighting_stays_until_the_fight_ends(play):
    play("fight start Mira=2 Eel=1")
    assert "Eel" in play.log(seat="Mira")[-1]["text"]
    play("scene tavern")
    assert present(play.reopen()) == ["Mira", "Hobb", "Eel"]
    play("fight end")
    assert present(play) == ["Mira", "Hobb"]


def test_revealing_someone_off_stage_brings_them_here(play):
    play("scene tavern")
    assert play("reveal Eel")["text"] == "Eel appears"
    assert play.character("Eel")["at"] == "tavern"


def test_the_game_master_gets_the_scenes_page_and_the_log_does_not(play):
    play("page Tavern It floods.")
    assert "It floods." in play("scene tavern")["page"]
    assert "floods" not in repr([play.log()[-1], play.log(seat="Mira")])


def test_a_clock_keeps_within_its_size(play):
    play("clock Ritual 4")
    assert play("tick rit 9")["text"] == "+4 Ritual ●●●● 4/4  FULL"
    assert play("clock ritual 3")["filled"] == 3
    assert (play("tick Ritual -1d6 dice=5")["filled"], play.log()[-1]["details"]["full"]) == (0, False)
    assert "the most is 100" in play.refused("clock Age 101")


def test_a_hidden_clock_is_in_nothing_that_a_player_gets(play):
    for line in ("clock Doom 4 hidden", "tick Doom", "tick Doom 0", "clock Doom 6", "undo", "redo"):
        play(line)
    assert play.log(seat="Mira") == play.show("Mira")["clocks"] == []
    play("reveal Doom")
    assert play.log(seat="Mira")[-1]["text"] == "Clock Doom ●○○○○○ 1/6"
