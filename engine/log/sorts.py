"""The sorts of entry that the screens and the filter `is:` tell apart."""

from collections.abc import Callable

from engine.log.entry_view import EntryView

# By their first words. The commands cannot declare this, since the log is read and indexed without them.
# A test holds the list to them.
BOOKKEEPING_VERBS = frozenset({
    "next", "back", "init", "reorder", "join", "leave", "sweep", "ask",
    "add", "spawn", "set", "rename", "remove", "counter", "action", "macro", "clock", "page", "table",
    "encounter", "import", "vault", "hide", "erase", "option", "rules", "every", "after", "agenda",
    "undo", "redo", "tag", "hand", "merge",
})  # fmt: skip

_VERBS_OF_PARTS = ("wait", "wait until", "macro run")


def has_parts(entry: EntryView) -> bool:
    """Say whether an entry is made of other commands."""
    return entry.verb in _VERBS_OF_PARTS


def is_handout(entry: EntryView) -> bool:
    """Say whether an entry revealed a page, whose name is then `details["page"]`."""
    return (entry.verb == "reveal" or has_parts(entry)) and "page" in entry.details


def is_roll(entry: EntryView) -> bool:
    """Say whether dice were thrown, as far as the reader knows."""
    return bool(entry.verdicts or entry.throws) or entry.total is not None


def is_bookkeeping(entry: EntryView) -> bool:
    """Say whether an entry only passes the turn or keeps the records straight.

    One does more if it has a note or a tag, or tells of good or harm, as a turn does when poison bites.
    """
    if entry.verb.partition(" ")[0] not in BOOKKEEPING_VERBS or entry.note or entry.tags:
        return False
    return not any(span.style in ("good", "bad") for line in entry.lines for span in line)


SORTS: dict[str, Callable[[EntryView], bool]] = {"roll": is_roll, "bookkeeping": is_bookkeeping}
