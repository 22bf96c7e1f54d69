import pytest


@pytest.fixture
def play(campaign):
    return campaign("tg", "add Tam hp=20", "add Rat npc count=2 hp=9")


def points(play, name):
    return tuple(play.character(name)[key] for key in ("hp", "max_hp", "temp"))


def names(play):
    return [it["name"] for it in play.show()["characters"]]


def test_copies_number_on_from_the_highest_and_roll_their_own_hit_points(play):
    play("remove rat1")
    play("add rat npc count=2 hp=1d8 dice=3,7")
    assert names(play) == ["Tam", "Rat 2", "rat 3", "rat 4"]
    assert (points(play, "rat 3"), points(play, "rat 4")) == ((3, 3, 0), (7, 7, 0))


def test_new_hit_points_can_use_the_sheet_and_a_maximum(play):
    play("add Una hp=1d4+@level level=5 dice=2")
    play("add Vic hp=5 max_hp=8")
    play("add Yan hp=1d4-9")
    assert [points(play, it) for it in ("Una", "Vic", "Yan")] == [(7, 7, 0), (5, 8, 0), (1, 1, 0)]


def test_names_are_unique_and_characters_are_limited(play):
    assert "count=1" in play.refused("add TAM")
    assert "already" in play.refused("rename Tam rat2")
    assert "1,000 characters" in play.refused("add Bat count=998")


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (["hurt Tam 25"], (0, 20, 0)),
        (["set Tam temp=4", "hurt Tam 3"], (20, 20, 1)),
        (["set Tam temp=4", "hurt Tam 9"], (15, 20, 0)),
        (["hurt Tam 9 half=Tam"], (16, 20, 0)),
        (["hurt Tam 1d4-9"], (20, 20, 0)),
        (["hurt Tam 9", "heal Tam 1d4+1 dice=2"], (14, 20, 0)),
        (["hurt Tam 9", "heal Tam 50"], (20, 20, 0)),
        (["set Tam hp-=30", "set Tam hp+=2"], (2, 20, 0)),
        (["set Tam hp=50"], (20, 20, 0)),
        (["set Tam hp=50 max-hp=60"], (50, 60, 0)),
        (["set Tam max_hp=5"], (5, 5, 0)),
        (["set Tam hp="], (None, None, 0)),
    ],
)
def test_hit_points_stay_within_bounds(play, lines, expected):
    for line in lines:
        play(line)
    assert points(play, "Tam") == expected


def test_one_roll_hurts_several(play):
    assert play("hurt foes Tam 2d4 half=rat2,Tam dice=3,4")["total"] == 7
    assert [it["hp"] for it in play.show()["characters"]] == [17, 2, 6]


def test_health_in_words(play):
    words = []
    for amount in (0, 9, 1, 10):
        play(f"hurt Tam {amount}")
        words.append(play.character("Tam")["health"])
    assert words == ["unhurt", "hurt", "badly hurt", "down"]


def test_bad_damage_is_refused_whole(play):
    play("add Ghost npc")
    assert "set Ghost hp=" in play.refused("hurt foes 1")
    assert "not among" in play.refused("hurt Tam 4 half=rat1")
    assert "from 0" in play.refused("hurt Tam -4")
    assert "whole number" in play.refused("set Tam hp=3 tier=high")


def test_sweep_takes_only_fallen_foes(play):
    for line in ("add Dog ally hp=1", "hurt Tam Dog rat1 99", "sweep"):
        play(line)
    assert names(play) == ["Tam", "Rat 2", "Dog"]


def test_a_renamed_character_keeps_their_seat_and_turn(play):
    play("fight start Tam=9 rat1=1")
    play('rename Tam "Sir Tam"')
    assert play("check sir", "Tam")["who"] == play.show()["fight"]["turn"] == "Sir Tam"


def test_each_ruleset_keeps_its_own_sheet_and_options(play):
    for line in ("set Tam tier=3", "option riposte=on", "rules myn", "set Tam body=Good", "rules TG"):
        play(line)
    assert (play.character("Tam")["sheet"]["tier"], points(play, "Tam")) == (3, (20, 20, 0))
    assert "riposte true → false" in play("option riposte=")["text"]
    assert "Did you mean riposte?" in play.refused("option ripost3=on")


@pytest.mark.parametrize(
    ("rules", "start", "typed", "said"),
    [
        ("tg", "attack=1", "att=4", "attack +1 → +4"),
        ("tg", "stealth=5", "ste+=1", "stealth +5 → +6"),
        ("tg", "hp=30", "max=40", "max_hp 30 → 40"),
        ("tg", "stealth=5", '"ste"=1', "ste +1"),
        ("myn", "climbing=Good", "climb+=1", "climbing Good → Great"),
        ("myn", "hp=9", "play=Good", "play Good"),
        ("myn", "swordplay=Good", "swordplay=Great sword=Poor", "sword Poor"),
    ],
)
def test_a_field_can_be_cut_short_where_any_name_makes_a_new_one(campaign, rules, start, typed, said):
    assert campaign(rules, f"add Kes {start}")(f"set Kes {typed}")["text"].endswith(said)


def test_the_start_of_two_fields_makes_no_new_one(campaign):
    assert "could be magic or max_hp" in campaign("tg", "add Kes").refused("set Kes ma=3")


def test_a_hidden_player_character_sees_their_own_dice(campaign):
    play = campaign("tg", "add Kes hidden", "add Una")
    assert "3 9 [93]" in play("check Kes dice=3,9", "Kes")["text"]
    assert "3 9" not in play.log(seat="Una")[-1]["text"]
