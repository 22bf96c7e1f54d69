"""Finds a table or a creature by its name: in the campaign, its ruleset, the library, or those bundled."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, cast

from engine.api.declarations import Command
from engine.api.kinds import Args
from engine.api.scene import Scene
from engine.base import limits
from engine.base.errors import Refusal
from engine.base.lines import Span, Spans
from engine.base.plurals import find_either_number
from engine.base.text import advice, cite, find, fold, listing, plain, quote, starting
from engine.log.replies import Reply
from engine.parsing.common_kinds import LaterFlag, Words
from engine.parsing.usage import surplus
from engine.runtime.draft import Draft
from engine.runtime.words import split
from engine.storage.campaign.records import AnyKind

if TYPE_CHECKING:
    from engine.importing.library import Library, LibraryContents, LibraryFile, LibraryIndex, LibraryItem

_MOST_COMPARED = 500
_BUNDLED = "bundled"


class Listed(NamedTuple):
    """A record as it is `written`, which may have faults. `file` is None for any that is not of the library."""

    name: str
    written: object
    file: "LibraryFile | None" = None

    @property
    def path(self) -> Path:
        return self.file.path if self.file else Path()


def library_of(draft: Draft) -> "Library":
    """Return the library that the campaign can read, which is opened once for the game."""
    from engine.importing.library import Library

    return draft.reader(Library)


class Catalogue:
    """The records of one kind, whoever asks. The library is not opened while the campaign has the answer."""

    def __init__(self, draft: Draft, kind: AnyKind) -> None:
        self._draft, self._kind = draft, kind
        self._of_ruleset = kind.of_ruleset(draft.ruleset)
        self._of_campaign = kind.of(draft.campaign)
        self._own = {fold(name): name for name in (*self._of_ruleset, *self._of_campaign)}

    @cached_property
    def _contents(self) -> "LibraryContents | None":
        if not self._kind.in_library:
            return None
        return library_of(self._draft).contents()

    @cached_property
    def _index(self) -> "LibraryIndex | None":
        if not self._contents:
            return None
        return self._contents.index(self._kind.key)

    @cached_property
    def origins(self) -> Mapping[str, str]:
        """Return each name that means one record, with where that record is."""
        origins = dict.fromkeys(self._own.values(), self._draft.ruleset.name)
        for name in origins:
            if name in self._of_campaign:
                origins[name] = "campaign"
        origins |= dict.fromkeys(self._bundled, _BUNDLED)
        if not self._index:
            return origins
        for name, item in self._index.items.items():
            if self._own and fold(name) in self._own:
                name = item.full_name  # The short name means the campaign's own.
            origins[name] = item.file.name
        return origins

    @cached_property
    def _bundled(self) -> Mapping[str, object]:
        """Return the bundled records, but for each whose name would find one of the person's own."""
        theirs = list(self._own.values())
        if self._index:
            theirs += [item.name for item in self._index.items.values()]
        return {
            name: record
            for name, record in self._kind.bundled().items()
            if not starting(name, theirs) and not find_either_number(name, starting(name[:-1], theirs))
        }

    @property
    def problems(self) -> Sequence[str]:
        return self._contents.problems if self._contents else ()

    def own(self, name: str) -> Listed | None:
        """Return the campaign's record of this name, or else its ruleset's."""
        spelling = self._own.get(fold(name))
        if spelling is None:
            return None
        if spelling in self._of_campaign:
            return Listed(spelling, self._of_campaign[spelling])
        return Listed(spelling, self._of_ruleset[spelling])

    def exactly(self, name: str, near: "LibraryFile | None" = None) -> Listed | None:
        """Return the record of this whole name. Where several files have one, the file `near` settles it."""
        own = self.own(name)
        if own or not self._index:
            return own
        items: Sequence[LibraryItem] = self._index.called(name)
        if not items:
            return self._of_bundled(find(name, self._bundled))
        items = [item for item in items if item.file is near] or items
        if len(items) > 1:
            choices = listing(quote(item.full_name) for item in items)
            raise Refusal(f"More than one file has a {self._kind.noun} {cite(name)}. Type {choices}.")
        file, spelling = items[0]
        return Listed(spelling, file.record(self._kind.key, spelling), file)

    def find(self, typed: str, command: Command | None = None) -> Listed:
        """Return the record of this name, or the only one whose name begins so, as typed for `command`."""
        found = self.exactly(typed) or self._only_one_starting(typed)
        found = found or self._of_bundled(find_either_number(typed, self._bundled))
        if found:
            return found
        if command:
            self._check_for_surplus(typed, command)
        raise self.missing(typed)

    def _of_bundled(self, name: str | None) -> Listed | None:
        return Listed(name, self._bundled[name]) if name else None

    def _only_one_starting(self, typed: str) -> Listed | None:
        if not fold(typed):
            return None
        names = starting(typed, self._own.values())
        if not names:
            begun = starting(typed, self.origins)
            names = [name for name in begun if name not in self._bundled] or begun
        if not names:
            return None
        if len(names) > 1:
            raise Refusal(f"{cite(typed)} could be {listing(map(quote, names))}. Type more of it.")
        return self.exactly(names[0])

    def _check_for_surplus(self, typed: str, command: Command) -> None:
        """Refuse a known name with one or two words after it, and say that those words are the fault."""
        words = typed.split()
        for size in (1, 2):
            if len(words) > size and self.exactly(" ".join(words[:-size])):
                raise surplus(command, self._draft.seat, split(" ".join(words[-size:])).words)

    def missing(self, typed: str) -> Refusal:
        """Return the refusal for a name that no record has."""
        message = f"There is no {self._kind.noun} {cite(typed)}. {self._hint(typed)}"
        return Refusal("\n".join([message, *self.problems[:3]]))

    def _hint(self, typed: str) -> str:
        words = plain(typed).split()
        names = list(self.origins)
        alike = [name for name in names if all(word in plain(name) for word in words)]
        if alike:
            return f"Did you mean {listing(alike)}?"
        after_first_word = find(" ".join(words[1:]), names)
        if after_first_word:
            return f"Did you mean {after_first_word}? Any other word goes after the name."
        if len(names) > _MOST_COMPARED:
            # Comparing spellings is slow, and a slip is seldom in the first letter.
            names = starting(typed[:1], names) or names[:_MOST_COMPARED]
        return advice(typed, names)

    def listing(self, how_to_get_one: str) -> Reply:
        """List the names, a line for each place that they come from."""
        by_origin: dict[str, list[str]] = {}
        for name, origin in self.origins.items():
            by_origin.setdefault(origin, []).append(name)
        lines: list[Spans] = [
            (Span(f"{origin}: ", "dim"), Span(" · ".join(names))) for origin, names in by_origin.items()
        ]
        lines = lines or [(Span(f"There are no {self._kind.key} yet. {how_to_get_one}"),)]
        lines += [(Span(problem, "bad"),) for problem in self.problems]
        return Reply(title=self._kind.key.title(), lines=lines, details={self._kind.key: list(self.origins)})


@dataclass(frozen=True, kw_only=True)
class CatalogueName(Words):
    """A name, with or without quotes, that its command looks up. Only completion needs the whole list."""

    of: AnyKind
    longest: int = 3 * limits.NAME

    def choices(self, scene: Scene, args: Args) -> list[str]:
        draft = cast(Draft, scene)
        if not draft.seat.is_gm:
            return []
        return list(Catalogue(draft, self.of).origins)


def flag_after_name(kind: AnyKind) -> LaterFlag:
    """Return a flag that leaves whole a name such as "Hidden One" or "Unique Items"."""
    return LaterFlag(names=lambda draft: kind.of(draft.campaign))
