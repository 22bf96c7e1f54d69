"""Kills a process in play at random moments, and checks that no acknowledged command is lost or applied twice.

Each victim is forked from a process that has already loaded Tableside, so that the time goes on opening,
recovering and playing.
"""

import argparse
import gc
import json
import os
import signal
import tempfile
import time
import tomllib
import traceback
from itertools import count, islice
from multiprocessing import Pool
from pathlib import Path
from random import Random

from engine.storage.history import writer
from tableside import Table
from tests.support import PATIENCE

START = 1_000_000
CAMPAIGN = f'rules = "tg"\n\n# The scout.\n[[characters]]\nname = "Mira"\nhp = {START}  # ample\n'
# A fresh campaign now and then keeps the reading of its whole log short.
KILLS_EACH = 10


def lines_for(seed):
    random = Random(seed)
    return (f"{random.choice(['hurt Mira 1', 'hurt Mira 1', 'roll d20'])} # {seed}.{n}" for n in count())


def play_until_killed(path, seed, pipe):
    try:
        signal.alarm(PATIENCE)  # If it hangs it dies, so that whoever reads the pipe does not wait for ever.
        gc.disable()  # Collecting would copy every page of the parent.
        table = Table(path)
        os.write(pipe, b"\n")
        for line in lines_for(seed):
            os.write(pipe, f"{json.dumps(table.run(line)['text'])}\n".encode())
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(1)


def acknowledged_before_a_kill(path, seed, random):
    """Return the text of each reply that came."""
    ours, theirs = os.pipe()
    if not (victim := os.fork()):
        os.close(ours)
        play_until_killed(path, seed, theirs)
    os.close(theirs)
    with os.fdopen(ours, "rb") as replies:
        # A kill lands in opening and recovering from the last one, in the first command, or in a later one.
        lines = random.choice([0, 1, 2, 2])
        output = b"".join(replies.readline() for _ in range(lines))
        time.sleep(random.uniform(0, 0.008 if lines else 0.015))
        os.kill(victim, signal.SIGKILL)
        output += replies.read()
    assert os.waitstatus_to_exitcode(os.waitpid(victim, 0)[1]) == -signal.SIGKILL, "it ended by itself"
    return [json.loads(line) for line in output.split(b"\n")[1:-1]]


def check(path, seed, before, replies, read_only):
    """Return the log, which must be what it was `before`, then what was acknowledged, then at most one more."""
    tomllib.loads(path.read_text())
    with Table(path, read_only=read_only) as table:
        log, hp = list(table.log()), table.show()["characters"][0]["hp"]
    new = log[len(before) :]
    assert log[: len(before)] == before
    assert [entry["id"] for entry in log] == list(range(1, len(log) + 1))
    assert [entry["command"] for entry in new] == list(islice(lines_for(seed), len(new)))
    assert len(new) - len(replies) in (0, 1)
    assert [entry["text"] for entry in new[: len(replies)]] == replies
    assert hp == START - sum(entry["command"].startswith("hurt") for entry in log)
    return log


def soak(seed):
    """Kill one campaign's player again and again, and return how many commands were acknowledged."""
    random, log, acknowledged = Random(seed), [], 0
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update({f"XDG_{kind}_HOME": folder for kind in ("CONFIG", "DATA", "STATE", "CACHE")})
        path = Path(folder, "campaign.toml")
        path.write_text(CAMPAIGN)
        writer.FILE_BYTES = random.choice(
            [1000, 256_000]
        )  # So that kills land where one file gives way to the next.
        for kill in range(KILLS_EACH):
            replies = acknowledged_before_a_kill(path, f"{seed}.{kill}", random)
            log = check(path, f"{seed}.{kill}", log, replies, read_only=random.random() < 0.7)
            acknowledged += len(replies)
    return acknowledged


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--workers", type=int, default=os.cpu_count())
    options = parser.parse_args()
    seeds = [f"{options.seed}.{number}" for number in range(-(-options.kills // KILLS_EACH))]
    kills = total = 0
    with Pool(options.workers) as pool:
        for acknowledged in pool.imap_unordered(soak, seeds):
            kills, total = kills + KILLS_EACH, total + acknowledged
            if kills % 1000 == 0:
                print(f"{kills:,} kills", flush=True)
    print(f"{kills:,} kills, {total:,} acknowledged commands: none lost, none applied twice.")


if __name__ == "__main__":
    main()
