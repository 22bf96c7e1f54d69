from collections import Counter
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.api.odds import odds_of
from engine.api.pools import Formula, Pool, Result
from engine.base.errors import Refusal
from engine.dice.die import Die
from engine.dice.parser import parse
from engine.dice.roller import roll


class NeedsDie(Exception):
    pass


def brute_force(text, most_dice=99):
    """Roll every sequence of faces through the real roller, giving up on those of more than `most_dice`."""
    root, totals, waiting = parse(text).root, Counter(), [((), Fraction(1))]
    while waiting:
        faces, chance = waiting.pop()
        left = list(faces)

        def draw(die, left=left):
            if not left:
                raise NeedsDie(die)
            return left.pop(0)

        try:
            totals[roll(root, draw, {}).value] += chance
        except NeedsDie as need:
            sides = need.args[0].faces
            if len(faces) < most_dice:
                waiting += [((*faces, face), chance / len(sides)) for face in sides]
    return totals


def odds(text):
    return odds_of([Formula(text)], Result)


@pytest.mark.parametrize(
    "text",
    [
        *("3d6", "0d6", "3dF", "d%", "4d4kh3", "3d6kl", "3d6kh", "1d6kh", "4d4km", "4d4km2", "4d4dh1dl1"),
        *("2d6kh0", "3d4ro1", "3d4kh2ro<3", "3d4ro1kl2", "3d6min3kh2", "3d6kh2max4", "4d4cs>2", "3d4khcs>2"),
        *("4d4kl3cs<=2", "{1d4,1d6,2d3}km", "{1d4,1d8}kl", "{1d4,1d6,3}kh2cs>=3", "{1d4,-1d6}min0"),
        *("1d6*1d4-2d3", "(1d8-5)/2", "12/1d4", "-2d4[cold]"),
    ],
)
def test_odds_match_every_throw(text):
    counted, thrown = odds(text), brute_force(text)
    assert counted.totals == thrown
    assert counted.left_out == 0
    assert counted.mean == sum(total * chance for total, chance in thrown.items())


@settings(max_examples=60)
@given(
    st.sampled_from(["1d4", "2d3", "3d3", "2dF"]),
    st.lists(st.sampled_from(["kh", "kl2", "km", "dh", "dl", "ro1", "min2", "max2"]), max_size=3),
    st.sampled_from(["", "cs>=2", "cs=1", "*2", "-1d2"]),
)
def test_odds_match_every_throw_of_any_modifiers(dice, modifiers, ending):
    text = dice + "".join(dict.fromkeys(modifiers)) + ending
    assert odds(text).totals == brute_force(text)


@pytest.mark.parametrize(
    "text",
    ["2d3!", "2d3!!", "3d3!kh2", "2d3!kl", "2d3!dl", "2d3!!kh", "2d3kh!", "2d3!cs>1", "2d3rr1", "2d3!min2"],
)
def test_endless_dice_match_as_far_as_they_are_followed(text):
    counted, thrown = odds(text), brute_force(text, most_dice=10)
    unfollowed = 1 - thrown.total()
    assert unfollowed < 0.01
    assert sum(counted.totals.values()) + counted.left_out == 1
    assert counted.left_out < 1e-4
    for total in {*thrown, *counted.totals}:
        assert -counted.left_out <= counted.totals.get(total, 0) - thrown[total] <= unfollowed


def test_only_explosions_leave_chance_out():
    assert odds("1d6rr<3").totals == dict.fromkeys(range(3, 7), Fraction(1, 4))
    exploding = odds("1d6!")
    assert (exploding.totals[8], 6 in exploding.totals) == (Fraction(1, 36), False)
    assert exploding.left_out > 0


@pytest.mark.parametrize(
    ("text", "mean"),
    [
        ("100d6", 350),
        ("10d10kh3", 25.96),
        ("4d6!kh3", 12.83),
        ("8d6!", 33.6),
        ("20d20kh10", 152.54),
        ("2d1000kh", 667.17),
    ],
)
def test_common_large_rolls_are_counted(text, mean):
    assert float(odds(text).mean) == pytest.approx(mean, abs=0.01)


@pytest.mark.parametrize(
    "text", ["1000d1000", "1d1000000", "1000d6km", "3d900km", "1d999*1d999", "500d6!", "1000d1000kh"]
)
def test_too_much_work_is_refused(text):
    with pytest.raises(Refusal, match="about a second"):
        odds(text)


def test_a_pool_counts_repeated_faces_and_unlike_dice():
    loaded = Die("loaded", [1, 1, 2])
    counted = odds_of([Pool([loaded, loaded, Die.of(2)], sum)], Result)
    assert counted.totals == {total: Fraction(ways, 18) for total, ways in {3: 4, 4: 8, 5: 5, 6: 1}.items()}


def test_outcomes_run_from_worst_to_best_and_have_bands_only_if_totals_decide_them():
    die = Pool([Die.of(4)], sum)
    banded = odds_of([die], lambda face: Result(-face, "low" if face > 1 else "high"))
    assert list(banded.outcomes) == ["low", "high"]
    assert banded.bands == {-1: "high", -2: "low", -3: "low", -4: "low"}
    assert odds_of([die, die], lambda a, b: Result(a, "win" if a > b else "loss")).bands == {}
