"""A vault's notes at one moment, by path and by name."""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, TypeVar
from unicodedata import normalize

from engine.base.text import fold, plain

if TYPE_CHECKING:
    from engine.pages.note_index import Note

T = TypeVar("T")


def name_of(path: str) -> str:
    """Return a note's name: that of its file, without the ending."""
    return path.rpartition("/")[2][: -len(".md")]


def best_spelled(typed: str, found: Sequence[T], spelling_of: Callable[[T], str]) -> Sequence[T]:
    """Narrow down things whose names match loosely: to those spelled just as typed, or else so but for case."""
    if len(found) < 2:
        return found
    exact = [thing for thing in found if normalize("NFC", spelling_of(thing)) == normalize("NFC", typed)]
    return exact or [thing for thing in found if plain(spelling_of(thing)) == plain(typed)] or found


def searched_names(name: str, aliases: Sequence[str]) -> str:
    """Return a page's names in the form that is searched."""
    return " ".join(map(fold, (name, *aliases)))


def is_at(path: str, typed: str) -> bool:
    """Say whether a note's path ends in the folders and name that were typed."""
    wanted = [fold(part) for part in typed.removesuffix(".md").split("/") if part.strip(".")]
    parts = [fold(part) for part in path[: -len(".md")].split("/")]
    return parts[-len(wanted) :] == wanted


class NoteList:
    """Finds notes by name or alias. Until it `is_complete`, some have only their paths."""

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
        """Return the paths of the notes of this name. One at the very path, or spelled just so, is meant alone."""
        name = typed.removesuffix(".md").rpartition("/")[2]
        matching = [path for path in self.named(name) if is_at(path, typed)]
        paths = best_spelled(name, matching, name_of)
        depth = typed.strip("./").count("/")
        return [path for path in paths if path.count("/") == depth] or paths

    def named(self, name: str) -> Sequence[str]:
        return self._by_name.get(fold(name), ())

    def also_called(self, alias: str) -> Sequence[str]:
        return self._by_alias.get(fold(alias), ())
