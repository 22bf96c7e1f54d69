"""Tells an evening as a person would want to read it. It is made from one seat's entries, so it has no more."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from engine.base.lines import Span, Spans
from engine.base.text import count
from engine.log.entry_view import EntryView
from engine.log.happenings import Happening
from engine.log.recap_ledger import Ledger
from engine.log.recap_wording import crowd, in_one_line, names_in, without_working_lines
from engine.log.sorts import has_parts
from engine.log.stored_words import clauses_after
from engine.model.calendar import WorldDate
from engine.model.campaign import Character
from engine.storage.campaign.records import AnyKind

# By verb, the sort of passage for an entry that is told just as the log has it.
_TOLD_AS_LOGGED = {"note": "note", "say": "talk", "whisper": "talk"}


class Passage(NamedTuple):
    """A heading, or one thing that happened. `line` has no links in it, and is told after any `lead`.

    Its `sort` is session, date, day, scene, note, talk, met, fate, thing, roll, fight, or the noun of a kind of record.
    """

    sort: str
    line: Spans
    lead: str = ""

    @property
    def led_line(self) -> Spans:
        if self.lead:
            return Span(self.lead, "dim"), *self.line
        return self.line


@dataclass
class _FightSoFar:
    """A fight as far as it has gone. `at` is the place of its passage, which each later entry rewrites."""

    at: int
    rounds: int = 1
    fighters: dict[str, str] = field(default_factory=dict)  # Names, by id.
    fallen: dict[str, str] = field(default_factory=dict)
    is_over: bool = False

    def line(self) -> Spans:
        length = count(self.rounds, "round")
        if not self.is_over:
            length += " so far"
        spans = [Span("A fight", "name"), Span(f" of {length}")]
        if self.fighters:
            spans += [Span(": "), Span(crowd(self.fighters.values()))]
        spans.append(Span("."))
        if self.fallen:
            spans += [Span(" "), Span(f"{crowd(self.fallen.values())} fell.", "bad")]
        return tuple(spans)


def recap(
    happenings: Iterable[Happening], kinds: Sequence[AnyKind], is_tagged: Callable[[int], bool]
) -> list[Passage]:
    """Return the passages that tell of some entries.

    A roll that the game master has tagged is told to whoever saw it, though the tag itself is not.
    """
    teller = _Teller(kinds, is_tagged)
    for happening in happenings:
        teller.take(happening)
    passages = [passage for passage in teller.passages if passage.line]
    if passages and passages[-1].sort == "day":
        passages.pop()
    return passages


class _Teller:
    """Builds the passages, one entry at a time."""

    def __init__(self, kinds: Sequence[AnyKind], is_tagged: Callable[[int], bool]) -> None:
        self.passages: list[Passage] = []
        self._kinds, self._is_tagged = kinds, is_tagged
        self._session: int | None = None
        self._heading_at = 0
        self._world_day: int | None = None
        self._fight: _FightSoFar | None = None
        self._met_in_session: set[str] = set()
        self._party: set[str] = set()  # The ids of those who are known to have been of it.
        self._begin_scene()

    def take(self, happening: Happening) -> None:
        """Tell of the next entry, as far as it is worth telling."""
        entry = happening.entry
        if entry.session != self._session:
            self._begin_session(entry)
            self._party |= {who.id for who in happening.seen_before if not who.npc}
        if entry.date and entry.date.day != self._world_day:
            self._begin_day(entry.date)
        if self._ledger.add(happening):
            self._rewrite("", Passage("thing", self._ledger.line()))
        if not happening.is_of_someone_hidden:
            self._tell_lines(happening)
        elif entry.verb == "scene":
            self._tell_scene(happening)
        self._follow_fight(happening)
        for before, after in happening.people:
            self._tell_arrival(before, after)
            if before:
                self._tell_fate(before, after, happening)

    def _tell_lines(self, happening: Happening) -> None:
        """Tell what an entry says, if it is of a sort that belongs in the story."""
        entry = happening.entry
        kind = self._kind_told_by(entry)
        is_remarked = entry.note or entry.tags or self._is_tagged(entry.id) or entry.added_notes
        if kind:
            if not happening.is_of_something_hidden(kind):
                self._tell_record(kind, entry.lines[0])
        elif entry.verb == "session":
            self.passages[self._heading_at] = Passage("session", entry.lines[0][:1])
        elif entry.verb == "scene":
            self._tell_scene(happening)
        elif entry.verb in ("item", "give") or (entry.verb in ("reveal", "note") and entry.revises):
            pass  # It is told in the scene's sums, or with the earlier entry that it is about.
        elif entry.verb in _TOLD_AS_LOGGED:
            self._add(_TOLD_AS_LOGGED[entry.verb], in_one_line(entry.lines))
        elif has_parts(entry) and not (entry.verb == "macro run" and entry.verdicts and is_remarked):
            self._tell_parts(happening)
        elif is_remarked:
            lines = entry.lines if entry.verdicts else without_working_lines(entry.lines)
            self._add("roll", in_one_line(lines))
            for line in entry.lines:  # A macro may both roll and reveal.
                self._tell_handouts(line, happening)

    def _tell_parts(self, happening: Happening) -> None:
        """Tell the notes, handouts and scene among what a wait or a macro did. The rest shows in its changes."""
        for line in happening.entry.lines:
            self._tell_handouts(line, happening)
            if any(span.style == "note" for span in line):
                self._add("note", in_one_line([line]))
            elif line[0].style == "rule" and line[0].text == happening.scene:
                self._begin_scene()
                self._add("scene", line[:1])

    def _tell_handouts(self, line: Spans, happening: Happening) -> None:
        """Tell what one line of a wait or a macro reveals. A wait may have joined several lines in it."""
        for kind in self._kinds:
            for told in clauses_after(kind.in_recap.label, line):
                if not happening.was_taken_back(told[0].text):
                    self._tell_record(kind, told)

    def _begin_day(self, date: WorldDate) -> None:
        """Head what follows with the world's day. A day of which nothing was told gives up its heading."""
        self._world_day = date.day
        self._begin_scene()
        if self.passages[-1].sort == "day":
            self.passages.pop()
        self._add("day", (Span(date.day_text, "kept"),))

    def _begin_session(self, entry: EntryView) -> None:
        self._session, self._heading_at, self._fight = entry.session, len(self.passages), None
        self._met_in_session = set()
        self._begin_scene()
        self._add("session", (Span(f"Session {entry.session}", "rule"),))
        self._add("date", (Span(entry.dateline, "dim"),))
        self._world_day = entry.date.day if entry.date else None

    def _begin_scene(self) -> None:
        self._ledger = Ledger()
        # By what befell them, such as "joined", the names that share a passage in this scene.
        self._together: dict[str, list[str]] = {}
        # By its sort and name, the place of each passage of this scene that later entries rewrite.
        self._places: dict[tuple[str, str], int] = {}

    def _tell_scene(self, happening: Happening) -> None:
        self._begin_scene()
        self._add("scene", happening.entry.lines[0][:1])
        for who in happening.found_in_scene:
            self._meet(who)

    def _kind_told_by(self, entry: EntryView) -> AnyKind | None:
        """Return the kind of record that an entry is about, if the kind has such entries told."""
        for kind in self._kinds:
            is_told = entry.verb == "reveal" or entry.verb in kind.in_recap.verbs
            if is_told and (kind.in_recap.detail or kind.noun) in entry.details:
                return kind
        return None

    def _tell_record(self, kind: AnyKind, line: Spans) -> None:
        lead = kind.in_recap.lead or kind.noun.capitalize()
        passage = Passage(kind.noun, in_one_line([line]), f"{lead}: ")
        if kind.in_recap.latest_only:
            self._rewrite("".join(names_in(passage.line)), passage)
        else:
            self.passages.append(passage)

    def _tell_arrival(self, before: Character | None, after: Character) -> None:
        """Tell of someone who joins the party, or whom it meets."""
        if after.hidden:
            return
        if not after.npc and after.id not in self._party:
            self._party.add(after.id)
            self._rewrite("joined", Passage("met", (self._with_others(after, "joined"), Span(" joined"))))
        elif after.npc and (before is None or before.hidden):
            self._meet(after)

    def _meet(self, who: Character) -> None:
        if who.name not in self._met_in_session:
            self._met_in_session.add(who.name)
            self._rewrite("met", Passage("met", (Span("Met "), self._with_others(who, "met"))))

    def _tell_fate(self, before: Character, after: Character, happening: Happening) -> None:
        """Tell of a death, a return to life or a level gained. Foes who die in a fight are told with it."""
        name = Span(after.name, "name")
        if after.dead and not before.dead and not (after.is_foe and self._fight):
            self._add("fate", (name, Span(" died", "bad")))
        elif before.dead and not after.dead:
            self._add("fate", (name, Span(" came back to life", "good")))
        level = happening.level_gained(before, after)
        if level and after.name not in self._together.get("joined", ()):
            reached = f"reached level {level}"
            self._rewrite(reached, Passage("fate", (self._with_others(after, reached), Span(f" {reached}"))))

    def _with_others(self, who: Character, befell: str) -> Span:
        """Name someone, after those whom the same thing befell in this scene."""
        names = self._together.setdefault(befell, [])
        names.append(who.name)
        return Span(crowd(dict.fromkeys(names)), "name")

    def _follow_fight(self, happening: Happening) -> None:
        """Bring the passage about the present fight up to date."""
        entry = happening.entry
        if entry.verb == "fight start" or (not self._fight and entry.verb == "next"):
            self._fight = _FightSoFar(len(self.passages))
            self._add("fight", ())
        fight = self._fight
        if not fight:
            return
        fight.rounds = happening.round_reached or fight.rounds
        fight.fighters |= {who.id: who.name for who in happening.fighters}
        for before, after in happening.people:
            if after.down and before and not before.down:
                fight.fallen[after.id] = after.name
        fight.is_over = happening.ends_fight
        self.passages[fight.at] = Passage("fight", fight.line())
        if fight.is_over:
            self._fight = None

    def _add(self, sort: str, line: Spans) -> None:
        self.passages.append(Passage(sort, line))

    def _rewrite(self, name: str, passage: Passage) -> None:
        """Put a passage in place of this scene's earlier one of the same sort and name, or else add it."""
        at = self._places.setdefault((passage.sort, name), len(self.passages))
        self.passages[at : at + 1] = [passage]
