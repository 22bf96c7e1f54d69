"""Finds the roll that another follows, as a push follows a test. Each such roll leaves a LandedRoll in its memo."""

from dataclasses import replace
from itertools import islice

from engine.api.actor import Actor
from engine.api.declarations import Command
from engine.api.pools import Earlier
from engine.base.errors import Refusal
from engine.base.text import listing
from engine.log.entry_view import is_secret, readable
from engine.model.entries import Entry, Verdict
from engine.parsing.binder import Binder
from engine.runtime.call import Call
from engine.runtime.conditions import with_conditions
from engine.runtime.draft import Draft
from engine.runtime.verbs import find_command
from engine.runtime.words import Phrase, split, with_new_name
from engine.storage.history.queries import REPEATABLE, WITH_CHANGES
from engine.storage.typed_data import MALFORMED

# How many of the table's rolls are looked through for a character's last.
_MOST_ROLLS = 100


def earlier_roll(draft: Draft, command: Command, who: Actor) -> Earlier:
    """Return the roll that this command follows, and have the draft carry on from it. Refuse if there is none."""
    found = _last_roll(draft, who)
    if found is None or not can_follow(draft, command, found[0], who.id):
        rolls = listing(command.follows)
        raise Refusal(f"{command.name} follows a roll of {rolls}, and that was not {who.name}'s last.")
    entry, verdict = found
    try:
        landed = entry.memo["landed"][who.id]
        line = with_present_names(draft, landed["line"], entry)
        call = _read_again(draft, line)
        faces = [list(pool) for pool in landed["faces"]]
        added = [(label, int(number)) for label, number in landed.get("added", {}).items()]
    except (Refusal, *MALFORMED):
        raise Refusal("That roll can no longer be made as it stands, so nothing can follow it.") from None

    draft.followed_line = line
    draft.effect_dice.settled[who.id] = added
    report = draft.report
    report.withheld |= call.is_private
    report.about |= {other.id: other for other in call.named if other not in call.actors}
    if is_secret(entry, draft.history.index):
        report.readers = entry.readers
    args = with_conditions(draft, call.command, {**call.args, "who": who})
    return Earlier(call.command.name, args, faces, verdict.total, verdict.outcome)


def can_follow(draft: Draft, command: Command, entry: Entry, id: str) -> bool:
    """Say whether a command can follow one character's roll in an entry."""
    return entry.rules == draft.rules and entry.verb in command.follows and id in entry.memo.get("landed", ())


def with_present_names(draft: Draft, line: str, entry: Entry) -> str:
    """Return a line that an entry kept, with the new names of any characters who have been renamed since."""
    for later in draft.history.entries(WITH_CHANGES, after=entry.id):
        for change in later.changes:
            if change.path[0] == "characters" and change.path[2:] == ("name",):
                line = with_new_name(line, change.before, change.after)
    return line


def _last_roll(draft: Draft, who: Actor) -> tuple[Entry, Verdict] | None:
    """Return a character's latest roll that this seat may read. Bare dice, as for damage, are passed over."""
    history = draft.history
    for entry in islice(history.standing(REPEATABLE), _MOST_ROLLS):
        if entry.id in draft.report.strikes or _is_common_roll(draft, entry):
            continue
        theirs = [verdict for verdict in entry.verdicts if verdict.id == who.id]
        if theirs and readable(entry, draft.seat.reader, history.index):
            return entry, theirs[-1]
    return None


def _is_common_roll(draft: Draft, entry: Entry) -> bool:
    command = draft.commands.get(entry.verb)
    return command is not None and command.common and command.rolls


def _read_again(draft: Draft, line: str) -> Call:
    """Read a line that was allowed before."""
    words = split(line).trusted().words
    command = find_command(draft.commands, words)
    if command is None:
        raise Refusal("Its command is gone.")
    command = replace(command, role="gm")  # It may name other rollers, whom this seat does not play.
    return Binder(command, Phrase(words[len(command.name.split()) :]), draft).bind()
