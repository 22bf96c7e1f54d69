"""A page as one seat is shown it."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from engine.base.lines import Span, Spans
from engine.base.text import listing
from engine.log.entry_view import EntryView
from engine.log.replies import Reply
from engine.model.links import links_in
from engine.model.seats import Seat
from engine.pages.journal import Journal, Page
from engine.pages.kinds import Revealed
from engine.pages.log_search import mentions
from engine.pages.secret_parts import Piece
from engine.runtime.draft import Draft

_MENTIONS = 5
_MOST_LINKING = 50


class PageSummary(NamedTuple):
    """`title` is what this seat types to open it. Only the game master gets `kind` and who it is `revealed` to."""

    title: str
    kind: str
    revealed: Revealed | None


class PageView(NamedTuple):
    """`links` has the title of the page that each link's target leads to, if this seat can follow it.

    `file` is where a note of the vault is, for the host alone. `character` is the name of one who shares the
    page's name.
    """

    summary: PageSummary
    pieces: Sequence[Piece]
    links: Mapping[str, str]
    linked_from: Sequence[str]
    mentions: Sequence[EntryView]
    character: str | None
    in_vault: bool
    file: Path | None

    @property
    def markdown(self) -> str:
        return "".join(piece.text for piece in self.pieces)

    def reply(self) -> Reply:
        title, kind, revealed = self.summary
        facts = " · ".join(filter(None, (kind, "" if revealed is None else show_revealed(revealed))))
        lines: list[Spans] = [
            (Span(title, "name"), Span(f"  {facts}" if facts else "", "dim")),
            *self._body(),
        ]
        if self.linked_from:
            lines += [(), (Span("Linked from: ", "dim"), Span(listing(self.linked_from, "and")))]
        if self.mentions:
            lines += [(), (Span("In the log", "rule"),)]
            lines += [(Span(f"#{entry.id} ", "dim"), *entry.lines[0]) for entry in self.mentions]
        details: dict[str, Any] = {
            "page": title,
            "markdown": self.markdown,
            "linked-from": list(self.linked_from),
        }
        return Reply(title=title, lines=lines, details=details)

    def _body(self) -> Iterator[Spans]:
        """Yield the text a line at a time, with a mark beside each line that has a secret in it."""
        lines: list[list[Span]] = [[]]
        for text, is_secret in self.pieces:
            for at, part in enumerate(text.split("\n")):
                lines += [[]] if at else []
                lines[-1] += [Span(part, "mixed" if is_secret else "")] if part else []
        while lines and not lines[-1]:
            lines.pop()
        for line in lines:
            yield (Span("GM│ ", "label"), *line) if any(span.style for span in line) else tuple(line)


def show_revealed(revealed: Revealed) -> str:
    if isinstance(revealed, list) and revealed:
        return f"revealed to {listing(revealed, 'and')}"
    return "revealed" if revealed else "not revealed"


def summarise(journal: Journal, page: Page) -> PageSummary:
    if journal.is_gm:
        return PageSummary(journal.title(page), page.kind, page.revealed)
    return PageSummary(page.name, "", None)


def view_page(draft: Draft, journal: Journal, typed: str) -> PageView:
    """A player cannot tell two pages of one name apart by folder, and so gets both together."""
    pages = [journal.one(typed)] if journal.is_gm else journal.named(typed)
    if not pages:
        raise journal.no_such_page(typed)
    return _view(draft, journal, draft.seat, pages)


def preview_page(draft: Draft, typed: str, seat: Seat) -> PageView:
    """Show the game master a page as some players would get it, even if it is not revealed yet."""
    return _view(draft, Journal(draft, seat.reader), seat, [Journal(draft).one(typed)])


def _view(draft: Draft, journal: Journal, seat: Seat, pages: Sequence[Page]) -> PageView:
    page, *others = pages
    pieces = list(journal.pieces(page))
    for other in others:
        pieces += [Piece("\n\n***\n\n", False), *journal.pieces(other)]
    links = {link.target: link for piece in pieces for link in links_in(piece.text)}
    followed = {target: journal.follow(link) for target, link in links.items()}
    character = draft.roster().exact(page.name)
    vault = journal.vault if page.path and journal.is_gm else None
    return PageView(
        summary=summarise(journal, page),
        pieces=pieces,
        links={target: journal.title(found) for target, found in followed.items() if found},
        linked_from=[journal.title(other) for other in journal.linking_to(page)[:_MOST_LINKING]],
        mentions=mentions(draft, seat, page.name, _MENTIONS),
        character=character.name if character else None,
        in_vault=vault is not None,
        file=vault.folder / page.path if vault and page.path and draft.seat.may("host") else None,
    )
