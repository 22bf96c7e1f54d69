"""Death is one fact, under every ruleset."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.base.errors import Refusal
from engine.model.released import DEATHS_ON_SHEETS
from engine.views.text import show_text
from tests.support import Play

GAMES = ("tavern-tales", "myn", "tg", "fifth", "forged", "ironsworn")
STORED = 'rules = "{rules}"\n[[characters]]\nname = "Tam"\nhp = {hp}\nmax_hp = 9\n{sheet}\n'
OLD_SHEETS = ['tavern-tales = { death-roll = "dead" }', "fifth = { dead = true }"]


@pytest.fixture
def play(campaign):
    return campaign("tavern-tales", "add Mira hp=9", "add Tam hp=9", "add Orc npc hp=9")


def dead(play, seat=None):
    return [who["name"] for who in play.show(seat)["characters"] if who["dead"]]


def test_kill_and_revive_are_the_game_masters_and_can_be_undone(play):
    assert "Only the game master" in play.refused("kill Tam", "Tam")
    play("set Tam temp=3")
    assert play("kill Tam Orc")["text"] == "Tam died\nOrc died"
    tam = play.character("Tam")
    assert (tam["hp"], tam["temp"], tam["health"], dead(play.reopen(), "Mira")) == (
        0,
        0,
        "down",
        ["Tam", "Orc"],
    )
    assert "dead already" in play.refused("kill Tam")
    assert "Only the game master" in play.refused("revive Tam", "Tam")
    play("revive party")
    assert (play.character("Tam")["hp"], dead(play)) == (1, ["Orc"])
    assert "not dead" in play.refused("revive Tam")
    play("undo")
    play("undo")
    assert (play.character("Tam")["hp"], dead(play)) == (9, [])


@pytest.mark.parametrize("rules", GAMES)
def test_only_the_game_masters_heal_or_revive_brings_one_back(play, rules):
    for line in ("effect Tam mending heal=2", "fight start Mira=2 Tam=1", "kill Tam", f"rules {rules}"):
        play(line)
    for line, seat in [
        ("heal Tam 1", "Tam"),
        ("set Tam hp=3", "Tam"),
        ("set Tam hp=3", None),
        ("rest Tam", None),
    ]:
        assert "Tam is dead" in play.refused(line, seat)
    for line in ("rest all", "heal party full", "set Tam max_hp=20", "next", "next", "back"):
        play(line)
        assert play.show()["fight"]["turn"] == "Mira"
    assert (dead(play), play.character("Tam")["hp"]) == (["Tam"], 0)
    assert "lives again" in play("heal Tam 4")["text"]
    assert (dead(play), play.character("Tam")["hp"]) == ([], 4)


def test_someone_with_no_hit_points_can_die(campaign):
    play = campaign("myn", "add Ila", "add Oru", "kill Oru")
    assert (dead(play), play.character("Oru")["health"]) == (["Oru"], "down")
    play("fight start")
    assert play.show()["fight"]["order"] == ["Ila"]
    play("revive Oru")
    assert (dead(play), play.character("Oru")["hp"]) == ([], None)


def test_each_games_death_is_this_one_and_shows_on_the_others_sheets(play):
    for line in (
        "rules tg",
        "attack Mira Orc dice=9,9",
        "rules fifth",
        "hurt Tam 9",
        *["death Tam dice=1"] * 2,
    ):
        play(line)
    assert (dead(play), play.character("Orc")["sheet"]["dead"]) == (["Tam", "Orc"], True)
    assert "Only the game master" in play.refused("set Tam dead=false", "Tam")
    play("set Orc dead=false")
    play("rules tavern-tales")
    assert [who["sheet"]["death-roll"] for who in play.show()["characters"]] == [None, "dead", None]


def test_the_table_as_text_says_who_is_dead(play):
    play("kill Tam Orc")
    client = play.client("Mira")
    lines = show_text(client.view(), client.sheet).splitlines()
    assert {"Tam  dead", "Orc (NPC)  dead", "Mira  9/9"} <= set(lines)


def test_an_encounter_saved_after_the_fight_brings_living_foes(play):
    for line in ("kill Orc", "encounter save den", "sweep", "encounter den"):
        play(line)
    assert (dead(play), play.character("Orc")["hp"]) == ([], 9)


def test_healing_that_was_scheduled_raises_nobody(play):
    for line in ("every 1 day heal all 3", "hurt Mira 5", "kill Tam", "wait 1 day"):
        play(line)
    assert dead(play) == ["Tam"]
    assert play.character("Mira")["hp"] == 7


def test_a_player_cannot_take_a_death_back(play):
    play("hurt Tam 9", "Tam")
    play("kill Tam")
    play.refused("undo", "Tam")
    play.refused("undo 4")
    play("rules tg")
    play("attack Mira Orc dice=9,9", "Mira")
    play("amend mod=1", "Mira")
    play("set Orc tier=2")
    assert "Orc is dead" in play.refused("amend mod=1", "Mira")
    assert dead(play) == ["Tam", "Orc"]


def test_players_hear_nothing_of_a_hidden_death(play):
    play("add Wight npc hidden hp=3")
    play("kill Wight Orc")
    assert "Wight" not in repr(play.log(seat="Mira"))
    assert play.log(seat="Mira")[-1]["text"] == "Orc died"


def test_the_dead_and_bystanders_are_no_likely_targets(campaign):
    lines = ["add Mira", "add Hobb neutral", "add Orc npc", "add Rat npc", "kill Orc"]
    play = campaign("tg", *lines, "action Mira axe attack {target}")
    client = play.client()
    assert client.sheet(client.view().characters[0].key).actions[0].targets == ["Rat", "Hobb", "Mira"]
    assert {field.name: field.value for field in client.form("attack", {"who": "Mira"}).fields}[
        "target"
    ] == "Rat"


def test_a_game_in_toml_reads_and_causes_it(campaign, tmp_path):
    (tmp_path / "rulesets").mkdir()
    (tmp_path / "rulesets" / "grim.toml").write_text(
        'format = 2\nname = "grim"\ntitle = "Grim"\n[rolls.smite]\ndice = "1d6"\n'
        'arguments.target = "character"\nbefore = "if @target.dead: refuse Too late."\nafter = "kill @target"\n'
    )
    play = campaign("grim", "add Mira", "add Orc npc", "smite Mira Orc")
    assert (dead(play), play.refused("smite Mira Orc")) == (["Orc"], "Too late.")


@pytest.mark.parametrize("sheet", [*OLD_SHEETS, "dead = true"])
def test_one_stored_as_dead_at_0_opens_dead_under_any_rules(campaign, sheet):
    play = campaign(STORED.format(rules="tg", hp=0, sheet=sheet))
    assert (dead(play), play.game.notices) == (["Tam"], [])
    play("revive Tam")
    play("hurt Tam 1")
    assert dead(play.reopen()) == []


@pytest.mark.parametrize("sheet", [*OLD_SHEETS, "dead = true"])
def test_one_stored_as_dead_with_hit_points_opens_alive_with_a_notice(campaign, sheet):
    play = campaign(STORED.format(rules="fifth", hp=3, sheet=sheet))
    assert (dead(play), play.character("Tam")["sheet"]["dead"]) == ([], False)
    assert "kill Tam" in play.game.notices[0]
    play("hurt Tam 3")
    assert (dead(play), play.reopen().game.notices) == ([], [])


@pytest.mark.parametrize(("rules", "key", "value"), DEATHS_ON_SHEETS)
def test_each_death_that_a_release_stored_is_still_that_sheets_sign_of_death(play, rules, key, value):
    play("kill Tam")
    play(f"rules {rules}")
    assert play.character("Tam")["sheet"][key] == value


def test_raising_hit_points_by_hand_revives(play):
    play("kill Tam")
    play.path.write_text(play.path.read_text().replace("hp = 0", "hp = 5"))
    play("roll 1d6")
    play("hurt Tam 5")
    assert dead(play) == []
    assert "dead" not in play.path.read_text()


PLAYERS_LINES = [
    "heal {} 3", "heal {} full", "heal {} 1d4", "hurt {} 9", "set {} hp=5", "set {} hp+=1", "set {} hp=",
    "set {} max_hp=12", "set {} max_hp=", "set {} temp=4", "set {} dead=false", "set {} stable=true", "use {} salve",
    "effect {} mending heal=2", "dying {} dice=1", "dying {} dice=20", "death {} dice=1", "death {} dice=20",
    "attack {} Orc dice=9,9", "amend dice=20", "amend dice=2,3", "answer dice=20", "undo", "redo", "next",
]  # fmt: skip
STEPS = st.one_of(
    st.tuples(st.sampled_from(PLAYERS_LINES), st.sampled_from(["Mira", "Tam"])),
    st.tuples(st.sampled_from(["kill Tam", "hurt Mira 9", "rest all", "next", "back"]), st.none()),
    st.tuples(st.sampled_from([f"rules {rules}" for rules in GAMES[:4]]), st.none()),
)


@settings(max_examples=25)
@given(
    steps=st.lists(STEPS, min_size=15, max_size=30), away=st.sampled_from(GAMES), killed_at=st.integers(0, 8)
)
def test_no_switch_or_players_command_revives_and_switching_back_changes_nothing(
    tmp_path_factory, steps, away, killed_at
):
    play = Play.new(tmp_path_factory.mktemp("mix") / "game.toml", "tavern-tales")
    for line in ("add Mira hp=9", "add Tam hp=9", "add Orc npc hp=9", "action party salve heal 2"):
        play(line)
    play("action party axe attack {target} brawn")
    play("fight start")
    gone = set()
    for line, seat in [*steps[:killed_at], ("kill Tam", None), *steps[killed_at:]]:
        try:
            play(line.format(seat), seat)
        except Refusal:
            continue
        assert gone <= set(dead(play))
        gone = set(dead(play))
    assert "Tam" in gone

    before = [play.show(seat) for seat in (None, "Mira")]
    play(f"rules {away}")
    assert set(dead(play)) == gone
    play(f"rules {before[0]['rules']}")
    assert [play.show(seat) for seat in (None, "Mira")] == before
    play.game.close()


@pytest.mark.parametrize(
    "line",
    [
        "fight start all",
        "fight start party foes",
        "fight start Mira r*=3",
        "check all brawn",
        "ask all check brawn",
        "attack r* Mira brawn",
        "use all nap",
        "rest all short",
    ],
)
def test_a_word_for_several_leaves_out_the_dead_where_it_says_who_acts(play, line):
    for setting_up in ("add Rat npc hp=9", "add Roc npc hp=9", "action all nap roll 1d4", "kill Tam Roc"):
        play(setting_up)
    text = play(line)["text"]
    assert "Rat" in text
    assert "Tam" not in text and "Roc" not in text


def test_the_dead_join_a_fight_only_by_name(play):
    for line in ("fight start Mira", "kill Orc"):
        play(line)
    assert play.refused("join foes") == 'Everyone who matches "foes" is dead.'
    assert "Orc joins the fight" in play("join Orc")["text"]
    assert play("remove foes")["text"] == "Removed Orc"
