"""Tells an evening as a person would want to read it. It is made from one seat's entries, so it has no more."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from engine.base.lines import Span, Spans
from engine.base.text import count, listing
from engine.log.entry_view import EntryView
from engine.model.links import as_labels

Sort = Literal["session", "date", "scene", "note", "talk", "met", "page", "clock", "thing", "roll", "fight"]

_TOLD_AS_LOGGED: dict[str, Sort] = {
    "note": "note",
    "say": "talk",
    "whisper": "talk",
}
_ARRIVALS = ("add", "encounter", "spawn")
_NUMBERED = re.compile(r"(.+) [0-9]+")


class Passage(NamedTuple):
    """A heading, or one thing that happened. `line` has no links in it."""

    sort: Sort
    line: Spans


@dataclass
class _Fight:
    """`at` is the place of its passage, which is written once all of it is known."""

    at: int
    rounds: int = 1
    who: dict[str, None] = field(default_factory=dict)
    fallen: dict[str, None] = field(default_factory=dict)
    is_over: bool = False

    def line(self) -> Spans:
        length = count(self.rounds, "round") + ("" if self.is_over else " so far")
        who = (Span(": "), Span(_crowd(self.who))) if self.who else ()
        fell = (Span(" "), Span(f"{_crowd(self.fallen)} fell.", "bad")) if self.fallen else ()
        return Span("A fight", "name"), Span(f" of {length}"), *who, Span("."), *fell


def recap(
    entries: Iterable[EntryView], players: Collection[str], is_tagged: Callable[[int], bool]
) -> list[Passage]:
    """`players` are the names of the player characters, who are never said to be met.

    A roll that the game master has tagged is told to whoever saw it, though the tag itself is not.
    """
    teller = _Teller(players, is_tagged)
    for entry in entries:
        if not entry.undone and entry.verb not in ("undo", "redo"):
            teller.take(entry)
    return teller.passages


class _Teller:
    def __init__(self, players: Collection[str], is_tagged: Callable[[int], bool]) -> None:
        self.passages: list[Passage] = []
        self._players, self._is_tagged = players, is_tagged
        self._session: int | None = None
        self._heading = 0
        self._fight: _Fight | None = None
        self._known: set[str] = set()
        # In the present scene: who was met, and the place of each passage that later entries add to.
        self._met: list[str] = []
        self._places: dict[tuple[Sort, str], int] = {}

    def take(self, entry: EntryView) -> None:
        if entry.session != self._session:
            self._begin_session(entry)
        if entry.verb == "session":
            self.passages[self._heading] = Passage("session", entry.lines[0][:1])
        elif entry.verb == "scene":
            self._met, self._places = [], {}
            self._add("scene", entry.lines[0][:1])
            self._meet(line for line in entry.lines if line[0].text == "Here: ")
        elif entry.verb in _ARRIVALS:
            self._meet(
                line for line in entry.lines if line[0].text.startswith("Added") and not _is_unseen(line)
            )
        elif entry.verb == "reveal":
            self._revealed(entry)
        elif entry.verb == "tick" and "filled" in entry.details:
            self._clock(entry)
        elif entry.verb == "note" and entry.revises:
            pass  # It is told with the entry that it is on.
        elif entry.verb in _TOLD_AS_LOGGED:
            self._add(_TOLD_AS_LOGGED[entry.verb], _in_one_line(entry.lines))
        elif entry.verb in ("item", "give"):
            self._add("thing", _without_counts(line for line in entry.lines if not _is_working(line)))
        elif entry.note or entry.tags or self._is_tagged(entry.id) or _has_remarks(entry):
            self._add("roll", _in_one_line(entry.lines))
        elif not entry.verdicts and (used := [line for line in entry.lines if _uses_one(line)]):
            self._add("thing", _without_counts(used))  # A potion is worth telling, and each arrow is not.
        if entry.verb not in ("scene", "session", "reveal"):
            self._follow_fight(entry)

    def _begin_session(self, entry: EntryView) -> None:
        self._session, self._heading, self._fight = entry.session, len(self.passages), None
        self._met, self._places, self._known = [], {}, set()
        self._add("session", (Span(f"Session {entry.session}", "rule"),))
        self._add("date", (Span(f"{entry.time:%A} {entry.time.day} {entry.time:%B %Y}", "dim"),))

    def _revealed(self, entry: EntryView) -> None:
        """An entry that was revealed is told in its own place."""
        if "page" in entry.details:
            self._add("page", _in_one_line(entry.lines))
        elif "filled" in entry.details:
            self._clock(entry)
        elif not entry.revises:
            self._meet(entry.lines[:1])

    def _clock(self, entry: EntryView) -> None:
        line = _in_one_line(entry.lines[:1])
        self._replace("clock", "".join(_names(line)), line)

    def _meet(self, lines: Iterable[Spans]) -> None:
        new = [
            name
            for line in lines
            for name in _names(line)
            if name not in self._players and name not in self._known
        ]
        if new:
            self._known.update(new)
            self._met += new
            self._replace("met", "", (Span("Met "), Span(_crowd(self._met), "name")))

    def _follow_fight(self, entry: EntryView) -> None:
        headings = [line[0].text for line in entry.lines if line[0].style == "rule"]
        rounds = [int(heading[6:]) for heading in headings if re.fullmatch("Round [0-9]{1,9}", heading)]
        if entry.verb == "fight start" or (not self._fight and entry.verb == "next"):
            self._fight = _Fight(len(self.passages))
            self._add("fight", ())
        if not (fight := self._fight):
            return
        fight.rounds = rounds[-1] if rounds else fight.rounds
        for line in entry.lines:
            names = _names(line)[:1]
            if entry.verb in ("fight start", "join", "next"):
                fight.who |= dict.fromkeys(names)
            if any(span.text.endswith(("  DOWN", " is down")) for span in line if span.style != "note"):
                fight.fallen |= dict.fromkeys(names)
        fight.is_over = "The fight ends" in headings
        self.passages[fight.at] = Passage("fight", fight.line())
        self._fight = None if fight.is_over else fight

    def _add(self, sort: Sort, line: Spans) -> None:
        self.passages.append(Passage(sort, line))

    def _replace(self, sort: Sort, name: str, line: Spans) -> None:
        """A scene has one passage of this sort and name, in the place of the first."""
        at = self._places.setdefault((sort, name), len(self.passages))
        self.passages[at : at + 1] = [Passage(sort, line)]


def _names(line: Spans) -> list[str]:
    return [span.text for span in line if span.style == "name"]


def _is_unseen(line: Spans) -> bool:
    return any(span.style == "dim" and ("hidden" in span.text or "off stage" in span.text) for span in line)


def _in_one_line(lines: Sequence[Spans]) -> Spans:
    """Join an entry's lines, without its labels. Of a roll, the total and outcome are kept and the dice are not."""
    spans: list[Span] = []
    for line in lines:
        if kept := [
            Span(as_labels(text), style) for text, style in _without_working(line) if style != "label"
        ]:
            kept[0] = kept[0]._replace(text=kept[0].text.lstrip())
            spans += [Span(" · ", "dim"), *kept] if spans else kept
            while spans and not spans[-1].text.strip():
                spans.pop()
    return tuple(spans)


