"""What could come next on a half-typed line."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from engine.api.declarations import Command
from engine.api.kinds import Args, Flag
from engine.api.ruleset import blamed_on
from engine.base import limits
from engine.base.errors import Refusal
from engine.base.text import find, fold, has_word, quote
from engine.model.campaign import Character
from engine.parsing.advice import advise
from engine.parsing.binder import Binder
from engine.parsing.choices import choices_for, typed_choices
from engine.parsing.common_kinds import Assignments, Nested, Several, Verbatim, Words
from engine.parsing.dispatch import look_up
from engine.parsing.positional import Search
from engine.parsing.usage import allowed, usage
from engine.runtime.draft import Draft
from engine.runtime.words import Phrase, Word, split

_OPEN_LINK = re.compile(r"\[\[([^\[\]|#]{0,80})$")


class Hint(NamedTuple):
    """Each option would replace the line from `start` on.

    `advice` says in words what the line lacks, or what it does, or if it would be `refused`, why.
    """

    start: int = 0
    options: Sequence[str] = ()
    usage: str = ""
    advice: str = ""
    refused: bool = False


def complete(draft: Draft, line: str) -> Hint:
    try:
        phrase = split(line)
    except Refusal as refusal:
        return Hint(usage=str(refusal), advice=str(refusal), refused=True)
    if not phrase.words:
        return Hint(len(line))
    done, start = _finished(phrase.words, line)
    partial = line[start:].replace('"', "")
    options: list[str] = []
    shown = ""
    with suppress(Refusal), blamed_on(draft.ruleset):
        command, options = _options(draft.scratch(draft.selected), done, partial)
        if not done:
            command = look_up(draft.scratch(draft.selected), phrase)[0]
        shown = usage(command, draft.seat) if command else ""
    if phrase.note:
        return Hint(len(line), (), shown, *advise(draft, phrase, None, ()))
    options = _matching(options, partial)
    begun = Phrase(tuple(done)) if len(done) < len(phrase.words) else None
    return Hint(start, options, shown, *advise(draft, phrase, begun, options))


def complete_link(text: str, titles: Callable[[], Sequence[str]]) -> Hint:
    """Finish a `[[link` at the end of any text. The pages' titles are asked for only if there is one."""
    if not (begun := _OPEN_LINK.search(text)):
        return Hint()
    options = _matching([f"{title}]]" for title in titles()], begun[1])
    return Hint(begun.start(1), options, advice="now a page") if options else Hint()


def _matching(options: Sequence[str], partial: str) -> list[str]:
    """Return the options that begin so, or failing those, the ones with a later word that does."""
    wanted = fold(partial)
    holding = [option for option in options if wanted in fold(option.replace('"', ""))]
    bare = {option: option.replace('"', "") for option in holding}
    beginning = [option for option, text in bare.items() if fold(text).startswith(wanted)]
    return beginning or [option for option, text in bare.items() if has_word(text, partial)]


def _finished(words: Sequence[Word], line: str) -> tuple[Sequence[Word], int]:
    """Return the words that are finished, and where the one being typed starts."""
    unfinished = [at for at, word in enumerate(words) if word.unclosed]
    if words and not line[-1].isspace():
        unfinished.append(len(words) - 1)
    if not unfinished:
        return words, len(line)
    done = words[: unfinished[0]]
    return done, sum(len(word.gap + word.raw) for word in done) + len(words[len(done)].gap)


