import json

from tests.support import tableside


def test_roll_takes_typed_dice_a_note_and_a_leading_minus():
    rolled = json.loads(tableside("roll", "-1+2d6", "dice=3,5", "watch", "--json").stdout)
    assert [rolled[key] for key in ("dice", "total", "note", "typed")] == [[3, 5], 7, "watch", True]


def test_a_seed_repeats_a_roll():
    first, second = (tableside("roll", "9d20", "--seed", 4).stdout for _ in range(2))
    assert first == second
    assert first.endswith("(seeded)\n")


def test_odds_are_exact_fractions():
    assert json.loads(tableside("odds", "2d6", "--json").stdout)["details"]["totals"]["7"] == "1/6"


def test_a_refusal_is_json_too_and_wrong_usage_is_not_one():
    done = tableside("odds", "d6+@brawn", "--json")
    assert (done.returncode, json.loads(done.stdout)) == (1, {"ok": False, "error": done.stderr.strip()})
    assert tableside("roll").returncode == 2


def test_a_keyword_is_never_taken_for_a_note():
    assert json.loads(tableside("roll", "2d6", "mod=-1", "dice=3,5", "--json").stdout)["total"] == 7
    assert "mean 8.00" in tableside("odds", "2d6", "mod=1").stdout
    assert 'no keyword "up"' in tableside("roll", "2d6", "up=1").stderr


def test_the_shell_reads_what_the_table_does():
    words = ("/r", "1d20", "-2d4kh", "adv", "mod=1", "mod=2", "dice=3,17,", "1,4")
    assert json.loads(tableside("roll", *words, "--json").stdout)["total"] == 16
    assert "mean 7.00" in tableside("odds", "7 (2d6) fire damage").stdout
    assert "cs>=8" in tableside("odds", "6d10", "t8").stderr
    assert "Usage" in tableside("roll", "-h").stdout
