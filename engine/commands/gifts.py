"""Handing over items, or sharing them out, with the actions that go by their names."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Literal, cast

from engine.api.declarations import Arg, Keyword, common
from engine.api.kinds import Args, Choice, Number
from engine.api.scene import Part, Private, Scene
from engine.base.errors import Refusal
from engine.base.lines import Span
from engine.base.text import find, fold, listing, quote, starting
from engine.commands.actions import hand_over_action, has_action
from engine.commands.holders import (
    Holder,
    OneHolder,
    is_public,
    is_same,
    may_handle,
    name_of,
    private_to,
    show_holder,
    spell,
    stash_word,
)
from engine.commands.item_attachments import attaching_rulesets, attachments
from engine.commands.items import (
    add_items,
    carries_something,
    check_has,
    count_of,
    held_as,
    holdings,
    item_among,
    move_items,
)
from engine.model.campaign import Character
from engine.model.seats import reader_of, sees
from engine.parsing.match import Fit, Match
from engine.parsing.matching import Phrased, matches
from engine.runtime.draft import Draft
from engine.runtime.roster import MOST_WORDS_IN_A_NAME
from engine.runtime.words import Word


def _in_reach(draft: Draft) -> list[Holder]:
    """Return the holders from whom this seat may give."""
    return [*filter(draft.controls, draft.campaign.characters.values()), "stash"]


def _holders_of(draft: Draft, item: str, at_least: int = 1) -> list[Holder]:
    """Return those in reach who have so many of an item, under its name in either number."""
    return [
        holder
        for holder in _in_reach(draft)
        if count_of(draft, holder, held_as(draft, holder, item)) >= at_least
    ]


def _items_in_reach(scene: Scene, args: Args) -> Sequence[str]:
    draft = cast(Draft, scene)
    return list({name: None for holder in _in_reach(draft) for name in holdings(draft, holder)})


class _HowMany(Phrased):
    """A number, unless it begins an item's whole name; or `all`, unless that is the start of one."""

    def matches(self, words: Sequence[Word], draft: Draft, args: Args) -> Iterator[Match]:
        first = words[0]
        if _is_all(first, draft, args):
            yield Match("all", (Fit.EXACT,), first.raw)
        if first.quoted or not first.text.lstrip("+-−")[:1].isdigit():
            return
        names = _items_in_reach(draft, args)
        sizes = range(2, min(len(words), MOST_WORDS_IN_A_NAME + 1))
        starts = ("".join(word.text for word in words[:size]) for size in sizes)
        if not any(find(start, names) for start in starts):
            yield Match(Number(1).read(first.text), (Fit.EXACT,), first.raw)


def _is_all(word: Word, draft: Draft, args: Args) -> bool:
    return fold(word.raw) == "all" and not starting("all", _items_in_reach(draft, args))


class _ItemInReach(Phrased):
    """An item in reach, in either number. After `all` it may be left out, for everything."""

    def choices(self, scene: Scene, args: Args) -> Sequence[str]:
        return _items_in_reach(scene, args)

    def matches(self, words: Sequence[Word], draft: Draft, args: Args) -> Iterator[Match]:
        if args["amount"] == "all":
            yield Match(None, (), "")
        found = item_among(words, self.choices(draft, args))
        if found and not find("".join(word.text for word in words[: len(found.fits)]), [found.value]):
            yield found  # It is a plural. Whole names and their starts are read below.
            return
        yield from matches(Choice("item", _items_in_reach), words, draft, args)


