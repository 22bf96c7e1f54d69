"""Undo and redo. Each is an entry itself; nothing leaves the history."""

from collections.abc import Sequence
from dataclasses import replace

from engine.api.declarations import Arg, common
from engine.api.kinds import Args
from engine.base.errors import Refusal
from engine.base.limits import CHARACTERS
from engine.base.lines import Span, text_of
from engine.base.text import cite, fold
from engine.log.entry_view import is_secret, readable
from engine.model.campaign import Campaign, Character
from engine.model.changes import Change, apply, inverse, stale
from engine.model.entries import Entry, Line
from engine.model.links import as_labels
from engine.model.seats import GM, ONLOOKER
from engine.parsing.common_kinds import EntryNumber
from engine.runtime.draft import Draft
from engine.runtime.hand_edits import is_unknown_edit
from engine.storage.history.queries import WITH_CHANGES, by_seat, touching, with_memo

_LONGEST_QUOTE = 56


def entry_numbered(draft: Draft, id: int) -> Entry:
    """Return an entry that this seat may read, or refuse."""
    history, reader = draft.history, draft.seat.reader
    entry = history.get(id)
    if not entry or not readable(entry, reader, history.index):
        raise Refusal(f"There is no entry {id} in the log.")
    if history.has_moved(id, reader):
        raise _renumbered(entry, reader, f"Entry {id}")
    return entry


def latest_entry(draft: Draft, entry: Entry) -> Entry:
    """Return the entry that a command took as the latest, but refuse once if a fork has changed which that is."""
    if draft.history.has_moved(entry.id, draft.seat.reader, as_latest=True):
        raise _renumbered(entry, draft.seat.reader, "The latest")
    return entry


def _renumbered(entry: Entry, reader: str, called: str) -> Refusal:
    return Refusal(
        f"Two copies were played, so numbers have moved. {called} is now "
        f"{cite(text_of(_headline(entry, reader)))}. If you mean that one, give the command again."
    )


def check_is_own(draft: Draft, entry: Entry, called: str) -> Entry:
    """Return the entry that a bare command has come to, but refuse once if it was played on another copy."""
    reader = draft.seat.reader
    if draft.history.warns_of(entry.id, reader):
        raise Refusal(
            f"{called} is entry {entry.id}, {cite(text_of(_headline(entry, reader)))}, which was played on "
            "another copy. If you mean that one, give the command again."
        )
    return entry


def _is_passed_over(draft: Draft, entry: Entry) -> bool:
    """Return True for an entry that a bare `undo` skips, because there is nothing of it here to reverse."""
    history = draft.history
    if is_unknown_edit(entry):
        return True
    if history.timeline.is_straight:
        return False
    if entry.is_merge and history.is_from_elsewhere(entry.id):
        merges = history.entries(with_memo("merge"), backwards=True)
        own = next((other for other in merges if not history.is_from_elsewhere(other.id)), None)
        if own and not history.knew(entry.id, own.id):
            return True  # This copy made the same merge.
    if not stale(draft.campaign, inverse(entry.changes)):
        return False
    # An earlier release settled a fork by siding with one file.
    return entry.is_merge or "settles" in entry.memo or _went_with_a_merge(draft, entry)


def _went_with_a_merge(draft: Draft, entry: Entry) -> bool:
    """Return True if an entry came in with a merge, and went out again when that was undone."""
    history = draft.history
    if history.timeline.is_straight or not stale(draft.campaign, inverse(entry.changes)):
        return False
    later = history.entries(with_memo("merge"), after=entry.id)
    return any(merge.id in history.index.struck for merge in later)


def _latest_to_undo(draft: Draft) -> Entry:
    for entry in draft.history.standing(by_seat(draft.seat.reader)):
        if entry.undoable and not _is_passed_over(draft, entry):
            return check_is_own(draft, entry, "The latest")
    raise Refusal("There is nothing to undo.")


@common(
    "undo",
    "Reverse your latest command. The game master may name any entry",
    Arg("id", EntryNumber(1), "An entry's number in the log", optional=True),
    role="player",
    replays=True,
    form="none",
    synonyms="oops mistake revert take back",
)
def undo(draft: Draft, args: Args) -> None:
    history, reader = draft.history, draft.seat.reader
    entry = entry_numbered(draft, args["id"]) if args["id"] else _latest_to_undo(draft)
    if not draft.seat.is_gm and entry.seat != reader:
        raise Refusal("You can undo only your own commands.")
    if not draft.seat.is_gm and (entry.throws or entry.verdicts):
        raise Refusal("Only the game master can undo a roll. To add what you forgot, use amend.")
    if entry.id in history.index.struck:
        raise Refusal(f"Entry {entry.id} is already undone.")
    if not entry.undoable:
        raise Refusal(f"Entry {entry.id} is itself an undo or a redo. Type either without a number.")
    if entry.echoed:
        raise Refusal(f"Entry {entry.id} changed nothing of its own. Undo the other copy's entries instead.")
    if is_unknown_edit(entry):
        raise Refusal(f"Entry {entry.id} has no record of what was changed. Put back a backup instead.")
    take_back(draft, entry, entry.changes, [entry])
    draft.report.strikes, draft.report.restores = (entry.id,), entry.strikes
    _announce(draft, "Undid", entry)


