"""Turns a change made by hand into an entry that lists each value and can be undone."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import islice

from engine.base.errors import Refusal
from engine.base.lines import Span
from engine.model.campaign import Campaign
from engine.model.changes import ROSTER, Change, apply, as_stored, diff, inverse, stale, value_at
from engine.model.entries import HAND_EDIT, Entry
from engine.model.texts import TextEdit
from engine.runtime.draft import Draft
from engine.storage.campaign.document import Document
from engine.storage.history.entry_reader import Saved
from engine.storage.history.history import History
from engine.storage.history.queries import WITH_CHANGES
from engine.storage.merging.rules import MergeRules
from engine.storage.merging.three_way import with_texts_merged
from engine.storage.toml.toml_text import inline

_RECENT_ENTRIES = 200
_LONGEST_VALUE = 60


def merge(present: Campaign, before: Campaign, edited: Document) -> Campaign:
    """Make, in the present campaign, just the changes that a person made to an older copy of it."""
    after = edited.campaign
    characters = dict(after.characters)
    for id, character in after.characters.items():
        old = before.characters.get(id)
        if old and old.name != character.name and not character.player and not old.player:
            characters[id] = replace(character, player=old.seat or "")  # They keep their seat.
    after = replace(after, characters=characters)
    if not diff(before, present):
        return after
    merged = apply(present, with_texts_merged(diff(before, after), present, MergeRules(edited.schema.kinds)))
    try:
        return Document.settled(edited.path, merged, edited.schema)
    except Refusal:
        return after  # The two cannot both stand. The person's wins, and the entry lists what it replaced.


def overtaken(merged: Campaign, before: Campaign, edited: Document) -> list[str]:
    """Describe what a person changed in someone who has been removed from play meanwhile."""
    names = {id: character.name for id, character in before.characters.items() if id not in merged.characters}
    if not names:
        return []
    return [
        describe(change, names)
        for change in diff(before, edited.campaign)
        if change.path[0] == "characters" and not change.is_character and change.path[1] in names
    ]


def is_unknown_edit(entry: Entry) -> bool:
    """Say whether an entry is a hand edit without its values.

    The first release could log one so, and an edit that later entries explain has none.
    """
    return entry.is_hand_edit and not entry.changes


def headline(history: History, put_back: Saved | None) -> str:
    """Say what was done to the campaign file. If an older one was `put_back`, that is the mark of its save."""
    if not put_back:
        return "The campaign file was edited by hand"
    number = put_back.entry + history.timeline.shifts.get(put_back.run.key, 0)
    when = f"after entry {number}" if number else "before the first entry"
    return f"The campaign file was put back as it stood {when}"


def report_edit(draft: Draft, changes: Sequence[Change], before: Campaign, put_back: Saved | None) -> None:
    """Write the entry for an edit of the campaign file."""
    report = draft.report
    report.verb = HAND_EDIT
    names = {
        id: character.name for id, character in {**before.characters, **draft.campaign.characters}.items()
    }
    report.say_to_gm(Span(headline(draft.history, put_back), "mixed" if put_back else "label"))
    for change in changes:
        report.say_to_gm(describe(as_stored(change), names))
    if changes and (put_back or _went_back(changes, draft.history)):
        report.say_to_gm(
            Span("Values went back to earlier ones. If a stale editor did that, undo it.", "mixed")
        )


def report_overtaken(draft: Draft, lost: Sequence[str], kept_in: str) -> None:
    """Tell the game master which of their edits were `overtaken`, and where their file was kept."""
    for line in lost:
        draft.report.say_to_gm(Span("Not kept, since they were removed: ", "mixed"), line)
    if lost:
        draft.report.say_to_gm(f"The file as you wrote it is in {kept_in}.")


def describe(change: Change, names: Mapping[str, str]) -> str:
    """Put a change into words. `names` are the characters', by id."""
    if change.path == ROSTER:
        return "The order of the characters changed"
    if change.path == ("fight", "order"):
        return "The order of the fight changed"
    if change.is_character:
        if change.after:
            return f"{change.after['name']}: added"
        return f"{change.before['name']}: removed"
    path = change.path
    if path[0] == "calls":
        name = names.get(path[1], path[1])
        if change.after:
            return f"{name}: asked to roll {change.after}"
        return f"{name}: no longer asked to roll"
    where = ".".join(path)
    if path[0] == "characters":
        where = f"{names.get(path[1], path[1])}: {'.'.join(path[2:])}"
    if change.edit:
        return f"{where} {describe_edit(change.edit)}"
    return f"{where} {_short(change.before)} → {_short(change.after)}"


def describe_edit(edit: TextEdit) -> str:
    """Say what a text gained and lost."""
    gained = " … ".join(filter(None, (" ".join(splice.new.split()) for splice in edit.splices)))
    lost = " … ".join(filter(None, (" ".join(splice.old.split()) for splice in edit.splices)))
    parts = [f"{verb} {_short(words)}" for verb, words in (("gained", gained), ("lost", lost)) if words]
    return ", and ".join(parts) or "was spaced differently"


def _short(value: object) -> str:
    if value is None:
        return "unset"
    text = inline(value)
    if len(text) > _LONGEST_VALUE:
        return f"{text[: _LONGEST_VALUE - 1]}…"
    return text


def lacks_recent_play(file: Campaign, history: History) -> bool:
    """Say whether a file has nothing of the last change played, or of the last played here, as another copy's would."""
    recent = islice(history.standing(WITH_CHANGES), _RECENT_ENTRIES)
    for entry in recent:
        if entry.is_merge or entry.is_hand_edit:
            continue
        values = [change for change in entry.changes if change.path != ROSTER]
        if values and not any(_has_result(file, change) for change in values):
            return True
        # After an undo, the values may be those that both copies began with.
        if entry.undoable and not history.is_from_elsewhere(entry.id):
            break
    return False


def _has_result(file: Campaign, change: Change) -> bool:
    """Say whether a file has a value as a change left it. It cannot if it lacks the character or the record."""
    has_owner = len(change.path) <= 2 or value_at(file, change.path[:2]) is not None
    return has_owner and not stale(file, inverse([change]))


def _went_back(changes: Sequence[Change], history: History) -> bool:
    """Say whether any change restores a value that a recent entry replaced."""
    now = {change.path: change for change in map(as_stored, changes)}
    recent = (
        change
        for entry in islice(history.standing(WITH_CHANGES), _RECENT_ENTRIES)
        for change in entry.changes
    )
    return any(change.path in now and _restores(now[change.path], change) for change in recent)


def _restores(change: Change, earlier: Change) -> bool:
    if change.edit and earlier.edit:
        return change.edit.after == earlier.edit.before
    return not change.edit and not earlier.edit and change.after == earlier.before
