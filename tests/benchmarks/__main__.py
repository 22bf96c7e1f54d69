"""`make bench`, or for some only, `make bench ONLY="dice keys"`. It prints the rows of docs/performance.md.

Each module of this package lists what it measures in BENCHMARKS.
"""

import contextlib
import importlib
import os
import pkgutil
import signal
import sys
import tempfile

from tests import benchmarks

# The limit on any wait that has none of its own.
SECONDS_EACH = 1800

names = [module.name for module in pkgutil.iter_modules(benchmarks.__path__) if module.name != "__main__"]
modules = [importlib.import_module(f"tests.benchmarks.{name}") for name in names]
found = {run.__name__: run for module in modules for run in getattr(module, "BENCHMARKS", ())}
if unknown := set(sys.argv[1:]) - set(found):
    sys.exit(f"There is no benchmark {min(unknown)}. Try: {' '.join(found)}")

signal.signal(signal.SIGALRM, signal.default_int_handler)
with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
    os.environ.update(
        {f"XDG_{kind}_HOME": f"{folder}/{kind}" for kind in ("CONFIG", "DATA", "STATE", "CACHE")}
    )
    print("| What | Measured | Target | Holds |\n|---|---|---|---|")
    for name in sys.argv[1:] or found:
        signal.alarm(SECONDS_EACH)
        found[name]()
