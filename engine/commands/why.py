"""`past` and `why`: the table as it was, and how a value came to be."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple, cast

from engine.api.declarations import Arg, Field, common
from engine.api.kinds import Args, Flag
from engine.api.scene import Scene
from engine.base.errors import Refusal
from engine.base.text import advice, cite, clean, find, quote, starting
from engine.commands.character_fields import sheet_settings
from engine.commands.holders import OneHolder, spell
from engine.commands.items import ITEMS, STASH, holdings
from engine.log.replies import Job, Progress, Reply, Request
from engine.model.campaign import Campaign, Character
from engine.model.changes import Path, value_at
from engine.model.counters import KEY as COUNTERS
from engine.model.seats import is_among, knows
from engine.parsing.common_kinds import EntryNumber, Words
from engine.parsing.match import Fit, Match
from engine.runtime.draft import Draft
from engine.runtime.words import Word
from engine.storage.campaign.records import AnyKind


class _TracedRecord(NamedTuple):
    """One of the campaign's records, such as a clock, whose kind has a `traced` count."""

    kind: AnyKind
    name: str

    @property
    def full_name(self) -> str:
        return f"{self.kind.noun}:{self.name}"


class _Value(NamedTuple):
    """A value that can be asked about. `read` turns what is stored at `path`, or None, into it."""

    name: str
    path: Path
    read: Callable[[Any], Any] = lambda stored: stored
    show: Callable[[Any], str] = str
    is_count: bool = False  # It is 0 when absent, and its story begins with the first that is gained.


class _Owner(OneHolder):
    """A character, the stash or a record. A name that fits a character as well as a record is the character's."""

    def read(self, value: object, scene: Scene, args: Args) -> Any:
        return _record_named(cast(Draft, scene), str(value)) or super().read(value, scene, args)

    def choices(self, scene: Scene, args: Args) -> Sequence[str]:
        names = [record.name for record in _traced_records(cast(Draft, scene))]
        return [*super().choices(scene, args), *names]

    def matches(self, words: Sequence[Word], draft: Draft, args: Args) -> Iterator[Match]:
        typed = " ".join(word.text for word in words)
        whole = _record_named(draft, typed)
        if whole:
            yield Match(whole, (Fit.EXACT,) * len(words), quote(whole.full_name))
            return
        try:
            yield from super().matches(words, draft, args)
        except Refusal:
            begun = [record for record in _traced_records(draft) if starting(typed, [record.name])]
            if len(begun) != 1:
                raise
            yield Match(begun[0], (Fit.PREFIX,) * len(words), quote(begun[0].full_name))


def _traced_records(draft: Draft) -> list[_TracedRecord]:
    """Return those that this seat may see."""
    kinds = [kind for kind in draft.kinds if kind.traced]
    return [_TracedRecord(kind, name) for kind in kinds for name in draft.records(kind)]


def _record_named(draft: Draft, typed: str) -> _TracedRecord | None:
    """Return the first record that has this whole name, unless a character has it too."""
    if draft.roster().exact(typed):
        return None
    return next((each for each in _traced_records(draft) if find(typed, (each.name, each.full_name))), None)


class _ValueName(Words):
    """What is asked about. One that is no longer held is not among the choices, and can still be typed."""

    def choices(self, scene: Scene, args: Args) -> Sequence[str]:
        draft, owner = cast(Draft, scene), args.get("of")
        if owner == "stash":
            return list(holdings(draft, "stash"))
        if isinstance(owner, Character) and knows(draft.seat.reader, owner):
            return list(_values_of(draft, owner))
        return ()


@common(
    "past",
    "Show the table as it was just after an entry",
    Arg("id", EntryNumber(1), "An entry's number in the log"),
    role="watcher",
    synonyms="history rewind earlier look back before",
)
def past(draft: Draft, args: Args) -> None:
    draft.answer = Request("past", args)


