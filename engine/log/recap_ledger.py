"""A scene's gains and losses, as net sums on one line."""

from dataclasses import dataclass, field

from engine.base.lines import Span, Spans
from engine.base.text import clean, listing
from engine.log.happenings import Happening
from engine.log.stored_words import tells_of_use
from engine.model.links import as_labels

_MOST_NOTES = 2
_MOST_LISTED = 30


@dataclass
class _Sum:
    """One holder's gains of one item, less their losses. It `is_used` while every loss was by `use`."""

    amount: int = 0
    is_used: bool = True
    notes: dict[str, None] = field(default_factory=dict)

    @property
    def verb(self) -> str | None:
        """Return "gain", "use" or "lose", or None if it came to nothing."""
        if not self.amount:
            return None
        if self.amount > 0:
            return "gain"
        return "use" if self.is_used else "lose"


class Ledger:
    """Sums what each holder gained and lost."""

    def __init__(self) -> None:
        self._sums: dict[str | None, dict[str, _Sum]] = {}
        self._names: dict[str | None, str] = {}

    def add(self, happening: Happening) -> bool:
        """Count an entry, and say whether it had anything to count. What a roll costs, such as an arrow, is not."""
        entry = happening.entry
        gains = [gain for gain in happening.gains if gain.amount > 0 or not entry.verdicts]
        for gain in gains:
            self._names[gain.id] = gain.holder
            total = self._sums.setdefault(gain.id, {}).setdefault(gain.item, _Sum())
            total.amount += gain.amount
            if gain.amount < 0 and not tells_of_use(entry):
                total.is_used = False
            if entry.note and entry.verb in ("item", "give"):
                total.notes[entry.note] = None
        return bool(gains)

    def line(self) -> Spans:
        """Return the sums in words, with those who fared alike named together. It is empty if all came to nothing."""
        spans: list[Span] = []
        for (verb, told), names in self._holders_by_fortune().items():
            who = as_labels(clean(listing(names, "and", _MOST_LISTED)))
            if spans:
                spans.append(Span("; "))
            elif names[0] == self._names.get(None):
                who = who[0].upper() + who[1:]
            does = f" {verb}s " if len(names) == 1 else f" each {verb} "
            spans += [Span(who, "name"), Span(does + told)]
        return tuple(spans)

    def _holders_by_fortune(self) -> dict[tuple[str, str], list[str]]:
        """Return the holders' names, by a verb and the things that they gained, used or lost."""
        holders: dict[tuple[str, str], list[str]] = {}
        for id, sums in self._sums.items():
            for verb in ("gain", "use", "lose"):
                things = [_thing(item, total) for item, total in sums.items() if total.verb == verb]
                if things:
                    told = listing(things, "and", _MOST_LISTED)
                    holders.setdefault((verb, told), []).append(self._names[id])
        return holders


def _thing(item: str, total: _Sum) -> str:
    text = f"{abs(total.amount):,} {item}"
    if 0 < len(total.notes) <= _MOST_NOTES:
        text += f" ({', '.join(total.notes)})"
    return as_labels(clean(text))
