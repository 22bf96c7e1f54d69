"""Finds the rulesets, and loads each when it is first used. A bad one costs only itself."""

import os
from collections.abc import Collection, Mapping
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import NoReturn, cast

from engine.api.declarations import Command
from engine.api.ruleset import INTERFACE, Ruleset
from engine.api.scene import Scene
from engine.base.errors import Refusal
from engine.base.folders import config_folder
from engine.base.stamps import Stamp, stamp_toml_files
from engine.base.text import advice, cite, clean, closest, find, fold
from engine.commands import common_commands
from engine.parsing.binder import Binder
from engine.plugins.entry_points import BUNDLED
from engine.plugins.sources import (
    RulesetSource,
    bundled_file_source,
    changed_file_source,
    file_source,
    given_source,
    package_sources,
)
from engine.runtime.draft import Draft
from engine.runtime.verbs import by_words
from engine.runtime.words import split

BUNDLED_FOLDER = Path(__file__).parents[1] / "rulesets"


def bundled_files() -> dict[str, Path]:
    """Return the bundled TOML games by name. Each file is named for its game, so none needs reading."""
    return {path.stem: path for path in sorted(BUNDLED_FOLDER.glob("*.toml"))}


class Registry:
    """Every ruleset that a campaign in `folder` can use, by name.

    A name goes to its first claimant: bundled code, packages, `folder`'s files, the user's, bundled files.
    Bundled files come last because they came later: people may have been using their names already.
    """

    def __init__(self, folder: Path | None = None, extra: Collection[Ruleset] = ()) -> None:
        installed = package_sources()
        self._built_in = [given_source(ruleset) for ruleset in extra]
        self._built_in += [source for source in installed if source.origin == BUNDLED]
        self._packages = [source for source in installed if source.origin != BUNDLED]
        by_real_path = {os.path.realpath(each): each for each in (folder, config_folder()) if each}
        self._folders = list(by_real_path.values())
        self._stamps = self._stamp_files()
        self._files = {path: file_source(path) for path in self._stamps}
        self._bundled_files = [bundled_file_source(name, path) for name, path in bundled_files().items()]
        self._assign_names()

    def _stamp_files(self) -> dict[Path, Stamp]:
        stamps: dict[Path, Stamp] = {}
        for folder in self._folders:
            stamps |= stamp_toml_files(folder / "rulesets")
        return stamps

    def _assign_names(self) -> None:
        """Give each name to its first claimant, mark the others as failed, and empty the caches."""
        third_party = [*self._packages, *self._files.values()]
        taken = {fold(source.name) for source in (*self._built_in, *third_party)}
        bundled_later = [source for source in self._bundled_files if fold(source.name) not in taken]
        self.bundled_later = frozenset(source.name for source in bundled_later)
        self.sources: list[RulesetSource] = []
        self.missing: dict[str, str] = {}
        self._by_name: dict[str, RulesetSource] = {}
        self._stand_ins: dict[str, Ruleset] = {}
        self._commands: dict[str, Mapping[str, Command]] = {}
        for source in (*self._built_in, *bundled_later, *third_party):
            first = self._by_name.setdefault(fold(source.name), source)
            if first is not source:
                failure = f"The name {source.name} is taken ({first.origin})."
                source = replace(source, ruleset=None, failure=failure)
            self.sources.append(source)

    def refresh(self) -> bool:
        """Take in the ruleset files that were added, changed or removed, and say whether any was."""
        stamps = self._stamp_files()
        if stamps == self._stamps:
            return False
        files = {}
        for path, stamp in stamps.items():
            if stamp == self._stamps.get(path):
                files[path] = self._files[path]
            else:
                files[path] = changed_file_source(path, self._files.get(path))
        self._files, self._stamps = files, stamps
        self._assign_names()
        return True

    @property
    def names(self) -> list[str]:
        return [source.name for source in self._by_name.values()]

    def load(self, name: str) -> Ruleset:
        """Return the ruleset of this name, or refuse with the reason why it cannot be had."""
        source = self._by_name.get(fold(name))
        if source is None:
            raise Refusal(f"There is no ruleset {cite(name)}. {advice(name, self.names)}")
        ruleset = source.load()
        if ruleset is None:
            raise Refusal(f"The ruleset {source.name} ({source.origin}) cannot be used. {source.failure}")
        return ruleset

    def in_use(self, name: str) -> Ruleset:
        """Return a campaign's ruleset. One that cannot be had gets a stand-in, and a message in `missing`."""
        if name in self._stand_ins:
            return self._stand_ins[name]
        try:
            return self.load(name)
        except Refusal as refusal:
            if find(name, self.names):
                self.missing[name] = str(refusal)
            else:
                self.missing[name] = self._how_to_get(name)
        self._stand_ins[name] = _stand_in(name)
        return self._stand_ins[name]

    def loaded_among(self, names: Collection[str]) -> list[Ruleset]:
        """Load the rulesets of these names, and return those that can be used."""
        loaded = [source.load() for source in self._by_name.values() if source.name in names]
        return [ruleset for ruleset in loaded if ruleset]

    def commands(self, ruleset: Ruleset) -> Mapping[str, Command]:
        """Return every command under a ruleset, by its folded words."""
        if ruleset.name not in self._commands:
            self._commands[ruleset.name] = by_words(ruleset.commands, common_commands())
        return self._commands[ruleset.name]

    @cached_property
    def _common(self) -> dict[str, Command]:
        return {command.name: command for command in common_commands()}

    def run_common(self, scene: Scene, verb: str, arguments: str) -> None:
        """Do a common command's work as a part of the command in hand, whoever else has its word."""
        command = self._common[verb]
        command.run(scene, Binder(command, split(arguments), cast(Draft, scene)).bind().args)

    def _how_to_get(self, name: str) -> str:
        """Return the message for a ruleset that is nowhere to be found."""
        install = "Install"
        nearest = closest(name, self.names)
        if nearest:
            install = f"Did you mean {nearest}? If not, install"
        return (
            f"There is no ruleset {cite(name)}. {install} the package that provides it, "
            f"or put {clean(name)}.toml in rulesets/ beside the campaign. Its sheets are kept meanwhile."
        )


def _stand_in(name: str) -> Ruleset:
    """Return a ruleset with no rules, under which a campaign still opens."""

    def initiative(scene: object, who: object) -> NoReturn:
        raise Refusal(f"The ruleset {name} is missing, so give each initiative, as in: Mira=12")

    return Ruleset(
        interface=INTERFACE, name=name, title=f"{name} (missing)", commands=(), initiative=initiative
    )
