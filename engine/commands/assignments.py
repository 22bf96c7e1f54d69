"""`FIELD=VALUE` on a character, for `add` and `set`."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from random import Random
from typing import Any, NamedTuple

from engine.api.declarations import Field
from engine.api.fields import field_named
from engine.api.kinds import Flag, Number, Text
from engine.api.ruleset import PluginFailure, blamed_on
from engine.api.scene import Part, Private, Scene
from engine.base.errors import Refusal
from engine.base.limits import LINE
from engine.base.lines import Span
from engine.base.text import advice, cite, find, fold, listing, quote, starting
from engine.commands.amounts import roll_amount
from engine.commands.items import count_of
from engine.dice.parser import looks_like_dice
from engine.dice.source import DiceSource
from engine.model.campaign import CHARACTER_KEYS, Character
from engine.model.seats import reader_of
from engine.parsing.common_kinds import Assignment, Notation, Setting
from engine.parsing.matching import read_word
from engine.runtime.draft import Draft


@dataclass(frozen=True)
class _Points(Number):
    """Hit points or a counter: dice may be typed for one, and it is brought within its bounds afterwards."""

    def shift(self, value: Any, steps: int, scene: Scene) -> int:
        return max(self.least, min((value or 0) + steps, self.most))


class _Lines(Text):
    """Text to which `+=` adds a line."""


_COMMON = (
    Field("hp", _Points(), None, "Hit points. The first sets the maximum"),
    Field("max_hp", _Points(0), None, "The most hit points"),
    Field("temp", _Points(), 0, "Temporary hit points, which are lost first"),
    Field("npc", Flag(), False, "Played by the game master"),
    Field("ally", Flag(), False, "An NPC on the party's side"),
    Field("hidden", Flag(), False, "Unknown to the players"),
    Field("away", Flag(), False, "Not in the scene"),
    Field("player", Text(), "", "The seat that plays them"),
    Field("notes", _Lines(LINE), "", "Anything worth remembering"),
)
# A field of the sheet wins over one of these.
_LATER = (
    Field("neutral", Flag(), False, "An NPC on neither side"),
    Field("at", Text(), "", "The scene in which an NPC is found"),
    Field("private", _Lines(LINE), "", "Notes for the game master and their own seat alone"),
)
_GM_ONLY = ("npc", "ally", "hidden", "away", "player", "neutral", "at")


class _Outcome(NamedTuple):
    """What came of one assignment, in words."""

    field: Field
    text: str
    working: Part


# What each assignment's dice came to, for several characters to share.
_Rolled = dict[Assignment, tuple[int, Part]]


def is_open(draft: Draft) -> bool:
    return draft.ruleset.other_fields is not None


def sheet_settings(draft: Draft, character: Character | None) -> dict[str, Setting]:
    """Return the fields of a sheet that can be set, with their present values."""
    ruleset = draft.ruleset
    sheet = draft.sheet_of(character or Character("", ""))
    fields = {field.name: field for field in ruleset.sheet}
    if ruleset.other_fields:
        fields |= {name: Field(name, ruleset.other_fields) for name in sheet if name not in fields}
    return {name: Setting(field, sheet[name]) for name, field in fields.items() if not field.managed}


def character_settings(draft: Draft, character: Character | None) -> dict[str, Setting]:
    character = character or Character("", "")
    settings = sheet_settings(draft, character) | _common_settings(draft, character, _COMMON)
    counters = {
        name: Setting(Field(name, _Points(), 0, "A counter"), counter.value)
        for name, counter in character.counters.items()
    }
    for name, setting in (counters | _common_settings(draft, character, _LATER)).items():
        if not find(name, settings) and not field_named(name, draft.ruleset.sheet):
            settings[name] = setting
    return settings


def _common_settings(draft: Draft, character: Character, fields: Sequence[Field]) -> dict[str, Setting]:
    allowed = (field for field in fields if draft.seat.is_gm or field.name not in _GM_ONLY)
    return {field.name: Setting(field, getattr(character, field.name)) for field in allowed}


def new_character_settings(draft: Draft, character: Character | None) -> dict[str, Setting]:
    """Leave out what `add` has keywords for, and what a newcomer has no use for."""
    return {
        name: setting
        for name, setting in character_settings(draft, None).items()
        if setting.field not in _COMMON or name in ("player", "notes")
    }


def setting_named(key: str, settings: Mapping[str, Setting], noun: str) -> Setting:
    if field := field_named(key, [setting.field for setting in settings.values()]):
        return settings[field.name]
    if len(names := starting(key, settings)) == 1:
        return settings[names[0]]
    raise Refusal(f"There is no {noun} {cite(key)}. {advice(key, names or settings)}")


def new_value(draft: Draft, setting: Setting, assignment: Assignment) -> Any:
    """Return what an assignment makes of a setting. An empty value is None: back to the default."""
    field = setting.field
    try:
        with blamed_on(draft.ruleset):
            if assignment.operator == "=":
                return read_word(field.kind, assignment.value, draft, {}).value if assignment.value else None
            if isinstance(field.kind, _Lines):
                return _with_line(setting.value, assignment)
            steps = Number().read(assignment.value) * (-1 if assignment.operator == "-=" else 1)
            return field.kind.shift(setting.value, steps, draft)
    except PluginFailure:
        raise
    except Refusal as refusal:
        raise Refusal(f"{field.name}: {refusal}") from None


def _with_line(text: str, assignment: Assignment) -> str:
    if assignment.operator != "+=" or not (line := Text(LINE).read(assignment.value)):
        raise Refusal("It takes += and a line to add, or = and the whole text.")
    return f"{text.rstrip()}\n{line}".lstrip("\n")


def describe(field: Field, before: Any, after: Any) -> str:
    def show(value: Any) -> str:
        return "none" if value in (None, "") else field.kind.show(value)

    if isinstance(field.kind, _Lines):
        is_longer = before and after.startswith(f"{before.rstrip()}\n")
        return f"{field.name} + {after.splitlines()[-1]}" if is_longer else f"{field.name} {show(after)}"
    if before in (None, "", after):
        return f"{field.name} {show(after)}"
    return f"{field.name} {show(before)} → {show(after)}"


def set_fields(draft: Draft, characters: Sequence[Character], assignments: Sequence[Assignment]) -> None:
    """Make the same assignments on each character, and say so to those who may know."""
    rolled: _Rolled = {}
    for before in characters:
        outcomes = _assign(draft, before, assignments, rolled)
        after = draft.now(before)
        by_name: dict[str, list[Part]] = {"": [], "at": [], "private": []}
        for field, text, working in outcomes:
            words = (text, " (", working, ")") if working else text
            by_name[field.name if field in _LATER and field.name in by_name else ""] += ", ", words
        # The stricter of the two decides who reads it, so that turning an NPC into a player gives nothing away.
        secret = next((state for state in (before, after) if state.npc or state.hidden), after)
        if open_words := by_name[""]:
            draft.say(Private(secret, (after, ": ", open_words[1:])))
        if place := by_name["at"]:
            draft.report.say_to_gm(after, ": ", place[1:])
        if private := by_name["private"]:
            draft.report.say_to_gm(
                after, ": ", private[1:], also=[reader_of(after.seat)] if after.seat else []
            )
        if after.npc and before.health and before.health != after.health:
            draft.say(after, f" is {after.health}" if after.health else " has no hit points")
        _offer_hit_points(draft, before, after)


def assign(draft: Draft, character: Character, assignments: Sequence[Assignment]) -> None:
    """Make the assignments on a newcomer, of whom `add` tells."""
    _assign(draft, character, assignments, {})


def _assign(
    draft: Draft, character: Character, assignments: Sequence[Assignment], rolled: _Rolled
) -> list[_Outcome]:
    outcomes, keys = [], [assignment.key for assignment in assignments]
    given: dict[str, Assignment] = {}
    # The maximum goes first, so that "hp=50 max_hp=50" does not stop at the old one.
    for assignment in sorted(assignments, key=lambda assignment: not find(assignment.key, ["max_hp"])):
        character = draft.now(character)
        draft.dice.charge(3 + len(character.sheet(draft.ruleset.name)) // 2)
        setting = _setting(draft, character, assignment, keys)
        if assignment.operator == "=":
            _check_one_spelling(given.setdefault(setting.field.name, assignment), assignment)
        working: Part = ""
        if isinstance(setting.field.kind, _Points):
            assignment, working = _with_dice_rolled(draft, character, assignment, rolled)
        value = _store(draft, character, setting.field, new_value(draft, setting, assignment))
        outcomes.append(_Outcome(setting.field, describe(setting.field, setting.value, value), working))
    return outcomes


def _check_one_spelling(earlier: Assignment, later: Assignment) -> None:
    if fold(earlier.key) != fold(later.key) and earlier.value != later.value:
        raise Refusal(f"{cite(earlier.key)} and {cite(later.key)} are the same field. Keep one.")


def _with_dice_rolled(
    draft: Draft, character: Character, assignment: Assignment, rolled: _Rolled
) -> tuple[Assignment, Part]:
    with suppress(Refusal):
        Number().read(assignment.value or 0)
        return assignment, ""
    if not looks_like_dice(assignment.value):
        return assignment, ""
    # A stat block's "7 (2d6)" is 7 hit points, but its damage is the dice.
    expression = Notation(average=assignment.operator == "=").read(assignment.value, draft, {})
    if expression.references or assignment not in rolled:
        rolled[assignment] = roll_amount(draft, expression, character)
    amount, working = rolled[assignment]
    return assignment._replace(value=str(amount)), working


def _store(draft: Draft, character: Character, field: Field, value: Any) -> Any:
    """Keep a field's value wherever it belongs, and return it as it is kept."""
    if field in (*_COMMON, *_LATER):
        value = field.default if value is None else value
        changed = _with_common(draft, character, field.name, value)
        if _is_healing(character, changed):
            changed = _with_common(draft, draft.before_healing(character), field.name, value)
        return getattr(draft.put(changed), field.name)
    if isinstance(field.kind, _Points):
        counter = character.counters[field.name].at(value or 0)
        draft.put(character.with_counter(field.name, counter))
        return counter.value
    draft.set_base(draft.actor(character), field.name, value)
    return draft.sheet_of(draft.now(character)).get(field.name)