class _Receiver(OneHolder):
    """One holder, or a list for a group such as `party`. As in speech, "to" may come before the name."""

    differs_from = "from"

    def choices(self, scene: Scene, args: Args) -> Sequence[str]:
        """Return the living, the stash and the party, less a holder who alone has the item to give."""
        draft = cast(Draft, scene)
        left_out = {who.name for who in draft.campaign.characters.values() if who.dead}
        givers = _holders_of(draft, args["item"]) if args.get("item") else []
        if len(givers) == 1:
            left_out.add(givers[0].name if isinstance(givers[0], Character) else stash_word(draft))
        return [name for name in (*super().choices(scene, args), "party") if name not in left_out]

    def likeliest(self, choices: Sequence[str], draft: Draft) -> str | None:
        """Return the first who is not the giver."""
        if not draft.selected:
            return None
        return next((choice for choice in choices if choice != draft.selected.name), "")

    def matches(self, words: Sequence[Word], draft: Draft, args: Args) -> Iterator[Match]:
        begins_with_to = len(words) > 1 and words[0].raw == "to"
        if begins_with_to and not draft.roster().exact("".join(word.text for word in words)):
            for match in self._named(words[1:], draft, args):
                yield match._replace(fits=(Fit.EXACT, *match.fits))
        else:
            yield from self._named(words, draft, args)

    def _named(self, words: Sequence[Word], draft: Draft, args: Args) -> Iterator[Match]:
        first, roster = words[0], draft.roster()
        group = None if roster.starting(first.text) else roster.group(first, first.text, dead="left out")
        if group:
            yield Match(group, (Fit.EXACT,), first.raw)
        else:
            yield from super().matches(words, draft, args)


@common(
    "give",
    "Hand over items, or share them evenly among a group. give all WHO from=WHO hands over everything",
    Arg("amount", _HowMany(), "How many, or all", optional=True, default=1, label="N"),
    Arg("item", _ItemInReach(), "What is given"),
    Arg("to", _Receiver(), "Who gets it: a character, stash, or a group such as party", label="WHO"),
    Keyword("from", OneHolder(), "Who gives it, or stash, if several have one", label="WHO"),
    role="player",
    rehearsed=True,
    synonyms="pay trade transfer",
)
def give(draft: Draft, args: Args) -> None:
    amount, item, to = args["amount"], args["item"], args["to"]
    giver: Holder = args["from"] or _find_giver(draft, item, amount, to)
    if not may_handle(draft, giver):
        raise Refusal(f"{name_of(giver)} is not your character.")
    if not isinstance(to, list) and is_same(giver, to):
        raise Refusal(f"That is from {name_of(giver)} to {name_of(giver)}. Name someone else.")
    gifts = _gifts(draft, giver, item, amount)
    if isinstance(to, list):
        _share(draft, giver, to, gifts)
    else:
        _hand_over(draft, giver, to, gifts)


def _gifts(draft: Draft, giver: Holder, item: str | None, amount: int | Literal["all"]) -> dict[str, int]:
    """Return how many of each item are to go."""
    held = holdings(draft, giver)
    if item is None:
        if not held:
            raise Refusal(f"There is nothing to take from {name_of(giver)}.")
        return held
    name = held_as(draft, giver, item)
    if amount == "all":
        amount = held.get(name, 1)
    check_has(draft, giver, name, amount)
    return {name: amount}


