"""Kinds of value. One kind reads a typed word and a value in the campaign file alike."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from engine.api.scene import Scene
from engine.base import limits
from engine.base.errors import Refusal
from engine.base.text import advice, cite, clean, find, fold, starting, visible
from engine.dice.grammar import plain_signs
from engine.dice.parser import looks_like_dice, parse

Args = Mapping[str, Any]
"""A command's arguments by name. While a line is being read, it has those that came before."""

_WHOLE = re.compile(r"([+-]?) ?([1-9]\d{0,2}(?:,\d{3}){1,5}|\d{1,20})(?:\.0{0,2})?")
_NUMBERED = re.compile(r"(.*[^\s:+-])(?:[\s:]+|(?=[+-]))([+-]?[0-9]{1,10})")


class Kind:
    """A kind of value. Subclass it for one of your own. Completion and unique prefixes come from `choices`."""

    def read(self, value: object, scene: Scene, args: Args) -> Any:
        """Return the clean value, or raise a Refusal that says what to type."""
        raise NotImplementedError

    def choices(self, scene: Scene, args: Args) -> Sequence[str]:
        """Return the words to complete from."""
        return ()

    def show(self, value: Any) -> str:
        """Spell a clean value so that `read` takes it back."""
        return str(value)

    def shift(self, value: Any, steps: int, scene: Scene) -> Any:
        """Return a value moved up or down, for `+=` and `-=`."""
        raise Refusal("It is not a number, so it takes = and not += or -=.")


@dataclass(frozen=True)
class Number(Kind):
    """A whole number. A `signed` one is shown as a bonus: +3."""

    least: int = -limits.NUMBER
    most: int = limits.NUMBER
    signed: bool = False

    def read(self, value: object, scene: Scene | None = None, args: Args | None = None) -> int:
        match = _WHOLE.fullmatch(plain_signs(visible(str(value)).strip()))
        if not match:
            example = min(max(3, self.least), self.most)
            raise Refusal(f"{cite(value)} is not a whole number, such as {example}.")
        number = int(match[1] + match[2].replace(",", ""))
        if number < self.least:
            raise Refusal(f"{number} is too low: the least is {self.least:,}.")
        if number > self.most:
            raise Refusal(f"{number} is too high: the most is {self.most:,}.")
        return number

    def show(self, value: int | None) -> str:
        if self.signed and value:
            return f"{value:+}"
        return str(value)

    def shift(self, value: int | None, steps: int, scene: Scene) -> int:
        return self.read((value or 0) + steps)


@dataclass(frozen=True)
class Text(Kind):
    """A name or other short text. Any word fits it, so every other reading of a word wins."""

    longest: int = limits.NAME

    def read(self, value: object, scene: Scene | None = None, args: Args | None = None) -> str:
        if isinstance(value, bool) or not isinstance(value, str | int):
            raise Refusal(f"{cite(value)} is not text. Put it in quotes.")
        text = clean(str(value)).strip()
        if len(text) > self.longest:
            raise Refusal(f"{cite(text)} is too long: the limit is {self.longest:,} characters.")
        if self.longest > limits.NAME:
            return text
        if not fold(text):
            raise Refusal("It cannot be empty.")
        return unicodedata.normalize("NFC", " ".join(text.split()))

    @staticmethod
    def among(text: str, known: Iterable[str]) -> str:
        """Return the known spelling of `text`, whatever its case, accents and spaces, or else `text`."""
        return find(text, known) or text


@dataclass(frozen=True)
class Flag(Kind):
    """True or false. As a keyword, its bare name means true."""

    def read(self, value: object, scene: Scene | None = None, args: Args | None = None) -> bool:
        word = fold(str(value))
        if word not in ("true", "yes", "on", "1", "false", "no", "off", "0"):
            raise Refusal(f"{cite(value)} is neither true nor false.")
        return word in ("true", "yes", "on", "1")

    def choices(self, scene: Scene, args: Args) -> Sequence[str]:
        return ("true", "false")

    def show(self, value: object) -> str:
        return "true" if value else "false"


@dataclass(frozen=True)
class Dice(Kind):
    """Dice notation or a number, handed over as text for a Formula."""

    def read(self, value: object, scene: Scene | None = None, args: Args | None = None) -> str:
        text = Text(limits.LINE).read(value)
        if not looks_like_dice(text):
            raise Refusal(f"{cite(text)} is not a number or dice, such as 7 or 2d6+1.")
        return parse(text).text


@dataclass(frozen=True)
class Choice(Kind):
    """One of some words, which may be found from the scene and the arguments so far."""

    noun: str
    words: Sequence[str] | Callable[[Scene, Args], Sequence[str]]
    aliases: Mapping[str, str] = field(default_factory=dict)

    def read(self, value: object, scene: Scene, args: Args) -> str:
        words = self.choices(scene, args)
        found = find(str(value), words)
        if found:
            return found
        alias = find(str(value), self.aliases)
        if alias:
            return self.aliases[alias]
        raise Refusal(f"There is no {self.noun} {cite(value)}. {advice(str(value), words)}")

    def choices(self, scene: Scene, args: Args) -> Sequence[str]:
        if callable(self.words):
            return self.words(scene, args)
        return self.words


