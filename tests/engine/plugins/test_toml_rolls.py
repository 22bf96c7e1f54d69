"""Playing the three example rulesets that have no code."""

import shutil
from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

from tests.support import ROOT


@pytest.fixture(autouse=True)
def examples(tmp_path):
    shutil.copytree(ROOT / "campaigns" / "rulesets", tmp_path / "rulesets")


@pytest.fixture
def moves(campaign):
    return campaign("moves", "add Vex cool=1 warm=2", "add Thug npc hard=3")


@pytest.fixture
def twenty(campaign):
    return campaign("target-twenty", "add Odo might=3 training=2")


@pytest.fixture
def handful(campaign):
    return campaign("handful", "add Noor hands=3")


def verdict(play, line):
    result = play(line)
    return result["total"], result["outcome"]


def odds(play, line):
    return {name: Fraction(chance) for name, chance in play(f"odds {line}")["outcomes"].items()}


def enumerated(dice, sides, outcome):
    counts = Counter(map(outcome, product(range(1, sides + 1), repeat=dice)))
    return {name: Fraction(count, sides**dice) for name, count in counts.items()}


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("dice=2,3", (6, "miss")),
        ("dice=3,3", (7, "partial")),
        ("dice=4,4", (9, "partial")),
        ("dice=4,5", (10, "hit")),
        ("dice=4,5 mod=-1", (9, "partial")),
        ("push dice=1,4,5", (10, "hit")),
        ("hindered dice=1,4,5", (6, "miss")),
    ],
)
def test_a_move_falls_in_its_band(moves, words, expected):
    assert verdict(moves, f"act Vex cool {words}") == expected


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("test Odo might dice=8", (11, "failure")),
        ("test Odo might dice=9", (12, "success")),
        ("test Odo might target=15 dice=11", (14, "failure")),
        ("test Odo might target=15 advantage dice=2,12", (15, "success")),
        ("test Odo might disadvantage dice=2,12", (5, "failure")),
        ("strike Odo might armour=14 dice=8", (13, "miss")),
        ("strike Odo might armour=14 dice=18", (23, "hit")),
        ("strike Odo might armour=14 dice=19", (24, "telling blow")),
    ],
)
def test_a_target_moves_the_bands(twenty, line, expected):
    assert verdict(twenty, line) == expected


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("dice=1,4,4", (0, "failure")),
        ("dice=5,6,4", (2, "success")),
        ("dice=5,6,5", (3, "triumph")),
        ("extra=1 need=3 dice=5,6,1,1", (2, "failure")),
        ("reckless dice=6,1,1,6,5", (3, "triumph")),
        ("extra=-7", (0, "failure")),
    ],
)
def test_a_pool_counts_successes(handful, words, expected):
    assert verdict(handful, f"try Noor hands {words}") == expected


def test_the_odds_are_those_of_every_way_that_the_dice_can_fall(moves, twenty, handful):
    def move(total):
        return "miss" if total < 7 else "partial" if total < 10 else "hit"

    assert odds(moves, "act Vex cool") == enumerated(2, 6, lambda it: move(sum(it) + 1))
    assert odds(moves, "act Vex cool push mod=1") == enumerated(3, 6, lambda it: move(sum(it) - min(it) + 2))
    assert odds(twenty, "test Odo might target=15 advantage") == enumerated(
        2, 20, lambda it: "success" if max(it) >= 12 else "failure"
    )
    names = ["failure", "failure", "success", "success", "triumph"]
    assert odds(handful, "try Noor hands extra=1 need=2") == enumerated(
        4, 6, lambda it: names[sum(face >= 5 for face in it)]
    )
    assert odds(handful, "try Noor hands extra=-7") == {"failure": 1}


def test_what_does_not_fit_a_roll_is_refused(moves, twenty, handful):
    assert "Too few dice" in moves.refused("act Vex cool push dice=3,3")
    assert "no face" in moves.refused("act Vex cool dice=3,7")
    assert "Choose one of push and hindered" in moves.refused("act Vex cool push hindered")
    assert "There is no stat" in moves.refused("act Vex luck")
    assert "It needs armour=N" in twenty.refused("strike Odo might")
    for prefix in ("", "odds "):
        assert "1,000 dice" in handful.refused(f"{prefix}try Noor hands extra=1000000000")


def test_a_counter_keeps_to_its_bounds_and_counts_in_dice(moves):
    assert moves.character("Vex")["sheet"]["luck"] == 3
    assert "the most is 3" in moves.refused("set Vex luck+=1")
    assert "the least is 0" in moves.refused("set Vex strain-=1")
    moves("set Vex strain+=4")
    assert verdict(moves.reopen(), "rally Vex dice=3,3") == (4, "breaks")
    moves("undo")
    moves("undo")
    assert verdict(moves, "rally Vex dice=3,3") == (8, "shaken")


def test_effects_carry_mod_and_arguments_that_start_at_zero(moves, handful):
    moves("effect Vex dazed mod=-2")
    assert "-2 dazed = 5" in moves("act Vex cool dice=3,3")["text"]
    handful("effect Noor winded extra=-1")
    assert "extra -1 (winded)" in handful("try Noor hands dice=5,5")["text"]
    assert "no roll modifier" in handful.refused("effect Noor cursed need=1")


def test_initiative_uses_the_sheet_and_effects(moves):
    moves("effect Thug keen mod=2")
    assert [it["total"] for it in moves("fight start dice=3,3,3,3")["rolls"]] == [7, 8]
    assert moves.show()["fight"]["order"] == ["Thug", "Vex"]


def test_amend_keeps_the_faces(twenty):
    twenty("test Odo might dice=9")
    assert verdict(twenty, "amend target=13") == (12, "failure")


def test_a_player_rolls_for_their_own_and_sees_only_the_total_of_an_npc(moves):
    assert moves("act Vex cool dice=3,3", "Vex")["total"] == 7
    assert "not your character" in moves.refused("act Thug hard", "Vex")
    moves("act Thug hard push dice=1,2,4")
    assert moves.log(seat="Vex")[-1]["text"] == "Thug · act, hard  (typed)\n9  PARTIAL"


def test_a_total_past_every_band_goes_to_the_nearest(campaign, tmp_path):
    (tmp_path / "rulesets" / "coin.toml").write_text(
        '[rolls.flip]\ndice = "1d2"\noutcomes = { tails = 1, heads = 2 }'
    )
    play = campaign("coin", "add Vex")
    assert [play(f"flip Vex mod={mod}")["outcome"] for mod in (-9, 9)] == ["tails", "heads"]
