"""A kind of record that is declared in one place gets everything else."""

import re
import tomllib

import pytest

from engine import commands
from engine.api.declarations import Arg, Keyword
from engine.api.kinds import Flag, Number, Text
from engine.app.validation import validate
from engine.commands.subjects import keep_record
from engine.model.campaign import with_key
from engine.model.seats import EVERYONE, GM_ONLY
from engine.parsing.common_kinds import RecordName
from engine.storage.campaign.records import InRecap, RecordKind, table_of

RUMOURS = RecordKind(
    "rumours",
    "rumour",
    table_of({"text": Text().read, "heard": Number(0).read, "spread": Flag().read}, ["text"]),
    audience=lambda rumour: EVERYONE if rumour.get("spread") else GM_ONLY,
    words=lambda rumour: rumour["text"],
    with_hidden=lambda rumour, hidden: with_key(rumour, "spread", None if hidden else True),
    erasable=True,
    traced="heard",
    in_recap=InRecap(verbs=("whet",)),
)


@RUMOURS.command(
    "rumour", "Start a rumour", Arg("name", Text()), Arg("text", Text()), Keyword("spread", Flag())
)
def rumour(draft, args):
    draft.put_record(
        RUMOURS, args["name"], {"text": args["text"]} | ({"spread": True} if args["spread"] else {})
    )
    draft.say(f"They say that {args['text']}")


@RUMOURS.command("hint", "Hint at a rumour", Arg("name", RecordName(RUMOURS)), role="player")
def hint(draft, args):
    draft.say("There is talk")


@RUMOURS.command("whet", "Keep a rumour going", Arg("name", RecordName(RUMOURS)))
def whet(draft, args):
    keep_record(draft, RUMOURS, args["name"], RUMOURS.of(draft.campaign)[args["name"]])
    draft.say(f"More talk of the {args['name']}")


@pytest.fixture
def play(campaign):
    commands.KINDS.append(RUMOURS)
    yield campaign("tg", "add Mira", 'rumour well "it is poisoned"', 'rumour fair "it is early" spread')
    commands.KINDS.remove(RUMOURS)


def names(play, seat=None):
    return [rumour["name"] for rumour in play.show(seat)["rumours"]]


def test_it_is_saved_and_read_back(play):
    assert '[rumours.well]\ntext = "it is poisoned"\n' in play.path.read_text()
    assert play.reopen().show()["rumours"] == [
        {"name": "well", "text": "it is poisoned"},
        {"name": "fair", "text": "it is early", "spread": True},
    ]
    assert "Rumours: well text it is poisoned" in play.client().show_text()


def test_it_is_undone_and_redone(play):
    play("undo")
    assert list(tomllib.loads(play.path.read_text())["rumours"]) == ["well"]
    play.reopen()("redo")
    assert names(play) == ["well", "fair"]


def test_a_hand_edit_is_logged_and_undone(play):
    play.path.write_text(play.path.read_text().replace('poisoned"', 'poisoned"\nHeard = "3"  # so far'))
    play.game.refresh()
    assert "rumours.well.heard unset → 3" in play.log()[-1]["text"]
    play("undo")
    assert "heard" not in play.show()["rumours"][0]
    assert "# so far" in play.path.read_text()


def test_a_fault_in_it_is_named(play):
    play.path.write_text(play.path.read_text().replace('poisoned"', 'poisoned"\nheard = -1'))
    assert "rumours.well.heard: -1 is too low" in validate(play.path).warnings[0]


def test_it_is_completed_found_and_in_help(play):
    assert play.client().complete("hint ").options == ["well", "fair"]
    assert play("find poisoned")["hits"][0] == {"kind": "rumour", "name": "well"}
    assert "Start a rumour" in play("help")["text"]


def test_players_get_only_what_is_declared_theirs(play):
    play("hint well")
    play("hint fair")
    assert names(play, "Mira") == ["fair"]
    assert [entry["command"] for entry in play.log(seat="Mira")][1:] == [
        'rumour fair "it is early" spread',
        None,
        "hint fair",
    ]
    assert play.client("Mira").complete("hint ").options == ["fair"]
    assert play("find poisoned", "Mira")["hits"] == []
    assert "no rumour" in play.refused("hint well", "Mira")
    assert "poisoned" not in repr([play.log(seat="Mira"), play.client("Mira").view()])


def test_it_is_revealed_and_hidden(play):
    assert play.client().complete("reveal ").options == ["well", "to="]
    assert play("reveal we")["details"] == {"rumour": "well"}
    assert names(play, "Mira") == ["well", "fair"]
    assert play.log(seat="Mira")[-1]["text"] == "Rumour well text it is poisoned, spread"
    assert "well is not hidden" in play.refused("reveal well")
    heard = play.log(seat="Mira")
    play("hide rumour:fair")
    assert names(play, "Mira") == ["well"]
    assert play.log(seat="Mira") == heard
    play("undo")
    assert names(play, "Mira") == ["well", "fair"]


def test_it_is_erased_and_players_hear_only_of_one_that_they_knew(play):
    play("erase well")
    play("erase fair")
    assert names(play) == []
    erased = [entry["text"] for entry in play.log(seat="Mira") if "Erased" in entry["text"]]
    assert erased == ["Erased the rumour fair"]
    assert "There is no page, clock or rumour" in play.refused("erase well")


def test_players_are_not_told_what_it_was_called_while_hidden(play):
    play("rename well spring")
    play("reveal spring")
    assert names(play, "Mira") == ["fair", "spring"]
    assert "well" not in repr([play.log(seat="Mira"), play.show("Mira")])


def test_a_name_that_two_kinds_have_needs_a_prefix(play):
    play("clock well 4 hidden")
    assert "clock:well or rumour:well" in play.refused("reveal well")


def test_the_recap_tells_of_it(play):
    for line in ("whet well", "whet fair", "reveal well"):
        play(line)
    assert play("recap")["text"].splitlines()[-2:] == [
        "- Rumour: More talk of the fair",
        "- Rumour: well text it is poisoned, spread",
    ]
    assert "talk of the well" not in play("recap")["text"]
    assert "talk of the well" in play("recap as=gm")["text"]


def test_why_lists_its_count_as_far_as_a_seat_could_see_it(play):
    def hear(times):
        text = re.sub(r"heard = .*\n", "", play.path.read_text())
        play.path.write_text(text.replace('poisoned"\n', f'poisoned"\nheard = {times}\n'))
        play.game.refresh()

    hear(7)
    assert "well" in play.refused("why well", "Mira")
    hear(2)
    play("reveal well")
    hear(3)
    play("clock well 4")
    assert play("why rumour:well")["details"]["values"] == [0, 7, 2, 3]
    assert play("why rumour:well", "Mira")["details"]["values"] == [2, 3]


def test_a_kind_that_does_not_declare_them_is_not_revealed_or_erased(play):
    play("macro spot roll 1d6")
    assert "There is no" in play.refused("reveal spot")
    assert "There is no" in play.refused("erase spot")


def test_a_kind_that_declares_no_audience_has_none(campaign):
    omens = RecordKind("omens", "omen", table_of({"text": Text().read}))

    @omens.command("omen", "See an omen", Arg("text", Text()))
    def omen(draft, args):
        draft.put_record(omens, "first", {"text": args["text"]})
        draft.say(args["text"])

    commands.KINDS.append(omens)
    try:
        play = campaign("tg", "add Mira", "omen crows")
        assert "crows" in repr(play.log())
        assert "crows" not in repr([play.log(seat="Mira"), play.show("Mira")])
    finally:
        commands.KINDS.remove(omens)
