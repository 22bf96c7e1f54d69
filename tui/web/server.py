"""The web server: who gets in, and what a stranger gets. It shares its game with the screen and SSH.

Every address is relative to a seat's own path, so that a proxy may put the whole under any prefix.
"""

import asyncio
import errno
import gzip
import hmac
import logging
from collections import defaultdict
from importlib.resources import files
from typing import Self
from urllib.parse import quote

from aiohttp import web
from aiohttp.http import HttpProcessingError
from aiohttp.typedefs import Handler

from engine.app.game import Game
from engine.app.invitations import GuestList, campaign_key, changing_guests, digest, read_guests
from engine.app.rate_limits import limits_of
from engine.app.seat_client import SeatClient
from engine.app.watcher import Watcher
from engine.base import limits
from engine.base.crashes import record_crash
from engine.base.errors import Refusal, cause
from engine.model.seats import Seat
from tui.web import addresses
from tui.web.browser import Browser
from tui.web.requests import SeatMemory

BROWSERS_OF_ONE_SEAT = limits.SEATS // 2
UNSEATED_CONNECTIONS = 128
_SECONDS_A_REQUEST = 0.002
_MESSAGES_A_CONNECTION = 4  # Each is announced to the whole table, as a command is.
_PICTURE_CHUNK = 256 * 1024
_COOKIE_SECONDS = 400 * 24 * 3600  # The most that browsers allow.

_TYPES = {"html": "text/html", "css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}
_HEADERS = {"X-Content-Type-Options": "nosniff", "Cache-Control": "no-store"}
# These mean nothing on a script or a style sheet, of which a page has many.
_DOCUMENT_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "same-origin",
    "Tableside": "1",  # By this the page tells our refusals, which are final, from a proxy's.
}


class _CrashLog(logging.Handler):
    """Keeps aiohttp's tracebacks off the game master's screen. A malformed request is no fault of ours."""

    def emit(self, record: logging.LogRecord) -> None:
        error = record.exc_info[1] if record.exc_info else None
        if error and not isinstance(error, HttpProcessingError | ConnectionError):
            record_crash(error)


