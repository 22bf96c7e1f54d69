"""Dice that are thrown once for everyone who rolls, as the damage of a blast is."""

from collections.abc import Mapping, Sequence

from engine.api.declarations import ASK
from engine.api.pools import Formula
from engine.api.scene import Part, Private, show_sum
from engine.base.errors import Refusal
from engine.base.lines import Span
from engine.base.text import find, fold, quote
from engine.dice.parser import parse
from engine.model.campaign import Character
from engine.runtime.call import Call
from engine.runtime.damage import blow_of
from engine.runtime.draft import Draft
from engine.runtime.words import split


def throw_shared(draft: Draft, call: Call) -> tuple[dict[str, str], list[Part]]:
    """Throw the dice of each keyword that is thrown `once`. Return what each came to, and the lines to say.

    What they came to is notation with no dice in it, which keeps the kinds of damage: `14[fire]+7[cold]`.
    """
    settled, lines = {}, []
    for keyword in call.command.keywords:
        if not keyword.once or not call.args[keyword.name]:
            continue
        expression = parse(call.args[keyword.name])
        if expression.references:
            raise Refusal(f"{keyword.name}= is thrown once for all, so it cannot read anyone's sheet.")
        if not expression.has_dice:
            continue
        formula = Formula(expression, key=f"{keyword.name}-dice")
        is_unseen = all(actor.hidden for actor in call.actors)
        thrown = draft.throw(formula, secret=is_unseen)
        blow = blow_of(formula, thrown, draft.ruleset)
        settled[keyword.name] = "+".join(_spelled(kind, amount, len(blow)) for kind, amount in blow.items())
        line: Part = Span(f"{keyword.name} ", "dim"), show_sum(None, thrown.shown, (), thrown.value)
        lines.append(Private(None, line) if is_unseen else line)
    return settled, lines


def with_settled(spelling: str, settled: Mapping[str, str]) -> list[str]:
    """Return the words of a line, with what these keywords' dice came to in place of the dice."""
    words = split(spelling).words
    kept = [word.raw for word in words if not (word.assignment and find(word.key, settled))]
    return [*kept, *(f"{name}={quote(amount)}" for name, amount in settled.items())]


def asks_players(call: Call) -> bool:
    """Say whether a line has the flag `ask`, and that is not one of the ruleset's own."""
    return bool(call.args.get(ASK.name)) and ASK in call.command.keywords


def call_on(draft: Draft, call: Call, asked: Sequence[Character], settled: Mapping[str, str]) -> None:
    """Call for a roll from those who are to make their own, against the dice that have been thrown for all."""
    words = with_settled(call.after_who, settled)
    words = [word for word in words if fold(word.partition("=")[0]) != ASK.name]
    if call.note:
        words.append(f"# {call.note}")
    draft.say_preamble()
    for who in asked:
        draft.call_for(draft.actor(who), call.command.name, *words)


def _spelled(kind: str, amount: int, part_count: int) -> str:
    if kind or part_count > 1:
        return f"{amount}[{kind or 'other'}]"
    return str(amount)
