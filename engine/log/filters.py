"""Log filters. They are matched against a seat's view of an entry, so a search gives no secret away."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from engine.base.errors import Refusal
from engine.base.text import advice, cite, clean, fold, has_word, plain, starting
from engine.log.entry_view import EntryView, view_entry
from engine.log.facts import BETWEEN_ENTRIES, facts_of
from engine.log.sorts import SORTS
from engine.log.summaries import FACTS, WORDS
from engine.model.campaign import Campaign, new_id
from engine.model.entries import Entry
from engine.model.seats import Seat
from engine.storage.history.history import History, LogPage

KEYS = ("who", "verb", "rules", "outcome", "session", "day", "tag", "is", "not")
# Words that a view adds to an entry, and that its stored record therefore lacks.
_LABELS = "amends typed seeded secret undone"
_PLAIN = re.compile("[a-z0-9~-]+")
_TAGGED = re.compile(rb"\ntags = |#[^ ]")
_RANGE = re.compile(r"([0-9]{1,9})(?:\s*[-–]\s*([0-9]{1,9}))?")


def filters_in(text: str) -> list[str]:
    """Split filters typed on one line. Quotes hold spaces, as in `"outcome:very bad"`."""
    return [word.replace('"', "") for word in re.findall(r'(?:[^\s"]|"[^"]*"?)+', text)]


class _Filter(NamedTuple):
    """Finds the entries with a fact that it `accepts`, or else with its `words`.

    Where the index does not help, a record is parsed only if its lower-cased bytes hold all the `needles`.
    """

    accepts: Callable[[str, str], bool] | None = None
    words: str = ""
    needles: Sequence[re.Pattern[bytes]] = ()
    negated: bool = False

    def matches(self, view: EntryView) -> bool:
        if self.accepts:
            return any(self.accepts(*fact) for fact in facts_of(view)) != self.negated
        return (self.words in plain(view.text)) != self.negated

    def places(self, page: LogPage, reader: str) -> set[int] | None:
        """Return where in a run the entries are that it finds, if the index knows."""
        if self.accepts:
            facts = FACTS.recalled(page, reader)
            if facts is None:
                return None
            return {place for key, value, places in facts if self.accepts(key, value) for place in places}
        texts = WORDS.recalled(page, reader)
        if texts is None:
            return None
        if self.words not in texts:
            return set()
        return {place for place, text in enumerate(texts.split(BETWEEN_ENTRIES)) if self.words in text}


class Query:
    """Some filters, as one seat searches with them.

    `keys` are the keys that they use. `unknown` has a warning for each word that only looks like a keyed filter.
    """

    def __init__(self, filters: Sequence[str], seat: Seat, campaign: Campaign) -> None:
        self.seat = seat
        self._campaign = campaign
        self._last_session = 0  # Until the log is read, `session:last` is that of any new entry.
        self._wants_last_session = False
        self.keys: set[str] = set()
        self.unknown: list[str] = []
        read = [self._read(text) for text in dict.fromkeys(map(clean, filters))]
        self._filters = [filter for filter in read if filter]

    @property
    def is_everything(self) -> bool:
        return not self._filters

    @property
    def words(self) -> list[str]:
        """Return the texts that every match has in it, without case or accents."""
        return [filter.words for filter in self._filters if filter.words and not filter.negated]

    def matches(self, view: EntryView) -> bool:
        return all(filter.matches(view) for filter in self._filters)

    def entries(self, history: History, backwards: bool = False) -> Iterator[EntryView]:
        return chain.from_iterable(self.pages(history, backwards))

    def pages(
        self, history: History, backwards: bool = False, after: int = 0, before: int | None = None
    ) -> list[Iterator[EntryView]]:
        """Return lazy readers of the log between two numbers, each of which finds its next entry quickly."""
        readers = map(self.matching, self.searched(history, backwards, after, before))
        if self.is_everything and self.seat.is_gm:  # No entry is passed over, so one reader is quick enough.
            return [chain.from_iterable(readers)]
        return list(readers)

    def searched(
        self, history: History, backwards: bool = False, after: int = 0, before: int | None = None
    ) -> Iterator[LogPage]:
        """Return the pages to look through, having settled which session is the last."""
        if self._wants_last_session:
            self._last_session = _last_session(history, self.seat)
        return history.pages(backwards, after, before)

    def matching(self, page: LogPage) -> Iterator[EntryView]:
        """Yield the seat's view of each entry of a page that passes the filters."""
        for entry in self._candidates(page):
            view = view_entry(entry, self.seat.reader, page.index)
            if view and self.matches(view):
                yield view

    def _indexed_places(self, page: LogPage) -> set[int] | None:
        """Return where in a run the entries are that pass every filter, if the index knows."""
        places = set(range(page.run.length))
        for filter in self._filters:
            found = filter.places(page, self.seat.reader)
            if found is None:
                return None
            if filter.negated:
                places -= found
            else:
                places &= found
            if not places:
                break
        return places

    def _candidates(self, page: LogPage) -> Iterator[Entry]:
        """Return the entries of a page that may match: by the index, or else by a search of their bytes."""
        places = self._indexed_places(page)
        if places is not None:
            if not places:
                return iter(())
            start = page.whole.start
            return page.numbered([number for number in page.numbers if number - start in places])
        needles = [needle for filter in self._filters if not filter.negated for needle in filter.needles]

        def is_likely(data: bytes) -> bool:
            lowered = data.lower()
            return all(needle.search(lowered) for needle in needles)

        return page.holding(is_likely, also=page.added_to)

    def _read(self, text: str) -> _Filter | None:
        """Read one filter. Return None for one that is still being typed, which matches everything."""
        negated = False
        while text[:4].lower() == "not:":
            text, negated = text[4:], not negated
        if not text:
            return None
        key, colon, value = text.partition(":")
        key, value = key.lower(), value.strip()
        if not colon or key not in KEYS:
            if colon and key.isalpha() and not text[len(key) + 1 :].startswith((" ", "/")):
                self.unknown.append(f"{cite(key)} is no filter, so it is sought as text. {advice(key, KEYS)}")
            return _words(text)._replace(negated=negated)
        if not value:
            return None
        if key == "is" and not starting(value, SORTS):
            self.unknown.append(f"{cite(text)} is no filter, so it is sought as text. {advice(value, SORTS)}")
            return _words(text)._replace(negated=negated)
        self.keys.add(key)
        readers = {
            "who": self._who,
            "verb": _verb,
            "rules": _rules,
            "outcome": _outcome,
            "session": self._session,
            "day": _day,
            "tag": _tag,
            "is": _sort,
        }
        return readers[key](value)._replace(negated=negated)

    def _who(self, typed: str) -> _Filter:
        characters, name = self._campaign.characters, typed.rstrip("*")
        visible = {character.name: id for id, character in characters.items() if self.seat.sees(character)}
        names = [known for known in visible if fold(known) == fold(typed)] or starting(name, visible)
        if not names:
            names = [known for known in visible if has_word(known, name)]
        ids = {visible[known] for known in names}

        def is_meant(found: str, wanted: str) -> bool:
            if "*" in typed:
                return found.startswith(wanted)
            return found == wanted

        # An id is made from someone's first name, which players may never have known. They find whoever has
        # been removed only by a name that the entry shows them.
        shown, stem = fold(name), fold(new_id(name))

        def accepts(key: str, value: str) -> bool:
            if key == "who" and value not in characters and self.seat.is_gm:
                return is_meant(fold(value.partition("~")[0]), stem)
            return (key == "who" and value in ids) or (key == "name" and is_meant(value, shown))

        return _Filter(accepts, needles=[_needle("\nabout = "), *_name_needles(shown, stem, ids)])

    def _session(self, text: str) -> _Filter:
        if text.lower() == "last":
            self._wants_last_session = True
            return _having("session", lambda number: self._last_session in (0, int(number)))
        first, last = _read_range(text, "a session's number. Try session:3, session:2-4 or session:last.")
        needles = []
        if first == last:
            needles.append(_needle(f"\nsession = {first}\n"))
        return _having("session", lambda number: first <= int(number) <= last, needles)


