"""The ways in which one argument can take the next words of a line."""

from collections.abc import Iterator, Sequence

from engine.api.kinds import Args, Dice, Kind, Text, Who
from engine.base import limits
from engine.base.errors import Refusal
from engine.base.text import cite, find, fold, is_blank, listing, quote, starting
from engine.dice.parser import begins_roll, parse_typed
from engine.model.campaign import SIDES
from engine.parsing.character_lists import lists_of_characters, named_characters
from engine.parsing.common_kinds import Notation, OneWord, Several, Words
from engine.parsing.expressions import check_begins_roll, check_names_nobody, read_words
from engine.parsing.match import Fit, Match, Stuck
from engine.runtime.draft import Draft
from engine.runtime.roster import MOST_WORDS_IN_A_NAME
from engine.runtime.words import Word, as_typed


class Phrased(Kind):
    """A kind that reads its own words. One that `is_target` names whom a roll is aimed at, as a `Who` would.

    A form does not offer it the value of the keyword that it `differs_from`.
    """

    is_target = False
    differs_from = ""

    def matches(self, words: Sequence[Word], draft: Draft, args: Args) -> Iterator[Match]:
        """Yield each way to read the start of `words`."""
        raise NotImplementedError

    def likeliest(self, choices: Sequence[str], draft: Draft) -> str | None:
        """Return the choice that a form starts with, or None to leave that to the form."""
        return None


def matches(kind: Kind, words: Sequence[Word], draft: Draft, args: Args) -> Iterator[Match]:
    """Yield each way to read the start of `words`. A Refusal says why no further word fits."""
    first = words[0]
    match kind:
        case Phrased():
            yield from kind.matches(words, draft, args)
        case Several():
            yield from lists_of_characters(words, draft, kind)
        case Who(each=True):
            yield from lists_of_characters(words, draft, Several())
        case Who(sides=True) if not first.quoted and fold(first.text) in SIDES:
            yield Match(fold(first.text), (Fit.EXACT,), first.raw)
        case Who():
            for character, fits in named_characters(words, draft):
                yield Match(character, fits, quote(character.name))
        case Notation() if find(first.text, kind.words):
            yield Match(fold(first.text), (Fit.EXACT,), first.raw)
        case Notation():
            yield from _expression_matches(kind, words, draft)
        case Dice():
            for match in _expression_matches(Notation(), words, draft):
                yield match._replace(value=match.value.text)
        case OneWord():
            yield Match(kind.read(first.text), (Fit.ANY_TEXT,), first.raw)
        case Words():
            yield _text_match(kind, words)
        case _:
            yield from _choice_matches(kind, words, draft, args)


def _text_match(kind: Words, words: Sequence[Word]) -> Match:
    """Read all the words as one text. A lone word loses its quotes, unless the kind keeps them."""
    typed = as_typed(words)
    if len(words) == 1 and not kind.as_typed:
        typed = words[0].text
    text = kind.read(typed)
    check_can_be_seen(kind, text)
    return Match(text, (Fit.ANY_TEXT,) * len(words), quote(text))


def _choice_matches(kind: Kind, words: Sequence[Word], draft: Draft, args: Args) -> Iterator[Match]:
    """Yield each choice that several words spell, the longest first, and then the first word by itself."""
    choices = kind.choices(draft, args)
    for size in range(min(len(words), MOST_WORDS_IN_A_NAME), 1, -1):
        choice = find("".join(word.text for word in words[:size]), choices)
        if choice:
            yield Match(kind.read(choice, draft, args), (Fit.EXACT,) * size, quote(choice))
    yield read_word(kind, words[0].text, draft, args)


def read_word(kind: Kind, text: str, draft: Draft, args: Args) -> Match:
    """Read one word as it is, or else as the only one of the kind's choices that begins so."""
    if isinstance(kind, Dice) and begins_roll(text):
        text = parse_typed(text).text
    try:
        check_can_be_seen(kind, text)
        fit = Fit.ANY_TEXT if isinstance(kind, Text) else Fit.EXACT
        return Match(kind.read(text, draft, args), (fit,), quote(text))
    except Refusal:
        if not fold(text):
            raise
        candidates = starting(text, kind.choices(draft, args))
        if not candidates:
            raise
    if len(candidates) > 1:
        raise Refusal(f"{cite(text)} could be {listing(candidates)}. Type more of it.")
    return Match(kind.read(candidates[0], draft, args), (Fit.PREFIX,), quote(candidates[0]))


def check_can_be_seen(kind: Kind, text: str) -> None:
    """Refuse an invisible name as it is typed. The kind itself takes one, so that a file with one opens."""
    if isinstance(kind, Text) and kind.longest <= limits.NAME and text.strip() and is_blank(text):
        raise Refusal("That has only invisible characters. A name needs one that can be seen.")


def _expression_matches(kind: Notation, words: Sequence[Word], draft: Draft) -> Iterator[Match]:
    """Yield each way to read the start of the words as dice."""
    check_begins_roll(words)
    try:
        if kind.use != "typed":
            yield _with_note(kind, words, draft)
            return
        # The words after these dice may be for a later place. If they fit none, the notation says why.
        size = _size_of_expression(words)
        expression = read_words(words[:size], "typed").expression
        yield Match(expression, (Fit.EXACT,) * size, expression.text)
        if size == len(words):
            return
        whole = read_words(words, "roll")
        if not whole.note and not whole.secret:
            yield Match(whole.expression, (Fit.EXACT,) * len(words), whole.expression.text)
    except Refusal as refusal:
        raise Stuck(str(refusal), len(words)) from None


def _size_of_expression(words: Sequence[Word]) -> int:
    """Count the words that belong to the expression that the first one begins."""
    if len(words) == 1 or words[0].quoted:
        return 1

    from engine.dice.terms import words_in_expression

    return words_in_expression([word.raw for word in words], takes_stray_number=False)


def _with_note(kind: Notation, words: Sequence[Word], draft: Draft) -> Match:
    """Read all the words as dice, and then a note or a kind of damage."""
    expression, note, is_secret = read_words(words, kind.use)
    size = max(1, len(words) - len(note.split()))
    if note and kind.use == "amount":
        check_names_nobody(words[size:], draft.roster(), kind.words)
    fits = (Fit.EXACT,) * size + (Fit.ANY_TEXT,) * (len(words) - size)
    spelling = expression.text
    if is_secret:
        spelling += " secret"
    return Match(expression, fits, spelling, note, is_secret)
