"""Writes the entry for a merge of two copies' play, in words."""

from collections.abc import Mapping, Sequence
from textwrap import shorten

from engine.base.lines import Span
from engine.base.text import cite, count
from engine.model.campaign import Campaign
from engine.model.changes import ROSTER, Change, Path, diff, diff_trees, value_in
from engine.model.merge_rules import as_text
from engine.model.texts import TextEdit
from engine.runtime.draft import Draft
from engine.runtime.hand_edits import describe, describe_edit
from engine.runtime.parts import part_of
from engine.storage.merging.names import Version
from engine.storage.merging.rules import (
    CHARACTERS,
    KeptHidden,
    MergeRules,
    Remark,
    Renamed,
    campaign_of,
    whole_tree,
)
from engine.storage.recovery import Merge

VERB = "merge"
HEADLINE = "Two copies were played, and are now merged"
_MOST_LISTED = 200
_LONGEST_LIST = 120


class Wording:
    """Puts into words what differs between some states of a campaign. Characters go by their names in the last."""

    def __init__(self, draft: Draft, *states: Campaign) -> None:
        self._rules = MergeRules(draft.kinds)
        self._names = {id: character.name for state in states for id, character in state.characters.items()}

    def change(self, change: Change) -> str:
        """Say what became of one value."""
        path, before, after = change.path, change.before, change.after
        if path in (ROSTER, ("fight", "order")) or change.is_character or path[0] == "calls":
            return describe(change, self._names)
        if self._rules.rule_for(path) is as_text:
            return f"{self._place(path)} {describe_edit(TextEdit.between(before or '', after or ''))}"
        if isinstance(before, bool | None) and isinstance(after, bool | None):
            return f"{self._place(path[:-1] or path)} is {'now' if after else 'no longer'} {path[-1]}"
        if isinstance(before, Mapping | list) or isinstance(after, Mapping | list):
            return f"{self._place(path)} {_what_befell(before, after)}"
        return f"{self._place(path)} {self._value(path, before)} → {self._value(path, after)}"

    def remark(self, remark: Remark) -> str:
        """Say what the merge decided where the two copies clashed."""
        place = self._place(remark.path)
        if isinstance(remark, KeptHidden):
            return f"{place} stays hidden"
        if isinstance(remark, Renamed):
            return f"Both made one called {cite(remark.old)}, so one is now {place}"
        if remark.kept is None and remark.path[:-1] == (CHARACTERS,):
            return f"{remark.lost['name']} is gone, though one copy had changed them"
        if remark.kept is None:
            return f"{place} is gone, which overwrote {self._value(remark.path, remark.lost)}"
        if remark.lost is None:
            return f"{place} is kept, though one copy had removed it"
        kept, lost = (self._value(remark.path, value) for value in (remark.kept, remark.lost))
        return f"{place} is {kept}, which overwrote {lost}"

    def _place(self, path: Path) -> str:
        """Name a value, as in `Mira: gold` or `Clock Doom: filled`."""
        kind = self._rules.kind_in(path[:1])
        if path[0] == CHARACTERS:
            subject, keys = self._names.get(path[1], path[1]), path[2:]
            if self._rules.kind_in(path[:3]):
                keys = path[3:]
        elif kind and len(path) > 1 and kind.key.startswith(kind.noun):
            subject, keys = f"{kind.noun.capitalize()} {path[1]}", path[2:]
        else:
            subject, keys = path[0].replace("_", " ").capitalize(), path[1:]
        return ": ".join(filter(None, (subject, " ".join(keys))))

    def _value(self, path: Path, value: object) -> str:
        kind = self._rules.kind_in(path[:-1])
        if value is None:
            return "0" if self._rules.is_count(path) else "none"
        if path == ("fight", "turn") or path[-1] == "of":
            return self._names.get(str(value), str(value))
        if path == ("fight",) and isinstance(value, Mapping):
            order = [self._names.get(place["id"], place["id"]) for place in value["order"] if "id" in place]
            return f"in round {value.get('round', 1)} {_listed(order)}"
        if kind and isinstance(value, Mapping | list) and "text" not in value and kind.describe(value):
            return kind.describe(value)
        if isinstance(value, str):
            return cite(value)
        if isinstance(value, bool):
            return "yes" if value else "no"
        if isinstance(value, list):
            return _listed([self._value(path, item) for item in value])
        if isinstance(value, Mapping):
            return _listed([f"{key} {self._value((*path, key), item)}" for key, item in value.items()])
        return str(value)


def _what_befell(before: object, after: object) -> str:
    if after is None:
        return "removed"
    if before is None:
        return "added"
    return "changed"


def _listed(words: Sequence[str]) -> str:
    return f"({shorten(', '.join(words), _LONGEST_LIST, placeholder='…')})"


def report_merge(draft: Draft, merge: Merge) -> None:
    """Make the merge in a draft. Players get only its headline, as each change has an entry with its own audience."""
    before = _with_namesakes_moved(merge)
    wording = Wording(draft, before, merge.after)
    draft.report.verb = VERB
    draft.report.memo["merge"] = True
    with part_of(draft):
        draft.say(Span(HEADLINE, "label"))
    changes = diff(before, merge.after)
    for change in changes[:_MOST_LISTED]:
        draft.report.say_to_gm(wording.change(change))
    if len(changes) > _MOST_LISTED:
        draft.report.say_to_gm(f"and {count(len(changes) - _MOST_LISTED, 'more change')}")
    for remark in merge.remarks:
        draft.report.say_to_gm(Span(wording.remark(remark), "mixed"))
    draft.campaign = merge.after


def _with_namesakes_moved(merge: Merge) -> Campaign:
    """Return our side with whatever the merge renamed in its new place, so that no one is told of as another."""
    ours, merged = Version(whole_tree(merge.before), {}), whole_tree(merge.after)
    ids = {character.name: id for id, character in merge.before.characters.items()}
    for remark in merge.remarks:
        if isinstance(remark, Renamed):
            table = remark.path[:-1]
            old_key = ids.get(remark.old, "") if table == (CHARACTERS,) else remark.old
            old = (*table, old_key)
            own = value_in(ours.tree, old)
            if _distance(own, value_in(merged, remark.path)) < _distance(own, value_in(merged, old)):
                ours.move(old, remark.path)
    return campaign_of(ours.tree)


def _distance(one: object, other: object) -> int:
    """Return how many values differ between two characters or records, apart from what they are called."""
    changes = diff_trees({"": one}, {"": other}, (CHARACTERS,))
    return sum(change.path[-1] not in ("id", "name") for change in changes)
