"""The real server, with OpenSSH clients on loopback."""

import re
import select
import shutil
import subprocess
import time

from tests.benchmarks.measuring import Wire, ms, p95, report
from tests.support import tableside
from tests.tui.ssh.test_openssh import OPTIONS
from tui.campaign_list import STARTER

SEATS = ("mira", "bram", "ila")


def ssh():
    shutil.copy(STARTER, "served.toml")
    subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", "key"], check=True)
    for seat in SEATS:
        tableside("invite", "served.toml", seat, "--key", "key.pub")
    with Wire("serve", "served.toml", "--headless", "--port", 0) as server:
        server.seconds_until("Host key", server.started)
        port = re.search(rb"port (\d+)", server.output)[1].decode()

        def join(number):
            client = Wire(
                *OPTIONS, "-i", "key", "-p", port, f"{SEATS[number % len(SEATS)]}@127.0.0.1", program="ssh"
            )
            client.joined = client.seconds_until("F1 help", client.started)
            return client

        _fill_the_table(server, join)
        joins, memory = [], []
        for number in range(1, 501):
            with join(number) as client:
                joins.append(client.joined)
            memory += [server.megabytes("VmRSS")] * (number % 100 == 0)
        report("Connection by key to first frame, p95", ms(p95(joins)), "under 350 ms", p95(joins) < 0.35)
        levels = ", ".join(f"{it:.0f}" for it in memory)
        report(
            "Server memory after each 100 of 500 reconnections",
            f"{levels} MB",
            "levels off",
            memory[-1] - memory[2] < 5,
        )


def _fill_the_table(server, join):
    clients = [join(0)]
    alone = server.megabytes("VmRSS")
    try:
        for size, limit in ((8, 0.12), (32, 0.5)):
            clients += [join(number) for number in range(len(clients), size)]
            delays = [_roll(clients, number) for number in range(size * 100, size * 100 + 40)]
            report(
                f"A roll on {size} screens, p95", ms(p95(delays)), f"under {ms(limit)}", p95(delays) < limit
            )
        each = (server.megabytes("VmRSS") - alone) / (len(clients) - 1)
        report("Server memory for a seat", f"{each:.1f} MB", "under 4 MB", each < 4)
        _quiet(clients)
        time.sleep(3)
        idle = sum(len(client.settle(0).output) for client in clients)
        report("Output to 32 idle seats in 3 s", f"{idle} bytes", "none", not idle)
    finally:
        for client in clients:
            client.close()


def _roll(clients, number):
    roller = clients[number % len(clients)].type(f"check mind # roll {number}.")
    _quiet(clients)
    since, waiting = time.perf_counter(), {client.master: client for client in clients}
    roller.press("enter")
    while waiting := {key: it for key, it in waiting.items() if not it.has(f"roll {number}.")}:
        assert time.perf_counter() - since < 60
        for ready in select.select(list(waiting), [], [], 1)[0]:
            waiting[ready].wait(0)
    return time.perf_counter() - since


def _quiet(clients):
    by_master = {client.master: client for client in clients}
    while ready := select.select(list(by_master), [], [], 0.2)[0]:
        for master in ready:
            by_master[master].wait(0)
    for client in clients:
        client.output = b""


BENCHMARKS = (ssh,)
