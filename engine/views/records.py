"""Records of every kind that is shown, as one seat may see them."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from engine.base.text import clean
from engine.model.campaign import Character
from engine.pages.journal import linked
from engine.runtime.draft import Draft


class RecordView(NamedTuple):
    """A record. `summary` is it in a few words, and `values` are what its JSON has beside the name."""

    name: str
    summary: str
    values: Mapping[str, Any]

    def to_json(self) -> dict[str, Any]:
        return {"name": self.name, **self.values}


# By the key of each kind.
Records = Mapping[str, Sequence[RecordView]]


def view_records(draft: Draft, owner: Character | None = None) -> Records:
    """Return a character's records, or the campaign's own."""
    return {
        kind.key: [
            _view(draft, name, kind.describe(record), kind.to_json(record))
            for name, record in draft.records(kind, owner).items()
        ]
        for kind in draft.kinds
        if kind.shown and kind.on_characters == bool(owner)
    }


def _view(draft: Draft, name: str, summary: str, values: Mapping[str, Any]) -> RecordView:
    texts = {key: linked(draft, value) for key, value in values.items() if isinstance(value, str)}
    return RecordView(clean(name), linked(draft, summary), {**values, **texts})


def records_json(records: Records) -> dict[str, Any]:
    return {key: [record.to_json() for record in some] for key, some in records.items()}


def records_text(records: Records) -> list[str]:
    """Return a line for each kind that has any."""
    lines = []
    for key, some in records.items():
        if some:
            listed = ", ".join(f"{record.name} {record.summary}".strip() for record in some)
            lines.append(f"{key.capitalize()}: {listed}")
    return lines
