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
from tui.controller.held_command import HeldCommand
from tui.controller.host import Host
from tui.controller.stray_command import StrayCommand
from tui.state.bindings import Binding
from tui.state.command_line import CommandLine
from tui.state.screen_state import ScreenState

if TYPE_CHECKING:
    from tui.controller.handlers import Handlers
    from tui.controller.host_requests import HostRequests

_FIND = re.compile(r"\s*(/?find) (.*)", re.IGNORECASE)
_CALLING_OFF = ("escape", "backspace", "ctrl+c")


class Controller:
    """Sends each key to the topmost dialog, or else to the command line if that has focus, or else to a binding.

    A command that is typed where letters are keys, or into a list's filter, is moved to the command line.
    """

    def __init__(self, state: ScreenState, host: Host | None) -> None:
        self.state, self._host = state, host
        self.line = CommandLine(state)
        self._stray = StrayCommand(state)
        self.held = HeldCommand(state)
        state.on_answer, state.run_after_pause = self._show, self.held.hold

    @cached_property
    def handlers(self) -> "Handlers":
        """Return the handlers. They are imported on first use, since the first frame needs no dialog."""
        from tui.controller.handlers import Handlers

        return Handlers(self.state, self.line, self._release)

    @cached_property
    def _host_requests(self) -> "HostRequests | None":
        from tui.controller.host_requests import HostRequests

        return HostRequests(self.state, self._host) if self._host else None

    def press(self, key: str) -> None:
        """Act on a key, given as its character or else as Textual's name for it."""
        state, stray = self.state, self._stray
        if self.held.line:
            self._settle_held(key)
        with state.taking_input():
            notice = ""
            if stray.is_finished_by(key):
                self._go_to_line()
                stray.put_on_line()
                notice = stray.take_back()
            elif key == "enter" and state.top_dialog and state.top_dialog.stray_command:
                command = state.top_dialog.stray_command
                self._go_to_line()
                self.line.insert(command)
            letters_are_keys = self._letters_are_keys
            stray.note(key, letters_are_keys)
            is_taken = self._route(key)
            if not is_taken and letters_are_keys and stray.letters[-1:].isalnum():
                self._go_to_line()
                stray.put_on_line()
            if notice:
                state.tell(notice, "mixed")

    async def type(self, text: str) -> None:
        """Take printable keys that arrived together. Once they are plain text, the rest go in at one stroke."""
        state = self.state
        if self._letters_are_keys and self._stray.is_command(text.partition(" ")[0]):
            self._stray.forget()
            self.held.drop()
            self._go_to_line()
        for at, key in enumerate(text):
            if self._takes_text and not self._stray.may_be_command:
                self._stray.forget()
                with state.taking_input():
                    if state.top_dialog:
                        state.top_dialog.paste(text[at:])
                    else:
                        self._type_on_line(text[at:])
                return
            self.press(key)
            await asyncio.sleep(0)  # However many there are, other seats get their turn.

    async def paste(self, text: str) -> None:
        """Run each whole line in order. What follows the last line break is left to be finished."""
        state = self.state
        self._stray.forget()
        self.held.drop()
        if state.top_dialog and state.top_dialog.is_for_reading:
            self._go_to_line()
        if state.top_dialog:
            with state.taking_input():
                state.top_dialog.paste(text)
            return
        *lines, unfinished = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
        state.focus = "line"
        refused = await self._run_pasted(lines)
        if refused:
            first_line, refusal = refused[0]
            self.line.insert(unfinished or first_line)
            if len(lines) > 1:
                refusal = Refusal(
                    f"{refusal}\n{count(len(refused), 'pasted line')} refused. Up recalls any line."
                )
            state.complain(refusal)
        else:
            self.line.insert(unfinished)
        state.repaint()

    def prepare_frame(self) -> None:
        """Open a waiting handout and start counting odds: work that is due once a frame, and not once a key."""
        state = self.state
        self._follow_tour()
        # A handout waits rather than take the keys from something half typed.
        if state.handouts and not (state.dialogs or state.line_editor.text or state.filtering):
            self.handlers.hand_out(state.handouts.pop(0))
        line = state.top_dialog.line if state.top_dialog else self.line.line
        state.odds.follow(line, (state.table.version, state.client.selected))

    @property
    def _letters_are_keys(self) -> bool:
        if self.state.top_dialog:
            return self.state.top_dialog.is_for_reading
        return self.state.focus != "line"

    def _settle_held(self, key: str) -> None:
        """Drop the held command if this next key calls it off or goes on with a word. Otherwise run it first."""
        is_only_text = len(key) == 1 and key.isalnum() and not self._binding_for(key)
        if key in _CALLING_OFF or is_only_text or self._stray.goes_on_with(key):
            self.held.drop()
        else:
            self.held.run()

    def _release(self, keys: Sequence[str]) -> None:
        """Act on the keys that waited for a job."""
        self._stray.drop_waiting(keys)
        for key in keys:
            self.press(key)

    def _route(self, key: str) -> bool:
        """Hand a key to whatever has the focus, and say whether it meant anything there."""
        state = self.state
        if state.top_dialog:
            is_taken = state.top_dialog.press(key)
            if not is_taken and key in state.keys["quit"]:
                state.app.exit()
            return is_taken
        if key == "escape" and state.tour and self._has_nothing_to_escape and self._host_requests:
            self._host_requests.guide.leave()
            return True
        if state.focus == "line" and self.line.press(key):
            return True
        binding = self._binding_for(key)
        if binding:
            self.handlers.act(binding, key)
        return binding is not None

    @property
    def _has_nothing_to_escape(self) -> bool:
        state = self.state
        is_busy = state.line_editor.text or state.filtering or state.zoomed or state.table.past
        return state.focus == "line" and not is_busy

    def _go_to_line(self) -> None:
        """Give the command line the keys, and close whatever had them."""
        state = self.state
        self.line.end_filter(keep=False)
        state.dialogs.clear()
        state.focus_on("line")

    def _follow_tour(self, entry: EntryView | None = None) -> None:
        """Move the tour on if its step is done. The next step finds the command line ready."""
        state = self.state
        if not state.tour:
            return
        is_past = state.table.past is not None
        has_moved_on = state.tour.follow(state.table.now, is_past, entry)
        if has_moved_on and not is_past:
            state.focus_on("line")

    @property
    def _takes_text(self) -> bool:
        """Say whether printable keys are now only text, and not bindings."""
        if self.state.top_dialog:
            return self.state.top_dialog.takes_text
        return self.state.focus == "line"

    async def _run_pasted(self, lines: Sequence[str]) -> list[tuple[str, Refusal]]:
        """Enter each line as if it were typed, and return those that were refused."""
        refused = []
        for line in lines:
            self.line.insert(line)
            try:
                if self.line.editor.text.strip():
                    self.line.enter()
            except Refusal as refusal:
                refused.append((self.line.editor.text, refusal))
                self.line.set("")
            await asyncio.sleep(0)
        return refused

    def _type_on_line(self, text: str) -> None:
        """Add text to the command line. After `find `, the rest goes to the dialog that answers as it is typed."""
        state = self.state
        self.line.insert(text)
        match = _FIND.fullmatch(state.line_editor.text)
        if not match or state.filtering or not state.may_use("find"):
            return
        verb, words = match.groups()
        if verb.lower() in ("/find", state.spelling("find")):
            self.line.set("")
            self.handlers.find(words)

    def _binding_for(self, key: str) -> Binding | None:
        state = self.state
        for binding in (*state.bindings(state.focus), *state.bindings("anywhere")):
            if key in state.keys[binding.id]:
                return binding
        return None

    def _show(self, answer: Reply | Job | Request) -> None:
        """Show a command's answer. An entry needs a message only if the log does not have it in view."""
        state = self.state
        match answer:
            case Request("quit"):
                state.app.exit()
            case Request() as request if self._host_requests:
                self._host_requests.serve(request)
            case Reply(entry=EntryView() as entry):
                self._stray.note_entry(entry)
                self._follow_tour(entry)
                if state.only_pane not in (None, "log") or not state.log.shows_latest(entry):
                    state.tell(" · ".join(as_labels(entry.text).split("\n")[:3]))
            case Reply() | Job():
                self.handlers.show(answer)
