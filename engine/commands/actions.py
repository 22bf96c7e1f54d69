"""Actions: commands that are saved on a character, and may cost an item or a counter.

An action whose verb is a ruleset's belongs to that ruleset, so one name may have several. In the file the later
ones are numbered: `axe`, `"axe~2"`.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NotRequired, TypedDict, cast

from engine.api.declarations import Arg, Command, Keyword
from engine.api.kinds import Args, Text, Who
from engine.api.scene import Private
from engine.base import limits
from engine.base.errors import Refusal
from engine.base.lines import Span
from engine.base.text import advice, cite, find, fold, quote
from engine.commands.calls import is_for_gm
from engine.commands.holders import Holder
from engine.commands.items import count_of, held_as
from engine.model.campaign import Character, with_key
from engine.model.seats import EVERYONE, HOST
from engine.parsing.binder import Binder
from engine.parsing.common_kinds import Nested, Several
from engine.parsing.dispatch import look_up
from engine.parsing.match import Fit, Match
from engine.parsing.matching import Phrased, matches
from engine.runtime.draft import Draft
from engine.runtime.words import Phrase, Word, split
from engine.storage.campaign.records import ReadingContext, RecordKind, free_key, table_of, unnumbered

TARGET = "{target}"

_read_table = table_of({"command": Text(limits.LINE).read, "cost": Text().read}, ["command"])


class Action(TypedDict):
    """An action as the file has it. `cost` names an item or a counter, and `rules` its ruleset."""

    command: str
    cost: NotRequired[str]
    rules: NotRequired[str]


def _read(value: object, where: str, context: ReadingContext) -> Action:
    """Return an action as it is stored. One with no cost may be written as its command alone."""
    if isinstance(value, str):
        value = {"command": value}
    return cast(Action, _read_table(value, where, context))


def _summary(action: Action) -> str:
    if "cost" in action:
        return f"{action['command']} (costs 1 {action['cost']})"
    return action["command"]


def _ruleset_of(draft: Draft, action: Action) -> str | None:
    """Return the ruleset that an action belongs to. Any other value of `rules` is a person's own note."""
    return find(str(action.get("rules", "")), draft.registry.names)


def _fault(draft: Draft, who: Character, action: Action) -> str | None:
    """Say why an action is out of play under the ruleset in use, if it is."""
    rules = _ruleset_of(draft, action)
    if rules == draft.rules:
        return None
    if rules:
        return f"belongs to {draft.registry.in_use(rules).title}"
    scratch = draft.scratch()
    scratch.campaign, scratch.seat = draft.campaign, HOST  # Its owner may have come in this very entry.
    try:
        command, arguments = look_up(scratch, split(action["command"].replace(TARGET, quote(who.name))))
        if not command.common:
            scratch.selected = who
            search = Binder(command, arguments, scratch).search
            if not search.openings:  # With one, it may be waiting for the words that `use` adds.
                search.best()
    except Refusal as refusal:
        fault = f"does not work in {draft.ruleset.title}"
        if draft.seat.is_gm:  # The refusal was made with the host's rights, and may name someone hidden.
            fault += f". {refusal}".removesuffix(".")
        return fault
    return None


def _keys_in_play(draft: Draft, who: Character, actions: Mapping[str, Action]) -> dict[str, str]:
    """Return the key of each action that is in play, by its folded name. A ruleset's own comes before others."""
    keys: dict[str, str] = {}
    for key, action in actions.items():
        name = fold(unnumbered(key))
        if (name not in keys or _ruleset_of(draft, action)) and not _fault(draft, who, action):
            keys[name] = key
    return keys


def _in_play(draft: Draft, who: Character | None, actions: dict[str, Action]) -> dict[str, Action]:
    if who is None:
        return actions
    return {unnumbered(key): actions[key] for key in _keys_in_play(draft, who, actions).values()}


def action_names(who: Character) -> list[str]:
    """Return the names of a character's actions under every ruleset."""
    return [unnumbered(key) for key in ACTIONS.of(who)]


def _why_out_of_play(draft: Draft, who: Character, name: str) -> str | None:
    """Say whose an action is, given a name that no action in play has. None means that there is no such action."""
    actions = ACTIONS.of(who)
    keys = _keys_called(name, actions)
    if not keys:
        return None
    return f"{who.name}'s {unnumbered(keys[0])} {_fault(draft, who, actions[keys[0]])}."


def check_none_out_of_play(draft: Draft, who: Character, name: str) -> None:
    """Refuse to use an action that is out of play, and say how to save one for the ruleset in use."""
    reason = _why_out_of_play(draft, who, name)
    if reason:
        line = f"{draft.verb('action')} {quote(who.name)} {quote(name)} COMMAND"
        raise Refusal(f"{reason} To save one for {draft.ruleset.title}: {line}")


def _keys_called(name: str, actions: Mapping[str, Action]) -> list[str]:
    return [key for key in actions if find(name, [unnumbered(key)])]


ACTIONS: RecordKind[Action] = RecordKind(
    "actions",
    "action",
    _read,
    family="Belongings",
    on_characters=True,
    audience=lambda action: EVERYONE,
    implied_verb="use",
    in_play=_in_play,
    summary=_summary,
    to_json=lambda action: {"command": action["command"], "cost": action.get("cost")},
)
# Those of items that lie in the stash, which wait for whoever takes one.
STASH_ACTIONS = replace(
    ACTIONS, key="stash_actions", on_characters=False, implied_verb="", shown=False, commands=[]
)


