"""Items, money among them, on characters and in the stash.

A ruleset may keep something of its own on an item, under the name in its `item_field`, as Tavern Tales does
with advantage. Such an item counts as one while the ruleset has it, whether or not it is recorded here.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import cast

from engine.api.declarations import DICE, Arg
from engine.api.kinds import Args, Number, Text
from engine.api.scene import Part, Scene, show_sum
from engine.base import limits
from engine.base.errors import Refusal
from engine.base.lines import Span
from engine.base.plurals import find_either_number
from engine.base.text import closest, find, fold, quote
from engine.commands.amounts import formula_of
from engine.commands.holders import Holder, Holders, is_public, is_stash, private_to, show_holder, spell
from engine.commands.item_attachments import (
    attach,
    attaching_rulesets,
    attachments,
    merge_attachments,
)
from engine.dice.parser import looks_like_dice
from engine.dice.syntax import Expression
from engine.model.campaign import Character
from engine.model.merge_rules import as_count
from engine.model.seats import EVERYONE, knows
from engine.parsing.common_kinds import Notation
from engine.parsing.match import Fit, Match, Stuck
from engine.parsing.matching import Phrased, check_can_be_seen
from engine.runtime.draft import Draft
from engine.runtime.roster import MOST_WORDS_IN_A_NAME
from engine.runtime.words import Word
from engine.storage.campaign.records import RecordKind, one_value

_MOST_REASONS = 4

ITEMS: RecordKind[int] = RecordKind(
    "items",
    "item",
    one_value(lambda value: Number(0).read(value) or None),
    family="Belongings",
    on_characters=True,
    audience=lambda count: EVERYONE,
    in_play=lambda draft, owner, recorded: _held(draft, owner or "stash"),
    to_json=lambda count: {"count": count},
    merges={"": as_count},
    one_per_name=True,
)
STASH = replace(ITEMS, key="stash", on_characters=False, commands=[])


def holdings(draft: Draft, holder: Holder) -> dict[str, int]:
    """Return how many of each item a holder has now, if this seat may know."""
    if isinstance(holder, Character) and not knows(draft.seat.reader, draft.now(holder)):
        return {}
    return _held(draft, holder)


def _held(draft: Draft, holder: Holder) -> dict[str, int]:
    """Return all of a holder's items, with those that only the ruleset has counted as one."""
    held = dict(_recorded(draft, holder))
    for name in attachments(draft, draft.ruleset, holder):
        held.setdefault(find(name, held) or name, 1)
    return held


def count_of(draft: Draft, holder: Holder, name: str) -> int:
    """Count an item, whoever may know of it."""
    held = _held(draft, holder)
    return held.get(find(name, held) or name, 0)


def add_items(draft: Draft, holder: Holder, name: str, amount: int) -> int:
    """Add some, or take them away, and return the new count. What rulesets keep on an item goes with the last."""
    held = _held(draft, holder)
    name = find(name, held) or name
    count = held.get(name, 0) + amount
    if count < 0:
        raise _too_few(holder, name, held)
    if count > limits.NUMBER:
        raise Refusal(f"Nobody holds more than {limits.NUMBER:,} of one item.")
    if amount:
        _record(draft, holder, name, count)
    if not count:
        for ruleset in attaching_rulesets(draft, holder):
            attach(draft, ruleset, holder, name, None)
    return count


def check_has(draft: Draft, holder: Holder, name: str, amount: int) -> None:
    """Refuse unless a holder has so many of an item."""
    if count_of(draft, holder, name) < amount:
        raise _too_few(holder, name, _held(draft, holder))


def move_items(draft: Draft, giver: Holder, receiver: Holder, name: str, amount: int) -> None:
    """Hand some over, and with them whatever a ruleset keeps on the item."""
    needs_record = find(name, _recorded(draft, giver)) or count_of(draft, receiver, name)
    moving = [(ruleset, attachments(draft, ruleset, giver)) for ruleset in attaching_rulesets(draft, giver)]
    add_items(draft, giver, name, -amount)
    if needs_record:
        add_items(draft, receiver, name, amount)
    for ruleset, attached in moving:
        key = find(name, attached)
        if key:
            theirs = attachments(draft, ruleset, receiver)
            merged = merge_attachments(theirs.get(find(key, theirs) or key), attached[key])
            attach(draft, ruleset, giver, key, None)
            attach(draft, ruleset, receiver, key, merged)


def carries_something(draft: Draft, holder: Holder, name: str) -> bool:
    """Say whether the ruleset in use keeps anything on a holder's item."""
    return bool(find(name, attachments(draft, draft.ruleset, holder)))


def _too_few(holder: Holder, name: str, held: Mapping[str, int]) -> Refusal:
    owner = holder.name if isinstance(holder, Character) else "The stash"
    if name in held:
        return Refusal(f"{owner} has only {held[name]} {name}.")
    near = closest(name, held)
    if near:
        return Refusal(f"{owner} has no {name}. Did you mean {near}?")
    return Refusal(f"{owner} has no {name}.")


def _recorded(draft: Draft, holder: Holder) -> Mapping[str, int]:
    if isinstance(holder, Character):
        return ITEMS.of(draft.now(holder))
    return STASH.of(draft.campaign)


