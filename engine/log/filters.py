"""Log filters. They are matched against a seat's view of an entry, so a search gives no secret away."""

import re
from collections.abc import Callable, Iterator, Sequence

from engine.base.errors import Refusal
from engine.base.text import cite, clean, fold, plain, starting
from engine.log.entry_view import EntryView, view_entry
from engine.model.campaign import Campaign, new_id
from engine.model.entries import Entry
from engine.model.seats import Seat
from engine.storage.history import History

# Words that a view adds to an entry, and that its stored record therefore lacks.
_LABELS = "amends typed seeded secret undone"


def filters_in(text: str) -> list[str]:
    """Split filters typed on one line. Quotes hold spaces, as in `"outcome:very bad"`."""
    return [word.replace('"', "") for word in re.findall(r'(?:[^\s"]|"[^"]*"?)+', text)]


class Query:
    def __init__(self, filters: Sequence[str], seat: Seat, campaign: Campaign) -> None:
        self._seat = seat
        self._campaign = campaign
        self._tests: list[Callable[[EntryView], bool]] = []
        self._needles: list[str] = []
        keyed = {
            "who": self._who,
            "rules": self._rules,
            "outcome": self._outcome,
            "session": self._session,
            "tag": self._tag,
        }
        for text in dict.fromkeys(map(clean, filters)):
            key, colon, value = text.partition(":")
            if not colon or key.lower() not in keyed:
                self._words(text)
            elif value.strip():  # One that is still being typed matches everything.
                keyed[key.lower()](value.strip())

    def matches(self, view: EntryView) -> bool:
        return all(test(view) for test in self._tests)

    def pages(
        self, history: History, backwards: bool = False, after: int = 0, before: int | None = None
    ) -> list[Iterator[EntryView]]:
        def matching(entries: Iterator[Entry]) -> Iterator[EntryView]:
            views = (view_entry(entry, self._seat.reader, history.index) for entry in entries)
            return (view for view in views if view and self.matches(view))

        remarked = set(history.index.remarks) if self._needles else set()
        pages = history.pages(self._needles, backwards=backwards, after=after, before=before, also=remarked)
        return [matching(page) for page in pages]

    def _words(self, text: str) -> None:
        wanted = plain(text)
        self._tests.append(lambda view: wanted in plain(view.text))
        # A record keeps a line in pieces, which part at punctuation: "Mira" and "'s turn".
        self._needles += [word for word in re.findall(r"[^\W_]+", wanted) if word not in _LABELS]

    def _who(self, name: str) -> None:
        characters = self._campaign.characters
        visible = {it.name: id for id, it in characters.items() if self._seat.sees(it)}
        names = [it for it in visible if fold(it) == fold(name)] or starting(name.rstrip("*"), visible)
        ids = {visible[it] for it in names}
        # Someone who has been removed since is found by the id that their name would have made.
        past = fold(new_id(name.rstrip("*")))

        def is_meant(id: str) -> bool:
            stem = fold(id.partition("~")[0])
            return id in ids or (
                id not in characters and (stem.startswith(past) if "*" in name else stem == past)
            )

        self._tests.append(lambda view: any(map(is_meant, view.about)))
        self._needles.append("about = ")

    def _rules(self, name: str) -> None:
        self._tests.append(lambda view: fold(view.rules).startswith(fold(name)))

    def _outcome(self, text: str) -> None:
        def same(outcome: str | None) -> bool:
            return outcome is not None and fold(outcome) == fold(text)

        self._tests.append(lambda view: same(view.outcome) or any(same(it.outcome) for it in view.verdicts))
        self._needles += ["outcome = "]

    def _session(self, number: str) -> None:
        if not (number.isascii() and number.isdigit() and len(number) < 10):
            raise Refusal(f"{cite(number)} is not a session's number. Try session:3.")
        self._tests.append(lambda view: view.session == int(number))
        self._needles.append(f"session = {int(number)}")

    def _tag(self, tag: str) -> None:
        self._tests.append(lambda view: fold(tag) in map(fold, view.tags))
        self._needles.append("tags = ")
