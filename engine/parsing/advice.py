"""Says in words how a half-typed line stands: what it still lacks, or why it would be refused."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from engine.api.actor import Actor
from engine.api.declarations import Arg, Command
from engine.api.kinds import Args, Choice, Who
from engine.api.ruleset import blamed_on
from engine.base import limits
from engine.base.errors import PrivateRefusal, Refusal
from engine.base.text import clean, find, fold, listing, quote
from engine.model.campaign import Character
from engine.parsing.binder import Binder
from engine.parsing.choices import choices_for
from engine.parsing.common_kinds import Assignments, Nested, Notation, Several
from engine.parsing.dispatch import look_up
from engine.parsing.positional import Opening, default_of
from engine.parsing.rehearsal import rehearse
from engine.parsing.usage import Misuse, allowed_keywords, spelled
from engine.runtime.call import Call
from engine.runtime.draft import Draft
from engine.runtime.words import Phrase

_MOST_LISTED = 12
_WITHOUT_ARTICLE = ("who", "whom", "text", "words")


class LineAdvice(NamedTuple):
    """What to say under a line, and whether it is why the line would be `refused`."""

    text: str = ""
    refused: bool = False


def advise(draft: Draft, phrase: Phrase, finished: Phrase | None, options: Sequence[str]) -> LineAdvice:
    """Say how a line stands. A word that is on its way to being right is not called wrong.

    If the last word is still being typed, `finished` is the line without it, and `options` would complete it.
    """
    last_word = phrase.words[-1].text
    try:
        return LineAdvice(_describe(draft.scratch(draft.selected), phrase, ()))
    except Refusal as refusal:
        if finished is None and _are_second_words(draft, last_word, options):
            return LineAdvice(f"now {listing(options)}")
        if finished is None or not _is_unfinished(last_word, options):
            return LineAdvice(_short_reason(draft, refusal), refused=True)
    if not finished.words:
        return LineAdvice(_help_of_only_verb(draft, options))
    with suppress(Refusal):
        return LineAdvice(_describe(draft.scratch(draft.selected), finished, options or [last_word]))
    return LineAdvice()


def _are_second_words(draft: Draft, first_word: str, options: Sequence[str]) -> bool:
    """Say whether each option would finish the name of a two-word command."""
    return bool(options) and all(f"{fold(first_word)} {option}" in draft.commands for option in options)


def _is_unfinished(word: str, options: Sequence[str]) -> bool:
    return word.endswith("=") or any(fold(option.strip('"')) != fold(word) for option in options)


def _help_of_only_verb(draft: Draft, options: Sequence[str]) -> str:
    if len(options) == 1 and options[0] in draft.commands:
        return clean(draft.commands[options[0]].help)
    return ""


def _describe(draft: Draft, phrase: Phrase, coming: Sequence[str]) -> str:
    """Say what is to come next, or else what the line does. `coming` is what its next word may turn out to be."""
    for _ in range(limits.NESTING):
        command, rest = look_up(draft, phrase)
        with blamed_on(draft.ruleset, unless=command.common):
            binder = Binder(command, rest, draft)
            openings = binder.search.openings
            if coming:
                wanted = _describe_word_in_hand(draft, command, openings, coming[0])
                if wanted:
                    return wanted
            try:
                call = binder.bind()
            except Refusal:
                wanted = _ask_for_what_lacks(draft, binder)
                if wanted:
                    return wanted
                raise
        inner = _line_run_by(call)
        if not (inner and inner.words):
            if not coming:
                rehearse(draft, call)
            return clean(command.help)
        # In "ask Mira", Mira is who is asked, and no command for whoever is selected.
        if draft.roster().exact(inner.words[0].text):
            wanted = _ask_for_next_place(draft, command, openings)
            if wanted:
                return wanted
        phrase = inner
        if call.args.get("who"):
            draft.selected = call.args["who"][0]
    return ""


def _line_run_by(call: Call) -> Phrase | None:
    """Return the line that a command such as `secret` goes on to run."""
    for arg in call.command.positional:
        if isinstance(arg.kind, Nested) and arg.kind.is_run:
            inner: Phrase | None = call.args[arg.name]
            return inner
    return None


def _describe_word_in_hand(draft: Draft, command: Command, openings: Sequence[Opening], word: str) -> str:
    """Describe the argument that an unfinished word belongs to, given what it may turn out to be."""
    for arg, before in reversed(openings):
        if any(quote(choice) == word for choice in choices_for(draft, arg.name, arg.kind, before)):
            return _ask_for(draft, arg, before)
    keywords = {keyword.name: keyword for keyword in allowed_keywords(command, draft.seat)}
    name = find(word.partition("=")[0], keywords)
    if not name:
        return ""
    return clean(f"{spelled(keywords[name])}  {keywords[name].help}")


def _ask_for_what_lacks(draft: Draft, binder: Binder) -> str:
    """Ask for the next place, or once those are filled, for a keyword or a field that is needed."""
    command, typed = binder.command, binder.words
    try:
        binder.search.best()
    except Refusal:
        return _ask_for_next_place(draft, command, binder.search.openings)
    given = [keyword for keyword, _ in typed.keywords]
    for keyword in command.keywords:
        if keyword.required and keyword not in given:
            return _prompt(spelled(keyword), _lowered(keyword.help))
    for arg in command.positional:
        if isinstance(arg.kind, Assignments) and not arg.optional and not typed.assignments:
            return _prompt(arg.kind.described_as)
    return ""


def _ask_for_next_place(draft: Draft, command: Command, openings: Sequence[Opening]) -> str:
    """Ask for a place that must be filled, by the reading that has come furthest and names nobody twice."""
    needed = [opening for opening in openings if not default_of(opening.arg, draft)]
    if not needed:
        return ""

    def progress(opening: Opening) -> tuple[bool, int]:
        names = _names_in(opening.before)
        return len(set(names)) == len(names), command.positional.index(opening.arg)

    arg, before = max(needed, key=progress)
    return _ask_for(draft, arg, before)


def _ask_for(draft: Draft, arg: Arg, before: Args) -> str:
    """Ask for one argument, with its choices or else its help."""
    choices = choices_for(draft, arg.name, arg.kind, before)
    if isinstance(arg.kind, Who | Several):
        choices = [name for name in choices if name not in _names_in(before)]
    noun = arg.name.replace("-", " ")
    if isinstance(arg.kind, Choice):
        noun = arg.kind.noun
    if not choices or isinstance(arg.kind, Notation):
        return _prompt(_with_article(noun), _lowered(arg.help))
    if len(choices) > _MOST_LISTED:
        choices = [*choices[:_MOST_LISTED], "…"]
    return _prompt(_with_article(noun), ", ".join(choices))


def _prompt(wanted: str, detail: str = "") -> str:
    if detail:
        return clean(f"now {wanted}: {detail}")
    return clean(f"now {wanted}")


def _with_article(noun: str) -> str:
    if noun in _WITHOUT_ARTICLE:
        return noun
    if noun.endswith("s"):
        return f"the {noun}"
    if noun[0] in "aeiou" and not noun.startswith("uni"):
        return f"an {noun}"
    return f"a {noun}"


def _lowered(help: str) -> str:
    return help[:1].lower() + help[1:]


def _names_in(args: Args) -> list[str]:
    """Name the characters among some arguments. Of a list, only the first counts."""
    names = []
    for value in args.values():
        if isinstance(value, list) and value:
            value = value[0]
        if isinstance(value, Actor | Character):
            names.append(value.name)
    return names


def _short_reason(draft: Draft, refusal: Refusal) -> str:
    """Return the first line of a refusal, as this seat may read it, and without the usage."""
    if isinstance(refusal, PrivateRefusal) and not draft.seat.is_gm:
        reason = refusal.summary
    elif isinstance(refusal, Misuse):
        reason = refusal.reason
    else:
        reason = str(refusal)
    return clean(reason.partition("\n")[0])
