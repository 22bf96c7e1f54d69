"""Says in words how a half-typed line stands: what it still lacks, or why it would be refused."""

from collections.abc import Sequence
from contextlib import suppress
from random import Random
from typing import NamedTuple

from engine.api.actor import Actor
from engine.api.declarations import Arg, Command
from engine.api.kinds import Args, Choice, Who
from engine.api.ruleset import blamed_on
from engine.base import limits
from engine.base.errors import PrivateRefusal, Refusal
from engine.base.text import clean, find, fold, listing, quote
from engine.dice.source import DiceSource
from engine.model.campaign import Character
from engine.parsing.binder import Binder
from engine.parsing.choices import choices_for
from engine.parsing.common_kinds import Nested, Notation, Several
from engine.parsing.dispatch import execute, look_up
from engine.parsing.keywords import fields_of
from engine.parsing.positional import default_of
from engine.parsing.usage import allowed, spelled
from engine.runtime.call import Call
from engine.runtime.draft import Draft, Reached
from engine.runtime.words import Phrase

_MOST_LISTED = 12
_RUN_ANOTHER = ("secret", "odds", "ask")
_REHEARSED = ("add", "spawn", "give", "tick", "draw")


class Advice(NamedTuple):
    text: str = ""
    refused: bool = False


def advise(draft: Draft, phrase: Phrase, begun: Phrase | None, options: Sequence[str]) -> Advice:
    """`begun` is the line without its last word, if that is still being typed, and `options` would finish it.

    A word that is on its way to being right is not called wrong.
    """
    try:
        return Advice(_standing(draft.scratch(draft.selected), phrase, ()))
    except Refusal as refusal:
        last = phrase.words[-1].text
        if (
            begun is None
            and options
            and all(f"{fold(last)} {option}" in draft.commands for option in options)
        ):
            return Advice(f"now {listing(options)}")
        is_unfinished = last.endswith("=") or any(fold(option.strip('"')) != fold(last) for option in options)
        if begun is None or not is_unfinished:
            return Advice(_reason(draft, refusal), refused=True)
    if not begun.words:
        command = draft.commands.get(options[0]) if len(options) == 1 else None
        return Advice(clean(command.help) if command else "")
    with suppress(Refusal):
        return Advice(_standing(draft.scratch(draft.selected), begun, options or [last]))
    return Advice()


def _standing(draft: Draft, phrase: Phrase, coming: Sequence[str]) -> str:
    """Say what is to come next, or else what the line does. `coming` is what its next word may turn out to be."""
    for _ in range(limits.NESTING):
        command, rest = look_up(draft, phrase)
        with blamed_on(draft.ruleset, unless=command.common):
            binder = Binder(command, rest, draft)
            if coming and (wanted := _under_way(draft, command, binder.search.openings, coming)):
                return wanted
            try:
                call = binder.bind()
            except Refusal:
                if wanted := _lacking(draft, binder):
                    return wanted
                raise
        args = call.args
        inner = next((args[arg.name] for arg in command.positional if arg.kind == Nested()), None)
        if not (inner and inner.words and command.common and command.verb in _RUN_ANOTHER):
            if not coming:
                _rehearse(draft, call)
            return clean(command.help)
        if draft.roster().exact(inner.words[0].text) and (
            wanted := _missing(draft, command, binder.search.openings)
        ):
            return wanted  # In "ask Mira", Mira is who is asked, and no command for whoever is selected.
        phrase, draft.selected = inner, args["who"][0] if args.get("who") else draft.selected
    return ""


def _under_way(
    draft: Draft, command: Command, openings: Sequence[tuple[Arg, Args]], coming: Sequence[str]
) -> str:
    """Describe the argument that an unfinished word belongs to."""
    for arg, before in reversed(openings):
        if any(quote(choice) == coming[0] for choice in choices_for(draft, arg.name, arg.kind, before)):
            return _ask_for(draft, arg, before)
    keywords = {
        keyword.name: keyword for keyword in command.keywords if keyword in allowed(command, draft.seat)
    }
    if name := find(coming[0].partition("=")[0], keywords):
        return clean(f"{spelled(keywords[name])}  {keywords[name].help}")
    return ""


