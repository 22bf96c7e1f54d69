"""A watcher's page at 1920x1080, which nobody can scroll."""

import pytest
from playwright.sync_api import expect

from tests.support import wait_until
from tests.tui.web.serving import TELEVISION
from tests.tui.web.tapping import shows, take_over_timers

PARTY = ("Mira", "Bram", "Ila")


@pytest.fixture
def television(served, visit):
    return visit(served.link("TV", watch=True), TELEVISION)


def expect_in_view(television, *texts):
    for text in texts:
        expect(television.locator("#table :is(li, h2)", has_text=text).first).to_be_in_viewport(ratio=1)


def start_fight(served, foes):
    names = [f"Foe{chr(97 + n // 26)}{chr(97 + n % 26)}" for n in range(foes)]
    served(*(f"add {name} npc hp=5" for name in names))
    served("fight start " + " ".join(f"{name}={99 - n}" for n, name in enumerate([*names, *PARTY])))
    return names


def test_seventeen_fighters_are_all_in_view(served, television):
    expect_in_view(television, "Round 1", *start_fight(served, 14), *PARTY)


def test_in_any_fight_the_turn_the_next_and_the_party_are_in_view_beside_a_handout(served, visit):
    names = start_fight(served, 60)
    served(*["next"] * 39, "page Map " + "North. " * 900)
    television = visit(served.link("TV", watch=True), TELEVISION)
    shows(television, "Round 1", "#table")
    served("next", "reveal Map")
    shows(television, "North.", "#handout.long")
    shows(television, names[40], "#table [aria-current]")
    shows(television, names[41], "#table li:has(.next)")
    expect_in_view(television, "Round 1", *names[40:43], *PARTY)
    shows(television, "more", "#left-out")
    left_out = int(television.locator("#left-out").inner_text().split()[0])
    assert left_out + television.locator("#table li:visible").count() == 63


def test_copies_and_the_fallen_are_folded(served, television):
    rats = [f'"Rat {n}"' for n in range(1, 7)]
    served(*(f"add {rat} npc hp=5" for rat in rats))
    served(f"fight start Mira=20 Bram=19 Ila=18 {' '.join(f'{rat}=5' for rat in rats)}")
    served('hurt "Rat 2" 99', 'hurt "Rat 3" 99', "hurt Ila 999")
    expect(television.locator("#table ol .who")).to_contain_text([*PARTY, "Rat ×4", "2 fallen: Rat 2, Rat 3"])


def test_a_short_handout_leaves_the_log_survives_a_reload_and_can_be_shown_again(served, television):
    served("page Sign Keep out.", "reveal Sign", *["roll 1d6"] * 30, "say Knock")
    television.reload()
    shows(television, "Keep out.", "#handout")
    expect(television.get_by_text("Knock")).to_be_in_viewport()
    served("scene Road")
    television.reload()
    shows(television, "Road", "#heading")
    expect(television.locator("#handout")).to_be_hidden()
    served("reveal Sign")
    shows(television, "Keep out.", "#handout")


def test_a_long_handout_pages_itself_and_starts_again_when_revealed_again(served, television):
    take_over_timers(television)
    served(*(f"page Letter Part {n}. " + "The river rose. " * 20 for n in range(9)), "reveal Letter")
    shows(television, "1 / ", "#leaf")
    leaves = int(television.locator("#leaf").inner_text().split()[-1])
    expect(television.locator("#handout p", has_text="Part 8")).not_to_be_in_viewport()

    def is_at_last_leaf_after_a_while():
        television.clock.fast_forward(5_000)
        return television.locator("#leaf").inner_text() == f"{leaves} / {leaves}"

    wait_until(is_at_last_leaf_after_a_while)
    expect(television.locator("#handout p", has_text="Part 8")).to_be_in_viewport()
    served("reveal Letter")
    shows(television, "1 / ", "#leaf")
