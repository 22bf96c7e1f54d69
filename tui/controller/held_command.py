"""Holds back the command of a key that may give away a secret, in case the key only began a word."""

from functools import partial

from tui.state.screen_state import ScreenState

_HOLD_SECONDS = 1.0


class HeldCommand:
    """Keeps one `line` for a moment, and then runs it unless it has been dropped.

    An undo cannot take back what the players have read, so the v of `vault` must not reveal anything.
    """

    def __init__(self, state: ScreenState) -> None:
        self._state = state
        self.line = ""
        self._serial = 0

    def hold(self, line: str) -> None:
        self.line = line
        self._serial += 1
        self._state.tell(f"In a moment, unless you type on or press Esc: {line}", "mixed")
        self._state.later(_HOLD_SECONDS, partial(self._run_if_still_held, self._serial))

    def drop(self) -> None:
        self.line = ""

    def run(self) -> None:
        """Run the line now, if one is held."""
        line, self.line = self.line, ""
        if line:
            with self._state.taking_input():
                self._state.run(line)

    def _run_if_still_held(self, serial: int) -> None:
        if serial == self._serial:
            self.run()
