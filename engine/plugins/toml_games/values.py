"""How a file declares a value: a field of the sheet, one that the table shares, or a command's argument."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum
from functools import partial
from typing import assert_never

from engine.api.declarations import Field
from engine.api.kinds import Args, Choice, Dice, Flag, Kind, Number, SetOf, Text, Who
from engine.api.scene import Scene
from engine.base import limits
from engine.base.errors import Refusal
from engine.base.text import advice, cite, find, fold, starting
from engine.plugins.toml_games.formulas import Domain, Sort, Value
from engine.plugins.toml_games.limits import FIELDS
from engine.plugins.toml_games.ruleset_file import RulesetFile
from engine.storage.campaign.faults import Keys

read_line = Text(limits.LINE).read


class ValueKind(Enum):
    """A kind of value, as a file spells it. Each `match` on it is exhaustive, so mypy finds a missed one."""

    NUMBER = "number"
    FLAG = "flag"
    WORDS = "words"
    TEXT = "text"
    DICE = "dice"
    CHARACTER = "character"
    STAT = "stat"
    CLOCK = "clock"
    LIST = "list"

    @property
    def sort(self) -> Sort:
        """What a value of this kind is to a formula."""
        match self:
            case ValueKind.NUMBER | ValueKind.STAT | ValueKind.CLOCK:
                return Sort.NUMBER
            case ValueKind.FLAG:
                return Sort.TRUTH
            case ValueKind.WORDS | ValueKind.TEXT:
                return Sort.WORD
            case ValueKind.DICE:
                return Sort.DICE
            case ValueKind.CHARACTER:
                return Sort.CHARACTER
            case ValueKind.LIST:
                return Sort.LIST
        assert_never(self)


_FIELD_KINDS = (ValueKind.NUMBER, ValueKind.FLAG, ValueKind.WORDS, ValueKind.TEXT, ValueKind.DICE)
_ARGUMENT_KINDS = (*_FIELD_KINDS, ValueKind.CHARACTER, ValueKind.STAT, ValueKind.CLOCK)
_FIELD_KEYS = ("kind", "start", "min", "max", "words", "help", "at-max")
_LATEST_FIELD_KEYS = ("when-dead", "numbered", "later")
FIELD_KEYS = (*_FIELD_KEYS, *_LATEST_FIELD_KEYS)
_ARGUMENT_KEYS = ("kind", "default", "min", "max", "words", "of", "optional", "named", "secret", "help")
_STAND_IN = 10  # For a number that has no default, while a roll is checked.


@dataclass(frozen=True)
class _FieldsFirst(Choice):
    """A stat's words. The start of a field's name means that field, even if one of the `others` begins so too."""

    others: Collection[str] = ()

    def read(self, value: object, scene: Scene, args: Args) -> str:
        words = self.choices(scene, args)
        fields = [word for word in starting(str(value), words) if word not in self.others]
        if len(fields) == 1 and not find(str(value), words):
            return fields[0]
        return super().read(value, scene, args)


@dataclass(frozen=True)
class DeclaredValue:
    """A value as a file declares it. `words` are those of a list, or the fields that a stat may name.

    A stat's word that is not itself a field has the field that it `stands_for`.
    """

    name: str
    kind: ValueKind
    default: Value = None
    least: int = -limits.NUMBER
    most: int = limits.NUMBER
    words: Sequence[str] = ()
    optional: bool = False
    named: bool = False
    secret: bool = False
    help: str = ""
    at_max: str = ""
    when_dead: Value = None
    stands_for: Mapping[str, str] = field(default_factory=dict)
    numbered: bool = False
    once: bool = False
    adds: bool | None = None
    later: bool = False

    @property
    def reader(self) -> Kind:
        """The Kind that reads this value when it is typed."""
        match self.kind:
            case ValueKind.NUMBER:
                return Number(self.least, self.most)
            case ValueKind.FLAG:
                return Flag()
            case ValueKind.STAT if self.stands_for:
                return _FieldsFirst(self.name, self.words, others=self.stands_for)
            case ValueKind.WORDS | ValueKind.STAT:
                return Choice(self.name, self.words)
            case ValueKind.LIST if self.words:
                return SetOf(Choice("word", self.words), self.numbered)
            case ValueKind.LIST:
                return SetOf(Text(), self.numbered)
            case ValueKind.TEXT:
                return Text()
            case ValueKind.DICE:
                return Dice()
            case ValueKind.CHARACTER:
                return Who()
            case ValueKind.CLOCK:
                return Choice("clock", lambda scene, args: scene.clocks())
        assert_never(self.kind)

    @property
    def domain(self) -> Domain:
        """The values that a formula can find here."""
        words = self.words if self.kind in (ValueKind.WORDS, ValueKind.LIST) else ()
        can_be_none = self.optional and self.default is None
        return Domain(self.kind.sort, self._usual(), self.least, self.most, words, can_be_none)

    def _usual(self) -> Value:
        """Return a value to check a roll with: the default, or else something likely."""
        if self.default is not None:
            return self.default
        if self.kind.sort is Sort.DICE:
            return "1d6"
        if self.kind.sort in (Sort.WORD, Sort.LIST):
            return ""
        return self.clamp(_STAND_IN)

    @property
    def is_modifier(self) -> bool:
        """Whether it adds up when it is typed again, and effects can add to it. By default, if it starts at 0."""
        if self.adds is not None:
            return self.adds
        return self.kind is ValueKind.NUMBER and self.default == 0

    @property
    def bare_words(self) -> Sequence[str]:
        """The words that can be typed alone for this argument, without its name."""
        if self.kind is ValueKind.WORDS and not self.named:
            return self.words
        return ()

    @property
    def by_position(self) -> bool:
        """Whether, as an argument, it is typed in its place and without its name."""
        names_something = self.kind in (ValueKind.CHARACTER, ValueKind.STAT, ValueKind.CLOCK)
        return names_something and not self.named and not self.secret

    def field_for(self, word: str) -> str:
        """Return the field that one of a stat's words names."""
        return self.stands_for.get(word, word)

    def clamp(self, number: int) -> int:
        """Return the nearest number that is within its bounds."""
        return max(self.least, min(number, self.most))

    def as_field(self) -> Field:
        """Return it as a field. A number with no lower bound that starts at 0 or none is a bonus, and is signed."""
        if self.kind is ValueKind.NUMBER and not self.default and self.least == -limits.NUMBER:
            return Field(self.name, Number(signed=True), self.default, self.help, later=self.later)
        return Field(
            self.name, self.reader, self.default, self.help, when_dead=self.when_dead, later=self.later
        )


