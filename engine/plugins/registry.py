"""Finds the rulesets, and loads each when it is first used. A bad one costs only itself."""

import os
import sys
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import redirect_stdout, suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from pkgutil import resolve_name
from typing import NoReturn, cast

from engine.api.declarations import Command
from engine.api.ruleset import INTERFACE, Ruleset
from engine.api.scene import Scene, private
from engine.base.errors import Refusal, cause
from engine.base.folders import config_folder
from engine.base.lines import Span
from engine.base.text import advice, cite, clean, closest, find, fold
from engine.commands import common_commands
from engine.parsing.binder import Binder
from engine.plugins.declaration_checks import find_problems
from engine.plugins.entry_points import BUNDLED, EntryPoint, entry_points
from engine.plugins.guards import guarded
from engine.plugins.ruleset_names import name_in
from engine.runtime.draft import Draft
from engine.runtime.verbs import by_words
from engine.runtime.words import split

BUNDLED_FOLDER = Path(__file__).parents[1] / "rulesets"
_GIVEN = "given"


@dataclass
class Source:
    """Where a ruleset comes from and, once it has been tried, how that went."""

    name: str
    origin: str
    make: Callable[[], object]
    ruleset: Ruleset | None = None
    failure: str | None = None
    path: Path | None = None
    last_good: Ruleset | None = None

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
    """A name goes to its first claimant: bundled code, packages, `folder`'s files, the user's, bundled files.

    Bundled files come last because they came later: people may have been using their names already.
    """

    def __init__(self, folder: Path | None = None, extra: Collection[Ruleset] = ()) -> None:
        self._installed = [*map(_given, extra), *_packages()]
        self._folders = list(
            {os.path.realpath(each): each for each in (folder, config_folder()) if each}.values()
        )
        self._stamps = _stamps(self._folders)
        self._files = {path: _from_file(path) for path in self._stamps}
        self._bundled_files = [_bundled(name, path) for name, path in bundled_files().items()]
        self._sort_out()

    def _sort_out(self) -> None:
        first_bundled = [source for source in self._installed if source.origin in (_GIVEN, BUNDLED)]
        others = [*self._installed[len(first_bundled) :], *self._files.values()]
        taken = {fold(source.name) for source in (*first_bundled, *others)}
        later_bundled = [source for source in self._bundled_files if fold(source.name) not in taken]
        self.bundled_later = frozenset(source.name for source in later_bundled)
        self.sources: list[Source] = []
        self.missing: dict[str, str] = {}
        self._by_name: dict[str, Source] = {}
        self._stand_ins: dict[str, Ruleset] = {}
        self._commands: dict[str, Mapping[str, Command]] = {}
        for source in (*first_bundled, *later_bundled, *others):
            if (first := self._by_name.setdefault(fold(source.name), source)) is not source:
                source = replace(
                    source, ruleset=None, failure=f"The name {source.name} is taken ({first.origin})."
                )
            self.sources.append(source)

    def refresh(self) -> bool:
        """Take in the ruleset files that were added, changed or removed, and say whether any was."""
        stamps = _stamps(self._folders)
        if stamps == self._stamps:
            return False
        old = self._files
        self._files = {
            path: old[path] if stamp == self._stamps.get(path) else _changed(path, old.get(path))
            for path, stamp in stamps.items()
        }
        self._stamps = stamps
        self._sort_out()
        return True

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
    return Source(ruleset.name, _GIVEN, lambda: ruleset)


def _packages() -> list[Source]:
    """Where two packages claim a name, the order of the alphabet decides, and not that of the disk."""
    found: dict[tuple[str, str], Source] = {}
    for source in map(_from_package, entry_points()):
        found.setdefault((source.origin, source.name), source)
    return sorted(found.values(), key=lambda source: (source.origin != BUNDLED, source.origin))


def _from_package(point: EntryPoint) -> Source:
    failure = None if point.target else "Its list of entry points is damaged. Install it again."
    return Source(clean(point.name), point.origin, partial(resolve_name, point.target), failure=failure)


def bundled_files() -> dict[str, Path]:
    """Each is named for its game, so none is read until it is played."""
    return {path.stem: path for path in sorted(BUNDLED_FOLDER.glob("*.toml"))}


def _bundled(name: str, path: Path) -> Source:
    return Source(name, BUNDLED, partial(_load_file, path), path=path)


def _stamps(folders: Iterable[Path]) -> dict[Path, tuple[int, ...]]:
    """Return each ruleset file in these folders, with what changes when it is saved."""
    stamps: dict[Path, tuple[int, ...]] = {}
    for folder in folders:
        with suppress(OSError, ValueError), os.scandir(folder / "rulesets") as entries:
            for entry in sorted(entries, key=lambda entry: entry.name):
                if entry.name.endswith(".toml") and not entry.name.startswith("."):
                    stamps[Path(entry)] = _stamp(entry)
    return stamps


def _stamp(entry: os.DirEntry[str]) -> tuple[int, ...]:
    try:
        status = entry.stat()
    except OSError:
        return ()  # Reading it will say what is wrong.
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino


def _from_file(path: Path) -> Source:
    return Source(name_in(path), clean(str(path)), partial(_load_file, path), path=path)


def _load_file(path: Path) -> Ruleset:
    from engine.plugins.toml_rulesets import load_ruleset  # Most tables start without.

    return load_ruleset(path)


def _changed(path: Path, old: Source | None) -> Source:
    """Whoever is editing a file in play is told what is wrong with it. A fault must not stop the game."""
    from engine.plugins.toml_rulesets import warnings_in

    new = _from_file(path)
    if not old or not (good := old.last_good or old.ruleset):
        return new
    if not (ruleset := new.load()):
        notice = f"The ruleset's last good version is in play. {new.failure}"
        return _with_notice(old, good, notice)
    warnings = warnings_in(path)
    return _with_notice(new, ruleset, warnings[0]) if warnings else new


def _with_notice(source: Source, ruleset: Ruleset, notice: str) -> Source:
    line = private("gm", Span(notice, "bad"))
    noticing = replace(ruleset, panel=lambda scene: [line, *ruleset.panel(scene)])
    return replace(source, ruleset=noticing, last_good=ruleset)


def _stand_in(name: str) -> Ruleset:
    def initiative(scene: object, who: object) -> NoReturn:
        raise Refusal(f"The ruleset {name} is missing, so give each initiative, as in: Mira=12")

    return Ruleset(
        interface=INTERFACE, name=name, title=f"{name} (missing)", commands=(), initiative=initiative
    )
