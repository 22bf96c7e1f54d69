"""Notices a command that is being typed where letters are keys: in a pane, or over something to read.

A key acts at once, unless it may give away a secret: `HeldCommand` keeps those. What it did is taken back only
when it turns out to have begun a whole command.
"""

import re
import time
from collections.abc import Sequence
from copy import copy

from engine.base.errors import Refusal
from engine.log.entry_view import EntryView
from tui.state.screen_state import ScreenState

_DICE = re.compile(r"\d*d\d+([-+]\d+)?")
_START_OF_DICE = re.compile(r"\d+d?|\d*d\d+[-+]?\d*")
_SHORTEST_VERB = 3
# Keys that are further apart than this are no word.
_PAUSE_SECONDS = 2


class StrayCommand:
    """Keeps the `letters` typed since one was taken as a key, and what they did, in case they spell a command."""

    letters: str
    _entries: list[EntryView]

    def __init__(self, state: ScreenState) -> None:
        self._state = state
        self._typed_at = 0.0
        self._begin("")

    @property
    def may_be_command(self) -> bool:
        """Say whether the next keys matter. After an entry they do in any case, as a wrong letter may be mended."""
        if not self.letters:
            return False
        return bool(self._entries) or self._begins_command(self.letters)

    def is_command(self, word: str) -> bool:
        """Say whether a word is the whole of a verb, a macro, an action or some dice."""
        if _DICE.fullmatch(word):
            return True
        return len(word) >= _SHORTEST_VERB and word.lower() in self._first_words

    def is_finished_by(self, key: str) -> bool:
        """Say whether this key shows the letters to be a command, by ending the word or completing it."""
        state = self._state
        if key == "tab" and state.focus == "line" and not state.dialogs:
            return len(self.letters) >= _SHORTEST_VERB and self._begins_verb(self.letters)
        return key in (" ", "enter") and self.is_command(self.letters)

    def goes_on_with(self, key: str) -> bool:
        """Say whether the letters so far and this key are the start of a command."""
        return bool(self.letters) and len(key) == 1 and self._begins_command(self.letters + key)

    def note(self, key: str, letters_are_keys: bool) -> None:
        """Add a key to the word before it acts. Where letters are keys, one that continues no command starts a new word."""
        has_paused = time.monotonic() - self._typed_at > _PAUSE_SECONDS
        self._typed_at = time.monotonic()
        if key == "backspace" and len(self.letters) > 1:
            self.letters = self.letters[:-1]
        elif len(key) > 1 or key == " ":
            self.forget()
        elif letters_are_keys and (has_paused or not self.goes_on_with(key)):
            self._begin(key)
        elif self.letters:
            self.letters += key

    def drop_waiting(self, keys: Sequence[str]) -> None:
        """Drop the last keys, which had to wait and will be noted again as they act. Their wait is no pause."""
        if keys:
            self.letters = self.letters.removesuffix("".join(keys))
            self._typed_at = time.monotonic()

    def note_entry(self, entry: EntryView) -> None:
        if self.letters:
            self._entries.append(entry)

    def put_on_line(self) -> None:
        """Type the letters on the line as it was before the first, since some may have reached it already."""
        editor = self._state.line_editor
        editor.text, editor.cursor = self._line_before.text, self._line_before.cursor
        editor.insert(self.letters)

    def take_back(self) -> str:
        """Reverse what the letters did as keys, as when the n of `note` ended a turn, and return a word about it."""
        state, word, entries = self._state, self.letters, self._entries
        self.forget()
        try:
            for entry in reversed(entries):
                state.run("redo" if entry.verb == "undo" else f"undo {entry.id}")
        except Refusal as refusal:
            return f"The start of {word} was taken as a key, and what it did stands. {refusal}"
        state.client.selected = self._selected
        if entries:
            return f"The start of {word} was taken as a key, and what it did is taken back."
        return ""

    def forget(self) -> None:
        self.letters, self._entries = "", []

    def _begin(self, key: str) -> None:
        """Start a word, and keep what its keys may change."""
        state = self._state
        self.letters = key
        self._entries = []
        self._selected, self._actor = state.client.selected, state.table.actor
        self._line_before = copy(state.line_editor)

    def _begins_command(self, letters: str) -> bool:
        return bool(_START_OF_DICE.fullmatch(letters)) or self._begins_verb(letters)

    def _begins_verb(self, letters: str) -> bool:
        return any(verb.startswith(letters.lower()) for verb in self._first_words)

    @property
    def _first_words(self) -> list[str]:
        """Return the seat's verbs and macros, and the actions of whoever was at the prompt when the word began."""
        state = self._state
        sheet = state.table.sheet(self._actor if self.letters else state.table.actor)
        actions = sheet.actions if sheet else ()
        return [*state.client.first_words, *(action.name.lower() for action in actions)]
