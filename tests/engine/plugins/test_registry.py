"""Finding rulesets in packages, and living with those that are bad or missing."""

import json
import re
import shutil
import subprocess
import sys

import pytest

from engine.plugins.registry import Registry
from tests.engine.plugins.installing import EXAMPLE, install_example, with_path, write_package
from tests.support import PATIENCE, tableside

IMPORT = "from tests.engine.plugins.toys import *\n"
SOUND = """
from tableside import Field, Number, Ruleset
RULESET = Ruleset(
    interface=1, name={0!r}, title="Sound", commands=[], initiative=lambda scene, who: 1,
    sheet=[Field("luck", Number(), 0)],
)
"""


@pytest.fixture
def site(tmp_path, monkeypatch):
    """A folder of packages, on this process's path."""
    folder = tmp_path / "site"
    folder.mkdir()
    monkeypatch.syspath_prepend(folder)
    yield folder
    for path in folder.glob("*.py"):
        sys.modules.pop(path.stem, None)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("import no_such_library", "ModuleNotFoundError: No module named 'no_such_library'"),
        ("def broken(:", "SyntaxError"),
        ("1 / 0", "ZeroDivisionError"),
        ("raise SystemExit(3)", "SystemExit: 3"),
        ("raise BaseException('odd')", "BaseException: odd"),
        ("def f(): f()\nf()", "RecursionError"),
        ("raise ValueError('a\\x1b[2J\\nb')", "ValueError: a[2J b"),
        ("from tableside import Refusal\nraise Refusal()", "Refusal"),
        ("RULES = 1", "AttributeError"),
        ("RULESET = 1", "not a tableside.Ruleset"),
        (
            IMPORT + "RULESET = toy(interface=2)",
            "written for interface 2, and this Tableside has interface 1",
        ),
        (IMPORT + "RULESET = toy(name='other')", "calls itself other, but is registered as toy"),
        (IMPORT + "RULESET = toy(replace(tossing(), name='Heal'))", "takes the common verb heal"),
    ],
)
def test_a_bad_package_is_named_with_its_cause_and_costs_only_itself(site, campaign, source, cause):
    write_package(site, "toy", source)
    play = campaign("tg", "add Ada")
    message = play.refused("rules toy")
    assert message.startswith("The ruleset toy (package game-toy) cannot be used.")
    assert cause in message
    play("rules myn")
    assert play("check Ada body dice=1,1,1,1")["outcome"] == "Mediocre"


def test_an_interrupt_is_not_taken_for_a_bad_package(site):
    write_package(site, "toy", "raise KeyboardInterrupt")
    with pytest.raises(KeyboardInterrupt):
        Registry().load("toy")


def test_a_name_in_use_goes_to_its_first_claimant_and_the_other_is_never_imported(site, tmp_path):
    write_package(site, "tg", "1 / 0", "aaa")
    write_package(site, "toy", "1 / 0", "second")
    write_package(site, "toy", SOUND.format("toy"), "first")
    (tmp_path / "rulesets").mkdir()
    (tmp_path / "rulesets" / "toy.toml").write_text('title = "File"')
    registry = Registry(tmp_path)
    assert [registry.load(name).title for name in ("tg", "toy")] == ["TG", "Sound"]
    assert [(it.origin, it.failure) for it in registry.sources if not it.load()] == [
        ("package aaa", "The name tg is taken (bundled)."),
        ("package second", "The name toy is taken (package first)."),
        (str(tmp_path / "rulesets" / "toy.toml"), "The name toy is taken (package first)."),
    ]


def test_a_plugin_inside_a_zip_file_is_found(tmp_path, monkeypatch):
    module = write_package(tmp_path / "unzipped", "zipped", SOUND.format("zipped"))
    monkeypatch.syspath_prepend(shutil.make_archive(tmp_path / "plugin", "zip", tmp_path / "unzipped"))
    assert Registry().load("zipped").title == "Sound"
    assert "plugin.zip" in sys.modules.pop(module).__file__


