"""What filters and the index agree on: the facts of an entry, and how the words of a run are kept."""

from itertools import chain

from engine.base.text import fold
from engine.log.entry_view import EntryView
from engine.log.sorts import SORTS

BETWEEN_ENTRIES = "\0"  # The words are one text, so that a search passes over most runs at a glance.


def facts_of(view: EntryView) -> set[tuple[str, str]]:
    """Return what the keyed filters look at, as pairs of a key and a value."""
    facts = {("verb", view.verb), ("rules", view.rules), ("session", str(view.session))}
    if view.date:
        facts.add(("day", str(view.date.day)))
    if view.about:
        facts.update(("who", id) for id in view.about)
        facts.update(("name", fold(span.text)) for span in chain(*view.lines) if span.style == "name")
    outcomes = (view.outcome, *(verdict.outcome for verdict in view.verdicts))
    facts.update(("outcome", fold(outcome)) for outcome in outcomes if outcome)
    facts.update(("tag", fold(tag)) for tag in view.tags)
    facts.update(("is", sort) for sort, fits in SORTS.items() if fits(view))
    return facts
