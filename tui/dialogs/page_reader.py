"""One page at a time, with links to follow and a way back. The journal and a handout each hold one."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from engine.base.errors import Refusal
from engine.base.text import fold
from engine.model.links import PageLink
from engine.pages.page_view import PageView
from tui.panes.sheet import sheet_rows
from tui.rendering.health import health
from tui.rendering.links import link_of, link_style, links_in_rows, with_links
from tui.rendering.rows import Row, clip, flow, rule, wrap
from tui.rendering.targets import Target, clickable, target_of
from tui.state.overlay import KeyHint
from tui.state.screen_state import ScreenState
from tui.state.stepping import PAGE_STEPS, TAB_STEPS, step_around
from tui.state.viewport import Viewport

if TYPE_CHECKING:
    from tui.rendering.markdown import SetPage


class PageReader:
    """Shows the page named by `title`, and keeps the selected link and the way back."""

    def __init__(self, state: ScreenState) -> None:
        self._state = state
        self.title = ""
        self.as_players = False
        self.shows_mentions = True
        self.viewport = Viewport()
        self._way_back: list[tuple[str, int]] = []
        self._read_for: object = None
        self._page: PageView | None = None
        self._fault = ""
        self._rows_made_for: object = None
        self._body_made_for: object = None
        self._rows: list[Row] = []
        self._links: list[tuple[int, Target]] = []
        self._headings: dict[str, int] = {}
        self._width = 48
        self.show("")

    @property
    def page(self) -> PageView | None:
        """Return the page. It is read again whenever the table changes, so one that is hidden leaves the screen."""
        situation = (self.title, self.as_players, self._state.table.version)
        if self._read_for != situation:
            self._read_for = situation
            self._read_page()
        return self._page

    @property
    def keys(self) -> list[KeyHint]:
        self._update_rows()
        hints = []
        if self._selected_link is not None:
            hints.append(("enter", "follow"))
        if self._links:
            hints.append(("tab", "link"))
        if self._way_back:
            hints.append(("left", "back"))
        return hints

    def show(self, title: str) -> None:
        """Go to the top of a page."""
        self.title = title
        self._body: SetPage | None = None
        self._sought: str | int | None = None  # A folded heading, or a row.
        self._selected_link: int | None = None
        self.viewport.rewind()

    def follow(self, link: PageLink) -> None:
        """Go to a link's page and heading, remembering the way back."""
        title: str | None = self.title  # A link may name only a heading of this page.
        if link.target:
            title = self._state.client.journal.follow(link)
        if not title:
            raise Refusal(f"There is no page {link.label}.")
        if self.title:
            self._way_back.append((self.title, self.viewport.extent.before))
        self.show(title)
        if link.heading:
            self._sought = fold(link.heading)
            self._update_rows()

    def press(self, key: str) -> bool:
        """Act on a key, and say whether it was one for reading."""
        self._update_rows()
        if key in TAB_STEPS and self._links:
            self._selected_link = step_around(self._selected_link, TAB_STEPS[key], len(self._links))
        elif key == "enter" and self._selected_link is not None:
            self.follow(link_of(self._links[self._selected_link][1]))
        elif key in ("left", "backspace") and self._way_back:
            title, row = self._way_back.pop()
            self.show(title)
            self._sought = row
            self._update_rows()
        elif key in PAGE_STEPS:
            self.viewport.scroll(PAGE_STEPS[key] * max(5, self.viewport.extent.shown - 1))
        else:
            return False
        return True

    def height(self, width: int) -> int:
        """Return how many rows the page takes at this width, as far as it has been set."""
        self._width = width
        self._update_rows()
        return len(self._rows)

    def rows(self, width: int, room: int) -> list[Row]:
        """Return the rows in view, which follow the selected link. Near their end, more of the page is set."""
        height = self.height(width)
        if self._selected_link is None:
            rows = [self._rows[y] for y in self.viewport.show(height, room)]
        else:
            link_row, link = self._links[self._selected_link]
            rows = [_with_cursor_on(link, self._rows[y]) for y in self.viewport.show(height, room, link_row)]
        wants_more = self._sought is not None or self.viewport.extent.after < 3 * room
        if self.page and self._body and not self._body.is_whole and wants_more:
            self._body.set_more()  # One part in each frame, so that other seats have their turn.
            self._state.repaint()
        return rows

    def _read_page(self) -> None:
        self._page = None
        self._fault = ""
        if not self.title:
            return
        try:
            self._page = self._state.client.journal.page(self.title, self.as_players)
        except Refusal as refusal:
            self._fault = str(refusal)

    def _update_rows(self) -> None:
        """Bring the rows up to date, and scroll to the place that is sought once it has been set."""
        page, width = self.page, self._width
        body = self._body_of(page, width) if page else None
        progress = (len(body.rows), body.is_whole) if body else None
        setting = (page, self._fault, width, body, progress)
        if self._rows_made_for != setting:
            self._rows_made_for = setting
            self._lay_out(page, body, width)
        if not body or self._sought is None:
            return
        row = self._headings.get(self._sought) if isinstance(self._sought, str) else self._sought
        if body.is_whole or (row is not None and row < len(body.rows)):
            self._sought = None
            self.viewport.rewind()
            self.viewport.scroll(row or 0)

    def _body_of(self, page: PageView, width: int) -> "SetPage":
        """Return the page's text as rows, set afresh only if it or the width has changed."""
        from tui.rendering.markdown import SetPage  # It is slow to load.

        setting = (page.shown, page.links, width)
        if not self._body or self._body_made_for != setting:
            is_set_again = self._body is not None
            self._body_made_for = setting
            self._body = SetPage(page.shown, width, lambda link: link.target in page.links)
            if is_set_again and not self._body.is_whole and self._sought is None:
                self._sought = self.viewport.extent.before
        return self._body

    def _lay_out(self, page: PageView | None, body: "SetPage | None", width: int) -> None:
        if page and body:
            head = list(self._head(page, width))
            self._rows = [*head, *body.rows]
            if self.shows_mentions and body.is_whole:
                self._rows += self._tail(page, width)
            self._headings = {name: len(head) + y for name, y in body.headings.items()}
        else:
            self._rows = wrap([(self._fault, "dim")], width)
        self._links = links_in_rows(self._rows)
        if self._selected_link is not None and self._selected_link >= len(self._links):
            self._selected_link = None

    def _head(self, page: PageView, width: int) -> Iterator[Row]:
        """Yield what goes above the text: the title, who sees the page, and the sheet of its character."""
        title, facts = page.summary.title, page.summary.facts
        if page.summary.revealed is None and self.as_players:
            facts.append("as the players would see it")
        if page.in_vault:
            facts.append("in the vault")
        style = "mixed" if self.as_players else "dim"
        yield from wrap([(title, "focus"), (f"  {' · '.join(facts)}", style)], width)
        character = self._state.table.character_named(page.character)
        if character and not self.as_players:
            yield health(character, bar=12)
            sheet = self._state.table.sheet(character)
            if sheet:
                rows, _ = sheet_rows(character, sheet, min(width, 60), self._state.can_follow)
                yield from rows
        yield ()

    def _tail(self, page: PageView, width: int) -> Iterator[Row]:
        """Yield what goes below the text: the pages that link here, and the entries that do."""
        if page.linked_from:
            yield from ((), rule([("Linked from", "dim")], width))
            yield from flow(([(title, link_style(PageLink(title)))] for title in page.linked_from), width)
        if page.more_linking:
            yield [(f"and {page.more_linking:,} more", "dim")]
        if page.mentions:
            yield from ((), rule([("In the log", "dim")], width))
        for entry in page.mentions:
            row = [(f"#{entry.id} ", "dim")]
            for line in entry.lines:
                row += [*with_links(line, lambda link: False), (" ", "")]
            yield clickable(clip(row, width), "entry", entry.id)


def _with_cursor_on(link: Target, row: Row) -> Row:
    return [(text, f"{style} cursor" if target_of(style) == link else style) for text, style in row]
