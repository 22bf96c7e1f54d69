"""One seat's way into a game. A screen is given nothing else, so it cannot show what the seat may not know."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, NamedTuple

from engine.api.declarations import Command
from engine.app.file_commands import FILE_COMMANDS
from engine.app.game import Game
from engine.app.seat_filter import SeatFilter
from engine.app.taps import entry_of_tap, tap_memo
from engine.base.errors import Refusal
from engine.base.lines import Spans
from engine.base.text import find, quote
from engine.commands.notes import NotesField, rewrite_notes
from engine.log.entry_view import EntryView
from engine.log.filters import Query
from engine.log.headings import Heading, Headings
from engine.log.replies import Job, Progress, Reply, Request, no_progress
from engine.model.campaign import Character
from engine.model.changes import Change
from engine.model.entries import Entry
from engine.model.seats import Seat
from engine.pages.journal import linked
from engine.parsing.forms import Form
from engine.parsing.help import ruleset_help
from engine.parsing.hints import Hint
from engine.parsing.roll_odds import RollOdds, prepare_odds
from engine.runtime.draft import Draft
from engine.runtime.hand_edits import describe
from engine.runtime.verbs import macro_text
from engine.runtime.words import split
from engine.views.cautions import cautions
from engine.views.table import CallView, CharacterView, SheetView, TableView, key_of, view_sheet, view_table
from engine.views.table_json import show_json
from engine.views.text import show_text
from engine.views.trial import Trial, try_line

if TYPE_CHECKING:
    from engine.app.journal_client import JournalClient
    from engine.app.past_client import PastClient
    from engine.views.choices import Choices
    from engine.views.slips import Slip

_ENTRIES_WHILE_NEW = 40


class RulesetView(NamedTuple):
    """A ruleset that can be chosen, with a few words `about` it."""

    name: str
    title: str
    about: str


class SeatClient:
    """All that one seat can see and do.

    `selected` is the key of the character in view. With None, WHO has no default.
    """

    def __init__(self, game: Game, seat: Seat) -> None:
        self._game = game
        self.seat = seat
        self._filter = SeatFilter(game, seat)
        self._headings = Headings()
        self.selected: str | None = None

    @cached_property
    def journal(self) -> "JournalClient":
        from engine.app.journal_client import JournalClient

        return JournalClient(self._game, self.seat)

    @cached_property
    def past(self) -> "PastClient":
        from engine.app.past_client import PastClient

        return PastClient(self._game, self.seat)

    @property
    def actor(self) -> str | None:
        """Return the key of the character that WHO defaults to."""
        character = self._acting_character()
        return key_of(character) if character else None

    def submit(self, line: str, tap: str = "") -> Reply | Job | Request:
        """Run a line as this seat. Return its reply, or slow work to do, or a request for the screen.

        A browser gives the id of its `tap`, which is kept with the entry.
        """
        try:
            answer = self._game.submit(line, self.seat, self._acting_character(), tap_memo(self.seat, tap))
        except Refusal as refusal:
            raise self._filter.refusal(refusal) from refusal.__cause__
        if isinstance(answer, Request) and answer.verb in FILE_COMMANDS:
            return FILE_COMMANDS[answer.verb](self._game, answer.args)
        if isinstance(answer, Request) and answer.verb == "past":
            return self.past.job(answer.args["id"])
        if isinstance(answer, Reply) and answer.entry:
            answer = answer._replace(
                entry=self._filter.entry_view(answer.entry), page=self._page_of_scene(answer.entry)
            )
        return answer

    def entry_of_tap(self, tap: str) -> EntryView | None:
        """Return the entry that one of this seat's taps wrote, on this server or an earlier one."""
        return self._filter.entry(entry_of_tap(self._game.history, self.seat, tap))

    @contextmanager
    def playing(self, key: str) -> Iterator[None]:
        """Have WHO default to one of this seat's characters meanwhile, whoever is selected."""
        self._own_character(key)
        selected, self.selected = self.selected, key
        try:
            yield
        finally:
            self.selected = selected

    def call(self, call_id: str) -> CallView:
        """Return a roll that was called for, unless that call has been withdrawn or replaced."""
        self._game.refresh()
        for call in self.view().calls:
            if call.id == call_id:
                return call
        raise Refusal("That roll is no longer being called for.")

    def answer(self, call_id: str, arguments: str = "") -> Reply | Job | Request:
        """Make a roll that was called for."""
        return self.submit(f"{self.call(call_id).answer} {arguments}")

    def run(self, line: str) -> Reply:
        return self.finish(self.submit(line))

    def finish(self, answer: Reply | Job | Request) -> Reply:
        """See a command to its end, for a front end with no screen."""
        if isinstance(answer, Request):
            raise Refusal(f"{answer.verb} works only on the screen.")
        if isinstance(answer, Job):
            return self.work(answer, no_progress)
        return answer

    def work(self, job: Job, progress: Progress) -> Reply:
        """Do a job, with any refusal as this seat may read it."""
        try:
            return job.work(progress)
        except Refusal as refusal:
            raise self._filter.refusal(refusal) from refusal.__cause__

    def subscribe(self, listener: Callable[[EntryView | None], None]) -> Callable[[], None]:
        """Call `listener` after each change, with its entry if this seat may read it. Return the way to stop."""

        def tell(entry: Entry | None) -> None:
            listener(self._filter.entry(entry))

        return self._game.subscribe(tell)

    @contextmanager
    def seated(self) -> Iterator[None]:
        """Be listed as present at the table meanwhile."""
        self._game.present.append(self.seat)
        try:
            self._game.announce()
            yield
        finally:
            self._game.present.remove(self.seat)
            self._game.announce()

    def view(self) -> TableView:
        draft = self._game.draft(self.seat)
        return self._filter.view(view_table(draft, self._game.title, self._game.store.trouble))

    def show_json(self, at: int | None = None) -> dict[str, Any]:
        """Return the table as JSON: as it is, or as it was just after an entry."""
        if at is not None:
            return self.past.at(at).show_json()
        return self._filter.view(show_json(self._game.draft(self.seat), self.view()))

    def show_text(self, at: int | None = None) -> str:
        if at is not None:
            return self.past.at(at).show_text()
        return show_text(self.view(), self.sheet)

    def own_turn(self, view: TableView) -> CharacterView | None:
        """Return this seat's character, if it is their turn. The marker that stays through a hidden turn is not it."""
        fight = self._game.campaign.fight
        if not (fight and view.turn and view.turn.mine):
            return None
        if view.turn.key != key_of(self._game.campaign.characters[fight.turn]):
            return None
        return view.turn

    def entry_actions(self, entry: EntryView) -> list[str]:
        """Return what this seat may do with an entry: `again`, and the verbs that take its number."""
        fits = {
            "again": bool(entry.again) and self.seat.may("player"),
            "tag": self.seat.is_gm,
            "note": self.seat.may("player"),
            "undo": not entry.undone and self.seat.may("player"),
            "reveal": entry.secret and self.seat.is_gm,
        }
        return [action for action in fits if fits[action]]

    def knows_word(self, word: str) -> bool:
        """Return True if a line that begins with this word is a table command or a macro."""
        verbs = (command.name.split()[0] for command in self._game.draft(self.seat).commands.values())
        return bool(find(word, (*verbs, *self.macros)))

    def sheet(self, key: str) -> SheetView | None:
        character = self._character(key)
        if character is None:
            return None
        return self._filter.view(view_sheet(self._game.draft(self.seat), character))

    def notes(self, key: str, field: NotesField) -> str:
        """Return a character's notes as they are stored, for one who may rewrite them."""
        who = self._own_character(key)
        text = who.notes if field == "notes" else who.private
        return linked(self._game.draft(self.seat), text)

    def write_notes(self, key: str, field: NotesField, text: str, tap: str = "") -> None:
        """Replace a character's notes, as one entry."""
        who = self._own_character(key)
        try:
            self._game.apply(
                f"set {quote(who.name)} {field}",
                self.seat,
                partial(rewrite_notes, who=who, field=field, text=text),
                tap_memo(self.seat, tap),
            )
        except Refusal as refusal:
            raise self._filter.refusal(refusal) from None

    def _own_character(self, key: str) -> Character:
        who = self._character(key)
        if not who or not (self.seat.is_gm or self.seat.plays(who)):
            raise Refusal("That is not your character.")
        return who

    def entry(self, id: int) -> EntryView | None:
        return self._filter.entry(self._game.history.get(id))

    def heading(self, entry: EntryView) -> Heading:
        """Return what to write above an entry that a filter or a search has found."""
        return self._headings.of(entry, self._game.history, self._game.campaign.scene)

    def query(self, filters: Sequence[str]) -> Query:
        return Query(filters, self.seat, self._game.campaign)

    def pages(
        self, filters: Sequence[str] = (), backwards: bool = False, after: int = 0, before: int | None = None
    ) -> list[Iterator[EntryView]]:
        """Return lazy readers of the log between two ids. Each is a few milliseconds' worth of searching."""
        pages = self.query(filters).pages(self._game.history, backwards, after, before)
        if self.seat.is_gm:
            return pages
        return [map(self._filter.entry_view, page) for page in pages]

    @property
    def is_new_campaign(self) -> bool:
        """Say whether this is the game master of a campaign that has hardly been played."""
        return self.seat.is_gm and self._game.history.index.last < _ENTRIES_WHILE_NEW

    @property
    def log_generation(self) -> int:
        """Return a number that goes up when entries come from another machine, and so may be renumbered."""
        return self._game.history.generation

    @property
    def indexing(self) -> float | None:
        """Return how much of the log is indexed, while that is going on, for the game master."""
        return self._game.indexing if self.seat.is_gm else None

    @property
    def session_starts(self) -> list[int]:
        return self._game.history.index.session_starts

    @property
    def commands(self) -> list[Command]:
        """Return the commands that this seat may use."""
        return self._game.draft(self.seat).allowed_commands

    @property
    def first_words(self) -> list[str]:
        """Return the words with which this seat's verbs and macros begin, in lower case."""
        names = [command.name for command in self.commands] + list(self.macros)
        return [name.lower().partition(" ")[0] for name in names]

    @property
    def macros(self) -> Mapping[str, str]:
        """Return this seat's macros, each with its commands in words."""
        return {name: macro_text(macro) for name, macro in self._game.draft(self.seat).macros.items()}

    def rulesets(self) -> list[RulesetView]:
        """Load every ruleset, and return what to show of each."""
        if not self.seat.is_gm:
            return []
        listed = []
        for name in self._game.registry.names:
            try:
                ruleset = self._game.registry.load(name)
                listed.append(RulesetView(name, ruleset.title, ruleset.help.partition(". ")[0]))
            except Refusal:
                listed.append(RulesetView(name, name, "Failed to load; choose it to see why"))
        return listed

    def describe(self, changes: Sequence[Change]) -> list[str]:
        """Put each change into words."""
        visible = filter(self.seat.sees, self._game.campaign.characters.values())
        names = {character.id: character.name for character in visible}
        return [describe(change, names) for change in changes]

    def complete(self, line: str) -> Hint:
        from engine.parsing.completion import complete, complete_link

        hint = complete_link(line, self.journal.names)
        if hint.options:
            return hint
        return self._filter.view(complete(self._acting_draft(), line))

    def form(self, verb: str, values: Mapping[str, str]) -> Form:
        from engine.parsing.form_builder import build_form

        return self._filter.view(build_form(self._acting_draft(), verb, values))

    def roll_odds(self, line: str) -> RollOdds | None:
        """Return the odds of a line, not yet counted, if it is a roll whose odds this seat may know."""
        try:
            return self.prepare_odds(line)
        except Refusal:
            return None

    def prepare_odds(self, line: str) -> RollOdds:
        """Return the odds of a line, not yet counted, or refuse with the reason that there are none."""
        try:
            return prepare_odds(self._acting_draft(), split(line))
        except Refusal as refusal:
            raise self._filter.refusal(refusal) from None

    def trial(self, line: str) -> Trial:
        """Return how far a line would get, without running it."""
        trial = try_line(self._acting_draft(), line)
        if trial.refusal:
            return Trial(self._filter.refusal(trial.refusal))
        return trial

    def cautions(self, line: str) -> list[str]:
        """Return what should be known before this line is run, such as that its target is down."""
        return self._filter.view(cautions(self._acting_draft(), line))

    def slip(self, line: str) -> "Slip | None":
        """Return what is odd about a line that would run, such as a scene that is misspelt."""
        from engine.views.slips import find_slip

        return find_slip(self._acting_draft(), line)

    def choices(self, verb: str) -> "Choices":
        """Return what `draw`, `spawn` or `encounter` can be given."""
        from engine.views.choices import Choices

        return Choices(self._game.draft(self.seat), verb)

    def rules_help(self) -> list[Spans]:
        return ruleset_help(self._game.draft(self.seat))

    def _page_of_scene(self, entry: EntryView) -> Reply | None:
        """Return the page named like the scene that an entry moved to, if this seat may read one."""
        with suppress(Refusal):
            if entry.verb == "scene" and "scene" in entry.details:
                return self.journal.page(entry.details["scene"]).reply()
        return None

    def _character(self, key: str | None) -> Character | None:
        visible = filter(self.seat.sees, self._game.campaign.characters.values())
        return next((character for character in visible if key_of(character) == key), None)

    def _acting_draft(self) -> Draft:
        """Return a draft in which WHO defaults as it would for a command."""
        return self._game.draft(self.seat, self._acting_character())

    def _acting_character(self) -> Character | None:
        """Return the character that WHO defaults to. A player may look at anyone, but acts as one of their own."""
        if self.selected is None:
            return None
        selected = self._character(self.selected)
        if self.seat.is_gm or (selected and self.seat.plays(selected)):
            return selected
        return next(filter(self.seat.plays, self._game.campaign.characters.values()), None)
