"""Reads the words of a line against a command's declaration."""

from collections.abc import Sequence
from typing import Any

from engine.api.declarations import FACES, Command, Keyword
from engine.api.kinds import Args, ListOf, Who
from engine.base.errors import Refusal
from engine.base.text import quote
from engine.model.campaign import Character
from engine.parsing.character_lists import characters_in
from engine.parsing.common_kinds import Several
from engine.parsing.keywords import check_one_value, sort_words
from engine.parsing.matching import read_word
from engine.parsing.places import fields_of, places_of, record_names_of, takes_rest
from engine.parsing.positional import Reading, Search, characters_of, default_of
from engine.parsing.usage import label, misuse, refusals_about
from engine.runtime.call import Call
from engine.runtime.draft import Draft
from engine.runtime.words import Phrase, Word


class Binder:
    """A line's words, sorted and searched. Completion looks at the `search`; running a line binds it."""

    def __init__(self, command: Command, phrase: Phrase, draft: Draft) -> None:
        self.command = command
        self.draft = draft
        needed = sum(default_of(arg, draft) is None for arg in places_of(command))
        self.words = sort_words(command, phrase.words, needed, draft)
        self.search = Search(command, Phrase(tuple(self.words.positional), phrase.note), draft)

    def bind(self) -> Call:
        """Return the call that the line means, or refuse it."""
        command, reading = self.command, self.search.best()
        args = {**self.search.args_of(reading), **command._defaults}
        named: list[Character] = []
        spellings = []
        for name, match in reading.matches.items():
            named += characters_of(match.value)
            if match.spelling and name != "note":
                spellings.append(match.spelling)
        for keyword, word in self._settled_keywords():
            value = self._keyword_value(keyword, word, args)
            named += characters_of(value)
            if keyword.modifier:
                args[keyword.name] = args[keyword.name] + value
            else:
                args[keyword.name] = self.search.handed(value)
            if isinstance(value, Character):
                spellings.append(f"{keyword.name}={quote(value.name)}")
            elif keyword.kind is not FACES:
                spellings.append(word.raw)
        fields = fields_of(command)
        if fields:
            args[fields.name] = self.words.assignments
        if command._rolls_amount:
            args["remark"] = " ".join(match.note for match in reading.matches.values() if match.note)
        self._check_required(args)

        who = reading.matches.get("who")
        after_who = spellings.copy()
        if who and who.spelling:
            after_who.remove(who.spelling)
        return Call(
            command=command,
            args=args,
            note=self._note(reading, args),
            spelling=" ".join([command.name, *spellings]),
            actors=characters_of(who.value) if who else [],
            named=list({character.id: character for character in named}.values()),
            is_private=self._is_private(args),
            is_secret=any(match.is_secret for match in reading.matches.values()),
            after_who=" ".join(after_who),
        )

    def _is_private(self, args: Args) -> bool:
        """Say whether the line has a keyword of the game master's, or names a secret record."""
        for keyword, _ in self.words.keywords:
            if keyword.gm_only:
                return True
        for key, kind in record_names_of(self.command).items():
            if args.get(key) and not kind.is_public(args[key], self.draft):
                return True
        return False

    def _settled_keywords(self) -> Sequence[tuple[Keyword, Word]]:
        """Settle keywords that were given twice: modifiers add up, lists join, and others must agree."""
        settled: dict[str | int, tuple[Keyword, Word]] = {}
        for at, (keyword, word) in enumerate(self.words.keywords):
            if keyword.gm_only and not (self.draft.seat.is_gm or word.trusted):
                raise Refusal(f"Only the game master can use {keyword.name}.")
            if keyword.modifier:
                settled[at] = keyword, word  # Kept by its place, since each one counts.
            elif keyword.name in settled:
                _, earlier = settled[keyword.name]
                settled[keyword.name] = keyword, _merged(keyword, earlier, word)
            else:
                settled[keyword.name] = keyword, word
        return list(settled.values())

    def _keyword_value(self, keyword: Keyword, word: Word, args: Args) -> Any:
        if not word.assignment:
            return keyword._bare
        text = word.value
        with refusals_about(f"{keyword.name}="):
            if isinstance(keyword.kind, Several):
                return characters_in(word, text, self.draft)
            if isinstance(keyword.kind, Who):
                return self.draft.roster(word).one(text)
            return read_word(keyword.kind, text, self.draft, args).value

    def _check_required(self, args: Args) -> None:
        command, seat = self.command, self.draft.seat
        for keyword in command.keywords:
            if keyword.required and args[keyword.name] is None:
                raise misuse(command, seat, f"It needs {keyword.name}={label(keyword)}.")
        fields = fields_of(command)
        if fields and not fields.optional and not args[fields.name]:
            raise misuse(command, seat, f"It needs {label(fields)}.")

    def _note(self, reading: Reading, args: Args) -> str | None:
        """Join the words after the dice to the # note. Where the rest is free text, # is part of that."""
        parts = [match.note for match in reading.matches.values()]
        if self.command.common:
            parts.append(args.get("note", ""))
        marked = self.search.phrase.note
        if marked and not takes_rest(self.command):
            parts.append(marked.text)
        return " ".join(filter(None, parts)) or None


def _merged(keyword: Keyword, earlier: Word, later: Word) -> Word:
    """Return the one word that stands for two of the same keyword."""
    replaces_faces = keyword.kind is FACES and earlier.layer != later.layer
    is_list = isinstance(keyword.kind, ListOf | Several) and not replaces_faces
    if not (is_list and earlier.assignment and later.assignment):
        check_one_value(earlier, later)
        return later
    return earlier._replace(
        text=f"{earlier.text},{later.value}",
        raw=f"{earlier.raw},{later.raw.partition('=')[2]}",
        trusted=earlier.trusted and later.trusted,
    )
