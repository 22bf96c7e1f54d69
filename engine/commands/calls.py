"""The rolls that have been called for. Each is kept as a line, in which characters go by name."""

from collections.abc import Collection

from engine.api.declarations import Command
from engine.api.scene import Part, Private
from engine.base.lines import Span
from engine.base.text import find, quote
from engine.model.campaign import Character
from engine.model.seats import SOMEONE
from engine.runtime.call import SECRET
from engine.runtime.draft import Draft
from engine.runtime.verbs import find_command
from engine.runtime.words import Phrase, Word, as_typed, split, with_new_name

# Ends the arguments of a call for an action. The action itself is spelled out, so a change to it cannot
# put the game master's words to another use.
_COST = "/cost"


def with_cost(line: str, cost: str | None) -> str:
    """Return a call's line with its cost added, if it has one."""
    if not cost:
        return line
    return f"{line} {_COST}={quote(cost)}"


def read_call(line: str) -> tuple[Phrase, str | None]:
    """Return the roll that is called for, and what it costs."""
    words, note = split(line.removeprefix(SECRET))
    if words and words[-1].key == _COST and words[-1].assignment:
        return Phrase(words[:-1], note), words[-1].value
    return Phrase(words, note), None


def show_call(draft: Draft, line: str) -> Part:
    """Write a call as players may read it: without the game master's keywords, or hidden names."""
    (words, note), cost = read_call(line)
    if not words:
        return ""
    command = find_command(draft.commands, words)
    size = len(command.name.split()) if command else 1
    parts: list[Part] = []
    if line.startswith(SECRET):
        parts.append(SECRET)
    parts.append(as_typed(words[:size]))
    parts += [_show_argument(draft, command, word) for word in words[size:]]
    if cost:
        parts.append(Span(f" (costs 1 {cost})", "dim"))
    if note:
        parts.append(Span(f" # {note.text}", "note"))
    return parts


def _show_argument(draft: Draft, command: Command | None, word: Word) -> Part:
    if command is None or is_for_gm(command, word):
        return Private(None, f" {word.raw}")
    named = draft.roster(word._replace(trusted=True)).exact(word.value)
    if named and named.hidden:
        return Private(None, f" {word.raw}", f" {word.spelled_with(SOMEONE)}")
    return f" {word.raw}"


def rename_in_calls(draft: Draft, old: str, new: str) -> None:
    """Give a renamed character their new name in every call."""
    draft.update(calls={id: with_new_name(line, old, new) for id, line in draft.campaign.calls.items()})


def drop_calls(draft: Draft, gone: Collection[Character]) -> None:
    """Withdraw the calls to these characters, and those that name them."""
    ids, names = {who.id for who in gone}, {who.name for who in gone}

    def stands(id: str, line: str) -> bool:
        return id not in ids and names.isdisjoint(word.value for word in split(line).words[1:])

    draft.update(calls={id: line for id, line in draft.campaign.calls.items() if stands(id, line)})


def is_for_gm(command: Command, word: Word) -> bool:
    """Return True if a word is, or is short for, a keyword that only the game master may give."""
    shorthand = find(word.text, command.shorthands)
    if shorthand:
        word = split(command.shorthands[shorthand]).words[0]
    return bool(find(word.key, (keyword.name for keyword in command.keywords if keyword.gm_only)))
