"""A plugin that fails during play is named with its cause, and changes nothing."""

import sys
from fractions import Fraction

import pytest

from engine.app.game import Game
from engine.base.lines import text_of
from tableside import Arg, Field, Kind, ListOf, Number, Refusal, Result, Span, TableOf, Text
from tests.engine.plugins.toys import TOY, boom, doing, tossing, toy
from tests.support import Play

FAILED = "The ruleset toy failed, and nothing was changed."
CAUSE = f"{FAILED} LookupError: the cellar door"


@pytest.fixture
def start(tmp_path):
    path = tmp_path / "campaign.toml"
    path.write_text('rules = "toy"\n[[characters]]\nid = "ada"\nname = "Ada"\n')
    play = Play.__new__(Play)

    def start(ruleset):
        play.path, play.game = path, Game.open(path, rulesets=[ruleset])
        return play

    yield start
    play.game.close()


def spoiled(method, function=boom):
    return type("Spoiled", (Kind,), {"read": lambda self, value, scene, args: int(value), method: function})()


@pytest.mark.parametrize(
    ("ruleset", "line"),
    [
        (toy(tossing(then=boom)), "toss Ada"),
        (toy(tossing(judge=boom)), "toss Ada"),
        (toy(tossing(judge=boom)), "odds toss Ada"),
        (toy(tossing(reduce=boom)), "toss Ada"),
        (toy(tossing(reduce=boom)), "odds toss Ada"),
        (toy(doing(boom, Arg("far", spoiled("read")))), "toss Ada 3"),
        (toy(doing(boom, Arg("far", spoiled("choices")))), "toss Ada 3"),
        (toy(field=Field("luck", spoiled("read"))), "set Ada luck=3"),
        (toy(field=Field("luck", spoiled("show"))), "set Ada luck=3"),
        (toy(field=Field("luck", spoiled("shift"))), "set Ada luck+=3"),
        (toy(field=Field("luck", ListOf(spoiled("show")))), "add Bo luck=3,4"),
        (toy(other_fields=spoiled("show")), "set Ada luck=3"),
        (toy(options=[Field("luck", spoiled("show"))]), "option luck=3"),
        (toy(options=[Field("luck", Number(), 1)], before_options=boom), "option luck=3"),
        (toy(initiative=boom), "fight start"),
        (toy(starting_hp=boom), "add Bo"),
    ],
)
def test_whatever_it_raises_is_a_refusal_and_play_goes_on(start, ruleset, line):
    play = start(ruleset)
    before = play.path.read_bytes()
    assert CAUSE in play.refused(line)
    assert play.path.read_bytes() == before
    play("rules tg")
    assert play("check Ada dice=9,1")["outcome"] == "A"


def test_it_cannot_end_the_program(start):
    play = start(toy(tossing(then=lambda scene, who: sys.exit("enough"))))
    assert play.refused("toss Ada") == f"{FAILED} SystemExit: enough"


def test_a_player_is_not_given_the_cause(start):
    assert start(toy(tossing(then=boom))).refused("toss Ada", "Ada") == FAILED


def nested(depth):
    return [nested(depth - 1)] if depth else 1


@pytest.mark.parametrize(
    "value",
    [{1, 2}, object(), Fraction(1, 2), b"raw", [None], 2**70, "\ud800", {"\ud800": 1}, nested(50)],
    ids=["set", "object", "fraction", "bytes", "none", "huge", "surrogate", "key", "deep"],
)
@pytest.mark.parametrize("way", ["set", "keep", "read"])
def test_only_plain_data_is_stored(start, way, value):
    ruleset, line = {
        "set": (toy(tossing(then=lambda scene, who: scene.set(who, "loot", value))), "toss Ada"),
        "keep": (toy(tossing(then=lambda scene, who: scene.keep("loot", value))), "toss Ada"),
        "read": (toy(field=Field("loot", spoiled("read", lambda *arguments: value))), "set Ada loot=1"),
    }[way]
    assert FAILED in start(ruleset).refused(line)


@pytest.mark.parametrize(
    "command",
    [
        tossing(judge=lambda total: total),
        tossing(judge=lambda total: Result(total / 2)),
        tossing(judge=lambda total: Result(total, 7)),
        tossing(judge=lambda total: Result(total, "hit", {"faces": {1}})),
        tossing(then=lambda scene, who: scene.say(who, 7)),
        tossing(then=lambda scene, who: scene.say(Span(7))),
    ],
)
def test_a_result_or_a_line_of_the_wrong_type_is_refused(start, command):
    assert FAILED in start(toy(command)).refused("toss Ada")


def test_a_pane_that_fails_says_so_to_the_game_master_alone(start):
    play = start(toy(panel=boom, describe=boom, badge=boom))
    play("fight start")

    def panes(client):
        view = client.view()
        lines = [*view.panel, *client.sheet(view.characters[0].key).lines]
        return [*map(text_of, lines), view.fight.order[0].badge()]

    assert panes(play.client()) == [CAUSE] * 3
    assert panes(play.client("Ada")) == [""]
    assert play("toss Ada dice=1,2")["total"] == 3


@pytest.mark.parametrize(
    "kind",
    [spoiled("show"), spoiled("choices"), spoiled("show", lambda *_: 3), spoiled("choices", lambda *_: None)],
)
def test_forms_and_completion_name_a_kind_that_fails(start, kind):
    client = start(toy(field=Field("luck", kind, 1))).client()
    assert client.complete("set Ada luck=").options == []
    with pytest.raises(Refusal, match=FAILED):
        client.form("set", {"who": "Ada"})


def test_changing_a_default_in_place_changes_nobody_else(start):
    bag = Field("bag", TableOf(Text(), Number()), {})
    play = start(toy(tossing(then=lambda scene, who: who.sheet["bag"].update(rope=1)), field=bag))
    play("toss Ada")
    play("add Bo")
    assert play.character("Bo")["sheet"]["bag"] == {}


def test_the_unspoiled_toy_stores_what_it_sets(start):
    play = start(TOY)
    play("toss Ada")
    assert "tosses = 1" in play.path.read_text()


def test_a_ruleset_that_is_not_in_use_cannot_keep_a_fight_from_ending(start):
    def spoil(scene):
        scene.set(scene.actors["ada"], "tosses", 9)
        boom()

    play = start(toy(on_fight_end=spoil))
    for line in ("toss Ada", "fight start"):
        play(line)
    assert play.refused("fight end").startswith(CAUSE)
    play("rules tg")
    assert "toy could not end its part of the fight" in play("fight end")["text"]
    assert (play.show()["fight"], play.game.campaign.characters["ada"].sheet("toy")) == (None, {"tosses": 1})


def test_an_initiative_that_is_no_whole_number_is_blamed_on_its_ruleset(start):
    assert start(toy(initiative=lambda scene, who: 0.5)).refused("fight start").startswith(FAILED)
