"""Undo, redo and amend."""

import pytest


@pytest.fixture
def play(campaign):
    return campaign("tavern-tales", "add Tam", "add Una", "add Wolf npc hp=30")


def hp(play, name):
    return play.character(name)["hp"]


def test_an_evening_undoes_to_its_start_and_redoes_to_its_end(play):
    lines = [
        *("advantage Tam combat 2", "fight start", "effect Wolf bleed hurt=2 rounds=3", "next", "next"),
        *(
            "attack Tam Wolf brawn spend",
            "amend mod=9",
            "back",
            "rename Una Yan",
            "macro m 1d4",
            "remove Tam",
        ),
        *("encounter save den", "ask Yan check mind", "answer", "fight end", "rules myn", "option rerolls=2"),
    ]
    states = [play.game.campaign]
    for line in lines:
        play(line)
        states.append(play.game.campaign)
    play.reopen()
    for verb, expected in (("undo", states[-2::-1]), ("redo", states[1:])):
        for state in expected:
            play(verb)
            assert play.game.campaign == state
    assert "nothing to redo" in play.refused("redo")


def test_the_undone_entry_stays_struck_out(play):
    id = play("hurt Tam 5")["id"]
    assert play("undo")["text"].startswith(f"Undid {id}: Tam takes 5")
    assert play.client().entry(id).undone
    assert "already undone" in play.refused(f"undo {id}")
    assert "without a number" in play.refused(f"undo {id + 1}")
    assert "no entry 99" in play.refused("undo 99")
    play("redo")
    assert not play.client().entry(id).undone


def test_an_older_entry_is_undone_unless_a_later_one_changed_the_same_value(play):
    first = play("hurt Tam 5")["id"]
    play("set Tam brawn=2")
    blocker = play("heal Tam 1")["id"]
    assert f"undo {blocker}" in play.refused(f"undo {first}")
    play(f"undo {blocker}")
    play(f"undo #{first}")
    assert (hp(play, "Tam"), play.character("Tam")["sheet"]["brawn"]) == (40, 2)


def test_undo_never_leaves_a_campaign_that_makes_no_sense(play):
    play("fight start")
    assert "entry 4" in play.refused("undo 3")
    play("fight end")
    removal = play("remove Una")["id"]
    play("rename Tam Una")
    assert "cannot be taken back" in play.refused(f"undo {removal}")


def test_each_seat_has_its_own_undo_and_redo(play):
    play("hurt Tam 5", "Tam")
    play("hurt Una 7", "Una")
    play("undo", "Tam")
    assert (hp(play, "Tam"), hp(play, "Una")) == (40, 33)
    play("note meanwhile")
    play("redo", "Tam")
    play("undo", "Tam")
    play("say hm", "Tam")
    assert "nothing to redo" in play.refused("redo", "Tam")


def test_redo_is_refused_if_the_value_has_moved_on(play):
    play("hurt Tam 5", "Tam")
    play("undo", "Tam")
    blocker = play("hurt Tam 1")["id"]
    assert f"entry {blocker}" in play.refused("redo", "Tam")


@pytest.mark.parametrize("line", ["roll 1d6", "roll 1d6 dice=2", "hurt Tam 1d4", "check Tam mind up=2"])
def test_a_player_cannot_undo_a_roll(play, line):
    id = play(line, "Tam")["id"]
    assert "amend" in play.refused("undo", "Tam")
    assert "your own" in play.refused(f"undo {id}", "Una")
    assert play(f"undo {id}")["ok"]


def test_amend_keeps_the_faces_and_the_note(play):
    first = play("roll Tam 3d20 # a leap", "Tam")
    play("roll 1d4")
    second = play("amend mod=2", "Tam")
    assert (second["dice"], second["total"], second["note"]) == (first["dice"], first["total"] + 2, "a leap")
    assert play("amend + 1d6", "Tam")["dice"][:-1] == first["dice"]
    assert [it["undone"] for it in play.log("leap")] == [True, True, False]


def test_amend_replaces_what_the_roll_did(play):
    play("advantage Tam combat 2")
    play("attack Tam Wolf brawn spend dice=2,3,12 damage-dice=5")
    assert play("amend mod=-9")["typed"]
    assert hp(play, "Wolf") == 30
    assert play("amend mod=20")["damage"] == 5
    assert (hp(play, "Wolf"), play.character("Tam")["sheet"]["advantage"]) == (25, {"combat": 1})


def test_amend_halves_rolled_damage(play):
    play("hurt party 2d6 dice=4,5")
    play("amend half=Una")
    assert (hp(play, "Tam"), hp(play, "Una")) == (31, 36)


def test_an_amended_secret_stays_secret(play):
    play("secret roll 1d20")
    assert play("amend mod=1")["secret"]
    assert play.log("1d20", seat="Tam") == []


def test_amend_refusals(play):
    assert "no roll" in play.refused("amend mod=1")
    play("attack Tam Wolf brawn up=2")
    assert "as they fell" in play.refused("amend dice=1,2,3")
    assert "no combat advantage" in play.refused("amend spend")
    play("hurt Wolf 1")
    assert "changed the same thing" in play.refused("amend mod=1")
    play("rules tg")
    assert "Switch back" in play.refused("amend mod=1")
