"""Finds every way in which a line's positional words can fill a command's places."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any, NamedTuple

from engine.api.declarations import Arg, Command
from engine.api.kinds import Args, Who
from engine.base.errors import Refusal
from engine.base.text import find, quote
from engine.dice.parser import begins_roll
from engine.model.campaign import Character
from engine.model.seats import Seat
from engine.parsing.common_kinds import Nested, Notation, Several, Verbatim, is_several
from engine.parsing.match import Fit, Match, Stuck
from engine.parsing.matching import matches
from engine.parsing.places import places_of
from engine.parsing.units import with_unit_apart
from engine.parsing.usage import Misuse, label, misuse, surplus
from engine.runtime.draft import Draft
from engine.runtime.words import Phrase, Word, as_typed

_ROLLERS = Several(dead="left out")


class Reading(NamedTuple):
    """Some positional arguments, read one way."""

    matches: dict[str, Match]

    @property
    def fits(self) -> list[Fit]:
        return [fit for match in self.matches.values() for fit in match.fits]

    def beats(self, other: "Reading") -> bool:
        """Say whether this fits some word better than the other does, and none worse."""
        return self.fits != other.fits and all(a <= b for a, b in zip(self.fits, other.fits, strict=True))

    @property
    def repeats_selection(self) -> bool:
        """Whether WHO was left to the selection, and a word names that same character for another place."""
        who = self.matches.get("who")
        if who is None or who.fits:
            return False
        named = [each for match in self.matches.values() if match.fits for each in characters_of(match.value)]
        return any(each in named for each in characters_of(who.value))

    def then(self, arg: Arg, match: Match) -> "Reading":
        """Return this reading with one more place filled."""
        return Reading({**self.matches, arg.name: match})

    def __str__(self) -> str:
        return ", ".join(f"{name} {match.spelling}" for name, match in self.matches.items() if match.spelling)


class Opening(NamedTuple):
    """A place that one more word could fill, and the arguments before it."""

    arg: Arg
    before: Args


class _DeadEnd(NamedTuple):
    """Where a reading failed. It is not `plausible` if the word at fault was surely for a later place.

    One that only ran out of words has the number of places that it `filled`, with nobody named twice.
    """

    words_read: int
    plausible: bool
    explain: Callable[[], Refusal]  # Most are never asked why.
    filled: int = 0


class Search:
    """Every reading of a line's positional words, and the `openings` that one more word could fill."""

    def __init__(self, command: Command, phrase: Phrase, draft: Draft) -> None:
        self.command = command
        self.phrase = with_unit_apart(command, phrase)
        self.draft = draft
        self.openings: list[Opening] = []
        self._places = places_of(command)
        self._readings: list[Reading] = []
        self._dead_ends: list[_DeadEnd] = []
        self._search(0, Reading({}))

    def best(self) -> Reading:
        """Return the one reading that no other beats. With none, the one that got furthest says why."""
        if len(self._readings) == 1:
            return self._readings[0]
        readings = [reading for reading in self._readings if Fit.WORD not in reading.fits] or self._readings
        best = [reading for reading in readings if not any(other.beats(reading) for other in readings)]
        if not best:
            raise max(self._dead_ends, key=lambda end: (end.words_read, end.plausible, end.filled)).explain()
        best = [reading for reading in best if not reading.repeats_selection] or best
        if len(best) > 1:
            raise Refusal(f"That has two readings: ({best[0]}) and ({best[1]}). Type more of each word.")
        return best[0]

    def args_of(self, reading: Reading) -> dict[str, Any]:
        """Return a reading's arguments as the command is handed them."""
        if not reading.matches:
            return {}
        args = {name: self.handed(match.value) for name, match in reading.matches.items()}
        who = reading.matches.get("who")
        if not self.command.common and who and isinstance(who.value, list):
            return {"each": [self.draft.actor(character) for character in who.value], **args}
        return args

    def handed(self, value: Any) -> Any:
        """Return a value as the command is handed it: a ruleset gets an actor in place of a character."""
        if self.command.common:
            return value
        characters = characters_of(value)
        if not characters:
            return value
        # Until it runs for each, the first of several stands for all, so that later arguments can depend on it.
        return self.draft.actor(characters[0])

    def _search(self, at: int, so_far: Reading) -> None:
        """Fill the next place in each way that the words from `at` allow, and go on from each."""
        words = self.phrase.words[at:]
        places = self._places[len(so_far.matches) :]
        if not places and not words:
            self._readings.append(so_far)
            return
        if not places:
            left_over = partial(_left_over, self.command, self.draft.seat, words, so_far)
            self._dead_ends.append(_DeadEnd(at, False, left_over))
            return
        arg = places[0]
        if not words:
            self.openings.append(Opening(arg, self.args_of(so_far)))
        try:
            for match in self._matches(arg, words, so_far):
                self._check_control(arg, match)
                self._search(at + len(match.fits), so_far.then(arg, match))
        except Refusal as refusal:
            refusal.__traceback__ = None  # That would keep the draft alive until the next collection.
            progress = refusal.progress if isinstance(refusal, Stuck) else 0
            plausible = _is_for_first_place(places, words, progress)
            self._dead_ends.append(
                _DeadEnd(at + progress, plausible, partial(_with_quotes_hint, refusal, words, so_far))
            )
        if not words and self.phrase.note and _takes_note(arg):
            return  # The note alone has filled this place.
        default = default_of(arg, self.draft)
        if default:
            self._search(at, so_far.then(arg, default))
        elif not words:
            lacking = partial(misuse, self.command, self.draft.seat, f"It needs {label(arg)}.")
            filled = 0 if so_far.repeats_selection else len(so_far.matches)
            self._dead_ends.append(_DeadEnd(at, False, lacking, filled))

    def _matches(self, arg: Arg, words: Sequence[Word], so_far: Reading) -> Iterable[Match]:
        """Return each way in which one place can take the next words."""
        if not words and not (self.phrase.note and _takes_note(arg)):
            return []
        if isinstance(arg.kind, Nested):
            return [self._nested_match(arg.kind, words)]
        if isinstance(arg.kind, Verbatim):
            return [self._verbatim_match(words)]
        first, kind = words[0], arg.kind
        if isinstance(kind, Who) and kind.each and self.command.rolls:
            kind = _ROLLERS
        if arg.name == "who" and not is_several(kind) and self.command._is_attack:
            crowd = self.draft.roster(first).group(first, first.text, _ROLLERS.dead)
            if crowd:
                return [Match(crowd, (Fit.EXACT,), first.raw)]
        found = matches(kind, words, self.draft, self.args_of(so_far))
        follows_only_defaults = so_far.matches and not so_far.fits
        if follows_only_defaults and self.draft.roster(first).exact(first.text):
            # In "effect Mira", Mira is who it is for, and not an effect for whoever is selected.
            return (match for match in found if match.fits[0] != Fit.ANY_TEXT)
        return found

    def _nested_match(self, kind: Nested, words: Sequence[Word]) -> Match:
        rest = Phrase(tuple(words), self.phrase.note)
        fit = Fit.ANY_TEXT
        # In "ask Mira roll 1d20", roll is the command, and not the start of Rollo.
        if words and self._begins(kind, words[0]):
            fit = Fit.EXACT
        return Match(rest, (fit,) * len(words), str(rest))

    def _verbatim_match(self, words: Sequence[Word]) -> Match:
        text = str(Phrase(tuple(words), self.phrase.note))
        if len(words) == 1 and words[0].quoted and not self.phrase.note:
            text = words[0].text
        return Match(text, (Fit.ANY_TEXT,) * len(words), as_typed(words))

    def _begins(self, kind: Nested, word: Word) -> bool:
        """Say whether a word is plainly the first of a nested command, or of its arguments."""
        draft = self.draft
        if word.quoted or draft.roster(word).exact(word.text):
            return False
        names = _first_words(kind, draft)
        is_name = find(word.text, names) or find(word.text.removeprefix("/"), names)
        return bool(is_name) or begins_roll(word.text)

    def _check_control(self, arg: Arg, match: Match) -> None:
        """Refuse a player's WHO that is not their own. This fault outranks those of any other reading."""
        if arg.name != "who" or self.command.role != "player" or self.draft.seat.is_gm:
            return
        for character in characters_of(match.value):
            if not self.draft.controls(character):
                name = self.draft.name_of(character)
                raise Stuck(f"{name} is not your character.", len(self.phrase.words) + 1)


