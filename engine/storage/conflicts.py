"""A campaign file that git could not merge, or merged wrongly: telling one, and what to open in its place."""

from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from shlex import quote

from engine.base.errors import Refusal
from engine.storage.backups import Copies, digest_of
from engine.storage.campaign.campaign_file import Reader
from engine.storage.campaign.document import Document, Unpatchable
from engine.storage.campaign.records import Schema
from engine.storage.git_marks import conflict_line, sides_of
from engine.storage.history.history import History
from engine.storage.history.timeline import Timeline
from engine.storage.stray_files import history_folder
from engine.storage.toml.decoding import read_bytes


@contextmanager
def pointing_to_merge(path: Path, data: bytes) -> Iterator[None]:
    """Read a campaign file's bytes. Refuse a git conflict, and name the command for any fault that it would mend."""
    advice = f"To keep both sides: tableside merge {quote(str(path))} (on the screen, type: merge)"
    if _has_marks(path, data):
        raise Refusal(f"{path.name}, line {conflict_line(data)}: This is a git conflict. {advice}")
    try:
        yield
    except Refusal as refusal:
        if not _is_mixed_by_hand(path):
            raise
        raise Refusal(f"{refusal}\nTwo copies were played, and their files may be mixed. {advice}") from None


def is_conflicted(path: Path, rejected: bytes) -> bool:
    """Say whether a campaign file that was refused is two copies' files mixed together."""
    return _has_marks(path, rejected) or _is_mixed_by_hand(path)


def stand_in_for(path: Path, read: Reader, schema: Schema) -> bytes | None:
    """If a refused campaign file is conflicted, return this machine's last save, or else what can be read of a side."""
    data = read_bytes(path)
    if not is_conflicted(path, data):
        return None
    for version in (*_last_saves(path), *sides_of(data)):
        with suppress(Refusal):
            return read(version, frozenset()).data
    for side in sides_of(data):
        with suppress(Refusal, Unpatchable):
            readable = Document(path, side, schema).campaign
            return read(Document.plain(path, readable, schema).data, frozenset()).data
    return None


def _last_saves(path: Path) -> list[bytes]:
    """Return this machine's copies of the file as last saved. Not if git has taken their entries away, as in a rebase."""
    folder = history_folder(path)
    with suppress(OSError, Refusal), closing(History(folder, writable=False)) as history:
        return [data for data in Copies(folder).all_remembered() if history.saved_as(digest_of(data))]
    return []


def _has_marks(path: Path, data: bytes) -> bool:
    """Say whether these bytes of a campaign file have git's marks, other than as words that play has saved.

    Marks inside a page or a character's notes are valid TOML, so reading the file does not find them.
    """
    folder = history_folder(path)
    if not conflict_line(data) or any(map(conflict_line, Copies(folder).all_remembered())):
        return False
    with closing(History(folder, writable=False)) as history:
        return not history.reader.saved_as(digest_of(data))


def _is_mixed_by_hand(path: Path) -> bool:
    """Say whether a fault may come of joining two copies' files, and our last save is there to start again from.

    That is when each copy has saved play of its own, and none has saved it all.
    """
    if not _last_saves(path):
        return False
    with suppress(OSError, Refusal), closing(History(history_folder(path), writable=False)) as history:
        saved = history.timeline.saved
        return len(Timeline(run for run in history.timeline.runs if run.key in saved).heads) > 1
    return False
