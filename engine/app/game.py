"""One open campaign. Every command, from whichever seat, goes through `submit`."""

from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from functools import partial
from pathlib import Path
from random import Random, SystemRandom
from typing import Any, Self

from engine.api.ruleset import Ruleset
from engine.app.audit import audit
from engine.app.indexer import Indexer
from engine.app.intake import Intake
from engine.app.listeners import Listener, Listeners
from engine.base.errors import PrivateRefusal, Refusal, cause, kept_private
from engine.base.lines import Span
from engine.base.text import advice, cite, clean, find
from engine.commands import KINDS
from engine.log.entry_view import view_entry
from engine.log.replies import Job, Reply, Request
from engine.model.calendar import date_details
from engine.model.campaign import Campaign, Character
from engine.model.changes import Change, as_stored, diff
from engine.model.entries import Entry
from engine.model.memo import Memo
from engine.model.seats import HOST, PARTY, Seat
from engine.parsing.dispatch import perform
from engine.plugins.registry import Registry
from engine.runtime.draft import Draft
from engine.runtime.secrecy import exposure
from engine.runtime.words import split
from engine.storage.campaign.document import Document
from engine.storage.campaign.faults import Faults
from engine.storage.campaign.records import Schema
from engine.storage.conflicts import pointing_to_merge, stand_in_for
from engine.storage.history.history import History
from engine.storage.recovery import HandEdit
from engine.storage.store import Store
from engine.storage.stray_files import stray_file_warnings
from engine.storage.typed_data import MALFORMED

_NOT_SAVED = "Not done, because it could not be saved. Tell the game master."


