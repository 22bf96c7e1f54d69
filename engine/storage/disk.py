"""Writes that are whole or absent, whenever the power goes."""

import os
import stat
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from engine.errors import Refusal, cause


def replace_file(
    path: Path,
    data: bytes,
    *,
    durable: bool = True,
    mode: int = 0o666,
    unless: Callable[[], bool] = lambda: False,
) -> bool:
    """Swap in new contents, keeping the owner and permissions. `unless` is asked at the last moment."""
    temporary = path.with_name(f".{path.name}.saving")
    try:
        temporary.unlink(missing_ok=True)
        old = path.stat() if path.exists() else None
        descriptor = os.open(temporary, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600 if old else mode)
        try:
            if old:
                with suppress(PermissionError):
                    os.fchown(descriptor, old.st_uid, old.st_gid)
                os.fchmod(descriptor, stat.S_IMODE(old.st_mode))
            _write(descriptor, data, durable)
        finally:
            os.close(descriptor)
        if unless():
            return False
        temporary.replace(path)
    finally:
        with suppress(OSError):
            temporary.unlink(missing_ok=True)
    if durable:
        sync_folder(path.parent)
    return True


def append(path: Path, data: bytes, size: int, durable: bool) -> None:
    """Add to a file of a known size. If that fails, the file is cut back to it."""
    descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o666)
    try:
        _write(descriptor, data, durable)
        if size == 0:
            sync_folder(path.parent)
    except OSError:
        with suppress(OSError):
            os.ftruncate(descriptor, size)
        raise
    finally:
        os.close(descriptor)


def create_file(path: Path, data: bytes) -> None:
    try:
        check_new(path)
        replace_file(path, data)
    except (OSError, ValueError) as error:
        raise Refusal(f"{path} cannot be written: {cause(error)}.") from None


def check_new(path: Path) -> None:
    if path.exists() or path.is_symlink():
        raise Refusal(f"{path} is already there, and is never overwritten. Choose another name.")


def sync_folder(folder: Path) -> None:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def _write(descriptor: int, data: bytes, durable: bool) -> None:
    while data:
        data = data[os.write(descriptor, data) :]
    if durable:
        os.fsync(descriptor)
