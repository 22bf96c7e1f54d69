"""A command is declared once, as data. Parsing, completion, forms, help and the manual all come from that."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from typing import Any, Literal, TypeVar

from engine.api.actor import Actor
from engine.api.kinds import Args, Flag, Kind, ListOf, Number, Text, Who
from engine.api.scene import Scene
from engine.base.text import fold
from engine.model.seats import Role

S = TypeVar("S", bound=Scene)
# What a menu opens for a command: its own form, none at all, or that of a roll with this command switched on.
FormChoice = Literal["own", "none", "roll"]
# The name that makes a ruleset's command an attack, even if it has no target or rolls nothing.
ATTACK = "attack"


@dataclass(frozen=True)
class Arg:
    """An argument known by its position. `label` stands for it in the usage; by default, its name."""

    name: str
    kind: Kind
    help: str = ""
    _: KW_ONLY
    optional: bool = False
    default: Any = None
    label: str = ""


@dataclass(frozen=True)
class Keyword:
    """An argument typed as `name=value`, anywhere on the line.

    `bare` is its value when only its name is typed. A `modifier` is a number that defaults to 0, adds up
    when repeated, and can be carried by an effect. Dice that are thrown `once` are thrown before anyone rolls,
    and each roller is handed what they came to. A player's roll that has some gains the flag `ask`.
    """

    name: str
    kind: Kind
    help: str = ""
    _: KW_ONLY
    default: Any = None
    bare: Any = None
    required: bool = False
    modifier: bool = False
    gm_only: bool = False
    label: str = ""
    once: bool = False

    @property
    def _bare(self) -> object:
        """Its value when only its name is typed, or None if it needs one."""
        if isinstance(self.kind, Flag):
            return True
        return self.bare

    @property
    def _default(self) -> object:
        """Its value when it is not typed."""
        if self.default is not None:
            return self.default
        if self.modifier:
            return 0
        if isinstance(self.kind, Flag):
            return False
        return None


@dataclass(frozen=True)
class Field:
    """A value on a sheet, an option, or a part of a ruleset's shared state.

    `default` may be a function of the scene. A `managed` field is changed only by the ruleset's own
    commands: `set` and the forms leave it out. A sheet's field with `derive` is never stored: it is worked
    out from the sheet so far, in the order declared.

    The rest are for sheets. `bounds` gives a number's least and most from the whole sheet, and with no default
    it starts at its most. It is listed under its `section`, if `shown` says so, and may be drawn as `boxes`.
    One that is `in_order` also stands beside the name in a fight. One with `when_dead` has that value just
    while the character is dead, and giving it that value kills them.

    A field that is `later` than the ruleset's first version gives way to what people had under its name.
    """

    name: str
    kind: Kind
    default: Any = None
    help: str = ""
    _: KW_ONLY
    aliases: Sequence[str] = ()
    managed: bool = False
    derive: Callable[[Mapping[str, Any]], Any] | None = None
    bounds: Callable[[Mapping[str, Any]], tuple[int, int]] | None = None
    section: str = ""
    shown: Callable[[Scene, Actor], bool] | None = None
    boxes: bool = False
    in_order: bool = False
    when_dead: Any = None
    later: bool = False


@dataclass(frozen=True)
class Command:
    """A command's declaration, and the function that runs it. The `command` decorator makes one."""

    name: str
    help: str
    arguments: Sequence[Arg | Keyword]
    run: Callable[[Any, Args], None]
    role: Role = "gm"
    rolls: bool = False
    shorthands: Mapping[str, str] = field(default_factory=dict)
    compare: Mapping[str, str] = field(default_factory=dict)
    common: bool = False
    family: str = ""
    _rehearsed: bool = False
    _leads_to_roll: bool = False
    _rolls_amount: bool = False
    _replays: bool = False
    follows: Sequence[str] = ()
    _form: FormChoice = "own"
    _switch: str = ""
    _switches_alone: bool = False
    _synonyms: str = ""

    @property
    def verb(self) -> str:
        """Its name in the log: without the slash that it may have to be typed with."""
        return self.name.removeprefix("/")

    @cached_property
    def positional(self) -> list[Arg]:
        return [argument for argument in self.arguments if isinstance(argument, Arg)]

    @cached_property
    def keywords(self) -> list[Keyword]:
        return [argument for argument in self.arguments if isinstance(argument, Keyword)]

    @cached_property
    def _is_attack(self) -> bool:
        """Whether it is a ruleset's roll by one character at another, or is called ATTACK."""
        people = [arg.name for arg in self.positional if isinstance(arg.kind, Who) and not arg.kind.sides]
        if self.common or "who" not in people:
            return False
        return self.name == ATTACK or (self.rolls and len(people) > 1)

    @cached_property
    def _worked_out(self) -> dict[object, Any]:
        """What the parser has made of this declaration, by the function that made it."""
        return {}

    @cached_property
    def _keywords_by_fold(self) -> dict[str, Keyword]:
        return {fold(keyword.name): keyword for keyword in reversed(self.keywords)}

    @cached_property
    def _defaults(self) -> Mapping[str, object]:
        """What each keyword is, if it is not typed."""
        return {keyword.name: keyword._default for keyword in self.keywords}


