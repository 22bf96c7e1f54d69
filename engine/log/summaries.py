"""What the index keeps of each run: its words, facts and counts as each reader has them, and its changes.

A reader's summary is made from their own views, so nothing that is found in it or counted is a secret from them.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, Generic, Literal, TypeVar, cast

from engine.model.seats import ONLOOKER
from engine.storage.history.history import LogPage

T = TypeVar("T")


class Summary(Generic[T]):
    """One thing that is kept of a run for each reader. It is plain data of the type `T`, with lists for tuples."""

    def __init__(self, name: str) -> None:
        self._name = name

    def recalled(self, page: LogPage, reader: str) -> T | None:
        """Return a reader's summary of a run, or None if the index does not have it."""
        readers = page.recall("readers")
        if readers is None:
            return None
        return cast("T | None", page.recall(self._key(readers, reader)))

    def of(self, page: LogPage, reader: str) -> T:
        """Return a reader's summary of a run. If the index lacks it, all are made and kept."""
        kept = self.recalled(page, reader)
        if kept is not None:
            return kept
        made = summarise(page)
        return cast(T, made[self._key(made["readers"], reader)])

    def _key(self, readers: Sequence[str], reader: str) -> str:
        """Return what a reader's summary is kept under. A player whom the run never names has the onlooker's."""
        if reader not in readers:
            reader = ONLOOKER
        return f"{self._name} {reader}"


# Each entry's plain text, in order.
WORDS: Summary[str] = Summary("words")
# Each fact's key and value, and the places in the run of the entries that have it.
FACTS: Summary[list[tuple[str, str, list[int]]]] = Summary("facts")
# Each session's number, and its RollTally.
TALLIES: Summary[list[tuple[int, tuple[dict[str, str], Counter[str]]]]] = Summary("tallies")
# By its number, the lines and the note of each entry that changes something.
Causes = Mapping[str, tuple[list[str], str]]
CAUSES: Summary[Causes] = Summary("causes")
# For the game master alone: how many entries there are, with each SessionText; and `changes_data`.
MARKDOWN: Summary[tuple[int, list[tuple[int, str, str]]]] = Summary("markdown")
CHANGES: Summary[dict[str, list[Any]]] = Summary("changes")


def is_summarised(page: LogPage) -> bool:
    return page.recall("readers") is not None


def for_going_back(page: LogPage, kind: Literal["undoing", "made"]) -> Any:
    """Return what the past needs of a run. If the index lacks it, only that is made, in half the time of all."""
    kept = page.recall(kind)
    if kept is not None:
        return kept
    from engine.log.summarising import summaries_for_the_past

    return page.derive(summaries_for_the_past)[kind]


def summarise(page: LogPage) -> Mapping[str, Any]:
    """Make all of a run's summaries, keep them in the index, and return them by name."""
    from engine.log.summarising import summaries_of

    return page.derive(lambda entries: summaries_of(entries, page.whole, page.index))
