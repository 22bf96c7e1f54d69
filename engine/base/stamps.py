"""Tells which of a folder's TOML files have changed, without reading them."""

from pathlib import Path

# The parts of a file's status that change when it is saved.
Stamp = tuple[int, ...]


def stamp_toml_files(folder: Path) -> dict[Path, Stamp]:
    """Return the stamp of each TOML file in a folder, in the order of their names. A missing folder has none."""
    try:
        paths = sorted(folder.iterdir())
    except (OSError, ValueError):
        return {}
    return {path: _stamp(path) for path in paths if path.suffix == ".toml" and not path.name.startswith(".")}


def _stamp(path: Path) -> Stamp:
    try:
        status = path.stat()
    except OSError:
        return ()  # Reading it will say what is wrong.
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino
