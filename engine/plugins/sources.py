"""The places that a ruleset can come from, and how it is loaded from each."""

import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from engine.api.ruleset import Ruleset
from engine.api.scene import private
from engine.base.errors import Refusal, cause
from engine.base.lines import Span
from engine.base.text import clean
from engine.plugins.declaration_checks import find_problems
from engine.plugins.entry_points import BUNDLED, installed_rulesets
from engine.plugins.guards import guarded
from engine.plugins.ruleset_names import name_in


@dataclass
class RulesetSource:
    """Where a ruleset comes from and, once it has been tried, how that went."""

    name: str
    origin: str
    make: Callable[[], object]
    ruleset: Ruleset | None = None
    failure: str | None = None
    path: Path | None = None
    # While `ruleset` carries a notice about its file, this is the same ruleset without the notice.
    last_good: Ruleset | None = None

    def load(self) -> Ruleset | None:
        """Return the ruleset, making it at the first call. If that fails, return None and set `failure`."""
        if self.ruleset or self.failure:
            return self.ruleset
        try:
            with redirect_stdout(sys.stderr):  # What a plugin prints must not end up in JSON.
                made = self.make()
            self.failure = clean(" ".join(find_problems(made, self.name))) or None
            if not self.failure and isinstance(made, Ruleset):
                self.ruleset = guarded(made)
        except KeyboardInterrupt:
            raise
        except Refusal as refusal:
            self.failure = clean(str(refusal) or cause(refusal))
        except BaseException as error:
            self.failure = clean(cause(error))
        return self.ruleset


def given_source(ruleset: Ruleset) -> RulesetSource:
    """Return the source of a ruleset that a program has handed in."""
    return RulesetSource(ruleset.name, "given", lambda: ruleset)


def package_sources() -> list[RulesetSource]:
    """Return the rulesets of installed packages, sorted so that the disk's order never decides a clash."""
    sources = [RulesetSource(name, origin, load) for name, origin, load in installed_rulesets()]
    return sorted(sources, key=lambda source: source.origin)


def bundled_file_source(name: str, path: Path) -> RulesetSource:
    return RulesetSource(name, BUNDLED, partial(_load_file, path), path=path)


def file_source(path: Path) -> RulesetSource:
    return RulesetSource(name_in(path), clean(str(path)), partial(_load_file, path), path=path)


def changed_file_source(path: Path, old: RulesetSource | None) -> RulesetSource:
    """Return the source of a file that has just been saved.

    If its ruleset is in play, a fault must not stop the game: the last good version stays, and the game
    master's panel says what is wrong.
    """
    from engine.plugins.toml_rulesets import warnings_in

    new = file_source(path)
    if old is None:
        return new
    last_good = old.last_good or old.ruleset
    if last_good is None:
        return new
    ruleset = new.load()
    if ruleset is None:
        return _with_notice(old, last_good, f"The ruleset's last good version is in play. {new.failure}")
    warnings = warnings_in(path)
    if warnings:
        return _with_notice(new, ruleset, warnings[0])
    return new


def _load_file(path: Path) -> Ruleset:
    from engine.plugins.toml_rulesets import load_ruleset  # Most tables start without.

    return load_ruleset(path)


def _with_notice(source: RulesetSource, ruleset: Ruleset, notice: str) -> RulesetSource:
    """Return a source whose ruleset shows the game master a notice at the top of its panel."""
    line = private("gm", Span(notice, "bad"))
    with_notice = replace(ruleset, panel=lambda scene: [line, *ruleset.panel(scene)])
    return replace(source, ruleset=with_notice, last_good=ruleset)
