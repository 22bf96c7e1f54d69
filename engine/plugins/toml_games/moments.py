"""The values of a command's @names at this moment of play, and whose secrets they are."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, cast

from engine.api.actor import Actor
from engine.api.kinds import Args
from engine.api.pools import numbers_of
from engine.api.scene import Part, Private, Scene
from engine.base.errors import Refusal
from engine.dice.parser import parse
from engine.plugins.toml_games.formulas import FileFormula, Input, InputSource, Sort, Value
from engine.plugins.toml_games.names import WHO, Names
from engine.plugins.toml_games.notation import Notation, notation_of
from engine.plugins.toml_games.values import ValueKind
from engine.runtime.draft import Draft

# Working out this many terms counts as much as throwing a die, against the limit for one command.
_TERMS_PER_DIE = 100
# Parsing dice costs this many terms for each character of them.
_TERMS_PER_CHARACTER = 4

# Whose secret a value is. None is the game master's.
Keeper = Actor | None


class Settled(NamedTuple):
    """Something that the dice have decided, and those whose secrets went into it."""

    value: Value
    keepers: Sequence[Keeper] = ()


class PlayMoment:
    """One run of a command or a hook. It gives its formulas their values, and counts the work."""

    def __init__(self, scene: Scene, args: Args, names: Names) -> None:
        self.scene = scene
        self.args = args
        self.names = names
        self.who: Actor | None = args.get(WHO)
        # By source and holder, as an Input has them.
        self.settled: dict[tuple[InputSource, str], Settled] = {}
        self._state: Mapping[str, Value] | None = None
        self._sheets: dict[Actor, Mapping[str, Value]] = {}
        self.charge(names.terms)
        for name, argument in names.arguments.items():
            if argument.kind is ValueKind.CLOCK and args[name]:
                scene.read_clock(args[name])  # If it is hidden, so is the entry, whatever else is read.

    def charge(self, terms: int) -> None:
        """Count work against the limit for one command, which may be run for a whole crowd."""
        cast(Draft, self.scene).dice.charge(terms // _TERMS_PER_DIE)

    def forget(self) -> None:
        """Read the sheets afresh, since something may have changed."""
        self._sheets.clear()
        self._state = None

    @property
    def state(self) -> Mapping[str, Value]:
        if self._state is None:
            self._state = self.scene.state
            self.charge(_cost_of_reading(self._state))
        return self._state

    def sheet(self, who: Actor) -> Mapping[str, Value]:
        """Return a character's sheet, which is read and charged for once between changes."""
        if who not in self._sheets:
            sheet = who.sheet
            self._sheets[who] = sheet
            game = self.names.game
            if game.file.format >= 2:
                self.charge(_cost_of_reading(sheet) + sum(formula.size for formula in game.derived.values()))
        return self._sheets[who]

    def read(self, input: Input) -> Value:
        """Return the value of an @name. Dice come as a Notation."""
        value = self._value(input)
        if input.sort is Sort.DICE and value is not None:
            return self._parse_dice(value, self.owner(input) or self.who)
        return value

    def _parse_dice(self, text: str, owner: Actor | None) -> Notation:
        self.charge(_TERMS_PER_CHARACTER * len(text))
        expression = parse(text)
        if not expression.references:
            return Notation(expression, {})
        if not owner:
            raise Refusal("Those dice read a sheet, and this command has no WHO.")
        return Notation(expression, numbers_of(owner, expression.references))

    def _value(self, input: Input) -> Value:
        match input.source:
            case InputSource.ARGUMENT:
                return self._argument(input.holder)
            case InputSource.SHARED:
                if input.secret:
                    self.scene.use_secret()
                return self.state[input.name]
            case InputSource.CLOCK:
                return self._clock(input)
            case InputSource.CONDITION:
                bearer = self.args.get(input.holder)
                return bearer.conditions.get(input.name, 0) if bearer else 0
            case InputSource.STATUS | InputSource.SHEET | InputSource.STAT:
                return self._on_character(input)
        settled = self.settled.get((input.source, input.holder))
        return settled.value if settled else None

    def _clock(self, input: Input) -> int | None:
        name = self.args[input.holder]
        if not name:
            return None
        filled, size = self.scene.read_clock(name)
        return size if input.name == "size" else filled

    def _on_character(self, input: Input) -> Value:
        owner, name = self.owner(input), self.field(input)
        if not owner or not name:
            return None
        if input.source is InputSource.STATUS:
            return getattr(owner, name)
        sheet = self.sheet(owner)
        if input.source is InputSource.STAT and name not in self.names.game.field_names:
            return numbers_of(owner, [name])[name]  # A counter, or a field that the file does not declare.
        return sheet[name]

    def _argument(self, name: str) -> Value:
        value, argument = self.args.get(name), self.names.arguments.get(name)
        if argument and argument.secret and value != argument.default:
            self.scene.use_secret()
        if name == "mod" or (argument and argument.is_modifier):
            return (value or 0) + sum(number for _, number in self.carried(name))
        return value

    def carried(self, keyword: str) -> list[tuple[str, int]]:
        """Return each of the roller's effects that adds to a modifier, with its amount."""
        if not self.who:
            return []
        return self.who.modifiers(keyword)

    def owner(self, input: Input) -> Actor | None:
        """Return the character on whom a value is found, if there is one."""
        if input.source is InputSource.STAT:
            return self.who
        if input.source in (InputSource.SHEET, InputSource.STATUS):
            return self.args.get(input.holder)
        return None

    def field(self, input: Input) -> str | None:
        """Return the name that a value goes by on its owner."""
        if input.source is not InputSource.STAT:
            return input.name
        stat: str | None = self.args[input.holder]
        if not stat:
            return None
        stat = self.names.arguments[input.holder].field_for(stat)
        return self.names.game.field_named(stat + input.name) or stat

    def label(self, input: Input) -> str:
        """Return what the log calls an @name. A stat goes by the field that it names."""
        if input.source is InputSource.STAT:
            return self.field(input) or input.label
        return input.label

    def notation(self, formula: FileFormula) -> Notation:
        """Return a formula's dice as they stand now."""
        return notation_of(formula, self.read, self.label, tidy=self.names.game.file.format >= 2)

    def keepers(self, formula: FileFormula, roller: Actor | None = None) -> list[Keeper]:
        """Return those whose secrets go into a formula, with whoever throws its dice."""
        keepers: list[Keeper] = [roller] if roller else []
        for input in formula.all_inputs:
            keepers += self._keepers_of(input)
        return list(dict.fromkeys(keepers))

    def _keepers_of(self, input: Input) -> Sequence[Keeper]:
        if input.secret:
            return [None]
        if input.source is InputSource.STATUS and input.name not in ("hp", "max_hp"):
            return []  # Everyone can see who is down, and what effects they bear.
        owner = self.owner(input)
        if owner:
            return [owner]
        settled = self.settled.get((input.source, input.holder))
        return settled.keepers if settled else []


def _cost_of_reading(values: Mapping[str, Value]) -> int:
    """Return the cost of reading a sheet, in terms. Each stored value is looked for among all the fields."""
    return len(values) * (2 + len(values) // 10)


def private_to(part: Part, keepers: Iterable[Keeper], otherwise: Part = "") -> Part:
    """Keep a part of a line from those who may not know all that went into it."""
    for keeper in dict.fromkeys(keepers):
        part = Private(keeper, part, otherwise)
    return part


def is_secret(keepers: Iterable[Keeper]) -> bool:
    """Say whether any of these keeps secrets from the players."""
    return any(keeper is None or keeper.npc or keeper._character.hidden for keeper in keepers)
