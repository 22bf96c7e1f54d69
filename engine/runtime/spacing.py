"""Joins up a `key=value` that was typed with spaces in it, so that no part is taken for a name or a note."""

import re
from collections.abc import Callable, Sequence
from itertools import takewhile

from engine.dice.parser import looks_like_dice
from engine.runtime.roster import MOST_WORDS_IN_A_NAME, Roster
from engine.runtime.words import Word, as_typed

_MOST_WORDS_IN_A_VALUE = 200


def closed_up(words: Sequence[Word], is_key: Callable[[Word], bool]) -> list[Word]:
    """Take the spaces out of `hp = 7`, `hp +=3` and `hp= 7`. A key with no value after it stays empty."""
    closed: list[Word] = []
    lacks_value = False
    for word in words:
        last = closed[-1] if closed and closed[-1].layer == word.layer else None
        if last and last.equals is None and re.match(r"[-+]?=", word.raw) and is_key(last):
            equals = len(last.text) + word.text.index("=")
            closed[-1] = _joined([last, word], "")._replace(equals=equals)
            lacks_value = word.raw.endswith("=")
        elif last and word.equals is None and (lacks_value or _awaits_number(last, word, is_key)):
            closed[-1], lacks_value = _joined([last, word], ""), False
        else:
            closed.append(word)
            lacks_value = False
    return closed


def with_whole_list(words: Sequence[Word], at: int) -> tuple[Word, int]:
    """Return the keyword at `at` with all of a list such as `3, 4`, and how many words that takes."""
    end = at + 1
    while end < len(words) and words[end - 1].raw.endswith(",") and words[end].equals is None:
        end += 1
    return _joined(words[at:end], ""), end - at


def with_whole_dice(words: Sequence[Word], at: int) -> tuple[Word, int]:
    """Return the keyword at `at` with all of a value such as `2d6 + 3`, and how many words that takes."""
    first = words[at]
    if not first.assignment or not looks_like_dice(first.value) or first.raw[-1] in "\"”'":
        return first, 1

    from engine.dice.terms import words_in_expression

    later = words[at + 1 : at + _MOST_WORDS_IN_A_VALUE]
    following = [word.raw for word in takewhile(_has_no_key, later) if word.layer == first.layer]
    size = words_in_expression([first.value, *following])
    return _joined(words[at : at + size], " "), size


def with_label(dice: Word, size: int, label: Sequence[Word]) -> tuple[Word, int]:
    """Make the words after a keyword's dice their label, as in `damage=2d6 fire`."""
    if not label:
        return dice, size
    suffix = f"[{as_typed(label)}]"
    return dice._replace(text=dice.text + suffix, raw=f"{dice.raw} {suffix}"), size + len(label)


def with_whole_name(words: Sequence[Word], roster: Roster) -> Sequence[Word]:
    """Give the keyword that comes first all of a name such as `Old Tam`, unless its one word is a name."""
    value = words[0].text.partition("=")[2]
    for size in range(1, min(len(words), MOST_WORDS_IN_A_NAME + 1)):
        if roster.exact(value + "".join(word.text for word in words[1:size])):
            return [_joined(words[:size], " "), *words[size:]]
    return words


def _has_no_key(word: Word) -> bool:
    return looks_like_dice(word.raw) or not re.match(r"[^\W\d][\w-]*\+?=", word.raw)


def _awaits_number(last: Word, word: Word, is_key: Callable[[Word], bool]) -> bool:
    """Say whether `last` is a key with nothing after its =, and `word` could be its number."""
    return bool(last.equals) and last.raw.endswith("=") and is_key(last) and looks_like_dice(word.raw)


def _joined(words: Sequence[Word], space: str) -> Word:
    """Make several words one, with `space` between them."""
    text = space.join(word.text for word in words)
    raw = space.join(word.raw for word in words)
    return words[0]._replace(text=text, raw=raw, trusted=all(word.trusted for word in words))