def _has_remarks(entry: EntryView) -> bool:
    return any(line[0].text == "» " for line in entry.lines)


def _uses_one(line: Spans) -> bool:
    return any(span.style == "dim" and span.text.startswith(" uses 1 ") for span in line)


def _without_counts(lines: Iterable[Spans]) -> Spans:
    """Join lines about things, leaving out how many are left."""
    return _in_one_line(
        [
            tuple(
                Span(text.partition(" · ")[0]) if style == "dim" else Span(text, style)
                for text, style in line
            )
            for line in lines
        ]
    )


def _is_working(line: Spans) -> bool:
    return _without_working(line) != line


def _without_working(line: Spans) -> Spans:
    equals = next(
        (at for at, span in enumerate(line) if span.text.endswith(" = ") and span.style != "note"), None
    )
    if equals is None:
        return line
    roller = (line[0], Span(" rolls ")) if line[0].style == "name" else ()
    return *roller, *line[equals + 1 :]


def _crowd(names: Collection[str]) -> str:
    """List names, with numbered copies counted together."""
    copies: dict[str, list[str]] = {}
    for name in names:
        numbered = _NUMBERED.fullmatch(name)
        copies.setdefault(numbered[1] if numbered else name, []).append(name)
    return listing(
        (some[0] if len(some) == 1 else f"{stem} ×{len(some)}" for stem, some in copies.items()), "and", 30
    )
