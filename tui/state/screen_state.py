"""One seat's screen, as state: what has focus, who is selected, which dialog is open."""

import asyncio
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any, NamedTuple

from textual.app import App

from engine.app.rate_limits import SeatLimits
from engine.app.seat_client import SeatClient
from engine.base.errors import Refusal
from engine.base.text import fold
from engine.log.entry_view import EntryView
from engine.log.replies import Job, Reply, Request
from engine.log.sorts import is_handout
from engine.model.links import PageLink
from engine.parsing.forms import FormMemory
from engine.views.groups import CharacterGroup, unfolded
from engine.views.table import CharacterView, TableView
from tui.rendering.key_names import key_names
from tui.rendering.theme import Theme
from tui.state.bindings import BINDINGS, Binding
from tui.state.line_editor import LineEditor
from tui.state.live_odds import LiveOdds
from tui.state.log_window import LogWindow
from tui.state.looking_back import LookingBack, SearchContext
from tui.state.overlay import Overlay
from tui.state.recall import Recall
from tui.state.seat_table import SeatTable
from tui.state.settings import Settings
from tui.state.tour import Tour
from tui.state.viewport import Viewport

PANES = ("characters", "combat", "log")
_FOCUS_ORDER = ("line", *PANES)


class Notice(NamedTuple):
    """An error or a remark to the person at the screen."""

    text: str
    style: str


