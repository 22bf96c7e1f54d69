"""The command line as it is drawn, and the hint below it."""

from itertools import chain, islice
from typing import TYPE_CHECKING

from tui.panes.bars import Bar
from tui.rendering.rows import Row, apart, clip, flow, indented, styled_if, width_of, wrap
from tui.rendering.targets import key_target, target
from tui.state.first_steps import next_steps
from tui.state.screen_state import ScreenState

if TYPE_CHECKING:
    from engine.views.slips import Slip

_MESSAGE_ROWS = 6
_LOG_FILTERS = "words is:roll who:NAME outcome:TEXT tag:TAG session:N day:N verb:WORD not:…"


class Prompt(Bar):
    """Who acts, what is being typed, and on an empty line, what is offered."""

    def rows(self, width: int) -> list[Row]:
        state, editor = self.state, self.line.editor
        is_focused = state.focus == "line" and not state.dialogs
        lead = self._lead(is_focused)
        room = width - width_of(lead)
        typed = editor.row(room) if is_focused else [(editor.text[:width], "dim")]
        offers = state.table.offers
        if offers and not editor.text and not state.filtering:
            typed = apart([*typed, (f" → {offers[0].label}", "kept")], _offer_keys(state), room)
        return [styled_if(bool(state.dialogs), [*lead, *typed], "backdrop")]

    def _lead(self, is_focused: bool) -> Row:
        """Return what stands before the typed text."""
        name, sign = "", "> "
        if self.state.filtering:
            name, sign = "filter ", "/ "
        elif self.state.table.actor:
            name = f"{self.state.table.actor.name} "
        return [(" ", ""), *clip([(name, "dim")], 18), (sign, "focus" if is_focused else "dim")]


class HintLine(Bar):
    """A message if there is one. Otherwise why the line would be refused, or its odds, or what it lacks."""

    def rows(self, width: int) -> list[Row]:
        state = self.state
        if state.message:
            return _message_rows(*state.message, width)
        if state.dialogs:
            return [()]
        if state.filtering:
            return self._about_filter(width)
        room = width - 4
        if self.line.editor.text:
            return indented(self._about_command(width), 3)
        return indented(self._about_offers(room) or self._first_steps(room) or self._about_command(width), 3)

    def _first_steps(self, width: int) -> list[Row]:
        """Return a row of things to type next, as many as fit, while the campaign is new."""
        state = self.state
        if not state.client.is_new_campaign or state.tour or state.table.past or state.focus != "line":
            return []
        tips = next_steps(state)
        explained = [[(typed, "code"), (f" ({does})" if does else "", "dim")] for typed, does in tips]
        lead = [("Try  ", "dim")]
        room = width - width_of(lead)
        rows = flow(explained, room, gap=3)
        if len(rows) > 1:
            rows = flow(([(tip.typed, "code")] for tip in tips), room, gap=3)
        return [[*lead, *rows[0]]]

    def _about_slip(self, slip: "Slip", width: int) -> list[Row]:
        offer: Row = [("→ ", "kept"), (slip.meant, "kept")]
        return [clip([(slip.warning, "mixed")], width), apart(offer, _offer_keys(self.state), width + 1)]

    def _about_offers(self, room: int) -> list[Row]:
        """Return the odds of the first offer, if it has any, and the labels of the others."""
        offers, texts = self.state.table.offers, []
        if offers and offers[0].odds:
            texts.append("   ".join(offers[0].odds))
        if offers[1:]:
            labels = " · ".join(offer.label for offer in offers[1:9])
            texts.append(f"{len(offers) - 1} more, by Right again: {labels}")
        return [clip([(text, "dim")], room) for text in texts]

    def _about_filter(self, width: int) -> list[Row]:
        if self.state.filtering != "log":
            return [[("   a part of a name", "dim")]]
        if self.state.log.warning:
            return _message_rows(self.state.log.warning, "mixed", width)
        return [[(f"   {_LOG_FILTERS}", "dim")]]

    def _about_command(self, width: int) -> list[Row]:
        hint = self.line.hint
        room = width - 4
        if hint.refused:
            first, *more = wrap([(hint.advice[: 2 * width], "mixed")], room)
            rest = [run for row in more for run in row]
            if rest:
                return [first, clip(rest, room)]
            return [first]
        if self.line.slip:
            return self._about_slip(self.line.slip, room)
        rows: list[Row] = []
        if self.line.cautions:
            rows.append([(f"{'. '.join(self.line.cautions)}.", "mixed")])
        rows += self.state.odds.rows(room) or [[(hint.advice, "dim")]]
        return [clip(row, room) for row in rows]


def _message_rows(text: str, style: str, width: int) -> list[Row]:
    """Set the first few rows of a message. An error is marked, so that it shows without colour."""
    mark = "!" if style == "bad" else " "
    first, *more = text.split("\n")
    lines = [f" {mark} {first}", *(f"   {line}" for line in more)]
    wrapped = (wrap([(line[: width * _MESSAGE_ROWS], style)], width, hang=3) for line in lines)
    return list(islice(chain.from_iterable(wrapped), _MESSAGE_ROWS))


def _offer_keys(state: ScreenState) -> Row:
    keys = []
    if state.keys["take-offer"]:
        take = target("do", "take-offer")
        keys += [(f" {state.key_name('take-offer')}", f"key {take}"), (" does it ", f"dim {take}")]
    edit = key_target("right")
    return [*keys, (" Right", f"key {edit}"), (" edits ", f"dim {edit}")]