def _read_range(text: str, expected: str) -> tuple[int, int]:
    """Return the ends of a range such as 2-4, or of a single number."""
    match = _RANGE.fullmatch(text)
    if not match:
        raise Refusal(f"{cite(text)} is not {expected}")
    first, last = sorted((int(match[1]), int(match[2] or match[1])))
    return first, last


def _day(text: str) -> _Filter:
    first, last = _read_range(text, "a day's number. Try day:4 or day:4-9.")
    return _having("day", lambda number: first <= int(number) <= last, [_needle("date = {")])


def _last_session(history: History, seat: Seat) -> int:
    """Return the newest session that has more than its title, as far as this seat knows."""
    views = (view_entry(entry, seat.reader, history.index) for entry in history.standing() if entry.undoable)
    played = (view.session for view in views if view and view.verb != "session")
    return next(played, history.index.session.number)


def _having(wanted: str, test: Callable[[str], bool], needles: Sequence[re.Pattern[bytes]] = ()) -> _Filter:
    """Return a filter for the entries with a fact of this key whose value passes a test."""
    return _Filter(lambda key, value: key == wanted and test(value), needles=needles)


def _words(text: str) -> _Filter:
    words = plain(text)
    # A record keeps a line in pieces, which part at punctuation: "Mira" and "'s turn".
    pieces = (piece for piece in re.findall(r"[^\W_]+", words) if piece not in _LABELS)
    return _Filter(words=words, needles=[_needle(piece) for piece in pieces])


def _name_needles(folded: str, stem: str, ids: Collection[str]) -> list[re.Pattern[bytes]]:
    """Return a needle for the records with one of these ids or this name, if they are plain enough to seek."""
    if folded != stem or not all(_PLAIN.fullmatch(text) for text in (folded, *ids)):
        return []
    spaced = r"[\s_'-]*".join(folded)
    # A name with accents may be spelled in any way, and then its record has a line `search`.
    return [re.compile("|".join([spaced, "\nsearch = ", *(f'"{id}"' for id in ids)]).encode())]


def _needle(text: str) -> re.Pattern[bytes]:
    return re.compile(re.escape(text.encode()))


def _verb(typed: str) -> _Filter:
    """Return the filter for a verb. `verb:fight` finds both `fight start` and `fight end`."""
    wanted = fold(typed.lstrip("/"))
    needles = []
    if _PLAIN.fullmatch(wanted):
        needles.append(re.compile(f'\nverb = "/?{wanted[0]}'.encode()))
    return _having(
        "verb", lambda verb: wanted in (fold(verb.lstrip("/")), fold(verb.partition(" ")[0])), needles
    )


def _rules(name: str) -> _Filter:
    return _having("rules", lambda rules: fold(rules).startswith(fold(name)))


def _outcome(text: str) -> _Filter:
    return _having("outcome", lambda outcome: outcome == fold(text), [_needle("outcome = ")])


def _sort(typed: str) -> _Filter:
    wanted = starting(typed, SORTS)[0]
    return _having("is", lambda sort: sort == wanted)


def _tag(text: str) -> _Filter:
    return _having("tag", lambda tag: tag in (fold(text), fold(text.lstrip("#"))), [_TAGGED])
