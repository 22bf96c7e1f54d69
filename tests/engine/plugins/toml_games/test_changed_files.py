"""Copying a bundled game, and changing a file while its campaign is open."""

from engine.base.lines import text_of
from engine.plugins.registry import Registry, bundled_files
from tests.support import tableside

FLIP = '[rolls.flip]\ndice = "1d2 + {}"'


def test_a_changed_file_is_taken_in_at_once(game, write):
    play, heard = game(FLIP.format(1)), []
    play.game.subscribe(heard.append)
    play.game.refresh()
    assert heard == []
    write(FLIP.format(20) + '\n[rolls.flop]\ndice = "7"')
    play.game.refresh()
    assert heard == [None]
    assert [play(line)["total"] for line in ("flip Ada dice=1", "flop Ada")] == [21, 7]


def test_a_fault_leaves_the_last_good_version_in_play_and_tells_the_game_master(game, write):
    play = game(FLIP.format(1))
    for broken in (FLIP.format("@luck"), "[rolls"):
        write(broken)
        assert play("flip Ada dice=1")["total"] == 2
        (notice,) = map(text_of, play.client().view().panel)
        assert "last good version is in play. mine.toml: line" in notice
        assert play.client("Ada").view().panel == []
    write(FLIP.format(3) + '\nafer = "say Heads."')
    assert play("flip Ada dice=1")["total"] == 4
    assert "line 4: rolls.flip.afer: Is this a misspelling of after?" in text_of(*play.client().view().panel)
    write(FLIP.format(5))
    assert (play("flip Ada dice=1")["total"], play.client().view().panel) == (6, [])


def test_a_value_that_no_longer_fits_is_not_rolled_as_its_default(game, write):
    rules = FLIP.format("@luck") + "\n[sheet]\nluck.max = "
    play = game(rules + "9", "set Ada luck=8")
    write(rules + "6")
    assert "luck no longer fits the rules, and must be set anew. 8 is too high" in play.refused("flip Ada")
    play("set Ada luck=6")
    assert play("flip Ada dice=1")["total"] == 7


def test_a_player_is_not_told_an_npcs_value_that_no_longer_fits(game, write):
    rules = FLIP.format("@foe.guard") + '\narguments.foe = "character"\n[derived]\nguard = "@luck + 1"'
    rules += "\n[sheet]\nluck.max = "
    play = game(rules + "9", "set Brute luck=8")
    write(rules + "6")
    told = "guard cannot be worked out. A stored luck no longer fits the rules, and must be set anew."
    assert play.refused("flip Ada Brute", "Ada") == told
    assert play.refused("flip Ada Brute") == f"{told} 8 is too high: the most is 6."


def test_a_missing_ruleset_is_played_as_soon_as_its_file_arrives(campaign, write):
    play = campaign("mine", "add Ada")
    assert "There is no ruleset" in play.refused("flip Ada")
    path = write(FLIP.format(1))
    assert play("flip Ada dice=1")["total"] == 2
    path.unlink()
    assert "There is no ruleset" in play.refused("flip Ada")


def test_a_copy_takes_the_place_of_the_bundled_game(campaign, tmp_path):
    play, copy = campaign("ironsworn", "add Kara"), tmp_path / "rulesets" / "ironsworn.toml"
    assert tableside("rulesets", "--copy", "Ironsworn").returncode == 0
    assert copy.read_bytes() == bundled_files()["ironsworn"].read_bytes()
    assert tableside("validate", copy).returncode == 0
    copy.write_text(copy.read_text().replace("min(10,", "min(20,"))
    assert play("move Kara iron adds=9 dice=6,1,1")["total"] == 16

    again = tableside("rulesets", "--copy", "ironsworn")
    assert (again.returncode, "is there already" in again.stderr, "min(20," in copy.read_text()) == (
        1,
        True,
        True,
    )
    assert "Try fifth, forged or ironsworn" in tableside("rulesets", "--copy", "myn").stderr


def test_the_bundled_files_follow_the_first_three_and_are_not_read_until_played():
    registry = Registry()
    assert set(registry.names[:3]) == {"tavern-tales", "myn", "tg"}
    assert registry.names[3:] == ["fifth", "forged", "ironsworn"]
    assert not any(source.ruleset for source in registry.sources)