def read_field(file: RulesetFile, name: str, where: str, value: object) -> DeclaredValue:
    """Read a field of the sheet, or a shared value."""
    kinds: Sequence[ValueKind] = _FIELD_KINDS
    keys: tuple[str, ...] = _FIELD_KEYS
    if file.format >= 3:
        kinds, keys = (*kinds, ValueKind.LIST), (*keys, "optional")
    declared: DeclaredValue | None
    if isinstance(value, Mapping):
        declared = _from_table(
            file, file.keys(value, where, keys, latest=_LATEST_FIELD_KEYS), name, kinds, "start"
        )
    else:
        declared = _from_short_form(name, value, kinds)
    if declared is None:
        raise Refusal(
            f'{cite(value)} is not a start. Give a number, true or false, a list of words, or "text".'
        )
    if declared.kind is ValueKind.NUMBER and declared.default is None and not declared.optional:
        return replace(declared, default=declared.clamp(0))
    return replace(declared, optional=True)


def read_counter(file: RulesetFile, name: str, where: str, value: object) -> DeclaredValue:
    """Read a counter: a number on the sheet that stops at 0, unless it has another `min`."""
    if not isinstance(value, Mapping):
        value = {"start": value}
    keys = file.keys(value, where, ("start", "min", "max"), later=("help", "at-max"))
    counter = _from_table(file, keys, name, (ValueKind.NUMBER,), "start", usual_least=0)
    if counter.default is None:
        counter = replace(counter, default=counter.clamp(0))
    top = "up" if counter.most == limits.NUMBER else f"to {counter.most}"
    return replace(counter, help=counter.help or f"A counter, from {counter.least} {top}")


