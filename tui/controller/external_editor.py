"""`edit`: a snapshot of the campaign file in the person's own editor, while other seats play on."""

import asyncio
import os
import shlex
import shutil
import signal
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from textual.app import SuspendNotSupported

from engine.app.game import Game
from engine.base.errors import Refusal, cause
from engine.storage import disk
from engine.storage.decoding import read_bytes
from tui.dialogs.chooser import Chooser, Option
from tui.state.screen_state import ScreenState


class Editing:
    """`_draft` is what the person has made of the snapshot so far. If it is invalid, it is offered again."""

    def __init__(self, state: ScreenState, game: Game) -> None:
        self._state, self._game = state, game
        self._snapshot = self._draft = game.snapshot()

    def begin(self) -> None:
        usual = next(filter(shutil.which, ("nano", "vi")), "")
        editor = os.environ.get("VISUAL") or os.environ.get("EDITOR") or usual
        try:
            command = shlex.split(editor)
        except ValueError:
            command = []
        if not command or not shutil.which(command[0]):
            raise Refusal(
                f"There is no editor {editor!r}. Set $EDITOR, or edit {self._game.path} in any other."
            )
        self._state.app.run_worker(self._edit_and_merge(command))

    async def _edit_and_merge(self, command: list[str]) -> None:
        state = self._state
        try:
            status = await self._edit(command)
            if status and self._draft == self._snapshot:
                raise Refusal(f"{command[0]} ended with status {status}.")
            changed = self._game.merge_snapshot(self._snapshot, self._draft)
            state.tell("Your changes are merged." if changed else "Nothing was changed.")
        except asyncio.CancelledError:
            self._rescue()
            raise
        except (OSError, SuspendNotSupported) as error:
            state.complain(Refusal(f"The editor cannot be run: {cause(error)}"))
        except Refusal as refusal:
            options = [
                Option("Edit again", "Go back to what you typed", self.begin),
                Option("Discard", "Leave the campaign as it is", lambda: None),
            ]
            Chooser(state, "Not merged", options, preface=str(refusal)).open()
        state.app.screen.refresh()

    async def _edit(self, command: list[str]) -> int:
        app = self._state.app
        with tempfile.TemporaryDirectory(prefix="tableside-") as folder:
            copy = Path(folder, self._game.path.name)
            copy.write_bytes(self._draft)
            try:
                with app.batch_update(), app.suspend(), _deaf_to_keyboard_signals():
                    return await _wait_for(command, copy)
            finally:
                self._draft = read_bytes(copy)

    def _rescue(self) -> None:
        """The screen is closing under the editor, so keep whatever was saved there."""
        try:
            self._game.merge_snapshot(self._snapshot, self._draft)
        except Refusal:
            with suppress(OSError):
                name = time.strftime("unmerged-%Y-%m-%dT%H%M%S.txt")
                disk.replace_file(self._game.store.folder / name, self._draft)


@contextmanager
def _deaf_to_keyboard_signals() -> Iterator[None]:
    """Ctrl+C and Ctrl+Z reach the whole process group, and must neither end nor freeze everyone's game.

    An editor inherits what is ignored, so it cannot be suspended either, but it can still be interrupted.
    """
    interrupt = signal.signal(signal.SIGINT, lambda *caught: None)
    suspend = signal.signal(signal.SIGTSTP, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, interrupt)
        signal.signal(signal.SIGTSTP, suspend)


async def _wait_for(command: list[str], path: Path) -> int:
    """Run an editor. Nothing but our own shutdown is raised, because the screen must be resumed."""
    try:
        process = await asyncio.create_subprocess_exec(*command, path)
    except OSError:
        return 126
    try:
        return await process.wait()
    finally:
        with suppress(ProcessLookupError):
            process.terminate()
