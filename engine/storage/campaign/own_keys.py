"""A person's own keys in the campaign file, where a later release has given the same word a meaning.

Such a key is theirs if its value does not fit that meaning, or if a release saved it that did not know the
word. The campaign holds it as though it had been renamed already. The file is renamed to match only
when something needs the word. Until then `own_keys`, in the file, lists those that would pass for the new thing.
"""

from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from engine.base.text import find, own_name
from engine.model.changes import Change, Path
from engine.storage.campaign.faults import Faults, FileFault

LIST = "own_keys"
# A release is known by the format of its history. These are the keys of a character that each gave a meaning.
_NEW_ON_CHARACTERS = {
    2: ("neutral", "at", "private", "items", "counters", "actions"),
    3: ("dead",),
}
# Never add to these. Any later key at the top of the file is newer than format 2.
_NEW_AT_THE_TOP_IN_2 = (
    "scene", "vault", "pages", "revealed_notes", "clocks", "stash", "stash_actions", "creatures",
)  # fmt: skip


class OwnKey(NamedTuple):
    """One of a person's own keys.

    `path` is where the new meaning would go in the campaign, and `written` how the file spells the key. `fault`
    says why its value does not fit that meaning, if it does not.
    """

    path: Path
    written: str
    renamed: str
    fault: FileFault | None

    @property
    def fits(self) -> bool:
        return self.fault is None

    @property
    def label(self) -> str:
        return ".".join(self.path)

    def is_needed_for(self, change: Change) -> bool:
        """Say whether a change touches this key, under either of its names."""
        return change.path[: len(self.path)] in (self.path, (*self.path[:-1], self.renamed))


class OwnKeys:
    """Sorts one file's later keys. `seen` has the label of each, and `found` those that are a person's own."""

    def __init__(self, known: Collection[str]) -> None:
        self.known = set(known)
        self.seen: set[str] = set()
        self.found: list[OwnKey] = []

    def sort(
        self,
        table: Mapping[str, Any],
        readers: Mapping[str, Callable[[Any, str, Faults], Any]],
        owner: Path,
        where: str,
        faults: Faults,
    ) -> dict[str, Any]:
        """Return a table with each later key read by its reader, or else under the name that it will be given."""
        result = dict(table)
        for key, read in readers.items():
            written = key if key in table else find(key, table)
            if not written:
                continue
            value = result.pop(written)
            path = (*owner, key)
            label = ".".join(path)
            place = f"{where}.{written}".lstrip(".")
            self.seen.add(label)
            trial = Faults(faults.path)
            meant = read(value, place, trial)
            error = trial.first_error
            if not error and label not in self.known:
                faults.found += trial.found
                if meant:
                    result[key] = meant
                continue
            own = OwnKey(path, written, own_name(written, table), error)
            self.found.append(own)
            result[own.renamed] = value
            faults.warn(place, f"This is kept as written, and not read. {_why_unread(own, place)}")
        return result


def _why_unread(own: OwnKey, place: str) -> str:
    """Say why the key at `place` is taken for a person's own."""
    if own.fault is None:
        return f'It is older than its meaning. To have it read, take "{own.label}" out of {LIST}.'
    if own.fault.where in ("", place):
        return own.fault.message
    return f"{own.fault.where[:200]}: {own.fault.message}"


def is_newer_than(format: int, label: str) -> bool:
    """Say whether a later key had no meaning yet for the release that wrote a history of this format."""
    owner, _, key = label.rpartition(".")
    in_format_2 = _NEW_ON_CHARACTERS[2] if owner else _NEW_AT_THE_TOP_IN_2
    return format < (2 if key in in_format_2 else 3)


def as_own_keys(change: Change, format: int) -> Change:
    """Return a change that was stored in an earlier format, with any key that has since got a meaning renamed."""
    later = [key for since, keys in _NEW_ON_CHARACTERS.items() if since > format for key in keys]
    if change.path[0] == "characters" and len(change.path) > 2:
        return replace(change, path=(*change.path[:2], _renamed(change.path[2], later), *change.path[3:]))
    if change.path[0] in ("characters", "encounters"):
        before, after = _with_own_keys(change.before, later), _with_own_keys(change.after, later)
        return replace(change, before=before, after=after)
    return change


def _with_own_keys(value: object, later: Collection[str]) -> object:
    """Rename the keys of a character, or of each in an encounter's list. Other values stay as they are."""
    if isinstance(value, list):
        return [_with_own_keys(member, later) for member in value]
    if isinstance(value, Mapping):
        return {_renamed(key, later): item for key, item in value.items()}
    return value


def _renamed(key: str, later: Collection[str]) -> str:
    if find(key, later):
        return own_name(key, ())
    return key
