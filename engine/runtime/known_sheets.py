"""Each character's sheet as it was last worked out. One roll reads it several times, and it seldom changes."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from engine.api.fields import Values, needs_no_scene, unshared
from engine.api.ruleset import Ruleset
from engine.model.campaign import Character


class _KnownSheet(NamedTuple):
    ruleset: Ruleset
    character: Character
    sheet: Values
    collections: list[str]  # The fields that are lists or tables, of which each reader needs their own.

    def holds_for(self, ruleset: Ruleset, now: Character) -> bool:
        """Say whether nothing that the sheet follows from has changed."""
        was = self.character
        if ruleset is not self.ruleset or now.extra is not was.extra or now.effects is not was.effects:
            return False
        return now is was or now.dead == was.dead


class KnownSheets:
    """Keeps the sheets that follow from the character alone. Any other is worked out each time."""

    def __init__(self, folder: Path) -> None:  # It is kept with the game's readers, which are all made so.
        self._by_id: dict[str, _KnownSheet] = {}

    def get(self, ruleset: Ruleset, character: Character, work_out: Callable[[Character], Values]) -> Values:
        """Return a character's sheet, which the caller may change."""
        known = self._by_id.get(character.id)
        if known is None or not known.holds_for(ruleset, character):
            sheet = work_out(character)
            stored = character.sheet(ruleset.name)
            if sheet.failures or not needs_no_scene(stored, ruleset.sheet, ruleset.other_fields):
                return sheet
            collections = [name for name, value in sheet.items() if isinstance(value, dict | list)]
            known = self._by_id[character.id] = _KnownSheet(ruleset, character, sheet, collections)
        sheet = known.sheet.copy()
        for name in known.collections:
            sheet[name] = unshared(sheet[name])
        return sheet
