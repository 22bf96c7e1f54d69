"""Finds the rulesets, and loads each when it is first used. A bad one costs only itself."""

import os
import sys
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import redirect_stdout
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from pkgutil import resolve_name
from typing import NoReturn, cast

from engine.api.declarations import Command
from engine.api.ruleset import INTERFACE, Ruleset
from engine.api.scene import Scene
from engine.base.errors import Refusal, cause
from engine.base.folders import config_folder
from engine.base.text import advice, cite, clean, closest, find, fold
from engine.commands import common_commands
from engine.parsing.binder import Binder
from engine.plugins.declaration_checks import find_problems
from engine.plugins.entry_points import EntryPoint, entry_points
from engine.plugins.guards import guarded
from engine.runtime.draft import Draft
from engine.runtime.verbs import by_words
from engine.runtime.words import split

_BUNDLED = "bundled"


@dataclass
class Source:
    """Where a ruleset comes from and, once it has been tried, how that went."""

    name: str
    origin: str
    make: Callable[[], object]
    ruleset: Ruleset | None = None
    failure: str | None = None

    def load(self) -> Ruleset | None:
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
        except BaseException as error:
            self.failure = clean((str(error) if isinstance(error, Refusal) else "") or cause(error))
        return self.ruleset


class Registry:
    """A name goes to its first claimant: bundled, then packages, then `folder`'s files, then the user's."""

    def __init__(self, folder: Path | None = None, extra: Collection[Ruleset] = ()) -> None:
        self.sources = [*map(_given, extra), *_packages(), *_files(folder, config_folder())]
        self.missing: dict[str, str] = {}
        self._by_name: dict[str, Source] = {}
        self._stand_ins: dict[str, Ruleset] = {}
        self._commands: dict[str, Mapping[str, Command]] = {}
        for source in self.sources:
            if (first := self._by_name.setdefault(fold(source.name), source)) is not source:
                source.failure = f"The name {source.name} is taken ({first.origin})."

    @property
    def names(self) -> list[str]:
        return [source.name for source in self._by_name.values()]

    def load(self, name: str) -> Ruleset:
        if not (source := self._by_name.get(fold(name))):
            raise Refusal(f"There is no ruleset {cite(name)}. {advice(name, self.names)}")
        if not (ruleset := source.load()):
            raise Refusal(f"The ruleset {source.name} ({source.origin}) cannot be used. {source.failure}")
        return ruleset

    def in_use(self, name: str) -> Ruleset:
        """Return a campaign's ruleset. One that cannot be had gets a stand-in, and a message in `missing`."""
        if name not in self._stand_ins:
            try:
                return self.load(name)
            except Refusal as refusal:
                self.missing[name] = str(refusal) if find(name, self.names) else self._how_to_get(name)
                self._stand_ins[name] = _stand_in(name)
        return self._stand_ins[name]

    def loaded_among(self, names: Collection[str]) -> list[Ruleset]:
        sources = (source for source in self._by_name.values() if source.name in names)
        return [ruleset for source in sources if (ruleset := source.load())]

    def commands(self, ruleset: Ruleset) -> Mapping[str, Command]:
        """Return every command under a ruleset, by its folded words."""
        if ruleset.name not in self._commands:
            self._commands[ruleset.name] = by_words(ruleset.commands, common_commands())
        return self._commands[ruleset.name]

    def run_common(self, scene: Scene, verb: str, arguments: str) -> None:
        """Do a common command's work as a part of the command in hand, whoever else has its word."""
        command = next(command for command in common_commands() if command.name == verb)
        command.run(scene, Binder(command, split(arguments), cast(Draft, scene)).bind().args)

    def _how_to_get(self, name: str) -> str:
        near = closest(name, self.names)
        return (
            f"There is no ruleset {cite(name)}. {f'Did you mean {near}? If not, install' if near else 'Install'} "
            f"the package that provides it, or put {clean(name)}.toml in rulesets/ beside the campaign. "
            "Its sheets are kept meanwhile."
        )


def _given(ruleset: Ruleset) -> Source:
    return Source(ruleset.name, "given", lambda: ruleset)


def _packages() -> list[Source]:
    """Where two packages claim a name, the order of the alphabet decides, and not that of the disk."""
    found: dict[tuple[str, str], Source] = {}
    for source in map(_from_package, entry_points()):
        found.setdefault((source.origin, source.name), source)
    return sorted(found.values(), key=lambda source: (source.origin != _BUNDLED, source.origin))


def _from_package(point: EntryPoint) -> Source:
    origin = _BUNDLED if point.package == "tableside" else clean(f"package {point.package}")
    failure = None if point.target else "Its list of entry points is damaged. Install it again."
    return Source(clean(point.name), origin, partial(resolve_name, point.target), failure=failure)


def _files(*folders: Path | None) -> Iterator[Source]:
    for folder in {os.path.realpath(it): it for it in folders if it}.values():
        for path in sorted((folder / "rulesets").glob("[!.]*.toml")):
            from engine.plugins.toml_rulesets import load_ruleset, name_in  # Most tables start without.

            yield Source(name_in(path), clean(str(path)), partial(load_ruleset, path))


def _stand_in(name: str) -> Ruleset:
    def initiative(scene: object, who: object) -> NoReturn:
        raise Refusal(f"The ruleset {name} is missing, so give each initiative, as in: Mira=12")

    return Ruleset(
        interface=INTERFACE, name=name, title=f"{name} (missing)", commands=(), initiative=initiative
    )
