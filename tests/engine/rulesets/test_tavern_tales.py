from collections import Counter
from fractions import Fraction
from itertools import product

import pytest


@pytest.fixture
def play(campaign):
    return campaign("tavern-tales", "add Tam brawn=2 finesse=1", "add Una", "add Wolf npc brawn=3 block=2")


def held(play, name):
    return play.character(name)["sheet"]["advantage"]


def fractions(chances):
    return {key: Fraction(chance) for key, chance in chances.items()}


def kept_dice(place):
    return Counter(sorted(faces)[place] for faces in product(range(1, 21), repeat=3))


def test_a_new_sheet(play):
    play("add Vic toughness=7")
    sheet = play.character("Una")["sheet"]
    assert [sheet[it] for it in ("brawn", "finesse", "mind", "spirit", "toughness", "block")] == [
        0,
        0,
        0,
        0,
        10,
        0,
    ]
    assert [play.character(it)["max_hp"] for it in ("Una", "Vic")] == [40, 28]


def test_steps_choose_the_die_and_the_stat_is_always_added(play):
    steps = {
        "": 7,
        "up=1": 15,
        "increased": 15,
        "down=1": 4,
        "decreased": 4,
        "up=3 down=3": 7,
        "up=2 down=3": 4,
        "up=2": 20,
        "up=5": 20,
        "greatly-increased": 20,
        "down=2": 1,
        "greatly-decreased": 1,
    }
    for words, kept in steps.items():
        result = play(f"check Tam brawn mod=-5 {words} dice=15,4,7")
        assert (result["kept"], result["total"], result["dice"]) == (kept, kept - 3, [15, 4, 7])
    assert play("check Tam brawn up=2")["dice"] is None


@pytest.mark.parametrize(("option", "bands"), [("", (5, 9, 13, 17)), ("2,3,10,20", (2, 3, 10, 20))])
def test_the_edges_of_the_tiers(play, option, bands):
    play(f"option bands={option}")
    tiers = ["very bad", "bad", "mixed", "good", "very good"]
    for at, least in enumerate(bands):
        edge = [play(f"check Una mind down=2 mod={total - 1}")["outcome"] for total in (least - 1, least)]
        assert edge == tiers[at : at + 2]


def test_the_odds_are_those_of_all_8000_throws(play):
    assert (kept_dice(1)[10], kept_dice(1)[1], kept_dice(2)[20]) == (598, 58, 1141)
    for place, words in enumerate(("down=1", "", "up=1")):
        expected = {str(die + 2): Fraction(ways, 8000) for die, ways in kept_dice(place).items()}
        assert fractions(play(f"odds check Tam brawn {words}")["totals"]) == expected


def test_a_contests_odds(play):
    endings = Counter()
    for (mine, ways), (theirs, more) in product(kept_dice(2).items(), kept_dice(1).items()):
        lead = mine + 2 - theirs - 3
        endings["win" if lead > 0 else "loss" if lead < 0 else "tie"] += Fraction(ways * more, 8000**2)
    assert fractions(play("odds contest Tam Wolf brawn up=1")["outcomes"]) == endings


def test_the_category_is_combat_only_for_someone_in_the_fight(play):
    for line in ("advantage party combat 2", "fight start Tam Wolf"):
        play(line)
    assert play("check Tam mind spend spend dice=1,2,3")["kept"] == 3
    assert "in=combat" in play.refused("check Una mind spend")
    assert "no interaction advantage" in play.refused("check Tam mind spend in=social")


def test_spending_takes_ones_own_then_an_items_then_the_groups(play):
    for line in ("advantage party combat 2", "advantage Tam combat 2 item=axe", "advantage Tam combat"):
        play(line)
    words = ["spend=party", "spend=axe", "spend", "spend", "spend"]
    spent = [play(f"check Tam mind in=combat {it}")["text"].splitlines()[-1] for it in words]
    assert [it.removeprefix("spent combat advantage") for it in spent] == [
        *(" (party), 1 left", " (axe), 1 left", ", 0 left", " (axe), 0 left", " (party), 0 left")
    ]
    assert "no combat advantage" in play.refused("check Tam mind in=combat spend")


