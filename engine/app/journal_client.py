"""The pages, the search and the recap, as one seat has them. It is reached as `SeatClient.journal`."""

from collections.abc import Sequence
from functools import partial

from engine.app.game import Game
from engine.base.errors import Refusal
from engine.base.text import quote
from engine.commands.find import Hit, near_spelling, search
from engine.commands.pages import list_pages, page_titles, rewrite_page
from engine.commands.recap import passages_for, story_so_far
from engine.log.recap import Passage
from engine.model.links import PageLink
from engine.model.seats import PARTY, Seat
from engine.pages.embeds import find_picture
from engine.pages.journal import Journal
from engine.pages.kinds import PAGES
from engine.pages.page_view import PageSummary, PageView, preview_page, view_page
from engine.pages.pictures import Picture
from engine.runtime.draft import Draft


class JournalClient:
    """Reads, writes and searches for one seat."""

    def __init__(self, game: Game, seat: Seat) -> None:
        self._game, self._seat = game, seat

    def pages(self, words: str = "") -> list[PageSummary]:
        """Return the pages with every word in their name, by kind and then by name."""
        return list_pages(self._draft(), words)

    def names(self) -> list[str]:
        """Return what may follow `[[`."""
        return page_titles(self._draft())

    def has(self, title: str) -> bool:
        return bool(Journal(self._draft()).named(title))

    def follow(self, link: PageLink) -> str | None:
        """Return the title of the page that a link leads to, if this seat may read it."""
        journal = Journal(self._draft())
        page = journal.follow(link)
        return journal.title(page) if page else None

    def page(self, title: str, as_players: bool = False) -> PageView:
        draft = self._draft()
        if as_players and self._seat.is_gm:
            return preview_page(draft, title, PARTY)
        return view_page(draft, Journal(draft), title)

    def picture(self, id: str) -> Picture | None:
        """Return a picture that a page showed by this id, if this seat may still read the part that embeds it."""
        return find_picture(Journal(self._draft()), id)

    def source(self, title: str) -> str:
        """Return the text of one of the campaign's own pages, for the game master to edit."""
        self._check_is_gm()
        campaign = self._game.campaign
        page = PAGES.of(campaign).get(PAGES.spelling(campaign, title))
        if page is None:
            return ""
        return str(page.get("text", ""))

    def write(self, title: str, text: str, kind: str = "") -> None:
        """Make a page or replace its text, as one entry."""
        self._check_is_gm()
        self._game.apply(
            f"page {quote(title)}", self._seat, partial(rewrite_page, typed=title, text=text, kind=kind)
        )

    def find(self, words: str) -> list[Hit]:
        """Search all that this seat may read. It may wait for a vault, so a screen calls it in a thread."""
        return search(self._draft(), words)

    def near_spelling(self, words: str) -> str | None:
        """Return what to try in place of words that found nothing. It is as slow as `find`."""
        return near_spelling(self._draft(), words)

    def recap(self, filters: Sequence[str] = ()) -> list[Passage]:
        """Tell the last session as this seat saw it."""
        return passages_for(self._draft(), self._seat, filters)

    def story_so_far(self) -> list[Passage]:
        """Tell the last session, and the one before it if the last has barely begun."""
        return story_so_far(self._draft(), self._seat)

    def _draft(self) -> Draft:
        return self._game.draft(self._seat)

    def _check_is_gm(self) -> None:
        if not self._seat.is_gm:
            raise Refusal("Only the game master can write pages.")