def hand_over_action(draft: Draft, giver: Holder, receiver: Holder, item: str) -> None:
    """Give the receiver of an item the actions of its name. The giver loses them with the last of the item."""
    givers_actions, had = _actions_of(draft, giver), _actions_of(draft, receiver)
    covered = [_ruleset_of(draft, had[key]) for key in _keys_called(item, had)]
    for key in _keys_called(item, givers_actions):
        if not count_of(draft, giver, item):
            _put_action(draft, giver, key, None)
        if _ruleset_of(draft, givers_actions[key]) not in covered:
            free = free_key(unnumbered(key), _actions_of(draft, receiver))
            _put_action(draft, receiver, free, givers_actions[key])


def has_action(draft: Draft, holder: Holder, name: str) -> bool:
    """Say whether a holder has an action of this name, under any ruleset."""
    return bool(_keys_called(name, _actions_of(draft, holder)))


def _actions_of(draft: Draft, holder: Holder) -> Mapping[str, Action]:
    if isinstance(holder, Character):
        return ACTIONS.of(draft.now(holder))
    return STASH_ACTIONS.of(draft.campaign)


def _put_action(draft: Draft, holder: Holder, name: str, action: Action | None) -> None:
    if isinstance(holder, Character):
        draft.put_record(ACTIONS, name, action, draft.now(holder))
    else:
        draft.put_record(STASH_ACTIONS, name, action)


class OneOrGroup(Several, Phrased):
    """A character, or one word for several. A list of names could swallow the action's."""

    def matches(self, words: Sequence[Word], draft: Draft, args: Args) -> Iterator[Match]:
        group = draft.roster(words[0]).group(words[0], words[0].text, self.dead)
        if group:
            yield Match(group, (Fit.EXACT,), words[0].raw)
        else:
            for match in matches(Who(), words, draft, args):
                yield match._replace(value=[match.value])


@ACTIONS.command(
    "action",
    "Save a command on characters, without its WHO. {target} marks where a name goes",
    Arg("who", OneOrGroup(), "Whose it is: one character, or a group"),
    Arg("name", Text(), "What to call it"),
    Keyword("cost", Text(), "An item or a counter, of which each use takes 1", label="NAME"),
    Arg("command", Nested(), "Such as attack {target} brawn, or none to remove it"),
    role="player",
    synonyms="add new weapon spell ability",
)
def action(draft: Draft, args: Args) -> None:
    cost, body = _cost_and_command(args["cost"], args["command"])
    if [fold(word.text) for word in body.words] == ["none"]:
        for who in args["who"]:
            _remove(draft, who, args["name"])
        return
    rules = None if _checked_command(draft, body).common else draft.rules
    line = re.sub(TARGET, TARGET, str(body), flags=re.IGNORECASE)
    for who in args["who"]:
        draft.charge_for_reading(line)
        actions = ACTIONS.of(who)
        key = _keys_in_play(draft, who, actions).get(fold(args["name"])) or free_key(args["name"], actions)
        price = None
        if cost:
            price = find(cost, who.counters) or held_as(draft, who, cost)
        fields = {**actions.get(key, {}), "command": line}  # Any keys of a person's own stay.
        saved = cast(Action, with_key(with_key(fields, "cost", price), "rules", rules))
        draft.put_record(ACTIONS, key, saved, who)
        summary = Span(f": {_summary(saved)}", "dim")
        draft.say(Private(who, (who, " can use ", Span(unnumbered(key), "name"), summary)))


def _cost_and_command(cost: str | None, body: Phrase) -> tuple[str | None, Phrase]:
    """Return an action's cost and its command.

    After a name of several words, such as Goblin 1, the parser leaves `cost=` at the head of the command.
    """
    leading = body.words[0].assignment
    if not leading or fold(leading.key) != "cost" or leading.operator != "=":
        return cost, body
    if cost:
        raise Refusal("An action has one cost. Give cost= once.")
    return Text().read(leading.value), Phrase(body.words[1:], body.note)


def _remove(draft: Draft, who: Character, name: str) -> None:
    actions = ACTIONS.of(who)
    unowned = (key for key in _keys_called(name, actions) if not _ruleset_of(draft, actions[key]))
    key = _keys_in_play(draft, who, actions).get(fold(name)) or next(unowned, None)
    if not key:
        reason = _why_out_of_play(draft, who, name)
        if reason:
            raise Refusal(f"{reason} It can be removed under those rules.")
        raise Refusal(f"{who.name} has no action {cite(name)}. {advice(name, draft.records(ACTIONS, who))}")
    draft.put_record(ACTIONS, key, None, who)
    draft.say(Private(who, (who, " can no longer use ", Span(unnumbered(key), "name"))))


def _checked_command(draft: Draft, body: Phrase) -> Command:
    """Return the command of a new action, or refuse one that this seat may not save."""
    command, arguments = look_up_action(draft, body)
    for word in arguments.words:
        if not draft.seat.is_gm and is_for_gm(command, word):
            raise Refusal(f"Only the game master can use {word.raw}.")
    return command


def look_up_action(draft: Draft, phrase: Phrase) -> tuple[Command, Phrase]:
    """Return a phrase's command and arguments, or refuse a command that cannot be an action."""
    command, arguments = look_up(draft, phrase)
    if not any(arg.name == "who" for arg in command.positional):
        raise Refusal(
            f"{command.name} takes no WHO, so it cannot be an action. Try a roll, heal, effect or item."
        )
    return command, arguments
