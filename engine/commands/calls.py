"""The rolls that have been called for. Each is kept as a line, in which characters go by name."""

from collections.abc import Collection

from engine.api.declarations import Command
from engine.api.scene import Part, Private
from engine.base.lines import Span
from engine.base.text import find, quote
from engine.model.campaign import Character
from engine.runtime.draft import Draft
from engine.runtime.verbs import find_command
from engine.runtime.words import Phrase, Word, as_typed, split

# Begins a call whose answer only that player and the game master will see.
SECRET = "secret "
# Ends the arguments of a call for an action. The action itself is spelled out, so a change to it cannot
# put the game master's words to another use.
_COST = "/cost"


def with_cost(line: str, cost: str | None) -> str:
    return f"{line} {_COST}={quote(cost)}" if cost else line


def read_call(line: str) -> tuple[Phrase, str | None]:
    """Return the roll that is called for, and what it costs."""
    words, note = split(line.removeprefix(SECRET))
    if words and (last := words[-1].assignment) and last[0] == _COST:
        return Phrase(words[:-1], note), last[2]
    return Phrase(words, note), None


def show_call(draft: Draft, line: str) -> Part:
    """Write a call as players may read it: without the game master's keywords, or hidden names."""
    (words, note), cost = read_call(line)
    if not words:
        return ""
    command = find_command(draft.commands, words)
    size = len(command.name.split()) if command else 1
    parts: list[Part] = [SECRET if line.startswith(SECRET) else "", as_typed(words[:size])]
    for word in words[size:]:
        named = draft.roster(word._replace(trusted=True)).exact(_value(word))
        if command is None or is_for_gm(command, word):
            parts.append(Private(None, f" {word.raw}"))
        elif named and named.hidden:
            parts.append(Private(None, f" {word.raw}", f" {_with_value(word, 'Someone').raw}"))
        else:
            parts.append(f" {word.raw}")
    return (
        parts,
        Span(f" (costs 1 {cost})" if cost else "", "dim"),
        Span(f" # {note.text}" if note else "", "note"),
    )


def rename_in_calls(draft: Draft, old: str, new: str) -> None:
    def renamed(line: str) -> str:
        words, note = split(line)
        arguments = [_with_value(word, quote(new)) if _value(word) == old else word for word in words[1:]]
        return str(Phrase((*words[:1], *arguments), note))

    draft.update(calls={id: renamed(line) for id, line in draft.campaign.calls.items()})


def drop_calls(draft: Draft, gone: Collection[Character]) -> None:
    """Withdraw the calls to these characters, and those that name them."""
    ids, names = {who.id for who in gone}, {who.name for who in gone}

    def stands(id: str, line: str) -> bool:
        return id not in ids and names.isdisjoint(map(_value, split(line).words[1:]))

    draft.update(calls={id: line for id, line in draft.campaign.calls.items() if stands(id, line)})


def is_for_gm(command: Command, word: Word) -> bool:
    shorthand = find(word.text, command.shorthands)
    meant = split(command.shorthands[shorthand]).words[0] if shorthand else word
    key = meant.assignment[0] if meant.assignment else meant.text
    return bool(find(key, (keyword.name for keyword in command.keywords if keyword.gm_only)))


def _value(word: Word) -> str:
    return word.assignment[2] if word.assignment else word.text


def _with_value(word: Word, value: str) -> Word:
    return word._replace(raw=f"{word.assignment[0]}={value}" if word.assignment else value)
