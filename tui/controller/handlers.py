"""What each binding does, and whatever else opens a dialog."""

from collections.abc import Callable, Sequence
from functools import partial

from engine.base.errors import Refusal
from engine.base.text import quote
from engine.log.replies import Job, Reply
from engine.model.links import PageLink
from engine.views.belongings import ActionView
from tui.dialogs import entries
from tui.dialogs.actions import use_action
from tui.dialogs.belongings import open_belongings
from tui.dialogs.find import open_find
from tui.dialogs.form import open_attack_form, open_form, open_roll_form
from tui.dialogs.handout import Handout
from tui.dialogs.help import open_help
from tui.dialogs.journal import open_journal
from tui.dialogs.live import LiveFigures
from tui.dialogs.palette import open_palette, open_rulesets
from tui.dialogs.progress import Progress
from tui.dialogs.replies import show_reply
from tui.dialogs.sheet import edit_notes, open_sheet
from tui.dialogs.why import ask_why
from tui.panes.sheet import numbered
from tui.state.bindings import LOOKING, Binding
from tui.state.command_line import CommandLine
from tui.state.screen_state import ScreenState
from tui.state.stepping import step_around


class Handlers:
    """Carries out bindings, by their ids. `release` acts on the keys that were typed during a job."""

    def __init__(
        self, state: ScreenState, line: CommandLine, release: Callable[[Sequence[str]], None]
    ) -> None:
        self._state, self._line, self._release = state, line, release
        self.by_id: dict[str, Callable[[], object]] = {
            "help": partial(open_help, state),
            "pane-help": partial(open_help, state),
            "rules": partial(open_rulesets, state),
            "palette": partial(open_palette, state, self.act),
            "next-pane": partial(state.move_focus, 1),
            "previous-pane": partial(state.move_focus, -1),
            "command-line": partial(state.focus_on, "line"),
            "escape": self._escape,
            "zoom": self._zoom,
            "mouse": self._toggle_mouse,
            "journal": partial(open_journal, state),
            "find": partial(open_find, state),
            "take-offer": self._take_offer,
            "quit": state.app.exit,
            "search": partial(line.begin_filter, "log"),
            "filter": partial(line.begin_filter, "log"),
            "narrow": lambda: line.begin_filter(state.focus),
            "page-up": partial(self._page, -1),
            "page-down": partial(self._page, 1),
            "up": partial(self._step, -1),
            "down": partial(self._step, 1),
            # Characters and the fight.
            "add": self._add,
            "row-up": partial(self._step_row, -1),
            "row-down": partial(self._step_row, 1),
            "roll-form": partial(open_roll_form, state),
            "roll": partial(open_roll_form, state),
            "ask": partial(open_roll_form, state, "ask"),
            "attack": partial(open_attack_form, state),
            "sheet": partial(open_sheet, state),
            "why": partial(ask_why, state),
            "things": partial(open_belongings, state),
            "notes": partial(edit_notes, state, "notes"),
            "private": partial(edit_notes, state, "private"),
            "earlier": partial(self._reorder, -1),
            "later": partial(self._reorder, 1),
            # The log.
            "entry": partial(entries.open_entry, state),
            **{id: partial(entries.act_on_selected, state, id) for id in entries.ACTIONS},
            "past": partial(entries.toggle_past, state),
            "fold": lambda: state.log.toggle_fold(),
            "all-stats": lambda: state.run("stats campaign"),
            "export": partial(entries.export, state),
            "line-up": lambda: state.log.scroll(-1),
            "line-down": lambda: state.log.scroll(1),
            "session-back": lambda: state.log.to_session(-1),
            "session-on": lambda: state.log.to_session(1),
            "first": lambda: state.log.to_start(),
            "last": lambda: state.log.to_end(),
        }

    def act(self, binding: Binding, key: str = "") -> None:
        """Do what a binding stands for. `key` is the one of its keys that was pressed."""
        state = self._state
        if binding.id not in LOOKING:
            state.return_to_now(with_selection=not {"characters", "combat"}.isdisjoint(binding.scopes))
        if binding.does == "run":
            state.run(state.spelling(binding.needs))
        elif binding.does == "form":
            open_form(state, state.spelling(binding.needs))
        elif binding.id == "quick-roll":
            self.use_number(state.keys[binding.id].index(key))
        else:
            self.by_id[binding.id]()

    def use_number(self, number: int) -> None:
        """Roll the field, or use the action, that the selected sheet shows with this key, counting from 0."""
        state = self._state
        state.return_to_now(with_selection=True)
        sheet = state.table.sheet(state.table.selected)
        things = []
        if sheet:
            things = numbered(sheet, len(state.keys["quick-roll"]))
        if number >= len(things):
            raise Refusal(
                f"Nothing on the sheet has that number. For the form, press {state.key_name('roll')}."
            )
        thing = things[number]
        if isinstance(thing, ActionView):
            use_action(state, thing)
        elif thing.roll:
            state.run(thing.roll)

    def follow(self, link: PageLink) -> None:
        open_journal(self._state, link=link)

    def find(self, words: str) -> None:
        open_find(self._state, words)

    def hand_out(self, title: str) -> None:
        Handout(self._state, title).open()

    def show(self, answer: Reply | Job) -> None:
        """Show a reply that logged nothing, or start a job and show its progress."""
        if isinstance(answer, Job) and answer.so_far:
            LiveFigures(self._state, answer).open()
        elif isinstance(answer, Job):
            Progress(self._state, answer, self._release).open()
        else:
            show_reply(self._state, answer)

    def scroll(self, pane: str, rows: int, over_sheet: bool = False) -> None:
        """Scroll a pane for the mouse. In the characters pane, the sheet scrolls if the list has no need to."""
        if pane == "log":
            self._state.log.scroll(rows)
            return
        viewport = self._state.viewports[pane]
        if pane == "characters" and (over_sheet or not viewport.overflows):
            viewport = self._state.viewports["sheet"]
        most = max(1, viewport.extent.shown)  # So that no row is passed over.
        viewport.scroll(max(-most, min(rows, most)))

    def _page(self, way: int) -> None:
        """Scroll the focused pane by a page, or the log if that pane shows all it has."""
        state = self._state
        pane = state.only_pane or state.focus
        viewport = state.viewports[pane]
        if pane == "characters" and not viewport.overflows:
            viewport = state.viewports["sheet"]
        if viewport.overflows:
            viewport.scroll(way * max(1, viewport.extent.shown - 1))
        else:
            state.log.page(way)

    def _step(self, way: int) -> None:
        """Select the next entry or character of the focused pane."""
        state = self._state
        if state.focus == "log":
            state.log.step(way)
            return
        keys = [character.key for character in state.listed(state.focus)]
        selected = state.table.selected
        if selected and selected.key in keys:
            state.table.select(keys[step_around(keys.index(selected.key), way, len(keys))])
        elif keys:
            state.table.select(keys[0])

    def _step_row(self, way: int) -> None:
        """Select the first character of the next row, passing over the other copies in this one."""
        state = self._state
        groups = state.groups
        next_row = 0
        for at, group in enumerate(groups):
            if state.table.selected in group.members:
                next_row = step_around(at, way, len(groups))
        if groups:
            state.table.select(groups[next_row].members[0].key)

    def _add(self) -> None:
        """Open the form for a character. The line gets the focus, since what follows is likely to be typed."""
        self._state.focus_on("line")
        open_form(self._state, "add")

    def _reorder(self, way: int) -> None:
        """Move the selected combatant past a neighbour in the order."""
        state = self._state
        listed, selected = state.listed("combat"), state.table.selected
        if selected is None or selected not in listed:
            raise Refusal("Select someone who is in the fight.")
        neighbour = listed.index(selected) + way
        if 0 <= neighbour < len(listed):
            side = "before" if way < 0 else "after"
            state.run(f"reorder {quote(selected.name)} {side} {quote(listed[neighbour].name)}")

    def _escape(self) -> None:
        state = self._state
        if state.table.past:
            state.return_to_latest()
        elif state.filter_of(state.focus):
            state.set_filter(state.focus, "")
        elif state.zoomed:
            state.zoomed = None
        else:
            state.focus_on("line")

    def _take_offer(self) -> None:
        if self._line.slip:
            self._line.set(self._line.slip.meant)
            self._line.enter()
            return
        if not self._state.table.offers:
            raise Refusal("Nothing is on offer.")
        self._state.run(self._state.table.offers[0].line)

    def _zoom(self) -> None:
        self._state.zoomed = None if self._state.zoomed else self._state.focus

    def _toggle_mouse(self) -> None:
        state = self._state
        state.mouse = not state.mouse
        if state.mouse:
            state.tell("The mouse is on.")
        else:
            state.tell(
                f"The mouse is off, so you can select text. {state.key_name('mouse')} turns it on again."
            )