class ScreenState:
    """What one seat's screen holds. Panes draw it, and dialogs and the controller change it.

    It imports none of those, and reaches them through `on_paint`, `on_answer` and `run_after_pause`.
    `message` stays until the next key. `filtering` is the pane whose filter is being typed.
    Only a seat that comes over the network has `limits`.
    """

    def __init__(
        self, app: App[Any], client: SeatClient, settings: Settings, theme: Theme, limits: SeatLimits | None
    ) -> None:
        self.app = app
        self.keys = settings.keys
        self.theme = theme
        self._limits = limits
        self.mouse = settings.mouse
        self.zoomed: str | None = None
        self.is_narrow = False
        self.dialogs: list[Overlay] = []
        self.message: Notice | None = None
        self.line_editor = LineEditor()
        self.filtering: str | None = None
        self.recall = Recall()
        self.viewports: dict[str, Viewport] = defaultdict(Viewport)
        self.one_job = limits.one_job if limits else asyncio.Lock()
        self.on_paint: Callable[[], None] | None = None
        self.on_answer: Callable[[Reply | Job | Request], None] = lambda answer: None
        self.run_after_pause: Callable[[str], None] = self.run
        self._paint_is_due = False
        self._sit(client)

    def move_to(self, client: SeatClient) -> None:
        """Leave this campaign, and take a seat at another."""
        self._leave()
        self._sit(client)

    def _sit(self, client: SeatClient) -> None:
        self.client = client
        self.table = SeatTable(client)
        self.focus = "line"
        self.tour: Tour | None = None
        self.handouts: list[str] = []
        self.last_targets: dict[str, str] = {}
        self.narrowing = {"characters": "", "combat": ""}
        self.form_memory = FormMemory()
        self._arrived: list[EntryView | None] = []
        self._unsubscribe: Callable[[], None] | None = client.subscribe(self._note_change)
        self.table.select_likeliest(self.listed("characters"))
        self.odds = LiveOdds(self.app, client, self.repaint)
        self.log = LogWindow(client, self.table.now.rules, self.can_follow, partial(self.later, 0.001))

    def stop(self) -> None:
        """Leave the table, and paint no more."""
        self.on_paint = None
        self._leave()
        self.dialogs.clear()

    def repaint(self) -> None:
        """Ask for a frame. However often this is called before the next one, it is drawn once."""
        if self.on_paint and not self._paint_is_due:
            self._paint_is_due = self.app.call_later(self._paint)

    def later(self, seconds: float, action: Callable[[], object]) -> None:
        """Do something in this seat's own turn and then repaint, unless the screen has closed by then."""

        def act() -> None:
            action()
            self.repaint()

        asyncio.get_running_loop().call_later(seconds, self.app.call_later, act)

    # The present and the past.

    def look_back(self, id: int) -> None:
        """Show the table just after an entry, and from then on follow the log's cursor."""
        self.return_to_now()
        if not self.log.current or self.log.current.id != id:
            self.log.show(id)
        self.zoomed = None
        self.focus_on("log")
        self.log.is_held = True
        context = SearchContext(self.app, self.one_job, self.repaint, self._give_up_the_past)
        self.table.past = LookingBack(self.client, context, id, self._cursor)
        self.table.past.read()

    def return_to_now(self, with_selection: bool = False) -> None:
        """Leave the past. To bring the selection along is refused if that character is no longer there."""
        if not self.table.past:
            return
        if with_selection:
            self.table.select_now_as_in_past()
        self.table.past.stop()
        self.table.past = None
        self.log.is_held = False

    def return_to_latest(self) -> None:
        """Leave the past, and take the log to its end."""
        self.return_to_now()
        self.log.to_end()

    @property
    def _cursor(self) -> int | None:
        entry = self.log.current
        return entry.id if entry else None

    def _give_up_the_past(self, refusal: Refusal) -> None:
        self.return_to_now()
        self.complain(refusal)

    # Focus, and what the panes list.

    @property
    def top_dialog(self) -> Overlay | None:
        return self.dialogs[-1] if self.dialogs else None

    @property
    def only_pane(self) -> str | None:
        """Return the pane that fills the screen, if one does."""
        if self.zoomed or not self.is_narrow:
            return self.zoomed
        if self.filtering:
            return self.filtering
        return self.focus if self.focus in PANES else "log"

    def focus_on(self, place: str) -> None:
        """Give the focus to a pane or the line. While a pane is zoomed, the focused one takes its place."""
        self.focus = place
        if self.zoomed and place in PANES:
            self.zoomed = place

    def move_focus(self, steps: int) -> None:
        self.focus_on(_FOCUS_ORDER[(_FOCUS_ORDER.index(self.focus) + steps) % len(_FOCUS_ORDER)])

    @property
    def groups(self) -> Sequence[CharacterGroup]:
        """Return the rows of the characters pane. Nobody is folded while it is narrowed or fills the screen."""
        if self.narrowing["characters"] or self.zoomed == "characters":
            return unfolded(self._narrowed("characters", self.table.view.characters))
        return self.table.shown.groups

    def listed(self, pane: str) -> list[CharacterView]:
        """Return those whom a pane lists, from the top."""
        if pane == "characters":
            return [character for group in self.groups for character in group.members]
        if not self.table.view.fight:
            return []
        return self._narrowed(pane, [combatant.character for combatant in self.table.view.fight.order])

    def can_follow(self, link: PageLink) -> bool:
        """Say whether a link leads anywhere. A game master's all count, so that no frame waits for a vault."""
        return self.client.seat.is_gm or bool(self.client.journal.follow(link))

    def show_entry(self, id: int) -> None:
        self.log.show(id)
        self.focus_on("log")

    def filter_of(self, pane: str) -> str:
        if pane == "log":
            return self.log.filter
        return self.narrowing[pane]

    def set_filter(self, pane: str, text: str) -> None:
        """Filter the log, or narrow a list of characters and keep the selection among those left."""
        if pane == "log":
            self.log.set_filter(text)
            return
        self.narrowing[pane] = text.strip()
        listed = self.listed(pane)
        if text.strip() and listed and self.table.selected not in listed:
            self.table.select(listed[0].key)

    # Keys.

    @contextmanager
    def taking_input(self) -> Iterator[None]:
        """Act on a key or a click: on the table as it now is, showing any refusal, and then repainting."""
        self.catch_up()
        self.repaint()
        if not self.dialogs:
            self.message = None
        try:
            yield
        except Refusal as refusal:
            self.complain(refusal)

    def bindings(self, scope: str) -> list[Binding]:
        """Return what this seat can do by key in a pane, or with "anywhere", in all of them."""
        in_scope = (binding for binding in BINDINGS if scope in binding.scopes and self.keys[binding.id])
        return [binding for binding in in_scope if not binding.needs or self.may_use(binding.needs)]

    def may_use(self, verb: str) -> bool:
        return verb in self.table.verb_spellings

    def spelling(self, verb: str) -> str:
        """Return how a common verb is typed here: with a slash, if something else has its word."""
        return self.table.verb_spellings[verb]

    def key_name(self, id: str) -> str:
        """Return the name of a binding's first key."""
        return key_names(self.keys[id], 1)

    # Commands.

    def run(self, line: str, accepted: Callable[[], object] = lambda: None) -> None:
        """Run a table command and show its answer, or raise its Refusal.

        `accepted` is called once the command has run, before the answer is shown.
        """
        self.admit()
        if self.table.past:
            self.return_to_latest()
        slip = self.client.slip(line)
        answer = self.client.submit(line)
        accepted()
        is_logged = isinstance(answer, Reply) and answer.entry
        if not is_logged:
            self.table.note_offer_taken(line)
        self.catch_up()
        self.on_answer(answer)
        if slip:
            self.tell(
                f"{slip.warning} {self.key_name('undo')} undoes it, if you meant: {slip.meant}", "mixed"
            )

    def admit(self) -> None:
        """Refuse a command that comes too fast."""
        if self._limits:
            self._limits.admit()

    def tell(self, text: str, style: str = "") -> None:
        """Show a message below the prompt, until the next key."""
        self.message = Notice(text, style)
        self.repaint()

    def complain(self, refusal: Refusal) -> None:
        """Show a refusal: in the topmost dialog if that has a place for it, or else below the prompt."""
        if self.top_dialog and self.top_dialog.complain(refusal):
            return
        self.tell(str(refusal), "bad")

    def catch_up(self) -> None:
        """Take in what has happened at the table since this was last done, and follow the cursor in the past."""
        if self._arrived:
            self._take_in_changes()
        if self.table.past:
            self.table.past.follow(self._cursor)

    def _take_in_changes(self) -> None:
        entries = [entry for entry in self._arrived if entry]
        self._arrived = []
        before = self.table.now
        self.table.read()
        self.log.rules = self.table.now.rules
        self.log.take_in(entries)
        for entry in entries:
            if is_handout(entry) and not self.client.seat.is_gm:
                self.handouts.append(entry.details["page"])
        self._react_to_turn_and_calls(before)
        if self.table.past:
            self.table.past.read()

    def _react_to_turn_and_calls(self, before: TableView) -> None:
        """Ring the bell if this seat is now waited for, and move the selection with the turn."""
        new_turn = self.table.now.turn
        if new_turn and before.turn and new_turn.key == before.turn.key:
            new_turn = None
        has_new_call = len(self.table.now.calls) > len(before.calls) and not self.client.seat.is_gm
        if has_new_call or (new_turn and new_turn.mine):
            self.app.bell()
        # The selection follows the turn, but not from under a line or a form that may depend on it.
        is_gone = self.table.selected_now is None
        if is_gone or (new_turn and not self.dialogs and not self.line_editor.text):
            self.table.select_likeliest(self.listed("characters"))

    def _note_change(self, entry: EntryView | None) -> None:
        """Keep a change for `catch_up`. This may be called in another seat's turn, so it does no more."""
        self._arrived.append(entry)
        self.repaint()

    def _paint(self) -> None:
        self.catch_up()
        self._paint_is_due = False
        if self.on_paint:
            self.on_paint()

    def _leave(self) -> None:
        self.return_to_now()
        if self._unsubscribe:
            self._unsubscribe()
            self._unsubscribe = None

    def _narrowed(self, pane: str, characters: Sequence[CharacterView]) -> list[CharacterView]:
        words = [fold(word) for word in self.narrowing[pane].split()]
        return [character for character in characters if all(word in fold(character.name) for word in words)]
