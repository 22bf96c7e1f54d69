"""What every dialog has in common."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING

from engine.base.errors import Refusal
from tui.rendering.rows import Row

if TYPE_CHECKING:
    from tui.state.screen_state import Desk

WIDTH = 76
CLOSING_KEYS = ("escape", "ctrl+c")


class Dialog(ABC):
    """The topmost dialog gets every key. `keys` are those that the footer shows."""

    keys: Sequence[tuple[str, str]] = ()

    def __init__(self, desk: "Desk") -> None:
        self.desk = desk

    def open(self) -> None:
        self.desk.dialogs.append(self)
        self.desk.repaint()

    def close(self) -> None:
        if self in self.desk.dialogs:
            self.desk.dialogs.remove(self)
            self.desk.line.refresh()
            self.desk.repaint()

    @abstractmethod
    def size(self, width: int, height: int) -> tuple[int, int]:
        """Return the size wanted, within this much room."""

    @abstractmethod
    def draw(self, width: int, height: int) -> Sequence[Row]: ...

    @abstractmethod
    def press(self, key: str) -> bool:
        """Say whether the key meant anything here."""

    def paste(self, text: str) -> None:
        return

    def complain(self, refusal: Refusal) -> bool:
        """Say whether the dialog shows this refusal itself."""
        return False


def padded(rows: Sequence[Row]) -> list[Row]:
    return [[(" ", ""), *row] for row in rows]
