"""Kinds of record: named things that a campaign or a character has, such as macros, clocks or items.

A kind is declared once, as a RecordKind. Reading, saving, hand edits, undo, secrecy, JSON, completion, `find`,
`why`, `reveal`, `hide`, `erase` and the recap follow from that. A record is plain data, held just as the file has it.
"""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from itertools import chain, count
from typing import Any, Generic, NamedTuple, TypeAlias, TypeVar

from engine.api.declarations import Arg, Command, Keyword, common
from engine.api.kinds import Args
from engine.api.ruleset import Ruleset
from engine.api.scene import Part
from engine.base.text import clean, find
from engine.model.campaign import Campaign, Character, Tree, with_key
from engine.model.changes import Change
from engine.model.merge_rules import MergeRule
from engine.model.seats import GM_ONLY, Audience
from engine.storage.campaign.faults import Faults, Keys, table_at
from engine.storage.campaign.own_keys import OwnKeys

Owner = TypeVar("Owner", Campaign, Character)
# What one record of a kind is: a number, a text, a table.
R = TypeVar("R")
FORMERLY = "formerly"
_NUMBER = re.compile(r"~[0-9]+\Z")


class Schema(NamedTuple):
    """What a file is read against. `own_keys` are known to be a person's own, whatever they hold.

    A table with the name of a ruleset that was `bundled_later` may be a person's own too, and no sheet.
    """

    rulesets: Sequence[str]
    kinds: Sequence["AnyKind"] = ()
    own_keys: frozenset[str] = frozenset()
    bundled_later: frozenset[str] = frozenset()


class ReadingContext(NamedTuple):
    """What a reader needs: the schema, and where to note the file's faults and its owner's keys."""

    schema: Schema
    faults: Faults
    own_keys: OwnKeys


# Given a value and where it is, returns the clean record or None, and gives the context each fault in it.
Reader = Callable[[object, str, ReadingContext], R | None]


class InRecap(NamedTuple):
    """How the recap tells of a kind. It tells the entries of `reveal`, and of the kind's own `verbs`.

    An entry is about the kind if its details have the key `detail`, which by default is the kind's noun.
    Its line is told after a `lead`, which by default is the noun too. Among the lines of a wait or a macro,
    the revealing of one is known by the `label` before its name.
    """

    verbs: tuple[str, ...] = ()
    detail: str = ""
    lead: str = ""
    latest_only: bool = False  # A scene tells only where each record ended up.
    label: str = ""


def _spelled_out(record: object) -> str:
    if not isinstance(record, Mapping):
        return str(record)
    return ", ".join(key if value is True else f"{key} {value}" for key, value in _as_json(record).items())


def _as_json(record: object) -> Tree:
    if isinstance(record, Mapping):
        return with_key(record, FORMERLY, None)  # It may have had another name while it was hidden.
    return {"value": record}


