"""Reads a ruleset without code from its TOML file, and names every fault in it. Nothing in it is run."""

from contextlib import suppress
from pathlib import Path

from engine.api.ruleset import Ruleset
from engine.base.errors import Refusal
from engine.base.text import find
from engine.model.campaign import Tree
from engine.plugins.entry_points import installed_rulesets
from engine.plugins.ruleset_names import name_in
from engine.plugins.toml_games.ruleset_file import ReadingStopped, RulesetFile
from engine.plugins.toml_games.ruleset_reader import RULESET_KEYS, RulesetReader
from engine.plugins.toml_games.trials import try_outcomes
from engine.storage.campaign.faults import Faults


def is_ruleset_file(tree: Tree) -> bool:
    """Say whether a TOML file holds a ruleset, and not a campaign."""
    return not find("rules", tree) and any(find(key, tree) for key in RULESET_KEYS)


def load_ruleset(path: Path) -> Ruleset:
    """Return the ruleset in a file, or refuse it with its errors."""
    ruleset, faults = _read(path, thorough=False)
    faults.check()
    assert ruleset is not None
    return ruleset


def warnings_in(path: Path) -> list[str]:
    """Return the warnings about a file that has just been loaded."""
    try:
        _, faults = _read(path, thorough=False)
    except Refusal:
        return []  # It has changed again, and will be read again.
    return faults.warnings


def check_file(path: Path) -> Faults:
    """Return every fault of a file, with those that only trying each roll can find."""
    _, faults = _read(path, thorough=True)
    name = name_in(path)
    for installed in installed_rulesets():
        if installed.name == name:
            with suppress(ReadingStopped):
                faults.error("name", f"The name {name} is taken ({installed.origin}). Choose another.")
    return faults


def _read(path: Path, thorough: bool) -> tuple[Ruleset | None, Faults]:
    """Return a file's ruleset and its faults. A file that is past a limit has no ruleset."""
    file = RulesetFile(path, thorough)
    reader = RulesetReader(file)
    try:
        ruleset = reader.read()
        if thorough:
            try_outcomes(file, reader.commands)
    except ReadingStopped:
        return None, file
    return ruleset, file
