"""What the benchmarks share: a quick pseudo-terminal, campaigns to measure on, and the table of results."""

import re
import time
from dataclasses import replace
from functools import cache
from pathlib import Path
from statistics import quantiles
from unittest.mock import patch

from tests.support import Play
from tests.tui.terminals import Pty

YEARS = 100_000
RARE_WORD = "wyvern"


class Wire(Pty):
    """Looks at the bytes only, because interpreting them would take longer than what is being timed."""

    def __init__(self, *arguments, **options):
        self.started = time.perf_counter()
        super().__init__(*arguments, COLORTERM="truecolor", **options)

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.close()

    def receive(self, data):
        self.output += data

    def has(self, text):
        return text.encode() in re.sub(rb"\x1b\[[\d;]*m", b"", self.output)

    def seconds_until(self, text, since):
        while not self.has(text):
            assert time.perf_counter() - since < 60, f"{text!r} never came: {self.output[-500:]}"
            self.wait(1)
        return time.perf_counter() - since

    def time(self, keys, text):
        """Return the seconds from sending keys until this text is painted."""
        self.output, since = b"", time.perf_counter()
        self.press(*keys)
        return self.seconds_until(text, since)

    def settle(self, seconds=0.1):
        """Wait until nothing has been written for this long."""
        size = -1
        while size != (size := len(self.output)):
            self.wait(seconds)
        return self

    def megabytes(self, kind="VmHWM"):
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(re.search(rf"{kind}:\s+(\d+)", status)[1]) / 1024


def report(what, measured, target, holds):
    print(f"| {what} | {measured} | {target} | {'yes' if holds else '**no**'} |", flush=True)


def p95(samples):
    return quantiles(samples, n=20, method="inclusive")[-1]


def ms(seconds):
    return f"{seconds * 1000:.1f} ms" if seconds < 0.02 else f"{seconds * 1000:,.0f} ms"


def timed(action):
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def crowd(name):
    """Write a campaign of 50 characters, each with comments and a sheet."""
    block = """
# Met on day {n}.
[[characters]]
id = "hero-{n}"
name = "Hero {n}"
hp = 900  # after the siege
max_hp = 900

[characters.tavern-tales]
brawn = 2  # a gift
finesse = 1
mind = 0
spirit = -1
"""
    path = Path(f"{name}.toml")
    path.write_text(
        '# A large party.\nrules = "tavern-tales"\n' + "".join(block.format(n=n) for n in range(1, 51))
    )
    return path


@cache
def years():
    """Return that campaign with 100,000 entries: a played evening of 200, repeated."""
    play = Play(crowd("years"))
    with play.game as game, patch("os.fsync"):
        for turn in range(40):
            one, other = f"hero{turn + 1}", f"hero{50 - turn}"
            play(f"check {one} brawn # forces the café door")
            play(f"check {other} mind up=1")
            play(f"attack {one} {other} finesse")
            play("roll 4d6kh3+2 # treasure")
            play("note The lantern gutters, and something moves in the dark")
        evening = list(game.history.entries())
        for id in range(len(evening) + 1, YEARS + 1):
            entry = replace(evening[id % len(evening)], id=id, session=1 + id // 200)
            game.history.append(replace(entry, note=RARE_WORD) if id == 300 else entry)
            if id % 5 == 0:
                game.history.mark(game.store.document.digest)
    return play.path
