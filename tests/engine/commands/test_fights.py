import pytest


@pytest.fixture
def play(campaign):
    """Tam has the first turn, then Una, the Wolf and Vic."""
    return campaign(
        "tavern-tales",
        *("add Tam", "add Una", "add Wolf npc hp=10", "add Vic"),
        "fight start Tam=40 Una=30 Wolf=20 Vic=10",
    )


def now(play, *lines, seat=None):
    for line in lines:
        play(line)
    fight = play.show(seat)["fight"]
    return fight["turn"], fight["round"]


def order(play):
    return play.show()["fight"]["order"]


def effects(play, name):
    return {it["name"]: it["rounds"] for it in play.character(name)["effects"]}


def test_a_fight_takes_in_everyone_present_and_standing(campaign):
    play = campaign(
        "tg", "add Wolf npc", "add Tam", "add Una", "add Vic away=yes", "add Rat npc hp=0", "add Yan"
    )
    play("fight start dice=5,5,5,5,5,5,9,1")
    assert order(play) == ["Yan", "Tam", "Una", "Wolf"]


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("fight start", "fight end"),
        ("join Tam", "init Tam N"),
        ("join", "Say who"),
        ("reorder Tam after Tam", "someone else"),
        ("back", "first turn"),
        ("sweep", "No foe"),
        ("clear Tam dazed", "no effect"),
        ("effect Tam x rounds=0", "too low"),
        ("effect Tam x hurt=-1", "from 0 up"),
        ("effect Tam x luck=1", "no roll modifier"),
    ],
)
def test_refusals_in_a_fight(play, line, advice):
    assert advice in play.refused(line)


def test_refusals_outside_one(play):
    play("leave Vic")
    for line in ("leave Vic", "init Vic 3", "reorder Tam after Vic"):
        assert "join Vic" in play.refused(line)
    play("fight end")
    for line in ("next", "back", "join Tam", "leave Tam", "fight end"):
        assert "fight start" in play.refused(line)


@pytest.mark.parametrize("verb", ["leave", "remove"])
def test_going_passes_only_the_turn_of_who_goes(play, verb):
    assert now(play, "next", f"{verb} Tam") == ("Una", 1)
    assert now(play, f"{verb} Una Wolf") == ("Vic", 1)
    play(f"{verb} Vic")
    assert play.show()["fight"] is None


def test_a_newcomer_may_have_the_name_of_someone_removed(play):
    now(play, "effect Tam held rounds=1 of=Wolf", "remove Wolf", "add Wolf npc", "join Wolf=35")
    assert now(play.reopen(), "next") == ("Wolf", 1)
    assert effects(play, "Tam") == {"held": 1}


def test_the_last_to_go_turns_the_round(play):
    assert now(play, "next", "next", "next", "leave Vic") == ("Tam", 2)


def test_newcomers_and_ties(play):
    for line in ("add Yan", "add Rat npc", "add Zed", "join Rat=30 Yan=20 Zed=50"):
        play(line)
    assert order(play) == ["Zed", "Tam", "Una", "Rat", "Yan", "Wolf", "Vic"]
    assert now(play) == ("Tam", 1)


def test_moving_whoever_has_the_turn_skips_nobody(play):
    assert now(play, "next", "reorder Una after Vic") == ("Una", 1)
    assert now(play.reopen(), "next") == ("Wolf", 1)
    assert now(play, "init Wolf 99", "next") == ("Vic", 1)
    assert now(play, "back", "next") == ("Vic", 1)


def test_only_fallen_npcs_are_skipped(play):
    assert now(play, "hurt Una Wolf 99", "next") == ("Una", 1)
    assert now(play, "next") == ("Vic", 1)
    play("leave party")
    assert "Nobody" in play.refused("next")


def test_an_effect_ends_at_the_start_of_the_turn_in_which_it_was_made(play):
    now(play, "next", "effect Vic dazed rounds=2", *["next"] * 7)
    assert effects(play, "Vic") == {"dazed": 1}
    assert "Vic's dazed ends" in play("next")["text"]
    assert now(play) == ("Una", 3)


def test_the_end_of_a_turn_under_way_does_not_count(play):
    now(play, "effect Tam braced rounds=1 until=end", "effect Tam slow rounds=1 until=end of=Una", "next")
    assert list(effects(play, "Tam")) == ["braced", "slow"]
    now(play, *["next"] * 3)
    assert list(effects(play, "Tam")) == ["braced"]
    now(play, "next")
    assert effects(play, "Tam") == {}


@pytest.mark.parametrize("line", ["hurt Wolf 10", "leave Wolf", "remove Wolf"])
def test_an_effect_counts_by_the_place_of_one_who_is_down_or_gone(play, line):
    now(play, "effect Tam held rounds=1 until=end of=Wolf", line, "next")
    assert effects(play, "Tam") == {"held": 1}
    assert "held ends" in play("next")["text"]


