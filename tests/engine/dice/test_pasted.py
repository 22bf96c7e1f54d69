"""What books and other rollers write is read rightly, or refused."""

import pytest

from engine.base.errors import Refusal
from engine.dice.parser import parse, parse_typed, read


@pytest.mark.parametrize(
    ("typed", "ours", "note"),
    [
        ("7 (2d6)", "2d6", ""),
        ("7 (2d4 + 2) slashing damage", "2d4 + 2", "slashing damage"),
        ("Hit: 5 (1d8 + 1) piercing plus 3 (1d6) fire damage.", "1d8 + 1[piercing] + 1d6[fire damage]", ""),
        ("20 - 7 (2d4 + 2)", "20 - (2d4 + 2)", ""),
        ("4 (1d10 − 1)", "1d10 - 1", ""),
        ("2d6 fire + 1d4 cold", "2d6[fire] + 1d4[cold]", ""),
        ("2d6 (fire)+1d4 (cold)", "2d6[fire]+1d4[cold]", ""),
        ("1d20 +3 str +2", "1d20 +3[str] +2", ""),
        ("1d20 stealth + 5", "1d20[stealth] + 5", ""),
        ("1d8 minus 1", "1d8 - 1", ""),
        ("1d20+5 adv", "2d20kh+5", ""),
        ("d20 dis + 1d4", "2d20kl + 1d4", ""),
        ("1d20 stealth with advantage", "2d20kh", "stealth"),
        ("1d20 (disadvantage)", "2d20kl", ""),
        ("1d6‑1", "1d6-1", ""),
        ("1d6 — 1 fire damage", "1d6 - 1", "fire damage"),
        ("２ｄ６＋３", "2d6+3", ""),
        ("\ufeff1d20\u200b+5", "1d20+5", ""),
        ("2d6.", "2d6", ""),
        ("1d20+5, to climb", "1d20+5", "to climb"),
        ("{4d6}kh3", "4d6kh3", ""),
        ("!r 1d20", "1d20", ""),
        ("[[1d20+5]] to hit", "1d20+5", "to hit"),
        ("[[/r 2d6[fire]]]{Burn}", "2d6[fire]", "Burn"),
        ("/roll [[1d6]] * [[1d4+1]]", "(1d6) * (1d4+1)", ""),
        ("`dice: 1d20`", "1d20", ""),
        ("{@damage 2d6+3}", "2d6+3", ""),
    ],
)
def test_one_plain_meaning_is_read(typed, ours, note):
    assert read(typed, "roll") == (parse(ours), note, False)


@pytest.mark.parametrize(
    "note",
    [
        "jumps 10 feet",
        "secret door",
        "to press the advantage",
        "Dis Pater",
        "— to climb",
        "— 2nd try",
        "vs AC 15",
        "DC15",
        "room B12, see p12",
        "for 1-2 days with 3/4 cover on level-2",
        "w/ 2 friends and R2-D2",
        "thanks @sam",
        "best guess",
        "takes the lowest road",
        "[[Room d4]] creaks",
        '"a +1 sword"',
    ],
)
def test_an_ordinary_note_stays_one(note):
    assert read(f"1d20 {note}", "roll") == (parse("1d20"), note, False)


@pytest.mark.parametrize("typed", ["1d20 secret", "1d20 (SECRET)", "/gmr 1d20", "[[/br 1d20]]"])
def test_a_roll_meant_to_be_secret_is(typed):
    assert read(typed, "roll") == (parse("1d20"), "", True)


@pytest.mark.parametrize(
    ("typed", "advice"),
    [
        ("+4 to hit", '"1d20+4 to hit"'),
        ("5 goblins", '"5 # goblins"'),
        ("9 (2d6)", '"2d6" to roll, or "9"'),
        ("1d20 swings a +1 sword", '"1d20 # swings a +1 sword"'),
        ("2d6 fire and 1d4 cold", '"2d6 fire + 1d4 cold"'),
        ("1d20 vs 1d20", "One command makes one roll"),
        ("6 4d6 k3", '"4d6k3" for each roll'),
        ("1d20 finds the secret", "begin the line with secret"),
        ("1d20 adv dis", '"1d20" for one die'),
        ("2d6 adv", '"{2d6,2d6}kh"'),
        ("1d20 — 10 feet up", "could be a minus"),
        ("1d20 [+5]", '"1d20+5"'),
        ("1d20 mod 3", "mod=3"),
        ("2d6 × 1.5", '"2d6*3/2"'),
        ("2d6 × 1.000", '"2d6 * 1000"'),
        ("3D+2", '"3d6+2"'),
        ("6d10 t8 f1", 'Ours is cs>=8, but that is not all. "f1"'),
        ("1d20+5 >= 15", "A total is not compared"),
        ("1d100 % 10", "not dice notation"),
        ("1d20+@{dex_mod}", "Only that roller"),
        ("1d20cs>19+5", '"1d20+5"'),
        ("3d6!>6", '"3d6!>=6"'),
        ("4d6ro<1", '"4d6ro<=1"'),
        ("3d6max4cs5", "No face of a d6 is 5"),
        ("{1d6,1d8}cs>8", '"{1d6,1d8}cs>=8"'),
    ],
)
def test_what_could_mislead_is_refused(typed, advice):
    with pytest.raises(Refusal) as caught:
        read(typed, "roll")
    assert advice in str(caught.value)


@pytest.mark.parametrize("typed", ["1d6!!cs>8", "1d6min8cs>7", "3d6cs>@luck", "(1d20cs>19)+5"])
def test_a_condition_that_can_be_met_is_not_refused(typed):
    assert parse_typed(typed).text == typed


def test_a_stored_condition_that_no_face_meets_is_still_read():
    assert parse("3d6!>6").has_dice


@pytest.mark.parametrize("note", ["to gain advantage", "negates Advantage", "to avoid disadvantage"])
def test_a_note_that_ends_in_a_plain_word_rolls_one_die(campaign, note):
    rolled = campaign()(f"roll 1d20 {note} dice=4")
    assert (rolled["total"], rolled["note"]) == (4, note)


@pytest.mark.parametrize("typed", ["1d20 w/adv", "1d20+0 [adv]", "1d20 stealth (advantage)"])
def test_advantage_in_brackets_or_shorthand_rolls_two(campaign, typed):
    assert campaign()(f"roll {typed} dice=4,9")["total"] == 9


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("roll 1d20 gates of Dis", "1d20 # gates of Dis"),
        ("roll 2d6+1 divided by 2", "(2d6+1)/2"),
        ("roll 2d6 multiplied by 10", "2d6*10"),
        ("roll 4d6 drop 1", "4d6dl1"),
        ("roll 1d6 × 100gp", "100 gp"),
        ("roll 2d6 dice=3 4", "dice=3,4"),
        ("add Bram hp=31/40", "hp=31 max_hp=40"),
        ("set Mira hp=31/40", "hp=31 max_hp=40"),
        ("set Mira proficiency=4", "worked out from other fields"),
    ],
)
def test_what_would_be_misread_is_refused_with_what_to_type(campaign, line, advice):
    play = campaign("fifth", "add Mira hp=31 max_hp=40")
    assert advice in play.refused(line)
    assert play.character("Mira")["max_hp"] == 40
