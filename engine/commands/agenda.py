"""The game master's agenda: scheduling commands, listing them and cancelling them."""

from collections.abc import Sequence
from random import Random

from engine.api.declarations import Arg, common
from engine.api.kinds import Args, Number
from engine.base import limits
from engine.base.errors import Refusal
from engine.base.lines import Span, Spans
from engine.base.text import cite, clean, plain, slug
from engine.commands.catalogue import Catalogue, CatalogueName
from engine.commands.dates import date_text, keep_time
from engine.commands.schedule import AGENDA, Coming, Scheduled, coming, repeats, run_step
from engine.commands.steps import LineStep, steps_of
from engine.commands.waiting import PASSING_TIME, refuse_if_scheduled
from engine.dice.source import DiceSource
from engine.log.replies import Reply
from engine.model.calendar import calendar_of
from engine.model.campaign import Tree
from engine.model.moments import later_by, spell_length, spell_moment
from engine.parsing.common_kinds import Nested, Words
from engine.parsing.dispatch import interpret
from engine.parsing.units import Unit
from engine.runtime.draft import Draft
from engine.runtime.parts import NotAPart
from engine.runtime.words import Phrase
from engine.storage.campaign.records import free_key

_LONGEST_NAME = 32
_UNIT = Arg("unit", Unit(), "Minutes, hours, days or weeks")
_COMMAND = Arg("command", Nested(is_run=True), "Any command or macro that passes no time")


@common(
    "every",
    "Schedule a command to repeat, counting from now",
    Arg("count", Number(1), "How many; by default, 1", optional=True, label="N"),
    _UNIT,
    _COMMAND,
)
def every(draft: Draft, args: Args) -> None:
    _schedule(draft, args["command"], (args["count"] or 1) * args["unit"], is_repeated=True)


@common(
    "after",
    "Schedule a command to run once, counting from now",
    Arg("count", Number(1), "How many", label="N"),
    _UNIT,
    _COMMAND,
)
def after(draft: Draft, args: Args) -> None:
    _schedule(draft, args["command"], args["count"] * args["unit"], is_repeated=False)


def _schedule(draft: Draft, line: Phrase, length: int, is_repeated: bool) -> None:
    if len(AGENDA.of(draft.campaign)) >= limits.SCHEDULED:
        raise Refusal(f"A campaign has at most {limits.SCHEDULED} scheduled commands. Cancel one first.")
    doubts = []
    if not draft.is_scheduled:  # Otherwise this is itself being tried, or was tried when it was typed.
        doubts = _check(draft, line)
    due = later_by(keep_time(draft), length)
    item = Scheduled(command=str(line), due=spell_moment(due))
    if is_repeated:
        item["every"] = spell_length(length)
    draft.put_record(AGENDA, _free_name(draft, item["command"]), item)
    when = f"{repeats(item)}, from " if is_repeated else "for "
    draft.report.say_to_gm(Span("Scheduled ", "label"), when, date_text(draft, due), f": {line}")
    for doubt in doubts:
        draft.report.say_to_gm(Span(f"As things stand, it would be refused. {doubt}", "mixed"))


def _check(draft: Draft, line: Phrase) -> list[str]:
    """Refuse a line that could never be run. Return what would refuse it today, which may have changed by then."""
    trial = draft.scratch()
    trial.campaign, trial.dice, trial.is_scheduled = draft.campaign, DiceSource(Random()), True
    steps = list(steps_of(trial, line))
    if any(step.command.run in PASSING_TIME for step in steps):
        refuse_if_scheduled(trial)
    doubts: list[str] = []
    for step in steps:
        if not doubts:  # A later command may name what an earlier one makes.
            _check_names(trial, step)
        for failure in run_step(trial, step):
            if isinstance(failure.refusal, NotAPart):
                raise failure.refusal
            doubts.append(str(failure.refusal))
    return doubts


def _check_names(draft: Draft, step: LineStep) -> None:
    """Refuse a command that cannot be read, or that names a table or a creature which there is not."""
    call = interpret(draft, step.line)
    for arg in call.command.positional:
        if isinstance(arg.kind, CatalogueName) and call.args[arg.name]:
            Catalogue(draft, arg.kind.of).find(call.args[arg.name], call.command)


def _free_name(draft: Draft, command: str) -> str:
    """Make an item's name from its command, so that two machines give different items different names."""
    stem = slug(command)[:_LONGEST_NAME].rstrip("-") or "item"
    return free_key(stem, AGENDA.of(draft.campaign))


def agenda_json(draft: Draft) -> list[Tree]:
    """Return the agenda as JSON has it, soonest first."""
    calendar = calendar_of(draft.campaign)
    return [
        {"command": item["command"], "every": item.get("every"), "due": calendar.date(due)._asdict()}
        for _, item, due in coming(draft.campaign)
    ]


@common("agenda", "List what is scheduled, soonest first")
def agenda(draft: Draft, args: Args) -> None:
    items = coming(draft.campaign)
    lines: list[Spans] = [
        (
            Span(f"{number:>2}  ", "kept"),
            Span(date_text(draft, due), "name"),
            Span(f"  {clean(item['command'])}"),
            Span(f" · {repeats(item)}", "dim"),
        )
        for number, (_, item, due) in enumerate(items, 1)
    ]
    if lines:
        lines += [(), (Span(f"To cancel one: {draft.verb('agenda')} cancel NUMBER", "dim"),)]
    else:
        lines = [(Span(f"Nothing is scheduled. Try: {draft.verb('after')} 3 days note The moon is full"),)]
    draft.answer = Reply(title="Agenda", lines=lines, details={"agenda": agenda_json(draft)})


def _commands(draft: Draft) -> list[str]:
    return [item["command"] for item in draft.records(AGENDA).values()]


@common(
    "agenda cancel",
    "Cancel a scheduled command",
    Arg("item", Words(limits.LINE, suggest=_commands), "Its number in the agenda, or some of its words"),
    rehearsed=True,
)
def agenda_cancel(draft: Draft, args: Args) -> None:
    name, item, _ = _item_meant(coming(draft.campaign), args["item"])
    draft.put_record(AGENDA, name, None)
    draft.report.say_to_gm(Span("Cancelled ", "label"), item["command"], Span(f" · {repeats(item)}", "dim"))


def _item_meant(items: Sequence[Coming], typed: str) -> Coming:
    """Return the item with this number or this command, or else the only one that has these words."""
    numbered = {str(number): item for number, item in enumerate(items, 1)}
    if typed in numbered:
        return numbered[typed]
    wanted = plain(typed)
    found = [each for each in items if wanted == plain(each.item["command"])]
    if not found and not typed.isdecimal():
        found = [each for each in items if wanted in plain(each.item["command"])]
    if not found:
        raise Refusal(f"The agenda has no item {cite(typed)}.")
    if len(found) > 1:
        raise Refusal(f"{len(found)} items of the agenda have {cite(typed)}. Give its number.")
    return found[0]


COMMANDS = (every, after, agenda, agenda_cancel)
