"""Reads the values of a whole game: the sheet, shared values, named formulas and derived fields."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial

from engine.api.declarations import Field
from engine.api.kinds import Flag
from engine.base.errors import Refusal
from engine.base.text import find, fold, listing
from engine.model.campaign import Tree
from engine.plugins.declaration_checks import field_problems
from engine.plugins.toml_games import hooks, limits
from engine.plugins.toml_games.layout import FieldLayout, is_section
from engine.plugins.toml_games.names import STAT, FileGame, RawValue
from engine.plugins.toml_games.ruleset_file import RulesetFile
from engine.plugins.toml_games.values import DeclaredValue, ValueKind, read_counter, read_field, read_words
from engine.storage.campaign.faults import Keys, table_at

_ReadValue = Callable[[RulesetFile, str, str, object], DeclaredValue]
_WORDS_PER_TERM = 4


class SheetReader:
    """Fills in a game from the `top` keys of its file, and sees that no two of its names are the same."""

    def __init__(self, game: FileGame, top: Keys) -> None:
        self.game = game
        self.file = game.file
        self.top = top
        self._taken: set[str] = set()
        self._layouts: dict[str, FieldLayout] = {}

    def read_words(self) -> None:
        """Read the named lists of words, the kinds of damage, and the names of the conditions."""
        game, file, top = self.game, self.file, self.top
        game.conditions = [name.strip() for name in top.table("conditions")]
        file.word_lists["conditions"] = {name: name for name in game.conditions}
        file.each(top, "words", self._read_word_list)
        game.damage_kinds = list(top.get("damage-kinds", partial(read_words, file)) or ())

    def _read_word_list(self, name: str, where: str, value: object) -> None:
        words = self.file.word_lists[name] = read_words(self.file, value)
        self.file.spend(where, len(words) // _WORDS_PER_TERM)

    def read_sheet(self) -> None:
        """Read the stored fields, the counters, and the kind of any other field."""
        game, top = self.game, self.top
        game.fields = self._read_fields("sheet", read_field)
        game.stats = [name for name, field in game.fields.items() if field.kind is ValueKind.NUMBER]
        game.fields |= self._read_fields("counters", read_counter)
        game.other_fields = top.get("other-fields", partial(read_field, self.file, "", "other-fields"))

    def read_shared(self) -> dict[str, list[DeclaredValue]]:
        """Read the shared values, and return them by their group."""
        return self.file.each(self.top, "shared", self._read_group)

    def read_formulas(self) -> None:
        """Declare the named formulas and the derived fields, and then read the derived fields."""
        game, file = self.game, self.file
        game.formulas = file.each(self.top, "formulas", partial(self._declare_formula, on_sheet=False))
        game.raw_derived = file.each(self.top, "derived", self._declare_derived)
        for name, raw in game.raw_derived.items():
            file.read(raw.where, game.derive, name)
        terms = sum(formula.size for formula in game.derived.values())
        file.limit("derived", terms, limits.DERIVED_TERMS, "term")

    def sheet(self) -> list[Field]:
        """Return the fields of the sheet, stored and then derived, as they are laid out."""
        game = self.game
        fields = [declared.as_field() for declared in game.fields.values()]
        fields += [hooks.derived_field(name, formula) for name, formula in game.derived.items()]
        return [self._laid_out(field) for field in fields]

    def _laid_out(self, field: Field) -> Field:
        layout = self._layouts.get(field.name)
        if layout is None:
            return field
        return self.file.read(layout.keys.where, partial(layout.applied_to, game=self.game), field) or field

    def _read_fields(self, key: str, reader: _ReadValue) -> dict[str, DeclaredValue]:
        """Read `[sheet]` or `[counters]`. From format 3, a table of fields inside it is a section."""
        table = self.top.table(key)
        if self.file.format < 3:
            values = {name: self._without_section(value, f"{key}.{name}") for name, value in table.items()}
            return self._read_values(values, key, reader, on_sheet=True)
        fields: dict[str, DeclaredValue] = {}
        for name, value in table.items():
            if is_section(value):
                read = partial(self._read_with_layout, reader, name.strip())
                fields |= self._read_values(value, f"{key}.{name}", read, on_sheet=True)
            else:
                read = partial(self._read_with_layout, reader, "")
                fields |= self._read_values({name: value}, key, read, on_sheet=True)
        return fields

    def _without_section(self, value: object, where: str) -> object:
        """Report a section in a file that is too old to have them. As it always has, it plays as one number."""
        if not is_section(value):
            return value
        lost = listing(value, "and")
        mend = "For a section of the sheet, begin the file with: format = 3"
        message = f"This is read as one number, so {lost} would be lost. {mend}"
        self.file.add(where, message, is_warning=not self.file.thorough)
        return {}

    def _read_with_layout(
        self, reader: _ReadValue, section: str, file: RulesetFile, name: str, where: str, value: object
    ) -> DeclaredValue:
        self._layouts[name], value = FieldLayout.taken_from(value, where, section, file)
        return reader(file, name, where, value)

    def _declare_derived(self, name: str, where: str, value: object) -> RawValue:
        """Declare a derived field. From format 3 it may be a table, with its `formula` and its layout."""
        if isinstance(value, Mapping) and self.file.format >= 3:
            self._layouts[name], rest = FieldLayout.taken_from(value, where, "", self.file)
            value = self.file.keys(rest, where, ("formula",)).values.get("formula")
            if value is None:
                raise Refusal('It lacks a formula. Add: formula = "..."')
        return self._declare_formula(name, where, value, on_sheet=True)

    def _claim(self, name: str, where: str, on_sheet: bool) -> None:
        """Take a name for the whole game, and report it if it cannot be typed or is taken already."""
        problems = list(field_problems(name, on_sheet))
        if fold(name) == STAT:
            problems.append("@stat means the field that a command names, so no field can be called stat.")
        if fold(name) in self._taken:
            problems.append(f"It declares the field {name} twice.")
        if problems:
            self.file.error(where, problems[0])
        self._taken.add(fold(name))
        self.file.limit(where, len(self._taken), limits.FIELDS, "field")

    def _declare_formula(self, name: str, where: str, value: object, on_sheet: bool) -> RawValue:
        self._claim(name, where, on_sheet)
        return RawValue(value, where)

    def _read_values(
        self, table: Tree, where: str, reader: _ReadValue, on_sheet: bool
    ) -> dict[str, DeclaredValue]:
        """Read each value of a table.

        One with a fault is reported, and stands as a number so that the formulas which use it are checked.
        """
        values = {}
        for key, value in table.items():
            name = key.strip()
            place = f"{where}.{key}"
            self._claim(name, place, on_sheet)
            declared = self.file.read(place, partial(reader, self.file, name, place), value)
            values[name] = declared or DeclaredValue(name, ValueKind.NUMBER, 0)
        return values

    def _read_group(self, group: str, where: str, value: object) -> list[DeclaredValue]:
        """Read one `[shared.GROUP]`. Its values are secret unless it says that it is `public`."""
        table = dict(table_at(value, where, self.file))
        written_public = table.pop(find("public", table) or "", False)
        is_public = self.file.read(f"{where}.public", Flag().read, written_public)
        values = self._read_values(table, where, read_field, on_sheet=False)
        if not values and isinstance(value, Mapping):
            raise Refusal("It has no values. Add one, such as: heat = 0")
        values = {name: replace(declared, secret=not is_public) for name, declared in values.items()}
        self.game.shared |= values
        return list(values.values())
