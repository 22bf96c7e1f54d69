"""Showing players an entry, a record or a character; taking that back; and erasing."""

from collections.abc import Callable, Sequence

from engine.api.declarations import Arg, Keyword, common
from engine.api.kinds import Args, Number
from engine.base.errors import Refusal
from engine.base.limits import LINE
from engine.base.lines import Span
from engine.base.text import advice, cite, listing
from engine.commands.audiences import SEAT
from engine.commands.subjects import Pages, Subject, SubjectSort, erasable, hideable, split_prefix
from engine.commands.undo import entry_numbered, latest_entry
from engine.log.entry_view import is_secret
from engine.model.entries import Entry, Link
from engine.parsing.common_kinds import EntryOrName, Words
from engine.runtime.draft import Draft
from engine.storage.history.queries import WRITTEN_IN_SECRET

_MOST_COMPARED = 200

# Says whether a command would do anything to a subject.
_Applies = Callable[[Subject], bool]


def _is_hidden(subject: Subject) -> bool:
    return subject.is_hidden


def _is_shown(subject: Subject) -> bool:
    return subject.is_shown


def _always(subject: Subject) -> bool:
    return True


def _suggesting(
    sorts_of: Callable[[Draft], Sequence[SubjectSort]], applies: _Applies
) -> Callable[[Draft], list[str]]:
    """Return what completes an argument: the names of the subjects to which a command applies."""

    def names(draft: Draft) -> list[str]:
        return list(dict.fromkeys(_names(sorts_of(draft), applies)))

    return names


def _names(sorts: Sequence[SubjectSort], applies: _Applies, most: int | None = None) -> list[str]:
    return [subject.name for sort in sorts for subject in sort.subjects(most) if applies(subject)]


def _meant(typed: str, sorts: Sequence[SubjectSort], applies: _Applies) -> Subject:
    """Return the one subject of this name to which a command applies, or else the first of the name."""
    chosen, typed = split_prefix(typed, sorts)
    if chosen:
        sorts = [chosen]

    named = [subject for sort in sorts for subject in sort.named(typed)]
    if not named:
        named = [subject for sort in sorts for subject in sort.starting(typed)]
    if not named:
        named = [subject for sort in sorts for subject in sort.with_words(typed)]
    if not named:
        nouns = listing(sort.noun for sort in sorts)
        known = _names(sorts, applies, _MOST_COMPARED)
        raise Refusal(f"There is no {nouns} {cite(typed)}. {advice(typed, known)}")

    fitting = [subject for subject in named if applies(subject)] or named[:1]
    if len(fitting) > 1:
        raise Refusal(f"{cite(typed)} could be {listing(fitting)}. Type one of those.")
    return fitting[0]


@common(
    "reveal",
    "Show the players a secret entry, a page, a clock or a hidden character",
    Arg(
        "id",
        EntryOrName(LINE, suggest=_suggesting(hideable, _is_hidden)),
        "An entry's number, or a name; by default, the latest secret entry",
        optional=True,
        label="ID|NAME",
    ),
    Keyword("to", SEAT, "Show a page to this seat alone", label="SEAT"),
    synonyms="share handout unhide",
)
def reveal(draft: Draft, args: Args) -> None:
    typed, seat = args["id"] or "", args["to"]
    if not typed or typed.lstrip("#+-").isdecimal():
        if seat:
            raise Refusal("to= is for pages. An entry is revealed to everyone.")
        _reveal_entry(draft, _entry_meant(draft, typed))
    elif seat:
        pages = Pages(draft)
        pages.reveal_to(_subject_to_reveal(typed, [pages]).name, seat)
    else:
        subject = _subject_to_reveal(typed, hideable(draft))
        subject.sort.reveal(subject.name)


def _subject_to_reveal(typed: str, sorts: Sequence[SubjectSort]) -> Subject:
    subject = _meant(typed, sorts, _is_hidden)
    if not (subject.is_hidden or subject.sort.can_be_revealed_again):
        raise Refusal(f"{subject.name} is not hidden.")
    return subject


def _entry_meant(draft: Draft, typed: str) -> Entry:
    if typed:
        return entry_numbered(draft, Number(1).read(typed.removeprefix("#")))
    return _latest_secret(draft)


def _latest_secret(draft: Draft) -> Entry:
    for entry in draft.history.standing(WRITTEN_IN_SECRET):
        # A whisper is revealed only by its number, and a page's secret part never is.
        is_play = entry.undoable and not entry.link and entry.verb not in ("whisper", "page")
        if is_play and is_secret(entry, draft.history.index):
            return latest_entry(draft, entry)
    raise Refusal("There is no secret entry to reveal.")


def _reveal_entry(draft: Draft, entry: Entry) -> None:
    if not is_secret(entry, draft.history.index):
        raise Refusal(f"Entry {entry.id} is not secret.")
    if entry.verb == "page":
        raise Refusal(f"Entry {entry.id} wrote a page's secret part, which stays the game master's.")
    draft.report.link = Link("reveal", entry.id)
    draft.say(Span(f"Revealed entry {entry.id}:", "label"))
    draft.report.lines += entry.lines
    draft.report.withheld = entry.withheld


@common(
    "hide",
    "Take a page, a clock or a character back from the players",
    Arg(
        "name",
        Words(LINE, suggest=_suggesting(hideable, _is_shown)),
        "With page:, clock: or who: before it, if need be",
    ),
)
def hide(draft: Draft, args: Args) -> None:
    subject = _meant(args["name"], hideable(draft), _is_shown)
    if not subject.is_shown:
        raise Refusal(f"{subject.name} is already hidden.")
    subject.sort.hide(subject.name)
    draft.report.say_to_gm(Span("Hid ", "label"), Span(subject.name, "name"))


@common(
    "erase",
    "Remove a page or a clock",
    Arg(
        "name",
        Words(LINE, suggest=_suggesting(erasable, _always)),
        "With page: or clock: before it, if need be",
    ),
    synonyms="delete",
)
def erase(draft: Draft, args: Args) -> None:
    subject = _meant(args["name"], erasable(draft), _always)
    subject.sort.erase(subject.name)
    draft.say(Span(f"Erased the {subject.sort.noun} ", "label"), Span(subject.name, "name"))


COMMANDS = (reveal, hide, erase)
