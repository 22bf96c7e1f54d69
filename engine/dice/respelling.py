"""Puts into our notation what books and other rollers write, where it can mean only one thing."""

import re
from collections.abc import Callable

from engine.base.errors import Refusal
from engine.dice.extent import extent
from engine.dice.grammar import D, Grammar, Stop
from engine.dice.terms import DAMAGE, DETERMINER, DICE, DIE, switches_cancel

# Roll20 and Foundry; Markdown and Obsidian; 5etools; forums.
_WRAPPERS = (
    r"\[\[\s*(.+?)\s*\]\](?!\])(?:\{([^{}]*)\})?",
    r"`+([^`]+)`+",
    r"\*\*([^*].*?)\*\*",
    r"\{@(?:dice|damage) ([^{}|]+)[^{}]*\}",
    r"\[roll\](.+?)\[/roll\]",
)
_WORD = r"[^\W\d_]{2,}(?:['’-][^\W\d_]+)*"
_NO_LABEL = r"(?:vs|versus|or|and|against|per|then|plus|minus|with|at|adv|dis|advantage|disadvantage|secret|k[hlm]|d[hl])\b"
_ADVANTAGE = r"(?:(?:with|at)\s+|w/\s*)?\(?(adv(?:antage)?|dis(?:adv(?:antage)?)?)\)?"
# At the end of a note these are words of it, as in "to gain advantage" and "the gates of Dis".
_ORDINARY = r"\s*(?:(?i:(?:dis)?advantage)|Dis)\.?"
_LONE_D20 = rf"(?<![\w)])1?({D}20)(?![\w!])"


def unwrapped(text: str) -> str:
    """Take off the brackets round a roll, unless arithmetic goes on outside them."""
    text = re.sub(r"(?<=\d)\s*\[((?:dis)?adv(?:antage)?|dis)\]\s*\Z", r" \1", text)
    for wrapper in _WRAPPERS:
        match = re.match(wrapper, text)
        if match and re.match(r"\Z|[.,;:]|\s+(?![-+*/×÷x\s])", text[match.end() :]):
            text = " ".join(filter(None, match.groups())) + text[match.end() :]
    return text


def respelled(stop: Stop) -> str | None:
    """Return the whole text with one thing at the stop respelled, if anything there can be."""
    return next(filter(None, (respell(stop) for respell in _RESPELLINGS)), None)


def with_advantage(stop: Stop) -> str | None:
    """Roll the one d20 twice for `adv` or `dis`, as the first or the last word after the roll."""
    words = stop.rest.rstrip()
    first = re.match(rf"\s*{_ADVANTAGE}(?!\w)(?!-\w|['’])", words)
    last = re.search(rf"(?i)(?:(\b{DETERMINER})?\s|\A){_ADVANTAGE}\.?\Z", words)
    found = first or (None if not last or last[1] or re.fullmatch(_ORDINARY, last[0]) else last)
    if not found or switches_cancel(words) or len(re.findall(_LONE_D20, stop.head)) != 1:
        return None
    keep = "kh" if found[found.re.groups][0] in "aA" else "kl"
    return re.sub(_LONE_D20, rf"2\1{keep}", stop.head) + words[: found.start()] + words[found.end() :]


def without_secret(stop: Stop) -> str | None:
    """Take off a last `secret`, unless it ends a phrase such as "finds the secret"."""
    last = re.search(rf"(?i)(\b{DETERMINER})?\s\(?secret\)?\Z", stop.rest.rstrip())
    return stop.head + stop.rest[: last.start()] if last and not last[1] else None


def _inline_roll(stop: Stop) -> str | None:
    """`1d20 + [[1d4]]`"""
    if stop.fault and (inner := stop.next(r"\[\[(?:/r(?:oll)? )?((?:[^\[\]]|\[[^\[\]]*\])+)\]\]")):
        return f"{stop.head}({inner[1]}){stop.rest[inner.end() :]}"
    return None


def _pool_of_like_dice(stop: Stop) -> str | None:
    """`{4d6}kh3`"""
    if stop.fault and (pool := stop.last(rf"\{{\s*({DICE})\s*\}}")):
        return stop.head[: pool.start()] + pool[1] + stop.rest
    return None


def _stat_block(stop: Stop) -> str | None:
    """`7 (2d6)` is an average and then the dice."""
    number, dice = stop.last(r"(?<![\w,)])\d[\d,]{0,11}"), stop.next(rf"\s+\(\s*({DIE}[-+\s\ddD]*?)\s*\)")
    if not number or not dice:
        return None
    grammar = Grammar(dice[1])
    try:
        low, high = extent(grammar.sum(), {})
    except Refusal:
        return None
    if grammar.at < len(dice[1]) or abs(2 * int(number[0].replace(",", "")) - low - high) > 2:
        return None
    before, after = stop.head[: number.start()], stop.rest[dice.end() :]
    only_added = not re.search(r"[-*/]\s*\Z", before) and not re.match(r"\s*[*/×÷]", after)
    return before + (dice[1] if only_added else f"({dice[1]})") + after


def _operator_in_words(stop: Stop) -> str | None:
    """`2d6 plus 3`"""
    if word := stop.next(rf",?\s+(plus|minus)\s+(?=\d|{DIE}|@)"):
        return f"{stop.head} {'+' if word[1].lower() == 'plus' else '-'} {stop.rest[word.end() :]}"
    return None


def _label_between_terms(stop: Stop) -> str | None:
    """`2d6 fire + 1d4 cold`, but not `1d20 swings a +1 sword`."""
    words = rf"((?!{_NO_LABEL}){_WORD}(?: {_WORD})?(?: damage)?)"
    label = stop.next(rf"\s+(\()?{words}(?(1)\))(?=,?\s*(?:([-+])(\s*)|(?:plus|minus)\s+)({DIE}|\d+|@))")
    if not label or stop.head.endswith("]") or re.search(r"(?i)\b(?:or|vs)\b", label[2]):
        return None
    after, spaced = stop.rest[label.end() :].removeprefix(","), label[3] is None or bool(label[4])
    is_plain = (
        not label[5].isdigit()
        or re.fullmatch(DAMAGE, label[2], re.IGNORECASE)
        or stop.last(r"[-+]\s*\d+")
        or (spaced and label[3] != "-")
    )
    # The hyphen of "fire-1d4" is a minus, but that of "level-2" is not.
    if not is_plain or re.match(r"-\d+(?![\ddD])", after):
        return None
    return f"{stop.head}[{label[2]}]{after}"


def _last_label(stop: Stop) -> str | None:
    """Where earlier terms have labels, so has the last."""
    if (
        "]" in stop.head
        and not stop.head.endswith("]")
        and (label := stop.next(rf"\s+\(?({DAMAGE})\)?\.?\s*\Z"))
    ):
        return f"{stop.head}[{label[1].strip()}]"
    return None


_RESPELLINGS: tuple[Callable[[Stop], str | None], ...] = (
    _inline_roll,
    _pool_of_like_dice,
    _stat_block,
    _operator_in_words,
    _label_between_terms,
    _last_label,
)
