"""Tells a person's edits from what the history knows, in a campaign file that git or a person has pieced together."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain

from engine.model.campaign import Campaign
from engine.model.changes import ROSTER, apply, diff, value_at
from engine.model.merge_rules import as_text
from engine.storage.campaign.document import Document
from engine.storage.merging.rules import MergeRules, Remark, whole_tree
from engine.storage.merging.three_way import State, ThreeWay, with_nothing_unhidden


def merged_version(present: Campaign, before: Campaign, version: Document) -> tuple[Campaign, list[Remark]]:
    """Merge the present with another version of the file, which was edited from `before`, as two copies' play."""
    rules = MergeRules(version.schema.kinds)
    edited, kept_hidden = with_nothing_unhidden(version.campaign, before, rules)  # `before` is only a guess.
    merge = ThreeWay(rules, State(before), (State(present), State(edited)))
    campaign = Document.settled(version.path, merge.state.campaign, version.schema)
    return campaign, [*merge.remarks, *kept_hidden]


def nearest(found: Campaign, states: Sequence[Campaign]) -> Campaign:
    """Return the first of the states that are most like a file's."""
    if len(states) == 1:
        return states[0]
    return min(states, key=lambda state: _distance(state, found))


def _distance(state: Campaign, found: Campaign) -> int:
    """Count the values that differ. A text counts twice if it has lost words, since most edits only add."""
    changes = diff(state, found)
    distance = len(changes)
    for change in changes:
        old, new = change.before, change.after
        if isinstance(old, str) and isinstance(new, str) and not set(old.split()) <= set(new.split()):
            distance += 1
    return distance


def without_hand_edits(file: Document, states: Sequence[Campaign]) -> Campaign:
    """Return a file's campaign, less each value that none of these states has, and that git did not make of them."""
    found, rules = file.campaign, MergeRules(file.schema.kinds)
    lines = {line for state in states for line in _lines_in(whole_tree(state))}
    known = nearest(found, states)
    for _ in range(2):  # First for whole characters and records, and then for what is in them.
        changes = []
        for change in diff(known, found):
            values = [value_at(state, change.path) for state in states]
            wholes = [value for value in values if isinstance(value, dict)]
            if change.path == ROSTER or change.after in values:
                changes.append(change)
            elif change.before is None and wholes:
                changes.append(replace(change, after=wholes[0]))
            elif rules.rule_for(change.path) is as_text and change.after:
                changes.append(replace(change, after=_text_before(change.after, values, lines)))
        known = apply(known, changes)
    return known


def _text_before(found: str, versions: Sequence[str | None], known_lines: set[str]) -> str | None:
    """Return the text that a person edited: one of its versions, or else what git pieced together of the lines."""
    kept = [line for line in found.split("\n") if line in known_lines]
    texts = [version.split("\n") for version in versions if version]
    in_all = set(chain(*texts)).intersection(*texts)
    for text in texts:
        has_the_kept = not Counter(filter(None, kept)) - Counter(text)
        if has_the_kept and set(text) - set(kept) <= in_all:  # Git drops no line that every version has.
            return "\n".join(text)
    return "\n".join(kept) or None


def _lines_in(value: object) -> Iterator[str]:
    """Yield the lines of every text in a table."""
    if isinstance(value, str):
        yield from ("", *value.split("\n"))
    elif isinstance(value, Mapping):
        for inner in value.values():
            yield from _lines_in(inner)
