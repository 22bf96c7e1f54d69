"""The tour: which step is in view, and what ends it. The steps are in tour.toml."""

from collections.abc import Collection, Sequence
from pathlib import Path
from typing import NamedTuple

from engine.log.entry_view import EntryView
from engine.storage.toml.decoding import read_toml
from engine.views.table import TableView


class TourStep(NamedTuple):
    """One step, as tour.toml describes it."""

    say: str
    do: str
    until: str = ""
    needs: Sequence[str] = ()


class Tour:
    """A tour of the campaign at `path`. `fight_entry` is the number of the entry that began its fight."""

    def __init__(self, path: Path) -> None:
        script = read_toml(Path(__file__).with_suffix(".toml"))
        self.path = path
        self.steps = [TourStep(**step) for step in script["steps"]]
        self.at = 0
        self.fight_entry = 1
        self._detours = {need: TourStep(**step) for need, step in script["needs"].items()}

    @property
    def is_at_end(self) -> bool:
        return self.at == len(self.steps) - 1

    def step(self, table: TableView) -> TourStep:
        """Return the step to show, which is a detour if the table lacks something that the next one needs."""
        step = self.steps[self.at]
        facts = _facts(table)
        for need in step.needs:
            if need not in facts:
                return self._detours[need]
        return step

    def follow(self, table: TableView, is_past: bool, entry: EntryView | None = None) -> bool:
        """Move on if the step has been done, and say whether it was. `entry` has just been written."""
        happened = {*_facts(table), "past" if is_past else "now"}
        if entry:
            happened.add(entry.verb)
            if entry.verb == "fight start":
                self.fight_entry = entry.id
        if self.steps[self.at].until not in happened:
            return False
        self.at += 1
        return True


def _facts(table: TableView) -> Collection[str]:
    """Return the words in which tour.toml speaks of how the table is."""
    facts = [f"rules {table.rules}", *(f"character {each.name}" for each in table.characters)]
    if table.fight:
        facts.append("fight")
    return facts
