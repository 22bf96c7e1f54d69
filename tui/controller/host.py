"""The campaign that is open on this machine, as the game master's own screen holds it."""

import importlib
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from engine.app.game import Game
from engine.app.seat_client import SeatClient
from engine.app.versions import has_versions
from engine.app.watcher import Watcher
from engine.base.errors import Refusal
from engine.model.seats import HOST
from engine.storage.lock import InUse
from tui import campaign_list
from tui.controller.phones import Phones
from tui.state.screen_state import ScreenState

if TYPE_CHECKING:
    from tui.controller.campaign_edit import CampaignEdit

_NEEDED_SOON = (
    "engine.parsing.completion",
    "engine.views.slips",
    "engine.app.journal_client",
    "engine.storage.campaign.excerpt",
    "tui.controller.handlers",
    "tomlkit",
)


class Host:
    """Keeps one campaign open at a time, and watches it and the copies in its `edits` for changes by hand.

    `game` is whichever campaign is open now. `serving` is the notice of a server: with one, no other can be opened.
    """

    _state: ScreenState
    _watcher: Watcher

    def __init__(self, game: Game, serving: str | None = None, serving_phones: bool = False) -> None:
        self.game, self.phones = game, Phones(serving_phones)
        self._serving = serving
        self._notices_given: list[str] = []
        self.edits: list[CampaignEdit] = []

    def start(self, state: ScreenState) -> None:
        self._state = state
        self._watcher = Watcher(self.game, self._after_watcher_looks)
        state.later(0.3, _warm_up)
        self._give_notices(self._serving)
        self._offer_merge()

    def stop(self) -> None:
        self._watcher.stop()
        while self.edits:
            self.edits.pop().finish()

    def check_may_leave(self) -> None:
        """Refuse to leave a campaign that is being served."""
        if self._serving or self.phones.are_served:
            raise Refusal("People are seated at this campaign. To open another, quit and serve that.")

    def open(self, path: Path, take_over: bool = False) -> None:
        """Close this campaign and play another. If another process has that one, offer to take it over."""
        from tui.dialogs.chooser import Chooser, Option

        path = campaign_list.playable(path)
        if path.resolve() == self.game.path:
            return
        try:
            game = Game.open(path, take_over=take_over, despite_conflict=True)
        except InUse as refusal:
            if take_over:
                raise
            options = [
                Option("Leave it", "Stay with this campaign", lambda: None),
                Option("Take over", "Have that process save and exit", partial(self.open, path, True)),
            ]
            Chooser(self._state, "In use", options, preface=refusal.situation).open()
            return
        self.stop()
        self.game.close()
        self.game, self._watcher = game, Watcher(game, self._after_watcher_looks)
        campaign_list.remember(game.path)
        self._state.move_to(SeatClient(game, HOST))
        self._give_notices(f"Opened {campaign_list.shortened(game.path)}")
        self._offer_merge()

    def _after_watcher_looks(self) -> None:
        self._give_notices()
        for edit in self.edits:
            edit.look_for_saves()

    def _give_notices(self, first: str | None = None) -> None:
        """Show `first`, and those of the game's notices that have not been shown yet."""
        notices = self.game.notices
        new = [notice for notice in (first, *notices) if notice and notice not in self._notices_given]
        if new:
            self._state.tell("\n".join(new), "mixed")
        self._notices_given = notices

    def _offer_merge(self) -> None:
        """If git or a sync tool has left two versions of the campaign file, ask whether to merge them."""
        if not has_versions(self.game):
            return
        from tui.dialogs.chooser import Chooser, Option

        options = [
            Option("Merge", "Keep both sides' play and hand edits", partial(self._state.run, "/merge")),
            Option("Leave it", "To do it later, type: merge", lambda: None),
        ]
        preface = f"Git or a sync tool has left two versions of {self.game.path.name}."
        Chooser(self._state, "Two versions", options, preface=preface).open()


def _warm_up() -> None:
    """Import what the first key and the first command need, now that the first frame is up."""
    for name in _NEEDED_SOON:
        importlib.import_module(name)
