"""What a page opens to read: a page, a recap, a search, a stretch of the log, a sheet, or a value's past."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence

from engine.app.seat_client import SeatClient
from engine.base.errors import Refusal
from engine.base.lines import text_of
from engine.log.entry_view import EntryView
from engine.log.replies import Reply
from engine.pages.markdown import to_html
from engine.pages.page_view import PageView
from tui.web import html
from tui.web.macros import address, macros
from tui.web.messages import Message

_NEIGHBOURS = 10
_MOST_BARS = 60
_MOST_CHANGES = 200


class Readings:
    """Draws what one seat asks to read. Whatever may be slow is drawn `in_thread`."""

    KINDS = ("page", "recap", "find", "entry", "sheet", "why")

    def __init__(self, client: SeatClient, in_thread: Callable[[Callable[[], str]], Awaitable[str]]) -> None:
        self._client, self._in_thread = client, in_thread

    async def draw(self, message: Message) -> str:
        """Return the HTML of what a message asks for, or refuse if this seat may not read it now."""
        match message.kind:
            case "page":
                return await self.page(message.title)
            case "recap":
                return await self._recap(int(message.number))
            case "find":
                return await self._found(message.line)
            case "entry":
                return await self._neighbourhood(int(message.number))
            case "sheet":
                return self._sheet(message.character)
        return await self._why(message.line)

    async def page(self, title: str) -> str:
        with_links = self._client.seat.may("player")
        return await self._in_thread(lambda: _page(self._client.journal.page(title), with_links))

    async def _recap(self, session: int) -> str:
        client, latest = self._client, self._client.view().session

        def draw() -> str:
            if session:
                passages = client.journal.recap([f"session:{session}"])
            else:
                passages = client.journal.story_so_far()
            for at, passage in enumerate(passages):
                if passage.sort == "page":
                    passages[at] = passage._replace(line=html.linking_pages(client, passage.line))
            return str(macros("reading.html").recap(passages, session, latest, client.journal.follow))

        return await self._in_thread(draw)

    async def _found(self, words: str) -> str:
        client = self._client
        keys = {who.name: who.key for who in client.view().characters}

        def draw() -> str:
            hits = client.journal.find(words)
            entries = {hit.id: client.entry(hit.id) for hit in hits if hit.id}
            near = None if hits else client.journal.near_spelling(words)
            return str(macros("reading.html").found(words, hits, keys, entries, near))

        return await self._in_thread(draw)

    async def _neighbourhood(self, id: int) -> str:
        """Draw an entry among those around it."""
        client = self._client
        entry = client.entry(id)
        if not entry:
            raise Refusal("That entry is not in your log.")
        earlier, has_earlier = await read_log(client, _NEIGHBOURS, before=id)
        later, has_later = await read_log(client, _NEIGHBOURS, after=id, backwards=False)
        above, itself, below = (html.entries(client, some) for some in (earlier, [entry], later))
        way_back = earlier[0] if has_earlier else None
        way_on = later[-1] if has_later else None
        return str(macros("reading.html").neighbourhood(entry, above, itself, below, way_back, way_on))

    def _sheet(self, key: str) -> str:
        who = next((who for who in self._client.view().characters if who.key == key), None)
        if not who:
            raise Refusal("They are no longer at the table.")
        return str(macros("sheet.html").companion(who, self._client.sheet(key)))

    async def _why(self, subject: str) -> str:
        job = self._client.submit(f"/why {subject}")
        return await self._in_thread(lambda: _trace(self._client.finish(job)))


async def read_log(
    client: SeatClient, most: int, after: int = 0, before: int | None = None, backwards: bool = True
) -> tuple[list[EntryView], bool]:
    """Return the last entries between two ids, or the first, in order, and whether there are more.

    Others play while a seat searches far.
    """
    found: list[EntryView] = []
    for page in client.pages(backwards=backwards, after=after, before=before):
        for entry in page:
            if len(found) == most:
                return _in_order(found), True
            found.append(entry)
        await asyncio.sleep(0)
    return _in_order(found), False


def _in_order(entries: list[EntryView]) -> list[EntryView]:
    return sorted(entries, key=lambda entry: entry.id)


def _trace(reply: Reply) -> str:
    """Draw the answer to `why`, whose last lines tell its changes, one each."""
    changes = reply.details["changes"]
    told = list(zip(reversed(changes), reversed(reply.lines), strict=False))
    bars = _heights(reply.details["values"][-_MOST_BARS:])
    left_out = max(0, len(told) - _MOST_CHANGES)
    return str(macros("reading.html").why(text_of(reply.lines[0]), bars, told[:_MOST_CHANGES], left_out))


def _heights(values: Sequence[object]) -> list[int]:
    """Return the height of a bar for each value, up to 100. Only several numbers make a chart."""
    numbers = [value for value in values if type(value) is int]
    if len(numbers) < 2 or len(numbers) < len(values):
        return []
    floor = min(0, *numbers)
    span = max(1, max(numbers) - floor)
    return [max(1, 100 * (number - floor) // span) for number in numbers]


def _page(view: PageView, with_links: bool) -> str:
    addresses = {target: address(title) for target, title in view.links.items() if with_links}
    body = to_html("".join(piece.text for piece in view.shown), lambda link: addresses.get(link.target))
    linked_from = view.linked_from if with_links else ()
    return str(macros("pages.html").page(view.summary.title, body, linked_from, view.more_linking))