@common("redo", "Bring back the command that you last undid", role="player", replays=True)
def redo(draft: Draft, args: Args) -> None:
    history = draft.history
    undone = history.undone_by(draft.seat.reader)
    entry = history.get(undone[-1]) if undone else None
    if not entry:
        raise Refusal("There is nothing to redo.")
    _apply_or_refuse(draft, entry, entry.changes, "redone")
    draft.report.strikes, draft.report.restores = entry.strikes, (entry.id,)
    _announce(draft, "Redid", entry)


def take_back(draft: Draft, entry: Entry, changes: Sequence[Change], together: Sequence[Entry]) -> None:
    """Reverse an entry's changes, unless a later entry, other than those `together`, built on them."""
    history = draft.history
    if changes:
        ignored = {other.id for other in together}
        arrivals = {change.path[1] for change in changes if change.is_character and change.before is None}
        touched = [_whole_record(draft, change) for change in changes]
        for later in history.standing(touching(touched, arrivals), after=entry.id):
            is_play = later.undoable and not later.is_merge and later.id not in ignored
            if is_play and history.knew(later.id, entry.id) and not _went_with_a_merge(draft, later):
                raise _in_the_way(draft, entry, later, "taken back")
    _apply_or_refuse(draft, entry, inverse(changes), "taken back")


def _whole_record(draft: Draft, change: Change) -> Change:
    """Widen a change to a character's record to all of it, so that no undo leaves half of one."""
    keys = [kind.key for kind in draft.kinds if kind.on_characters]
    is_within = change.path[0] == "characters" and len(change.path) > 4 and change.path[2] in keys
    if is_within:
        return replace(change, path=change.path[:4])
    return change


def _apply_or_refuse(draft: Draft, entry: Entry, changes: Sequence[Change], done: str) -> None:
    """Apply changes to the draft, or refuse and name the later entry that is in the way."""
    blocked = stale(draft.campaign, changes)
    if blocked:
        suspects = touching(blocked)
    else:
        result = apply(draft.campaign, changes)
        if _is_sound(result) and not _half_revives(draft.campaign, result):
            draft.campaign = result
            draft.sources |= {change.path[1]: change.source for change in changes if change.source}
            return
        suspects = WITH_CHANGES
    culprit = next(draft.history.entries(suspects, backwards=True, after=entry.id), None)
    raise _in_the_way(draft, entry, culprit, done)


def _half_revives(before: Campaign, after: Campaign) -> bool:
    """Return True if someone who is dead would get hit points back, while their death stands."""
    for id, character in after.characters.items():
        was = before.characters.get(id)
        if was and was.dead and character.hp and character.marked_dead:
            return True
    return False


def _is_sound(campaign: Campaign) -> bool:
    """Return True if names are distinct, characters are valid, and calls and the fight name only those who exist."""
    characters, fight = campaign.characters, campaign.fight
    names = {fold(character.name) for character in characters.values()}
    if len(names) != len(characters) or len(characters) > CHARACTERS:
        return False
    if not all(map(_is_sound_character, characters.values())):
        return False
    if not all(id in characters for id in campaign.calls):
        return False
    if fight is None:
        return True
    return fight.turn in fight.present and all(id in characters for id in fight.present)


def _is_sound_character(character: Character) -> bool:
    if character.ally and not character.npc:
        return False
    if character.hp is None or character.max_hp is None:
        return character.hp is None and character.max_hp is None
    return character.hp <= character.max_hp


def _in_the_way(draft: Draft, entry: Entry, later: Entry | None, done: str) -> Refusal:
    if later is None:
        return Refusal(f"Entry {entry.id} cannot be {done}: what it changed is no longer as it left it.")
    reader = draft.seat.reader
    culprit = f"entry {later.id}"
    if readable(later, reader, draft.history.index):
        culprit += f" ({cite(text_of(_headline(later, reader)))})"
    message = f"Entry {entry.id} cannot be {done}: {culprit} changed the same thing."
    if draft.seat.is_gm and later.undoable:
        message += f" Undo that first: undo {later.id}"
    return Refusal(message)


def _headline(entry: Entry, reader: str) -> tuple[Span, ...]:
    """Return the first line that a reader has of an entry, passing over rules such as `Round 2` if it can.

    Links become their labels, since a player could read the target of one that is cut short.
    """
    own = (line.spans for line in entry.lines if line.is_for(reader))
    lines = [tuple(Span(as_labels(text), style) for text, style in spans) for spans in own]
    if not lines:
        return ()
    return next((line for line in lines if line[0].style != "rule"), lines[0])


def _announce(draft: Draft, did: str, entry: Entry) -> None:
    """Quote the entry's first line, to each reader as they had it."""
    report = draft.report
    report.withheld = True
    if is_secret(entry, draft.history.index):
        report.readers = entry.readers
    named_in_lines = [reader for line in entry.lines for reader in (*line.only, *line.but)]
    named = tuple(dict.fromkeys([GM, *named_in_lines]))
    for reader in (*named, ONLOOKER):
        headline = _headline(entry, reader)
        if not headline:
            continue
        spans = (Span(f"{did} {entry.id}: ", "label"), Span(_shortened(text_of(headline)), "dim"))
        if reader == ONLOOKER:
            report.lines.append(Line(spans, but=named))
        else:
            report.lines.append(Line(spans, only=(reader,)))


def _shortened(text: str) -> str:
    if len(text) <= _LONGEST_QUOTE:
        return text
    return f"{text[: _LONGEST_QUOTE - 1].rstrip()}…"


COMMANDS = (undo, redo)
