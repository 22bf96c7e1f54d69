"""What `reveal`, `hide` and `erase` can name: characters, and the records of each kind that allows it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Generic, NamedTuple

from engine.api.scene import Part
from engine.base.errors import Refusal
from engine.base.lines import Span
from engine.base.text import find, fold, listing, quote, starting
from engine.model.campaign import Character
from engine.model.seats import ONLOOKER
from engine.pages.embeds import embeds_kept_back
from engine.pages.journal import Journal, Page
from engine.pages.kinds import (
    PAGES,
    REVEALED,
    REVEALED_NOTES,
    PageRecord,
    Revealed,
    audience_of,
    with_revealed,
)
from engine.runtime.draft import Draft
from engine.storage.campaign.records import R, RecordKind, free_key, unnumbered

_MOST_PARTS = 40


class Subject(NamedTuple):
    """Something that a name may mean. It may be both shown and hidden, to different seats."""

    sort: "SubjectSort"
    name: str
    is_shown: bool
    is_hidden: bool

    def __str__(self) -> str:
        return quote(f"{self.sort.prefix}:{self.name}")


class SubjectSort:
    """All the subjects of one sort. Typing its `prefix`, as in `clock:Doom`, rules out the other sorts."""

    prefix: str
    noun: str
    can_be_revealed_again = False

    def __init__(self, draft: Draft) -> None:
        self.draft = draft

    def subjects(self, most: int | None = None) -> list[Subject]:
        """Return them all. A sort that may have thousands stops at `most`."""
        raise NotImplementedError

    def named(self, typed: str) -> list[Subject]:
        """Return those whose whole name was typed."""
        return [subject for subject in self.subjects() if fold(subject.name) == fold(typed)]

    def starting(self, typed: str) -> list[Subject]:
        """Return those whose names begin with what was typed."""
        return [subject for subject in self.subjects() if fold(typed) and starting(typed, [subject.name])]

    def with_words(self, typed: str) -> list[Subject]:
        """Return those who may go by these words of their names, as only characters do."""
        return []

    def reveal(self, name: str) -> None:
        """Show one to the players, and tell them."""
        raise NotImplementedError

    def hide(self, name: str) -> None:
        """Take one back from the players."""
        raise NotImplementedError

    def erase(self, name: str) -> None:
        """Remove one from the campaign."""
        raise NotImplementedError


class Characters(SubjectSort):
    """The characters, who can be revealed and hidden but not erased."""

    prefix, noun = "who", "character"

    def subjects(self, most: int | None = None) -> list[Subject]:
        return [self._subject(who) for who in self.draft.campaign.characters.values()]

    def with_words(self, typed: str) -> list[Subject]:
        return [self._subject(who) for who in self.draft.roster().with_words(typed.split() or [typed])]

    def reveal(self, name: str) -> None:
        who = self.draft.roster().one(name)
        if who.off_stage:
            who = replace(who, at=self.draft.campaign.scene)
        self.draft.say(self.draft.put(replace(who, marked_hidden=False)), " appears")

    def hide(self, name: str) -> None:
        self.draft.put(replace(self.draft.roster().one(name), marked_hidden=True))

    def _subject(self, who: Character) -> Subject:
        return Subject(self, who.name, not who.hidden, who.hidden)


class Records(SubjectSort, Generic[R]):
    """The campaign's records of one kind."""

    def __init__(self, draft: Draft, kind: RecordKind[R]) -> None:
        super().__init__(draft)
        self.kind = kind
        self.prefix = self.noun = kind.noun
        self.can_be_revealed_again = kind.is_handout

    def subjects(self, most: int | None = None) -> list[Subject]:
        found = []
        for name, record in self.kind.of(self.draft.campaign).items():
            audience = self.kind.audience(record)
            found.append(Subject(self, name, is_shown=bool(audience), is_hidden=ONLOOKER not in audience))
        return found

    def reveal(self, name: str) -> None:
        record = self._with_hidden(name, False)
        keep_record(self.draft, self.kind, name, record)
        self.draft.say(Span(f"{self.noun.capitalize()} ", "label"), self._line(name, record))

    def hide(self, name: str) -> None:
        self.draft.put_record(self.kind, name, self._with_hidden(name, True))

    def erase(self, name: str) -> None:
        self.draft.put_record(self.kind, name, None)

    def _with_hidden(self, name: str, hidden: bool) -> R:
        assert self.kind.with_hidden  # Only such kinds are among the `hideable`.
        return self.kind.with_hidden(self.kind.of(self.draft.campaign)[name], hidden)

    def _line(self, name: str, record: R) -> Part:
        if self.kind.line:
            return self.kind.line(name, record)
        return Span(name, "name"), " ", self.kind.describe(record)


