"""The part of `effect` that is about a ruleset's conditions: their names, their values and their event."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple, cast

from engine.api.kinds import Args, Number, Text
from engine.api.ruleset import CONDITIONS_OPTION, PluginFailure
from engine.api.scene import Private, Scene
from engine.base import limits
from engine.base.errors import Refusal
from engine.base.lines import Span
from engine.base.text import closest, fold, quote
from engine.model.campaign import Character
from engine.parsing.match import Fit, Match
from engine.parsing.matching import Phrased, matches
from engine.parsing.usage import refusals_about
from engine.runtime.draft import Draft
from engine.runtime.words import Assignment, Word


class _Name(Text):
    """Any name, which completes from the ruleset's conditions."""

    def choices(self, scene: Scene, args: Args) -> Sequence[str]:
        return [condition.name for condition in cast(Draft, scene).ruleset.conditions]


class EffectName(_Name, Phrased):
    """An effect's name. If it is that of a condition with a value, the value may follow: `frightened 2`."""

    def matches(self, words: Sequence[Word], draft: Draft, args: Args) -> Iterator[Match]:
        for match in matches(_Name(), words, draft, args):
            after = words[len(match.fits) :]
            condition = draft.ruleset._condition(match.value)
            if condition and condition.most and after and after[0].text.isdecimal():
                name = f"{match.value} {after[0].text}"
                yield Match(name, (*match.fits, Fit.EXACT), quote(name))
            yield match


class TypedEffect(NamedTuple):
    """An effect's name, the value that was typed for it, and its other assignments."""

    name: str
    value: int | None
    bonuses: Sequence[Assignment]

    def value_on(self, draft: Draft, bearer: Character) -> int | None:
        """Return the value that it gives someone: as typed, or else 1 more than they have. Most have none."""
        condition = draft.ruleset._condition(self.name)
        if self.value or not condition or not condition.most:
            return self.value
        return min(condition.most, draft.actor(bearer).conditions.get(condition.name, 0) + 1)


def read_name(draft: Draft, typed: str, assignments: Sequence[Assignment]) -> TypedEffect:
    """Take a condition's value from after its name, or from `value=`."""
    name, _, number = typed.rpartition(" ")
    if not number.isdecimal() or draft.ruleset._condition(typed):
        name, number = typed, ""
    condition = draft.ruleset._condition(name)
    if not condition or not condition.most:
        return TypedEffect(typed, None, assignments)
    bonuses = []
    for assignment in assignments:
        if fold(assignment.key) == "value" and assignment.operator == "=":
            number = assignment.value
        else:
            bonuses.append(assignment)
    if not number:
        return TypedEffect(name, None, bonuses)
    with refusals_about(condition.name):
        return TypedEffect(name, Number(1, condition.most).read(number), bonuses)


def warn_of_near_miss(draft: Draft, name: str) -> None:
    """Tell the game master if a label looks like a condition misspelled, since it will change no roll."""
    if draft.ruleset._condition(name) or not draft.options.get(CONDITIONS_OPTION):
        return
    near = closest(name, [condition.name for condition in draft.ruleset.conditions], likeness=0.8)
    if near:
        draft.report.say_to_gm(Span(f"{name} is only a label. The condition is {near}.", "dim"))


@contextmanager
def taking_hold(draft: Draft, bearer: Character, name: str) -> Iterator[None]:
    """Tell the ruleset of the effect that the block puts on someone. If it refuses, take back the block's work."""
    before, line_count = draft.campaign, len(draft.report.lines)
    yield
    objection = _tell_ruleset(draft, bearer, name)
    if objection:
        draft.campaign = before
        del draft.report.lines[line_count:]
        reason = Private(None, Span(f" ({objection})", "dim"))
        with draft.report.concerning(bearer):
            draft.say(bearer, " does not gain ", Span(name, "mixed"), reason)


def _tell_ruleset(draft: Draft, bearer: Character, name: str) -> Refusal | None:
    """Tell the ruleset of an effect, if it is one of its conditions. Return its refusal, if it has one."""
    condition, who = draft.ruleset._condition(name), draft.actor(bearer)
    if not condition or condition.name not in who.conditions:
        return None
    if draft.depth > limits.NESTING:
        raise Refusal(f"Conditions bring on one another at most {limits.NESTING} deep.")
    objection = None
    draft.depth += 1
    with draft.optionally_under(draft.ruleset, f"take note of {condition.name}"):
        try:
            draft.ruleset.on_condition(draft, who, condition.name)
        except PluginFailure:
            raise
        except Refusal as refusal:
            objection = refusal
    draft.depth -= 1
    return objection
