"""Turns a change made by hand into an entry that lists each value and can be undone."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import islice

from engine.base.errors import Refusal
from engine.base.lines import Span
from engine.model.campaign import Campaign
from engine.model.changes import ROSTER, Change, apply, diff
from engine.model.entries import Entry
from engine.runtime.draft import Draft
from engine.storage.document import Document
from engine.storage.history import History
from engine.storage.toml_text import inline

VERB = "hand edit"
_RECENT = 200


def merge(present: Campaign, before: Campaign, edited: Document) -> Campaign:
    """Make, in the present campaign, just the changes that a person made to an older copy of it."""
    after = edited.campaign
    characters = {
        id: replace(it, player=old.seat or "")
        if (old := before.characters.get(id)) and old.name != it.name and not it.player and not old.player
        else it
        for id, it in after.characters.items()
    }
    after = replace(after, characters=characters)
    if not diff(before, present):
        return after
    merged = apply(present, diff(before, after))
    try:
        return Document.settled(edited.path, merged, edited.schema)
    except Refusal:
        return after  # The two cannot both stand. The person's wins, and the entry lists what it replaced.


def overtaken(merged: Campaign, before: Campaign, edited: Document) -> list[str]:
    """Describe what a person changed in someone who has been removed from play meanwhile."""
    names = {id: it.name for id, it in before.characters.items() if id not in merged.characters}
    theirs = diff(before, edited.campaign) if names else ()
    values = (it for it in theirs if it.path[0] == "characters" and not it.is_character)
    return [describe(it, names) for it in values if it.path[1] in names]


def is_unknown_edit(entry: Entry) -> bool:
    """With no copy of the file as last saved, an edit made while it was closed is logged without its values."""
    return entry.verb == VERB and not entry.changes


def report_edit(draft: Draft, changes: Sequence[Change], before: Campaign, digest: str | None) -> None:
    """Write the entry. `digest` is that of the file on disk, if the edit was made there."""
    history, report = draft.history, draft.report
    report.verb = VERB
    names = {id: it.name for id, it in {**before.characters, **draft.campaign.characters}.items()}
    saved = history.saved_as(digest) if digest else None
    if digest:
        report.memo["digest"] = digest
    if saved is not None:
        when = f"after entry {saved}" if saved else "before the first entry"
        report.say_to_gm(Span(f"The campaign file was put back as it stood {when}", "mixed"))
    else:
        report.say_to_gm(Span("The campaign file was edited by hand", "label"))
    for change in changes:
        report.say_to_gm(describe(change, names))
    if saved is not None or _went_back(changes, history):
        report.say_to_gm(
            Span("Values went back to earlier ones. If a stale editor did that, undo it.", "mixed")
        )


def report_overtaken(draft: Draft, lost: Sequence[str], folder: str) -> None:
    for line in lost:
        draft.report.say_to_gm(Span("Not kept, since they were removed: ", "mixed"), line)
    if lost:
        draft.report.say_to_gm(f"The file as you wrote it is in {folder}/backups.")


def describe(change: Change, names: Mapping[str, str]) -> str:
    if change.path == ROSTER:
        return "The order of the characters changed"
    if change.path == ("fight", "order"):
        return "The order of the fight changed"
    if change.is_character:
        return f"{(change.after or change.before)['name']}: {'added' if change.after else 'removed'}"
    path = change.path
    if path[0] == "calls":
        asked = f"asked to roll {change.after}" if change.after else "no longer asked to roll"
        return f"{names.get(path[1], path[1])}: {asked}"
    where = (
        f"{names.get(path[1], path[1])}: {'.'.join(path[2:])}" if path[0] == "characters" else ".".join(path)
    )
    return f"{where} {_short(change.before)} → {_short(change.after)}"


def _short(value: object) -> str:
    text = "unset" if value is None else inline(value)
    return text if len(text) <= 60 else f"{text[:59]}…"


def _went_back(changes: Sequence[Change], history: History) -> bool:
    now = {change.path: change.after for change in changes}
    recent = (change for entry in islice(history.standing("changes = "), _RECENT) for change in entry.changes)
    return any(change.path in now and now[change.path] == change.before for change in recent)
