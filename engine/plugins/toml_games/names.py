"""What each @name means: in the whole game, and in one of its commands."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from engine.base import limits
from engine.base.errors import Refusal
from engine.base.text import advice, find, fold
from engine.plugins.toml_games.formula_checks import NUMERIC, require
from engine.plugins.toml_games.formula_parser import parse_formula
from engine.plugins.toml_games.formulas import Domain, FileFormula, Input, InputSource, Sort, Value
from engine.plugins.toml_games.ruleset_file import AlreadyReported, RulesetFile
from engine.plugins.toml_games.values import DeclaredValue, ValueKind, read_line

WHO = "who"
STAT = "stat"
"""Where no argument has this name, a formula that uses it gives its command one."""
MAIN_POOL = "dice"

_CHARACTERS_PER_TERM = 4
_ANY_NUMBER = Domain(Sort.NUMBER)
_HIT_POINTS = Domain(Sort.NUMBER, usual=10, least=0)
_STATUS = {
    "hp": _HIT_POINTS,
    "max_hp": _HIT_POINTS,
    "down": Domain(Sort.TRUTH),
    "dead": Domain(Sort.TRUTH),
    "npc": Domain(Sort.TRUTH),
    "effects": Domain(Sort.NOTHING),
    "card": Domain(Sort.WORD, usual="", optional=True),
}
# Before format 3 a command may have given these names to its own formulas, pools and rolls.
_LATEST_STATUS = ("dead", "card")


class RawValue(NamedTuple):
    """A value as the file has it, not yet read, and its place."""

    value: object
    where: str


@dataclass
class FileGame:
    """What a file declares outside its commands. `derived` fills as they are read, each after those it needs."""

    file: RulesetFile
    fields: dict[str, DeclaredValue] = field(default_factory=dict)
    # The numbers of the sheet, without its counters.
    stats: Sequence[str] = ()
    other_fields: DeclaredValue | None = None
    shared: dict[str, DeclaredValue] = field(default_factory=dict)
    raw_derived: Mapping[str, RawValue] = field(default_factory=dict)
    derived: dict[str, FileFormula] = field(default_factory=dict)
    formulas: Mapping[str, RawValue] = field(default_factory=dict)
    tables: Sequence[str] = ()
    rolls: Sequence[str] = ()
    argument_names: Sequence[str] = ()
    conditions: Sequence[str] = ()
    damage_kinds: Sequence[str] = ()
    # For each field whose bounds are formulas, what gives its least and its most from a sheet.
    bounds: dict[str, Callable[[Mapping[str, Value]], tuple[int, int]]] = field(default_factory=dict)
    # Those of them that start at their most.
    full_at_first: set[str] = field(default_factory=set)
    # The places of the named formulas that something has read.
    used_places: set[str] = field(default_factory=set)
    # The named formulas that are being read, outermost first.
    being_read: list[str] = field(default_factory=list)
    _broken: set[str] = field(default_factory=set)

    @property
    def field_names(self) -> list[str]:
        return [*self.fields, *self.raw_derived]

    @cached_property
    def _fields_by_fold(self) -> dict[str, str]:
        return {fold(name): name for name in self.field_names}

    def field_named(self, word: str) -> str | None:
        """Find a field of the sheet, stored or derived. They must all have been declared."""
        return self._fields_by_fold.get(fold(word))

    def field_on(self, name: str, sheet: Mapping[str, Value]) -> DeclaredValue:
        """Return a stored field, with the bounds and the start that this sheet gives it."""
        declared = self.fields[name]
        if name not in self.bounds:
            return declared
        least, most = self.bounds[name](sheet)
        start = most if name in self.full_at_first else declared.default
        return replace(declared, least=least, most=most, default=start)

    def domain_of(self, name: str, depth: int = 0) -> Domain:
        """Return the values that a field of the sheet can have."""
        if name in self.fields:
            return self.fields[name].domain
        formula = self.derive(name, depth)
        usual = formula.words[0] if formula.words else 0
        return Domain(formula.sort, usual, words=formula.words)

    def derive(self, name: str, depth: int = 0) -> FileFormula:
        """Return the formula of a derived field, reading it the first time."""
        if name in self._broken:
            raise AlreadyReported
        if name in self.derived:
            return self.derived[name]
        raw = self.raw_derived[name]
        try:
            formula = Names(self).read_named(name, raw, depth)
            with self.blaming(raw.where):
                _check_derivable(formula)
        except AlreadyReported:
            self._broken.add(name)
            raise
        self.derived[name] = formula
        return formula

    @contextmanager
    def blaming(self, where: str) -> Iterator[None]:
        """Report a refusal in the block at this place, and not at whichever formula led here."""
        try:
            yield
        except AlreadyReported:
            raise
        except Refusal as refusal:
            self.file.error(where, str(refusal))
            raise AlreadyReported from None


def _check_derivable(formula: FileFormula) -> None:
    require(formula, (*NUMERIC, Sort.WORD))
    for input in formula.all_inputs:
        if input.source is not InputSource.SHEET:
            raise Refusal(f"A derived field reads only the sheet, and @{input.label} is not on it.")


class Names:
    """Reads formulas, and knows their @names: those of one command, or of a hook such as initiative."""

    def __init__(self, game: FileGame, has_who: bool = True, takes_stat: bool = False) -> None:
        self.game = game
        self.has_who = has_who
        self.takes_stat = takes_stat
        self.arguments: dict[str, DeclaredValue] = {}
        # Like arguments, but never typed: what a following roll knows of the one before. The file's own names win.
        self.given: Mapping[str, DeclaredValue] = {}
        self.formulas: Mapping[str, RawValue] = {}
        self.pools: Sequence[str] = ()
        self.outcomes: Sequence[str] = ()
        self.is_roll = False
        # The names that `roll` steps have given to their results.
        self.rolled: list[str] = []
        # The size of all the formulas that have been read.
        self.terms = 0
        self._parsed: dict[str, FileFormula] = {}
        self._broken: set[str] = set()
        self._resolved: dict[str, Input | FileFormula] = {}

    def read(self, value: object, where: str, sorts: Sequence[Sort]) -> FileFormula:
        """Read a formula that must be of one of these sorts."""
        formula = parse_formula(_formula_text(value), self.resolve)
        return self.counted(require(formula, sorts), where)

    def counted(self, formula: FileFormula, where: str) -> FileFormula:
        """Count a formula's size against the limits, and return it."""
        self.terms += formula.size
        self.game.file.spend(where, formula.size)
        return formula

    def read_named(self, name: str, raw: RawValue, depth: int = 0) -> FileFormula:
        """Return a named formula, parsing it the first time. Its faults are reported at its own line."""
        game = self.game
        if name in game.being_read:
            links = [*game.being_read[game.being_read.index(name) :], name]
            circle = " → ".join(f"@{link}" for link in links)
            raise Refusal(f"These need one another in a circle: {circle}.")
        if name in self._broken:
            raise AlreadyReported
        if name in self._parsed:
            return self._parsed[name]
        game.used_places.add(raw.where)
        game.file.spend(raw.where, 1 + len(str(raw.value)) // _CHARACTERS_PER_TERM)
        game.being_read.append(name)
        try:
            with game.blaming(raw.where):
                self._parsed[name] = parse_formula(_formula_text(raw.value), self.resolve, name, depth)
        except AlreadyReported:
            self._broken.add(name)
            raise
        finally:
            game.being_read.pop()
        return self._parsed[name]

    def resolve(self, label: str, depth: int) -> Input | FileFormula:
        """Return what an @name means, or refuse it. `label` is the name as written, without its @."""
        key = fold(label)
        if key not in self._resolved:
            self._resolved[key] = self._look_up(label, depth)
        found = self._resolved[key]
        if isinstance(found, Input):
            return replace(found, label=label)
        return found

    @property
    def reads_who(self) -> bool:
        """Whether anything that has been read names WHO, or something of theirs."""
        return any(isinstance(found, Input) and found.holder == WHO for found in self._resolved.values())

    def _look_up(self, label: str, depth: int) -> Input | FileFormula:
        head, dot, part = label.partition(".")
        found = self._declared(head, depth) or self._built_in(head)
        if not found and self.has_who:
            found = self._condition(WHO, head)
        if found and dot:
            found = self._part_of(found, part, depth)
        if found is None:
            raise self._unknown(label, head)
        return found

    def knows(self, word: str) -> bool:
        """Say whether a word already means something as an @name."""
        game = self.game
        own = (*self.arguments, *self.formulas, *self.pools, *game.formulas, *game.field_names, *game.shared)
        if find(word, own):
            return True
        if game.file.format < 3 and find(word, _LATEST_STATUS):
            return False
        return self._built_in(word) is not None

    def _declared(self, word: str, depth: int) -> Input | FileFormula | None:
        """Look a word up among the names that the file declares, the command's own first."""
        game = self.game
        if fold(word) == STAT and self.takes_stat and not find(STAT, (*self.arguments, *self.formulas)):
            self._add_stat()
        field_name = game.field_named(word)
        argument_name = find(word, self.arguments)
        # A variant may share its name with a field, and then the @name is the field's.
        if argument_name and not field_name:
            return self._argument(self.arguments[argument_name], depth)
        for formulas in (self.formulas, game.formulas):
            formula_name = find(word, formulas)
            if formula_name:
                return self.read_named(formula_name, formulas[formula_name], depth)
        if field_name and self.has_who:
            return Input(word, InputSource.SHEET, WHO, field_name, game.domain_of(field_name, depth))
        shared_name = find(word, game.shared)
        if shared_name:
            shared = game.shared[shared_name]
            return Input(word, InputSource.SHARED, "", shared_name, shared.domain, shared.secret)
        for source, holders in ((InputSource.POOL, self.pools), (InputSource.ROLLED, self.rolled)):
            holder = find(word, holders)
            if holder:
                return Input(word, source, holder, "", _ANY_NUMBER)
        return self._beside_stat(word, depth)

    def _built_in(self, word: str) -> Input | None:
        """Look a word up among the names that every file has. A file's own come first: it may be older."""
        key = fold(word)
        given = find(word, self.given)
        if given:
            return self._argument(self.given[given], 0)
        if self.has_who and key == WHO:
            return Input(word, InputSource.ARGUMENT, WHO, "", Domain(Sort.CHARACTER))
        status = find(word, _STATUS)
        if self.has_who and status:
            return Input(word, InputSource.STATUS, WHO, status, _STATUS[status])
        if not self.is_roll:
            return None
        match key:
            case "natural" if MAIN_POOL in self.pools:
                return Input(word, InputSource.POOL, MAIN_POOL, "natural", _ANY_NUMBER)
            case "mod":
                return Input(word, InputSource.ARGUMENT, "mod", "", _ANY_NUMBER)
            case "total":
                return Input(word, InputSource.TOTAL, "", "", _ANY_NUMBER)
            case "outcome":
                return Input(word, InputSource.OUTCOME, "", "", Domain(Sort.WORD, words=self.outcomes))
        return None

    def _condition(self, holder: str, word: str) -> Input | None:
        """Look a word up as a condition, whose value is 0 for one who does not bear it."""
        name = find(word, self.game.conditions)
        if not name:
            return None
        return Input(word, InputSource.CONDITION, holder, name, Domain(Sort.NUMBER, least=0))

    def _add_stat(self) -> None:
        """Give the command the argument `stat`. In format 1 it can name only the sheet's own numbers."""
        stat = DeclaredValue(STAT, ValueKind.STAT)
        if self.game.file.format >= 2:
            self.arguments[STAT] = stat
        elif self.game.stats:
            self.arguments[STAT] = replace(stat, words=self.game.stats)

    def _argument(self, argument: DeclaredValue, depth: int) -> Input:
        name = argument.name
        if argument.kind is ValueKind.STAT:
            return self._stat(argument, "", depth)
        if argument.kind is ValueKind.CLOCK:
            segments = Domain(Sort.NUMBER, least=0, most=limits.SEGMENTS, optional=argument.optional)
            return Input(name, InputSource.CLOCK, name, "", segments)
        return Input(name, InputSource.ARGUMENT, name, "", argument.domain, argument.secret)

    def _stat(self, argument: DeclaredValue, suffix: str, depth: int) -> Input:
        """Return the input for the field that a stat names, with `suffix` added to that field's name."""
        game = self.game
        names = [game.field_named(argument.field_for(word) + suffix) or word for word in argument.words]
        domains = [game.domain_of(name, depth) for name in names]
        if not domains:
            usual = game.fields[game.stats[0]].default if game.stats else 0
            domains = [Domain(Sort.NUMBER, usual)]
        if len({domain.sort for domain in domains}) > 1:
            raise Refusal(f"The fields that {argument.name} can name are not all of one kind.")
        widest = replace(
            domains[0],
            least=min(domain.least for domain in domains),
            most=max(domain.most for domain in domains),
            optional=argument.optional,
        )
        return Input(argument.name, InputSource.STAT, argument.name, suffix, widest)

    def _beside_stat(self, word: str, depth: int) -> Input | None:
        """Look a word up as a stat with a suffix: where `ability` names str, `@ability-mod` is str-mod."""
        for name, argument in self.arguments.items():
            lists_fields = argument.kind is ValueKind.STAT and argument.words
            if not lists_fields or not fold(word).startswith(fold(name)):
                continue
            suffix = fold(word).removeprefix(fold(name))
            self.game.file.spend("", len(argument.words))
            if all(self.game.field_named(argument.field_for(stat) + suffix) for stat in argument.words):
                return self._stat(argument, suffix, depth)
        return None

    def _part_of(self, whole: Input | FileFormula, part: str, depth: int) -> Input | None:
        """Return what `@whole.part` means, if anything."""
        if not isinstance(whole, Input) or whole.name:
            return None
        if whole.sort is Sort.CHARACTER:
            return self._part_of_character(whole.holder, part, depth)
        match whole.source, fold(part):
            case InputSource.STAT, "name":
                words = self.arguments[whole.holder].words
                domain = Domain(Sort.WORD, next(iter(words), ""), words=words, optional=whole.domain.optional)
                return Input("", InputSource.ARGUMENT, whole.holder, "", domain)
            case InputSource.CLOCK, "size":
                return replace(whole, name="size", domain=replace(whole.domain, usual=4, least=1))
            case InputSource.POOL, "natural":
                return replace(whole, name="natural")
        return None

    def _part_of_character(self, holder: str, part: str, depth: int) -> Input:
        field_name = self.game.field_named(part)
        if field_name:
            return Input("", InputSource.SHEET, holder, field_name, self.game.domain_of(field_name, depth))
        status = find(part, _STATUS)
        if status:
            return Input("", InputSource.STATUS, holder, status, _STATUS[status])
        condition = self._condition(holder, part)
        if condition:
            return condition
        known = [*self.game.field_names, *self.game.conditions, "hp", "down"]
        raise Refusal(f"A character has no {part}. {advice(part, known)}")

    def _unknown(self, label: str, head: str) -> Refusal:
        """Return the refusal for an @name that means nothing. `head` is its part before any dot."""
        game = self.game
        known = [*self.arguments, *self.formulas, *game.formulas, *game.shared, *self.pools, *self.rolled]
        known += [*game.field_names, *game.conditions]
        if self.is_roll:
            known += ["total", "natural", "outcome"]
        if head != label and find(head, known):
            return Refusal(f"There is no @{label}, since @{head} is not a character.")
        if not self.has_who and game.field_named(head):
            return Refusal(f"@{head} is on a sheet, and this command has no WHO.")
        return Refusal(f"@{head} is neither on the sheet nor an argument. {advice(head, known)}")


def _formula_text(value: object) -> str:
    """Return a TOML value as the text of a formula, which may be written as a bare number or boolean."""
    if isinstance(value, bool):
        return str(value).lower()
    return read_line(value)
