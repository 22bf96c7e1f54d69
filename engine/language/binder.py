"""Reads the words of a line against a command's declaration."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from engine.campaign.model import Character
from engine.dice.parser import looks_like_dice
from engine.errors import Refusal
from engine.language.declare import FACES, Arg, Command, Keyword
from engine.language.kinds import Args, Who
from engine.language.matching import Fit, Match, Stuck, characters_in, matches, read_word
from engine.language.phrases import Assignment, Assignments, Nested, Notation, Several, Verbatim
from engine.language.usage import label, usage
from engine.language.words import Phrase, Word, as_typed, split
from engine.text import advice, cite, find, quote

if TYPE_CHECKING:
    from engine.draft import Draft


@dataclass(frozen=True)
class Call:
    """A command and its arguments. `spelling` repeats it from any seat and selection, less its dice.

    `actors` are those given as `who`, and `named` is every character on the line.
    """

    command: Command
    args: Args
    note: str | None
    spelling: str
    actors: Sequence[Character]
    named: Sequence[Character]


class Reading(NamedTuple):
    """Some positional arguments, read one way."""

    matches: dict[str, Match]

    @property
    def fits(self) -> list[Fit]:
        return [fit for match in self.matches.values() for fit in match.fits]

    def beats(self, other: "Reading") -> bool:
        return self.fits != other.fits and all(a <= b for a, b in zip(self.fits, other.fits, strict=True))


class Binder:
    """Finds every reading of a line. `openings` are the arguments that one more word could fill."""

    def __init__(self, command: Command, phrase: Phrase, draft: "Draft") -> None:
        self.command = command
        self.phrase = phrase
        self.draft = draft
        self.openings: list[tuple[Arg, Args]] = []
        self.named: list[tuple[Keyword, Word]] = []
        self._keywords = {keyword.name: keyword for keyword in command.keywords}
        self._places = [arg for arg in command.positional if not isinstance(arg.kind, Assignments)]
        self._fields = next((arg for arg in command.positional if arg not in self._places), None)
        self._takes_rest = bool(self._places) and isinstance(self._places[-1].kind, Verbatim | Nested)
        self._assignments: list[Assignment] = []
        self._words: list[Word] = []
        self._readings: list[Reading] = []
        self._faults: list[tuple[int, bool, Refusal]] = []

    def bind(self) -> Call:
        reading = self.read()
        args = self.args_of(reading)
        args |= {keyword.name: keyword._default for keyword in self.command.keywords}
        spellings = [
            self.command.name,
            *(it.spelling for key, it in reading.matches.items() if key != "note"),
        ]
        characters = [it for match in reading.matches.values() for it in _characters(match.value)]
        for keyword, word in self.named:
            value = self._keyword_value(keyword, word, args)
            characters += _characters(value)
            args[keyword.name] = args[keyword.name] + value if keyword.modifier else self._handed(value)
            if isinstance(value, Character):
                spellings.append(f"{keyword.name}={quote(value.name)}")
            elif keyword.kind is not FACES:
                spellings.append(word.raw)
        for keyword in self.command.keywords:
            if keyword.required and args[keyword.name] is None:
                raise self._misuse(f"It needs {keyword.name}={label(keyword)}.")
        if self._fields:
            if not self._assignments and not self._fields.optional:
                raise self._misuse(f"It needs {label(self._fields)}.")
            args[self._fields.name] = self._assignments
        marked = self.phrase.note.text if self.phrase.note and not self._takes_rest else None
        note = " ".join(filter(None, (args.get("note") if self.command.common else None, marked)))
        actors = _characters(reading.matches["who"].value) if "who" in reading.matches else []
        return Call(self.command, args, note or None, " ".join(filter(None, spellings)), actors, characters)

    def read(self) -> Reading:
        """Return the one best reading of the positional arguments."""
        self._sort_words()
        self._search(0, Reading({}))
        best = [it for it in self._readings if not any(other.beats(it) for other in self._readings)]
        if not best:
            raise max(self._faults, key=lambda fault: fault[:2])[2]
        if len(best) > 1:
            both = (
                ", ".join(f"{k} {m.spelling}" for k, m in it.matches.items() if m.spelling) for it in best[:2]
            )
            raise Refusal(f"That has two readings: ({') and ('.join(both)}). Type more of each word.")
        return best[0]

    def args_of(self, reading: Reading) -> dict[str, Any]:
        return {name: self._handed(match.value) for name, match in reading.matches.items()}

    def _sort_words(self) -> None:
        """Part the keywords and assignments, which may stand anywhere, from the positional words."""
        words = self.phrase.words
        needed = sum(not (arg.optional or self._default(arg)) for arg in self._places)
        spare = sum(word.equals is None for word in words) - needed
        for at, word in enumerate(words):
            if short := not word.quoted and find(word.text, self.command.shorthands):
                word = split(self.command.shorthands[short]).words[0]._replace(trusted=word.trusted)
            key, operator, value = word.assignment or (word.text, "", "")
            keyword = self._keywords.get(find(key, self._keywords) or "") if not word.quoted else None
            if self._takes_rest:
                if keyword and operator == "=" and at in (0, len(words) - 1):
                    self.named.append((keyword, word))
                else:
                    self._words.append(word)
            elif word.unclosed:
                raise Refusal(f"The quote in {cite(word.raw)} is not closed.")
            elif keyword and (operator == "=" or (not operator and keyword._bare is not None and spare > 0)):
                spare -= not operator
                self.named.append((keyword, word))
            elif operator and self._fields:
                self._assignments.append(Assignment(key, operator, value))
            elif operator and not self._may_hold_equals(word):
                known = advice(key, (f"{name}=" for name in self._keywords)) if self._keywords else ""
                raise self._misuse(f"{self.command.name} takes no {cite(key + operator)}. {known}".strip())
            else:
                self._words.append(word)

    def _may_hold_equals(self, word: Word) -> bool:
        kinds = [arg.kind for arg in self._places]
        in_notation = looks_like_dice(word.text) or (word.text[: word.equals][-1:] in "<>")
        return Several(numbered=True) in kinds or (
            in_notation and any(isinstance(it, Notation) for it in kinds)
        )

    def _search(self, at: int, so_far: Reading) -> None:
        words = self._words[at:]
        if len(so_far.matches) == len(self._places):
            if words:
                self._fail(at, False, self._misuse(f"{cite(words[0].text)} is one word too many."))
            else:
                self._readings.append(so_far)
            return
        arg, *later = self._places[len(so_far.matches) :]
        enough = len(words) > sum(not it.optional for it in later)

        def go_on(match: Match) -> None:
            if arg.name == "who" and self.command.role == "player":
                self._check_control(match)
            self._search(at + len(match.fits), Reading({**so_far.matches, arg.name: match}))

        if not words:
            self.openings.append((arg, self.args_of(so_far)))
        try:
            for match in self._matches(arg, words, so_far):
                go_on(match)
        except Refusal as refusal:
            progress = refusal.progress if isinstance(refusal, Stuck) else 0
            if isinstance(arg.kind, Several | Who) and progress:
                enough = len(words) - progress > sum(not it.optional for it in later)
            self._fail(at + progress, enough, refusal)
        if selected := self._default(arg):
            several = isinstance(arg.kind, Several) or arg.kind == Who(each=True)
            self._search(
                at, self._with(so_far, arg, [selected] if several else selected, quote(selected.name))
            )
        elif arg.optional:
            self._search(at, self._with(so_far, arg, arg.default, ""))
        elif not words:
            self._fail(at, False, self._misuse(f"It needs {label(arg)}."))

    def _matches(self, arg: Arg, words: Sequence[Word], so_far: Reading) -> Iterable[Match]:
        rest = Phrase(tuple(words), self.phrase.note)
        if isinstance(arg.kind, Nested) and (words or (rest.note and arg.kind.arguments)):
            return [Match(rest, (Fit.ANY_TEXT,) * len(words), str(rest))]
        if isinstance(arg.kind, Verbatim) and (words or rest.note):
            text = words[0].text if len(words) == 1 and words[0].quoted and not rest.note else str(rest)
            return [Match(text, (Fit.ANY_TEXT,) * len(words), as_typed(words))]
        if not words:
            return []
        found = matches(arg.kind, words, self.draft, self.args_of(so_far))
        if so_far.matches and not so_far.fits and self.draft.roster(words[0]).exact(words[0].text):
            # In "effect Mira", Mira is who it is for, and not an effect for whoever is selected.
            return (match for match in found if match.fits[0] != Fit.ANY_TEXT)
        return found

    def _default(self, arg: Arg) -> Character | None:
        return self.draft.selected if arg.name == "who" else None

    def _check_control(self, match: Match) -> None:
        for character in _characters(match.value):
            if not self.draft.controls(character):
                raise Stuck(f"{self.draft.name_of(character)} is not your character.", len(self._words) + 1)

    def _keyword_value(self, keyword: Keyword, word: Word, args: Args) -> Any:
        if keyword.gm_only and not (self.draft.seat.is_gm or word.trusted):
            raise Refusal(f"Only the game master can use {keyword.name}.")
        if not (assignment := word.assignment):
            return keyword._bare
        text = assignment[2]
        try:
            if isinstance(keyword.kind, Several):
                return characters_in(word, text, self.draft)
            if isinstance(keyword.kind, Who):
                return self.draft.roster(word).one(text)
            return read_word(keyword.kind, text, self.draft, args).value
        except Refusal as refusal:
            raise Refusal(f"{keyword.name}=: {refusal}") from None

    def _handed(self, value: Any) -> Any:
        """A ruleset is handed actors; a common command, the characters themselves."""
        if self.command.common or not (characters := _characters(value)):
            return value
        # Until it runs for each, the first of several stands for all, so that later arguments can depend on it.
        return self.draft.actor(characters[0])

    def _fail(self, progress: int, plausible: bool, refusal: Refusal) -> None:
        self._faults.append((progress, plausible, refusal))

    def _misuse(self, message: str) -> Refusal:
        return Refusal(f"{message} Usage: {usage(self.command, self.draft.seat, brief=True)}")

    @staticmethod
    def _with(reading: Reading, arg: Arg, value: Any, spelling: str) -> Reading:
        return Reading({**reading.matches, arg.name: Match(value, (), spelling)})


def _characters(value: Any) -> list[Character]:
    items = value if isinstance(value, list) else [value]
    items = [item[0] if type(item) is tuple else item for item in items]
    return [item for item in items if isinstance(item, Character)]
