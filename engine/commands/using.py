"""`use`: carrying out a saved action, and paying its cost."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import takewhile
from typing import NamedTuple, cast

from engine.api.declarations import FACES, Arg, Command, common
from engine.api.kinds import Args, Choice
from engine.api.scene import Part, Private, Scene
from engine.base.errors import Refusal
from engine.base.lines import Span
from engine.base.text import find, fold, quote
from engine.commands.actions import (
    ACTIONS,
    TARGET,
    Action,
    OneOrGroup,
    action_names,
    check_none_out_of_play,
    look_up_action,
)
from engine.commands.items import add_items, count_of, holdings, item_among
from engine.model.campaign import Character
from engine.parsing.common_kinds import Nested, Several, is_several
from engine.parsing.dispatch import execute, interpret, look_up
from engine.parsing.match import Fit, Match
from engine.parsing.matching import Phrased, matches
from engine.runtime.attacks import able_to_act, likely_targets
from engine.runtime.call import Call
from engine.runtime.draft import Draft
from engine.runtime.roster import MOST_WORDS_IN_A_NAME
from engine.runtime.words import Phrase, Word, split

# What one use counts for, in dice, against the work that a command may do.
_DICE_PER_USE = 10


def _action_of(draft: Draft, who: Character, name: str) -> Action | None:
    actions = draft.records(ACTIONS, who)
    return actions.get(find(name, actions) or name)


def _usable(scene: Scene, args: Args) -> Sequence[str]:
    """Return the names of the users' actions and items."""
    draft = cast(Draft, scene)
    names = (name for who in args["who"] for name in (*draft.records(ACTIONS, who), *holdings(draft, who)))
    return list({fold(name): name for name in names}.values())


class _Usable(Phrased):
    """The name of an action or an item. One that is out of play is read too, so that its refusal can say why."""

    def choices(self, scene: Scene, args: Args) -> Sequence[str]:
        return _usable(scene, args)

    def matches(self, words: Sequence[Word], draft: Draft, args: Args) -> Iterator[Match]:
        usable = _usable(draft, args)
        stored = [name for who in args["who"] if draft.controls(who) for name in action_names(who)]
        match = item_among(words, [*usable, *stored])
        if match and match.value not in usable:
            yield match
            return
        try:
            yield from matches(Choice("action or item", usable), words, draft, args)
        except Refusal:
            if not match or len(match.fits) > 1:
                raise
            yield match  # It is a plural.


def _first_action(draft: Draft, args: Args) -> tuple[Character, Action] | None:
    """Return the action that a line of `use` names so far, and the first of its users who has it."""
    found = ((who, _action_of(draft, who, args.get("name", ""))) for who in args.get("who", ()))
    return next(((who, action) for who, action in found if action), None)


def _line_so_far(draft: Draft, args: Args) -> str | None:
    """Return enough of the action's command for completion and forms to find its keywords, and the flags that it has."""
    found = _first_action(draft, args)
    if not found:
        return None
    who, action = found
    command, rest = look_up(draft, split(action["command"]))
    keywords = [keyword.name for keyword in command.keywords]
    flags = [word.text for word in rest.words if word.text in keywords]
    return " ".join([command.name, quote(who.name), *flags])


def _aiming_user(draft: Draft, args: Args) -> Character | None:
    """Return the first user of the action that a line names, if that action takes a target."""
    found = _first_action(draft, args)
    if not found:
        return None
    who, action = found
    if TARGET not in action["command"]:
        return None
    return who


class _ActionTarget(Phrased):
    """The words for `{target}`, if the action has one. Its command makes what it will of them."""

    is_target = True

    def likeliest(self, choices: Sequence[str], draft: Draft) -> str:
        return next(iter(choices), "")

    def choices(self, scene: Scene, args: Args) -> Sequence[str]:
        draft = cast(Draft, scene)
        user = _aiming_user(draft, args)
        return likely_targets(draft, user) if user else ()

    def matches(self, words: Sequence[Word], draft: Draft, args: Args) -> Iterator[Match]:
        if not _aiming_user(draft, args) or words[0].assignment:
            return
        several = _several_rollers(words, draft, args)
        if several:
            yield several
            return
        for size in range(min(len(words), MOST_WORDS_IN_A_NAME), 1, -1):
            texts = [word.text for word in words[:size]]
            named = draft.roster().exact("".join(texts))
            if named and all(map(fold, texts)):
                yield Match(quote(named.name), (Fit.NAME,) * size, quote(named.name))
                return
            found = draft.roster().with_words(texts)
            if len(found) == 1 and not draft.roster().exact(texts[0]):
                yield Match(quote(found[0].name), (Fit.NAME,) * size, quote(found[0].name))
                return
        yield Match(words[0].raw, (Fit.NAME,), words[0].raw)


