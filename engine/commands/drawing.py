"""One command's draws: the rolls on a table, and on the dice and tables that its rows name in braces."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from engine.api.pools import Formula, Thrown
from engine.base import limits
from engine.base.errors import Refusal
from engine.base.text import count
from engine.commands.catalogue import Catalogue, Listed
from engine.dice.parser import looks_like_dice, parse
from engine.model.tables import BRACES, RandomTable
from engine.runtime.draft import Draft
from engine.storage.campaign.faults import Faults
from engine.storage.campaign.table_reader import read_rows

NOTHING = "(nothing)"


def ready_to_roll(listed: Listed) -> RandomTable:
    """Return a table, or refuse it with its faults."""
    faults = Faults(listed.path)
    table = read_rows(listed.written, f"tables.{listed.name}", faults)
    faults.check()
    return RandomTable(table or {})


class Deck:
    """A table, and the rows that this command has drawn from it."""

    def __init__(self, listed: Listed) -> None:
        self.name, self.file = listed.name, listed.file
        self.table = ready_to_roll(listed)
        self.drawn: set[int] = set()

    def text_at(self, total: int, or_nearest: bool) -> str | None:
        """Return the text of the row for a total, or None if there is no such row."""
        row = self.table.row_at(total, or_nearest)
        if row is None:
            return None
        return self.table.rows[row].text

    def only_draws_again(self, row: int | None) -> bool:
        """Say whether a row is one among others, and no more than a draw on its own table."""
        rows = self.table.rows
        return row is not None and len(rows) > 1 and rows[row].text == "{" + self.name + "}"


class Drawn(NamedTuple):
    """One roll on a table. `text` is None where no row has the total."""

    thrown: Thrown
    total: int
    text: str | None


class Drawing:
    """One command's draws. With `unique`, no row comes twice. `gaps` tell of the rolls that found no row."""

    def __init__(self, draft: Draft, catalogue: Catalogue, unique: bool) -> None:
        self.gaps: list[str] = []
        self._draft, self._catalogue, self._unique = draft, catalogue, unique
        self._decks: dict[tuple[object, str], Deck] = {}
        self._named: dict[tuple[object, str], Deck | Formula] = {}
        self._draws = 0
        self._length = 0

    def deck(self, listed: Listed) -> Deck:
        """Return this command's one deck for a table."""
        if (listed.file, listed.name) not in self._decks:
            self._decks[listed.file, listed.name] = Deck(listed)
        return self._decks[listed.file, listed.name]

    def draw(self, deck: Deck, times: int, bonus: int, key: str) -> Iterator[Drawn]:
        """Draw with the dice that `key` types. Those of the braces are never typed."""
        if self._unique:
            rows = len(deck.table.rows_in_reach(bonus))
            if times > rows:
                raise Refusal(
                    f"{deck.name} has only {count(rows, 'row')} to draw. Ask for fewer, or leave out unique."
                )
        for _ in range(times):
            yield self._draw(deck, bonus, key, depth=1)

    def _draw(self, deck: Deck, bonus: int, key: str, depth: int) -> Drawn:
        self._count_draw()
        if depth > limits.NESTING:
            raise Refusal(f"Tables nest at most {limits.NESTING} deep. Does one draw from itself?")
        # A table that is drawn on from another may run out, and then starts again.
        if deck.drawn and deck.drawn >= deck.table.rows_in_reach(bonus):
            deck.drawn.clear()
        while True:
            thrown = self._draft.throw(Formula(deck.table.dice, key=key), secret=True)
            total = thrown.value + bonus
            row = deck.table.row_at(total, or_nearest=bool(bonus))
            if depth > 1 and deck.only_draws_again(row):
                self._count_draw()  # Going no deeper, since a wide gap in Foundry's table is such a row.
            elif row not in deck.drawn:
                break
        if row is None:
            self.gaps.append(f"{deck.name} has no row for {total}.")
            return Drawn(thrown, total, None)
        if self._unique:
            deck.drawn.add(row)
        return Drawn(thrown, total, self._fill(deck.table.rows[row].text, deck, depth))

    def _count_draw(self) -> None:
        self._draws += 1
        if self._draws > limits.DRAWS:
            raise Refusal(f"One command makes at most {limits.DRAWS:,} draws.")

    def _fill(self, text: str, deck: Deck, depth: int) -> str:
        """Return a row's text with everything in braces rolled or drawn."""
        self._length += len(text)
        if self._length > limits.LINE * 10:
            raise Refusal(f"A draw makes at most {limits.LINE * 10:,} characters of text.")

        def filled(match: re.Match[str]) -> str:
            if match[1] is None:  # A doubled brace stands for itself.
                return match[0][0]
            return self._braced(match[1], deck, depth)

        return BRACES.sub(filled, text)

    def _braced(self, inside: str, deck: Deck, depth: int) -> str:
        if (deck.file, inside) not in self._named:
            self._named[deck.file, inside] = self._look_up(inside, deck)
        named = self._named[deck.file, inside]
        if isinstance(named, Formula):
            self._count_draw()
            return str(self._draft.throw(named, secret=True).value)
        text = self._draw(named, 0, "nested", depth + 1).text
        return NOTHING if text is None else text

    def _look_up(self, inside: str, deck: Deck) -> Deck | Formula:
        """Return what braces name: the campaign's table, or else dice, or else a table of the library."""
        own = self._catalogue.own(inside)
        if own:
            return self.deck(own)
        is_notation = looks_like_dice(inside) and "@" not in inside
        if not (is_notation and _has_dice(inside)):
            listed = self._catalogue.exactly(inside, near=deck.file)
            if listed:
                return self.deck(listed)
        if is_notation:
            return Formula(parse(inside), key="nested")
        raise self._catalogue.missing(inside)


def _has_dice(notation: str) -> bool:
    try:
        return parse(notation).has_dice
    except Refusal:
        return False
