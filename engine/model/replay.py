"""Makes the changes of many entries at once. The result is that of `apply` for each in turn, and far quicker."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from engine.model.campaign import Campaign
from engine.model.changes import ROSTER, Change, Path, apply, value_at
from engine.model.trees import OUTLINE_KEYS

# The changes of one entry, which are made together.
Step = Sequence[Change]

# A character's record may be stored key by key. It then begins with the one of these that it cannot lack.
_NEEDED_KEYS = ((), ("value",), ("command",))


def shortened(steps: Iterable[Step]) -> list[Step]:
    """Return steps with the same result: those that change who is there, and last, one with the values that stay."""
    roster_steps: list[Step] = []
    values: dict[Path, dict[object, Change]] = defaultdict(dict)
    for step in steps:
        roster_changes = []
        for change in step:
            owner = change.path[:2] if change.path[0] == "characters" else ()
            if change.is_character:
                values.pop(owner, None)
            if change.is_character or change.path == ROSTER:
                roster_changes.append(change)
            elif change.edit:  # It builds on the edits before it, so it replaces none.
                values[owner][object()] = change
            else:
                values[owner].pop(change.path, None)
                values[owner][change.path] = change
        if roster_changes:
            roster_steps.append(roster_changes)
    return [*roster_steps, [change for changes in values.values() for change in changes.values()]]


def apply_in_turn(campaign: Campaign, steps: Iterable[Step]) -> Campaign:
    """Return a campaign with each step applied."""
    *roster_steps, values = shortened(steps)
    if not roster_steps:
        return apply(campaign, values)
    ids = list(campaign.characters)
    latest: dict[Path, Change] = {}
    for step in roster_steps:
        ids = _roster_after(ids, step)
        latest |= {change.path: change for change in step if change.is_character}
    return apply(apply(campaign, latest.values()), [Change(ROSTER, after=ids), *values])


def _roster_after(ids: list[str], step: Step) -> list[str]:
    """Return the characters' ids in the order that a step leaves them."""
    for change in step:
        if change.path == ROSTER:
            ids = [id for id in dict.fromkeys((*change.after, *ids)) if id in ids]
        elif change.path[1] in ids:
            ids.remove(change.path[1])
    arrivals = (change for change in step if change.is_character and change.after is not None)
    for change in sorted(arrivals, key=lambda change: change.at or 0):
        ids.insert(change.at or 0, change.path[1])
    return ids


def records_made(step: Step) -> Iterator[Path]:
    """Yield the path of each record or effect that a step makes."""
    for change in step:
        depth = 4 if change.path[0] == "characters" else 2
        is_record = len(change.path) >= depth and change.path[0] not in OUTLINE_KEYS
        if is_record and change.before is None and not change.edit and change.path[depth:] in _NEEDED_KEYS:
            yield change.path[:depth]


def in_order_made(campaign: Campaign, made: Iterable[Path]) -> Campaign:
    """Put records in the order in which each was last made. Undoing a removal would leave one at the end."""
    latest_first = dict.fromkeys(reversed(list(made)))
    changes = []
    for path in reversed(latest_first):
        record = value_at(campaign, path)
        if record is not None:
            changes += [Change(path, before=record), Change(path, after=record)]
    return apply(campaign, changes)
