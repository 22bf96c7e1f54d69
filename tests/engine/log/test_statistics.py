import pytest


@pytest.fixture
def play(campaign):
    return campaign(
        "tavern-tales",
        *("add Tam", "add Wolf npc"),
        *("check Tam mind dice=1,1,20", "session", "check Tam Wolf mind dice=14,14,14,2,2,2"),
        *("check Tam mind dice=7,7,7", "undo", "secret roll 2d6 dice=6,6"),
    )


def seen(stats, die):
    return {face: times for face, times in stats["faces"][die].items() if times}


def test_a_session_counts_its_standing_rolls(play):
    stats = play("stats")
    assert stats["characters"]["Tam"] == {"rolls": 1, "outcomes": {"good": 1}}
    assert (seen(stats, "d20"), seen(stats, "d6")) == ({"14": 3, "2": 3}, {"6": 2})
    assert "d20: 6 dice, mean 8.00 (fair 10.50)" in stats["text"]


def test_the_campaign_counts_every_session(play):
    assert play("stats campaign")["characters"]["Tam"]["outcomes"] == {"very bad": 1, "good": 1}


def test_a_player_counts_only_the_dice_that_they_saw(play):
    stats = play("stats", "Tam")
    assert (list(stats["faces"]), seen(stats, "d20")) == (["d20"], {"14": 3})


def test_dice_of_any_faces_are_charted_within_the_screen(play):
    for line in (
        "d% + 4dF + d37 + d1 + d5000",
        "rules tg",
        "check Tam",
        "1d10",
        "rules myn",
        "duel Tam Wolf",
    ):
        play(line)
    stats = play("stats")
    assert {"d100", "d10", "d10 (0 to 9)", "dF (-1 to 1)", "rainbow die (red to white)"} <= set(
        stats["faces"]
    )
    assert max(map(len, stats["text"].splitlines())) <= 76


def test_nothing_rolled(campaign):
    assert "Nothing has been rolled" in campaign()("stats")["text"]
