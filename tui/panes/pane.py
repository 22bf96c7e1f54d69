"""What the framed panes have in common."""

from collections.abc import Sequence

from engine.views.groups import CharacterGroup
from tui.rendering.canvas import Canvas
from tui.rendering.marks import with_changes
from tui.rendering.rows import Row, styled
from tui.state.screen_state import ScreenState


class Pane(Canvas):
    """A framed part of the main screen. Its id is its name as a focus, and it fades behind a dialog.

    While the past is shown, its frame has the past's colour.
    """

    def __init__(self, id: str, state: ScreenState) -> None:
        super().__init__(id, state.theme)
        self.state = state

    @property
    def is_focused(self) -> bool:
        return self.state.focus == self.id

    def rows(self, width: int, height: int) -> Sequence[Row]:
        raise NotImplementedError

    def draw(self, width: int, height: int) -> Sequence[Row]:
        rows = self.rows(width, height)
        if self.state.dialogs:
            return [styled(row, "backdrop") for row in rows]
        if self.state.table.past:
            return [[(text, style.replace("frame", "past")) for text, style in row] for row in rows]
        return rows

    def with_changed_names(self, row: Row, group: CharacterGroup) -> Row:
        """Mark, in a group's row, the names of those whom an entry of the past changed."""
        names = [member.name for member in group.members if member.key in self.state.table.shown.changed]
        if names:
            return with_changes(row, [*names, group.name])
        return row

    def titled(self, title: str) -> str:
        """Return the title, followed by the pane's filter if it has one."""
        text = self.state.filter_of(self.id or "")
        return f"{title} / {text}" if text else title