def _several_rollers(words: Sequence[Word], draft: Draft, args: Args) -> Match | None:
    """Read a list of names, if the action has its targets each make a roll, as a breath does."""
    found = _first_action(draft, args)
    assert found is not None
    _, action = found
    command, arguments = look_up(draft, split(action["command"]))
    if command.common or not command.positional or not is_several(command.positional[0].kind):
        return None
    if not arguments.words or arguments.words[0].text != TARGET:
        return None
    switches = [*command.shorthands, *(keyword.name for keyword in command.keywords)]
    names = list(takewhile(lambda word: not word.assignment and not find(word.text, switches), words))
    if len(names) < 2:
        return None
    lists: list[Match] = []
    with suppress(Refusal):  # The lists that were read before a word that names nobody still count.
        lists.extend(matches(Several(), names, draft, args))
    longest = max(lists, key=lambda match: len(match.fits), default=None)
    if longest is None or len(longest.fits) < 2:
        return None
    return longest._replace(value=longest.spelling)


class Intent(NamedTuple):
    """What using an action comes to for one character. `command` is None for an item that is only used up."""

    who: Character
    cost: str | None
    command: Command | None = None
    arguments: Phrase = Phrase(())
    saved_line: str = ""
    name: str = ""

    @property
    def is_aimed(self) -> bool:
        return TARGET in self.saved_line

    def call(self, draft: Draft) -> Call | None:
        """Read the command with this seat's rights, as the character's own."""
        if self.command is None:
            return None
        draft.selected = draft.now(self.who)
        call = interpret(draft, split(self.command.name).then(self.arguments))
        # In "heal {target} 2d6", the target is the command's WHO.
        may_differ = self.is_aimed and not self.command._is_attack
        if [actor.id for actor in call.actors] != [self.who.id] and not may_differ:
            raise Refusal(f"That would not be {self.who.name}'s doing. An action is saved without its WHO.")
        unmarked_note = call.note or ""
        if self.arguments.note:  # What follows a # is meant as a note.
            unmarked_note = unmarked_note.removesuffix(self.arguments.note.text)
        self._check_note(draft, unmarked_note)
        return call

    def _check_note(self, draft: Draft, note: str) -> None:
        """Refuse a name that was meant as a target, but that the command takes for a note, which all can read."""
        meant = list(_named_in(draft, note))
        if note.strip() and not self.is_aimed:
            # A target may be typed as the start of a name, or a word of it.
            roster = draft.roster()
            meant += [who for who in (*roster.starting(note), *roster.with_words(note.split())) if who.hidden]
        for named in meant:
            if named.id == self.who.id or named in _named_in(draft, self.saved_line):
                continue
            if named.hidden or (fold(named.name) == fold(note) and not self.is_aimed):
                raise Refusal(
                    f"That action takes no target, so {named.name} would be a note for all to read. "
                    "Leave the name out, or put # before a note."
                )


def _named_in(draft: Draft, text: str) -> Iterator[Character]:
    """Yield each character in this seat's sight whose whole name is among some words."""
    words = [word.strip(",.;:!?") for word in text.split()]
    for start in range(len(words)):
        for end in range(start + 1, min(len(words), start + MOST_WORDS_IN_A_NAME) + 1):
            named = draft.roster().exact("".join(words[start:end]))
            if named:
                yield named


