"""What the common commands read and change while one command is in hand."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple, Self, TypeVar, cast

from engine.api.actor import Actor
from engine.api.declarations import MOD_DICE, Command
from engine.api.fields import (
    Values,
    add_effects,
    derive_fields,
    keep_within_bounds,
    read_fields,
)
from engine.api.pools import Formula
from engine.api.ruleset import PluginFailure, Ruleset, blamed_on
from engine.api.scene import Scene
from engine.base.errors import Refusal
from engine.base.lines import Span
from engine.dice.source import DiceSource
from engine.log.replies import Job, Reply, Request
from engine.model.campaign import Campaign, Character, Ruling, Tree
from engine.model.entries import Line
from engine.model.seats import ONLOOKER, SOMEONE, Seat, is_among, knows
from engine.runtime.context import Context
from engine.runtime.effect_dice import Added, EffectDice, dice_of
from engine.runtime.known_sheets import KnownSheets
from engine.runtime.report import Report
from engine.runtime.roster import Roster
from engine.runtime.verbs import Macro, yielding_to
from engine.runtime.words import Word
from engine.storage.campaign.records import AnyKind, R, RecordKind
from engine.storage.history.history import History

T = TypeVar("T")
_LETTERS_PER_DIE = 8


class ReadOptions(NamedTuple):
    """A ruleset's options, with the stored table that they were read from."""

    stored: Tree | None
    ruleset: Ruleset
    values: Tree


class _KeptRoster(NamedTuple):
    """A roster, with the characters that it was made from."""

    characters: Mapping[str, Character]
    roster: Roster


