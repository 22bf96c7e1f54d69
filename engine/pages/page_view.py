"""A page as one seat is shown it."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from engine.base.lines import Span, Spans, Style
from engine.base.text import listing
from engine.log.entry_view import EntryView
from engine.log.replies import Reply
from engine.model.seats import Seat
from engine.pages.embeds import shown_pieces
from engine.pages.journal import Journal, Page
from engine.pages.kinds import Revealed
from engine.pages.log_search import mentions
from engine.pages.pictures import SHOWN_PICTURE
from engine.pages.secret_parts import Piece
from engine.runtime.draft import Draft

_MENTIONS = 5
_MOST_LINKING = 50
_MOST_IN_A_SENTENCE = 11
_RULE = Piece("\n\n***\n\n", False)


class PageSummary(NamedTuple):
    """A page in a list. `title` is what this seat types to open it. Only the game master gets the rest."""

    title: str
    kind: str
    revealed: Revealed | None

    @property
    def facts(self) -> list[str]:
        """Return what is said beside the title: the page's kind, and who has it."""
        facts = [self.kind] if self.kind else []
        if self.revealed is not None:
            facts.append(show_revealed(self.revealed))
        return facts


class PageView(NamedTuple):
    """A page, and what is shown around it.

    `pieces` are what the page itself says, and `shown` is that as it is read, with its embeds filled.
    `links` has the title of the page that each link's target leads to, if this seat can follow it.
    `linked_from` names the first pages that link here, and `more_linking` counts the rest.
    `file` is where a note of the vault is, for the host alone. `character` is the name of one who shares the
    page's name.
    """

    summary: PageSummary
    pieces: Sequence[Piece]
    shown: Sequence[Piece]
    links: Mapping[str, str]
    linked_from: Sequence[str]
    more_linking: int
    mentions: Sequence[EntryView]
    character: str | None
    in_vault: bool
    file: Path | None

    @property
    def markdown(self) -> str:
        return "".join(piece.text for piece in self.pieces)

    def reply(self) -> Reply:
        """Return the page as lines of text, for a front end that does not set Markdown."""
        title, facts = self.summary.title, " · ".join(self.summary.facts)
        lines: list[Spans] = [(Span(title, "name"), Span(f"  {facts}".rstrip(), "dim"))]
        lines += _lines_of(tuple(self.shown))
        if self.linked_from:
            named = list(self.linked_from[:_MOST_IN_A_SENTENCE])
            more = len(self.linked_from) - len(named) + self.more_linking
            if more:
                named.append(f"{more:,} more")
            sentence = listing(named, "and", _MOST_IN_A_SENTENCE + 1)
            lines += [(), (Span("Linked from: ", "dim"), Span(sentence))]
        if self.mentions:
            lines += [(), (Span("In the log", "rule"),)]
            lines += [(Span(f"#{entry.id} ", "dim"), *entry.lines[0]) for entry in self.mentions]
        details = {"page": title, "markdown": self.markdown, "linked-from": list(self.linked_from)}
        return Reply(title=title, lines=lines, details=details)


@lru_cache(maxsize=4)
def _lines_of(pieces: tuple[Piece, ...]) -> Sequence[Spans]:
    """Return the text as lines, with a mark beside each that has a secret in it."""
    lines: list[Spans] = [()]
    for piece in pieces:
        style: Style = "mixed" if piece.is_secret else ""
        texts = SHOWN_PICTURE.sub(r"\1", piece.text).split("\n")
        first, *rest = [(Span(text, style),) if text else () for text in texts]
        lines[-1] = (*lines[-1], *first)
        lines += rest
    while lines and not lines[-1]:
        lines.pop()
    if not any(piece.is_secret for piece in pieces):
        return lines
    for at, line in enumerate(lines):
        if any(span.style for span in line):
            lines[at] = (Span("GM│ ", "label"), *line)
    return lines


def show_revealed(revealed: Revealed) -> str:
    """Return who has a page, in words."""
    if isinstance(revealed, list) and revealed:
        return f"revealed to {listing(revealed, 'and')}"
    return "revealed" if revealed else "not revealed"


def summarise(journal: Journal, page: Page) -> PageSummary:
    """Return a page as a list shows it to the journal's reader."""
    if journal.is_gm:
        return PageSummary(journal.title(page), page.kind, page.revealed)
    return PageSummary(page.name, "", None)


def view_page(draft: Draft, journal: Journal, typed: str) -> PageView:
    """Return the page of a name. A player cannot tell two of one name apart by folder, and so gets both."""
    pages = [journal.one(typed)] if journal.is_gm else journal.named(typed)
    if not pages:
        raise journal.no_such_page(typed)
    return _view(draft, journal, draft.seat, pages)


def preview_page(draft: Draft, typed: str, seat: Seat) -> PageView:
    """Show the game master a page as some players would get it, even if it is not revealed yet."""
    return _view(draft, Journal(draft, seat.reader), seat, [Journal(draft).one(typed)])


def _view(draft: Draft, journal: Journal, seat: Seat, pages: Sequence[Page]) -> PageView:
    page, *others = pages
    pieces, shown = list(journal.pieces(page)), shown_pieces(journal, page)
    for other in others:
        pieces += [_RULE, *journal.pieces(other)]
        shown += [_RULE, *shown_pieces(journal, other)]
    links = {link.target: link for piece in shown for link in journal.likely_links(piece.text)}
    followed = {target: journal.follow(link) for target, link in links.items()}
    linking = journal.linking_to(page)
    character = draft.roster().exact(page.name)
    file = None
    if journal.is_gm and journal.vault and page.path:
        file = journal.vault.folder / page.path
    return PageView(
        summary=summarise(journal, page),
        pieces=pieces,
        shown=shown,
        links={target: journal.title(found) for target, found in followed.items() if found},
        linked_from=[journal.title(other) for other in linking[:_MOST_LINKING]],
        more_linking=len(linking[_MOST_LINKING:]),
        mentions=mentions(draft, seat, page.name, _MENTIONS),
        character=character.name if character else None,
        in_vault=file is not None,
        file=file if draft.seat.may("host") else None,
    )
