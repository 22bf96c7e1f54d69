"""Calling for a roll, and answering the call."""

from collections.abc import Sequence
from random import Random

from engine.api.declarations import FACES, Arg, common
from engine.api.kinds import Args, Who
from engine.api.scene import Part, Private
from engine.base import limits
from engine.base.errors import Refusal
from engine.base.text import listing, quote
from engine.commands.calls import read_call, show_call, with_cost
from engine.commands.dice import perform_trusted
from engine.commands.log import secret
from engine.commands.using import intent, pay, use
from engine.dice.source import DiceSource
from engine.model.campaign import Character, with_key
from engine.model.changes import diff
from engine.model.seats import reader_of
from engine.parsing.common_kinds import Nested, Several
from engine.parsing.dispatch import interpret, look_up, perform
from engine.runtime.call import SECRET, Call
from engine.runtime.draft import Draft
from engine.runtime.shared_dice import asks_players, throw_shared, with_settled
from engine.runtime.words import split


@common(
    "ask",
    "Call for a roll, which appears on that player's screen",
    Arg("who", Several(dead="left out"), "Who is to roll"),
    Arg("command", Nested(is_run=True), "The roll, such as check brawn"),
    form="roll",
    switch="Call for the player to roll it",
    synonyms="request",
)
def ask(draft: Draft, args: Args) -> None:
    shared: dict[str, str] = {}
    for who in args["who"]:
        with draft.calling():
            line = _call_line(draft, who, args, shared)
        draft.update(calls=with_key(draft.campaign.calls, who.id, line))
        draft.say(who, " is asked to roll", Private(who, (": ", show_call(draft, line))))
        draft.say_preamble()


def _call_line(draft: Draft, who: Character, args: Args, shared: dict[str, str]) -> str:
    """Return the roll that is asked of one character as it is stored, or refuse one that they cannot make.

    `shared` keeps what any dice that are thrown once for all have come to, by their notation.
    """
    draft.selected = who  # Whose actions are known by name.
    command, arguments = look_up(draft, args["command"])
    is_secret = bool(draft.report.readers)
    if command.run is secret.run and arguments.words:
        is_secret = True
        command, arguments = look_up(draft, arguments)
    if is_secret:
        _keep_among(draft, args["who"])
    draft.charge_for_reading(str(arguments))
    draft.selected = who
    call, cost = _through_actions(draft, interpret(draft, split(command.name).then(arguments)))
    if not call.command.rolls or call.command.role != "player":
        raise Refusal(f"{call.command.name} is not a roll that a player makes.")
    if call.actors and list(call.actors) != [who]:
        raise Refusal(f"That roll is not {who.name}'s. Leave the name out of it.")
    if asks_players(call):
        raise Refusal("Say ask just once.")

    call = _with_shared_dice(draft, call, shared)
    line = with_cost(call.spelling + _foes_dice(draft, call), cost)
    if is_secret:
        line = SECRET + line
    if call.note:
        line += f" # {call.note}"
    return line


def _with_shared_dice(draft: Draft, call: Call, shared: dict[str, str]) -> Call:
    """Return a call with what its dice that are thrown once for all came to. The first asked throws them."""
    names = [keyword.name for keyword in call.command.keywords if keyword.once and call.args[keyword.name]]
    if not names:
        return call
    typed = {f"{name}-dice": call.args[f"{name}-dice"] for name in names}
    if any(call.args[name] not in shared for name in names):
        for key, faces in typed.items():
            if faces:
                draft.dice.type_in(key, faces)
        thrown, draft.preamble = throw_shared(draft, call)
        shared |= {call.args[name]: thrown.get(name, call.args[name]) for name in names}
    spelling = " ".join(with_settled(call.spelling, {name: shared[call.args[name]] for name in names}))
    return call._replace(spelling=spelling, args={**call.args, **dict.fromkeys(typed)})