def _record(draft: Draft, holder: Holder, name: str, count: int) -> None:
    if isinstance(holder, Character):
        draft.put_record(ITEMS, name, count or None, holder)
    else:
        draft.put_record(STASH, name, count or None)


class _QuotedName(str):
    """An item's name that was typed in quotes. It means itself, and not its singular or its plural."""


def held_as(draft: Draft, holder: Holder, name: str) -> str:
    """Return the name under which a holder has an item, or else the name as it is."""
    held = holdings(draft, holder)
    if isinstance(name, _QuotedName):
        return find(name, held) or str(name)
    return find_either_number(name, held) or name


def item_among(words: Sequence[Word], names: Sequence[str]) -> Match | None:
    """Match the most words that are one of some items. Without quotes, either number will do."""
    for search in (find, find_either_number):
        for size in range(min(len(words), MOST_WORDS_IN_A_NAME), 0, -1):
            texts = [word.text for word in words[:size]]
            name = search(" ".join(texts), names)
            if name and all(map(fold, texts)):
                return Match(name, (Fit.EXACT,) * size, quote(name))
        if words[0].quoted:
            break
    return None


class _ItemName(Phrased):
    """Any name. One that is held already needs no quotes round its spaces."""

    def choices(self, scene: Scene, args: Args) -> Sequence[str]:
        holders = args.get("who", ())
        return list({name: None for holder in holders for name in holdings(cast(Draft, scene), holder)})

    def matches(self, words: Sequence[Word], draft: Draft, args: Args) -> Iterator[Match]:
        match = item_among(words, self.choices(draft, args))
        if not match:
            _check_new_name(draft, words)
            match = Match(Text().read(words[0].text), (Fit.ANY_TEXT,), words[0].raw)
        if words[0].quoted and len(match.fits) == 1:
            match = match._replace(value=_QuotedName(match.value), spelling=words[0].raw)
        yield match


def _check_new_name(draft: Draft, words: Sequence[Word]) -> None:
    """Refuse a new item's name unless it is one word, with at most an amount after it."""
    first = words[0]
    if is_stash(draft, first.text):
        raise Refusal("Say which item.")
    amounts = [word for word in words if not word.quoted and looks_like_dice(word.text.lstrip("x×"))]
    if first in amounts or (len(words) > 1 and not looks_like_dice(words[1].text)):
        name = " ".join(word.text for word in words if word not in amounts) or "gold"
        amount = amounts[0].text.lstrip("x×") if amounts else ""
        advice = (
            f"The name comes first, in quotes if it has spaces, and then the amount: {quote(name)} {amount}"
        )
        raise Stuck(advice.rstrip(), 1)
    check_can_be_seen(Text(), first.text)


@ITEMS.command(
    "item",
    "Add items or money, or with a minus take them away",
    Arg("who", Holders(), "Who holds it, or stash, which the party shares"),
    Arg("name", _ItemName(), "What it is; in quotes, if it has spaces or is not to be taken for a plural"),
    Arg("amount", Notation(), "How many: a number or dice; by default, 1", optional=True),
    DICE,
    role="player",
    synonyms="add new inventory gear equipment loot treasure money gold buy",
)
def item(draft: Draft, args: Args) -> None:
    holders: Sequence[Holder] = args["who"]
    amount = 1
    working: Part = ""
    if args["amount"]:
        amount, working = _roll(draft, args["amount"], holders)
    verb = " gains " if amount >= 0 else " loses "
    _check_all_have(draft, holders, args["name"], -amount)
    for holder in holders:
        name = held_as(draft, holder, args["name"])
        count = add_items(draft, holder, name, amount)
        change = verb, Span(f"{abs(amount)} {name}", "total")
        line: Part = show_holder(holder, "The stash"), change, Span(f" · now {count}", "dim")
        draft.say(private_to(holder, line))
    if any(map(is_public, holders)):
        draft.say(working)
    else:
        draft.report.say_to_gm(working, also=[draft.seat.reader])


def _check_all_have(draft: Draft, holders: Sequence[Holder], name: str, needed: int) -> None:
    """Refuse to take from several if some have too few, and give the line that takes from the others."""
    short = [holder for holder in holders if count_of(draft, holder, held_as(draft, holder, name)) < needed]
    others = [spell(draft, holder) for holder in holders if holder not in short]
    if not short or not others:
        return
    reasons = [str(_too_few(holder, held_as(draft, holder, name), _held(draft, holder))) for holder in short]
    line = f"{draft.verb('item')} {' '.join(others)} {quote(name)} {-needed}"
    raise Refusal(f"{' '.join(reasons[:_MOST_REASONS])} For the others: {line}")


def _roll(draft: Draft, expression: Expression, holders: Sequence[Holder]) -> tuple[int, Part]:
    """Return an amount and its working. Dice are rolled once for all, and their sign says if they add or take."""
    roller = None
    if len(holders) == 1 and isinstance(holders[0], Character):
        roller = holders[0]
    formula = formula_of(draft, expression, roller)
    thrown = draft.throw(formula)
    if not expression.has_dice:
        if not thrown.value:
            raise Refusal("That is none at all. Give a number to add, or one with a minus to take away.")
        return thrown.value, ""
    takes = expression.text.startswith("-")
    amount = min(0, thrown.value) if takes else max(0, thrown.value)
    draft.report.total = thrown.value
    return amount, show_sum(formula.owner, thrown.shown, (), thrown.value)
