"""The rolls that have been called for. Each is kept as a line, in which characters go by name."""

from collections.abc import Collection

from engine.api.scene import Part, Private
from engine.base.lines import Span
from engine.base.text import find, quote
from engine.model.campaign import Character
from engine.runtime.draft import Draft
from engine.runtime.words import Phrase, Word, split

# Begins a call whose answer only that player and the game master will see.
SECRET = "secret "


def show_call(draft: Draft, line: str) -> Part:
    """Write a call as players may read it: without the game master's keywords, or hidden names."""
    words, note = split(line.removeprefix(SECRET))
    if not words:
        return ""
    command = draft.commands.get(words[0].text)
    secret_keys = [keyword.name for keyword in command.keywords if keyword.gm_only] if command else []
    parts: list[Part] = [SECRET * line.startswith(SECRET), words[0].raw]
    for word in words[1:]:
        named = draft.roster(word._replace(trusted=True)).exact(_value(word))
        if find(word.assignment[0] if word.assignment else word.text, secret_keys):
            parts.append(Private(None, f" {word.raw}"))
        elif named and named.hidden:
            parts.append(Private(None, f" {word.raw}", f" {_with_value(word, 'Someone').raw}"))
        else:
            parts.append(f" {word.raw}")
    return parts, Span(f" # {note.text}" if note else "", "note")


def rename_in_calls(draft: Draft, old: str, new: str) -> None:
    def renamed(line: str) -> str:
        words, note = split(line)
        arguments = [_with_value(it, quote(new)) if _value(it) == old else it for it in words[1:]]
        return str(Phrase((*words[:1], *arguments), note))

    draft.update(calls={id: renamed(line) for id, line in draft.campaign.calls.items()})


def drop_calls(draft: Draft, gone: Collection[Character]) -> None:
    """Withdraw the calls to these characters, and those that name them."""
    ids, names = {it.id for it in gone}, {it.name for it in gone}

    def stands(id: str, line: str) -> bool:
        return id not in ids and names.isdisjoint(map(_value, split(line).words[1:]))

    draft.update(calls={id: line for id, line in draft.campaign.calls.items() if stands(id, line)})


def _value(word: Word) -> str:
    return word.assignment[2] if word.assignment else word.text


def _with_value(word: Word, value: str) -> Word:
    return word._replace(raw=f"{word.assignment[0]}={value}" if word.assignment else value)