def test_group_advantage_keeps_to_those_present_on_its_side(play):
    for line in ("add Dog ally", "set Una away=yes", "advantage party combat 5"):
        play(line)
    assert play("check Dog mind in=combat spend dice=1,2,3")["kept"] == 3
    for name in ("Una", "Wolf"):
        assert "no combat advantage" in play.refused(f"check {name} mind in=combat spend")
    play("advantage foes combat")
    assert play("check Wolf mind in=combat spend dice=1,2,3")["kept"] == 3


def test_taking_and_sharing(play):
    play("advantage Tam social 3")
    assert "party now 2" in play("share Tam interaction 2", "Tam")["text"]
    assert "has 1" in play.refused("share Tam interaction 2")
    play("advantage Tam social -9")
    assert held(play, "Tam") == {}


def test_an_item_is_given_by_its_holder(play):
    play("advantage Tam exploration 2 item=Chart")
    assert "no item" in play.refused("give chart Wolf", "Una")
    play("advantage Una exploration 1 item=Chart")
    assert "from=WHO" in play.refused("give chart Wolf")
    play("give chart Una", "Tam")
    assert [play.character(it)["sheet"]["items"] for it in ("Tam", "Una")] == [
        {},
        {"Chart": {"exploration": 3}},
    ]


@pytest.mark.parametrize(
    "ending", [["expire combat"], ["fight end"], ["rules tg", "fight end", "rules tavern"]]
)
def test_expiry_spares_items_and_other_categories(play, ending):
    grants = [
        "Tam combat",
        "Tam exploration",
        "Tam combat item=axe",
        "party combat",
        "Wolf combat",
        "foes combat",
    ]
    for line in (*(f"advantage {it}" for it in grants), "fight start", *ending):
        play(line)
    assert (held(play, "Tam"), held(play, "Wolf"), play.game.campaign.state) == ({"exploration": 1}, {}, {})
    assert play.character("Tam")["sheet"]["items"] == {"axe": {"combat": 1}}


def test_traits(play):
    play("trait Tam 'night eyes' exploration up=2")
    assert play("check Tam mind in=exploration using=night")["kept"] == 20
    assert "force" in play.refused("attack Tam Wolf brawn using=night")
    assert play("check Tam mind using=night force")["kept"] == 20
    assert "Una has no trait" in play.refused("check party mind in=exploration using=night")
    play("trait Tam nighteyes exploration up=0")
    assert "no trait" in play.refused("check Tam mind using=night")


def test_a_trait_gives_a_roll_its_category(play):
    for line in ("trait Tam cat exploration", "trait Tam glib social", "advantage Tam exploration"):
        play(line)
    assert play("check Tam mind using=cat dice=2,5,14")["kept"] == 14
    assert play("check Tam mind using=cat spend")["kept"] == 20
    assert "glib is for interaction, not exploration" in play.refused("check Tam mind using=cat,glib")


@pytest.mark.parametrize(
    ("words", "mine", "its"),
    [
        ("up=2 spend", 1, 1),
        ("down=3 spend", 1, 1),
        ("down=2 spend", 0, 1),
        ("up=1 spend", 0, 1),
        ("down=2 foe-spends", 1, 1),
        ("up=2 foe-spends", 1, 0),
        ("up=2 spend foe-spends", 0, 1),
        ("up=3 spend foe-spends", 1, 1),
    ],
)
def test_advantage_that_could_not_change_the_die_is_kept(play, words, mine, its):
    for line in ("option mode=single", "advantage Tam combat", "advantage Wolf combat"):
        play(line)
    text = play(f"check Tam mind in=combat vs=Wolf {words}")["text"]
    assert [held(play, name).get("combat", 0) for name in ("Tam", "Wolf")] == [mine, its]
    assert text.count("not spent") == words.count("spend") - (2 - mine - its)


