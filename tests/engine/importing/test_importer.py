"""An import is whole or absent, stays in its folder and within its limits, and runs nothing."""

import itertools
import json
import os
import shutil
import sys
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.base.errors import Refusal
from engine.importing import importer, staging
from engine.importing.library import Library
from engine.model.tables import RandomTable
from tests.support import tableside

TABLE = "1-3,Clear\n4,Rain\n"


def files_in(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def run(*paths, **options):
    return importer.import_files([*map(Path, paths)], Path(), lambda share: None, **options)


def test_a_second_import_needs_replace_and_other_files_are_never_replaced(tmp_path):
    Path("library").mkdir()
    Path("library/sky.toml").write_text("# Mine\n")
    Path("sky.csv").write_text(TABLE)
    Path("sky.txt").write_text("a\nb")
    run("sky.csv", "sky.txt", replace=True)
    with pytest.raises(Refusal, match=r"already in library/sky-csv\.toml.*replace"):
        run("sky.csv")
    Path("sky.csv").write_text(TABLE.replace("Rain", "Snow"))
    run("sky.csv", replace=True)
    library = files_in(tmp_path / "library")
    assert sorted(library) == ["sky-csv.toml", "sky-txt.toml", "sky.toml"]
    assert library["sky.toml"] == b"# Mine\n" and b"Snow" in library["sky-csv.toml"]


def test_a_bad_file_or_a_failed_write_leaves_everything_as_it_was(tmp_path, monkeypatch):
    for name in "abc":
        Path(name).write_text(TABLE)
    run("a")
    Path("a").write_text("x\ny")
    before, write = files_in(tmp_path), staging.replace_file

    def fill_the_disk(path, data):
        if path.stem == "c":
            raise OSError(28, "No space left on device")
        write(path, data)

    monkeypatch.setattr(staging, "replace_file", fill_the_disk)
    for last, cause in (("missing", "no file"), ("c", "No space")):
        with pytest.raises(Refusal, match=cause):
            run("a", "b", last, replace=True)
        assert files_in(tmp_path) == before


def test_no_name_or_link_leads_out_of_the_library(tmp_path):
    Path("library").mkdir()
    Path("outside.toml").write_text('source = "a"\n')
    Path("library/a.toml").symlink_to(tmp_path / "outside.toml")
    Path("a").write_text(TABLE)
    Path("...").write_text(TABLE)
    run("a", replace=True, name="../../x")
    run("...")
    assert Path("outside.toml").read_text() == 'source = "a"\n'
    assert sorted(files_in(tmp_path)) == ["...", "a", "library/a.toml", "library/import.toml", "outside.toml"]


PAST_A_LIMIT = {
    "20 MB": lambda: "a\n" * 10_000_001,
    "100,000 rows": lambda: "1,a\n" * 100_100,
    "100,000 creatures": lambda: json.dumps([{"name": "a", "hp": 1}] * 100_001),
    "objects and lists": lambda: "[" + "{}," * 600_000 + "{}]",
    "nests too deep": lambda: '[{"a":' * 50_000,
    "1 MB": lambda: "name: x\nresults:\n" + "- text: a\n" * 100_001,
    "nested 40 deep": lambda: "name: x\nresults: " + "[" * 50 + "]" * 50,
    "aliases": lambda: "name: &a x\nresults: [*a, *a]",
    "line 3: YAML aliases": lambda: "```statblock\nname: &a x\nhp: *a\n```",
    "tags": lambda: "name: !!python/object/apply:os.mkdir [ran]\nresults: []",
}


@pytest.mark.parametrize("limit", PAST_A_LIMIT)
def test_a_file_past_a_limit_is_refused(imported, limit):
    with pytest.raises(Refusal, match=limit):
        imported(PAST_A_LIMIT[limit]())
    assert os.listdir() == ["source"]  # noqa: PTH208


PIECES = [
    *"\n\n\n|||,;\t\"{}[]*#>-: 0123^`\\", "\n\n", "1-3", "4+", "00", "d6", "2d66", "|-|-|\n", "name", "hp", "a", "é\x1b",
    "Hit Points 7", "STR", "## ", "```statblock\n", "`dice: [[#^a]]`", "^a\n", "1. ", "- ", "results:", "min,max,",
]  # fmt: skip
KEYS = st.sampled_from([
    "name", "Name", "results", "range", "text", "formula", "rows", "min", "max", "oracles", "hp", "HP", "Value", "ac",
    "hit_dice", "stats", "actions", "desc", "speed", "saves", "usage", "damage", "attacks", "cr", "ability_scores",
    "monster", "_copy", "_mod", "average", "entries", "action", "model", "fields", "extends", "spellcasting", "traits",
])  # fmt: skip
DATA = st.recursive(
    st.sampled_from([None, True, 0, 2, -1, 0.5, 1e400, 10**30, "", "a", "2d6", "\ud800", "{", [1, 2]]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=6),
)


@settings(max_examples=400)
@given(
    st.lists(st.sampled_from(PIECES), max_size=50).map("".join) | st.dictionaries(KEYS, DATA).map(json.dumps)
)
def test_any_file_is_refused_or_gives_tables_that_can_be_rolled(imported, monkeypatch, text):
    monkeypatch.setattr(os, "fsync", lambda descriptor: None)
    tables = {}
    with suppress(Refusal):
        tables = imported(text).tables
    assert all(RandomTable(table).rows for table in tables.values())


def test_the_subcommand_works_beside_an_open_campaign(campaign):
    play = campaign()
    Path("sky.csv").write_text(TABLE + "4,Snow")
    trial = tableside("import", play.path, "sky.csv", "--dry-run")
    assert trial.stdout.startswith("Would import 1 table") and not Path("library").exists()
    done = json.loads(tableside("import", play.path, "sky.csv", "--name", "air", "--json").stdout)
    assert (done["details"]["tables"], done["details"]["creatures"], len(done["details"]["warnings"])) == (
        1,
        0,
        1,
    )
    assert play("draw air dice=4")["outcome"] == "Rain"
    again = tableside("import", play.path, "sky.csv", "--json")
    assert (again.returncode, json.loads(again.stdout)["ok"]) == (1, False)


NOT_READ = {
    "Foundry actor": "name: Imp\ntype: npc\nsystem:\n  attributes:\n    hp:\n      value: 9\nitems:\n  - name: Claw\n",
    "Foundry actor,": '{"name": "Imp", "type": "npc", "data": {"attributes": {"hp": {"value": 9}}}}',
    "Foundry item": '{"_id": "a", "name": "Rope", "type": "loot", "system": {"price": 1}}',
    "D&D Beyond": '{"data": {"username": "wren77", "name": "Wren", "baseHitPoints": 8, "stats": [{"id": 1}]}}',
    "JavaScript": '// Finds\nconst finds = [\n  "A bell",\n  "A key",\n];\n',
    "JavaScript,": 'export default {\n  name: "Imp",\n  hp: 9,\n};\n',
    "Roll20": "!import-table --Finds --show\n!import-table-item --Finds --A bell --1 --\n",
    "YAML, settings": "# Mine\ntitle: Fen\nplaces:\n  - name: Dyke\n  - name: Sluice\n",
    "or a program": "import random\n\ndef find():\n    finds = load()\n    return random.choice(finds)\n",
    "paragraphs of prose": "We met. We ate. We left.\n\nIt rained. It stopped. It rained again.\n",
    "of prose": "We went north along\nthe old road until we\nmet a troll.\nIt wanted a toll from\neach of us.\n",
}


@pytest.mark.parametrize("kind", NOT_READ)
def test_what_would_pass_for_a_list_or_a_creature_is_refused_by_name(imported, kind):
    with pytest.raises(Refusal, match=kind):
        imported(NOT_READ[kind])


@pytest.mark.parametrize(
    "text",
    ["Sword: sharp\nAxe: heavy", "let it rain\nif only\nfor the king", "A bell (cracked)\nA key (bent)"],
)
def test_a_list_may_have_words_and_signs_that_programs_have(imported, text):
    assert imported(text).table == text.split("\n")


@pytest.mark.parametrize(
    "text",
    [
        "The mayor is a spy.\nThe well is dry.\nWolves were seen.",
        "a rusty iron key\nan old left boot\na note that says run.",
        "A rusty iron key\nan old left boot\na bag of teeth",
        "Rope\nchalk\noil, candles etc.",
        "A bent copper coin\na lock of red hair\nhalf a stale loaf\na note that says run!",
        "A bent copper coin\na lock of red hair\nhalf a stale loaf\nRoll twice.",
    ],
)
def test_short_lines_are_a_list_unless_sentences_run_on_across_them(imported, text):
    assert imported(text).table == text.split("\n")


def test_unseen_marks_at_the_ends_of_json_are_passed_over(imported):
    assert imported('\ufeff\ufeff{"name": "Eel", "hp": 7}\x1a').creature["hp"] == 7


def test_spaces_may_follow_the_rules_round_front_matter(imported):
    result = imported("---  \ntitle: Sky  \n---  \n\n| d4 | Sky |\n|-|-|\n| 1-3 | Clear |\n| 4 | Rain |\n")
    assert list(result.tables) == ["Sky"]


def test_the_answer_shows_a_sample(imported):
    assert "    source: 1d4 | 1-3 Clear | 4 Rain" in imported(TABLE).text
    assert "    Eel: 7 hp | ac 12" in imported("name,hp,ac\nEel,7,12").text


def exit_code_when_killed_at(step, action):
    """Run an action in a child, which dies without cleaning up just before it renames anything for that time."""
    child = os.fork()
    if child:
        return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    steps = itertools.count()
    sys.addaudithook(lambda event, args: event == "os.rename" and next(steps) == step and os._exit(9))
    try:
        action()
    finally:
        os._exit(0)


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_kill_leaves_all_of_an_import_or_none():
    def tables():
        return sorted(Library(Path()).contents().index("tables").items)

    for name in "abc":
        Path(name).write_text(f"New {name}\n{TABLE}")
    Path("old").mkdir()
    Path("old/a").write_text(f"Old a\n{TABLE}")
    outcomes = set()
    for step in itertools.count():
        shutil.rmtree("library", ignore_errors=True)
        run("old/a")
        if exit_code_when_killed_at(step, lambda: run("a", "b", "c", replace=True)) == 0:
            break
        outcomes.add(tuple(tables()))
        run("a", "b", "c", replace=True)
        assert sorted(path.name for path in Path("library").iterdir()) == ["a.toml", "b.toml", "c.toml"]
    assert outcomes == {("Old a",), ("New a", "New b", "New c")}
