"""What a plugin can do through the scene beyond rolling, and the hooks that it is given."""

import pytest

from engine.app.game import Game
from tableside import Arg, Dice, Field, Formula, Keyword, Kind, Number, Refusal, Result, Scene, Who
from tests.engine.plugins.toys import TOSSES, boom, doing, tossing, toy
from tests.support import Play

CAST = '[[characters]]\nname = "Ada"\nhp = 4\nmax_hp = 10\n[[characters]]\nname = "Bo"\nhp = 9\n'


@pytest.fixture
def start(tmp_path):
    play = Play.__new__(Play)

    def start(ruleset, text=CAST):
        play.path = tmp_path / "campaign.toml"
        play.path.write_text(f'rules = "toy"\n{text}')
        play.game = Game.open(play.path, rulesets=[ruleset])
        return play

    yield start
    play.game.close()


def acting(act, **changes):
    """Return a ruleset whose `toss WHO OTHER` does this."""
    return toy(
        doing(lambda scene, args: act(scene, args["who"], args["other"]), Arg("other", Who())), **changes
    )


def test_a_players_command_can_heal_mark_and_call_on_another(start):
    def act(scene, who, other):
        scene.heal(who, 99)
        scene.add_effect(other, "off guard", {"rounds": 2, "mod": -2, "of": who})
        scene.call_for(other, "toss", who)

    play = start(acting(act))
    text = play("toss Ada Bo", "Ada")["text"]
    assert "Ada heals 6 · 10/10" in text
    assert "Bo is asked to roll" in text
    assert play.character("Bo")["effects"] == [{"name": "off guard", "rounds": 2}]
    assert play.character("Ada")["effects"] == []
    assert play.game.campaign.calls == {"bo": "toss Bo Ada"}
    play(f"undo {play.log()[-1]['id']}")
    assert (play.game.campaign.calls, play.character("Ada")["hp"]) == ({}, 4)


def test_an_effect_and_a_call_can_be_taken_off(start):
    def act(scene, who, other):
        scene.clear_effect(other, "DAZED")
        scene.clear_effect(other, "absent")
        scene.withdraw_call(who, "toss")
        scene.withdraw_call(other, "toss")

    play = start(acting(act))
    for line in ("effect Bo dazed", "ask Ada roll 1d6", "secret ask Bo toss Ada"):
        play(line)
    play("toss Ada Bo")
    assert play.character("Bo")["effects"] == []
    assert list(play.game.campaign.calls) == ["ada"]


def test_a_draw_does_not_become_the_outcome_of_the_roll(start):
    command = tossing(
        lambda total: Result(total, "up"), then=lambda scene, who: scene.say(scene.draw("sky") * 2)
    )
    play = start(toy(command), CAST + '[tables]\nsky = { entries = ["Rain"] }')
    result = play("toss Ada", "Ada")
    assert (result["outcome"], result["text"].splitlines()[-1]) == ("up", "RainRain")


def test_a_player_is_not_told_of_the_tables_that_there_are(start):
    play = start(
        acting(lambda scene, *_: scene.draw("sky")), CAST + '[tables]\ntraitors = { entries = ["Bo"] }'
    )
    assert "traitors" in play.refused("toss Ada Ada")
    assert "traitors" not in play.refused("toss Ada Ada", "Ada")


def test_healing_can_be_refused_and_is_not_announced_when_nothing_is_gained(start):
    def forbid(scene, who, by_gm):
        raise Refusal(f"{who.name} is cursed at {who.hp}.")

    play = start(acting(lambda scene, who, other: scene.heal(other, 1), on_heal=forbid))
    assert play.refused("toss Ada Ada") == "Ada is cursed at 4."
    assert "heals 0" in play("toss Ada Bo")["text"]


def test_a_derived_field_is_read_and_never_set(start):
    double = Field("double", Number(), derive=lambda sheet: sheet["tosses"] * 2)
    play = start(
        toy(tossing(then=lambda scene, who: scene.record({"double": who.sheet["double"]})), field=double)
    )
    assert [play("toss Ada")["double"] for _ in range(2)] == [2, 4]
    assert "double" in play.refused("set Ada double=1")


def test_what_an_effect_adds_is_read_and_not_written_back(start):
    play = start(toy(tossing(then=lambda scene, who: scene.record({"tosses": who.sheet["tosses"]}))))
    play("effect Ada lucky tosses=5")
    assert [play("toss Ada")["tosses"] for _ in range(2)] == [6, 7]
    play("clear Ada lucky")
    assert play.character("Ada")["sheet"] == {"tosses": 2}


def test_a_counter_is_changed_within_its_bounds(start):
    play = start(acting(lambda scene, who, other: scene.set_counter(who, "LUCK", who.counters["luck"] + 9)))
    play("counter Ada luck 1 max=3")
    play("toss Ada Bo")
    assert play.character("Ada")["counters"][0]["value"] == 3


def test_typed_dice_read_their_owners_sheet(start):
    def hit(scene, args):
        scene.roll([Formula(args["damage"], owner=args["who"])], Result)

    play = start(toy(doing(hit, Keyword("damage", Dice(), default="1d4"))))
    play("set Ada tosses=3")
    assert play("toss Ada damage=1d8+@tosses dice=8")["total"] == 11
    assert "has no number @luck" in play.refused("toss Ada damage=1d8+@luck")
    assert "not a number or dice" in play.refused("toss Ada damage=lots")


def test_a_scene_written_for_the_first_release_can_still_be_made():
    first = "options state actors roll throw last_outcome say record tag offer hurt set keep"
    assert Scene.__abstractmethods__ == set(first.split())


class Brittle(Kind):
    def read(self, value, scene, args):
        return int(value)


@pytest.mark.parametrize(
    ("place", "stored", "read", "mend"),
    [
        ("sheet", '[characters.toy]\nluck = "much"', lambda scene, who: who.sheet, "set Ada luck=2"),
        ("options", '[options.toy]\nluck = "much"', lambda scene, who: scene.options, "option luck=2"),
        ("state", '[state.toy]\nluck = "much"', lambda scene, who: scene.state, None),
    ],
)
@pytest.mark.parametrize("fault", ["kind", "default"])
def test_a_field_that_its_plugin_cannot_read_costs_only_what_reads_it(
    start, place, stored, read, mend, fault
):
    luck = Field("luck", Brittle(), 1 if fault == "kind" else boom)
    command = tossing(then=lambda scene, who: scene.record({"luck": read(scene, who)["luck"]}))
    ruleset = toy(command, **{place: [TOSSES, luck]})
    play = start(ruleset, '[[characters]]\nname = "Ada"\nhp = 9\n' + (stored if fault == "kind" else ""))

    (notice,) = play.game.notices
    assert "toy.luck: This cannot be read" in notice
    assert "The ruleset toy failed" in play.refused("toss Ada")
    play("hurt Ada 1")
    play("set Ada tosses=1")
    assert play.character("Ada")["sheet"]["tosses"] == 1
    assert play.client().sheet(play.client().view().characters[0].key).fields
    assert ("much" in play.path.read_text()) == (fault == "kind")
    if mend:
        play(mend)
        assert play("toss Ada")["luck"] == 2


def test_a_default_that_reads_itself_does_not_keep_the_campaign_shut(start):
    options = [Field(name, Number(), lambda scene: scene.options["a"]) for name in "abc"]
    play = start(toy(options=options))
    assert "RecursionError" in play.game.notices[0]
    assert play("rules tg")["ok"]
