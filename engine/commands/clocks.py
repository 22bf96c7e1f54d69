"""Progress clocks: a threat or a project, as segments that fill."""

from typing import NotRequired, TypedDict, cast

from engine.api.declarations import DICE, Arg, Keyword
from engine.api.kinds import Args, Flag, Number, Text
from engine.api.scene import Part, show_sum
from engine.base import limits
from engine.base.lines import Span
from engine.commands.amounts import formula_of
from engine.commands.subjects import keep_record
from engine.model.campaign import with_key
from engine.model.merge_rules import as_count, as_hidden
from engine.model.seats import EVERYONE, GM_ONLY
from engine.parsing.common_kinds import Notation, RecordName
from engine.runtime.draft import Draft
from engine.storage.campaign.records import InRecap, ReadingContext, RecordKind, table_of

_SIZE = Number(1, limits.SEGMENTS)
_MOST_DRAWN = 12
_read_fields = table_of({"size": _SIZE.read, "filled": Number(0).read, "hidden": Flag().read}, ["size"])


class Clock(TypedDict):
    """A clock as the file has it, where 0 and false are left out."""

    size: int
    filled: NotRequired[int]
    hidden: NotRequired[bool]


def _read(value: object, where: str, context: ReadingContext) -> Clock:
    clock = _read_fields(value, where, context)
    if "size" in clock and clock.get("filled", 0) > clock["size"]:
        context.faults.error(f"{where}.filled", f"This is more than its size, which is {clock['size']}.")
    return cast(Clock, clock)


def _with_filled(clock: Clock, filled: int) -> Clock:
    """Return a clock with this many segments filled, or the nearest that its size allows."""
    return cast(Clock, with_key(clock, "filled", max(0, min(filled, clock["size"])) or None))


def _with_hidden(clock: Clock, hidden: bool) -> Clock:
    return cast(Clock, with_key(clock, "hidden", hidden or None))


def _is_full(clock: Clock) -> bool:
    return clock.get("filled") == clock["size"]


def segments(clock: Clock) -> str:
    """Draw a clock. One with too many segments to count by eye is only a fraction."""
    filled, size = clock.get("filled", 0), clock["size"]
    if size > _MOST_DRAWN:
        return f"{filled}/{size}"
    return f"{'●' * filled}{'○' * (size - filled)} {filled}/{size}"


def show_clock(name: str, clock: Clock) -> Part:
    """Write a clock's name and its segments, and say if it is full."""
    parts: list[Part] = [Span(name, "name"), " ", Span(segments(clock), "kept")]
    if _is_full(clock):
        parts.append(Span("  FULL", "bad"))
    return parts


def _summary(clock: Clock) -> str:
    if clock.get("hidden"):
        return f"{segments(clock)} hidden"
    return segments(clock)


CLOCKS: RecordKind[Clock] = RecordKind(
    "clocks",
    "clock",
    _read,
    family="Pages, scenes and clocks",
    audience=lambda clock: GM_ONLY if clock.get("hidden") else EVERYONE,
    with_hidden=_with_hidden,
    erasable=True,
    traced="filled",
    summary=_summary,
    to_json=lambda clock: {
        "filled": clock.get("filled", 0),
        "size": clock["size"],
        "hidden": "hidden" in clock,
    },
    line=show_clock,
    details=lambda clock: {"filled": clock.get("filled", 0), "full": _is_full(clock)},
    in_recap=InRecap(verbs=("tick",), detail="filled", latest_only=True),
    merges={"filled": as_count, "hidden": as_hidden},
    after_merge=lambda clock, earlier, later: _with_filled(clock, clock.get("filled", 0)),
)


@CLOCKS.command(
    "clock",
    "Make a progress clock, or change its size",
    Arg("name", Text(), "What it counts towards"),
    Arg("size", _SIZE, "How many segments"),
    Keyword("hidden", Flag(), "Unknown to the players until revealed"),
    rehearsed=True,
    synonyms="new countdown timer",
)
def clock(draft: Draft, args: Args) -> None:
    name = CLOCKS.spelling(draft.campaign, args["name"])
    old = CLOCKS.of(draft.campaign).get(name, Clock(size=args["size"]))
    new = _with_filled({**old, "size": args["size"]}, old.get("filled", 0))
    if args["hidden"]:
        new["hidden"] = True
    keep_record(draft, CLOCKS, name, new)
    remark = " (hidden)" if "hidden" in new else ""
    draft.say(Span("Clock ", "label"), show_clock(name, new), Span(remark, "dim"))


@CLOCKS.command(
    "tick",
    "Fill segments of a clock",
    Arg("clock", RecordName(CLOCKS), "Which clock"),
    Arg(
        "amount",
        Notation(),
        "How many: a number, which may be negative, or dice; by default, 1",
        optional=True,
    ),
    DICE,
    rehearsed=True,
)
def tick(draft: Draft, args: Args) -> None:
    name, amount = args["clock"], 1
    working: Part = ""
    expression = args["amount"]
    if expression:
        thrown = draft.throw(formula_of(draft, expression, None))
        amount = thrown.value
        if expression.has_dice:
            working, draft.report.total = show_sum(None, thrown.shown, (), amount), amount
    old = CLOCKS.of(draft.campaign)[name]
    new = _with_filled(old, old.get("filled", 0) + amount)
    keep_record(draft, CLOCKS, name, new)
    gained = new.get("filled", 0) - old.get("filled", 0)
    draft.say(Span(f"{gained:+} ", "label"), show_clock(name, new))
    draft.say(working)
