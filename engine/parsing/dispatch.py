"""Finds the command that a line means, checks that the seat may use it, and runs it on the draft."""

from typing import TYPE_CHECKING

from engine.api.declarations import FACES, Command
from engine.api.ruleset import blamed_on
from engine.base import limits
from engine.base.errors import Refusal
from engine.base.text import cite, closest, find, fold, listing
from engine.dice.parser import looks_like_dice
from engine.parsing.binder import Binder, Call
from engine.runtime.words import Phrase, split

if TYPE_CHECKING:
    from engine.runtime.draft import Draft

_LEAD_TO_ROLLS = ("secret", "amend", "answer", "draw")


def perform(draft: "Draft", phrase: Phrase) -> Call:
    call = interpret(draft, phrase)
    execute(draft, call)
    return call


def interpret(draft: "Draft", phrase: Phrase) -> Call:
    command, arguments = look_up(draft, phrase)
    with blamed_on(draft.ruleset, unless=command.common):
        return Binder(command, arguments, draft).bind()


def look_up(draft: "Draft", phrase: Phrase) -> tuple[Command, Phrase]:
    """Return the command that a phrase begins with, and the rest of the phrase."""
    words, note = _expand(draft, phrase)
    if not words:
        raise Refusal("Type a command, such as roll 1d20, or help.")
    for size in (2, 1):
        if command := draft.commands.get(" ".join(fold(word.text) for word in words[:size])):
            _check_role(draft, command)
            return command, Phrase(words[len(command.name.split()) :], note)
    if not looks_like_dice(words[0].text):
        raise _unknown(draft, words[0].text)
    _check_role(draft, draft.commands["roll"])
    if draft.seat.is_gm and not any("@" in word.text for word in words):
        draft.selected = None  # The game master's bare dice are nobody's.
    return draft.commands["roll"], Phrase(words, note)


def execute(draft: "Draft", call: Call) -> None:
    command, report = call.command, draft.report
    draft.depth += 1
    if draft.depth > limits.NESTING:
        raise Refusal(f"Commands and macros nest at most {limits.NESTING} deep.")
    if draft.counting and not (command.rolls or command.name in _LEAD_TO_ROLLS):
        raise Refusal(f"{command.name} is not a roll, so it has no odds.")
    for keyword in command.keywords:
        if keyword.kind is FACES and call.args[keyword.name]:
            draft.dice.type_in(keyword.name, call.args[keyword.name])
    report.begin(call)
    if command.common:
        command.run(draft, call.args)
        return
    with blamed_on(draft.ruleset):
        for args in [{**call.args, "who": draft.actor(it)} for it in call.actors] or [dict(call.args)]:
            command.run(draft, args)


def _expand(draft: "Draft", phrase: Phrase) -> Phrase:
    macros = draft.campaign.macros if draft.seat.is_gm else {}
    for _ in range(limits.NESTING + 1):
        if not (name := phrase.words and find(phrase.words[0].text, macros)):
            return phrase
        phrase = split(macros[name]).then(Phrase(phrase.words[1:], phrase.note))
        draft.report.withheld = True
        if len(str(phrase)) > limits.LINE:
            raise Refusal(f"That macro makes a line of more than {limits.LINE:,} characters.")
        if fold(name) in draft.commands and phrase.words and fold(phrase.words[0].text) == fold(name):
            return phrase  # A macro that shadows a verb may go on to use it.
    raise Refusal(f"Macros nest at most {limits.NESTING} deep. Does one call itself?")


def _check_role(draft: "Draft", command: Command) -> None:
    if draft.seat.may(command.role):
        return
    if draft.seat.role == "watcher":
        raise Refusal("This seat only watches.")
    if command.role == "host":
        raise Refusal(f"{command.name} works only on the machine that has the campaign.")
    raise Refusal(f"Only the game master can use {command.name}.")


def _unknown(draft: "Draft", verb: str) -> Refusal:
    names = [command.name for command in draft.commands.values() if draft.seat.may(command.role)]
    if longer := [name for name in names if name.startswith(f"{fold(verb)} ")]:
        return Refusal(f"Type {listing(longer)}.")
    if draft.ruleset.name in draft.registry.missing and draft.seat.is_gm:
        return Refusal(f"There is no command {cite(verb)}. {draft.registry.missing[draft.ruleset.name]}")
    near = closest(verb, [*names, *(draft.campaign.macros if draft.seat.is_gm else ())], likeness=0.65)
    advice = f"Did you mean {near}?" if near else "Type help for the list."
    return Refusal(f"There is no command {cite(verb)} in {draft.ruleset.title}. {advice}")
