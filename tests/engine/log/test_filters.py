import pytest

from engine.base.errors import Refusal
from engine.log.filters import filters_in


@pytest.fixture
def play(campaign):
    return campaign(
        "tavern-tales",
        "add Zoë",
        "add Wolf npc",
        "attack Zoë Wolf brawn dice=18,18,18 # Überfall",
        'check Wolf mind dice=14,14,14 # says "no" \\o/',
        "session",
        "rules tg",
        "check Zoë dice=9,1",
        "tag 3 First-Blood",
        "effect Zoë wet",
        "clear Zoë wet",
        "note on=7 well rolled",
    )


def found(play, text):
    return [it["id"] for it in play.log(*filters_in(text))]


@pytest.mark.parametrize(
    ("text", "ids"),
    [
        ("uberFALL", [3]),
        ("zoe attacks", [3]),
        ('"attacks zoe"', []),
        ("zoe's", [10]),
        ("typed", [3, 4, 7]),
        ("well", [7, 11]),
        ("who:wolf", [2, 3, 4]),
        ("WHO:z rules:tg", [7, 9, 10]),
        ("outcome:good", [4]),
        ('outcome:"Very Good"', [3]),
        ("outcome:a", [7]),
        ("session:1 rules:tavern", [1, 2, 3, 4]),
        ("session:2 who:wolf", []),
        ("tag:firstblood", [3]),
        ("tag:first", []),
        ("who: added", [1, 2]),
    ],
)
def test_filters(play, text, ids):
    assert found(play, text) == ids


def test_every_word_that_an_entry_shows_finds_it(play):
    for entry in play.log():
        assert entry in play.log(*entry["text"].split())


def test_who_follows_a_renaming_and_a_removal(play):
    play("rename Wolf Dog")
    assert found(play, "who:dog") == [2, 3, 4, 12]
    play("remove Zoë")
    assert found(play, "who:zoe session:1") == [1, 3]


def test_a_session_is_a_number(play):
    with pytest.raises(Refusal, match="session:3"):
        found(play, "session:last")
