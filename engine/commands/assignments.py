"""Carries out `FIELD=VALUE` on a character, for `add` and `set`."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from random import Random
from typing import Any, NamedTuple

from engine.api.declarations import Field
from engine.api.kinds import Number
from engine.api.scene import Part, Private
from engine.base.errors import Refusal
from engine.base.lines import Span
from engine.base.text import cite, find, fold, quote
from engine.commands.amounts import roll_amount
from engine.commands.character_fields import (
    ADDED_FIELDS,
    AT,
    FIRST_FIELDS,
    PRIVATE_NOTES,
    Points,
    describe,
    new_value,
)
from engine.commands.field_keys import (
    UnknownField,
    setting_for,
)
from engine.dice.parser import looks_like_dice
from engine.dice.source import DiceSource
from engine.model.campaign import Character
from engine.model.seats import reader_of
from engine.parsing.common_kinds import Notation
from engine.runtime.draft import Draft
from engine.runtime.hit_points import before_healing, revive
from engine.runtime.words import Assignment


class _FieldChange(NamedTuple):
    """What came of one assignment, in words."""

    field: Field
    text: str
    working: Part
    asked_for: Any


# What each assignment's dice came to, for several characters to share.
_Rolled = dict[Assignment, tuple[int, Part]]


def set_fields(draft: Draft, characters: Sequence[Character], assignments: Sequence[Assignment]) -> None:
    """Make the same assignments on each character, and say so to those who may know."""
    rolled: _Rolled = {}
    for before in characters:
        try:
            changes = _assign(draft, before, assignments, rolled)
        except UnknownField as unknown:
            raise Refusal(f"{unknown}{unknown.instead}") from None
        after = draft.now(before)
        _report_changes(draft, before, after, changes)
        _report_health(draft, before, after)
        _explain_surprises(draft, after, changes)
        _offer_hit_points(draft, before, after)


def _report_changes(
    draft: Draft, before: Character, after: Character, changes: Sequence[_FieldChange]
) -> None:
    """Say what was set. The place and the private notes have fewer readers, and so lines of their own."""
    places = [change for change in changes if change.field == AT]
    private_notes = [change for change in changes if change.field == PRIVATE_NOTES]
    others = [change for change in changes if change.field not in (AT, PRIVATE_NOTES)]
    if others:
        # The stricter of the two decides who reads it, so that turning an NPC into a player gives nothing away.
        stricter = before if before.npc or before.hidden else after
        draft.say(Private(stricter, _line(after, others)))
    if places:
        draft.report.say_to_gm(_line(after, places))
    if private_notes:
        own_seat = [reader_of(after.seat)] if after.seat else []
        draft.report.say_to_gm(_line(after, private_notes), also=own_seat)


def _line(character: Character, changes: Sequence[_FieldChange]) -> Part:
    parts: list[Part] = [character]
    separator = ": "
    for change in changes:
        parts += [separator, change.text]
        if change.working:
            parts += [" (", change.working, ")"]
        separator = ", "
    return parts


def _report_health(draft: Draft, before: Character, after: Character) -> None:
    """Tell everyone if an NPC's word for their health has changed."""
    if not after.npc or after.dead or before.health in (None, after.health):
        return
    if after.ruling and after.down and before.hp == after.hp:
        return  # `say_who_fell` tells of this.
    if after.health:
        draft.say(after, f" is {after.health}")
    else:
        draft.say(after, " has no hit points")


def _explain_surprises(draft: Draft, who: Character, changes: Sequence[_FieldChange]) -> None:
    """Say so if hit points stopped at the maximum, or a seat was given to an NPC whom no player can run."""
    asked_for = {change.field.name: change.asked_for for change in changes if change.field in FIRST_FIELDS}
    say_if_past_maximum(draft, who, asked_for.get("hp"))
    if asked_for.get("player") and not who.seat:
        reason = Span("a player can run an NPC only if it is an ally", "mixed")
        draft.report.say_to_gm(who, ": ", reason, Span(f" · set {quote(who.name)} ally", "dim"))


def say_if_past_maximum(draft: Draft, who: Character, hp: int | None) -> None:
    """Say so if a character was to have more hit points than their maximum."""
    if hp and who.max_hp is not None and hp > who.max_hp:
        reason = Span(f"hp stops at max_hp, which is {who.max_hp}", "mixed")
        cure = Span(f" · set {quote(who.name)} max_hp={hp} hp={hp}", "dim")
        draft.say(Private(who, (who, ": ", reason, cure)))


