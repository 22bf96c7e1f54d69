"""The roll log pane. It draws only the entries in view."""

from tui.panes.pane import Pane
from tui.rendering.frame import framed
from tui.rendering.rows import Row, fit, styled, wrap
from tui.rendering.targets import clickable, target
from tui.state.first_steps import Tip, routine_roll


class LogPane(Pane):
    """Shows the entries in view, or in an empty log, what to type first."""

    def rows(self, width: int, height: int) -> list[Row]:
        log = self.state.log
        in_view = log.rows(width - 4, height - 2)
        selected = log.current if self.is_focused or self.state.table.past else None
        rows: list[Row] = []
        for id, row in in_view:
            mark, band = " ", ""
            if selected and id == selected.id:
                mark, band = "▌", "band"
            row = styled(fit([(mark, "focus"), *row], width - 2), band)
            rows.append(clickable(row, "entry", id) if id else row)
        rows = rows or self._empty(width - 3)
        title = self.titled("Roll log, folded" if log.is_folded else "Roll log")
        return framed(rows, width, height, title, self.is_focused, self._foot(), log.extent)

    def _foot(self) -> Row:
        """Return the note on the frame's lower edge: the progress of a search, or where the view is."""
        log = self.state.log
        if log.is_reading and log.filter:
            return [(f"searching {log.share_searched:.0%}", "mixed")]
        if log.unseen:
            return [(f"{log.unseen} new below", f"mixed {target('do', 'last')}")]
        share_indexed = self.state.client.indexing
        if share_indexed is not None:
            return [(f"indexing {share_indexed:.0%}", "dim")]
        top = log.scrolled_to
        if top and top.date:
            return [(f"session {top.session}, {top.date.day_text}", "dim")]
        if top:
            return [(f"session {top.session}, {top.time.day} {top.time:%b %Y}", "dim")]
        if log.filter and log.match_count is not None:
            return [(f"{log.match_count} found", "dim")]
        return ()

    def _empty(self, width: int) -> list[Row]:
        """Return what stands in place of entries when there are none to show."""
        if self.state.log.is_reading:
            return []
        if self.state.log.filter:
            return [[(" Nothing matches.", "dim")]]
        if self.state.log.is_folded:
            return [[(f" Bookkeeping is folded. {self.state.key_name('fold')} here shows it.", "dim")]]
        if self.state.tour:
            return []
        tips = self._tips()
        column = min(18, max(len(typed) for typed, _ in tips))
        lines: list[Row] = [(), [(" Nothing has been rolled yet. Type:", "dim")], ()]
        lines += [[(f"   {typed:{column}}", "kept"), (f"  {what}", "dim")] for typed, what in tips if typed]
        return [row for line in lines for row in wrap(line, width, hang=5)]

    def _tips(self) -> list[Tip]:
        """Return some first things to type."""
        state = self.state
        tips = []
        if "guide" in state.client.macros:
            tips.append(Tip("guide", "start here"))
        if state.may_use("guide"):
            tips.append(Tip(state.spelling("guide"), "a tour of two minutes"))
        if state.may_use("new"):
            tips.append(Tip(state.spelling("new"), "a campaign of your own"))
        tips += routine_roll(state)
        if state.client.seat.may("player"):
            tips.append(Tip("2d6+1", "any dice"))
        if state.may_use("draw"):
            tips.append(Tip(f"{state.spelling('draw')} names", "a name for a stranger"))
        tips.append(Tip(state.key_name("palette"), "any command, by form"))
        tips.append(Tip(state.key_name("help"), "help"))
        return tips
