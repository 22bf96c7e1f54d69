"""Tells the parts of a roll from ordinary words, so that none is lost in a note or a name."""

import re
from collections.abc import Sequence

from engine.dice.grammar import D, Stop, plain_signs
from engine.dice.syntax import Expression

DIE = rf"(?:\d*{D}(?:\d+|%)|\d+[dD][fF])"
MODIFIERS = r"(?:(?:k[hlm]?|d[hl]|d(?=\d)|!!?|r[or]|min|max|cs)(?:[<>]=?|=)?\d*)*"
DICE = rf"{DIE}{MODIFIERS}"
DAMAGE = (
    r"(?:(?:acid|bludgeoning|cold|fire|force|lightning|necrotic|piercing|poison|psychic|radiant|slashing"
    r"|thunder|bleed|electricity|sonic|mental|spirit|vitality|void|precision|holy|unholy|frost|shock"
    r"|physical|magic|magical|healing|damage|dmg)\b ?)+"
)
# The codes of other rollers. A few more, which also number pages and rooms, count only straight after dice.
_CODES = "k[hlm]?|d[hl]|r[ora]?|irg?|i?e|xo?|tl?|f|c[sf]|min?|max?|p[hl]"
_CODE_NEXT = (
    rf"\s*(?:(?:{_CODES}|[bcp]|df|sf|ms|rg)(?: ?[<>=≤≥]+ ?)?\d+|(?:cs|min|max) \d+|k[hlm]|d[hl]|ie|!+(?:[<>=]*\d+)?)+"
    r"(?![^\s+*/;,-])"
)
_TERM = "|".join(
    (
        rf"(?:[-+]\s*)?(?<!\w)(?:(?<![\w'’]-)|(?=\d)){DICE}(?!\w)",
        r"(?:[+*<>≤≥]=?|(?<![\w.])(?:[-/%^=x]|plus|minus|(?:divided|multiplied) by))\s*(?:\d+(?:,\d{3})*|@\w+|\(\d)",
        rf"(?<![\w-])(?:(?:(?:{_CODES})[<>=]*\d+)+|k[hl])(?![\w-])",
        r"\b(?:mod|dice)(?::\s*|\s+)[-+]?\d[\d,]*",
    )
)
_SET_APART = r'"[^"]*"|“[^”]*”|\[\[[^\[\]\d][^\[\]]*\]\]'
_LEAD_IN = r"[.,;:]?(?:\s+|\Z)"
_IN_WORDS = (
    r"\s*,?\s*(?:(keep|take|drop)\s+(?:the\s+)?)?(highest|best|lowest|worst|(?<=keep |drop )(?=\d))\s*(\d*)"
    r"(?(1)(?:\s+(?:die|dice|one))?)(?=\s*\Z|\s*[-+,;])"
)
_REROLL = r"\s*,?\s*(?:re-?roll(?:ing)?\s+(\d+)'?s?|(explod(?:e|ing)))\s*\Z"
SCALE = r"\b(?:(half|halved|resist(?:ed|ant|ance))|(doubled?|twice|vulnerable)|(temp|temporary))\b"
DETERMINER = r"(?:the|an?|his|her|its|my|our|their|your|no|not|without)"


def term_in(words: str) -> re.Match[str] | None:
    """Find dice, a signed number or a roller's code. Words in quotes and links are passed over."""
    bare = re.sub(_SET_APART, lambda match: "_" * len(match[0]), plain_signs(words))
    return re.search(_TERM, bare)


def code_next(stop: Stop) -> re.Match[str] | None:
    return stop.next(_CODE_NEXT)


def keeping_next(stop: Stop) -> re.Match[str] | None:
    """Match the likes of "drop the lowest", as a verb, an end and a number."""
    return stop.next(_IN_WORDS)


def rerolling_next(stop: Stop) -> re.Match[str] | None:
    return stop.next(_REROLL)


def last_switch(words: str) -> re.Match[str] | None:
    """Match a last word that other rollers take as a switch on the roll."""
    return re.search(r"(?<!\S)\(?(adv|dis|disadv|secret)\)?\.?\Z", words.rstrip(), re.IGNORECASE)


def switches_cancel(words: str) -> bool:
    return all(re.search(rf"(?i)\b{switch}\b", words) for switch in ("adv(antage)?", "dis(adv(antage)?)?"))


def note_in(stop: Stop) -> str:
    lead_in = stop.next(_LEAD_IN)
    return stop.rest[lead_in.end() if lead_in else 0 :].strip()


def is_note(stop: Stop, expression: Expression) -> bool:
    """Say whether what follows a roll can only be a note."""
    note = note_in(stop)
    if (
        not stop.next(_LEAD_IN)
        or code_next(stop)
        or stop.next(r",?\s*(?:\d+(?![^\s+*/-])|[@½¼]|df\b|d \d|times \d)")
    ):
        return False
    if not note or re.fullmatch(_SET_APART, note):
        return True
    if keeping_next(stop) or rerolling_next(stop) or last_switch(note) or dash_in_doubt(stop):
        return False
    if re.fullmatch(r"[-+\s]*[\d,]+", expression.text) or stop.next(r"\s*(?:dis)?adv(?:antage)?\s*\Z"):
        return False
    # In a remark that a dash sets off, a times sign after a word counts things.
    return not term_in(re.sub(r"(?<=[^\W\d]) ×", "", note) if note[0] in "–—" else note)


def is_kind_of_damage(stop: Stop) -> bool:
    """Say whether what follows an amount only describes it. Any number there would go uncounted."""
    unquoted = re.sub(_SET_APART, "", stop.rest)
    return bool(stop.next(_LEAD_IN)) and not (
        re.search(rf"[\d½¼@]|{SCALE}", unquoted, re.IGNORECASE) or last_switch(unquoted) or code_next(stop)
    )


def dash_in_doubt(stop: Stop) -> re.Match[str] | None:
    """In "1d20 — 10 feet up", the dash may be a minus or may begin the note."""
    if stop.next(rf"\s*(?:{DAMAGE}|\Z)"):
        return None
    return re.search(rf"[—―]\s*(?=(?:\d+|{DICE})\Z)", stop.typed[: len(stop.head)])


def words_in_expression(words: Sequence[str], takes_stray_number: bool = True) -> int:
    """Count how many of these words go on with the expression that the first begins, rightly or not."""
    size, labelled = 1, False
    depth = _depth(words[0])
    while size < len(words):
        previous, ahead = plain_signs(words[size - 1]), Stop("", " ".join(words[size : size + 5]))
        if ahead.next(rf"{DAMAGE}(?:[-+]|plus)\s*(?:[\d@(]|{DIE})") or (labelled and ahead.next(DAMAGE)):
            labelled = True
        elif not (
            (depth > 0 and "=" not in words[size][1:])
            or re.search(r"(?:[-+*/‐-―]|^x|^plus|^minus)\Z", previous)
            or ahead.next(rf"[-+*/](?![^\W\d]{{2}})|(?:x|plus|minus) ?\d|\({DIE}|\[(?!\[)")
            or (re.search(DIE, previous) and words[size].islower() and code_next(ahead))
            or (re.search(DIE, previous) and words[size].isdigit() and takes_stray_number)
        ):
            break
        depth += _depth(words[size])
        size += 1
    return size


def _depth(word: str) -> int:
    return sum(map(word.count, "([{")) - sum(map(word.count, ")]}"))
