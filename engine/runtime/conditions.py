"""What a ruleset's declared conditions do to the rolls by and against those who bear them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from engine.api.actor import Actor
from engine.api.declarations import Command
from engine.api.kinds import Args
from engine.api.ruleset import CONDITIONS_OPTION, Condition, Influence
from engine.api.scene import Part, Private
from engine.base.lines import Span
from engine.base.text import find
from engine.model.campaign import Character
from engine.runtime.draft import Draft

# The key under which a roll's arguments keep what they were before any condition changed them.
AS_TYPED = "as typed"


def with_conditions(draft: Draft, command: Command, args: Args) -> Args:
    """Return a roll's arguments with what conditions give it. The draft says which did, as the roll is made."""
    if not command.rolls or not draft.ruleset.conditions:
        return args
    changed = {**args, AS_TYPED: args}
    gifts: dict[Actor, list[Part]] = {}
    for bearer, label, influence in _influences(draft, command, args):
        given = {key: value for key, value in influence(draft, args).items() if value}
        for key, value in given.items():
            if value is True:  # It turns a flag on.
                changed[key] = True
            else:
                changed[key] = (changed[key] or 0) + value
        if given:
            gifts.setdefault(bearer, []).append(_show_gift(label, given))
    if not gifts:
        return args
    draft.preamble = [*draft.preamble, *(_line_of(bearer, parts) for bearer, parts in gifts.items())]
    draft.dice.advice = (
        f" A condition changed this roll. To keep conditions as mere labels: option {CONDITIONS_OPTION}=false"
    )
    return changed


def _influences(draft: Draft, command: Command, args: Args) -> Iterator[tuple[Actor, str, Influence]]:
    """Yield each condition that bears on a roll, with who has it and what it is called on them."""
    for key, bearer in args.items():
        if not isinstance(bearer, Actor):
            continue
        for name, value in bearer.conditions.items():
            condition = draft.ruleset._condition(name)
            assert condition is not None
            influences = condition.by if key == "who" else condition.against
            if command.name in influences:
                yield bearer, label_of(condition, value), influences[command.name]


def label_of(condition: Condition, value: int) -> str:
    """Return a condition's name, with its value if it has one."""
    if condition.most:
        return f"{condition.name} {value}"
    return condition.name


def _show_gift(label: str, given: Mapping[str, int]) -> Part:
    gifts = [key if value is True else f"{key} {value:+}" for key, value in given.items()]
    return " · ", Span(label, "mixed"), Span(f" → {', '.join(gifts)}", "dim")


def _line_of(bearer: Actor, gifts: Sequence[Part]) -> Part:
    line: Part = bearer, *gifts
    if bearer._character.hidden:
        return Private(bearer, line)
    return line


def let_fall(draft: Draft, character: Character, moment: str) -> None:
    """Take 1 from each of a character's conditions that falls at this moment. One that reaches 0 ends."""
    if not character.effects:
        return
    borne = draft.actor(character).conditions
    for condition in draft.ruleset.conditions:
        if condition.falls != moment or condition.name not in borne:
            continue
        character = draft.now(character)
        name = find(condition.name, character.effects) or condition.name
        value = borne[condition.name] - 1
        if value:
            draft.put(character.with_effect(name, replace(character.effects[name], value=value)))
            draft.say(character, "'s ", Span(name, "mixed"), f" falls to {value}")
        else:
            draft.put(character.with_effect(name, None))
            draft.say(show_ending(character, name))


def show_ending(character: Character, name: str) -> Part:
    """Write that one of a character's effects ends."""
    return character, "'s ", Span(name, "mixed"), " ends"
