"""What only the screen on the campaign's own machine can do: open files, edit them, and invite people."""

import asyncio
import importlib
import os
import shlex
import shutil
import tempfile
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from textual.app import SuspendNotSupported

from engine.chair import Chair
from engine.errors import Refusal, cause
from engine.folders import typed_path
from engine.game import Game
from engine.replies import Request
from engine.seats import HOST
from engine.storage.decoding import read_bytes
from engine.storage.lock import InUse
from tui import library
from tui.dialogs.campaigns import open_campaigns
from tui.dialogs.chooser import Chooser, Option
from tui.dialogs.pager import Pager

if TYPE_CHECKING:
    from tui.desk import Desk

WATCH_SECONDS = 0.5


class Host:
    """`game` is whichever campaign is open now. While `serving`, that cannot be changed."""

    _desk: "Desk"

    def __init__(self, game: Game, serving: str | None = None) -> None:
        self.game = game
        self._serving = serving
        self._told: list[str] = []

    def start(self, desk: "Desk") -> None:
        self._desk = desk
        desk.app.set_interval(WATCH_SECONDS, self._watch)
        desk.later(0.3, _warm_up)
        self._give_notices(self._serving)

    def serve(self, request: Request) -> None:
        args = request.args
        if request.verb == "edit":
            original = self.game.snapshot()
            self._edit(original, original)
        elif request.verb == "open":
            if self._serving:
                raise Refusal("People are seated at this campaign. To open another, quit and serve that.")
            self._open(typed_path(args["file"])) if args["file"] else open_campaigns(self._desk)
        else:
            from tui.ssh import inviting

            if request.verb == "invite":
                text = inviting.invite(self.game, args["seat"], args["gm"], args["watch"], args["key"])
            else:
                present = [seat.name for seat in self.game.present]
                text = inviting.seats(self.game.path, args["revoke"], present)
            Pager(self._desk, request.verb.capitalize(), [[(line, "")] for line in text.splitlines()]).open()

    def _watch(self) -> None:
        with suppress(Refusal):  # The header and the banner already say what is wrong.
            self.game.refresh()
        self._give_notices()

    def _give_notices(self, first: str | None = None) -> None:
        notices = self.game.notices
        if new := [it for it in (first, *notices) if it and it not in self._told]:
            self._desk.tell("\n".join(new), "mixed")
        self._told = notices

    def _open(self, path: Path, take_over: bool = False) -> None:
        path = library.playable(path)
        if path.resolve() == self.game.path:
            return
        try:
            game = Game.open(path, take_over=take_over)
        except InUse as refusal:
            if take_over:
                raise
            options = [
                Option("Leave it", "Stay with this campaign", lambda: None),
                Option("Take over", "Have that process save and exit", partial(self._open, path, True)),
            ]
            Chooser(self._desk, "In use", options, preface=str(refusal).partition(". ")[0]).open()
            return
        self.game.close()
        self.game = game
        library.remember(game.path)
        self._desk.sit(Chair(game, HOST))
        self._give_notices(f"Opened {game.path}")

    def _edit(self, original: bytes, draft: bytes) -> None:
        usual = next(filter(shutil.which, ("nano", "vi")), "")
        editor = os.environ.get("VISUAL") or os.environ.get("EDITOR") or usual
        try:
            command = shlex.split(editor)
        except ValueError:
            command = []
        if not command or not shutil.which(command[0]):
            raise Refusal(
                f"There is no editor {editor!r}. Set $EDITOR, or edit {self.game.path} in any other."
            )
        self._desk.app.run_worker(self._edit_in(command, original, draft))

    async def _edit_in(self, command: list[str], original: bytes, draft: bytes) -> None:
        """Other seats play on meanwhile. If the copy is invalid, what was typed is offered again."""
        desk, app = self._desk, self._desk.app
        try:
            with tempfile.TemporaryDirectory(prefix="tableside-") as folder:
                copy = Path(folder, self.game.path.name)
                copy.write_bytes(draft)
                with app.batch_update(), app.suspend():
                    status = await _wait_for(command, copy)
                draft = read_bytes(copy)
            if status and draft == original:
                raise Refusal(f"{command[0]} ended with status {status}.")
            changed = self.game.merge_snapshot(original, draft)
            desk.tell("Your changes are merged." if changed else "Nothing was changed.")
        except (OSError, SuspendNotSupported) as error:
            desk.complain(Refusal(f"The editor cannot be run: {cause(error)}"))
        except Refusal as refusal:
            options = [
                Option("Edit again", "Go back to what you typed", partial(self._edit, original, draft)),
                Option("Discard", "Leave the campaign as it is", lambda: None),
            ]
            Chooser(desk, "Not merged", options, preface=str(refusal)).open()
        app.screen.refresh()


def _warm_up() -> None:
    """Load what editing an inline table needs, now that the first frame is up and nobody is waiting."""
    importlib.import_module("tomlkit")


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
