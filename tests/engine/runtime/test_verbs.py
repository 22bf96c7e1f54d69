"""Which command a word means, and what a call for one may show."""

import pytest

from engine.app.game import Game
from engine.app.seat_client import SeatClient
from engine.commands import common_commands
from engine.model.seats import HOST
from engine.runtime.verbs import RESERVED
from tableside import WHO, Keyword, Number, Pool, Result, command
from tests.engine.plugins.toys import D6, toy

LATER = sorted({command.name.split()[0] for command in common_commands()} - RESERVED)


def saying(name):
    return command(name, "Say so")(lambda scene, args: scene.say("the ruleset's own"))


@pytest.fixture
def under(tmp_path):
    games = []

    def start(*commands):
        (path := tmp_path / "toy.toml").write_text('rules = "toy"\n[[characters]]\nname = "Mira"\n')
        games.append(game := Game.open(path, rulesets=[toy(*commands)]))
        return SeatClient(game, HOST), SeatClient(game, game.seat_named("Mira"))

    yield start
    games[0].close()


def test_a_ruleset_keeps_every_later_verb(under):
    gm, _ = under(*map(saying, LATER))
    assert {"rest", "tick", "find", "give"} < set(LATER)
    assert {gm.run(verb).text for verb in LATER} == {"the ruleset's own"}
    assert gm.run("/clock Dawn 4").entry.verb == "clock"
    assert gm.form("/tick", {}).line == "/tick Dawn"
    assert "/tick" in gm.run("help").text
    assert gm.complete("/ti").options == ["/tick"]


def test_a_macro_keeps_a_later_verb_and_may_use_it(campaign):
    play = campaign("tg", "clock Dawn 4", "macro tick tick Dawn 2", "macro find roll 1d1")
    assert play("tick")["filled"] == 2
    assert play("/tick Dawn")["filled"] == 3
    assert play("secret /tick Dawn -3")["filled"] == 0
    assert play("find")["total"] == 1
    assert play.client().form("/tick", {}).line == "/tick Dawn"
    assert "already a command" in play.refused("macro hurt roll 1d4")


def test_a_slash_is_otherwise_nothing(campaign):
    text = 'rules = "tg"\n[macros]\nroll = "note mine"\nsix = "/roll 6"\n"/r" = "note exact"'
    play = campaign(text, "add Mira")
    assert play("/roll 1d6 dice=4")["total"] == 4
    assert play("/six")["total"] == 6
    assert play("/check Mira dice=3,9", "Mira")["total"] == 93
    assert play("/r")["note"] == "exact"
    assert "fight start" in play.refused("/fight")


@pytest.mark.parametrize("name", ["skill check", "skill-check", "Check", "skill_check"])
@pytest.mark.parametrize("secret", ["dc=7391", "hard"])
def test_a_call_keeps_the_game_masters_keywords_whatever_the_commands_name(under, name, secret):
    def run(scene, args):
        scene.roll([Pool([D6], sum, owner=args["who"])], Result)
        scene.say(args["who"], " tries")

    dc = Keyword("dc", Number(), gm_only=True)
    gm, mira = under(
        command(name, "Try", WHO, dc, players=True, rolls=True, shorthands={"hard": "dc=7391"})(run)
    )
    gm.run(f"ask Mira {name} {secret}")
    assert "7391" in gm.view().calls[0].text
    assert mira.view().calls[0].text == f"{name} Mira"
    mira.run("answer")
    gm.run(f"{name} Mira {secret}")
    entries = [entry for page in mira.pages() for entry in page]
    assert len(entries) == 3
    assert "7391" not in repr(entries)


def test_a_key_that_was_short_for_a_modifier_still_is(campaign):
    play = campaign("tg", "add Mira", "effect Mira blessed tier=1")
    assert (play("check Mira dice=3,5")["total"], play.character("Mira")["sheet"]["tier"]) == (63, 1)
    play('effect Mira blessed "tier"=1')
    assert (play("check Mira dice=3,5")["total"], play.character("Mira")["sheet"]["tier"]) == (53, 2)


def test_a_macro_never_takes_the_place_of_a_roll_that_a_ruleset_calls_for(campaign):
    play = campaign('rules = "tavern-tales"\n[macros]\ndying = "note oops"', "add Mira hp=5", "add Ogre npc")
    for line in ("hurt Mira 5", "fight start Ogre=9 Mira=1", "next"):
        play(line)
    assert play("answer dice=20")["outcome"] == "stable"