@dataclass(frozen=True, eq=False)
class RecordKind(Generic[R]):
    """One kind of record, kept by name under `key`: at the top of the file, or else `on_characters`."""

    key: str
    noun: str
    read: Reader[R]
    _: KW_ONLY
    family: str = "Preparation"  # Where help lists its commands.
    on_characters: bool = False
    # Only the first release's keys are reserved. Any other may be in use as a person's own.
    reserved: bool = False
    in_library: bool = False  # Imported files may hold records of this kind.
    of_ruleset: Callable[[Ruleset], Mapping[str, R]] = lambda ruleset: {}  # Those that come with a ruleset.
    bundled: Callable[[], Mapping[str, R]] = dict  # Those that come with the program.
    # Looks for faults in all of a file's records together.
    check: Callable[[Mapping[str, R], ReadingContext], None] = lambda records, context: None

    # Who may see a record, besides the game master. For a character's, they must be allowed the sheet too.
    audience: Callable[[R], Audience] = lambda record: GM_ONLY
    # Returns a record hidden, or else revealed. With it, `reveal` and `hide` take the campaign's records.
    with_hidden: Callable[[R, bool], R] | None = None
    # Revealing one opens it on the players' screens: again if they have it already, and also during a wait.
    is_handout: bool = False
    erasable: bool = False  # `erase` and `rename` take the campaign's records, which are tables.
    traced: str = ""  # The key of a count in each of the campaign's records, whose changes `why` lists.
    # With a verb here, the name of the selected character's record can be typed alone, for `VERB WHO NAME`.
    implied_verb: str = ""

    # Given a draft (of a higher layer), any owner and their records, returns those that count just now, by the
    # names that they go by.
    in_play: Callable[[Any, Character | None, dict[str, R]], dict[str, R]] = lambda draft, who, kept: kept

    summary: Callable[[R], str] = _spelled_out  # A record in a few words.
    shown: bool = True  # `show` gives each record's name and `to_json`.
    to_json: Callable[[R], Tree] = _as_json
    found: bool = True  # `find` looks through each record's name and `words`.
    words: Callable[[R], str] = lambda record: ""

    # What an entry about a record has: by default, a line of its name and summary, and its name as a detail.
    line: Callable[[str, R], Part] | None = None
    details: Callable[[R], Tree] | None = None
    in_recap: InRecap = field(default_factory=InRecap)

    # When two copies both changed a value: its rule, by its key in the record, or by "" for the whole record.
    # Without one, the later in the log stands.
    merges: Mapping[str, MergeRule] = field(default_factory=dict)
    # Given a merged record and the two that it came from, returns it within its bounds.
    after_merge: Callable[[R, R, R], R] = lambda merged, earlier, later: merged
    # When two copies each made a record of one name, they are the same thing. Otherwise one is renamed.
    one_per_name: bool = False

    commands: list[Command] = field(default_factory=list)

    def __post_init__(self) -> None:
        if self.on_characters and (self.with_hidden or self.erasable):
            raise ValueError("reveal, hide and erase cannot name a character's records")

    def of(self, owner: Campaign | Character) -> Mapping[str, R]:
        """Return all of an owner's records, by name, whoever may see them."""
        if isinstance(owner, Campaign):
            return owner.records.get(self.key, {})
        records: Mapping[str, R] = owner.extra.get(self.key, {})
        return records

    def spelling(self, owner: Campaign | Character, name: str) -> str:
        """Return the name as an owner's record already has it, if one does."""
        return find(name, self.of(owner)) or name

    def put(self, owner: Owner, name: str, record: R | None) -> Owner:
        """Return the owner with this record, or with None, without it."""
        records = with_key(self.of(owner), self.spelling(owner, name), record)
        if isinstance(owner, Character):
            return replace(owner, extra=with_key(owner.extra, self.key, records))
        return replace(owner, records=with_key(owner.records, self.key, records))

    def read_all(self, value: object, where: str, context: ReadingContext) -> dict[str, R]:
        """Read a file's table of these records, leaving out any that are empty."""
        records: dict[str, R] = {}
        for name, written in table_at(value, where, context.faults).items():
            record = self.read(written, f"{where}.{name}", context)
            if record is not None and record != {}:
                records[name] = record
        self.check(records, context)
        return records

    def describe(self, record: R) -> str:
        """Return a record's summary, fit to be shown."""
        return clean(self.summary(record))

    def command(
        self, name: str, help: str, *arguments: Arg | Keyword, **options: Any
    ) -> Callable[[Callable[[Any, Args], None]], Command]:
        """Declare a common command that comes with this kind. The `options` are those of `common`."""

        def declare(run: Callable[[Any, Args], None]) -> Command:
            command = common(name, help, *arguments, **options)(run)
            self.commands.append(command)
            return command

        return declare


# For code that handles every kind alike, and passes a record only to its own kind's functions.
AnyKind: TypeAlias = RecordKind[Any]


def free_key(name: str, keys: Collection[str]) -> str:
    """Return a key for one more record of a name. No two may be spelled alike, so it may be `axe~2`."""
    numbered = (f"{name}~{number}" for number in count(2))
    return next(key for key in chain([name], numbered) if not find(key, keys))


def unnumbered(key: str) -> str:
    """Return the name that such a key stands for."""
    return _NUMBER.sub("", key) or key


def former_names(record: object) -> list[str]:
    """Return what a record was called before `rename`, for the old entries and macros that still say so."""
    names = record.get(FORMERLY) if isinstance(record, Mapping) else None
    if not isinstance(names, list):
        return []
    return [name for name in names if isinstance(name, str)]


def is_renaming(gone: Change, made: Change) -> bool:
    """Say whether two changes of one entry give a record another name by `rename`, or take that back."""
    if gone.path[:-1] != made.path[:-1] or gone.after is not None:
        return False
    if not isinstance(gone.before, Mapping) or not isinstance(made.after, Mapping):
        return False
    return gone.path[-1] in former_names(made.after) or made.path[-1] in former_names(gone.before)


def renamed_from(name: str, records: Mapping[str, object]) -> str | None:
    """Return the present name of the record that used to have this one."""
    return next((now for now, record in records.items() if find(name, former_names(record))), None)


def one_value(read: Callable[[object], R | None]) -> Reader[R]:
    """Return a reader for a record that is a single value."""
    return lambda value, where, context: context.faults.read(where, read, value)


def table_of(
    fields: Mapping[str, Callable[[object], object]],
    required: Sequence[str] = (),
    defaults: Tree | None = None,
) -> Callable[[object, str, ReadingContext], Tree]:
    """Return a reader for a record that is a table.

    A value that is false or empty is dropped unless it is required, and any default takes its place.
    Unknown keys are kept.
    """
    names = tuple(fields)

    def read(value: object, where: str, context: ReadingContext) -> Tree:
        keys = Keys(value, where, names, context.faults)
        record = dict(defaults or {})
        for name in names:
            given = keys.get(name, fields[name], name in required)
            if given or (name in required and given is not None):
                record[name] = given
        return {**record, **keys.extra}

    return read
