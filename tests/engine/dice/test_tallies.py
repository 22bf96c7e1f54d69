"""The odds of faces, against rolling every way that the dice can fall."""

from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

from engine.dice.budget import Budget
from engine.dice.parser import parse
from engine.dice.roller import roll
from engine.dice.tallies import Interest, tally_chances, tally_of


class Unfinished(Exception):
    pass


def every_tally(root, faces=(), chance=Fraction(1)):
    """Roll with these faces, and wherever one more is wanted, go on with each that it could be."""
    left = list(faces)

    def draw(die):
        if not left:
            raise Unfinished(die)
        return left.pop(0)

    try:
        yield tally_of(roll(root, draw, {})), chance
    except Unfinished as unfinished:
        sides = unfinished.args[0].faces
        for face in sides:
            yield from every_tally(root, (*faces, face), chance / len(sides))


def seen(interest, tally):
    """What a game with this interest could ask."""
    faces = tally.faces
    counts = (
        faces if interest.cuts is None else tuple(sum(face >= cut for face in faces) for cut in interest.cuts)
    )
    answers = (tally.total, tally.natural, min(faces, default=0), max(faces, default=0))
    return counts, *(answer for answer, wanted in zip(answers, interest, strict=False) if wanted)


@pytest.mark.parametrize(
    "text",
    [
        "3d4",
        "0d6",
        "4d3kh2 + 1",
        "2 * 1d4 - 2d3kl",
        "-1d4 + 7 / 1d2",
        "3d4ro1cs>=3",
        "2d4min2",
        "{1d4, 2d2}kh + 1d2",
        "2dF",
    ],
)
def test_whatever_is_of_interest_has_its_true_chance(text):
    root = parse(text).root
    falls = list(every_tally(root))
    for *wanted, cuts in product(*[(False, True)] * 4, (None, (), (3,), (1, 2, 4))):
        interest, expected, counted = Interest(*wanted, cuts), Counter(), Counter()
        for tally, chance in falls:
            expected[seen(interest, tally)] += chance
        weights, covered = tally_chances(root, {}, interest, Budget())
        for tally, weight in weights.items():
            counted[seen(interest, tally)] += Fraction(weight, sum(weights.values()))
        assert (counted, covered) == (expected, 1), interest


def test_exploding_dice_add_their_faces():
    weights, covered = tally_chances(parse("1d2!").root, {}, Interest(), Budget())
    chances = {tally.faces: weight * covered / sum(weights.values()) for tally, weight in weights.items()}
    assert [chances[faces] for faces in ((1,), (1, 2), (1, 2, 2))] == [
        Fraction(1, size) for size in (2, 4, 8)
    ]


def test_a_large_pool_has_few_cases_if_little_is_asked():
    interest = Interest(total=False, natural=False, lowest=False, highest=False, cuts=(5,))
    assert len(tally_chances(parse("40d6").root, {}, interest, Budget())[0]) == 41
