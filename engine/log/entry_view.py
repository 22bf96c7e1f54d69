"""An entry of the history, as one seat may read it today."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from engine.base.lines import Span, Spans, text_of
from engine.dice.die import Face
from engine.model.calendar import WorldDate, date_from
from engine.model.changes import Change
from engine.model.entries import Entry, Throw, Verdict
from engine.model.links import LinkFilter, filtered_throughout, no_links
from engine.model.seats import GM, SOMEONE
from engine.storage.history.index import Index


class EntryView(NamedTuple):
    """An entry, less what its reader may not know. Its `lines` end with any `added_notes` of later entries."""

    id: int
    time: datetime
    session: int
    rules: str
    verb: str
    who: str | None
    lines: Sequence[Spans]
    command: str | None
    again: str | None
    offer: str | None
    note: str | None
    added_notes: Sequence[str]
    throws: Sequence[Throw]
    verdicts: Sequence[Verdict]
    total: int | None
    outcome: str | None
    details: Mapping[str, Any]
    changes: Sequence[Change]
    about: Sequence[str]
    tags: Sequence[str]
    typed: bool
    secret: bool
    undone: bool
    revises: Sequence[int]

    @property
    def text(self) -> str:
        return "\n".join(map(text_of, self.lines))

    @property
    def repeat(self) -> str | None:
        """Return the line that makes this roll again, with its note and as secretly."""
        if not self.again:
            return None
        line = self.again
        if self.note:
            line = f"{line} # {self.note}"
        if self.secret:
            line = f"secret {line}"
        return line

    @property
    def date(self) -> WorldDate | None:
        """Return the world's date as the entry left it, if the campaign kept time."""
        return date_from(self.details)

    @property
    def dateline(self) -> str:
        """Return the day on which it was played, and then the world's day if it has one."""
        played = f"{self.time:%A} {self.time.day} {self.time:%B %Y}"
        if self.date:
            return f"{played} · {self.date.day_text}"
        return played

    @property
    def dice(self) -> list[Face]:
        return [face for throw in self.throws if throw.key == "dice" for face in throw.faces]

    def to_json(self) -> dict[str, Any]:
        plain = ("session", "who", "rules", "command", "note", "typed", "secret", "undone")
        return {
            "id": self.id,
            "time": self.time.isoformat(),
            "text": self.text,
            "dice": self.dice or None,
            "total": self.total,
            "outcome": self.outcome,
            "details": dict(self.details),
            **{key: getattr(self, key) for key in plain},
            "tags": list(self.tags),
        }


def is_secret(entry: Entry, index: Index) -> bool:
    """Say whether an entry was written in secret, and has not been revealed since."""
    return bool(entry.readers) and not index.links_to(entry.id, "reveal")


def readable(entry: Entry, reader: str, index: Index) -> bool:
    """Say whether a reader may have any of an entry."""
    if reader != GM and reader not in entry.readers and is_secret(entry, index):
        return False
    if reader != GM and entry.verb == "reveal" and entry.id in index.struck:
        return False  # It repeats lines that are secret again.
    return any(line.is_for(reader) for line in entry.lines)


def view_entry(entry: Entry, reader: str, index: Index, allow: LinkFilter = no_links) -> EntryView | None:
    """Return an entry as a reader may have it, or None if they may have none of it.

    A player gets the links to pages that `allow` lets through, and only the labels of the rest.
    """
    if not readable(entry, reader, index):
        return None
    is_gm = reader == GM
    whole = is_gm or not entry.withheld
    unseen = _unseen_by(entry, reader)
    secret, undone = is_secret(entry, index), entry.id in index.struck
    tags = _tags(entry, is_gm, index)
    verdicts = _verdicts(entry, unseen)
    added_notes = _added_notes(entry, reader, index)
    view = EntryView(
        id=entry.id,
        time=entry.time,
        session=entry.session,
        rules=entry.rules,
        verb=entry.verb,
        who=_who(entry, unseen),
        lines=_lines(entry, reader, _labels(entry, secret, undone, tags), added_notes),
        command=entry.command if whole else None,
        again=entry.again if whole or _is_own_wording(entry, reader) else None,
        offer=entry.memo.get("offer") if is_gm else None,
        note=entry.note,
        added_notes=added_notes,
        throws=[throw for throw in _throws(entry) if is_gm or not throw.private or throw.reader == reader],
        verdicts=verdicts,
        total=entry.total,
        outcome=entry.outcome,
        details=_details(entry, is_gm, verdicts),
        changes=_changes(entry, is_gm),
        about=[id for id in entry.about if id not in unseen],
        tags=list(dict.fromkeys([*tags, *entry.hashtags])),
        typed=entry.typed,
        secret=secret,
        undone=undone,
        revises=_revised_by(entry),
    )
    if is_gm:
        return view
    return _with_links_filtered(view, allow)


def _unseen_by(entry: Entry, reader: str) -> list[str]:
    """Return the ids of an entry's characters who were hidden from a reader. Their own never were."""
    if reader == GM or not entry.unseen:
        return []
    player_by_id = entry.memo.get("insiders", {})
    return [id for id in entry.unseen if player_by_id.get(id) != reader]


