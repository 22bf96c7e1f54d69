"""What a file says of a field besides its value: where and how it is shown, and bounds that are formulas."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeGuard

from engine.api.declarations import Field
from engine.api.kinds import Flag, Text
from engine.base.errors import Refusal
from engine.base.text import find, fold
from engine.plugins.toml_games.evaluation import number
from engine.plugins.toml_games.formula_checks import NUMERIC, TESTABLE
from engine.plugins.toml_games.formulas import FileFormula, InputSource, Sort, Value
from engine.plugins.toml_games.hooks import holds
from engine.plugins.toml_games.names import FileGame, Names
from engine.plugins.toml_games.ruleset_file import RulesetFile
from engine.plugins.toml_games.values import FIELD_KEYS, DeclaredValue
from engine.storage.campaign.faults import Keys

LAYOUT_KEYS = ("section", "shown", "boxes", "in-order")
_MOST_STANDS_IN = 10  # For `start = "max"`, while a roll is checked.


def is_section(value: object) -> TypeGuard[Mapping[str, object]]:
    """Say whether a table of the sheet holds fields, and is not itself the long form of one."""
    if not isinstance(value, Mapping) or not value:
        return False
    return not any(find(key, (*FIELD_KEYS, *LAYOUT_KEYS)) for key in value)


@dataclass(frozen=True)
class FieldLayout:
    """The keys that were taken from a field's table. They are read once every field has been declared."""

    keys: Keys
    section: str

    @classmethod
    def taken_from(
        cls, value: object, where: str, section: str, file: RulesetFile
    ) -> tuple["FieldLayout", object]:
        """Return a field's layout, and what is left of its value."""
        taken: dict[str, object] = {}
        if isinstance(value, Mapping):
            taken = {key: item for key, item in value.items() if _is_layout(key, item)}
            value = {key: item for key, item in value.items() if key not in taken}
            if find("max", taken) and not find("min", value) and not find("min", taken):
                value["min"] = 0
            if find("start", taken) and find("max", taken):
                value["start"] = _MOST_STANDS_IN
        keys = Keys(taken, where, (*LAYOUT_KEYS, "min", "max", "start"), file)
        return cls(keys, keys.get("section", Text().read) or section), value

    @property
    def is_given(self) -> bool:
        return bool(self.section or self.keys.values)

    def applied_to(self, field: Field, game: FileGame) -> Field:
        """Return a field with this layout. Its bounds are also noted in the game, for the steps that set it."""
        keys = self.keys
        names = Names(game)
        shown = keys.get("shown", partial(names.read, where=keys.at("shown"), sorts=TESTABLE))
        field = replace(
            field,
            section=self.section,
            boxes=keys.get("boxes", Flag().read) or False,
            in_order=keys.get("in-order", Flag().read) or False,
        )
        if shown:
            field = replace(field, shown=partial(holds, shown, names))
        elif field.derive and self.is_given:
            field = replace(field, shown=lambda scene, who: True)
        least = keys.get("min", partial(_read_bound, names, keys.at("min")))
        most = keys.get("max", partial(_read_bound, names, keys.at("max")))
        declared = game.fields.get(field.name)
        if least or most:
            if not declared or declared.kind.sort is not Sort.NUMBER:
                raise Refusal("Only a number that is stored has a min or a max.")
            game.bounds[field.name] = partial(_bounds, declared, least, most)
            field = replace(field, bounds=game.bounds[field.name])
        if "start" in keys.values:
            if "max" not in keys.values:
                raise Refusal('start = "max" is for a max that is a formula. Give the number.')
            game.full_at_first.add(field.name)
            field = replace(field, default=None)
        return field


def _is_layout(key: str, value: object) -> bool:
    if fold(key) in ("min", "max"):
        return isinstance(value, str) and "@" in value
    if fold(key) == "start":
        return value == "max"
    return bool(find(key, LAYOUT_KEYS))


def _read_bound(names: Names, where: str, value: object) -> FileFormula:
    formula = names.read(value, where, NUMERIC)
    for input in formula.all_inputs:
        if input.source is not InputSource.SHEET:
            raise Refusal(f"A bound reads only the sheet, and @{input.label} is not on it.")
    return formula


def _bounds(
    declared: DeclaredValue, least: FileFormula | None, most: FileFormula | None, sheet: Mapping[str, Value]
) -> tuple[int, int]:
    def bound(formula: FileFormula | None, fixed: int) -> int:
        if formula is None:
            return fixed
        return declared.clamp(number(formula, lambda input: sheet[input.name]))

    low = bound(least, declared.least)
    return low, max(low, bound(most, declared.most))
