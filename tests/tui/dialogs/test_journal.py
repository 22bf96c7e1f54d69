import pytest

from tests.tui.app.test_screen import colours_in
from tests.tui.app.test_terminal import editor
from tui.rendering.theme import Depth

CAMPAIGN = '''
rules = "tg"
characters = [{ name = "Mira" }, { name = "Hobb", npc = true, notes = "An innkeeper who owes [[The Guild]]." }]

[pages."Drowned Rat"]
kind = "place"
revealed = true
text = """
A **tavern** on stilts, kept by [[Hobb|the landlord]]. %%He poisons it.%% See [[Cellar#Stairs]].

- cheap ale
- wet beds

## Secrets
A trapdoor.
"""

[pages.Hobb]
kind = "person"
text = "Stout and wary."

[pages.Cellar]
kind = "place"
revealed = true
text = """
Damp.
{filler}
## Stairs
Thirteen steps.
"""

[pages."The Guild"]
text = "Thieves."
'''.replace("{filler}", "\n\nMould." * 40)


@pytest.fixture
def world(campaign):
    return campaign(CAMPAIGN)


def test_pages_are_listed_by_kind_and_narrow_as_one_types(screen, world):
    terminal = screen(world).press("f4").shows(" person", " place", "Drowned Rat", "Cellar")
    terminal.type("rat").hides("> Hobb").shows("A tavern on stilts", "• cheap ale", "── Secrets")
    assert "**" not in terminal.text and "[[" not in terminal.text


def test_secret_parts_are_marked_and_the_players_view_has_none(screen, world):
    terminal = screen(world).run("page Drowned Rat").shows("▌ A trapdoor", "poisons")
    assert "▌" not in terminal.row_with("cheap ale")
    terminal.press("ctrl+p").shows("as the players").hides("trapdoor").hides("poisons")


def test_links_are_followed_by_key_or_click_with_a_way_back(screen, world):
    terminal = (
        screen(world).run("page Drowned Rat").press("tab", "enter").shows("Stout and wary", "Linked from")
    )
    terminal.press("left").shows("on stilts").press("tab", "tab", "enter").shows("Thirteen steps")
    terminal.press("left").click("landlord").shows("Stout and wary")


def test_a_player_has_only_what_was_revealed_and_loses_what_is_hidden(screen, world):
    terminal = screen(world, "Mira").press("f4").type("rat").shows("the landlord")
    terminal.click("landlord").press("ctrl+e", "ctrl+n", "ctrl+r").shows("on stilts")
    assert not any(
        word in terminal.output for word in (b"poisons", b"trapdoor", b"Stout", b"Thieves", b"place")
    )
    world('hide "Drowned Rat"')
    terminal.hides("on stilts")


def test_a_revealed_page_opens_as_a_handout_but_not_over_a_half_typed_line(screen, world):
    player = screen(world, "Mira").type("say wait")
    screen(world).press("f4").type("guild").press("ctrl+r").shows("^R hide")
    player.shows("> say wait").press("enter").shows("Handout", "Thieves").press("escape").hides("Handout ━")


def test_a_page_that_a_wait_reveals_opens_as_a_handout(screen, world):
    player = screen(world, "Mira")
    world("after 1 hour reveal The Guild")
    world("wait 2 hours")
    player.shows("Handout", "Thieves")


def test_the_scene_and_its_clocks_are_on_the_main_screen_and_its_page_one_key_away(screen, world):
    for line in ("scene Cellar", "clock Flood 6", "tick Flood 2", "clock Betrayal 4 hidden"):
        world(line)
    terminal = screen(world).shows("╭─ Cellar", "Betrayal hidden")
    assert any(row.startswith("│ Flood") and "●●○○○○ 2/6" in row for row in terminal.rows)
    assert "Cellar" in terminal.rows[0]
    terminal.press("f4").shows("Damp.")
    assert b"Betrayal" not in screen(world, "Mira").shows("│ Flood").output


def test_a_page_is_made_with_keys_typed_ahead(screen, world):
    keys = ["f4", "ctrl+n", *"Docks", "down", *"place", "enter", *"Tar and rpe", "left", "left", "o", "end"]
    keys += ["enter", *"Seex", "backspace", *" [[dro", "tab", ".", "ctrl+s"]
    screen(world).press(*keys).shows("Tar and rope", "See Drowned Rat.")
    assert world.client().journal.source("Docks").strip() == "Tar and rope\nSee [[Drowned Rat]]."
    assert world.client().journal.page("Docks").summary.kind == "place"


def test_the_editor_asks_before_losing_either_persons_words(screen, world):
    terminal = screen(world).press("f4").type("guild").press("ctrl+e").type(" Mine.")
    terminal.press("escape").shows("not saved")
    world('page "The Guild" Theirs.')
    terminal.press("ctrl+s").shows("Someone else").press("ctrl+s").hides("Someone else")
    assert world.client().journal.source("The Guild").strip() == "Thieves. Mine."


def test_the_editor_keeps_to_a_terminal_without_colour(screen, world):
    terminal = (
        screen(world, "Mira", depth=Depth.NONE).press("tab", "N").type("one").paste("\ntwo\x07").shows("two")
    )
    assert not colours_in(terminal.output)["any"]
    terminal.press("ctrl+s")
    assert world.character("Mira")["notes"] == "one\ntwo"


def test_a_link_completes_on_the_line_and_is_followed_from_the_log(screen, world):
    terminal = screen(world).type("note met [[the g\t").run("today").shows("met The Guild today")
    terminal.click("The Guild").shows("Thieves").press("escape", "enter", "1").shows("Thieves")
    assert "Guild" not in screen(world, "Mira").type("say [[").shows("Cellar").rows[-1]


def test_a_link_in_a_players_log_leads_nowhere_once_its_page_is_hidden(screen, world):
    world("note went down to the [[Cellar|vaults]]")
    terminal = screen(world, "Mira")
    x, y = terminal.find("vaults")
    assert terminal.screen.buffer[y][x].underscore
    world("hide Cellar")
    terminal.until(lambda: not terminal.screen.buffer[y][x].underscore)
    assert terminal.find("vaults") == (x, y)


def test_find_answers_as_it_is_typed_and_enter_opens_the_hit(screen, world):
    world("note the stilts creak")
    terminal = (
        screen(world)
        .type("find stilts")
        .shows("Drowned Rat", "#1 ")
        .press("down", "enter")
        .shows("┏━ Roll log")
    )
    terminal.press(":").run("find innkeeper").shows("┏━ Hobb", "owes The Guild")


def test_a_new_session_offers_the_last_ones_recap_once(screen, world):
    terminal = screen(world).run("1d6", "note the bell rang", "session").shows("→ Previously")
    terminal.press("ctrl+t").shows("┏━ Previously").press("escape").hides("does it")


def test_an_unknown_filter_key_is_said_to_be_so(screen, world):
    screen(world).press("ctrl+f").type("woh:mira").shows("is no filter")


def test_a_note_of_the_vault_is_edited_in_the_persons_editor(pty, tmp_path):
    (tmp_path / "notes").mkdir()
    (tmp_path / "notes" / "Mill.md").write_text("---\ntype: place\n---\nIt turns.\n")
    (tmp_path / "game.toml").write_text('rules = "tg"\nvault = "notes"\n')
    terminal = pty("game.toml", **editor(tmp_path, "file.write_text(text.replace('turns', 'burns'))"))
    terminal.shows("F1").press("f4").shows("It turns", "in the vault").press("ctrl+e").shows("It burns")
