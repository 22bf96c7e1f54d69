"""What a file can say, played."""

import pytest

from engine.base.lines import text_of

SHEET = """
[sheet]
grit = { start = 2, max = 5 }
armour = 1
mood = ["calm", "very angry"]
armed = false
motto = "text"
blade = { kind = "dice", start = "1d4" }
[derived]
twice = "@once * 2"
once = "@grit"
"""
STRIKE = SHEET + '[rolls.strike]\ndice = "1d6"\narguments.target = "character"\n'


def sheet(play, name="Ada"):
    return play.character(name)["sheet"]


def test_fields_of_each_kind_are_set_and_derived_ones_follow(game):
    play = game(SHEET, 'set Ada grit=3 mood=very armed=yes motto="Never again" blade=2d6+1')
    assert sheet(play.reopen()) == {
        "grit": 3, "armour": 1, "mood": "very angry", "armed": True, "motto": "Never again", "blade": "2d6+1",
        "once": 3, "twice": 6,
    }  # fmt: skip
    play("effect Ada bold grit=1")
    assert play("roll Ada @twice")["total"] == 8
    assert "twice" not in play.path.read_text()
    assert "twice" in play.refused("set Ada twice=1")
    client = play.client()
    assert "twice 8 · once 4" in map(text_of, client.sheet(client.view().characters[0].key).lines)


def test_a_derived_field_that_cannot_be_worked_out_costs_only_what_reads_it(game):
    play = game('[sheet]\nn = 0\n[derived]\npart = "6 / @n"\n[rolls.act]\ndice = "1d6 + @part"')
    assert sheet(play) == {"n": 0}
    assert "part cannot be worked out" in play.refused("act Ada")
    play("set Ada n=2")
    assert play("act Ada dice=1")["total"] == 4


def test_starting_hit_points_may_be_worked_out_or_rolled(game):
    play = game('starting-hp = "1d4 + @twice"' + SHEET, "add Bo grit=5 dice=3")
    assert (play.character("Bo")["hp"], play.character("Ada")["hp"]) == (13, 10)


def test_steps_change_fields_within_their_bounds_and_never_write_an_effect_back(game):
    steps = 'after = ["set @grit += 9; set @armour = 5", "set @target.mood = very-angry; set @armed = @total > 3"]'
    play = game(STRIKE + steps, "effect Ada shield armour=2", "strike Ada Brute dice=4", "clear Ada shield")
    assert [sheet(play)[key] for key in ("grit", "armour", "armed")] == [5, 5, True]
    assert sheet(play, "Brute")["mood"] == "very angry"


def test_any_number_that_a_character_has_can_be_the_stat(game):
    text = SHEET + '[rolls.spend]\ndice = "1d6 + @stat"\nafter = "set @stat -= 1"'
    play = game(text, "counter Ada luck 3")
    assert play("spend Ada luck dice=1")["text"].endswith("1d6 [1] + 3 luck = 4\nAda · luck 3 → 2")
    assert play("spend Ada grit dice=1")["total"] == 3
    assert sheet(play)["grit"] == 1
    assert "no twice that can be changed" in play.refused("spend Ada twice")
    assert "There is no stat" in play.refused("spend Ada mood")


def test_a_further_roll_is_typed_shown_and_amended(game):
    steps = """after = [
        "if @total >= 5: roll wound = @blade + 1",
        "if @wound: hurt @target @wound - @target.armour; say {@target} reels from {@wound}; ouch {{sic}}",
    ]"""
    play = game(STRIKE + steps)
    assert "wound" not in play("strike Ada Brute dice=4 wound-dice=3")["text"]
    result = play("strike Ada Brute dice=5 wound-dice=3")
    assert result["text"].splitlines()[2:] == [
        "wound 1d4 [3] + 1 = 4",
        "Brute takes 3 damage · 17/20",
        "Brute reels from 4; ouch {sic}",
    ]
    assert (result["dice"], play("amend mod=1")["damage"], play.character("Brute")["hp"]) == ([5], 3, 17)


def test_effects_calls_clocks_and_tables(game):
    text = """arguments.work = { kind = "clock", optional = true }
    after = [
        "if @target has dazed: clear @target dazed; ask @target strike {@who} mod={@grit}",
        "if @total = 6: effect @target dazed rounds=2 mod=-{@grit} of={@who}",
        "tick @work @total; draw omens",
    ]
    [tables]
    omens = { dice = "1d2", rows = { 1 = "Crows", 2 = "Smoke" } }"""
    play = game(STRIKE + text, "clock Wall 8")
    result = play("strike Ada Brute Wall dice=6 table-dice=2", "Ada")
    assert (result["total"], play.show()["clocks"][0]["filled"], result["text"].splitlines()[-1]) == (
        6,
        6,
        "Smoke",
    )
    assert play("strike Brute Ada dice=3")["total"] == 1
    play("strike Ada Brute dice=1")
    assert play.character("Brute")["effects"] == []
    assert play.game.campaign.calls == {"brute": "strike Brute Ada mod=2"}