@dataclass(frozen=True)
class ListOf(Kind):
    """A list: typed with commas, and an array in the file. `check` may refuse the whole list, or tidy it."""

    item: Kind
    check: Callable[[list[Any]], list[Any]] = list

    def read(self, value: object, scene: Scene, args: Args) -> list[Any]:
        items = value if isinstance(value, list | tuple) else str(value).split(",")
        if not 0 < len(items) <= limits.DICE_IN_A_COMMAND:
            raise Refusal(f"A list has from 1 to {limits.DICE_IN_A_COMMAND:,} items.")
        return self.check([self.item.read(item, scene, args) for item in items])

    def show(self, value: Iterable[object]) -> str:
        return ",".join(map(self.item.show, value))


@dataclass(frozen=True)
class SetOf(Kind):
    """Words or texts, each at most once, that `+=` adds to and `-=` takes from. It may be empty.

    Words are typed with commas between them, and texts with semicolons. If it is `numbered`, a member may
    have a number of its own after it: `stealth +6`.
    """

    item: Kind
    numbered: bool = False

    @property
    def _separator(self) -> str:
        return ";" if isinstance(self.item, Text) else ","

    def read(self, value: object, scene: Scene, args: Args) -> list[str]:
        members = value if isinstance(value, list | tuple) else str(value).split(self._separator)
        if len(members) > limits.DICE:
            raise Refusal(f"A list has at most {limits.DICE:,} members.")
        return self._with([], [self._member(member, scene) for member in members if str(member).strip()])

    def _member(self, value: object, scene: Scene) -> str:
        """Read one member, which may be the start of one of the item's choices."""
        name, number = str(value).strip(), None
        if self.numbered:
            name, number = self.parts(name)
        choices = self.item.choices(scene, {})
        longer = starting(name, choices)
        if len(longer) == 1:
            name = longer[0]
        name = self.item.show(self.item.read(name, scene, {}))
        return name if number is None else f"{name} {Number().read(number):+}"

    @staticmethod
    def parts(member: str) -> tuple[str, int | None]:
        """Return the name of a numbered set's member, and its number if it has one."""
        match = _NUMBERED.fullmatch(plain_signs(member))
        if not match:
            return member, None
        return match[1], int(match[2])

    def _name(self, member: str) -> str:
        """Return what two members share if they are the same one."""
        return fold(self.parts(member)[0] if self.numbered else member)

    def _with(self, members: Sequence[str], more: Sequence[str]) -> list[str]:
        """Return the members with more, each of which takes the place of any that has its name."""
        return list({self._name(member): member for member in (*members, *more)}.values())

    def _changed(self, members: Sequence[str], operator: str, value: object, scene: Scene) -> list[str]:
        """Return the members after `+=` or `-=`."""
        named = self.read(value, scene, {})
        if operator == "+=":
            return self.read(self._with(members, named), scene, {})
        gone = set(map(self._name, named))
        return [member for member in members if self._name(member) not in gone]

    def choices(self, scene: Scene, args: Args) -> Sequence[str]:
        return self.item.choices(scene, args)

    def show(self, value: Iterable[str]) -> str:
        return f"{self._separator} ".join(value)


@dataclass(frozen=True)
class TableOf(Kind):
    """A table in the file, whose keys are of one kind and whose values are of another."""

    keys: Kind
    values: Kind

    def read(self, value: object, scene: Scene, args: Args) -> dict[str, Any]:
        table = _table(value)
        read = {self.keys.read(key, scene, args): self.values.read(table[key], scene, args) for key in table}
        if len({fold(key) for key in read}) < len(table):
            raise Refusal("Two of its keys are the same word. Keep one.")
        return read


@dataclass(frozen=True)
class Record(Kind):
    """A table in the file with these keys, all required unless `defaults` has them. Others are kept."""

    kinds: Mapping[str, Kind]
    defaults: Mapping[str, Any] = field(default_factory=dict)

    def read(self, value: object, scene: Scene, args: Args) -> dict[str, Any]:
        given = {find(key, self.kinds) or key: item for key, item in _table(value).items()}
        table = {**self.defaults, **given}
        for key, kind in self.kinds.items():
            if key not in table:
                raise Refusal(f"It lacks {key}.")
            table[key] = kind.read(table[key], scene, args)
        return table


@dataclass(frozen=True)
class Who(Kind):
    """A character, handed over as an Actor.

    The argument named `who` is the one who acts: on the screen it defaults to the selection, and a player
    may name only their own. With `each`, several may be named and the command runs once for each;
    `args["each"]` then lists them all.
    With `sides`, the words `party` and `foes` are accepted too, and handed over as they are.
    """

    each: bool = False
    sides: bool = False


def _table(value: object) -> Mapping[str, object]:
    if not isinstance(value, Mapping):
        raise Refusal(f"{cite(value)} should be a table, as in {{ name = 1 }}.")
    return value