def _takes_note(arg: Arg) -> bool:
    """Say whether a # note is a part of this argument's value, and so can fill its place alone."""
    return isinstance(arg.kind, Verbatim) or (isinstance(arg.kind, Nested) and arg.kind.is_arguments)


def _first_words(kind: Nested, draft: Draft) -> list[str]:
    """Return the words that a nested line can begin with: verbs and macros, or else the keywords of rolls."""
    if not kind.is_arguments:
        return [*draft.commands, *draft.macros]
    names: list[str] = []
    for command in draft.commands.values():
        if command.rolls:
            names += command.shorthands
            names += [keyword.name for keyword in command.keywords]
    return names


def _is_for_first_place(places: Sequence[Arg], words: Sequence[Word], progress: int) -> bool:
    """Say whether the word at `progress`, which was refused, may have been meant for the first of these places."""
    kind = places[0].kind
    needed_later = sum(not later.optional for later in places[1:])
    if isinstance(kind, Several | Who) and progress < len(words):
        return len(words) - progress > needed_later and not begins_roll(words[progress].text)
    if isinstance(kind, Notation) and not progress and any(begins_roll(word.text) for word in words[1:3]):
        return False
    return len(words) > needed_later


def _left_over(command: Command, seat: Seat, words: Sequence[Word], so_far: Reading) -> Refusal:
    return _with_quotes_hint(surplus(command, seat, words), words, so_far)


def _with_quotes_hint(refusal: Refusal, words: Sequence[Word], so_far: Reading) -> Refusal:
    """Advise quotes if a plain word is refused straight after a new name, since it may be the rest of that."""
    follows_new_name = so_far.fits[-1:] == [Fit.ANY_TEXT]
    if not (follows_new_name and words and words[0].raw.isalpha()):
        return refusal
    hint = "A name with spaces goes in quotes."
    if isinstance(refusal, Misuse):
        return Misuse(f"{refusal.reason} {hint}", refusal.usage)
    if type(refusal) is Refusal:
        return Refusal(f"{refusal} {hint}")
    return refusal


def default_of(arg: Arg, draft: Draft) -> Match | None:
    """Return what fills a place that no word is typed for, if it can be left out."""
    selected = draft.selected
    if arg.name == "who" and selected:
        value = [selected] if is_several(arg.kind) else selected
        return Match(value, (), quote(selected.name))
    if arg.optional:
        return Match(arg.default, (), "")
    return None


def characters_of(value: object) -> list[Character]:
    """Return the characters in an argument's value: one, a list, or a list of pairs with initiatives."""
    if isinstance(value, Character):
        return [value]
    items = value if isinstance(value, list) else [value]
    characters = []
    for item in items:
        if type(item) is tuple and item:
            item = item[0]
        if isinstance(item, Character):
            characters.append(item)
    return characters
