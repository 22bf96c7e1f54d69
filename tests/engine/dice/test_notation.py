from contextlib import suppress
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.base.errors import Refusal
from engine.base.lines import text_of
from engine.dice.display import working
from engine.dice.parser import parse, read
from engine.dice.roller import roll
from engine.dice.source import DiceSource


def rolled(text, faces=""):
    source = DiceSource(Random(0))
    if faces:
        source.type_in("dice", faces.split())
    result = roll(parse(text).root, source.draw, {"luck": 4})
    source.check_empty()
    return result


@pytest.mark.parametrize(
    ("text", "faces", "total"),
    [
        ("d8", "7", 7),
        ("D%", "00", 100),
        ("3dF", "- + -1", -1),
        ("d66", "3 4", 34),
        ("d66 + 1d6", "34 2", 36),
        ("D666", "1 2 3", 123),
        ("1d66", "19", 19),
        ("2d10", "0 3", 13),
        ("2W6", "1 4", 5),
        ("1d6 × 1,000", "3", 3000),
        ("{1d6*2,100}kl", "4", 8),
        ("{1d6*1,000, 5}kh", "4", 4000),
        ("3d8cs>=@luck", "3 4 8", 2),
        ("2d4cs>@luck", "3 4", 0),
        ("1d6ro<@luck", "3 2", 2),
        ("0d6 + 2", "", 2),
        ("3d8kh", "2 7 5", 7),
        ("3d8K2", "2 7 5", 12),
        ("3d8kl2", "2 7 5", 7),
        ("4d8km", "8 1 6 3", 3),
        ("5d8km2", "8 1 6 3 4", 7),
        ("3d8dh", "2 7 5", 7),
        ("3d8dl", "2 7 5", 12),
        ("3d8d2", "2 7 5", 7),
        ("2d8kh5", "2 7", 9),
        ("2d8dl5", "2 7", 0),
        ("4d8dh1kh1", "2 7 5 8", 7),
        ("2d4!", "4 4 4 1 2", 15),
        ("2d4!kh", "4 3 2", 4),
        ("2d4!!kh", "4 3 2", 6),
        ("2d4!!kl", "4 4 4 1 2", 5),
        ("2d4kl!", "4 3", 3),
        ("1d6!>4", "5 4", 9),
        ("1d6!>=4", "5 4 1", 10),
        ("1d6!2", "2 6", 8),
        ("2d8ro<3", "2 1 1 8", 9),
        ("2d8rr<3", "2 1 1 8 3", 11),
        ("1d8rr", "1 2", 2),
        ("3d8min3max6", "1 5 8", 14),
        ("4d8cs>6", "6 7 8 1", 2),
        ("4d8cs<=6", "6 7 8 1", 2),
        ("4d8kh2cs=8", "8 8 8 1", 2),
        ("{1d4+3, 2d4}kl", "4 1 2", 3),
        ("{1d4,1d8,5}cs>=4", "3 4", 2),
        ("1d4 + 1d6! + 1d8", "1 6 2 8", 17),
        ("2 + 3*4 - 10/4", "", 12),
        ("20 - 5 - 3", "", 12),
        ("-7/2", "", -4),
        ("--3", "", 3),
        ("(@luck - 2)d6 + @luck", "1 2", 7),
        ("1d6[cold iron] - 1d4[ward]", "5 2", 3),
    ],
)
def test_totals(text, faces, total):
    assert rolled(text, faces).value == total


