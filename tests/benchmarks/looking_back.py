"""The past and `why`, on a long history of fights."""

import time
from functools import cache, partial
from unittest.mock import patch

from tests.benchmarks.history import compared, report_ratio, run
from tests.benchmarks.measuring import YEARS, crowd, ms, repeat_evening, report
from tests.benchmarks.screen import opened
from tests.support import PATIENCE, Play


def _fight(place):
    """Yield the 33 lines of a scene with a fight, which leave the party as they found it."""
    yield from (f"scene {place}", "add Goblin npc count=3 hp=9", "fight start", "item hero1 torch 2")
    for number in range(1, 4):
        yield from (f"check hero{number} brawn", f"hurt hero{number} 4", "next", "tick Doom")
        yield from ("roll 1d20", f"hurt goblin{number} 9", "next", f"heal hero{number} 4")
    yield from ("fight end", "sweep", "item hero1 torch -2", "tick Doom -3", "note The dust settles")


@cache
def fought():
    """Return a campaign of 100,000 entries, most of which change something, with its index built."""
    play = Play(crowd("fought", 5))
    with play.game as game, patch("os.fsync"):
        for line in ("clock Doom 8", "scene Cave 6", "roll 1d6", "session The road"):
            play(line)
        for number in range(1, 7):
            for line in _fight(f"Cave {number}"):
                play(line)
        play("note We rest")
        evening = list(game.history.entries(after=3))
        digest, (tip,) = game.store.document.digest, game.history.timeline.heads
    repeat_evening(evening, YEARS + 3, game.history.folder, tip, digest)
    run("run", play.path, "stats campaign")
    return play.path


def past():
    path = fought()
    show = partial(run, "show", path)
    for what, measure in {
        "`show --at` the oldest": partial(run, "show", path, "--at", "1"),
        "`why`": partial(run, "run", path, "why hero1 hp"),
    }.items():
        report_ratio(f"{what}, on {YEARS:,} entries", *compared(measure, show, 5), "`show`", 3)

    with opened(path) as wire:
        wire.press("shift+tab", "home").settle()
        wire.output, since = b"", time.perf_counter()
        wire.press("p", ":")
        waits = []
        while b"just after" not in wire.output:
            assert time.perf_counter() - since < 4 * PATIENCE, "The past never came"
            wire.type("z").seconds_until("> " + "z" * (len(waits) % 40 + 1), pressed := time.perf_counter())
            waits.append(time.perf_counter() - pressed)
            if len(waits) % 40 == 0:
                wire.press("ctrl+u")
        measured = f"{ms(time.perf_counter() - since)}; a key meanwhile, at most {ms(max(waits))}"
        report("The screen goes back to the oldest", measured, "no seat kept waiting", max(waits) < 0.1)

        wire.press("ctrl+u", "shift+tab", "]").settle(0.5)

        def step_and_switch():
            taken = wire.time(["down"], "▌")
            wire.settle(0.05).press("p").settle(0.05)
            return taken

        taken, ratio = compared(step_and_switch, step_and_switch, 67)
        report_ratio("A step through the past", taken, ratio, "a step in the log alone", 2)


BENCHMARKS = (past,)
