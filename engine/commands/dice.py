"""Rolling, rolling over, and asking for the odds."""

from collections.abc import Sequence
from dataclasses import replace

from engine.api.declarations import DICE, MOD, MOD_DICE, WHO, Arg, common
from engine.api.kinds import Args
from engine.api.pools import Result
from engine.api.scene import Part, private, show_sum
from engine.base.errors import Refusal
from engine.base.limits import LINE
from engine.base.lines import Span
from engine.commands.amounts import formula_of
from engine.commands.calls import read_call
from engine.commands.undo import check_is_own, take_back
from engine.dice.die import Face
from engine.dice.display import flat_die_hint
from engine.log.entry_view import is_secret
from engine.log.replies import Job
from engine.model.changes import Change
from engine.model.entries import Entry
from engine.parsing.common_kinds import Nested, Notation, Words
from engine.parsing.dispatch import execute, interpret
from engine.parsing.following import with_present_names
from engine.parsing.places import keyword_named_by
from engine.parsing.roll_odds import prepare_odds
from engine.runtime.call import Call
from engine.runtime.draft import Draft
from engine.runtime.words import Phrase, split
from engine.storage.history.queries import REPEATABLE, by_seat


@common(
    "roll",
    "Roll dice. The expression alone will do",
    replace(WHO, optional=True, help="Who rolls"),
    Arg("dice-expression", Notation(use="roll"), "Such as 2d6+1, 4d6kh3 or 1d8+@brawn", label="EXPR"),
    Arg("note", Words(LINE), "What it is for", optional=True),
    MOD,
    DICE,
    MOD_DICE,
    role="player",
    rolls=True,
    synonyms="dice throw",
)
def roll(draft: Draft, args: Args) -> None:
    who = args["who"]
    formula = formula_of(draft, args["dice-expression"], who)
    modifiers = [("mod", args["mod"])]
    if formula.owner:
        modifiers = formula.owner.modifiers("mod", args)
    bonus = sum(number for _, number in modifiers)
    result, (thrown,) = draft.roll([formula], lambda total: Result(total + bonus))
    roller: Part = ""
    if who:
        roller = who, " · "
    elif not draft.seat.is_gm:
        roller = Span(draft.seat.name, "name"), " · "
    draft.say(roller, show_sum(formula.owner, thrown.shown, modifiers, result.total))
    hint = flat_die_hint(args["dice-expression"])
    if hint:
        draft.say(private(formula.owner, Span(hint, "dim")))


def _last_roll(draft: Draft) -> Entry | None:
    return next(draft.history.standing(REPEATABLE, by_seat(draft.seat.reader)), None)


def _last_line(draft: Draft, args: Args) -> str | None:
    entry = _last_roll(draft)
    return entry.again if entry else None


@common(
    "amend",
    "Resolve your last roll again, with the same faces and more arguments",
    Arg(
        "arguments",
        Nested(_last_line, keeps_faces=True),
        "What was forgotten, such as mod=2",
        label="ARGUMENT...",
    ),
    role="player",
    leads_to_roll=True,
    replays=True,
    synonyms="fix correct forgot modifier bonus",
)
def amend(draft: Draft, args: Args) -> None:
    history, report = draft.history, draft.report
    last_roll = _last_roll(draft)
    if not last_roll:
        raise Refusal("You have no roll to amend.")
    keys = [word.key for word in args["arguments"].words if word.assignment]
    if any(key.lower().endswith("dice") for key in keys):
        raise Refusal("amend keeps the dice as they fell. To change them, undo the roll and make it again.")
    if last_roll.rules != draft.ruleset.name:
        raise Refusal(f"Your last roll was made under {last_roll.rules}. Switch back to amend it.")
    check_is_own(draft, last_roll, "The last roll")
    # An amendment's changes start from those of the roll before it, so all of that chain comes off.
    chain = _amendment_chain(draft, last_roll)
    for entry in chain:
        take_back(draft, entry, _what_comes_off(entry), chain)

    draft.selected = None  # Dice that were nobody's stay so.
    draft.dice.keep(_faces(chain))
    draft.dice.used_typed, draft.dice.used_seed = last_roll.typed, last_roll.seeded
    report.note, report.strikes = last_roll.note, (last_roll.id,)
    if is_secret(last_roll, history.index):
        report.readers = last_roll.readers
    line = with_present_names(draft, last_roll.again or "", last_roll)
    perform_trusted(draft, split(line), args["arguments"], _call_answered_by(chain[-1]))