def _lacking(draft: Draft, binder: Binder) -> str:
    """Ask for the next place, or once those are filled, for a keyword or a field that is needed."""
    command, typed = binder.command, binder.words
    try:
        binder.search.best()
    except Refusal:
        return _missing(draft, command, binder.search.openings)
    given = [keyword for keyword, _ in typed.keywords]
    if needed := next((key for key in command.keywords if key.required and key not in given), None):
        return clean(f"now {spelled(needed)}: {_lowered(needed.help)}".removesuffix(": "))
    if (fields := fields_of(command)) and not fields.optional and not typed.assignments:
        return (
            "now an option and its value"
            if command.verb == "option"
            else "now a field and its value, such as hp=12"
        )
    return ""


def _lowered(help: str) -> str:
    return help[:1].lower() + help[1:]


def _missing(draft: Draft, command: Command, openings: Sequence[tuple[Arg, Args]]) -> str:
    """Of the ways to read the words so far, take the one that has come furthest and names nobody twice."""
    needed = [(arg, before) for arg, before in openings if not default_of(arg, draft)]
    if not needed:
        return ""

    def promise(opening: tuple[Arg, Args]) -> tuple[bool, int]:
        named = _names_in(opening[1])
        return len(set(named)) == len(named), command.positional.index(opening[0])

    return _ask_for(draft, *max(needed, key=promise))


def _ask_for(draft: Draft, arg: Arg, before: Args) -> str:
    choices = choices_for(draft, arg.name, arg.kind, before)
    if isinstance(arg.kind, Who | Several):
        choices = [name for name in choices if name not in _names_in(before)]
    noun = arg.kind.noun if isinstance(arg.kind, Choice) else arg.name.replace("-", " ")
    if noun not in ("who", "whom", "text", "words"):
        noun = f"{'the' if noun.endswith('s') else 'an' if noun[0] in 'aeiou' else 'a'} {noun}"
    if choices and not isinstance(arg.kind, Notation):
        about = ", ".join([*choices[:_MOST_LISTED], *(["…"] if len(choices) > _MOST_LISTED else [])])
    else:
        about = _lowered(arg.help)
    return clean(f"now {noun}: {about}" if about else f"now {noun}")


def _names_in(args: Args) -> list[str]:
    values = (value[0] if isinstance(value, list) and value else value for value in args.values())
    return [value.name for value in values if isinstance(value, Actor | Character)]


class _NoDice(Random):
    """Ends a rehearsal where chance would come into it."""

    def getrandbits(self, k: int) -> int:
        raise _Unforeseeable

    def random(self) -> float:
        raise _Unforeseeable


class _Unforeseeable(BaseException):
    pass


def _rehearse(draft: Draft, call: Call) -> None:
    """Run a line on a draft that is then dropped, to meet the refusals that come only of doing it.

    A roll is run as far as its dice, as for its odds. Of the rest, only the common commands about characters
    and things are run, since they are quick and are known to change nothing but the draft.
    """
    command = call.command
    kinds = [arg.kind for arg in command.positional]
    is_about_characters = command.verb in _REHEARSED or any(isinstance(kind, Who | Several) for kind in kinds)
    is_harmless = (
        command.common and is_about_characters and not any(isinstance(kind, Nested) for kind in kinds)
    )
    if not (command.rolls or is_harmless):
        return
    draft.counting, draft.dice = command.rolls, DiceSource(_NoDice())
    try:
        try:
            execute(draft, call)
        except Reached as roll:
            with blamed_on(draft.ruleset):
                for pool in roll.pools:  # To try the faces that were typed.
                    draft.throw(pool)
    except _Unforeseeable:
        pass
    except Refusal:
        if not draft.used_secrets:
            raise


def _reason(draft: Draft, refusal: Refusal) -> str:
    """Keep to the first line, and leave the usage to help."""
    text = refusal.summary if isinstance(refusal, PrivateRefusal) and not draft.seat.is_gm else str(refusal)
    return clean(text.partition("\n")[0].partition(" Usage: ")[0])