def _is_healing(before: Character, after: Character) -> bool:
    if before.hp is None or after.hp is None:
        return before.down
    return after.hp > before.hp


def _setting(draft: Draft, character: Character, assignment: Assignment, keys: Sequence[str]) -> Setting:
    settings, ruleset, key = character_settings(draft, character), draft.ruleset, assignment.key
    sheet = sheet_settings(draft, character)
    # A key is short only for a field that the first release had, or it might come to mean something else.
    older = {name: setting for name, setting in settings.items() if name in sheet or setting.field in _COMMON}
    longer = (
        [] if assignment.quoted else [older[name] for name in starting(key, older) if not find(name, keys)]
    )
    if field := field_named(key, [setting.field for setting in settings.values()]):
        return _cut_short_or(settings[field.name], longer if field in _LATER else [], draft, assignment)
    if (name := find(key, _GM_ONLY)) and not any(_suits(draft, setting, assignment) for setting in longer):
        raise Refusal(f"Only the game master can set {name}.")
    if name := find(key, (field.name for field in ruleset.sheet if field.derive)):
        raise Refusal(f"{name} is worked out from other fields. Set those, or add to it with an effect.")
    if name := find(key, CHARACTER_KEYS) or find(key, (field.name for field in ruleset.sheet)):
        raise Refusal(f"{name} has a command of its own. Type help for the list.")
    if count_of(draft, character, key):
        raise Refusal(f"{key} is an item. Change it with: {_as_item(draft, character, assignment)}")
    if ruleset.other_fields:
        new = Setting(Field(Text().read(key), ruleset.other_fields), None)
        return _cut_short_or(new, longer, draft, assignment)
    if starting(key, older):
        return setting_named(key, older, f"field in {ruleset.title} called")
    try:
        return setting_named(key, settings, f"field in {ruleset.title} called")
    except Refusal as refusal:
        raise Refusal(f"{refusal}{_belongings_advice(draft, character, assignment)}") from None


