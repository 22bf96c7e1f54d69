"""Works out, on opening, how the campaign file stands to the history."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import accumulate
from typing import NamedTuple

from engine.base.errors import Refusal
from engine.model.campaign import Campaign
from engine.model.changes import Change, apply, diff, stale
from engine.model.entries import Entry
from engine.storage.copies import Copies
from engine.storage.document import Document
from engine.storage.history import History
from engine.storage.shapes import MALFORMED


class HandEdit(NamedTuple):
    """The file as someone left it, and the campaign that they began from, if that is known."""

    before: Campaign | None
    document: Document


class Recovered(NamedTuple):
    """The state after the last entry, the file as the history last saw it, and any edit made since."""

    campaign: Campaign
    document: Document
    edit: HandEdit | None


def unsaved_entries(history: History) -> list[Entry]:
    ids = set(history.index.unsaved)
    return [entry for entry in history.entries(after=min(ids) - 1) if entry.id in ids] if ids else []


def recover(found: Document, unsaved: Sequence[Entry], history: History, copies: Copies) -> Recovered:
    steps, digest = [entry.changes for entry in unsaved], history.index.digest
    known = found if digest == found.digest else _last_saved(found, copies.recall(digest or ""))
    start = (known or found).campaign
    try:
        stages = list(accumulate(steps, apply if known else _apply_what_fits, initial=start))
        if steps:
            Document.check_storable(found.path, stages[-1], found.schema)
    except (*MALFORMED, Refusal):
        history.notices.append("The last entries are damaged, so the campaign file is taken as it is.")
        return Recovered(found.campaign, found, None)
    if digest in (None, found.digest):
        return Recovered(stages[-1], found, None)
    if not known:
        return Recovered(stages[-1], found, HandEdit(start if steps else None, found))
    # A save may have reached the file without its mark, so the file came from whichever stage is nearest.
    nearest = min(stages, key=lambda stage: len(diff(stage, found.campaign))) if steps else start
    return Recovered(stages[-1], known, HandEdit(nearest, found))


def _last_saved(found: Document, data: bytes | None) -> Document | None:
    if data is not None:
        with suppress(Refusal):
            document = Document(found.path, data, found.schema)
            document.faults.check()
            return document
    return None


def _apply_what_fits(campaign: Campaign, changes: Sequence[Change]) -> Campaign:
    """With nothing to compare the file to, a value that is not as an entry found it is left alone."""
    passed = {change.path for change in stale(campaign, changes)}
    return apply(campaign, [change for change in changes if change.path not in passed])
