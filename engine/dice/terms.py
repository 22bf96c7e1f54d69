"""Tells the parts of a roll from ordinary words, so that none is lost in a note or a name."""

import re
from collections.abc import Sequence

from engine.dice.grammar import D, plain_signs
from engine.dice.stop import Stop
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
# Dice; an operator and its number; another roller's code; one of our keywords without its =.
_TERM = "|".join(
    (
        rf"(?:[-+]\s*)?(?<!\w)(?:(?<![\w'’]-)|(?=\d)){DICE}(?!\w)",
        r"(?:[+*<>≤≥]=?|(?<![\w.])(?:[-/%^=x]|plus|minus|(?:divided|multiplied) by))\s*(?:\d+(?:,\d{3})*|@\w+|\(\d)",
        rf"(?<![\w-])(?:(?:(?:{_CODES})[<>=]*\d+)+|k[hl])(?![\w-])",
        r"\b(?:mod|dice)(?::\s*|\s+)[-+]?\d[\d,]*",
    )
)
_QUOTE_OR_LINK = r'"[^"]*"|“[^”]*”|\[\[[^\[\]\d][^\[\]]*\]\]'
_LEAD_IN = r"[.,;:]?(?:\s+|\Z)"
_KEEP_IN_WORDS = (
    r"\s*,?\s*(?:(?P<verb>keep|take|drop)\s+(?:the\s+)?)?"
    r"(?P<end>highest|best|lowest|worst|(?<=keep |drop )(?=\d))\s*(?P<number>\d*)"
    r"(?(verb)(?:\s+(?:die|dice|one))?)(?=\s*\Z|\s*[-+,;])"
)
_REROLL_IN_WORDS = r"\s*,?\s*(?:re-?roll(?:ing)?\s+(?P<face>\d+)'?s?|(?P<explode>explod(?:e|ing)))\s*\Z"
# Words that would change an amount of damage or healing.
SCALE = r"\b(?:(?P<half>half|halved|resist(?:ed|ant|ance))|doubled?|twice|vulnerable|(?P<temporary>temp|temporary))\b"
DETERMINER = r"(?:the|an?|his|her|its|my|our|their|your|no|not|without)"


def term_in(words: str) -> re.Match[str] | None:
    """Find dice, a signed number or a roller's code. Words in quotes and links are passed over."""
    bare = re.sub(_QUOTE_OR_LINK, lambda match: "_" * len(match[0]), plain_signs(words))
    return re.search(_TERM, bare)


def code_next(stop: Stop) -> re.Match[str] | None:
    """Match any roller's modifier straight after the stop."""
    return stop.ahead(_CODE_NEXT)


def keeping_next(stop: Stop) -> re.Match[str] | None:
    """Match the likes of "drop the lowest 2", as a `verb`, an `end` and a `number`."""
    return stop.ahead(_KEEP_IN_WORDS)


def rerolling_next(stop: Stop) -> re.Match[str] | None:
    """Match the likes of "reroll 1s", with its `face`, or else a word for `explode`."""
    return stop.ahead(_REROLL_IN_WORDS)


def last_switch(words: str) -> re.Match[str] | None:
    """Match a last word that other rollers take as a switch on the roll."""
    return re.search(r"(?<!\S)\(?(adv|dis|disadv|secret)\)?\.?\Z", words.rstrip(), re.IGNORECASE)


def keep_for(switch: str) -> str:
    """Return the modifier that some spelling of advantage or disadvantage stands for."""
    return "kh" if switch[0] in "aA" else "kl"


def switches_cancel(words: str) -> bool:
    """Say whether the words have both advantage and disadvantage."""
    return all(re.search(rf"(?i)\b{switch}\b", words) for switch in ("adv(antage)?", "dis(adv(antage)?)?"))


def note_in(stop: Stop) -> str:
    """Return the rest, without the punctuation that leads in to it."""
    lead_in = stop.ahead(_LEAD_IN)
    if lead_in:
        return stop.after(lead_in).strip()
    return stop.rest.strip()


def is_note(stop: Stop, expression: Expression) -> bool:
    """Say whether what follows a roll can only be a note."""
    note = note_in(stop)
    term_is_next = stop.ahead(r",?\s*(?:\d+(?![^\s+*/-])|[@½¼]|df\b|d \d|times \d)")
    if term_is_next or code_next(stop) or not stop.ahead(_LEAD_IN):
        return False
    if not note or re.fullmatch(_QUOTE_OR_LINK, note):
        return True
    if keeping_next(stop) or rerolling_next(stop) or last_switch(note) or dash_in_doubt(stop):
        return False
    is_plain_number = re.fullmatch(r"[-+\s]*[\d,]+", expression.text)
    if is_plain_number or stop.ahead(r"\s*(?:dis)?adv(?:antage)?\s*\Z"):
        return False
    if note[0] in "–—":  # In a remark that a dash sets off, a times sign after a word counts things.
        note = re.sub(r"(?<=[^\W\d]) ×", "", note)
    return not term_in(note)


def is_kind_of_damage(stop: Stop) -> bool:
    """Say whether what follows an amount only describes it. Any number there would go uncounted."""
    unquoted = re.sub(_QUOTE_OR_LINK, "", stop.rest)
    changes_amount = re.search(rf"[\d½¼@]|{SCALE}", unquoted, re.IGNORECASE)
    if changes_amount or last_switch(unquoted) or code_next(stop):
        return False
    return bool(stop.ahead(_LEAD_IN))


def dash_in_doubt(stop: Stop) -> re.Match[str] | None:
    """Match a dash in the head that may be a minus or may begin the note, as in "1d20 — 10 feet up"."""
    if stop.ahead(rf"\s*(?:{DAMAGE}|\Z)"):
        return None
    return re.search(rf"[—―]\s*(?=(?:\d+|{DICE})\Z)", stop.typed[: len(stop.head)])


def words_in_expression(words: Sequence[str], takes_stray_number: bool = True) -> int:
    """Count how many of these words go on with the expression that the first begins, rightly or not."""
    has_labels = False
    open_brackets = _brackets_opened(words[0])
    for at in range(1, len(words)):
        previous, word = plain_signs(words[at - 1]), words[at]
        coming = Stop("", " ".join(words[at : at + 5]))
        is_label_before_term = coming.ahead(rf"{DAMAGE}(?:[-+]|plus)\s*(?:[\d@(]|{DIE})")
        is_in_brackets = open_brackets > 0 and "=" not in word[1:]
        if is_label_before_term or (has_labels and coming.ahead(DAMAGE)):
            has_labels = True
        elif not is_in_brackets and not _goes_on(previous, word, coming, takes_stray_number):
            return at
        open_brackets += _brackets_opened(word)
    return len(words)


def _goes_on(previous: str, word: str, coming: Stop, takes_stray_number: bool) -> bool:
    """Say whether an operator joins a word to the one before, or else it modifies the dice there."""
    follows_operator = re.search(r"(?:[-+*/‐-―]|^x|^plus|^minus)\Z", previous)
    if follows_operator or coming.ahead(rf"[-+*/](?![^\W\d]{{2}})|(?:x|plus|minus) ?\d|\({DIE}|\[(?!\[)"):
        return True
    if not re.search(DIE, previous):
        return False
    if word.isdigit():
        return takes_stray_number
    return word.islower() and bool(code_next(coming))


def _brackets_opened(word: str) -> int:
    """Count the brackets that a word opens, less those that it closes."""
    return sum(map(word.count, "([{")) - sum(map(word.count, ")]}"))
