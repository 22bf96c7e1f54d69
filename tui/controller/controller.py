"""Routes one seat's keys, in the order that they were typed, and shows what its commands answer."""

import asyncio
import re
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from engine.base.errors import Refusal
from engine.base.text import count
from engine.log.entry_view import EntryView
from engine.log.replies import Job, Reply, Request
from engine.model.links import as_labels
from tui.controller.host import Host
from tui.state.bindings import Binding
from tui.state.command_line import CommandLine
from tui.state.screen_state import ScreenState

if TYPE_CHECKING:
    from tui.controller.handlers import Handlers

_FIND = re.compile(r"\s*(/?find) (.*)", re.IGNORECASE)


class Controller:
    """A key goes to the topmost dialog, or else to the command line if that has focus, or else to a binding."""

    def __init__(self, state: ScreenState, host: Host | None) -> None:
        self.state, self._host = state, host
        self.line = CommandLine(state)
        state.on_answer = self._show

    @cached_property
    def handlers(self) -> "Handlers":
        """They bring in every dialog, which the first frame can do without."""
        from tui.controller.handlers import Handlers

        return Handlers(self.state, self.line)

    def press(self, key: str) -> None:
        """`key` is a character, or else Textual's name for the key."""
        state = self.state
        with state.taking_input():
            if state.dialogs:
                if not state.dialogs[-1].press(key) and key in state.keys["quit"]:
                    state.app.exit()
            elif not (state.focus == "line" and self.line.press(key)):
                self._act(key, [*state.bindings(state.focus), *state.bindings("anywhere")])

    async def type(self, text: str) -> None:
        """Take printable keys that arrived together. Once they are plain text, the rest go in at one stroke."""
        state = self.state
        for at, key in enumerate(text):
            if state.dialogs[-1].takes_text if state.dialogs else state.focus == "line":
                with state.taking_input():
                    (state.dialogs[-1].paste if state.dialogs else self._type_on_line)(text[at:])
                return
            self.press(key)
            await asyncio.sleep(0)  # However many there are, other seats get their turn.

    async def paste(self, text: str) -> None:
        """Run each whole line in order. What follows the last line break is left to be finished."""
        state = self.state
        if state.dialogs:
            with state.taking_input():
                state.dialogs[-1].paste(text)
            return
        *lines, rest = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
        state.focus, refused = "line", []
        for line in lines:
            self.line.insert(line)
            try:
                if self.line.editor.text.strip():
                    self.line.enter()
            except Refusal as refusal:
                refused.append((self.line.editor.text, refusal))
                self.line.set("")
            await asyncio.sleep(0)
        self.line.insert(rest or (refused[0][0] if refused else ""))
        if refused:
            tally = f"{count(len(refused), 'pasted line')} refused. Up recalls any line."
            first = refused[0][1]
            state.complain(Refusal(f"{first}\n{tally}") if len(lines) > 1 else first)
        state.repaint()

    def prepare_frame(self) -> None:
        """Do once for a frame what would be wasted on each of the keys before it."""
        state = self.state
        # A handout waits rather than take the keys from something half typed.
        if state.handouts and not (state.dialogs or state.line_editor.text or state.filtering):
            self.handlers.hand_out(state.handouts.pop(0))
        line = state.dialogs[-1].line if state.dialogs else self.line.line
        state.odds.follow(line, (state.version, state.client.selected))

    def _type_on_line(self, text: str) -> None:
        """`find` answers as it is typed, so what follows that word goes to its dialog."""
        state = self.state
        self.line.insert(text)
        found = None if state.filtering else _FIND.fullmatch(state.line_editor.text)
        if found and state.may_use("find") and found[1].lower() in ("/find", state.spelling("find")):
            self.line.set("")
            self.handlers.find(found[2])

    def _act(self, key: str, bindings: Sequence[Binding]) -> None:
        if binding := next((binding for binding in bindings if key in self.state.keys[binding.id]), None):
            self.handlers.act(binding, key)

    def _show(self, answer: Reply | Job | Request) -> None:
        state = self.state
        match answer:
            case Request("quit"):
                state.app.exit()
            case Request() as request if self._host:
                self._host.serve(request)
            case Reply(entry=EntryView() as entry):
                if state.only_pane not in (None, "log") or not state.log.shows_latest(entry):
                    state.tell(" · ".join(as_labels(entry.text).split("\n")[:3]))
            case Reply() | Job():
                self.handlers.show(answer)