def test_the_rulesets_command_shows_each_origin_and_state(site, tmp_path):
    write_package(site, "sound", SOUND.format("sound") + "print('Hello')")
    write_package(site, "quits", "import sys; sys.exit('no licence')")
    (tmp_path / "rulesets").mkdir()
    (tmp_path / "rulesets" / "torn.toml").write_text('name = "torn')
    done = tableside("rulesets", env=with_path(site))
    rows = {line.split()[0]: line for line in done.stdout.splitlines()}
    assert set(rows) == {
        "tavern-tales",
        "myn",
        "tg",
        "fifth",
        "forged",
        "ironsworn",
        "sound",
        "quits",
        "torn",
    }
    assert re.search("bundled +ready", rows["tg"])
    assert re.search("package game-sound +ready", rows["sound"])
    assert re.search("package game-quits +FAILED: SystemExit: no licence", rows["quits"])
    assert re.search("torn.toml +FAILED: .*line 1", rows["torn"])


def test_a_plugin_is_imported_only_when_it_is_switched_to(site, campaign):
    module = write_package(site, "toy", SOUND.format("toy"))
    play = campaign('rules = "tg"\n[[characters]]\nname = "Ada"\n[characters.toy]\nluck = 2', "check Ada")
    assert "toy" in play.client().view().other_rulesets
    assert play.client().complete("rules to").options == ["toy"]
    assert module not in sys.modules
    play("rules toy")
    assert play.character("Ada")["sheet"] == {"luck": 2}


@pytest.mark.parametrize(
    ("left", "advice"), [(None, "Install the package that provides it"), ("[", "line 1")]
)
def test_a_campaign_outlives_its_ruleset(campaign, tmp_path, left, advice):
    path = tmp_path / "rulesets" / "coin.toml"
    path.parent.mkdir()
    path.write_text(rules := '[sheet]\nluck = 0\n[rolls.flip]\ndice = "1d2 + @luck"')
    play = campaign("coin", "add Ada hp=9 luck=2", "flip Ada dice=1")
    history = play.log()
    path.write_text(left) if left else path.unlink()

    (notice,) = play.reopen().game.notices
    assert advice in notice
    assert "coin.toml" in notice
    assert play.log() == history
    assert play.character("Ada")["sheet"] == {"luck": 2}
    assert advice in play.refused("flip Ada")
    assert "give each initiative" in play.refused("fight start")
    for line in ("hurt Ada 1", "fight start Ada=3", "fight end", "rules tg"):
        play(line)

    path.write_text(rules)
    play.reopen()("rules coin")
    assert play("flip Ada dice=1")["total"] == 3


def test_the_example_package_installs_plays_and_passes_its_own_tests(tmp_path):
    env = with_path(install_example(tmp_path))
    path = tmp_path / "cellar.toml"
    path.write_text('rules = "lamplight"\n')
    lines = ["add Wren nerve=2", "brave Wren nerve burn dice=1,3 foe-dice=7", "odds brave Wren craft"]
    done = tableside("run", path, "--json", *lines, env=env)
    _, roll, odds = map(json.loads, done.stdout.splitlines())
    assert (roll["total"], roll["outcome"]) == (5, "lost")
    assert odds["details"]["outcomes"]["lost"] == "9/16"  # With 1 dread, a tie of the dice is lost: 36 of 64.
    assert "oil = 5" in path.read_text()

    own = [sys.executable, "-B", "-m", "pytest", "-q", "-p", "no:cacheprovider", EXAMPLE / "tests"]
    done = subprocess.run(
        own,
        env=env | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"},
        capture_output=True,
        text=True,
        timeout=PATIENCE,
    )
    assert done.returncode == 0, done.stdout
    assert not [*EXAMPLE.glob("build"), *EXAMPLE.glob("*.egg-info")]


@pytest.mark.parametrize("record", ["entry_points.txt", "METADATA"])
@pytest.mark.parametrize("damage", [b"\xff\xfe\x00", b"[console_scripts]\nno equals sign\n", b""])
def test_a_package_with_damaged_records_spoils_no_other(site, record, damage):
    write_package(site, "sound", SOUND.format("sound"))
    write_package(site, "damaged", SOUND.format("damaged"))
    (site / "game_damaged-1.0.dist-info" / record).write_bytes(damage)
    registry = Registry()
    assert [registry.load(name).name for name in ("sound", "tg")] == ["sound", "tg"]


def test_a_package_that_is_on_the_path_twice_is_listed_once(site, tmp_path, monkeypatch):
    for folder in (site, tmp_path / "other"):
        write_package(folder, "sound", SOUND.format("sound"))
    monkeypatch.syspath_prepend(tmp_path / "other")
    assert [source.name for source in Registry().sources].count("sound") == 1
