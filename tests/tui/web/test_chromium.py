"""The page in a real browser."""

import re
import shutil
import subprocess

import pytest
from playwright.sync_api import expect

from engine.app import invite_commands
from tests.support import PATIENCE, wait_until
from tests.tui.ssh.test_openssh import OPTIONS
from tests.tui.web.serving import PHONE, TELEVISION
from tests.tui.web.tapping import button, cool_down, settle, shows, tap, type_line
from tui.ssh.server import Server


@pytest.mark.skipif(not shutil.which("ssh"), reason="the OpenSSH client is not installed")
def test_two_phones_a_watcher_and_an_ssh_seat_play_a_scene_and_learn_no_secret(served, visit, pty):
    ssh = served.enter(Server(served.play.game, "127.0.0.1", 0))
    subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", "key"], check=True, timeout=PATIENCE)
    served.do(invite_commands.invite, served.play.game, "Ila", False, False, "key.pub")
    served(
        "add Pirate npc hp=7351 notes=XYZZYnotes",
        "add XYZZYlurker npc hidden hp=9",
        "clock XYZZYdoom 4 hidden",
        "clock Fire 6",
        "macro XYZZYmacro roll 1d6",
        "secret note XYZZYplan",
    )
    mira, bram = visit(served.link("Mira")), visit(served.link("Bram"))
    television = visit(served.link("TV", watch=True), TELEVISION)
    ila = pty(*OPTIONS, "-i", "key", "-p", ssh.port, "ila@127.0.0.1", program="ssh").shows("Ila > ")

    tap(mira, "finesse")
    for page in (mira, bram, television):
        shows(page, "Mira · finesse")
    ila.shows("Mira · finesse").run("say Look out", "whisper gm XYZZYwhisper")
    shows(television, "Ila says: Look out")

    served("fight start Mira=20 XYZZYlurker=15 Bram=10 Pirate=5 Ila=1", "tick Fire 2", "tick XYZZYdoom")
    shows(mira, "Your turn", "#banner")
    shows(television, "Fire 2/6", "#clocks")
    assert mira.evaluate("buzzes") == 1
    tap(mira, "attack")
    expect(mira.get_by_role("radio", name="Pirate")).to_be_checked()
    mira.get_by_role("radio", name="finesse").check()
    shows(mira, "attack Mira Pirate finesse", "#outlook")
    mira.locator("input[name=dice]").fill("18 18 18")
    tap(mira, "Roll")
    shows(bram, "Pirate takes")
    assert served.log()[-1]["total"] == 21
    tap(mira, "End turn")
    expect(mira.locator("#banner")).to_be_empty()
    served("attack XYZZYlurker Bram brawn", "next", "ask Bram check mind # Who threw that?")
    shows(bram, re.compile(r"Who threw that\?.*mixed \d+%", re.DOTALL), "#banner")
    tap(bram, "Roll")
    shows(television, "Bram · mind")

    type_line(bram, "/whisper gm PLUGH")
    shows(bram, "PLUGH")
    bram.get_by_label("Words or command").fill("/attack ")
    shows(bram, "Pirate", "#hint")
    type_line(bram, "attack XYZZ brawn")
    expect(bram.locator("#notice.bad")).to_be_visible()
    served("note The end")
    for page in (mira, bram, television):
        page.reload()
        shows(page, "The end")
        assert not re.search(r"xyzzy|\b7351\b", "".join(page.frames_in), re.IGNORECASE)
        assert ("PLUGH" in "".join(page.frames_in)) == (page is bram)
    assert television.locator("button, input, select, a").count() == 0


@pytest.mark.parametrize("way", ["up", "down"])
def test_a_connection_cut_in_mid_roll_neither_loses_nor_doubles_it(served, visit, way):
    mira = visit(served.link("Mira"))
    button(mira, "brawn").wait_for()
    served.relay.losing = way
    tap(mira, "brawn")
    wait_until(lambda: served.relay.lost)
    assert len(served.log()) == (way == "down")
    served.do(served.relay.cut)
    shows(mira, "Mira · brawn")
    tap(mira, "mind")
    shows(mira, "Mira · mind")
    assert len(served.log()) == mira.locator("article").count() == 2


def test_a_double_tap_rolls_once(served, visit):
    mira = visit(served.link("Mira"))
    button(mira, "brawn").evaluate("tile => { tile.click(); tile.click() }")
    shows(mira, "Mira · brawn")
    settle(mira)
    mira.evaluate("skipped += 150")
    button(mira, "brawn").tap()
    type_line(mira, "Done")
    shows(mira, "Mira says: Done")
    assert len(served.log()) == 2