def read_argument(file: RulesetFile, name: str, where: str, value: object) -> DeclaredValue:
    """Read an argument of a command. Its short form may begin with "optional" or "required"."""
    if isinstance(value, Mapping):
        keys = file.keys(value, where, _ARGUMENT_KEYS, latest=("once", "adds", "later"))
        return _with_adding(_from_table(file, keys, name, _ARGUMENT_KINDS, "default"), keys)
    is_optional = False
    if isinstance(value, str):
        first_word, _, rest = " ".join(value.lower().split()).partition(" ")
        is_optional = first_word == "optional"
        if first_word in ("optional", "required"):
            value = rest or "number"
    argument = _from_short_form(name, value, _ARGUMENT_KINDS)
    if argument is None:
        raise Refusal(
            f'{cite(value)} is not a kind of argument. Give its default, or "required", or "optional", '
            'or a list of words, or one of "flag", "text", "dice", "character", "stat" and "clock".'
        )
    return replace(argument, optional=is_optional)


def _with_adding(argument: DeclaredValue, keys: Keys) -> DeclaredValue:
    """Return an argument with what its `adds` says. One that adds up and has no default starts at 0."""
    adds = keys.get("adds", Flag().read)
    if not adds:
        return replace(argument, adds=adds)
    if argument.kind is not ValueKind.NUMBER:
        raise Refusal("Only a number adds up.")
    return replace(argument, adds=True, default=argument.default or 0)


def _from_short_form(name: str, value: object, kinds: Sequence[ValueKind]) -> DeclaredValue | None:
    """Read a value that is declared by its default, its words or its kind. Return None if it is none."""
    if isinstance(value, bool):
        return DeclaredValue(name, ValueKind.FLAG, value)
    if isinstance(value, list):
        words = _words(value)
        return DeclaredValue(name, ValueKind.WORDS, words[0], words=words)
    spelling = find(str(value), [kind.value for kind in kinds if kind is not ValueKind.WORDS])
    if spelling:
        return _with_implied_default(DeclaredValue(name, ValueKind(spelling)))
    if isinstance(value, str) and not any(character.isdigit() for character in value):
        return None
    return DeclaredValue(name, ValueKind.NUMBER, Number().read(value))


def _from_table(
    file: RulesetFile,
    keys: Keys,
    name: str,
    kinds: Sequence[ValueKind],
    default_key: str,
    usual_least: int = -limits.NUMBER,
) -> DeclaredValue:
    """Read a value that is declared by a table."""
    kind = keys.get("kind", partial(_read_kind, kinds)) or _implied_kind(keys, default_key, kinds)
    read = partial(read_words, file)
    words = keys.get("of", read) or keys.get("words", read, required=kind is ValueKind.WORDS) or {}
    least, most = _read_bounds(keys, usual_least)
    declared = DeclaredValue(
        name,
        kind,
        least=least,
        most=most,
        words=list(words),
        stands_for={word: meaning for word, meaning in words.items() if word != meaning},
        numbered=keys.get("numbered", Flag().read) or False,
        once=keys.get("once", Flag().read) or False,
        later=keys.get("later", Flag().read) or False,
        optional=keys.get("optional", Flag().read) or False,
        named=keys.get("named", Flag().read) or False,
        secret=keys.get("secret", Flag().read) or False,
        help=keys.get("help", read_line) or "",
        at_max=keys.get("at-max", read_line) or "",
    )
    declared = replace(declared, when_dead=keys.get("when-dead", partial(_read_default, declared)))
    default = keys.get(default_key, partial(_read_default, declared))
    if default is None:
        return _with_implied_default(declared)
    return replace(declared, default=default)


