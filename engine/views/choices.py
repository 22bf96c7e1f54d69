"""What `draw`, `spawn` and `encounter` can be given, for a chooser that filters as a person types."""

from collections.abc import Sequence
from typing import NamedTuple

from engine.base.errors import Refusal
from engine.base.lines import Span, Spans
from engine.base.text import plain, quote
from engine.commands.catalogue import Catalogue, Listed
from engine.commands.creatures import CREATURES, creature_lines
from engine.commands.encounters import ENCOUNTERS
from engine.commands.tables import TABLES, table_lines
from engine.runtime.draft import Draft
from engine.storage.campaign.records import AnyKind

KINDS_BY_VERB: dict[str, AnyKind] = {"draw": TABLES, "spawn": CREATURES, "encounter": ENCOUNTERS}
_MOST_ROWS = 300


class ChoiceView(NamedTuple):
    """A name to choose. Its `origin` is "campaign", a ruleset, or a file of the library."""

    name: str
    origin: str


class _Searchable(NamedTuple):
    plain_name: str
    plain_origin: str
    choice: ChoiceView


class Choices:
    """All that one verb can be given. They are read once, so no key reads a file. A player's seat has none."""

    def __init__(self, draft: Draft, verb: str) -> None:
        self.kind = KINDS_BY_VERB[verb]
        self._draft, self._verb = draft, draft.verb(verb)
        self._catalogue = Catalogue(draft, self.kind)
        origins = self._catalogue.origins if draft.seat.is_gm else {}
        self._all = [
            _Searchable(plain(name), plain(origin), ChoiceView(name, origin))
            for name, origin in origins.items()
        ]

    def matching(self, typed: str) -> list[ChoiceView]:
        """Return those that have every word: the exact name, names that begin so, others, and then by origin."""
        words = plain(typed).split()
        typed_name = " ".join(words)
        candidates = self._all
        for word in words:
            candidates = [one for one in candidates if word in one.plain_name or word in one.plain_origin]
        exact, begun, containing, by_origin = [], [], [], []
        for name, _, choice in candidates:
            if name == typed_name:
                exact.append(choice)
            elif name.startswith(typed_name):
                begun.append(choice)
            elif words[0] in name:
                containing.append(choice)
            else:
                by_origin.append(choice)
        return [*exact, *begun, *containing, *by_origin]

    def line(self, name: str) -> str:
        """Return the command for a choice. Arguments such as count=3 may follow it."""
        return f"{self._verb} {quote(name)}"

    @property
    def has_forecasts(self) -> bool:
        return self.kind is ENCOUNTERS

    def forecast_line(self, name: str) -> str:
        """Return the command that forecasts the fight with an encounter in it."""
        return f"{self._draft.verb('forecast')} with={quote(name)}"

    def preview(self, name: str) -> Sequence[Spans]:
        """Write out a table, a stat block or who is in an encounter, or else what is wrong with it."""
        if not self._draft.seat.is_gm:
            return []
        try:
            listed = self._catalogue.exactly(name)
            return self._written(listed) if listed else []
        except Refusal as refusal:
            return [(Span(line, "bad"),) for line in str(refusal).splitlines()]

    def _written(self, listed: Listed) -> Sequence[Spans]:
        if self.kind is TABLES:
            return table_lines(listed, _MOST_ROWS)
        if self.kind is CREATURES:
            return creature_lines(self._draft, listed)
        members = ENCOUNTERS.of(self._draft.campaign)[listed.name]
        lines = [(Span(ENCOUNTERS.describe([member])),) for member in members]
        return [(Span(listed.name, "name"),), *lines]
