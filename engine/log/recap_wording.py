"""Shortens the log's lines for the recap."""

from collections.abc import Collection, Iterable, Sequence

from engine.base.lines import Span, Spans
from engine.base.text import listing
from engine.log.stored_words import without_working
from engine.model.links import as_labels
from engine.model.order import copied_name

_MOST_NAMES_LISTED = 30


def names_in(line: Spans) -> list[str]:
    return [span.text for span in line if span.style == "name"]


def in_one_line(lines: Iterable[Spans]) -> Spans:
    """Join an entry's lines, without its labels. Of a roll, the total and outcome are kept and the dice are not."""
    spans: list[Span] = []
    for line in lines:
        kept = [Span(as_labels(text), style) for text, style in without_working(line) if style != "label"]
        if not kept:
            continue
        kept[0] = kept[0]._replace(text=kept[0].text.lstrip())
        if spans:
            spans.append(Span(" · ", "dim"))
        spans += kept
        while spans and not spans[-1].text.strip():
            spans.pop()
    return tuple(spans)


def crowd(names: Collection[str]) -> str:
    """List names, with numbered copies counted together."""
    by_stem: dict[str, list[str]] = {}
    for name in names:
        by_stem.setdefault(copied_name(name) or name, []).append(name)
    counted = []
    for stem, copies in by_stem.items():
        if len(copies) == 1:
            counted.append(copies[0])
        else:
            counted.append(f"{stem} ×{len(copies)}")
    return listing(counted, "and", _MOST_NAMES_LISTED)


def without_working_lines(lines: Sequence[Spans]) -> list[Spans]:
    """Return an entry's lines, less those after the first that only work out an amount, as `hurt` has."""
    return [*lines[:1], *(line for line in lines[1:] if without_working(line) == line)]
