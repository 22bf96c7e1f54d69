"""Items, counters and actions as one seat sees them, each with the lines that act on it.

A line is None where the seat may not run it. Each `gain` and `spend` ends in its amount, 1, which may be replaced.
"""

from collections.abc import Sequence
from typing import NamedTuple

from engine.base.text import clean, find, quote
from engine.commands.actions import ACTIONS, TARGET
from engine.commands.holders import Holder, may_handle, spell
from engine.commands.items import count_of, holdings
from engine.model.campaign import Character
from engine.model.counters import Refills
from engine.pages.journal import linked
from engine.runtime.attacks import likely_targets
from engine.runtime.draft import Draft


class ItemView(NamedTuple):
    """An item that is held. `gain` adds one and `spend` takes one away. `give` wants a name appended."""

    name: str
    count: int  # type: ignore[assignment]
    gain: str | None = None
    spend: str | None = None
    give: str | None = None
    use: str | None = None


class CounterView(NamedTuple):
    """A counter. `refilling` says in words what fills it. `gain` adds one and `spend` takes one away."""

    name: str
    value: int
    max: int | None
    refilling: str
    refills: Refills
    recharge: int | None
    gain: str | None = None
    spend: str | None = None


class ActionView(NamedTuple):
    """A saved action. `left` is how many of its cost remain. If it `needs_target`, `line` wants a name appended."""

    name: str
    command: str
    cost: str | None
    left: int | None
    line: str | None
    needs_target: bool
    targets: Sequence[str]


def view_items(draft: Draft, holder: Holder) -> list[ItemView]:
    held = holdings(draft, holder)
    if not held or not may_handle(draft, holder):
        return [ItemView(clean(name), count) for name, count in held.items()]
    item, give, use = map(draft.verb, ("item", "give", "use"))
    who = spell(draft, holder)
    return [
        ItemView(
            clean(name),
            count,
            gain=f"{item} {who} {_spelled(name)} 1",
            spend=f"{item} {who} {_spelled(name)} -1",
            give=f"{give} from={who} {_spelled(name)}",
            use=f"{use} {who} {_spelled(name)}" if isinstance(holder, Character) else None,
        )
        for name, count in held.items()
    ]


def view_counters(draft: Draft, character: Character) -> list[CounterView]:
    views = []
    for name, counter in character.counters.items():
        view = CounterView(
            clean(name), counter.value, counter.max, counter.refilling, counter.refills, counter.recharge
        )
        if draft.controls(character):
            field = f"set {quote(character.name)} {_spelled(name)}"
            view = view._replace(gain=f"{field}+=1", spend=f"{field}-=1")
        views.append(view)
    return views


def view_actions(draft: Draft, character: Character) -> list[ActionView]:
    actions, may_use = draft.records(ACTIONS, character), draft.controls(character)
    likely: Sequence[str] = []
    if may_use and any(TARGET in action["command"] for action in actions.values()):
        likely = likely_targets(draft, character)
    views = []
    for name, action in actions.items():
        needs_target = TARGET in action["command"]
        line = None
        if may_use:
            line = f"{draft.verb('use')} {quote(character.name)} {_spelled(name)}"
        views.append(
            ActionView(
                name=clean(name),
                command=linked(draft, action["command"]),
                cost=action.get("cost"),
                left=_left(draft, character, action.get("cost")),
                line=line,
                needs_target=needs_target,
                targets=likely if needs_target else (),
            )
        )
    return views


def _left(draft: Draft, character: Character, cost: str | None) -> int | None:
    """Return how many a character has of the counter or the item that an action costs."""
    if cost is None:
        return None
    counter = find(cost, character.counters)
    if counter:
        return character.counters[counter].value
    return count_of(draft, character, cost)


def _spelled(name: str) -> str:
    return quote(clean(name))