class WebServer:
    """Serves a game to browsers inside `async with`. Players use `url`, by default the address listened on."""

    announcement: str
    url: str

    def __init__(self, game: Game, host: str, port: int, url: str | None = None) -> None:
        self._game, self._host, self.port = game, host, port
        self._given_url = url and addresses.checked_url(url)
        self._cookie = f"seat-{campaign_key(game.path)}"
        self._files = _static_files()
        self._gzipped = {name: gzip.compress(data) for name, data in self._files.items()}
        self._browsers: dict[Browser, str] = {}  # Each with the link that it came in by.
        self._memories: dict[Seat, SeatMemory] = defaultdict(SeatMemory)
        self._one_request = asyncio.Lock()

    async def __aenter__(self) -> Self:
        logger = logging.Logger("tableside.web", logging.ERROR)
        logger.addHandler(_CrashLog())
        self._runner = web.AppRunner(
            self._application(), logger=logger, access_log=None, handler_cancellation=True, shutdown_timeout=1
        )
        await self._runner.setup()
        try:
            self._listener = await asyncio.get_running_loop().create_server(
                self._accept, self._host, self.port
            )
        except (OSError, UnicodeError) as error:
            await self._runner.cleanup()
            if getattr(error, "errno", None) == errno.EADDRINUSE:
                raise Refusal(
                    f"Port {self.port} is in use on {self._host}. Choose another with --web."
                ) from None
            raise Refusal(f"Cannot listen on {self._host}, port {self.port}: {cause(error)}.") from None
        self._watcher = Watcher(self._game, self._dismiss_revoked)
        bound, self.port = self._listener.sockets[0].getsockname()[:2]
        self.url = self._given_url or addresses.url_for(self._host, bound, self.port)
        self.announcement = f"For a phone, use link with a player's name. The page is at {self.url}"
        try:
            with changing_guests(self._game.path) as guests:
                guests.web_url, guests.web_port = self.url, self.port
        except Refusal:
            await self.__aexit__()
            raise
        return self

    async def __aexit__(self, *error: object) -> None:
        self._watcher.stop()
        self._listener.close()
        for browser in self._browsers:
            browser.dismiss("The game master has closed the table.", may_return=True)
        await self._runner.cleanup()

    def _application(self) -> web.Application:
        application = web.Application(middlewares=[self._guard], client_max_size=1024)
        application.on_response_prepare.append(_add_headers)
        application.add_routes(
            [
                web.get("/", self._file),
                web.get(r"/{file:\w+\.\w+}", self._file),
                web.get("/{seat}", _add_slash),
                web.get("/{seat}/", self._file),
                web.get(r"/{seat}/{file:\w+\.\w+}", self._file),
                web.get("/{seat}/picture/{id}", self._picture, allow_head=False),
                web.post("/{seat}/enter", self._enter),
                web.get("/{seat}/socket", self._socket),
            ]
        )
        return application

    def _accept(self) -> asyncio.Protocol:
        """Take a connection. The longest idle gives way, so that strangers cannot keep a player out or use up our files."""
        server = self._runner.server
        assert server
        seated = {browser.transport for browser in self._browsers}
        transports = [each.transport for each in server.connections if each.transport]
        unseated = [transport for transport in transports if transport not in seated]
        while len(unseated) >= UNSEATED_CONNECTIONS:
            unseated.pop(0).abort()
        return server()

    @web.middleware
    async def _guard(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        async with self._one_request:  # A flood of requests waits here, and those who are seated play on.
            await asyncio.sleep(_SECONDS_A_REQUEST)
        if not addresses.is_own_host(request.headers.get("Host", ""), self.url):
            raise web.HTTPForbidden(text="This table does not go by that name. To add it, serve with --url.")
        return await handler(request)

    async def _file(self, request: web.Request) -> web.Response:
        """Serve one of the page's files, which say nothing of the game or of which seats there are."""
        name = request.match_info.get("file", "page.html")
        if name not in self._files:
            raise web.HTTPNotFound
        response = web.Response(body=self._files[name], content_type=_TYPES[_ending(name)], charset="utf-8")
        if "gzip" in request.headers.get("Accept-Encoding", ""):
            response.body, response.headers["Content-Encoding"] = self._gzipped[name], "gzip"
        return response

    async def _picture(self, request: web.Request) -> web.StreamResponse:
        """Send a picture that this seat may see now. A browser gives no origin when it asks for one."""
        seat = self._seat_of(request, request.cookies.get(self._cookie, ""))
        journal = SeatClient(self._game, seat).journal
        async with limits_of(self._game, seat).one_job:
            picture = await asyncio.to_thread(journal.picture, request.match_info["id"])
        if not picture:
            raise web.HTTPNotFound
        headers = {"Content-Type": picture.media_type, "Cross-Origin-Resource-Policy": "same-origin"}
        response = web.StreamResponse(headers=headers)
        with picture.file.open("rb") as file:
            await response.prepare(request)
            while chunk := await asyncio.to_thread(file.read, _PICTURE_CHUNK):
                await response.write(chunk)
        return response

    async def _enter(self, request: web.Request) -> web.Response:
        """Trade a link's token for a cookie. With no token or an old one, renew the cookie if it still holds."""
        cookie = digest((await request.read()).decode(errors="replace"))
        try:
            self._admit(request, cookie)
        except web.HTTPForbidden:
            cookie = request.cookies.get(self._cookie, "")
            self._admit(request, cookie)
        # With no Path, a browser keeps it to this seat's path, whatever a proxy has put before that.
        header = f"{self._cookie}={cookie}; Max-Age={_COOKIE_SECONDS}; HttpOnly; SameSite=Strict"
        if request.headers["Origin"].startswith("https:"):
            header += "; Secure"
        return web.Response(status=204, headers={"Set-Cookie": header})

    async def _socket(self, request: web.Request) -> web.StreamResponse:
        cookie = request.cookies.get(self._cookie, "")
        await self._memories[self._admit(request, cookie)].pay(_MESSAGES_A_CONNECTION)
        seat = self._admit(request, cookie)  # Again, in case the link ended while it waited.
        # A seat's oldest connections are most likely ones that dropped without a word.
        present = [browser for browser in self._browsers if not browser.is_dismissed]
        same_seat = [browser for browser in present if browser.seat == seat]
        if len(same_seat) >= BROWSERS_OF_ONE_SEAT:
            same_seat[0].dismiss("This seat is open in too many places. Reload to use it here.")
        elif len(present) >= limits.SEATS:
            raise web.HTTPServiceUnavailable(text=f"The table is full: it has {limits.SEATS} seats.")
        browser = Browser(
            request, SeatClient(self._game, seat), limits_of(self._game, seat), self._memories[seat]
        )
        self._browsers[browser] = digest(cookie)
        try:
            return await browser.serve()
        finally:
            del self._browsers[browser]

    def _admit(self, request: web.Request, cookie: str) -> Seat:
        """Return the seat that a cookie opens, if the request is from our own page."""
        if not addresses.is_own_origin(request.headers.get("Origin", ""), request.host, self.url):
            raise web.HTTPForbidden(text="This request came from another site's page.")
        return self._seat_of(request, cookie)

    def _seat_of(self, request: web.Request, cookie: str) -> Seat:
        guests, login = self._guests(), request.match_info["seat"]
        invitation, link = guests.seats.get(login), str(guests.links.get(login))
        is_right = hmac.compare_digest(digest(cookie).encode(), link.encode())
        if not (is_right and invitation and invitation.role != "gm"):
            raise web.HTTPForbidden(text="This link does not open a seat. Ask the game master for a new one.")
        return invitation.seat

    def _guests(self) -> GuestList:
        """Read the guests afresh, since `link` may run in another process. A damaged file has none."""
        try:
            return read_guests(self._game.path)
        except Refusal:
            return GuestList()

    def _dismiss_revoked(self) -> None:
        if not self._browsers:
            return
        links = self._guests().links.values()
        for browser, link in self._browsers.items():
            if link not in links:
                browser.dismiss("This link has ended. Ask the game master for a new one.")


def _static_files() -> dict[str, bytes]:
    """Return the page's files by name."""
    folder = files(__package__).joinpath("static")
    return {file.name: file.read_bytes() for file in folder.iterdir() if _ending(file.name) in _TYPES}


def _ending(name: str) -> str:
    return name.rpartition(".")[2]


async def _add_headers(request: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(_HEADERS)
    response.headers.pop("Server", None)
    if response.content_type not in (_TYPES["css"], _TYPES["js"]):
        response.headers.update(_DOCUMENT_HEADERS)


async def _add_slash(request: web.Request) -> web.Response:
    raise web.HTTPFound(f"./{quote(request.match_info['seat'], safe='')}/")
