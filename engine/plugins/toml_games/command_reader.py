"""Reads one `[rolls.NAME]` or `[commands.NAME]`."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from engine.api.kinds import Flag
from engine.base.errors import Refusal
from engine.base.text import advice, cite, find, fold, slug
from engine.plugins.toml_games import limits
from engine.plugins.toml_games.commands import FileCommand
from engine.plugins.toml_games.formula_checks import NUMERIC
from engine.plugins.toml_games.formulas import FileFormula, Sort
from engine.plugins.toml_games.names import MAIN_POOL, STAT, FileGame, Names, RawValue
from engine.plugins.toml_games.roll_reader import RollReader
from engine.plugins.toml_games.rolls import Roll
from engine.plugins.toml_games.ruleset_file import RulesetFile
from engine.plugins.toml_games.step_reader import read_steps
from engine.plugins.toml_games.values import DeclaredValue, ValueKind, read_argument, read_line
from engine.storage.campaign.faults import Keys

_ROLL_KEYS = ("dice", "help", "outcomes", "arguments", "variants")
_LATER_ROLL_KEYS = (
    "who",
    "players",
    "formulas",
    "pools",
    "total",
    "no-outcome",
    "details",
    "before",
    "after",
)
_COMMAND_KEYS = ("help", "who", "players", "arguments", "formulas", "details", "steps")
_IN_EVERY_ROLL = ("who", "mod", "dice", "note", "secret")


def roll_keys(file: RulesetFile, table: object, where: str) -> Keys:
    """Sort the keys of a roll's table, by the file's format."""
    return file.keys(table, where, _ROLL_KEYS, _LATER_ROLL_KEYS, ("follows",))


def read_command(game: FileGame, name: str, table: object, where: str, is_roll: bool) -> FileCommand | None:
    """Return the command, unless it has a fault. What follows from one fault is not reported as more."""
    file = game.file
    keys = roll_keys(file, table, where) if is_roll else file.keys(table, where, _COMMAND_KEYS)
    if not isinstance(table, Mapping):
        return None
    failures_before = file.failures
    reader = CommandReader(game, keys, is_roll)
    if file.failures > failures_before:
        return None
    command = reader.read(slug(name))
    if command is None or file.failures > failures_before:
        return None
    file.limit(where, reader.names.terms, limits.TERMS, "term")
    return command


class CommandReader:
    """Reads one command in two passes. Making it declares the names, and `read` reads what uses them."""

    def __init__(self, game: FileGame, keys: Keys, is_roll: bool) -> None:
        self.game = game
        self.file = game.file
        self.keys = keys
        has_who = keys.get("who", Flag().read) is not False
        self.names = Names(game, has_who, takes_stat=has_who)
        self.names.is_roll = is_roll
        self.names.arguments = self.file.each(keys, "arguments", self.argument)
        self.variants = self.file.each(keys, "variants", _raw)
        self.check_variant_names()
        self.names.formulas = self.file.each(keys, "formulas", self.claim_name)
        pools = list(self.file.each(keys, "pools", self.claim_name))
        if "dice" in keys.values:
            pools.insert(0, MAIN_POOL)
        self.names.pools = pools
        self.outcomes = self.file.each(keys, "outcomes", _raw)
        self.names.outcomes = list(self.outcomes)
        self.check_words()

    def claim_name(self, name: str, where: str, value: object) -> RawValue:
        """Return a formula or a pool unread, or refuse it if its name is taken."""
        if self.names.knows(name) or fold(name) in (MAIN_POOL, "natural"):
            raise Refusal(f"@{name} means something already. Call this something else.")
        return RawValue(value, where)

    def argument(self, name: str, where: str, value: object) -> DeclaredValue:
        """Read an argument, or refuse it if its name is taken."""
        argument = read_argument(self.file, name, where, value)
        is_stat = argument.kind is ValueKind.STAT
        if find(name, _IN_EVERY_ROLL) or (fold(name) == STAT and not is_stat):
            raise Refusal(f"Every roll has {name} already. Call it something else.")
        if find(name, (*self.game.field_names, *self.game.shared)):
            raise Refusal(f"@{name} would be both an argument and a field of the sheet. Rename one.")
        if find(name, self.game.formulas):
            raise Refusal(f"@{name} would be both an argument and a formula. Rename one.")
        if is_stat:
            return self.stat(argument)
        return argument

    def stat(self, argument: DeclaredValue) -> DeclaredValue:
        """Return a stat with the fields that it names spelled as the sheet spells them."""
        if not self.names.has_who:
            raise Refusal("A stat is on a sheet, and this command has no WHO.")
        others = {word: self.sheet_field(field) for word, field in argument.stands_for.items()}
        words = [word if word in others else self.sheet_field(word) for word in argument.words]
        argument = replace(argument, words=words, stands_for=others)
        if argument.default and argument.default not in others:
            return replace(argument, default=self.sheet_field(argument.default))
        return argument

    def sheet_field(self, word: str) -> str:
        """Return a field's name as the sheet spells it, or refuse a word that names none."""
        name = self.game.field_named(word)
        if not name:
            raise Refusal(f"The sheet has no {cite(word)}. {advice(word, self.game.field_names)}")
        return name

    def check_variant_names(self) -> None:
        for name in self.variants:
            if find(name, (*_IN_EVERY_ROLL, STAT)):
                self.file.error(self.keys.where, f"Every roll has {name} already. Call it something else.")
            elif find(name, self.names.arguments):
                self.file.error(self.keys.where, f"It has two arguments called {name}.")

    def check_words(self) -> None:
        """Report each word of a list that, typed alone, would mean two things."""
        taken = {fold(name) for name in (*self.names.arguments, *self.variants, *_IN_EVERY_ROLL)}
        for name, argument in self.names.arguments.items():
            for word in argument.bare_words:
                if fold(word) in taken:
                    self.file.error(
                        f"{self.keys.at('arguments')}.{name}",
                        f"{cite(word)} would mean two things. Change it, or write named = true.",
                    )
                taken.add(fold(word))

    def read(self, name: str) -> FileCommand | None:
        """Read the command's formulas and steps. Return None for a roll whose dice cannot be read."""
        keys, names = self.keys, self.names
        if names.is_roll:
            roll = self.roll()
            before = read_steps(keys, "before", names)
        else:
            roll = None
            before = read_steps(keys, "steps", names)
        details = self.details()
        after = read_steps(keys, "after", names)
        for formula_name, raw in names.formulas.items():  # Those that nothing uses are checked too.
            self.file.read(raw.where, partial(names.read_named, formula_name), raw)
        if names.is_roll and not roll:
            return None
        players = keys.get("players", Flag().read)
        if players is None:
            players = names.is_roll
        help = keys.get("help", read_line) or _usual_help(name, roll)
        return FileCommand(name, help, names, players, roll, before, after, details)

    def roll(self) -> Roll | None:
        """Read the roll, whose variants become flags of the command."""
        for name, raw in self.variants.items():
            self.names.arguments[name] = DeclaredValue(name, ValueKind.FLAG, False, help=f"Roll {raw.value}")
        return RollReader(self.names, self.keys).read(bool(self.variants), self.outcomes)

    def details(self) -> dict[str, FileFormula]:
        return self.file.each(self.keys, "details", self.detail)

    def detail(self, name: str, where: str, value: object) -> FileFormula:
        return self.names.read(value, where, (*NUMERIC, Sort.WORD))


def _raw(name: str, where: str, value: object) -> RawValue:
    return RawValue(value, where)


def _usual_help(name: str, roll: Roll | None) -> str:
    if roll and MAIN_POOL in roll.pools:
        return f"Roll {roll.pools[MAIN_POOL].dice.text}"
    return name.capitalize()
