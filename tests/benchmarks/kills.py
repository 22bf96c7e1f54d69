"""Kills `tableside run` at random moments, and checks that no acknowledged command is lost or applied twice."""

import argparse
import json
import tempfile
import time
import tomllib
from pathlib import Path
from random import Random
from subprocess import DEVNULL, PIPE, Popen

from tableside import Table
from tests.support import COMMAND

START = 1_000_000
CAMPAIGN = f'rules = "tg"\n\n# The scout.\n[[characters]]\nname = "Mira"\nhp = {START}  # ample\n'
# A fresh campaign now and then keeps the reading of its whole log short.
KILLS_EACH = 50


def acknowledged_before_a_kill(path, round, random):
    """Return the commands that were sent, and the replies that came."""
    lines = [f"{random.choice(['hurt Mira 1', 'hurt Mira 1', 'roll d20'])} # {round}.{n}" for n in range(500)]
    with Popen([COMMAND, "run", path, "--json"], stdin=PIPE, stdout=PIPE, stderr=DEVNULL) as process:
        process.stdin.write("".join(f"{line}\n" for line in lines).encode())
        process.stdin.flush()
        # Most kills land in play, and the rest in starting up and recovering from the last one.
        playing = random.random() < 0.85
        output = process.stdout.readline() if playing else b""
        time.sleep(random.uniform(0, 0.04 if playing else 0.3))
        process.kill()
        output += process.stdout.read()
    assert process.returncode == -9, "it ended by itself"
    return lines, [json.loads(line) for line in output.split(b"\n")[:-1]]


def kill_and_check(path, round, last, random):
    """Return the log's length, and how many commands were acknowledged."""
    lines, replies = acknowledged_before_a_kill(path, round, random)
    tomllib.loads(path.read_text())
    with Table(path, read_only=random.random() < 0.7) as table:
        log, hp = list(table.log()), table.show()["characters"][0]["hp"]
    new = log[last:]
    assert [it["id"] for it in log] == list(range(1, len(log) + 1))
    assert [it["command"] for it in new] == lines[: len(new)]
    assert len(new) - len(replies) in (0, 1)
    assert [it["text"] for it in new[: len(replies)]] == [it["text"] for it in replies]
    assert hp == START - sum(it["command"].startswith("hurt") for it in log)
    return len(log), len(replies)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    random, total = Random(options.seed), 0
    with tempfile.TemporaryDirectory() as folder:
        for round in range(options.kills):
            if round % KILLS_EACH == 0:
                path, last = Path(folder, f"campaign{round}.toml"), 0
                path.write_text(CAMPAIGN)
                print(f"{round:,} kills", flush=True)
            last, acknowledged = kill_and_check(path, round, last, random)
            total += acknowledged
    print(f"{options.kills:,} kills, {total:,} acknowledged commands: none lost, none applied twice.")


if __name__ == "__main__":
    main()
