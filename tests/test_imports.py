"""Who may import whom, and who may name a ruleset."""

import ast
import re
import subprocess
import sys

import pytest

from tests.support import PATIENCE, ROOT

BUNDLED = {"tavern_tales": r"tavern.?tales", "myn": r"\bmyn\b", "tg": r"\btg\b"}


def sources(*folders):
    paths = [path for folder in folders for path in (ROOT / folder).rglob("*.py")]
    assert paths
    return paths


def imports(*folders):
    """Every module that is imported, even inside a function."""
    found = set()
    for path in sources(*folders):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                found |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                found.add("." * node.level + (node.module or ""))
    return found


def test_the_engine_has_no_terminal_in_it():
    assert not {name.split(".")[0] for name in imports("engine", "tableside")} & {"tui", "textual", "rich"}


@pytest.mark.parametrize(
    "folder", [*(f"engine/rulesets/{it}" for it in BUNDLED), "docs/examples/lamplight/lamplight"]
)
def test_a_ruleset_imports_only_what_any_plugin_may(folder):
    own = folder.replace("/", ".") + "."
    foreign = {name for name in imports(folder) if not f"{name}.".startswith(own)}
    assert {name for name in foreign if name.split(".")[0] not in sys.stdlib_module_names} == {"tableside"}


def loaded_by(program):
    """Every module that is loaded once a new process has drawn on the starter's table, and then run `program`."""
    opening = """
import sys, tui.start, tui.app.terminal
from engine.app.game import Game
from engine.app.seat_client import SeatClient
from engine.model.seats import HOST
from tui import campaign_list
client = SeatClient(Game.open(campaign_list.playable(campaign_list.STARTER)), HOST)
client.selected = client.view().characters[0].key
client.sheet(client.selected), client.pages()
"""
    whole = f"{opening}{program}\nprint(*sys.modules)"
    return set(subprocess.check_output([sys.executable, "-c", whole], text=True, timeout=PATIENCE).split())


def test_the_first_keys_and_commands_wait_for_no_import():
    warm_up = "from tui.controller.host import _warm_up; _warm_up()"
    play = """
for line in ("roll 2d6", "check brawn", "hurt 1"):
    client.complete(line), client.cautions(line), client.slip(line), client.run(line)
"""
    assert loaded_by(warm_up + play) == loaded_by(warm_up)


def test_opening_the_starter_imports_nothing_that_the_first_frame_can_do_without():
    loaded = loaded_by("")
    assert "engine.rulesets.tavern_tales" in loaded
    assert not loaded & {
        "aiohttp",
        "jinja2",
        "segno",
        "yaml",
        "engine.pages.vault",
        "engine.pages.blocks",
        "engine.pages.unseen_parts",
        "engine.log.export",
        "engine.log.past",
        "engine.log.recap",
        "engine.log.summarising",
        "engine.parsing.completion",
        "engine.storage.toml.sections",
        "engine.views.slips",
        "engine.commands.forecasting",
        "asyncssh",
        "icepool",
        "tomlkit",
        "click",
        "engine.rulesets.myn",
        "engine.rulesets.tg",
        "tui.dialogs",
    }


@pytest.mark.parametrize("package", BUNDLED)
@pytest.mark.slow
def test_no_code_outside_a_ruleset_names_it(package):
    """A docstring may, since those of the subcommands are help, with examples. So may a released format."""
    naming = []
    for path in sources("engine", "tui", "tableside"):
        if package not in path.relative_to(ROOT).parts and path != ROOT / "engine/model/released.py":
            tree = ast.parse(path.read_text(encoding="utf-8"))
            for node in ast.walk(tree):
                if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
                    node.value.value = ""
            naming += [path] if re.search(BUNDLED[package], ast.unparse(tree), re.IGNORECASE) else []
    assert naming == []
