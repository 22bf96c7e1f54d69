"""A table served on loopback from a thread of its own, and the ways to reach it: a socket, or Chromium."""

import asyncio
import json
import shutil
import threading
import time
from contextlib import AsyncExitStack, contextmanager
from urllib.parse import urldefrag

import aiohttp

from engine.app import invite_commands
from tests.support import Play
from tui.web.server import WebServer

PATIENCE = 30
CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
TABLET = {"viewport": {"width": 820, "height": 1180}, "has_touch": True}
TELEVISION = {"viewport": {"width": 1920, "height": 1080}}

# Loopback counts as a secure context, which a table's plain http is not. So it gets a name, and no other resolves.
NAME = "table.test"
_ISOLATED = [
    f"--host-resolver-rules=MAP {NAME} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--disable-background-networking",
    "--no-proxy-server",
]


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=CHROMIUM, args=[*_ISOLATED, "--disable-lcd-text"]
        )
        yield browser
        browser.close()


class Relay:
    """Stands between browsers and the server, as a network that can lose what goes `up` or comes `down`."""

    def __init__(self, target_port):
        self.losing, self.lost = None, b""
        self._target_port, self._writers = target_port, []

    async def __aenter__(self):
        self._listener = await asyncio.start_server(self._join, "127.0.0.1", 0)
        self.port = self._listener.sockets[0].getsockname()[1]
        return self

    async def __aexit__(self, *error):
        self._listener.close()
        self.cut()

    def cut(self):
        for writer in self._writers:
            writer.transport.abort()
        self.losing, self.lost, self._writers = None, b"", []

    async def _join(self, reader, writer):
        self._writers.append(writer)
        try:
            far_reader, far_writer = await asyncio.open_connection("127.0.0.1", self._target_port())
            self._writers.append(far_writer)
            await asyncio.gather(
                self._carry("up", reader, far_writer), self._carry("down", far_reader, writer)
            )
        except OSError:
            writer.close()

    async def _carry(self, way, reader, writer):
        while data := await reader.read(1 << 16):
            if self.losing == way:
                self.lost += data
            else:
                writer.write(data)
        writer.close()


class Served:
    """Call it with a command, as a `Play`. Whatever else touches the game goes through `do`."""

    def __init__(self, path, rules_or_text):
        self._loop, self._opened = asyncio.new_event_loop(), AsyncExitStack()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        self.play = self.do(Play.new, path, rules_or_text)
        self.relay = self.enter(Relay(lambda: self.server.port))
        self.http = self.enter(self.do(lambda: aiohttp.ClientSession(cookie_jar=aiohttp.DummyCookieJar())))
        self.start()

    def __call__(self, *lines, seat=None):
        return [self.do(self.play, line, seat) for line in lines][-1]

    def wait(self, awaitable):
        async def waiting():
            return await awaitable

        return asyncio.run_coroutine_threadsafe(waiting(), self._loop).result(PATIENCE)

    def do(self, function, *arguments):
        async def doing():
            return function(*arguments)

        return self.wait(doing())

    def enter(self, context):
        return self.wait(self._opened.enter_async_context(context))

    def start(self):
        url = f"http://{NAME}:{self.relay.port}"
        self.server = self.wait(WebServer(self.play.game, "127.0.0.1", 0, url).__aenter__())
        self.origin = f"http://127.0.0.1:{self.server.port}"

    def stop(self):
        self.wait(self.server.__aexit__())

    def link(self, seat, watch=False):
        return self.do(invite_commands.link, self.play.game, seat, watch).address

    def log(self, *filters):
        return self.do(self.play.log, *filters)

    def request(self, method, path, body=None, **headers):
        async def requesting():
            sent = {key: value for key, value in ({"Origin": self.origin} | headers).items() if value}
            async with self.http.request(method, self.origin + path, data=body, headers=sent) as response:
                await response.read()
                return response

        return self.wait(requesting())

    def cookie(self, link):
        address, token = urldefrag(link)
        response = self.request("POST", f"/{address.split('/')[-2]}/enter", token)
        return response.headers["Set-Cookie"].partition(";")[0]

    def join(self, seat, cookie=None, **headers):
        headers = {"Origin": self.origin, "Cookie": cookie or self.cookie(self.link(seat))} | headers
        page = Socket(self, self.enter(self.http.ws_connect(f"{self.origin}/{seat}/socket", headers=headers)))
        page.until("parts")
        return page

    def close(self):
        self.stop()
        self.wait(self._opened.aclose())
        self.wait(self._loop.shutdown_default_executor())
        self.do(self.play.game.close)
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join(PATIENCE)
        self._loop.close()


class Socket:
    """A page with no browser. `received` has every update that it has read."""

    def __init__(self, served, socket):
        self._served, self.socket, self.received = served, socket, []

    def send(self, **message):
        self._served.wait(self.socket.send_json(message))
        return self

    def until(self, key):
        """Return the next update that has this key, or None if the socket closes first."""
        deadline = time.monotonic() + PATIENCE  # The server's beats would keep each wait short of its limit.
        while (frame := self._served.wait(self.socket.receive())).type == aiohttp.WSMsgType.TEXT:
            self.received.append(update := json.loads(frame.data))
            if key in update:
                return update
            assert time.monotonic() < deadline, f"No update had {key!r}"
        return None

    def run(self, line="", **message):
        message = {"id": f"{time.monotonic()}", "at": time.time()} | message
        return self.send(kind="run", line=line, **message).until("done")

    def part(self, name):
        return [update["parts"][name] for update in self.received if name in update.get("parts", ())][-1]
