import pytest


@pytest.fixture
def play(campaign):
    return campaign("tavern-tales", "add Tam block=1", "add Wolf npc")


def test_an_effect_adds_to_a_field_while_it_lasts(play):
    for line in ("effect Tam shielded block=2", "effect Tam braced block=1 block=1", "set Tam block+=1"):
        play(line)
    assert play.reopen()("damage Wolf Tam brawn dice=8")["damage"] == 2
    assert play("roll Tam @block")["total"] == 6
    play("clear Tam all")
    assert (play.character("Tam")["sheet"]["block"], play.character("Tam")["effects"]) == (2, [])
    assert "no effect" in play.refused("clear Tam all")


def test_a_training_of_an_open_sheet_is_a_field_too(campaign):
    play = campaign("tg", "add Tam stealth=5", "effect Tam cloaked stealth=10")
    assert play("check Tam stealth dice=1,2")["total"] == 36
    assert "flight" in play.refused("effect Tam winged flight=10")


def test_an_effect_called_all_is_cleared_alone(play):
    for line in ("effect Tam all", "effect Tam dazed", "clear Tam all"):
        play(line)
    assert [effect["name"] for effect in play.character("Tam")["effects"]] == ["dazed"]


def test_healing_comes_each_turn_and_back_takes_it_away(play):
    for line in ("hurt Tam 10", "effect Tam mending heal=1d4", "fight start Wolf=2 Tam=1"):
        play(line)
    assert "Tam heals 3 (mending) · 33/40" in play.reopen()("next dice=3")["text"]
    play("back")
    assert play.character("Tam")["hp"] == 30
    assert "heal=" in play.refused("effect Tam sapped heal=-2")


@pytest.mark.parametrize("own", ['heal = "by a priest"', "fields = { wheat = 2 }", "fields = 3"])
def test_a_persons_own_key_in_an_effect_is_kept(campaign, own):
    text = (
        f'rules = "tg"\n[[characters]]\nname = "Tam"\nhp = 5\n[characters.effects.curse]\nrounds = 3\n{own}\n'
    )
    play = campaign(text, "fight start", "next")
    assert own in play.path.read_text()
    assert "kept as written" in play.reopen().game.notices[0]
