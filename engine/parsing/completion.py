"""What could come next on a half-typed line."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress

from engine.api.declarations import Command
from engine.api.kinds import Args, Flag
from engine.api.ruleset import blamed_on
from engine.base import limits
from engine.base.errors import Refusal
from engine.base.text import find, fold, has_word, quote
from engine.model.campaign import Character
from engine.parsing.advice import advise
from engine.parsing.binder import Binder
from engine.parsing.choices import choices_for, keyword_choices
from engine.parsing.common_kinds import Assignments, Nested, Several, Verbatim, Words
from engine.parsing.dispatch import look_up
from engine.parsing.hints import Hint
from engine.parsing.places import has_place_of
from engine.parsing.positional import Search
from engine.parsing.usage import allowed_keywords, usage
from engine.runtime.draft import Draft
from engine.runtime.words import Phrase, Word, split

_OPEN_LINK = re.compile(r"\[\[([^\[\]|#]{0,80})$")


def complete(draft: Draft, line: str) -> Hint:
    """Return the words that could finish or follow a line, with its usage and how it stands."""
    try:
        phrase = split(line)
    except Refusal as refusal:
        return Hint(usage=str(refusal), advice=str(refusal), refused=True)
    if not phrase.words:
        return Hint(len(line))
    done, start = _finished(phrase.words, line)
    partial = line[start:].replace('"', "")
    options: list[str] = []
    usage_line = ""
    with suppress(Refusal), blamed_on(draft.ruleset):
        command, options = _options(draft.scratch(draft.selected), done, partial)
        if not done:
            command, _ = look_up(draft.scratch(draft.selected), phrase)
        if command:
            usage_line = usage(command, draft.seat)
    if phrase.note:
        return Hint(len(line), (), usage_line, *advise(draft, phrase, None, ()))
    options = _matching(options, partial)
    finished = None
    if len(done) < len(phrase.words):
        finished = Phrase(tuple(done))
    return Hint(start, options, usage_line, *advise(draft, phrase, finished, options))


def complete_link(text: str, titles: Callable[[], Sequence[str]]) -> Hint:
    """Finish a `[[link` at the end of any text. The pages' titles are asked for only if there is one."""
    begun = _OPEN_LINK.search(text)
    if not begun:
        return Hint()
    options = _matching([f"{title}]]" for title in titles()], begun[1])
    if not options:
        return Hint()
    return Hint(begun.start(1), options, advice="now a page")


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
    verbs = [command.name for command in draft.allowed_commands]
    if not done:
        first_words = [verb.split()[0] for verb in verbs]
        return None, [*first_words, *map(quote, draft.macros), *map(quote, _records_typed_alone(draft))]
    begun = f"{fold(done[0].text)} "
    second_words = []
    if len(done) == 1:
        second_words = [verb.removeprefix(begun) for verb in verbs if verb.startswith(begun)]
    try:
        command, rest = look_up(draft, Phrase(tuple(done)))
    except Refusal:
        return None, second_words
    search = Binder(command, rest, draft).search
    args = _args_so_far(search)

    options = [*_rest_of_names(draft, command, rest), *_place_options(draft, search)]
    for arg in command.positional:
        if not isinstance(arg.kind, Nested):
            continue
        if arg.kind.adds_to:
            line = arg.kind.adds_to(draft, args)
            if line:
                options += _keyword_options(draft, *roll_in(draft, line), partial)
        elif args.get(arg.name) or any(opening.arg == arg for opening in search.openings):
            inner: Phrase = args.get(arg.name) or Phrase(())
            has_begun = bool(inner.words)
            if has_begun and inner.words[0].text == arg.kind.lead:
                inner = Phrase(inner.words[1:])
            inner_command, inner_options = _nested_options(draft, inner, args.get("who"), partial)
            if has_begun:
                return inner_command or command, inner_options
            options += filter(None, (arg.kind.lead, *inner_options))
    if not has_place_of(command, Verbatim):
        options += _keyword_options(draft, command, args, partial)
    return command, [*options, *second_words]


def _records_typed_alone(draft: Draft) -> list[str]:
    """Name the selected character's records that need no verb before them, such as actions."""
    if not draft.selected:
        return []
    kinds = (kind for kind in draft.kinds if kind.implied_verb)
    return [name for kind in kinds for name in draft.records(kind, draft.selected)]


def _args_so_far(search: Search) -> Args:
    """Return the arguments that have been read, even if the line is not whole."""
    try:
        return search.args_of(search.best())
    except Refusal:
        if not search.openings:
            return {}
        return search.openings[0].before


def _rest_of_names(draft: Draft, command: Command, typed: Phrase) -> list[str]:
    """Return the rest of each name that the words begin. A first place needs no quotes: `spawn Red Dragon`."""
    if not command.positional or not typed.words:
        return []
    first = command.positional[0]
    if not isinstance(first.kind, Words):
        return []
    begun = [fold(word.text) for word in typed.words]
    endings = []
    for name in choices_for(draft, first.name, first.kind, {}):
        words = name.split()
        beginning, ending = words[: len(begun)], words[len(begun) :]
        if ending and [fold(word) for word in beginning] == begun:
            endings.append(" ".join(ending))
    return endings


def _place_options(draft: Draft, search: Search) -> list[str]:
    """Return the words that could fill an open place, or lengthen a list of characters."""
    options = []
    for arg, before in search.openings:
        options += choices_for(draft, arg.name, arg.kind, before)
    for arg in search.command.positional:
        if isinstance(arg.kind, Several) and search.openings and search.openings[0].before.get(arg.name):
            options += choices_for(draft, arg.name, arg.kind, {})
    return [quote(option) for option in options]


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
    return command, {name: value for name, value in args.items() if name == "who"}


def _keyword_options(draft: Draft, command: Command, args: Args, partial: str) -> list[str]:
    """Return the keywords and fields that could be typed, or once `partial` has its =, that key's values."""
    kinds = {
        keyword.name: keyword.kind for keyword in allowed_keywords(command, draft.seat, draft.has_effect_dice)
    }
    bare = [keyword.name for keyword in command.keywords if keyword._bare is not None]
    for arg in command.positional:
        if not isinstance(arg.kind, Assignments):
            continue
        for name, setting in arg.kind.settings_after(draft, args).items():
            kinds[name] = setting.field.kind
            if isinstance(setting.field.kind, Flag) and arg.kind.may_be_bare(name):
                bare.append(name)
    key, equals, _ = partial.partition("=")
    if not equals:
        keys = [name if name in bare else f"{quote(name)}=" for name in kinds]
        return [*keys, *command.shorthands]
    known = find(key, kinds)
    if not known:
        return []
    return [f"{key}={quote(value)}" for value in keyword_choices(draft, known, kinds[known], args)]