def test_what_never_existed_is_not_gained_or_lost(play):
    assert "no trait" in play.refused("trait Tam cat combat up=0")
    assert "no axe" in play.refused("advantage Tam combat -1 item=axe")
    assert "no axe" in play.refused("advantage Tam combat 0 item=axe")
    play("advantage Tam combat 2")
    assert "-2 combat advantage" in play("advantage Tam combat -9")["text"]


def test_a_contest_in_multi_roll(play):
    for face, outcome in ((10, "loss"), (11, "tie"), (12, "win")):
        result = play(f"contest Tam Wolf brawn up=1 dice=1,1,{face} foe-dice=1,10,20")
        assert (result["outcome"], result["against"]) == (outcome, 13)


def test_in_single_roll_only_players_roll(play):
    play("option mode=single")
    assert "check PLAYER mind vs=Wolf" in play.refused("check Wolf mind")
    assert "check Tam finesse vs=Wolf" in play.refused("attack Wolf Tam brawn")
    for face, mine, its in ((8, "loss", "win"), (9, "tie", "tie"), (12, "tie", "tie"), (13, "win", "loss")):
        result = play(f"contest Una Wolf brawn dice=1,{face},20")
        assert (result["outcome"], "against" in result) == (mine, False)
        result = play(f"contest Wolf Una brawn dice=1,{face},20")
        assert (result["outcome"], result["against"]) == (its, face)
    assert play("contest Wolf Una brawn up=1 mod=2 dice=5,9,20")["against"] == 3
    assert play("contest Tam Una mind dice=2,2,2 foe-dice=1,1,1")["outcome"] == "win"
    assert play("stats")["characters"]["Wolf"]["rolls"] == 5


def test_a_foe_spends_only_in_single_roll(play):
    play("advantage Wolf combat 2")
    play("advantage Tam combat")
    assert "Multi Roll" in play.refused("attack Tam Wolf brawn foe-spends")
    play("option mode=single")
    assert "vs=" in play.refused("check Tam mind in=combat foe-spends")
    assert play("contest Tam Wolf mind in=combat spend foe-spends dice=1,2,3")["kept"] == 2
    assert play("attack Tam Wolf mind foe-spends dice=1,2,3")["kept"] == 1
    assert held(play, "Tam") == held(play, "Wolf") == {}


@pytest.mark.parametrize(("mode", "dice", "wolf"), [("multi", "4,4,4,3,9,16", 4), ("single", "3,9,16", 10)])
def test_initiative(play, mode, dice, wolf):
    play(f"option mode={mode}")
    play(f"fight start Wolf Tam dice={dice}")
    order = [(it.character.name, it.initiative) for it in play.client().view().fight.order]
    assert order == [("Tam", 10), ("Wolf", wolf)]


@pytest.mark.parametrize(
    ("words", "damage", "offered"),
    [
        ("brawn dice=6,6,6 damage-dice=8", 0, True),
        ("brawn dice=7,7,7 damage-dice=8", 8, True),
        ("brawn mod=4 dice=7,7,7 damage-dice=8", 8, False),
        ("finesse ranged up=2 damage-dice=6", 5, False),
        ("mind up=2 damage-dice=1", 0, False),
    ],
)
def test_attacks(play, words, damage, offered):
    result = play(f"attack Tam Wolf {words}")
    assert (result["damage"], play.character("Wolf")["hp"], play.character("Tam")["hp"]) == (
        damage,
        40 - damage,
        40,
    )
    assert play.client().entry(result["id"]).offer == ("damage Wolf Tam brawn" if offered else None)


def test_damage_without_a_check_or_without_hit_points(play):
    assert play("damage Wolf Tam brawn dice=8")["damage"] == 11
    assert play.character("Tam")["hp"] == 29
    play("set Una hp=")
    assert play("damage Wolf Una brawn ranged dice=6")["damage"] == 9
    assert play.character("Una")["hp"] is None


