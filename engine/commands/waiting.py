"""Passing the world's time, and setting the date."""

import re
from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager
from itertools import takewhile
from typing import NamedTuple

from engine.api.declarations import DICE, Arg, common
from engine.api.kinds import Args
from engine.api.scene import Part
from engine.base import limits
from engine.base.errors import Refusal
from engine.base.lines import Span
from engine.base.text import count
from engine.commands.amounts import roll_amount
from engine.commands.dates import TIME, date_text, set_now
from engine.commands.retelling import TimedEvent, retold
from engine.commands.schedule import AGENDA, Coming, Failure, coming, count_runs, run_step, unless_too_much
from engine.commands.steps import steps_of
from engine.dice.parser import looks_like_dice
from engine.log.replies import Reply
from engine.model.calendar import calendar_of, now_in
from engine.model.campaign import Campaign, Character
from engine.model.moments import (
    DAY,
    day_of,
    later_by,
    length_in_words,
    moment_at,
    read_moment,
    read_time_of_day,
    spell_moment,
)
from engine.parsing.common_kinds import Notation, Words
from engine.parsing.match import Match
from engine.parsing.matching import Phrased, matches
from engine.parsing.units import Unit
from engine.runtime.conditions import show_ending
from engine.runtime.draft import Draft
from engine.runtime.parts import NotAPart, part_of
from engine.runtime.words import Word, as_typed, split
from engine.storage.merging.repeats import deed_between

_LESS = "Wait for less, or set the date."
# The end of a date, if it is meant for a time of day.
_TIME_AT_END = re.compile(r"(\S*:\S*( [ap]m)?|\b[0-9]+ ?[ap]m|\bnoon|\bmidnight)$", re.IGNORECASE)


def refuse_if_scheduled(draft: Draft) -> None:
    """Refuse to move the time from within a scheduled command."""
    if draft.is_scheduled:
        raise NotAPart("A scheduled command may not itself pass time, or set the date.")


class _AmountOfTime(Notation, Phrased):
    """A number or dice, which end where a plain word begins: that is meant for the unit."""

    def matches(self, words: Sequence[Word], draft: Draft, args: Args) -> Iterator[Match]:
        amount = list(takewhile(lambda word: not word.text.isalpha(), words))
        advice = f"Give a whole number or dice, and then one unit, as in: {draft.verb('wait')} 90 minutes"
        if not amount or not looks_like_dice(as_typed(amount)):
            raise Refusal(advice)
        try:
            yield from matches(Notation(), amount, draft, args)
        except Refusal:
            raise Refusal(advice) from None


@common(
    "wait",
    "Pass time. What is scheduled happens, and effects run out",
    Arg("amount", _AmountOfTime(), "How many: a number, or dice"),
    Arg("unit", Unit(), "Minutes, hours, days or weeks"),
    DICE,
)
def wait(draft: Draft, args: Args) -> None:
    expression = args["amount"]
    if expression.text.startswith("-"):
        raise Refusal("Time only goes forward. To take back a wait, use undo.")
    amount, working = roll_amount(draft, expression)
    if not amount and not expression.has_dice:
        raise Refusal("That is no time at all.")
    _pass_time(draft, amount * args["unit"], working)
    if expression.has_dice:
        draft.report.total = amount


@common(
    "wait until",
    "Pass time until it is next this time of day",
    Arg("time", Words(), "Such as 18:00, 6pm or noon", label="HH:MM"),
)
def wait_until(draft: Draft, args: Args) -> None:
    _pass_time(draft, (read_time_of_day(args["time"]) - now_in(draft.campaign)) % DAY or DAY)


def _pass_time(draft: Draft, length: int, working: Part = "") -> None:
    refuse_if_scheduled(draft)
    now, report = now_in(draft.campaign), draft.report
    end = later_by(now, length)
    runs = sum(count_runs(item, now, end) for item in AGENDA.of(draft.campaign).values())
    if runs > limits.RUNS_IN_A_WAIT:
        raise Refusal(
            f"That wait would run {runs:,} scheduled commands, and the limit is {limits.RUNS_IN_A_WAIT:,}. {_LESS}"
        )
    report.withheld = True  # Always, or players could tell the waits in which something secret happened.
    date = calendar_of(draft.campaign).date(end)
    is_new_day = date.day != day_of(now)
    words = length_in_words(length)
    line: list[Part] = [Span(words.capitalize(), "total"), " passes" if _is_singular(words) else " pass"]
    if not is_new_day:
        line.append(Span(f" · {date.text}", "dim"))
    draft.say(line)
    draft.say(working)

    draft.is_scheduled = True
    try:
        events = _Passing(draft).until(end)
    except Refusal as past_a_limit:
        raise Refusal(f"{past_a_limit} {_LESS}") from None
    draft.is_scheduled = False
    report.lines += retold(events, date)
    # The results were the scheduled commands'. A handout stays, so that it opens on the players' screens.
    report.total, report.outcome = None, None
    handouts = [kind.noun for kind in draft.kinds if kind.is_handout]
    report.details = {key: value for key, value in report.details.items() if key in handouts}
    if is_new_day:
        draft.say(Span(date.text, "rule"))


def _is_singular(length: str) -> bool:
    number, _, *smaller_units = length.split()
    return number in ("1", "no") and not smaller_units


