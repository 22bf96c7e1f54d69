"""Notes, tags, sessions, secrets and statistics."""

from collections.abc import Iterator, Sequence
from functools import partial

from engine.api.declarations import Arg, Keyword, common
from engine.api.kinds import Args, Choice, Text, Who
from engine.api.scene import Part
from engine.base.errors import Refusal
from engine.base.lines import Span
from engine.base.text import find, starting
from engine.commands.undo import entry_numbered
from engine.log.entry_view import readable
from engine.log.replies import Job
from engine.model.entries import Entry, Link
from engine.model.seats import GM, ONLOOKER
from engine.parsing.common_kinds import EntryNumber, Nested, Verbatim
from engine.parsing.dispatch import perform
from engine.parsing.match import Match
from engine.parsing.matching import Phrased, matches
from engine.runtime.draft import Draft
from engine.runtime.words import Word

_SPANS = ("session", "campaign")


def speaker(draft: Draft) -> Part:
    """Write the name of the seat that is typing."""
    return Span(draft.seat.name, "name")


@common(
    "note",
    "Write a line in the log, or on one of its entries",
    Arg("text", Verbatim(), "Kept exactly as typed"),
    Keyword("on", EntryNumber(1), "The entry to write on", label="ID"),
    role="player",
    synonyms="add write comment",
)
def note(draft: Draft, args: Args) -> None:
    report, text = draft.report, args["text"]
    if not text.strip():
        raise Refusal("The note is empty. Usage: note TEXT")
    report.note, report.has_said_note = text, True
    lead: list[Part] = []
    signed = text
    if not draft.seat.is_gm:
        lead += [speaker(draft), ": "]
        signed = f"{draft.seat.name}: {text}"
    if args["on"]:
        entry = entry_numbered(draft, args["on"])
        report.link = Link("note", entry.id, signed)
        report.readers = report.readers or _readers_of(draft, entry)
        lead.append(Span(f"On {args['on']}: ", "label"))
    draft.say(lead, Span(text, "note"))


def _readers_of(draft: Draft, entry: Entry) -> tuple[str, ...]:
    """Return who can read an entry, or () if everyone can."""
    index = draft.history.index
    if readable(entry, ONLOOKER, index):
        return ()
    named = (GM, *entry.readers, *(reader for line in entry.lines for reader in line.only))
    return tuple(reader for reader in dict.fromkeys(named) if readable(entry, reader, index))


@common(
    "tag",
    "Tag an entry, so that the filter tag:TAG finds it",
    Arg("id", EntryNumber(1), "An entry's number in the log"),
    Arg("tag", Text(), "A word to find it by"),
)
def tag(draft: Draft, args: Args) -> None:
    entry = entry_numbered(draft, args["id"])
    draft.report.link = Link("tag", entry.id, args["tag"])
    draft.report.say_to_gm(Span(f"Tagged {entry.id}: ", "label"), args["tag"])


@common(
    "session",
    "Start the next evening. Before its first roll, only title this one",
    Arg("title", Verbatim(), "What to call it", optional=True),
    synonyms="new begin start end finish evening",
)
def session(draft: Draft, args: Args) -> None:
    index = draft.history.index
    title = Text().read(args["title"]) if args["title"] else ""
    if draft.history.is_session_played():
        number = index.session.number + 1
    elif title:
        number = index.session.number
    else:
        raise Refusal(
            f"Nothing has been rolled in session {index.session.number}. To title it: session TITLE"
        )
    draft.report.memo["session"] = {"number": number, "title": title}
    if number > index.session.number:
        draft.offer(draft.verb("recap"), label="Previously…")
    heading = f"Session {number}"
    if title:
        heading += f": {title}"
    draft.say(Span(heading, "rule"))


@common(
    "secret",
    "Run a command whose entry only you and the game master see",
    Arg("command", Nested(is_run=True), "Any command"),
    role="player",
    leads_to_roll=True,
    switch="Only you and the game master see it",
    synonyms="hidden private roll",
)
def secret(draft: Draft, args: Args) -> None:
    draft.report.make_secret(draft.seat.reader)
    perform(draft, args["command"])


class _Counted(Phrased, Who):
    """Whose statistics. The start of a span, as in `stats c`, is that span unless it is someone's whole name."""

    def matches(self, words: Sequence[Word], draft: Draft, args: Args) -> Iterator[Match]:
        typed = words[0].text
        is_span = find(typed, _SPANS) or (starting(typed, _SPANS) and not draft.roster().exact(typed))
        if len(words) > 1 or not is_span:
            yield from matches(Who(), words, draft, args)


@common(
    "stats",
    "Count each character's rolls and luck, and the faces against fair dice",
    Arg("of", _Counted(), "One character; by default, everyone", optional=True, label="WHO"),
    Arg(
        "span",
        Choice("span", _SPANS),
        "How far back",
        optional=True,
        label="session|campaign",
    ),
    role="player",
)
def stats(draft: Draft, args: Args) -> None:
    from engine.log.statistics import statistics

    history = draft.history
    number = None if args["span"] == "campaign" else history.index.session.number
    work = partial(statistics, history, draft.campaign, draft.seat, number, args["of"])
    draft.answer = Job("Statistics", work)


COMMANDS = (note, tag, session, secret, stats)
