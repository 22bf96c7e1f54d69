"""The command line, with its completion and recall. It also takes a pane's filter."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from engine.base.errors import Refusal
from engine.parsing.hints import Hint
from engine.views.table import CallView
from tui.state.line_editor import LineEditor
from tui.state.screen_state import ScreenState
from tui.state.stepping import ARROW_STEPS, TAB_STEPS, step_around

if TYPE_CHECKING:
    from engine.views.slips import Slip


class CommandLine:
    """Takes the keys that are typed at the prompt. `choice` is the completion that Tab has reached."""

    def __init__(self, state: ScreenState) -> None:
        self._state = state
        self.choice: int | None = None
        self._filter_editor = LineEditor()
        self.cautions: list[str] = []
        self._slip: Slip | None = None
        self._hint = Hint()
        self._hinted_for: object = None

    @property
    def editor(self) -> LineEditor:
        """Return the editor that takes the keys: a filter's while one is being typed."""
        if self._state.filtering:
            return self._filter_editor
        return self._state.line_editor

    @property
    def hint(self) -> Hint:
        """Return the completions and advice for the line.

        They are worked out only when asked for, so that keys which arrive together share the cost.
        """
        if self._hinted_for != self._situation:
            self._hint = self._fresh_hint()
            self._hinted_for = self._situation
            self.choice = None
        return self._hint

    @property
    def slip(self) -> "Slip | None":
        """Return what is odd about the line, though it would run."""
        return None if self.hint.refused else self._slip

    @property
    def call(self) -> CallView | None:
        """Return the call that Enter would answer. The game master has to type `answer`."""
        calls = self._state.table.now.calls
        if calls and not self._state.client.seat.is_gm:
            return calls[0]
        return None

    @property
    def line(self) -> str:
        """Return the command that Enter would run."""
        if self._state.filtering:
            return ""
        if self.call and not self.editor.text.strip():
            return self.call.answer
        return self.editor.text.strip()

    def begin_filter(self, pane: str) -> None:
        """Turn the line over to a pane's filter."""
        self._state.focus_on(pane)
        self._state.filtering = pane
        self._filter_editor.set(self._state.filter_of(pane))
        self._state.focus = "line"

    def set(self, text: str) -> None:
        self.editor.set(text)
        self._edited()

    def insert(self, text: str) -> None:
        self.editor.insert(text)
        self._edited()

    def press(self, key: str) -> bool:
        """Act on a key, and say whether it was one for the line."""
        state, text = self._state, self.editor.text
        if state.filtering and key in ("enter", "escape", "tab", "up", "down", "ctrl+c"):
            self.end_filter(keep=key not in ("escape", "ctrl+c"))
        elif key == "enter":
            self.enter()
        elif key in ("escape", "ctrl+c"):
            self.set("")
            if not text:
                self._escape_from_empty_line(key)
        elif key in TAB_STEPS and text.strip():
            self._complete(TAB_STEPS[key])
        elif key in ARROW_STEPS:
            self.editor.set(state.recall.step(ARROW_STEPS[key], text))
        elif key == "right" and self._next_offered():
            self.set(f"{self._next_offered()} ")
        elif key == "end" and not text:
            state.log.to_end()
        elif not self.editor.press(key):
            return False
        elif self.editor.text != text:
            self._edited()
        return True

    def enter(self) -> None:
        """Run the line. If it is refused, it stays to be mended."""
        if self._state.filtering:
            self.end_filter(keep=True)
            return
        line = self.line
        if not line:
            return
        if self.editor.text.strip():
            self._state.recall.remember(line)
            self._state.recall.rewind()
        self._state.run(line, accepted=lambda: self.set(""))

    def end_filter(self, keep: bool) -> None:
        """Give the focus back to the pane whose filter was being typed, if any was."""
        pane = self._state.filtering
        if not pane:
            return
        self._state.filtering = None
        self._state.focus_on(pane)
        if not keep:
            self._state.set_filter(pane, "")

    def take_completion(self, number: int) -> None:
        """Finish the word with one of the completions, and a space unless a value is to follow."""
        options = self.hint.options
        if number >= len(options):
            return
        word = options[number]
        if not word.endswith("="):
            word += " "
        self._replace_word(word)
        self._edited()

    def _escape_from_empty_line(self, key: str) -> None:
        state = self._state
        if key == "ctrl+c":
            state.tell("To leave, type quit. Everything is already saved.")
        elif state.table.past:
            state.return_to_latest()
        else:
            state.zoomed = None

    @property
    def _situation(self) -> object:
        """Return all that the hint depends on."""
        state, editor = self._state, self.editor
        return editor.text, editor.cursor, state.filtering, state.table.version, state.client.selected

    def _next_offered(self) -> str | None:
        """On an empty line, return the call or the first offer. On one just taken, return the next.

        At the end of a slip, return what was meant.
        """
        if self._state.filtering:
            return None
        text = self.editor.text
        if self.slip and self.editor.cursor == len(text):
            return self.slip.meant
        lines = list(dict.fromkeys(offer.line for offer in self._state.table.offers))
        if not text:
            return self.line or next(iter(lines), None)
        if text[:-1] in lines and self.editor.cursor == len(text):
            return lines[(lines.index(text[:-1]) + 1) % len(lines)]
        return None

    def _fresh_hint(self) -> Hint:
        """Work out the completions for the word at the cursor, and the advice and cautions for the whole line."""
        text, cursor = self.editor.text, self.editor.cursor
        self.cautions, self._slip = [], None
        if self._state.filtering or not text:
            return Hint()
        whole = self._state.client.complete(text)
        if not whole.refused:
            self.cautions = self._state.client.cautions(text)
            self._slip = self._state.client.slip(text)
        if cursor == len(text):
            return whole
        here = self._state.client.complete(text[:cursor])
        return whole._replace(start=here.start, options=here.options)

    def _edited(self) -> None:
        self._state.recall.rewind()
        if self._state.filtering:
            try:
                self._state.set_filter(self._state.filtering, self.editor.text)
            except Refusal as refusal:
                self._state.complain(refusal)

    def _complete(self, way: int) -> None:
        """Finish the word as far as the choices agree. Past that, go through them."""
        options = self.hint.options
        typed_length = self.editor.cursor - self.hint.start
        shared = _shared_start(options)
        if len(options) == 1:
            self.take_completion(0)
        elif self.choice is None and len(shared) > typed_length and '"' not in shared:
            self._replace_word(shared)
            self._edited()
        elif options:
            self.choice = step_around(self.choice, way, len(options))
            self._replace_word(options[self.choice])
            advised = self._fresh_hint()
            self._hint = advised._replace(start=self._hint.start, options=options)
            self._hinted_for = self._situation

    def _replace_word(self, word: str) -> None:
        editor, start = self.editor, self._hint.start
        editor.text = editor.text[:start] + word + editor.text[editor.cursor :]
        editor.cursor = start + len(word)


def _shared_start(words: Sequence[str]) -> str:
    """Return the longest text that all the words begin with."""
    shared = min(words, key=len, default="")
    while not all(word.startswith(shared) for word in words):
        shared = shared[:-1]
    return shared
