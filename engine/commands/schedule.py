"""A scheduled command: when it falls due, and how it is run with nobody there to mend a refusal."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, NotRequired, TypedDict, cast

from engine.api.kinds import Text
from engine.base import limits
from engine.base.errors import Refusal
from engine.commands.dates import FAMILY, stored_moment
from engine.commands.steps import LineStep
from engine.model.calendar import now_in
from engine.model.campaign import Campaign, Character
from engine.model.moments import START, read_length, read_moment, spell_length
from engine.parsing.dispatch import execute, interpret
from engine.runtime.call import Call
from engine.runtime.draft import Draft
from engine.runtime.parts import part_of
from engine.storage.campaign.records import ReadingContext, RecordKind, table_of

# A run counts as so many dice for each character whom it names, so that no wait keeps the other seats long.
_DICE_PER_CHARACTER = 2


class Scheduled(TypedDict):
    """An item of the agenda. One that repeats keeps the time when it was first `due`, so a run changes nothing."""

    command: str
    due: NotRequired[str]
    every: NotRequired[str]


def _stored_length(value: object) -> str:
    return spell_length(read_length(Text().read(value)))


_read_fields = table_of(
    {"command": Text(limits.LINE).read, "due": stored_moment, "every": _stored_length}, ["command"]
)


def _read(value: object, where: str, context: ReadingContext) -> Scheduled:
    item = _read_fields(value, where, context)
    if "due" not in item and "every" not in item:
        context.faults.error(where, 'It needs a time, such as due = "day 4, 11:30" or every = "day".')
    return cast(Scheduled, item)


def _check_number(items: Mapping[str, Scheduled], context: ReadingContext) -> None:
    if len(items) > limits.SCHEDULED:
        context.faults.warn("agenda", f"Nothing more can be scheduled: the limit is {limits.SCHEDULED}.")


def repeats(item: Scheduled) -> str:
    """Say how often an item is run: "every 2 days", or "once"."""
    if "every" in item:
        return f"every {item['every']}"
    return "once"


AGENDA: RecordKind[Scheduled] = RecordKind(
    "agenda",
    "scheduled command",
    _read,
    family=FAMILY,
    check=_check_number,
    summary=lambda item: f"{repeats(item)}: {item['command']}",
    shown=False,
    words=lambda item: item["command"],
)


def next_due(item: Scheduled, now: int) -> int:
    """Return when an item is next run. One that is run once, and that `date` has passed over, is due now."""
    first = read_moment(item["due"]) if "due" in item else START
    if "every" not in item:
        return max(first, now)
    if first > now:
        return first
    period = read_length(item["every"])
    return now + period - (now - first) % period


def count_runs(item: Scheduled, now: int, end: int) -> int:
    """Count the times that an item is run between now and a later moment."""
    due = next_due(item, now)
    if due > end:
        return 0
    if "every" not in item:
        return 1
    return 1 + (end - due) // read_length(item["every"])


class Coming(NamedTuple):
    """An item of the agenda, with its name in the file and the moment when it is next run."""

    name: str
    item: Scheduled
    due: int


def coming(campaign: Campaign) -> list[Coming]:
    """Return the agenda, soonest first. Items that are due together keep the order of the file."""
    now = now_in(campaign)
    items = [Coming(name, item, next_due(item, now)) for name, item in AGENDA.of(campaign).items()]
    return sorted(items, key=lambda item: item.due)


class Failure(NamedTuple):
    """Why a scheduled command was refused: for one `member` of its group, or else altogether."""

    refusal: Refusal
    member: str | None = None


def run_step(draft: Draft, step: LineStep) -> list[Failure]:
    """Run one scheduled command as a part of the entry. If it is refused for a group, run it for each."""
    draft.selected = None
    try:
        step.check_can_be_a_part()
        call = interpret(draft, step.line)
    except Refusal as refusal:
        return [Failure(unless_too_much(draft, refusal))]
    draft.dice.charge(_DICE_PER_CHARACTER * len(call.named))
    refused = _attempt(draft, call, step.is_secret)
    if not refused:
        return []
    members = list(_for_each(call))
    if len(members) < 2:
        return [Failure(refused)]
    failures = []
    for name, own_call in members:
        refused = _attempt(draft, own_call, step.is_secret)
        if refused:
            failures.append(Failure(refused, name))
    return failures


def _attempt(draft: Draft, call: Call, is_secret: bool) -> Refusal | None:
    """Run a call, and return its refusal if it has one."""
    try:
        with part_of(draft) as report:
            if is_secret:
                report.make_secret()
            execute(draft, call)
    except Refusal as refusal:
        return unless_too_much(draft, refusal)
    return None


def unless_too_much(draft: Draft, refusal: Refusal) -> Refusal:
    """Return the refusal of one run. If the whole entry is past its limit of work, raise that instead."""
    draft.dice.charge(0)
    return refusal


def _for_each(call: Call) -> Iterator[tuple[str, Call]]:
    """Yield the name of each one whom a call is for, with the call as it would be for them alone."""
    group: Sequence[object] = call.actors
    if call.command.common and isinstance(call.args.get("who"), list):
        group = call.args["who"]
    for member in group:
        args = {**call.args, "who": [member]}
        if isinstance(member, Character):
            yield member.name, call._replace(args=args, actors=[member])
        elif member == "stash":
            yield "The stash", call._replace(args=args, actors=[])