class Game:
    """A campaign, with its store, its rulesets, its dice and whoever listens to it."""

    store: Store
    intake: Intake
    _indexer: Indexer

    def __init__(self, path: Path, seed: int | None = None, rulesets: Collection[Ruleset] = ()) -> None:
        """Make a game that can read documents. `open` gives it a store."""
        self.path = path
        self.registry = Registry(path.parent, rulesets)
        self.kinds = KINDS
        self.readers: dict[object, Any] = {}
        self.seed = seed
        self.seeded = seed is not None
        self.random: Random = SystemRandom() if seed is None else Random(seed)
        self.clock: Callable[[], datetime] = lambda: datetime.now().astimezone().replace(microsecond=0)
        self.present: list[Seat] = []
        self._listeners = Listeners()
        # The invalid text that was last handed out to be mended, and the campaign that it was made from.
        self._mending: dict[bytes, Campaign] = {}

    @classmethod
    def open(
        cls,
        path: Path,
        *,
        writable: bool = True,
        take_over: bool = False,
        seed: int | None = None,
        rulesets: Collection[Ruleset] = (),
        watched: bool = False,
        despite_conflict: bool = False,
    ) -> Self:
        """Open a campaign. If it is to be `watched`, the watcher's first look checks its oldest files.

        A file with a git conflict is refused, or `despite_conflict` is left as it is until it is merged.
        """
        with suppress(OSError, ValueError, RuntimeError):  # Reading it will say what is wrong.
            path = path.resolve()
        game = cls(path, seed, rulesets)
        open_store = partial(Store, path, game.read, writable, take_over, watched)
        try:
            game.store = open_store()
        except PrivateRefusal:
            stand_in = stand_in_for(path, game.read, game.schema) if despite_conflict else None
            if not stand_in:
                raise
            game.store = open_store(stand_in)
        game.intake = Intake(game.store, partial(game.draft, HOST), game._commit)
        game._indexer = Indexer(game.history)
        try:
            game.refresh()
        except BaseException:
            game.close()
            raise
        return game

    def close(self) -> None:
        self._indexer.stop()
        self.store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    @property
    def campaign(self) -> Campaign:
        return self.store.campaign

    @property
    def history(self) -> History:
        return self.store.history

    @property
    def indexing(self) -> float | None:
        """Return how much of the history's index has been built, while that is under way."""
        return self._indexer.share

    @property
    def schema(self) -> Schema:
        return Schema(self.registry.names, self.kinds, bundled_later=self.registry.bundled_later)

    @property
    def title(self) -> str:
        return self.title_of(self.campaign)

    def title_of(self, campaign: Campaign) -> str:
        return campaign.name or clean(self.path.stem)

    @property
    def as_logged(self) -> Campaign:
        """Return the campaign as its last entry left it. A game that is only read cannot log a hand edit."""
        return self.intake.before_unlogged_edit or self.campaign

    @property
    def notices(self) -> list[str]:
        """Return what the game master should be told on opening."""
        self.registry.in_use(self.campaign.rules)
        notices = [
            *self.history.notices,
            *self.intake.notices,
            *self.history.waiting_report(),
            *stray_file_warnings(self.path, has_entries=bool(self.history.index.last)),
        ]
        missing = self.registry.missing.get(self.campaign.rules)
        if missing:
            notices.append(missing)
        return [*notices, *self.store.document.faults.warnings]

    def read(self, data: bytes, own_keys: frozenset[str] = frozenset()) -> Document:
        """Read a campaign file's bytes, or refuse them."""
        summary = f"{self.path.name} has a fault. The game master can see it with: tableside validate"
        with kept_private(summary), pointing_to_merge(self.path, data):
            document = Document(self.path, data, self.schema._replace(own_keys=own_keys))
            document.faults.check()
            draft = Draft(self, HOST, document.campaign)
            audit(draft, draft.ruleset, document.faults)
            document.faults.check()
        return document

    def seat_named(self, name: str) -> Seat:
        """Return the seat of that name from which a character is played, or the party's."""
        seats = dict.fromkeys(
            character.seat for character in self.campaign.characters.values() if character.seat
        )
        found = find(name, seats)
        if found:
            return Seat(found, "player")
        if find(name, [PARTY.name]):
            return PARTY
        raise Refusal(f"No character is played from the seat {cite(name)}. {advice(name, seats)}")

    def subscribe(self, listener: Listener) -> Callable[[], None]:
        """Call `listener` after each change. Return the function that unsubscribes."""
        return self._listeners.add(listener)

    def announce(self, entry: Entry | None = None) -> None:
        """Tell every listener of a new entry, or with None, that something else has changed."""
        self._listeners.tell(entry)

    def draft(self, seat: Seat, selected: Character | None = None) -> Draft:
        """Return a new draft of the present campaign, in which WHO defaults to any `selected` character."""
        if selected:
            selected = self.campaign.characters.get(selected.id)
        return Draft(self, seat, self.campaign, selected)

    def submit(
        self, line: str, seat: Seat, selected: Character | None = None, memo: Memo | None = None
    ) -> Reply | Job | Request:
        """Run a command line for a seat, and save what it did. `memo` is added to that of its entry."""
        self.refresh()
        draft = self.draft(seat, selected)
        try:
            perform(draft, split(line))
            return self._finish(draft, line, memo)
        except MALFORMED as error:
            if not draft.report.replaying:
                raise
            raise Refusal(
                f"The entry that {draft.report.verb} needs is damaged. ({clean(cause(error))})"
            ) from error

    def apply(
        self, line: str, seat: Seat, action: Callable[[Draft], None], memo: Memo | None = None
    ) -> Reply | Job | Request:
        """Run an action that no one line could say, such as writing a page. `line` stands for it in the log."""
        self.refresh()
        draft = self.draft(seat)
        action(draft)
        return self._finish(draft, line, memo)

    def _finish(self, draft: Draft, line: str, memo: Memo | None) -> Reply | Job | Request:
        """Return the draft's answer if it has one. Otherwise check the draft, and commit it as an entry."""
        if draft.answer:
            return draft.answer
        draft.dice.check_empty()
        draft.check_nobody_was_raised()
        if draft.campaign is not self.campaign:
            faults = Faults(self.path)
            audit(draft, self.registry.in_use(draft.campaign.rules), faults, since=self.campaign)
            with kept_private(_NOT_SAVED):
                faults.check()
        if not draft.report.lines:
            draft.say(Span(draft.report.verb, "dim"))
        self.store.check_writable()
        if memo:
            draft.report.memo.update(memo)
        with kept_private(_NOT_SAVED):
            entry = self._commit(draft, clean(line).strip(), diff(self.campaign, draft.campaign))
        return Reply(view_entry(entry, draft.seat.reader, self.history.index), lines=[(Span("Done."),)])

    def refresh(self, watching: bool = False) -> None:
        """Take in what has changed on disk, and try again to save what could not be saved.

        When `watching`, wait for the history before treating a changed file as a hand edit.
        """
        store = self.store
        rulesets_changed = self.registry.refresh()
        index_grew = self._indexer.poll()
        before = store.trouble, store.history.generation, store.campaign
        self.intake.look(watching)
        if store.is_behind:
            store.save()
        if (
            rulesets_changed
            or index_grew
            or before != (store.trouble, store.history.generation, store.campaign)
        ):
            self.announce()

    def snapshot(self) -> bytes:
        """Return the file's text for a person to edit: the present campaign, or the invalid text on disk."""
        self.refresh()
        file = self.store.file
        if file.rejected is None:
            return self.store.up_to_date().data
        self._mending = {file.rejected: file.document.campaign}
        return file.rejected

    def merge_snapshot(self, original: bytes, edited: bytes) -> bool:
        """Merge a person's edits of a snapshot with what was played since. Return False if there are none."""
        if edited == original:
            return False
        self.store.check_writable()
        document = self.read(edited)
        before = self._mending.get(original) or self.read(original).campaign
        self.refresh()
        if self.store.file.rejected not in (None, original):
            raise Refusal(f"The file is half edited elsewhere. Mend that first: {self.store.trouble}")
        self.intake.take_edit(HandEdit(before, document), in_place=False)
        self.store.rewrite(document)
        self.announce()
        return True

    def save_now(self) -> None:
        """Write the file, even if it is missing or must lose its layout. Refuse if that fails."""
        self.store.save(force=True)
        self.announce()
        if self.store.trouble:
            raise Refusal(self.store.trouble)

    def _commit(
        self, draft: Draft, line: str, changes: list[Change], document: Document | None = None
    ) -> Entry:
        """Save the draft as an entry, and tell every seat. `document` is the file, if it has the changes already."""
        if document is None:
            for own in self.store.document.renamings(changes):
                notice = f"Your own {own.written} in {self.path.name} is now called {own.renamed}"
                draft.report.say_to_gm(Span(notice, "mixed"))
        session = draft.report.memo.get("session")
        entry = draft.report.entry(
            Entry(
                id=self.history.index.last + 1,
                time=self.clock(),
                session=session["number"] if session else self.history.index.session.number,
                seat=draft.seat.reader,
                rules=draft.campaign.rules,
                verb=draft.report.verb,
                command=line,
                changes=tuple(self._with_source(as_stored(change), draft) for change in changes),
                details=date_details(draft.campaign),
                typed=draft.dice.used_typed,
                seeded=draft.dice.used_seed,
            ),
            exposure(changes, self.campaign, draft.campaign, self.kinds),
            draft.ruleset.public_details,
        )
        try:
            self.store.commit(entry, draft.campaign, document)
        except Refusal:
            self.announce()
            raise
        self.announce(entry)
        return entry

    def _with_source(self, change: Change, draft: Draft) -> Change:
        """Attach a character's block of the file to their coming or going, so that undo keeps its comments."""
        if not change.is_character:
            return change
        id = change.path[1]
        if change.after:
            return replace(change, source=draft.sources.get(id))
        return replace(change, source=self.store.block(id))