def _tags(entry: Entry, is_gm: bool, index: Index) -> list[str]:
    """Return an entry's tags. Those that were added since are the game master's."""
    if is_gm:
        return [*entry.tags, *(remark.text for remark in index.links_to(entry.id, "tag"))]
    if entry.withheld:
        return []
    return list(entry.tags)


def _revised_by(entry: Entry) -> list[int]:
    """Return the earlier entries that this one strikes out, restores or remarks on."""
    revised = [*entry.strikes, *entry.restores]
    if entry.link:
        revised.append(entry.link.target)
    return revised


def _labels(entry: Entry, secret: bool, undone: bool, tags: Sequence[str]) -> list[str]:
    """Return the words that go in brackets after an entry's first line."""
    labels = []
    if entry.strikes and entry.undoable:
        labels += [f"amends {id}" for id in dict.fromkeys(entry.strikes)]
    if entry.typed:
        labels.append("typed")
    if entry.seeded:
        labels.append("seeded")
    if secret and entry.verb != "whisper":
        labels.append("secret")
    if undone:
        labels.append("undone")
    return labels + [f"#{tag}" for tag in tags]


def _added_notes(entry: Entry, reader: str, index: Index) -> list[str]:
    """Return the notes that later entries added to this one, as far as a reader may have them."""
    notes = index.links_to(entry.id, "note")
    return [note.text for note in notes if reader == GM or not note.readers or reader in note.readers]


def _lines(entry: Entry, reader: str, labels: Sequence[str], added_notes: Sequence[str]) -> list[Spans]:
    """Return a reader's lines of an entry, with its labels, its note and the notes that were added since."""
    lines = [line.spans for line in entry.lines if line.is_for(reader)]
    if labels:
        first = next((at for at, line in enumerate(lines) if line[0].style != "rule"), 0)
        lines[first] += (Span("  "), Span(f"({', '.join(labels)})", "label"))
    if entry.note and entry.verb != "note":
        lines.append((Span(entry.note, "note"),))
    if entry.aside:
        lines.append((Span(entry.aside, "label"),))
    for note in added_notes:
        lines.append((Span("» ", "dim"), Span(note, "note")))
    return lines


def _throws(entry: Entry) -> Sequence[Throw]:
    """Return an entry's throws. Before format 3 they had no owner, which is plain only where one character rolled."""
    rollers = {verdict.id for verdict in entry.verdicts}
    if entry.format >= 3 or len(rollers) != 1:
        return entry.throws
    (roller,) = rollers
    return [throw._replace(owner=roller) if throw.key == "dice" else throw for throw in entry.throws]


def _verdicts(entry: Entry, unseen: Sequence[str]) -> list[Verdict]:
    """Return an entry's verdicts, without the names of the unseen. Their initiative is left out whole."""
    verdicts = []
    for verdict in entry.verdicts:
        if verdict.id in unseen:
            verdict = verdict._replace(id=None, name=SOMEONE)
        if verdict.id or entry.verb not in ("fight start", "join"):
            verdicts.append(verdict)
    return verdicts


def _details(entry: Entry, is_gm: bool, verdicts: Sequence[Verdict]) -> dict[str, Any]:
    details = {
        key: value for key, value in entry.details.items() if is_gm or key not in entry.private_details
    }
    if len(verdicts) > 1:
        details["rolls"] = [
            {"who": verdict.name, "total": verdict.total, "outcome": verdict.outcome} for verdict in verdicts
        ]
    return details


def _changes(entry: Entry, is_gm: bool) -> Sequence[Change]:
    if is_gm:
        return entry.changes
    if entry.withheld:
        return []
    return [change for change in entry.changes if _names_nobody_else(change)]


def _with_links_filtered(view: EntryView, allow: LinkFilter) -> EntryView:
    if "[[" not in f"{view.text} {view.command} {view.again} {view.outcome} {view.who} {view.details}":
        return view
    changes = [change for change in view.changes if "[[" not in str(change)]
    return filtered_throughout(view._replace(changes=changes), allow)


def _who(entry: Entry, unseen: Sequence[str]) -> str | None:
    """Return who acted. Someone unseen goes unnamed, and only a roll shows that they acted at all."""
    if entry.who and entry.about and entry.about[0] in unseen:
        return SOMEONE if entry.again else None
    return entry.who


def _is_own_wording(entry: Entry, reader: str) -> bool:
    """Say whether this reader typed all of an entry's command.

    A roll that was called for, or an amendment of one, may hold words of the game master's.
    """
    answered = any(change.path[0] == "calls" for change in entry.changes)
    return entry.seat == reader and not (answered or entry.strikes or entry.unseen)


def _names_nobody_else(change: Change) -> bool:
    """Say whether a change is to one of a character's own values.

    The fight, effects and a ruleset's state point at other characters, who may be hidden.
    """
    return change.path[0] == "characters" and len(change.path) > 2 and change.path[2] != "effects"
