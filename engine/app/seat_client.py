"""One seat's way into a game. A screen is given nothing else, so it cannot show what the seat may not know."""

from collections.abc import Callable, Iterator, Mapping, Sequence

from engine.api.declarations import Command
from engine.api.ruleset import PluginFailure
from engine.app.game import Game
from engine.base.errors import Refusal
from engine.base.lines import Spans
from engine.log.entry_view import EntryView, view_entry
from engine.log.filters import Query
from engine.log.replies import Job, Progress, Reply, Request
from engine.model.campaign import Character
from engine.model.changes import Change
from engine.model.entries import Entry
from engine.model.seats import Seat
from engine.parsing import forms
from engine.parsing.completion import Hint, complete
from engine.parsing.forecast import Forecast, foresee
from engine.parsing.help import ruleset_help
from engine.runtime.hand_edits import describe
from engine.runtime.words import split
from engine.views.table import SheetView, TableView, key_of, view_sheet, view_table


class SeatClient:
    """`selected` is the key of the character in view. With None, WHO has no default."""

    def __init__(self, game: Game, seat: Seat) -> None:
        self.game = game
        self.seat = seat
        self.selected: str | None = None

    @property
    def actor(self) -> str | None:
        """Return the key of the character that WHO defaults to."""
        character = self._default()
        return key_of(character) if character else None

    def submit(self, line: str) -> Reply | Job | Request:
        try:
            return self.game.submit(line, self.seat, self._default())
        except Refusal as refusal:
            raise self._fit_to_tell(refusal) from refusal.__cause__

    def run(self, line: str) -> Reply:
        return self.finish(self.submit(line))

    def finish(self, answer: Reply | Job | Request) -> Reply:
        """See a command to its end, for a front end with no screen."""
        if isinstance(answer, Request):
            raise Refusal(f"{answer.verb} works only on the screen.")
        return self.work(answer, lambda share: None) if isinstance(answer, Job) else answer

    def work(self, job: Job, progress: Progress) -> Reply:
        try:
            return job.work(progress)
        except Refusal as refusal:
            raise self._fit_to_tell(refusal) from refusal.__cause__

    def subscribe(self, listener: Callable[[EntryView | None], None]) -> Callable[[], None]:
        """Hear of each change, with its entry if this seat may read it."""
        return self.game.subscribe(lambda entry: listener(self._view(entry) if entry else None))

    def view(self) -> TableView:
        return view_table(self.game.draft(self.seat))

    def sheet(self, key: str) -> SheetView | None:
        character = self._character(key)
        return view_sheet(self.game.draft(self.seat), character) if character else None

    def entry(self, id: int) -> EntryView | None:
        entry = self.game.history.get(id)
        return self._view(entry) if entry else None

    def query(self, filters: Sequence[str]) -> Query:
        return Query(filters, self.seat, self.game.campaign)

    def pages(
        self, filters: Sequence[str] = (), backwards: bool = False, after: int = 0, before: int | None = None
    ) -> list[Iterator[EntryView]]:
        """Return lazy readers of the log between two ids. Each is a few milliseconds' worth of searching."""
        return self.query(filters).pages(self.game.history, backwards, after, before)

    @property
    def session_starts(self) -> list[int]:
        return self.game.history.index.session_starts

    @property
    def commands(self) -> list[Command]:
        return [it for it in self.game.draft(self.seat).commands.values() if self.seat.may(it.role)]

    @property
    def macros(self) -> Mapping[str, str]:
        return self.game.campaign.macros if self.seat.is_gm else {}

    def rulesets(self) -> list[tuple[str, str, str]]:
        """Load every ruleset, and return the name, the title and a word about each."""
        listed = []
        for name in self.game.registry.names if self.seat.is_gm else ():
            try:
                ruleset = self.game.registry.load(name)
                listed.append((name, ruleset.title, ruleset.help.partition(". ")[0]))
            except Refusal:
                listed.append((name, name, "Failed to load; choose it to see why"))
        return listed

    def describe(self, changes: Sequence[Change]) -> list[str]:
        names = {id: it.name for id, it in self.game.campaign.characters.items() if self.seat.sees(it)}
        return [describe(change, names) for change in changes]

    def complete(self, line: str) -> Hint:
        return complete(self.game.draft(self.seat, self._default()), line)

    def form(self, verb: str, values: Mapping[str, str]) -> forms.Form:
        return forms.form(self.game.draft(self.seat, self._default()), verb, values)

    def forecast(self, line: str) -> Forecast | None:
        """Return the odds of a line, not yet counted, if it is a roll whose odds this seat may know."""
        try:
            return foresee(self.game.draft(self.seat, self._default()), split(line))
        except Refusal:
            return None

    def rules_help(self) -> list[Spans]:
        return ruleset_help(self.game.draft(self.seat))

    def _view(self, entry: Entry) -> EntryView | None:
        return view_entry(entry, self.seat.reader, self.game.history.index)

    def _character(self, key: str | None) -> Character | None:
        return next(
            (it for it in self.game.campaign.characters.values() if key_of(it) == key and self.seat.sees(it)),
            None,
        )

    def _default(self) -> Character | None:
        """A player may look at anyone, but acts as one of their own."""
        if self.selected is None:
            return None
        selected = self._character(self.selected)
        if self.seat.is_gm or (selected and self.seat.plays(selected)):
            return selected
        return next(filter(self.seat.plays, self.game.campaign.characters.values()), None)

    def _fit_to_tell(self, refusal: Refusal) -> Refusal:
        """A plugin's error and a fault in the file may hold anything, so a player is given neither."""
        if self.seat.is_gm:
            return refusal
        if isinstance(refusal, PluginFailure):
            return Refusal(refusal.summary)
        if self.game.path.name in str(refusal) or self.game.store.folder.name in str(refusal):
            return Refusal("Not done, because it could not be saved. Tell the game master.")
        return refusal