def _belongings_advice(draft: Draft, character: Character, assignment: Assignment) -> str:
    """A number with no field to go in is most likely money, or something to count."""
    if not assignment.value.isdecimal() or assignment.operator == "-=" or draft.report.verb != "set":
        return ""
    counter = f"{draft.verb('counter')} {quote(character.name)} {quote(assignment.key)} {assignment.value}"
    return f" For a thing to carry: {_as_item(draft, character, assignment)}. For a number to keep: {counter}"


def _as_item(draft: Draft, character: Character, assignment: Assignment) -> str:
    """Spell the `item` command that does what an assignment meant."""
    amount = 0
    with suppress(Refusal):
        amount = Number().read(assignment.value) * (-1 if assignment.operator == "-=" else 1)
        if assignment.operator == "=":
            amount -= count_of(draft, character, assignment.key)
    return f"{draft.verb('item')} {quote(character.name)} {quote(assignment.key)} {amount or 'AMOUNT'}"


def _suits(draft: Draft, setting: Setting, assignment: Assignment) -> bool:
    try:
        new_value(draft, setting, assignment)
    except PluginFailure:
        raise
    except Refusal:
        return False
    return True


def _cut_short_or(whole: Setting, longer: Sequence[Setting], draft: Draft, assignment: Assignment) -> Setting:
    """A key that would do as it is, is still short for a longer one that its value suits."""
    meant = [setting for setting in longer if _suits(draft, setting, assignment)]
    if meant and _suits(draft, whole, assignment):
        # Any value suits text, so that is no sign that "play=Good" means the player.
        meant = [setting for setting in meant if not isinstance(setting.field.kind, Text)]
    if len(meant) > 1:
        names = listing(setting.field.name for setting in meant)
        raise Refusal(
            f"{cite(assignment.key)} could be {names}. Type more, or for a new field, put it in quotes."
        )
    return meant[0] if meant else whole


