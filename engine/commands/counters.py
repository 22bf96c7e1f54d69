"""Counters, which `set` changes and dice can read, and the rest that refills them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, cast

from engine.api.declarations import Arg, Keyword
from engine.api.fields import field_named
from engine.api.kinds import Args, Flag, Kind, Number, Text
from engine.api.scene import Private, Scene
from engine.base.errors import Refusal
from engine.base.lines import Span
from engine.base.text import advice, cite, find, fold
from engine.model import counters
from engine.model.campaign import CHARACTER_KEYS, LATER_FIELDS, Character
from engine.model.counters import RECHARGE_SIDES, Counter, CounterRecord, Refills, is_recharge
from engine.model.merge_rules import as_count
from engine.model.seats import EVERYONE
from engine.parsing.common_kinds import FlagAfterCharacters, Several
from engine.runtime.conditions import let_fall
from engine.runtime.draft import Draft
from engine.runtime.hit_points import restore, show_hp
from engine.storage.campaign.faults import Keys
from engine.storage.campaign.records import ReadingContext, RecordKind

_AMOUNT = Number(0)


class _RefillMoment(Kind):
    """What refills a counter: `turn`, `short`, or a flag for a long rest alone."""

    def read(self, value: object, scene: Scene | None = None, args: Args | None = None) -> Refills:
        moment = find(str(value), ("turn", "short"))
        if moment:
            return cast(Refills, moment)
        try:
            return Flag().read(value)
        except Refusal:
            raise Refusal(f"{cite(value)} is not turn, short, true or false.") from None

    def choices(self, scene: Scene, args: Args) -> Sequence[str]:
        return ("turn", "short")


def _read(value: object, where: str, context: ReadingContext) -> CounterRecord | None:
    if not isinstance(value, dict):
        return context.faults.read(where, _AMOUNT.read, value)
    keys = Keys(value, where, ("value", "max", "refills"), context.faults)
    most = keys.get("max", _AMOUNT.read)
    number = keys.get("value", _AMOUNT.read, required=most is None)
    refills = keys.get("refills", _RefillMoment().read) or False
    extra, recharge = keys.extra, None
    written = find("recharge", extra)
    if written and is_recharge(extra[written]):
        recharge = extra.pop(written)
    if (refills or recharge) and most is None:
        context.faults.warn(where, "It has no max, so nothing can refill it.")
    if most is not None and (number or 0) > most:
        context.faults.warn(where, f"{number} is more than its max, so it counts as {most}.")
    if number is None:
        number = most or 0
    return Counter(0, most, refills, extra, recharge).at(number).record


def _to_json(record: CounterRecord) -> dict[str, int | str | None]:
    counter = Counter.from_record(record)
    shown: dict[str, int | str | None] = {
        "value": counter.value,
        "max": counter.max,
        "refills": counter.refills,
    }
    if counter.recharge:
        shown["recharge"] = counter.recharge
    return shown


def _merged(
    base: CounterRecord | None, earlier: CounterRecord | None, later: CounterRecord | None
) -> CounterRecord | None:
    """Make both differences to the value, under the settings that were changed last."""
    if base is None or earlier is None or later is None:
        return later
    old, first, second = map(Counter.from_record, (base, earlier, later))
    settings = second
    if second.at(0) == old.at(0):
        settings = first
    return settings.at(as_count(old.value, first.value, second.value) or 0).record


COUNTERS: RecordKind[CounterRecord] = RecordKind(
    counters.KEY,
    "counter",
    _read,
    family="Belongings",
    on_characters=True,
    audience=lambda record: EVERYONE,
    summary=lambda record: str(Counter.from_record(record)),
    to_json=_to_json,
    merges={"": _merged},
)


class _AmountOrNone(Number):
    def read(self, value: object, scene: Scene | None = None, args: Args | None = None) -> Any:
        if fold(str(value)) == "none":
            return None
        return super().read(value)


@COUNTERS.command(
    "counter",
    "Give characters a number of their own, such as luck. set changes it, and dice read it as @NAME",
    Arg("who", Several(), "Whose it is"),
    Arg("name", Text(), "What it counts"),
    Arg("value", _AmountOrNone(0), "Where it stands, or none to end it", label="N|none"),
    Keyword("max", _AMOUNT, "The most that it can be"),
    Keyword(
        "refills",
        _RefillMoment(),
        "A rest brings it back to its max; so may its owner's turn, or a short rest",
        bare=True,
        label="turn|short",
    ),
    Keyword(
        "recharge", Number(1, RECHARGE_SIDES), "It fills on a d6 of this or more, as its owner's turn starts"
    ),
    role="player",
    synonyms="add new resource spell slots mana track",
)
def counter(draft: Draft, args: Args) -> None:
    for who in args["who"]:
        name = COUNTERS.spelling(who, args["name"])
        if args["value"] is None:
            _end(draft, who, name)
            continue
        if name not in who.counters:
            _check_name(draft, who, name)
        new = _redefined(who.counters.get(name, Counter(0)), args)
        draft.put(who.with_counter(name, new))
        refills = Span(f", {new.refilling}" if new.refilling else "", "dim")
        draft.say(Private(who, (who, f": {name} ", Span(str(new), "total"), refills)))


def _end(draft: Draft, who: Character, name: str) -> None:
    if name not in who.counters:
        raise Refusal(f"{who.name} has no counter {cite(name)}. {advice(name, who.counters)}")
    draft.put(who.with_counter(name, None))
    draft.say(Private(who, (who, f" no longer counts {name}")))


def _check_name(draft: Draft, who: Character, name: str) -> None:
    """Refuse a new counter the name of a field, other than a later one that the sheet has yet to use."""
    sheet = draft.sheet_of(who)
    field = field_named(name, draft.ruleset.sheet)
    if field and field.later and sheet.get(field.name) in (None, []):
        return
    if field or find(name, (*CHARACTER_KEYS, *LATER_FIELDS, *sheet)):
        raise Refusal(f"{who.name} has a field called {name}. Give the counter another name.")


def _redefined(old: Counter, args: Args) -> Counter:
    """Return a counter as the arguments give it. Without `max=`, it keeps the bounds that it has.

    One that refills and has no maximum takes its present value as that.
    """
    value, most = args["value"], args["max"]
    refills, recharge = args["refills"] or False, args["recharge"]
    if most is None:
        if not refills and not recharge:
            refills, recharge = old.refills, old.recharge
        most = old.max
        if (refills or recharge) and most is None:
            most = value
    if most is not None and value > most:
        raise Refusal(f"{value} is more than its max, which is {most}. To raise that too, add max={value}")
    return Counter(value, most, refills, old.extra, recharge)


@COUNTERS.command(
    "rest",
    "Restore all hit points, drop temporary ones, and fill the counters that refill",
    Arg("who", Several(dead="left out"), "Who rests"),
    Keyword("short", FlagAfterCharacters(), "Heal nothing, and fill only what a short rest fills"),
    Keyword("long", FlagAfterCharacters(), "A whole rest, as it is by default"),
    synonyms="sleep camp recover",
)
def rest(draft: Draft, args: Args) -> None:
    if args["short"] and args["long"]:
        raise Refusal("Choose one of short and long.")
    if args["short"]:
        for who in args["who"]:
            _finish_rest(draft, draft.now(who), short=True)
        return
    refused = []
    for who in args["who"]:
        try:
            restore(draft, who, None)
        except Refusal as refusal:
            refused.append(refusal)
            draft.say(who, " gains nothing from the rest", Private(None, Span(f". {refusal}", "dim")))
        else:
            _finish_rest(draft, draft.put(replace(draft.now(who), temp=0)), short=False)
    if len(refused) == len(args["who"]):
        raise refused[0]


def _finish_rest(draft: Draft, who: Character, short: bool) -> None:
    """Refill a character's counters, say that they rest, and tell the ruleset."""
    refilled = []
    for name, spent in who.counters.items():
        if spent.is_spent and spent.is_filled_by_rest(short):
            who = draft.put(who.with_counter(name, spent.filled()))
            refilled.append(f" · {name} {who.counters[name]}")
    rests = " takes a short rest" if short else (" rests", show_hp(who))
    draft.say(who, rests, Private(who, Span("".join(refilled), "dim")))
    if not short:
        let_fall(draft, who, "rest")
    with draft.optionally_under(draft.ruleset, "take note of the rest"):
        draft.ruleset.on_rest(draft, draft.actor(who), short)