def _amendment_chain(draft: Draft, entry: Entry) -> list[Entry]:
    """Return a roll, the roll that it amended, and so on back to the first."""
    chain = [entry]
    while chain[-1].strikes:
        earlier = draft.history.get(chain[-1].strikes[0])
        if earlier is None:
            break
        chain.append(earlier)
    return chain


def _what_comes_off(entry: Entry) -> list[Change]:
    """Return the changes that `amend` takes back. A call stays answered, and an action's cost stays paid."""
    changes = []
    for change in entry.changes:
        if not _answers_a_call(entry, change):
            changes.append(change)
        elif change.after:  # The answer brought on another call, which is withdrawn.
            changes.append(replace(change, before=None))
    return [change for change in changes if list(change.path) not in entry.memo.get("paid", ())]


def _answers_a_call(entry: Entry, change: Change) -> bool:
    """Say whether a change put an end to a call for the very roll that its entry made."""
    if change.path[0] != "calls" or not change.before:
        return False
    called, _ = read_call(change.before)
    return str(called).split()[:1] == (entry.again or "").split()[:1]


def _faces(chain: Sequence[Entry]) -> dict[str, list[Face]]:
    """Return the faces of a roll by key. Where an amendment used fewer dice, the earlier roll's others follow."""
    kept: dict[str, list[Face]] = {}
    for entry in chain:
        for key in {throw.key for throw in entry.throws}:
            faces = [face for throw in entry.throws if throw.key == key for face in throw.faces]
            later = kept.get(key, [])
            kept[key] = later + faces[len(later) :]
    return kept


def _call_answered_by(entry: Entry) -> Phrase | None:
    """Return the roll that was called for, if this entry put an end to the call."""
    for change in entry.changes:
        if _answers_a_call(entry, change):
            return read_call(change.before)[0]
    return None


def _check_call_stands(draft: Draft, called: Phrase, before: Call, after: Call) -> None:
    """Refuse a change to a roll's argument that the call for it gave, other than `mod`."""
    fixed = interpret(draft, called.trusted())
    command = fixed.command
    if command.name != before.command.name:
        return
    keywords = (keyword_named_by(command, word) for word in split(fixed.spelling).words)
    names = [keyword.name for keyword in keywords if keyword and keyword.name != MOD.name]
    names += [
        arg.name for arg in command.positional if fixed.args.get(arg.name) and arg.name not in ("who", "note")
    ]
    for name in names:
        if after.args[name] != before.args[name]:
            raise Refusal(f"The game master's call has settled {name}. You can still add mod=.")


def perform_trusted(draft: Draft, allowed: Phrase, added: Phrase | None, called: Phrase | None) -> None:
    """Run a command that was allowed before, with what this seat adds to it now. It may have been `called` for."""
    allowed = allowed.trusted()
    try:
        before = interpret(draft, allowed)
    except Refusal:
        if draft.seat.is_gm:
            raise
        raise Refusal("That roll can no longer be made as it stands. Ask the game master.") from None
    call = before
    if added:
        call = interpret(draft, allowed.then(added))
    if call.actors[: len(before.actors)] != before.actors:
        raise Refusal("That would make it someone else's roll.")
    if called and added and not draft.seat.is_gm:
        _check_call_stands(draft, called, before, call)
    execute(draft, call)


@common(
    "odds",
    "Show the exact odds of any roll, without making it",
    Arg("command", Nested(is_run=True), "The roll, as you would type it"),
    role="player",
    form="roll",
    switch="Chart its odds, and roll nothing",
    switches_alone=True,
    synonyms="chance chances probability",
)
def odds(draft: Draft, args: Args) -> None:
    roll_odds = prepare_odds(draft, args["command"], compare=True)
    draft.answer = Job("Odds", lambda progress: roll_odds.chart())


COMMANDS = (roll, amend, odds)
