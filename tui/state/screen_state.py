"""One seat's screen, as state: what has focus, who is selected, which dialog is open. Keys arrive here."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from textual.app import App

from engine.app.seat_client import SeatClient
from engine.base.errors import Refusal
from engine.base.text import count
from engine.log.entry_view import EntryView
from engine.log.replies import Job, Reply, Request
from engine.views.table import CharacterView, TableView
from tui.dialogs.dialog import Dialog
from tui.dialogs.progress import Working, show_reply
from tui.panes.characters import CharactersPane
from tui.panes.combat import CombatPane
from tui.state.bindings import ACTIONS, Action
from tui.state.command_line import CommandLine
from tui.state.live_odds import LiveOdds
from tui.state.log_window import LogPane

if TYPE_CHECKING:
    from tui.controller.host import Host

FOCUS_ORDER = ("line", "characters", "combat", "log")


class Desk:
    app: App[Any]
    client: SeatClient
    view: TableView
    characters: CharactersPane
    combat: CombatPane
    log: LogPane
    line: CommandLine

    def __init__(
        self, app: App[Any], client: SeatClient, keys: Mapping[str, Sequence[str]], host: "Host | None"
    ) -> None:
        self.app, self.keys, self.host = app, keys, host
        self.focus = "line"
        self.last_key = ""
        self.has_passed = (
            False  # This seat has ended its turn, though a hidden one may keep the marker there.
        )
        self.dialogs: list[Dialog] = []
        self.admit: Callable[[], None] = lambda: None  # Refuses a command that comes too fast.
        self.one_job = asyncio.Lock()
        self.odds = LiveOdds(self)
        self.characters = CharactersPane(self)
        self.combat = CombatPane(self)
        self.log = LogPane(self)
        self.line = CommandLine(self)
        self._paint: Callable[[], None] | None = None
        self._paint_is_due = False
        self._unsubscribe: Callable[[], None] = lambda: None
        self.sit(client)

    def start(self, paint: Callable[[], None]) -> None:
        self._paint = paint
        if self.host:
            self.host.start(self)
        self.line.refresh()
        self.repaint()

    def stop(self) -> None:
        self._paint = None
        self._unsubscribe()
        self._unsubscribe = lambda: None
        while self.dialogs:
            self.dialogs[-1].close()

    def sit(self, client: SeatClient) -> None:
        """Take a seat at a campaign, leaving any other."""
        self._unsubscribe()
        self.client, self.view = client, client.view()
        self._stale: list[EntryView | None] = []
        self.characters.forget()
        self._unsubscribe = client.subscribe(self._changed)
        self._verbs = {command.name for command in client.commands}
        self._select_likeliest()
        self.log.open()

    def repaint(self) -> None:
        """Ask for a frame. However often this is called before the next one, it is drawn once."""
        if self._paint and not self._paint_is_due:
            self._paint_is_due = self.app.call_later(self._paint_now)

    def later(self, seconds: float, action: Callable[[], None]) -> None:
        """Do something soon, in this seat's own turn, unless the screen has closed by then."""
        asyncio.get_running_loop().call_later(seconds, self.app.call_later, action)

    # The selection.

    @property
    def selected(self) -> CharacterView | None:
        return next((it for it in self.view.characters if it.key == self.client.selected), None)

    @property
    def actor(self) -> CharacterView | None:
        """Return whom WHO defaults to."""
        key = self.client.actor
        return next((it for it in self.view.characters if it.key == key), None)

    def move_selection(self, steps: int, among: Sequence[CharacterView]) -> None:
        keys = [character.key for character in among]
        if keys:
            at = keys.index(self.client.selected) + steps if self.client.selected in keys else 0
            self.client.selected = keys[at % len(keys)]

    def move_focus(self, steps: int) -> None:
        self.focus = FOCUS_ORDER[(FOCUS_ORDER.index(self.focus) + steps) % len(FOCUS_ORDER)]

    # Keys.

    def actions(self, scope: str) -> list[Action]:
        """Return what this seat can do by key in a pane, or with "anywhere", in all of them."""
        return [it for it in ACTIONS if scope in it.scopes and (not it.needs or it.needs in self._verbs)]

    def press(self, key: str) -> None:
        """`key` is a character, or else Textual's name for the key."""
        self.catch_up()
        self.repaint()
        try:
            if self.dialogs:
                if not self.dialogs[-1].press(key):
                    self._act(key, [it for it in self.actions("anywhere") if it.id == "quit"])
                return
            self.line.message = None
            if not (self.focus == "line" and self.line.press(key)):
                self._act(key, [*self.actions(self.focus), *self.actions("anywhere")])
        except Refusal as refusal:
            self.complain(refusal)

    async def paste(self, text: str) -> None:
        """Run each whole line in order. What follows the last line break is left to be finished."""
        self.repaint()
        if self.dialogs:
            self.dialogs[-1].paste(text)
            return
        *lines, rest = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
        self.focus, refused = "line", []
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
            self.complain(Refusal(f"{first}\n{tally}") if len(lines) > 1 else first)
        self.repaint()

    def _act(self, key: str, actions: Sequence[Action]) -> None:
        for action in actions:
            if key in self.keys[action.id]:
                self.last_key = key
                action.do(self)
                return

    # Commands.

    def run(self, line: str, accepted: Callable[[], None] = lambda: None) -> None:
        """Run a table command and show what comes of it, or raise its Refusal. `accepted` is called between."""
        self.admit()
        answer = self.client.submit(line)
        accepted()
        self.has_passed |= line.lower().split()[:1] == ["next"]
        self.catch_up()
        match answer:
            case Job() as job:
                Working(self, job).open()
            case Request("quit"):
                self.app.exit()
            case Request() as request if self.host:
                self.host.serve(request)
            case Reply(entry=EntryView() as entry):
                if not self.log.shows_latest(entry):
                    self.tell(" · ".join(entry.text.split("\n")[:3]))
            case Reply() as reply:
                show_reply(self, reply)

    def tell(self, text: str, style: str = "") -> None:
        self.line.message = (text, style)
        self.repaint()

    def complain(self, refusal: Refusal) -> None:
        if not (self.dialogs and self.dialogs[-1].complain(refusal)):
            self.tell(str(refusal), "bad")

    def _changed(self, entry: EntryView | None) -> None:
        """This may be called in another seat's turn, so it does no more than it must."""
        self._stale.append(entry)
        self.repaint()

    def _paint_now(self) -> None:
        self._paint_is_due = False
        self.catch_up()
        if self._paint:
            self._paint()

    def catch_up(self) -> None:
        """Take in what has happened at the table since this was last done."""
        if not self._stale:
            return
        entries, self._stale = [entry for entry in self._stale if entry], []
        before, self.view = self.view, self.client.view()
        self._verbs = {command.name for command in self.client.commands}
        self.characters.forget()
        for entry in entries:
            self.log.arrive(entry)
            self.line.offer = entry.offer
        self.line.refresh()
        turn, was = self.view.turn, before.turn
        new_turn = turn if turn and (was is None or was.key != turn.key) else None
        if new_turn or any(entry.verb in ("next", "back", "undo", "fight start") for entry in entries):
            self.has_passed = False
        new_call = len(self.view.calls) > len(before.calls) and not self.client.seat.is_gm
        if new_call or (new_turn and new_turn.mine):
            self.app.bell()
        # The selection follows the turn, but not from under a line or a form that may depend on it.
        if self.selected is None or (new_turn and not self.dialogs and not self.line.editor.text):
            self._select_likeliest()

    def _select_likeliest(self) -> None:
        candidates = [it for it in (self.view.turn, self.selected, *self.view.characters) if it]
        own = (it for it in candidates if it.mine or self.client.seat.role != "player")
        self.client.selected = next((it.key for it in (*own, *candidates)), "")
