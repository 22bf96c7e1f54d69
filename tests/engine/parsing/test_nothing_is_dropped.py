"""No word of a line is lost in a name, a note or a repeated keyword."""

import pytest

from engine.base.text import clean, is_blank, to_json


@pytest.fixture
def play(campaign):
    return campaign("tavern-tales", "add Orla hp=30", "add Tam hp=30", "add Fire Imp npc hp=30")


@pytest.mark.parametrize(
    ("words", "hp"),
    [
        ("hp=2d6 + 3 dice=1,2", 6),
        ("hp=2d6 +3 dice=1, 2", 6),
        ("hp = 2d6 – 1 dice=1,2", 2),
        ("hp=( 1d4 + 1 ) × 10 dice=2", 30),
        ("hp=19 (3d8 + 6)", 19),
        ("hp= 1,200", 1200),
    ],
)
def test_hit_points_with_spaces_stay_out_of_the_name(play, words, hp):
    play(f"add Bog Newt {words} npc")
    assert play.character("Bog Newt")["hp"] == hp


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("add Newt 2d6", 'type the name as "Newt 2d6"'),
        ("add Newt +3", "part of a roll"),
        ("add Newt hp 7", "hp=7"),
        ("add Newt 7hp", "hp=7"),
        ("add Newt x3", "count=3"),
        ("add 2d4 newts", "count=2d4"),
        ("add Newt secret", "hidden"),
        ("add Newt hp=4d6 kh3", '"4d6kh3"'),
        ("add Newt hp=2d6 3", '"2d6+3"'),
        ("add Hobb at=Drowned Rat npc", 'at="Drowned Rat"'),
        ("set Orla notes=loves Tam", 'notes="loves Tam"'),
        ("set Orla notes=far away", 'notes="far away"'),
        ("check Orla mind + 2", "mod=+2"),
        ("effect Orla bless 3 rounds", "rounds=3"),
        ("clock The Doom 6", "goes in quotes"),
        ("add Orc hp=13 (hide armour)", "no part of hp="),
        ("add Orc hp=13 speed 30", "no part of hp="),
        ("hurt Orla Zed 5", 'no character "Zed"'),
        ("attack Orla foes brawn", "means several"),
        ("add Newt count=0", "the least is 1"),
        ("add Newt hp=3 hp=4", "Keep one"),
        ("set Orla hp=3 HP=4", "Keep one"),
        ("check Orla mind in=combat in=exploration", "Keep one"),
        ("fight start Orla=3 Orla=4", "two initiatives"),
        ("hurt Orla 6 Tam", "Put names before it"),
        ("hurt Orla 6 fire 3 cold", '"6 fire + 3 cold"'),
        ("hurt Orla 6 fire halved", '"6/2 fire"'),
        ("hurt Orla 6 secret", "begin the line with secret"),
        ("heal Orla 5 temp", "temp="),
        ("heal Orla 5 full", "second amount"),
        ("effect Orla bleed hurt=1d4!>4", "No face"),
    ],
)
def test_a_stray_part_is_refused(play, line, advice):
    assert advice in play.refused(line)


@pytest.mark.parametrize(
    "name",
    ["R2-D2", "D20", "Unit K9", "T800", "Dark Secret", "Neutral Guard", "Mind 2", "Far away", "3 Crows"],
)
def test_an_ordinary_name_stays_one(play, name):
    assert play(f"add {name}")["who"] == name


def test_anything_is_a_name_in_quotes(play):
    assert play('add "Sword +1"')["who"] == "Sword +1"


def test_a_rolled_count_may_come_to_none_and_is_not_shown_to_players(play):
    play("add Rat npc hidden count=1d4 + 1 dice=1")
    play("add Bat npc count=1d4-1 dice=1")
    assert [character["name"] for character in play.show()["characters"]][3:] == ["Rat 1", "Rat 2"]
    assert not any("1d4" in to_json(entry) for entry in play.log(seat="Tam"))


def test_a_kind_of_damage_is_a_note_even_if_a_name_begins_so(play):
    assert play("hurt Orla 6 fire")["note"] == "fire"
    assert play("hurt Orla 7 (2d6) from Fire Imp dice=1,2")["note"] == "from Fire Imp"
    assert (play.character("Orla")["hp"], play.character("Fire Imp")["hp"]) == (21, 30)


def test_damage_below_nothing_shows_the_true_sum(play):
    assert (
        play("hurt Orla 1d4-3 dice=1")["text"]
        .splitlines()[1]
        .startswith("1d4 [1] - 3 = -2, which counts as 0")
    )


def test_lists_given_twice_add_up(play):
    play("hurt Orla Tam 2d6 half=Orla half=Tam dice=3 dice=5")
    assert [play.character(name)["hp"] for name in ("Orla", "Tam")] == [26, 26]


def test_what_is_added_to_a_macro_or_a_roll_overrules_it(campaign):
    play = campaign("tg", "add Orla", "macro try check Orla need=A")
    assert play("try need=C dice=5,0")["text"] == play("check Orla need=C dice=5,0")["text"]
    play("amend need=A")
    assert play("amend mod=1")["outcome"] == play("check Orla need=A mod=1 dice=5,0")["outcome"]