def test_a_command_that_rolls_nothing(game):
    text = """[commands.rest]
    arguments.hours = { default = 1, min = 1, max = 8 }
    steps = ["if @hp = @max_hp: refuse {@who} is not hurt.", "heal @who (@hours)d4"]"""
    play = game(text)
    assert play.refused("rest Ada") == "Ada is not hurt."
    play("hurt Ada 9")
    assert "the most is 8" in play.refused("rest Ada hours=9")
    assert "Only the game master" in play.refused("rest Ada", "Ada")
    assert "not a roll" in play.refused("odds rest Ada")
    assert play("rest Ada hours=2 healing-dice=1,3")["text"].endswith("Ada heals 4 · 5/10")


def test_the_end_of_a_fight_is_an_event_for_each_character(game):
    play = game(SHEET + '[events]\nfight-end = "if not @npc: set @grit = 0"', "fight start", "fight end")
    assert [sheet(play, name)["grit"] for name in ("Ada", "Brute")] == [0, 2]


def test_an_event_that_fails_does_not_hold_up_the_fight(game):
    play = game(SHEET + '[events]\nturn-start = "set @armour = 0; set @grit = 1 / @armour"')
    assert "could not start the turn" in play("fight start Ada=2 Brute=1")["text"]
    play("next")
    assert (play.show()["fight"]["turn"], sheet(play)["armour"]) == ("Brute", 1)


class TestSecrets:
    """The number 77 stands for what only the game master may know."""

    def told(self, play):
        return str([entry | {"time": None} for entry in play.log(seat="Ada")])

    def test_nothing_shows_an_npcs_sheet(self, game):
        text = """
        [rolls.strike]
        dice = "1d6 + min(1, @target.armour)"
        arguments.target = "character"
        details.armour = "@target.armour"
        before = "if @mod = 9: refuse The armour is {@target.armour}."
        after = [
            "say It has {@target.armour} armour.", "hurt @target 1d4 - @target.armour",
            "roll echo = 1d1 * @target.armour; say {@echo}", "set @target.armour += 1",
        ]"""
        play = game(SHEET + text, "set Brute armour=77")
        assert "77" not in str(play("strike Ada Brute", "Ada") | {"time": None})
        assert play.log()[-1]["details"]["armour"] == 77
        assert "77" not in self.told(play)
        assert "It has ? armour." in self.told(play)
        assert play.refused("strike Ada Brute mod=9", "Ada") == "The armour is ?."
        assert "only the game master knows" in play.refused("odds strike Ada Brute", "Ada")

    def test_the_other_sides_pool_is_theirs(self, game):
        text = 'pools.guard = { dice = "1d100", by = "target" }\noutcomes = { won = "@total > @guard", lost = "otherwise" }'
        play = game(STRIKE + text)
        assert "Only the game master" in play.refused("strike Ada Brute foe-dice=1", "Ada")
        assert "against guard 1d100 [77] = 77  LOST" in play("strike Ada Brute dice=6 foe-dice=77")["text"]
        assert "77" not in self.told(play)

    def test_shared_values_are_secret_unless_public(self, game):
        text = '[shared.fate]\ndoom = 0\n[rolls.act]\ndice = "1d6 + min(1, @doom)"\nafter = "set @doom += 1"'
        play = game(text, "fate doom=76")
        for seat in (None, "Ada"):
            play("act Ada", seat)
        assert "7" not in self.told(play).replace("'total': 7", "").replace("\\n7", "")
        assert [len(play.client(seat).view().panel) for seat in (None, "Ada")] == [1, 0]
        assert "only the game master knows" in play.refused("odds act Ada", "Ada")

    def test_a_secret_argument_is_the_game_masters(self, game):
        text = '[rolls.act]\ndice = "1d6"\narguments.need = { default = 4, secret = true }\n'
        play = game(text + 'outcomes = { no = "..@need - 1", yes = "@need.." }', "ask Ada act need=77")
        assert "Only the game master" in play.refused("act Ada need=1", "Ada")
        assert play("answer dice=6", "Ada")["outcome"] == "no"
        assert "77" not in self.told(play)

    @pytest.mark.parametrize("line", ["push Ada Plot", "ask Ada push Plot", "odds push Ada Plot"])
    def test_a_hidden_clock_stays_hidden(self, game, line):
        play = game(
            '[rolls.push]\ndice = "1d6"\narguments.clock = "clock"', "clock Plot 6 hidden", "push Ada Plot"
        )
        assert "There are none yet" in play.refused(line, None if line.startswith("ask") else "Ada")
        assert "Plot" not in self.told(play)
        assert play.client("Ada").complete("push Ada P").options == []

    def test_the_flag_ask_calls_for_no_roll_that_names_a_hidden_clock(self, write, campaign):
        roll = '[rolls.push]\ndice = "1d6"\narguments.clock = "clock"\n'
        write(roll + 'arguments.harm = { kind = "dice", once = true }', format=3)
        play = campaign("mine", "add Ada", "clock Plot 6 hidden")
        assert "There are none yet" in play.refused("push Ada Plot harm=1d4 ask")
        play("reveal Plot")
        assert "push Ada Plot" in play("push Ada Plot harm=1d4 ask")["text"]
