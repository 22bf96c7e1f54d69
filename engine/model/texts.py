"""Edits of long texts, such as pages and notes: finding one, making it, and merging two."""

import hashlib
from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import accumulate
from typing import NamedTuple


class Splice(NamedTuple):
    """The characters `old`, found `at` this place in a text, become `new`."""

    at: int
    old: str
    new: str


class TextEdit(NamedTuple):
    """Makes the text whose digest is `before`, and which has `length` characters, into that of `after`."""

    before: str
    after: str
    length: int
    splices: tuple[Splice, ...]

    @classmethod
    def between(cls, old: str, new: str) -> "TextEdit":
        old_lines, new_lines = old.splitlines(keepends=True), new.splitlines(keepends=True)
        starts = list(accumulate(map(len, old_lines), initial=0))
        splices = []
        for start, stop, lines in _hunks(old_lines, new_lines):
            removed, added = old[starts[start] : starts[stop]], "".join(lines)
            head, tail = _common_ends(removed, added)
            removed, added = _without_ends(removed, head, tail), _without_ends(added, head, tail)
            splices.append(Splice(starts[start] + head, removed, added))
        return cls(text_digest(old), text_digest(new), len(old), tuple(splices))

    def inverse(self) -> "TextEdit":
        """Return the edit that undoes this one."""
        splices = []
        growth = 0
        for at, old, new in self.splices:
            splices.append(Splice(at + growth, new, old))
            growth += len(new) - len(old)
        return TextEdit(self.after, self.before, self.length + growth, tuple(splices))

    def fits(self, value: object) -> bool:
        """Say whether a value is the very text that this edit was made to."""
        return isinstance(value, str) and len(value) == self.length and text_digest(value) == self.before

    def made_in(self, text: str) -> str:
        """Return a text with the edit made. If it is not the text that `fits`, nothing new is left out."""
        if self.fits(text):
            for at, old, new in reversed(self.splices):
                text = text[:at] + new + text[at + len(old) :]
        elif text_digest(text) != self.after:
            for splice in reversed(self.splices):
                text = self._spliced_roughly(text, splice)
        return text

    def _spliced_roughly(self, text: str, splice: Splice) -> str:
        """Replace the old words if they are there just once. Otherwise add the new at the end of a line."""
        at, old, new = splice
        if old.strip() and text.count(old) == 1:
            return text.replace(old, new)
        if new.strip() in text:
            return text
        line_end = text.find("\n", at)
        if line_end < 0 or at + len(old) == self.length:
            line_end = len(text)
        if not new.startswith("\n"):
            new = "\n" + new.removesuffix("\n")
        return text[:line_end] + new + text[line_end:]


def text_digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]


class _Hunk(NamedTuple):
    """The old lines from `start` up to `stop` become these."""

    start: int
    stop: int
    lines: Sequence[str]


def merged_text(base: str, earlier: str, later: str) -> str:
    """Return a text with both of two edits of it. Where they touch the same lines, it has both versions."""
    lines = base.split("\n")
    sides = [_hunks(lines, text.split("\n")) for text in (earlier, later)]
    merged: list[str] = []
    done = 0
    while any(sides):
        start, stop, taken = _take_touching(sides)
        merged += lines[done:start]
        versions = [_with_hunks(lines, start, stop, hunks) for hunks in taken if hunks]
        merged += _both(versions[0], versions[-1], set_apart=start < stop)
        done = stop
    return "\n".join([*merged, *lines[done:]])


def _take_touching(sides: Sequence[list[_Hunk]]) -> tuple[int, int, list[list[_Hunk]]]:
    """Take the first hunk of either side, with all that overlap it. Return their range, and each side's."""
    start, stop = min(hunks[0][:2] for hunks in sides if hunks)
    taken: list[list[_Hunk]] = [[] for _ in sides]
    is_growing = True
    while is_growing:
        is_growing = False
        for hunks, own in zip(sides, taken, strict=True):
            if hunks and (hunks[0].start < stop or hunks[0][:2] == (start, stop)):
                own.append(hunks.pop(0))
                stop = max(stop, own[-1].stop)
                is_growing = True
    return start, stop, taken


def _with_hunks(lines: Sequence[str], start: int, stop: int, hunks: Sequence[_Hunk]) -> list[str]:
    """Return the lines from `start` up to `stop`, as these hunks leave them."""
    version: list[str] = []
    for hunk in hunks:
        version += [*lines[start : hunk.start], *hunk.lines]
        start = hunk.stop
    return [*version, *lines[start:stop]]


def _both(earlier: list[str], later: list[str], set_apart: bool) -> list[str]:
    """Return one version of some lines and then the other. Words that both begin with come once."""
    shared, _ = _common_ends(earlier, later)
    if shared == len(later):
        return earlier
    while shared and not later[shared - 1]:
        shared -= 1
    rest = later[shared:]
    if set_apart and shared < len(earlier) and earlier[-1] and rest[0]:
        return [*earlier, "", *rest]
    return [*earlier, *rest]


def _hunks(old: Sequence[str], new: Sequence[str]) -> list[_Hunk]:
    """Return where two lists of lines differ. Their common ends are cut first, since most edits only add."""
    head, tail = _common_ends(old, new)
    old, new = old[head : len(old) - tail], new[head : len(new) - tail]
    return [
        _Hunk(head + start, head + stop, new[new_start:new_stop])
        for kind, start, stop, new_start, new_stop in SequenceMatcher(None, old, new).get_opcodes()
        if kind != "equal"
    ]


def _common_ends(one: Sequence[str], other: Sequence[str]) -> tuple[int, int]:
    """Return how many items two sequences share at the start, and how many more at the end."""
    head = _common_start(one, other)
    return head, _common_start(one[head:][::-1], other[head:][::-1])


def _common_start(one: Sequence[str], other: Sequence[str]) -> int:
    for at, (mine, theirs) in enumerate(zip(one, other, strict=False)):
        if mine != theirs:
            return at
    return min(len(one), len(other))


def _without_ends(text: str, head: int, tail: int) -> str:
    return text[head : len(text) - tail]
