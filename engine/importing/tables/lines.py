"""The lines of a list, and what they begin with: a roll, a bullet or neither."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from engine.importing.tables.dice import dice_in, is_die_of
from engine.model.tables import Run, runs_in

_BULLET = re.compile(r"(?:[-*+–] |[a-z]\) |[•◦▪‣·] ?)(?:\[[ xX]\] )?")
_NUMBERED = re.compile(
    r"(?P<emphasis>[*_]{0,3})[(\[]?"
    r"(?P<roll>[-+<>≤≥]?[0-9]{1,7}"
    r"(?:(?: ?[-‐‑–—−] ?| to |, ?)[0-9]{1,7}(?![0-9]|d[0-9]))*"  # The rest of "1-3" or "1, 2".
    r"(?:\+|-(?= )| or (?:more|less|higher|lower|fewer))?)"  # An open end.
    r"[*_]{0,3}(?:(?P<mark>[.):\]](?![0-9])[*_]{0,3}| [-–—=:](?= ))| |$) ?"
    r"(?P<text>.*)"
)
_SHORTEST_WRAPPED_LINE = 51


class SourceLine(NamedTuple):
    """A line of the imported file, with its number from 1."""

    number: int
    text: str


class NumberedItem(NamedTuple):
    """A line that begins with what may be a roll."""

    runs: list[Run]
    text: str
    is_marked: bool  # A sign follows the roll, as in "3." or "3)".

    @property
    def low(self) -> int:
        return self.runs[0][0]

    @property
    def high(self) -> int:
        return self.runs[-1][1]


def has_bullet(text: str) -> bool:
    return bool(_BULLET.match(text))


def without_bullet(text: str) -> str:
    bullet = _BULLET.match(text)
    return text[bullet.end() :] if bullet else text


def numbered_item(text: str) -> NumberedItem | None:
    """Part a line into its roll and the rest, or return None if it begins with no roll."""
    text = without_bullet(text)
    match = _NUMBERED.fullmatch(text)
    if not match:
        return None
    runs = runs_in(match["roll"])
    if not runs:
        return None
    rest = match["text"]
    after_the_roll = text[match.end("roll") : match.start("text")]
    if match["emphasis"] not in after_the_roll:
        rest = match["emphasis"] + rest  # In "**1. Red**", the bold goes on past the number.
    return NumberedItem(runs, rest, bool(match["mark"]))


def counts_on(text: str, next_text: str) -> bool:
    """Say whether the roll of one line comes straight after that of another."""
    first, second = numbered_item(text), numbered_item(next_text)
    return bool(first and second and second.low == first.high + 1)


def numbered_items(lines: Sequence[SourceLine]) -> dict[int, NumberedItem]:
    """Return the items by their lines' numbers, without the wrapped lines that only happen to begin with a number."""
    candidates = [(position, numbered_item(line.text)) for position, line in enumerate(lines)]
    numbered = [(position, item) for position, item in candidates if item]
    following = [*(item for _, item in numbered[1:]), None]
    uses = Counter(item.low for _, item in numbered)
    items: dict[int, NumberedItem] = {}
    previous = None
    for (position, item), next_item in zip(numbered, following, strict=False):
        line, above = lines[position], lines[position - 1]
        last = numbered[-1][1]
        # A row that is only out of order has a roll that no other has, and is marked as they are.
        is_misplaced = uses[item.low] == 1 and item.high < last.low and item.is_marked == last.is_marked
        may_be_wrapped = line.number == above.number + 1 and not has_bullet(line.text) and not is_misplaced
        if previous and may_be_wrapped and _is_wrapped(item, previous, next_item, above.text):
            continue
        items[line.number] = previous = item
    return items


def _is_wrapped(
    item: NumberedItem, previous: NumberedItem, next_item: NumberedItem | None, above: str
) -> bool:
    """Say whether what looks like an item is more of the previous one. `above` is the text of the line above it."""
    begins_mid_sentence = not item.is_marked and item.text[:1].islower() and previous.text[:1].isupper()
    reads_on = begins_mid_sentence and not above.endswith((".", "!", "?"))
    lacks_the_mark = previous.is_marked and not item.is_marked
    next_resumes = next_item is not None and _follows_on(previous, next_item)
    if _follows_on(previous, item):
        if next_item is None:
            return reads_on and lacks_the_mark
        return next_resumes and (reads_on or lacks_the_mark)
    if next_item is not None and _follows_on(item, next_item) and not next_resumes:
        return False  # The rolls go on from it, after a gap or in a new table.
    if item.low != item.high:
        return next_resumes and (reads_on or lacks_the_mark)
    # Among amounts such as "1 wolf", "12 bats" and "2 rats", the count may resume by chance.
    is_among_rows = previous.is_marked or not previous.text[:1].islower() or previous.low > 1
    return reads_on or lacks_the_mark or (next_resumes and is_among_rows and item.low != previous.low)


def _follows_on(earlier: NumberedItem, later: NumberedItem) -> bool:
    is_step_of_d66 = earlier.high > 10 and earlier.high % 10 == 6 and later.low == earlier.high + 5
    return later.low == earlier.high + 1 or is_step_of_d66


def are_numbered(lines: Sequence[SourceLine]) -> bool:
    """Say whether the numbers that lines begin with are rolls, and not amounts as in "3 wolves"."""
    items = list(numbered_items(lines).values())
    if len(items) < 2 or len(items) < len(lines) / 4:
        return False
    if sum(item.is_marked for item in items) > len(items) / 2:
        return True
    # A step of 0 is an overlap, and one of 5 is that of a d66, from 16 to 21.
    follows_on = [later.low - earlier.high in (0, 1, 5) for earlier, later in pairwise(items)]
    if items[0].low == 1 and all(follows_on) and items[-1].high > 3:
        return True
    if all(follows_on) and is_die_of(dice_in(lines[0].text), items[-1].high):
        return True
    return len(items) >= len(lines) / 2 and 3 * sum(follows_on) >= 2 * len(follows_on)


def are_bulleted(lines: Sequence[SourceLine]) -> bool:
    return sum(has_bullet(line.text) for line in lines) >= len(lines) / 2


def are_prose(lines: Sequence[SourceLine]) -> bool:
    """Say whether lines are no list: there is only one, or sentences run on from one to the next."""
    if len(lines) < 2:
        return True
    items = [line for line in lines if has_bullet(line.text) or numbered_item(line.text)]
    if len(items) >= len(lines) / 2:
        return False
    wrapped_count = sum(
        len(line.text) >= _SHORTEST_WRAPPED_LINE and next_line.text[:1].islower()
        for line, next_line in pairwise(lines)
    )
    return wrapped_count >= len(lines) / 3 and any(line.text.endswith(".") for line in lines)