def _options(draft: Draft, done: Sequence[Word], partial: str) -> tuple[Command | None, list[str]]:
    """Return the command being typed, if it is known yet, and every word that could follow those done."""
    verbs = [command.name for command in draft.commands.values() if draft.seat.may(command.role)]
    if not done:
        return None, [
            *(verb.split()[0] for verb in verbs),
            *map(quote, (*draft.macros, *_own_actions(draft))),
        ]
    begun = f"{fold(done[0].text)} "
    second_words = [verb.removeprefix(begun) for verb in verbs if len(done) == 1 and verb.startswith(begun)]
    try:
        command, rest = look_up(draft, Phrase(tuple(done)))
    except Refusal:
        return None, second_words
    search = Binder(command, rest, draft).search
    args = _args_so_far(search)

    options = [*_rest_of_names(draft, command, rest), *_places(draft, search)]
    for arg in command.positional:
        if arg.kind == Nested() and (
            args.get(arg.name) or any(opening == arg for opening, _ in search.openings)
        ):
            inner: Phrase = args.get(arg.name) or Phrase(())
            found, inside = _nested_options(draft, inner, args.get("who"), partial)
            if inner.words:
                return found or command, inside
            options += inside
        elif isinstance(arg.kind, Nested) and arg.kind.adds_to and (line := arg.kind.adds_to(draft, args)):
            options += _keywords(draft, *roll_in(draft, line), partial)
    if not any(isinstance(arg.kind, Verbatim) for arg in command.positional):
        options += _keywords(draft, command, args, partial)
    return command, [*options, *second_words]


def _own_actions(draft: Draft) -> list[str]:
    """An action's name alone runs it for whoever is selected."""
    kinds = (kind for kind in draft.kinds if kind.key == "actions" and draft.selected)
    return [name for kind in kinds for name in draft.records(kind, draft.selected)]


def _args_so_far(search: Search) -> Args:
    try:
        return search.args_of(search.best())
    except Refusal:
        return search.openings[0][1] if search.openings else {}


def _rest_of_names(draft: Draft, command: Command, typed: Phrase) -> list[str]:
    """A name of several words needs no quotes where it is a command's first place: `spawn Adult Red Dragon`."""
    first = command.positional[0] if command.positional else None
    if not (first and typed.words and isinstance(first.kind, Words)):
        return []
    begun = [fold(word.text) for word in typed.words]
    names = (name.split() for name in choices_for(draft, first.name, first.kind, {}))
    return [
        " ".join(words[len(begun) :]) for words in names if [*map(fold, words[:-1][: len(begun)])] == begun
    ]


def _places(draft: Draft, search: Search) -> list[str]:
    """Return the words that could fill an open place, or lengthen a list of characters."""
    options = [
        word for arg, before in search.openings for word in typed_choices(draft, arg.name, arg.kind, before)
    ]
    for arg in search.command.positional:
        if isinstance(arg.kind, Several) and search.openings and search.openings[0][1].get(arg.name):
            options += typed_choices(draft, arg.name, arg.kind, {})
    return options


def _nested_options(
    draft: Draft, inner: Phrase, asked: Sequence[Character] | None, partial: str
) -> tuple[Command | None, list[str]]:
    """Complete the command inside `secret`, `odds`, `macro` or `ask`. Whoever is asked is its WHO."""
    draft.depth += 1
    if draft.depth > limits.NESTING:
        return None, []
    if asked:
        draft.selected = asked[0]
    return _options(draft, inner.words, partial)


def roll_in(draft: Draft, line: str) -> tuple[Command, Args]:
    """Read the roll that `amend` or `answer` adds to. Only its WHO is sure to be known to this seat."""
    command, rest = look_up(draft, split(line).trusted())
    args = _args_so_far(Binder(command, rest, draft).search)
    return command, {"who": args["who"]} if "who" in args else {}


def _keywords(draft: Draft, command: Command, args: Args, partial: str) -> Iterator[str]:
    kinds = {key.name: key.kind for key in allowed(command, draft.seat) if key in command.keywords}
    bare = [keyword.name for keyword in command.keywords if keyword._bare is not None]
    for arg in command.positional:
        if isinstance(arg.kind, Assignments):
            who = args["who"] if command.name == "set" and "who" in args else None
            fields = {name: setting.field.kind for name, setting in arg.kind.settings(draft, who).items()}
            bare += [
                name for name, kind in fields.items() if isinstance(kind, Flag) and arg.kind.may_be_bare(name)
            ]
            kinds |= fields
    key, equals, _ = partial.partition("=")
    if equals:
        if name := find(key, kinds):
            yield from (f"{key}={value}" for value in typed_choices(draft, name, kinds[name], args))
        return
    yield from (name if name in bare else f"{quote(name)}=" for name in kinds)
    yield from command.shorthands
