"""One writer to a campaign. The system drops the lock when its process dies, so none is ever stale."""

import json
import os
import signal
import socket
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from engine.errors import Refusal, cause
from engine.storage.shapes import MALFORMED
from engine.text import clean

_PATIENCE = 10


class InUse(Refusal):
    """Another process has the campaign."""


class Lock:
    def __init__(self, folder: Path, name: str, take_over: bool) -> None:
        self._lock = FileLock(folder / "lock", thread_local=False)
        self._holder = folder / "holder.json"
        try:
            self._lock.acquire(timeout=0)
        except Timeout:
            if not take_over:
                raise InUse(
                    f"{name} is open in {self._describe()}. To have it save and exit, add --take-over."
                ) from None
            self._take_over(name)
        user = os.environ.get("USER") or os.environ.get("LOGNAME") or f"user {os.getuid()}"
        holder = {
            "pid": os.getpid(),
            "host": socket.gethostname(),
            "user": user,
            "since": time.strftime("%d %b %H:%M"),
        }
        with suppress(OSError):
            self._holder.unlink(missing_ok=True)
            self._holder.write_text(json.dumps(holder))

    def release(self) -> None:
        if self._lock.is_locked:
            with suppress(OSError):
                self._holder.unlink()
            self._lock.release()

    def _read_holder(self) -> dict[str, Any]:
        with suppress(OSError, *MALFORMED):
            return dict(json.loads(self._holder.read_text()))
        return {}

    def _describe(self) -> str:
        with suppress(KeyError):
            return clean("process {pid} of {user} on {host}, since {since}".format(**self._read_holder()))
        return "another process"

    def _take_over(self, name: str) -> None:
        with suppress(Timeout):
            # A holder that has only just locked needs a moment to replace a dead one's name with its own.
            self._lock.acquire(timeout=0.2)
            return
        holder, who = self._read_holder(), self._describe()
        pid = holder.get("pid")
        if (
            holder.get("host") != socket.gethostname()
            or not isinstance(pid, int)
            or not 1 < pid < 2**31
            or pid == os.getpid()
        ):
            raise InUse(f"{name} is open in {who}, which cannot be reached from here. Quit it there.")
        try:
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGTERM)
                os.kill(pid, signal.SIGCONT)  # It may have been suspended with Ctrl+Z.
            self._lock.acquire(timeout=_PATIENCE, poll_interval=0.02)
        except Timeout:
            raise InUse(
                f"{name} is open in {who}, which did not exit. It is safe to end it: kill -9 {pid}"
            ) from None
        except OSError as error:
            raise InUse(f"{name} is open in {who}, which cannot be asked to exit: {cause(error)}.") from None
