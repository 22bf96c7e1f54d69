"""`find`: one search through all that a seat may know."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from engine.api.declarations import Arg, common
from engine.api.kinds import Args
from engine.base.errors import Refusal
from engine.base.lines import Span, Spans
from engine.base.text import clean, closest, fold, has_word, plain, quote
from engine.commands.catalogue import Catalogue
from engine.log.entry_view import EntryView
from engine.log.filters import filters_in
from engine.log.replies import Job, Progress, Reply
from engine.model.campaign import Character
from engine.model.links import as_labels, filtered_throughout
from engine.model.seats import knows
from engine.pages.journal import Journal, linked
from engine.pages.log_search import latest_entries, latest_text
from engine.parsing.common_kinds import Verbatim
from engine.runtime.draft import Draft
from engine.storage.campaign.records import AnyKind

_MOST_HITS = 60
_MOST_ENTRIES = 20
_EXCERPT_LENGTH = 70
_MOST_ROLLS_TOLD = 3
_MOST_WORDS = 20


class Hit(NamedTuple):
    """`kind` is page, character, condition, entry, or the noun of a kind of record. `owner` is who has that record."""

    kind: str
    name: str
    detail: str = ""
    owner: str | None = None
    id: int | None = None


@common(
    "find",
    "Look through pages, characters, their things, clocks, tables and the log",
    Arg("words", Verbatim(), "All must be there. Quotes hold a phrase"),
    role="player",
    synonyms="search lookup",
)
def find(draft: Draft, args: Args) -> None:
    if not fold(args["words"]):
        raise Refusal("Say what to look for, as in: find innkeeper")

    def work(progress: Progress) -> Reply:
        hits = search(draft, args["words"])
        if hits:
            return _reply(hits)
        return _nothing_found(near_spelling(draft, args["words"]))

    draft.answer = Job("Find", work)


def search(draft: Draft, text: str) -> list[Hit]:
    """Return what has the words in its name, best first; then what has them in its text; then the log's entries."""
    words = _words_in(text)
    if not words:
        return []
    journal, folded = Journal(draft), [fold(word) for word in words]

    def is_named(name: str) -> bool:
        return all(word in fold(name) for word in folded)

    def rank(hit: Hit) -> tuple[bool, bool, int]:
        return fold(hit.name) != "".join(folded), not has_word(hit.name, words[0]), len(hit.name)

    named, mentioned = [], []
    for page in journal.with_name(folded):
        detail = page.kind if journal.is_gm else ""
        named.append(Hit("page", journal.title(page), detail))
    for hit, body in _things(draft):
        if "[[" in hit.name + hit.detail:
            hit = filtered_throughout(hit, journal.allow)
        if is_named(hit.name):
            named.append(hit)
        elif body and all(word in plain(f"{hit.name} {body}") for word in words):
            mentioned.append(hit._replace(detail=_excerpt(body, words)))
    named.sort(key=rank)
    titles = {hit.name for hit in named if hit.kind == "page"}
    if len(named) < _MOST_HITS:
        for page in journal.holding(words, _MOST_HITS):
            title = journal.title(page)
            if title not in titles and len(named) + len(mentioned) < _MOST_HITS:
                mentioned.append(Hit("page", title, _excerpt(journal.searched_text(page), words)))
    entries = latest_entries(draft, draft.seat, words, _MOST_ENTRIES)
    logged = [Hit("entry", f"#{entry.id}", _entry_detail(entry, words), id=entry.id) for entry in entries]
    return [*(named + mentioned)[:_MOST_HITS], *logged]


def near_spelling(draft: Draft, text: str) -> str | None:
    """Return words like those of a search that found nothing, if they would find something.

    They are taken from names, from what characters and records say, and from the latest of the log.
    """
    texts = [*Journal(draft).names(), latest_text(draft)]
    texts += [f"{hit.name} {body}" for hit, body in _things(draft)]
    known = set(re.findall(r"\w+", plain(" ".join(texts))))

    def respelled(word: re.Match[str]) -> str:
        return closest(word[0], known) or word[0]

    words = _words_in(text)
    near = [re.sub(r"\w+", respelled, word) for word in words]
    suggestion = " ".join(map(quote, near))
    if near != words and search(draft, suggestion):
        return suggestion
    return None


