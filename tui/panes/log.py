"""The roll log pane. It draws only the entries in view."""

from tui.panes.pane import Pane
from tui.rendering.frame import framed
from tui.rendering.rows import Row, fit, styled, wrap
from tui.rendering.targets import target


class LogPane(Pane):
    def rows(self, width: int, height: int) -> list[Row]:
        log = self.state.log
        in_view = log.rows(width - 4, height - 2)
        chosen = log.current if self.is_focused else None
        rows: list[Row] = []
        for id, row in in_view:
            mark, band = ("▌", "band") if chosen and id == chosen.id else (" ", "")
            rows.append(styled(fit([(mark, "focus"), *row], width - 2), f"{band} {target('entry', id)}"))
        rows = rows or self._empty(width - 3)
        return framed(rows, width, height, self.titled("Roll log"), self.is_focused, self._foot(), log.extent)

    def _foot(self) -> Row:
        log = self.state.log
        if log.is_reading and log.filter:
            return [(f"searching {log.searched:.0%}", "mixed")]
        if (share := self.state.client.indexing) is not None and not log.unseen:
            return [(f"indexing {share:.0%}", "dim")]
        if log.unseen:
            return [(f"{log.unseen} new below", f"mixed {target('do', 'last')}")]
        if entry := log.scrolled_to:
            return [(f"session {entry.session}, {entry.time.day} {entry.time:%b %Y}", "dim")]
        return [(f"{log.found} found", "dim")] if log.filter and log.found is not None else ()

    def _empty(self, width: int) -> list[Row]:
        state = self.state
        if state.log.is_reading:
            return []
        if state.log.filter:
            return [[(" Nothing matches.", "dim")]]
        sheet = state.sheet(state.actor) if state.actor else None
        routine = next((field.roll for field in sheet.fields if field.roll), None) if sheet else None
        tips = [
            ("guide" if "guide" in state.client.macros else None, "start here"),
            (routine, "a routine roll"),
            ("2d6+1" if state.client.seat.may("player") else None, "any dice"),
            (state.key_name("palette"), "any command, by form"),
            (state.key_name("help"), "help"),
        ]
        lines: list[Row] = [(), [(" Nothing has been rolled yet. Try:", "dim")], ()]
        wide = min(18, max(len(tip or "") for tip, _ in tips))
        lines += [[(f"   {tip:{wide}}", "kept"), (f"  {what}", "dim")] for tip, what in tips if tip]
        return [row for line in lines for row in wrap(line, width, hang=5)]
