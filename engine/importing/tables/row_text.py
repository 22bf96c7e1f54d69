"""Writes the text of a table's row, in which braces hold dice or the name of another table."""

import re
from typing import NamedTuple
from urllib.parse import unquote

from engine.base.text import fold
from engine.importing.markup import DICE_SPAN, one_line, pieces_of
from engine.importing.values import rollable

# What stands between the results of a row that has several.
JOINER = " · "

# A draw on a table, by a link of either kind: `2d[[Note#^block]]|Column` or `[](Note.md#^block)`.
_TABLE_ROLL = re.compile(
    r"(?:(?P<times>\d{1,2})d?)?\s*(?:\[\[|\[[^\[\]]*+\]\(<?)"
    r"(?P<note>[^\[\]#^]*+)#?(?:\^|%5E)(?P<block>[\w-]+)(?:(?:\|[^\[\]]*+)?\]\]|>?\))"
    r"(?P<options>\\?\|.*)?"
)
# Options that only say how the plugin shows a roll. Any other names a column.
_DISPLAY_OPTION = re.compile(
    r"(?:no)?(?:dice|form|render|paren|round)|avg|none|exp|ceil|floor|signed|text\(.*\)"
)
_CODE = re.compile(r"`([^`\n]*+)`")


class _TableRoll(NamedTuple):
    times: int
    note: str  # Nothing for the note that the roll is in.
    block: str
    column: str


def literal(text: str) -> str:
    """Spell words so that a draw takes none of their braces for a roll."""
    return text.replace("{", "{{").replace("}", "}}")


def braced(dice_or_table: str) -> str:
    """Spell a roll of some dice, or a draw on a table."""
    return "{" + dice_or_table + "}"


def row_from_markdown(markdown: str, own_note: str = "") -> str:
    """Return a line of the note `own_note` as a row, with Obsidian's `dice:` spans as rolls."""
    text = ""
    for piece in pieces_of(markdown):
        span = DICE_SPAN.fullmatch(piece.text)
        if piece.is_code and span:
            text += _roll_of_span(span[1], own_note) or literal(piece.text)
        else:
            text += literal(piece.text)
    return one_line(text)


def _roll_of_span(formula: str, own_note: str) -> str:
    """Return what follows `dice:` in braces, or nothing if it cannot be rolled here."""
    roll = _table_roll(formula, own_note)
    if not roll:
        dice = rollable(formula.partition("|")[0])
        return braced(dice) if dice else ""
    table = f"{roll.note}/{roll.block}" if roll.note else roll.block.lower()
    if roll.column:
        table = column_key(table, roll.column)
    return ", ".join([braced(table)] * roll.times)


def _table_roll(formula: str, own_note: str) -> _TableRoll | None:
    match = _TABLE_ROLL.fullmatch(formula)
    if not match:
        return None
    note = unquote(match["note"]).rpartition("/")[2].removesuffix(".md")
    if fold(note) == fold(own_note):
        note = ""
    options = [option.strip("\\ ") for option in (match["options"] or "").split("|")]
    columns = [option for option in options if option and not _DISPLAY_OPTION.fullmatch(option)]
    column = re.sub("[{}]", "", next(iter(columns), ""))
    return _TableRoll(int(match["times"] or 1), note, match["block"], column)


def column_key(table_key: str, label: str) -> str:
    """Return the key by which a row draws on one column of a table."""
    return f"{table_key}|{label}"


def columns_drawn_on(markdown: str, own_note: str) -> dict[str, list[str]]:
    """Return the headers of the columns that a note's rolls draw on alone, by the key of their table in that note."""
    columns: dict[str, list[str]] = {}
    for code in dict.fromkeys(_CODE.findall(markdown)):
        span = DICE_SPAN.fullmatch(code)
        if not span:
            continue
        roll = _table_roll(span[1], own_note)
        if roll and roll.column and not roll.note:
            labels = columns.setdefault(roll.block.lower(), [])
            if roll.column not in labels:
                labels.append(roll.column)
    return columns
