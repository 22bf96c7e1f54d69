"""Two games of other shapes than the bundled ones, to show that the format is general."""

from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

from engine.app.validation import validate
from engine.plugins.registry import Registry
from tableside import check_ruleset

PERCENTILE = """
starting-hp = "(@con + @size) / 10"
initiative = "@dex"
other-fields = { max = 100 }

[sheet]
con = 50
size = 50
dex = 50

[rolls.test]
help = "Roll under a skill. A bonus die is another tens die, and the better one counts"
arguments = { bonus = "flag", penalty = "flag" }
pools = { tens = "if @bonus is @penalty then 1d10 else 2d10", units = "1d10" }
formulas.ten = "if @penalty then highest(@tens) else lowest(@tens)"
total = "(@ten - 1) * 10 + @units"

[rolls.test.outcomes]
critical = "@total = 1"
fumble = { if = "@total = 100 or (@total >= 96 and @stat < 50)", tone = "bad" }
extreme = "@total <= @stat / 5"
hard = "@total <= @stat / 2"
success = "@total <= @stat"
failure = "otherwise"
"""

STEP_DICE = """
[sheet]
agility = { start = 4, min = 4, max = 12 }
strength = { start = 4, min = 4, max = 12 }
wounds = { max = 3 }

[rolls.trait]
help = "Roll a trait's die and the wild die. Both explode, and the higher counts"
arguments.target = 4
pools = { own = "1d@stat!!", wild = "1d6!!" }
total = "max(@own, @wild) - @wounds"
details.raises = "max(0, @total - @target) / 4"

[rolls.trait.outcomes]
"snake eyes" = { if = "@own = 1 and @wild = 1", tone = "bad" }
raise = { if = "@total >= @target + 4", tone = "good" }
success = { if = "@total >= @target", tone = "good" }
failure = "otherwise"
"""


@pytest.mark.parametrize(
    ("text", "examples"),
    [
        (PERCENTILE, ['set Ada "Spot Hidden"=45', "test Ada spot bonus", "test Brute dex penalty"]),
        (STEP_DICE, ["set Ada agility=8", "trait Ada agility target=6", "trait Brute strength"]),
    ],
    ids=["percentile", "step dice"],
)
def test_each_is_sound(write, tmp_path, text, examples):
    assert validate(write(text)).found == []
    check_ruleset(Registry(tmp_path).load("mine"), examples)


def test_a_skill_of_any_name_is_rolled_under(game):
    play = game(PERCENTILE, 'add Bo con=70 "Spot Hidden"=45')
    assert play.character("Bo")["hp"] == 12
    assert play("test Bo spot hidden dice=5,6")["outcome"] == "failure"
    result = play("test Bo spot bonus dice=5,2,6")
    assert result["text"].endswith("tens 2d10 [5 2], units 1d10 [6] → 16  HARD")
    assert "has no number" in play.refused("test Bo Ada spot")


@pytest.mark.parametrize(
    ("words", "pick"), [("bonus", min), ("penalty", max), ("bonus penalty", lambda *tens: tens[0])]
)
def test_percentile_odds_are_those_of_every_fall(game, words, pick):
    def outcome(total):
        limits = {"critical": 1, "extreme": 9, "hard": 22, "success": 45, "failure": 95, "fumble": 100}
        return next(name for name, most in limits.items() if total <= most)

    falls = product(range(10), range(10), range(1, 11))
    counts = Counter(outcome(10 * pick(first, second) + units) for first, second, units in falls)
    odds = game(PERCENTILE, "set Ada climb=45")(f"odds test Ada climb {words}")["outcomes"]
    assert {name: Fraction(chance) for name, chance in odds.items()} == {
        name: Fraction(count, 1000) for name, count in counts.items()
    }


def test_step_dice_explode_and_the_wild_die_can_save_them(game):
    play = game(STEP_DICE, "set Ada agility=8 wounds=1")
    result = play("trait Ada agility dice=8,5,2")
    assert result["text"].endswith("own 1d8!! [8!+5], wild 1d6!! [2] → 12  RAISE")
    assert result["raises"] == 2
    assert play("trait Ada agility dice=1,5")["outcome"] == "success"
    assert play("trait Ada agility mod=9 dice=1,1")["outcome"] == "snake eyes"


def test_step_dice_odds_are_exact_but_for_the_explosions_left_out(game):
    odds = game(STEP_DICE, "set Ada agility=8")("odds trait Ada agility")
    chances, left_out = (
        {name: Fraction(chance) for name, chance in odds["outcomes"].items()},
        Fraction(odds["left-out"]),
    )
    assert chances["snake eyes"] == Fraction(1, 48)
    assert chances["failure"] == Fraction(3, 8) * Fraction(3, 6) - Fraction(1, 48)
    assert chances["raise"] + left_out == 1 - Fraction(7, 8) * Fraction(31, 36)
    assert left_out < Fraction(1, 100_000)
