"""`make bench`, or for some only, `make bench ONLY="dice keys"`. It prints the table of docs/performance.md."""

import contextlib
import os
import sys
import tempfile

from tests.benchmarks import hosting, resolving, screen

BENCHMARKS = (
    screen.launch,
    resolving.dice,
    screen.keys,
    resolving.fights,
    screen.history,
    resolving.odds,
    hosting.ssh,
)

with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
    os.environ.update({f"XDG_{kind}_HOME": f"{folder}/{kind}" for kind in ("CONFIG", "DATA", "STATE")})
    print("| What | Measured | Target | Holds |\n|---|---|---|---|")
    for benchmark in BENCHMARKS:
        if benchmark.__name__ in (sys.argv[1:] or [benchmark.__name__]):
            benchmark()
