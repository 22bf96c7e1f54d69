"""One writer to a campaign. The system drops the lock when its process dies, so none is ever stale."""

import fcntl
import json
import os
import signal
import socket
import time
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any, BinaryIO

from engine.base.errors import Refusal, cause
from engine.base.text import clean
from engine.storage.shapes import MALFORMED

_PATIENCE = 10


class InUse(Refusal):
    """Another process has the campaign."""


def locked(path: Path, seconds: float, mode: int = 0o666) -> BinaryIO:
    """Lock a file until what is returned is closed, or raise TimeoutError.

    This is what filelock does on Unix, but loading that takes a twentieth of the time to the first frame.
    """
    deadline = time.monotonic() + seconds
    with ExitStack() as unless_locked:
        descriptor = os.open(path, os.O_RDWR | os.O_CREAT | os.O_NOFOLLOW, mode)
        file = unless_locked.enter_context(os.fdopen(descriptor, "rb"))
        while not _try_lock(file):
            if time.monotonic() >= deadline:
                raise TimeoutError(f"{path} is locked")
            time.sleep(0.02)
        unless_locked.pop_all()
    return file


def _try_lock(file: BinaryIO) -> bool:
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


class Lock:
    def __init__(self, folder: Path, name: str, take_over: bool) -> None:
        self._path, self._holder = folder / "lock", folder / "holder.json"
        try:
            self._file = locked(self._path, 0)
        except TimeoutError:
            if not take_over:
                raise InUse(
                    f"{name} is open in {self._describe()}. To have it save and exit, add --take-over."
                ) from None
            self._file = self._take_over(name)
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
        if not self._file.closed:
            with suppress(OSError):
                self._holder.unlink()
            self._file.close()

    def _read_holder(self) -> dict[str, Any]:
        with suppress(OSError, *MALFORMED):
            return dict(json.loads(self._holder.read_text()))
        return {}

    def _describe(self) -> str:
        with suppress(KeyError):
            return clean("process {pid} of {user} on {host}, since {since}".format(**self._read_holder()))
        return "another process"

    def _take_over(self, name: str) -> BinaryIO:
        with suppress(TimeoutError):
            # A holder that has only just locked needs a moment to replace a dead one's name with its own.
            return locked(self._path, 0.2)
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
            return locked(self._path, _PATIENCE)
        except TimeoutError:
            raise InUse(
                f"{name} is open in {who}, which did not exit. It is safe to end it: kill -9 {pid}"
            ) from None
        except OSError as error:
            raise InUse(f"{name} is open in {who}, which cannot be asked to exit: {cause(error)}.") from None