def _through_actions(draft: Draft, call: Call) -> tuple[Call, str | None]:
    """Return the command that a `use` comes to, and its cost. Any other command is itself, and free."""
    cost = None
    for _ in range(limits.NESTING):
        if call.command.run is not use.run:
            return call, cost
        meant = intent(draft, call.actors[0], call.args)
        inner = meant.call(draft)
        if not inner:
            raise Refusal(f"{call.args['name']} is an item with no action, so there is nothing to roll.")
        if cost and meant.cost:
            raise Refusal("That action has two costs, so it cannot be called for. Have them use it.")
        call, cost = inner, cost or meant.cost
    raise Refusal(f"Actions nest at most {limits.NESTING} deep. Does one use itself?")


def _keep_among(draft: Draft, asked: Sequence[Character]) -> None:
    """Keep the entry to the game master and the seats of those asked."""
    draft.report.make_secret(*(reader_of(who.seat) for who in asked if who.seat))


def _foes_dice(draft: Draft, call: Call) -> str:
    """Spell the game master's own physical dice, which wait with the call, once they are known to fit it."""
    typed = [
        keyword for keyword in call.command.keywords if keyword.kind is FACES and call.args[keyword.name]
    ]
    if not all(keyword.gm_only for keyword in typed):
        raise Refusal("A player's dice are typed with the answer, as in: answer dice=3,5")
    spelling = "".join(f" {keyword.name}={quote(','.join(call.args[keyword.name]))}" for keyword in typed)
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
    asked = [who for who in args["asked"] or _asked(draft) if who.id in draft.campaign.calls]
    if not asked:
        raise Refusal("No roll is being called for.")
    for who in asked:
        line = "The call for ", who, "'s roll is withdrawn"
        if draft.campaign.calls[who.id].startswith(SECRET):
            draft.report.say_to_gm(line)
        else:
            draft.say(line)
        draft.update(calls=with_key(draft.campaign.calls, who.id, None))


def _answerer(draft: Draft, args: Args) -> Character | None:
    """Return whose call an answer is for: the one named, or else the selection, or else the first waiting."""
    waiting = _asked(draft)
    candidates = [draft.selected, *waiting]
    if args.get("asked"):
        candidates = [args["asked"]]
    return next((who for who in candidates if who in waiting), None)


def _called(draft: Draft, args: Args) -> str | None:
    """Return the roll that `answer` would make."""
    who = _answerer(draft, args)
    if who is None:
        return None
    roll, _ = read_call(draft.campaign.calls[who.id])
    return str(roll)


@common(
    "answer",
    "Make the roll that was called for",
    Arg("asked", Who(), "Whose roll, if there are several", optional=True, label="WHO"),
    Arg("arguments", Nested(_called), "Such as spend or dice=3,5", optional=True, label="ARGUMENT..."),
    role="player",
    leads_to_roll=True,
)
def answer(draft: Draft, args: Args) -> None:
    waiting = _asked(draft)
    if not waiting:
        raise Refusal("No roll is being called for.")
    who = _answerer(draft, args)
    if not who:
        raise Refusal(f"You can answer only for {listing(other.name for other in waiting)}.")
    line = draft.campaign.calls[who.id]
    draft.update(calls=with_key(draft.campaign.calls, who.id, None))
    if line.startswith(SECRET):
        _keep_among(draft, [who])
    roll, cost = read_call(line)
    paid: Part = ""
    if cost:
        unpaid = draft.campaign
        paid = pay(draft, who, cost)
        # So that `amend`, which knows only the roll, leaves it paid.
        draft.report.memo["paid"] = [list(change.path) for change in diff(unpaid, draft.campaign)]
    draft.selected = draft.now(who)
    perform_trusted(draft, roll, args["arguments"], called=roll)
    with draft.report.concerning(who):
        draft.say(paid)


def _asked(draft: Draft) -> list[Character]:
    """Return the characters of this seat from whom a roll is called for."""
    asked = (draft.campaign.characters[id] for id in draft.campaign.calls)
    return [character for character in asked if draft.controls(character)]


COMMANDS = (ask, ask_cancel, answer)
