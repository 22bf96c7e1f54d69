"""Finds every way in which a line's positional words can fill a command's places."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from engine.api.declarations import Arg, Command
from engine.api.kinds import Args, Who
from engine.base.errors import Refusal
from engine.base.text import find, quote
from engine.dice.parser import begins_roll
from engine.model.campaign import Character
from engine.parsing.common_kinds import Nested, Notation, Several, Verbatim, is_several
from engine.parsing.keywords import places_of
from engine.parsing.matching import Fit, Match, Stuck, matches
from engine.parsing.usage import label, misuse, surplus
from engine.runtime.attacks import is_attack
from engine.runtime.draft import Draft
from engine.runtime.words import Phrase, Word, as_typed


class Reading(NamedTuple):
    """Some positional arguments, read one way."""

    matches: dict[str, Match]

    @property
    def fits(self) -> list[Fit]:
        return [fit for match in self.matches.values() for fit in match.fits]

    def beats(self, other: "Reading") -> bool:
        """Say whether this fits some word better than the other does, and none worse."""
        return self.fits != other.fits and all(a <= b for a, b in zip(self.fits, other.fits, strict=True))

    def then(self, arg: Arg, match: Match) -> "Reading":
        return Reading({**self.matches, arg.name: match})

    def __str__(self) -> str:
        return ", ".join(f"{name} {match.spelling}" for name, match in self.matches.items() if match.spelling)


class _DeadEnd(NamedTuple):
    """Where a reading failed. It is not `plausible` if the word at fault was surely for a later place."""

    words_read: int
    plausible: bool
    refusal: Refusal


class Search:
    """`openings` are the places that one more word could fill, each with the arguments before it."""

    def __init__(self, command: Command, phrase: Phrase, draft: Draft) -> None:
        self.command = command
        self.phrase = phrase
        self.draft = draft
        self.openings: list[tuple[Arg, Args]] = []
        self._places = places_of(command)
        self._readings: list[Reading] = []
        self._dead_ends: list[_DeadEnd] = []
        self._search(0, Reading({}))

    def best(self) -> Reading:
        """Return the one reading that no other beats. With none, the one that got furthest says why."""
        readings = self._readings
        best = [reading for reading in readings if not any(other.beats(reading) for other in readings)]
        if not best:
            raise max(self._dead_ends, key=lambda end: (end.words_read, end.plausible)).refusal
        if len(best) > 1:
            raise Refusal(f"That has two readings: ({best[0]}) and ({best[1]}). Type more of each word.")
        return best[0]

    def args_of(self, reading: Reading) -> dict[str, Any]:
        args = {name: self.handed(match.value) for name, match in reading.matches.items()}
        if not self.command.common and (who := reading.matches.get("who")) and isinstance(who.value, list):
            return {"each": [self.draft.actor(character) for character in who.value], **args}
        return args

    def handed(self, value: Any) -> Any:
        """A ruleset is handed actors; a common command, the characters themselves."""
        if self.command.common or not (characters := characters_of(value)):
            return value
        # Until it runs for each, the first of several stands for all, so that later arguments can depend on it.
        return self.draft.actor(characters[0])

    def _search(self, at: int, so_far: Reading) -> None:
        words, places = self.phrase.words[at:], self._places[len(so_far.matches) :]
        if not places:
            if words:
                self._dead_ends.append(_DeadEnd(at, False, self._surplus(words, so_far)))
            else:
                self._readings.append(so_far)
            return
        arg = places[0]
        if not words:
            self.openings.append((arg, self.args_of(so_far)))
        try:
            for match in self._matches(arg, words, so_far):
                self._check_control(arg, match)
                self._search(at + len(match.fits), so_far.then(arg, match))
        except Refusal as refusal:
            progress = refusal.progress if isinstance(refusal, Stuck) else 0
            needed = sum(not later.optional for later in places[1:])
            plausible = len(words) > needed
            if isinstance(arg.kind, Several | Who) and progress < len(words):
                plausible = len(words) - progress > needed and not begins_roll(words[progress].text)
            elif isinstance(arg.kind, Notation) and not progress:
                plausible &= not any(begins_roll(word.text) for word in words[1:3])
            self._dead_ends.append(
                _DeadEnd(at + progress, plausible, _with_quotes_hint(refusal, words, so_far))
            )
        takes_note = isinstance(arg.kind, Verbatim) or (isinstance(arg.kind, Nested) and arg.kind.arguments)
        if not words and self.phrase.note and takes_note:
            return  # The note alone has filled this place.
        if default := default_of(arg, self.draft):
            self._search(at, so_far.then(arg, default))
        elif not words:
            self._misused(at, f"It needs {label(arg)}.")

    def _matches(self, arg: Arg, words: Sequence[Word], so_far: Reading) -> Iterable[Match]:
        rest = Phrase(tuple(words), self.phrase.note)
        fits = [Fit.ANY_TEXT] * len(words)
        if isinstance(arg.kind, Nested) and (words or (rest.note and arg.kind.arguments)):
            # In "ask Mira roll 1d20", roll is the command, and not the start of Rollo.
            if words and self._begins(arg.kind, words[0]):
                fits = [Fit.EXACT] * len(words)
            return [Match(rest, tuple(fits), str(rest))]
        if isinstance(arg.kind, Verbatim) and (words or rest.note):
            text = words[0].text if len(words) == 1 and words[0].quoted and not rest.note else str(rest)
            return [Match(text, tuple(fits), as_typed(words))]
        if not words:
            return []
        if arg.name == "who" and not is_several(arg.kind) and is_attack(self.command):
            crowd = self.draft.roster(words[0]).group(words[0], words[0].text)
            if crowd:
                return [Match(crowd, (Fit.EXACT,), words[0].raw)]
        found = matches(arg.kind, words, self.draft, self.args_of(so_far))
        if so_far.matches and not so_far.fits and self.draft.roster(words[0]).exact(words[0].text):
            # In "effect Mira", Mira is who it is for, and not an effect for whoever is selected.
            return (match for match in found if match.fits[0] != Fit.ANY_TEXT)
        return found

    def _begins(self, kind: Nested, word: Word) -> bool:
        """Say whether a word is plainly the first of a nested command, or of its arguments."""
        draft = self.draft
        if word.quoted or draft.roster(word).exact(word.text):
            return False
        if kind.arguments:
            rolls = [command for command in draft.commands.values() if command.rolls]
            names = [
                name for roll in rolls for name in (*roll.shorthands, *(key.name for key in roll.keywords))
            ]
        else:
            names = [*draft.commands, *draft.macros]
        is_name = find(word.text, names) or find(word.text.removeprefix("/"), names)
        return bool(is_name) or begins_roll(word.text)

    def _check_control(self, arg: Arg, match: Match) -> None:
        if arg.name == "who" and self.command.role == "player" and not self.draft.seat.is_gm:
            for character in characters_of(match.value):
                if not self.draft.controls(character):
                    name = self.draft.name_of(character)
                    raise Stuck(f"{name} is not your character.", len(self.phrase.words) + 1)

    def _surplus(self, words: Sequence[Word], so_far: Reading) -> Refusal:
        return _with_quotes_hint(surplus(self.command, self.draft.seat, words), words, so_far)

    def _misused(self, at: int, message: str) -> None:
        self._dead_ends.append(_DeadEnd(at, False, misuse(self.command, self.draft.seat, message)))


def _with_quotes_hint(refusal: Refusal, words: Sequence[Word], so_far: Reading) -> Refusal:
    """A plain word that fits nowhere, straight after a new name, may be the rest of that name."""
    if type(refusal) is Refusal and so_far.fits[-1:] == [Fit.ANY_TEXT] and words and words[0].raw.isalpha():
        message, usage, spelling = str(refusal).partition(" Usage:")
        return Refusal(f"{message} A name with spaces goes in quotes.{usage}{spelling}")
    return refusal


def default_of(arg: Arg, draft: Draft) -> Match | None:
    """Return what fills a place that no word is typed for, if it can be left out."""
    if arg.name == "who" and (selected := draft.selected):
        return Match([selected] if is_several(arg.kind) else selected, (), quote(selected.name))
    return Match(arg.default, (), "") if arg.optional else None


def characters_of(value: Any) -> list[Character]:
    """Return the characters in an argument's value: one, a list, or a list of pairs with initiatives."""
    items = value if isinstance(value, list) else [value]
    items = [item[0] if type(item) is tuple and item else item for item in items]
    return [item for item in items if isinstance(item, Character)]