def _with_common(draft: Draft, character: Character, key: str, value: Any) -> Character:
    match key:
        case "hp" | "max_hp" if value is None:
            return replace(character, hp=None, max_hp=None)
        case "hp" | "max_hp":
            most = max(0, value) if key == "max_hp" or character.max_hp is None else character.max_hp
            hp = value if key == "hp" or character.hp is None else character.hp
            return replace(character, hp=max(0, min(hp, most)), max_hp=most)
        case "temp":
            return replace(character, temp=max(0, value))
        case "npc" if not value:
            return replace(character, npc=False, ally=False, neutral=False)
        case "ally" | "neutral" if value:
            return replace(character, npc=True, ally=key == "ally", neutral=key == "neutral")
        case "hidden" | "away":
            # Whoever is off stage is both, until they are found in this scene.
            at = draft.campaign.scene if character.off_stage and not value else character.at
            return replace(character, at=at, **{f"marked_{key}": value})
    return replace(character, **{key: value})


def _offer_hit_points(draft: Draft, before: Character, after: Character) -> None:
    """If a sheet has changed so that a newcomer would start with other hit points, offer those."""
    if after.hp is None or after.max_hp is None or before.sheet(draft.rules) == after.sheet(draft.rules):
        return
    most = _starting_hp(draft, after)
    if most is None or most in (after.max_hp, _starting_hp(draft, before)) or before.max_hp != after.max_hp:
        return
    hp = max(1, after.hp + most - after.max_hp) if after.hp else 0
    who, fields = draft.actor(after), f"max_hp={most} hp={min(hp, most)}"
    draft.offer("set", who, fields, label=(who, f" now has {most} hit points at most"))
    line = Span("→ ", "dim"), f"{most} hit points", Span(f" · set {quote(after.name)} {fields}", "dim")
    with draft.report.concerning(after):
        draft.say(Private(after, line))


def _starting_hp(draft: Draft, character: Character) -> int | None:
    """Return the hit points that a ruleset gives this sheet, unless it rolls them."""
    trial = draft.scratch()
    trial.dice = DiceSource(Random())
    trial.put(replace(character, effects={}))
    with suppress(Refusal), trial.under(draft.ruleset):
        points = draft.ruleset.starting_hp(trial, trial.actor(character))
        return None if points is None or trial.report.throws else Number(0).read(points)
    return None
