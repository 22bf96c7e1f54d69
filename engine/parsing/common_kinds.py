"""Kinds that only the common commands use. Most take several words, so the binder knows each by its class."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, cast

from engine.api.declarations import Field
from engine.api.kinds import Args, Choice, Flag, Kind, Number, Text, Who
from engine.api.scene import Scene
from engine.base.errors import Refusal
from engine.base.text import find, starting
from engine.dice.parser import Use, parse_typed
from engine.dice.syntax import Expression
from engine.model.campaign import Character
from engine.model.seats import ONLOOKER
from engine.runtime.draft import Draft
from engine.runtime.roster import MOST_WORDS_IN_A_NAME, DeadInGroups
from engine.runtime.words import Word
from engine.storage.campaign.records import AnyKind, renamed_from


@dataclass(frozen=True)
class Several(Kind):
    """`WHO...`, as a list of characters. If `numbered`, each is paired with its `=N`, or None."""

    numbered: bool = False
    dead: DeadInGroups = "not of party"


def is_several(kind: Kind) -> bool:
    """Say whether an argument of this kind can name more than one character."""
    return isinstance(kind, Several) or (isinstance(kind, Who) and kind.each)


@dataclass(frozen=True)
class Notation(Kind):
    """A dice expression, which may have spaces in it, or else one of the `words`.

    `use` says what may follow it as a note. With `average`, a stat block's `7 (2d6)` means 7 and not its dice.
    """

    words: tuple[str, ...] = ()
    use: Use = "typed"
    average: bool = False

    def read(self, value: object, scene: Scene, args: Args) -> Expression:
        if self.average:
            return parse_typed(_stated_average(str(value)))
        return parse_typed(str(value))

    def choices(self, scene: Scene, args: Args) -> tuple[str, ...]:
        return self.words


def _stated_average(text: str) -> str:
    """Return the 7 of a stat block's `7 (2d6)`, and any other text whole. Refuse hit points written `5/12`."""
    fraction = re.fullmatch(r"(\d{1,9}) ?/ ?(\d{1,9})", text)
    if fraction and int(fraction[1]) <= int(fraction[2]):
        raise Refusal(
            f"{fraction[0]} would be divided. For so many of so many, type hp={fraction[1]} max_hp={fraction[2]}"
        )
    stated = re.fullmatch(r"([\d,]+)\s*\((.*d.*)\)", text, re.IGNORECASE)
    if stated and parse_typed(stated[2]).has_dice:
        return stated[1]
    return text


@dataclass(frozen=True)
class Words(Text):
    """All the words that are neither keywords nor flags, as one text. `as_typed` keeps any quotes."""

    as_typed: bool = False
    suggest: Callable[[Draft], Sequence[str]] = lambda draft: ()

    def choices(self, scene: Scene, args: Args) -> Sequence[str]:
        return self.suggest(cast(Draft, scene))


class OneWord(Words):
    """One word, taken whole. What is suggested is only for completion, and is never matched by its start."""


@dataclass(frozen=True)
class LaterFlag(Flag):
    """A flag that counts only in lower case and after a name, and not if with it that is one of `names`."""

    names: Callable[[Draft], Iterable[str]] = lambda draft: ()

    def is_in_name(self, words: Sequence[Word], draft: Draft) -> bool:
        """Say whether the flag's word, which is the last of these, belongs to a name."""
        return bool(find("".join(word.text for word in words), self.names(draft)))


class FlagAfterCharacters(LaterFlag):
    """A later flag that follows characters' names, and gives way to the last of them."""

    def is_in_name(self, words: Sequence[Word], draft: Draft) -> bool:
        return ends_with_character(words, draft)


def ends_with_character(words: Sequence[Word], draft: Draft) -> bool:
    """Say whether the last word or words are a character's whole name."""
    roster = draft.roster(words[-1])
    last_words = [word.text for word in words[-MOST_WORDS_IN_A_NAME:]]
    return any(roster.exact("".join(last_words[start:])) for start in range(len(last_words)))


class Verbatim(Kind):
    """The rest of the line, exactly as typed."""


@dataclass(frozen=True)
class Nested(Kind):
    """The rest of the line as a Phrase: a command, or more arguments for the line that `adds_to` finds.

    A command that `is_run` is carried out or called for at once, and not stored or looked up. Where the line
    that is added to `keeps_faces`, a form offers no field for dice. The command may come after a `lead` word.
    """

    adds_to: Callable[[Draft, Args], str | None] | None = None
    is_run: bool = False
    keeps_faces: bool = False
    lead: str = ""

    @property
    def is_arguments(self) -> bool:
        return self.adds_to is not None


class EntryNumber(Number):
    """An entry's number in the log, with or without its #."""

    def read(self, value: object, scene: Scene | None = None, args: Args | None = None) -> int:
        return super().read(str(value).removeprefix("#"))


class EntryOrName(Words):
    """An entry's number, with or without its #, or else a name."""


class Setting(NamedTuple):
    """A field that can be set, and its present value."""

    field: Field
    value: Any


@dataclass(frozen=True)
class Assignments(Kind):
    """`FIELD=VALUE...`. `settings` lists what can be set, for completion and forms; `open`, if more can.

    `may_be_bare` picks the fields, among those that are flags, whose name alone turns them on.
    Fields `of_who` are the sheet of the command's WHO, and a form shows them all.
    """

    settings: Callable[[Draft, Character | None], Mapping[str, Setting]]
    open: Callable[[Draft], bool] = lambda draft: False
    may_be_bare: Callable[[str], bool] = lambda name: False
    of_who: bool = False
    described_as: str = "a field and its value, such as hp=12"

    def settings_after(self, draft: Draft, args: Args) -> Mapping[str, Setting]:
        """Return what can be set, given the arguments so far."""
        if self.of_who:
            return self.settings(draft, args.get("who"))
        return self.settings(draft, None)


@dataclass(frozen=True)
class RecordName(Kind):
    """The name of one of the campaign's records, among those that the seat may see."""

    of: AnyKind

    def read(self, value: object, scene: Scene, args: Args) -> str:
        draft = cast(Draft, scene)
        records = draft.records(self.of)
        present = not starting(str(value), records) and renamed_from(str(value), records)
        if not present:
            return str(Choice(self.of.noun, self.choices).read(value, scene, args))
        draft.report.withheld |= draft.seat.is_gm  # Players may never have known the former name.
        return present

    def choices(self, scene: Scene, args: Args) -> list[str]:
        return list(cast(Draft, scene).records(self.of))

    def is_public(self, name: str, draft: Draft) -> bool:
        """Say whether everyone may see the record of this name."""
        record = self.of.of(draft.campaign).get(name)
        return record is not None and ONLOOKER in self.of.audience(record)
