"""The command line as it is drawn, and the hint below it."""

from itertools import chain, islice

from tui.panes.bars import Bar
from tui.rendering.rows import Row, apart, clip, indented, styled, width_of, wrap
from tui.rendering.targets import key_target, target

_MESSAGE_ROWS = 6
_LOG_FILTERS = "words  who:NAME  outcome:TEXT  tag:TAG  session:N  verb:WORD  not:WORD"


class Prompt(Bar):
    def rows(self, width: int) -> list[Row]:
        state, line = self.state, self.line
        focused = state.focus == "line" and not state.dialogs
        name = "filter " if state.filtering else f"{state.actor.name} " if state.actor else ""
        sign = ("/ " if state.filtering else "> ", "focus" if focused else "dim")
        lead = [(" ", ""), *clip([(name, "dim")], 18), sign]
        room = width - width_of(lead)
        typed = line.editor.row(room) if focused else [(line.editor.text[:width], "dim")]
        if (offers := state.offers) and not line.editor.text and not state.filtering:
            keys = [(" Right", f"key {key_target('right')}"), (" edits ", f"dim {key_target('right')}")]
            if state.keys["take-offer"]:
                take = target("do", "take-offer")
                keys = [
                    (f" {state.key_name('take-offer')}", f"key {take}"),
                    (" does it ", f"dim {take}"),
                    *keys,
                ]
            typed = apart([*typed, (f" → {offers[0].label}", "kept")], keys, room)
        return [styled([*lead, *typed], "backdrop" if state.dialogs else "")]


class HintLine(Bar):
    """A message if there is one. Otherwise why the line would be refused, or its odds, or what it lacks."""

    def rows(self, width: int) -> list[Row]:
        state = self.state
        if state.message:
            return _message(*state.message, width)
        if state.dialogs:
            return [()]
        if state.filtering == "log" and state.log.warning:
            return _message(state.log.warning, "mixed", width)
        if state.filtering:
            return [[(f"   {_LOG_FILTERS if state.filtering == 'log' else 'a part of a name'}", "dim")]]
        if not self.line.editor.text and (others := state.offers[1:]):
            labels = " · ".join(offer.label for offer in others[:8])
            return [clip([(f"   {len(others)} more, by Right again: {labels}", "dim")], width - 1)]
        hint, room = self.line.hint, width - 4
        if hint.refused:
            first, *more = wrap([(hint.advice[: 2 * width], "mixed")], room)
            rest = [run for row in more for run in row]
            return indented([first, clip(rest, room)] if rest else [first], 3)
        cautions = [[(f"{'. '.join(self.line.cautions)}.", "mixed")]] if self.line.cautions else []
        rows = [*cautions, *(state.odds.rows(room) or [[(hint.advice, "dim")]])]
        return indented((clip(row, room) for row in rows), 3)


def _message(text: str, style: str, width: int) -> list[Row]:
    first, *more = text.split("\n")
    lines = [f" {'!' if style == 'bad' else ' '} {first}", *(f"   {line}" for line in more)]
    wrapped = (wrap([(line[: width * _MESSAGE_ROWS], style)], width, hang=3) for line in lines)
    return list(islice(chain.from_iterable(wrapped), _MESSAGE_ROWS))