@pytest.mark.parametrize(
    ("text", "faces", "shown"),
    [
        ("3d6kh2", "1 4 6", "3d6kh2 [(1) 4 6]"),
        ("2d6ro1", "1 4 3", "2d6ro1 [(1r) 4 3]"),
        ("1d6!", "6 2", "1d6! [6! 2]"),
        ("1d6!!", "6 2", "1d6!! [6!+2]"),
        ("2d6min3", "1 4", "2d6min3 [1→3 4]"),
        ("2d6cs>3", "1 4", "2d6cs>3 [1 4*]"),
        ("{1d4,1d6}kh", "1 4", "{(1d4 [1]), 1d6 [4]}kh"),
        ("1d6[fire]+@luck", "2", "1d6 [2] [fire] + 4 luck"),
    ],
)
def test_the_working_shows_every_die(text, faces, shown):
    assert text_of(working(rolled(text, faces))) == shown


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("3d8r2", "ro2 to reroll once, or rr2"),
        ("(3d8r2)", "ro2"),
        ("3d8e8", "!8"),
        ("3d8x5", "*5"),
        ("3d8>=5", "cs>=5"),
        ("3d8 dl1", '"3d8dl1"'),
        ("3d8 2", '"3d8+2"'),
        ("3d8 !", '"3d8!"'),
        ("3d8cs", "cs>=7"),
        ("3d8cs>4kh", "comes last"),
        ("3d8min", "min2"),
        ("3d8+", "Expected a number"),
        ("(3d8", "Expected )"),
        ("{3d8+1d4}kh", "two or more"),
        ("{1d4,1d6}!", "dice inside"),
        ("(1d4)d6", "cannot itself be rolled"),
        ("1d6!>0", "for ever"),
        ("1d6rr<7", "for ever"),
        ("4/(2-2)", "divides by zero"),
        ("1001d6", "1,000 dice"),
        ("600d6 + 401d6", "1,000 dice"),
        ("1000d6!", "explosions included"),
        ("(5*999)d6", "1,000 dice"),
        ("1d1000001", "1,000,000 sides"),
        ("1d0", "from 1"),
        ("9" * 5000, "at most 1,000,000,000"),
        ("999999999*999999999", "A total is at most"),
        ("(" * 51 + "1" + ")" * 51, "50 deep"),
        ("{" * 5000, "50 deep"),
        ("1d6" + "ro1" * 51, "50 modifiers"),
        ("1d6" + "kh" * 51, "50 modifiers"),
        ("1+" * 5000 + "1", "10,000 characters"),
    ],
    ids=lambda value: value[:16],
)
def test_refusals(text, advice):
    with pytest.raises(Refusal) as caught:
        rolled(text)
    assert advice in str(caught.value)


def test_each_limit_can_be_reached():
    assert rolled("1000d1").value == 1000
    assert rolled("1d1000000", "1000000").value == 1_000_000
    assert rolled("(" * 50 + "1" + ")" * 50).value == 1
    assert rolled("1+" * 4999 + "1").value == 5000


def test_a_fault_is_pointed_at():
    with pytest.raises(Refusal) as caught:
        parse("2d6 + 1d8r1")
    assert str(caught.value).splitlines()[1:] == ["  2d6 + 1d8r1", "           ^"]


@pytest.mark.parametrize("note", ["keep watch", "dodge", "kill it", "explore", "min the gap"])
def test_trailing_words_are_a_note(note):
    expression, rest, _ = read(f"1d20 + 2 {note}", "roll")
    assert (expression.text, rest) == ("1d20 + 2", note)


@pytest.mark.parametrize(
    ("faces", "fault"), [("3", "Too few"), ("3 4 5", "Too many"), ("3 7", 'no face "7"'), ("3 x", "1 to 6")]
)
def test_typed_faces_must_fit(faces, fault):
    with pytest.raises(Refusal, match=fault):
        rolled("2d6", faces)


PIECES = [*"0126d%F!kh+-*/(){},[]<>=@ ", "10", "kl", "km", "dl", "ro", "rr", "cs", "min", "2d6", "٣", "²"]


@settings(max_examples=400)
@given(st.lists(st.sampled_from(PIECES), max_size=10).map("".join) | st.text(max_size=20))
def test_any_text_is_rolled_or_refused(text):
    with suppress(Refusal):
        expression, rest, _ = read(text, "roll")
        assert parse(expression.text).root == expression.root
        assert text.strip().endswith(rest)
        result = roll(expression.root, DiceSource(Random(0)).draw, dict.fromkeys(expression.references, 2))
        assert text_of(working(result))


@pytest.mark.parametrize(
    ("line", "total"), [("d20 − 1", 7), ("d20 – 1", 7), ("−1+d20", 7), ("d20×2", 16), ("d20 ÷ 2", 4)]
)
def test_signs_as_books_print_them_are_arithmetic(campaign, line, total):
    assert campaign()(f"{line} dice=8")["total"] == total


def test_a_note_keeps_its_own_signs(campaign):
    rolled = campaign()("d20 − 1 – rope × 2 dice=8")
    assert (rolled["total"], rolled["note"]) == (7, "– rope × 2")


@pytest.mark.parametrize(
    ("line", "mend"),
    [
        ("3d6 > 3", "cs>3"),
        ("3d6 >= 5", "cs>=5"),
        ("3d6 ≥ 5", "cs>="),
        ("5d10 cs >= 7", '"5d10cs>=7"'),
        ("3d6 x 10", "*10"),
        ("1d20 @brawn", '"1d20+@brawn"'),
        ("1d20 d4", '"1d20+d4"'),
        ("4d6 d1", '"4d6d1"'),
    ],
)
def test_notation_with_spaces_in_it_is_never_taken_for_a_note(campaign, line, mend):
    assert mend in campaign().refused(line)