def _words_in(text: str) -> list[str]:
    return [plain(word) for word in filters_in(clean(text))[:_MOST_WORDS] if fold(word)]


def _things(draft: Draft) -> list[tuple[Hit, str]]:
    """Return a hit for all that this seat may know but pages and entries, each with the text to search."""
    return [*_characters(draft), *_records(draft), *_conditions(draft), *_library(draft)]


def _characters(draft: Draft) -> Iterator[tuple[Hit, str]]:
    """Yield a hit for each character in sight, with the text of theirs that this seat may search."""
    for who in filter(draft.seat.sees, draft.campaign.characters.values()):
        texts = []
        if knows(draft.seat.reader, who):
            texts.append(who.notes)
        if draft.controls(who):
            texts.append(who.private)
        if draft.seat.is_gm:
            texts.append(who.at)
        yield Hit("character", who.name), linked(draft, "\n".join(texts))


def _records(draft: Draft) -> Iterator[tuple[Hit, str]]:
    """Yield a hit for each record that this seat may know, with the text to search."""
    for kind in draft.kinds:
        if not kind.found:
            continue
        for owner, records in _records_by_owner(draft, kind):
            for name, record in records.items():
                summary = linked(draft, kind.describe(record))
                hit = Hit(kind.noun, clean(name), summary)
                if owner:
                    hit = hit._replace(detail=f"{owner.name} · {summary}", owner=owner.name)
                yield hit, linked(draft, kind.words(record))


def _records_by_owner(draft: Draft, kind: AnyKind) -> Iterator[tuple[Character | None, Mapping[str, object]]]:
    if not kind.on_characters:
        yield None, draft.records(kind, None)
        return
    for who in draft.campaign.characters.values():
        yield who, draft.records(kind, who)


def _conditions(draft: Draft) -> Iterator[tuple[Hit, str]]:
    for condition in draft.ruleset.conditions:
        yield Hit("condition", clean(condition.name), clean(condition.help)), condition.help


def _library(draft: Draft) -> Iterator[tuple[Hit, str]]:
    if not draft.seat.is_gm:
        return
    for kind in draft.kinds:
        if not kind.in_library:
            continue
        for name, origin in Catalogue(draft, kind).origins.items():
            if name not in kind.of(draft.campaign):
                yield Hit(kind.noun, name, origin), ""


def _entry_detail(entry: EntryView, words: Sequence[str]) -> str:
    """Return the part of an entry that was found, after who rolled in it and with what result."""
    rolls = []
    for verdict in entry.verdicts[:_MOST_ROLLS_TOLD]:
        outcome = f"({verdict.outcome})" if verdict.outcome else None
        parts = (verdict.name, "rolled", verdict.total, outcome)
        rolls.append(" ".join(str(part) for part in parts if part is not None))
    return " · ".join([*map(clean, rolls), _excerpt(entry.text, words)])


def _excerpt(text: str, words: Sequence[str]) -> str:
    """Return the first line that has one of the words, cut to the part around it."""
    line = next((line for line in text.split("\n") if any(word in plain(line) for word in words)), "")
    line = " ".join(clean(as_labels(line)).split())
    if len(line) <= _EXCERPT_LENGTH:
        return line
    last_word_at = max(plain(line).find(word) for word in words)
    earliest = max(0, last_word_at - _EXCERPT_LENGTH // 3)
    start = line.rfind(" ", 0, earliest + 1) + 1
    excerpt = line[start : start + _EXCERPT_LENGTH]
    if start > 0:
        excerpt = f"…{excerpt}"
    if start + _EXCERPT_LENGTH < len(line):
        excerpt += "…"
    return excerpt


def _reply(hits: Sequence[Hit]) -> Reply:
    lines: list[Spans] = [
        (Span(f"{hit.kind:<10} ", "label"), Span(hit.name, "name"), Span(f"  {hit.detail}", "dim"))
        for hit in hits
    ]
    found = [{"kind": hit.kind, "name": hit.name} for hit in hits]
    return Reply(title="Found", lines=lines, details={"hits": found})


def _nothing_found(near: str | None) -> Reply:
    line = Span("Nothing was found.", "dim")
    if near:
        advice = Span(f" Did you mean {near}?")
        return Reply(title="Found", lines=[(line, advice)], details={"hits": [], "near": near})
    return Reply(title="Found", lines=[(line,)], details={"hits": []})


COMMANDS = (find,)
