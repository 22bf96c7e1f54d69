from contextlib import suppress

from engine.base.errors import Refusal
from engine.model.campaign import Character
from engine.model.seats import ONLOOKER
from engine.runtime.report import Report

SHADE = Character("shade", "Shade", npc=True, marked_hidden=True)


def test_lines_about_someone_hidden_stay_hidden_after_a_block_within_the_block():
    report = Report()
    with report.concerning(SHADE):
        with report.concerning(SHADE):
            report.say("It gains haste")
        report.say("It rolls 17")
    assert [line.is_for(ONLOOKER) for line in report.lines] == [False, False]


def test_a_block_that_is_refused_hides_no_later_line():
    report = Report()
    with suppress(Refusal), report.concerning(SHADE):
        raise Refusal("No.")
    report.say("Round 2")
    assert report.lines[0].is_for(ONLOOKER)
