"""Fifth Edition: checks, attacks and death saves."""

import pytest

from tests.engine.rulesets.enumeration import enumerated, odds


@pytest.fixture
def play(campaign):
    return campaign("fifth", "add Orla hp=8 str=16 dex=15 wis=7 level=5", "add Ogre npc hp=60 ac=17")


def verdict(play, line):
    result = play(line)
    return result["total"], result["outcome"]


def saves(play):
    sheet = play.character("Orla")["sheet"]
    return sheet["successes"], sheet["failures"], sheet["stable"], sheet["dead"]


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("dex dice=10", (12, None)),
        ("wis dice=10", (8, None)),
        ("dex dc=15 trained dice=10", (15, "success")),
        ("dex dc=15 trained mod=-1 dice=10", (14, "failure")),
        ("dex dc=0 dice=1", (3, "success")),
        ("dex dc=30 dice=20", (22, "failure")),
        ("dex adv dice=3,17", (19, None)),
        ("dex dis dice=3,17", (5, None)),
        ("dex adv dis dice=3", (5, None)),
    ],
)
def test_a_check(play, words, expected):
    assert verdict(play, f"check Orla {words}") == expected


@pytest.mark.parametrize(("level", "bonus"), [(0, 2), (1, 2), (4, 2), (5, 3), (17, 6), (30, 9)])
def test_proficiency_grows_with_level(play, level, bonus):
    play(f"set Orla level={level}")
    assert play("check Orla con trained dice=1")["total"] == 1 + bonus


@pytest.mark.parametrize(
    ("words", "total", "outcome", "damage"),
    [
        ("str damage=1d8 dice=10", 16, "miss", None),
        ("str damage=1d8 dice=11 damage-dice=5", 17, "hit", 8),
        ("damage=1d8 dice=14 damage-dice=5", 17, "hit", 5),
        ("wis damage=1d4 dice=19 damage-dice=1", 20, "hit", 0),
        ("to-hit=0 damage=1 dice=17", 17, "hit", 1),
        ("str to-hit=-1 damage=1d6+2 dice=18 damage-dice=3", 17, "hit", 8),
        ("to-hit=40 damage=1d8 dice=1", 41, "miss", None),
        ("str damage=1d8+1+1d4 mod=-20 dice=20 damage-dice=5,6,1,2", 6, "critical", 18),
        ("str damage=1d8 dis dice=20,11 damage-dice=1", 17, "hit", 4),
    ],
)
def test_an_attack(play, words, total, outcome, damage):
    result = play(f"attack Orla Ogre {words}")
    assert (result["total"], result["outcome"], result.get("damage")) == (total, outcome, damage)
    assert play.character("Ogre")["hp"] == 60 - (damage or 0)


@pytest.mark.parametrize(("words", "pick"), [("adv", max), ("dis", min), ("adv dis", lambda first, _: first)])
def test_the_odds_are_those_of_every_fall(play, words, pick):
    def attack(*faces):
        die = pick(*faces)
        return "critical" if die == 20 else "hit" if die > 1 and die + 6 >= 17 else "miss"

    assert odds(play, f"attack Orla Ogre str damage=1d8 {words}") == enumerated((20, 20), attack)
    assert odds(play, f"check Orla dex dc=12 {words}") == enumerated(
        (20, 20), lambda *faces: "success" if pick(*faces) >= 10 else "failure"
    )


def test_a_player_learns_the_damage_and_not_the_armour(play):
    result = play("attack Orla Ogre str damage=1d8 dice=19 damage-dice=2", "Orla")
    assert (result["damage"], "17" in result["text"]) == (5, False)
    assert "only the game master knows" in play.refused("odds attack Orla Ogre str damage=1d8", "Orla")


def test_initiative_adds_dexterity(play):
    assert [roll["total"] for roll in play("fight start dice=5,6")["rolls"]] == [7, 6]


@pytest.mark.parametrize(
    ("faces", "outcomes", "state"),
    [
        ((10, 9), "success failure", (1, 1, False, False)),
        ((10, 1, 19, 15), "success failure success stable", (0, 0, True, False)),
        ((2, 3, 4), "failure failure dead", (0, 3, False, True)),
        ((1, 1), "failure dead", (0, 3, False, True)),
        ((1, 12, 20), "failure success revived", (0, 0, False, False)),
    ],
)
def test_death_saves(play, faces, outcomes, state):
    assert "only for one who is down" in play.refused("death Orla")
    play("hurt Orla 8")
    assert [play(f"death Orla dice={face}")["outcome"] for face in faces] == outcomes.split()
    assert (saves(play), play.character("Orla")["hp"]) == (state, int(faces[-1] == 20))
    if outcomes.endswith(("stable", "dead", "revived")):
        assert "neither stable nor dead" in play.refused("death Orla")


def test_the_odds_of_a_death_save_follow_the_counts(play):
    play("hurt Orla 8")
    play("set Orla successes=2 failures=1")
    names = ["dead", *["failure"] * 8, *["stable"] * 10, "revived"]
    assert odds(play, "death Orla") == enumerated([20], lambda face: names[face - 1])


def test_a_save_is_called_for_as_the_turn_starts_until_it_is_settled(play):
    for line in ("fight start Ogre=9 Orla=1", "hurt Orla 8", "next"):
        play(line)
    assert play("answer dice=1", "Orla")["outcome"] == "failure"
    play("next", "Orla")
    play("next")
    play("death Orla dice=2")
    assert play.game.campaign.calls == {}
    assert play.client().view().fight.order[1].badge() == "dead"
    play("next")
    assert "asked" not in play("next")["text"]


@pytest.mark.parametrize(
    "lines", ["heal Orla 1", "set Orla hp=3", "rest Orla", "rules tg;heal Orla 1;rules fifth", ""]
)
def test_any_healing_clears_the_counts(play, lines):
    for line in ("hurt Orla 8", "death Orla dice=5", "death Orla dice=15", *filter(None, lines.split(";"))):
        play(line)
    if not lines:
        play.path.write_text(play.path.read_text().replace("\nhp = 0", "\nhp = 2"))
        play.game.refresh()
    assert saves(play) == (0, 0, False, False)