def intent(draft: Draft, who: Character, args: Args) -> Intent:
    """Work out a line of `use` for one of its users."""
    name, added = args["name"], args["arguments"] or Phrase(())
    action = _action_of(draft, who, name)
    if not action:
        check_none_out_of_play(draft, who, name)
        if not count_of(draft, who, name):
            raise Refusal(f"{who.name} has no action or item called {name}.")
        if added.words or args["target"]:
            raise Refusal(f"{who.name}'s {name} has no action, so it takes no more words.")
        return Intent(who, name)
    line = action["command"]
    if TARGET in line and not args["target"]:
        raise Refusal(f"{name} needs a target: {draft.verb('use')} {quote(who.name)} {quote(name)} TARGET")
    draft.dice.charge(_DICE_PER_USE)
    draft.charge_for_reading(line)
    draft.selected = who
    command, arguments = look_up_action(draft, split(line.replace(TARGET, args["target"] or "")).then(added))
    return Intent(who, action.get("cost"), command, arguments, line, name)


def pay(draft: Draft, who: Character, cost: str) -> Part:
    """Take 1 of a counter, or else of an item, and return the line that says what is left."""
    who = draft.now(who)
    name = find(cost, who.counters)
    if name:
        counter = who.counters[name]
        if not counter.value:
            raise Refusal(f"{who.name} has no {name} left.")
        left = counter.value - 1
        draft.put(who.with_counter(name, counter.at(left)))
    else:
        left = add_items(draft, who, cost, -1)
    return Private(who, (who, Span(f" uses 1 {name or cost} · {left} left", "dim")))


@common(
    "use",
    "Use an action, or use up an item that has none. On the screen, an action's name alone will do",
    Arg("who", OneOrGroup(dead="left out"), "Who uses it: one character, or a group", label="WHO"),
    Arg("name", _Usable(), "An action or an item"),
    Arg("target", _ActionTarget(), "Whom it is aimed at", optional=True),
    Arg("arguments", Nested(_line_so_far), "Added to its command", optional=True, label="ARGUMENT..."),
    role="player",
    rolls=True,
)
def use(draft: Draft, args: Args) -> None:
    report = draft.report
    users: Sequence[Character] = args["who"]
    spelling = split(report.again or "")
    intents = [intent(draft, who, args) for who in _able(draft, users, args)]
    report.again = None
    report.masking = False
    report.withheld |= any(who.npc for who in users)
    if spelling.note:
        report.note = spelling.note.text

    # Each command that runs changes these two, so they are carried from one user to the next.
    depth, about = draft.depth, dict(report.about)
    for place, each in enumerate(intents):
        if place and each.command:  # Typed dice go on from where the first user left them.
            each = each._replace(arguments=_without_faces(each.command, each.arguments))
        draft.depth = depth
        _carry_out(draft, each)
        about |= report.about
    report.about = about

    last_command = intents[-1].command
    if report.again and last_command:
        # Amending or repeating it goes through the action, and so through its cost.
        report.again = str(_without_faces(last_command, Phrase(spelling.words)))
    if len(users) > 1:
        report.actors, report.who = users, None


def _able(draft: Draft, users: Sequence[Character], args: Args) -> Sequence[Character]:
    """Return the users, less those of a group who cannot carry out the action."""
    found = _first_action(draft, args)
    if len(users) == 1 or not found:
        return users
    _, action = found
    command, _ = look_up_action(draft, split(action["command"]))
    return able_to_act(command, users)


def _carry_out(draft: Draft, intent: Intent) -> None:
    """Pay for one character's action, and run its command."""
    paid: Part = ""
    if intent.cost:
        paid = pay(draft, intent.who, intent.cost)
    who, call = intent.who, intent.call(draft)
    if call and not call.command.common and who.id not in [actor.id for actor in call.actors]:
        # Others roll, as against a breath, so the roll's own lines will not say whose doing it is.
        with draft.report.concerning(who):
            draft.say(paid or Private(who, (who, f" uses {intent.name}")))
        paid = ""
    if call:
        execute(draft, call)
    with draft.report.concerning(who):
        draft.say(paid)


def _without_faces(command: Command, phrase: Phrase) -> Phrase:
    """Return a phrase without the keywords that give the faces of physical dice."""
    keys = [keyword.name for keyword in command.keywords if keyword.kind is FACES]
    words = (word for word in phrase.words if not (word.assignment and find(word.key, keys)))
    return Phrase(tuple(words), phrase.note)


COMMANDS = (use,)
