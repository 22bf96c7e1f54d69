"""The TOML files in `library/`. Nothing is read until it is asked for, and then no more than is needed."""

import os
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from engine.base.errors import Refusal
from engine.base.folders import config_folder
from engine.base.stamps import Stamp, stamp_toml_files
from engine.base.text import clean, fold
from engine.importing.staging import finish_import
from engine.importing.values import as_record
from engine.model.campaign import Tree
from engine.storage.campaign.faults import Faults, Keys
from engine.storage.toml.decoding import decode, parse_toml, read_bytes, with_clean_keys
from engine.storage.toml.headings import find_headings

FOLDER = "library"
FORMAT = 1
SECTIONS = ("tables", "creatures")
MOST_BYTES = 100_000_000


class LibraryFile:
    """One file. Its headings give the names, so a record is parsed only when it is used."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.name = clean(path.stem)
        self._text = decode(read_bytes(path, MOST_BYTES), path).replace("\r\n", "\n")
        self._spans: dict[str, dict[str, list[range]]] = {section: {} for section in SECTIONS}
        self._whole: Tree | None = None  # All of it, if its layout means that it had to be parsed whole.
        top = self._find_headings()
        if top is None or top.keys() & SECTIONS:
            top = self._whole = self._parse(self._text)
        Keys(top, "", ("format",), Faults(path)).check_format(FORMAT)
        self.source = top.get("source")

    def names(self, section: str) -> list[str]:
        """Return the names of its tables, or of its creatures."""
        if self._whole is None:
            return list(self._spans[section])
        return list(as_record(self._whole.get(section)))

    def record(self, section: str, name: str) -> object:
        """Return a record as it is written, unchecked."""
        if self._whole is not None:
            return self._whole[section][name]
        spans = self._spans[section][name]
        try:
            tree = self._parse("".join(self._text[span.start : span.stop] for span in spans))
        except Refusal:
            tree = self._parse(self._on_their_own_lines(spans))  # So that the refusal names the right line.
        return tree[section][name]

    def _on_their_own_lines(self, spans: Sequence[range]) -> str:
        """Return the text of some spans, with empty lines for the rest of the file above them."""
        text = ""
        for span in spans:
            text += "\n" * (self._text.count("\n", 0, span.start) - text.count("\n"))
            text += self._text[span.start : span.stop]
        return text

    def _parse(self, text: str) -> Tree:
        text, tree = parse_toml(text, self.path)
        return with_clean_keys(tree, text)

    def _find_headings(self) -> Tree | None:
        """Note where each record lies. Return the keys above them, or None if the file is laid out otherwise."""
        headings = find_headings(self._text, SECTIONS)
        if headings is None:
            return None
        for section, name, span in headings:
            self._spans[section].setdefault(clean(name), []).append(span)
        if not headings:
            return self._parse(self._text)
        return self._parse(self._text[: headings[0].span.start])


class LibraryItem(NamedTuple):
    """A table or creature of the library."""

    file: LibraryFile
    name: str

    @property
    def full_name(self) -> str:
        return f"{self.file.name}/{self.name}"


class LibraryIndex:
    """The names of one section. Where two files have the same one, each goes by its full name."""

    def __init__(self, files: Sequence[LibraryFile], section: str) -> None:
        self._files: dict[str, list[LibraryFile]] = {}
        self._items: dict[str, list[LibraryItem]] = {}
        for file in files:
            self._files.setdefault(fold(file.name), []).append(file)
            for name in file.names(section):
                self._items.setdefault(fold(name), []).append(LibraryItem(file, name))

    @cached_property
    def items(self) -> Mapping[str, LibraryItem]:
        """Every item, by the shortest name that means only it."""
        items = {}
        for namesakes in self._items.values():
            if len(namesakes) == 1:
                items[namesakes[0].name] = namesakes[0]
            else:
                items.update({item.full_name: item for item in namesakes})
        return items

    def called(self, name: str) -> Sequence[LibraryItem]:
        """Return the items that have this name, or this full name."""
        if fold(name) in self._items:
            return self._items[fold(name)]
        file_name, _, own_name = name.partition("/")
        files = self._files.get(fold(file_name), ())
        return [item for item in self._items.get(fold(own_name), ()) if item.file in files]


class LibraryContents:
    """The library's files as they were at one moment. `problems` tell of those that cannot be read."""

    def __init__(self, stamps: Mapping[Path, Stamp], known: Mapping[Path, LibraryFile]) -> None:
        self.stamps = stamps
        self.problems: list[str] = []
        self.files: dict[Path, LibraryFile] = {}
        self._indexes: dict[str, LibraryIndex] = {}
        for path in stamps:
            try:
                self.files[path] = known.get(path) or LibraryFile(path)
            except Refusal as refusal:
                self.problems.append(str(refusal))

    def index(self, section: str) -> LibraryIndex:
        """Return the names of all the tables, or of all the creatures."""
        if section not in self._indexes:
            self._indexes[section] = LibraryIndex(list(self.files.values()), section)
        return self._indexes[section]


class Library:
    """The folder beside a campaign, and the user's. Of two files with one name, the campaign's is used."""

    def __init__(self, campaign_folder: Path) -> None:
        self._users_folder = config_folder() / FOLDER
        self._campaigns_folder = campaign_folder / FOLDER
        self._contents = LibraryContents({}, {})

    def exists(self) -> bool:
        return any(map(os.path.isdir, (self._users_folder, self._campaigns_folder)))

    def contents(self) -> LibraryContents:
        """Return what is there now. Files that have not changed are not read again."""
        finish_import(self._campaigns_folder)
        in_both = stamp_toml_files(self._users_folder) | stamp_toml_files(self._campaigns_folder)
        paths = {path.name: path for path in in_both}
        stamps = {path: in_both[path] for _, path in sorted(paths.items())}
        old = self._contents
        if stamps != old.stamps:
            unchanged = {
                path: file for path, file in old.files.items() if old.stamps[path] == stamps.get(path)
            }
            self._contents = LibraryContents(stamps, unchanged)
        return self._contents