class Pages(Records[PageRecord]):
    """The campaign's pages and the vault's notes, which also go by aliases and can be shown to one seat."""

    def __init__(self, draft: Draft) -> None:
        super().__init__(draft, PAGES)
        self._journal = Journal(draft)

    def subjects(self, most: int | None = None) -> list[Subject]:
        return [self._subject(page) for page in self._journal.pages[:most]]

    def named(self, typed: str) -> list[Subject]:
        return [self._subject(page) for page in self._journal.named(typed)]

    def starting(self, typed: str) -> list[Subject]:
        return []  # A page takes its whole name.

    def reveal(self, name: str) -> None:
        page = self._journal.one(name)
        self._set_revealed(page, True)
        self._announce(page, "")

    def reveal_to(self, name: str, seat: str) -> None:
        """Show a page to one seat. Others who have it are not told."""
        page = self._journal.one(name)
        seats = page.revealed if isinstance(page.revealed, list) else []
        has_it = page.revealed is True or find(seat, seats)
        self._set_revealed(page, page.revealed if has_it else [*seats, seat])
        self.draft.report.keep_among(audience_of([seat]))
        self._announce(page, f" to {seat}")

    def hide(self, name: str) -> None:
        self._set_revealed(self._journal.one(name), False)

    def erase(self, name: str) -> None:
        if self._journal.one(name).path:
            raise Refusal(f"{name} is a note of the vault, which Tableside never writes to. Delete it there.")
        self.draft.report.withheld = True
        super().erase(name)

    def _subject(self, page: Page) -> Subject:
        title = self._journal.title(page)
        return Subject(self, title, is_shown=bool(page.revealed), is_hidden=page.revealed is not True)

    def _announce(self, page: Page, to_whom: str) -> None:
        self.draft.say(Span(REVEALED, "label"), Span(page.name, "name"), to_whom)
        self.draft.record({self.noun: page.name})
        try:
            kept_back = [*self._journal.kept_back(page), *embeds_kept_back(self._journal, page)]
        except Refusal as refusal:
            self.draft.report.say_to_gm(Span(str(refusal), "bad"))
            return
        if kept_back:
            self.draft.report.say_to_gm(Span("Kept back: ", "dim"), listing(kept_back, "and", _MOST_PARTS))

    def _set_revealed(self, page: Page, revealed: Revealed) -> None:
        draft = self.draft
        draft.report.withheld = True  # The command may have named it by an alias or its folder.
        if page.path is None:
            record = PAGES.of(draft.campaign)[page.name]
            draft.put_record(PAGES, page.name, with_revealed(record, revealed))
            return
        path, stored = self._journal.key_of(page.path), REVEALED_NOTES.of(draft.campaign)
        key = next((key for key in stored if unnumbered(key) == path), free_key(path, stored))
        draft.put_record(REVEALED_NOTES, key, revealed or None)


def hideable(draft: Draft) -> list[SubjectSort]:
    """Return the sorts that `reveal` and `hide` take."""
    records = [Records(draft, kind) for kind in draft.kinds if kind.with_hidden]
    return [Pages(draft), *records, Characters(draft)]


def erasable(draft: Draft) -> list[Records[Any]]:
    """Return the sorts that `erase` and `rename` take."""
    return [Pages(draft), *(Records(draft, kind) for kind in draft.kinds if kind.erasable)]


def split_prefix(typed: str, sorts: Sequence[SubjectSort]) -> tuple[SubjectSort | None, str]:
    """Return the sort that a prefix such as `clock:` chooses, if there is one, and the name without it."""
    prefix, colon, name = typed.partition(":")
    for sort in sorts:
        if colon and fold(sort.prefix) == fold(prefix):
            return sort, name.strip().strip('"“”')
    return None, typed


def keep_record(draft: Draft, kind: RecordKind[R], name: str, record: R) -> None:
    """Set one of the campaign's records, and give the entry the details by which the recap knows it."""
    draft.put_record(kind, name, record)
    if kind.details:
        draft.record(kind.details(record))
    else:
        draft.record({kind.noun: name})
