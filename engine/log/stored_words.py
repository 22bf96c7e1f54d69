"""What can be told of an entry only from the words of its lines, since it holds nothing else on the matter.

Released histories have these words, so whatever writes them must go on doing so. Anything else about an entry
is told from its verb, changes, details or memo.
"""

from collections.abc import Iterator
from itertools import takewhile

from engine.base.lines import Span, Spans
from engine.log.entry_view import EntryView


def tells_of_use(entry: EntryView) -> bool:
    """Say whether an entry used something up. An action's entry has the verb of its command, and not `use`."""
    return any(span.text.startswith(" uses 1 ") for line in entry.lines for span in line)


def clauses_after(label: str, line: Spans) -> Iterator[Spans]:
    """Yield the names and plain words that follow a label, each time that a line has it.

    This finds what a wait or a macro revealed. Its details name only the last, and its changes have no audience.
    """
    for at, span in enumerate(line):
        if span == Span(label, "label"):
            clause = tuple(takewhile(lambda later: later.style in ("name", ""), line[at + 1 :]))
            if clause:
                yield clause


def words_for(key: str) -> list[str]:
    """Return the words by which a line may tell of the value under a key."""
    if key == "hp":
        return [key, " damage", " heals"]
    return [key]


def without_working(line: Spans) -> Spans:
    """Return a line without the dice and sums before its equals sign."""
    for at, span in enumerate(line):
        if span.text.endswith(" = ") and span.style != "note":
            result = line[at + 1 :]
            if line[0].style == "name":
                return line[0], Span(" rolls "), *result
            return result
    return line


def without_totals(line: Spans) -> Spans:
    """Return a line without the totals that trail it, such as how many are left."""
    return tuple(takewhile(lambda span: not (span.style == "dim" and span.text.startswith(" · ")), line))
