import pytest

from tests.support import tableside

EVENING = """
session The weir
add Mira hp=30
add Hobb neutral at=docks
add Spy npc at=tower
page Letter Come alone.
clock Flood 4
scene Docks
note The <ferryman> will not cross, says [[Spy|a voice]] #clue
secret note The ferryman is dead
say as=Hobb Pay *first*.
reveal Letter
check Mira dice=3,9
roll Mira 1d20+2 dice=9 # jumps the gap
tick Flood
add Eel npc hp=3 count=2
fight start Mira=9 eel*=3
next
next
next
hurt eel* 3
fight end
tick Flood 2
item stash pearl 2
note A slip of the tongue
undo
"""


@pytest.fixture
def play(campaign):
    return campaign("tg", *EVENING.strip().splitlines())


def test_an_evening_is_told_as_every_player_saw_it(play):
    title, _, *story = play("recap")["text"].splitlines()
    assert title == "Session 1: The weir"
    assert story == [
        "- Mira joined",
        "",
        "Docks",
        "- Met Hobb and Eel ×2",
        "- The <ferryman> will not cross, says a voice #clue",
        "- Hobb says: Pay *first*.",
        "- Handout: Letter",
        "- Mira rolls 11 · jumps the gap",
        "- Clock: Flood ●●●○ 3/4",
        "- A fight of 2 rounds: Mira and Eel ×2. Eel ×2 fell.",
        "- The stash gains 2 pearl",
    ]


def test_the_next_session_offers_it_until_play_begins(play):
    assert play.client().run("session The tower").entry.offer == "recap"
    assert play.client().run("recap").title == "Previously"
    assert "The weir" in play("recap")["text"]
    play("scene Tower")
    assert "Met Spy" in play("recap")["text"] and "weir" not in play("recap")["text"]
    assert play("recap session:1-2 verb:scene")["text"].count("Met") == 2


def test_a_seat_may_have_only_its_own_view(play):
    play("whisper Mira It was you")
    assert ["was you" in play(line, "Mira")["text"] for line in ("recap", "recap as=Mira")] == [False, True]
    assert "is dead" in play("recap as=gm")["text"]
    assert "gm" in play.refused("recap as=gm", "Mira")


def test_the_files_keep_peoples_words_as_words(play):
    html, markdown = (tableside("recap", play.path, "--format", format).stdout for format in ("html", "md"))
    assert "The &lt;ferryman&gt; will not cross, says a voice" in html and "<h3>Docks</h3>" in html
    assert "http" not in html.replace("http-equiv", "") and "dead" not in html
    assert r"Pay \*first\*." in markdown and "### Docks" in markdown
    assert "is dead" in tableside("recap", play.path, "--as", "gm").stdout


def test_things_used_up_and_rolls_that_the_game_master_tagged_are_told(campaign):
    play = campaign("tg", "add Mira hp=9", "item Mira potion 3", "item Mira arrow 3", "use Mira potion")
    play("action Mira bow cost=arrow check")
    play("use Mira bow")
    play(f"tag {play('roll Mira 1d6 dice=4')['id']} heist")
    assert play("recap", "Mira")["text"].splitlines()[3:] == [
        "- Mira gains 2 potion and 3 arrow",
        "- Mira rolls 4",
    ]
    play("scene Camp")
    play("use Mira potion")
    assert play("recap")["text"].endswith("- Mira uses 1 potion")


def test_the_shell_takes_a_seat_as_the_table_spells_it(play):
    assert "is dead" in tableside("recap", play.path, "as=gm").stdout
    assert "ferryman> will" in tableside("log", play.path, "as=party").stdout
    assert "one seat" in tableside("recap", play.path, "as=gm", "--as", "Mira").stderr


def story(play, line="recap"):
    return play(line)["text"].splitlines()[2:]


@pytest.fixture
def second(campaign):
    """Return a way to play lines in a second session."""
    first = ("add Bram hp=9", "add Tam hp=9", "item party ration 9", "note We set out", "roll 1d6", "session")
    return lambda *lines: campaign("fifth", *first, *lines)


def test_a_scenes_gains_and_losses_are_net_sums_on_one_line(second):
    play = second(
        *["item party ration -1"] * 3,
        *("item Bram gold 10 # the toll", "give 4 gold stash from=Bram", "item Tam rope", "item Tam rope -1"),
        *("secret item Tam dagger", "scene Road", "item Tam rope", "item Tam rope -1"),
    )
    assert story(play) == [
        "- Bram gains 6 gold (the toll); Bram and Tam each lose 3 ration; the stash gains 4 gold",
        "",
        "Road",
    ]


def test_it_tells_who_joined_rose_and_died(second):
    play = second("add Oswin", "set Oswin level=3", "set Bram level=2", "kill Tam", "kill Bram", "undo")
    assert story(play) == ["- Oswin joined", "- Bram reached level 2", "- Tam died"]
    play("rename Tam Old")
    play("remove Old")
    assert story(play)[-1] == "- Tam died"


