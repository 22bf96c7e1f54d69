"""Between seats: talk, and calls for a roll."""

from collections.abc import Sequence
from random import Random
from typing import cast

from engine.api.declarations import FACES, Arg, common
from engine.api.kinds import Args, Choice, Who
from engine.api.scene import Private, Scene
from engine.base.errors import Refusal
from engine.base.lines import Span
from engine.base.text import find, listing, quote
from engine.commands.calls import SECRET, show_call
from engine.commands.dice import perform_trusted
from engine.commands.log import speaker
from engine.dice.source import DiceSource
from engine.model.campaign import Character, with_key
from engine.model.seats import GM, reader_of
from engine.parsing.common_kinds import Nested, Several, Verbatim
from engine.parsing.dispatch import interpret, look_up, perform
from engine.runtime.call import Call
from engine.runtime.draft import Draft
from engine.runtime.words import split


@common("say", "Say something to the table", Arg("text", Verbatim(), "What you say"), role="player")
def say(draft: Draft, args: Args) -> None:
    draft.say(speaker(draft), " says: ", Span(args["text"], "note"))


def _seats(scene: Scene, args: Args) -> Sequence[str]:
    draft = cast(Draft, scene)
    seats = [it.seat for it in draft.campaign.characters.values() if it.seat and draft.seat.sees(it)]
    for seat in draft.present:
        if seat.role == "player" and not find(seat.name, seats):
            seats.append(seat.name)
    return list(dict.fromkeys(seats if draft.seat.is_gm else ["gm", *seats]))


@common(
    "whisper",
    "Say something that only one seat and the game master read",
    Arg("seat", Choice("seat", _seats), "Who hears it"),
    Arg("text", Verbatim(), "What you say"),
    role="player",
)
def whisper(draft: Draft, args: Args) -> None:
    to_gm = args["seat"] == "gm" and not draft.seat.is_gm
    draft.report.readers = tuple(
        dict.fromkeys((GM, draft.seat.reader, GM if to_gm else reader_of(args["seat"])))
    )
    hearer = Span("the game master" if to_gm else args["seat"], "name")
    draft.say(speaker(draft), " whispers to ", hearer, ": ", Span(args["text"], "note"))


@common(
    "ask",
    "Call for a roll, which appears on that player's screen",
    Arg("who", Several(), "Who is to roll"),
    Arg("command", Nested(), "The roll, such as check brawn"),
)
def ask(draft: Draft, args: Args) -> None:
    command, arguments = look_up(draft, args["command"])
    is_secret = bool(draft.report.readers) or command.name == "secret"
    if command.name == "secret" and arguments.words:
        command, arguments = look_up(draft, arguments)
    if is_secret:
        _keep_among(draft, args["who"])
    for who in args["who"]:
        draft.dice.charge(len(str(arguments)) // 8)
        draft.selected = who
        call = interpret(draft, split(command.name).then(arguments))
        if not call.command.rolls or call.command.role != "player":
            raise Refusal(f"{call.command.name} is not a roll that a player makes.")
        if call.actors and list(call.actors) != [who]:
            raise Refusal(f"That roll is not {who.name}'s. Leave the name out of it.")
        note = f" # {call.note}" if call.note else ""
        line = SECRET * is_secret + call.spelling + _foes_dice(draft, call) + note
        draft.update(calls=with_key(draft.campaign.calls, who.id, line))
        draft.say(who, " is asked to roll", Private(who, (": ", show_call(draft, line))))


def _keep_among(draft: Draft, asked: Sequence[Character]) -> None:
    draft.report.readers = tuple(dict.fromkeys((GM, *(reader_of(it.seat) for it in asked if it.seat))))


def _foes_dice(draft: Draft, call: Call) -> str:
    """Spell the game master's own physical dice, which wait with the call, once they are known to fit it."""
    typed = [it for it in call.command.keywords if it.kind is FACES and call.args[it.name]]
    if not all(keyword.gm_only for keyword in typed):
        raise Refusal("A player's dice are typed with the answer, as in: answer dice=3,5")
    spelling = "".join(f" {it.name}={quote(','.join(call.args[it.name]))}" for it in typed)
    if typed:
        trial = draft.scratch()
        trial.dice = DiceSource(Random())
        perform(trial, split(call.spelling + spelling))
        trial.dice.check_empty()
    return spelling


@common(
    "ask cancel",
    "Withdraw calls for a roll",
    Arg("asked", Several(), "By default, all", optional=True, label="WHO..."),
)
def ask_cancel(draft: Draft, args: Args) -> None:
    if not (asked := [it for it in args["asked"] or _asked(draft) if it.id in draft.campaign.calls]):
        raise Refusal("No roll is being called for.")
    for who in asked:
        tell = draft.report.say_to_gm if draft.campaign.calls[who.id].startswith(SECRET) else draft.say
        draft.update(calls=with_key(draft.campaign.calls, who.id, None))
        tell("The call for ", who, "'s roll is withdrawn")


def _answerer(draft: Draft, args: Args) -> Character | None:
    """Return whose call an answer is for: the one named, or else the selection, or else the first waiting."""
    waiting = _asked(draft)
    candidates = [args["asked"]] if args.get("asked") else [draft.selected, *waiting]
    return next((it for it in candidates if it in waiting), None)


def _called(draft: Draft, args: Args) -> str | None:
    return draft.campaign.calls[who.id].removeprefix(SECRET) if (who := _answerer(draft, args)) else None


@common(
    "answer",
    "Make the roll that was called for",
    Arg("asked", Who(), "Whose roll, if there are several", optional=True, label="WHO"),
    Arg("arguments", Nested(_called), "Such as spend or dice=3,5", optional=True, label="ARGUMENT..."),
    role="player",
)
def answer(draft: Draft, args: Args) -> None:
    if not (waiting := _asked(draft)):
        raise Refusal("No roll is being called for.")
    if not (who := _answerer(draft, args)):
        raise Refusal(f"You can answer only for {listing(it.name for it in waiting)}.")
    line = draft.campaign.calls[who.id]
    draft.update(calls=with_key(draft.campaign.calls, who.id, None))
    draft.selected = who
    if line.startswith(SECRET):
        _keep_among(draft, [who])
    perform_trusted(draft, split(line.removeprefix(SECRET)), args["arguments"])


def _asked(draft: Draft) -> list[Character]:
    asked = (draft.campaign.characters[id] for id in draft.campaign.calls)
    return [character for character in asked if draft.controls(character)]


COMMANDS = (ask, ask_cancel, answer, say, whisper)
