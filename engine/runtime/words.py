"""Splits a command line into words and a note."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from engine.base import limits
from engine.base.errors import Refusal
from engine.base.text import clean_typed, quote

# A quote opens only where a value can begin, and a single quote must close where one can end.
_PIECE = re.compile(
    r"""(?<![^\s=,])(?:"(?P<double>(?:[^"]|"")*+)"|“(?P<curly>[^”]*)”|'(?P<single>.*?)'(?![^\s=,]))"""
    r"""|(?P<open>(?<![^\s=,])["“])|(?P<plain>[^\s=,]+|[=,])"""
)
_GAP_BEFORE_WORD = re.compile(r"\s*+(?=\S)")


class Assignment(NamedTuple):
    """A typed `key=value`, `+=` or `-=`. A `quoted` key is meant whole, and not as the start of a longer one."""

    key: str
    operator: str
    value: str
    quoted: bool = False


class Word(NamedTuple):
    """A word of a command line. `text` has its quotes taken off, and `raw` is as typed, after the spaces in `gap`.

    `equals` is the place in `text` of the first = outside quotes. A `trusted` word was allowed already:
    the game master called for it, or it was part of the roll being amended. Words that were appended to
    a macro, a call or a roll are in a higher `layer` than its own.
    """

    text: str
    raw: str
    gap: str = " "
    quoted: bool = False
    equals: int | None = None
    unclosed: bool = False
    trusted: bool = False
    layer: int = 0

    @property
    def assignment(self) -> Assignment | None:
        """Return the word's parts, if it is `key=value`, `key+=value` or `key-=value`."""
        if not self.equals:
            return None
        key_end, value_start = self.equals, self.equals + 1
        if self.text[key_end - 1] in "+-":
            key_end -= 1
        text = self.text
        return Assignment(text[:key_end], text[key_end:value_start], text[value_start:], self.quoted)

    @property
    def key(self) -> str:
        """Return the key of `key=value`, or a bare word whole."""
        assignment = self.assignment
        return assignment.key if assignment else self.text

    @property
    def value(self) -> str:
        """Return the value of `key=value`, or a bare word whole."""
        assignment = self.assignment
        return assignment.value if assignment else self.text

    def spelled_with(self, value: str) -> str:
        """Return it as typed, but with another value."""
        if self.assignment:
            return f"{self.key}={quote(value)}"
        return quote(value)


class Phrase(NamedTuple):
    """A command line or a part of one: its words, and the note after any #."""

    words: tuple[Word, ...]
    note: Word | None = None

    def __str__(self) -> str:
        if self.note:
            return as_typed([*self.words, self.note])
        return as_typed(self.words)

    def then(self, more: "Phrase") -> "Phrase":
        """Append arguments. Their note, if any, replaces this one."""
        above = max((word.layer for word in self.words), default=0) + 1
        words = (word._replace(gap=word.gap or " ", layer=above + word.layer) for word in more.words)
        return Phrase((*self.words, *words), more.note or self.note)

    def trusted(self) -> "Phrase":
        """Return it with every word trusted."""
        return Phrase(tuple(word._replace(trusted=True) for word in self.words), self.note)


def as_typed(words: Sequence[Word]) -> str:
    """Join words again, with their quotes and spaces."""
    return "".join(word.gap + word.raw for word in words).strip()


def with_new_name(line: str, old: str, new: str) -> str:
    """Return a stored line with a new name in place of each argument that is the old one."""
    phrase = split(line)
    words = list(phrase.words[:1])
    for word in phrase.words[1:]:
        if word.value == old:
            word = word._replace(raw=word.spelled_with(new))
        words.append(word)
    return str(Phrase(tuple(words), phrase.note))


@lru_cache(maxsize=512)
def split(line: str) -> Phrase:
    """Split a line into words and a note. Refuse one that is too long."""
    if len(line) > limits.LINE:
        raise Refusal(f"A command line has at most {limits.LINE:,} characters.")
    line = clean_typed(line)
    words: list[Word] = []
    at = 0
    while gap := _GAP_BEFORE_WORD.match(line, at):
        start = gap.end()
        if line[start] == "#":
            return Phrase(tuple(words), Word(line[start + 1 :].strip(), line[start:].rstrip(), gap[0]))
        words.append(_word(line, start, gap[0]))
        at = start + len(words[-1].raw)
    return Phrase(tuple(words))


def _word(line: str, start: int, gap: str) -> Word:
    """Read the word that begins at `start`."""
    text, at = "", start
    equals = None
    quoted = unclosed = False
    while piece := _PIECE.match(line, at):
        kind = piece.lastgroup or "plain"
        if kind == "plain" and piece[0] == "=" and equals is None:
            equals = len(text)
        quoted |= at == start and kind not in ("plain", "open")
        unclosed |= kind == "open"
        if kind == "double":
            text += piece[kind].replace('""', '"')
        else:
            text += piece[kind]
        at = piece.end()
    return Word(text, line[start:at], gap, quoted, equals, unclosed)