def assign(draft: Draft, character: Character, assignments: Sequence[Assignment]) -> None:
    """Make the assignments on a newcomer, and say nothing of them."""
    _assign(draft, character, assignments, {})


def _assign(
    draft: Draft, character: Character, assignments: Sequence[Assignment], rolled: _Rolled
) -> list[_FieldChange]:
    changes = []
    keys = [assignment.key for assignment in assignments]
    given: dict[str, Assignment] = {}
    # The maximum goes first, so that "hp=50 max_hp=50" does not stop at the old one.
    for assignment in sorted(assignments, key=lambda assignment: not find(assignment.key, ["max_hp"])):
        character = draft.now(character)
        draft.dice.charge(3 + len(character.sheet(draft.ruleset.name)) // 2)
        setting = setting_for(draft, character, assignment, keys)
        if assignment.operator == "=":
            _check_one_spelling(given.setdefault(setting.field.name, assignment), assignment)
        working: Part = ""
        if isinstance(setting.field.kind, Points):
            assignment, working = _with_dice_rolled(draft, character, assignment, rolled)
        asked_for = new_value(draft, setting, assignment)
        text = describe(setting.field, setting.value, _store(draft, character, setting.field, asked_for))
        changes.append(_FieldChange(setting.field, text, working, asked_for))
    return changes


def _check_one_spelling(earlier: Assignment, later: Assignment) -> None:
    if fold(earlier.key) != fold(later.key) and earlier.value != later.value:
        raise Refusal(f"{cite(earlier.key)} and {cite(later.key)} are the same field. Keep one.")


def _with_dice_rolled(
    draft: Draft, character: Character, assignment: Assignment, rolled: _Rolled
) -> tuple[Assignment, Part]:
    """Return the assignment with any dice in its value replaced by their total, and the working."""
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
    if field in (*FIRST_FIELDS, *ADDED_FIELDS):
        if value is None:
            value = field.default
        changed = _with_common(draft, character, field.name, value)
        if _is_healing(character, changed):
            changed = _with_common(draft, before_healing(draft, character), field.name, value)
        return getattr(draft.put(changed), field.name)
    if isinstance(field.kind, Points):
        counter = character.counters[field.name].at(value or 0)
        draft.put(character.with_counter(field.name, counter))
        return counter.value
    if field.when_dead is not None and character.dead != (value == field.when_dead):
        if not draft.seat.is_gm:
            raise Refusal(f"Only the game master can set {field.name}.")
        if character.dead:
            revive(draft, character)
    draft.set_base(draft.actor(character), field.name, value)
    return draft.sheet_of(draft.now(character)).get(field.name)


def _is_healing(before: Character, after: Character) -> bool:
    if before.hp is None or after.hp is None:
        return before.down
    return after.hp > before.hp


def _with_common(draft: Draft, character: Character, key: str, value: Any) -> Character:
    """Return the character with a common field set, and the fields that depend on it kept in step."""
    match key:
        case "hp" | "max_hp" if value is None:
            return replace(character, hp=None, max_hp=None)
        case "hp":
            most = max(0, value) if character.max_hp is None else character.max_hp
            return replace(character, hp=max(0, min(value, most)), max_hp=most)
        case "max_hp":
            most = max(0, value)
            hp = most if character.hp is None else character.hp
            return replace(character, hp=max(0, min(hp, most)), max_hp=most)
        case "temp":
            return replace(character, temp=max(0, value))
        case "npc" if not value:
            return replace(character, npc=False, ally=False, neutral=False)
        case "ally" | "neutral" if value:
            return replace(character, npc=True, ally=key == "ally", neutral=key == "neutral")
        case "hidden" | "away":
            # Whoever is off stage is both, until they are found in this scene.
            if character.off_stage and not value:
                character = replace(character, at=draft.campaign.scene)
            return replace(character, **{f"marked_{key}": value})
    return replace(character, **{key: value})


def _offer_hit_points(draft: Draft, before: Character, after: Character) -> None:
    """If a sheet has changed so that a newcomer would start with other hit points, offer those."""
    if after.hp is None or after.max_hp is None or before.sheet(draft.rules) == after.sheet(draft.rules):
        return
    most = _starting_hp(draft, after)
    if most is None or most in (after.max_hp, _starting_hp(draft, before)) or before.max_hp != after.max_hp:
        return
    hp = 0
    if after.hp:
        hp = max(1, after.hp + most - after.max_hp)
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
        if points is not None and not trial.report.throws:
            return Number(0).read(points)
    return None
