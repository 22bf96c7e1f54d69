"""Reads the words of a line that are dice, and any note that follows them."""

import re
from collections.abc import Sequence

from engine.base.errors import Refusal
from engine.base.text import cite, find, fold
from engine.dice.parser import TypedRoll, Use, begins_roll, read
from engine.model.campaign import SIDES
from engine.runtime.roster import Roster
from engine.runtime.words import Word


def check_begins_roll(words: Sequence[Word]) -> None:
    if not begins_roll(" ".join(word.text for word in words[:2])):
        raise Refusal(f"{cite(words[0].text)} is not a number or dice, such as 7 or 2d6+1.")


def read_words(words: Sequence[Word], use: Use) -> TypedRoll:
    """Read all of these words. The first may be an expression in quotes, and the last a note in quotes."""
    first, last = words[0], words[-1]
    if first.quoted:
        read(first.text, "amount" if use == "amount" else "typed")
    typed = read(
        " ".join([first.text if first.quoted else first.raw, *(word.raw for word in words[1:])]), use
    )
    if last.quoted and typed.note.endswith(last.raw):
        return typed._replace(note=typed.note.removesuffix(last.raw) + last.text)
    return typed


def check_names_nobody(note: Sequence[Word], roster: Roster, reserved: Sequence[str]) -> None:
    """Refuse a kind of damage that is really another target, or one of the words for an amount."""
    from engine.dice.terms import DAMAGE

    for at, word in enumerate(note):
        text = word.text.strip(",")
        if word.quoted or (at and fold(note[at - 1].text) in ("from", "by", "of")):
            return
        if find(text, reserved):
            raise Refusal(f"{cite(text)} is a second amount. Keep one.")
        begins_name = len(text) > 2 and not re.fullmatch(DAMAGE, text.lower()) and roster.starting(text)
        if roster.exact(text) or fold(text) in SIDES or "*" in text or (begins_name and text != "the"):
            raise Refusal(f"{cite(text)} comes after the amount. Put names before it, or # before a note.")