def _share(draft: Draft, giver: Holder, group: Sequence[Character], gifts: Mapping[str, int]) -> None:
    """Give each of a group an equal share. A giver who is one of them keeps theirs, and any giver the rest."""
    others = [who for who in group if not is_same(giver, who)]
    if not others:
        raise Refusal("There is nobody else to share with.")
    if max(gifts.values()) < len(group):
        raise Refusal(
            f"That is too few to share among {len(group)}. Give a larger number, or name one of them."
        )
    shares = {name: amount // len(group) for name, amount in gifts.items() if amount >= len(group)}
    for who in others:
        _hand_over(draft, giver, who, shares)
    for name, amount in gifts.items():
        rest = amount % len(group)
        if rest:
            line = Span(f"{rest} {name} left over, with ", "dim"), show_holder(giver)
            draft.say(private_to(giver, line))


def _hand_over(draft: Draft, giver: Holder, receiver: Holder, gifts: Mapping[str, int]) -> None:
    """Move some items. Their stacks are settled first, so that no gift joins another."""
    stacks = {name: _stack_for(draft, giver, receiver, name) for name in gifts}
    for name, amount in gifts.items():
        _move(draft, giver, receiver, name, amount, stacks[name])


def _move(draft: Draft, giver: Holder, receiver: Holder, name: str, amount: int, stack: str) -> None:
    is_the_only_one = count_of(draft, giver, name) == 1
    if stack == name:
        move_items(draft, giver, receiver, name, amount)
    else:
        add_items(draft, giver, name, -amount)
        add_items(draft, receiver, stack, amount)
    hand_over_action(draft, giver, receiver, name)
    gift = f"the {name}" if is_the_only_one else f"{amount} {name}"
    _say_gift(draft, giver, receiver, gift)


def _stack_for(draft: Draft, giver: Holder, receiver: Holder, name: str) -> str:
    """Return the receiver's name for a gift, so that arrows join their arrow.

    It keeps its own if the giver has both as separate things, or if anything else goes along by that name.
    """
    theirs = held_as(draft, receiver, name)
    if count_of(draft, giver, theirs):
        return name
    rulesets = attaching_rulesets(draft, giver)
    is_attached = any(find(name, attachments(draft, ruleset, giver)) for ruleset in rulesets)
    if is_attached or has_action(draft, giver, name):
        return name
    return theirs


def _find_giver(
    draft: Draft, name: str | None, amount: int | Literal["all"], to: Holder | list[Character]
) -> Holder:
    """Return who gives an item: whoever is selected, or else one of the seat's own, or else anyone in reach."""
    if name is None:
        raise Refusal("Say whose things those are, with from=WHO.")
    holders = _holders_of(draft, name)
    if not isinstance(to, list):
        holders = [holder for holder in holders if not is_same(holder, to)]
        if not holders:
            raise Refusal(f"There is no {name} to give {name_of(to)}, who alone has any.")
    elif amount != "all":
        holders = _holders_of(draft, name, at_least=amount) or holders
    holders = [holder for holder in holders if count_of(draft, holder, name)] or holders
    selected = [holder for holder in holders if draft.selected and is_same(holder, draft.selected)]
    own = [holder for holder in holders if isinstance(holder, Character) and draft.seat.plays(holder)]
    # The first release gave only items that carry something, and its lines must still find their giver.
    carrying = [holder for holder in holders if carries_something(draft, holder, name)]
    givers = selected or own or carrying or holders
    if len(givers) > 1:
        choices = listing(f"from={spell(draft, giver)}" for giver in givers)
        raise Refusal(f"Several have {quote(name)}. Say whose with from=WHO: {choices}.")
    return givers[0]


def _say_gift(draft: Draft, giver: Holder, receiver: Holder, gift: str) -> None:
    """Tell players of a gift that touches the party. Whoever cannot see one side hears only of the other."""
    line: Part = (giver, f" gives {gift} to ", receiver)
    if giver == "stash":
        line = (receiver, f" takes {gift} from ", show_holder(giver))
    elif receiver == "stash":
        line = (giver, f" puts {gift} in ", show_holder(receiver))
    halves = [
        (giver, (show_holder(giver, "The stash"), " loses ", gift)),
        (receiver, (show_holder(receiver, "The stash"), " gains ", gift)),
    ]
    characters = [holder for holder in (giver, receiver) if isinstance(holder, Character)]
    public_halves = [half for holder, half in halves if is_public(holder)]
    if public_halves and not any(character.hidden for character in characters):
        draft.say(line)
        return
    for_players: Part = public_halves
    for holder, half in halves:
        if isinstance(holder, Character) and holder.hidden and holder.seat:
            sees_both = all(sees(reader_of(holder.seat), character) for character in characters)
            for_players = Private(holder, line if sees_both else half, for_players)
    draft.say(Private(None, line, for_players))


COMMANDS = (give,)