def test_the_very_good_die(play):
    play("option very-good-die=true")
    assert play("attack Tam Una brawn up=2 damage-dice=3,4")["damage"] == 9
    assert play("attack Tam Una brawn dice=14,14,14 damage-dice=3")["damage"] == 5


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("option bands=5,9,13", "four rising"),
        ("option bands=5,9,9,17", "four rising"),
        ("attack Tam Tam brawn", "another target"),
        ("attack Tam Wolf brawn in=social", "always a combat"),
        ("attack Tam Wolf brawn ranged up=2 damage-dice=7", "no face"),
        ("contest Tam Tam mind", "takes two"),
        ("advantage party combat item=axe", "hold it"),
        ("set Tam advantage=3", "command of its own"),
    ],
)
def test_refusals(play, line, advice):
    assert advice in play.refused(line)


def test_two_traits_are_two_steps(play):
    for line in ("trait Tam cat exploration", "trait Tam 'quick, quiet' exploration"):
        play(line)
    assert play("check Tam mind using=cat using='quick, quiet'")["kept"] == 20
    assert play("check Tam mind using=ca using=qui")["kept"] == 20
    assert "once" in play.refused("check Tam mind using=cat using=cat")


@pytest.mark.parametrize(
    ("mode", "words", "offered"),
    [
        ("single", "vs=Wolf in=combat dice=12,12,12", True),
        ("single", "vs=Wolf in=combat dice=13,13,13", False),
        ("single", "vs=Wolf in=social dice=1,1,1", False),
        ("single", "vs=Tam in=combat dice=1,1,1", False),
        ("multi", "vs=Wolf in=combat dice=1,1,1", False),
    ],
)
def test_in_single_roll_a_poor_combat_check_offers_the_foes_damage(play, mode, words, offered):
    play(f"option mode={mode}")
    text = play(f"check Una mind {words}")["text"]
    assert text.endswith("→ Wolf strikes back · damage Wolf Una brawn") == offered


def test_a_weapons_own_dice(play):
    assert play("damage Tam Una brawn damage=2d6+1 dice=3,4")["damage"] == 10
    play("option very-good-die=true")
    assert play("attack Tam Una brawn up=2 damage=2d12 damage-dice=12,1,12")["damage"] == 27
    assert "dice" in play.refused("attack Tam Una brawn down=2 damage=axe")


def state(play, name):
    return next(who.state for who in play.client().view().characters if who.name == name)


def test_dying_is_called_for_each_turn_until_it_is_settled(play):
    assert "not down" in play.refused("dying Tam")
    for line in ("fight start Una=2 Tam=1", "hurt Tam 99", "set Tam temp=1"):
        play(line)
    assert play("odds dying Tam")["outcomes"] == {"dead": "1/20", "dying": "9/10", "stable": "1/20"}
    assert "Tam is asked to roll" in play("next", "Una")["text"]
    play("back")
    assert play.game.campaign.calls == {}
    play("next")
    assert (play("answer dice=19", "Tam")["outcome"], state(play, "Tam")) == ("dying", "dying")
    for line in ("next", "next", "dying Tam dice=20", "next", "next"):
        play(line)
    assert (play.game.campaign.calls, state(play.reopen(), "Tam")) == ({}, "stable")
    assert "stable" in play.refused("dying Tam")


@pytest.mark.parametrize("healing", ["heal Tam 1", "set Tam hp=1", "rest Tam"])
def test_any_healing_ends_stable(play, healing):
    for line in ("hurt Tam 99", "dying Tam dice=20", healing, "hurt Tam 99"):
        play(line)
    assert state(play, "Tam") == "dying"


def test_only_the_game_masters_heal_ends_dead(play):
    for line in (
        "fight start Una=2 Tam=1",
        "hurt Tam 99",
        "dying Tam dice=1 mod=5",
        "effect Tam mending heal=5",
    ):
        play(line)
    for line, seat in (
        ("heal Tam 5", "Tam"),
        ("set Tam hp=5", "Tam"),
        ("set Tam hp=", "Tam"),
        ("rest Tam", None),
    ):
        assert "dead" in play.refused(line, seat)
    for line in ("next", "rest party"):
        play(line)
    assert (play.character("Tam")["hp"], state(play, "Tam")) == (0, "dead")
    play("heal Tam 5")
    assert (play.character("Tam")["hp"], state(play, "Tam")) == (5, None)
