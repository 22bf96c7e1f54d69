"""A vault's notes at one moment, by path and by name."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from engine.base.text import fold

if TYPE_CHECKING:
    from engine.pages.note_index import Note


def name_of(path: str) -> str:
    return path.rpartition("/")[2][: -len(".md")]


def searched_names(name: str, aliases: Sequence[str]) -> str:
    return " ".join(map(fold, (name, *aliases)))


def is_at(path: str, typed: str) -> bool:
    """Say whether a note's path ends in the folders and name that were typed."""
    wanted = [fold(part) for part in typed.removesuffix(".md").split("/") if part.strip(".")]
    return [fold(part) for part in path[: -len(".md")].split("/")][-len(wanted) :] == wanted


class NoteList:
    """Until it `is_complete`, some notes have only their paths."""

    def __init__(self, notes: Mapping[str, "Note"], is_complete: bool = True) -> None:
        self.by_path, self.is_complete = notes, is_complete
        self.searched_names: dict[str, str] = {}
        self._by_name: dict[str, list[str]] = {}
        self._by_alias: dict[str, list[str]] = {}
        for path in sorted(notes, key=str.lower):
            self.searched_names[path] = searched_names(name_of(path), notes[path].aliases)
            self._by_name.setdefault(fold(name_of(path)), []).append(path)
            for alias in set(map(fold, notes[path].aliases)):
                self._by_alias.setdefault(alias, []).append(path)
        self.names = [name_of(path) for path in self.searched_names]

    def called(self, typed: str) -> Sequence[str]:
        """Return the paths of the notes of this name. One at the very path that was typed is meant alone."""
        name = typed.removesuffix(".md").rpartition("/")[2]
        paths = [path for path in self.named(name) if is_at(path, typed)]
        return [path for path in paths if path.count("/") == typed.strip("./").count("/")] or paths

    def named(self, name: str) -> Sequence[str]:
        return self._by_name.get(fold(name), ())

    def also_called(self, alias: str) -> Sequence[str]:
        return self._by_alias.get(fold(alias), ())
