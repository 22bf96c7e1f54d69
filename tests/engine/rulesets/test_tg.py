from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

ROLLS = [int("".join(sorted(faces, reverse=True))) for faces in product("0123456789", repeat=2)]


@pytest.fixture
def play(campaign):
    return campaign("tg", "add Tam hp=50 tier=2 magic=3 lore=5", "add Una hp=50", "add Wolf npc hp=45 tier=2")


def ways(chances, throws):
    return {key: Fraction(chance) * throws for key, chance in chances.items()}


def pick(result, *keys):
    return tuple(result.get(key) for key in keys)


def test_a_new_sheet(play):
    play("add Vic defense=2")
    assert play.character("Vic")["sheet"] == {"tier": 1, "level": 1, "attack": 0, "defence": 2, "magic": 0}


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("dice=10,9", (90, "A", True, False)),
        ("mod=1 dice=8,8", (89, "B", True, False)),
        ("need=B dice=8,0", (80, "B", True, False)),
        ("need=B mod=-1 dice=8,0", (79, "C", False, False)),
        ("lore dice=5,6", (70, "C", True, False)),
        ("tiers=-1 mod=2 dice=7,7", (69, "F", False, False)),
        ("tiers=5 dice=8,1", (99, "A", True, False)),
        ("tiers=-5 dice=2,1", (0, "F", False, False)),
        ("mod=80 dice=10,10", (0, "F", False, "fail")),
        ("mod=-80 dice=9,9", (99, "A", True, "success")),
    ],
)
def test_checks(play, words, expected):
    assert pick(play(f"check Tam {words}"), "total", "outcome", "success", "critical") == expected


def test_of_several_only_those_with_a_training_add_it(play):
    assert [it["total"] for it in play("check Una Tam lore dice=5,0,5,0")["rolls"]] == [50, 55]
    assert "no training" in play.refused("check Una lore")
    assert "no training" in play.refused("check Tam magic")


def test_all_100_rolls(play):
    tens = Counter(roll // 10 for roll in ROLLS)
    assert [tens[it] for it in range(10)] == list(range(1, 20, 2))
    odds = play("odds check Una")
    assert ways(odds["totals"], 100) == Counter(map(str, ROLLS))
    assert ways(odds["outcomes"], 100) == {"A": 19, "B": 17, "C": 15, "F": 49}


def test_all_10000_attacks(play):
    assert sum(attack > defence for attack, defence in product(ROLLS, repeat=2)) == 4905
    play("set Wolf tier=3")
    play("set Una npc=yes")
    assert ways(play("odds attack Una Wolf")["outcomes"], 10_000) == {"hit": 4906, "miss": 5094}
    assert ways(play("odds attack Wolf Una")["outcomes"], 10_000) == {"kill": 100, "hit": 4806, "miss": 5094}


def test_spells(play):
    assert pick(play("cast Tam lore degree=6 dice=2,5"), "total", "outcome") == (60, "success")
    assert pick(play("cast Tam lore degree=6 dice=1,5"), "total", "outcome") == (59, "failure")
    assert "degree=N" in play.refused("cast Tam")
    assert "too low" in play.refused("cast Tam degree=0")


def test_initiative_is_a_plain_check(play):
    play("effect Una quick tiers=1")
    play("fight start Tam Una dice=2,5,4,4")
    assert [(it.character.name, it.initiative) for it in play.client().view().fight.order] == [
        ("Una", 54),
        ("Tam", 52),
    ]


def test_only_an_enemys_roll_against_the_party_feels_the_tiers(play):
    for tier, roll in ((1, 40), (2, 50), (9, 60)):
        play(f"set Wolf tier={tier}")
        assert pick(play("attack Tam Wolf dice=5,0 foe-dice=5,0"), "total", "against") == (50, roll)
        assert pick(play("attack Wolf Tam dice=5,0 foe-dice=5,0"), "total", "against") == (roll, 50)
    play("set Wolf ally=yes")
    assert pick(play("attack Wolf Tam dice=5,0 foe-dice=5,0"), "total", "against", "outcome") == (
        50,
        50,
        "miss",
    )


def test_defend_is_the_foes_attack_with_the_defenders_dice_and_modifiers(play):
    play("set Tam defence=2 attack=30")
    play("set Wolf attack=1 defence=30")
    result = play("defend Tam Wolf lore tiers=1 dice=4,0 foe-dice=6,3")
    assert pick(result, "total", "against", "outcome", "damage") == (64, 57, "hit", 9)
    assert play.character("Tam")["hp"] == 41
    assert pick(play("defend Tam Wolf dice=9,9 foe-dice=0,0"), "critical", "foe-critical") == (
        "fail",
        "success",
    )


@pytest.mark.parametrize(("rule", "damage"), [("roll", 12), ("total", 8)])
def test_damage_counts_tiers_and_counts_points_only_by_option(play, rule, damage):
    play(f"option damage={rule}")
    result = play("attack Tam Wolf lore tiers=1 dice=6,5 foe-dice=1,1")
    assert (result["total"], result["damage"], play.character("Wolf")["hp"]) == (80, damage, 45 - damage)


@pytest.mark.parametrize(
    ("setting", "pair", "outcome", "damage"),
    [
        ("set Wolf temp=4", "Tam Wolf", "kill", 49),
        ("set Wolf tier=3", "Tam Wolf", "hit", 36),
        ("option npc-kills=true", "Wolf Una", "kill", 50),
        ("option npc-kills=false", "Wolf Una", "hit", 36),
        ("option npc-kills=false", "Tam Wolf", "kill", 45),
    ],
)
def test_a_natural_99(play, setting, pair, outcome, damage):
    play(setting)
    assert pick(play(f"attack {pair} dice=9,9 foe-dice=9,9"), "outcome", "damage") == (outcome, damage)
    assert (play.character(pair.split()[1])["hp"] == 0) == (outcome == "kill")


@pytest.mark.parametrize(("option", "riposte", "hp"), [("false", None, 50), ("true", 11, 39)])
def test_a_winning_defender(play, option, riposte, hp):
    play(f"option riposte={option}")
    assert pick(play("attack Tam Wolf dice=2,1 foe-dice=7,4"), "damage", "riposte") == (0, riposte)
    assert play.character("Tam")["hp"] == hp