class _Face(Text):
    """A Fate die's face may be a bare minus sign, which is no name."""

    def read(self, value: object, scene: Scene | None = None, args: Args | None = None) -> str:
        return "-" if value == "-" else super().read(value)


FACES = ListOf(_Face())
DICE = Keyword("dice", FACES, "The faces of physical dice, with commas", label="FACES")
FOE_DICE = Keyword("foe-dice", FACES, "The other side's physical dice", gm_only=True, label="FACES")
MOD = Keyword("mod", Number(signed=True), "A flat modifier", modifier=True)
MOD_DICE = Keyword("mod-dice", FACES, "The physical dice that effects add", label="FACES")
WHO = Arg("who", Who(), "Who acts")
ASK = Keyword("ask", Flag(), "Have each player roll their own", gm_only=True)


def faces_for(name: str) -> Keyword:
    """Return the keyword that types some further dice, as `damage-dice` does the damage."""
    return Keyword(f"{name}-dice", FACES, f"The physical dice for the {name}", label="FACES")


def command(
    name: str,
    help: str,
    *arguments: Arg | Keyword,
    players: bool = False,
    rolls: bool = False,
    shorthands: Mapping[str, str] | None = None,
    compare: Mapping[str, str] | None = None,
    follows: Sequence[str] = (),
) -> Callable[[Callable[[Scene, Args], None]], Command]:
    """Declare a ruleset's command, whose `name` is one word or two.

    It is the game master's unless `players` is true. One that `rolls` gains `mod=` and `dice=`, and works
    with `odds`, `amend` and `ask`. `shorthands` are words that stand for a keyword: `{"easy": "mod=2"}`.
    `compare` names extra arguments whose odds are worth seeing side by side. One that `follows` other rolls
    is offered after them, can be made only then, and is handed that roll as `args["earlier"]`.
    """
    role: Role = "player" if players else "gm"
    implied = [faces_for(each.name) for each in arguments if isinstance(each, Keyword) and each.once]
    if implied and rolls and players:
        implied.append(ASK)
    if rolls:
        implied += [MOD, DICE, MOD_DICE]
    declared = {argument.name for argument in arguments}
    arguments += tuple(keyword for keyword in implied if keyword.name not in declared)
    return lambda run: Command(
        name, help, arguments, run, role, rolls, shorthands or {}, compare or {}, follows=follows
    )


def common(
    name: str,
    help: str,
    *arguments: Arg | Keyword,
    role: Role = "gm",
    rolls: bool = False,
    rehearsed: bool = False,
    leads_to_roll: bool = False,
    rolls_amount: bool = False,
    replays: bool = False,
    form: FormChoice = "own",
    switch: str = "",
    switches_alone: bool = False,
    synonyms: str = "",
) -> Callable[[Callable[[S, Args], None]], Command]:
    """Declare a command that every ruleset has. It is handed the draft, and characters as they are stored.

    One that is `rehearsed` is tried on a scratch draft as it is typed, so it must be quick and change nothing
    else. Rolls, and commands with a place for a character, are tried anyway. One that `leads_to_roll` is no
    roll itself, but has the odds of the dice that it comes to. One that `rolls_amount` can be repeated and
    amended like a roll, and its `remark` is the words after the amount. One that `replays` acts on values from
    old entries, which may be damaged. The palette also finds it by its `synonyms`, which have spaces between them.

    One that runs a roll may have a `switch` on every roll's form, with this help. While one that `switches_alone`
    is on, the others do nothing.
    """
    return lambda run: Command(
        name,
        help,
        arguments,
        run,
        role,
        rolls,
        common=True,
        _rehearsed=rehearsed,
        _leads_to_roll=leads_to_roll,
        _rolls_amount=rolls_amount,
        _replays=replays,
        _form=form,
        _switch=switch,
        _switches_alone=switches_alone,
        _synonyms=synonyms,
    )