def test_a_grouped_fight_has_all_its_copies_and_damage_no_stray_total(second):
    play = second("add Skel npc count=3 hp=4", "fight start grouped Bram=9 Tam=8 skel*=1", "hurt skel* 4")
    play("hurt Bram 1d6 dice=3 # a pit")
    assert story(play)[1:] == [
        "- A fight of 1 round so far: Bram, Tam and Skel ×3. Skel ×3 fell.",
        "- Bram takes 3 damage · 6/9 · a pit",
    ]


def test_what_has_been_hidden_again_is_left_out(second):
    play = second(
        *("page Miller He did.", "reveal Miller", "clock Doom 4", "tick Doom 4", "tick Doom", "add Spy npc"),
        *("add Hobb npc at=Inn", "scene Inn", "say as=Spy Psst.", "scene Road"),
    )
    words = ("Miller", "Doom", "Spy", "Psst")
    assert all(word in play("recap")["text"] for word in words)
    for name in words[:3]:
        play(f"hide {name}")
    assert story(play) == ["", "Inn", "- Met Hobb", "", "Road"]
    assert [word for word in words if word in play("recap as=gm")["text"]] == ["Doom", "Spy", "Psst"]


@pytest.mark.parametrize(
    "lines",
    [
        ("after 1 hour reveal Letter", "after 2 hours reveal Map", "wait 3 hours"),
        ("macro post reveal Letter", "macro post then reveal Map", "post"),
        ("macro post reveal Letter", "macro post then reveal Map", "every 1 hour post", "wait 3 hours"),
    ],
)
def test_handouts_are_told_from_inside_a_wait_or_a_macro(second, lines):
    play = second("page Letter Come alone.", "page Map North.", *lines)
    assert story(play)[-2:] == ["- Handout: Letter", "- Handout: Map"]
    play("hide Letter")
    for line in ("recap", "recap as=gm"):
        assert [told for told in story(play, line) if "Handout" in told] == ["- Handout: Map"]


def test_a_handout_is_told_though_a_hidden_clock_has_its_name(second):
    play = second("page Map North.", "clock Map 4", "hide clock:Map", "macro post reveal page:Map")
    play("macro post then tick Map")
    play("post")
    assert story(play) == ["- Handout: Map"]


def test_a_macros_handout_to_one_seat_is_told_to_that_seat(second):
    play = second("page Map North.", "macro post reveal Map to=Tam", "macro post then note Dusk", "post")
    assert story(play) == story(play, "recap as=Bram") == ["- Dusk"]
    assert story(play, "recap as=Tam") == ["- Handout: Map to Tam", "- Dusk"]


def test_a_macros_note_of_the_vault_is_told_until_it_is_hidden(second):
    play = second("macro post reveal Map", "macro post then note Dusk")
    folder = play.path.parent / "notes" / "places"
    folder.mkdir(parents=True)
    (folder / "Map.md").write_text("North.")
    play("vault notes")
    play("post")
    assert story(play) == ["- Handout: Map", "- Dusk"]
    play("hide Map")
    assert story(play) == ["- Dusk"]


def test_a_number_is_a_session_and_the_story_so_far_reaches_back(second):
    play = second("note Morning")
    assert [story(play, f"recap {number}")[-1] for number in (1, 2)] == ["- We set out", "- Morning"]

    def sessions():
        return sum(passage.sort == "session" for passage in play.client("Tam").journal.story_so_far())

    assert sessions() == 2
    for number in range(15):
        play(f"note Mile {number}")
    assert sessions() == 1


def test_a_session_that_has_not_been_is_refused(campaign):
    assert campaign("tg", "note Hello").refused("recap 9") == "There is no session 9. This is session 1."


def test_a_fight_is_as_long_as_each_seat_knows_it_to_be(campaign):
    play = campaign(
        "tg", "add Mira hp=9", "add Spy npc hidden hp=9", "fight start Spy=9 Mira=3", "next", "next"
    )
    assert "A fight of 1 round so far" in play("recap")["text"]
    assert "A fight of 2 rounds so far" in play("recap as=gm")["text"]
    play("next")
    assert "A fight of 2 rounds so far" in play("recap")["text"]
    play("back")
    play("back")
    play("fight end")
    assert "A fight of 1 round: Mira." in play("recap")["text"]


def test_a_fight_keeps_its_length_when_a_macro_ends_it_and_starts_another(campaign):
    play = campaign("tg", "add Mira hp=9", "macro anew fight end", "macro anew then fight start")
    for line in ("fight start", "next", "next", "anew"):
        play(line)
    assert "A fight of 3 rounds: Mira." in play("recap")["text"]
