"""What later entries did to earlier ones. It is a running summary of the history, and can be rebuilt."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from engine.base.text import clean
from engine.model.entries import Entry
from engine.storage.history_format import Mark


class Remark(NamedTuple):
    """A tag, note or reveal, made by the entry `by`."""

    by: int
    kind: str
    text: str
    readers: list[str]


class Session(NamedTuple):
    start: int
    number: int
    title: str


@dataclass
class Index:
    """`unsaved` are the entries whose changes may not be in the campaign file, last seen with `digest`."""

    last: int = 0
    last_roll: int = 0
    digest: str | None = None
    unsaved: list[int] = field(default_factory=list)
    struck: set[int] = field(default_factory=set)
    redo: dict[str, list[int]] = field(default_factory=dict)
    remarks: dict[int, list[Remark]] = field(default_factory=dict)
    sessions: list[Session] = field(default_factory=list)

    @property
    def session(self) -> Session:
        return next((it for it in reversed(self.sessions) if it.start not in self.struck), Session(0, 1, ""))

    @property
    def session_starts(self) -> list[int]:
        """Return the entry that began each session after the first."""
        standing = (it for it in reversed(self.sessions) if it.start not in self.struck and it.number > 1)
        return sorted({it.number: it.start for it in standing}.values())

    @property
    def has_rolled(self) -> bool:
        return self.last_roll > self.session.start

    def links_to(self, id: int, kind: str) -> list[Remark]:
        return [it for it in self.remarks.get(id, ()) if it.kind == kind and it.by not in self.struck]

    def add(self, record: Entry | Mark) -> None:
        if isinstance(record, Mark):
            self.digest, self.unsaved = record.digest, [id for id in self.unsaved if id > record.entry]
            return
        entry = record
        self.last = max(self.last, entry.id)
        self.digest = entry.memo.get("digest", self.digest)
        if entry.changes:
            self.unsaved.append(entry.id)
        if entry.is_play:
            self.last_roll = entry.id
        self.struck.update(entry.strikes)
        self.struck.difference_update(entry.restores)
        undone = self.redo.pop(entry.seat, [])
        if not entry.undoable:
            again = entry.strikes if entry.verb == "undo" else ()
            self.redo[entry.seat] = [*(id for id in undone if id not in entry.restores), *again]
        if link := entry.link:
            remark = Remark(entry.id, link.kind, clean(link.text), list(entry.readers))
            self.remarks.setdefault(link.target, []).append(remark)
        if session := entry.memo.get("session"):
            self.sessions.append(Session(entry.id, session["number"], clean(session.get("title", ""))))

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {"struck": sorted(self.struck)}