class _Passing:
    """One passing of time, from each moment at which something happens to the next."""

    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._calendar = calendar_of(draft.campaign)
        self._events: list[TimedEvent] = []
        self._runs = 0

    def until(self, end: int) -> list[TimedEvent]:
        """Pass the time up to a moment, and return what happened. Effects end before commands due with them."""
        draft = self._draft
        while True:
            items = coming(draft.campaign)
            moments = [item.due for item in items]
            moments += [effect.ends for effect in _timed_effects(draft.campaign)]
            moment = max(now_in(draft.campaign), min([end, *moments]))
            set_now(draft, moment)
            self._end_effects(moment)
            for item in items:
                if item.due == moment and item.name in AGENDA.of(draft.campaign):
                    self._run(item)
            if moment == end:
                return self._events

    def _end_effects(self, moment: int) -> None:
        draft = self._draft
        for bearer, name, ends in _timed_effects(draft.campaign):
            if ends <= moment:
                draft.put(draft.now(bearer).with_effect(name, None))
                with self._event(("ending", bearer.id, name)):
                    draft.say(show_ending(bearer, name))

    def _run(self, due: Coming) -> None:
        """Run an item. Each command of a macro stands or falls by itself."""
        draft, command = self._draft, due.item["command"]
        self._runs += 1
        if self._runs > limits.RUNS_IN_A_WAIT:
            raise Refusal(
                f"Scheduled commands have scheduled more, and the limit is {limits.RUNS_IN_A_WAIT:,}."
            )
        if "every" not in due.item:
            with part_of(draft):
                draft.put_record(AGENDA, due.name, None)
        before, failures = draft.campaign, []
        try:
            steps = list(steps_of(draft, split(command)))
        except Refusal as refusal:
            steps, failures = [], [Failure(unless_too_much(draft, refusal))]
        for number, step in enumerate(steps):
            with self._event(("step", due.name, number)):
                failures += run_step(draft, step)
        deed = deed_between(before, draft.campaign)
        if deed:
            draft.report.memo.setdefault("once", {})[f"{due.name}, {spell_moment(due.due)}"] = deed
        with self._event(("failures", due.name)):
            for failure in failures:
                draft.report.say_to_gm(_show_failure(command, failure))

    @contextmanager
    def _event(self, series: Hashable) -> Iterator[None]:
        """Take the lines said meanwhile out of the entry, to be retold."""
        report = self._draft.report
        throw_count = len(report.throws)
        with self._draft.lines_held() as lines:
            yield
        date = self._calendar.date(now_in(self._draft.campaign))
        has_dice = len(report.throws) > throw_count
        self._events.append(TimedEvent(series, date, lines, has_dice))


class _TimedEffect(NamedTuple):
    """An effect that lasts for a time, and the moment when it `ends`."""

    bearer: Character
    name: str
    ends: int


def _timed_effects(campaign: Campaign) -> list[_TimedEffect]:
    return [
        _TimedEffect(bearer, name, read_moment(effect.lasts_until))
        for bearer in campaign.characters.values()
        for name, effect in bearer.effects.items()
        if effect.lasts_until
    ]


def _show_failure(command: str, failure: Failure) -> Part:
    first_line = str(failure.refusal).splitlines()[0]
    reason = Span(f" · {first_line.removesuffix('.')}", "dim")
    if failure.member:
        return Span(failure.member, "name"), Span(" went short", "bad"), reason
    return Span("Not done: ", "bad"), command, reason


@common(
    "date",
    "Show the date. The game master may set it, without anything happening",
    Arg("when", Words(), "Such as day 4, 11:30, or a date of the calendar", optional=True),
    role="watcher",
    rehearsed=True,
)
def date(draft: Draft, args: Args) -> None:
    now = now_in(draft.campaign)
    if not args["when"]:
        today = calendar_of(draft.campaign).date(now)
        draft.answer = Reply(title="The date", lines=[(Span(today.text),)], details={"date": today._asdict()})
        return
    if not draft.seat.is_gm:
        raise Refusal("Only the game master can set the date.")
    refuse_if_scheduled(draft)
    moment = _moment_named(draft, args["when"])
    if moment < now and TIME.of(draft.campaign):
        raise Refusal(
            f"It is already {date_text(draft, now)}, and time only goes forward. To go back, use undo."
        )
    set_now(draft, moment)
    draft.say(Span(date_text(draft, moment), "rule"))
    overdue = sum(item.due == moment for item in coming(draft.campaign))
    overdue += sum(effect.ends <= moment for effect in _timed_effects(draft.campaign))
    if overdue:
        draft.report.say_to_gm(
            Span(f"Overdue, and left for the next wait: {count(overdue, 'event')}", "mixed")
        )


def _moment_named(draft: Draft, text: str) -> int:
    """Read a date, a time of day, or both. Whichever is left out stays as it is."""
    now = now_in(draft.campaign)
    day, time_of_day = day_of(now), now % DAY
    text = " ".join(text.replace(",", " ").split())
    time = _TIME_AT_END.search(text)
    if time:
        time_of_day, text = read_time_of_day(time[0]), text[: time.start()]
    if text:
        day = calendar_of(draft.campaign).day_named(text, day)
    return moment_at(day, time_of_day)


# What a scheduled command may not be.
PASSING_TIME = (wait.run, wait_until.run, date.run)
COMMANDS = (wait, wait_until, date)