@common(
    "why",
    "List each change of hit points, a field, an item, a counter or a clock",
    Arg("of", _Owner(), "A character, stash or a clock", label="WHO|CLOCK"),
    Arg("field", _ValueName(), "A field, an item or a counter; by default, hp", optional=True),
    role="player",
)
def why(draft: Draft, args: Args) -> None:
    from engine.log.trace import Trace, Traced, stored_at
    from engine.log.trace_report import trace_report

    owner, reader = args["of"], draft.seat.reader
    if isinstance(owner, Character):
        value = _characters_value(draft, owner, args["field"] or "hp")
        title, name_if_seen = f"{owner.name}'s {value.name}", partial(_character_if_known, reader)
    elif isinstance(owner, _TracedRecord):
        value = _Value(owner.name, (owner.kind.key, owner.name, owner.kind.traced), lambda count: count or 0)
        title, name_if_seen = owner.name, partial(_record_if_seen, owner.kind, reader)
    else:
        value = _stashed(draft, args["field"])
        title, name_if_seen = f"The stash's {value.name}", partial(_stash, reader)
    holder = None if isinstance(owner, _TracedRecord) else spell(draft, owner)
    stored = stored_at(value_at(draft.campaign, value.path[:2]), value.path[2:])
    traced = Traced(value.path, name_if_seen, value.read)
    trace = Trace(draft.history, draft.campaign, stored, traced, reader)

    def work(progress: Progress) -> Reply:
        changes, now = trace.changes(progress), value.read(stored)
        if now is None and not changes:
            raise _no_such_value(draft, args)
        if value.is_count:
            changes = [change._replace(after=change.after or 0) for change in changes]
        reply = trace_report(clean(title), changes, now, partial(_shown, value))
        return reply._replace(details={"holder": holder, **reply.details})

    draft.answer = Job("Why", work)


def _values_of(draft: Draft, who: Character) -> dict[str, _Value]:
    """Return what can be asked of a character, by name. A name means what it does to `set`, or else an item."""
    own = ("characters", who.id)
    values = [
        _Value("hp", (*own, "hp")),
        _Value("max_hp", (*own, "max_hp")),
        _Value("temp", (*own, "temp"), read=lambda temp: temp or 0),
    ]
    values += [_field(draft, who, setting.field) for setting in sheet_settings(draft, who).values()]
    values += [_Value(name, (*own, COUNTERS, name, "value"), is_count=True) for name in who.counters]
    values += [_item(who, name) for name in holdings(draft, who)]
    by_name: dict[str, _Value] = {}
    for value in values:
        by_name.setdefault(find(value.name, by_name) or value.name, value)
    return by_name


def _field(draft: Draft, who: Character, field: Field) -> _Value:
    """Return a field of the sheet in use, as it is stored: without what effects add."""
    rules, name, kind = draft.ruleset.name, field.name, field.kind

    def read(stored: Any) -> Any:
        sheet = {} if stored is None else {name: stored}
        return draft.sheet_of(replace(who, extra={rules: sheet})).get(name)

    def show(value: Any) -> str:
        if isinstance(kind, Flag):
            return "yes" if value else "no"
        return kind.show(value)

    return _Value(name, ("characters", who.id, rules, name), read, show)


def _item(who: Character, name: str) -> _Value:
    return _Value(name, ("characters", who.id, ITEMS.key, name), is_count=True)


def _characters_value(draft: Draft, who: Character, typed: str) -> _Value:
    if not knows(draft.seat.reader, who):
        raise Refusal(f"The game master keeps {who.name}'s sheet.")
    if find(typed, (field.name for field in draft.ruleset.sheet if field.derive)):
        raise Refusal(f"{clean(typed)} is worked out from other fields. Ask about those.")
    values = _values_of(draft, who)
    name = _meant(typed, list(values))
    return values.get(name) or _item(who, name)


def _stashed(draft: Draft, typed: str | None) -> _Value:
    if not typed:
        raise Refusal("Say which item, as in: why stash gold")
    name = _meant(typed, list(holdings(draft, "stash")))
    return _Value(name, (STASH.key, name), is_count=True)


def _meant(typed: str, names: Sequence[str]) -> str:
    """Return the name that was typed, whole or begun. Any other may be that of an item which has run out."""
    begun = starting(typed, names)
    if len(begun) == 1:
        return begun[0]
    return find(typed, names) or typed


def _no_such_value(draft: Draft, args: Args) -> Refusal:
    typed = args["field"] or "hp"
    names = _ValueName().choices(draft, args)
    if find(typed, names):
        return Refusal(f"No {clean(typed)} has ever been recorded there.")
    return Refusal(f"There is no field, item or counter {cite(typed)}. {advice(typed, names)}")


def _shown(value: _Value, held: Any) -> str:
    if held is None:
        return "0" if value.is_count else "none"
    return clean(value.show(held))


def _character_if_known(reader: str, campaign: Campaign, id: str) -> str | None:
    who = campaign.characters.get(id)
    if who and knows(reader, who):
        return who.name
    return None


def _record_if_seen(kind: AnyKind, reader: str, campaign: Campaign, name: str) -> str | None:
    record = kind.of(campaign).get(name)
    if record and is_among(reader, kind.audience(record)):
        return name
    return None


def _stash(reader: str, campaign: Campaign, item: str) -> str | None:
    return "stash"


COMMANDS = (past, why)
