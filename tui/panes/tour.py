"""The tour's step, above the command line."""

from tui.panes.bars import Bar
from tui.rendering.rows import Row, apart, fit, styled, width_of, wrap
from tui.rendering.targets import key_target


class TourBar(Bar):
    """Says what the step is about, and under that what to do. Without a tour it has no rows."""

    def rows(self, width: int) -> list[Row]:
        state, tour = self.state, self.state.tour
        if tour is None:
            return []
        step = tour.step(state.table.now)
        # A newcomer may not know that ^ means Ctrl.
        words = {id: state.key_name(id).replace("^", "Ctrl+") for id in state.keys}
        words["fight"] = str(tour.fight_entry)
        label = f" TOUR {tour.at + 1}/{len(tour.steps)} "
        rows = wrap([(label, "call"), (f" {step.say.format_map(words)}", "")], width - 1, hang=len(label) + 1)
        parts = step.do.format_map(words).split("`")
        order = [(part, "kept" if at % 2 else "name") for at, part in enumerate(parts)]
        rows += wrap([("→ ".rjust(len(label) + 1), "focus"), *order], width - 1, hang=len(label) + 1)
        if not state.table.past and not state.dialogs:
            leave = [(" Esc", f"key {key_target('escape')}"), (" leaves ", f"dim {key_target('escape')}")]
            if width_of([*rows[-1], *leave]) > width:
                rows.append(())
            rows[-1] = apart(rows[-1], leave, width)
        return [styled(fit(row, width), "band") for row in rows]