def test_an_effect_from_before_the_fight_counts_by_its_bearer(campaign):
    play = campaign("tg", "add Tam", "add Una", "effect party blessed rounds=2", "fight start Tam=2 Una=1")
    assert (effects(play, "Tam"), effects(play, "Una")) == ({"blessed": 1}, {"blessed": 2})


def test_an_effect_replaces_its_namesake_and_can_be_cleared(play):
    now(play, "effect Tam Dazed rounds=1", "effect Tam dazed rounds=5")
    assert effects(play, "Tam") == {"Dazed": 5}
    play("clear party daz")
    assert effects(play, "Tam") == {}


def test_damage_comes_with_each_turn_but_the_one_that_ends_it(play):
    play("effect Una burning hurt=1d6 rounds=2 of=Una")
    play("next dice=4")
    now(play, *["next"] * 4)
    assert (play.character("Una")["hp"], effects(play, "Una")) == (36, {})


def test_an_npc_felled_by_an_effect_loses_its_turn(play):
    assert now(play, "effect Wolf bleed hurt=10", "next", "next") == ("Vic", 1)
    assert now(play, "back") == ("Una", 1)
    assert play.character("Wolf")["hp"] == 10


def test_a_modifier_keeps_to_its_ruleset_and_is_named(play):
    play("effect Tam blessed mod=2")
    assert "+2 blessed = 7" in play("check Tam mind dice=5,5,5")["text"]
    assert play("roll Tam 1d6 dice=1")["total"] == 3
    play("rules tg")
    assert play("check Tam dice=5,5")["total"] == 55


def test_back_reverses_the_passing_and_nothing_done_since(play):
    now(play, "set Una temp=2", "effect Una bleed hurt=5", "effect Vic slow rounds=2 of=Una", "next")
    now(play, "hurt Una 10", "effect Vic slow rounds=7", "back")
    una = play.character("Una")
    assert (una["hp"], una["temp"], effects(play, "Vic")) == (30, 2, {"slow": 7})


def test_back_goes_on_through_rounds_but_not_into_an_earlier_fight(play):
    assert now(play, *["next"] * 5, "back", "back") == ("Vic", 1)
    assert now(play, "next", "back", "back") == ("Wolf", 1)
    now(play, "fight end", "fight start")
    assert "first turn" in play.refused("back")


def test_back_past_someone_gone_does_not_count_their_turn_twice(play):
    assert now(play, "effect Vic slow rounds=2 of=Una", "next", "leave Una", "back") == ("Tam", 1)
    assert now(play, "next") == ("Wolf", 1)
    assert effects(play, "Vic") == {"slow": 1}


def test_back_to_someone_who_has_moved_skips_nobody(play):
    assert now(play, "next", "init Tam 15", "back") == ("Tam", 1)
    assert now(play, "next") == ("Una", 1)


def test_the_end_of_a_fight_takes_only_timed_effects(play):
    for line in ("hurt Tam 3", "effect Tam dazed rounds=3", "effect Tam cursed", "fight end"):
        play(line)
    assert (play.character("Tam")["hp"], effects(play, "Tam")) == (37, {"cursed": None})


def test_a_fight_keeps_its_initiative_rule_through_a_switch(play):
    for line in ("add Yan finesse=5", "rules tg", "join Yan dice=20,20,20"):
        play(line)
    assert order(play) == ["Tam", "Una", "Yan", "Wolf", "Vic"]
    play("fight end")


def test_players_do_not_see_a_hidden_turn_or_the_round_that_it_begins(play):
    now(play, "add Shade npc hidden", "join Shade=50", "next", "next", "next")
    assert now(play, "next") == ("Shade", 2)
    assert now(play, seat="Tam") == ("Vic", 1)
    assert play.log("Round 2", seat="Tam") == []
    assert now(play, "next", seat="Tam") == ("Tam", 2)
    assert len(play.log("Round 2", seat="Tam")) == len(play.log("Round 2")) == 1
    assert now(play, "back", seat="Tam") == ("Vic", 1)


@pytest.mark.parametrize("entrants", ["Orc=999 foes", "foes Orc=999"])
def test_a_given_initiative_wins_over_a_group(campaign, entrants):
    play = campaign("tg", "add Rat npc", "add Orc npc")
    assert "Orc · initiative 999" in play(f"fight start {entrants}")["text"]


def test_a_character_with_a_flags_name_is_given_an_initiative(campaign):
    play = campaign("tg", "add Mira", "add Grouped", "fight start Mira=3 Grouped=12")
    assert play.show()["fight"]["order"] == ["Grouped", "Mira"]
