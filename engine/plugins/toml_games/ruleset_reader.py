"""Reads a whole ruleset file, section by section, and makes a Ruleset of it."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from engine.api.actor import Actor
from engine.api.declarations import Command
from engine.api.kinds import Text
from engine.api.ruleset import INTERFACE, Ruleset
from engine.api.scene import Scene
from engine.base.text import find, listing, slug
from engine.dice.budget import Budget
from engine.model.tables import TableRecord
from engine.plugins.declaration_checks import command_problems, name_problems
from engine.plugins.ruleset_names import name_of
from engine.plugins.state_commands import state_command
from engine.plugins.toml_games import hooks, limits
from engine.plugins.toml_games.band_checks import check_at_defaults
from engine.plugins.toml_games.command_reader import read_command
from engine.plugins.toml_games.commands import FileCommand
from engine.plugins.toml_games.conditions import read_conditions
from engine.plugins.toml_games.following import is_following, read_following
from engine.plugins.toml_games.hook_reader import read_hooks
from engine.plugins.toml_games.names import FileGame, Names
from engine.plugins.toml_games.plain_attack import read_plain_attack
from engine.plugins.toml_games.ruleset_file import FORMAT, RulesetFile
from engine.plugins.toml_games.sheet_reader import SheetReader
from engine.plugins.toml_games.values import DeclaredValue, read_line
from engine.storage.campaign.faults import Keys
from engine.storage.campaign.table_reader import read_table

_OWN_KEYS = ("title", "initiative", "sheet", "counters", "rolls")
_TOP_KEYS = ("format", "name", "help", *_OWN_KEYS)
_LATER_OWN_KEYS = (
    "starting-hp",
    "badge",
    "other-fields",
    "derived",
    "shared",
    "formulas",
    "commands",
    "events",
)
_LATEST_KEYS = ("words", "damage-kinds", "conditions", "down", "order", "plain-attack")
# The keys by which a ruleset's file is told from a campaign's.
RULESET_KEYS = (*_OWN_KEYS, *_LATER_OWN_KEYS)


class RulesetReader:
    """Reads one file. Its faults gather in `file`, and its sound commands in `commands`, by their place."""

    def __init__(self, file: RulesetFile) -> None:
        self.file = file
        self.game = FileGame(file)
        self.commands: dict[str, FileCommand] = {}
        self._declared: list[Command] = []

    def read(self) -> Ruleset:
        """Return the ruleset, which must not be used if the file has errors."""
        file, game = self.file, self.game
        top = file.keys(file.tree, "", _TOP_KEYS, (*_LATER_OWN_KEYS, "tables"), _LATEST_KEYS)
        top.check_format(FORMAT)
        name = name_of(file.tree, file.path)
        written_name = top.get("name", Text().read)
        for problem in name_problems(name):
            file.error("name", problem)

        sheet_reader = SheetReader(game, top)
        sheet_reader.read_words()
        sheet_reader.read_sheet()
        groups = sheet_reader.read_shared()
        tables = self._read_tables(top)
        sheet_reader.read_formulas()
        self._read_commands(top)
        for group, values in groups.items():
            self._add_command(_group_command(group, values), f"shared.{group}")

        sheet = sheet_reader.sheet()
        laid_out = {field.name for field in sheet if field.shown}
        derived_in_a_line = [name for name in game.raw_derived if name not in laid_out]
        ruleset = Ruleset(
            interface=INTERFACE,
            name=name,
            title=top.get("title", Text().read) or written_name or name,
            help=top.get("help", read_line) or "",
            commands=self._declared,
            sheet=sheet,
            other_fields=game.other_fields.reader if game.other_fields else None,
            state=[value.as_field() for value in game.shared.values()],
            public_details=("damage",),
            tables=tables,
            conditions=read_conditions(game, top, list(self.commands.values())),
            damage_kinds=game.damage_kinds,
            plain_attack=self._read_plain_attack(top),
            describe=partial(hooks.describe, game, derived_in_a_line),
            panel=partial(hooks.panel, groups),
            **read_hooks(game, top),
        )
        self._check_unused_formulas()
        return ruleset

    def _read_plain_attack(self, top: Keys) -> Callable[[Scene, Actor], str] | None:
        if self.file.failures:  # Its command may be the one at fault.
            return None
        return top.get("plain-attack", partial(read_plain_attack, self._declared))

    def _read_tables(self, top: Keys) -> dict[str, TableRecord]:
        budget = Budget()  # For finding the gaps in all of them.
        tables: dict[str, TableRecord] = self.file.each(
            top, "tables", lambda name, where, table: read_table(table, where, self.file, budget)
        )
        self.game.tables = list(top.table("tables"))
        return tables

    def _read_commands(self, top: Keys) -> None:
        rolls, others = top.table("rolls"), top.table("commands")
        tables = [*rolls.values(), *others.values()]
        self.file.limit("rolls", len(tables), limits.COMMANDS, "command")
        # A step may name a roll or an argument that stands further down the file.
        self.game.rolls = [slug(name) for name in rolls]
        self.game.argument_names = [name for table in tables for name in _argument_names(table)]
        following = [name for name, table in rolls.items() if is_following(self.game, table)]
        for name, table in rolls.items():
            if name not in following:
                self._read_command(name, table, f"rolls.{name}", is_roll=True)
        for name in following:
            roll = read_following(self.game, name, rolls, self.commands)
            if roll:
                self._add_command(roll.declare(), f"rolls.{name}")
        for name, table in others.items():
            self._read_command(name, table, f"commands.{name}", is_roll=False)

    def _read_command(self, name: str, table: object, where: str, is_roll: bool) -> None:
        command = read_command(self.game, name, table, where, is_roll)
        if command is None:
            return
        self.commands[where] = command
        # A roll that can be refused need not be possible at the defaults.
        can_be_refused = any(step.refuses for step in command.before)
        if command.roll and not can_be_refused:
            check_at_defaults(self.file, command.roll, where)
        self._add_command(command.declare(), where)

    def _add_command(self, command: Command, where: str) -> None:
        for problem in command_problems(command):
            self.file.error(where, problem)
        if find(command.name, (other.name for other in self._declared)):
            self.file.error(where, f"It declares the command {command.name} twice.")
        self._declared.append(command)

    def _check_unused_formulas(self) -> None:
        for name, raw in self.game.formulas.items():
            # One that a faulty command never got to may well need that command's arguments.
            if raw.where not in self.game.used_places and not self.file.failures:
                self.file.read(raw.where, partial(Names(self.game).read_named, name), raw)


def _group_command(group: str, values: Sequence[DeclaredValue]) -> Command:
    """Return the command that sets a group of shared values."""
    verb = slug(group)
    help = f"Change {listing(value.name for value in values)}, as in: {verb} {values[0].name}+=1"
    return state_command(verb, help, [value.as_field() for value in values], public=not values[0].secret)


def _argument_names(command: object) -> list[str]:
    """Return the names of the arguments of a command that has not been read, and may be of any shape."""
    if not isinstance(command, Mapping):
        return []
    arguments = command.get(find("arguments", command))
    if not isinstance(arguments, Mapping):
        return []
    return list(arguments)