class Transaction(Scene):
    """The half of a draft that rulesets never see: the campaign so far, who is typing, and what they may know."""

    def __init__(
        self, context: Context, seat: Seat, campaign: Campaign, selected: Character | None = None
    ) -> None:
        self.context = context
        self._original = campaign
        self.registry = context.registry
        self.seat = seat
        self.campaign = campaign
        self.selected = selected
        self.ruleset = context.registry.in_use(campaign.rules)
        self.report = Report()
        self.uses_macros = True
        self.dice = DiceSource(context.random, context.seeded)
        self.effect_dice = EffectDice()
        # A command that sets this gives an answer, and writes no entry.
        self.answer: Reply | Job | Request | None = None
        self.sources: dict[str, str] = {}  # By id, the block of the file for a character who arrives.
        self.depth = 0  # How many commands are running inside one another.
        self.counting = False  # Only the odds are wanted, so the command stops at its roll.
        self.is_scheduled = False  # The command has fallen due, and nobody typed it.
        self.is_for_ruleset = False  # A ruleset is having a common command do some of its work.
        self.used_secrets = False  # The command has read something that this seat may not know.
        self.is_dealing_damage = False  # One of the ruleset's hooks for damage is running.
        self.is_calling = False  # A call for a roll is being read, and its player will see every word.
        self.damage_taken: Mapping[str, int] = {}  # By id, however few hit points there were to take.
        self.hook_failure: PluginFailure | None = None  # Play has gone on without a plugin that crashed.
        self._rosters: dict[bool, _KeptRoster] = {}  # By whether hidden characters are included.
        self._options_cache: ReadOptions | None = None
        self._fallen: list[str] = []  # Those whom the ruleset has ruled down, with no line yet to say so.
        self._rule_on_everyone()

    @property
    def fight_ruleset(self) -> Ruleset:
        """The ruleset that orders the fight: the one that it began with, or before it has, the one in use."""
        fight = self.campaign.fight
        return self.registry.in_use(fight.rules if fight else self.rules)

    @property
    def commands(self) -> Mapping[str, Command]:
        """Return every command, by the folded words that this seat types for it."""
        return yielding_to(self.macros, self.registry.commands(self.ruleset))

    @property
    def allowed_commands(self) -> list[Command]:
        """Return the commands that this seat may use."""
        return [command for command in self.commands.values() if self.seat.may(command.role)]

    @property
    def macros(self) -> Mapping[str, Macro]:
        """Return the macros that this seat can run."""
        if self.seat.is_gm and self.uses_macros and not self.is_for_ruleset:
            return self.campaign.records.get("macros", {})
        return {}

    @property
    def rules(self) -> str:
        return self.ruleset.name

    @property
    def kinds(self) -> Sequence[AnyKind]:
        return self.context.kinds

    @property
    def history(self) -> History:
        return self.context.history

    @property
    def present(self) -> Sequence[Seat]:
        return self.context.present

    def verb(self, name: str) -> str:
        """Spell a common verb for advice or an offer: with a slash, if something else has its word."""
        if f"/{name}" in self.commands:
            return f"/{name}"
        return name

    def charge_for_reading(self, text: str) -> None:
        """Count the reading of a line or of dice against the limit on a command's work."""
        self.dice.charge(len(text) // _LETTERS_PER_DIE)

    def reader(self, make: Callable[[Path], T]) -> T:
        """Return the game's one reader of some files beside the campaign, made from its folder on first use."""
        readers = self.context.readers
        if make not in readers:
            readers[make] = make(self.context.path.parent)
        return cast(T, readers[make])

    def scratch(self, selected: Character | None = None) -> Self:
        """Return a draft to try something on, from the campaign as this command found it."""
        if selected:
            selected = self._original.characters.get(selected.id)
        return type(self)(self.context, self.seat, self._original, selected)

    def update(self, **fields: Any) -> None:
        """Change fields of the campaign. A new fight or scene puts everyone on or off stage."""
        self.campaign = replace(self.campaign, **fields)
        if "fight" in fields or "scene" in fields:
            self.campaign = self.campaign.staged()

    def records(self, kind: RecordKind[R], owner: Character | None = None) -> dict[str, R]:
        """Return the records in play that this seat may see: a character's, or the campaign's own."""
        reader = self.seat.reader
        if owner and not knows(reader, owner):
            return {}
        records = kind.of(owner or self.campaign)
        seen = {name: record for name, record in records.items() if is_among(reader, kind.audience(record))}
        return kind.in_play(self, owner, seen)

    def put_record(
        self, kind: RecordKind[R], name: str, record: R | None, owner: Character | None = None
    ) -> None:
        """Set a record, or with None remove it.

        The entry goes only to those who may see the record, even if nothing about it has changed.
        """
        touched = record
        if record is None:
            touched = kind.of(self.now(owner) if owner else self.campaign).get(name)
        if touched is not None:
            self.report.keep_among(kind.audience(touched))
        if owner:
            self.report.withheld |= not knows(ONLOOKER, owner)
            self.put(kind.put(self.now(owner), name, record))
        else:
            self.campaign = kind.put(self.campaign, name, record)

    def bring_on(self, character: Character) -> Character:
        """Put someone on stage ahead of joining the fight, so that players hear them join."""
        if not character.off_stage:
            return character
        entering = replace(character, off_stage=False)
        self.update(characters={**self.campaign.characters, character.id: entering})
        return entering

    def put(self, character: Character) -> Character:
        """Add or replace a character, and return them as they now stand. It brings nobody back to life."""
        before = self.campaign.characters.get(character.id)
        if before:
            character = character.following(before)
        return self._store(character)

    def _store(self, character: Character) -> Character:
        """Do as `put` does, but with death as it is given."""
        character = self.campaign.placed(character)
        before = self.campaign.characters.get(character.id)
        character = self._with_ruling(character)
        if character.ruling and character.down and before and not before.down and before.hp == character.hp:
            self._fallen.append(character.id)
        return character

    def _rule_on_everyone(self) -> None:
        """Bring every character's `down` up to date with the ruleset in use."""
        down = self.ruleset.down
        for character in self.campaign.characters.values():
            ruled_by = character.ruling.by if character.ruling else None
            if ruled_by is not down:
                self._with_ruling(character)
        self._original = self.campaign

    def _with_ruling(self, character: Character) -> Character:
        """Store a character, with the ruleset's word on whether they are down. If it fails, hit points decide."""
        if character.ruling:
            character = replace(character, ruling=None)
        self.update(characters={**self.campaign.characters, character.id: character})
        ruleset = self.registry.in_use(self.campaign.rules)
        if ruleset.down is None:
            return character
        used_secrets = self.used_secrets  # Everyone may know who is down.
        try:
            with self.under(ruleset):
                ruling = Ruling(ruleset.down, bool(ruleset.down(self, self.actor(character))))
        except Refusal as refusal:
            self._note_failure(refusal)
        else:
            character = replace(character, ruling=ruling)
            self.update(characters={**self.campaign.characters, character.id: character})
        self.used_secrets = used_secrets
        return character

    def _note_failure(self, refusal: Refusal) -> None:
        if isinstance(refusal, PluginFailure):
            self.hook_failure = refusal

    def say_who_fell(self) -> None:
        """Tell of those who have gone down by something other than losing hit points."""
        for id in dict.fromkeys(self._fallen):
            character = self.campaign.characters.get(id)
            if character and character.down and not character.dead:
                self.say(character, " is ", Span("DOWN", "bad"))
        self._fallen = []

    def now(self, character: Character) -> Character:
        """Return a character as this command has left them so far."""
        return self.campaign.characters[character.id]

    def actor(self, character: Character) -> Actor:
        """Return a character as a ruleset is handed one."""
        return Actor(self, character.id)

    def roster(self, word: Word | None = None) -> Roster:
        """Return those whom a word can name."""
        trusted, characters = bool(word and word.trusted), self.campaign.characters
        kept = self._rosters.get(trusted)
        if kept is None or kept.characters is not characters:
            nameable: Iterable[Character] = characters.values()
            if not trusted and not self.seat.is_gm:
                nameable = filter(self.seat.sees, nameable)
            kept = self._rosters[trusted] = _KeptRoster(characters, Roster(nameable))
        return kept.roster

    def controls(self, character: Character) -> bool:
        """Say whether this seat may act for a character."""
        return self.seat.is_gm or self.seat.plays(character)

    def name_of(self, character: Character) -> str:
        """Return what this seat may call a character."""
        if self.seat.sees(character):
            return character.name
        return SOMEONE

    def consult(self, character: Character) -> Character:
        """Return the character, noting that what follows may depend on their secrets."""
        if not self.seat.is_gm and not knows(self.seat.reader, character):
            self.used_secrets = True
        return character

    @property
    def has_effect_dice(self) -> bool:
        """Whether any character of this seat has an effect that adds dice to their rolls."""
        theirs = filter(self.controls, self.campaign.characters.values())
        return any(dice_of(character, self.rules) for character in theirs if character.effects)

    def added_by_dice(self, character: Character) -> Added:
        """Return what the dice of a character's effects add to the roll in hand. Outside a command, nothing."""
        dice = dice_of(character, self.ruleset.name)
        if not dice or not self.report.verb:
            return []
        if self.counting:
            return self.effect_dice.supposed(character.id, dice)
        key = MOD_DICE.name
        if self.dice.is_typed(key) and not self.controls(character):
            key = f"foe-{key}"  # A player's faces are never those of the other side.
        owner = self.actor(character)
        return self.effect_dice.thrown(
            character.id, dice, lambda text: self.throw(Formula(text, owner=owner, key=key)).value
        )

    def stored_sheet(self, character: Character) -> Values:
        """Return a character's sheet with its defaults, but without effects or derived fields."""
        ruleset = self.ruleset
        with blamed_on(ruleset):
            sheet = read_fields(character.sheet(ruleset.name), ruleset.sheet, ruleset.other_fields, self)
        if ruleset._bounded:
            keep_within_bounds(sheet, ruleset._bounded, self._worked_out(character, sheet.copy()))
        for field in ruleset.sheet:
            if field.when_dead is None:
                continue
            if character.dead:
                sheet[field.name] = field.when_dead
            elif sheet.get(field.name) == field.when_dead:
                sheet[field.name] = field.default
        return sheet

    def sheet_of(self, character: Character) -> dict[str, Any]:
        """Return the values that `set` works on. One that the ruleset fails to read is None."""
        sheet = self.stored_sheet(character)
        return {**sheet, **dict.fromkeys(sheet.failures)}

    def sheet_now(self, character: Character) -> Values:
        """Return the sheet as a roll reads it: with what effects add, and with its derived fields."""
        return self.reader(KnownSheets).get(self.ruleset, character, self._read_sheet)

    def _read_sheet(self, character: Character) -> Values:
        return self._worked_out(character, self.stored_sheet(character))

    def _worked_out(self, character: Character, sheet: Values) -> Values:
        """Add a character's effects and derived fields to their sheet, and return it."""
        ruleset = self.ruleset
        bonuses: Counter[str] = Counter()
        for effect in character.effects.values():
            if effect.rules == ruleset.name:
                bonuses.update(effect.fields)
        add_effects(sheet, bonuses, ruleset.sheet, ruleset.other_fields)
        derive_fields(sheet, ruleset.sheet, bonuses)
        if keep_within_bounds(sheet, ruleset._bounded, sheet):
            derive_fields(sheet, ruleset.sheet, bonuses)
        return sheet

    @contextmanager
    def lines_held(self) -> Iterator[list[Line]]:
        """Keep the lines that are said meanwhile out of the entry. They are in the list once the block ends."""
        held: list[Line] = []
        line_count = len(self.report.lines)
        yield held
        held += self.report.lines[line_count:]
        del self.report.lines[line_count:]

    @contextmanager
    def calling(self) -> Iterator[None]:
        """Be `is_calling` for a while."""
        self.is_calling = True
        try:
            yield
        finally:
            self.is_calling = False

    @contextmanager
    def dealing_damage(self) -> Iterator[None]:
        """Be `is_dealing_damage` for a while."""
        self.is_dealing_damage = True
        try:
            yield
        finally:
            self.is_dealing_damage = False

    @contextmanager
    def under(self, ruleset: Ruleset) -> Iterator[None]:
        """Be this ruleset's scene for a while, and blame it for whatever is raised."""
        usual, self.ruleset = self.ruleset, ruleset
        try:
            with blamed_on(ruleset):
                yield
        finally:
            self.ruleset = usual

    @contextmanager
    def optionally_under(self, ruleset: Ruleset, task: str) -> Iterator[None]:
        """Be this ruleset's scene for a hook that must not hold up play. If it fails, its work is dropped."""
        before, damage_before, line_count = self.campaign, self.damage_taken, len(self.report.lines)
        try:
            with self.under(ruleset):
                yield
        except Refusal as refusal:
            self._note_failure(refusal)
            self.campaign, self.damage_taken = before, damage_before
            del self.report.lines[line_count:]
            self.report.say_to_gm(Span(f"{ruleset.name} could not {task}. {refusal}", "bad"))
