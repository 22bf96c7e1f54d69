import csv
import json
from pathlib import Path

import pytest


@pytest.fixture
def play(campaign):
    return campaign(
        "tavern-tales", "add Zoë", "check Zoë mind dice=3,9,16 # a look", "secret note the butler did it"
    )


def exported(play, name, more=""):
    play(f"export {name} {more}")
    return Path(name).read_text(encoding="utf-8-sig")


def test_the_ending_chooses_the_format(play):
    assert "Zoë · mind  (typed)\n" in exported(play, "log.txt")
    assert [json.loads(line) for line in exported(play, "log.json").splitlines()] == play.log()
    row = list(csv.DictReader(exported(play, "log.csv").splitlines(keepends=True)))[1]
    assert [row[it] for it in ("who", "dice", "total", "outcome", "note")] == [
        "Zoë",
        "3 9 16",
        "9",
        "mixed",
        "a look",
    ]
    assert exported(play, "log.dat", "format=md").startswith("# campaign\n\n## Session 1\n")


def test_an_export_can_be_filtered_or_a_players(play):
    assert len(exported(play, "a.json", '"outcome:mixed"').splitlines()) == 1
    assert "butler" in exported(play, "b.txt")
    assert "butler" not in exported(play, "c.txt", "as=zoe")


def test_no_file_is_overwritten(play):
    Path("log.md").write_text("mine")
    assert "log.md" in play.refused("export log.md")
    assert Path("log.md").read_text() == "mine"
    assert "cannot be written" in play.refused("export log.md/inner.md")


def test_a_recap_leaves_out_what_was_undone(play):
    for line in ("session The well", "note a slip", "undo", "note the rope held"):
        play(line)
    recap = exported(play, "log.md")
    assert "## Session 2: The well" in recap
    assert "*the rope held*" in recap
    assert "slip" not in recap


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(A1)"])
def test_no_cell_is_a_formula(play, text):
    play(f"note {text}")
    row = list(csv.DictReader(exported(play, "log.csv").splitlines(keepends=True)))[-1]
    assert row["note"] == row["text"] == f"'{text}"


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("**loud**", r"\*\*loud\*\*"),
        ("[a](b)", r"\[a\](b)"),
        ("<b>x</b>", r"\<b\>x\</b\>"),
        ("`a` | ~b~", r"\`a\` \| \~b\~"),
        ("- item.", r"\- item."),
        ("1. first.", r"1\. first."),
        ("# title", r"\# title"),
        ("@Tam", r"\@Tam"),
    ],
)
def test_no_text_is_markup(play, text, written):
    play(f"roll 1d1 # {text}")
    assert exported(play, "log.md").endswith(f"  - {written}\n")


@pytest.mark.parametrize("name", ["log.txt", "log.md", "log.csv", "log.json"])
def test_no_escape_code_is_written(campaign, name):
    play = campaign('rules = "tg"\ntables.t.entries = ["a\\u001b[2Jb"]', "draw t", "note \x1b[2J\x9b日本語")
    text = exported(play, name) + play("odds draw t")["text"] + play("stats")["text"]
    assert "日本語" in text
    assert not {"\x1b", "\x9b"} & set(text)
