"""The characters pane: everyone's health, and the sheet of whoever is selected."""

from collections.abc import Sequence

from engine.views.table import CharacterView
from tui.panes.pane import Pane
from tui.panes.sheet import sheet_rows
from tui.rendering.frame import framed
from tui.rendering.health import health, health_of_each, name_of
from tui.rendering.rows import Row, apart, fit, indented, pad_rows, rule, styled, width_of, wrap
from tui.rendering.targets import clickable, target
from tui.state.groups import Group

_SIDE_BY_SIDE = 72

# A row of the list, and whether it is that of one who is selected out of the group above.
_Line = tuple[Group, bool]


class CharactersPane(Pane):
    """The sheet goes under the list, or beside it when the pane is wide."""

    _sheet_of: str | None = None

    def rows(self, width: int, height: int) -> list[Row]:
        state, inner, room = self.state, width - 2, height - 2
        title, selected = self.titled("Characters"), state.selected
        if selected is None:
            advice = " Type add and a name, or press n here." if state.client.seat.is_gm else ""
            rows = wrap([(f" Nobody yet.{advice}", "dim")], inner, hang=1)
            return framed(rows, width, height, title, self.is_focused)
        if self._sheet_of != selected.key:
            self._sheet_of = selected.key
            state.viewports["sheet"].rewind()
        arrange = self._beside if inner >= _SIDE_BY_SIDE else self._stacked
        rows = arrange(self._lines(selected), selected, inner, room)
        the_list, the_sheet = state.viewports["characters"], state.viewports["sheet"]
        listed, foot = state.listed("characters"), []
        if the_sheet.extent.after:
            foot.append((f"{state.key_name('sheet')} for more", f"dim {target('do', 'sheet')}"))
        if the_list.overflows and selected in listed:
            foot.append((f"{' · ' if foot else ''}{listed.index(selected) + 1} of {len(listed)}", "dim"))
        extent = the_list.extent if the_list.overflows else the_sheet.extent
        return framed(rows, width, height, title, self.is_focused, foot, extent)

    def _stacked(self, lines: Sequence[_Line], selected: CharacterView, width: int, room: int) -> list[Row]:
        """Notes get only the room that is left over."""
        sheet, notes = self._sheet(selected, width)
        # In a fight the combat pane lists everyone too, so the list gives more of its room to the sheet.
        least = (room + 1) // (4 if self.state.view.fight and not self.is_focused else 2)
        listed = self._list(lines, selected, width, min(len(lines), max(room - len(sheet) - 1, least)))
        heading = rule([(selected.name, "name")], width)
        return [*listed, heading, *self._sheet_in_view([*sheet, *notes], width, room - len(listed) - 1)]

    def _beside(self, lines: Sequence[_Line], selected: CharacterView, width: int, room: int) -> list[Row]:
        left = min(48, width * 2 // 5 + 2)
        right = min(width - left - 1, 90)
        sheet, notes = self._sheet(selected, right)
        names = pad_rows(self._list(lines, selected, left, room), room)
        details = [
            rule([(selected.name, "name")], right),
            *self._sheet_in_view([*sheet, *notes], right, room - 1),
        ]
        pairs = zip(names, pad_rows(details, room), strict=False)
        return [[*fit(name, left), ("│", "frame"), *detail] for name, detail in pairs]

    def _lines(self, selected: CharacterView) -> list[_Line]:
        lines = []
        for group in self.state.groups:
            lines.append((group, False))
            if group.is_folded and selected in group.members:
                lines.append((Group([selected]), True))
        return lines

    def _list(self, lines: Sequence[_Line], selected: CharacterView, width: int, room: int) -> list[Row]:
        if not lines:
            return [[("  Nothing matches.", "dim")]]
        own = (y for y, (group, _) in enumerate(lines) if selected in group.members)
        shown = self.state.viewports["characters"].show(len(lines), room, *own)
        return [self._row(*lines[y], width) for y in shown]

    def _row(self, group: Group, inset: bool, width: int) -> Row:
        first = group.members[0]
        if group.away:
            names = [(f" {one.name},", f"dim {target('character', one.key)}") for one in group.members]
            names[-1] = (names[-1][0][:-1], names[-1][1])
            return clickable(
                fit([(f"  {len(names)} away:", "dim"), *names], width - 1), "character", first.key
            )
        if group.is_folded:
            _, marks = name_of(first)
            left: Row = [("  ", ""), (group.name, "label"), (f" ×{len(group.members)}", "dim"), marks]
            right = health_of_each(group.members, max(6, width - width_of(left) - 1))
            return clickable(apart(left, [*right, (" ", "")], width), "character", first.key)
        chosen = first.key == self.state.client.selected
        left = [("> " if chosen else "  ", "focus"), ("└ " if inset else "", "frame"), *name_of(first)]
        right = health(first, 6 if width < 36 else 12, 5)
        if width_of(left) + width_of(right) + 2 > width:
            right = health(first, 0)
        row = clickable(apart(left, [(" ", ""), *right, (" ", "")], width), "character", first.key)
        return styled(row, "selected" if chosen and self.is_focused else "")

    def _sheet(self, character: CharacterView, width: int) -> tuple[list[Row], list[Row]]:
        return sheet_rows(
            character,
            self.state.sheet(character),
            width - 2,
            self.state.can_follow,
            self.state.keys["quick-roll"],
        )

    def _sheet_in_view(self, rows: Sequence[Row], width: int, room: int) -> list[Row]:
        shown = self.state.viewports["sheet"].show(len(rows), room)
        return [clickable(fit(row, width), "sheet") for row in indented(rows[shown.start : shown.stop])]
