"""Renaming a page or a clock.

Links in the campaign are rewritten. Those in the log and the vault cannot be, and nor can a macro be read with
certainty, so the record also keeps its former names, and they go on leading to it.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import cast

from engine.api.kinds import Args, Who
from engine.api.scene import Scene
from engine.base.errors import Refusal
from engine.base.lines import Span
from engine.base.text import cite, fold, listing
from engine.commands.calls import rename_in_calls
from engine.commands.pages import check_can_be_linked
from engine.commands.subjects import Pages, Records, Subject, SubjectSort, erasable, split_prefix
from engine.model.campaign import with_key
from engine.model.links import PageLink, redirected
from engine.model.seats import EVERYONE, GM_ONLY, Audience, in_both, reader_of
from engine.pages.journal import Journal
from engine.pages.kinds import PAGES
from engine.parsing.match import Fit, Match
from engine.parsing.matching import Phrased, matches
from engine.runtime.draft import Draft
from engine.runtime.parts import part_of
from engine.runtime.words import Word
from engine.storage.campaign.records import FORMERLY, former_names

_MOST_WORDS = 8
_MOST_SUGGESTED = 200


class Renameable(Phrased, Who):
    """A character, or else a page or a clock as a Subject. `page:` or `clock:` before a name settles which."""

    def choices(self, scene: Scene, args: Args) -> Sequence[str]:
        sorts = erasable(cast(Draft, scene))
        return [name for sort in sorts for name in sort.kind.of(sort.draft.campaign)][:_MOST_SUGGESTED]

    def matches(self, words: Sequence[Word], draft: Draft, args: Args) -> Iterator[Match]:
        # The last word is the new name.
        for size in range(min(len(words) - 1, _MOST_WORDS), 0, -1):
            typed = " ".join(word.text for word in words[:size])
            subject = None if draft.roster().starting(typed) else _record_called(draft, typed)
            if subject:
                yield Match(subject, (Fit.EXACT,) * size, str(subject))
                return
        yield from matches(Who(), words, draft, args)


def _record_called(draft: Draft, typed: str) -> Subject | None:
    """Return the page or the clock that has this whole name, if there is one."""
    sorts: Sequence[SubjectSort] = erasable(draft)
    chosen, typed = split_prefix(typed, sorts)
    if chosen:
        sorts = [chosen]
    found = [subject for sort in sorts for subject in sort.named(typed)]
    if len(found) > 1:
        raise Refusal(f"{cite(typed)} could be {listing(found)}. Type one of those.")
    if chosen and not found:
        raise Refusal(f"There is no {chosen.noun} {cite(typed)}.")
    return next(iter(found), None)


def rename_record(draft: Draft, subject: Subject, new: str) -> None:
    """Rename a page or a clock. Whoever may see it is told."""
    sort, old = cast(Records[object], subject.sort), subject.name
    kind = sort.kind
    record = kind.of(draft.campaign).get(old)
    if not isinstance(record, dict):
        raise Refusal(f"{old} is a note of the vault, which Tableside never writes to. Rename it there.")
    if new == old:
        raise Refusal(f"The {sort.noun} is called {old} already.")
    if any(other.name != old for other in sort.named(new)):
        raise Refusal(f"There is already a {sort.noun} called {new}.")
    if isinstance(sort, Pages):
        check_can_be_linked(new)
        with part_of(draft):
            _redirect_links(draft, old, new)
        record = dict(PAGES.of(draft.campaign)[old])
    else:
        rename_in_calls(draft, old, new)
    former = [name for name in (*former_names(record), old) if fold(name) != fold(new)]
    with part_of(draft):
        draft.put_record(kind, old, None)
        draft.put_record(kind, new, with_key(record, FORMERLY, former or None))
        draft.say(f"The {sort.noun} ", Span(old, "name"), " is now called ", Span(new, "name"))


def _redirect_links(draft: Draft, old: str, new: str) -> None:
    """Point the links in pages and in characters' notes at a page's new name."""
    journal = Journal(draft)
    page = journal.one(old)
    may_read = PAGES.audience(PAGES.of(draft.campaign)[old])

    def rewritten(text: str, readers: Audience) -> str:
        is_new_name_secret = set(in_both(readers, may_read)) != set(readers)

        def redirect(link: PageLink) -> PageLink | None:
            if fold(link.target) != fold(old) or journal.follow(link) != page:
                return None
            if is_new_name_secret:
                return PageLink(new, link.heading, link.label)
            return link._replace(target=new)

        return redirected(text, redirect)

    for name, record in PAGES.of(draft.campaign).items():
        changed = record.copy()
        changed["text"] = rewritten(record["text"], PAGES.audience(record))
        if "secret" in record:
            changed["secret"] = rewritten(record["secret"], GM_ONLY)
        if changed != record:
            draft.put_record(PAGES, name, changed)
    for who in draft.campaign.characters.values():
        own_seat = [reader_of(who.seat)] if who.seat else []
        notes = rewritten(who.notes, own_seat if who.npc else EVERYONE)
        private = rewritten(who.private, own_seat)
        if (notes, private) != (who.notes, who.private):
            draft.put(replace(who, notes=notes, private=private))
