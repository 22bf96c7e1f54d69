"""`find`, answering as it is typed."""

import asyncio
from collections.abc import Sequence
from functools import partial

from engine.base.errors import Refusal
from engine.commands.find import Hit
from engine.model.links import as_labels
from engine.views.choices import KINDS_BY_VERB
from tui.dialogs.chooser import Chooser, Option
from tui.dialogs.command_chooser import CatalogueChooser
from tui.dialogs.journal import open_journal
from tui.dialogs.sheet import open_sheet
from tui.state.overlay import KeyHint
from tui.state.screen_state import ScreenState


class FindDialog(Chooser):
    """Searches in a thread for the latest words typed. An Enter that comes early waits for their hits."""

    def __init__(self, state: ScreenState) -> None:
        super().__init__(state, "Find", [])
        self._words_typed = self._words_answered = ""
        self._is_searching = self._is_enter_waiting = False

    @property
    def keys(self) -> Sequence[KeyHint]:
        return (
            ("", "Pages, characters, things, the log"),
            ("up down", "select"),
            ("enter", "open"),
            ("escape", "cancel"),
        )

    @property
    def when_empty(self) -> str:
        if self._is_searching:
            return "Searching…"
        return super().when_empty

    @property
    def stray_command(self) -> str:
        """Return none: what is sought may well be a verb, and Enter may come before the hits do."""
        return ""

    def size(self, width: int, height: int) -> tuple[int, int]:
        return min(width, 110), min(height, 26)

    def press(self, key: str) -> bool:
        if key == "enter" and self._is_searching:
            self._is_enter_waiting = True
            return True
        return super().press(key)

    def narrow(self, text: str) -> None:
        self._words_typed = text.strip()
        self._is_enter_waiting = False
        if not self._is_searching:
            self._is_searching = True
            self.state.app.run_worker(self._search())

    async def _search(self) -> None:
        state = self.state
        while self.is_open and self._words_answered != self._words_typed:
            words = self._words_typed
            try:
                async with state.one_job:
                    options = await asyncio.to_thread(self._options_for, words)
            except Refusal:  # Such as a quote that is not closed yet.
                options = []
            self._words_answered = words
            self.show(options)
            state.repaint()
        self._is_searching = False
        if self._is_enter_waiting and self.is_open:
            with state.taking_input():
                self.press("enter")

    def _options_for(self, words: str) -> list[Option]:
        """Return an option for each hit. With none, offer a near spelling, unless more has been typed since."""
        journal = self.state.client.journal
        hits = journal.find(words)
        if hits or not words or words != self._words_typed:
            return [self._option_for(hit) for hit in hits]
        near = journal.near_spelling(words)
        if not near:
            return []
        return [Option(f"Did you mean {near}?", "", partial(open_find, self.state, near))]

    def _option_for(self, hit: Hit) -> Option:
        return Option(hit.name, as_labels(hit.detail), partial(_open_hit, self.state, hit), hit.kind)


def open_find(state: ScreenState, words: str = "") -> None:
    """Open the dialog, with these words typed in it."""
    state.return_to_now()
    dialog = FindDialog(state)
    dialog.open()
    if words:
        dialog.paste(words)


def _open_hit(state: ScreenState, hit: Hit) -> None:
    """Go to what was found: its page, its entry, its owner's sheet or its catalogue."""
    name = hit.name if hit.kind == "character" else hit.owner
    character = state.table.character_named(name)
    verb = next((verb for verb, kind in KINDS_BY_VERB.items() if kind.noun == hit.kind), None)
    if hit.kind == "page":
        open_journal(state, hit.name)
    elif hit.id is not None:
        state.show_entry(hit.id)
    elif character:
        state.client.selected = character.key
        open_sheet(state)
    elif verb:
        chooser = CatalogueChooser(state, KINDS_BY_VERB[verb].key.capitalize(), state.client.choices(verb))
        chooser.paste(hit.name)
        chooser.open()
    else:
        state.tell(f"{hit.name}  {hit.detail}")