def _read_kind(kinds: Sequence[ValueKind], value: object) -> ValueKind:
    return ValueKind(one_of("kind", [kind.value for kind in kinds], value))


def _implied_kind(keys: Keys, default_key: str, kinds: Sequence[ValueKind]) -> ValueKind:
    """Return the kind of a value whose table does not state one."""
    if "of" in keys.values:
        return ValueKind.STAT
    if "words" in keys.values:
        return ValueKind.WORDS
    if isinstance(keys.values.get(default_key), bool) and ValueKind.FLAG in kinds:
        return ValueKind.FLAG
    return ValueKind.NUMBER


def _read_bounds(keys: Keys, usual_least: int) -> tuple[int, int]:
    """Return the `min` and the `max`. Where only a `max` is given, the `min` is 0."""
    least = keys.get("min", Number().read)
    if least is None:
        least = 0 if "max" in keys.values else usual_least
    most = keys.get("max", Number(least).read)
    if most is None:
        most = limits.NUMBER
    return least, most


def _read_default(declared: DeclaredValue, value: object) -> object:
    kind = declared.kind
    match kind:
        case ValueKind.NUMBER:
            return Number(declared.least, declared.most).read(value)
        case ValueKind.FLAG:
            return Flag().read(value)
        case ValueKind.DICE:
            return Dice().read(value)
        case ValueKind.WORDS | ValueKind.STAT if declared.words:
            return one_of("word", declared.words, value)
        case ValueKind.WORDS | ValueKind.STAT | ValueKind.TEXT:
            return Text().read(value)
        case ValueKind.LIST:
            raise Refusal("A list starts empty.")
        case ValueKind.CHARACTER | ValueKind.CLOCK:
            raise Refusal(f"A {kind.value} has no default. To let it be left out, write optional = true.")
    assert_never(kind)


def _with_implied_default(declared: DeclaredValue) -> DeclaredValue:
    """Start a flag at false, a list empty, and a choice that cannot be left out at its first word."""
    if declared.kind is ValueKind.FLAG:
        return replace(declared, default=False)
    if declared.kind is ValueKind.LIST:
        return replace(declared, default=[])
    if declared.kind is ValueKind.WORDS and declared.words and not declared.optional:
        return replace(declared, default=declared.words[0])
    return declared


def as_several(value: object) -> list[object]:
    """Return a list as it is, and any other value as a list of one."""
    return value if isinstance(value, list) else [value]


def one_of(noun: str, words: Sequence[str], value: object) -> str:
    """Return the word that a value spells, or refuse it as no such `noun`."""
    word = find(str(value), words)
    if not word:
        raise Refusal(f"There is no {noun} {cite(value)}. {advice(str(value), words)}")
    return word


def read_words(file: RulesetFile, value: object) -> dict[str, str]:
    """Return each word of a list, with what it stands for.

    From format 3, `@NAME` brings in a list of `[words]`, and a table gives each word a meaning.
    """
    if file.format < 3:
        return {word: word for word in _words(value)}
    if isinstance(value, Mapping):
        return dict(zip(_words(list(value)), map(Text().read, value.values()), strict=True))
    words: dict[str, str] = {}
    for word in _words([value] if str(value).startswith("@") else value):
        if word.startswith("@"):
            words |= file.word_lists[one_of("list in [words] called", list(file.word_lists), word[1:])]
        else:
            words[word] = word
    _words(list(words))  # Together, they may be too many.
    return words


def _words(value: object) -> list[str]:
    if not isinstance(value, list) or not 0 < len(value) <= FIELDS:
        raise Refusal(f'This should be a list of words, at most {FIELDS}: ["near", "far"]')
    words = [Text().read(word) for word in value]
    if len(set(map(fold, words))) < len(words):
        raise Refusal("A word is in this list twice. Keep one.")
    return words
