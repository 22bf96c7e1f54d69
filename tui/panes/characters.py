"""The characters pane: everyone's health, and the sheet of whoever is selected."""

from collections.abc import Sequence
from typing import NamedTuple

from engine.views.groups import CharacterGroup
from engine.views.table import CharacterView
from tui.panes.pane import Pane
from tui.panes.party import PartyMember, party_rows
from tui.panes.sheet import sheet_rows
from tui.rendering.frame import framed
from tui.rendering.health import absent_row, health, name_of, with_health_of_each
from tui.rendering.marks import with_changes
from tui.rendering.rows import (
    Row,
    Run,
    apart,
    fit,
    indented,
    marker,
    pad_rows,
    rule,
    styled_if,
    width_of,
    wrap,
)
from tui.rendering.targets import clickable, target

_WIDTH_FOR_TWO_COLUMNS = 72
_ROWS_FOR_A_SHEET = 6


class _ListLine(NamedTuple):
    """A row of the list. It `is_inset` if it is the selected member of the folded group above it."""

    group: CharacterGroup
    is_inset: bool = False


class CharactersPane(Pane):
    """Lists the characters, with the selected one's sheet below, or beside them when the pane is wide."""

    _key_of_sheet: str | None = None

    def rows(self, width: int, height: int) -> list[Row]:
        state = self.state
        inner, room = width - 2, height - 2
        title = self.titled("Characters")
        selected = state.table.selected
        if selected is None:
            text = " Nobody yet."
            if state.client.seat.is_gm and not state.table.past:
                text += " Type add and a name, as in: add Wren"
            return framed(wrap([(text, "dim")], inner, hang=1), width, height, title, self.is_focused)
        if self._key_of_sheet != selected.key:
            self._key_of_sheet = selected.key
            state.viewports["sheet"].rewind()
        party = self._party_in_table()
        if party:
            rows = self._side_by_side(party, selected, inner, room)
        elif inner >= _WIDTH_FOR_TWO_COLUMNS:
            rows = self._beside(self._lines(selected), selected, inner, room)
        else:
            rows = self._stacked(self._lines(selected), selected, inner, room)
        scrolled = state.viewports["characters"]
        if not scrolled.overflows:
            scrolled = state.viewports["sheet"]
        return framed(rows, width, height, title, self.is_focused, self._foot(selected), scrolled.extent)

    def _foot(self, selected: CharacterView) -> Row:
        """Return the note on the frame's lower edge, about what is out of view."""
        state = self.state
        foot: list[Run] = []
        if state.viewports["sheet"].extent.after:
            foot.append((f"{state.key_name('sheet')} for more", f"dim {target('do', 'sheet')}"))
        listed = state.listed("characters")
        if state.viewports["characters"].overflows and selected in listed:
            if foot:
                foot.append((" · ", "dim"))
            foot.append((f"{listed.index(selected) + 1} of {len(listed)}", "dim"))
        return foot

    def _party_in_table(self) -> list[CharacterView]:
        """Return those who go side by side: the player characters, if there are several and the pane is zoomed."""
        if self.state.zoomed != self.id or self.state.filter_of("characters"):
            return []
        party = [character for character in self.state.table.view.characters if not character.npc]
        return party if len(party) > 1 else []

    def _side_by_side(
        self, party: Sequence[CharacterView], selected: CharacterView, width: int, room: int
    ) -> list[Row]:
        """Return the party's table, and under it the others, with the selected sheet if there is room."""
        state = self.state
        members = [PartyMember(character, state.table.sheet(character)) for character in party]
        heading, table = party_rows(members, selected, state.keys["quick-roll"], width)
        others = [_ListLine(group) for group in state.groups if group.members[0] not in party]
        spare = room - len(table) - 2
        if spare >= _ROWS_FOR_A_SHEET and width >= _WIDTH_FOR_TWO_COLUMNS:
            return [heading, *table, rule((), width), *self._beside(others, selected, width, spare)]
        if selected not in party:  # Whoever is selected stays in view, though the table is cut for it.
            spare = max(spare, min(len(others), room // 3))
        table_room = room - 1  # Less its heading.
        if spare > 0:
            table_room -= spare + 1  # Less the others, and the rule above them.
        shown = state.viewports["sheet"].show(len(table), table_room)
        rows = [heading, *table[shown.start : shown.stop]]
        if not others or spare < 1:
            state.viewports["characters"].show(0, room)
            return rows
        return [*rows, rule((), width), *self._list(others, selected, min(width, 48), spare)]

    def _stacked(
        self, lines: Sequence[_ListLine], selected: CharacterView, width: int, room: int
    ) -> list[Row]:
        """Return the list with the sheet under it. Notes get only the room that is left over."""
        sheet, notes = self._sheet(selected, width)
        least = (room + 1) // 2
        if self.state.table.view.fight and not self.is_focused:  # The combat pane lists everyone too.
            least = (room + 1) // 4
        list_height = min(len(lines), max(room - len(sheet) - 1, least))
        listed = self._list(lines, selected, width, list_height)
        heading = rule([(selected.name, "name")], width)
        return [*listed, heading, *self._sheet_in_view([*sheet, *notes], width, room - len(listed) - 1)]

    def _beside(
        self, lines: Sequence[_ListLine], selected: CharacterView, width: int, room: int
    ) -> list[Row]:
        """Return the list with the sheet beside it."""
        left = min(48, width * 2 // 5 + 2)
        right = min(width - left - 1, 90)
        sheet, notes = self._sheet(selected, right)
        names = pad_rows(self._list(lines, selected, left, room), room)
        sheet_column = [
            rule([(selected.name, "name")], right),
            *self._sheet_in_view([*sheet, *notes], right, room - 1),
        ]
        pairs = zip(names, pad_rows(sheet_column, room), strict=False)
        return [[*fit(name, left), ("│", "frame"), *detail] for name, detail in pairs]

    def _lines(self, selected: CharacterView) -> list[_ListLine]:
        lines = []
        for group in self.state.groups:
            lines.append(_ListLine(group))
            if group.is_folded and selected in group.members:
                lines.append(_ListLine(CharacterGroup([selected]), is_inset=True))
        return lines

    def _list(self, lines: Sequence[_ListLine], selected: CharacterView, width: int, room: int) -> list[Row]:
        if not lines and self.state.filter_of("characters"):
            return [[("  Nothing matches.", "dim")]]
        selected_rows = (y for y, line in enumerate(lines) if selected in line.group.members)
        shown = self.state.viewports["characters"].show(len(lines), room, *selected_rows)
        return [self._row(lines[y], width) for y in shown]

    def _row(self, line: _ListLine, width: int) -> Row:
        first = line.group.members[0]
        if line.group.absence:
            row = absent_row(line.group.members, line.group.absence, width)
        elif line.group.is_folded:
            row = _copies_row(line.group, width)
        else:
            row = self._character_row(first, line.is_inset, width)
        row = self.with_changed_names(row, line.group)
        return clickable(row, "character", first.key)

    def _character_row(self, character: CharacterView, is_inset: bool, width: int) -> Row:
        is_selected = character == self.state.table.selected
        left = [marker(is_selected)]
        if is_inset:
            left.append(("└ ", "frame"))
        left += name_of(character)
        right = health(character, bar=6 if width < 36 else 12, digits=5)
        if width_of(left) + width_of(right) + 2 > width:
            right = health(character, bar=0)
        row = apart(left, [(" ", ""), *right, (" ", "")], width)
        return styled_if(is_selected and self.is_focused, row, "selected")

    def _sheet(self, character: CharacterView, width: int) -> tuple[list[Row], list[Row]]:
        rows, notes = sheet_rows(
            character,
            self.state.table.sheet(character),
            width - 2,
            self.state.can_follow,
            self.state.keys["quick-roll"],
        )
        changed = self.state.table.shown.changed_on_sheet(character.key)
        return [with_changes(row, changed) for row in rows], notes

    def _sheet_in_view(self, rows: Sequence[Row], width: int, room: int) -> list[Row]:
        shown = self.state.viewports["sheet"].show(len(rows), room)
        return [clickable(fit(row, width), "sheet") for row in indented(rows[shown.start : shown.stop])]


def _copies_row(group: CharacterGroup, width: int) -> Row:
    _, roles = name_of(group.members[0])
    left = [("  ", ""), (group.name, "label"), (f" ×{len(group.members)}", "dim"), roles]
    return with_health_of_each(left, group.members, width)