def test_two_seats_share_a_browser_outlast_a_restart_and_one_is_revoked(served, visit):
    mira = visit(served.link("Mira"))
    shows(mira, "Mira", "#self")
    assert mira.url.endswith("/mira/")
    assert mira.evaluate("[document.cookie, isSecureContext]") == ["", False]
    bram = visit(served.link("Bram"), beside=mira)
    shows(bram, "Bram", "#self")
    served.stop()
    shows(mira, "closed the table", "#connection")
    served.start()
    served("note Back again")
    shows(mira, "Back again")
    shows(mira, "Mira", "#self")
    invite_commands.seats(served.play.path, "Mira")
    shows(mira, "Ask the game master", "#why")
    assert "Back again" not in mira.content()
    shows(bram, "Back again")


def test_peoples_text_stays_text(served, visit):
    markup = "<img src=x onerror=alert(1)>"
    served(f'rename Mira "{markup}"', f'effect "{markup}" "{markup}"', f'clock "{markup}" 4', f"say {markup}")
    served(f'ask "{markup}" check mind # {markup}')
    mira = visit(served.link("Mira"))
    for part in ("#log", "#self", "#banner", "#clocks", "#table", "#sheet"):
        shows(mira, markup, part)
    tap(mira, "attack")
    shows(mira, markup, "#fields")
    assert mira.locator("main img, dialog img").count() == 0


def test_scrolling_back_brings_older_entries(served, visit):
    served(*(f"note Number {number}." for number in range(1, 46)))
    mira = visit(served.link("Mira"))
    expect(mira.get_by_text("Number 45.")).to_be_in_viewport()
    for oldest in (6, 1):
        mira.locator("#scroll").evaluate("scroll => scroll.scrollTop = -scroll.scrollHeight")
        shows(mira, f"Number {oldest}.")
    mira.get_by_text("Number 10.").scroll_into_view_if_needed()
    place = mira.get_by_text("Number 10.").bounding_box()["y"]
    served("note Number 46.")
    shows(mira, "Number 46.")
    assert mira.get_by_text("Number 10.").bounding_box()["y"] == pytest.approx(place, abs=2)
    assert re.findall(r"Number (\d+)", mira.inner_text("#log")) == list(map(str, range(1, 47)))


@pytest.mark.parametrize("rules", ["tavern-tales", "myn", "tg"])
def test_it_fits_a_thumb_and_works_by_keyboard_under_each_ruleset(served, visit, rules):
    if rules != served.play.game.campaign.rules:
        served(f"rules {rules}")
    mira = visit(served.link("Mira"))
    button(mira, "check").focus()
    assert mira.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]
    for control in mira.locator("button:visible").all():
        assert min(control.bounding_box()["width"], control.bounding_box()["height"]) >= 44
    mira.keyboard.press("Enter")
    shows(mira, "check Mira", "#outlook")
    assert not re.search(
        r"- (button|textbox|combobox|radio|checkbox)(:|$)", mira.locator("body").aria_snapshot(), re.M
    )
    cool_down(mira)
    mira.keyboard.press("Enter")
    shows(mira, "Mira · ")
    expect(button(mira, "check")).to_be_focused()


def test_actions_counters_items_and_the_stash(served, visit):
    served(
        "add Pirate npc hp=99",
        "item Pirate XYZZYkey",
        "counter Mira luck 2 max=3",
        "action Mira sneak check finesse",
    )
    mira = visit(served.link("Mira"))
    tap(mira, "sneak")
    shows(mira, "Mira · finesse")
    tap(mira, "bow")
    expect(mira.get_by_role("radio", name="Pirate")).to_be_checked()
    shows(mira, "%", "#outlook")
    tap(mira, "Roll")
    shows(mira, "Mira attacks Pirate")
    shows(mira, "bow… 19", "#rolls")
    tap(mira, "Sheet")
    tap(mira, "One more luck")
    shows(mira, "3/3", "#sheet")
    tap(mira, "Give arrow")
    mira.get_by_role("radio", name="Bram").check()
    shows(mira, "give arrow", "#fields")
    tap(mira, "Do it")
    tap(mira, "Take gold")
    shows(mira, "from=stash", "#outlook")
    mira.locator("input[name=amount]").fill("15")
    tap(mira, "Do it")
    shows(mira, "25", "#sheet")
    held = {name: served.do(served.play.character, name)["items"] for name in ("Mira", "Bram")}
    assert all(
        item in held["Mira"] for item in ({"name": "arrow", "count": 18}, {"name": "gold", "count": 15})
    )
    assert {"name": "arrow", "count": 1} in held["Bram"]
    assert "xyzzy" not in "".join(mira.frames_in).lower()


