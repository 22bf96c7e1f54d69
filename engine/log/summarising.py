"""Makes the summaries of a run, which `summaries.py` lists."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, groupby

from engine.base.lines import BETWEEN_CLAUSES, Spans, text_of
from engine.base.text import plain
from engine.log.entry_view import EntryView, view_entry
from engine.log.facts import BETWEEN_ENTRIES, facts_of
from engine.log.kept_changes import Rewind, changes_data, made_in
from engine.log.markdown_log import session_texts
from engine.log.sorts import has_parts
from engine.log.stored_words import without_totals
from engine.log.tally import RollTally
from engine.model.entries import Entry
from engine.model.links import as_labels
from engine.model.seats import GM, ONLOOKER
from engine.storage.history.index import Index


def summaries_of(entries: Sequence[Entry], numbers: range, index: Index) -> dict[str, object]:
    """Return each summary for each reader, by the name that it is kept under."""
    named = [_readers_named(entry, index) for entry in entries]
    public = [view_entry(entry, ONLOOKER, index) for entry in entries]
    readers = sorted({GM, ONLOOKER}.union(*named))
    changing = {entry.id for entry in entries if entry.changes or entry.strikes}
    made: dict[str, object] = {}
    for reader in readers:
        views = []
        for entry, named_readers, view in zip(entries, named, public, strict=True):
            if reader == GM or reader in named_readers:  # Anyone else has the public view.
                view = view_entry(entry, reader, index)
            if view:
                views.append(view)
        made[f"words {reader}"] = _words(views, numbers)
        made[f"facts {reader}"] = _facts(views, numbers)
        made[f"tallies {reader}"] = _tallies(views)
        made[f"causes {reader}"] = {str(view.id): _cause(view) for view in views if view.id in changing}
        if reader == GM:
            made[f"markdown {GM}"] = [len(views), session_texts(views)]
    made |= summaries_for_the_past(entries)
    made[f"changes {GM}"] = changes_data(entries)
    return made | {"readers": readers}  # It is kept last, to say that the rest are there.


def summaries_for_the_past(entries: Sequence[Entry]) -> dict[str, object]:
    return {"undoing": Rewind.of(entries).to_data(), "made": made_in(entries)}


def _readers_named(entry: Entry, index: Index) -> set[str]:
    """Return the readers who may get something else of an entry than an onlooker does."""
    hidden_players = entry.memo.get("insiders", {})
    return {
        *entry.readers,
        *(reader for line in entry.lines for reader in (*line.only, *line.but)),
        *(throw.reader for throw in entry.throws if throw.reader),
        *(reader for remark in index.remarks_on(entry.id) for reader in remark.readers),
        *map(str, hidden_players.values()),
    }


def _words(views: Sequence[EntryView], numbers: range) -> str:
    texts = {view.id: plain(view.text).replace(BETWEEN_ENTRIES, " ") for view in views}
    return BETWEEN_ENTRIES.join(texts.get(number, "") for number in numbers)


def _facts(views: Sequence[EntryView], numbers: range) -> list[tuple[str, str, list[int]]]:
    places: dict[tuple[str, str], list[int]] = defaultdict(list)
    for view in views:
        for fact in facts_of(view):
            places[fact].append(view.id - numbers.start)
    return [(*fact, found) for fact, found in places.items()]


def _cause(view: EntryView) -> tuple[list[str], str]:
    """Return an entry's lines and its note, without the totals that trail a line. A roll has only its first."""
    lines = [line for line in view.lines if line[0].style != "rule"] or view.lines
    if view.verdicts and not has_parts(view):
        lines = lines[:1]
    clauses = chain.from_iterable(map(_clauses, lines))
    texts = [as_labels(text_of(without_totals(clause))).strip() for clause in clauses]
    return texts, as_labels(view.note or "")


def _clauses(line: Spans) -> list[Spans]:
    """Part a line in which a wait has joined several."""
    groups = groupby(line, lambda span: span == BETWEEN_CLAUSES)
    return [tuple(spans) for is_separator, spans in groups if not is_separator]


def _tallies(views: Sequence[EntryView]) -> list[tuple[int, RollTally]]:
    by_session: dict[int, list[EntryView]] = defaultdict(list)
    for view in views:
        if not view.undone:
            by_session[view.session].append(view)
    return [(session, RollTally.of(standing)) for session, standing in by_session.items()]