def test_advantage_can_be_amended_in(play):
    play("roll Orla 1d20+2 dice=20")
    amended = play("amend adv")
    assert (amended["total"], len(amended["dice"])) == (22, 2)


@pytest.mark.parametrize("line", ["roll Orla 1d20 secret", "/gmr Orla 1d20"])
def test_a_secret_roll_is_kept_from_other_seats(play, line):
    seen = len(play.log(seat="Tam"))
    play(line, "Orla")
    assert (len(play.log(seat="Tam")), play.log(seat="Orla")[-1]["secret"]) == (seen, True)


def test_a_macro_wins_over_another_rollers_prefix(play):
    assert play("/r 1d6 dice=2")["total"] == 2
    play("macro r roll 10 +")
    assert play("/r 1d6 dice=2")["total"] == 12


def test_a_flat_d66_says_that_it_is_flat(play):
    assert "type d66" in play("1d66")["text"]
    assert "flat" not in play("d66")["text"]


def test_set_takes_several_and_a_bare_flag_but_a_name_wins(play):
    play("add Far Away")
    play("set Orla Tam away")
    play("set far away hp=3")
    assert [character["name"] for character in play.show()["characters"] if character["away"]] == [
        "Orla",
        "Tam",
    ]


def test_all_is_everyone_here_unless_a_name_begins_so(play):
    play("hurt all 1")
    play("add Allan hp=30")
    play("hurt all 5")
    assert [character["hp"] for character in play.show()["characters"]] == [29, 29, 29, 25]


@pytest.mark.parametrize("name", ["\u200b", "\u2060\u200d", "\u3164", "\u2800", "\ufe0f", "\u200b \u200b"])
@pytest.mark.parametrize("line", ["add {}", 'rename Tam "{}"', 'effect Tam "{}"', 'macro "{}" roll 1d6'])
def test_an_invisible_name_is_refused(play, line, name):
    assert "invisible" in play.refused(line.format(name))


def test_a_name_cannot_differ_from_another_only_invisibly(play):
    assert "already" in play.refused("add Ta\u200bm")


@pytest.mark.parametrize("name", ["👩‍🚀", "می\u200cخواهم", "דוד", "김민준"])
def test_scripts_and_emoji_keep_their_joiners(play, name):
    assert not is_blank(name)
    assert play(f"add {name}")["who"] == name


def test_overrides_reach_no_name_and_no_talk(play):
    assert play("add Mi\u202era")["who"] == "Mira"
    assert play("say \u2067a\u202db")["text"].endswith("ab")
    assert "\u202e" not in clean("a\u202eb") + to_json("a\u202eb")


def test_a_file_with_such_names_opens_and_they_can_be_mended(campaign):
    names = ["Mira", "Mira\\u202e", "\\u202e", "\\u200b", "Ta\\u202em"]
    play = campaign('rules = "tg"\n' + "".join(f'[[characters]]\nname = "{name}"\n' for name in names))
    play("rename Tam Tamsin")
    play("rename \u200b Ghost")
    shown = [character["name"] for character in play.reopen().show()["characters"]]
    assert (len(shown), shown[0], shown[3:]) == (5, "Mira", ["Ghost", "Tamsin"])
    assert "\u202e" not in "".join(shown)


def test_dice_in_a_keyword_end_at_the_next_keyword(campaign):
    play = campaign("tavern-tales", "add Orla")
    play("effect Orla burn hurt=1d4 fire + 1d6 cold rounds=2")
    assert play.game.campaign.characters["orla"].effects["burn"].hurt == "1d4[fire] + 1d6[cold]"


def test_a_flag_may_follow_a_place_and_a_neutral_is_no_foe(play):
    play("scene Inn")
    play("add Hobb hp=1 at=Inn neutral")
    play("hurt foes 1")
    assert [play.character(name)["hp"] for name in ("Hobb", "Fire Imp")] == [1, 29]
    play("hurt Hobb 1")
    assert "No foe" in play.refused("sweep")


def test_a_speaker_takes_their_whole_name(play):
    assert play("say as=Fire Imp hello")["text"] == "Fire Imp says: hello"


def test_a_kind_of_damage_may_follow_a_rulesets_dice_but_a_stat_wins(campaign):
    play = campaign("fifth", "add Orla hp=30", "add Ogre npc")
    assert play("attack Ogre Orla damage=8 (1d8 + 4) fire damage dice=15 damage-dice=2")["damage"] == 6
    assert play("amend mod=1")["damage"] == 6
    play("rules tavern-tales")
    assert "spirit" in play("attack Orla Ogre damage=1d8 spirit")["text"].splitlines()[0]


def test_a_note_alone_may_be_added_to_a_call(play):
    play("ask Orla /r 1d20")
    answered = play("answer # at last", "Orla")
    assert (answered["who"], answered["note"]) == ("Orla", "at last")