def test_a_target_is_picked_from_a_crowd(served, visit):
    served("add Goblin npc count=20 hp=50")
    mira = visit(served.link("Mira"))
    tap(mira, "attack")
    mira.get_by_label("target").select_option("Goblin 17")
    tap(mira, "Roll")
    shows(mira, "Mira attacks Goblin 17")


def test_handouts_links_and_the_recap_keep_their_secrets(served, visit):
    served(
        "page XYZZYcount A vampire.",
        "page Hobb kind=XYZZYkind Keeps the inn. %% XYZZYdebt %% `<script>` ![a](http://x.test/XYZZY.png)",
        "page Inn Kept by [[Hobb]], for [[XYZZYcount|a stranger]]. [Go](javascript:alert(1))",
        "secret page Inn XYZZYcellar",
        "add XYZZYspy npc at=XYZZYlair",
        "reveal Hobb",
        "scene Dockside",
    )
    mira, television = visit(served.link("Mira")), visit(served.link("TV", watch=True), TELEVISION)
    for page in (mira, television):
        shows(page, "Dockside", "#heading")
    served("reveal Inn", "note We ask [[Hobb|the keeper]] about [[XYZZYcount|his guest]]")
    shows(television, "Kept by Hobb, for a stranger.", "#handout")
    shows(mira, "Kept by Hobb, for a stranger.", "#reading")
    assert mira.locator("#reading a").all_inner_texts() == ["Hobb"]
    mira.locator("#reading a").tap()
    shows(mira, "<script>", "#reading")
    tap(mira, "Close")
    assert mira.locator("#log article").last.locator("a").all_inner_texts() == ["the keeper"]
    tap(mira, "Pages")
    tap(mira, "The story so far")
    shows(mira, "We ask the keeper about his guest", "#reading")
    served("hide Inn")
    expect(television.locator("#handout")).to_be_hidden()
    expect(mira.locator("#pages [data-page]")).to_have_text(["Hobb"], use_inner_text=True)
    assert "xyzzy" not in "".join(mira.frames_in + television.frames_in).lower()


def test_a_handout_waits_for_a_page_that_was_away_opens_once_and_can_be_taken_back(served, visit):
    paragraph = "The river rose in the night and took the lower field, " * 3
    served(*[f"page Letter {paragraph}"] * 7, "reveal Letter")
    mira, television = visit(served.link("Mira")), visit(served.link("TV", watch=True), TELEVISION)
    shows(television, "lower field", "#handout")
    expect(television.locator("#leaf")).to_have_text("1 / 2")
    tap(mira, "Close")
    expect(mira.locator("#reader")).to_be_hidden()
    mira.reload()
    tap(mira, "Pages")
    tap(mira, "Letter")
    expect(mira.locator("#reader")).to_be_visible()
    served("hide Letter")
    expect(mira.locator("#reader")).to_be_hidden()
    assert "lower field" not in mira.content()


def test_healing_takes_a_number_steppers_repeat_and_a_slash_is_for_one_command(served, visit):
    served("hurt Mira 20")
    mira = visit(served.link("Mira"))
    type_line(mira, "/roll 1d6")
    shows(mira, "1d6")
    type_line(mira, "next time")
    shows(mira, "Mira says: next time")
    tap(mira, "Sheet")
    tap(mira, "heal")
    mira.get_by_label("Or type the amount").fill("7")
    tap(mira, "Do it")
    shows(mira, "27/40", "#self")
    for left in (19, 18, 17):
        button(mira, "One less arrow").tap()
        expect(mira.locator("#sheet li", has_text="arrow")).to_contain_text(str(left))


@pytest.mark.parametrize("size", [(390, 664), (375, 553), (820, 1180), (1180, 820)])
def test_the_turn_and_the_log_stay_in_view_in_a_big_fight(served, visit, size):
    served("add Goblin npc count=16 hp=5", "fight start gob*=9 Mira=1 Bram=1 Ila=1")
    mira = visit(served.link("Mira"), PHONE | {"viewport": dict(zip(("width", "height"), size, strict=True))})
    shows(mira, "Goblin 1's turn")
    served(*["next"] * 14, "ask Mira check mind")
    shows(mira, "%", "#banner")
    turn = mira.locator("[aria-current]", has_text="Goblin 15").locator("visible=true").first
    expect(turn).to_be_in_viewport()
    assert mira.locator("#scroll").bounding_box()["height"] > 200
