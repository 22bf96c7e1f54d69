"""How long one seat waits while another reads a page that is nearly at the limit, on the real server."""

import asyncio
import time
from itertools import count
from pathlib import Path

import aiohttp

from tests.benchmarks import hosting, phones
from tests.benchmarks.measuring import ms, report
from tests.support import PATIENCE, tableside

ROWS = 24_000
ROW = "| {:05} | a | b | c | d | e | f | g |  \n"
TABLE = "| d | 1 | 2 | 3 | 4 | 5 | 6 | 7 |\n" + "|---" * 8 + "|\n" + "".join(map(ROW.format, range(ROWS)))
LAST_ROW = f"{ROWS - 1:05}"


def long_page():
    Path("tomes").mkdir()
    for name in ("Browser", "Screen"):  # They differ, so that neither is helped by what the other left.
        Path(f"tomes/{name}.md").write_text(f"{name}\n\n{TABLE}")
    prepared = ("vault tomes", "reveal Browser", "reveal Screen", "scene Library")
    with hosting.served("tomes.toml", "--web", 0, prepared=prepared) as (server, join_by_ssh):
        links = [tableside("link", "tomes.toml", seat).stdout.strip() for seat in hosting.SEATS]
        with join_by_ssh(0) as screen:
            screen.type("pages").time(["enter"], "Journal")  # The first dialog loads the code of them all.
            screen.settle()
            before = server.megabytes()
            asyncio.run(_read_in_turn(links, screen))
            grown = server.megabytes() - before
    report("The server's peak memory grows meanwhile by", f"{grown:.0f} MB", "under 100 MB", grown < 100)


async def _read_in_turn(links, screen):
    async with aiohttp.ClientSession() as http:
        reader, _ = await phones.join(http, links[1])
        other, _ = await phones.join(http, links[2])
        taps = count()

        async def in_browser():
            tap = {"kind": "run", "id": str(next(taps)), "at": time.time(), "line": "page Browser"}
            await reader.send_json(tap)
            await phones.arrival(reader, LAST_ROW)

        def on_screen():
            screen.press("escape").settle().type("page Screen")
            screen.time(["enter"], "00003")

        size = f"{len(TABLE) // 1000} kB"
        for place, reading in (("a browser", in_browser), ("a screen", lambda: asyncio.to_thread(on_screen))):
            wait = await _longest_wait(other, asyncio.ensure_future(reading()))
            what = f"Another seat's longest wait, while {place} opens a table of {size}"
            report(what, ms(wait), "at most 100 ms", wait <= 0.1)
        since = time.perf_counter()
        await in_browser()
        again = time.perf_counter() - since
        report("The browser's opening it again", ms(again), "under 200 ms", again < 0.2)


async def _longest_wait(socket, reading):
    """Ask the server for a sign of life, as often as a seat may, until the reading is done."""
    waits = []
    while not reading.done():
        since = time.perf_counter()
        await socket.send_json({"kind": "wake"})
        async with asyncio.timeout(PATIENCE):
            while '"beat"' not in await socket.receive_str():
                pass
        waits.append(time.perf_counter() - since)
        await asyncio.sleep(0.05)
    reading.result()
    return max(waits)


BENCHMARKS = (long_page,)
