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
    assert play("recap", "Mira")["text"].splitlines()[4:] == ["- Mira uses 1 potion", "- Mira rolls 4"]


def test_the_shell_takes_a_seat_as_the_table_spells_it(play):
    assert "is dead" in tableside("recap", play.path, "as=gm").stdout
    assert "ferryman> will" in tableside("log", play.path, "as=party").stdout
    assert "one seat" in tableside("recap", play.path, "as=gm", "--as", "Mira").stderr
