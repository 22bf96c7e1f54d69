"""The date on a phone and on the television."""

import pytest


@pytest.mark.parametrize(("seat", "watches"), [("mira", False), ("tv", True)])
def test_the_heading_has_the_date_and_nothing_has_the_agenda(served, seat, watches):
    page = served.join(seat, served.cookie(served.link(seat, watches)))
    assert "Day" not in page.part("heading")
    served("after 5 days note Ambush", "wait 3 days")
    while "Day 4, 08:00" not in page.part("heading"):
        assert page.until("parts")
    assert "Ambush" not in str(page.received)


def test_a_day_heads_its_part_of_the_recap(served):
    served("note We pack", "wait 1 day", "note We set out")
    recap = served.join("mira").send(kind="recap").until("reading")["reading"]
    assert '<span class="kept">Day 2</span></h4>' in recap
