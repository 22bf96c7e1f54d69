"""The real server, with browsers' sockets on loopback. As with SSH, an update counts when its bytes arrive."""

import asyncio
import re
import time
from urllib.parse import urldefrag

import aiohttp

from tests.benchmarks import hosting
from tests.benchmarks.measuring import Wire, ms, p95, report
from tests.support import PATIENCE, tableside

BROWSERS = 32
SECONDS_BETWEEN_ROLLS = 0.2  # A seat that rolls faster is refused.
ONLY_FOR_SERVING = re.compile(r"import '(aiohttp|jinja2|segno|tui\.web)\b")


def phones():
    with hosting.served("phones.toml", "--web", 0) as (server, join_by_ssh):
        links = [tableside("link", "phones.toml", seat).stdout.strip() for seat in hosting.SEATS]
        browsers = asyncio.run(_fill_the_table(server, links))
        screens = [join_by_ssh(number) for number in range(BROWSERS)]
        try:
            by_ssh = hosting.roll_time(screens)
        finally:
            for screen in screens:
                screen.close()
    report(
        f"A roll on {BROWSERS} browsers, p95",
        ms(browsers),
        f"under {BROWSERS} SSH screens' {ms(by_ssh)}",
        browsers < by_ssh,
    )
    with Wire("phones.toml", PYTHONVERBOSE="1") as launch:
        launch.seconds_until("F1 help", launch.started)
        output = launch.settle(1).output.decode(errors="replace")
    assert "import 'engine.app.game'" in output
    loaded = len(ONLY_FOR_SERVING.findall(output))
    report("The page's modules in a launch that does not serve", loaded, "none", not loaded)


async def _fill_the_table(server, links):
    async with aiohttp.ClientSession() as http:
        sockets = [(await join(http, links[0]))[0]]
        for number in range(30):
            await _roll(sockets, number)
        alone, sizes = server.megabytes("VmRSS"), []
        for number in range(1, BROWSERS):
            socket, size = await join(http, links[number % len(links)])
            sockets.append(socket)
            sizes.append(size)
        delays = [await _roll(sockets, number) for number in range(100, 140)]
        each = (server.megabytes("VmRSS") - alone) / (BROWSERS - 1)
        for socket in sockets:
            await socket.close()
    report(
        "Sent to a browser before its first paint",
        f"{max(sizes) / 1000:.1f} kB",
        "under 50 kB",
        max(sizes) < 50_000,
    )
    report("Server memory for a browser", f"{each:.2f} MB", "under 1 MB", each < 1)
    return p95(delays)


async def join(http, link):
    """Do what the page does. Return its socket, and the bytes sent by the time that it has a full log to show."""
    address, token = urldefrag(link)
    origin = {"Origin": address.rsplit("/", 2)[0]}
    page = await http.get(address)
    named = set(re.findall(r'(?:href|src)="([\w.]+)"', await page.text()))
    responses = [page, *[await http.get(address + name) for name in named]]
    responses.append(await http.post(address + "enter", data=token, headers=origin))
    size = sum(int(each.headers.get("Content-Length", 0)) + len(str(each.raw_headers)) for each in responses)
    for response in responses:
        await response.read()
    socket = await http.ws_connect(address + "socket", headers=origin)
    return socket, size + len((await socket.receive_str(timeout=PATIENCE)).encode())


async def arrival(socket, wanted):
    """Wait for a message with some text in it, answering the server's beats meanwhile."""
    async with asyncio.timeout(2 * PATIENCE):
        while wanted not in (text := await socket.receive_str()):
            assert '"refusal"' not in text, text
            if '"beat"' in text:
                await socket.send_json({"kind": "beat"})


async def _roll(sockets, number):
    await asyncio.sleep(SECONDS_BETWEEN_ROLLS)
    tap = {"kind": "run", "id": str(number), "at": time.time(), "line": f"check mind # roll {number}."}
    since = time.perf_counter()
    await sockets[number % len(sockets)].send_json(tap)
    await asyncio.gather(*(arrival(socket, f"roll {number}.") for socket in sockets))
    return time.perf_counter() - since


BENCHMARKS = (phones,)
